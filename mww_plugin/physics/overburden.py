"""Vertical stress, hydrostatic pressure and the densities behind them."""

import numpy as np

from mww_plugin.physics.arrays import Array

GRAVITY = 0.00980665  # MPa per m per g/cm3
SEA_WATER = 1.03
_FOOT = 0.3048


def equivalent_mud_weight(pressure: Array, tvd: Array) -> Array:
    """The density of a column from the drill floor, `tvd` above, that exerts this pressure."""
    return pressure / (GRAVITY * np.where(tvd > 0, tvd, np.nan))


def mud_pressure(weight: Array | float, tvd: Array) -> Array:
    return weight * GRAVITY * tvd


def hydrostatic_pressure(
    burial: Array, *, water_depth: float = 0.0, water_table: float = 0.0, brine: float = SEA_WATER
) -> Array:
    """Normal pore pressure at a depth below the seabed, or below the ground with its water table."""
    return GRAVITY * (SEA_WATER * water_depth + brine * np.maximum(burial - water_table, 0.0))


def vertical_stress(burial: Array, density: Array, *, water_depth: float = 0.0) -> Array:
    """Weight of the sea and the rock above each vertical depth below the mudline. The air gap adds nothing.

    The first density reaches up to the mudline. Where a well climbs, the rock that it rises through is taken off.
    """
    thickness = np.diff(burial, prepend=0.0)
    mean_density = (density + np.concatenate([density[:1], density[:-1]])) / 2
    return GRAVITY * (SEA_WATER * water_depth + np.cumsum(mean_density * thickness))


def gardner_density(velocity: Array) -> Array:
    """Density of brine-filled clastics of 1,500 to 6,000 m/s (Gardner). Not for salt, anhydrite or coal."""
    return 0.31 * velocity**0.25


def miller_density(burial: Array) -> Array:
    """Density under a young seabed (Miller, Gulf of Mexico). It levels off at 2.08 by 600 m."""
    porosity = 0.35 + 0.35 * np.exp(-0.0035 * (np.maximum(burial, 0.0) / _FOOT) ** (1 / 1.09))
    return 2.65 * (1 - porosity) + SEA_WATER * porosity


def amoco_density(burial: Array) -> Array:
    """The local density whose mean from the mudline is Amoco's 16.3 + (d / 3125 ft)^0.6 ppg."""
    return (16.3 + 1.6 * (np.maximum(burial, 0.0) / _FOOT / 3125) ** 0.6) / 8.3454
