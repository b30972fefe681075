"""Wells side by side, with their tops tied (figures 5 and 6 of the GSM paper)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from mww_plugin.common.units import UnitSystem
from mww_plugin.plots import style
from mww_plugin.plots.events import draw_events
from mww_plugin.plots.style import View, numbers, tone

# Each well takes one unit of the x axis: its lithology, three tracks, and then the gap that the tie lines cross.
_GAMMA, _POROSITY, _MUD = (0.05, 0.36), (0.36, 0.68), (0.68, 0.85)
WELL_WIDTH = _MUD[1]
_SCALES = {"gamma": (0.0, 150.0), "sonic": (210.0, 40.0), "density": (1.7, 2.8)}
_MUD_SCALE = (1.0, 2.2)
_SAND_TO_SHALE = LinearSegmentedColormap.from_list("gamma", ["#ffee58", "#e9d780", "#b4bd96", "#8fa38c", "#6d8170"])
_LEFT_INCHES, _HEAD_INCHES, _NAME_INCHES = 0.64, 0.52, 0.115
_FILL_STEPS = 12  # shades of the gamma fill
_ROWS_PER_INCH = 150  # finer logs are averaged, or they would print as a black band
_ROOM_FOR_SCALES = 1.6  # inches for each well


class Placed(NamedTuple):
    """A well at the depths at which it is drawn, in metres. `shift` is what flattening took off them."""

    well: View
    depth: Any
    units: list[dict[str, Any]]
    shift: float
    lacks_datum: bool

    def depth_of(self, md: Any) -> Any:
        """Where a measured depth is drawn. Below TD the hole is taken as vertical."""
        return np.interp(md, numbers(self.well, "md"), self.depth) + np.maximum(md - self.well["td"], 0)

    def md_of(self, depth: float) -> float:
        """The inverse of `depth_of`."""
        below = depth - self.depth[-1]
        return float(self.well["td"] + below if below > 0 else np.interp(depth, self.depth, numbers(self.well, "md")))

    def with_boundary(self, old: float, new: float) -> Placed:
        """With the tops and bases at one depth moved to another."""

        def moved(unit: View) -> dict[str, Any]:
            top = {"top": new, "md": self.md_of(new)} if unit["top"] == old else {}
            return {**unit, **top, "base": new if unit["base"] == old else unit["base"]}

        return self._replace(well={**self.well, "edited": True}, units=list(map(moved, self.units)))


def wells_that_fit(width_inches: float, well_inches: float) -> int:
    """How many wells of about this width a panel can show, which is at least two."""
    return max(round((width_inches - _LEFT_INCHES) / well_inches), 2)


def place_wells(wells: Sequence[View], *, matched: bool, flatten: str) -> list[Placed]:
    """`flatten` is a unit's key. A well without that unit moves as the first well does."""
    placed: list[Placed] = []
    for well in wells:
        prefix = "matched_" if matched and "matched" in well else ""
        datum = next((unit[prefix + "top"] for unit in well["units"] if unit["key"] == flatten), None)
        shift = placed[0].shift if placed and (datum is None or matched) else datum or 0.0
        units = [
            {**unit, "top": unit[prefix + "top"] - shift, "base": unit[prefix + "base"] - shift}
            for unit in well["units"]
        ]
        depth = numbers(well, "matched" if prefix else "depth") - shift
        placed.append(Placed(well, depth, units, shift, bool(flatten) and datum is None))
    return placed


def scales_text(units: UnitSystem) -> str:
    """What the tracks show, for a caption."""
    light, heavy = map(units.weight.text, _MUD_SCALE)
    return (
        "Lithology; gamma ray, 0 to 150 API; sonic in blue, 210 to 40 µs/ft, and density in red, 1.7 to 2.8 g/cm³;"
        f" mud, {light} to {heavy}, with shoes and events."
    )


