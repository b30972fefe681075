"""The settings that put a well's normal trend through two points."""

from collections.abc import Sequence

import numpy as np

from mww_plugin.block.rock import Rock
from mww_plugin.block.settings import Parameters
from mww_plugin.calibration.pore.log_methods import LOG_METHODS
from mww_plugin.calibration.pore.log_pressure import LogPressure, own_law
from mww_plugin.common.errors import InputError
from mww_plugin.physics import pore_pressure as pp

_LIMITS = {name: each.get("anyOf", [each])[0] for name, each in Parameters.model_json_schema()["properties"].items()}


def trend_law(rock: Rock, log: str) -> str:
    """The law whose trend is shown on the `sonic` or the `resistivity` log: the well's own, or else Eaton's."""
    law = own_law(rock.rows) or rock.rows.settings.block.pore_method
    return law if law in LOG_METHODS.keys() - {"athy"} and LOG_METHODS[law].log == log else f"eaton_{log}"


def trend_through(logs: LogPressure, rock: Rock, log: str, points: Sequence[Sequence[float]]) -> dict[str, float | str]:
    """`points` are two pairs of a measured depth and the log's normal value there, in us/ft or ohm.m.

    Each trend is straight in some pair of axes: ln(dt - matrix) or ln R against burial, and for Bowers ln(V - V0)
    against ln stress. A slope or an intercept past its setting's limit stops there.
    """
    law = trend_law(rock, log)
    values = logs.law_on(rock, law)[1]
    md, reading = np.transpose(points)
    at = rock.rows.index(md)
    burial = values["burial"][at] / 1000
    if np.ptp(burial) < 0.001:
        raise InputError("A trend needs two points at different vertical depths.")

    def line(x: np.ndarray, y: np.ndarray, slope_name: str, sign: int = 1) -> tuple[float, float]:
        slope = _limited(slope_name, sign * np.diff(y)[0] / np.diff(x)[0])
        return slope, float(np.exp(np.mean(y - sign * slope * x)))

    if log == "resistivity":
        growth, mudline = line(burial, np.log(reading), "resistivity_growth_per_km")
        found = {"resistivity_mudline_ohm_m": mudline, "resistivity_growth_per_km": growth}
    elif law.startswith("bowers"):
        stress = np.maximum(values["overburden"] - values["hydrostatic"], 1e-6)[at]
        gain = np.maximum(pp.velocity(reading) - values["bowers_v0_m_s"][at], 1.0)
        b, a = line(np.log(stress), np.log(gain), "bowers_b")
        found = {"bowers_a": a / float(pp.bowers_a_metric(1.0, b)), "bowers_b": b}
    else:
        matrix = _limited("sonic_matrix_us_ft", min(values["sonic_matrix_us_ft"][at].min(), 0.9 * reading.min()))
        decay, above = line(burial, np.log(np.maximum(reading - matrix, 1.0)), "sonic_decay_per_km", -1)
        found = {"sonic_mudline_us_ft": matrix + above, "sonic_matrix_us_ft": matrix, "sonic_decay_per_km": decay}
    return {"pore_method": law} | {name: _limited(name, value) for name, value in found.items()}


def _limited(name: str, value: float) -> float:
    return float(f"{np.clip(value, _LIMITS[name]['minimum'], _LIMITS[name]['maximum']):.4g}")
