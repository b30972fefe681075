"""Drawing a result's pictures and report. One that was drawn before from the same numbers comes from the cache."""

import gc
import io
import os
import pickle  # nosec B403
import subprocess  # nosec B404
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any, TypeAlias

from mww_plugin.common.cache import remembered
from mww_plugin.common.progress import Progress, part_of, quiet
from mww_plugin.common.units import UnitSystem

Drawings: TypeAlias = Mapping[Path, Callable[[Progress], bytes]]  # what makes each file; it must be fit to pickle

_CHILD = f"import sys; sys.path[:] = sys.argv[2:]; from {__name__} import _serve; _serve(sys.argv[1])"


def png(picture: str, view: Mapping[str, Any], units: UnitSystem, progress: Progress = quiet) -> bytes:
    """One of the pictures of `plots`. If it is in the cache, matplotlib is not even loaded."""

    def drawn() -> bytes:
        from mww_plugin.plots import draw, save_png

        save_png(draw(picture, view, units), stream := io.BytesIO())
        return stream.getvalue()

    return remembered("picture", (picture, view, units), drawn)


def pdf(view: Mapping[str, Any], progress: Progress) -> bytes:
    """A plan's report."""
    from mww_plugin.plots.plan.report import report_pdf

    return report_pdf(view, progress)


class Drawer:
    """Collects the drawings of one result. With a `child`, they are made while this process does other work."""

    def __init__(self, child: "subprocess.Popen[bytes] | None" = None) -> None:
        self._child, self._drawings = child, dict[Path, Callable[[Progress], bytes]]()

    def add(self, drawings: Drawings) -> None:
        """Their files are there after `finish`."""
        self._drawings |= drawings
        if self._child and self._child.stdin:
            with suppress(OSError):  # it has died
                pickle.dump(drawings, self._child.stdin)
                self._child.stdin.flush()

    def finish(self, progress: Progress) -> None:
        """If the child failed they are made here, where any error then reaches the user."""
        if self._child:
            progress(0.0, "Drawing")
            self._child.communicate()
            if not self._child.returncode:
                return
        for number, (path, make) in enumerate(self._drawings.items()):
            step = part_of(progress, number / len(self._drawings), (number + 1) / len(self._drawings))
            step(0.0, f"Drawing {path.name}")
            path.write_bytes(make(step))

    def stop(self) -> None:
        """After this the child writes no more, so its folder can be removed."""
        if self._child and self._child.returncode is None:
            self._child.kill()
            self._child.communicate()


@contextmanager
def drawer_on_another_core(module: str) -> Iterator[Drawer]:
    """Its child loads `module`, and so matplotlib, while the result is still being worked out.

    A pool would do, but takes longer to start, and feeds its child from a thread that our own work holds up.
    """
    child = None
    if (os.cpu_count() or 1) > 1:
        with suppress(OSError):
            command, nowhere = [sys.executable, "-c", _CHILD, module, *sys.path], subprocess.DEVNULL
            child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere)  # nosec B603
    drawer = Drawer(child)
    try:
        yield drawer
    finally:
        drawer.stop()


def _serve(module: str) -> None:
    """The child's life, which ends with its parent's pipe."""
    gc.disable()  # it draws one result
    import_module(module)
    with open(sys.stdin.fileno(), "rb") as pipe:
        while pipe.peek():
            for path, make in pickle.load(pipe).items():  # nosec B301
                path.write_bytes(make(quiet))
    os._exit(0)  # without taking the figures apart
