"""The velocity-density crossplot, and the fits behind a calibration."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mww_plugin.common.units import Unit, UnitSystem
from mww_plugin.plots import style
from mww_plugin.plots.style import View, numbers

_MOST_FORMATIONS = 16  # those with the most hole


def draw_crossplot(figure: Figure, view: View, units: UnitSystem) -> None:
    """The shale's velocity against its density, headed by the verdict on unloading."""
    if view["unloaded_units"]:
        verdict = (
            f"Unloading in {', '.join(view['unloaded_units'][:8])}:"
            " the shale is slow for its depth, yet dense for its velocity."
        )
    elif view["loading_line"]:
        verdict = "Loading: no unit leaves the loading curve, so any overpressure is read as undercompaction."
    else:
        verdict = "Too little shale has both sonic and density for a verdict, so loading is assumed."
    style.heading(figure, "Velocity against density in the drilled wells' shale", verdict)
    draw_crossplot_axes(figure.add_axes((0.1, 0.09, 0.83, 0.75)), view, units)


def draw_crossplot_axes(axes: Axes, view: View, units: UnitSystem) -> None:
    """The plot and its colour scale alone, with no heading."""
    shale, line = view["shale"], view["loading_line"]
    sonic, density, unloaded = numbers(shale, "sonic"), numbers(shale, "density"), np.asarray(shale["unloaded"], bool)
    speed = units.depth.convert(304800 / sonic)
    axes.set(xlabel="Density (g/cm³)", ylabel=f"Compressional velocity ({units.depth.label}/s)")
    axes.grid()
    if not np.isfinite(speed + density).any():
        axes.set(xticks=[], yticks=[])
        axes.text(0.5, 0.5, "No shale has both logs.", ha="center", transform=axes.transAxes, color=style.MUTED)
        return
    points = axes.scatter(
        density, speed, c=units.depth.convert(numbers(shale, "burial")), s=12, cmap="viridis_r", linewidths=0
    )
    axes.figure.colorbar(
        points, ax=axes, fraction=0.08, pad=0.025, aspect=30, label=f"Burial ({units.depth.label})"
    ).ax.invert_yaxis()
    if unloaded.any():
        axes.plot(
            density[unloaded],
            speed[unloaded],
            "o",
            ms=4.5,
            mfc="none",
            mec=style.FRACTURE,
            mew=0.5,
            label="in an unloaded unit",
        )
    if line:
        fastest, slowest = np.nanpercentile(sonic[np.isfinite(density)], (0.5, 99.5))
        along = np.linspace(fastest, slowest, 40)
        axes.plot(
            np.polyval(line, along), units.depth.convert(304800 / along), color=style.INK, lw=1.4, label="loading curve"
        )
        axes.legend(loc="upper left")


def draw_fits(figure: Figure, view: View, units: UnitSystem) -> None:
    """The normal trend, and the pore pressures, shoe tests and strengths beside what was measured."""
    style.heading(
        figure,
        "Calibration on the drilled wells",
        f"Pore pressure from {view['method']}. calibration.csv lists every value.",
    )
    grid = figure.add_gridspec(2, 3, left=0.07, right=0.98, top=0.86, bottom=0.07, wspace=0.3, hspace=0.33)
    shale, shoes, cores = view["shale"], view["shoe_tests"], view["cores"]
    _trend(figure.add_subplot(grid[:, 0]), view, units)

    pairs = [(numbers(shale, "measured_sg"), numbers(shale, "fitted_sg"), style.PORE, "o", "shale beside a test")]
    _against_measured(
        figure.add_subplot(grid[0, 1]),
        "Pore pressure",
        "From logs",
        pairs,
        units.weight,
        "No measured pressure lies\nbeside logged shale.",
    )
    blind, kinds = numbers(shoes, "blind"), np.asarray(shoes["kind"], object)
    # The only test of its kind is fitted to itself, which checks nothing.
    has_fellow = (kinds[:, None] == kinds).sum(axis=1) > 1
    predicted = blind if np.isfinite(blind).any() else np.where(has_fellow, numbers(shoes, "fitted"), np.nan)
    pairs = [
        (
            numbers(shoes, "sg")[kinds == kind],
            predicted[kinds == kind],
            style.RECORDS[kind][2],
            style.RECORDS[kind][1],
            style.RECORDS[kind][0],
        )
        for kind in ("LOT", "XLOT")
    ]
    label = "From the other wells" if predicted is blind else "From the other tests"
    lone = np.isin(kinds, ("LOT", "XLOT")).any()
    _against_measured(
        figure.add_subplot(grid[0, 2]),
        "Shoe tests",
        label,
        pairs,
        units.weight,
        "Too few tests\nto check each other." if lone else "No leak-off tests:\nthe stress ratios are assumed.",
    )
    pairs = [(numbers(cores, "ucs_mpa"), numbers(cores, "fitted_ucs"), style.COLLAPSE, "o", "core plug")]
    _against_measured(
        figure.add_subplot(grid[1, 1]), "Unconfined strength", "From logs", pairs, units.pressure, "No cores."
    )
    _strength(figure.add_subplot(grid[1, 2]), view["strength"])


