"""Sparing Python's garbage collector. Libraries and blocks are many objects and little garbage, so it finds nothing."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

# New objects between collections, where Python has 700. Pictures do leave garbage, so a long run must still collect.
_IN_A_LONG_RUN, _FOR_ONE_RESULT = 100_000, 1_000_000


def collect_seldom(*, one_result: bool = False) -> None:
    """For the rest of a process of our own, and not at all as it ends."""
    gc.set_threshold(_FOR_ONE_RESULT if one_result else _IN_A_LONG_RUN)
    atexit.register(gc.freeze)


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """For a while in a user's own program, whose setting then comes back."""
    usual = gc.get_threshold()
    gc.set_threshold(usual[0] and max(usual[0], _IN_A_LONG_RUN))
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def pass_over_all_so_far() -> None:
    """For a process in which a library calls the collector, whatever its setting."""
    gc.freeze()
