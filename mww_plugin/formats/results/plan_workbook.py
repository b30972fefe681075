"""Tables as the sheets of one xlsx file."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

_WIDEST, _WIDEST_ALONE = 60, 140  # characters
_BOLD, _WRAPPED = Font(bold=True), Alignment(wrap_text=True, vertical="top")


def write_workbook(sheets: Mapping[str, pd.DataFrame], path: Path) -> None:
    """A sheet for each table, with a frozen heading. Text stays text, and a missing number is an empty cell."""
    book = Workbook(write_only=True)
    for title, table in sheets.items():
        sheet = book.create_sheet(title)
        sheet.freeze_panes = "A2"
        widest = _WIDEST if len(table.columns) > 2 else _WIDEST_ALONE
        for number, name in enumerate(table, 1):
            letters = max([len(name), *(len(each) for each in table[name] if isinstance(each, str))])
            sheet.column_dimensions[get_column_letter(number)].width = min(letters, widest) + 2
        sheet.append([_text(sheet, name, bold=True) for name in table])
        for values in table.round(4).itertuples(index=False):
            sheet.append([_cell(sheet, value) for value in values])
    book.save(path)


def _cell(sheet: Any, value: Any) -> Any:
    if isinstance(value, str):
        return _text(sheet, value) if value else None
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _text(sheet: Any, text: str, *, bold: bool = False) -> Any:
    """openpyxl would take =1+1 for a formula and #N/A for an error. The prefix keeps it text when it is edited too."""
    cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", text))
    cell.data_type, cell.quotePrefix = "s", text.startswith(tuple("=+-@#"))
    cell.number_format = "@" if len(text) <= 255 else "General"  # longer text shows as hashes in that format
    if bold:
        cell.font = _BOLD
    elif len(text) > _WIDEST:
        cell.alignment = _WRAPPED
    return cell
