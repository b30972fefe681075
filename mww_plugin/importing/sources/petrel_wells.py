"""Petrel's well heads and well tops: a list of columns between BEGIN HEADER and END HEADER, then the rows."""

import re
from collections.abc import Iterator

from mww_plugin.common.errors import InputError
from mww_plugin.formats.tables.table import Table, as_heading
from mww_plugin.formats.tables.text import split_words
from mww_plugin.importing.found import Item, Skipped
from mww_plugin.importing.sheets.kinds import read_sheet
from mww_plugin.importing.sheets.sheet import Sheet
from mww_plugin.importing.sheets.well_header import read_header
from mww_plugin.importing.source import Recognition, Source

FORMAT = "Petrel well heads or tops"
_TYPE = re.compile(r"(?i)^(float|double|int|string|bool|date|discrete|continuous|real)(, *| +(?=\S))")
# An angle such as 58 26'29.8"N would be split at its space, or open a quotation.
_ANGLE = re.compile(r"""(?<!\S)"?(\d{1,3})[^\w\s'".] ?(\d\d?)' ?([\d.]{1,12})"{0,2} ?([NSEW])"?(?!\S)""")
_SPACED_ANGLE = re.compile(r"""(?<!\S)"?(\d{1,3}) (\d\d?)' ?([\d.]{1,12})"{0,2} ?([NSEW])"?(?!\S)""")


def recognise(source: Source) -> Recognition:
    text = source.start_text.lower()
    if "begin header" not in text:
        return Recognition.NO
    names = {_TYPE.sub("", line.strip()) for line in text.partition("end header")[0].splitlines()}
    is_ours = re.search(r"petrel well (head|top)", text) or {"well", "surface"} <= names or "surface x" in names
    return Recognition.SURE if is_ours else Recognition.NO


def read(source: Source) -> Iterator[Item]:
    lines = [line.strip() for line in source.text().splitlines()]
    marks = [line.upper() for line in lines[:2000]]
    if "BEGIN HEADER" not in marks or "END HEADER" not in marks[marks.index("BEGIN HEADER") :]:
        raise InputError("it lacks the lines BEGIN HEADER and END HEADER. Export it again from Petrel.")
    begin = marks.index("BEGIN HEADER")
    end = marks.index("END HEADER", begin)
    headings: list[str] = []
    for line in (each for each in lines[begin + 1 : end] if each and not each.startswith("#")):
        heading = _TYPE.sub("", line)
        heading = "Z" if [*headings, heading] == ["X", "Y", "Depth"] else heading  # as early versions call it
        headings.append("" if as_heading(heading) in map(as_heading, headings) else heading)
    rows, numbers = [headings], [begin + 1]
    for number, line in enumerate(lines[end + 1 :], end + 2):
        if not line or line.startswith("#"):
            continue
        cells = split_words(_SPACED_ANGLE.sub(r"\1:\2:\3\4", _ANGLE.sub(r"\1:\2:\3\4", line)))
        if len(cells) == len(headings):
            rows.append(cells)
            numbers.append(number)
        else:
            yield Skipped(f"line {number}", f"it has {len(cells)} values for {len(headings)} columns. Mend it.")
    table = Table.from_cells(source.path.name, rows, anchor=lambda _: True, numbers=numbers)
    sheet = Sheet(source, table, read_header(lines[:begin]))
    if sheet.has("top") and not (sheet.has("well") or sheet.has("uwi") or source.fact("well")):
        raise InputError(f"it has no column Well. Export it with one, or give {source.option('well', 'NAME')}.")
    yield from read_sheet(sheet, ["tops" if sheet.has("top") else "wells"])
