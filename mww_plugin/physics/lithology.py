"""Lithology from logs, and the shale whose compaction can be read as pressure."""

from enum import IntEnum

import numpy as np

from mww_plugin.physics.arrays import Array, running_sum, smooth
from mww_plugin.physics.elastic import density_porosity

SHALE_INDEX = 0.6
SAND_INDEX = 0.35


class Lithology(IntEnum):
    """The kinds of rock that logs tell apart. The clastics come first, from shale to sand."""

    UNKNOWN = 0
    SHALE = 1
    SILT = 2
    SAND = 3
    CARBONATE = 4
    SALT = 5
    COAL = 6


def gamma_lines(gamma: Array) -> tuple[float, Array]:
    """GRmin and GRmax of equation 13, on rows a metre apart.

    They start from the whole well's 5th and 95th percentiles. Alone, those call a mudstone sand wherever the well
    has hotter shale elsewhere or little real sand. So the shale line follows the local maximum, but falls only so
    far that it cannot find shale in chalk.
    """
    low, high = np.nanpercentile(gamma, (5, 95))
    centres = np.arange(0, len(gamma) + 100, 100)
    windows = (gamma[max(centre - 300, 0) : centre + 300] for centre in centres)
    ranked = (np.sort(window[np.isfinite(window)]) for window in windows)
    # The 90th percentile, without the overhead that is most of np.percentile's time on so few values.
    local = [
        np.interp(0.9 * (len(each) - 1), np.arange(len(each)), each) if len(each) >= 30 else high for each in ranked
    ]
    return min(low, 0.3 * high), np.clip(np.interp(np.arange(len(gamma)), centres, local), 0.65 * high, high)


def classify(*, index: Array, sonic: Array, density: Array, neutron: Array, resistivity: Array, burial: Array) -> Array:
    """The `Lithology` at each row, from the gamma-ray index and whichever other logs exist.

    Sonic is in us/ft, density in g/cm3, neutron a fraction on a limestone scale, resistivity in ohm.m and burial in
    m. The cut-offs are the project's own, for sedimentary rock, and the setting `lithology` overrides them.
    """
    clean = index < 0.25
    salt = clean & (sonic > 62) & (sonic < 76) & (density < 2.25) & ~(neutron > 0.12)
    # On a limestone scale, quartz makes the neutron read lower than the density. That tells tight sand from chalk.
    quartz = neutron < density_porosity(density, matrix=2.71) - 0.035
    carbonate = clean & (sonic < 90) & ~(density <= 2.3) & ~quartz
    # Without a neutron log, only the cleanest or fastest rock is told from tight sand.
    carbonate &= np.isfinite(neutron + density) | (index < 0.12) | (sonic < 65)
    coal = (density < 1.9) & (sonic > 100) & (resistivity > 5) & (burial > 1000) & ~(neutron < 0.35)
    # Clay's bound water lifts the neutron over the density porosity; without it, high gamma is feldspar or mica.
    bound_water = smooth(neutron - density_porosity(density), 3)
    shale = ((index >= SHALE_INDEX) & ~(bound_water < 0)) | ((index >= SAND_INDEX) & (bound_water > 0.15))
    return np.select(
        [salt, coal, carbonate, shale, index >= SAND_INDEX, index >= 0],
        [Lithology.SALT, Lithology.COAL, Lithology.CARBONATE, Lithology.SHALE, Lithology.SILT, Lithology.SAND],
        Lithology.UNKNOWN,
    )


def pick_shale(is_shale: Array, *, excluded: Array) -> Array:
    """On rows a metre apart: shale in beds over 2 m, less the excluded rows."""
    return (running_sum(is_shale, 3) > 2.5) & ~excluded
