"""Tables as people save them: text or xlsx, any separator, letter case or column order, a title or empty rows."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from functools import cached_property
from pathlib import Path

from mww_plugin.common.errors import InputError
from mww_plugin.common.units import FOOT, to_metric
from mww_plugin.formats.tables.dates import day_comes_first, parse_date
from mww_plugin.formats.tables.split import BLANKS, Anchor, NoHeaderError, SplitTable, as_heading
from mww_plugin.formats.tables.text import SPACES, decode
from mww_plugin.formats.tables.workbook import Number, Uncalculated

__all__ = [
    "LARGEST_TABLE",
    "NULLS",
    "Anchor",
    "NoHeaderError",
    "Quantity",
    "Row",
    "Table",
    "as_heading",
    "decode",
    "is_used",
    "read_bytes",
]

LARGEST_TABLE = 100_000_000
NULLS = (-999.25, -999.0, -999.9, -999.99, -9999.0, -9999.25, -9999.99, -99999.0)
_EXAMPLE_UNITS = {"length": "m ft", "density": "sg ppg", "pressure": "mpa psi", "diameter": "in mm", "angle": "deg"}
_FULL_WIDTH = {code + 0xFEE0: code for code in b"+,-.0123456789"}  # as East Asian keyboards type them
_DECIMALS = re.compile(r"[.,](\d+)$")
_UNAMBIGUOUS = re.compile(r"-?[0-9]{1,20}(\.([0-9]{1,2}|[0-9]{4,20}))?")  # three decimals might be thousands
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*")


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        if path.stat().st_size > limit:
            raise InputError(f"{path.name} is over the limit of {limit // 1_000_000} MB. Split it or thin it.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error


@dataclass(frozen=True)
class Quantity:
    """The columns that hold one quantity, each with the factor that brings it to metric."""

    name: str
    columns: tuple[tuple[str, float], ...]

    def __bool__(self) -> bool:
        return bool(self.columns)


class Table(SplitTable):
    """Its rows, whose numbers are read in the unit that their column states. `SplitTable` says how to open one."""

    def __iter__(self) -> Iterator["Row"]:
        places = {heading: place for place, heading in enumerate(self.headings)}
        return (Row(self, number, cells, places) for number, cells in self._lines)

    def __len__(self) -> int:
        return len(self._lines)

    def require(self, *headings: str) -> None:
        for heading in headings:
            if self._lines and heading not in self.headings:
                raise InputError(f"{self.name} has no column {heading}. Add it.")

    def quantity(self, stem: str, kind: str, *, required: bool = False) -> Quantity:
        """The columns called `stem` and then a unit of this kind, such as md_m or md_ft."""
        spellings = [f"{stem}_{unit}" for unit in _EXAMPLE_UNITS[kind].split()]
        factors = {each: to_metric(kind, each[len(stem) :]) for each in self.headings if each.startswith(stem + "_")}
        # A water depth in "m RKB" is not the water depth.
        from_floor = stem.endswith(("md", "tvd", "depth")) and stem != "water_depth"
        columns = tuple(
            (each, factor)
            for each, factor in factors.items()
            if factor and (from_floor or not re.search("kb|rt|df", each[len(stem) :]))
        )
        if not columns and self._lines and (required or stem in self.headings):
            problem = f"column {stem} has no unit" if stem in self.headings else f"there is no column {spellings[0]}"
            raise InputError(f"{self.name}: {problem}. Name it with its unit, as {' or '.join(spellings)}.")
        return Quantity(spellings[0], columns)

    def unit_of(self, heading: str) -> str:
        return self.units[self.headings.index(heading)] if heading in self.headings else ""

    def plain(self, heading: str) -> Quantity:
        return Quantity(heading, ((heading, 1.0),) if heading in self.headings else ())

    @cached_property
    def decimal_marks(self) -> set[str]:
        """The marks that some cell of the table can only be using for decimals."""
        texts = (cell for _, cells in self._lines for cell in cells if not isinstance(cell, Number))
        numbers = (re.fullmatch(r"[-+]?[\d., ]*\d([.,])\d+", cell) for cell in texts)
        return {number[1] for number in numbers if number and not _GROUPED.fullmatch(number[0])}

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
    def day_first(self) -> bool | None:
        return day_comes_first(row.text(each) for each in self.headings if "date" in each for row in self)

    def parse(self, text: str) -> float:
        if _UNAMBIGUOUS.fullmatch(text) or (isinstance(text, Number) and abs(float(text)) < 1e100):
            return float(text)
        if len(text) > 60:
            raise InputError(f"{text[:20]!r}... is too long for a number. Correct it.")
        text = text if text.isascii() else text.translate(_FULL_WIDTH)
        if fraction := re.fullmatch(r'(\d+)[ -](\d+/[1-9]\d*)"?', text):
            return float(int(fraction[1]) + Fraction(fraction[2]))
        text = re.sub(r"(?<=\d)[\s'’](?=\d{3}\b)", "", text).replace("−", "-").removesuffix('"')  # noqa: RUF001
        if grouped := _GROUPED.fullmatch(text):
            marks = self.decimal_marks or ({","} if self.delimiter == ";" and grouped[1] == "," else set())
            if grouped[2] or (len(marks) == 1 and grouped[1] not in marks):
                return float(text.replace(grouped[1], ""))
            if grouped[1] == "," and marks != {","}:
                raise InputError(f"{text} could be a decimal or thousands. Write it with no thousands separator.")
        elif "," in text and "." in text:
            text = text.replace("," if text.rfind(",") < text.rfind(".") else ".", "")
        if not re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d{1,2})?", text):
            raise InputError(f"{text[:40]!r} is not a number. Correct it.")
        return float(text.replace(",", "."))


class Row:
    __slots__ = ("_overflows", "_places", "cells", "number", "table")

    def __init__(self, table: Table, number: int, cells: list[str], places: dict[str, int]) -> None:
        self.table, self.number, self.cells, self._places = table, number, cells, places
        self._overflows = not table.sheet and any(cells[len(table.headings) :])

    def text(self, heading: str) -> str:
        """Without the apostrophe that keeps a name such as =1+1 text in a spreadsheet."""
        place = self._places.get(heading, len(self.cells))
        cell = self.cells[place] if place < len(self.cells) else ""
        if isinstance(cell, Uncalculated):
            raise InputError(
                f"cell {cell} of {self.table.name} is a formula with no saved result."
                " Open the workbook in a spreadsheet and save it."
            )
        return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell

    def optional(self, quantity: Quantity) -> float | None:
        if self._overflows:
            raise InputError("the row has more cells than the header. Look for a stray separator or decimal comma.")
        if self.table.delimiter == SPACES and len(self.cells) < len(self.table.headings):
            raise InputError("the row has fewer cells than the header, so their columns are unknown. Fill it in.")
        for heading, factor in quantity.columns:
            if (text := self.text(heading)).lower() not in BLANKS:
                try:
                    value = self.table.parse(text)
                except InputError as error:
                    raise InputError(f"{heading}: {error}") from None
                if value not in NULLS:
                    return _from_feet(value, self.table.decimals[heading]) if factor == FOOT else _scaled(value, factor)
        return None

    def required(self, quantity: Quantity) -> float:
        value = self.optional(quantity)
        if value is None:
            name = quantity.columns[0][0] if quantity else quantity.name
            raise InputError(f"{name} is missing, and is never taken as zero. Fill it in.")
        return value

    def date(self, heading: str) -> date | None:
        text = self.text(heading)
        return None if text.lower() in BLANKS else parse_date(text, self.table.day_first)

    @property
    def used(self) -> bool:
        return is_used(self.text("use"))


def _scaled(value: float, factor: float) -> float:
    return value if factor == 1 else float(f"{value * factor:.12g}")


def _from_feet(value: float, decimals: int) -> float:
    """Feet that are the rounded form of whole centimetres give those again, by a move of at most 1.5 mm.

    Otherwise a top at a whole metre could fall on the other side of that row of the profile.
    """
    metric, rounding = _scaled(value, FOOT), 0.501 * FOOT / 10 ** min(decimals, 9)
    return round(metric, 2) if abs(round(metric, 2) - metric) <= rounding < 0.002 else metric


def is_used(cell: str) -> bool:
    word = cell.lower()
    if word in ("false", "no", "n", "f", "0", "0.0"):
        return False
    if word not in ("", "true", "yes", "y", "t", "1", "1.0"):
        raise InputError(f"use is {word!r}. Write true or false.")
    return True
