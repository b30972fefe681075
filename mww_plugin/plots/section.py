"""A cross-section: tops with their uncertainty, faults, wells with their shoes, and pore pressure in colour."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import ScaledTranslation

from mww_plugin.common.units import UnitSystem
from mww_plugin.plots import style
from mww_plugin.plots.style import View, numbers, tone

_PRESSURE = LinearSegmentedColormap.from_list(
    "pore", ["#eef4f8", "#fdf3b5", "#fdc871", "#f58a55", "#d9485f", "#a23a8c"]
)
_NORMAL, _LEAST_RANGE = 1.0, 0.8  # sg; a normally pressured block must not look alarming
_SEA = "#cfe6f5"
_COMPASS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
_EDGE = 0.02  # the share of the length that is left at each end, for a well there
_UPRIGHT = 0.04  # the share of the length that a well may cover and still be named above its head
_FEW_FAULTS = 6
_NAME_INCHES, _LABEL_INCHES = 0.11, 0.75
CAPTION = (
    "A well is a ribbon of its own pressure, or for the target its predicted one, with its picks and shoes. Grey"
    " bands are one standard deviation of the main tops. Faults are drawn upright."
)
# The room that the labels and the colour bar need around the axes, in inches: left, bottom, right, top.
MARGINS = (0.8, 0.72, 1.0, 0.54)


def draw_section_figure(
    figure: Figure, view: View, units: UnitSystem, span: tuple[float, float] | None = None, *, pressure: bool = True
) -> Axes:
    """The section alone in a figure. Returns its axes."""
    (width, height), (left, bottom, right, top) = figure.get_size_inches(), MARGINS
    axes = figure.add_axes((left / width, bottom / height, 1 - (left + right) / width, 1 - (bottom + top) / height))
    draw_section(axes, view, units, span, pressure=pressure)
    return axes


def draw_section(
    ax: Axes, view: View, units: UnitSystem, span: tuple[float, float] | None = None, *, pressure: bool = True
) -> None:
    """Into axes that have `MARGINS` around them. Without `pressure`, the colours are the formations'."""
    convert = units.depth.convert
    distance, depth, ground = (convert(numbers(view, name)) for name in ("distance", "depth", "ground"))
    top, base = map(convert, span or whole_span(view))
    ax.set(xlim=(-_EDGE * distance[-1], (1 + _EDGE) * distance[-1]), ylim=(base, top))
    ax.set_title("", y=1.0)
    ax.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    ax.set_ylabel(f"Depth below sea level ({units.depth.label})", size=8.5, labelpad=2)
    exaggeration = np.ptp(ax.get_xlim()) / (base - top) * ax.bbox.height / ax.bbox.width
    label = f"Distance ({units.depth.label}), with the vertical scale {exaggeration:.2g} times the horizontal"
    ax.set_xlabel(label if exaggeration < 100 else f"Distance ({units.depth.label})", size=8.5, labelpad=2)
    shown = units.weight.convert(np.concatenate([numbers(each, "pore_sg") for each in (view, *view["wells"])]))
    low, least = units.weight.convert(_NORMAL), units.weight.convert(_NORMAL + _LEAST_RANGE)
    scale = Normalize(low, np.max(shown[np.isfinite(shown)], initial=least))
    if pressure:
        field = units.weight.convert(numbers(view, "pore_sg")).reshape(len(depth), -1)
        extent = (0, distance[-1], depth[-1], depth[0])
        ax.imshow(field, _PRESSURE, scale, aspect="auto", extent=extent, interpolation="bilinear")
    else:
        layers = [*(convert(numbers(each, "depth")) for each in view["tops"]), np.full(len(distance), depth[-1])]
        for each, upper, lower in zip(view["tops"], layers, layers[1:]):
            ax.fill_between(distance, upper, lower, color=style.unit_colour(each["key"]), alpha=0.45, lw=0)
    _colour_bar(ax, ScalarMappable(scale, _PRESSURE), units)
    ax.fill_between(distance, top, ground, color=tone("white"), lw=0)
    if view["offshore"]:
        ax.fill_between(distance, 0, ground, color=_SEA, lw=0)
    ax.plot(distance, ground, color=tone(style.INK), lw=1)
    ink = style.INK if pressure else tone(style.INK)  # the pressure's colours are light in any theme
    _draw_tops(ax, view, units, ink, banded=pressure)
    _draw_faults(ax, view, units)
    for well in reversed(view["wells"]):
        _draw_well(ax, well, units, scale, ink)
    _name_wells(ax, view, units)


