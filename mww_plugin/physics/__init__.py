"""The equations of the product, as pure functions on arrays.

Stress, strength and moduli are in MPa with compression positive, depth in m, density in g/cm3, velocity in m/s,
slowness in us/ft and angles in degrees. A missing value is NaN, and stays NaN.

Sv is the overburden, SH and Sh are the horizontal stresses, P is the pore pressure and Ph the hydrostatic one.
Numbered equations are those of the GSM paper (Chen et al., 2025, doi 10.3390/pr13072255). docs/physics.md says what
each of the other sources was checked against.
"""

from mww_plugin.physics import (
    elastic,
    lithology,
    overburden,
    pore_pressure,
    seismic_velocity,
    strength,
    stress,
    vertical_well,
    wall,
    window,
)

__all__ = [
    "elastic",
    "lithology",
    "overburden",
    "pore_pressure",
    "seismic_velocity",
    "strength",
    "stress",
    "vertical_well",
    "wall",
    "window",
]
