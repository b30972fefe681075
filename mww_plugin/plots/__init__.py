"""Arrays in, matplotlib figures out. Needs only numpy and matplotlib 3.6 on Python 3.9, so QGIS can draw them too."""

from __future__ import annotations

import zlib
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, Callable, cast

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mww_plugin.common.errors import InputError
from mww_plugin.common.units import METRIC, UnitSystem
from mww_plugin.plots import (
    calibration,
    local_evidence,
    paths,
    pressure_depth,
    replay,
    rock_properties,
    section,
    validation,
    well,
    window,
)
from mww_plugin.plots.fonts import set_fonts
from mww_plugin.plots.networks import cnn_training, lstm, network, stability
from mww_plugin.plots.plan import direction, programme, risk, tornado
from mww_plugin.plots.style import View, numbers, styled

# Each picture's drawing function, and its size in inches.
_PICTURES: dict[str, tuple[Callable[[Figure, View, UnitSystem], object], tuple[float, float]]] = {
    "window": (window.draw_window, (13.0, 10.0)),
    "well": (well.draw_well, (13.0, 10.0)),
    "rock_properties": (rock_properties.draw_rock_properties, (13.0, 9.0)),
    "pressure_depth": (pressure_depth.draw_pressure_depth, (8.0, 8.0)),
    "crossplot": (calibration.draw_crossplot, (8.0, 6.5)),
    "calibration": (calibration.draw_fits, (11.0, 8.5)),
    "look_ahead": (local_evidence.draw_look_ahead, (12.0, 10.0)),
    "seismic": (local_evidence.draw_seismic, (11.0, 9.0)),
    "replay": (replay.draw_replay, (12.0, 10.0)),
    "comparison": (validation.draw_comparison, (12.0, 9.0)),
    "errors": (validation.draw_errors, (12.0, 7.5)),
    "ranges": (validation.draw_ranges, (12.0, 8.0)),
    "network": (network.draw_network, (12.0, 9.0)),
    "correlations": (lstm.draw_correlations, (10.0, 10.0)),
    "physics_weights": (lstm.draw_physics_weights, (11.0, 4.5)),
    "importance": (lstm.draw_importance, (11.0, 6.5)),
    "losses": (lstm.draw_losses, (11.0, 5.0)),
    "search": (lstm.draw_search, (13.0, 7.5)),
    "stability": (stability.draw_stability, (13.0, 9.0)),
    "cnn_comparison": (cnn_training.draw_comparison, (12.0, 9.0)),
    "cnn_curves": (cnn_training.draw_curves, (12.0, 7.5)),
    "plan": (programme.draw_plan, (8.5, 10.0)),
    "risk": (risk.draw_risk, (13.0, 10.0)),
    "direction": (direction.draw_direction, (12.0, 9.0)),
    "candidates": (paths.draw_candidates, (12.0, 8.0)),
    "section": (section.draw_section_figure, (11.0, 7.5)),
    "tornado": (tornado.draw_tornado, (10.0, 6.0)),
}


def _draw_window_axes(axes: Axes, view: View, units: UnitSystem) -> None:
    depth = units.depth.convert(numbers(view["profile"], "md_m"))
    axes.set(ylim=(depth[-1], depth[0]), ylabel=f"Measured depth below the drill floor ({units.depth.label})")
    window.draw_pressures(axes, view, units, ["tests"])
    axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1))


# The pictures that can be drawn into one pair of axes. Of the window, that is its track of pressures.
_SINGLE_PLOTS: dict[str, Callable[[Axes, View, UnitSystem], object]] = {
    "window": _draw_window_axes,
    "pressure_depth": pressure_depth.draw_pressure_depth_axes,
    "crossplot": calibration.draw_crossplot_axes,
    "section": section.draw_section,
}


def draw(picture: str, view: View, units: UnitSystem = METRIC, ax: Axes | None = None) -> Figure:
    """A new figure with the picture, or the figure of `ax` after the picture's one plot has been drawn there."""
    if ax is not None:
        if picture not in _SINGLE_PLOTS:
            raise InputError(f"The picture {picture!r} needs a figure. With ax, choose {', '.join(_SINGLE_PLOTS)}.")
        with styled():
            _SINGLE_PLOTS[picture](ax, view, units)
        return cast(Figure, ax.figure.figure)  # through a subfigure, if there is one
    if picture not in _PICTURES:
        raise InputError(f"There is no picture called {picture!r}. Choose one of {', '.join(_PICTURES)}.")
    drawing, size = _PICTURES[picture]
    with styled():
        figure = Figure(figsize=size, dpi=110, facecolor="white")
        drawing(figure, view, units)
        set_fonts(figure)
    return figure


def picture_bytes(figure: Figure, kind: str, creator: str = "Mud Weight Window") -> bytes:
    """As png, pdf or svg, sharp enough to print, and widened to hold a title or a key outside the figure."""
    content = BytesIO()
    with styled():
        set_fonts(figure)
        figure.savefig(content, format=kind, dpi=200, bbox_inches="tight", metadata={"Creator": creator})
    return content.getvalue()


def save_png(figure: Figure, path: Path | BinaryIO) -> None:
    """Save with the fonts that its texts need, and compressed by runs, which suits a plot and is the quickest."""
    with styled():
        set_fonts(figure)
        figure.savefig(path, format="png", pil_kwargs={"compress_type": zlib.Z_RLE})
