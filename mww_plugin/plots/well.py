"""One well for its interpreter: the logs with their shale points and trends, and the pressures read from them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, FormatStrFormatter, MaxNLocator, NullLocator

from mww_plugin.common.units import UnitSystem
from mww_plugin.plots import style
from mww_plugin.plots.events import draw_event_lanes
from mww_plugin.plots.replay import OUTCOMES, draw_breakout, draw_caliper
from mww_plugin.plots.style import View, numbers, tone
from mww_plugin.plots.user_curves import CURVES, draw_user_curves


class LogLook(NamedTuple):
    """How a log is drawn unless the user gives it another scale. `width` is its track's, in inches."""

    title: str
    unit: str
    colour: str
    left: float
    right: float
    width: float = 0.65
    logarithmic: bool = False


LOGS = {
    "gamma": LogLook("Gamma", "API", style.GAMMA, 0, 150, 0.8),
    "caliper": LogLook("Caliper", "in", style.MUTED, 6, 26),
    "bit_size": LogLook("Bit size", "in", style.MUTED, 6, 26),
    "sonic": LogLook("Sonic", "µs/ft", style.SONIC, 200, 50, 1.3, True),
    "shear": LogLook("Shear", "µs/ft", style.SONIC, 600, 60),
    "resistivity": LogLook("Resistivity", "ohm·m", style.BREAKDOWN, 0.2, 20, 1.0, True),
    "shallow_resistivity": LogLook("Shallow res.", "ohm·m", style.BREAKDOWN, 0.2, 20, 0.8, True),
    "density": LogLook("Density", "g/cm³", style.DENSITY, 1.6, 2.9),
    "density_correction": LogLook("Density corr.", "g/cm³", style.DENSITY, -0.3, 0.3, 0.8),
    "neutron": LogLook("Neutron", "v/v", style.GIVEN_MUD, 0.6, 0),
}
PRESSURE, TARGET, REPLAY = "pressure", "target", "replay"
_REPLAY_INCHES = {"breakout": 0.9, "hole": 1.5, "score": 0.35}
_LAWS = {"Eaton": style.GAMMA, "Bowers": style.COLLAPSE, "resistivity": style.BREAKDOWN}
_PRESSURE_INCHES, _TARGET_INCHES, _FORMATION_INCHES, _SIDE_INCHES = 2.1, 0.85, 0.85, 1.45
_LOG_TICKS = {"sonic": (60, 100, 150), "resistivity": (0.1, 1, 10, 100, 1000)}

Scales = Sequence[Sequence[Any]]  # for each track its name, and the values at its left and right edges


def usual_scales(view: View, inches: float) -> list[list[Any]]:
    """The tracks that matter most to pore pressure, as many as the well has and the width holds."""
    room = inches - _SIDE_INCHES - _PRESSURE_INCHES - _TARGET_INCHES
    chosen: list[str] = []
    for name in ("sonic", "gamma", "resistivity", "density", "caliper"):
        if name in view["logs"] and (LOGS[name].width <= room or len(chosen) < 2):
            chosen.append(name)
            room -= LOGS[name].width
    return [[name, look.left, look.right] for name, look in LOGS.items() if name in chosen]


def draw_well(figure: Figure, view: View, units: UnitSystem) -> None:
    """The whole well as a picture, with its key."""
    style.heading(figure, f"Well view: {view['well']}", view["basis"] + ".")
    margins = {"left": 0.06, "right": 0.95, "top": 0.87, "bottom": 0.11}
    tracks = draw_well_tracks(figure, view, units, usual_scales(view, figure.get_size_inches()[0] - 2), None, margins)
    draw_interpretation(tracks, view, units)
    figure.legend(handles=key_of(tracks), loc="upper center", bbox_to_anchor=(0.5, 0.1), ncol=6)


