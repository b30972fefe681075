"""Vertical stress, hydrostatic pressure and the densities behind them."""

import numpy as np

from mww_plugin.physics.arrays import Array

GRAVITY = 0.00980665  # MPa per m per g/cm3
SEA_WATER = 1.03
_FOOT = 0.3048


def equivalent_mud_weight(pressure: Array, tvd: Array) -> Array:
    """The density in sg of a column from the drill floor that exerts this pressure in MPa: P / (g TVD).

    `tvd` is the vertical depth in m below the drill floor, and there is no answer at or above it.
    """
    return pressure / (GRAVITY * np.where(tvd > 0, tvd, np.nan))


def mud_pressure(weight: Array | float, tvd: Array) -> Array:
    """The pressure in MPa of a static column of mud: weight g TVD, from sg and m below the drill floor."""
    return weight * GRAVITY * tvd


def hydrostatic_pressure(
    burial: Array, *, water_depth: float = 0.0, water_table: float = 0.0, brine: float = SEA_WATER
) -> Array:
    """Normal pore pressure in MPa: Ph = g (1.03 water_depth + brine (burial - water_table)).

    `burial` is in m below the seabed or ground, and `brine` in g/cm3. Above the water table it is zero.
    """
    return GRAVITY * (SEA_WATER * water_depth + brine * np.maximum(burial - water_table, 0.0))


def vertical_stress(burial: Array, density: Array, *, water_depth: float = 0.0) -> Array:
    """The overburden in MPa: Sv = g (1.03 water_depth + the integral of density over burial).

    `burial` is the vertical depth in m below the mudline, and the integral is by trapezoids. The air gap adds
    nothing, and the first density reaches up to the mudline. Where a well climbs, the rock that it rises through is
    taken off. It holds where the layers are flat.
    """
    thickness = np.diff(burial, prepend=0.0)
    mean_density = (density + np.concatenate([density[:1], density[:-1]])) / 2
    return GRAVITY * (SEA_WATER * water_depth + np.cumsum(mean_density * thickness))


def gardner_density(velocity: Array) -> Array:
    """Density in g/cm3 by Gardner's rule: rho = 0.31 Vp^0.25, Vp in m/s (Brocher, 2005, equation 2).

    It is for brine-filled sediments of 1,500 to 6,100 m/s, and not for salt, anhydrite or coal.
    """
    return 0.31 * velocity**0.25


def miller_density(burial: Array) -> Array:
    """Density in g/cm3 at a burial in m under a young seabed, by Miller's fit to the Gulf of Mexico.

    The porosity is 0.35 + 0.35 exp(-0.0035 d^(1 / 1.09)), with d in feet, and the grains weigh 2.65. It levels off at
    2.08 by 600 m, and is too light below that and onshore.
    """
    porosity = 0.35 + 0.35 * np.exp(-0.0035 * (np.maximum(burial, 0.0) / _FOOT) ** (1 / 1.09))
    return 2.65 * (1 - porosity) + SEA_WATER * porosity


def amoco_density(burial: Array) -> Array:
    """Density in g/cm3 at a burial in m, by Amoco's fit to the Gulf of Mexico. It is for young offshore sediments.

    The fit, 16.3 + (d / 3125 ft)^0.6 ppg, is the mean from the mudline down to d. This is the local density that has
    that mean: 16.3 + 1.6 (d / 3125 ft)^0.6.
    """
    return (16.3 + 1.6 * (np.maximum(burial, 0.0) / _FOOT / 3125) ** 0.6) / 8.3454


def amoco_mean(burial: Array) -> Array:
    """Amoco's mean density from the mudline down to `burial` in m: (16.3 + (d / 3125 ft)^0.6) / 8.3454, in g/cm3."""
    return (16.3 + (np.maximum(burial, 0.0) / _FOOT / 3125) ** 0.6) / 8.3454
