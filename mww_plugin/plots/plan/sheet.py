"""The trade's usual sheet: the pressures and stresses against true vertical depth, with both programmes."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mww_plugin.common.units import UnitSystem
from mww_plugin.plots import style
from mww_plugin.plots.events import draw_event_track
from mww_plugin.plots.plan.pages import Area
from mww_plugin.plots.plan.programme import KEY, draw_casing, draw_lithology
from mww_plugin.plots.style import View, numbers
from mww_plugin.plots.user_curves import draw_user_curves

_DEPLETED = "#00838f"
# The last two are there only where a reservoir has changed.
_CURVES = (
    "hydrostatic",
    "collapse",
    "pore",
    "pore_high",
    "shmin",
    "fracture",
    "overburden",
    "pore_original",
    "sticking",
)
_KEY_INCHES = 0.8


def draw_sheet(figure: Figure, view: View, plan: View, units: UnitSystem, area: Area) -> None:
    """`plan` is the programme's view. Tests, mud and events are the offsets', at the target's matching depth."""
    profile, events = view["profile"], view["events"]
    md, tvd = numbers(profile, "md_m"), numbers(profile, "tvd_m")

    def vertical(table: View, *names: str) -> View:
        """The table with TVD in place of these measured depths."""
        return {**table, **{name: np.interp(numbers(table, name), md, tvd) for name in names}}

    deepest = units.depth.convert(np.maximum.accumulate(tvd))
    widths = (0.95, 0.1, 4.0, *([0.42] if len(events["kind"]) else []), *[0.8] * len(view["casing"]))
    inner = area.inset(0.62, 0.42, 0.0, _KEY_INCHES)
    formation, lithology, pressures, *others = style.depth_tracks(
        figure, deepest, widths, units, **inner.margins(figure)
    )
    formation.set_ylim(deepest[-1] * 1.01, 0)
    formation.set_ylabel(f"True vertical depth below the drill floor ({units.depth.label})", size=8.5, labelpad=2)
    descending = np.diff(deepest, prepend=-1) > 0  # hole that climbs again would hide the units above it
    style.formation_track(formation, deepest[descending], profile["formation"][descending])
    draw_lithology(lithology, deepest[descending], profile["lithology"][descending])
    _curves(pressures, vertical(profile, "md_m"), plan, units)
    records = vertical(view["records"], "md_m")
    weights = units.weight.convert(numbers(records, "weight_sg"))
    style.draw_records(pressures, records["kind"], weights, units.depth.convert(records["md_m"]))
    for markers in pressures.lines:  # the offsets may have thousands
        markers.set_markersize(markers.get_markersize() * 0.7)
        if markers.get_label() == "mud":
            markers.set_label("offsets' mud")
    for shoe in view["casing"]["Base"][:-1]:
        pressures.axhline(units.depth.convert(np.interp(shoe["shoe_md_m"], md, tvd)), color=style.INK, lw=0.4)
    handles, labels = pressures.get_legend_handles_labels()
    if len(events["kind"]):
        handles += draw_event_track(others.pop(0), vertical(events, "md_m", "base_md_m"), units, labels)
    for track, (name, sections) in zip(others, view["casing"].items()):
        draw_casing(
            track, [_string(vertical(each, "top_md_m", "shoe_md_m", "liner_top_md_m")) for each in sections], units
        )
        track.set_xlabel(name, size=8.5)
    anchor = Area(area.left + 0.1, inner.bottom + 0.07, area.right, area.bottom).rectangle(figure)
    figure.legend(handles=handles, loc="upper center", bbox_to_anchor=anchor, ncol=5, **KEY)


def _string(section: View) -> View:
    """As `draw_casing` takes it."""
    size = section["string"].removesuffix(" liner").removesuffix(" window") if np.isfinite(section["casing_in"]) else ""
    hung = section["liner_top_md_m"]
    return {
        **section,
        "casing": size,
        "window": section["string"].endswith("window"),
        "liner_top_md_m": hung if np.isfinite(hung) else None,
    }


def _curves(track: Axes, profile: View, plan: View, units: UnitSystem) -> None:
    depth = units.depth.convert(profile["md_m"])

    def curve(name: str, table: View = profile) -> Any:
        return units.weight.convert(numbers(table, f"{name}_sg"))

    lower, upper = curve("lower", plan["profile"]), curve("upper", plan["profile"])
    track.fill_betweenx(depth, lower, upper, where=lower <= upper, color=style.WINDOW, lw=0, label="window")
    for name, colour, label in (("pore", style.PORE, "pore pressure"), ("fracture", style.FRACTURE, "leak-off")):
        band: Any = {"color": colour, "alpha": 0.1, "lw": 0, "zorder": 0.9, "label": f"{label}, P10 to P90"}
        track.fill_betweenx(depth, curve(f"{name}_low"), curve(f"{name}_high"), **band)
    if "pore_present_low_sg" in profile:
        band = {"color": _DEPLETED, "alpha": 0.55, "lw": 0.5, "zorder": 2, "label": "present pressure's range"}
        track.fill_betweenx(depth, curve("pore_present_low"), curve("pore_present_high"), **band)
    for name in _CURVES:
        if f"{name}_sg" in profile and np.isfinite(curve(name)).any():
            style.draw_curve(track, name, curve(name), depth, "minimum stress (Sh)" if name == "shmin" else "")
    if (beyond := curve("pore_worst") > curve("pore_high")).any():
        style.draw_curve(track, "pore_worst", np.where(beyond, curve("pore_worst"), np.nan), depth)
    draw_user_curves(track, profile, units)
    mud, cased = curve("mud", plan), numbers(plan["profile"], "md_m") < plan["cased_md_m"]
    unknown = np.isnan(lower)
    if unknown.any():
        grey: Any = {"color": style.CLASSES["unknown"], "lw": 0, "label": "unknown"}
        track.fill_betweenx(depth, 0, 1, where=unknown, transform=track.get_yaxis_transform(), **grey)
    if cased.any():
        track.plot(np.where(cased, mud, np.nan), depth, color=style.MUTED, lw=1.2, label="cased hole's mud", zorder=4)
    track.plot(np.where(cased | unknown, np.nan, mud), depth, color=style.INK, lw=1.9, label="planned mud", zorder=5)
    if plan["contingency_mud_sg"] is not None:
        spare = np.where(cased, np.nan, curve("contingency_mud", plan))
        track.plot(spare, depth, color=style.INK, lw=1.2, ls=(0, (3, 1.2)), label="contingency mud", zorder=4)
    least, margin, most = units.weight.convert(np.array([0.8, 0.08, 3.0]))
    lowest = np.nanmin([least + margin, *curve("pore_low")[len(depth) // 4 :]])  # it falls away under the sea
    highest = np.nanmax([*curve("overburden"), *curve("fracture"), *mud])
    limits = lowest - margin, min(highest + margin, most)
    style.rule(track, f"Equivalent mud weight ({units.weight.label})", limits, ticks=10)
