"""Pore pressure in shale from its lag behind normal compaction (equations 1 to 4)."""

import numpy as np

from mww_plugin.physics.arrays import Array

BOWERS_V0 = 1524.0


def velocity(sonic: Array) -> Array:
    """V = 304800 / dt, in m/s from us/ft. The same division turns a velocity back into a slowness."""
    return 304800.0 / sonic


def normal_sonic(burial: Array, *, mudline: Array | float, matrix: Array | float, decay: Array | float) -> Array:
    """Slowness in us/ft of normally compacted shale: dt = matrix + (mudline - matrix) exp(-decay burial).

    `burial` is in m below the mudline, and `decay` per metre. This is the normal trend of equation 2, in a form that
    never passes the matrix. Fit it only to shale that is known to be normally pressured.
    """
    return matrix + (mudline - matrix) * np.exp(-decay * burial)


def normal_resistivity(burial: Array, *, mudline: Array | float, growth: Array | float) -> Array:
    """Resistivity in ohm.m of normally compacted shale: R = mudline exp(growth burial), with burial in m.

    It holds only as far as the brine's salinity and temperature change steadily with depth.
    """
    return mudline * np.exp(growth * burial)


def eaton_pore_pressure(overburden: Array, hydrostatic: Array, ratio: Array, *, exponent: Array | float) -> Array:
    """Pore pressure in shale by Eaton's method: P = Sv - (Sv - Ph) ratio^exponent, in MPa (equations 1 and 2).

    `ratio` is normal over observed slowness, with an exponent near 3, or observed over normal resistivity, near 1.2.
    It reads low where the rock has been unloaded, unless the exponent is raised, and says nothing of sand or
    carbonate.
    """
    return overburden - (overburden - hydrostatic) * ratio**exponent


def tapered_eaton_share(lag: Array, *, exponent: Array | float, taper: Array | float) -> Array:
    """The share of the normal effective stress that is left: (1 - taper exponent lag)^(1 / taper), at least 0.

    `lag` is ln(dt / dt_normal) in shale. The form is the project's own. It tends to Eaton's power law as `taper` goes
    to 0. But real rock keeps a finite velocity at zero stress, which Eaton's law reaches only at infinite slowness,
    so that it reads low in hard overpressure.
    """
    return np.maximum(1 - taper * exponent * lag, 0.0) ** (1 / taper)


def tapered_eaton_lag(share: Array, *, exponent: Array | float, taper: Array | float) -> Array:
    """The inverse of `tapered_eaton_share`: lag = (1 - share^taper) / (taper exponent)."""
    return (1 - share**taper) / (taper * exponent)


def bowers_a_metric(a_field: Array | float, b: Array | float) -> Array:
    """Bowers' A for m/s and MPa, from the published one for ft/s and psi: 0.3048 * 145.0377^B * A."""
    return np.asarray(0.3048 * 145.0377**b * a_field)


def bowers_loading_stress(speed: Array, *, a: Array | float, b: Array | float, v0: Array | float = BOWERS_V0) -> Array:
    """Effective stress in MPa in shale on Bowers' loading curve: s = ((V - V0) / A)^(1 / B) (equation 3).

    Velocities are in m/s, but `a` is as published, for ft/s and psi. There is no answer at or under `v0`. A and B
    must be fitted as a pair: their usual ranges span 1 sg of pore pressure.
    """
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
    """Pore pressure in MPa in shale by Bowers' method: P = Sv - s (equations 1, 3 and 4).

    s is `bowers_loading_stress`. Rock that is slower than `vmax`, in m/s, has been unloaded, and has the stress smax
    (s / smax)^u, where smax is the loading stress at `vmax`. A `vmax` of NaN or a `u` of 1 means no unloading.
    """
    loading = bowers_loading_stress(speed, a=a, b=b, v0=v0)
    peak = bowers_loading_stress(np.asarray(vmax), a=a, b=b, v0=v0)
    return overburden - np.where(speed < vmax, peak * (loading / peak) ** u, loading)


def bowers_velocity(
    stress: Array, *, a: Array | float, b: Array | float, v0: Array | float, vmax: Array | float, u: Array | float
) -> Array:
    """The velocity in m/s at an effective stress in MPa: V = V0 + A s^B, the inverse of `bowers_pore_pressure`."""
    peak = bowers_loading_stress(np.asarray(vmax), a=a, b=b, v0=v0)
    return v0 + bowers_a_metric(a, b) * np.where(stress < peak, peak * (stress / peak) ** (1 / u), stress) ** b


def athy_sonic(stress: Array, *, mudline: Array | float, matrix: Array | float, stress_scale: Array | float) -> Array:
    """Slowness of shale at an effective stress in MPa: dt = dt_matrix + (dt_mudline - dt_matrix) exp(-s / s0).

    It follows from porosity that falls exponentially with effective stress (Athy's law), and slowness that is linear
    in porosity. It holds for shale on its loading curve.
    """
    return np.asarray(matrix + (mudline - matrix) * np.exp(-stress / stress_scale))


def athy_stress(sonic: Array, *, mudline: Array | float, matrix: Array | float, stress_scale: Array | float) -> Array:
    """The inverse of `athy_sonic`, held between no stress and five times `stress_scale`."""
    return np.asarray(-stress_scale * np.log(np.clip((sonic - matrix) / (mudline - matrix), np.exp(-5), 1.0)))


def overpressure_ratio(pressure: Array, overburden: Array, hydrostatic: Array) -> Array:
    """(P - Ph) / (Sv - Ph): 0 at hydrostatic and 1 at the overburden. Pressure travels between wells in this form."""
    return (pressure - hydrostatic) / np.maximum(overburden - hydrostatic, 1e-6)


def pressure_from_ratio(ratio: Array, overburden: Array, hydrostatic: Array) -> Array:
    """P = Ph + ratio (Sv - Ph), in MPa: the inverse of `overpressure_ratio`."""
    return hydrostatic + ratio * (overburden - hydrostatic)
