"""What a task is, wherever it runs."""

from collections.abc import Callable
from typing import Any

from mww_plugin.common.errors import InputError
from mww_plugin.common.progress import Progress

# Called with an item and its own progress. What all the items share is bound to it, and is sent to a process once.
Work = Callable[[Any, Progress], Any]
POLL_SECONDS = 0.1  # so that a cancel is noticed while others work


class LostError(InputError):
    """Stands in for the answer of a task that ended every process that tried it."""

    def __init__(self) -> None:
        super().__init__("The process that worked on it stopped, also when tried again. It may need more memory.")
