"""How the CNN trained, and how it compares with the other methods."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from mww_plugin.common.units import UnitSystem
from mww_plugin.plots import style
from mww_plugin.plots.style import View

_CLASSES = ("stable", "critical", "unstable")
_CLASS_METRICS = {
    "accuracy": "Accuracy",
    "precision": "Precision",
    "recall": "Recall",
    "macro_f1": "Macro F1",
    "mcc": "MCC",
    "auc": "AUC",
}
_HEADS = ("Class: focal loss", "Safety factor: smooth L1", "Collapse: smooth L1")


def draw_comparison(figure: Figure, view: View, units: UnitSystem) -> None:
    """Every method's scores on the held-out rows, with the best in bold, over their confusion matrices."""
    scores = view["scores"]
    lines = [f"The CNN {view['origin']}. Scored on {view['held_out']}.", view["skill"]]
    if "Shipped CNN" in scores:
        lines[0] += " The shipped CNN learned from physics, not from wells."
    style.heading(figure, "The CNN beside the other methods", *lines)
    rows = _metric_rows(scores, units)
    axes = figure.add_axes((0.02, 0.42, 0.96, 0.42))
    axes.axis("off")
    table = axes.table([["", *scores], *(row for row, _ in rows)], bbox=[0, 0, 1, 1], cellLoc="center")  # type: ignore[arg-type]
    table.auto_set_font_size(False)
    table.set_fontsize(9.5)
    for (row, column), cell in table.get_celld().items():
        cell.set(edgecolor="white", facecolor=style.BANDS[1] if row == 0 else style.BANDS[0] if row % 2 else "white")
        cell.get_text().set(weight="bold" if row == 0 or column - 1 == rows[row - 1][1] else "normal")
    margins = {"left": 0.09, "right": 0.97, "top": 0.35, "bottom": 0.08, "wspace": 0.15}
    panels = figure.subplots(1, len(scores), sharey=True, gridspec_kw=margins)
    for panel, (method, each) in zip(panels, scores.items()):
        _confusion(panel, method, np.array(each["confusion"]))
    panels[0].set_ylabel("True class")


def _metric_rows(scores: View, units: UnitSystem) -> list[tuple[list[str], int]]:
    """Each metric's cells, and which method is best. A metric with no labels behind it is left out."""
    columns = list(scores.values())
    metrics = [(title, [each[name] for each in columns], 1, 3) for name, title in _CLASS_METRICS.items()]
    for head, title, size in (
        ("safety_factor", "Safety factor", 1.0),
        ("collapse", "Collapse", units.weight.in_metric),
    ):
        for name, power in (("mse", 2), ("rmse", 1), ("mae", 1), ("r2", 0)):
            unit = f" ({units.weight.label}{'²' * (power - 1)})" if head == "collapse" and power else ""
            values = [each[head][name] / size**power if each[head] else None for each in columns]
            metrics.append((f"{title} {name.upper()}{unit}", values, -1 if power else 1, 5 if power == 2 else 4))
    metrics.append(("Composite score", [each["composite"] for each in columns], 1, 3))
    return [
        ([title, *(f"{value:.{decimals}f}" for value in values)], int(np.argmax(sign * np.array(values))))
        for title, values, sign, decimals in metrics
        if None not in values
    ]


def _confusion(axes: Axes, method: str, counts: np.ndarray) -> None:
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for (row, column), count in np.ndenumerate(counts):
        colour = "white" if shares[row, column] > 0.55 else style.INK
        axes.text(column, row, f"{count:,}", ha="center", va="center", color=colour)
    axes.set(title=method, xlabel="Class given")
    axes.set_xticks(range(3), _CLASSES)
    axes.set_yticks(range(3), _CLASSES)


def draw_curves(figure: Figure, view: View, units: UnitSystem) -> None:
    """The losses and the scores at each epoch."""
    history = view["history"]
    style.heading(
        figure,
        "The CNN while training",
        f"It {view['origin']}. A jump is a warm restart. The kept weights are averaged from the dashed epoch on.",
    )
    epochs = np.arange(len(history)) + 1
    margins = {"left": 0.07, "right": 0.98, "top": 0.84, "bottom": 0.08, "hspace": 0.35, "wspace": 0.27}
    panels = figure.subplots(2, 3, gridspec_kw=margins).ravel()
    for part, colour in (("training", style.CLASSES["unknown"]), ("validation", style.PORE)):
        losses = np.array([each[part] for each in history])
        total = losses @ np.array(view["loss_weights"])
        for panel, title, values in zip(panels, ("Total loss", *_HEADS), (total, *losses.T)):
            panel.plot(epochs, values, color=colour, lw=1.6, label=part)
            panel.set_title(title)
    for panel, name, title in zip(panels[4:], ("accuracy", "r2"), ("Accuracy", "Mean R2 of the two regressions")):
        panel.plot(epochs, [each[name] for each in history], color=style.PORE, lw=1.6)
        panel.set_title(title)
    for panel in panels[:4]:
        panel.set_ylim(bottom=0)
    for panel in panels:
        panel.axvline(epochs[total.argmin()], color=style.INK, lw=0.8, ls="--")
        panel.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        panel.set_xlabel("Epoch")
        panel.grid()
    panels[0].legend()
