"""Blind predictions against their references, as in figures 10 and 11 of the GSM paper."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mww_plugin.common.units import UnitSystem
from mww_plugin.plots import style
from mww_plugin.plots.style import View, numbers

METHODS = {
    "depth": ("depth copy", "#9aa3ad"),
    "gsm_paper": ("paper's GSM", style.COLLAPSE),
    "gsm": ("our GSM", style.PORE),
    "lstm_paper": ("paper's LSTM", style.SHMIN),
    "lstm": ("our LSTM", style.CLASSES["stable"]),
}
QUANTITIES = {
    "pore_sg": "Pore pressure",
    "collapse_sg": "Collapse",
    "breakdown_sg": "Breakdown",
    "fracture_sg": "Leak-off",
    "mud_weight_sg": "Mud weight",
}
REFERENCES = {"truth": "synthetic truth", "post_drill": "post-drill analysis", "measured": "measurements"}
# By reference and quantity: the panel's title, the label of what was met, and what should lie outside the range.
RANGES = {
    ("measured", "fracture_sg"): ("Leak-off", "Measured", "10% should lie on each side"),
    ("measured", "shmin_sg"): ("Minimum stress", "Measured", "10% should lie on each side"),
    ("measured", "pore_sg"): ("Pore pressure", "Measured", "10% should lie on each side"),
    ("lower_limit", "pore_sg"): ("DSTs and kicks", "Measured", "At most 10% should lie above"),
    ("mud_run", "pore_sg"): ("Mud against pore pressure", "Mud that was run", "Mud is meant to lie high"),
}
_SIDES = {"below": "#e08a1e", "inside": "#7f9db9", "above": "#b3261e"}


def draw_comparison(figure: Figure, view: View, units: UnitSystem) -> None:
    """One hidden well's pressures by each method, over its reference."""
    reference, name = view["reference"], REFERENCES[view["reference_name"]]
    style.heading(
        figure,
        f"Blind prediction of {view['well']}",
        (
            "The well and its sidetracks were hidden, and the calibration redone."
            f" Black: {name}. Curves are means over about {units.depth.text(20)}."
        ),
    )
    depth, tracks = style.well_tracks(figure, view, (3, 3, 3), units, left=0.063, right=0.985, top=0.86, bottom=0.06)
    for number, quantity in enumerate(("pore_sg", "collapse_sg", "breakdown_sg")):
        track, width = tracks[number], 1.2 if quantity == "pore_sg" else 0.8
        curves = [(*METHODS[method], profile) for method, profile in view["profiles"].items()]
        curves += [(name, "black", reference)] if quantity in reference else []
        values = [units.weight.convert(numbers(profile, quantity)) for *_, profile in curves]
        for each, (label, colour, _) in enumerate(curves):
            track.plot(values[each], depth, color=colour, lw=width, label=label)
        low, high = np.nanpercentile(values, (2, 99.8))
        style.rule(
            track,
            f"{QUANTITIES[quantity]} ({units.weight.label})",
            (low - 0.1 * (high - low), high + 0.1 * (high - low)),
            5,
        )
    figure.legend(*tracks[0].get_legend_handles_labels(), loc="lower center", ncol=6)