def draw_correlation(
    figure: Figure, wells: Sequence[Placed], units: UnitSystem, span: tuple[float, float], *, matched: bool, label: str
) -> Axes:
    """The wells side by side between the two depths of `span`, with their units joined. Returns the axes.

    A well's view may also say that it is the `target`, or `edited`.
    """
    width, height = figure.get_size_inches()
    box = (_LEFT_INCHES / width, 0.04 / height, 1 - (_LEFT_INCHES + 0.04) / width, 1 - (_HEAD_INCHES + 0.04) / height)
    axes = figure.add_axes(box)
    limits = (-0.04, len(wells) - 1 + WELL_WIDTH + 0.05)
    axes.set(xlim=limits, ylim=[units.depth.convert(each) for each in span[::-1]], xticks=[])
    axes.set_title("", y=1.0)  # or else every draw would measure the scale, to place a title above it
    axes.set_ylabel(f"{label} ({units.depth.label})", size=8.5, labelpad=2)
    axes.spines[["top", "right", "bottom"]].set_visible(False)
    for left, well in enumerate(wells):
        _draw_logs(axes, left, well, units, span, matched=matched)
        _draw_drilling(axes, left, well, units)
        _draw_tops(axes, left, well, units)
        _name_tops(axes, left, well, units, span)
        _head(axes, left, well, units, matched=matched)
        if left:
            _draw_ties(axes, left, wells[left - 1], well, units)
    return axes


def draw_suggestions(axes: Axes, placed: Placed, suggestions: Sequence[View], units: UnitSystem) -> None:
    """Dashed, across the first well. The `chosen` one has a band of one standard deviation."""
    levels = [units.depth.convert(placed.depth_of(each["md"])) for each in suggestions]
    widths, colour = [1.8 if each["chosen"] else 0.9 for each in suggestions], tone(style.PORE)
    lines = [[(0, level), (WELL_WIDTH, level)] for level in levels]
    axes.add_collection(LineCollection(lines, colors=colour, lw=widths, linestyles="--", zorder=5), autolim=False)
    for each, level in zip(suggestions, levels):
        if each["chosen"]:
            spread = units.depth.convert(each["uncertainty"])
            _fill(axes, [_box(-0.04, WELL_WIDTH, level - spread, level + spread)], [colour], 0.16)


def _across(track: tuple[float, float], values: Any, scale: tuple[float, float]) -> Any:
    return track[0] + (track[1] - track[0]) * np.clip((values - scale[0]) / (scale[1] - scale[0]), 0, 1)


def _draw_logs(
    axes: Axes, left: int, placed: Placed, units: UnitSystem, span: tuple[float, float], *, matched: bool
) -> None:
    well, inches = placed.well, axes.bbox.height / axes.figure.dpi
    first, last = np.searchsorted(placed.depth, span)
    rows = np.arange(max(first - 2, 0), min(last + 2, len(placed.depth)))
    used = np.asarray(well["used"], bool) if matched and "used" in well else np.ones(len(placed.depth), bool)
    starts = np.arange(0, len(rows), max(int((span[1] - span[0]) / (inches * _ROWS_PER_INCH)), 1))

    def averaged(values: Any) -> Any:
        return np.add.reduceat(values[rows], starts) / np.diff(starts, append=len(rows))

    depth = units.depth.convert(averaged(placed.depth))
    edges = np.append(depth, depth[-1])
    labels = np.where(used, np.asarray(well["lithology"], object), "")[rows[starts]]
    beds = [bed for bed in style.stretches(labels) if bed[2] in style.LITHOLOGIES]
    boxes = [_box(left, left + _GAMMA[0], edges[start], edges[end]) for start, end, _ in beds]
    _fill(axes, boxes, [style.LITHOLOGIES[name] for *_, name in beds], 1.0)
    for name, colour, track in (
        ("density", style.DENSITY, _POROSITY),
        ("sonic", style.SONIC, _POROSITY),
        ("gamma", style.INK, _GAMMA),
    ):
        if name in well["logs"]:
            values = averaged(np.where(used, numbers(well["logs"], name), np.nan))
            x = left + _across(track, values, _SCALES[name])
            axes.plot(x, depth, color=tone(colour), lw=0.4 if name != "sonic" else 0.55, zorder=2.5)
            if name == "gamma":
                clean, shale = np.nanpercentile(numbers(well["logs"], name), (3, 90))
                shaliness = np.clip((values - clean) / max(shale - clean, 1.0), 0, 0.999)
                _fill_gamma(axes, x, depth, shaliness, left + _GAMMA[1], 0.45 if well["predicted"] else 1.0)


