"""The ways of reading pore pressure from shale, each as a pair: pressure from the log, and the log from pressure.

Coefficients are named as the settings that pin them. Fitting uses the second direction, because noise in the log
would otherwise flatten the fitted response and hide pressures above those that the offsets met.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from mww_plugin.block.rock import Rock
from mww_plugin.calibration import constants
from mww_plugin.physics import pore_pressure as pp
from mww_plugin.physics.arrays import Array, running_mean

# Values by name, each one number or one for each sample: the coefficients, and the state of the shale.
Values = Mapping[str, Any]


@dataclass(frozen=True)
class Coefficient:
    """`uncertainty` is how far it is expected to lie from `usual`, as ln. Some move only if pressures were measured."""

    usual: float
    uncertainty: float
    lowest: float
    highest: float
    needs_tests: bool = False
    for_unloading: bool = False


@dataclass(frozen=True)
class LogMethod:
    """`reading` turns the log into a number that rises with pressure, and `expected` gives it for a pressure."""

    log: str
    coefficients: Mapping[str, Coefficient]
    expected: Callable[[Values, Array], Array]
    pressure: Callable[[Values, Array], Array]

    def normal_log(self, shale: Values) -> Array:
        """The normal trend, in the log's own unit: its value at hydrostatic pressure, before any unit's shift."""
        return np.exp(
            self.expected({**shale, "unloaded": 0.0}, shale["hydrostatic"]) * (1 if self.log == "sonic" else -1)
        )

    def reading(self, shale: Values) -> Array:
        """Less what the unit and its clay content add by nature."""
        slowness = np.log(shale[self.log]) * (1 if self.log == "sonic" else -1)
        return (
            slowness
            - shale["shale_shift"]
            - shale["clay_effect"] * (shale["gamma_index"] - constants.USUAL_SHALE_INDEX)
        )


def shale_state(rock: Rock) -> dict[str, Array]:
    rows, sonic = rock.rows, rock.in_shale("sonic")
    # The fastest shale that the well has met so far.
    fastest = np.fmax.accumulate(running_mean(pp.velocity(sonic), 151))
    return {
        "burial": rows.burial + rows.settings.block.eroded_m,
        "overburden": rock.overburden,
        "hydrostatic": rows.hydrostatic,
        "sonic": sonic,
        "resistivity": rock.in_shale("resistivity"),
        "gamma_index": np.nan_to_num(rock.in_shale("gamma_index"), nan=constants.USUAL_SHALE_INDEX),
        "bowers_v0_m_s": rows.setting("bowers_v0_m_s"),
        "bowers_vmax_m_s": rows.setting("bowers_vmax_m_s"),
        "fastest": fastest,
    }


def sonic_trend(v: Values) -> Array:
    return pp.normal_sonic(
        v["burial"],
        mudline=v["sonic_mudline_us_ft"],
        matrix=v["sonic_matrix_us_ft"],
        decay=v["sonic_decay_per_km"] / 1000,
    )


def _resistivity_trend(v: Values) -> Array:
    growth = v["resistivity_growth_per_km"] / 1000
    return pp.normal_resistivity(v["burial"], mudline=v["resistivity_mudline_ohm_m"], growth=growth)


def _eaton(
    log: str,
    coefficients: Mapping[str, Coefficient],
    normal: Callable[[Values], Array],
    exponent: Callable[[Values], Array],
) -> LogMethod:
    def expected(v: Values, pressure: Array) -> Array:
        return normal(v) - np.log1p(-pp.overpressure_ratio(pressure, v["overburden"], v["hydrostatic"])) / exponent(v)

    def pressure(v: Values, reading: Array) -> Array:
        return pp.eaton_pore_pressure(
            v["overburden"], v["hydrostatic"], np.exp(normal(v) - reading), exponent=exponent(v)
        )

    return LogMethod(log, coefficients, expected, pressure)


def _sonic_exponent(v: Values) -> Array:
    return np.asarray(v["eaton_exponent"] * (v["eaton_unloading_exponent"] / v["eaton_exponent"]) ** v["unloaded"])


def _taper(v: Values) -> Array:
    """Unloaded rock only rebounds, which is elastic, so there slowness follows stress in a nearly straight line."""
    return np.asarray(v["eaton_taper"] + (constants.UNLOADED_TAPER - v["eaton_taper"]) * v["unloaded"])


def _tapered_expected(v: Values, pressure: Array) -> Array:
    share = 1 - pp.overpressure_ratio(pressure, v["overburden"], v["hydrostatic"])
    return np.log(sonic_trend(v)) + pp.tapered_eaton_lag(share, exponent=_sonic_exponent(v), taper=_taper(v))


def _tapered_pressure(v: Values, reading: Array) -> Array:
    share = pp.tapered_eaton_share(reading - np.log(sonic_trend(v)), exponent=_sonic_exponent(v), taper=_taper(v))
    return pp.pressure_from_ratio(1 - share, v["overburden"], v["hydrostatic"])


_BOWERS_U = Coefficient(3.13, 0.6, 1, 12, needs_tests=True, for_unloading=True)


def _rebound(v: Values) -> Array:
    """Bowers' U, which is 1 on the loading curve."""
    return np.asarray(v["bowers_u"] ** v["unloaded"])


