"""A table of numbers in a printed report, whose headings stand above their columns on one line or several."""

import re
from collections.abc import Sequence

from mww_plugin.common.errors import InputError
from mww_plugin.formats.tables.table import Table, as_heading
from mww_plugin.formats.tables.text import numbered_lines
from mww_plugin.importing.found import listed
from mww_plugin.importing.sheets.sheet import Sheet
from mww_plugin.importing.source import Source

_NUMBER = r"[-+]?[\d.][\d.,eE+-]*"  # only its shape, since the table reads it
_STATION = re.compile(rf"\s*(?:{_NUMBER}\s+){{2}}{_NUMBER}(?:\s|$)")
_CELL = re.compile(r"\S+(?: [NSEW](?!\S))?")  # some reports write an offset as 12.5 S
_DEEPEST_START, _HEADING_LINES, _LONGEST_LINE = 300, 4, 1000


def first_station(lines: Sequence[str]) -> int | None:
    """The place of the first line that starts with three numbers."""
    return next((at for at, line in enumerate(lines[:_DEEPEST_START]) if _STATION.match(line[:_LONGEST_LINE])), None)


def aligned_sheet(source: Source, text: str) -> Sheet:
    """Lines of words among the stations, such as page headings and remarks, are passed over and named."""
    first, lines = numbered_lines(text)
    lines = [line[:_LONGEST_LINE].expandtabs() for line in lines]
    start = first_station(lines)
    if start is None:
        raise InputError("it has no rows of numbers. Export it again.")
    spans = [cell.span() for cell in _CELL.finditer(lines[start])]
    top, headings = _headings(lines[:start], spans)
    rows, numbers, passed = [headings], [top + first], []
    for number, line in enumerate(lines[start:], start + first):
        cells = _CELL.findall(line)
        if sum(bool(re.fullmatch(_NUMBER, cell)) for cell in cells[:6]) < 3 and not _is_damaged(cells):
            if re.search(r"\w", line):
                passed.append(str(number))
            continue
        if len(cells) < len(spans) and not re.search("[A-Za-z]{3}", lines[start]):
            raise InputError(f"line {number} has {len(cells)} values for {len(spans)} columns. Mend it.")
        rows.append([_signed(cell) for cell in cells[: len(spans)]])
        numbers.append(number)
    sheet = Sheet(source, Table.from_cells(source.path.name, rows, numbers=numbers, preamble=lines[:top]))
    if passed:
        sheet.remarks.append(f"Lines that hold no station are passed over: {listed(passed)}.")
    return sheet


def _is_damaged(cells: list[str]) -> bool:
    """A station with a value lost or mistyped, as against a remark or a page number."""
    return (
        len(cells) > 1
        and bool(re.fullmatch(_NUMBER, cells[0]))
        and any(re.fullmatch(_NUMBER, each) for each in cells[1:3])
    )


def _signed(cell: str) -> str:
    return ("-" if cell[-1] in "SW" else "") + cell[:-2] if " " in cell else cell


def _headings(lines: list[str], spans: list[tuple[int, int]]) -> tuple[int, list[str]]:
    """The first line of the headings, and each column's words from the top down."""
    columns: list[list[str]] = [[] for _ in spans]
    top, taken = len(lines), 0
    for at in reversed(range(len(lines))):
        line = re.sub(r"^\s*[#!]", lambda mark: " " * len(mark[0]), lines[at])
        if not line.strip("-=_*+| "):
            if taken and _is_named(columns):
                break
            continue
        phrases = list(re.finditer(r"\S+(?: \S+)*", line))
        if ":" in line or taken == _HEADING_LINES or (taken and len(phrases) < 2 and _is_named(columns)):
            break
        words = list(re.finditer(r"[^\s(\[]+(?: ?[(\[][^()\[\]]*[)\]])?|\S+", line))
        cells = next((each for each in (phrases, words) if len(each) == len(spans)), None)
        found: list[list[str]] = [[] for _ in spans]
        for place, cell in enumerate(cells or words):
            distances = [max(first - cell.end(), cell.start() - last) for first, last in spans]
            found[place if cells else distances.index(min(distances))].append(cell[0])
        columns = [above + below for above, below in zip(found, columns, strict=True)]
        top, taken = at, taken + 1
    headings = [" ".join(words) for words in columns]
    plain = [as_heading(heading) for heading in headings]
    return top, ["" if name in plain[:place] else headings[place] for place, name in enumerate(plain)]


def _is_named(columns: list[list[str]]) -> bool:
    return any(re.match("(?i)inc|azi|md$", word) for words in columns for word in words)
