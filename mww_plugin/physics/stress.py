"""Horizontal stresses (equations 6, 16 and 17, and the simpler models)."""

import numpy as np

from mww_plugin.physics.arrays import Array


def matthews_kelly_stress(overburden: Array, pore: Array, ratio: Array | float) -> Array:
    """Horizontal stress or leak-off pressure in MPa, after Matthews and Kelly: S = P + K0 (Sv - P).

    The `ratio` K0 is empirical, and is fitted to tests. It is 1 where the stress equals the overburden, as in salt.
    """
    return pore + ratio * (overburden - pore)


def stress_ratio(stress: Array, overburden: Array, pore: Array) -> Array:
    """K0 = (S - P) / (Sv - P): the inverse of `matthews_kelly_stress`."""
    return (stress - pore) / np.maximum(overburden - pore, 1e-6)


def huang_stress(
    overburden: Array, pore: Array, poisson: Array, *, beta: Array | float = 0.0, biot: Array | float = 1.0
) -> Array:
    """Horizontal stress in MPa, after Huang: S = (nu / (1 - nu) + beta) (Sv - biot P) + biot P.

    It is flat, elastic rock that cannot spread, plus a tectonic share `beta`. With the defaults it is Eaton's minimum
    stress. A Poisson's ratio from logs is undrained, and makes it too high in soft shale.
    """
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
    """SH and Sh in MPa: equations 16 and 17 solved for them, for flat, isotropic, elastic rock.

        SH, Sh = nu / (1 - nu) (Sv - biot P) + biot P + xi1 E / (2 (1 - nu)) +- xi2 E / (2 (1 + nu))

    xi1 is the sum of the two tectonic strains and xi2 their difference. E is the static Young's modulus in MPa.
    """
    mean = huang_stress(overburden, pore, poisson, biot=biot) + xi1 * youngs / (2 * (1 - poisson))
    half_difference = xi2 * youngs / (2 * (1 + poisson))
    return mean + half_difference, mean - half_difference


def tectonic_coefficients(
    shmax: Array, shmin: Array, overburden: Array, pore: Array, poisson: Array, youngs: Array, *, biot: Array | float
) -> tuple[Array, Array]:
    """The sum and the difference of the tectonic strains, from stresses in MPa (equations 16 and 17).

        xi1 = ((SH + Sh - 2 biot P) (1 - nu) - 2 nu (Sv - biot P)) / E
        xi2 = (SH - Sh) (1 + nu) / E

    They hold only with the Young's modulus that they were found with.
    """
    xi1 = ((shmax + shmin - 2 * biot * pore) * (1 - poisson) - 2 * poisson * (overburden - biot * pore)) / youngs
    return xi1, (shmax - shmin) * (1 + poisson) / youngs


def frictional_minimum(largest: Array, pore: Array, *, friction: Array | float = 0.6) -> Array:
    """The least stress in MPa that faults can hold against the largest: P + (S1 - P) / (sqrt(mu^2 + 1) + mu)^2.

    This is Mohr-Coulomb with no cohesion, on the worst plane. The `friction` mu is 0.6 to 1 in rock, and less in
    clay.
    """
    return pore + (largest - pore) / (np.sqrt(friction**2 + 1) + friction) ** 2


def depletion_stress_drop(pressure_drop: Array, poisson: Array, *, biot: Array | float = 1.0) -> Array:
    """How far production lowers the minimum stress, in MPa: biot (1 - 2 nu) / (1 - nu) times the drop in pressure.

    It follows from `huang_stress` at a constant overburden, so it is for a wide, thin reservoir.
    """
    return biot * (1 - 2 * poisson) / (1 - poisson) * pressure_drop
