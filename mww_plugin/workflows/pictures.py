"""Drawing a result's pictures and report. One that was drawn before from the same numbers comes from the cache."""

import io
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from mww_plugin.common.cache import remembered
from mww_plugin.common.progress import Progress, part_of, quiet
from mww_plugin.common.units import UnitSystem
from mww_plugin.workflows.helper import Helper

Drawings: TypeAlias = Mapping[Path, Callable[[Progress], bytes]]  # what makes each file; it must be fit to pickle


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


def start_drawing(drawings: Drawings, helper: Helper) -> Drawings:
    """Hand them to the helper, and give them back for `finish_drawing`."""
    helper.send(*(partial(_write, path, make, quiet) for path, make in drawings.items()))
    return drawings


def finish_drawing(drawings: Drawings, helper: Helper, progress: Progress) -> None:
    """If the helper has not made them they are made here, where any error then reaches the user."""
    progress(0.0, "Drawing")
    if not helper.finish():
        for number, (path, make) in enumerate(drawings.items()):
            _write(path, make, part_of(progress, number / len(drawings), (number + 1) / len(drawings)))


def _write(path: Path, make: Callable[[Progress], bytes], progress: Progress) -> None:
    progress(0.0, f"Drawing {path.name}")
    path.write_bytes(make(progress))