def whole_span(view: View) -> tuple[float, float]:
    """From sea level, or just above the ground, to the bottom."""
    depth = numbers(view, "depth")
    return 0.0 if view["offshore"] else depth[0] - 0.02 * np.ptp(depth), depth[-1]


def _colour_bar(ax: Axes, colours: ScalarMappable, units: UnitSystem) -> None:
    inch = ax.figure.dpi / ax.bbox.height
    bar = ax.inset_axes((0.5, -0.53 * inch, 0.5, 0.09 * inch))
    ax.figure.colorbar(colours, bar, orientation="horizontal").outline.set_linewidth(0.4)
    bar.tick_params(labelsize=7, length=2, pad=1)
    title = f"Expected pore pressure ({units.weight.label})"
    bar.text(-0.03, 0.4, title, transform=bar.transAxes, size=8, ha="right", va="center")


def _draw_tops(ax: Axes, view: View, units: UnitSystem, ink: str, *, banded: bool) -> None:
    """If `banded`, the coarsest have a band of one standard deviation. Names stand at the right, where they fit."""
    convert, (base, top) = units.depth.convert, ax.get_ylim()
    distance, ground = convert(numbers(view, "distance")), convert(numbers(view, "ground"))
    coarsest = min((each["level"] for each in view["tops"]), default=0)
    depths = [convert(numbers(each, "depth")) for each in view["tops"]]
    room, named = (base - top) * _NAME_INCHES * ax.figure.dpi / ax.bbox.height, [np.inf]
    bands = []
    thickness = np.diff([*(each[-1] for each in depths), base])
    for index in sorted(range(len(depths)), key=lambda at: (view["tops"][at]["level"], -thickness[at])):
        each, depth = view["tops"][index], depths[index]
        is_coarse = each["level"] == coarsest
        ax.plot(distance, depth, color=ink, lw=0.9 if is_coarse else 0.4, alpha=0.9 if is_coarse else 0.55)
        if banded and is_coarse and (depth - ground).mean() > convert(15.0):
            spread = convert(numbers(each, "uncertainty"))
            outline = np.r_[np.c_[distance, np.maximum(depth - spread, ground)], np.c_[distance, depth + spread][::-1]]
            bands.append(Path(outline))
        if top <= depth[-1] <= base and min(abs(depth[-1] - other) for other in named) > room:
            named.append(depth[-1])
            look: Any = {"size": 6.5, "va": "center", "color": tone(style.INK if is_coarse else style.MUTED)}
            ax.text(1.008, depth[-1], style.shortened(each["name"], 15), transform=ax.get_yaxis_transform(), **look)
    if bands:  # as one shape, or the colours would be lost where many overlap
        ax.add_artist(PathPatch(Path.make_compound_path(*bands), color=ink, alpha=0.11, lw=0))


def _draw_faults(ax: Axes, view: View, units: UnitSystem) -> None:
    """Upright, since a trace has no dip. One that is not known to seal is dashed, and is named only among few."""
    convert, few = units.depth.convert, len(view["faults"]) <= _FEW_FAULTS
    named, room = [np.inf], ax.get_xlim()[1] * _NAME_INCHES * ax.figure.dpi / ax.bbox.width
    for fault in view["faults"]:
        x, seals = convert(fault["distance"]), (fault["sealing"] or 0) >= 0.5
        ground = convert(np.interp(fault["distance"], numbers(view, "distance"), numbers(view, "ground")))
        look: Any = {"lw": 1.3 if seals else 0.8, "ls": "-" if seals else "--", "alpha": 1 if seals or few else 0.35}
        ax.plot([x, x], [ground, ax.get_ylim()[0]], color=style.FRACTURE, **look)
        if (seals or few) and min(abs(x - other) for other in named) > room:
            named.append(x)
            look = {"size": 6.5, "rotation": 90, "ha": "right", "va": "top", "color": style.FRACTURE}
            ax.text(x, 0.88, style.shortened(fault["name"], 18), transform=ax.get_xaxis_transform(), **look)


