"""Pore pressure in shale from its lag behind normal compaction (equations 1 to 4)."""

import numpy as np

from mww_plugin.physics.arrays import Array

BOWERS_V0 = 1524.0


def velocity(sonic: Array) -> Array:
    """m/s from us/ft. The same division turns a velocity back into a slowness."""
    return 304800.0 / sonic


def normal_sonic(burial: Array, *, mudline: Array | float, matrix: Array | float, decay: Array | float) -> Array:
    """Slowness of normally compacted shale at a depth below the mudline; `decay` is per metre."""
    return matrix + (mudline - matrix) * np.exp(-decay * burial)


def normal_resistivity(burial: Array, *, mudline: Array | float, growth: Array | float) -> Array:
    """Resistivity of normally compacted shale: ln R grows by `growth` per metre."""
    return mudline * np.exp(growth * burial)


def eaton_pore_pressure(overburden: Array, hydrostatic: Array, ratio: Array, *, exponent: Array | float) -> Array:
    """Equations 1 and 2 (Eaton). Reads low where the rock has been unloaded, unless the exponent is raised.

    `ratio` is normal over observed slowness, with an exponent near 3, or observed over normal resistivity, near 1.2.
    """
    return overburden - (overburden - hydrostatic) * ratio**exponent


def tapered_eaton_share(lag: Array, *, exponent: Array | float, taper: Array | float) -> Array:
    """The share of the normal effective stress that is left at a lag of ln(dt / dt_normal).

    It starts as Eaton's power law, to which it tends as `taper` goes to 0. But real rock keeps a finite velocity at
    zero stress, which Eaton's law reaches only at infinite slowness, so that it reads low in hard overpressure.
    """
    return np.maximum(1 - taper * exponent * lag, 0.0) ** (1 / taper)


def tapered_eaton_lag(share: Array, *, exponent: Array | float, taper: Array | float) -> Array:
    """The inverse of `tapered_eaton_share`."""
    return (1 - share**taper) / (taper * exponent)


def bowers_a_metric(a_field: Array | float, b: Array | float) -> Array:
    """Bowers' A for m/s and MPa, from the published one for ft/s and psi. It is not dimensionless."""
    return np.asarray(0.3048 * 145.0377**b * a_field)


def bowers_loading_stress(speed: Array, *, a: Array | float, b: Array | float, v0: Array | float = BOWERS_V0) -> Array:
    """Equation 3: effective stress on the loading curve, with `a` for ft/s and psi. No answer at or under `v0`."""
    return (np.where(speed > v0, speed - v0, np.nan) / bowers_a_metric(a, b)) ** (1 / b)


def bowers_pore_pressure(
    overburden: Array,
    speed: Array,
    *,
    a: Array | float,
    b: Array | float,
    v0: Array | float = BOWERS_V0,
    vmax: Array | float = np.nan,
    u: Array | float = 1.0,
) -> Array:
    """Equations 1, 3 and 4 (Bowers). Rock slower than `vmax` is on the unloading curve; NaN means not unloaded."""
    loading = bowers_loading_stress(speed, a=a, b=b, v0=v0)
    peak = bowers_loading_stress(np.asarray(vmax), a=a, b=b, v0=v0)
    return overburden - np.where(speed < vmax, peak * (loading / peak) ** u, loading)


def bowers_velocity(
    stress: Array, *, a: Array | float, b: Array | float, v0: Array | float, vmax: Array | float, u: Array | float
) -> Array:
    """The velocity at an effective stress: the inverse of `bowers_pore_pressure`."""
    peak = bowers_loading_stress(np.asarray(vmax), a=a, b=b, v0=v0)
    return v0 + bowers_a_metric(a, b) * np.where(stress < peak, peak * (stress / peak) ** (1 / u), stress) ** b


def overpressure_ratio(pressure: Array, overburden: Array, hydrostatic: Array) -> Array:
    """(P - Ph) / (Sv - Ph): 0 at hydrostatic and 1 at the overburden. Pressure travels between wells in this form."""
    return (pressure - hydrostatic) / np.maximum(overburden - hydrostatic, 1e-6)


def pressure_from_ratio(ratio: Array, overburden: Array, hydrostatic: Array) -> Array:
    return hydrostatic + ratio * (overburden - hydrostatic)
