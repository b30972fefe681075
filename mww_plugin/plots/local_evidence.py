"""What the target's own seismic and hole changed in its prediction."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure

from mww_plugin.common.units import UnitSystem
from mww_plugin.plots import style
from mww_plugin.plots.style import View, numbers
from mww_plugin.plots.window import between, draw_logs, draw_pressures, logs_of

_BEHIND, _AHEAD = 500.0, 700.0


def draw_look_ahead(figure: Figure, view: View, units: UnitSystem) -> None:
    """The hole around the bit, with the pre-drill window under the updated one."""
    drilling = view["drilling"]
    bit = drilling["bit_md_m"]
    base = max(bit + _AHEAD, min((drilling["needed_to_md_m"] or bit) + 50, bit + 2 * _AHEAD))
    view = between(view, bit - _BEHIND, base)
    own = np.asarray(view["records"]["well"], object) == view["well"]
    records = {name: np.asarray(column)[own] for name, column in view["records"].items()}
    view = {**view, "records": records}
    profile = view["profile"]
    style.heading(figure, f"Ahead of the bit: {view['well']}", *drilling["lines"][:6])
    widths = (0.33, *[1.0] * len(logs_of(view)[:2]), 6.4)
    depth, (lithology, *logs, window) = style.well_tracks(
        figure, profile, widths, units, left=0.065, right=0.975, top=0.77, bottom=0.14
    )
    style.strip(lithology, depth, profile["lithology"], style.LITHOLOGIES, "Rock")
    draw_logs(logs, view, depth)
    draw_pressures(window, view, units, ("tests", "mud"))
    window.xaxis.label.set_text(f"{window.get_xlabel()}. Markers: this well's own records")
    for track in logs:
        track.axhline(units.depth.convert(bit), color=style.INK, lw=1)
    lightest = np.nanmin([*numbers(profile, "pore_low_sg"), drilling["mud_sg"] or np.inf, 2.0])
    window.set_xlim(left=units.weight.convert(max(lightest - 0.12, 0.8)))
    figure.legend(*window.get_legend_handles_labels(), loc="upper center", bbox_to_anchor=(0.52, 0.125), ncol=4)


def draw_seismic(figure: Figure, view: View, units: UnitSystem) -> None:
    """The seismic slowness beside what the offsets lead one to expect, and pore pressure with and without it."""
    profile = view["profile"]
    style.heading(figure, f"Seismic velocity: {view['well']}", view["seismic"])
    depth, (sonic, pressure) = style.well_tracks(
        figure, profile, (4.0, 4.0), units, left=0.075, right=0.975, top=0.84, bottom=0.1
    )
    corrected = np.where(np.asarray(profile["sonic_basis"], object) == "logs", numbers(profile, "sonic_us_ft"), np.nan)
    sonic.plot(corrected, depth, color=style.SONIC, lw=0.4, alpha=0.45, label="sonic, corrected")
    sonic.plot(
        numbers(profile, "seismic_expected_us_ft"),
        depth,
        color=style.MUTED,
        lw=1.5,
        ls="--",
        label="expected from the offsets",
    )
    sonic.plot(numbers(profile, "seismic_us_ft"), depth, color=style.COLLAPSE, lw=1.8, label="seismic, less its bias")
    style.rule(sonic, "Slowness (µs/ft)", ticks=7)
    sonic.invert_xaxis()
    pore, low, high = (units.weight.convert(numbers(profile, f"pore{case}_sg")) for case in ("", "_low", "_high"))
    without = pore - units.weight.convert(numbers(profile, "seismic_rise_sg"))
    pressure.fill_betweenx(depth, low, high, color=style.PORE, alpha=0.13, lw=0, label="P10 to P90")
    pressure.plot(without, depth, color=style.MUTED, lw=1.5, ls="--", label="without seismic")
    pressure.plot(pore, depth, color=style.PORE, lw=1.7, label="pore pressure")
    style.rule(pressure, f"Pore pressure ({units.weight.label})", ticks=7)
    pressure.set_xlim(left=units.weight.convert(0.8))
    for track in (sonic, pressure):
        track.legend(loc="upper center", bbox_to_anchor=(0.5, -0.01), ncol=2)
