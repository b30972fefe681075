"""The window with the casing and the mud drawn on it."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure

from mww_plugin.common.units import UnitSystem
from mww_plugin.plots import style
from mww_plugin.plots.plan.pages import Area, whole
from mww_plugin.plots.style import View, numbers, tone
from mww_plugin.plots.user_curves import draw_user_curves

HAZARD_TITLES = ["Hazard", "Offset", "Depth in the target", "Formation", "How much"]
OFFSET_TITLES = ["Offset (weight, year)", "Hole (in)", "Casing (in)", "Its shoe", "In the target", "Formation", "Mud"]
_FAILS = style.CLASSES["unstable"]
# Each is dark enough for white letters.
_GRADES = {
    "holds": style.GAMMA,
    "holds with contingency": "#b26a00",
    "not shown": "#5b4b8a",
    "no programme": style.FRACTURE,
}
KEY: dict[str, Any] = {
    "fontsize": 7,
    "labelspacing": 0.25,
    "columnspacing": 1.0,
    "handlelength": 1.8,
    "borderaxespad": 0,
    "borderpad": 0,
}


def draw_plan(figure: Figure, view: View, units: UnitSystem) -> None:
    """The programme under its grade, on a whole figure."""
    style.heading(figure, f"Well plan: {view['well']}", view["verdict"])
    draw_programme(figure, view, units, whole(figure, 0.85))


def draw_programme(
    figure: Figure, view: View, units: UnitSystem, area: Area, span: tuple[float, float] | None = None
) -> Axes:
    """Between two measured depths, if given. Returns the window's track."""
    profile, width = view["profile"], area.right - area.left
    md = numbers(profile, "md_m")
    first = int(np.clip(np.searchsorted(md, span[0]), 0, len(md) - 2)) if span else 0
    rows = slice(first, max(int(np.searchsorted(md, span[1], side="right")), first + 2) if span else len(md))
    depth, columns = units.depth.convert(md[rows]), int(np.clip(width / 1.5, 2, 6))
    inner = area.inset(0.62, 0.42, 0.08, 0.1 + 0.135 * np.ceil(14 / columns))
    offsets = view["offset_programmes"]
    beside = [max(len(offsets) * float(np.clip((width - 3.5) / 16, 0.13, 0.42)), 0.5)] if offsets else []
    widths = (0.97, 0.1, *beside, 0.62, max(width - 2.39 - sum(beside), 1.0))
    formation, lithology, *others, casing, window = style.depth_tracks(
        figure, depth, widths, units, **inner.margins(figure)
    )
    for track in others:
        _offsets(track, offsets, view["sections"], units, labelled=beside[0] / len(offsets) > 0.27)
    formation.set_ylabel(f"Measured depth ({units.depth.label})", size=8.5, labelpad=2)
    style.formation_track(formation, depth, profile["formation"][rows])
    draw_lithology(lithology, depth, profile["lithology"][rows])
    draw_casing(casing, view["sections"], units)
    _window(window, view, rows, depth, units)
    _mud(window, view, units)
    anchor = Area(area.left + 0.1, inner.bottom + 0.07, area.right, area.bottom).rectangle(figure)
    handles, labels = window.get_legend_handles_labels()
    figure.legend(handles, labels, loc="upper center", bbox_to_anchor=anchor, ncol=columns, **KEY)
    return window


def draw_lithology(track: Axes, depth: Any, rocks: Any) -> None:
    """With no logs to tell the rock by, the track is left blank."""
    style.strip(track, depth, rocks, style.LITHOLOGIES, "")
    track.set_frame_on(any(rocks))


def verdict_colour(view: View) -> str:
    """One for each grade."""
    return _GRADES[view["grade"]]


