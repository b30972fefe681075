"""What a trained LSTM rests on and has learned, as in figures 7 and 9 of the GSM paper."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from mww_plugin.common.units import UnitSystem
from mww_plugin.plots import style
from mww_plugin.plots.style import View

CURVES = {
    "pore": ("Pore pressure", style.PORE),
    "collapse": ("Collapse", style.COLLAPSE),
    "breakdown": ("Breakdown", style.BREAKDOWN),
    "mud": ("Mud weight", style.CLASSES["stable"]),
    "leak_off": ("Leak-off", style.FRACTURE),
}
_SETTINGS = {
    "lstm_units": "LSTM units",
    "dense_units": "Dense units",
    "dropout": "Dropout",
    "l1": "L1",
    "l2": "L2",
    "activation": "Activation",
    "batch": "Batch",
    "epochs": "Epochs",
}


def draw_correlations(figure: Figure, view: View, units: UnitSystem) -> None:
    """The rank correlations of the inputs and the pressures: ellipses above the diagonal, and numbers below."""
    style.heading(
        figure,
        "Spearman correlations",
        "The training wells' inputs, and the pressures that they met. The thinner an ellipse, the stronger"
        " the correlation. An input that is missing or constant is left blank.",
    )
    names = [*view["inputs"], *(f"{CURVES[name][0].lower()} met" for name in view["pressures"])]
    matrix = np.array(view["correlations"], float)
    axes = figure.add_axes((0.15, 0.14, 0.75, 0.75), aspect="equal")
    row, column = np.nonzero(np.isfinite(matrix))
    values, upper = matrix[row, column], column >= row
    ellipses = EllipseCollection(
        0.62 * np.sqrt(1 + values[upper]) + 0.03,
        0.62 * np.sqrt(1 - values[upper]) + 0.03,
        45,
        units="x",
        offsets=np.column_stack([column, row])[upper],
        offset_transform=axes.transData,
        array=values[upper],
        cmap="RdBu_r",
        norm=Normalize(-1, 1),
        edgecolors=style.MUTED,
        linewidths=0.4,
    )
    axes.add_collection(ellipses)
    for each in np.flatnonzero(~upper):
        colour = style.INK if abs(values[each]) >= 0.5 else style.MUTED
        text = f"{round(values[each], 2) + 0.0:.2f}"  # adding zero drops the sign of -0.00
        axes.text(column[each], row[each], text, size=7, color=colour, ha="center", va="center")
    axes.set(xlim=(-0.5, len(names) - 0.5), ylim=(len(names) - 0.5, -0.5))
    axes.set_xticks(range(len(names)), names, rotation=50, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(names)), names)
    for rule in (axes.axhline, axes.axvline):
        rule(len(view["inputs"]) - 0.5, color=style.MUTED, lw=0.7)
    figure.colorbar(ellipses, figure.add_axes((0.92, 0.3, 0.015, 0.43)))


def draw_physics_weights(figure: Figure, view: View, units: UnitSystem) -> None:
    """For each pressure, the weight that each network gives to each term of the physics layer."""
    style.heading(
        figure,
        "The physics layer's weights",
        "The six of equation 22, on scaled terms. All start at the dashed line; a dot is one network."
        " The layers above can undo their size and sign, so compare them only with each other.",
    )
    for name, axes in _panels(figure, view, left=0.13, sharey=True).items():
        weights, places = np.array(view["weights"][name]), np.arange(len(view["terms"]))
        _bars(axes, view["terms"], weights.mean(axis=0), name, "Weight")
        axes.plot(weights.T, places, "o", color=style.INK, ms=2.5)
        axes.axvline(1 / len(places), color=style.MUTED, lw=0.8, ls="--")


def draw_importance(figure: Figure, view: View, units: UnitSystem) -> None:
    """For each pressure, how much the error grows when each input is shuffled."""
    style.heading(
        figure,
        "What each input is worth on held-out wells",
        "How much the network's mean error grows when that input is shuffled."
        " An input whose bar points left misleads it.",
    )
    for name, axes in _panels(figure, view, left=0.13, sharey=True).items():
        card = view["pressures"][name]
        if not card["scores"]:
            axes.set(xlabel="No well has such a record", xticks=[])
            continue
        errors, samples = ([score[key] for score in card["scores"]] for key in ("network", "samples"))
        growth = 100 * np.array(card["importance"]) / max(np.average(errors, weights=samples), 1e-9)
        _bars(axes, view["inputs"], growth, name, "Growth of the error (%)")
        # Wide enough that a network which has learned nothing looks it.
        axes.set_xlim(min(1.1 * growth.min(), -1), max(1.1 * growth.max(), 5))


def draw_losses(figure: Figure, view: View, units: UnitSystem) -> None:
    """For each pressure, every fold's loss at each epoch, on its training wells and its held-out ones."""
    paper = view["preset"] == "paper"
    style.heading(
        figure,
        "Loss while training",
        "A thin line is one fold, and a thick one their mean. The penalties on the weights are left out."
        " Where the held-out loss does not fall, the network learns only its own wells.",
    )
    panels = _panels(figure, view, left=0.07)
    for name, axes in panels.items():
        losses = np.array(view["pressures"][name]["losses"])
        epochs = np.arange(losses.shape[1]) + 1
        for kind, (label, colour) in enumerate(
            (("training wells", style.CLASSES["unknown"]), ("held-out", CURVES[name][1]))
        ):
            axes.plot(epochs, losses[:, :, kind].T, color=colour, lw=0.6, alpha=0.45)
            axes.plot(epochs, losses[:, :, kind].mean(axis=0), color=colour, lw=2, label=label)
        axes.set(xlabel="Epoch", ylim=(0, None) if paper else None)
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.grid()
        axes.legend(loc="best")
    panels["pore"].set_ylabel("Mean squared error, scaled" if paper else "Its part of the loss (sg)")


