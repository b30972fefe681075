"""Faults as text: sticks, and polygons or lines from RMS, OpenWorks, ZMAP or a table."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from mww_plugin.common.errors import InputError
from mww_plugin.formats.maps.bare_faults import bare_table
from mww_plugin.formats.maps.facts import crs_beside, crs_in
from mww_plugin.formats.maps.map_table import (
    X,
    Y,
    Z,
    facts_of,
    has_position,
    heading_like,
    numbers_of,
    read_map_table,
)
from mww_plugin.formats.tables.table import Table, decode
from mww_plugin.formats.tables.text import SPACES, split_line
from mww_plugin.formats.tables.workbook import MOST_ROWS, is_workbook
from mww_plugin.physics.arrays import Array

STICKS = re.compile(r"(?m)^[ \t]*(?:INLINE|XLINE|CROSSLINE)(?:-\s*\d| *: *\d+ +XLINE *: *\d+(?: +\S+){5})")
OPENWORKS = re.compile(r"(?m)^(?:New )?Mapping Polygon\b")
STICK = r"(fault_)?stick(_(id|no|number|index))?"
PART = r"(poly(gon|line)?|seg(ment)?|fault|part)_?(id|i_d|no|number|index)|poly(gon)?|segment"
FAULT_NAME = r"fault(_?name)?"
_CLOSED = 1e-4  # of a ring's length
_END_OF_LINE = 999.0


@dataclass
class Traces:
    """Each is a name, which may be empty, a geometry, and the text of its sealing. `left_out` have too few points."""

    crs: str
    found: list[tuple[str, Any, str]] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    from_sticks: bool = False

    def add(self, name: str, geometry: Any, place: str, sealing: str = "") -> None:
        """With no geometry it is left out, under its name or else its place in the file."""
        if geometry is None:
            self.left_out.append(name or place)
        else:
            self.found.append((name, geometry, sealing))


def read_fault_text(path: Path, content: bytes) -> Traces:
    """In whichever of these forms the content shows."""
    text = "" if is_workbook(content) else decode(content)
    if text.count("\n") > MOST_ROWS:
        raise InputError(f"it is over the limit of {MOST_ROWS:,} rows. Clip it to the block's area.")
    if OPENWORKS.search(text):
        return _openworks(path, text)
    table = _charisma(path, text) if STICKS.search(text) else bare_table(path, text)
    table = read_map_table(path.name, content) if table is None else table
    if not has_position(table.headings):
        raise InputError("it has no columns x and y. Name them so.")
    return _from_table(path, table)


def trace_of_sticks(sticks: Sequence[Array]) -> Any:
    """The fault's line on the map at its middle depth, from sticks with rows of x, y and z. None if there is none.

    The sticks may come in any order, and z may be depth, elevation or time.
    """
    sticks = [np.asarray(each, float) for each in sticks if len(each)]
    middle = float(np.median([(each[:, 2].min() + each[:, 2].max()) / 2 for each in sticks])) if sticks else 0.0
    tallest = max((np.ptp(each[:, 2]) for each in sticks), default=0.0)
    upright = [each[np.argsort(each[:, 2])] for each in sticks if np.ptp(each[:, 2]) > 0.02 * tallest]
    if len(upright) < 2:  # picked on depth slices, where each stick is a trace
        level = [each for each in sticks if len(each) > 1 and np.ptp(each[:, 2]) <= 0.02 * tallest]
        return outline(min(level, key=lambda each: abs(each[0, 2] - middle))[:, :2]) if level else None
    xy = np.array([[np.interp(middle, each[:, 2], each[:, axis]) for axis in (0, 1)] for each in upright])
    strike = np.linalg.svd(xy - xy.mean(axis=0), full_matrices=False)[2][0]
    # A curved fault keeps the order in which it was picked, if that is the shorter way.
    orders = (xy, xy[np.argsort(xy @ strike)])
    return outline(min(orders, key=lambda each: round(shapely.LineString(each).length, 6)))


def outline(xy: Array, *, closed: bool = False) -> Any:
    """A polygon if the points come back to their start, and else a line. None for a single point."""
    if len(np.unique(xy, axis=0)) < 2:
        return None
    line = shapely.LineString(xy)
    if len(np.unique(xy, axis=0)) > 2 and (closed or np.hypot(*(xy[0] - xy[-1])) < _CLOSED * line.length):
        return shapely.Polygon(xy)
    return line


def _charisma(path: Path, text: str) -> Table:
    """A label, the inline and crossline, x, y, z, the fault's name and the stick's number."""
    lines = text.split("\n")
    numbers = [at for at, line in enumerate(lines, 1) if line.strip() and not line.lstrip().startswith(("#", "!"))]
    rows = []
    for number in numbers:
        words = split_line(re.sub(r"^\s*[A-Z]+-|(?:IN|X)LINE *:", "", lines[number - 1]), SPACES)
        if len(words) < 7:
            raise InputError(f"line {number} lacks x, y, z, the fault's name or the stick's number. Export it again.")
        rows.append([*words[2:5], " ".join(words[5:-1]), words[-1]])
    rows.insert(0, ["x", "y", "z", "fault", "stick"])
    return Table.from_cells(path.name, rows, numbers=[0, *numbers], preamble=lines[: numbers[0] - 1])


def _openworks(path: Path, text: str) -> Traces:
    """After each marker come a line of the polygon's properties, and then its points."""
    comments, *polygons = re.split(r"(?m)^Mapping Polygon", text)
    traces = Traces(crs_beside(path) or crs_in(comments))
    for number, polygon in enumerate(polygons, 1):
        title, _, rest = polygon.partition("New Mapping Polygon Set")[0].partition("\n")
        properties, *lines = rest.split("\n")
        name = re.sub(r"\s+\d+\s*$", "", title).strip()
        try:
            xy = np.array([line.split()[:2] for line in lines if line.strip() and line[0] != "!"], float).reshape(-1, 2)
        except ValueError:
            raise InputError(f"polygon {number} has a line that is not x, y and z. Export it again.") from None
        count = re.search(r"[A-Z]\s+(\d+)\s", properties)
        if not np.isfinite(xy).all() or (count and int(count[1]) != len(xy)):
            raise InputError(f"polygon {number} does not have the points that it states. Export it again.")
        traces.add("" if name == "UNKNOWN" else name, outline(xy, closed=True), f"polygon {number}")
    return traces


