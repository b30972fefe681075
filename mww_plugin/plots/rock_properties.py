"""The rock properties and stresses behind the window, as in figure 4 of the GSM paper."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure

from mww_plugin.common.units import FIELD, UnitSystem
from mww_plugin.plots import style
from mww_plugin.plots.style import View, numbers


def draw_rock_properties(figure: Figure, view: View, units: UnitSystem) -> None:
    """A track for each of five properties, one for the stresses, and one for the failure of the wall."""
    profile = view["profile"]
    style.heading(figure, f"Rock properties and stresses: {view['well']}", view["basis"] + ".")
    depth, (*tracks, stresses, wall) = style.well_tracks(
        figure, profile, (0.9, 0.9, 0.9, 0.9, 0.9, 1.9, 1.9), units, left=0.058, right=0.985, top=0.85, bottom=0.1
    )
    stiff, strong = ("Mpsi", "kpsi") if units is FIELD else ("GPa", "MPa")
    properties = (
        ("vshale", 1.0, "Clay volume\n(fraction)"),
        ("youngs_mpa", 1e6 * units.pressure.in_metric if units is FIELD else 1e3, f"Static Young's\nmodulus ({stiff})"),
        ("poisson", 1.0, "Poisson's\nratio"),
        ("ucs_mpa", 1e3 * units.pressure.in_metric if units is FIELD else 1.0, f"Unconfined\nstrength ({strong})"),
        ("friction_deg", 1.0, "Friction\nangle (°)"),
    )
    for number, (name, size, label) in enumerate(properties):
        values = numbers(profile, name) / size
        tracks[number].plot(values, depth, color=style.INK, lw=0.45)
        highest = np.nanpercentile(values, 99.7) * 1.1 if np.isfinite(values).any() else 1.0
        style.rule(tracks[number], label, (0, {"vshale": 1.0, "poisson": 0.5}.get(name, highest)))

    groups = (
        (
            stresses,
            "Stresses",
            (
                ("pore", style.PORE, "pore pressure"),
                ("shmax", "#00838f", "SH"),
                ("shmin", style.SHMIN, "Sh"),
                ("overburden", style.MUTED, "overburden"),
            ),
        ),
        (
            wall,
            "Wall failure",
            (
                ("collapse_intact", "#9aa3ad", "collapse of intact rock"),
                ("collapse", style.COLLAPSE, "collapse"),
                ("breakdown", style.BREAKDOWN, "breakdown"),
            ),
        ),
    )
    for track, title, curves in groups:
        for name, colour, label in curves:
            track.plot(units.weight.convert(numbers(profile, f"{name}_sg")), depth, color=colour, lw=0.7, label=label)
            if name in ("collapse", "breakdown", "shmin"):
                low, high = (units.weight.convert(numbers(profile, f"{name}_{case}_sg")) for case in ("low", "high"))
                track.fill_betweenx(depth, low, high, color=colour, alpha=0.18, lw=0)
        limits = (0.8, 2.6) if track is stresses else (0.3, 3.4)
        style.rule(
            track,
            f"{title} ({units.weight.label})\nshaded: P10 to P90",
            (units.weight.convert(limits[0]), units.weight.convert(limits[1])),
            5,
        )
        track.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncol=2 if track is stresses else 1)
