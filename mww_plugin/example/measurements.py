"""Pressure tests, shoe tests, drilling events, core plugs and seismic velocities: noisy samples of the truth."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mww_plugin.example.drilling import DrillingRecord
from mww_plugin.example.noise import Array, Indices, Maps, smooth, stream, wander
from mww_plugin.example.simulation import Truth
from mww_plugin.example.stratigraphy import UNIT_INDEX
from mww_plugin.example.wells import STEP

# Where a formation tester is run, with the chance of it and the most points taken.
_TESTED_UNITS = (
    ("Upper Red Beds", 0.2, 2),
    ("Lower Red Beds", 0.4, 2),
    ("S1-1", 0.3, 1),
    ("S1-4", 0.6, 2),
    ("S2-1", 1.0, 3),
    ("S2-2", 0.8, 2),
    ("S2-3", 0.5, 2),
    ("S3-1", 0.25, 1),
    ("S3-3", 0.7, 2),
    ("S4-1", 0.8, 2),
    ("S4-2", 0.9, 3),
)
_RESOLUTION = 75.0  # metres: the standard deviation of the blur
_NOISE_LENGTH = 250.0
_SPACING = 25.0


@dataclass(frozen=True)
class SyntheticTest:
    """One test. A gauge gives `pressure` in MPa, and the rig gives `weight` in g/cm3."""

    kind: str
    md: float
    weight: float | None = None
    pressure: float | None = None


class Plug(NamedTuple):
    """One triaxial test, in MPa and degrees."""

    md: float
    ucs: float
    friction: float
    youngs: float
    poisson: float


def run_tests(truth: Truth, drilling: DrillingRecord, generator: np.random.Generator) -> list[SyntheticTest]:
    """Every test of one well, from the top down."""
    readings = [*_shoe_tests(truth, drilling, generator), *_events(truth, drilling, generator)]
    if truth.plan.pressure_tests:
        readings += _formation_tests(truth, generator)
    return sorted(readings, key=lambda reading: reading.md)


def cut_plugs(truth: Truth, generator: np.random.Generator) -> Iterator[Plug]:
    """Three plugs from each of three short cores, with the scatter of a laboratory."""
    rock, bore = truth.rock, truth.bore
    for name in ("S2-1", str(generator.choice(["S1-1", "S1-2", "S2-3"])), str(generator.choice(["S3-3", "S4-1"]))):
        rows = np.flatnonzero(bore.unit == UNIT_INDEX[name])
        if rows.size < 40:
            continue
        for row in generator.choice(rows[:-36]) + np.sort(generator.choice(36, 3, replace=False)):
            yield Plug(
                md=bore.md[row],
                ucs=rock.ucs[row] * generator.lognormal(0, 0.12),
                friction=rock.friction[row] + generator.normal(0, 2),
                youngs=rock.youngs[row] * generator.lognormal(0, 0.1),
                poisson=rock.poisson[row] + generator.normal(0, 0.02),
            )


def _flowing_rows(truth: Truth) -> Indices:
    """Samples well inside beds that are porous and thick enough to test, below the wide top hole."""
    flowing = (smooth(truth.rock.fabric.permeable, 1.5) > 0.9) & (truth.rock.porosity > 0.05)
    return np.flatnonzero(flowing & (truth.bore.md > 720))


def _formation_tests(truth: Truth, generator: np.random.Generator) -> Iterator[SyntheticTest]:
    kind, gauge_error = ("RFT", 0.06) if generator.uniform() < 0.5 else ("MDT", 0.03)
    flowing = _flowing_rows(truth)
    for name, chance, most in _TESTED_UNITS:
        rows = flowing[truth.bore.unit[flowing] == UNIT_INDEX[name]]
        if rows.size and generator.uniform() < chance:
            for row in sorted({int(generator.choice(rows)) for _ in range(most)}):
                yield SyntheticTest(
                    kind, truth.bore.md[row], pressure=truth.pore[row] + generator.normal(0, gauge_error)
                )


def _shoe_tests(truth: Truth, drilling: DrillingRecord, generator: np.random.Generator) -> Iterator[SyntheticTest]:
    shmin, breakdown = truth.weight(truth.stresses.shmin), truth.weight(truth.stresses.breakdown)
    closure = np.minimum(shmin, truth.weight(truth.rock.overburden))
    for number, section in enumerate(drilling.sections[2:]):
        row = section.start - 1
        md = truth.bore.md[row]
        # Flaws in the wall start to take fluid somewhere between closure and the breakdown of intact rock.
        leak_off = closure[row] + generator.uniform(0.08, 0.35) * max(breakdown[row] - closure[row], 0.05)
        if "XLOT" in truth.plan.events and number in (1, 2):
            yield SyntheticTest("XLOT", md, weight=closure[row] + generator.normal(0, 0.008))
        elif generator.uniform() < 0.25:
            needed = drilling.mud[section.start : section.stop].max() + generator.uniform(0.12, 0.25)
            yield SyntheticTest("FIT", md, weight=min(needed, leak_off - 0.03))
        else:
            yield SyntheticTest("LOT", md, weight=leak_off + generator.normal(0, 0.012))


def _events(truth: Truth, drilling: DrillingRecord, generator: np.random.Generator) -> Iterator[SyntheticTest]:
    bore, flowing = truth.bore, _flowing_rows(truth)
    reservoir = flowing[bore.unit[flowing] == UNIT_INDEX["S2-1"]]
    deep = flowing[bore.unit[flowing] >= UNIT_INDEX["S2-3"]]
    if "DST" in truth.plan.events and reservoir.size:
        row = reservoir[reservoir.size // 4]
        yield SyntheticTest("DST", bore.md[row], pressure=truth.pore[row] * generator.uniform(0.72, 0.9))
    if "kick" in truth.plan.events and deep.size:
        # Swabbed in on a trip, from the bed with the least overbalance.
        pore = truth.weight(truth.pore)
        row = deep[np.argmin((drilling.mud - pore)[deep])]
        yield SyntheticTest("kick", bore.md[row], weight=pore[row] - generator.uniform(0, 0.01))
    if "loss" in truth.plan.events and deep.size:
        # A surge opened the bed whose least stress was nearest to the mud.
        shmin = truth.weight(truth.stresses.shmin)
        row = deep[np.argmin((shmin - drilling.mud)[deep])]
        yield SyntheticTest("loss", bore.md[row], weight=shmin[row] + generator.uniform(0.005, 0.03))


def seismic_velocities(truth: Truth, seed: int) -> tuple[Array, Array]:
    """Measured depths, and the interval velocity at each in m/s."""
    bore, survey = truth.bore, stream(seed, "seismic")
    depth = bore.burial / 4500
    # Rays that travel partly along the bedding read fast, and the more so in compacted rock.
    bias = survey.uniform(0.01, 0.03) + survey.uniform(0.02, 0.04) * depth
    bias += 0.01 * Maps.draw(survey, 1, 8000).at(truth.plan.x, truth.plan.y)[0]
    noise = (0.01 + 0.015 * depth) * wander(stream(seed, truth.plan.name, "seismic"), depth.size, _NOISE_LENGTH / STEP)
    velocity = np.exp(bias + noise) / smooth(1 / truth.rock.p_velocity, _RESOLUTION / STEP)
    kept = np.append(np.arange(0, depth.size - 1, round(_SPACING / STEP)), depth.size - 1)
    return bore.md[kept], velocity[kept]
