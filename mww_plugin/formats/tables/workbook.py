"""The cells of an xlsx workbook's sheets, as text that remembers what was a number."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from mww_plugin.common.errors import InputError
from mww_plugin.formats.tables.numbers import Number

LARGEST_UNPACKED = 100_000_000
MOST_ROWS = 500_000
_MOST_CELLS = 10_000_000  # with the empty ones to the left of a filled one
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class Uncalculated(str):
    """A formula whose result was never saved."""


def as_cell(value: object) -> str:
    """Any value as a cell's text."""
    if value is None or isinstance(value, Number | Uncalculated):
        return value or ""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return Number(f"{value:.15g}") if value == value else ""
    return str(value).strip()


def is_workbook(content: bytes) -> bool:
    """By its first bytes, whatever its suffix."""
    return content.startswith((_ZIP, _OLD_OFFICE))


def read_sheets(name: str, content: bytes) -> dict[str, list[list[str]]]:
    """Each visible sheet's rows by its title. Empty rows are kept, so that a row's place is its number."""
    if content.startswith(_OLD_OFFICE):
        raise InputError(f"{name} is an old Excel file, or has a password. Save it as xlsx with no password.")
    try:
        with warnings.catch_warnings(action="ignore"):
            return _sheets(name, content)
    except InputError:
        raise
    except Exception as error:  # zipfile and openpyxl raise many kinds for a damaged file
        raise InputError(f"{name} cannot be read as a workbook. Save it again as xlsx, or as CSV.") from error


def _sheets(name: str, content: bytes) -> dict[str, list[list[str]]]:
    from openpyxl import load_workbook

    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(each.file_size for each in archive.infolist()) > LARGEST_UNPACKED:
            raise InputError(f"{name} unpacks to over the limit of {LARGEST_UNPACKED // 1_000_000} MB. Split it.")
        # Programs that cannot calculate ask Excel to, and some save 0 for every formula meanwhile.
        zero_is_placeholder = bool(re.search(rb'fullCalcOnLoad="(1|true)"', archive.read("xl/workbook.xml")))
    written, results = load_workbook(io.BytesIO(content), read_only=True, keep_links=False), None
    sheets, cells_read = {}, 0
    for sheet in written.worksheets:
        if sheet.sheet_state != "visible":
            continue
        rows: list[list[str]] = []
        for number, cells in enumerate(_rows(sheet)):
            cells_read += len(cells)
            row = [Uncalculated(cell.coordinate) if cell.data_type == "f" else as_cell(cell.value) for cell in cells]
            while row and not row[-1]:
                row.pop()
            if cells_read > _MOST_CELLS or number >= (MOST_ROWS if row else 2**20):
                raise InputError(f"{name} is over the limit of {MOST_ROWS:,} rows or {_MOST_CELLS:,} cells. Split it.")
            if row:
                rows += [[]] * (number - len(rows)) + [row]
        if any(isinstance(cell, Uncalculated) for row in rows for cell in row):
            results = results or load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
            for row, cells in zip(rows, _rows(results[sheet.title]), strict=False):
                for column, (text, cell) in enumerate(zip(row, cells, strict=False)):
                    saved = cell.data_type == "str" or cell.value not in (None, 0 if zero_is_placeholder else None)
                    if isinstance(text, Uncalculated) and saved:
                        row[column] = as_cell(cell.value)
        sheets[sheet.title] = rows
    return sheets


def _rows(sheet: Any) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # some writers state a size that leaves rows out
    return iter(sheet.iter_rows())
