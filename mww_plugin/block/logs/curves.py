"""The log curves that are used, under the names and units in which they arrive."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from mww_plugin.common.errors import InputError
from mww_plugin.common.units import FOOT, to_metric
from mww_plugin.physics.arrays import Array


@dataclass(frozen=True)
class CurveKind:
    """`aliases` are in order of preference, and the first is the name that we write. Limits are in `unit`."""

    aliases: str
    quantity: str
    unit: str
    lowest: float
    highest: float

    @property
    def mnemonic(self) -> str:
        return self.aliases.split()[0]


CURVES = {
    "sonic": CurveKind(
        "DTC DT DTCO AC DTP DT4P DT24 DTLN DTLF DTL SONIC DTCOMP DTC1 DTMN ACTC DTBC DTCM DT35 VP VELP",
        "slowness",
        "us/ft",
        40,
        240,
    ),
    "shear": CurveKind("DTS DTSM ACS DT4S DTSH DTSHEAR VELS VS", "slowness", "us/ft", 60, 1000),
    "density": CurveKind(
        "RHOB ZDEN DEN RHOZ DENS RHO ZDNC DENB RHO8 RHOM ROBB SBD2 BDCM HDEN DLDN IDRO ALCDLC BDCFM BULK_DENSITY HROM",
        "density",
        "g/cm3",
        1.1,
        3.2,
    ),
    "density_correction": CurveKind("DRHO ZCOR DENC HDRA DCOR DLDC", "density", "g/cm3", -2, 2),
    "neutron": CurveKind("NPHI NEU TNPH NPOR CNL CNC NPHI_LIM NPHL NCNPL", "fraction", "v/v", -0.1, 1),
    "gamma": CurveKind(
        "GR GRC SGR HSGR ECGR GRGC GAM GAMMA GAMN CGR GR_EDTC GR_ARC GRAM SGRC HGR GRD GSGR IDGR GRCFM GAMMA_RAY GRARC",
        "gamma",
        "gAPI",
        0,
        1500,
    ),
    "resistivity": CurveKind(
        "RDEP RD RT ILD LLD RILD RLLD RESD AT90 AF90 RLA5 HLLD RT90 AHT90 AO90 M2R9 HDRS P40H IDID ATRT",
        "resistivity",
        "ohm.m",
        0.02,
        1e5,
    ),
    "shallow_resistivity": CurveKind(
        "RSHA RS LLS RLLS SFL SFLU RESS AT10 HLLS MSFL AF10 RT10 SGRD",
        "resistivity",
        "ohm.m",
        0.02,
        1e5,
    ),
    "caliper": CurveKind("CALI CAL HCAL CALX CAL1 CALS C1 CAL2 DLCL HDAR", "diameter", "in", 2, 50),
    "bit_size": CurveKind("BS BIT BITSIZE", "diameter", "in", 2, 50),
}


ESSENTIAL = ("sonic", "density")
_KINDS = {alias: name for name, kind in CURVES.items() for alias in kind.aliases.split()}
_WORKED_ON = "ED|EDIT|EDITED|FINAL|MERGED?|SPLICED?|RAW"  # not COR, which may be the correction alone
_POSITIVE_NULLS = (999.25, 999.99, 9999.0, 9999.25, 9999.99)
_OTHER_UNITS = {"slowness": ("us/ft", "us/m"), "density": ("g/cm3", "kg/m3")}


@lru_cache(maxsize=4096)
def plain_mnemonic(mnemonic: str) -> str:
    """Duplicates arrive as DT:1 and DT:2, or as DT_1 or DT[1], and a curve that was worked on as DT_EDIT."""
    return re.sub(rf"(_({_WORKED_ON}))?([:_]\d{{1,2}}|\[\d\])?$", "", mnemonic.upper().replace(" ", "_"))


def kind_of(mnemonic: str) -> str:
    """Its name in `CURVES`, or nothing for a curve that is not used."""
    return _KINDS.get(plain_mnemonic(mnemonic), "")


def candidates(kind: CurveKind, mnemonics: list[str]) -> list[str]:
    """Those of a file's curves that are of this kind, best first."""
    aliases, plain = kind.aliases.split(), {mnemonic: plain_mnemonic(mnemonic) for mnemonic in mnemonics}
    return sorted((each for each in mnemonics if plain[each] in aliases), key=lambda each: aliases.index(plain[each]))


def in_metric(mnemonic: str, kind: CurveKind, unit: str, recorded: Array) -> Array:
    """Without its nulls, declared or not. The unit must be stated, and must fit the values."""
    null = (recorded <= -999) | (recorded > 1e9) | np.isin(recorded, _POSITIVE_NULLS)
    values = np.where(null, np.nan, recorded)
    if kind.quantity == "slowness" and (speed := to_metric("velocity", unit)):
        slowness = 1e6 * FOOT / np.where(values > 0, values * speed, np.nan)
        if np.isfinite(slowness).any() and not kind.lowest <= np.nanmedian(slowness) <= kind.highest:
            raise InputError(_contradiction(mnemonic, float(np.nanmedian(values)), unit))
        return np.asarray(slowness)
    # Zeros fill the gaps in some files, and say nothing of the unit.
    readings = values[np.isfinite(values) & ((values != 0) | (kind.lowest <= 0))]
    if not len(readings):
        return np.full(len(values), np.nan)
    factor = to_metric(kind.quantity, unit)
    # Gamma ray and resistivity are only ever compared with themselves, so their unit may be left out.
    if kind.quantity in ("gamma", "resistivity") and not re.search("mho|s/m", unit.lower()):
        factor = factor or 1.0
    if factor is None:
        problem = f"has the unit {unit!r}, which is not one of {kind.quantity}" if unit.strip("_ ") else "has no unit"
        raise InputError(f"curve {mnemonic} {problem}. Write its unit, such as {kind.unit}, in the curve section.")

    def possible(scale: float | None) -> float:
        scaled = readings * (scale or 1.0)
        return float(np.mean((scaled >= kind.lowest) & (scaled <= kind.highest)))

    # Slow shale in us/ft has the numbers of the fastest rock in us/m, so the typical value alone can mislead.
    contradicted = possible(factor) < 0.8 and any(
        possible(to_metric(kind.quantity, other)) > 0.99 for other in _OTHER_UNITS.get(kind.quantity, ())
    )
    typical = float(np.median(readings))
    if contradicted or not kind.lowest <= typical * factor <= kind.highest:
        raise InputError(_contradiction(mnemonic, typical, unit))
    return values * factor


def _contradiction(mnemonic: str, typical: float, unit: str) -> str:
    return f"curve {mnemonic} reads about {typical:.4g}, which cannot be {unit} in rock. Correct its unit."


def unknown_sonics(units: Mapping[str, str]) -> list[str]:
    """Where no curve is known as the sonic, those whose unit says that they may be."""
    if "sonic" in map(kind_of, units):
        return []
    return [name for name, unit in units.items() if not kind_of(name) and to_metric("slowness", unit)]
