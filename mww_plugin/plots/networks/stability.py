"""The CNN's class against depth and mud weight, and its attention on the 3 by 4 matrix."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, to_hex
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from mww_plugin.common.units import UnitSystem
from mww_plugin.plots import style
from mww_plugin.plots.style import View, numbers

CELLS = ("Sv", "SH", "Sh", "UCS", "Pore", "Salinity", "Mud", "Yield point", "Friction", "Poisson", "ROP", "Inclination")
_ATTENTION: Any = {"cmap": "Purples", "vmin": 0, "vmax": 1, "aspect": "auto", "interpolation": "nearest"}
_PALE = 0.6  # so that the physics' lines stand out


def draw_stability(figure: Figure, view: View, units: UnitSystem) -> None:
    """The map of classes, the attention down the well, and the attention at the view's `row`."""
    profile, row = view["profile"], view["row"]
    style.heading(
        figure,
        f"The CNN's class against depth and mud weight: {view['well']}",
        f"The CNN {view['origin']}. Losses, the high case and weak evidence count as in the physics,"
        " whose class stands.",
    )
    depth, (classes, physics, network, attention) = style.well_tracks(
        figure, profile, (5.4, 0.5, 0.5, 1.9), units, left=0.058, right=0.74, top=0.83, bottom=0.07
    )
    _class_map(classes, view, units)
    style.strip(physics, depth, profile["stability"], style.CLASSES, "Physics")
    style.strip(network, depth, profile["cnn_stability"], style.CLASSES, "CNN")
    attention.imshow(_attention(view), extent=(-0.5, 11.5, depth[-1], depth[0]), **_ATTENTION)
    attention.set_xticks(range(len(CELLS)), CELLS, rotation=90, size=7)
    for track in (classes, attention):
        track.axhline(depth[row], color=style.PINNED, lw=1, ls="--")
    figure.legend(handles=_legend_entries(classes), loc="lower center", bbox_to_anchor=(0.4, 0.01), ncol=7)

    matrix, values = figure.add_axes((0.765, 0.6, 0.22, 0.21)), _attention(view)[row].reshape(3, 4)
    image = matrix.imshow(values, **_ATTENTION)
    for (line, column), value in np.ndenumerate(values):
        text = f"{CELLS[4 * line + column]}\n{value:.2f}".replace("nan", "unknown")
        matrix.text(column, line, text, ha="center", va="center", size=8, color="white" if value > 0.6 else style.INK)
    matrix.set(xticks=[], yticks=[], title=f"Attention at {units.depth.text(profile['md_m'][row])} MD")
    scale = figure.colorbar(image, figure.add_axes((0.765, 0.57, 0.22, 0.012)), orientation="horizontal")
    scale.set_label("The weight on the features at each cell,\nwhich also draw on the cells beside it", size=8)


def draw_stability_panel(figure: Figure, view: View, units: UnitSystem, span: tuple[float, float]) -> Axes:
    """The classes alone, for a screen, between two measured depths. Returns their track."""
    width, height = figure.get_size_inches()
    md = numbers(view["profile"], "md_m")
    first = int(np.clip(np.searchsorted(md, span[0]), 0, len(md) - 2))
    rows = slice(first, max(int(np.searchsorted(md, span[1], side="right")), first + 2))
    depth = units.depth.convert(md[rows])
    margins = {"left": 0.62 / width, "right": 1 - 0.15 / width, "top": 1 - 0.52 / height, "bottom": 0.42 / height}
    formation, classes = style.depth_tracks(figure, depth, (0.92, max(width - 1.7, 1.0)), units, **margins)
    formation.set_ylabel(f"Measured depth ({units.depth.label})", size=8.5, labelpad=2)
    style.formation_track(formation, depth, view["profile"]["formation"][rows])
    _class_map(classes, view, units)
    classes.set_ylim(depth[-1], depth[0])
    key = {"ncol": 4, "fontsize": 7.5, "labelspacing": 0.22, "columnspacing": 1.0, "borderaxespad": 0}
    figure.legend(handles=_legend_entries(classes), loc="lower center", **key)
    return classes


def attention_colour(value: float) -> str:
    """The picture's colour for an attention from 0 to 1, as #rrggbb."""
    return to_hex(colormaps[_ATTENTION["cmap"]](float(np.nan_to_num(value))))


def _legend_entries(track: Axes) -> list[Any]:
    patches = [Patch(color=colour, alpha=_PALE, lw=0, label=name) for name, colour in style.CLASSES.items()]
    return [*patches, *track.get_legend_handles_labels()[0]]


def _attention(view: View) -> Any:
    return np.column_stack([numbers(view["attention"], name) for name in view["attention"]])


def _class_map(track: Axes, view: View, units: UnitSystem) -> None:
    profile, grid = view["profile"], view["map"]
    weights, depth = units.weight.convert(numbers(grid, "weight_sg")), units.depth.convert(numbers(profile, "md_m"))
    half_weight, half_depth = (weights[1] - weights[0]) / 2, (depth[-1] - depth[0]) / (len(grid["md_m"]) - 1) / 2
    track.imshow(
        numbers(grid, "classes").reshape(-1, len(weights)),
        extent=(weights[0] - half_weight, weights[-1] + half_weight, depth[-1] + half_depth, depth[0] - half_depth),
        cmap=ListedColormap(list(style.CLASSES.values())),
        vmin=-0.5,
        vmax=3.5,
        alpha=_PALE,
        aspect="auto",
        interpolation="nearest",
    )
    for name, colour, width, label in (
        ("lower_sg", style.PORE, 0.7, "physics' lower bound"),
        ("upper_sg", style.SHMIN, 0.7, "physics' upper bound"),
        ("mud_sg", style.INK, 1.2, "given mud" if view["given_mud"] else "recommended mud"),
    ):
        track.plot(units.weight.convert(numbers(profile, name)), depth, color=style.tone(colour), lw=width, label=label)
    track.set(xlim=(weights[0], weights[-1]), ylim=(depth[-1], depth[0]))
    track.set_xlabel(f"The CNN's class at each mud weight ({units.weight.label})", size=8.5)
