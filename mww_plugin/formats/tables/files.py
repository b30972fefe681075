"""Which file of a block's folder holds each table."""

import hashlib
from pathlib import Path

from mww_plugin.common.errors import InputError
from mww_plugin.formats.tables.table import Table, read_bytes
from mww_plugin.formats.tables.workbook import is_workbook

READ_SUFFIXES = (".csv", ".xlsx", ".xlsm", ".tsv", ".txt", ".csv.xlsx", ".csv.txt")
_MOST_LINES = 2_000_000
_UNREAD_SUFFIXES = (".xls", ".ods", ".csv.xls", ".csv.ods")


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
    content = read_bytes(path, limit)
    hashes[path.relative_to(folder).as_posix()] = hashlib.sha256(content).hexdigest()
    return content


def block_table(path: Path, content: bytes) -> Table:
    """The table in a file that `table_file` found."""
    if content.count(b"\n") > _MOST_LINES and not is_workbook(content):
        raise InputError(f"{path.name} is over the limit of {_MOST_LINES:,} lines. Thin it, or split the block.")
    return Table(path.name, content, spaces=path.suffix.lower() == ".txt")
