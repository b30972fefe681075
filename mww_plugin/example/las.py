"""LAS 2.0 files, in the differing habits of several logging contractors."""

from collections.abc import Iterator

import numpy as np

from mww_plugin.example.drilling import DrillingRecord
from mww_plugin.example.noise import Array
from mww_plugin.example.simulation import Truth
from mww_plugin.example.wells import STEP

_NULL = -999.25
_OVERLAP = 30  # Samples that a second run repeats from the first.

# Description, decimals, and each contractor's mnemonic and unit.
_CURVES = {
    "gamma": ("Gamma ray", 1, ("GR.GAPI", "GR.API", "GR.GAPI")),
    "sonic": ("Compressional slowness", 2, ("DT.US/F", "AC.US/FT", "DTC.US/F")),
    "shear": ("Shear slowness", 2, ("DTS.US/F", "DTS.US/FT", "DTS.US/F")),
    "density": ("Bulk density", 3, ("ZDEN.G/CM3", "DEN.G/CM3", "RHOB.G/CC")),
    "deep": ("Deep resistivity", 3, ("RD.OHMM", "RD.OHMM", "LLD.OHMM")),
    "shallow": ("Shallow resistivity", 3, ("RS.OHMM", "RS.OHMM", "LLS.OHMM")),
    "caliper": ("Caliper", 2, ("CAL.IN", "CAL.IN", "CALI.IN")),
    "bit": ("Bit size", 3, ("BS.IN", "BIT.IN", "BS.IN")),
}


def las_files(truth: Truth, drilling: DrillingRecord, curves: dict[str, Array]) -> Iterator[tuple[str, str]]:
    """The name and text of each of a well's files. Every fourth well has its deep run in a second one."""
    name, count = truth.plan.name, truth.bore.md.size
    first = int(np.argmax(np.isfinite(curves["bit"])))
    if truth.plan.log_style % 4 == 2 and len(drilling.sections) > 3:
        split = drilling.sections[3].start
        yield f"{name}_run1.las", _las_text(truth, curves, slice(first, split))
        yield f"{name}_run2.las", _las_text(truth, curves, slice(split - _OVERLAP, count))
    else:
        yield f"{name}.las", _las_text(truth, curves, slice(first, count))


def _las_text(truth: Truth, curves: dict[str, Array], rows: slice) -> str:
    style, md = truth.plan.log_style, truth.bore.md[rows]
    columns, formats, curve_lines = [md], ["%8.1f"], [_line("DEPT.M", "", "Measured depth from the drill floor")]
    for name, (description, decimals, labels) in _CURVES.items():
        if name not in curves:
            continue
        label, values = labels[style % len(labels)], curves[name][rows]
        if name == "sonic" and style % 12 == 7:
            label, values = "AC.US/M", values / 0.3048
        columns.append(values)
        formats.append(f"%8.{decimals}f")
        curve_lines.append(_line(label, "", description))
    header = [
        "~Version",
        _line("VERS.", "2.0", "CWLS log ASCII standard"),
        _line("WRAP.", "NO", "One line for each depth"),
        "~Well",
        _line("STRT.M", f"{md[0]:.1f}", "First depth"),
        _line("STOP.M", f"{md[-1]:.1f}", "Last depth"),
        _line("STEP.M", f"{STEP}", "Step"),
        _line("NULL.", f"{_NULL}", "Null value"),
        _line("COMP.", "SYNTHETIC", "Company"),
        _line("WELL.", truth.plan.name, "Well"),
        _line("FLD.", "SYNTHETIC BLOCK C", "Field"),
        _line("LOC.", "SYNTHETIC", "Location"),
        _line("CTRY.", "", "Country"),
        _line("SRVC.", "SYNTHETIC", "Service company"),
        _line("DATE.", "", "Log date"),
        _line("UWI.", truth.plan.name, "Unique well identifier"),
        "~Curve",
        *curve_lines,
        "~Parameter",
        _line("EKB.M", f"{truth.bore.drill_floor:.1f}", "Drill floor above sea level"),
        _line("EGL.M", f"{truth.bore.ground:.1f}", "Ground above sea level"),
        "~Other",
        "Synthetic data from the Mud Weight Window example. No real well was logged.",
        "~ASCII",
    ]
    # One formatting call for the whole table is many times faster than a call for each row.
    table = (" ".join(formats) + "\n") * md.size % tuple(np.column_stack(columns).ravel().tolist())
    return "\n".join(header) + "\n" + table.replace("     nan", f"{_NULL:8.2f}")


def _line(label: str, value: str, description: str) -> str:
    return f" {label:<12} {value:>18} : {description}"
