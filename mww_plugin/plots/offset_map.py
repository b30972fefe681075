"""The target among its offsets and the faults."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from mww_plugin.common.units import FIELD, UnitSystem
from mww_plugin.plots import style
from mww_plugin.plots.style import View

_MILE, _LABEL_INCHES = 1609.344, (0.75, 0.22)  # a name, and the symbol under it
_FRAMED = 0.005  # the least weight for which the map is widened, since a basin has many far, light offsets
_NAMED = 16  # the target and its weightiest offsets
_LABEL: View = {"ha": "center", "size": 7, "zorder": 5, "bbox": {"fc": "white", "alpha": 0.8, "lw": 0, "pad": 0.6}}


def draw_offset_map(axes: Axes, view: View, units: UnitSystem) -> None:
    """Distances count from the target's head, which is the first well."""
    size, unit = (_MILE, "miles") if units is FIELD else (1000.0, "km")
    wells, origin = view["wells"], view["wells"][0]["path"][0]
    paths = [(well["path"] - origin) / size for well in wells]
    used = [number for number, well in enumerate(wells) if not number or well["weight"] is not None]
    corners = np.vstack([paths[number] for number in used if not number or wells[number]["weight"] >= _FRAMED])
    centre, half = (corners.max(axis=0) + corners.min(axis=0)) / 2, max(np.ptp(corners, axis=0).max() * 0.62, 0.5)
    axes.set(xlim=centre[0] + (-half, half), ylim=centre[1] + (-half, half), aspect="equal")
    if view["faults"]:
        faults = [(line - origin) / size for line in view["faults"]]
        axes.add_collection(
            LineCollection(faults, colors=style.BREAKDOWN, linewidths=0.7, label="fault"), autolim=False
        )
    axes.add_collection(LineCollection(paths, colors=style.MUTED, linewidths=0.7), autolim=False)
    ends = np.array([path[-1] for path in paths])
    if others := sorted(set(range(len(wells))) - set(used)):
        axes.plot(*ends[others].T, "o", ms=3.5, mfc="white", mec=style.MUTED, label="other well")
    areas = [14 + 420 * wells[number]["weight"] for number in used[1:]]
    east, north = ends[used[1:]].T
    axes.scatter(east, north, s=areas, color=style.PORE, alpha=0.75, lw=0, zorder=3, label="offset, by weight")
    axes.plot(*ends[0], "*", ms=14, mfc=style.FRACTURE, mec="white", zorder=4, label="target")
    room = np.array(_LABEL_INCHES) * 2 * half * axes.figure.dpi / axes.bbox.width
    placed: list[np.ndarray] = []
    for number in sorted(used, key=lambda each: -(wells[each]["weight"] or 0) if each else -np.inf)[:_NAMED]:
        if not any((np.abs(ends[number] - other) < room).all() for other in placed):
            placed.append(ends[number])
            name = style.shortened(wells[number]["well"], 18)
            axes.annotate(name, ends[number], (0, 7), textcoords="offset points", **_LABEL)
    axes.set_xlabel(f"Grid east of the target's head ({unit}); {style.shortened(view['crs'], 30)}", size=8.5)
    axes.set_ylabel(f"Grid north ({unit})", size=8.5)
    axes.grid()
    axes.legend(
        loc="upper center",
        bbox_to_anchor=(0.5, -0.11),
        ncol=2,
        fontsize=7.5,
        title="Symbols are at each well's TD",
        title_fontsize=7.5,
    )