def _from_table(path: Path, table: Table) -> Traces:
    """A line ends where its name or number changes, or at a row of 999 or of nulls."""
    headings, rows = table.headings, list(table)
    name, stick, z = (heading_like(headings, each) for each in (f"{FAULT_NAME}|name", STICK, Z))
    part = heading_like(headings, PART) or heading_like(headings, "id")
    points = numbers_of(table, heading_like(headings, X), heading_like(headings, Y), *([z] if stick and z else []))
    lacking = ~(np.abs(points) < 1e9)
    ends = (lacking | (points == _END_OF_LINE))[:, :2].all(axis=1)
    if broken := [rows[at].number for at in np.flatnonzero(lacking.any(axis=1) & ~ends) if rows[at].used]:
        raise InputError(f"line {broken[0]} lacks a coordinate. Fill it in, or remove the line.")
    if not (name or part or stick or ends.any()) and z and _wanders(points):
        raise InputError("nothing parts its points into lines. Add a column poly_id, or end each with 999 999 999.")
    traces = Traces(facts_of(path, table).crs, from_sticks=bool(stick and z))
    kept = [at for at in np.flatnonzero(~ends).tolist() if rows[at].used]
    lines, before = defaultdict(list), np.cumsum(ends)

    def line_of(at: int) -> tuple[str, str, str, int]:
        return rows[at].text(name), rows[at].text(part), rows[at].text(stick), int(before[at])

    for number, (line, places) in enumerate(groupby(kept, line_of)):
        lines[line[0], line[1] if traces.from_sticks else number].append(list(places))
    for (title, _), pieces in lines.items():
        first, arrays = rows[pieces[0][0]], [points[each] for each in pieces]
        geometry = trace_of_sticks(arrays) if traces.from_sticks else outline(arrays[0])
        traces.add(title, geometry, f"line {first.number}", first.text("sealing"))
    return traces


def _wanders(points: Array) -> bool:
    """Whether one line through them would be far longer than a fault's outline, as through a surface's points."""
    return bool(len(points) > 2 and np.hypot(*np.diff(points, axis=0).T).sum() > 4 * np.hypot(*np.ptp(points, axis=0)))
