"""Units as users write them, and the two systems in which results are shown.

Inside, everything is metric: the unit in which each kind of quantity has the factor 1 below.
"""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from mww_plugin.common.errors import InputError

FOOT = 0.3048
PSI = 0.006894757293168
PPG = 0.45359237 / 3.785411784

# Spellings are lower case with their punctuation removed: "us/ft", "US_FT" and "us.ft" are all "usft".
_FACTORS: dict[str, dict[str, float]] = {
    "length": {
        **dict.fromkeys(("m", "meter", "meters", "metre", "metres"), 1.0),
        **dict.fromkeys(("ft", "f", "feet", "foot"), FOOT),
        "01in": FOOT / 120,
        "1in": FOOT / 12,
        **dict.fromkeys(("ftus", "usft", "ussurveyfoot"), 1200 / 3937),
    },
    "density": {
        **dict.fromkeys(("sg", "gcm3", "gcc", "gc3", "gmcc", "grcc", "grcm3", "gmcm3", "gcm", "kgl"), 1.0),
        **dict.fromkeys(("kgm3", "kgm", "km3", "km"), 0.001),
        **dict.fromkeys(("ppg", "lbgal", "lbmgal", "lbg"), PPG),
        **dict.fromkeys(("pcf", "lbft3", "lbmft3"), 0.45359237 / FOOT**3 / 1000),
        "kpam": 1 / 9.80665,
        "psift": PSI / FOOT / 0.00980665,
    },
    "pressure": {
        "mpa": 1.0,
        "gpa": 1000.0,
        "kpa": 0.001,
        **dict.fromkeys(("bar", "bara", "barsa", "barg"), 0.1),
        **dict.fromkeys(("psi", "psia", "psig"), PSI),
    },
    "slowness": {
        **dict.fromkeys(("usft", "usf", "usecft", "usecf", "uspf", "usfeet", "microsecft"), 1.0),
        **dict.fromkeys(("usm", "usecm", "uspm", "microsecm"), FOOT),
    },
    "diameter": {**dict.fromkeys(("in", "inch", "inches", "ins"), 1.0), "mm": 1 / 25.4, "cm": 1 / 2.54},
    "resistivity": dict.fromkeys(("ohmm", "ohm", "ohms", "ohmm2m", "ohmmeter"), 1.0),
    "gamma": dict.fromkeys(("gapi", "api"), 1.0),
    "fraction": {
        **dict.fromkeys(("vv", "m3m3", "ft3ft3", "cfcf", "dec", "decp", "frac", "fraction"), 1.0),
        **dict.fromkeys(("pu", "lpu", "spu", "%", "percent", "percnt", "perc"), 0.01),
    },
    "angle": {
        **dict.fromkeys(("deg", "degree", "degrees", "dega", "degs"), 1.0),
        **dict.fromkeys(("rad", "radian", "radians"), 180 / math.pi),
    },
    "temperature": {**dict.fromkeys(("c", "degc"), 1.0), **dict.fromkeys(("f", "degf"), 5 / 9)},
    "velocity": {**dict.fromkeys(("ms", "msec"), 1.0), **dict.fromkeys(("fts", "ftsec", "fs"), FOOT), "kms": 1000.0},
}
_SIGNS = str.maketrans({"µ": "u", "μ": "u", "³": "3", "²": "2", "°": "deg", "º": "deg", "ω": "ohm"})
# A few signs or letters seldom show a file's code page, so they are also known as the other pages render them.
_SIGNS |= {
    ord(sign.encode("cp1252").decode(page)): _SIGNS[ord(sign)]
    for sign in "µ³°"
    for page in ("cp1250", "cp1251", "cp932")
}
_RUSSIAN = {"м": "m", "мм": "mm", "мкс/м": "us/m", "г/см3": "g/cm3", "кг/м3": "kg/m3", "омм": "ohmm"}  # noqa: RUF001
_RUSSIAN |= {own.encode("cp1251").decode(page): unit for own, unit in _RUSSIAN.items() for page in ("cp1250", "cp1252")}
# "m MD" and "ft RKB" only repeat what holds for every depth. "m MSL" does not, and is no unit.
_FROM_DRILL_FLOOR = re.compile("^(m|ft)(?:md)?(?:b?r?kb|b?rt|b?df)?$")


