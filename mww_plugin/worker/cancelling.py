"""Stopping a job: at its next report of progress or, if that is slow to come, wherever it is."""

import _thread
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from mww_plugin.common.messages import Cancelled

_PATIENCE_SECONDS = 0.15
# An import cannot be resumed, and publishing or clearing away a result must finish.
_UNINTERRUPTIBLE = {
    "importlib._bootstrap",
    "mww_plugin.formats.results.folder",
    "mww_plugin.formats.whole_files",
    __name__,
}


class Canceller:
    """Jobs run on the main thread, and any thread may cancel. `interrupted` says if the last job was forced to stop."""

    def __init__(self) -> None:
        self.interrupted = False
        self._cancelled: set[int] = set()
        self._running: int | None = None
        self._closing = self._shielded = False
        signal.signal(signal.SIGINT, self._interrupt)

    def cancel(self, number: int) -> None:
        """Stop this request, now or when its turn comes."""
        self._cancelled.add(number)
        threading.Thread(target=self._insist, daemon=True).start()

    def cancel_all(self) -> None:
        """Stop this and every later request, because the worker is closing."""
        self._closing = True
        threading.Thread(target=self._insist, daemon=True).start()

    def check(self) -> None:
        """Raise Cancelled if the request that is running is to stop."""
        if self._due:
            raise Cancelled

    @contextmanager
    def running(self, number: int) -> Iterator[None]:
        """Within this block, the request with this number can be cancelled."""
        self._running, self.interrupted = number, False
        try:
            self.check()
            yield
        finally:
            self._running = None
            self._cancelled.discard(number)
            if self.interrupted:
                raise Cancelled  # whatever the job made of it

    @contextmanager
    def shielded(self) -> Iterator[None]:
        """Within this block nothing is interrupted, so that a message is written whole."""
        self._shielded = True
        try:
            yield
        finally:
            self._shielded = False

    @property
    def _due(self) -> bool:
        return self._running is not None and (self._closing or self._running in self._cancelled)

    def _insist(self) -> None:
        while self._due:
            time.sleep(_PATIENCE_SECONDS)
            _thread.interrupt_main()

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        if not self._due or self._shielded or isinstance(sys.exception(), Cancelled):
            return
        if not any(each.f_globals.get("__name__") in _UNINTERRUPTIBLE for each, _ in traceback.walk_stack(frame)):
            self.interrupted = True
            raise Cancelled