def _offsets(track: Axes, offsets: list[View], sections: list[View], units: UnitSystem, *, labelled: bool) -> None:
    """Each offset's hole with its shoes at the target's matching depths, across the lines of the plan's own."""
    convert, (base, top), colour = units.depth.convert, track.get_ylim(), tone(style.MUTED)
    track.set(xlim=(0, len(offsets)), xticks=[])
    track.set_xlabel("Offsets' shoes" if labelled and len(offsets) > 2 else "Offsets", size=8.5)
    for section in sections[1:-1]:
        track.axhline(convert(section["shoe_md_m"]), color=tone(style.INK), lw=0.5)
    for number, offset in enumerate(offsets):
        across, shoes = number + 0.9, [convert(each["md_m"]) for each in offset["shoes"]]
        track.plot([across] * 2, [top, convert(offset["td_md_m"])], color=colour, lw=0.7)
        track.plot([across] * len(shoes), shoes, color=colour, ls="", marker=[(0, 0), (-1, 0), (0, 1.4)], ms=11, mew=0)
        name: Any = {"rotation": 90, "size": 5.5, "ha": "right", "va": "top", "color": colour, "clip_on": True}
        track.annotate(offset["well"], (across, top), (0, -2), textcoords="offset points", **name)
        for shoe, each in zip(shoes, offset["shoes"]) if labelled else ():
            if top <= shoe <= base:
                size: Any = {"size": 5.5, "ha": "right", "va": "top", "color": tone(style.INK), "clip_on": True}
                track.annotate(each["casing"], (across, shoe), (-1, -1), textcoords="offset points", **size)


def draw_casing(track: Axes, sections: list[View], units: UnitSystem) -> None:
    """One wall of each string, hung from the top or as a liner, with the open hole last."""
    convert, (base, top) = units.depth.convert, track.get_ylim()
    track.set(xlim=(0, 1), xticks=[])
    track.set_xlabel("Casing (in)", size=8.5)
    gap, shoe_height = 0.42 / len(sections), 0.07 * (base - top) * track.figure.dpi / track.bbox.height
    labelled = -np.inf
    for number, section in enumerate(sections):
        across, shoe = 0.93 - gap * (len(sections) - 1 - number) - 0.02, convert(section["shoe_md_m"])
        colour = tone(style.MUTED if section["cased"] else style.INK)
        if number == len(sections) - 1 and not section["casing"]:
            track.plot([across] * 2, [convert(section["top_md_m"]), shoe], color=colour, lw=0.9, ls=":")
            continue
        hung = top if section["liner_top_md_m"] is None else convert(section["liner_top_md_m"])
        track.plot([across] * 2, [hung, shoe], color=colour, lw=1.1, solid_capstyle="butt")
        corners = [(across, shoe), (across - 0.08, shoe), (across, shoe - shoe_height)]
        track.add_collection(PolyCollection([corners], facecolors=colour, linewidths=0), autolim=False)
        labelled = max(shoe, labelled + 1.6 * shoe_height, top + 1.6 * shoe_height)
        if top <= shoe <= base:
            size = section["casing"] + ("\nwindow" if section["window"] else "")
            track.text(across - 0.1, labelled, size, ha="right", va="bottom", size=7, color=colour, clip_on=True)


