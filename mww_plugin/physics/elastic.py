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
    """I = (GR - GRmin) / (GRmax - GRmin), from readings in API, kept within 0 to 1 (equation 13)."""
    return np.clip((gamma - clean) / (shale - clean), 0.0, 1.0)


def clay_volume(index: Array, *, curvature: Array | float) -> Array:
    """Clay as a share of the volume: Vcl = (2^(c I) - 1) / (2^c - 1), for an index I of 0 to 1 (equation 13).

    The `curvature` c is 3.7 for Tertiary rock and 2 for older. It reads high in sand that holds feldspar or mica.
    """
    return (2.0 ** (curvature * index) - 1) / (2.0**curvature - 1)


def density_porosity(density: Array, *, matrix: Array | float = 2.65) -> Array:
    """Porosity = (rho_matrix - rho) / (rho_matrix - 1.03), from 0 to 1, with densities in g/cm3.

    It is the mass balance of brine-filled rock, and reads high in gas. The default matrix is quartz.
    """
    return np.clip((matrix - density) / (matrix - 1.03), 0.0, 1.0)


def greenberg_castagna_shear(speed: Array, clay: Array, *, carbonate: Array | bool = False) -> Array:
    """Shear velocity in m/s of shale mixed with sand or limestone (Greenberg and Castagna, 1992).

        shale:      Vs = 0.76969 Vp - 0.86735                       in km/s
        sand:       Vs = 0.80416 Vp - 0.85588
        limestone:  Vs = -0.05508 Vp^2 + 1.01677 Vp - 1.03049

    The mixture is the mean of the arithmetic and the harmonic averages by volume. It is for brine-filled rock, is
    wrong in gas, and is loose under 1,800 m/s. Each line is held above 100 m/s.
    """
    km_s = speed / 1000
    grain = np.where(carbonate, -0.05508 * km_s**2 + 1.01677 * km_s - 1.03049, 0.80416 * km_s - 0.85588)
    grain, shale = np.maximum(grain, 0.1), np.maximum(0.76969 * km_s - 0.86735, 0.1)
    return 500 * ((1 - clay) * grain + clay * shale + 1 / ((1 - clay) / grain + clay / shale))


def mudrock_shear(speed: Array) -> Array:
    """Shear velocity in m/s on Castagna's mudrock line: Vs = 0.8621 Vp - 1172.4 (Brocher, 2005, equation 7).

    It is for clay-rich rock with Vp from 1,500 to 4,250 m/s, and is held above 100 m/s.
    """
    return np.maximum(0.8621 * speed - 1172.4, 100.0)


def brocher_shear(speed: Array) -> Array:
    """Shear velocity in m/s where the lithology is unknown (Brocher, 2005, equation 6).

    Vs = 0.7858 - 1.2344 Vp + 0.7949 Vp^2 - 0.1238 Vp^3 + 0.0064 Vp^4 in km/s, for Vp from 1,500 to 8,000 m/s. It is
    not for calcium-rich or mafic rock.
    """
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
    """Poisson's ratio nu = (R^2 - 2) / (2 (R^2 - 1)), with R = Vp / Vs (equation 8).

    It is for isotropic rock. There is no answer where R is at most the root of 2.
    """
    squared = _squared_ratio(speed, shear)
    return (squared - 2) / (2 * (squared - 1))


def dynamic_youngs(speed: Array, shear: Array, density: Array) -> Array:
    """Young's modulus in MPa: E = rho Vs^2 (3 R^2 - 4) / (R^2 - 1) / 1000, with R = Vp / Vs (equation 9).

    Velocities are in m/s and rho in g/cm3. Its range is that of `dynamic_poisson`.
    """
    squared = _squared_ratio(speed, shear)
    return density * shear**2 * (3 * squared - 4) / (squared - 1) / 1000


def biot_coefficient(speed: Array, shear: Array, density: Array, *, matrix_modulus: Array | float) -> Array:
    """Biot's alpha = 1 - K / K_matrix, with K = rho (Vp^2 - 4/3 Vs^2) / 1000 in MPa (equation 7).

    It is kept between the porosity and 1. It needs the dry frame's K, so saturated logs make it too low.
    """
    bulk_modulus = density * (speed**2 - 4 / 3 * shear**2) / 1000
    return np.clip(1 - bulk_modulus / matrix_modulus, density_porosity(density), 1.0)


def linear_static(dynamic: Array, *, intercept: Array | float, slope: Array | float) -> Array:
    """Static = intercept + slope * dynamic, for Poisson's ratio or a modulus in MPa (equations 10 and 11).

    These are local fits to cores: no coefficients carry over between fields.
    """
    return intercept + slope * dynamic


def lacy_static_youngs(dynamic: Array, *, shale: Array, sand: Array) -> Array:
    """Static Young's modulus in MPa from the dynamic one: Es = a Ed^2 + b Ed, in millions of psi (Lacy, 1997).

    a and b are 0.0428 and 0.2334 in shale, 0.0293 and 0.4533 in sand, and 0.018 and 0.422 in other rock. The fit
    overtakes the dynamic modulus in very stiff rock, and is capped there.
    """
    square = np.select([shale, sand], [0.0428, 0.0293], 0.018)
    linear = np.select([shale, sand], [0.2334, 0.4533], 0.422)
    return dynamic * np.minimum(square * dynamic / _MPSI + linear, 1.0)


def horsrud_static_youngs(speed: Array) -> Array:
    """Static Young's modulus in MPa of North Sea shale: Es = 76 (Vp / 1000)^3.23, Vp in m/s (Horsrud, 2001)."""
    return 76.0 * (speed / 1000) ** 3.23


# Choices of the setting `youngs_method`. Each is also given the dynamic modulus.
YOUNGS_CORRELATIONS: dict[str, Callable[[RockLogs, Array], Array]] = {
    "lacy": lambda rock, dynamic: lacy_static_youngs(dynamic, shale=rock.shale, sand=rock.sand),
    "horsrud": lambda rock, _: horsrud_static_youngs(rock.speed),
}
