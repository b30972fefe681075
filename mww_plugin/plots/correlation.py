"""The target and its offsets side by side, with their tops tied (figures 5 and 6 of the GSM paper)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure

from mww_plugin.common.units import UnitSystem
from mww_plugin.plots import style
from mww_plugin.plots.events import draw_events
from mww_plugin.plots.style import View, numbers, tone

# Each well takes one unit of the x axis: its striplog, its logs, and then the gap that the tie lines cross.
_STRIP, WELL_WIDTH = 0.12, 0.72
_UNIT_COLOURS = ("#4e79a7", "#f28e2b", "#59a14f", "#b07aa1", "#edc948", "#76b7b2", "#e15759", "#9c755f")
_LOGS = (("gamma", style.GAMMA, 0.0, 150.0), ("sonic", style.SONIC, 210.0, 40.0))
_LEFT_INCHES, _NAMES_INCHES, _WELL_INCHES = 0.62, 1.05, 0.95


class Placed(NamedTuple):
    """A well at the depths at which it is drawn, in metres. `shift` is what flattening took off them."""

    well: View
    depth: Any
    units: list[dict[str, Any]]
    shift: float
    lacks_datum: bool


def wells_that_fit(width_inches: float) -> int:
    """How many wells a section of this width can show, which is at least two."""
    return max(int((width_inches - _LEFT_INCHES - _NAMES_INCHES) / _WELL_INCHES), 2)


def place_wells(wells: Sequence[View], *, matched: bool, flatten: str) -> list[Placed]:
    """The first is the target. `flatten` is a unit's key; a well without that unit moves as the target does."""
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


def draw_correlation(
    figure: Figure, wells: Sequence[Placed], units: UnitSystem, span: tuple[float, float], *, matched: bool, label: str
) -> Axes:
    """The wells side by side between the two depths of `span`, with their units joined. Returns the axes."""
    width, height = figure.get_size_inches()
    axes = figure.add_axes((_LEFT_INCHES / width, 0.06 / height, 1 - (_LEFT_INCHES + 0.08) / width, 1 - 0.48 / height))
    extent = len(wells) - 1 + WELL_WIDTH
    names = extent * _NAMES_INCHES / max(width - _LEFT_INCHES - _NAMES_INCHES, 1.0)
    axes.set(xlim=(-names, extent + 0.02), ylim=[units.depth.convert(each) for each in span[::-1]], xticks=[])
    axes.set_ylabel(f"{label} ({units.depth.label})", size=8.5, labelpad=2)
    # The target's units are coloured first, so that they keep their colours as the offsets change.
    keys = dict.fromkeys(unit["key"] for well in wells for unit in well.units)
    colours = {key: _UNIT_COLOURS[number % len(_UNIT_COLOURS)] for number, key in enumerate(keys)}
    for left, well in enumerate(wells):
        _draw_well(axes, left, well, units, colours, matched=matched)
        if left:
            _draw_ties(axes, left, wells[left - 1], well, units, colours)
    _name_tops(axes, wells[0], units, span)
    return axes


