"""Finding a table's header, and the rows below it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, zip_longest
from pathlib import Path
from typing import Self

from mww_plugin.common.errors import InputError
from mww_plugin.common.units import is_unit
from mww_plugin.formats.tables.columns import Column, assign_columns, meanings_in
from mww_plugin.formats.tables.headings import as_heading
from mww_plugin.formats.tables.layouts import ALL_LAYOUTS, LAYOUTS, UNITS
from mww_plugin.formats.tables.numbers import BLANKS, NUMBER, split_unit
from mww_plugin.formats.tables.text import (
    DEEPEST_HEADER,
    SPACES,
    decode,
    delimiter_of,
    numbered_lines,
    possible_headers,
    split_line,
    split_record,
)
from mww_plugin.formats.tables.workbook import as_cell, is_workbook, read_sheets

_SAMPLE = 200  # the rows that show what a column holds
_SHEET_ERROR = re.compile(r"#(N/A|NAME\?|(REF|VALUE|DIV/0|NUM|NULL)!)")
_BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]$")
# An import reports how it took these. A block is read with no report, so there they stay the user's own columns.
_UNSURE = re.compile("(well_?)?(datum|ref)|gradient|pressure_gradient|tool")

# A column's name, or a test of a line's headings, that tells the header from the lines above it.
Anchor = str | Callable[[list[str]], bool]
Lines = list[tuple[int, list[str]]]


class NoHeaderError(InputError):
    """No line of the table is the header that was looked for."""


class SplitTable:
    """Text, or the one sheet of a workbook that has the header, which is the first line that meets `anchor`.

    `headings` are as `as_heading` gives them, and end in the unit from a second header row. Beside them are
    `raw_headings`, and the `units` that were in brackets or on that row. Of a heading that stands twice only the first
    is kept, and it is in `repeated` if their cells differ. `preamble` has the lines above the header, `header_row` is
    its number, and `lengths` has the lines of each row that takes several.

    With a `layout`, the columns that it declares get its headings, whatever they were called. A table of wells whose
    file has a layout's name, as tops.csv has, needs none. `header` gives the headings, in place of any that it has.
    With `spaces`, white space separates the cells if nothing else does.
    A line that starts with # is a comment. With `hash_rows` it is a row if it has as many cells as the header.
    """

    def __init__(
        self,
        name: str,
        content: bytes | str,
        *,
        anchor: Anchor = "well",
        layout: str = "",
        header: Sequence[str] = (),
        hash_rows: bool = False,
        spaces: bool = False,
    ) -> None:
        self.name, self.delimiter, self.sheet, self.header_row = name, ",", "", 0
        self._stem = as_heading(Path(name).name.partition(".")[0])
        self.layout = layout or (self._stem if anchor == "well" and self._stem in LAYOUTS else "")
        self.headings: list[str] = []
        self.raw_headings: list[str] = []
        self.units: list[str] = []
        self.repeated: set[str] = set()
        self.preamble: list[str] = []
        self.lengths: dict[int, int] = {}
        self._lines: Lines = []
        self._anchor, self._hash_rows = anchor, hash_rows
        if isinstance(content, bytes) and is_workbook(content):
            self._read_workbook(content)
        elif (text := content if isinstance(content, str) else decode(content, name)).strip():
            self._read_text(text, header, spaces)

    @classmethod
    def from_cells(
        cls,
        name: str,
        rows: Iterable[Sequence[object]],
        *,
        anchor: Anchor = lambda _: True,
        numbers: Iterable[int] = (),
        preamble: Sequence[str] = (),
        delimiter: str = ",",
        layout: str = "",
    ) -> Self:
        """Rows that are already split, the header among them. `numbers` are their line numbers, if not 1, 2, 3."""
        table = cls(name, "", anchor=anchor, layout=layout)
        table._read_cells(list(zip(numbers or count(1), ([*map(as_cell, row)] for row in rows), strict=False)))
        table.preamble, table.delimiter = [*preamble, *table.preamble], delimiter
        return table

    def columns(self) -> list[Column]:
        """Those that have a heading."""
        early = [cells for _, cells in self._lines[:_SAMPLE]]
        return [
            Column(at, *names, tuple(row[at] for row in early if at < len(row) and row[at].lower() not in BLANKS))
            for at, names in enumerate(zip(self.headings, self.raw_headings, self.units, strict=True))
            if names[0]
        ]

    def _read_text(self, text: str, given: Sequence[str], spaces: bool) -> None:
        first, lines = numbered_lines(text)
        if given:
            start = next((at for at, line in enumerate(lines) if is_row(line)), 0)
            at, self.delimiter, header = start, delimiter_of(lines[start]), list(given)
        else:
            found = next((each for each in possible_headers(lines, spaces=spaces) if self._is_header(each[2])), None)
            if found is None:
                raise self._no_header(", and separate columns with commas")
            at, self.delimiter, header = found
            start = at + split_record(lines, at, self.delimiter)[1]
        self.header_row, self.preamble = first + start - 1, [line.strip() for line in lines[:at]]
        self._take(header, self._records(lines, start, first))

    def _records(self, lines: list[str], at: int, first: int) -> Iterator[tuple[int, list[str]]]:
        while at < len(lines):
            cells, length = split_record(lines, at, self.delimiter)
            if length > 1:
                self.lengths[first + at] = length
            yield first + at, cells
            at += length

    def _read_workbook(self, content: bytes) -> None:
        sheets = {title: list(enumerate(rows, 1)) for title, rows in read_sheets(self.name, content).items() if rows}
        titles = [title for title, lines in sheets.items() if self._header_place(lines) is not None]
        for own in (self._stem, self.layout):
            titles = [title for title in titles if as_heading(title) == own] or titles
        if len(titles) > 1:
            raise InputError(
                f"{self.name} has tables on sheets {titles[0]} and {titles[1]}. Call the one to read {self._stem}."
            )
        if sheets:
            self.sheet = next(iter(titles or sheets))
            self._read_cells(sheets[self.sheet])

    def _read_cells(self, lines: Lines) -> None:
        place = self._header_place(lines)
        if place is None:
            raise self._no_header("")
        self.preamble = [" ".join(filter(None, cells)) for _, cells in lines[:place]]
        self.header_row, header = lines[place]
        self._take(header, lines[place + 1 :])

    def _header_place(self, lines: Lines) -> int | None:
        return next((at for at, (_, cells) in enumerate(lines[:DEEPEST_HEADER]) if self._is_header(cells)), None)

    def _is_header(self, cells: list[str]) -> bool:
        headings = [as_heading(cell) for cell in cells if cell]
        if sum(map(bool, headings)) < 2:  # a title, unless it heads a bare list of depths
            return any(each in (f"{self._anchor}_m", f"{self._anchor}_ft") for each in headings)
        if callable(self._anchor):
            return self._anchor(headings)
        if not self.layout:
            return any(re.fullmatch(rf"{self._anchor}(_(m|ft))?", each) for each in headings)
        # A second column must be known too, as it is not in a title such as "Well:, 15/9-13".
        found = meanings_in(headings, self.layout)
        return len(found) > 1 and not found.isdisjoint(ALL_LAYOUTS[self.layout][self._anchor].meanings)

    def _no_header(self, advice: str) -> NoHeaderError:
        wanted = "that is known" if callable(self._anchor) else f"with a column {self._anchor}"
        if self.layout in LAYOUTS:
            wanted += f" and the others of {self.layout}.csv"
        return NoHeaderError(f"{self.name} has no header {wanted}. Add one{advice}.")

    def _take(self, header: list[str], below: Iterable[tuple[int, list[str]]]) -> None:
        self.raw_headings, plain = header, [as_heading(cell) for cell in header]
        self.units = [found[1].strip() if (found := _BRACKETED.search(cell)) else "" for cell in header]
        self.headings, unit_row = list(plain), None
        for number, cells in below:
            if not any(cells) or cells == unit_row or _repeats(cells, plain) or _is_rule(cells):
                continue
            if not self._lines and unit_row is None and _are_units(cells):
                unit_row = cells
                self._add_units(cells)
            elif self._lines and _starts_another(cells, plain, has_units=bool(unit_row)):
                raise InputError(
                    f"{self.name}: line {number} starts a table with other columns or units. Split the file."
                )
            elif not _is_comment(cells) or (self._hash_rows and len(cells) == len(header)):
                self._lines.append((number, cells))
        if self.layout:
            self._take_own_headings()
        firsts: dict[str, int] = {}
        for place, heading in enumerate(self.headings):
            if heading and (first := firsts.setdefault(heading, place)) != place:
                self.headings[place] = ""
                if any(cells[first : first + 1] != cells[place : place + 1] for _, cells in self._lines):
                    self.repeated.add(heading)

    def _take_own_headings(self) -> None:
        places, _ = assign_columns([each for each in self.columns() if not _UNSURE.match(each.heading)], self.layout)
        for field in ALL_LAYOUTS[self.layout].values():
            columns = next((places[meaning] for meaning in field.meanings if meaning in places), [])
            has_unit = field.kind in UNITS or len({column.unit for column in columns}) > 1
            for column in columns:
                heading = as_heading(f"{field.stem} {column.unit}") if has_unit else field.stem
                # With no unit, a size under another heading is just a column of the user's own.
                if column.unit or field.kind in ("", "plain", "angle"):
                    self.headings[column.place] = heading
                    self.units[column.place] = self.units[column.place] or column.unit

    def _add_units(self, cells: list[str]) -> None:
        if self.delimiter == SPACES and len(cells) != len(self.headings):
            return  # nothing says which columns they belong to
        for place, cell in enumerate(cells[: len(self.headings)]):
            unit, heading = cell.strip("()[]# "), self.headings[place]
            if heading and _is_stated(unit) and not heading.endswith("_" + as_heading(unit)):
                self.units[place], self.headings[place] = unit, as_heading(f"{heading} {unit}")


def is_row(line: str) -> bool:
    """Whether it holds a number, as a header or a title does not."""
    return not line.startswith(("#", "!")) and any(NUMBER.fullmatch(split_unit(cell)[0]) for cell in split_line(line))


def _repeats(cells: list[str], headings: list[str]) -> bool:
    pairs = zip_longest(cells, headings, fillvalue="")
    return as_heading(cells[0]) in headings[:1] and all(as_heading(cell) == heading for cell, heading in pairs)


def _starts_another(cells: list[str], headings: list[str], *, has_units: bool) -> bool:
    if (not has_units and as_heading(cells[0]) != headings[0]) or any(map(NUMBER.fullmatch, cells)):
        return False
    return _are_units(cells) or len(meanings_in(map(as_heading, cells))) > 1


def _is_comment(cells: list[str]) -> bool:
    """A spreadsheet's error, such as #REF!, starts alike. Beside numbers it is a row that has lost a cell."""
    return cells[0].startswith("#") and not (_SHEET_ERROR.fullmatch(cells[0]) and any(map(NUMBER.fullmatch, cells)))


def _is_rule(cells: list[str]) -> bool:
    return cells[0].startswith("```") or (cells[0].startswith(("--", "==")) and not "".join(cells).strip("-=+ "))


def _is_stated(unit: str) -> bool:
    return unit.lower() not in {*BLANKS, "unit", "units", "text", "unitless"}


def _are_units(cells: list[str]) -> bool:
    """Most of them are units that we know, and none is a number."""
    stated = [cell for cell in cells if _is_stated(cell.strip("()[]# "))]
    known = sum(is_unit(cell) or cell[0] + cell[-1] in ("()", "[]") for cell in stated)
    return 2 * known > len(stated) and not any(re.fullmatch(r"[-+\d., ]+", cell) for cell in stated)