def draw_errors(figure: Figure, view: View, units: UnitSystem) -> None:
    """Box plots of each method's error and absolute error, for each quantity and reference."""
    style.heading(
        figure,
        "Blind errors over all wells",
        "Prediction less reference. Boxes hold half of the samples, whiskers 90%; the diamond is the mean.",
    )
    panels = view["panels"]
    if not panels:
        return
    grid = figure.subplots(
        2,
        len(panels),
        squeeze=False,
        gridspec_kw={"left": 0.07, "right": 0.985, "top": 0.83, "bottom": 0.09, "wspace": 0.42, "hspace": 0.1},
    )
    for column, panel in enumerate(panels):
        errors = [units.weight.convert(np.asarray(each, float)) for each in panel["errors"].values()]
        grid[0, column].set_title(f"{QUANTITIES[panel['quantity']]}\nagainst {REFERENCES[panel['reference']]}", size=9)
        for axes, values in ((grid[0, column], errors), (grid[1, column], [np.abs(each) for each in errors])):
            mean = {"marker": "D", "markerfacecolor": "white", "markeredgecolor": style.INK, "markersize": 5}
            drawn = axes.boxplot(
                values,
                whis=(5, 95),
                showfliers=False,
                showmeans=True,
                patch_artist=True,
                widths=0.6,
                meanprops=mean,
                medianprops={"color": style.INK},
            )
            for each, method in enumerate(panel["errors"]):
                drawn["boxes"][each].set_facecolor(METHODS[method][1])
            axes.axhline(0, color=style.MUTED, lw=0.8)
            names = [METHODS[method][0] if axes is grid[1, column] else "" for method in panel["errors"]]
            if len(names) > 3:
                axes.set_xticklabels(names, rotation=45, ha="right", rotation_mode="anchor")
            else:
                axes.set_xticklabels([name.replace(" ", "\n") for name in names])
            axes.grid(axis="y")
    grid[0, 0].set_ylabel(f"Error ({units.weight.label})")
    grid[1, 0].set_ylabel(f"Absolute error ({units.weight.label})")


def draw_ranges(figure: Figure, view: View, units: UnitSystem) -> None:
    """For each kind of record: what was met against what was predicted, and the shares on each side of the range."""
    style.heading(
        figure,
        "Do the 80% ranges hold 80%?",
        f"Records of the hidden wells against the blind P10 to P90 range of {METHODS[view['method']][0]}."
        " Dashes on a bar mark where its colours should change.",
    )
    panels = view["panels"]
    if not panels:
        return
    margin = 0.07 + 0.15 * max(3 - len(panels), 0)
    layout = {"left": margin, "right": 1.05 - margin, "top": 0.82, "bottom": 0.13, "wspace": 0.32, "hspace": 0.4}
    grid = figure.subplots(2, len(panels), squeeze=False, gridspec_kw={**layout, "height_ratios": (9, 1)})
    for column, panel in enumerate(panels):
        _met_against_predicted(grid[0, column], panel, units)
        _shares(grid[1, column], panel)
    figure.legend(*grid[1, 0].get_legend_handles_labels(), loc="lower center", ncol=3)


def _met_against_predicted(axes: Axes, panel: View, units: UnitSystem) -> None:
    title, label, _ = RANGES[panel["reference"], panel["quantity"]]
    met, middle, low, high = units.weight.convert(np.asarray(panel["records"], float)).T
    bounded = panel["reference"] == "measured"
    predicted, name = (middle, "Predicted") if bounded else (high, "High pore pressure case")
    colours = np.select([met < low, met > high], [_SIDES["below"], _SIDES["above"]], _SIDES["inside"])
    axes.scatter(predicted, met, s=np.clip(4000 / len(met), 3, 22), c=colours, linewidths=0, alpha=0.8)
    ends = min(met.min(), predicted.min()), max(met.max(), predicted.max())
    axes.plot(ends, ends, color=style.INK, lw=0.8)
    axes.set(xlabel=f"{name} ({units.weight.label})", ylabel=f"{label} ({units.weight.label})")
    axes.set_title(f"{title}\nrecords: {len(met):,}, wells: {panel['wells']:,}", size=9.5)
    axes.grid()


def _shares(axes: Axes, panel: View) -> None:
    start = 0.0
    for side, colour in _SIDES.items():
        axes.barh(0, panel[side], 1, start, color=colour, label=f"{side} the range")
        start += panel[side]
    for mark in {"measured": (0.1, 0.9), "lower_limit": (0.9,)}.get(panel["reference"], ()):
        axes.axvline(mark, color=style.INK, ls="--", lw=1.2)
    axes.set(xlim=(0, 1), xticks=[], yticks=[], xlabel=RANGES[panel["reference"], panel["quantity"]][2])
    axes.set_title(", ".join(f"{panel[side]:.0%} {side}" for side in _SIDES), size=8.5)
