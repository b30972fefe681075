"""The casing and the mud that a careful driller would have used."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from mww_plugin.example.noise import Array, smooth
from mww_plugin.example.simulation import Truth
from mww_plugin.example.stratigraphy import UNIT_INDEX

# Name, casing size and hole size in inches.
_STRINGS = (
    ("conductor", 30.0, 36.0),
    ("surface", 20.0, 26.0),
    ("intermediate", 13.375, 17.5),
    ("production", 9.625, 12.25),
    ("liner", 7.0, 8.5),
    ("liner", 5.0, 6.0),
)
_SHORTEST_SECTION = 130.0
_LIGHTEST_MUD = 1.06


@dataclass(frozen=True)
class DrilledSection:
    """One hole size, from sample `start` up to but not including `stop`, and the string set at its end."""

    string: str
    casing: float
    hole: float
    start: int
    stop: int


@dataclass(frozen=True, eq=False)
class DrillingRecord:
    """`mud` is the weight with which each sample was drilled, and `reports` the samples where it was noted."""

    sections: tuple[DrilledSection, ...]
    mud: Array
    reports: tuple[int, ...]


def drill(truth: Truth, generator: np.random.Generator) -> DrillingRecord:
    """Raise the mud in steps ahead of the pressure.

    It always holds the pore pressure. It holds most of the wall too, where the open hole above can bear that,
    so the weakest beds still break out.
    """
    sections = _choose_sections(truth, generator)
    pore, collapse, shmin = map(truth.weight, (truth.pore, truth.stresses.collapse, truth.stresses.shmin))
    mud = np.zeros(pore.size)
    reports = []
    for section in sections:
        overbalance, held_share = generator.uniform(0.05, 0.09), generator.uniform(0.72, 0.92)
        steps = max(round((section.stop - section.start) / 260), 1)
        weight = _LIGHTEST_MUD
        for start, stop in pairwise(np.linspace(section.start, section.stop, steps + 1).astype(int)):
            ahead = slice(start, min(stop + 40, section.stop))
            wanted = max(pore[ahead].max() + overbalance, np.quantile(collapse[ahead], held_share))
            bearable = shmin[section.start : section.stop].min() - 0.05
            weight = max(weight, min(wanted, bearable), pore[ahead].max() + 0.03)
            mud[start:stop] = np.ceil(100 * weight - 1e-6) / 100
            reports.append(int(start) + 6)
        reports.append(section.stop - 1)
    return DrillingRecord(sections, mud, tuple(reports))


def _choose_sections(truth: Truth, generator: np.random.Generator) -> tuple[DrilledSection, ...]:
    """Case off the gravel, the red beds, the reservoir and the salt in turn, with each shoe in mudstone."""
    bore = truth.bore
    aims = (
        generator.uniform(55, 80),
        generator.uniform(480, 680),
        bore.top_md[UNIT_INDEX["S1-1"]] - generator.uniform(120, 300),
        bore.top_md[UNIT_INDEX["S3-1"]] - generator.uniform(25, 55),
        bore.top_md[UNIT_INDEX["S3-3"]] - generator.uniform(0, 15),
    )
    muddiness = smooth(truth.rock.fabric.mud, 4)
    stops = []
    for aim in aims:
        if aim < bore.md[-1] - _SHORTEST_SECTION:
            reach = min(0.2 * aim, 35)
            rows = np.arange(bore.row(aim - reach), bore.row(aim + reach))
            stops.append(int(rows[np.argmax(muddiness[rows] - 0.002 * np.abs(bore.md[rows] - aim))]) + 1)
    edges = pairwise([0, *stops, bore.md.size])
    return tuple(DrilledSection(*string, *edge) for string, edge in zip(_STRINGS, edges, strict=False))
