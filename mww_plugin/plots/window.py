"""The mud weight window, beside the formations, lithology and logs."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from mww_plugin.common.units import UnitSystem
from mww_plugin.plots import style
from mww_plugin.plots.bit import draw_bit
from mww_plugin.plots.events import draw_event_lanes, draw_event_track
from mww_plugin.plots.style import View, numbers, tone
from mww_plugin.plots.user_curves import draw_user_curves

# What may be added to the decision, which is the window, the pore pressure and the mud.
EXTRAS = {
    "tests": "Tests: pressures, leak-offs and FITs",
    "events": "Every drilling event, at the left edge",
    "mud": "Mud that was used",
    "ranges": "Ranges, P10 to P90",
    "worst": "Worst case of pore pressure",
    "stresses": "Collapse, stresses and leak-off",
    "physics": "The physics without the LSTM",
}
# The records that are always drawn.
_TROUBLE = ("kick", "loss", "losses", "ballooning", "connection_gas", "cavings", "breakout")
# Each log's column, unit, colour and scale.
_LOGS = {
    "gamma": ("gamma_api", "API", style.GAMMA, (0, 150)),
    "sonic": ("sonic_us_ft", "µs/ft", style.SONIC, (210, 40)),
    "density": ("density_g_cm3", "g/cm³", style.DENSITY, (1.6, 2.9)),
}
_LOG_INCHES = 0.76


def draw_window(figure: Figure, view: View, units: UnitSystem) -> None:
    """The decision in the first track, and beside it what that rests on: the stresses, the records and the logs."""
    profile, logs = view["profile"], logs_of(view)
    depth = units.depth.convert(numbers(profile, "md_m"))
    style.heading(figure, f"Mud weight window: {view['well']}", view["basis"] + ".", view["headline"])
    present = set(profile["lithology"])
    rocks = [Patch(color=colour, label=name) for name, colour in style.LITHOLOGIES.items() if name in present]
    events = len(view.get("events", {}).get("kind", ())) > 0
    widths = (1.25, *([0.3] if rocks else []), 4.4, 0.2, 3.3, *([0.6] if events else []), *[0.9] * len(logs))
    formation, *tracks = style.depth_tracks(
        figure, depth, widths, units, left=0.058, right=0.95, top=0.845, bottom=0.135
    )
    style.formation_track(formation, depth, profile["formation"])
    if rocks:
        style.strip(tracks.pop(0), depth, profile["lithology"], style.LITHOLOGIES, "")
    window, verdict, evidence, *log_tracks = tracks
    draw_pressures(window, view, units)
    window.set_xlabel(f"The window, in equivalent mud weight ({units.weight.label})", size=9.5, weight="bold")
    _draw_verdict(verdict, profile, depth)
    _draw_evidence(evidence, view, units)
    key = key_of(window, view)
    if events:
        key += draw_event_track(log_tracks.pop(0), view["events"], units, listed=[each.get_label() for each in key])
    draw_logs(log_tracks, view, depth)
    _vertical_depths(figure.axes[-1], profile, depth, units)
    told = set(window.get_legend_handles_labels()[1])
    traces = [each for each, label in zip(*evidence.get_legend_handles_labels()) if label not in told]
    for left, columns, handles in ((0.15, 3 if events else 2, key), (0.555, 3, traces), (0.052, 1, rocks)):
        if handles:
            place: Any = {"loc": "upper left", "bbox_to_anchor": (left, 0.128), "columnspacing": 1.2}
            figure.legend(handles=handles, ncol=columns, fontsize=8, labelspacing=0.35, **place)


def panel_tracks(figure: Figure, most_logs: int = len(_LOGS)) -> list[Axes]:
    """Nearly half of the panel's work, and it needs no data. So a screen can do it ahead."""
    width = figure.get_figwidth()
    logs = int(np.clip((width - 5.2) / 0.9, 0, most_logs))
    widths = (0.98, 0.14, *[_LOG_INCHES] * logs, max(width - 2.5 - _LOG_INCHES * logs, 1.0), 0.16)
    tracks = style.bare_tracks(figure, widths, left=0.62 / width, right=1 - 0.5 / width)
    # An axis would otherwise make its ticks in the middle of being drawn.
    tracks[0].yaxis.get_major_ticks(12)
    tracks[-2].xaxis.get_major_ticks(11)
    for track in tracks[2:-2]:
        track.xaxis.get_major_ticks(3)
    return tracks


