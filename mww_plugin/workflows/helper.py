"""A command's second process, which works ahead of it on another core. All that it does, the command can do alone.

A pool would serve too, but takes longer to start, and feeds its child from a thread that our own work holds up.
"""

import os
import pickle  # nosec B403
import subprocess  # nosec B404
import sys
from collections.abc import Callable
from contextlib import suppress

from mww_plugin.common.garbage import collect_seldom

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import _serve; _serve()"


class Helper:
    """Makes calls in turn, and stops at the first that fails. Without `start`, or a second core, it makes none."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        """It ends with `finish` or `stop`, or soon after this process does."""
        if (os.cpu_count() or 1) > 1:
            with suppress(OSError):
                command, nowhere = [sys.executable, "-c", _START, *sys.path], subprocess.DEVNULL
                self._child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere)  # nosec B603

    def send(self, *calls: Callable[[], object]) -> None:
        """They must be fit to pickle. Large ones wait here until it has done the earlier ones."""
        if self._child and self._child.stdin:
            with suppress(OSError):  # it has died
                pickle.dump(calls, self._child.stdin)
                self._child.stdin.flush()

    def finish(self) -> bool:
        """Wait for it, and say whether it made every call."""
        if self._child:
            self._child.communicate()
        return bool(self._child and self._child.returncode == 0)

    def stop(self) -> None:
        """After this it writes no more, so a folder that it was writing to can be removed."""
        if self._child and self._child.returncode is None:
            self._child.kill()
            self._child.communicate()


def _serve() -> None:
    collect_seldom(one_result=True)
    with open(sys.stdin.fileno(), "rb") as pipe:
        while pipe.peek():
            for call in pickle.load(pipe):  # nosec B301
                call()
    os._exit(0)  # without taking its objects apart
