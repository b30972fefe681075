"""Opening a table: one of a block's folder, or one that is given to a job."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from mww_plugin.block.findings import Finding, FindingError
from mww_plugin.block.names import well_key
from mww_plugin.common.block_files import READ_SUFFIXES
from mww_plugin.common.errors import InputError
from mww_plugin.formats.tables.table import LARGEST_TABLE, Row, Table, read_bytes
from mww_plugin.formats.tables.workbook import is_workbook

_MOST_LINES = 2_000_000
_UNREAD_SUFFIXES = (".xls", ".ods", ".csv.xls", ".csv.ods")
_NUMBER = re.compile(r"[-+]?[\d.,]+")


def table_files(folder: Path, name: str) -> list[Path]:
    """All the files that are named as this table, such as "tops", in any letter case. Only the first is read."""
    files = {each.name.lower(): each for each in sorted(folder.iterdir())} if folder.is_dir() else {}
    return [files[name + suffix] for suffix in (*READ_SUFFIXES, *_UNREAD_SUFFIXES) if name + suffix in files]


def table_file(folder: Path, name: str) -> Path | None:
    """The file from which the block reads this table. Write to no other: a new CSV would hide a workbook."""
    path = next(iter(table_files(folder, name)), None)
    if path and not path.name.lower().endswith(READ_SUFFIXES):
        raise InputError(f"{path.name} is in a format that is not read. Save it as {name}.xlsx or {name}.csv.")
    return path


def read_hashed(path: Path, folder: Path, limit: int, hashes: dict[str, str]) -> bytes:
    """The content, whose hash is noted under the file's place in the block."""
    content = read_bytes(path, limit, path.name)  # a result may quote the error, and a folder can show a login
    hashes[path.relative_to(folder).as_posix()] = hashlib.sha256(content).hexdigest()
    return content


def block_table(path: Path, content: bytes) -> Table:
    """The table in a file that `table_file` found."""
    if content.count(b"\n") > _MOST_LINES and not is_workbook(content):
        raise InputError(f"{path.name} is over the limit of {_MOST_LINES:,} lines. Thin it, or split the block.")
    return Table(path.name, content, spaces=path.suffix.lower() == ".txt")


def job_table(source: str | Path | pd.DataFrame, title: str, layout: str, anchor: str) -> tuple[Table, bytes]:
    """And its content. It needs no column of wells. `title` is what messages call a DataFrame."""
    if isinstance(source, pd.DataFrame):
        content = source.to_csv(index=False).encode()
    else:
        title, content = Path(source).name, read_bytes(Path(source), LARGEST_TABLE)
    return Table(title, content, anchor=anchor, layout=layout, spaces=True), content


def rows_of_well(table: Table, well: str, what: str, columns: str) -> list[Row]:
    """Those in use that name this well or none. There must be some."""
    rows = []
    for row in table:
        with error_context(row, well=well):
            if well_key(row.text("well") or well) == well_key(well) and row.used:
                rows.append(row)
    if not rows:
        raise InputError(f"{table.name} has no {what} for well {well}. Add rows of {columns}.")
    return rows


@contextmanager
def error_context(row: Row, *, whole_well: bool = False, well: str = "") -> Iterator[None]:
    """Give an error its file, row and well."""
    try:
        yield
    except FindingError:
        raise
    except InputError as error:
        number = None if whole_well else row.number
        raise FindingError(Finding("error", row.table.name, number, well or row.text("well"), str(error))) from None


def unfinished_row(table: Table, content: bytes) -> int | None:
    """The last row's number, if it has no line end and lacks cells, or ends in fewer digits than the rows above.

    Many editors save no last line end, so that alone is not enough.
    """
    if table.sheet or not len(table) or content.rstrip(b"\0").endswith((b"\n", b"\r")):
        return None
    *earlier, last = table
    if len(last.cells) < len(table.headings):
        return last.number
    place, cell = len(last.cells) - 1, last.cells[-1]
    above = [row.cells[place] for row in earlier[-20:] if len(row.cells) > place and row.cells[place]]
    cut_short = cell.endswith((".", ",")) or len(cell) < max(map(len, above), default=0)
    return last.number if _NUMBER.fullmatch(cell) and cut_short else None