def draw_window_panel(
    figure: Figure, view: View, units: UnitSystem, span: tuple[float, float] | None, extras: Collection[str] = ()
) -> Axes:
    """The window for a screen, with as many logs as fit, between two measured depths. Returns its track."""
    if span:
        view = between(view, *span)
    profile, logs = view["profile"], len(logs_of(view))
    depth = units.depth.convert(numbers(profile, "md_m"))
    if len(figure.axes) > logs + 4:
        figure.clear()
    formation, lithology, *log_tracks, window, verdict = figure.axes or panel_tracks(figure, logs)
    figure.subplots_adjust(top=1 - 0.52 / figure.get_figheight(), bottom=0.06 / figure.get_figheight())
    formation.set_ylim(depth[-1], depth[0])
    formation.set_ylabel(f"Measured depth ({units.depth.label})", size=8.5, labelpad=2)
    style.formation_track(formation, depth, profile["formation"])
    style.strip(lithology, depth, profile["lithology"], style.LITHOLOGIES, "")
    draw_logs(log_tracks, view, depth)
    draw_pressures(window, view, units, extras)
    window.set_xlabel(f"Equivalent mud weight ({units.weight.label})", size=8.5)
    if span and np.isfinite(low := numbers(profile, "pore_low_sg")).any():
        window.set_xlim(left=units.weight.convert(max(np.nanmin(low) - 0.15, 0.8)))
    _draw_verdict(verdict, profile, depth)
    _vertical_depths(verdict, profile, depth, units)
    return window


def key_of(track: Axes, view: View) -> list[Any]:
    """The handles of the window's key, with those classes of the mud that the strip beside it warns of."""
    present = set(view["profile"]["stability"]) & {"critical", "unstable"}
    warned = [Patch(color=colour, label=f"mud is {name}") for name, colour in style.CLASSES.items() if name in present]
    return [*track.get_legend_handles_labels()[0], *warned]


def between(view: View, top: float, base: float) -> View:
    """Cut to the rows in view, so that names, ticks and scales suit what is left."""
    depth = numbers(view["profile"], "md_m")
    first = int(np.clip(np.searchsorted(depth, top), 0, len(depth) - 2))
    rows = slice(first, max(int(np.searchsorted(depth, base, side="right")), first + 2))
    narrowest = view["narrowest_md_m"]
    return {
        **view,
        "profile": {name: column[rows] for name, column in view["profile"].items()},
        "narrowest_md_m": narrowest if narrowest is not None and top <= narrowest <= base else None,
    }


def logs_of(view: View) -> list[str]:
    """The logs that there are. A sonic or a density that is only a trend from top to TD is none."""
    logged = "logs" in view["profile"]["sonic_basis"]
    known = (name for name, (column, *_) in _LOGS.items() if np.isfinite(numbers(view["profile"], column)).any())
    return [name for name in known if logged or name == "gamma"]


def draw_logs(tracks: Sequence[Axes], view: View, depth: Any) -> None:
    """The logs of `logs_of`, as far as there are tracks, each headed as predicted or as logged."""
    profile = view["profile"]
    source = "Predicted past bit" if view.get("drilling") else "Predicted" if view["predicted"] else "Logged"
    logged = np.asarray(profile["sonic_basis"], object) == "logs"
    hot = np.sum(numbers(profile, "gamma_api") > 150) >= 0.03 * len(depth)
    for track, name in zip(tracks, logs_of(view)):
        column, unit, colour, limits = _LOGS[name]
        values, solid = numbers(profile, column), logged | (name == "gamma")
        for rows, width, dashes in ((solid, 0.5, "-"), (~solid, 0.8, ":")):
            if rows.any():
                track.plot(np.where(rows, values, np.nan), depth, color=tone(colour), lw=width, ls=dashes)
        style.rule(track, f"{source}\n{name}, {unit}", (0, 250) if hot and name == "gamma" else limits)
        track.xaxis.label.set_fontsize(7.5)


