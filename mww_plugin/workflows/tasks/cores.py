"""Tasks on this machine: in this process, and in children that join in as soon as they have started."""

import multiprocessing
import runpy
import tempfile
import warnings
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from itertools import takewhile
from pathlib import Path
from typing import Any

from joblib import cpu_count
from joblib.externals.loky import ProcessPoolExecutor

from mww_plugin.common.errors import InputError
from mww_plugin.common.progress import Progress, part_of, quiet
from mww_plugin.workflows.tasks.parcel import SerialisedTask
from mww_plugin.workflows.tasks.work import POLL_SECONDS, LostError, Work

_MOST_UNASKED_JOBS = 8  # each has its own libraries and caches in memory
_TRIES = 2
_CHILD_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "agg"}
_held: list[Work] = []  # in a child
# loky says so when it replaces a child that has grown large. Its tasks are then simply given out again.
warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")


class _Child:
    """A pool of one, so that a crash takes no other task with it. loky, unlike spawn, reruns no user's script."""

    def __init__(self, module: str, scratch: str) -> None:
        self._lifeline = multiprocessing.Pipe(duplex=False)
        start = (str(Path(__file__).with_name("child_start.py")), {"arguments": (self._lifeline[0], module, scratch)})
        self._pool = ProcessPoolExecutor(
            1, initializer=runpy.run_path, initargs=(*start, "__child__"), env=_CHILD_ENVIRONMENT
        )
        self._ready: Future[Any] = self._pool.submit(int)  # a pool starts its process for the first task
        self.tasks: dict[Future[Any], int] = {}

    def hold(self, parcel: SerialisedTask | None) -> None:
        self._ready = self.submit(_hold, parcel)

    @property
    def ready(self) -> bool:
        try:
            return self._ready.done() and self._ready.result() is None
        except BrokenExecutor as error:
            raise InputError("A second process could not start. Free some memory, or run with one job.") from error

    def give(self, index: int, item: Any) -> None:
        self.tasks[self.submit(_work_on, item)] = index

    def collect(self) -> tuple[list[tuple[int, Any]], bool]:
        """The answers so far, and whether it has crashed. If so, the first of the tasks that are left was running."""
        answers: list[tuple[int, Any]] = []
        for future in takewhile(Future.done, list(self.tasks)):
            if isinstance(future.exception(), BrokenExecutor):
                return answers, True
            answers.append((self.tasks.pop(future), future.result()))
        return answers, False

    def stop(self) -> None:
        self._pool.shutdown(kill_workers=True)
        for end in self._lifeline:
            end.close()

    def submit(self, *call: Any) -> Future[Any]:
        future: Future[Any] = Future()
        try:
            future = self._pool.submit(*call)
        except BrokenExecutor as error:
            future.set_exception(error)
        return future


class Cores:
    shares_files = True

    def __init__(self, jobs: int | None, most_tasks: int, module: str) -> None:
        count = min(jobs or min(cpu_count(), _MOST_UNASKED_JOBS), 2 * cpu_count(), most_tasks)
        self._module, self._children = module, list[_Child]()
        if count > 1:
            self._scratch = tempfile.TemporaryDirectory(prefix="mww-", ignore_cleanup_errors=True)
            self._children = [_Child(module, self._scratch.name) for _ in range(count - 1)]

    def run(self, work: Work, items: Sequence[Any], progress: Progress) -> Iterator[tuple[int, Any]]:
        waiting, crashes, done = deque(range(len(items))), Counter[int](), 0
        again: deque[int] = deque()  # what ended a child is not tried in this process
        # Packed now: a pool would do it on a thread of its own, while this process is filling the work's caches.
        parcel = SerialisedTask.of(work, Path(self._scratch.name)) if items and self._children else None
        for child in self._children if items else ():
            child.hold(parcel)
        while done < len(items):
            progress(done / len(items), f"{done} of {len(items)} done")
            finished: list[tuple[int, Any]] = []
            for number, child in enumerate(self._children):
                answers, crashed = child.collect()
                finished += answers
                if crashed:
                    culprit, *queued = child.tasks.values()
                    crashes[culprit] += 1
                    finished += [(culprit, LostError())] * (crashes[culprit] == _TRIES)
                    again += [culprit] * (crashes[culprit] < _TRIES) + queued
                    child.stop()
                    self._children[number] = child = _Child(self._module, self._scratch.name)
                    child.hold(parcel)
                # One task in reserve keeps it busy while this process is, until too few are left for all.
                while (again or waiting) and child.ready and len(child.tasks) < 1 + (len(waiting) > self._jobs):
                    index = (again or waiting).popleft()
                    child.give(index, items[index])
            if not finished and waiting:
                index = waiting.popleft()
                finished = [(index, work(items[index], part_of(progress, done / len(items), (done + 1) / len(items))))]
            elif not finished:
                # The future that never ends makes this a pause while a child is still starting.
                wait([Future(), *(each for one in self._children for each in one.tasks)], POLL_SECONDS, FIRST_COMPLETED)
            done += len(finished)
            yield from finished

    def beside(self, work: Work, item: Any) -> Callable[[Progress], Any]:
        """Starts one task on another core, and returns what waits for it. With no such core, that does the task."""
        future = self._children[0].submit(work, item, quiet) if self._children else None

        def answer(progress: Progress) -> Any:
            while future and wait([future], POLL_SECONDS).not_done:
                progress(0.5, "Finishing on another core")
            lost = future is None or isinstance(future.exception(), BrokenExecutor)
            return future.result() if future and not lost else work(item, progress)

        return answer

    def close(self) -> None:
        for child in self._children:
            child.stop()
        if self._children:
            self._scratch.cleanup()

    @property
    def _jobs(self) -> int:
        return len(self._children) + 1


def _hold(parcel: SerialisedTask) -> None:
    _held[:] = [parcel.open()]


def _work_on(item: Any) -> Any:
    if not _held:
        raise BrokenExecutor  # loky has replaced a process that grew large
    return _held[0](item, quiet)
