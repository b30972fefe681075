"""Drilling events as markers along a well."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mww_plugin.common.units import UnitSystem
from mww_plugin.plots import style
from mww_plugin.plots.style import View, numbers, tone

# The lanes from left to right, each with the markers of `style.RECORDS` that it holds.
_LANES = (
    ("tight_hole",),
    ("pack_off",),
    ("cavings",),
    ("losses", "ballooning", "induced_fracture"),
    ("kick", "connection_gas"),
)
_DRAWN_AS = {"fill": "tight_hole", "stuck": "pack_off", "breakout": "cavings"}


def draw_events(axes: Axes, kinds: Any, top: Any, base: Any, across: tuple[float, float], **placing: Any) -> None:
    """In lanes between the two values of `across`, each with a bar down its interval. Depths are as they are drawn.

    `placing` goes to matplotlib, as a `transform` does. A marker that is in the legend already is not listed again.
    """
    drawn, listed = np.array([_DRAWN_AS.get(kind, kind) for kind in kinds], object), axes.get_legend_handles_labels()[1]
    for x, lane in zip(np.linspace(*across, len(_LANES)), _LANES):
        for kind in lane:
            chosen = (drawn == kind) & np.isfinite(top)
            if chosen.any():
                label, marker, face, edge = style.RECORDS[kind]
                at, colour = np.full(chosen.sum(), x), tone(edge if face == "white" else face)
                axes.vlines(at, top[chosen], base[chosen], color=colour, lw=1, zorder=5, **placing)
                marks: Any = {"mfc": tone(face), "mec": tone(edge), "mew": 0.6, "ms": 9 if marker == "*" else 5}
                axes.plot(at, top[chosen], marker, label="" if label in listed else label, zorder=6, **marks, **placing)


def draw_event_lanes(track: Axes, events: View, units: UnitSystem, across: tuple[float, float] = (0.012, 0.06)) -> None:
    """A table of `kind`, `md_m` and `base_md_m` in a track of measured depth, between these shares of its width."""
    top, base = (units.depth.convert(numbers(events, name)) for name in ("md_m", "base_md_m"))
    draw_events(track, events["kind"], top, base, across, transform=track.get_yaxis_transform())


def draw_event_track(track: Axes, events: View, units: UnitSystem, listed: Collection[str] = ()) -> list[Any]:
    """The same in a track of their own. Returns the handles for a legend that has the `listed` labels already."""
    track.set(xlim=(0, 1), xticks=[])
    track.set_xlabel("Events" if len(events["kind"]) else "No events", size=8.5)
    draw_event_lanes(track, events, units, (0.12, 0.88))
    return [each for each in track.get_legend_handles_labels()[0] if each.get_label() not in listed]