def draw_well_tracks(
    figure: Figure,
    view: View,
    units: UnitSystem,
    scales: Scales,
    span: tuple[float, float] | None,
    margins: dict[str, float] | None = None,
    *,
    replay: bool = False,
) -> dict[str, Axes]:
    """All that an interpretation leaves as it is, between two measured depths. Returns the tracks by name.

    With `replay`, the predicted breakout and the caliper take the place of the logs and the target.
    """
    profile, (width, height) = view["profile"], figure.get_size_inches()
    md = numbers(profile, "md_m")
    rows = slice(np.searchsorted(md, span[0]), np.searchsorted(md, span[1]) + 1) if span else slice(None)
    depth, limits = units.depth.convert(md), {name: (left, right) for name, left, right in scales}
    widths = {name: LOGS[name].width for name in limits if name in view["logs"]}
    beside = {TARGET: _TARGET_INCHES} if "target" in view else {}
    if replay:
        widths, beside = {}, _REPLAY_INCHES
    widths |= {PRESSURE: _PRESSURE_INCHES * (2 if view["predicted"] else 1), **beside}
    formation_width = _FORMATION_INCHES * sum(widths.values()) / (width - _SIDE_INCHES)  # the rest grow with the figure
    margins = margins or {"left": 0.62 / width, "right": 1 - 0.04 / width, "top": 1 - 0.5 / height, "bottom": 0.01}
    formation, *others = style.bare_tracks(figure, (formation_width, *widths.values()), **margins)
    tracks = dict(zip(widths, others))
    for name, track in tracks.items():
        track.set_gid(name)
    formation.set_ylim(units.depth.convert(np.array(span or md[[0, -1]]))[::-1])
    formation.set_ylabel(f"Measured depth ({units.depth.label})", size=8.5, labelpad=2)
    style.formation_track(formation, depth[rows], profile["formation"][rows])
    for name in widths.keys() & LOGS.keys():
        look, track = LOGS[name], tracks[name]
        faint = 0.4 if name in view["shale"] else 1.0
        track.plot(numbers(view["logs"], name)[rows], depth[rows], color=tone(look.colour), lw=0.5, alpha=faint)
        title = f"Predicted\n{look.title.lower()}" if view["predicted"] else f"{look.title}\n{look.unit}"
        style.rule(track, title, limits[name], ticks=3)
        if look.logarithmic and min(limits[name]) > 0:
            _logarithmic(track, limits[name], _LOG_TICKS.get(name, _LOG_TICKS["resistivity"]))
    highest = min(np.nanmax([*numbers(profile, "overburden_sg")[rows], 1.7]), 2.9) + 0.08
    across = units.weight.convert(np.array(limits.get(PRESSURE, (0.8, highest))))
    style.rule(tracks[PRESSURE], f"Equivalent mud weight\n{units.weight.label}", tuple(across), ticks=7)
    _draw_record(tracks[PRESSURE], view, depth, units)
    if replay:
        _draw_replay(tracks, {name: column[rows] for name, column in view[REPLAY]["profile"].items()}, depth[rows])
    elif beside:
        style.rule(tracks[TARGET], f"Window of\n{style.shortened(view['target']['well'], 12)}", tuple(across), ticks=3)
    return tracks


def _draw_replay(tracks: dict[str, Axes], profile: View, depth: Any) -> None:
    draw_breakout(tracks["breakout"], profile, depth)
    tracks["breakout"].xaxis.label.set_text("Predicted\nbreakout, °")
    if np.isfinite(numbers(profile, "caliper_in")).any():
        draw_caliper(tracks["hole"], profile, depth)
        tracks["hole"].xaxis.set_major_locator(MaxNLocator(4, prune="both"))
    else:
        style.strip(tracks["hole"], depth, profile["outcome"], {}, "No caliper")
    style.strip(tracks["score"], depth, profile["outcome"], {name: each[0] for name, each in OUTCOMES.items()}, "Score")
    for name, (colour, meaning) in OUTCOMES.items():
        if name in profile["outcome"]:
            tracks["score"].plot([], [], "s", color=colour, label=meaning)


