"""Worker processes that are replaced when they die or hang, and that name the job which did it."""

from __future__ import annotations

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable, Hashable
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from newsgraph.errors import NewsgraphError
from newsgraph.parallel import private_pool
from newsgraph.pipeline.daemon.logs import log

R = TypeVar("R")

BATCH = 16
DEADLINE = 30.0
"""Seconds for a batch that normally takes a tenth of one."""
ATTEMPTS_ALONE = 2
_START_ATTEMPTS = 10
JOBS_PER_LIFE = 5000
"""A worker grows by about a megabyte for each thousand articles as its caches fill, so it is replaced."""


class WorkerLostError(NewsgraphError):
    """The process died or overran its deadline."""


def explained(error: Exception) -> NewsgraphError:
    """Any failure on a source's data as an error to record, since no source may stop the daemon."""
    return error if isinstance(error, NewsgraphError) else NewsgraphError(repr(error)[:300])


class Process:
    """One worker process, started when first needed and again after any loss."""

    def __init__(self) -> None:
        self._pool: Any = None

    @property
    def is_started(self) -> bool:
        return self._pool is not None

    async def run(self, function: Callable[[], R], deadline: float | None = None) -> R:
        try:
            self._pool = self._pool or private_pool(1)
            async with asyncio.timeout(deadline):
                # Shielded: the pool does not expect a running job's future to be cancelled.
                job: asyncio.Future[R] = asyncio.wrap_future(self._pool.submit(function))
                job.add_done_callback(lambda done: done.cancelled() or done.exception())
                return await asyncio.shield(job)
        except BrokenExecutor:
            self.stop()
            raise WorkerLostError("its worker died") from None
        except TimeoutError:
            self.stop()
            raise WorkerLostError(f"it took more than {deadline:g} s") from None
        except OSError as error:
            self.stop()
            raise WorkerLostError(str(error)) from None

    def stop(self) -> None:
        if pool := self._pool:
            self._pool = None
            pool.shutdown(wait=True, kill_workers=True)


@dataclass
class _Job:
    function: Callable[[], Any]
    result: asyncio.Future[Any]


@dataclass(frozen=True)
class Unfinished:
    """What a job returns to have its last step taken together with those of its batch, which is quicker."""

    step: Callable[..., list[Any]]
    """It is called with ``settings`` and a list of items, and returns the result of each."""
    settings: Hashable
    item: Any


@dataclass
class _Batch:
    functions: list[Callable[[], Any]]

    def __call__(self) -> list[Any]:
        """Runs in the worker. Each job's failure is its own."""
        results: list[Any] = list(map(_attempt, self.functions))
        waiting = defaultdict(list)
        for number, result in enumerate(results):
            if isinstance(result, Unfinished):
                waiting[result.step, result.settings].append(number)
        for (step, settings), numbers in waiting.items():
            items = [results[number].item for number in numbers]
            for number, result in zip(numbers, _finish(partial(step, settings), items), strict=True):
                results[number] = result
        return results


def _attempt(function: Callable[[], R]) -> R | NewsgraphError:
    try:
        return function()
    except Exception as error:
        return explained(error)


def _finish(step: Callable[[list[Any]], list[Any]], items: list[Any]) -> list[Any]:
    """If the items fail together, each is tried alone."""
    results = _attempt(partial(step, items))
    if isinstance(results, list):
        return results
    return [results] if len(items) == 1 else [_finish(step, [item])[0] for item in items]


class Workers:
    """A queue of jobs for any number of :meth:`serve` tasks.

    ``prepare`` runs in each new process first, so that a broken installation is not blamed on an article.
    """

    def __init__(self, prepare: Callable[[], object]) -> None:
        self._prepare = prepare
        self._queue: asyncio.Queue[_Job] = asyncio.Queue()
        self.replaced = 0

    async def run(self, function: Callable[[], R | Unfinished]) -> R:
        """The result of a picklable function. Raises :class:`NewsgraphError` if it fails, dies or hangs."""
        job = _Job(function, asyncio.get_running_loop().create_future())
        self._queue.put_nowait(job)
        result: R = await job.result
        return result

    async def serve(self) -> None:
        """Be one worker, until cancelled."""
        process = Process()
        try:
            while True:
                await self._start(process)
                done = 0
                while done < JOBS_PER_LIFE:
                    jobs = [await self._queue.get()]
                    while len(jobs) < BATCH and not self._queue.empty():
                        jobs.append(self._queue.get_nowait())
                    await self._run_batch(process, jobs)
                    done += len(jobs)
                process.stop()
        finally:
            process.stop()

    async def _start(self, process: Process) -> None:
        failures = 0
        while not process.is_started:
            try:
                await process.run(self._prepare)
            except WorkerLostError as error:
                if (failures := failures + 1) == _START_ATTEMPTS:
                    raise NewsgraphError(
                        f"No worker will start, perhaps for lack of memory: {error}."
                    ) from None
                log(logging.ERROR, "worker_failed_to_start", problem=str(error))
                await asyncio.sleep(1)

    async def _run_batch(self, process: Process, jobs: list[_Job], attempt: int = 1) -> None:
        await self._start(process)
        try:
            results = await process.run(_Batch([job.function for job in jobs]), DEADLINE)
        except WorkerLostError as error:
            self.replaced += 1
            log(logging.WARNING, "worker_replaced", problem=str(error), jobs=len(jobs))
            if len(jobs) > 1 or attempt < ATTEMPTS_ALONE:
                for job in jobs:
                    await self._run_batch(process, [job], 1 if len(jobs) > 1 else attempt + 1)
                return
            results = [error]
        for job, result in zip(jobs, results, strict=True):
            if job.result.cancelled():
                continue
            if isinstance(result, NewsgraphError):
                job.result.set_exception(result)
            else:
                job.result.set_result(result)