def draw_pressures(track: Axes, view: View, units: UnitSystem, extras: Collection[str] = ()) -> None:
    """The decision: the window, the pore pressure, the mud, and any kicks and losses. `extras` are of `EXTRAS`."""
    profile = view["profile"]
    depth = units.depth.convert(numbers(profile, "md_m"))

    def curve(name: str) -> Any:
        return units.weight.convert(numbers(profile, f"{name}_sg"))

    lower, upper = curve("lower"), curve("upper")
    track.fill_betweenx(
        depth, lower, upper, where=lower <= upper, color=tone(style.WINDOW), lw=0, label="mud weight window"
    )
    if (lower > upper).any():
        closed: Any = {"color": style.CLASSES["unstable"], "lw": 0.6, "label": "no window", "zorder": 4}
        track.fill_betweenx(depth, lower, upper, where=lower > upper, **closed)
    if "stresses" not in extras:
        _draw_curves(track, view, units, ("lower", "upper"))
    _draw_curves(track, view, units, ("pore", "pore_high"))
    _draw_extras(track, view, units, extras)
    draw_user_curves(track, profile, units)
    if view.get("network") and (outside := numbers(profile, "lstm_out_of_range") > 0).any():
        flag: Any = {"color": style.CLASSES["critical"], "lw": 0.5, "label": "outside the LSTM's training"}
        track.fill_betweenx(depth, 0, 0.015, where=outside, transform=track.get_yaxis_transform(), **flag)
    given = "judged_mud_sg" in profile
    track.plot(
        curve("mud_weight"),
        depth,
        color=tone(style.INK),
        lw=0.7 if given else 1.2,
        label="recommended mud weight",
        zorder=5,
    )
    if given:
        track.plot(curve("judged_mud"), depth, color=tone(style.GIVEN_MUD), lw=2, label="given mud weight", zorder=5)
        failing = np.where(np.asarray(profile["stability"], object) == "unstable", curve("judged_mud"), np.nan)
        if np.isfinite(failing).any():
            track.plot(failing, depth, color=style.CLASSES["unstable"], lw=3.5, label="given mud fails", zorder=5)
    if view.get("drilling"):
        draw_bit(track, view, units)
    for other in view.get("overlays", ()):
        weight, place = units.weight.convert(numbers(other, "weight_sg")), units.depth.convert(numbers(other, "md_m"))
        track.plot(weight, place, color=tone(other["colour"]), lw=0.6, label=other["label"], zorder=3)
    _draw_records(track, view, units, extras)
    reach = ["upper", "lower", "pore_high", "judged_mud" if given else "mud_weight"]
    if "worst" in extras:
        reach.append("pore_worst")
    if {"tests", "ranges", "stresses"} & set(extras):
        reach.append("overburden")
    style.rule(track, f"Equivalent mud weight ({units.weight.label})", _scale(profile, reach, units), ticks=9)
    _annotate(track, view, depth, lower, upper, units)


def _draw_evidence(track: Axes, view: View, units: UnitSystem) -> None:
    _draw_curves(track, view, units, ("pore",))
    _draw_extras(track, view, units, EXTRAS)
    _draw_records(track, view, units, ("tests", "mud"))
    whose = "the offsets' records, as matched" if view["predicted"] else "the well's own records"
    whose = "own and offsets' records" if view.get("drilling") else whose
    scale = _scale(view["profile"], ["overburden", "lower"], units)
    style.rule(track, f"What it rests on ({units.weight.label}),\nwith {whose}", scale, ticks=7)


def _scale(profile: View, curves: list[str], units: UnitSystem) -> tuple[float, float]:
    highest = np.nanmax(np.concatenate([[1.5], *(numbers(profile, f"{name}_sg") for name in curves)]))
    return units.weight.convert(0.8), units.weight.convert(min(highest, 2.9) + 0.12)


def _draw_curves(track: Axes, view: View, units: UnitSystem, names: Sequence[str]) -> None:
    depth = units.depth.convert(numbers(view["profile"], "md_m"))
    for name in names:
        label = "highest sign of pressure" if name == "pore_worst" and not view["predicted"] else ""
        style.draw_curve(track, name, units.weight.convert(numbers(view["profile"], f"{name}_sg")), depth, label)


def _draw_extras(track: Axes, view: View, units: UnitSystem, extras: Collection[str]) -> None:
    profile, weight = view["profile"], units.weight.convert
    depth = units.depth.convert(numbers(profile, "md_m"))
    if "ranges" in extras:
        for name, colour, label in (("pore", style.PORE, "pore pressure"), ("fracture", style.FRACTURE, "leak-off")):
            low, high = (weight(numbers(profile, f"{name}_{case}_sg")) for case in ("low", "high"))
            # Under the window, whose green stays clean, so only their edges are drawn across it.
            look: Any = {"color": tone(colour), "alpha": 0.13, "lw": 0, "zorder": 0.9}
            track.fill_betweenx(depth, low, high, label=f"{label}, P10 to P90", **look)
            track.plot(low, depth, high, depth, color=tone(colour), lw=0.5, alpha=0.5)
    if "worst" in extras:
        _draw_curves(track, view, units, ("pore_worst",))
    if "physics" in extras and view.get("network"):
        _draw_curves(track, view, units, ("pore_physics", "collapse_physics"))
    if "stresses" in extras:
        _draw_curves(track, view, units, ("collapse", "shmin", "fracture", "overburden"))
        # Breakdown lies far above the window in most wells, so it and the losses are drawn only where they govern.
        for name, colour in (("breakdown", style.BREAKDOWN), ("recorded losses", style.FRACTURE)):
            if (governs := np.asarray(profile["upper_limit"], object) == name).any():
                upper = np.where(governs, weight(numbers(profile, "upper_sg")), np.nan)
                track.plot(upper, depth, color=tone(colour), lw=1.2, label=f"{name}, where it governs", zorder=3)


