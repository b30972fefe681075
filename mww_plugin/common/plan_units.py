"""How a plan's volumes, mud weights and chances are shown."""

from __future__ import annotations

import math

from mww_plugin.common.units import FIELD, Unit, UnitSystem

_CUBIC_METRES, _BARRELS = Unit("m3", "m³", 1.0, 1), Unit("bbl", "bbl", 0.158987294928, 1)


def volume_unit(units: UnitSystem) -> Unit:
    return _BARRELS if units is FIELD else _CUBIC_METRES


def mud_number(weight: float, units: UnitSystem) -> str:
    """With every digit that was judged: a weight rounded to 0.1 ppg could lie outside its margin."""
    if units is FIELD:
        return f"{units.weight.convert(weight):.2f}"
    return f"{weight:.3f}".removesuffix("0")


def mud_text(weight: float, units: UnitSystem) -> str:
    return f"{mud_number(weight, units)} {units.weight.label}"


def percent(chance: float) -> str:
    if math.isnan(chance):
        return "unknown"
    return "under 1%" if chance < 0.01 else "over 99%" if chance > 0.99 else f"{chance:.0%}"
