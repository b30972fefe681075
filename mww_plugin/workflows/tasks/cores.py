"""Tasks on this machine: in a loky pool, and in this process, which has the libraries and caches loaded already."""

import mmap
import multiprocessing
import runpy
import tempfile
import warnings
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from functools import lru_cache
from pathlib import Path
from typing import Any

import cloudpickle
from joblib import cpu_count
from joblib.externals.loky import ProcessPoolExecutor

from mww_plugin.common.errors import InputError
from mww_plugin.common.garbage import pass_over_all_so_far
from mww_plugin.common.progress import Progress, part_of, quiet
from mww_plugin.physics.threads import one_thread
from mww_plugin.workflows.tasks.work import POLL_SECONDS, LostError, Work

_MOST_UNASKED_JOBS = 8  # each has its own libraries and caches in memory
_TRIES = 2
_CHILD_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "agg"}
# loky says so when it replaces a child that has grown large, which costs no task.
warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")
_ALIGNMENT = 64


class Cores:
    """A `Runner` whose children start at once, and load `module`. loky, unlike spawn, reruns no user's script."""

    shares_files = True

    def __init__(self, jobs: int | None, most_tasks: int, module: str) -> None:
        self._children = min(jobs or min(cpu_count(), _MOST_UNASKED_JOBS), 2 * cpu_count(), max(most_tasks, 1)) - 1
        if self._children:
            self._module, self._lifeline = module, multiprocessing.Pipe(duplex=False)
            self._scratch = tempfile.TemporaryDirectory(prefix="mww-", ignore_cleanup_errors=True)
            self._start_pool()

    def run(self, work: Work, items: Sequence[Any], progress: Progress) -> Iterator[tuple[int, Any]]:
        """A child that dies breaks the pool. Its tasks are then tried in a new one, each alone, and never here."""
        waiting, suspects, crashes = deque(range(len(items))), deque[int](), Counter[int]()
        running: dict[Future[Any], int] = {}
        if items and self._children:
            write_task(work, shared := Path(tempfile.mkdtemp(dir=self._scratch.name)))
        while left := len(waiting) + len(suspects) + len(running):
            share = 1 - left / len(items)
            progress(share, f"{len(items) - left} of {len(items)} done")
            if any(future.done() and _crashed(future) for future in running):
                self._pool.shutdown(kill_workers=True)
                lost = [running.pop(future) for future in list(running) if not future.done() or _crashed(future)]
                crashes.update(dict.fromkeys(lost, int(len(lost) == 1)))
                suspects += [index for index in lost if crashes[index] < _TRIES]
                yield from ((index, LostError()) for index in lost if crashes[index] == _TRIES)
                self._start_pool()
            # One task in reserve keeps a child busy while this process is, until too few are left for all.
            queue, room = waiting, self._children * (2 if len(waiting) > self._children + 1 else 1)
            if suspects or crashes.keys() & running.values():
                queue, room = suspects, 1
            while queue and len(running) < room and self._is_ready():
                index = queue.popleft()
                running[self._submit(_work_on, shared, items[index])] = index
            if finished := [future for future in running if future.done() and not _crashed(future)]:
                yield from ((running.pop(future), future.result()) for future in finished)
            elif waiting:
                index = waiting.popleft()
                with one_thread():
                    answer = work(items[index], part_of(progress, share, share + 1 / len(items)))
                yield index, answer
            else:
                wait(running or [self._started], POLL_SECONDS, FIRST_COMPLETED)

    def close(self) -> None:
        """Stop the children, whatever they are doing."""
        if self._children:
            self._pool.shutdown(kill_workers=True)
            self._scratch.cleanup()

    def _start_pool(self) -> None:
        arguments = {"arguments": (self._lifeline[0], self._module, self._scratch.name)}
        script = (str(Path(__file__).with_name("child_start.py")), arguments, "__child__")
        self._pool = ProcessPoolExecutor(
            self._children, initializer=runpy.run_path, initargs=script, env=_CHILD_ENVIRONMENT
        )
        self._started = self._submit(int)  # a pool starts its processes for the first task

    def _is_ready(self) -> bool:
        if self._started.done() and _crashed(self._started):
            raise InputError("A second process could not start. Free some memory, or run with one job.")
        return self._started.done()

    def _submit(self, *call: Any) -> Future[Any]:
        future: Future[Any] = Future()
        try:
            future = self._pool.submit(*call)
        except BrokenExecutor as error:
            future.set_exception(error)
        return future


def _crashed(future: Future[Any]) -> bool:
    return isinstance(future.exception(), BrokenExecutor)


def _work_on(shared: Path, item: Any) -> Any:
    is_new, work = not read_task.cache_info().currsize, read_task(shared)
    if is_new:
        pass_over_all_so_far()  # loky collects garbage about once a second, and would go through the whole block
    return work(item, quiet)


def write_task(work: Work, folder: Path) -> None:
    """`folder` must be private to this user. One file takes the arrays' bytes, and another all the rest."""
    arrays: list[Any] = []
    objects, spans = cloudpickle.dumps(work, protocol=5, buffer_callback=arrays.append), []
    try:
        with open(folder / "arrays", "wb") as file:
            for array in arrays:
                file.write(bytes(-file.tell() % _ALIGNMENT))
                start = file.tell()
                spans.append((start, start + file.write(array.raw())))
            file.write(b"\0")  # an empty file cannot be mapped
        (folder / "objects").write_bytes(cloudpickle.dumps((objects, spans)))
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}. Make room, or run with one job.") from error


@lru_cache(maxsize=1)
def read_task(folder: Path) -> Work:
    """Once in each process. The arrays are mapped, and a change to one stays private."""
    objects, spans = cloudpickle.loads((folder / "objects").read_bytes())
    with open(folder / "arrays", "rb") as file:
        memory = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
    work: Work = cloudpickle.loads(objects, buffers=[memory[start:end] for start, end in spans])
    return work
