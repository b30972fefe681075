"""Marking which of a profile's curves are the user's, with the machine's beside them."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mww_plugin.common.units import UnitSystem
from mww_plugin.plots import style
from mww_plugin.plots.style import View, numbers, tone

# The curves that a user may give, each with its name, colour and dashes.
CURVES = {
    "pore": ("pore pressure", style.PORE, "-"),
    "pore_low": ("low case", style.PORE, "--"),
    "pore_high": ("high case", style.PORE, "--"),
    "shmin": ("minimum stress", style.SHMIN, "-"),
    "fracture": ("leak-off", style.FRACTURE, "--"),
    "collapse": ("collapse", style.COLLAPSE, "-"),
}


def draw_user_curves(track: Axes, profile: View, units: UnitSystem) -> None:
    """Each one is highlighted where it governs, and the machine's is dotted there. The key has two entries in all."""
    if "user_curves" not in profile:
        return
    depth, given = units.depth.convert(numbers(profile, "md_m")), np.asarray(profile["user_curves"], object)
    labels = ("your curves", "the machine's, there")
    for name, (_, colour, dashes) in CURVES.items():
        own = np.isin(given, [names for names in set(given) if name in names.split()])
        if own.any():
            yours, machine = (
                np.where(own, units.weight.convert(numbers(profile, f"{name}{whose}_sg")), np.nan)
                for whose in ("", "_machine")
            )
            glow: Any = {"color": tone(style.PINNED), "lw": 5, "alpha": 0.3, "solid_capstyle": "butt", "zorder": 2.9}
            track.plot(yours, depth, label=labels[0], **glow)
            track.plot(yours, depth, color=tone(colour), lw=0.8, ls=dashes, zorder=3)
            track.plot(machine, depth, color=tone(colour), lw=1.1, ls=":", label=labels[1], zorder=4)
            labels = ("", "")