def records_shown(records: View, extras: Collection[str]) -> Any:
    """Which of the view's records are drawn with these extras."""
    kinds = np.asarray(records["kind"], object)
    return np.where(kinds == "mud", "mud" in extras, np.isin(kinds, _TROUBLE) | ("tests" in extras))


def _draw_records(track: Axes, view: View, units: UnitSystem, extras: Collection[str]) -> None:
    records = view["records"]
    weights = np.where(records_shown(records, extras), units.weight.convert(numbers(records, "weight_sg")), np.nan)
    style.draw_records(track, records["kind"], weights, units.depth.convert(numbers(records, "md_m")))
    if "events" in extras and "events" in view:
        draw_event_lanes(track, view["events"], units)


def _draw_verdict(track: Axes, profile: View, depth: Any) -> None:
    """The class of the mud that is drawn: the given one, or else the recommended one."""
    style.strip(track, depth, profile["stability"], style.CLASSES, "Mud")
    track.xaxis.label.set(rotation=90, size=7.5)


def _annotate(track: Axes, view: View, depth: Any, lower: Any, upper: Any, units: UnitSystem) -> None:
    across = track.get_yaxis_transform()
    box = {"facecolor": tone("white"), "edgecolor": "none", "alpha": 0.85, "pad": 1.5}
    top_hole = units.depth.convert(view["top_hole_md_m"])
    if view["offshore"] and depth[0] < top_hole < depth[-1]:
        track.axhline(top_hole, color=tone(style.MUTED), lw=0.7, ls="--")
        text = "top hole: usually riserless;\nweights here assume a riser"
        track.text(
            0.99,
            (depth[0] + top_hole) / 2,
            text,
            transform=across,
            ha="right",
            va="center",
            size=7.5,
            color=tone(style.MUTED),
            clip_on=True,
        )
    for start, end, label in style.stretches(view["profile"]["stability"]):
        if label == "unknown":
            track.axhspan(
                depth[start],
                depth[end - 1],
                facecolor=tone(style.BANDS[0]),
                edgecolor=style.CLASSES["unknown"],
                hatch="///",
                lw=0,
            )
            if end - start > len(depth) / 40:
                track.text(
                    0.5,
                    (depth[start] + depth[end - 1]) / 2,
                    "unknown",
                    transform=across,
                    ha="center",
                    va="center",
                    bbox=box,
                    clip_on=True,
                )
    if view["narrowest_md_m"] is not None:
        row = int(np.abs(depth - units.depth.convert(view["narrowest_md_m"])).argmin())
        width = units.weight.span(lower[row] * units.weight.in_metric, upper[row] * units.weight.in_metric)
        track.plot([lower[row], upper[row]], [depth[row]] * 2, "|-", color=tone(style.INK), lw=1.2, ms=7, zorder=7)
        level = np.clip(depth[row], depth[0], depth[-1] - 0.02 * (depth[-1] - depth[0]))
        # To the right if it can be, and shortened for that, since on the left it hides the pore pressure.
        inches = (track.bbox.x1 - track.transData.transform((max(lower[row], upper[row]), level))[0]) / track.figure.dpi
        right = inches > (0.8 if upper[row] < lower[row] else 0.55)
        text = "no window" if upper[row] < lower[row] else f"narrowest: {width}" if inches > 1.05 else width
        track.annotate(
            text,
            ((max if right else min)(lower[row], upper[row]), level),
            (8 if right else -8, 0),
            textcoords="offset points",
            ha="left" if right else "right",
            va="center",
            size=8,
            bbox=box,
            zorder=8,
        )


def _vertical_depths(track: Axes, profile: View, depth: Any, units: UnitSystem) -> None:
    """The true vertical depth at each measured depth tick."""
    ticks, vertical = track.yaxis.get_major_locator()(), units.depth.convert(numbers(profile, "tvdss_m"))
    style.side_depths(track, ticks, np.interp(ticks, depth, vertical), f"TVDSS\n({units.depth.label})")
