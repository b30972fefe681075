"""What batch, validate and map know of where their tasks run."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any, Protocol

from mww_plugin.common.errors import InputError
from mww_plugin.common.garbage import seldom_collecting
from mww_plugin.common.progress import Progress
from mww_plugin.workflows.tasks.work import LostError, Work


class Runner(Protocol):
    """Somewhere to run one function on many items."""

    shares_files: bool  # whether the tasks see this machine's folders

    def run(self, work: Work, items: Sequence[Any], progress: Progress) -> Iterator[tuple[int, Any]]:
        """Each item's index and answer, as it finishes."""

    def close(self) -> None:
        """Stop whatever still runs."""


@contextmanager
def open_runner(jobs: int | None, scheduler: str | None, *, most_tasks: int, module: str) -> Iterator[Runner]:
    """Open it before preparing the work: other processes load `module` meanwhile, and a bad address fails early."""
    if jobs is not None and jobs < 1:
        raise InputError(f"{jobs} jobs can do no work. Give 1 or more, or leave it out to use every core.")
    runner: Runner
    if scheduler is None:
        from mww_plugin.workflows.tasks.cores import Cores

        runner = Cores(jobs, most_tasks, module)
    elif jobs is None:
        from mww_plugin.workflows.tasks.cluster import Cluster

        runner = Cluster(scheduler)
    else:
        raise InputError("Give either a number of jobs or a scheduler. A cluster uses all of its workers.")
    with closing(runner), seldom_collecting():
        yield runner


def all_answers(runner: Runner, work: Work, items: Sequence[Any], progress: Progress) -> list[Any]:
    """In the order of the items, for a job that is worth nothing with one missing."""
    answers = {}
    for index, answer in runner.run(work, items, progress):
        if isinstance(answer, LostError):
            raise InputError(f"Part {index + 1} of {len(items)} failed. {answer} Try fewer jobs.")
        answers[index] = answer
    return [answers[index] for index in range(len(items))]
