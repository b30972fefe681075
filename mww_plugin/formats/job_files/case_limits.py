"""Values that no well can have, in a table of the CNN's parameters, and the mistake that likely made them."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from mww_plugin.common.units import FOOT, PPG, PSI
from mww_plugin.physics.arrays import Array
from mww_plugin.physics.overburden import GRAVITY

_SHALLOW = 300.0  # above this, the air gap can make any gradient small
_IN_SG = "a gradient in sg, not a pressure"


class _Limit(NamedTuple):
    """`mistakes` holds the factor that undoes each. A stress is judged as a gradient, in sg."""

    lowest: float
    highest: float
    mistakes: Mapping[str, float]
    gradient: bool = False


_PRESSURES = {"is in Pa": 1e-6, "is in kPa": 1e-3, "is in psi": PSI, "is in bar": 0.1, "is in GPa": 1e3}
_WEIGHT = {"is in ppg": PPG, "is in kg/m3": 1e-3, "is in psi/ft": PSI / FOOT / GRAVITY}
_LIMITS = {
    "tvd_m": _Limit(1, 20_000, {"is in feet": FOOT, "is an elevation": -1, "is in cm": 0.01}),
    "sv_mpa": _Limit(0.85, 4.5, {**_PRESSURES, "is right, and the depth is in feet": 1 / FOOT}, True),
    "shmax_mpa": _Limit(0.4, 10, _PRESSURES, True),
    "shmin_mpa": _Limit(0.4, 7, _PRESSURES, True),
    "pore_mpa": _Limit(0.1, 4.5, _PRESSURES, True),
    "ucs_mpa": _Limit(0, 700, {"is in psi or kPa": PSI, "is in Pa": 1e-6}),
    "mud_weight_sg": _Limit(0.7, 3.2, _WEIGHT),
    "friction_deg": _Limit(2, 80, {"is in radians, or is a coefficient of friction": 180 / np.pi}),
    "poisson": _Limit(0, 0.5, {"is in percent": 0.01}),
    "inclination_deg": _Limit(0, 180, {}),
    "salinity_mg_l": _Limit(0, 1_000_000, {}),
    "yield_point_pa": _Limit(0, 200, {"is in mPa": 1e-3}),
    "rop_m_h": _Limit(0, 1000, {}),
    "collapse_sg": _Limit(0, 8, _WEIGHT),
    "safety_factor": _Limit(0, 1e6, {}),
}


def first_impossible(name: str, values: Array, tvd: Array) -> tuple[int, str] | None:
    """The first row whose metric value cannot be true, and what to say of it."""
    limit = _LIMITS[name]
    # Without a depth, a stress is still refused if no depth could explain it.
    per_sg = GRAVITY * np.where(np.isnan(tvd), _LIMITS["tvd_m"].highest, tvd) if limit.gradient else np.ones(len(tvd))
    judged = values / per_sg
    lowest = np.where((tvd > _SHALLOW) | (not limit.gradient), limit.lowest, 0.0)
    outside = (judged < lowest) | (judged > limit.highest)
    # A depleted sand can have so low a gradient, but a value that also reads as sg is far likelier a slip.
    in_sg = limit.gradient & (tvd > _SHALLOW) & (values >= 0.8) & (values <= 2.6) & (judged < 0.4)
    wrong = np.flatnonzero(outside | in_sg)
    if not len(wrong):
        return None
    row = int(wrong[0])
    if not outside[row]:
        return row, f"would be only {judged[row]:.3g} sg at that depth. It is probably {_IN_SG}. Convert it."
    mistakes = dict(limit.mistakes)
    said = f"is outside {limit.lowest:g} to {limit.highest:g}"
    if limit.gradient:
        mistakes[f"is {_IN_SG}"] = per_sg[row]
        said = f"would be {judged[row]:.3g} sg at that depth, which {said}"
    usual = 1.8 if limit.gradient else (limit.lowest + limit.highest) / 4
    cures = {cause: judged[row] * factor for cause, factor in mistakes.items()}
    likely = [cause for cause, value in cures.items() if limit.lowest <= value <= limit.highest and value > 0]
    cause = min(likely, key=lambda each: abs(np.log(cures[each] / usual)), default=None)
    advice = f"It probably {cause}. Convert it." if cause else "Check it and its unit."
    return row, f"{said}. {advice.replace('It probably is', 'It is probably')}"