@lru_cache(maxsize=1024)
def to_metric(kind: str, unit: str) -> float | None:
    """What to multiply by to bring this unit to metric, or None if it is not a unit of that kind."""
    spelling = re.sub(r"^\.(?=1)", "0", _RUSSIAN.get(unit.lower(), unit.lower()))
    spelling = re.sub("[^a-z0-9%]", "", spelling.translate(_SIGNS))
    if kind == "length":
        spelling = _FROM_DRILL_FLOOR.sub(r"\1", spelling)
    return _FACTORS[kind].get(spelling)


def is_unit(text: str) -> bool:
    """Whether the text is a known unit of any quantity."""
    return any(to_metric(kind, text) for kind in _FACTORS)


@dataclass(frozen=True)
class Unit:
    """A unit in which results are shown."""

    suffix: str
    label: str
    in_metric: float
    decimals: int

    def convert(self, metric: Any) -> Any:
        """A metric number or array in this unit."""
        return metric / self.in_metric

    def span(self, lower: float, upper: float) -> str:
        """The difference of the two values as they are shown, so that a reader's subtraction agrees with it."""
        shown = round(self.convert(upper), self.decimals) - round(self.convert(lower), self.decimals)
        return self.text(shown * self.in_metric)

    def text(self, metric: float) -> str:
        """A metric number in this unit, rounded and with its label."""
        return f"{self.convert(metric):,.{self.decimals}f} {self.label}"


@dataclass(frozen=True)
class UnitSystem:
    """The units in which depths, mud weights and pressures are shown and saved."""

    name: str
    depth: Unit
    weight: Unit
    pressure: Unit

    def __reduce__(self) -> tuple[object, tuple[str]]:
        """So that `units is FIELD` holds in another process too."""
        return unit_system, (self.name,)

    def column(self, metric_name: str) -> tuple[str, float]:
        """A metric column's name in this system, and what to divide its values by."""
        for metric, own in ((METRIC.depth, self.depth), (METRIC.weight, self.weight), (METRIC.pressure, self.pressure)):
            if metric_name.endswith("_" + metric.suffix):
                return metric_name[: -len(metric.suffix)] + own.suffix, own.in_metric
        return metric_name, 1.0


METRIC = UnitSystem("metric", Unit("m", "m", 1.0, 0), Unit("sg", "sg", 1.0, 2), Unit("mpa", "MPa", 1.0, 1))
FIELD = UnitSystem("field", Unit("ft", "ft", FOOT, 0), Unit("ppg", "ppg", PPG, 1), Unit("psi", "psi", PSI, 0))


def unit_system(name: str) -> UnitSystem:
    """The system called metric or field, in any case of letters."""
    for system in (METRIC, FIELD):
        if system.name == name.lower():
            return system
    raise InputError(f"There are no units called {name!r}. Choose metric or field.")


def parse_quantity(text: str, kind: str, system: UnitSystem = METRIC) -> float | None:
    """The metric value of text such as "10.5ppg", or None if it does not start with a number."""
    if kind == "length":  # as depths are shown: 9,500 ft
        text = re.sub(r"^(\s*[1-9]\d?),(\d{3})(?!\d)", r"\1\2", text)
    match = re.fullmatch(r"\s*(\d+(?:[.,]\d+)?|\.\d+)\s*([a-zA-Z][\w/ ]*)?", text)
    if match is None:
        return None
    number, unit = float(match[1].replace(",", ".")), match[2]
    example = "1.25sg or 10.5ppg" if kind == "density" else "2900m or 9500ft"
    if unit is None:
        if system is FIELD:
            raise InputError(f"In field units {text!r} needs its unit, as in {example}.")
        return number
    factor = to_metric(kind, unit)
    if factor is None:
        raise InputError(f"{unit!r} in {text!r} is not a unit of {kind}. Write it as in {example}.")
    return number * factor


def parse_depth(text: str | None, units: UnitSystem = METRIC) -> float | None:
    """A depth such as "9500ft" in metres. A bare number is in `units`, and None stays None."""
    depth = None if text is None else parse_quantity(text, "length", units)
    if text is not None and depth is None:
        raise InputError(f"{text[:40]!r} is not a depth. Write it as in 2900m or 9500ft.")
    return depth
