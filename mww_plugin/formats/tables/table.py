"""Tables as people save them: text or xlsx, any separator, letter case or column order, a title or empty rows."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

import numpy as np

from mww_plugin.common.errors import InputError
from mww_plugin.common.units import FOOT, to_metric
from mww_plugin.formats.tables.dates import DateOrder, date_orders, parse_date
from mww_plugin.formats.tables.headings import as_heading
from mww_plugin.formats.tables.layouts import ALL_LAYOUTS, UNITS
from mww_plugin.formats.tables.numbers import BLANKS, NULLS, UNAMBIGUOUS, decimal_marks, split_unit, typed_number
from mww_plugin.formats.tables.split import NoHeaderError, SplitTable
from mww_plugin.formats.tables.text import SPACES, decode
from mww_plugin.formats.tables.workbook import Uncalculated
from mww_plugin.physics.arrays import Array

__all__ = ["NULLS", "NoHeaderError", "Quantity", "Row", "Table", "as_heading", "decode"]

LARGEST_TABLE = 100_000_000
_DECIMALS = re.compile(r"[.,](\d+)$")


def read_bytes(path: Path, limit: int, called: str = "") -> bytes:
    """The content of a file of at most `limit` bytes. If it cannot be read, `called` stands for its whole path."""
    try:
        if path.stat().st_size > limit:
            raise InputError(f"{path.name} is over the limit of {limit // 1_000_000} MB. Split it or thin it.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{called or path} cannot be read: {error.strerror}.") from error


def unit_factor(stem: str, kind: str, unit: str) -> float | None:
    """What brings a column to metric. "m RKB" is a unit only of depths in the hole, and not of a water depth."""
    from_floor = stem.endswith(("md", "tvd", "td", "depth")) and stem != "water_depth"
    return to_metric(kind, unit) if from_floor or not re.search("(?i)kb|rt|df", unit) else None


@dataclass(frozen=True)
class Quantity:
    """The columns that hold one quantity, each with the factor that brings it to metric, and its metric limits.

    A cell may state its own unit of this `kind`. So may the same row, in the column `unit_heading`.
    """

    name: str
    columns: tuple[tuple[str, float], ...]
    kind: str = ""
    lowest: float = -math.inf
    highest: float = math.inf
    unit_heading: str = ""

    def __bool__(self) -> bool:
        return bool(self.columns)

    def check(self, value: float) -> float:
        """The value, if it is within the limits."""
        if not self.lowest <= value <= self.highest:
            limits = f"{self.lowest:,g} to {self.highest:,g}"
            raise InputError(f"{self.name} of {value:,.4g} is outside {limits}. Check it and its unit.")
        return value


class Table(SplitTable):
    """Its rows, whose numbers are read in the unit that their column states. `SplitTable` says how to open one."""

    def __iter__(self) -> Iterator["Row"]:
        places = {heading: place for place, heading in enumerate(self.headings) if heading}
        return (Row(self, number, cells, places) for number, cells in self._lines)

    def __len__(self) -> int:
        return len(self._lines)

    def require(self, *headings: str) -> None:
        """A table with rows must have these columns."""
        for heading in headings:
            if self._lines and heading not in self.headings:
                raise InputError(f"{self.name} has no column {heading}. Add it.")

    def field(self, stem: str, *, spare: bool = False) -> Quantity:
        """A number that its layout declares. `spare` treats it as a spare one, whatever the layout says."""
        field = ALL_LAYOUTS[self.layout][stem]
        if field.kind == "plain":
            columns = self.plain(stem).columns
        elif (spare or field.spare) and stem in self.headings:
            columns = ()
        else:
            columns = self.quantity(stem, field.kind, required=field.required).columns
        return Quantity(field.name, columns, field.kind, field.lowest, field.highest)

    def quantity(self, stem: str, kind: str, *, required: bool = False) -> Quantity:
        """The columns called `stem` and then a unit of this kind, such as md_m or md_ft."""
        spellings = [f"{stem}_{unit}" for unit in UNITS[kind][:2]]
        headings = (each for each in self.headings if each.startswith(stem + "_"))
        columns = tuple((each, factor) for each in headings if (factor := unit_factor(stem, kind, each[len(stem) :])))
        if not columns and self._lines and (required or stem in self.headings):
            problem = f"column {stem} has no unit" if stem in self.headings else f"there is no column {spellings[0]}"
            raise InputError(f"{self.name}: {problem}. Name it with its unit, as {' or '.join(spellings)}.")
        return Quantity(spellings[0], columns, kind)

    def unit_of(self, heading: str) -> str:
        """The unit that a column states apart from its heading, if any."""
        return self.units[self.headings.index(heading)] if heading in self.headings else ""

    def plain(self, heading: str) -> Quantity:
        """A column of numbers that are taken as they stand."""
        return Quantity(heading, ((heading, 1.0),) if heading and heading in self.headings else ())

    def numbers(self, quantities: Collection[Quantity], place: str = "line") -> Array:
        """A metric column for each, with NaN for an empty cell. An error calls its row `place`, with its number."""
        rows = []
        for row in self:
            try:  # quicker than `errors_in`, for the points of a surface
                rows.append([row.optional(each) for each in quantities])
            except InputError as error:
                raise InputError(f"{place} {row.number}: {error}") from None
        return np.array(rows, float).reshape(len(rows), len(quantities))

    @cached_property
    def decimal_marks(self) -> set[str]:
        """The marks that some cell of the table can only be using for decimals."""
        return decimal_marks({cell for _, cells in self._lines for cell in cells if type(cell) is str})

    @cached_property
    def decimals(self) -> Counter[str]:
        """The most in each column. One cell does not show its rounding, since spreadsheets drop its last zeros."""
        most = Counter[str]()
        for _, cells in self._lines:
            for heading, cell in zip(self.headings, cells, strict=False):
                if found := _DECIMALS.search(cell):
                    most[heading] = max(most[heading], len(found[1]))
        return most

    @cached_property
    def date_orders(self) -> frozenset[DateOrder]:
        """The orders of day, month and year that its dates leave open."""
        places = [place for place, heading in enumerate(self.headings) if "date" in heading]
        return date_orders(cell for _, cells in self._lines for at in places for cell in cells[at : at + 1])

    def parse(self, text: str) -> float:
        """A cell's number. Between semicolons, a comma is the decimal mark unless the table shows otherwise."""
        return typed_number(text, lambda mark: self.decimal_marks or {mark} & {"," if self.delimiter == ";" else ""})


