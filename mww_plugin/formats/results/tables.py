"""Result tables out, as CSV and LAS."""

import io
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import lasio
import numpy as np
import pandas as pd
from pydantic import ConfigDict, TypeAdapter

from mww_plugin import __version__
from mww_plugin.block.well import Well
from mww_plugin.common.units import Unit, UnitSystem

PRODUCT = "Mud Weight Window"
_LABELS = {
    "us_ft": "us/ft",
    "m_s": "m/s",
    "ft_s": "ft/s",
    "g_cm3": "g/cm3",
    "api": "gAPI",
    "ohmm": "ohm.m",
    "mpa": "MPa",
    "sg": "g/cm3",
    "ppg": "lb/gal",
    **{same: same for same in ("m", "ft", "in", "m3", "psi", "deg")},
}
CODED = {
    "lithology": ("shale", "silt", "sand", "carbonate", "salt", "coal"),
    "stability": ("stable", "critical", "unstable"),
    "cnn_stability": ("stable", "critical", "unstable"),
}
_NULL = -999.25
_FLOATS = TypeAdapter(list[float], config=ConfigDict(ser_json_inf_nan="constants"))


def in_units(table: pd.DataFrame, units: UnitSystem) -> pd.DataFrame:
    """A metric table with its columns renamed and converted, by their suffixes."""
    converted = {name: units.column(name) for name in table}
    return pd.DataFrame(
        {new: table[name] / size if size != 1 else table[name] for name, (new, size) in converted.items()}
    )


def split_unit(column: str) -> tuple[str, str]:
    """A column's stem and unit: pore_sg is pore in g/cm3."""
    suffix = next((each for each in _LABELS if column.endswith("_" + each)), "")
    return column.removesuffix("_" + suffix), "m" if column in ("x", "y") else _LABELS.get(suffix, "")


def mnemonics(columns: Iterable[str]) -> dict[str, str]:
    """Each column's stem in capitals. Beside pore_sg, which is PORE, pore_mpa is PORE_PRESSURE."""
    parts = {column: split_unit(column) for column in columns}
    stems = Counter(stem for stem, _ in parts.values())
    names: dict[str, str] = {}
    for column, (stem, unit) in parts.items():
        is_twin = stems[stem] > 1 and unit in ("MPa", "psi")
        name = re.sub(r"\W", "_", f"{stem}_pressure" if is_twin else stem).upper()
        names[column] = column.upper() if name in names.values() else name
    return names


def write_csv(table: pd.DataFrame, path: Path, decimals: int = 4) -> None:
    """Each distinct value of a column is formatted once. `to_csv` formats every cell, and takes many times as long."""
    columns = []
    for name, column in table.round(decimals).items():
        codes, values = pd.factorize(column)
        texts = _digits(np.asarray(values)) if column.dtype == float else map(_cell, values)
        columns.append([_cell(name), *np.array([*texts, ""], object)[codes].tolist()])
    path.write_text("\n".join(map(",".join, zip(*columns, strict=True))) + "\n", "utf-8", newline="")


def _digits(values: np.ndarray) -> list[str]:
    """The shortest text of each, by a JSON writer, which is several times as fast as `repr`."""
    return _FLOATS.dump_json((values + 0.0).tolist()).decode()[1:-1].replace("Infinity", "inf").split(",")


def _cell(value: object) -> str:
    """A spreadsheet would run a name such as =1+1, so it gets the apostrophe that keeps it text."""
    text = f"'{value}" if isinstance(value, str) and value.startswith(tuple("=+-@\t\r")) else str(value)
    return '"{}"'.format(text.replace('"', '""')) if re.search(r'[",\r\n]', text) else text


def numeric_columns(profile: pd.DataFrame) -> pd.DataFrame:
    """The profile's numbers, and its classes as codes."""
    codes = {
        name: profile[name].map({label: code for code, label in enumerate(labels, 1)})
        for name, labels in CODED.items()
        if name in profile
    }
    return profile.select_dtypes("number").assign(**codes).astype(float)