def _trend(axes: Axes, view: View, units: UnitSystem) -> None:
    shale = view["shale"]
    sonic, burial = numbers(shale, "sonic"), units.depth.convert(numbers(shale, "burial"))
    normal, measured = np.asarray(shale["normal"], bool), np.asarray(shale["measured"], bool)
    for chosen, colour, label in (
        (~normal & ~measured, "#b4bcc5", "other shale"),
        (normal, style.CLASSES["stable"], "normally pressured"),
        (measured, style.PORE, "beside a measured pressure"),
    ):
        if chosen.any():
            axes.plot(sonic[chosen], burial[chosen], ".", ms=3, color=colour, label=label)
    axes.plot(
        numbers(view["trend"], "sonic"),
        units.depth.convert(numbers(view["trend"], "burial")),
        color=style.INK,
        label="normal trend",
    )
    axes.set(title="Normal compaction", xlabel="Shale slowness (µs/ft)", ylabel=f"Burial ({units.depth.label})")
    axes.invert_yaxis()
    axes.grid()
    axes.legend(loc="lower right")


def _against_measured(axes: Axes, title: str, label: str, pairs: list[Any], unit: Unit, absent: str) -> None:
    axes.set_title(title)
    errors = np.concatenate([found - measured for measured, found, *_ in pairs])
    if not np.isfinite(errors).any():
        _say(axes, absent)
        return
    for measured, found, colour, marker, name in pairs:
        if np.isfinite(measured + found).any():
            axes.plot(
                unit.convert(measured), unit.convert(found), marker, ms=4, color=colour, mew=0, alpha=0.8, label=name
            )
    axes.margins(0.2)  # keeps the points clear of the legend
    limits = (min(*axes.get_xlim(), *axes.get_ylim()), max(*axes.get_xlim(), *axes.get_ylim()))
    axes.plot(limits, limits, color=style.MUTED, lw=0.8)
    axes.set(xlim=limits, ylim=limits, xlabel=f"Measured ({unit.label})", ylabel=f"{label} ({unit.label})")
    axes.text(
        0.97,
        0.03,
        f"mean error {unit.text(float(np.nanmean(np.abs(errors))))}",
        transform=axes.transAxes,
        ha="right",
        size=8.5,
    )
    axes.locator_params(nbins=5)
    axes.grid()
    axes.legend(loc="upper left")


def _strength(axes: Axes, strength: View) -> None:
    axes.set_title("Apparent strength of the wall")
    if "key" not in strength:
        _say(axes, "No drilling record:\nthe strength factor is 1.")
        return
    hole = numbers(strength, "gauge") + numbers(strength, "drilled")
    shown = np.sort(np.argsort(-hole)[:_MOST_FORMATIONS])
    water, oil, places = numbers(strength, "water")[shown], numbers(strength, "oil")[shown], np.arange(len(shown))
    axes.barh(places, water, 0.75, color=style.COLLAPSE, alpha=0.45, label="water-based mud")
    if np.abs(oil - water).max() > 0.05:
        axes.plot(oil, places, "|", color=style.INK, ms=7, mew=1.5, label="oil-based mud")
        axes.legend(loc="upper right")
    for place, each in enumerate(shown):
        name = strength["formation"][each][:24] or "unnamed"
        axes.text(0.03, place, name, transform=axes.get_yaxis_transform(), va="center", size=7)
    axes.axvline(1, color=style.MUTED, lw=0.8, ls="--")
    axes.set(xlabel="Strength factor (1 is intact rock)", yticks=[], ylim=(len(shown) - 0.4, -0.6))


def _say(axes: Axes, text: str) -> None:
    axes.set(xticks=[], yticks=[])
    axes.text(0.5, 0.5, text, transform=axes.transAxes, ha="center", va="center", color=style.MUTED)
