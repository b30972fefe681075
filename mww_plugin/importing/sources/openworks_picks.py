"""Picks as OpenWorks lists them: for each well a table of fixed width, whose columns a line of dashes marks."""

import re
from collections.abc import Iterator
from itertools import pairwise

from mww_plugin.common.errors import InputError
from mww_plugin.formats.tables.table import Table
from mww_plugin.importing.found import Item
from mww_plugin.importing.sheets.kinds import read_sheet
from mww_plugin.importing.sheets.sheet import Sheet
from mww_plugin.importing.sheets.well_header import read_header
from mww_plugin.importing.source import Source

FORMAT = "OpenWorks picks"
_HEADINGS = re.compile(r"(?i)well ?name {1,60}(surface|pick) ?name")
_RULE = re.compile(r" *-+( +-+){2,} *")


def recognise(source: Source) -> float:
    """By its headings above a line of dashes."""
    pairs = pairwise(source.start_text.splitlines())
    return any(_HEADINGS.search(line) and _RULE.fullmatch(rule) for line, rule in pairs)


def read(source: Source) -> Iterator[Item]:
    """All of its wells' tables are read as one."""
    lines = source.text().splitlines()
    starts: list[int] = []
    rows: list[list[str]] = []
    numbers = []
    for number, (line, following) in enumerate(pairwise([*lines, ""]), 1):
        is_header = bool(_HEADINGS.search(line) and _RULE.fullmatch(following))
        if is_header:
            starts = [dashes.start() for dashes in re.finditer("-+", following)]
        is_title = line.startswith("Well ") and bool(_HEADINGS.search(following))
        if not starts or is_title or line.lstrip()[:1] in ("", "#", "!") or _RULE.fullmatch(line):
            continue
        if any(len(line[start - 1 : start + 1].strip()) == 2 for start in starts if start):
            raise InputError(f"line {number}: a value runs over the edge of its column. Line it up with the dashes.")
        cells = [line[start:end].strip() for start, end in pairwise([*starts, len(line)])]
        if is_header and rows and cells != rows[0]:
            raise InputError(f"line {number}: the columns change here. Export every well with the same ones.")
        rows.append(cells)
        numbers.append(number)
    if not rows:
        raise InputError("it has no headings Well name and Surface name above a line of dashes. Export it again.")
    table = Table.from_cells(source.path.name, rows, numbers=numbers)
    yield from read_sheet(Sheet(source, table, read_header(lines[: min(numbers[0] - 1, 300)])), ["tops"])