def _logarithmic(track: Axes, limits: tuple[float, float], ticks: Sequence[float]) -> None:
    track.set_xscale("log")
    track.set_xlim(*limits)
    track.xaxis.set(minor_locator=NullLocator(), major_formatter=FormatStrFormatter("%g"))
    track.xaxis.set_major_locator(FixedLocator([tick for tick in ticks if min(limits) < tick < max(limits)]))


def _draw_record(track: Axes, view: View, depth: Any, units: UnitSystem) -> None:
    """The two limits that nature sets, and what was run, measured and met in the hole."""
    profile, records = view["profile"], view["records"]
    for name, dashes in (("hydrostatic", ":"), ("overburden", "-.")):
        weight = units.weight.convert(numbers(profile, f"{name}_sg"))
        track.plot(weight, depth, color=tone(style.MUTED), lw=0.9, ls=dashes, label=name)
    if np.isfinite(mud := units.weight.convert(numbers(profile, "offset_mud_sg"))).any():
        label = "offsets' mud" if view["predicted"] else "mud that was run"
        track.plot(mud, depth, color=tone(style.INK), lw=0.9, label=label, zorder=3)
    weights, depths = units.weight.convert(numbers(records, "weight_sg")), units.depth.convert(numbers(records, "md_m"))
    is_test = ~np.isin(np.asarray(records["kind"], object), list(set(view["events"]["kind"]) - {"kick"}))
    style.draw_records(track, records["kind"], np.where(is_test, weights, np.nan), depths, with_mud=False)
    draw_event_lanes(track, view["events"], units, (0.02, 0.12))
    if len(shoes := units.depth.convert(numbers(view, "shoes_md_m"))):
        marks: Any = {
            "marker": [(0, 0), (-1, 0), (0, 1), (0, 0)],
            "ms": 14,
            "mew": 0,
            "color": tone(style.INK),
            "ls": "",
        }
        track.plot(np.ones(len(shoes)), shoes, transform=track.get_yaxis_transform(), label="casing shoe", **marks)


def draw_interpretation(tracks: dict[str, Axes], view: View, units: UnitSystem, tool: str = "") -> None:
    """All that follows from the settings and the user's curves. On a screen, `tool` is the one in hand."""
    depth = units.depth.convert(numbers(view["profile"], "md_m"))
    _draw_shale(tracks, view, depth, units, with_handles=bool(tool))
    for name, weight in view["laws"].items() if tool != REPLAY else ():
        look: Any = {"color": tone(_LAWS[name]), "ms": 1.5, "mew": 0, "zorder": 2.5}
        tracks[PRESSURE].plot([], [], color=look["color"], lw=1.5, label=f"pressure by {name}")
        tracks[PRESSURE].plot(units.weight.convert(np.asarray(weight, float))[::2], depth[::2], "o", **look)
    _draw_curves(tracks[PRESSURE], view, depth, units, "collapse" if tool == REPLAY else tool)
    if TARGET in tracks and "target" in view:
        _draw_window(tracks[TARGET], view["target"], depth, units)
        pore = units.weight.convert(numbers(view["target"], "pore_sg"))
        tracks[TARGET].plot(pore, depth, color=tone(style.PORE), lw=1.4)


def _draw_window(track: Axes, bounds: View, depth: Any, units: UnitSystem) -> None:
    lower, upper = (units.weight.convert(numbers(bounds, f"{name}_sg")) for name in ("lower", "upper"))
    track.fill_betweenx(depth, lower, upper, where=lower <= upper, color=tone(style.WINDOW), lw=0, label="window")
    if (lower > upper).any():
        track.fill_betweenx(
            depth, lower, upper, where=lower > upper, color=style.CLASSES["unstable"], label="no window"
        )


