"""The mud weight window, beside the formations, lithology and logs."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from mww_plugin.common.units import UnitSystem
from mww_plugin.plots import style
from mww_plugin.plots.style import View, numbers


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


def draw_logs(tracks: tuple[Axes, Axes, Axes], view: View, depth: Any) -> None:
    profile, source = view["profile"], "Matched\n" if view["predicted"] else "Logged\n"
    gamma, sonic, density = (numbers(profile, name) for name in ("gamma_api", "sonic_us_ft", "density_g_cm3"))
    logged = np.asarray(profile["sonic_basis"], object) == "logs"
    tracks[0].plot(gamma, depth, color="#2e7d32", lw=0.5)
    style.rule(tracks[0], f"{source}gamma (API)", (0, 150 if np.sum(gamma > 150) < 0.03 * len(gamma) else 250))
    for track, values, colour in ((tracks[1], sonic, "#283593"), (tracks[2], density, "#ad1457")):
        track.plot(np.where(logged, values, np.nan), depth, color=colour, lw=0.5)
        track.plot(np.where(logged, np.nan, values), depth, color=colour, lw=0.8, ls=":")
    style.rule(tracks[1], f"{source}sonic (µs/ft)", (210, 40), ticks=4)
    style.rule(tracks[2], f"{source}density (g/cm³)", (1.6, 2.9))


def draw_pressures(track: Axes, view: View, units: UnitSystem) -> None:
    profile, records = view["profile"], view["records"]
    depth = units.depth.convert(numbers(profile, "md_m"))

    def curve(name: str) -> Any:
        return units.weight.convert(numbers(profile, f"{name}_sg"))

    lower, upper = curve("lower"), curve("upper")
    track.fill_betweenx(depth, lower, upper, where=lower <= upper, color=style.WINDOW, lw=0, label="mud weight window")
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
            color=colour,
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
        track.plot(curve(name), depth, color=colour, lw=width, ls=dashes, label=label, zorder=3)
    limit = np.asarray(profile["upper_limit"], object)
    # Breakdown lies far above the window in most wells, so it and the losses are drawn only where they govern.
    for name, colour in (("breakdown", style.BREAKDOWN), ("recorded losses", style.INK)):
        if (limit == name).any():
            track.plot(
                np.where(limit == name, upper, np.nan),
                depth,
                color=colour,
                lw=1.2,
                label=f"{name}, where it governs",
                zorder=3,
            )
    given = "judged_mud_sg" in profile
    track.plot(
        curve("mud_weight"), depth, color=style.INK, lw=0.7 if given else 1.5, label="recommended mud weight", zorder=5
    )
    if given:
        track.plot(curve("judged_mud"), depth, color="#00838f", lw=2, label="given mud weight", zorder=5)
    weights, depths = units.weight.convert(numbers(records, "weight_sg")), units.depth.convert(numbers(records, "md_m"))
    style.draw_records(track, records["kind"], weights, depths)

    highest = np.nanmax(
        [*numbers(profile, "overburden_sg"), *numbers(profile, "judged_mud_sg" if given else "lower_sg"), 1.7]
    )
    limits = (units.weight.convert(0.8), units.weight.convert(min(highest, 2.9) + 0.12))
    whose = "offsets' records at their matched depths" if view["predicted"] else "the well's own records"
    style.rule(track, f"Equivalent mud weight ({units.weight.label}). Markers: {whose}", limits, ticks=9)
    _annotate(track, view, depth, lower, upper, units)


def _annotate(track: Axes, view: View, depth: Any, lower: Any, upper: Any, units: UnitSystem) -> None:
    across = track.get_yaxis_transform()
    box = {"facecolor": "white", "edgecolor": "none", "alpha": 0.85, "pad": 1.5}
    top_hole = units.depth.convert(view["top_hole_md_m"])
    if view["offshore"] and top_hole < depth[-1]:
        track.axhline(top_hole, color=style.MUTED, lw=0.7, ls="--")
        text = "top hole: usually riserless;\nweights here assume a riser"
        track.text(
            0.99,
            (depth[0] + top_hole) / 2,
            text,
            transform=across,
            ha="right",
            va="center",
            size=7.5,
            color=style.MUTED,
            clip_on=True,
        )
    for start, end, label in style.stretches(view["profile"]["stability"]):
        if label == "unknown":
            track.axhspan(
                depth[start], depth[end - 1], facecolor="#eceef0", edgecolor=style.CLASSES["unknown"], hatch="///", lw=0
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
        width = f"{upper[row] - lower[row]:.{units.weight.decimals}f} {units.weight.label}"
        track.plot([lower[row], upper[row]], [depth[row]] * 2, "|-", color=style.INK, lw=1.2, ms=7, zorder=7)
        level = np.clip(depth[row], depth[0], depth[-1] - 0.012 * (depth[-1] - depth[0]))
        text = f"narrowest: {width}" if upper[row] >= lower[row] else "no window"
        track.annotate(
            text,
            (max(lower[row], upper[row]), level),
            (8, 0),
            textcoords="offset points",
            va="center",
            size=8,
            bbox=box,
            zorder=8,
        )


def _vertical_depths(track: Axes, profile: View, depth: Any, units: UnitSystem) -> None:
    """The true vertical depth at each measured depth tick."""
    vertical = units.depth.convert(numbers(profile, "tvdss_m"))
    across = track.get_yaxis_transform()
    for tick in track.yaxis.get_major_locator()():
        if depth[0] <= tick <= depth[-1]:
            track.text(
                1.1,
                tick,
                f"{np.interp(tick, depth, vertical):.0f}",
                transform=across,
                va="center",
                size=8,
                color=style.MUTED,
            )
    track.text(
        1.15, 1.006, f"TVDSS\n({units.depth.label})", transform=track.transAxes, size=8, color=style.MUTED, va="bottom"
    )
