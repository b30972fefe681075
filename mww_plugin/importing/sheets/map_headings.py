"""Finding the headings by which faults, points and travel times are recognised."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from mww_plugin.common.errors import InputError
from mww_plugin.formats.maps.map_table import declared_headings, find_headings
from mww_plugin.formats.tables.table import LARGEST_TABLE, as_heading, read_bytes
from mww_plugin.formats.tables.text import DEEPEST_HEADER
from mww_plugin.formats.tables.workbook import read_sheets
from mww_plugin.importing.source import Source


def plain_text(source: Source) -> str:
    """The file's start, unless it is binary, or LAS, JSON or XML."""
    other = re.search(r"[\x01-\x08\x0e-\x19]|\A\s*[{<]|(?m:^[ \t]*~[VvWw])", source.start_text)
    return "" if other else source.start_text


def headings_of(source: Source, fits: Callable[[list[str]], bool]) -> list[str]:
    """The first that `fits` accepts, or none. A workbook of several sheets is left to the reader of tables."""
    lines = plain_text(source).splitlines()
    if source.suffix in (".xlsx", ".xlsm"):
        candidates = _only_sheet(source.path, source.path.stat().st_mtime_ns)
    else:
        candidates = [declared_headings(lines)[1] or find_headings(lines, lambda each: fits(as_meant(source, each)))]
    return next(filter(fits, (as_meant(source, cells) for cells in candidates)), [])


def as_meant(source: Source, cells: Sequence[str]) -> list[str]:
    """As headings, with the user's --column."""
    return [as_heading(source.column(cell) or cell) for cell in cells]


@lru_cache(maxsize=1)
def _only_sheet(path: Path, changed: int) -> list[list[str]]:
    with suppress(InputError):
        sheets = [rows for rows in read_sheets(path.name, read_bytes(path, LARGEST_TABLE)).values() if rows]
        return sheets[0][:DEEPEST_HEADER] if len(sheets) == 1 else []
    return []
