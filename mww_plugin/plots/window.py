"""The mud weight window, beside the formations, lithology and logs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from mww_plugin.common.units import UnitSystem
from mww_plugin.plots import style
from mww_plugin.plots.bit import draw_bit
from mww_plugin.plots.style import View, numbers, tone


def draw_window(figure: Figure, view: View, units: UnitSystem) -> None:
    profile = view["profile"]
    depth = units.depth.convert(numbers(profile, "md_m"))
    style.heading(figure, f"Mud weight window: {view['well']}", view["basis"] + ".", view["headline"])
    widths = (1.25, 0.33, 0.95, 0.95, 0.95, 5.6, 0.42)
    formation, lithology, gamma, sonic, density, window, verdict = style.depth_tracks(
        figure, depth, widths, units, left=0.058, right=0.95, top=0.845, bottom=0.135
    )
    style.formation_track(formation, depth, profile["formation"])
    style.strip(lithology, depth, profile["lithology"], style.LITHOLOGIES, "Rock")
    draw_logs((gamma, sonic, density), view, depth)
    draw_pressures(window, view, units)
    judged = "Given\nmud" if "judged_mud_sg" in profile else "Window\nexists?"
    style.strip(verdict, depth, profile["stability"], style.CLASSES, judged)
    _vertical_depths(verdict, profile, depth, units)

    figure.legend(
        *window.get_legend_handles_labels(), loc="upper left", bbox_to_anchor=(0.29, 0.125), ncol=4, columnspacing=1.2
    )
    for anchor, column, colours, count in (
        (0.052, "lithology", style.LITHOLOGIES, 2),
        (0.205, "stability", style.CLASSES, 1),
    ):
        present = set(profile[column])
        patches = [Patch(color=colour, label=name) for name, colour in colours.items() if name in present]
        if patches:
            figure.legend(
                handles=patches,
                loc="upper left",
                bbox_to_anchor=(anchor, 0.125),
                ncol=count,
                handlelength=1,
                columnspacing=0.8,
            )


def panel_tracks(figure: Figure) -> list[Axes]:
    """Nearly half of the panel's work, and it needs no data. So a screen can do it ahead."""
    width, height = figure.get_size_inches()
    logs = int(np.clip((width - 4.9) / 0.75, 0, 3))
    widths = (0.92, 0.14, *[0.62] * logs, max(width - 2.44 - 0.62 * logs, 1.0), 0.16)
    margins = {"left": 0.62 / width, "right": 1 - 0.5 / width, "top": 1 - 0.52 / height, "bottom": 0.06 / height}
    return style.bare_tracks(figure, widths, **margins)


def draw_window_panel(figure: Figure, view: View, units: UnitSystem, span: tuple[float, float] | None) -> Axes:
    """The same for a screen, with as many logs as fit, between two measured depths. Returns the window's track."""
    if span:
        view = between(view, *span)
    profile = view["profile"]
    depth = units.depth.convert(numbers(profile, "md_m"))
    formation, lithology, *log_tracks, window, verdict = figure.axes or panel_tracks(figure)
    formation.set_ylim(depth[-1], depth[0])
    formation.set_ylabel(f"Measured depth ({units.depth.label})", size=8.5, labelpad=2)
    style.formation_track(formation, depth, profile["formation"])
    style.strip(lithology, depth, profile["lithology"], style.LITHOLOGIES, "")
    draw_logs(log_tracks, view, depth, brief=True)
    draw_pressures(window, view, units)
    window.set_xlabel(f"Equivalent mud weight ({units.weight.label})", size=8.5)
    if span and np.isfinite(low := numbers(profile, "pore_low_sg")).any():
        window.set_xlim(left=units.weight.convert(max(np.nanmin(low) - 0.15, 0.8)))
    style.strip(verdict, depth, profile["stability"], style.CLASSES, "Class")
    verdict.xaxis.label.set(rotation=90, size=7.5)
    _vertical_depths(verdict, profile, depth, units)
    return window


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


def draw_logs(tracks: Sequence[Axes], view: View, depth: Any, *, brief: bool = False) -> None:
    """Gamma ray, sonic and density, as far as there are tracks."""
    profile, source = view["profile"], "Matched\n" if view["predicted"] else "Logged\n"
    source = "Own, then matched\n" if view.get("drilling") else source
    logged = np.asarray(profile["sonic_basis"], object) == "logs"
    hot = np.sum(numbers(profile, "gamma_api") > 150) >= 0.03 * len(depth)
    logs = (
        ("gamma", "gamma_api", "API", style.GAMMA, (0, 250 if hot else 150), 3),
        ("sonic", "sonic_us_ft", "µs/ft", style.SONIC, (210, 40), 3 if brief else 4),
        ("density", "density_g_cm3", "g/cm³", style.DENSITY, (1.6, 2.9), 3),
    )
    for track, (name, column, unit, colour, limits, ticks) in zip(tracks, logs):
        values, solid = numbers(profile, column), logged | (name == "gamma")
        track.plot(np.where(solid, values, np.nan), depth, color=tone(colour), lw=0.5)
        track.plot(np.where(solid, np.nan, values), depth, color=tone(colour), lw=0.8, ls=":")
        origin = "No\n" if np.isnan(values).all() else source if solid.any() else "Trend of\n"
        style.rule(track, f"{name.capitalize()}\n({unit})" if brief else f"{origin}{name} ({unit})", limits, ticks)


