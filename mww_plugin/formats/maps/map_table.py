"""Rows of x, y and more, as mapping programs write them: under a header of Petrel's, ZMAP's, a table's or none."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from mww_plugin.block.surface import thinned
from mww_plugin.common.errors import InputError
from mww_plugin.formats.maps.facts import Facts, stated_facts
from mww_plugin.formats.tables.numbers import NUMBER, parse_number
from mww_plugin.formats.tables.table import NULLS, NoHeaderError, Table, as_heading, decode
from mww_plugin.formats.tables.text import SPACES, delimiter_of, possible_headers, split_line
from mww_plugin.formats.tables.workbook import is_workbook
from mww_plugin.physics.arrays import Array

X = r"(cdp_|utm_?)?(x|east(ing)?|lon(g|gitude)?)(_(utme?|easting|coord(inate)?))?(_(m|ft|deg))?"
Y = r"(cdp_|utm_?)?(y|north(ing)?|lat(itude)?)(_(utmn?|northing|coord(inate)?))?(_(m|ft|deg))?"
Z = r"(z|depth|tvdss|sstvd|elev(ation)?|twt|time)(_\w+)?"
COMMENT = ("#", "!", "--", "*")
_PETREL_TYPE = r"(?i)^(float|double|int|string|bool|date|discrete|continuous|real)( *,| +(?=\S))"
_LONGEST_HEADER = 500
_MAP_SIZED = 20_000  # no line number or depth is this large
_UNDEFINED = 99_998
_MARKS, _LONE = (0, 999, 999.25, 9999, 9999.25, 9999.99, 32767, 32768), 100.0


def heading_like(headings: Sequence[str], pattern: str) -> str:
    """The first heading that matches, or nothing."""
    return next((each for each in headings if re.fullmatch(pattern, each)), "")


def has_position(headings: Sequence[str]) -> bool:
    """Whether there are columns for x and y."""
    return bool(heading_like(headings, X) and heading_like(headings, Y))


def numbers_of(table: Table, *headings: str) -> Array:
    """A column for each heading, as it stands, with NaN for an empty cell."""
    return table.numbers([table.plain(each) for each in headings])


def without_nulls(values: Array) -> Array:
    """No depth is as large as most marks for an undefined node. The others, such as 0, lie far from every depth."""
    values = np.where((np.abs(values) < _UNDEFINED) & ~np.isin(values, NULLS), values, np.nan)
    for mark in _MARKS:
        marked = np.abs(values) == np.asarray(mark, values.dtype)
        if marked.any():
            others = np.abs(values[~marked & np.isfinite(values)])
            values[marked & (len(others) > 0 and np.abs(others - mark).min() > _LONE)] = np.nan
    return values


def facts_of(path: Path, table: Table, heading: str = "") -> Facts:
    """What its name, the lines above it and any column crs say."""
    facts = stated_facts(path, "\n".join(table.preamble), heading)
    in_rows = sorted({row.text("crs") for row in table} - {""}) if "crs" in table.headings else []
    if len(in_rows) > 1:
        raise InputError(f"its rows are in {in_rows[0][:30]!r} and in {in_rows[1][:30]!r}. Give them all in one CRS.")
    return replace(facts, crs=facts.crs or "".join(in_rows))


def read_map_table(name: str, content: bytes, *, most: int | None = None) -> Table:
    """Columns that have no headings are called x, y, z, id and so on. Beyond `most` rows, an even sample is read."""
    if is_workbook(content):
        return Table(name, content, anchor=has_position)
    lines = re.sub(r"(INLINE|XLINE) *:", " ", decode(content)).split("\n")  # Charisma's words before line numbers
    start, headings = declared_headings(lines[:_LONGEST_HEADER])
    body = [at for at in range(start, len(lines)) if lines[at].strip(" \t,;")]
    if not headings:
        head = [lines[at] for at in body[:_LONGEST_HEADER]]
        first = next((place for place, line in enumerate(head) if _is_data(line)), None)
        if first is None and not any(map(_is_header, head)):
            raise NoHeaderError("it has no rows of x, y and z. Export it as text with those columns.")
        if any(map(_is_header, head[:first])):
            kept = set(body[: (first or 0) + 1]) | {body[each] for each in thinned(len(body), most)}
            text = "\n".join(line if at in kept else "" for at, line in enumerate(lines))
            return Table(name, text, anchor=has_position, spaces=True)
        start = body[first or 0]
    body = [at for at in body if at >= start and not lines[at].lstrip().startswith(COMMENT)]
    body = [body[each] for each in thinned(len(body), most)]
    delimiter = delimiter_of(lines[body[0]]) if body else SPACES
    rows, numbers = [split_line(lines[at], delimiter) for at in body], [0, *(at + 1 for at in body)]
    preamble = [line for line in lines[:start] if not headings or line.lstrip().startswith(COMMENT)]
    rows.insert(0, headings or _bare_headings(rows))
    return Table.from_cells(name, rows, numbers=numbers, preamble=preamble, delimiter=delimiter)


def declared_headings(lines: Sequence[str]) -> tuple[int, list[str]]:
    """Where the rows start, and their headings, if a Petrel or a ZMAP header lists them."""
    plain = [line.strip(" \t,;").upper() for line in lines]
    if "BEGIN HEADER" in plain and "END HEADER" in plain:
        start, end = plain.index("BEGIN HEADER"), plain.index("END HEADER")
        names = (re.sub(_PETREL_TYPE, "", line.strip()) for line in lines[start + 1 : end])
        return end + 1, [each.strip(' \t,;"') for each in names if each.strip() and not each.startswith("#")]
    marks = [at for at, line in enumerate(plain) if line.startswith("@")]
    if len(marks) > 1 and re.search(r",\s*[A-Z]+\s*,\s*\d+\s*,\s*\d+$", plain[marks[0]]):
        fields = [line.split(",") for line in lines[marks[0] + 1 : marks[1]] if not line.startswith("!")]
        # The third entry is the field's type, whatever it is called.
        types = {"1": "x", "2": "y", "3": "z", "35": "seg id"}
        names = (types.pop(each[2].strip(), each[0].strip()) for each in fields if len(each) > 2)
        return marks[1] + 1, list(names)
    return 0, []


def bare_columns(text: str) -> int:
    """How many numbers the first rows have, if they all have as many and the first is not under a table's header."""
    text = re.sub(r"(INLINE|XLINE) *:", " ", text)
    lines = [line for line in text.splitlines()[:-1] or [text] if line.strip(" \t,;")]
    first = next((at for at, line in enumerate(lines) if _is_data(line)), len(lines))
    if any(not line.lstrip().startswith(COMMENT) for line in lines[3:first]):
        return 0
    rows = [split_line(line) for line in lines[first : first + 20]]
    on_map = len(rows) > 1 and position_column(rows) is not None and len({len(row) for row in rows}) == 1
    return len(rows[0]) if on_map and all(map(_is_data, lines[first : first + 20])) else 0


