"""What a window's track gains while its well is being drilled."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mww_plugin.common.units import UnitSystem
from mww_plugin.plots import style
from mww_plugin.plots.style import View, numbers, tone


def draw_bit(track: Axes, view: View, units: UnitSystem) -> None:
    """The bit, the last shoe, the pre-drill bounds, and the present mud as far as it holds."""
    profile, drilling, length = view["profile"], view["drilling"], units.depth.convert
    depth, bit = length(numbers(profile, "md_m")), length(drilling["bit_md_m"])
    for bound, label in (("lower", "pre-drill window"), ("upper", "")):
        weight = units.weight.convert(numbers(profile, f"{bound}_pre_drill_sg"))
        track.plot(weight, depth, color=tone(style.GAMMA), lw=0.8, ls=(0, (3, 1.5)), label=label, zorder=3.5)
    capped = np.asarray(profile["upper_limit"], object) == "the last shoe's leak-off"
    if capped.any():
        cap = np.where(capped, units.weight.convert(numbers(profile, "upper_sg")), np.nan)
        track.plot(cap, depth, color=tone(style.FRACTURE), lw=1.8, label="the last shoe's leak-off", zorder=4.5)
    across = track.get_yaxis_transform()
    box: Any = {"facecolor": tone("white"), "edgecolor": "none", "alpha": 0.85, "pad": 1.2}
    for name, md, width in (("shoe", drilling["shoe_md_m"], 0.6), ("bit", drilling["bit_md_m"], 1.2)):
        if md is not None and depth[0] <= length(md) <= depth[-1]:
            track.axhline(length(md), color=tone(style.INK), lw=width, zorder=6)
            side, gap = ("top", -3) if name == "bit" else ("bottom", 3)
            place: Any = {"xycoords": across, "xytext": (3, gap), "textcoords": "offset points", "va": side}
            track.annotate(f"{name} {units.depth.text(md)}", (0, length(md)), size=8, bbox=box, zorder=8, **place)
    if drilling["mud_sg"] is not None:
        mud, clear = units.weight.convert(drilling["mud_sg"]), length(drilling["clear_to_md_m"])
        colour = tone(style.GIVEN_MUD)
        track.plot([mud, mud], [bit, clear], color=colour, lw=3, label="present mud, while it holds", zorder=6)
        if drilling["limit"] not in ("TD", "unknown"):
            face = style.CLASSES["unstable"]
            track.plot(mud, clear, "v", mfc=face, mec=tone("white"), ms=10, label="it leaves the window", zorder=7)