def draw_search(figure: Figure, view: View, units: UnitSystem) -> None:
    """The error of each draw of the random search, against each of its settings."""
    style.heading(
        figure,
        "The random search",
        f"Each draw's root mean square error on held-out wells ({units.weight.label}), against each of its settings."
        " The star is the one that was kept.",
    )
    margins = {"left": 0.07, "right": 0.985, "top": 0.87, "bottom": 0.08, "wspace": 0.12, "hspace": 0.12}
    grid = figure.subplots(len(view["pressures"]), len(_SETTINGS), sharex="col", sharey="row", gridspec_kw=margins)
    for row, (name, card) in enumerate(view["pressures"].items()):
        (title, colour), draws = CURVES[name], card["search"]
        errors = units.weight.convert(np.array([draw["error"] for draw in draws]))
        grid[row, 0].set_ylabel(title)
        for column, (setting, label) in enumerate(_SETTINGS.items()):
            axes, values = grid[row, column], [draw["design"][setting] for draw in draws]
            axes.plot(values, errors, "o", color=colour, ms=4, alpha=0.7)
            axes.plot(values[:1], errors[:1], "*", mfc="#ffeb3b", mec=style.INK, mew=0.7, ms=12)
            axes.margins(0.15)
            axes.grid()
            if setting not in ("dropout", "activation", "epochs"):
                axes.set_xscale("log", base=10 if setting in ("l1", "l2") else 2)
                axes.xaxis.set_major_formatter("{x:g}")
                axes.minorticks_off()
            if setting in ("l1", "l2"):
                axes.set(xticks=[1e-5, 1e-3, 0.1], xlim=(1e-6, 1))
            elif setting in ("dropout", "epochs"):
                axes.xaxis.set_major_locator(MaxNLocator(3, integer=setting == "epochs", prune="both"))
            axes.set_xlabel(label if row == len(grid) - 1 else "")


def _panels(figure: Figure, view: View, *, left: float, sharey: bool = False) -> dict[str, Axes]:
    height = figure.get_size_inches()[1]
    margins = {"left": left, "right": 0.98, "top": 1 - 1.35 / height, "bottom": 0.6 / height, "wspace": 0.18}
    row = figure.subplots(1, len(view["pressures"]), sharey=sharey, gridspec_kw=margins)
    panels = {name: row[number] for number, name in enumerate(view["pressures"])}
    for name, axes in panels.items():
        axes.set_title(CURVES[name][0], size=10)
    return panels


def _bars(axes: Axes, names: list[str], values: np.ndarray, pressure: str, label: str) -> None:
    axes.barh(range(len(names)), values, color=CURVES[pressure][1], height=0.65)
    axes.set_yticks(range(len(names)), names)
    axes.set(ylim=(len(names) - 0.4, -0.6), xlabel=label)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.axvline(0, color=style.MUTED, lw=0.8)
    axes.grid(axis="x")