def _window(track: Axes, view: View, rows: slice, depth: Any, units: UnitSystem) -> None:
    def curve(name: str) -> Any:
        return units.weight.convert(numbers(view if name in view else view["profile"], name)[rows])

    lower, upper = curve("lower_sg"), curve("upper_sg")
    track.fill_betweenx(depth, lower, upper, where=lower <= upper, color=tone(style.WINDOW), lw=0, label="window")
    if (lower > upper).any():
        track.fill_betweenx(depth, lower, upper, where=lower > upper, color=_FAILS, alpha=0.45, lw=0, label="no window")
    if np.isnan(lower).any():
        grey: Any = {"color": style.CLASSES["unknown"], "lw": 0.5, "label": "unknown"}
        track.fill_betweenx(depth, 0, 1, where=np.isnan(lower), transform=track.get_yaxis_transform(), **grey)
    for name, colour, width, dashes, label in (
        ("collapse_sg", style.COLLAPSE, 0.5, "-", "collapse"),
        ("pore_sg", style.PORE, 1.3, "-", "pore pressure"),
        ("pore_high_sg", style.PORE, 0.7, "--", "its high case (P90)"),
        ("upper_sg", style.SHMIN, 0.7, "-", "upper bound"),
        ("strength_sg", style.FRACTURE, 0.6, "-", "shoe strength (P10)"),
        ("offset_mud_sg", style.MUTED, 0.9, ":", "offsets' mud"),
    ):
        track.plot(curve(name), depth, color=tone(colour), lw=width, ls=dashes, label=label)
    draw_user_curves(track, view["profile"], units)
    events = view["events"]
    weights, depths = units.weight.convert(numbers(events, "weight_sg")), units.depth.convert(numbers(events, "md_m"))
    style.draw_records(track, events["kind"], weights, depths)
    shown, (least, most) = (
        np.concatenate([curve("pore_sg"), upper, lower, curve("mud_sg")]),
        units.weight.convert(np.array([0.85, 3.0])),
    )
    limits = max(np.nanmin(shown) - least / 10, least), min(max(np.nanmax(shown), 1.5 * least) + least / 10, most)
    style.rule(track, f"Mud weight ({units.weight.label})", limits, ticks=6)


def _mud(track: Axes, view: View, units: UnitSystem) -> None:
    md, convert = numbers(view["profile"], "md_m"), units.depth.convert
    depth, mud, across = convert(md), units.weight.convert(numbers(view, "mud_sg")), track.get_yaxis_transform()
    (base, top), failing = track.get_ylim(), np.zeros(len(md), bool)
    track.plot(mud, depth, color=tone(style.INK), lw=1.9, label="planned mud", zorder=5, solid_joinstyle="miter")
    if view["contingency_mud_sg"] is not None:
        ready = units.weight.convert(numbers(view, "contingency_mud_sg"))
        track.plot(ready, depth, color=tone(style.INK), lw=1.2, ls=(0, (3, 1.2)), label="contingency mud", zorder=4)
    if view["cased_md_m"]:
        veil: Any = {"color": tone("white"), "alpha": 0.6, "lw": 0, "zorder": 6.5}
        track.fill_betweenx([depth[0], convert(view["cased_md_m"])], 0, 1, transform=across, **veil)
    for section in view["sections"]:
        for start, end in section["failing"]:
            failing |= (md >= start - 0.5) & (md <= end + 1.5)
        upper, lower = max(convert(section["top_md_m"]), top), min(convert(section["shoe_md_m"]), base)
        if not section["cased"] and (lower - upper) / (base - top) * track.bbox.height / track.figure.dpi > 0.11:
            level, label = (upper + lower) / 2, section["mud"] + ("*" if section["riserless"] else "")
            if section["start_mud"] != section["mud"]:
                narrow = track.bbox.width / track.figure.dpi < 2
                label = f"{section['start_mud']}\N{EN DASH}" + ("\n" if narrow else "") + label
            place: Any = {"textcoords": "offset points", "va": "center", "size": 7.5, "weight": "bold", "zorder": 7}
            track.annotate(label, (np.interp(level, depth, mud), level), (4, 0), bbox=style.label_box(), **place)
    if failing.any():
        track.plot(
            np.where(failing, mud, np.nan),
            depth,
            color=_FAILS,
            lw=3.6,
            label="mud fails here",
            zorder=6,
            solid_capstyle="round",
        )
    shoes = [[(0, convert(each["shoe_md_m"])), (1, convert(each["shoe_md_m"]))] for each in view["sections"][:-1]]
    track.add_collection(LineCollection(shoes, colors=tone(style.INK), linewidths=0.5, transform=across), autolim=False)
    marks = [(each, style.MUTED, "contingency shoe") for each in view["contingency_shoes"]]
    named = set()
    for level, colour, label in (*marks, (view["bit_md_m"], style.GIVEN_MUD, "bit")):
        if level is not None and top <= convert(level) <= base:
            track.axhline(convert(level), color=tone(colour), lw=1, ls="--", label="" if label in named else label)
            named.add(label)