def _fill_gamma(axes: Axes, x: Any, depth: Any, shaliness: Any, right: float, alpha: float) -> None:
    """From the curve to the right, shaded on the well's own range, since mud and casing shift the log's level."""
    edges, shade = np.r_[depth[0], (depth[1:] + depth[:-1]) / 2, depth[-1]], np.floor(shaliness * _FILL_STEPS)
    shapes, levels = [], np.unique(shade[np.isfinite(shade)])
    for level in levels:
        rows = np.flatnonzero(shade == level)
        across = np.column_stack([np.full(len(rows), right), x[rows], x[rows], np.full(len(rows), right)])
        down = np.column_stack([edges[rows], edges[rows], edges[rows + 1], edges[rows + 1]])
        shapes.append(np.column_stack([across.ravel(), down.ravel()]))
    colours = _SAND_TO_SHALE((levels + 0.5) / _FILL_STEPS)
    fill = PolyCollection(shapes, facecolors=colours, linewidths=0, alpha=alpha, antialiased=False, zorder=2)
    axes.add_collection(fill, autolim=False)


def _draw_drilling(axes: Axes, left: int, placed: Placed, units: UnitSystem) -> None:
    """The mud, the shoes and the events."""
    well = placed.well

    def shown(table: View, name: str) -> Any:
        return units.depth.convert(placed.depth_of(numbers(table, name)))

    if mud := well.get("mud"):
        x = left + _across(_MUD, numbers(mud, "mud_weight_sg"), _MUD_SCALE)
        axes.plot(x, shown(mud, "md_m"), ".-", color=tone(style.GIVEN_MUD), lw=0.9, ms=1.5, zorder=3)
    shoes = shown(well, "shoes")
    axes.plot(
        np.full(len(shoes), left + WELL_WIDTH), shoes, ls="", marker=style.SHOE, ms=13, color=tone(style.INK), mew=0
    )
    if (events := well.get("events")) and len(events["kind"]):
        lanes = (left + _MUD[0] + 0.02, left + _MUD[1] - 0.02)
        draw_events(axes, events["kind"], shown(events, "md_m"), shown(events, "base_md_m"), lanes)


def _draw_tops(axes: Axes, left: int, placed: Placed, units: UnitSystem) -> None:
    """With the well's frame. A bar shows one standard deviation of a top."""
    convert, right, finest = units.depth.convert, left + WELL_WIDTH, _finest(placed)
    bands = [_box(left + _GAMMA[0], right, convert(unit["top"]), convert(unit["base"])) for unit in finest]
    _fill(axes, bands, [style.unit_colour(unit["key"]) for unit in finest], 0.2)
    top, base = convert(placed.depth[0]), convert(placed.depth[-1])
    frame = [[*_box(left, right, top, base), (left, top)]]
    frame += [[(left + x, top), (left + x, base)] for x in (_GAMMA[1], _MUD[0])]
    _lines(axes, frame, style.MUTED, [0.6, 0.3, 0.3])
    coarsest = min((unit["level"] for unit in placed.units), default=0)
    tops = [[(left, convert(unit["top"])), (right, convert(unit["top"]))] for unit in placed.units]
    _lines(axes, tops, style.INK, [1.2 if unit["level"] == coarsest else 0.6 for unit in placed.units])
    spread = [(unit["top"], unit["uncertainty"]) for unit in placed.units if unit["uncertainty"]]
    bars = [[(left - 0.02, convert(top + side * sigma)) for side in (-1, 1)] for top, sigma in spread]
    _lines(axes, bars, style.COLLAPSE, 2, alpha=0.6)


def _name_tops(axes: Axes, left: int, placed: Placed, units: UnitSystem, span: tuple[float, float]) -> None:
    """Just under its top, where there is room, the thickest unit first."""
    room = (span[1] - span[0]) * _NAME_INCHES * axes.figure.dpi / axes.bbox.height
    letters = int(_inches_per_well(axes) * (WELL_WIDTH - _GAMMA[1]) * 16.5)
    # Events are drawn in the mud's track, so there the names end before it.
    has_events = len((placed.well.get("events") or {}).get("kind", ()))
    named, right = [np.inf], left + (_MUD[0] if has_events else WELL_WIDTH) - 0.012
    for unit in [*sorted(_finest(placed), key=lambda unit: unit["top"] - unit["base"]), *placed.units[::-1]]:
        top = max(unit["top"], span[0])
        if unit["base"] >= span[0] and top <= span[1] - room and min(abs(top - other) for other in named) > room:
            named.append(top)
            level, name = units.depth.convert(top + 0.15 * room), style.shortened(unit["name"], letters)
            look: Any = {"ha": "right", "va": "top", "size": 6.5, "bbox": style.label_box() | {"alpha": 0.65}}
            axes.text(right, level, name, zorder=4, **look)


