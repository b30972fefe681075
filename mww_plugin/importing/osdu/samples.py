"""The file that holds a trajectory's or a log's samples, and its columns."""

import glob
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import numpy as np

from mww_plugin.common.errors import InputError
from mww_plugin.formats.las.data import read_numbers
from mww_plugin.formats.las.reading import LARGEST_LAS, log_sections
from mww_plugin.formats.tables.numbers import parse_number
from mww_plugin.formats.tables.table import LARGEST_TABLE, Table, read_bytes
from mww_plugin.importing.osdu.catalog import Catalog
from mww_plugin.importing.osdu.records import Record, at, objects, record_id, text
from mww_plugin.physics.arrays import Array

MOST_SAMPLES = 5_000_000  # rows of a Parquet file
_NUMERIC = re.compile(r"float|double|decimal|u?(tiny|small|big)?int(eger)?")  # DuckDB's types
_SUFFIXES = (".las", ".csv", ".parquet")
_FILE_NAMES = ("Name", "FileSource", "PreloadFilePath", "PreLoadFilePath")


@dataclass(frozen=True)
class SampleFile:
    """`units` has each column's name, with the unit that the file states. `read` parses one column, and
    `first_text` gives its first cell.
    """

    units: dict[str, str]
    read: Callable[[str], Array]
    first_text: Callable[[str], str] = lambda name: ""

    @staticmethod
    def stem(name: str) -> str:
        """Without a unit in brackets."""
        return re.split(r"[(\[]", name)[0].strip() or name


def sample_file(record: Record, catalog: Catalog) -> Path:
    """By name, among the files of the import and in the record's own folder. No stated path or address is followed."""
    stated = [re.split(r"[/\\]", unquote(name))[-1] for name in _stated_names(record, catalog)]
    stems = (unquote(record.id.rpartition(":")[2]), text(record.data, "Name"), record.path.stem)
    guessed = [stem + suffix for stem in stems if stem for suffix in _SUFFIXES]
    for name in (*stated, text(record.data, "Name"), *guessed):
        if (
            not name.lower().endswith(_SUFFIXES)
            or re.search(r"[/\\:\0]", name)
            or len(name.encode(errors="replace")) > 250
        ):
            continue
        beside = record.path.with_name(name)
        if beside.is_file() and beside.resolve().parent == record.path.resolve().parent:
            return beside
        listed = catalog.files_by_stem.get(Path(name).stem.casefold(), [])
        listed = [path for path in listed if path.name.casefold() == name.casefold()]
        if len(listed) > 1:
            raise InputError(f"several files are called {name}. Put its own beside the record.")
        if listed:
            return listed[0]
    wanted = next((name for name in stated if name.lower().endswith(_SUFFIXES)), "")
    wanted = wanted[:100] or f"{record.path.stem}.las, .csv or .parquet"
    raise InputError(f"its samples travel apart from it, and are not here. Put them beside it as {wanted}.")


def _stated_names(record: Record, catalog: Catalog) -> Iterator[str]:
    links = at(record.data, "Datasets")
    for link in links if isinstance(links, list) else ():
        if dataset := catalog.find(record_id(str(link)), record):
            single = at(dataset.data, "DatasetProperties.FileSourceInfo")
            for info in (single, *objects(dataset.data, "DatasetProperties.FileSourceInfos"), dataset.data):
                yield from filter(None, (text(info, key) for key in _FILE_NAMES))


def read_samples(path: Path) -> SampleFile:
    """Parquet, LAS or CSV, by its suffix."""
    return {".parquet": _parquet, ".las": _las}.get(path.suffix.lower(), _csv)(path)


def _las(path: Path) -> SampleFile:
    data = log_sections(read_bytes(path, LARGEST_LAS))[0]
    names, null = [column.name for column in data.columns], parse_number(data.stated("NULL"))

    def read(name: str) -> Array:
        numbers = read_numbers(data, {0, names.index(name)}, 0)
        if numbers.bad_rows:
            raise InputError(f"{path.name}, line {numbers.bad_rows[0].row} {numbers.bad_rows[0].fault}. Mend it.")
        values = numbers.values[:, names.index(name)]
        return np.where(values == null, np.nan, values)

    return SampleFile({column.name: column.unit for column in data.columns}, read)


def _csv(path: Path) -> SampleFile:
    table = Table(path.name, read_bytes(path, LARGEST_TABLE), anchor=lambda headings: True)
    headings = {typed: heading for typed, heading in zip(table.raw_headings, table.headings, strict=True) if heading}
    rows = list(table)

    def read(name: str) -> Array:
        return table.numbers([table.plain(headings[name])], f"{path.name}, line")[:, 0]

    units = {typed: unit for typed, unit in zip(table.raw_headings, table.units, strict=True) if typed in headings}
    return SampleFile(units, read, lambda name: rows[0].text(headings[name]) if rows else "")


def _parquet(path: Path) -> SampleFile:
    import duckdb

    damaged = InputError(f"{path.name} is damaged, or is not a Parquet file. Fetch it again.")
    # DuckDB takes a path for a pattern, and unless told it fetches extensions and spills to the current folder.
    file = glob.escape(str(path.absolute()))
    database = duckdb.connect(config={"autoinstall_known_extensions": False, "temp_directory": "", "threads": 1})
    try:
        groups = database.execute("FROM parquet_metadata(?)", [file]).df().drop_duplicates("row_group_id")
        table = database.read_parquet(file, hive_partitioning=False)
        kinds = enumerate(zip(table.columns, table.types, strict=True), 1)
        places = {name: place for place, (name, kind) in kinds if _NUMERIC.fullmatch(kind.id)}
    except (duckdb.Error, RuntimeError, UnicodeError) as error:
        raise damaged from error
    if groups.row_group_num_rows.sum() > MOST_SAMPLES or groups.row_group_bytes.sum() > LARGEST_LAS:
        limit = f"{MOST_SAMPLES:,} rows or {LARGEST_LAS // 1_000_000} MB unpacked"
        raise InputError(f"{path.name} is over the limit of {limit}. Split it or thin it.")

    def read(name: str) -> Array:
        try:
            column = database.read_parquet(file, hive_partitioning=False).select(f"#{places[name]}::DOUBLE AS x")
            return np.ma.filled(column.fetchnumpy()["x"], np.nan)
        except (duckdb.Error, RuntimeError, UnicodeError) as error:
            raise damaged from error

    return SampleFile(dict.fromkeys(places, ""), read)