def _draw_well(
    axes: Axes, left: int, placed: Placed, units: UnitSystem, colours: dict[str, str], *, matched: bool
) -> None:
    well, depth, right = placed.well, units.depth.convert(placed.depth), left + WELL_WIDTH
    used = np.asarray(well["used"], bool) if matched and "used" in well else np.ones(len(depth), bool)
    edges = np.append(depth, depth[-1])
    beds = [bed for bed in style.stretches(np.where(used, well["lithology"], "")) if bed[2] in style.LITHOLOGIES]
    boxes = [_box(left, left + _STRIP, edges[start], edges[end]) for start, end, _ in beds]
    _fill(axes, boxes, [style.LITHOLOGIES[name] for *_, name in beds], 1.0)
    finest = _finest(placed)
    bands = [
        _box(left + _STRIP, right, *(units.depth.convert(unit[end]) for end in ("top", "base"))) for unit in finest
    ]
    _fill(axes, bands, [colours[unit["key"]] for unit in finest], 0.2)
    half = (WELL_WIDTH - _STRIP) / 2
    for number, (name, colour, low, high) in enumerate(_LOGS):
        share = np.where(used, np.clip((numbers(well, name) - low) / (high - low), 0, 1), np.nan)
        axes.plot(left + _STRIP + half * (number + share), depth, color=tone(colour), lw=0.5)
    axes.plot(*zip(*_box(left, right, depth[0], depth[-1]), (left, depth[0])), color=tone(style.MUTED), lw=0.6)
    if events := well.get("events"):
        top, base = (np.interp(numbers(events, end), numbers(well, "md"), depth) for end in ("md_m", "base_md_m"))
        draw_events(axes, events["kind"], top, base, (right - 0.24, right - 0.04))
    tops = [units.depth.convert(unit["top"]) for unit in placed.units]
    axes.hlines(tops, left, right, color=tone(style.MUTED if left else style.INK), lw=0.6 if left else 1.2)
    role = f"{well['weight']:.0%}" if "weight" in well else "predicted"
    text = f"{style.shortened(well['well'], 13)}\n{'lacks this top' if placed.lacks_datum else role}"
    across, weight = axes.get_xaxis_transform(), "normal" if left else "bold"
    axes.text((left + right) / 2, 1.008, text, transform=across, ha="center", va="bottom", size=8.5, weight=weight)


def _draw_ties(
    axes: Axes, left: int, before: Placed, after: Placed, units: UnitSystem, colours: dict[str, str]
) -> None:
    start, convert = left - 1 + WELL_WIDTH, units.depth.convert
    theirs = {(unit["key"], unit["entry"]): unit for unit in after.units}
    pairs = [(unit, theirs[key]) for unit in before.units if (key := (unit["key"], unit["entry"])) in theirs]
    lines = [[(start, convert(ours["top"])), (left, convert(other["top"]))] for ours, other in pairs]
    axes.add_collection(LineCollection(lines, colors=tone(style.MUTED), linewidths=0.7), autolim=False)
    finest = _finest(before)
    shown = [(line, ours, other) for line, (ours, other) in zip(lines, pairs) if ours in finest]
    bands = [[*line, (left, convert(other["base"])), (start, convert(ours["base"]))] for line, ours, other in shown]
    _fill(axes, bands, [colours[ours["key"]] for _, ours, _ in shown], 0.35)


def _name_tops(axes: Axes, target: Placed, units: UnitSystem, span: tuple[float, float]) -> None:
    """Where there is room, the thickest first. A bar shows one standard deviation of a prognosed top."""
    room = (span[1] - span[0]) * 0.125 * axes.figure.dpi / axes.bbox.height
    finest, named = _finest(target), [np.inf]
    for unit in sorted(target.units, key=lambda unit: (unit not in finest, unit["top"] - unit["base"])):
        if span[0] <= unit["top"] <= span[1] and min(abs(unit["top"] - other) for other in named) > room:
            named.append(unit["top"])
            level = units.depth.convert(np.clip(unit["top"], span[0] + room / 2, span[1] - room / 2))
            axes.text(-0.09, level, style.shortened(unit["name"], 15), ha="right", va="center", size=7.5)
    spread = [(unit["top"], unit["uncertainty"]) for unit in target.units if unit["uncertainty"]]
    bars = [[(-0.04, units.depth.convert(top + side * sigma)) for side in (-1, 1)] for top, sigma in spread]
    axes.add_collection(LineCollection(bars, colors=tone(style.COLLAPSE), linewidths=2, alpha=0.6), autolim=False)


def _finest(well: Placed) -> list[dict[str, Any]]:
    """The units with no finer one inside."""
    return [
        unit
        for unit in well.units
        if unit["base"] > unit["top"]
        and not any(
            other["level"] > unit["level"] and unit["top"] <= other["top"] < unit["base"] for other in well.units
        )
    ]


def _box(left: float, right: float, top: float, base: float) -> list[tuple[float, float]]:
    return [(left, top), (right, top), (right, base), (left, base)]


def _fill(axes: Axes, shapes: Sequence[Any], colours: Sequence[str], alpha: float) -> None:
    axes.add_collection(PolyCollection(shapes, facecolors=colours, linewidths=0, alpha=alpha), autolim=False)
