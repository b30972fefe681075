"""The profile's pressures as the curves of a PPFGDataset, named from OSDU's reference lists."""

import pandas as pd

from mww_plugin.formats.exports.osdu_platform import Json, Platform
from mww_plugin.formats.exports.resqml import ENERGISTICS_UNITS
from mww_plugin.formats.results.tables import mnemonics, split_unit

_WEIGHTS, _PRESSURES = ("g/cm3", "lb/gal"), ("MPa", "psi")
# Mnemonic, family and main family, by a column's stem. "Geomechnanics" is the list's own spelling.
_GRADIENTS = {
    "pore": ("PPG", "PorePressureGradient", "PorePressureGradient"),
    "pore_logs": ("PPGEST", "PorePressureGradientEstimatedFromLog", "PorePressureGradient"),
    "pore_seismic": ("PPGVSEIS", "PorePressureGradientEstimatedFromSeismicVelocity", "PorePressureGradient"),
    "hydrostatic": ("PNORMG", "NormalHydrostaticPressureGradient", "PorePressureGradient"),
    "collapse": ("SFPG", "ShearFailurePressureGradientCollapsePressureGradient", "Geomechnanics"),
    "shmin": ("ShminG", "MinimumHorizontalStressGradient", "StressGradient"),
    "shmax": ("SHmaxG", "MaxHorizontalStressGradient", "StressGradient"),
    "overburden": ("OBG", "OverburdenGradient", "StressGradient"),
    "fracture": ("FG", "FractureGradient", "FracturePressureGradient"),
    "breakdown": ("FBPG", "FractureBreakdownGradient", "FracturePressureGradient"),
}
_OTHERS = {
    "md": ("MD", "MeasuredDepth", "Reference"),
    "tvd": ("TVD", "TrueVerticalDepth", "Reference"),
    "pore": ("PP", "PorePressure", "PorePressure"),
    "ucs": ("UCS", "UnconfinedCompressiveStrength", "Geomechnanics"),
    "friction": ("FA", "FrictionAngleFailureCriteria", "Geomechnanics"),
}
_WINDOW = ("lower", "upper", "mud_weight")
# The list's own Low and High are the lowest and the maximum, which ours are not.
_PERCENTILES = {"low": "P10", "": "P50", "high": "P90"}
# The list leaves open which way they run, and a curve's entry has no description of its own.
PERCENTILES_MEAN = "P10 is the low value and P90 the high one: the true value has a 10% chance of lying below P10."
_LISTS = {
    "CurveFamilyMnemonicID": "PPFGCurveMnemonic",
    "CurveFamilyID": "PPFGCurveFamily",
    "CurveMainFamilyID": "PPFGCurveMainFamily",
}


def unit_id(platform: Platform, label: str) -> str:
    """The reference to OSDU's unit for one of our labels, such as g/cm3."""
    return platform.reference("UnitOfMeasure", ENERGISTICS_UNITS.get(label, label))


def ppfg_curves(profile: pd.DataFrame, platform: Platform) -> tuple[pd.DataFrame, list[Json]]:
    """The samples, and the entry that declares each of their columns. A curve that no list has gets no family."""
    numbers = profile.select_dtypes("number")
    stems = {split_unit(column)[0] for column in numbers}
    declared = []
    for column, mnemonic in mnemonics(numbers).items():
        stem, unit = split_unit(column)
        quantity, _, case = stem.rpartition("_") if stem.endswith(("_low", "_high")) else (stem, "", "")
        listed = (_GRADIENTS if unit in _WEIGHTS else _OTHERS).get(quantity)
        curve = {"CurveID": mnemonic, "CurveName": column, "CurveUOM": unit_id(platform, unit)}
        if listed:
            curve["CurveID"] = f"{listed[0]}_{case.upper()}" if case else listed[0]
            curve |= {key: platform.reference(_LISTS[key], code) for key, code in zip(_LISTS, listed, strict=True)}
            if f"{quantity}_low" in stems:
                curve["CurveProbabilityID"] = platform.reference("PPFGCurveProbability", _PERCENTILES[case])
        elif stem in _WINDOW:
            curve["CurveMainFamilyID"] = platform.reference("PPFGCurveMainFamily", "Window")
        if listed or unit in (*_WEIGHTS, *_PRESSURES) or stem == "tvdss":
            declared.append(curve)
    return pd.DataFrame({curve["CurveID"]: numbers[curve["CurveName"]] for curve in declared}), declared
