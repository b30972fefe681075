"""The paper's closed forms for the wall of a vertical well (equations 5 and 6)."""

from mww_plugin.physics.arrays import Array
from mww_plugin.physics.strength import friction_slope


def hoop_collapse_pressure(
    shmax: Array, shmin: Array, pore: Array, ucs: Array, friction: Array, *, eta: Array | float = 1.0
) -> Array:
    """Collapse pressure in MPa: Pw = (eta (3 SH - Sh) - UCS + P (q - 1)) / (q + eta) (equation 5).

    q is `friction_slope`, and `pore` is already times its coefficient. It is Mohr-Coulomb between the hoop and the
    radial stress of a vertical well, so it is too low where the axial stress is the largest.
    """
    slope = friction_slope(friction)
    return (eta * (3 * shmax - shmin) - ucs + pore * (slope - 1)) / (slope + eta)


def vertical_breakdown_pressure(shmax: Array, shmin: Array, pore: Array, tensile: Array | float) -> Array:
    """The pressure in MPa at which a vertical well's sealed wall cracks: Pf = 3 Sh - SH - P + T.

    This is equation 6, corrected, in terms of the stresses that `poroelastic_stresses` gives for xi1 and xi2. As
    printed it lacks a factor 2 on xi2, has 1 + nu for 1 - nu, and gives the pore pressure the wrong sign.
    """
    return 3 * shmin - shmax - pore + tensile
