"""The beds within each unit: one succession for the field, which thickens, thins and changes facies across it."""

from dataclasses import dataclass

import numpy as np

from mww_plugin.example.noise import Array, Maps, ramp, smooth, stream, wander
from mww_plugin.example.stratigraphy import CALCITE, CLAY, DOLOMITE, HALITE, MINERALS, QUARTZ, ROCKS, UNITS, Formation
from mww_plugin.example.wells import Bore


@dataclass(frozen=True, eq=False)
class BedSuccession:
    """One unit's beds from the top down.

    `persistence` is high for a sheet that every well meets and low for a lens. `regional` holds the maps of
    facies, cement and packing, which shift the whole unit.
    """

    minerals: Array
    thickness: Array
    persistence: Array
    grading: Array
    cement: Array
    swell: Maps
    extent: Maps
    regional: Maps


@dataclass(frozen=True, eq=False)
class Sediment:
    """What was laid down at each sample: mineral fractions, and cement and packing in standard deviations."""

    minerals: Array
    cement: Array
    packing: Array


def build_succession(seed: int, unit: Formation) -> BedSuccession:
    """Stack the unit's rocks in noisy cycles, keeping to their shares."""
    generator = stream(seed, "beds", unit.name)
    count = round(unit.thickness / unit.bed_thickness)
    cycle = (np.arange(count) / generator.uniform(7, 12) + generator.uniform()) % 1
    energy = 0.8 * cycle + 0.15 * wander(generator, count, 14) + 0.3 * generator.normal(size=count)
    if unit.name == "S4-2":
        energy += np.linspace(0, 1.2, count)  # The conglomerate lies at the base.
    names, shares = zip(*unit.rocks, strict=True)
    rank = (np.argsort(np.argsort(energy)) + 0.5) / count
    rock = np.searchsorted(np.cumsum(shares) / sum(shares), rank)
    # A top is picked where the rock changes, so a reservoir starts with its best rock and a seal with mud.
    rock[0] = np.argmax(shares[1:]) + 1 if unit.connected else 0
    minerals = np.array([ROCKS[name] for name in names], dtype=float)[rock] / 100

    persistence = generator.normal(1.3, 1.0, count)
    persistence[0] = 9.0
    persistence[minerals[:, HALITE] + minerals[:, CALCITE] + minerals[:, DOLOMITE] > 0.5] += 1.2
    minerals[:, CLAY] *= generator.lognormal(0, 0.06, count)
    return BedSuccession(
        minerals=minerals,
        thickness=generator.lognormal(0, 0.6, count),
        persistence=persistence,
        grading=generator.normal(0.4, 0.6, count),
        cement=generator.normal(size=count),
        swell=Maps.draw(generator, count, 7000),
        extent=Maps.draw(generator, count, 4000),
        regional=Maps.draw(generator, 3, 11_000),
    )


def lay_sediment(successions: tuple[BedSuccession, ...], bore: Bore, generator: np.random.Generator) -> Sediment:
    """The sediment along one well."""
    count = bore.md.size
    minerals, cement, packing = np.zeros((count, len(MINERALS))), np.zeros(count), np.zeros(count)
    for index in np.unique(bore.unit):
        rows = np.flatnonzero(bore.unit == index)
        beds, middle = successions[index], rows[rows.size // 2]
        place = bore.x[middle], bore.y[middle]
        facies, regional_cement, regional_packing = beds.regional.at(*place)
        edges = np.concatenate([[0], np.cumsum(beds.thickness * np.exp(0.35 * beds.swell.at(*place)))])
        position = np.interp(bore.share[rows], edges / edges[-1], np.arange(edges.size))
        bed = np.minimum(position.astype(int), beds.thickness.size - 1)

        background = np.array(ROCKS[UNITS[index].rocks[0][0]]) / 100
        presence = ramp(beds.persistence + beds.extent.at(*place) + 0.6 * facies, -0.3, 0.4)[:, None]
        minerals[rows] = (presence * beds.minerals + (1 - presence) * background)[bed]
        # Most sands fine upwards.
        sandiness = ramp(minerals[rows, QUARTZ], 0.4, 0.8)
        minerals[rows, CLAY] *= np.exp(sandiness * beds.grading[bed] * (0.5 - position + bed) - 0.015 * facies)
        cement[rows] = 0.7 * beds.cement[bed] + 0.7 * regional_cement
        packing[rows] = regional_packing - beds.cement[bed]

    _add_local_beds(minerals, generator)
    minerals[:, CLAY] *= np.exp(0.05 * wander(generator, count, 3) + 0.025 * wander(generator, count, 25))
    minerals = np.column_stack([smooth(fraction, 0.6) for fraction in minerals.T])
    return Sediment(
        minerals=minerals / minerals.sum(axis=1, keepdims=True),
        cement=cement + 0.45 * wander(generator, count, 4),
        packing=smooth(packing, 2) + wander(generator, count, 5),
    )


def _add_local_beds(minerals: Array, generator: np.random.Generator) -> None:
    """Thin splays and cemented stringers in the mud, which no other well meets."""
    for start in generator.integers(0, len(minerals), len(minerals) // 110):
        if minerals[start, CLAY] > 0.4:
            rock = generator.choice(["siltstone", "sandstone", "calcareous sandstone"])
            minerals[start : start + generator.integers(2, 7)] = np.array(ROCKS[rock]) / 100
