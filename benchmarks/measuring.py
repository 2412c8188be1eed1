"""What the benchmarks share: timing a command or a call, and a store of real news."""

import os
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

# With this set, the daemons that the benchmarks start would mirror invented people into a real server.
os.environ.pop("NEO4J_URI", None)


class Cost(NamedTuple):
    seconds: float
    cpu: float
    """The seconds of CPU of the process and of the children that it waited for."""
    gigabytes: float
    """The peak resident memory of the largest of them."""
    output: str

    def __str__(self):
        return f"{self.seconds:.1f} s ({self.cpu:.1f} s of CPU), {self.gigabytes:.2f} GB"


def run(*command, env=None):
    """Run a program to its end, which must be a success."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output, env=env)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        if status:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{output.read()}")
        return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e9, output.read())


def command(*arguments, env=None):
    """Run a newsgraph command in a process of its own, start-up included."""
    return run(sys.executable, "-m", "newsgraph", *arguments, env=env)


def allsides(options, folder):
    """Import and build the AllSides articles of ``--data``, or with ``--quick`` their smallest file."""
    store = folder / "allsides.db"
    files = sorted(options.data.glob("news/allsides-*"))[-1 if options.quick else 0 :]
    print(f"import of AllSides: {command('import', '--store', store, *files)}")
    print(f"its first build: {command('build', '--store', store)}", flush=True)
    return store


def timed(work, clock=time.process_time):
    """The seconds that a call takes, of CPU unless another clock is given, and its result."""
    start = clock()
    result = work()
    return clock() - start, result