def draw_pressures(track: Axes, view: View, units: UnitSystem) -> None:
    profile, records = view["profile"], view["records"]
    depth = units.depth.convert(numbers(profile, "md_m"))

    def curve(name: str) -> Any:
        return units.weight.convert(numbers(profile, f"{name}_sg"))

    lower, upper = curve("lower"), curve("upper")
    track.fill_betweenx(
        depth, lower, upper, where=lower <= upper, color=tone(style.WINDOW), lw=0, label="mud weight window"
    )
    if (lower > upper).any():
        track.fill_betweenx(
            depth,
            lower,
            upper,
            where=lower > upper,
            color=style.CLASSES["unstable"],
            lw=0.6,
            label="no window",
            zorder=4,
        )
    for name, colour, label in (("pore", style.PORE, "pore pressure"), ("fracture", style.FRACTURE, "leak-off")):
        track.fill_betweenx(
            depth,
            curve(f"{name}_low"),
            curve(f"{name}_high"),
            color=tone(colour),
            alpha=0.13,
            lw=0,
            label=f"{label}, P10 to P90",
        )
    for name, colour, width, dashes, label in (
        ("collapse", style.COLLAPSE, 0.6, "-", "collapse"),
        ("pore", style.PORE, 1.7, "-", "pore pressure"),
        (
            "pore_worst",
            style.PORE,
            0.8,
            ":",
            "worst offset's pore pressure" if view["predicted"] else "highest sign of pressure",
        ),
        ("shmin", style.SHMIN, 0.8, "-", "minimum stress"),
        ("fracture", style.FRACTURE, 1.1, "--", "expected leak-off"),
        ("overburden", style.MUTED, 1.1, "-.", "overburden"),
    ):
        track.plot(curve(name), depth, color=tone(colour), lw=width, ls=dashes, label=label, zorder=3)
    if view.get("network") and view.get("with_physics", True):
        for name, colour, dashes in (("pore", style.INK, "--"), ("collapse", style.MUTED, "-")):
            label = f"{name} without the LSTM"
            track.plot(curve(f"{name}_physics"), depth, color=tone(colour), lw=0.6, ls=dashes, label=label, zorder=2.5)
    if view.get("network") and (outside := numbers(profile, "lstm_out_of_range") > 0).any():
        flag: Any = {"color": style.CLASSES["critical"], "lw": 0.5, "label": "outside the LSTM's training"}
        track.fill_betweenx(depth, 0, 0.015, where=outside, transform=track.get_yaxis_transform(), **flag)
    limit = np.asarray(profile["upper_limit"], object)
    # Breakdown lies far above the window in most wells, so it and the losses are drawn only where they govern.
    for name, colour in (("breakdown", style.BREAKDOWN), ("recorded losses", style.FRACTURE)):
        if (limit == name).any():
            track.plot(
                np.where(limit == name, upper, np.nan),
                depth,
                color=tone(colour),
                lw=1.2,
                label=f"{name}, where it governs",
                zorder=3,
            )
    given = "judged_mud_sg" in profile
    track.plot(
        curve("mud_weight"),
        depth,
        color=tone(style.INK),
        lw=0.7 if given else 1.5,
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
    weights, depths = units.weight.convert(numbers(records, "weight_sg")), units.depth.convert(numbers(records, "md_m"))
    style.draw_records(track, records["kind"], weights, depths)

    highest = np.nanmax(
        [*numbers(profile, "overburden_sg"), *numbers(profile, "judged_mud_sg" if given else "lower_sg"), 1.7]
    )
    limits = (units.weight.convert(0.8), units.weight.convert(min(highest, 2.9) + 0.12))
    whose = "offsets' records at their matched depths" if view["predicted"] else "the well's own records"
    whose = view.get("markers") or ("own records, and the offsets' as matched" if view.get("drilling") else whose)
    style.rule(track, f"Equivalent mud weight ({units.weight.label}). Markers: {whose}", limits, ticks=9)
    _annotate(track, view, depth, lower, upper, units)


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
        inches = (track.bbox.x1 - track.transData.transform((upper[row], level))[0]) / track.figure.dpi
        right = inches > 0.55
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
