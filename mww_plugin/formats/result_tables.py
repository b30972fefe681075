"""Result tables out, as CSV and LAS."""

import io
from pathlib import Path

import lasio
import numpy as np
import pandas as pd

from mww_plugin import __version__
from mww_plugin.block.well import Well
from mww_plugin.common.units import UnitSystem

_LABELS = {
    "us_ft": "us/ft",
    "g_cm3": "g/cm3",
    "api": "gAPI",
    "ohmm": "ohm.m",
    "mpa": "MPa",
    "sg": "g/cm3",
    "ppg": "lb/gal",
    **{same: same for same in ("m", "ft", "psi", "deg")},
}
_CODED = {
    "lithology": ("shale", "silt", "sand", "carbonate", "salt", "coal"),
    "stability": ("stable", "critical", "unstable"),
    "cnn_stability": ("stable", "critical", "unstable"),
}
_NULL = -999.25


def in_units(table: pd.DataFrame, units: UnitSystem) -> pd.DataFrame:
    """A metric table with its columns renamed and converted, by their suffixes."""
    converted = {name: units.column(name) for name in table}
    return pd.DataFrame(
        {new: table[name] / size if size != 1 else table[name] for name, (new, size) in converted.items()}
    )


def split_unit(column: str) -> tuple[str, str]:
    """A column's mnemonic and unit: pore_sg is PORE in g/cm3, and pore_mpa, to stay apart, PORE_PRESSURE."""
    suffix = next((each for each in _LABELS if column.endswith("_" + each)), "")
    stem = column.removesuffix("_" + suffix).upper()
    return stem + "_PRESSURE" * (stem == "PORE" and suffix in ("mpa", "psi")), _LABELS.get(suffix, "")


def write_csv(table: pd.DataFrame, path: Path, decimals: int = 4) -> None:
    """A spreadsheet would run a name such as =1+1, so it gets the apostrophe that keeps it text."""
    safe = table.round(decimals)
    for name in table.select_dtypes(object):
        risky = [text for text in table[name].unique() if isinstance(text, str) and text.startswith(tuple("=+-@\t\r"))]
        if risky:
            safe[name] = table[name].replace({text: "'" + text for text in risky})
    safe.to_csv(path, index=False, lineterminator="\n")


def numeric_curves(profile: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, str]]:
    """The profile's numbers under their mnemonics, with the classes as codes, and each curve's unit."""
    codes = {
        name: profile[name].map({label: code for code, label in enumerate(labels, 1)})
        for name, labels in _CODED.items()
        if name in profile
    }
    curves = profile.select_dtypes("number").assign(**codes).astype(float)
    return curves.rename(columns=lambda name: split_unit(name)[0]), dict(map(split_unit, curves))


def write_las(profile: pd.DataFrame, well: Well, crs: str, units: UnitSystem, path: Path) -> None:
    """`profile` is already in these units."""
    curves, curve_units = numeric_curves(profile)
    curves, depth = curves.rename(columns={"MD": "DEPT"}), units.depth
    las = lasio.LASFile()
    del las.version["DLM"]  # not part of LAS 2.0
    las.well["WELL"], las.well["NULL"] = " ".join(well.name.split()), _NULL
    las.well["SRVC"] = f"Mud Weight Window {__version__}"
    las.params["LMF"] = lasio.HeaderItem("LMF", "", "KB", "Depths and mud weights count from the drill floor")
    las.params["EKB"] = lasio.HeaderItem(
        "EKB", depth.label, round(depth.convert(well.datum.kb), 3), "Drill floor above sea level"
    )
    las.params["CRS"] = lasio.HeaderItem("CRS", "", crs.replace(":", " "), "Of X and Y, in metres")
    for name in curves:
        codes = ", ".join(f"{code} {label}" for code, label in enumerate(_CODED.get(name.lower(), ()), 1))
        las.append_curve(name, curves[name].to_numpy()[[0, -1]], unit=curve_units.get(name, depth.label), descr=codes)
    header = io.StringIO()
    las.write(
        header,
        version=2.0,
        STRT=round(curves.DEPT.iloc[0], 4),
        STOP=round(curves.DEPT.iloc[-1], 4),
        STEP=round(depth.convert(1.0), 6),
    )
    with path.open("w", encoding="utf-8") as file:
        # lasio formats one value at a time, which takes longer than the whole prediction.
        file.write(header.getvalue().rpartition("~A")[0] + "~ASCII\n")
        np.savetxt(file, curves.fillna(_NULL).to_numpy(), fmt="%.4f")
