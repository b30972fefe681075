"""One surface's file, in whichever format its content shows."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from mww_plugin.block.surface import MOST_POINTS, Grid, Points, SurfaceNodes
from mww_plugin.common.errors import InputError
from mww_plugin.formats.coordinates import parse_crs
from mww_plugin.formats.maps.facts import Facts, stated_facts
from mww_plugin.formats.maps.geotiff import SIGNATURES, read_tiff, tiff_bytes
from mww_plugin.formats.maps.grid_text import IRAP, ZMAP, read_irap, read_zmap
from mww_plugin.formats.maps.map_table import X, Y, Z, facts_of, heading_like, numbers_of, read_map_table, without_nulls
from mww_plugin.formats.tables.table import decode

LARGEST_SURFACE = 400_000_000
IN_TIME = "its name or header says that it is in time. Convert it to depth"
_START = 16_384
_OTHER_GRIDS = {
    rb"\0\0\0 \xff\xff\xfc\x1c": "an IRAP binary grid",
    rb"(![^\n]*\n)*FSASCI": "a CPS-3 grid",
    rb"DSAA|DSBB|DSRB": "a Surfer grid",
    rb"(?i)\s*ncols\s": "an ESRI text grid",
}


def grid_format(start: bytes) -> str:
    """From a file's first bytes. Empty if it is no grid."""
    text = start.replace(b"\0", b"").decode("ascii", "ignore")
    known = {"tiff": start.startswith(SIGNATURES), "zmap": ZMAP.search(text), "irap": IRAP.match(text)}
    others = {name: re.match(pattern, start) for pattern, name in _OTHER_GRIDS.items()}
    return next((name for name, fits in (known | others).items() if fits), "")


def read_surface(path: Path, content: bytes) -> tuple[SurfaceNodes, bool]:
    """And whether the file says that it is in time."""
    nodes: Grid | Points
    kind = grid_format(content[:_START])
    if kind in _OTHER_GRIDS.values():
        raise InputError(f"it is {kind}, which is not read. Export it as ZMAP, IRAP classic text or GeoTIFF.")
    if kind == "irap":
        nodes, facts = read_irap(decode(content)), stated_facts(path, "")
    elif kind:
        nodes, comments = read_tiff(content) if kind == "tiff" else read_zmap(decode(content))
        facts = stated_facts(path, comments)
    else:
        nodes, facts = _read_points(path, content)
    return SurfaceNodes(nodes, facts.crs, facts.unit, facts.down), facts.in_time


def _read_points(path: Path, content: bytes) -> tuple[Points, Facts]:
    table = read_map_table(path.name, content, most=MOST_POINTS)
    depths = [each for each in table.headings if re.fullmatch(Z, each)]
    z = min(depths, key=lambda each: bool(re.search("twt|time", each)), default="")
    if not z or not heading_like(table.headings, X):
        raise InputError("it has no columns x, y and z. Name them so, or call the last depth_m or depth_ft.")
    rows = numbers_of(table, heading_like(table.headings, X), heading_like(table.headings, Y), z)
    rows[:, 2] = without_nulls(rows[:, 2])
    # RMS ends a set of points with a row of 999.
    rows = rows[np.isfinite(rows).all(axis=1) & (rows != 999).any(axis=1) & (np.abs(rows) < 1e9).all(axis=1)]
    facts = facts_of(path, table, z)
    if any("petrel" in line.lower() for line in table.preamble) and (rows[:, 2] < 0).all():
        facts = replace(facts, down=False)  # Petrel's own Z, though scripts also write depths under its header
    return Points(rows[:, 2], rows[:, :2]), facts


def surface_bytes(sheet: SurfaceNodes) -> tuple[str, bytes]:
    """The suffix and the content of a file that states all that is known of the sheet."""
    crs = parse_crs(sheet.crs).to_string() if sheet.crs else ""
    nodes = replace(sheet.nodes, values=sheet.nodes.values * (sheet.unit or 1.0))
    sign = {True: "depth below sea level, positive down", False: "elevation, positive up", None: ""}[sheet.down]
    lines = [each for each in (crs and f"crs: {crs}", sheet.unit and "z unit: m", sign) if each]
    if isinstance(nodes, Grid):
        return ".tif", tiff_bytes(nodes, crs, "\n".join(lines))
    rows = (f"{x:.12g},{y:.12g},{z:.4f}" for (x, y), z in zip(nodes.xy.tolist(), nodes.values.tolist(), strict=True))
    return ".csv", "\n".join([*(f"# {line}" for line in lines), "x,y,z", *rows, ""]).encode()
