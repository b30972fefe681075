"""The log curves that are used, under the names and units in which they arrive."""

import re
from dataclasses import dataclass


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
    "sonic": CurveKind("DTC DT DTCO AC DTP DT4P DT24 DTLN DTLF DTL SONIC", "slowness", "us/ft", 40, 240),
    "shear": CurveKind("DTS DTSM ACS DT4S DTSH", "slowness", "us/ft", 60, 1000),
    "density": CurveKind("RHOB ZDEN DEN RHOZ DENS RHO ZDNC DENB", "density", "g/cm3", 1.1, 3.2),
    "density_correction": CurveKind("DRHO ZCOR DENC HDRA DCOR", "density", "g/cm3", -2, 2),
    "neutron": CurveKind("NPHI NEU TNPH NPOR CNL CNC", "fraction", "v/v", -0.1, 1),
    "gamma": CurveKind("GR GRC SGR HSGR ECGR GRGC GAM GAMMA GAMN CGR", "gamma", "gAPI", 0, 1500),
    "resistivity": CurveKind(
        "RDEP RD RT ILD LLD RILD RLLD RESD AT90 AF90 RLA5 HLLD", "resistivity", "ohm.m", 0.02, 1e5
    ),
    "shallow_resistivity": CurveKind(
        "RSHA RS LLS RLLS SFL SFLU RESS AT10 HLLS MSFL", "resistivity", "ohm.m", 0.02, 1e5
    ),
    "caliper": CurveKind("CALI CAL HCAL CALX CAL1 CALS C1", "diameter", "in", 2, 50),
    "bit_size": CurveKind("BS BIT BITSIZE", "diameter", "in", 2, 50),
}


def candidates(kind: CurveKind, mnemonics: list[str]) -> list[str]:
    """Those of a file's curves that are of this kind, best first. Duplicates arrive as DT:1 and DT:2."""
    plain = {mnemonic: re.sub(r":\d+$", "", mnemonic).upper() for mnemonic in mnemonics}
    return [mnemonic for alias in kind.aliases.split() for mnemonic in mnemonics if plain[mnemonic] == alias]
