"""The wall at one depth: collapse and breakdown in every direction, the breakout, and the stress polygon."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Wedge
from matplotlib.ticker import MaxNLocator

from mww_plugin.common.units import UnitSystem
from mww_plugin.plots import style
from mww_plugin.plots.plan.pages import Area, whole
from mww_plugin.plots.style import View, numbers, tone

_VERTICAL = 3.0  # degrees; below this a hole has no high side to speak of


def draw_direction(figure: Figure, view: View, units: UnitSystem) -> None:
    """The wall at one depth, on a whole figure."""
    style.heading(figure, f"Drilling direction: {view['well']} at {view['place']}", direction_note(view))
    draw_direction_panels(figure, view, units, whole(figure, 1.0))


def direction_note(view: View) -> str:
    """How to read the direction plots, and what they show for this well."""
    note = "The centre of a polar plot is a vertical well, and its rim a horizontal one. The star is the planned path"
    if view["shmax_azimuth_deg"] is None:
        return f"{note}. SH's direction is not known, so azimuths count from it, and the star is at the worst one."
    return f"{note}, and SH points {view['shmax_azimuth_deg']:.0f}° from grid north."


def draw_direction_panels(figure: Figure, view: View, units: UnitSystem, area: Area) -> None:
    """The two polar plots, the breakout and the stress polygon, within an area."""
    across, down = (area.right - area.left) / 6, (area.bottom - area.top) * 0.54

    def cell(row: int, start: int, end: int) -> Area:
        top, bottom = (area.top + down, area.bottom) if row else (area.top, area.top + down)
        return Area(area.left + start * across, top, area.left + end * across, bottom)

    for number, name in enumerate(("collapse", "breakdown")):
        _polar(figure, cell(0, 3 * number, 3 * number + 3), view, units, name, view["from_shmax_deg"][number])
    _hole(figure.add_axes(cell(1, 0, 2).inset(0.1, 0.4, 0.1, 0.1).rectangle(figure)), view, units)
    _widths(figure.add_axes(cell(1, 2, 4).inset(0.5, 0.4, 0.15, 0.45).rectangle(figure)), view, units)
    _polygon(figure.add_axes(cell(1, 4, 6).inset(0.6, 0.4, 0.15, 0.45).rectangle(figure)), view["polygon"], units)


def _polar(figure: Figure, area: Area, view: View, units: UnitSystem, name: str, from_shmax: float) -> None:
    side = min(area.right - area.left - 1.35, area.bottom - area.top - 0.75)
    left, top = (area.left + area.right - side) / 2 - 0.3, area.top + 0.48
    axes: Any = figure.add_axes(Area(left, top, left + side, top + side).rectangle(figure), projection="polar")
    known, turn, tilt = (
        view["shmax_azimuth_deg"] is not None,
        view["shmax_azimuth_deg"] or 0.0,
        numbers(view, "inclinations"),
    )
    values = units.weight.convert(numbers(view["polar"], name)).reshape(len(tilt), -1)
    least = 0.01 / units.weight.in_metric
    levels = MaxNLocator(9).tick_values(values.min(), max(values.max(), values.min() + least))
    colours = "YlOrRd" if name == "collapse" else "YlOrRd_r"  # the darker, the worse
    filled = axes.contourf(np.radians(numbers(view, "azimuths") + turn), tilt, values, levels=levels, cmap=colours)
    star = {"marker": "*", "ms": 13, "mfc": "white", "mec": style.INK, "clip_on": False, "zorder": 5}
    upwards = view["inclination_deg"] > 90  # the same line through the rock as the opposite way down
    axes.plot(np.radians(from_shmax + turn + 180 * upwards), 90 - abs(90 - view["inclination_deg"]), **star)
    axes.set(theta_zero_location="N", theta_direction=-1, rlim=(0, 90), axisbelow=False)
    axes.set_thetagrids((0, 90, 180, 270), ("N", "E", "S", "W") if known else ("SH", "Sh", "SH", "Sh"))
    axes.set_rgrids((30, 60), ("30°", "60°"), angle=225, size=7, bbox=style.label_box())
    axes.tick_params(pad=-1)
    axes.grid(color=style.INK, alpha=0.25)
    axes.set_title(f"{name.capitalize()} ({units.weight.label})", size=9.5, pad=4)
    scale = Area(left + side + 0.32, top, left + side + 0.43, top + side)
    figure.colorbar(filled, cax=figure.add_axes(scale.rectangle(figure)))


def _hole(axes: Axes, view: View, units: UnitSystem) -> None:
    """Looking down the hole, with its high side up; or for a vertical one, with SH up."""
    breakout, vertical = view["breakout"], view["inclination_deg"] < _VERTICAL
    centre, half = 90 - (90 if vertical else breakout["centre"]), breakout["width"] / 2
    axes.add_patch(Circle((0, 0), 1.3, color=tone(style.BANDS[1]), lw=0))
    for side in (0, 180) if half else ():
        axes.add_patch(Wedge((0, 0), 1.25, centre + side - half, centre + side + half, color=style.CLASSES["unstable"]))
    axes.add_patch(Circle((0, 0), 1, fc=tone("white"), ec=tone(style.INK)))
    axes.plot(
        *np.outer([np.cos(np.radians(centre)), np.sin(np.radians(centre))], [-1.15, 1.15]), "x", color=tone(style.INK)
    )
    found = f"{breakout['width']:.0f}° wide" if half else "no breakout"
    axes.text(
        0,
        0,
        f"{found}\nin {units.weight.text(view['mud_sg'])}\n\N{MULTIPLICATION SIGN} fails first",
        ha="center",
        va="center",
        size=8,
    )
    axes.text(0, 1.33, "SH" if vertical else "high side", ha="center", va="bottom", size=8, color=tone(style.MUTED))
    axes.set(xlim=(-1.35, 1.35), ylim=(-1.35, 1.6), aspect="equal")
    axes.set_title("Around the wall", size=9.5)
    axes.set_axis_off()


def _widths(axes: Axes, view: View, units: UnitSystem) -> None:
    breakout = view["breakout"]
    axes.plot(
        units.weight.convert(numbers(breakout, "weights")), numbers(breakout, "widths"), color=tone(style.COLLAPSE)
    )
    axes.axvline(units.weight.convert(view["mud_sg"]), color=tone(style.INK), lw=1.2, label="mud")
    axes.axvline(units.weight.convert(view["pore_sg"]), color=tone(style.PORE), lw=0.9, ls="--", label="pore")
    axes.set(ylim=(-3, 183), yticks=(0, 60, 120, 180), xlabel=f"Mud weight ({units.weight.label})")
    axes.set_title("Breakout width (°)", size=9.5)
    axes.locator_params(axis="x", nbins=4)
    axes.grid()
    axes.legend(loc="lower left", fontsize=7.5, handlelength=1.2)


def _polygon(axes: Axes, stresses: View, units: UnitSystem) -> None:
    least, sv, most, shmin, shmax = (
        units.pressure.convert(stresses[name]) for name in ("least", "sv", "most", "shmin", "shmax")
    )
    for label, corners in (
        ("normal", [(least, least), (least, sv), (sv, sv)]),
        ("strike-\nslip", [(least, sv), (sv, most), (sv, sv)]),
        ("reverse", [(sv, sv), (sv, most), (most, most)]),
    ):
        axes.fill(*zip(*corners), fc=tone(style.BANDS[0]), ec=tone(style.MUTED), lw=0.8)
        # The normal regime's corner is small, and its name would hide the star.
        (x, y), side = ([(least + sv) / 2] * 2, "left") if label == "normal" else (np.mean(corners, axis=0), "center")
        axes.text(x, y, f"  {label}" if side == "left" else label, ha=side, va="top", size=6.5, color=tone(style.MUTED))
    axes.plot(shmin, shmax, "*", ms=11, mfc=tone(style.SHMIN), mec="none")
    axes.set(xlabel=f"Sh ({units.pressure.label})", ylabel=f"SH ({units.pressure.label})")
    axes.set_title(
        f"Stress polygon, friction {stresses['friction']:g}",
        size=9.5,
        loc="right" if axes.bbox.width / axes.figure.dpi < 2 else "center",
    )
    axes.locator_params(nbins=4)
