"""Petrel's well heads and well tops: a list of columns between BEGIN HEADER and END HEADER, then the rows."""

import re
from collections.abc import Iterator
from itertools import takewhile

from mww_plugin.common.errors import InputError
from mww_plugin.formats.maps.map_table import declared_headings
from mww_plugin.formats.tables.table import Table
from mww_plugin.formats.tables.text import SPACES, split_line
from mww_plugin.importing.found import Item, Skipped
from mww_plugin.importing.sheets.kinds import read_sheet
from mww_plugin.importing.sheets.sheet import Sheet
from mww_plugin.importing.sheets.well_header import read_header
from mww_plugin.importing.source import Source

FORMAT = "Petrel well heads or tops"
# An angle such as 58 26'29.8"N would be split at its space, or open a quotation.
_ANGLE = re.compile(r"""(?<!\S)"?(\d{1,3})[^\w\s'".] ?(\d\d?)' ?([\d.]{1,12})"{0,2} ?([NSEW])"?(?!\S)""")
_SPACED_ANGLE = re.compile(r"""(?<!\S)"?(\d{1,3}) (\d\d?)' ?([\d.]{1,12})"{0,2} ?([NSEW])"?(?!\S)""")


def recognise(source: Source) -> float:
    """By its title or its columns, since Petrel's points have the same header."""
    text = source.start_text.lower()
    if "begin header" not in text:
        return False
    names = set(declared_headings(text.splitlines())[1])
    is_ours = re.search(r"petrel well (head|top)", text) or {"well", "surface"} <= names or "surface x" in names
    return bool(is_ours)


def read(source: Source) -> Iterator[Item]:
    """Heads or tops, by its columns."""
    lines = [line.strip() for line in source.text().split("\n")]
    start, headings = declared_headings(lines[:2000])
    if not headings:
        raise InputError("it lacks the lines BEGIN HEADER and END HEADER. Export it again from Petrel.")
    if headings[:3] == ["X", "Y", "Depth"]:  # as early versions call it
        headings[2] = "Z"
    headings = ["" if each in headings[:at] else each for at, each in enumerate(headings)]
    rows, numbers = [headings], [0]
    for number, line in enumerate(lines[start:], start + 1):
        if not line or line.startswith("#"):
            continue
        cells = split_line(_SPACED_ANGLE.sub(r"\1:\2:\3\4", _ANGLE.sub(r"\1:\2:\3\4", line)), SPACES)
        if len(cells) == len(headings):
            rows.append(cells)
            numbers.append(number)
        else:
            yield Skipped(f"line {number}", f"it has {len(cells)} values for {len(headings)} columns. Mend it.")
    table = Table.from_cells(source.path.name, rows, numbers=numbers)
    sheet = Sheet(source, table, read_header(takewhile(lambda line: line.upper() != "BEGIN HEADER", lines)))
    if sheet.has("top") and not (sheet.has("well") or sheet.has("uwi") or source.fact("well")):
        raise InputError(f"it has no column Well. Export it with one, or give {source.option('well', 'NAME')}.")
    yield from read_sheet(sheet, ["tops" if sheet.has("top") else "wells"])
