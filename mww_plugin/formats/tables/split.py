"""Finding a table's header, and the rows below it."""

import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import count, islice, zip_longest
from pathlib import Path
from typing import Self

from mww_plugin.common.errors import InputError
from mww_plugin.common.units import is_unit
from mww_plugin.formats.tables.columns import LAYOUTS, is_header_of, usual_headings
from mww_plugin.formats.tables.text import SPACES, decode, records, split_header, split_line
from mww_plugin.formats.tables.workbook import as_cell, is_workbook, read_sheets

BLANKS = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—"}  # noqa: RUF001
_BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]$")
_DEEPEST_HEADER = 200

# A column's name, or a test of a line's headings, that tells the header from the lines above it.
Anchor = str | Callable[[list[str]], bool]
Lines = Iterable[tuple[int, list[str]]]


class NoHeaderError(InputError):
    """No line of the table is the header that was looked for."""


@lru_cache(maxsize=4096)  # each row's first cell is tried as a heading, and is mostly its well
def as_heading(text: str) -> str:
    """Lower case with underscores, so that "MD (m)" is md_m."""
    return re.sub(r"[\W_]+", "_", re.sub("[°º]", " deg ", text.lower())).strip("_")


class SplitTable:
    """Text, or the one sheet of a workbook that has the header, which is the first line that meets `anchor`.

    `headings` are as `as_heading` gives them, and end in the unit from a second header row. Beside them are
    `raw_headings`, and the `units` that were in brackets or on that row. `preamble` has the lines above the header,
    and `header_row` is its number. `layout` names one of a block's tables, whose columns are then known under their
    usual spellings too. A table of wells whose file has such a name, as tops.csv has, needs none.
    With `spaces`, white space separates the cells if nothing else does.
    A line that starts with # is a comment. With `hash_rows` it is a row if it has as many cells as the header.
    """

    def __init__(
        self,
        name: str,
        content: bytes,
        *,
        anchor: Anchor = "well",
        layout: str = "",
        hash_rows: bool = False,
        spaces: bool = False,
        usual_sheet: str = "",
    ) -> None:
        self._usual_sheet = usual_sheet
        self.name, self.delimiter, self.sheet, self.header_row = name, ",", "", 0
        self._stem = as_heading(Path(name).name.partition(".")[0])
        self._layout = layout or (self._stem if anchor == "well" and self._stem in LAYOUTS else "")
        self.headings: list[str] = []
        self.raw_headings: list[str] = []
        self.units: list[str] = []
        self.preamble: list[str] = []
        self._lines: list[tuple[int, list[str]]] = []
        self._anchor, self._hash_rows = anchor, hash_rows
        if is_workbook(content):
            self._read_workbook(content)
        elif content.strip(b"\xef\xbb\xbf \r\n"):
            self._read_text(decode(content), spaces)

    @classmethod
    def from_cells(
        cls, name: str, rows: Iterable[Sequence[object]], *, anchor: Anchor = "well", numbers: Iterable[int] = ()
    ) -> Self:
        """Rows that are already split, the header among them, such as a sheet of `read_sheets`.

        `numbers` are their line numbers, if not 1, 2, 3.
        """
        table = cls(name, b"", anchor=anchor)
        table._read_cells(list(zip(numbers or count(1), ([*map(as_cell, row)] for row in rows), strict=False)))
        return table

    def _read_text(self, text: str, spaces: bool) -> None:
        if not text:
            raise InputError(f"{self.name} is not text. Save it as CSV in UTF-8.")
        lines = list(records(io.StringIO(text.replace("\0", ""), newline=None).readlines()))
        for by_spaces in (False, True)[: 1 + spaces]:
            for place, (row, line) in enumerate(lines[:_DEEPEST_HEADER]):
                delimiter, cells = split_header(line, spaces=by_spaces)
                if self._is_header(cells):
                    self.delimiter, self.header_row = delimiter, row
                    self.preamble = [line.strip() for _, line in lines[:place]]
                    self._take(cells, ((number, split_line(line, delimiter)) for number, line in lines[place + 1 :]))
                    return
        if text.strip():
            raise self._no_header(", and separate columns with commas")

    def _read_workbook(self, content: bytes) -> None:
        sheets = {title: list(enumerate(rows, 1)) for title, rows in read_sheets(self.name, content).items() if rows}
        titles = [title for title, lines in sheets.items() if self._header_place(lines) is not None]
        own = self._stem
        titles = [title for title in titles if as_heading(title) == own] or titles
        if self._usual_sheet in titles:
            titles = [self._usual_sheet]
        if len(titles) > 1:
            raise InputError(
                f"{self.name} has tables on sheets {titles[0]} and {titles[1]}. Call the one to read {own}."
            )
        if sheets:
            self.sheet = next(iter(titles or sheets))
            self._read_cells(sheets[self.sheet])

    def _read_cells(self, lines: list[tuple[int, list[str]]]) -> None:
        place = self._header_place(lines)
        if place is None:
            raise self._no_header("")
        self.preamble = [" ".join(filter(None, cells)) for _, cells in lines[:place]]
        self.header_row, header = lines[place]
        self._take(header, lines[place + 1 :])

    def _header_place(self, lines: Lines) -> int | None:
        return next(
            (at for at, (_, cells) in enumerate(islice(lines, _DEEPEST_HEADER)) if self._is_header(cells)), None
        )

    def _is_header(self, cells: list[str]) -> bool:
        headings = [as_heading(cell) for cell in cells if cell]
        if sum(map(bool, headings)) < 2:  # a title, unless it heads a bare list of depths
            return any(each in (f"{self._anchor}_m", f"{self._anchor}_ft") for each in headings)
        if callable(self._anchor):
            return self._anchor(headings)
        if self._layout:
            if not is_header_of(self._layout, headings):
                return False
            headings += [heading for heading, _ in usual_headings(self._layout, headings).values()]
        return any(re.fullmatch(rf"{self._anchor}(_(m|ft))?", each) for each in headings)

    def _no_header(self, advice: str) -> NoHeaderError:
        wanted = "that is known" if callable(self._anchor) else f"with a column {self._anchor}"
        if self._layout:
            wanted += f" and the others of {self._layout}.csv"
        return NoHeaderError(f"{self.name} has no header {wanted}. Add one{advice}.")

    def _take(self, header: list[str], below: Lines) -> None:
        self.raw_headings, plain = header, [as_heading(cell) for cell in header]
        self.units = [found[1].strip() if (found := _BRACKETED.search(cell)) else "" for cell in header]
        self.headings, unit_row = list(plain), None
        for number, cells in below:
            if not any(cells) or cells == unit_row or _repeats(cells, plain) or _is_rule(cells):
                continue
            if not self._lines and unit_row is None and _are_units(cells):
                unit_row = cells
                self._add_units(cells)
            elif not cells[0].startswith("#") or (self._hash_rows and len(cells) == len(header)):
                self._lines.append((number, cells))
        for place, (heading, unit) in usual_headings(self._layout, self.headings).items() if self._layout else ():
            if heading not in self.headings:
                self.headings[place], self.units[place] = heading, self.units[place] or unit
        if repeated := [heading for heading, times in Counter(self.headings).items() if heading and times > 1]:
            raise InputError(f"{self.name} has two columns called {min(repeated)}. Remove or rename one.")

    def _add_units(self, cells: list[str]) -> None:
        if self.delimiter == SPACES and len(cells) != len(self.headings):
            return  # nothing says which columns they belong to
        for place, cell in enumerate(cells[: len(self.headings)]):
            unit, heading = cell.strip("()[]# "), self.headings[place]
            if heading and _is_stated(unit) and not heading.endswith("_" + as_heading(unit)):
                self.units[place], self.headings[place] = unit, as_heading(f"{heading} {unit}")


def _repeats(cells: list[str], headings: list[str]) -> bool:
    return all(as_heading(cell) == heading for cell, heading in zip_longest(cells, headings, fillvalue=""))


def _is_rule(cells: list[str]) -> bool:
    return cells[0].startswith(("--", "==")) and not "".join(cells).strip("-=+ ")


def _is_stated(unit: str) -> bool:
    return unit.lower() not in {*BLANKS, "unit", "units", "text", "unitless"}


def _are_units(cells: list[str]) -> bool:
    """Most of them are units that we know, and none is a number."""
    stated = [cell for cell in cells if _is_stated(cell.strip("()[]# "))]
    known = sum(is_unit(cell) or cell[0] + cell[-1] in ("()", "[]") for cell in stated)
    return 2 * known > len(stated) and not any(re.fullmatch(r"[-+\d., ]+", cell) for cell in stated)
