"""Tables as people save them: any separator, letter case or column order, with a title above or empty rows."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import zip_longest
from pathlib import Path

import charset_normalizer

from mww_plugin.common.errors import InputError
from mww_plugin.common.units import to_metric

LARGEST_TABLE = 100_000_000
_BLANKS = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—"}  # noqa: RUF001
NULLS = (-999.25, -999.0, -9999.0)
_EXAMPLE_UNITS = {"length": "m ft", "density": "sg ppg", "pressure": "mpa psi", "diameter": "in mm", "angle": "deg"}
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*")


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        if path.stat().st_size > limit:
            raise InputError(f"{path.name} is over the limit of {limit // 1_000_000} MB. Split it or thin it.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error


def decode(content: bytes) -> str:
    found = charset_normalizer.from_bytes(content, threshold=1, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    return str(found or "")


def _heading(text: str) -> str:
    return re.sub(r"[\W_]+", "_", text.strip().lower()).strip("_")


@dataclass(frozen=True)
class Quantity:
    """The columns that hold one quantity, each with the factor that brings it to metric."""

    name: str
    columns: tuple[tuple[str, float], ...]

    def __bool__(self) -> bool:
        return bool(self.columns)


class Table:
    """The header is the first line with a column whose name starts with `anchor`.

    A line that starts with # is a comment. With `hash_rows` it is a row if it has as many cells as the header.
    """

    def __init__(self, name: str, content: bytes, *, anchor: str = "well", hash_rows: bool = False) -> None:
        self.name = name
        text = decode(content)
        if not text.strip() and content.strip(b"\xef\xbb\xbf \r\n"):
            raise InputError(f"{name} is not text. Save it as CSV in UTF-8.")
        self.delimiter, self.headings, self._lines = (
            _split(name, text, anchor, hash_rows) if text.strip() else (",", [], [])
        )
        repeated = {heading for heading in self.headings if heading and self.headings.count(heading) > 1}
        if repeated:
            raise InputError(f"{name} has two columns called {min(repeated)}. Remove or rename one.")

    def __iter__(self) -> Iterator["Row"]:
        return (Row(self, number, cells) for number, cells in self._lines)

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
        columns = tuple((heading, factor) for heading, factor in factors.items() if factor)
        if not columns and self._lines and (required or stem in self.headings):
            problem = f"column {stem} has no unit" if stem in self.headings else f"there is no column {spellings[0]}"
            raise InputError(f"{self.name}: {problem}. Name it with its unit, as {' or '.join(spellings)}.")
        return Quantity(spellings[0], columns)

    def plain(self, heading: str) -> Quantity:
        return Quantity(heading, ((heading, 1.0),) if heading in self.headings else ())

    @cached_property
    def decimal_marks(self) -> set[str]:
        """The marks that some cell of the table can only be using for decimals."""
        numbers = (re.fullmatch(r"[-+]?[\d., ]*\d([.,])\d+", cell) for _, cells in self._lines for cell in cells)
        return {number[1] for number in numbers if number and not _GROUPED.fullmatch(number[0])}

    def parse(self, text: str) -> float:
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
    def __init__(self, table: Table, number: int, cells: list[str]) -> None:
        self.table, self.number, self.cells = table, number, cells
        self._cells = dict(zip(table.headings, cells, strict=False))
        self._overflows = any(cells[len(table.headings) :])

    def text(self, heading: str) -> str:
        """Without the apostrophe that keeps a name such as =1+1 text in a spreadsheet."""
        cell = self._cells.get(heading, "")
        return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell

    def optional(self, quantity: Quantity) -> float | None:
        if self._overflows:
            raise InputError("the row has more cells than the header. Look for a stray separator or decimal comma.")
        for heading, factor in quantity.columns:
            if self.text(heading).lower() not in _BLANKS:
                try:
                    value = self.table.parse(self.text(heading))
                except InputError as error:
                    raise InputError(f"{heading}: {error}") from None
                if value not in NULLS:
                    return value * factor
        return None

    def required(self, quantity: Quantity) -> float:
        value = self.optional(quantity)
        if value is None:
            name = quantity.columns[0][0] if quantity else quantity.name
            raise InputError(f"{name} is missing, and is never taken as zero. Fill it in.")
        return value

    @property
    def used(self) -> bool:
        return is_used(self.text("use"))


def is_used(cell: str) -> bool:
    word = cell.lower()
    if word in ("false", "no", "n", "f", "0", "0.0"):
        return False
    if word not in ("", "true", "yes", "y", "t", "1", "1.0"):
        raise InputError(f"use is {word!r}. Write true or false.")
    return True


def _split(name: str, text: str, anchor: str, hash_rows: bool) -> tuple[str, list[str], list[tuple[int, list[str]]]]:
    lines = io.StringIO(text.replace("\0", ""), newline=None).readlines()
    start, delimiter, headings = _header(name, lines, anchor)
    rows = []
    # A line at a time, so that one stray quotation mark cannot swallow the rows of other wells.
    for number, line in _records(lines, start + 1):
        cells = [
            cell.strip() for cell in next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True), [])
        ]
        if not any(cells) or _repeats(cells, headings):
            continue
        if not cells[0].startswith("#") or (hash_rows and len(cells) == len(headings)):
            rows.append((number, cells))
    return delimiter, headings, rows


def _repeats(cells: list[str], headings: list[str]) -> bool:
    return all(_heading(cell) == heading for cell, heading in zip_longest(cells, headings, fillvalue=""))


def _header(name: str, lines: list[str], anchor: str) -> tuple[int, str, list[str]]:
    for index, line in enumerate(lines[:100]):
        delimiter = max(",;\t|", key=line.count)
        headings = [_heading(cell) for cell in line.split(delimiter)]
        if sum(map(bool, headings)) > 1 and any(re.fullmatch(rf"{anchor}(_(m|ft))?", each) for each in headings):
            return index, delimiter, headings
    raise InputError(f"{name} has no header with a column {anchor}. Add one, and separate columns with commas.")


def _records(lines: list[str], start: int) -> Iterator[tuple[int, str]]:
    """Numbered lines, joining those of a quoted remark that closes within the next few."""
    index = start
    while index < len(lines):
        end = index + 1
        if lines[index].count('"') % 2 and re.search(r'[,;\t|]"[^"]*$', lines[index]):
            ahead = range(end, min(end + 10, len(lines)))
            closing = next((each for each in ahead if '"' in lines[each]), None)
            if closing is not None and re.match(r'[^"]*[^",;\t|]"([,;\t|]|$)', lines[closing]):
                end = closing + 1
        yield index + 1, "".join(lines[index:end])
        index = end