def numeric_curves(profile: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, str]]:
    """The same under their mnemonics, and each curve's unit."""
    curves = numeric_columns(profile)
    names = mnemonics(curves)
    return curves.rename(columns=names), {name: split_unit(column)[1] for column, name in names.items()}


def one_line(name: str) -> str:
    """A name that is safe in a header: line breaks and control characters become single spaces."""
    return " ".join("".join(letter if letter.isprintable() else " " for letter in name).split())


def write_las(profile: pd.DataFrame, well: Well, crs: str, units: UnitSystem, path: Path) -> None:
    """`profile` is already in these units."""
    curves, curve_units = numeric_curves(profile)
    curves, depth = curves.rename(columns={"MD": "DEPT"}), units.depth
    curves["DEPT"], step, decimals = _on_whole_steps(curves.DEPT.to_numpy(), depth.convert(1.0))
    las = lasio.LASFile()
    del las.version["DLM"]  # not part of LAS 2.0
    las.well["WELL"], las.well["NULL"] = one_line(well.name), _NULL
    las.well["SRVC"] = f"{PRODUCT} {__version__}"
    for item in _datum_and_place(well, crs, depth):
        las.params[item.mnemonic] = item
    for name in curves:
        codes = ", ".join(f"{code} {label}" for code, label in enumerate(CODED.get(name.lower(), ()), 1))
        unit = depth.label.upper() if name == "DEPT" else curve_units[name]  # the standard's index is in M, F or FT
        las.append_curve(name, curves[name].to_numpy()[[0, -1]], unit=unit, descr=codes)
    header = io.StringIO()
    las.write(header, version=2.0, STRT=curves.DEPT.iloc[0], STOP=curves.DEPT.iloc[-1], STEP=step)
    with path.open("w", encoding="utf-8") as file:
        # lasio formats one value at a time, which takes longer than the whole prediction.
        file.write(header.getvalue().rpartition("~A")[0].replace("\n~Params ---", "\n~Parameter ") + "~ASCII\n")
        np.savetxt(file, curves.fillna(_NULL).to_numpy(), fmt=[f"%.{decimals}f"] + ["%.4f"] * (curves.shape[1] - 1))


def _on_whole_steps(md: np.ndarray, metre: float) -> tuple[np.ndarray, float, int]:
    """The depths, their step and the decimals to write, such that each depth is a whole number of steps.

    LAS 2.0 asks for that, and a metre in feet has no last decimal. Checkers divide in binary, where a true multiple
    can leave a remainder, so the step's ninth decimal, which is never 0, gives way until neither end does.
    """
    metres = np.round(md / metre)
    if not (np.allclose(md, metres * metre, rtol=0, atol=0.001) and np.all(np.diff(metres) == 1)):
        return md, 0.0, 4  # the standard's sign of an uneven step
    if metre == 1:
        return metres, metre, 4
    scale = 10**9
    for nudge in sorted(range(-25, 26), key=abs):
        digits = round(metre * scale) + nudge
        depths, step = metres * digits / scale, digits / scale
        if digits % 10 and not np.any(depths[[0, -1]] * scale % (step * scale)):
            break
    return depths, step, 9


def _datum_and_place(well: Well, crs: str, depth: Unit) -> list[lasio.HeaderItem]:
    heights = (
        ("EKB", well.datum.kb, "Drill floor above sea level"),
        ("EGL", well.datum.ground, "Ground above sea level"),
        ("WDEP", well.datum.water_depth, "Water depth"),
    )
    return [
        lasio.HeaderItem("LMF", "", "KB", "Depths and mud weights count from the drill floor"),
        *(
            lasio.HeaderItem(name, depth.label, round(depth.convert(value), 3), meaning)
            for name, value, meaning in heights
            if value is not None
        ),
        lasio.HeaderItem("XCOORD", "m", round(well.path.x[0], 3), "Wellhead easting"),
        lasio.HeaderItem("YCOORD", "m", round(well.path.y[0], 3), "Wellhead northing"),
        lasio.HeaderItem("CRS", "", one_line(crs).replace(":", " "), "Of X and Y, in metres"),
    ]