def _athy_curve(v: Values) -> dict[str, Array]:
    return {
        "mudline": v["sonic_mudline_us_ft"],
        "matrix": v["sonic_matrix_us_ft"],
        "stress_scale": v["athy_stress_mpa"],
    }


def _athy_expected(v: Values, pressure: Array) -> Array:
    normal = np.maximum(v["overburden"] - v["hydrostatic"], 1e-6)
    share = np.maximum(v["overburden"] - pressure, 1e-6) / normal
    return np.log(pp.athy_sonic(normal * np.maximum(share, share ** (1 / _rebound(v))), **_athy_curve(v)))


def _athy_pressure(v: Values, reading: Array) -> Array:
    normal = np.maximum(v["overburden"] - v["hydrostatic"], 1e-6)
    share = pp.athy_stress(np.exp(reading), **_athy_curve(v)) / normal
    return np.asarray(v["overburden"] - normal * np.minimum(share, share ** _rebound(v)))


def _bowers(peak_velocity: Callable[[Values], Array]) -> LogMethod:
    def curve(v: Values) -> dict[str, Array]:
        pinned = v["bowers_vmax_m_s"]
        vmax = np.where(v["unloaded"], np.where(np.isnan(pinned), peak_velocity(v), pinned), np.nan)
        return {"a": v["bowers_a"], "b": v["bowers_b"], "v0": v["bowers_v0_m_s"], "u": _rebound(v), "vmax": vmax}

    return LogMethod(
        "sonic",
        {
            "bowers_a": Coefficient(14, 1.5, 0.5, 300),
            "bowers_b": Coefficient(0.724, 0.2, 0.4, 1.2),
            "bowers_u": _BOWERS_U,
        },
        lambda v, pressure: np.log(pp.velocity(pp.bowers_velocity(v["overburden"] - pressure, **curve(v)))),
        lambda v, reading: pp.bowers_pore_pressure(v["overburden"], pp.velocity(np.exp(reading)), **curve(v)),
    )


def _normal_velocity(v: Values) -> Array:
    stress = np.maximum(v["overburden"] - v["hydrostatic"], 1e-6)
    return pp.bowers_velocity(stress, a=v["bowers_a"], b=v["bowers_b"], v0=v["bowers_v0_m_s"], vmax=np.nan, u=1.0)


SONIC_TREND = {
    "sonic_mudline_us_ft": Coefficient(195, 0.15, 100, 230),
    "sonic_matrix_us_ft": Coefficient(60, 0.08, 50, 72),
    "sonic_decay_per_km": Coefficient(0.5, 0.6, 0.1, 2.5),
}

# The coefficients that place a law's normal trend. The slowness of the matrix is only its limit at great depth.
TREND = {
    *("sonic_mudline_us_ft", "sonic_decay_per_km", "resistivity_mudline_ohm_m", "resistivity_growth_per_km"),
    *("bowers_a", "bowers_b", "athy_stress_mpa"),
}

_EATON_SONIC = SONIC_TREND | {
    "eaton_exponent": Coefficient(3, 0.6, 1, 12, needs_tests=True),
    "eaton_unloading_exponent": Coefficient(5, 0.6, 1, 20, needs_tests=True, for_unloading=True),
}

LOG_METHODS = {
    "eaton_sonic": _eaton("sonic", _EATON_SONIC, lambda v: np.log(sonic_trend(v)), _sonic_exponent),
    "eaton_tapered": LogMethod(
        "sonic",
        _EATON_SONIC | {"eaton_taper": Coefficient(0.3, 0.7, 0.02, 1.5, needs_tests=True)},
        _tapered_expected,
        _tapered_pressure,
    ),
    # Unloading began where the velocity reverses, or else after the rock was fully compacted at its present depth.
    "bowers": _bowers(lambda v: v["fastest"]),
    "bowers_compacted": _bowers(_normal_velocity),
    "athy": LogMethod(
        "sonic",
        {
            **{name: SONIC_TREND[name] for name in ("sonic_mudline_us_ft", "sonic_matrix_us_ft")},
            "athy_stress_mpa": Coefficient(22, 0.6, 4, 120),
            "bowers_u": _BOWERS_U,
        },
        _athy_expected,
        _athy_pressure,
    ),
    "eaton_resistivity": _eaton(
        "resistivity",
        {
            "resistivity_mudline_ohm_m": Coefficient(0.8, 1.5, 0.05, 100),
            "resistivity_growth_per_km": Coefficient(0.3, 1.0, 0.01, 3),
            "resistivity_exponent": Coefficient(1.2, 0.5, 0.3, 4, needs_tests=True),
        },
        lambda v: -np.log(_resistivity_trend(v)),
        lambda v: v["resistivity_exponent"],
    ),
}
