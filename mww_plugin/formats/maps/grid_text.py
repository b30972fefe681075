"""Grids as text: ZMAP+ and IRAP classic."""

import re

import numpy as np

from mww_plugin.block.surface import MOST_NODES, Grid
from mww_plugin.common.errors import InputError
from mww_plugin.formats.maps.map_table import without_nulls
from mww_plugin.physics.arrays import Array

ZMAP = re.compile(r"(?im)^[ \t]*@[^\n]*,\s*GRID\s*,")
IRAP = re.compile(r"\s*-996\s")
_IRAP_HEADER = 19
_CHUNK = 4_000_000


def read_zmap(text: str) -> tuple[Grid, str]:
    """And its comments. Columns run from west to east, each from north to south. The limits are the outer nodes'."""
    parts = re.split(r"(?m)^[ \t]*@.*\n", text, maxsplit=2)
    try:
        comments, header, body = parts
        layout, *rest = (line for line in header.splitlines() if line.strip() and not line.startswith("!"))
        _, null, null_text, decimals = (cell.strip() for cell in layout.split(",")[:4])
        rows, columns, west, east, south, north = map(float, re.split(r"[\s,]+", " ".join(rest).strip())[:6])
        places = int(decimals or 0)
    except ValueError:
        raise InputError("its ZMAP header, between the lines that start with @, is broken. Export it again.") from None
    body = re.sub(r"(?m)^[!+].*", "", body) if "!" in body[:1000] or body.startswith("+") else body
    for mark in filter(None, (null, null_text)):
        body = re.sub(rf"(?<!\S){re.escape(mark)}(?!\S)", "nan", body)
    values = _nodes(body, rows, columns).reshape(int(columns), int(rows)).T
    if re.fullmatch(r"[-+]?\d+\.?\d*([eE][-+]?\d{1,2})?", null or null_text):
        values[values == np.float32(min(float(null or null_text), 1e38))] = np.nan
    if "." not in body and 0 < places < 10:
        values /= 10**places  # as in Fortran, a number without a point has its decimals implied
    # GDAL, and so QGIS, gives the outer edges of the cells instead.
    margin = 0.5 if "Created by GDAL" in comments else 0.0
    across, down = (east - west) / (columns - 1 + 2 * margin), (south - north) / (rows - 1 + 2 * margin)
    origin = west + margin * across, north + margin * down
    return Grid(without_nulls(values), origin, (across, 0.0), (0.0, down)), comments


def read_irap(text: str) -> Grid:
    """Rows run from the origin, with x fastest, and the grid is turned anticlockwise about the stated point."""
    try:
        *header, body = text.split(maxsplit=_IRAP_HEADER)
        _, rows, x_step, y_step, west, _, south, _, columns, angle, *pivot = map(float, header[:12])
        x_pivot, y_pivot = pivot
        np.asarray_chkfinite(header[:12], float)
    except ValueError:
        raise InputError("its IRAP header is broken. Export it again as IRAP classic text.") from None
    values = _nodes(body, rows, columns).reshape(int(rows), int(columns))
    turn, centre = np.exp(1j * np.radians(angle)), complex(x_pivot, y_pivot)
    # Some programs leave the point at zero, and mean the origin.
    origin = centre + (complex(west, south) - centre) * turn if centre else complex(west, south)
    vectors = (origin, x_step * turn, y_step * 1j * turn)
    return Grid(without_nulls(values), *((float(each.real), float(each.imag)) for each in vectors))


def require_size(rows: float, columns: float) -> None:
    """A grid has at least two rows and columns, and no more nodes than the limit."""
    if not (rows >= 2 and columns >= 2 and rows % 1 == 0 and columns % 1 == 0):
        raise InputError(f"its header gives {rows:g} rows and {columns:g} columns. Export the whole grid again.")
    if rows * columns > MOST_NODES:
        raise InputError(f"it has {rows * columns:,.0f} nodes, over the limit of {MOST_NODES:,}. Crop it to the block.")


def _nodes(body: str, rows: float, columns: float) -> Array:
    require_size(rows, columns)
    pieces, start = [np.zeros(0, np.float32)], 0
    while start < len(body):
        end = body.find("\n", start + _CHUNK) + 1 or len(body)
        # Numbers that fill their fixed width touch, and only a minus sign then parts them.
        words = re.sub(r"-(?<=\d-)", " -", body[start:end]).replace("\x1a", "").split()
        try:
            pieces.append(np.array(words, float).clip(-1e38, 1e38).astype(np.float32))
        except ValueError as error:
            word = str(error).rpartition(": ")[2][:40]
            raise InputError(f"the node {word} is not a number. Export the grid again.") from None
        start = end
    values = np.concatenate(pieces)
    if len(values) != rows * columns:
        raise InputError(
            f"its header promises {rows:.0f} by {columns:.0f} nodes, but it has {len(values):,}. Export it again."
        )
    return values
