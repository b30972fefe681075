"""How a long job reports its progress."""

from typing import Callable

# Called with the finished share, 0 to 1, and what is under way. It may raise to cancel the job.
Progress = Callable[[float, str], None]


def quiet(share: float, message: str) -> None:
    """Report nothing."""


def part_of(progress: Progress, start: float, end: float, label: str = "") -> Progress:
    """Report a step's own 0 to 1 as the stretch from `start` to `end` of the whole job, with `label` in front."""
    return lambda share, message: progress(start + share * (end - start), label + message)
