"""The profile as LAS, with the tops and the well trace in the layouts that Petrel writes."""

from pathlib import Path

import numpy as np

from mww_plugin.block.logs.curves import kind_of
from mww_plugin.common.units import FIELD
from mww_plugin.formats.coordinates import convergence, parse_crs
from mww_plugin.formats.exports.run import Run
from mww_plugin.formats.results.tables import one_line, split_unit, write_las

_UNSET = "-999"
_TRACE_COLUMNS = ("MD", "X", "Y", "Z", "TVD", "DX", "DY", "AZIM_TN", "INCL", "DLS", "AZIM_GN")
_TOP_COLUMNS = {
    **dict.fromkeys(("X", "Y", "Z", "TWT picked", "TWT auto", "Geological age", "MD"), _UNSET),
    "Type": "Horizon",
    **dict.fromkeys(("Surface", "Well", "Interpreter"), '""'),
    **dict.fromkeys(("Confidence factor", "Dip angle", "Dip azimuth", "Missing"), _UNSET),
    **dict.fromkeys(("TVT", "TST", "TVT zone", "TST zone", "Observation number"), _UNSET),
    **dict.fromkeys(("Used by dep.conv.", "Used by geo mod"), "TRUE"),
    "Zone log": _UNSET,
    "Edited by user": "FALSE",
    **dict.fromkeys(("Symbol", "Locked to fault"), "0"),
    "STRING,Level": '""',  # how Petrel declares an attribute of the user's own
}


def write_petrel(run: Run, folder: Path) -> None:
    """Write the profile as LAS, the path as a .dev trace, and the tops if there are any."""
    write_las(run.profile.rename(columns=_unlike_a_log), run.well, run.crs, run.units, folder / f"{run.file_stem}.las")
    files = {".dev": _trace(run)} | ({"_tops.txt": _tops(run)} if run.tops else {})
    for ending, lines in files.items():
        (folder / f"{run.file_stem}{ending}").write_text("\n".join(lines) + "\n", "utf-8", newline="\r\n")


def _unlike_a_log(column: str) -> str:
    """A matched sonic or gamma ray must not pass for one that was logged in this well."""
    stem = split_unit(column)[0]
    return column.replace(stem, f"{stem}_mww", 1) if kind_of(stem.upper()) else column


def _tops(run: Run) -> list[str]:
    path, depth = run.well.path, run.units.depth
    lines = ["# Petrel well tops", "# Unit in X and Y direction: m", f"# Unit in depth: {depth.label}", "VERSION 2"]
    lines += ["BEGIN HEADER", *_TOP_COLUMNS, "END HEADER"]
    for top in run.tops:
        numbers = {
            "X": np.interp(top.md, path.md, path.x),
            "Y": np.interp(top.md, path.md, path.y),
            "Z": depth.convert(run.well.datum.kb - path.tvd_at(top.md)),
            "MD": depth.convert(top.md),
        }
        texts = {"Surface": top.name, "Well": run.name, "STRING,Level": top.level_name}
        cells = {name: f"{value:.3f}" for name, value in numbers.items()}
        cells |= {name: '"' + one_line(text).replace('"', "'") + '"' for name, text in texts.items()}
        lines.append(" ".join((_TOP_COLUMNS | cells).values()))
    return lines


def _trace(run: Run) -> list[str]:
    path, depth = run.well.path, run.units.depth
    x, y, kb = path.x[0], path.y[0], run.well.datum.kb
    system = f"{parse_crs(run.crs).name} [EPSG,{run.epsg}]" if run.epsg else one_line(run.crs)
    columns = (
        depth.convert(path.md),
        path.x,
        path.y,
        depth.convert(kb - path.tvd),
        depth.convert(path.tvd),
        path.x - x,
        path.y - y,
        (path.azimuth + convergence(run.crs, x, y)) % 360,
        path.inclination,
        _doglegs(run),
        path.azimuth,
    )
    rule = "#" + "=" * 143
    return [
        "# WELL TRACE FROM PETREL ",
        f"# WELL NAME:              {run.name}",
        f"# DEFINITIVE SURVEY:      {'Plan' if run.predicted else 'Survey'}",
        f"# WELL HEAD X-COORDINATE: {x:.8f} (m)",
        f"# WELL HEAD Y-COORDINATE: {y:.8f} (m)",
        f"# WELL DATUM (KB, Kelly bushing, from MSL): {depth.convert(kb):.8f} ({depth.label})",
        "# WELL TYPE:              UNDEFINED",
        "# MD AND TVD ARE REFERENCED (=0) AT WELL DATUM AND INCREASE DOWNWARDS",
        "# ANGLES ARE GIVEN IN DEGREES",
        f"# XYZ TRACE IS GIVEN IN COORDINATE SYSTEM {system}",
        "# AZIM_TN: azimuth in True North ",
        "# AZIM_GN: azimuth in Grid North ",
        "# DX DY ARE GIVEN IN GRID NORTH IN m-UNITS",
        f"# DEPTH (Z, tvd_z) GIVEN IN {depth.label}-UNITS",
        rule,
        "".join(name.center(13) for name in _TRACE_COLUMNS).rstrip(),
        rule,
        *("".join(f" {value:.10f}"[:13] for value in row) for row in np.column_stack(columns)),
    ]


def _doglegs(run: Run) -> np.ndarray:
    """In degrees for each 30 m, or for each 100 ft."""
    directions, length = run.directions, 30.48 if run.units is FIELD else 30.0
    turns = 2 * np.arcsin(np.minimum(np.linalg.norm(np.diff(directions, axis=0), axis=1) / 2, 1.0))
    return np.append(0.0, np.degrees(turns) * length / np.diff(run.well.path.md))