def _head(axes: Axes, left: int, placed: Placed, units: UnitSystem, *, matched: bool) -> None:
    well, inches, across = placed.well, _inches_per_well(axes), axes.get_xaxis_transform()
    roles = {
        "target": well.get("target"),
        "predicted": well["predicted"],
        f"{well.get('weight', 0):.0%}": "weight" in well,
        "no logs": not well["logs"] and not placed.lacks_datum,
        "not matched": matched and "matched" not in well and not well.get("target"),
        "lacks this top": placed.lacks_datum,
        "edited": well.get("edited"),
    }
    lines = well["well"], ", ".join(role for role, holds in roles.items() if holds)
    text, line = (
        "\n".join(style.shortened(each, int(inches * 15)) for each in lines),
        axes.figure.dpi / axes.bbox.height,
    )
    look: Any = {"transform": across, "ha": "center", "va": "bottom"}
    colour, weight = tone(style.PINNED if well.get("edited") else style.INK), "bold" if well.get("target") else "normal"
    wide = inches > _ROOM_FOR_SCALES
    axes.text(
        left + WELL_WIDTH / 2, 1 + (0.16 if wide else 0.03) * line, text, size=8.5, color=colour, weight=weight, **look
    )
    if wide:
        for x, title, colour in (
            (0.2, "gamma", style.MUTED),
            (0.43, "sonic", style.SONIC),
            (0.6, "dens.", style.DENSITY),
            (0.77, "mud", style.GIVEN_MUD),
        ):
            axes.text(left + x, 1 + 0.02 * line, title, size=6.5, color=tone(colour), **look)


def _inches_per_well(axes: Axes) -> float:
    return float(axes.bbox.width / axes.figure.dpi / np.ptp(axes.get_xlim()))


def _draw_ties(axes: Axes, left: int, before: Placed, after: Placed, units: UnitSystem) -> None:
    start, convert = left - 1 + WELL_WIDTH, units.depth.convert

    def pairs(ours: list[dict[str, Any]], others: list[dict[str, Any]]) -> list[tuple[str, list[Any]]]:
        theirs = {(unit["key"], unit["entry"]): unit for unit in others}
        return [
            (
                unit["key"],
                [
                    (start, convert(unit["top"])),
                    (left, convert(other["top"])),
                    (left, convert(other["base"])),
                    (start, convert(unit["base"])),
                ],
            )
            for unit in ours
            if (other := theirs.get((unit["key"], unit["entry"])))
        ]

    _lines(axes, [corners[:2] for _, corners in pairs(before.units, after.units)], style.MUTED, 0.7)
    bands = pairs(_finest(before), _finest(after))
    _fill(axes, [corners for _, corners in bands], [style.unit_colour(key) for key, _ in bands], 0.45)


def _finest(well: Placed) -> list[dict[str, Any]]:
    """Each unit down to the first finer one inside it, unless that leaves nothing."""
    parts = []
    for unit in well.units:
        finer = [other["top"] for other in well.units if other["level"] > unit["level"] and other["top"] >= unit["top"]]
        if (base := min([unit["base"], *finer])) > unit["top"]:
            parts.append({**unit, "base": base})
    return parts


def _box(left: float, right: float, top: float, base: float) -> list[tuple[float, float]]:
    return [(left, top), (right, top), (right, base), (left, base)]


def _lines(axes: Axes, lines: Sequence[Any], colour: str, widths: Any, alpha: float = 1.0) -> None:
    collection = LineCollection(lines, colors=tone(colour), linewidths=widths, alpha=alpha, zorder=3)
    axes.add_collection(collection, autolim=False)


def _fill(axes: Axes, shapes: Sequence[Any], colours: Sequence[Any], alpha: float) -> None:
    axes.add_collection(PolyCollection(shapes, facecolors=colours, linewidths=0, alpha=alpha), autolim=False)
