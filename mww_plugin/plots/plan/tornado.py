"""Which input moves the window most at one depth."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure

from mww_plugin.common.units import UnitSystem
from mww_plugin.plots import style
from mww_plugin.plots.plan.pages import Area, whole
from mww_plugin.plots.style import View, tone


def draw_tornado(figure: Figure, view: View, units: UnitSystem) -> None:
    """The inputs' swings at one depth, on a whole figure."""
    style.heading(figure, f"What moves the window: {view['well']} at {view['place']}", tornado_note(view))
    draw_tornado_bars(figure, view, units, whole(figure, 0.95))


def tornado_note(view: View) -> str:
    """Which input matters most, and how to measure it."""
    name, source = (view["inputs"][0][key] for key in ("input", "measure_with"))
    return f"Each input is moved alone. {name} matters most here, and is best learned from {source}."


def draw_tornado_bars(figure: Figure, view: View, units: UnitSystem, area: Area) -> None:
    """One panel for each bound, within an area."""
    inputs, convert = view["inputs"], units.weight.convert
    places = np.arange(len(inputs))
    panels = figure.subplots(
        1, 2, sharey=True, gridspec_kw={"wspace": 0.08, **area.inset(1.75, 0.3, 0.2, 0.72).margins(figure)}
    )
    cases = {
        (bound, case): np.array([convert(each[f"{bound}_at_{case}_sg"] - view[f"{bound}_sg"]) for each in inputs])
        for bound in ("lower", "upper")
        for case in ("low", "high")
    }
    reach = 1.12 * max(np.abs(list(cases.values())).max(), convert(0.01))
    for axes, bound in zip(panels, ("lower", "upper")):
        middle = convert(view[f"{bound}_sg"])
        for case, colour, shift in (("low", style.PORE, -0.17), ("high", style.COLLAPSE, 0.17)):
            axes.barh(
                places + shift,
                cases[bound, case],
                0.34,
                left=middle,
                color=tone(colour),
                label=f"input at its {case} end",
            )
        axes.axvline(middle, color=tone(style.INK), lw=0.9)
        axes.set(xlim=(middle - reach, middle + reach), xlabel=f"Equivalent mud weight ({units.weight.label})")
        axes.set_title(f"{bound.capitalize()} bound: {units.weight.text(view[f'{bound}_sg'])}", size=9.5)
        axes.locator_params(axis="x", nbins=5)
        axes.grid(axis="x")
        axes.tick_params(axis="y", length=0, labelcolor=tone(style.INK))
    panels[0].set_yticks(places, [f"{each['input']}\n{each['range']}" for each in inputs])
    panels[0].invert_yaxis()
    foot = Area(area.left + 1.75, area.bottom - 0.3, area.right, area.bottom).rectangle(figure)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="center", bbox_to_anchor=foot, ncol=2)
