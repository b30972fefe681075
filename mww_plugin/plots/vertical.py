"""Turning a finished plot against measured depth into one against vertical depth."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FixedFormatter, FixedLocator, MaxNLocator

from mww_plugin.common.units import UnitSystem
from mww_plugin.plots import style

_LEAST_DESCENT = 1e-4  # per metre of hole, so that a level stretch can still be inverted
_BEYOND = 1e5  # metres


class VerticalAxis:
    """A well's vertical depth against its measured depth, both in metres. `name` is TVD or TVDSS.

    Hole that runs level or climbs has no room on such an axis, and is drawn at the deepest point so far.
    """

    def __init__(self, name: str, md: Any, vertical: Any, units: UnitSystem) -> None:
        self.name, self._unit = name, units.depth
        deepest = np.maximum.accumulate(vertical) + _LEAST_DESCENT * md
        self._md, self._vertical = (np.r_[each[0] - _BEYOND, each, each[-1] + _BEYOND] for each in (md, deepest))

    def from_md(self, md: Any) -> Any:
        """The vertical depth at a measured depth."""
        return np.interp(md, self._md, self._vertical)

    def to_md(self, vertical: Any) -> Any:
        """The measured depth at which the well first reaches a vertical depth."""
        return np.interp(vertical, self._vertical, self._md)

    def apply(self, axes: Axes) -> None:
        """Rescale the tracks that share this one's depths. What is drawn on them stays in measured depth."""
        unit, limits = self._unit, axes.get_ylim()

        def forward(md: Any) -> Any:
            return unit.convert(self.from_md(md * unit.in_metric))

        def inverse(vertical: Any) -> Any:
            return unit.convert(self.to_md(vertical * unit.in_metric))

        top, base = sorted(map(forward, limits))
        levels = np.asarray(MaxNLocator(10, steps=[1, 2, 2.5, 5, 10]).tick_values(top, base))
        levels = levels[(levels >= top) & (levels <= base)]
        ticks = inverse(levels)
        axes.set_yscale("function", functions=(forward, inverse))
        axes.set_ylim(*limits)
        axes.yaxis.set_major_locator(FixedLocator(ticks))
        axes.yaxis.set_major_formatter(FixedFormatter([f"{level:g}" for level in levels]))
        for track in axes.get_shared_y_axes().get_siblings(axes):
            if track.get_ylabel():
                track.yaxis.label.set_text(f"{self.name} ({unit.label})")
            _follow_ticks(track, ticks, unit.label)


def _follow_ticks(track: Axes, ticks: Any, unit: str) -> None:
    """Move the grid to the new ticks, give their measured depths at the side, and drop names that now overlap."""
    grid: Any
    for grid in (each for each in track.collections if each.get_gid() == style.DEPTH_GRID):
        grid.set_segments([[(0, tick), (1, tick)] for tick in ticks])
    if beside := [text for text in track.texts if text.get_gid() == style.SIDE_DEPTH]:
        for text in beside:
            text.remove()
        style.side_depths(track, ticks, ticks, f"MD\n({unit})")
    placed: list[float] = []
    for text in (each for each in track.texts if each.get_gid() == style.FORMATION_NAME):
        inches = track.transData.transform(text.get_position())[1] / track.figure.dpi
        text.set_visible(all(abs(inches - other) > style.NAME_INCHES for other in placed))
        if text.get_visible():
            placed.append(inches)
