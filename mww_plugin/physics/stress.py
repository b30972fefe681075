"""Horizontal stresses (equations 6, 16 and 17, and the simpler models)."""

import numpy as np

from mww_plugin.physics.arrays import Array


def matthews_kelly_stress(overburden: Array, pore: Array, ratio: Array | float) -> Array:
    """Horizontal stress, or leak-off pressure, as a share of the vertical effective stress."""
    return pore + ratio * (overburden - pore)


def stress_ratio(stress: Array, overburden: Array, pore: Array) -> Array:
    """The inverse of `matthews_kelly_stress`."""
    return (stress - pore) / np.maximum(overburden - pore, 1e-6)


def huang_stress(
    overburden: Array, pore: Array, poisson: Array, *, beta: Array | float = 0.0, biot: Array | float = 1.0
) -> Array:
    """Uniaxial strain plus a tectonic share `beta`. With the defaults this is Eaton's minimum stress."""
    return (poisson / (1 - poisson) + beta) * (overburden - biot * pore) + biot * pore


def poroelastic_stresses(
    overburden: Array,
    pore: Array,
    poisson: Array,
    youngs: Array,
    *,
    xi1: Array | float,
    xi2: Array | float,
    biot: Array | float = 1.0,
) -> tuple[Array, Array]:
    """SH and Sh: equations 16 and 17 solved for them. xi1 is the sum of the strains and xi2 their difference."""
    mean = huang_stress(overburden, pore, poisson, biot=biot) + xi1 * youngs / (2 * (1 - poisson))
    half_difference = xi2 * youngs / (2 * (1 + poisson))
    return mean + half_difference, mean - half_difference


def tectonic_coefficients(
    shmax: Array, shmin: Array, overburden: Array, pore: Array, poisson: Array, youngs: Array, *, biot: Array | float
) -> tuple[Array, Array]:
    """Equations 16 and 17. They hold only with the Young's modulus that they were found with."""
    xi1 = ((shmax + shmin - 2 * biot * pore) * (1 - poisson) - 2 * poisson * (overburden - biot * pore)) / youngs
    return xi1, (shmax - shmin) * (1 + poisson) / youngs


def frictional_minimum(largest: Array, pore: Array, *, friction: Array | float = 0.6) -> Array:
    """The least stress that faults with this coefficient of friction can hold against the largest."""
    return pore + (largest - pore) / (np.sqrt(friction**2 + 1) + friction) ** 2


def depletion_stress_drop(pressure_drop: Array, poisson: Array, *, biot: Array | float = 1.0) -> Array:
    """How far production lowers a reservoir's minimum stress."""
    return biot * (1 - 2 * poisson) / (1 - poisson) * pressure_drop
