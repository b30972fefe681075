"""What a map shows, and in which colours, so that the picture and the QGIS layers agree."""

from __future__ import annotations

import math
from typing import NamedTuple

from mww_plugin.common.units import METRIC, UnitSystem


class MapQuantity(NamedTuple):
    """A mapped quantity's title, and its colours from the least value to the greatest."""

    title: str
    colours: tuple[str, ...]


# From the top of the legend down.
QUANTITIES = {
    "window_width_sg": MapQuantity("Window width", ("#5c0a1e", "#c62828", "#f5923e", "#fde99a", "#a9d6e5", "#2a6fb0")),
    "pore_sg": MapQuantity("Pore pressure", ("#eef6fc", "#a9d0ee", "#559fdb", "#1565c0", "#0b2f66")),
    "lower_sg": MapQuantity("Lower bound", ("#fff4e3", "#fccd8f", "#f29b3d", "#c75f08", "#703005")),
    "upper_sg": MapQuantity("Upper bound", ("#f8f0fb", "#d9bce8", "#ad7fca", "#7b3fa0", "#40195c")),
    "uncertainty_sg": MapQuantity(
        "Pore pressure uncertainty, P90 less P10", ("#f7f7f2", "#c5cbb8", "#879378", "#39452f")
    ),
}
# The width's scale is fixed, so that red means narrow on every map. Round in each system's own unit.
_WIDTHS = {"metric": (-0.1, 0.0, 0.1, 0.2, 0.4, 0.8), "field": (-1.0, 0.0, 1.0, 2.0, 3.5, 7.0)}


def colour_stops(name: str, lowest: float, highest: float, units: UnitSystem = METRIC) -> list[tuple[float, str]]:
    """Round values in these units that span the metric `lowest` to `highest`, each with its colour."""
    colours = QUANTITIES[name].colours
    if name == "window_width_sg":
        return [(width, colours[number]) for number, width in enumerate(_WIDTHS[units.name])]
    last_digit = 10.0**-units.weight.decimals
    first = math.floor(units.weight.convert(lowest) / last_digit)
    step = max(math.ceil((units.weight.convert(highest) / last_digit - first) / (len(colours) - 1)), 1)
    return [(round((first + number * step) * last_digit, 6), colour) for number, colour in enumerate(colours)]