def _draw_shale(tracks: dict[str, Axes], view: View, depth: Any, units: UnitSystem, *, with_handles: bool) -> None:
    for name in tracks.keys() & view["shale"].keys():
        shale, track = view["shale"][name], tracks[name]
        track.plot(numbers(shale, "points"), depth, "o", ms=1.8, mew=0, color=tone(style.INK), label="shale points")
        trend, shifted = numbers(shale, "trend"), numbers(shale, "shifted")
        colour, label = (style.PINNED, "your trend") if shale["own"] else (style.FRACTURE, "normal trend")
        track.plot(trend, depth, color=tone(colour), lw=1.6, label=label, zorder=4)
        if not np.allclose(trend, shifted):
            track.plot(shifted, depth, color=tone(colour), lw=0.6, label="trend, with units' shifts", zorder=3)
        handles = trend_handles(view, name) if with_handles else []
        track.plot(trend[handles], depth[handles], "s", ms=6, mfc=tone("white"), mec=tone(colour), mew=1.4, zorder=5)
    if "gamma" in tracks and "cutoff" in view:
        gamma, cutoff = numbers(view["logs"], "gamma"), numbers(view, "cutoff")
        picked = np.where(np.asarray(view["is_shale"], bool), gamma, np.nan)
        tracks["gamma"].plot(picked, depth, "o", ms=1.4, mew=0, color=tone(style.INK))
        is_own = "shale_cutoff_api" in view["settings"]
        colour, label = (style.PINNED, "your cut-off") if is_own else (style.COLLAPSE, "shale cut-off")
        tracks["gamma"].plot(cutoff, depth, color=tone(colour), lw=1.3, ls="--", label=label, zorder=4)
    for top, base in view["settings"].get("ignored_shale_md_m", ()):
        for name in tracks.keys() & LOGS.keys():
            span = units.depth.convert(top), units.depth.convert(base)
            tracks[name].axhspan(*span, color=tone(style.PINNED), alpha=0.16, lw=0, label="brushed out")


def trend_handles(view: View, log: str) -> list[int]:
    """The two rows at which a trend is held: a fifth of the way into the log's vertical depths, from each end."""
    vertical = np.maximum.accumulate(numbers(view["profile"], "tvdss_m"))
    logged = vertical[np.isfinite(numbers(view["logs"], log))]
    return [int(np.searchsorted(vertical, logged[0] + share * (logged[-1] - logged[0]))) for share in (0.2, 0.8)]


def _draw_curves(track: Axes, view: View, depth: Any, units: UnitSystem, drawn: str) -> None:
    profile, points = view["profile"], view["points"]

    def curve(name: str) -> Any:
        return units.weight.convert(numbers(profile, f"{name}_sg"))

    if view["predicted"]:
        _draw_window(track, profile, depth, units)
        track.plot(curve("pore_high"), depth, color=tone(style.PORE), lw=0.6, ls="--")  # the window hides its band
    band: Any = {"color": tone(style.PORE), "alpha": 0.13, "lw": 0, "label": "low to high case", "zorder": 0.9}
    track.fill_betweenx(depth, curve("pore_low"), curve("pore_high"), **band)
    draw_user_curves(track, profile, units)
    for name, (label, colour, dashes) in CURVES.items():
        if name in ("pore", "fracture", drawn):
            width = 1.7 if name == "pore" else 0.8
            track.plot(curve(name), depth, color=tone(colour), lw=width, ls=dashes, label=label, zorder=4)
        weight, at = (
            units.weight.convert(numbers(points, f"{name}_sg")),
            units.depth.convert(numbers(points, "at_md_m")),
        )
        is_pin = np.isfinite(numbers(points, "fluid_density_sg"))
        for chosen, marker in ((~is_pin, "s"), (is_pin, "P")):
            if np.isfinite(weight[chosen]).any():
                look: Any = {
                    "ms": 6 if marker == "s" else 8,
                    "mfc": tone(colour),
                    "mec": tone(style.PINNED),
                    "mew": 1.2,
                }
                track.plot(weight[chosen], at[chosen], marker, zorder=8, **look)


def key_of(tracks: dict[str, Axes]) -> list[Any]:
    """One handle for each label in any track."""
    pairs = (zip(*track.get_legend_handles_labels()[::-1]) for track in tracks.values())
    return list({label: handle for pair in pairs for label, handle in pair}.values())