class Row:
    """The `cells` of one row, which starts at the line `number`."""

    __slots__ = ("_overflows", "_places", "cells", "number", "table")

    def __init__(self, table: Table, number: int, cells: list[str], places: dict[str, int]) -> None:
        self.table, self.number, self.cells, self._places = table, number, cells, places
        self._overflows = not table.sheet and any(cells[len(table.headings) :])

    def text(self, heading: str) -> str:
        """Without the apostrophe that keeps a name such as =1+1 text in a spreadsheet."""
        if heading in self.table.repeated:
            raise InputError(f"{self.table.name} has two columns called {heading}. Remove or rename one.")
        place = self._places.get(heading)
        if place is None or place >= len(self.cells):
            return ""
        cell = self.cells[place]
        if isinstance(cell, Uncalculated):
            raise InputError(
                f"cell {cell} of {self.table.name} is a formula with no saved result."
                " Open the workbook in a spreadsheet and save it."
            )
        return cell[1:] if "'" in cell and cell.startswith(("'=", "'+", "'-", "'@")) else cell

    def optional(self, quantity: Quantity) -> float | None:
        """The metric value, or None if the cell is empty or holds a null."""
        if self._overflows:
            raise InputError("the row has more cells than the header. Look for a stray separator or decimal comma.")
        if self.table.delimiter == SPACES and len(self.cells) < len(self.table.headings):
            raise InputError("the row has fewer cells than the header, so their columns are unknown. Fill it in.")
        for heading, factor in quantity.columns:
            if (text := self.text(heading)).lower() not in BLANKS:
                try:
                    value = self._metric(text, quantity, factor, heading)
                except InputError as error:
                    raise InputError(f"{heading}: {error}") from None
                if value is not None:
                    return value if quantity.lowest <= value <= quantity.highest else quantity.check(value)
        return None

    def _metric(self, text: str, quantity: Quantity, factor: float, heading: str) -> float | None:
        if UNAMBIGUOUS.fullmatch(text):
            value, unit = float(text), ""
        else:
            number, unit = split_unit(text) if quantity.kind in UNITS else (text, "")
            value = self.table.parse(number)
        if value in NULLS:
            return None
        if unit or quantity.unit_heading:
            unit = unit or self.text(quantity.unit_heading)
            if not (factor := unit_factor(quantity.name.removesuffix("_m"), quantity.kind, unit) or 0.0):
                raise InputError(f"{text[:40]!r} is not a number with a known unit of {quantity.kind}. Correct it.")
        if factor == FOOT:
            return _from_feet(value, self.table.decimals[heading])
        return value if factor == 1 else _scaled(value - 32 if quantity.kind == "temperature" else value, factor)

    def required(self, quantity: Quantity) -> float:
        """The metric value, which must be there."""
        value = self.optional(quantity)
        if value is None:
            name = quantity.columns[0][0] if quantity else quantity.name
            raise InputError(f"{name} is missing, and is never taken as zero. Fill it in.")
        return value

    def date(self, heading: str) -> date | None:
        """None if the cell is empty."""
        text = self.text(heading)
        return None if text.lower() in BLANKS else parse_date(text, self.table.date_orders)

    @property
    def used(self) -> bool:
        """False if its column `use` says so."""
        return is_used(self.text("use"))


def _scaled(value: float, factor: float) -> float:
    return float(f"{value * factor:.12g}")


def _from_feet(value: float, decimals: int) -> float:
    """Feet that are the rounded form of whole centimetres give those again, by a move of at most 1.5 mm.

    Otherwise a top at a whole metre could fall on the other side of that row of the profile.
    """
    metric, rounding = _scaled(value, FOOT), 0.501 * FOOT / 10 ** min(decimals, 9)
    return round(metric, 2) if abs(round(metric, 2) - metric) <= rounding < 0.002 else metric


def is_used(cell: str) -> bool:
    """The truth of a cell, in which empty is true."""
    word = cell.lower()
    if word in ("false", "no", "n", "f", "0", "0.0"):
        return False
    if word not in ("", "true", "yes", "y", "t", "1", "1.0"):
        raise InputError(f"use is {word!r}. Write true or false.")
    return True
