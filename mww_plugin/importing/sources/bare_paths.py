"""Well paths with no headings: an RMS well file, or rows of x, y, depth and MD, each well's under its name."""

import re
from collections.abc import Iterator

import numpy as np

from mww_plugin.common.errors import InputError
from mww_plugin.formats.maps.map_table import COMMENT, position_column
from mww_plugin.formats.tables.columns import meanings_in
from mww_plugin.formats.tables.numbers import NUMBER, parse_number
from mww_plugin.formats.tables.table import Table
from mww_plugin.formats.tables.text import split_line
from mww_plugin.importing.found import Item, Note
from mww_plugin.importing.sheets.kinds import read_sheet
from mww_plugin.importing.sheets.sheet import Sheet
from mww_plugin.importing.sheets.well_header import Header, read_header
from mww_plugin.importing.source import Source

FORMAT = "Well path"
# A version, a type, the well's name and position, and the number of logs, each of which then has a line.
_RMS = re.compile(
    r"\s*1\.0[ \t]*\r?\n[^\n]*\n[ \t]*(\S[^\n]{0,99}?)(?:[ \t]+[-+\d.eE]+){2,3}[ \t]*\r?\n[ \t]*(\d{1,3})[ \t]*\r?\n"
)
_END = re.compile(r"\s*-?999(\.\d*)?([\s,;]|$)")
Rows = dict[int, list[str]]  # by line number


def recognise(source: Source) -> float:
    """By its numbers: only along a path does one column grow by the distance between the points."""
    text = source.plain_text
    if _RMS.match(text):
        return True
    name, rows = next(_named_rows(text.splitlines()[:40]), ("", {}))
    is_path = len(name.split()) < 4 and _headings(list(rows.values()))
    return bool(is_path and not source.headings(lambda each: len(meanings_in(each)) > 2))


def read(source: Source) -> Iterator[Item]:
    """A survey for each well."""
    text = source.text()
    lines = text.split("\n")
    if rms := _RMS.match(text):
        start = rms[0].count("\n") + int(rms[2])
        logs = [(line.split() or [""])[0] for line in lines[rms[0].count("\n") : start]]
        rows = {at: line.split() for at, line in enumerate(lines[start:], start + 1) if line.strip()}
        headings = [
            "x",
            "y",
            "tvdss",
            *(re.sub(r"(?i)^(m_)?(md|mdepth|measured_?depth)$", "md", each) for each in logs),
        ]
        yield from _read_path(source, rms[1], headings, rows)
        return
    for name, rows in _named_rows(lines):
        headings = _headings(list(rows.values()))
        yield Note(f"It has no headings. By their values, its columns are {', '.join(headings)}.")
        yield from _read_path(source, read_header([name]).well or name.strip("'\""), headings, rows)


def _read_path(source: Source, well: str, headings: list[str], rows: Rows) -> Iterator[Item]:
    if "md" not in headings and "md" not in map(source.column, headings):
        raise InputError(f"it is a well's path, {well}, but has no measured depth. Export it again with MD.")
    table = Table.from_cells(source.path.name, [headings, *rows.values()], numbers=[0, *rows])
    yield from read_sheet(Sheet(source, table, Header(well=well)), ["surveys"])


def _named_rows(lines: list[str]) -> Iterator[tuple[str, Rows]]:
    """Each run of rows, and the line of words above it."""
    name, rows = "", Rows()
    for number, line in enumerate(lines, 1):
        if not line.strip() or _END.match(line):
            continue
        cells = split_line(line)
        if len(cells) > 2 and all(map(NUMBER.fullmatch, cells[:3])):
            rows[number] = cells
        elif not line.lstrip().startswith(COMMENT) or not (rows or name):
            if rows:
                yield name, rows
            name, rows = line.strip(" \t,;#!"), {}
    if rows:
        yield name, rows


def _headings(rows: list[list[str]]) -> list[str]:
    """Empty if they are no path. One with no MD shows itself by starting straight down."""
    first = position_column(rows) if len(rows) > 2 and {len(row) for row in rows} in ({3}, {4}) else None
    if first is None:
        return []
    values = np.array([[parse_number(cell) for cell in row] for row in rows], float).clip(-1e9, 1e9)
    aside, others = (
        np.hypot(*np.diff(values[:, first : first + 2], axis=0).T),
        {*range(len(rows[0]))} - {first, first + 1},
    )
    if len(others) == 1:
        return ["x", "y", "z"] if not aside[:2].any() and np.diff(values[:3, others.pop()]).all() else []
    for md, z in (sorted(others, reverse=True), sorted(others)):
        along, down = np.diff(values[:, md]), np.diff(values[:, z])
        if (along > 0).all() and np.allclose(np.hypot(aside, down), along, rtol=0.03, atol=0.2):
            # A depth that starts equal to MD counts from the drill floor.
            depth = "tvd" if abs(values[0, md] - values[0, z]) < 1 else "tvdss"
            return [{first: "x", first + 1: "y", md: "md", z: depth}[at] for at in range(4)]
    return []
