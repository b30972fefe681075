"""Rock strength from logs (equations 12, 14 and 15, and published correlations)."""

from collections.abc import Callable

import numpy as np

from mww_plugin.physics.arrays import Array
from mww_plugin.physics.elastic import RockLogs, density_porosity

# Unconfined strength in MPa from the compressional velocity in km/s: the choices of the setting `ucs_method`.
UCS_CORRELATIONS: dict[str, Callable[[Array], Array]] = {
    "horsrud": lambda v: 0.77 * v**2.93,  # soft North Sea shale, under 3.5 km/s (Horsrud, 2001)
    "lal": lambda v: 10 * (v - 1),  # porous Tertiary shale, over 1 km/s (Lal, 1999)
    "chang": lambda v: 1.35 * v**2.6,  # shale, worldwide (Chang et al., 2006)
    "chang_gulf": lambda v: 0.43 * v**3.2,  # young Gulf of Mexico shale (the same)
    "mcnally": lambda v: 1200 * np.exp(-0.036 * 304.8 / v),  # fine sandstone (McNally, 1987)
    "zhang": lambda v: 0.68 * v**2.5,  # weak sandstone (Zhang)
    "militzer": lambda v: (7682 * v / 304.8) ** 1.82 / 145,  # carbonate, not chalk (Militzer and Stoll, 1973)
}


def correlated_ucs(name: str, speed: Array) -> Array:
    """Unconfined strength in MPa from the velocity in m/s, by one of `UCS_CORRELATIONS`.

    Each is a fit to the cores of one region, so it is a starting point until local cores or hole correct it.
    """
    return UCS_CORRELATIONS[name](speed / 1000)


def shale_ucs(speed: Array) -> Array:
    """Unconfined strength of shale in MPa: `horsrud` up to 3,500 m/s, `chang` from 4,000, and a blend between.

    The join is the project's own, and keeps the soft-shale fit within its range.
    """
    hard = np.clip((speed - 3500) / 500, 0.0, 1.0)
    return (1 - hard) * correlated_ucs("horsrud", speed) + hard * correlated_ucs("chang", speed)


def sand_ucs(speed: Array) -> Array:
    """Unconfined strength of sand in MPa, from m/s: the greater of `mcnally` and `zhang`.

    The floor is the project's own, since McNally's fit falls towards nothing in loose sand.
    """
    return np.maximum(correlated_ucs("mcnally", speed), correlated_ucs("zhang", speed))


def lal_friction(speed: Array) -> Array:
    """Friction angle of shale in degrees: sin(phi) = (Vp - 1000) / (Vp + 1000), for Vp over 1,000 m/s (Lal, 1999)."""
    return np.degrees(np.arcsin((speed - 1000) / (speed + 1000)))


def plumb_friction(porosity: Array, clay: Array) -> Array:
    """Friction angle of clastic rock in degrees: phi = 26.5 - 37.4 x + 62.1 x^2 (Plumb).

    x = 1 - porosity - clay is the grains' share of the volume, from 0 to 1, so that phi lies from 21 to 51.
    """
    grains = np.clip(1 - porosity - clay, 0.0, 1.0)
    return 26.5 - 37.4 * grains + 62.1 * grains**2


# Choices of the setting `friction_method`.
FRICTION_CORRELATIONS: dict[str, Callable[[RockLogs], Array]] = {
    "lal": lambda rock: lal_friction(rock.speed),
    "plumb": lambda rock: plumb_friction(density_porosity(rock.density), rock.clay),
}


def friction_slope(friction: Array) -> Array:
    """q = (1 + sin phi) / (1 - sin phi), the slope of Mohr-Coulomb's s1 = UCS + q s3, for phi in degrees."""
    sine = np.sin(np.radians(friction))
    return (1 + sine) / (1 - sine)


def ucs_from_cohesion(cohesion: Array, friction: Array) -> Array:
    """Unconfined strength by Mohr-Coulomb: UCS = 2 C sqrt(q), in the cohesion's unit. q is `friction_slope`."""
    return 2 * cohesion * np.sqrt(friction_slope(friction))


def paper_ucs(dynamic_youngs: Array, clay: Array) -> Array:
    """Unconfined strength in MPa: (0.0045 + 0.0035 Vcl) E, the numerator of equation 12.

    With the dynamic modulus, as the paper has it, this is 3 to 5 times Horsrud's strength in shale.
    """
    return (0.0045 + 0.0035 * clay) * dynamic_youngs


def paper_tensile_strength(dynamic_youngs: Array, clay: Array, *, ratio: Array | float = 12.0) -> Array:
    """Tensile strength in MPa: `paper_ucs` over `ratio`, which is usually from 8 to 15 (equation 12)."""
    return paper_ucs(dynamic_youngs, clay) / ratio


def paper_cohesion(speed: Array, density: Array, poisson: Array, clay: Array, *, a: Array | float = 5.44e-3) -> Array:
    """Cohesion in MPa: C = a (1 - 2 nu) ((1 + nu) / (1 - nu))^2 rho^2 Vp^4 (1 + 0.78 Vcl) (equation 14).

    `speed` is in m/s, but `a` is for g/cm3 and km/s. nu is the dynamic Poisson's ratio. It is too weak in soft shale,
    and can be optimistic in hard rock.
    """
    elastic = (1 - 2 * poisson) * ((1 + poisson) / (1 - poisson)) ** 2
    return a * elastic * density**2 * (speed / 1000) ** 4 * (1 + 0.78 * clay)


def paper_friction(
    cohesion: Array,
    *,
    a1: Array | float = 2.654,
    b1: Array | float = 20.0,
    a2: Array | float = 58.93,
    b2: Array | float = 1.785,
) -> Array:
    """Friction angle in degrees: phi = a1 log10(M + sqrt(M^2 + 1)) + b1, with M = a2 - b2 C (equation 15).

    The paper gives no coefficients. With these, it is near 25 up to a cohesion of 30 MPa, and falls 4 degrees by 34.
    """
    return a1 * np.arcsinh(a2 - b2 * cohesion) / np.log(10) + b1
