"""The LSTM's three pressures and its mud down a well, over the physics' own."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from mww_plugin.common.units import UnitSystem
from mww_plugin.plots import style
from mww_plugin.plots.networks.lstm import CURVES
from mww_plugin.plots.style import View, numbers

# Each track's column, and the two that shade it.
_TRACKS = {name: (name, f"{name}_low", f"{name}_high") for name in ("pore", "collapse", "breakdown")}
_TRACKS["mud"] = ("mud_weight", "lower", "upper")
_FLAG = style.CLASSES["critical"]


def draw_network(figure: Figure, view: View, units: UnitSystem) -> None:
    """A track for each pressure, and a strip that flags inputs outside the training range."""
    profile = view["profile"]
    style.heading(figure, f"The LSTM and the physics in {view['well']}", view["network"])
    depth, (flags, *tracks) = style.well_tracks(
        figure, profile, (0.6, 3, 3, 3, 3), units, left=0.063, right=0.985, top=0.845, bottom=0.06, wspace=0.12
    )
    outside = np.where(numbers(profile, "lstm_out_of_range") > 0, "outside", "")
    style.strip(flags, depth, outside, {"outside": _FLAG}, "Out of\nrange")
    deep = numbers(profile, "md_m") >= min(view["top_hole_md_m"], numbers(profile, "md_m")[-1])
    for number, (name, columns) in enumerate(_TRACKS.items()):
        track, (title, colour) = tracks[number], CURVES[name]
        network, low, high, physics = (
            units.weight.convert(numbers(profile, f"{column}_sg")) for column in (*columns, f"{columns[0]}_physics")
        )
        track.fill_betweenx(depth, low, high, color=colour, alpha=0.15, lw=0, label="low to high; for mud, the window")
        track.plot(network, depth, color=colour, lw=1.6, label="with the LSTM")
        track.plot(physics, depth, color="black", lw=0.45, label="physics")
        shown = np.concatenate([low[deep], high[deep]])
        limits = np.nanpercentile(shown, (0.5, 99.5)) + np.array([-1, 1]) * units.weight.convert(0.05)
        style.rule(track, f"{title} ({units.weight.label})", tuple(limits) if np.isfinite(limits).all() else None, 5)
    flag = Patch(color=_FLAG, label="an input is outside its training range")
    figure.legend(handles=[*tracks[0].get_legend_handles_labels()[0], flag], loc="lower center", ncol=4)
