"""Elastic properties from logs (equations 7 to 11 and 13)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mww_plugin.physics.arrays import Array

_MPSI = 6894.76


class RockLogs(NamedTuple):
    """What a correlation may use at each depth. The last three say whether the rock is of that kind."""

    speed: Array  # compressional velocity, m/s
    density: Array  # g/cm3
    clay: Array  # share of the volume
    shale: Array
    sand: Array
    carbonate: Array


def gamma_index(gamma: Array, clean: Array | float, shale: Array | float) -> Array:
    return np.clip((gamma - clean) / (shale - clean), 0.0, 1.0)


def clay_volume(index: Array, *, curvature: Array | float) -> Array:
    """Equation 13, from the gamma-ray index. `curvature` is 3.7 for Tertiary rock and 2 for older."""
    return (2.0 ** (curvature * index) - 1) / (2.0**curvature - 1)


def density_porosity(density: Array, *, matrix: Array | float = 2.65) -> Array:
    return np.clip((matrix - density) / (matrix - 1.03), 0.0, 1.0)


def greenberg_castagna_shear(speed: Array, clay: Array, *, carbonate: Array | bool = False) -> Array:
    """Shear velocity of brine-filled shale mixed with sand or limestone. Wrong in gas, and loose under 1,800 m/s."""
    km_s = speed / 1000
    grain = np.where(carbonate, -0.05508 * km_s**2 + 1.01677 * km_s - 1.03049, 0.80416 * km_s - 0.85588)
    grain, shale = np.maximum(grain, 0.1), np.maximum(0.76969 * km_s - 0.86735, 0.1)
    return 500 * ((1 - clay) * grain + clay * shale + 1 / ((1 - clay) / grain + clay / shale))


def mudrock_shear(speed: Array) -> Array:
    """Castagna's mudrock line, held above 100 m/s where it would reach zero."""
    return np.maximum(0.8621 * speed - 1172.4, 100.0)


def brocher_shear(speed: Array) -> Array:
    """For unknown lithology, from 1,500 to 8,000 m/s (Brocher)."""
    return 1000 * np.polyval([0.0064, -0.1238, 0.7949, -1.2344, 0.7858], speed / 1000)


# The choices of the setting `shear_method`. An entry here is all that a new correlation needs.
SHEAR_CORRELATIONS: dict[str, Callable[[RockLogs], Array]] = {
    "greenberg_castagna": lambda rock: greenberg_castagna_shear(rock.speed, rock.clay, carbonate=rock.carbonate),
    "mudrock": lambda rock: mudrock_shear(rock.speed),
    "brocher": lambda rock: brocher_shear(rock.speed),
}


def _squared_ratio(speed: Array, shear: Array) -> Array:
    squared = (speed / shear) ** 2
    return np.where(squared > 2, squared, np.nan)


def dynamic_poisson(speed: Array, shear: Array) -> Array:
    """Equation 8. No answer where Vp/Vs is at most the root of 2."""
    squared = _squared_ratio(speed, shear)
    return (squared - 2) / (2 * (squared - 1))


def dynamic_youngs(speed: Array, shear: Array, density: Array) -> Array:
    """Equation 9, in MPa."""
    squared = _squared_ratio(speed, shear)
    return density * shear**2 * (3 * squared - 4) / (squared - 1) / 1000


def biot_coefficient(speed: Array, shear: Array, density: Array, *, matrix_modulus: Array | float) -> Array:
    """Equation 7, kept between porosity and 1. It needs the dry frame: saturated logs make it too low."""
    bulk_modulus = density * (speed**2 - 4 / 3 * shear**2) / 1000
    return np.clip(1 - bulk_modulus / matrix_modulus, density_porosity(density), 1.0)


def linear_static(dynamic: Array, *, intercept: Array | float, slope: Array | float) -> Array:
    """Equations 10 and 11. They are local fits: no coefficients carry over between fields."""
    return intercept + slope * dynamic


def lacy_static_youngs(dynamic: Array, *, shale: Array, sand: Array) -> Array:
    """Static Young's modulus (Lacy), by the shale, the sand or else the general fit; at most the dynamic one."""
    square = np.select([shale, sand], [0.0428, 0.0293], 0.018)
    linear = np.select([shale, sand], [0.2334, 0.4533], 0.422)
    return dynamic * np.minimum(square * dynamic / _MPSI + linear, 1.0)


def horsrud_static_youngs(speed: Array) -> Array:
    """North Sea shale (Horsrud)."""
    return 76.0 * (speed / 1000) ** 3.23


# Choices of the setting `youngs_method`. Each is also given the dynamic modulus.
YOUNGS_CORRELATIONS: dict[str, Callable[[RockLogs, Array], Array]] = {
    "lacy": lambda rock, dynamic: lacy_static_youngs(dynamic, shale=rock.shale, sand=rock.sand),
    "horsrud": lambda rock, _: horsrud_static_youngs(rock.speed),
}
