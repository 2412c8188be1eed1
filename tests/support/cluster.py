"""A real Dask cluster on loopback, which shows what its workers did."""

import os
import signal
from contextlib import contextmanager

import pytest


@contextmanager
def local_cluster(folder, kill_at=None):
    """Yield the scheduler's address, and a function that lists the process of each task begun so far.

    The worker that begins task number `kill_at` is killed in the act.
    """
    distributed = pytest.importorskip("distributed")
    import dask

    log, killed = folder / "tasks.log", folder / "killed"
    log.touch()

    class Witness(distributed.WorkerPlugin):
        def transition(self, key, start, finish, **details):
            if finish == "executing":
                with log.open("a") as out:
                    out.write(f"{os.getpid()}\n")
                if kill_at and len(log.read_text().split()) >= kill_at and not killed.exists():
                    killed.touch()
                    os.kill(os.getpid(), signal.SIGKILL)

    with (
        dask.config.set({"distributed.comm.timeouts.connect": "2s"}),  # how long a dead worker is waited for
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            worker_dashboard_address="127.0.0.1:0",
            local_directory=folder,
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        client.register_plugin(Witness())
        yield cluster.scheduler_address, lambda: log.read_text().split()
    assert killed.exists() == bool(kill_at)
