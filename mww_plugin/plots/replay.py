"""The breakout that the model predicts on the mud that was used, beside the caliper, the bit and the events."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from mww_plugin.common.units import UnitSystem
from mww_plugin.plots import style
from mww_plugin.plots.events import draw_event_track
from mww_plugin.plots.style import View, numbers, tone

# Each outcome's colour, and its meaning.
OUTCOMES = {
    "hit": (style.PORE, "called, and enlarged"),
    "miss": (style.CLASSES["unstable"], "enlarged, but not called"),
    "false alarm": (style.CLASSES["critical"], "called, but in gauge"),
    "sound": (style.CLASSES["stable"], "in gauge, and not called"),
}
_ENLARGED = 1.1  # of the bit


def draw_replay(figure: Figure, view: View, units: UnitSystem) -> None:
    """From the first mud weight or caliper down. A well with no caliper has only its events to be held against."""
    whole = view["profile"]
    logged = np.isfinite(numbers(whole, "caliper_in"))
    first = np.argmax(np.isfinite(numbers(whole, "mud_sg")) | logged)
    profile = {name: column[first:] for name, column in whole.items()}
    caution = "This well's own hole helped to fit the strength, so this is no blind test."
    style.heading(figure, f"Replay: {view['well']}", view["headline"], caution)
    widths = (3.2, 1.5, *((3.2, 0.4) if logged.any() else ()), 1.1)
    depth, (weights, breakout, *hole, events) = style.well_tracks(
        figure, profile, widths, units, left=0.065, right=0.98, top=0.85, bottom=0.125
    )
    _draw_weights(weights, profile, depth, units)
    draw_breakout(breakout, profile, depth)
    keys = {0.16: weights.get_legend_handles_labels()[0], 0.83: draw_event_track(events, view["events"], units)}
    if hole:
        draw_caliper(hole[0], profile, depth)
        style.strip(hole[1], depth, profile["outcome"], {name: each[0] for name, each in OUTCOMES.items()}, "Score")
        met = [name for name in OUTCOMES if name in set(profile["outcome"])]
        keys[0.42] = hole[0].get_legend_handles_labels()[0]
        keys[0.61] = [Patch(color=OUTCOMES[name][0], label=f"{name}: {OUTCOMES[name][1]}") for name in met]
    for left, handles in keys.items():
        if handles:
            figure.legend(handles=handles, loc="upper left", bbox_to_anchor=(left, 0.12), fontsize=8, labelspacing=0.3)


def draw_breakout(track: Axes, profile: View, depth: Any) -> None:
    """The column `breakout_deg`: the arc of one side of the wall that fails, where 180 is all round."""
    track.fill_betweenx(depth, 0, numbers(profile, "breakout_deg"), color=tone(style.COLLAPSE), lw=0)
    style.rule(track, "Predicted breakout\n(degrees)", (0, 180))
    track.set_xticks([60, 120])


def draw_caliper(track: Axes, profile: View, depth: Any) -> None:
    """The columns `caliper_in` and `bit_in`, filled where the hole is over 10% wider than its bit."""
    caliper, bit = numbers(profile, "caliper_in"), numbers(profile, "bit_in")
    track.plot(caliper, depth, color=tone(style.INK), lw=0.5, label="caliper", zorder=3)
    track.plot(bit, depth, color=tone(style.PORE), lw=1.2, label="bit")
    look: Any = {"color": style.CLASSES["unstable"], "alpha": 0.55, "lw": 0, "label": "over 10% wider than the bit"}
    track.fill_betweenx(depth, bit, caliper, where=caliper > _ENLARGED * bit, **look)
    sizes = np.concatenate([caliper, bit[caliper > bit]])
    style.rule(track, "Caliper and bit (in)", (np.nanmin(sizes) - 1, np.nanquantile(sizes, 0.998) + 2), ticks=7)


def _draw_weights(track: Axes, profile: View, depth: Any, units: UnitSystem) -> None:
    names = ("mud", "pore", "collapse", "collapse_intact")
    mud, pore, collapse, intact = (units.weight.convert(numbers(profile, f"{name}_sg")) for name in names)
    track.plot(intact, depth, color=tone(style.MUTED), lw=0.4, alpha=0.6, label="collapse of intact rock")
    track.plot(collapse, depth, color=tone(style.COLLAPSE), lw=0.5, label="collapse pressure")
    track.plot(pore, depth, color=tone(style.PORE), lw=1.2, label="pore pressure")
    track.plot(mud, depth, color=tone(style.GIVEN_MUD), lw=1.8, label="mud that was used")
    look: Any = {"color": tone(style.COLLAPSE), "alpha": 0.6, "lw": 0, "label": "mud too light for the wall"}
    track.fill_betweenx(depth, mud, collapse, where=collapse > mud, **look)
    highest = np.nanmax([*mud, *collapse, *intact, *pore]) + units.weight.convert(0.05)
    style.rule(track, f"Equivalent mud weight ({units.weight.label})", (units.weight.convert(0.8), highest), ticks=7)