def _draw_well(ax: Axes, well: View, units: UnitSystem, scale: Normalize, ink: str) -> None:
    """A ribbon of its own pore pressure, with its picks and its shoes."""
    md, width = numbers(well, "md"), 5.0 if well["target"] else 2.6
    x, y = (units.depth.convert(numbers(well, name)) for name in ("distance", "depth"))
    ink = ink if well["target"] else style.MUTED
    ax.plot(x, y, color=ink, lw=width + (2.4 if well["target"] else 1.5), solid_capstyle="butt", zorder=4)
    points, colours = np.column_stack([x, y]), _PRESSURE.with_extremes(bad=style.CLASSES["unknown"])
    ribbon = LineCollection(list(np.stack([points[:-1], points[1:]], axis=1)), cmap=colours, norm=scale, zorder=4)
    ribbon.set(array=units.weight.convert(numbers(well, "pore_sg"))[1:], linewidth=width, capstyle="round")
    ax.add_collection(ribbon, autolim=False)

    def at(depths: Any) -> tuple[Any, Any]:
        return np.interp(depths, md, x), np.interp(depths, md, y)

    if tops := well["tops"]:
        picks, coarsest = at([top["md"] for top in tops]), min(top["level"] for top in tops)
        sizes = [150 if top["level"] == coarsest else 70 for top in tops]
        ax.scatter(*picks, sizes, [style.unit_colour(top["key"]) for top in tops], marker="_", lw=1.6, zorder=3.5)
    shoes = numbers(well, "shoes")
    for side in (-1, 1):
        beside = ax.transData + ScaledTranslation(side * (width / 2 + 0.5) / 72, 0, ax.figure.dpi_scale_trans)
        marker: Any = [(side * across, up) for across, up in style.SHOE]
        ax.plot(
            *at(shoes[shoes <= md[-1] + 1]),
            ls="",
            marker=marker,
            ms=width + 7,
            color=ink,
            mew=0,
            transform=beside,
            zorder=5,
        )


def _name_wells(ax: Axes, view: View, units: UnitSystem) -> None:
    """With how far each ends off the line: above an upright well, and beside a deviated one. Then the compass."""
    length = numbers(view, "distance")[-1]
    paths = (np.column_stack([well["distance"], well["depth"]]) for well in view["wells"])
    taken = [ax.transData.transform(units.depth.convert(each)) for each in paths]
    inches, rows = ax.bbox.width / ax.figure.dpi, [[np.inf], [np.inf]]
    for well in view["wells"]:
        share, depth = numbers(well, "distance") / length, units.depth.convert(numbers(well, "depth"))
        off = f"\n{units.depth.text(well['off_line_m'])} off" if well["off_line_m"] > 0.01 * length else ""
        text, x = style.shortened(well["well"], 14) + off, units.depth.convert(share * length)
        look: Any = {"size": 7, "weight": "bold" if well["target"] else "normal", "linespacing": 1.0, "zorder": 6}
        if np.ptp(share) > _UPRIGHT:
            if spot := _clear_spot(ax, np.column_stack([x, depth]), taken):
                look |= {"textcoords": "offset points", "va": "center", "bbox": style.label_box()}
                point, side = spot
                ax.annotate(text, point, (7 * side, 0), ha="left" if side > 0 else "right", **look)
        else:
            rooms = [min(abs(share[0] - other) for other in row) * inches for row in rows]
            row = 0 if rooms[0] > _LABEL_INCHES else int(np.argmax(rooms))
            rows[row].append(share[0])
            level = 1 + (0.03 + 0.25 * row) * ax.figure.dpi / ax.bbox.height
            ax.text(x[0], level, text, transform=ax.get_xaxis_transform(), ha="center", va="bottom", **look)
    east, north = np.subtract(view["line"][-1], view["line"][0])
    point = round(np.arctan2(east, north) / np.pi * 4)
    for x, align, name in ((-0.005, "right", _COMPASS[(point + 4) % 8]), (1.005, "left", _COMPASS[point % 8])):
        ax.text(x, 1.02, name, transform=ax.transAxes, size=8, weight="bold", ha=align, color=tone(style.MUTED))


def _clear_spot(ax: Axes, path: Any, taken: list[Any]) -> tuple[Any, int] | None:
    """The deepest point of a path, and the side of it, where a name covers least. `taken` has pixels, and gains its."""
    half = np.array([_LABEL_INCHES / 2, _NAME_INCHES]) * ax.figure.dpi
    pixels, spots = np.vstack(taken), []
    for point in path[::-4]:
        for side in (1, -1):
            middle = ax.transData.transform(point) + np.array([side * (half[0] + 0.1 * ax.figure.dpi), 0])
            if ax.bbox.contains(*(middle - half)) and ax.bbox.contains(*(middle + half)):
                spots.append(((np.abs(pixels - middle) < half).all(axis=1).sum(), point, side, middle))
    if not spots:
        return None
    _, point, side, middle = min(spots, key=lambda spot: spot[0])
    taken.append(middle + half * np.mgrid[-1:1:5j, -1:1:5j].reshape(2, -1).T)
    return point, side
