"""Rock strength from logs (equations 12, 14 and 15, and published correlations)."""

from collections.abc import Callable

import numpy as np

from mww_plugin.physics.arrays import Array
from mww_plugin.physics.elastic import RockLogs, density_porosity

# Unconfined strength in MPa from the compressional velocity in km/s.
UCS_CORRELATIONS: dict[str, Callable[[Array], Array]] = {
    "horsrud": lambda v: 0.77 * v**2.93,  # soft North Sea shale, under 3.5 km/s
    "lal": lambda v: 10 * (v - 1),  # porous Tertiary shale
    "chang": lambda v: 1.35 * v**2.6,  # shale, worldwide
    "chang_gulf": lambda v: 0.43 * v**3.2,  # young Gulf of Mexico shale
    "mcnally": lambda v: 1200 * np.exp(-0.036 * 304.8 / v),  # fine sandstone
    "zhang": lambda v: 0.68 * v**2.5,  # weak sandstone
    "militzer": lambda v: (7682 * v / 304.8) ** 1.82 / 145,  # carbonate, but not porous chalk
}


def correlated_ucs(name: str, speed: Array) -> Array:
    return UCS_CORRELATIONS[name](speed / 1000)


def shale_ucs(speed: Array) -> Array:
    """Horsrud's soft shale, passing between 3,500 and 4,000 m/s into Chang's worldwide fit."""
    hard = np.clip((speed - 3500) / 500, 0.0, 1.0)
    return (1 - hard) * correlated_ucs("horsrud", speed) + hard * correlated_ucs("chang", speed)


def sand_ucs(speed: Array) -> Array:
    """McNally's sandstone, which falls towards nothing in loose sand, so Zhang's weak sandstone is its floor."""
    return np.maximum(correlated_ucs("mcnally", speed), correlated_ucs("zhang", speed))


def lal_friction(speed: Array) -> Array:
    return np.degrees(np.arcsin((speed - 1000) / (speed + 1000)))


def plumb_friction(porosity: Array, clay: Array) -> Array:
    grains = np.clip(1 - porosity - clay, 0.0, 1.0)
    return 26.5 - 37.4 * grains + 62.1 * grains**2


# Choices of the setting `friction_method`.
FRICTION_CORRELATIONS: dict[str, Callable[[RockLogs], Array]] = {
    "lal": lambda rock: lal_friction(rock.speed),
    "plumb": lambda rock: plumb_friction(density_porosity(rock.density), rock.clay),
}


def friction_slope(friction: Array) -> Array:
    """q in s1 = UCS + q s3."""
    sine = np.sin(np.radians(friction))
    return (1 + sine) / (1 - sine)


def ucs_from_cohesion(cohesion: Array, friction: Array) -> Array:
    return 2 * cohesion * np.sqrt(friction_slope(friction))


def paper_ucs(dynamic_youngs: Array, clay: Array) -> Array:
    """The numerator of equation 12. With the dynamic modulus it is 3 to 5 times Horsrud's strength."""
    return (0.0045 + 0.0035 * clay) * dynamic_youngs


def paper_tensile_strength(dynamic_youngs: Array, clay: Array, *, ratio: Array | float = 12.0) -> Array:
    """Equation 12."""
    return paper_ucs(dynamic_youngs, clay) / ratio


def paper_cohesion(speed: Array, density: Array, poisson: Array, clay: Array, *, a: Array | float = 5.44e-3) -> Array:
    """Equation 14, with `a` for g/cm3, km/s and MPa. Too weak in soft shale, and can be optimistic in hard rock."""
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
    """Equation 15. It is nearly flat, then falls 4 degrees between 30 and 34 MPa of cohesion."""
    return a1 * np.arcsinh(a2 - b2 * cohesion) / np.log(10) + b1
