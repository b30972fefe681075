"""How a plan's volumes, mud weights and chances are shown."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any, Callable

from mww_plugin.common.units import FIELD, Unit, UnitSystem

_CUBIC_METRES, _BARRELS = Unit("m3", "m³", 1.0, 1), Unit("bbl", "bbl", 0.158987294928, 1)


def volume_unit(units: UnitSystem) -> Unit:
    """Barrels in field units, and else cubic metres."""
    return _BARRELS if units is FIELD else _CUBIC_METRES


def mud_number(weight: float, units: UnitSystem) -> str:
    """To two decimals in either unit, since a weight rounded to 0.1 ppg could lie outside its margin."""
    return f"{units.weight.convert(weight):.2f}"


def mud_text(weight: float, units: UnitSystem) -> str:
    """The same, with its unit."""
    return f"{mud_number(weight, units)} {units.weight.label}"


def percent(chance: float) -> str:
    """A chance from 0 to 1, with no false precision at either end."""
    if math.isnan(chance):
        return "unknown"
    return "under 1%" if chance < 0.01 else "over 99%" if chance > 0.99 else f"{chance:.0%}"


def candidate_cells(row: Mapping[str, Any], units: UnitSystem) -> dict[str, str]:
    """One row of a comparison as it is read, by heading. What is not known may be None or NaN."""

    def shown(name: str, text: Callable[[float], str], missing: str = "unknown") -> str:
        return missing if row[name] is None or math.isnan(row[name]) else text(row[name])

    width = shown("narrowest_window_sg", lambda room: "closed" if room < 0 else units.weight.text(room))
    return {
        "Grade": row["grade"],
        "New hole": units.depth.text(row["new_hole_m"]),
        "Angle": f"{row['max_inclination_deg']:.0f}°",
        "Dogleg": f"{row['max_dogleg_deg']:.1f}°",
        "Narrowest window": f"{width} at {shown('narrowest_md_m', units.depth.text)}",
        "Strings": f"{row['strings']}, high case {shown('contingency_strings', '{:.0f}'.format, 'unmet')}",
        "Mud up to": shown("heaviest_mud_sg", lambda weight: mud_text(weight, units)),
        **{name.title(): shown(f"{name}_chance", percent) for name in ("kick", "losses")},
        "Enlarged": shown("enlargement_chance", percent),
    }
