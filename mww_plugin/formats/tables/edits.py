"""Changing a few cells and rows of a user's table, and not one byte of the rest."""

import codecs
import io
import json
import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

from mww_plugin.block.names import well_key
from mww_plugin.common.errors import InputError, errors_in
from mww_plugin.common.units import to_metric
from mww_plugin.formats.tables.files import block_table, table_file
from mww_plugin.formats.tables.layouts import UNITS
from mww_plugin.formats.tables.table import LARGEST_TABLE, Quantity, Row, read_bytes
from mww_plugin.formats.tables.text import SPACES, encoding_of

Cells = Mapping[str, str]


class TableEdit:
    """A file that is missing or empty starts in the manner of the table `like`.

    `pending` has the contents that earlier edits are about to write, which stand for those files.
    """

    def __init__(self, path: Path, like: "TableEdit | None" = None, pending: Mapping[Path, bytes] = {}) -> None:
        self.path = path
        self.original = pending.get(path) or (read_bytes(path, LARGEST_TABLE) if path.exists() else b"")
        self.table = block_table(path, self.original)
        self._headings = list(self.table.headings)
        self._changed: dict[int, str] = {}
        self._inserted: dict[int, list[str]] = defaultdict(list)  # as JSON, which takes a third of the memory
        self._codec: str = like._codec if like else "utf-8"
        self._delimiter: str = like._delimiter if like else ","
        self._ending: str = like._ending if like else "\n"
        self._mark: str = like._mark if like else "."
        self._unit: str = like._unit if like else "m"
        self._lines = [self._ending]
        self._header = 0
        self._field = cache(self._read_field)
        self._is_fixed = bool(self.table.sheet) or self.table.delimiter == SPACES
        if self._headings and not self._is_fixed:
            self._adopt_manner()

    @classmethod
    def of(
        cls, folder: Path, name: str, like: "TableEdit | None" = None, pending: Mapping[Path, bytes] = {}
    ) -> "TableEdit":
        """A block's table, such as "tops"."""
        return cls(table_file(folder, name) or folder / f"{name}.csv", like, pending)

    def rows_of(self, well: str, *, unused: bool = False) -> list[Row]:
        """Those in use, or else the others, which are the user's notes."""
        return [row for row in self._by_well.get(well_key(well), ()) if row.used != unused]

    @cached_property
    def _by_well(self) -> dict[str, list[Row]]:
        rows = defaultdict(list)
        for row in self.table:
            rows[well_key(row.text("well"))].append(row)
        return rows

    def value(self, row: Row, stem: str) -> float | None:
        """A number that the layout declares, in metric units and whatever its limits, if it can be read."""
        with suppress(InputError):
            return row.optional(self._field(stem))
        return None

    def _read_field(self, stem: str) -> Quantity:
        return replace(self.table.field(stem), lowest=-math.inf, highest=math.inf)

    def start_with(self, headings: Sequence[str]) -> None:
        """Gives a table that is new these columns, first and even if they stay empty."""
        if not self.table.headings:
            own = [each.removesuffix("_m") + f"_{self._unit}" if each.endswith("_m") else each for each in headings]
            self._headings = list(dict.fromkeys([*own, *self._headings]))

    def number(self, value: float, decimals: int = 7) -> str:
        """As a cell, with the table's decimal mark."""
        whole, _, fraction = f"{round(value, decimals) + 0.0:.{decimals}f}".rstrip("0").partition(".")
        # Three decimals could be read as thousands.
        return whole + (self._mark + fraction.ljust(4 if len(fraction) == 3 else 0, "0") if fraction else "")

    def quantity(self, stem: str, metric: float | None, kind: str = "length") -> Cells:
        """The cells for this value in the table's own unit. None empties them."""
        columns = self._columns(stem, kind)
        cells = dict.fromkeys(columns, "")
        if metric is not None:
            heading = columns[0] if columns else f"{stem}_{self._usual_unit(kind)}"
            cells[heading] = self.number(metric / (to_metric(kind, heading[len(stem) :]) or 1.0))
        return cells

    def append(self, cells: Cells, after: Row | None = None, before: Row | None = None) -> None:
        """Adds a row, at the end unless it is given a neighbour."""
        self._add_columns(cells)
        place = self._span(after).stop if after else self._span(before).start if before else len(self._lines)
        self._inserted[place].append(json.dumps(dict(cells), separators=(",", ":")))

    def update(self, row: Row, cells: Cells) -> None:
        """Changes these cells of the row, and keeps the others as they were typed."""
        self._add_columns(cells)
        text = "".join(self._lines[index] for index in self._span(row))
        body, delimiter = text.rstrip("\r\n"), re.escape(self._delimiter)
        raw = re.findall(rf'( *"(?:[^"]|"")*"[^{delimiter}]*|[^{delimiter}]*){delimiter}', body + self._delimiter)
        for heading, value in cells.items():
            if value != row.text(heading):
                raw += [""] * (self._headings.index(heading) + 1 - len(raw))
                raw[self._headings.index(heading)] = self._quoted(value)
        self.remove(row)
        self._changed[row.number - 1] = self._delimiter.join(raw) + text[len(body) :]

    def remove(self, row: Row) -> None:
        """Takes out all of the row's lines."""
        self._require_editable()
        self._changed.update(dict.fromkeys(self._span(row), ""))

    def content(self) -> bytes:
        """The file as it is to be."""
        if not self._changed and not self._inserted and self._headings == self.table.headings:
            return self.original
        lines = [self._changed.get(index, line) for index, line in enumerate(self._lines)]
        if added := self._headings[len(self.table.headings) :]:
            header = lines[self._header].rstrip("\r\n")
            joined = self._delimiter.join(["", *added] if self.table.headings else added)
            lines[self._header] = header + joined + lines[self._header][len(header) :]
        if len(lines) in self._inserted and lines[-1] and not lines[-1].endswith(("\r", "\n")):
            lines[-1] += self._ending
        for place in sorted(self._inserted, reverse=True):
            lines[place:place] = [
                self._delimiter.join(self._quoted(cells.get(heading, "")) for heading in self._headings) + self._ending
                for cells in map(json.loads, self._inserted[place])
            ]
        try:
            return "".join(lines).encode(self._codec)
        except UnicodeEncodeError as error:
            letter = error.object[error.start]
            raise InputError(f"{self.path.name} has an encoding without {letter!r}. Save it as CSV in UTF-8.") from None

    def _adopt_manner(self) -> None:
        self._codec = (encoding_of(self.original) or self._codec).replace("ascii", "utf-8")
        self._codec = "utf-16-be" if self.original.startswith(codecs.BOM_UTF16_BE) else self._codec
        self._lines = io.StringIO(self.original.decode(self._codec), newline="").readlines()
        self._header = self.table.header_row - 1
        header = self._lines[self._header]
        self._ending = header[len(header.rstrip("\r\n")) :] or self._ending
        self._delimiter = self.table.delimiter
        marks = self.table.decimal_marks or {
            found[1]
            for row in self.table
            for heading in self._headings
            if (found := re.fullmatch(r"[-+]?\d+([.,])\d+", row.text(heading)))
        }
        self._mark = max(marks) if marks else "." if self._delimiter == "," else self._mark
        lengths = [heading for stem in ("md", "tvdss", "td_md") for heading in self._columns(stem, "length")]
        self._unit = lengths[0].rpartition("_")[2] if lengths else self._unit

    def _usual_unit(self, kind: str) -> str:
        """For a new column: that of the table's other lengths or weights."""
        if kind == "density" and any(each.endswith("_ppg") for each in self._headings):
            return "ppg"
        return self._unit if kind == "length" else UNITS[kind][0]

    def _columns(self, stem: str, kind: str) -> list[str]:
        return [each for each in self._headings if each.startswith(stem + "_") and to_metric(kind, each[len(stem) :])]

    def _add_columns(self, cells: Cells) -> None:
        """Other rows stay as they are: a row may be shorter than the header."""
        self._require_editable()
        new = [heading for heading, value in cells.items() if value and heading not in self._headings]
        if new and len(self._headings) == len(self.table.headings):
            for row in self.table:
                # A cell beyond the header would turn into a value of the new column.
                with errors_in(f"{self.path.name}, row {row.number}"):
                    row.optional(Quantity("", ()))
        self._headings += new

    def _require_editable(self) -> None:
        if self._is_fixed:
            raise InputError(f"{self.path.name} cannot be changed without harm to its layout. Save it as CSV first.")

    def _span(self, row: Row) -> range:
        """A quoted remark may run over several lines."""
        return range(row.number - 1, row.number - 1 + self.table.lengths.get(row.number, 1))

    def _quoted(self, value: str) -> str:
        value = " ".join(value.splitlines())
        return '"' + value.replace('"', '""') + '"' if self._delimiter in value or '"' in value else value