def _is_header(line: str) -> bool:
    return bool(find_headings([line], has_position))


def find_headings(lines: list[str], fits: Callable[[list[str]], bool]) -> list[str]:
    """The headings of the first line that `fits` accepts, or none. "Unit in X and Y" is a sentence."""
    short = [line for line in lines if len(line) < 1000 and not line.startswith("!")]
    found = ([*map(as_heading, cells)] for _, _, cells in possible_headers(short, spaces=True))
    return next((each for each in found if not {"and", "in", "of"} & set(each) and fits(each)), [])


def _is_data(line: str) -> bool:
    cells = split_line(line)
    return len(cells) > 1 and all(NUMBER.fullmatch(cell) for cell in cells[:2])


def _column(rows: list[list[str]], place: int) -> Array:
    cells = (row[place] for row in islice(rows, 200) if place < len(row))
    return np.array([parse_number(cell) for cell in cells if NUMBER.fullmatch(cell)] or [0.0])


def position_column(rows: list[list[str]]) -> int | None:
    """The first of two columns whose numbers are as large as map positions."""
    large = [np.median(np.abs(_column(rows, place))) > _MAP_SIZED for place in range(min(len(rows[0]), 6))]
    return next((at for at in range(len(large) - 1) if large[at] and large[at + 1]), None)


def _bare_headings(rows: list[list[str]]) -> list[str]:
    """Line and trace numbers may come before x and y, or between them and z."""
    count, first = len(rows[0]), position_column(rows) or 0
    whole = [bool(np.all(np.modf(_column(rows, place))[0] == 0)) for place in range(min(count, 5))]
    if count == 5 and first == 0 and whole[2:] == [True, True, False]:
        return ["x", "y", "inline", "crossline", "z"]
    names = [f"column {place + 1}" for place in range(count)]
    names[first : first + 4] = ["x", "y", "z", "id"][: count - first]
    return names
