"""The window across a block: a panel for each quantity, under the wells and faults."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle
from matplotlib.patheffects import withStroke
from matplotlib.ticker import FuncFormatter, MaxNLocator

from mww_plugin.common.map_quantities import QUANTITIES, colour_stops
from mww_plugin.common.units import UnitSystem
from mww_plugin.plots.style import INK, MUTED, View, heading, shortened, styled

_MOST_NAMED_WELLS = 40
_CROWD = 100  # wells; more would hide the map, unless they are specks on the main panel alone
_TALL = 0.6  # the width over the height, under which the panels stand in one row
_MASK: Any = {"facecolor": "white", "edgecolor": "#d5dae0", "hatch": "////", "linewidth": 0}
_FAULT_STYLES = {"sealing fault": "-", "open fault": ":", "fault, sealing unknown": "--"}


def draw_map(view: View, units: UnitSystem) -> Figure:
    """The window's width as the main map, with the four other quantities beside it. A tall area fills one row."""
    west, east, south, north = view["shown"]
    tall = east - west < _TALL * (north - south)
    with styled():
        figure = Figure(figsize=(19.0 if tall else 15.0, 8.4), dpi=110, facecolor="white")
        heading(figure, view["title"], *view["lines"])
        if tall:
            row = figure.add_gridspec(1, 5, left=0.04, right=0.965, bottom=0.11, top=0.79, wspace=0.22)
            places = [row[number] for number in range(5)]
        else:
            left = figure.add_gridspec(1, 1, left=0.05, right=0.485, bottom=0.1, top=0.81)
            right = figure.add_gridspec(2, 2, left=0.53, right=0.965, bottom=0.1, top=0.81, wspace=0.25, hspace=0.16)
            places = [left[0], right[0], right[2], right[3], right[1]]
        panels = [figure.add_subplot(place) for place in places]
        for number, name in enumerate(QUANTITIES):
            _raster(panels[number], name, view, units)
            if tall:
                panels[number].set(xlim=(west, east), ylim=(south, north))
            _overlay(panels[number], view, main=not number)
        _frame(panels[0], view, units)
    return figure


def _raster(axes: Axes, name: str, view: View, units: UnitSystem) -> None:
    values = np.asarray(view["rasters"][name], float)
    stops = colour_stops(name, np.nanmin(values), np.nanmax(values), units)
    levels = [level for level, _ in stops]
    scale = Normalize(levels[0], levels[-1])
    colours = LinearSegmentedColormap.from_list(name, [(float(scale(level)), colour) for level, colour in stops])
    image = axes.imshow(units.weight.convert(values), colours, scale, extent=view["extent"], interpolation="nearest")
    axes.add_patch(Rectangle((0, 0), 1, 1, transform=axes.transAxes, zorder=-1, **_MASK))
    axes.set(xticks=[], yticks=[], autoscale_on=False)
    axes.set_title(f"{QUANTITIES[name].title} ({units.weight.label})".replace(", ", ",\n"), size=9.5, loc="left")
    axes.figure.colorbar(
        image,
        cax=axes.inset_axes((1.02, 0.0, 0.035, 1.0)),
        ticks=levels,
        format=f"%.{units.weight.decimals}f",
        extend="both" if name == "window_width_sg" else "neither",
    )


def _overlay(axes: Axes, view: View, *, main: bool) -> None:
    halo: Any = [withStroke(linewidth=2.2, foreground="white")]
    taken: list[Any] = []
    for sealing, line in view["faults"]:
        axes.plot(*np.asarray(line).T, _FAULT_STYLES[_fault_kind(sealing)], color=INK, lw=1.4 if main else 0.8)
    if len(view["wells"]) > _CROWD:
        if main:
            heads = [(x[0], y[0]) for _, drilled, x, y in view["wells"] if drilled]
            axes.plot(*np.transpose(heads), "o", color=INK, ms=1.1, mew=0)
        return
    for name, drilled, x, y in view["wells"]:
        axes.plot(x, y, color=INK, lw=0.6)
        axes.plot(x[0], y[0], "o", mfc=INK if drilled else "white", mec="white" if drilled else INK, ms=4 + 2 * main)
        if main and len(view["wells"]) <= _MOST_NAMED_WELLS:
            # At TD, since the wells of one platform share their head.
            label = axes.annotate(shortened(name, 16), (x[-1], y[-1]), (0, 0), textcoords="offset points", size=7.5)
            label.set(path_effects=halo, zorder=5)
            _place(label, taken)


def _place(label: Any, taken: list[Any]) -> None:
    """At the first corner of its well at which it covers no earlier label."""
    for east, north in ((1, 1), (-1, 1), (1, -1), (-1, -1)):
        label.set(
            position=(3 * east, 3 * north), ha="left" if east > 0 else "right", va="bottom" if north > 0 else "top"
        )
        box = label.get_window_extent()
        if not box.count_overlaps(taken):
            break
    taken.append(box)


def _fault_kind(sealing: float | None) -> str:
    return "fault, sealing unknown" if sealing is None else "sealing fault" if sealing >= 0.5 else "open fault"


def _frame(axes: Axes, view: View, units: UnitSystem) -> None:
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
        axis.set_major_formatter(FuncFormatter(lambda metres, _: f"{metres / 1000:g}"))
    axes.set(xlabel=f"Easting (km, {shortened(view['crs'], 30)})", ylabel="Northing (km)")
    keys: list[Any] = [Line2D([], [], ls="", marker="o", color=INK, label="drilled well")]
    if len(view["wells"]) <= _CROWD and not all(drilled for _, drilled, *_ in view["wells"]):
        keys.append(Line2D([], [], ls="", marker="o", color=INK, mfc="white", label="planned well"))
    kinds = {_fault_kind(sealing) for sealing, _ in view["faults"]}
    keys += [Line2D([], [], ls=style, color=INK, label=kind) for kind, style in _FAULT_STYLES.items() if kind in kinds]
    depths = view["tvdss_m"]
    if depths is not None and np.nanmax(depths) - np.nanmin(depths) > 1:
        contours = axes.contour(
            units.depth.convert(depths), 6, extent=view["extent"], origin="upper", colors=MUTED, linewidths=0.6
        )
        axes.clabel(contours, fmt="%.0f", fontsize=7)
        keys.append(Line2D([], [], color=MUTED, lw=0.6, label=f"depth of the top ({units.depth.label} TVDSS)"))
    keys.append(Patch(label="masked", **_MASK))
    axes.figure.legend(handles=keys, loc="lower left", bbox_to_anchor=(0.045, 0.0), ncol=len(keys))
