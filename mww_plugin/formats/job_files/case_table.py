"""A table of the CNN's twelve parameters, in and out.

Plain comma-separated files go through pandas, because they may have millions of rows. Any other goes through `Table`.
"""

import csv
import io
import re
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pandas as pd

from mww_plugin.common.errors import InputError
from mww_plugin.formats.job_files.case_limits import first_impossible
from mww_plugin.formats.tables.table import LARGEST_TABLE, NULLS, Quantity, Table, read_bytes
from mww_plugin.formats.whole_files import write_together
from mww_plugin.physics.arrays import Array

# Each column's kind of unit, where it may come in another.
_REQUIRED = {
    "tvd_m": "length",
    **dict.fromkeys(("sv_mpa", "shmax_mpa", "shmin_mpa", "ucs_mpa", "pore_mpa"), "pressure"),
    "mud_weight_sg": "density",
    **dict.fromkeys(("friction_deg", "inclination_deg"), "angle"),
    "poisson": "",
}
_OPTIONAL = dict.fromkeys(("salinity_mg_l", "yield_point_pa", "rop_m_h"), "")
_LABELS = {"safety_factor": "", "collapse_sg": "density"}
_TEXTS = ("stability", "well", "parent_well", "use")
_SOURCES = ("", "measured_", "estimated_")
_OURS = {
    *(f"cnn_{name}" for name in ("stability", "safety_factor", "collapse_sg", "out_of_range", "note")),
    *(f"cnn_p_{name}" for name in ("stable", "critical", "unstable")),
    *(f"cnn_attention_{name}" for name in _REQUIRED | _OPTIONAL if name != "tvd_m"),
}
_SIGNS = "=+-@\t"  # a spreadsheet runs a cell that starts with one
_NUMBER = re.compile(r"[-+][\d., ]*\d\.?([eE][-+]?\d+)?")
# One for each sign, because a pattern that starts with a literal is searched for many times faster.
_FORMULAS = {
    sign: re.compile(rb"%b(?<![^,\n].)(?!(?<=[-+])[\d.]*\d(?:[eE][-+]?\d+)?[,\r\n])" % re.escape(sign))
    for sign in map(str.encode, _SIGNS)
}
_CHUNK = 20_000


@dataclass(frozen=True, eq=False)
class CaseTable:
    """`values` are metric, and `rows` count lines of the file. `lines` gives the header, then each row as it was.

    Its argument asks for the apostrophe that keeps a cell such as =1+1 text in a spreadsheet.
    """

    name: str
    rows: Array
    values: dict[str, Array]
    texts: dict[str, Array]
    lines: Callable[[bool], Iterator[bytes]]
    delimiter: str = ","
    decimal: str = "."
    path: Path | None = None

    def with_columns(self, added: Mapping[str, Array], *, escaped: bool = True) -> bytes:
        """The table as it came, with these columns added to each row."""
        lines, output = self.lines(escaped), io.BytesIO()
        output.write(self.delimiter.encode().join([next(lines), *map(str.encode, added)]) + b"\n")
        for start in range(0, len(self.rows), _CHUNK):
            cells = [self._formatted(values[start : start + _CHUNK]) for values in added.values()]
            ends = map(self.delimiter.join, zip(*cells, strict=True))
            layout = b"%b" + self.delimiter.encode() + b"%b\n"
            output.writelines(layout % (line, end.encode()) for end, line in zip(ends, lines, strict=False))
        return output.getvalue()

    def _formatted(self, values: Array) -> list[str]:
        if values.dtype == object:
            return list(values)
        texts = [f"{value:g}" if value == value else "" for value in (values.round(4) + 0.0).tolist()]
        return texts if self.decimal == "." else [text.replace(".", self.decimal) for text in texts]


def read_cases(source: Path | pd.DataFrame, *, labelled: bool = False) -> CaseTable:
    """Refuses values that no well can have. A `labelled` table must also give each case's stability."""
    if isinstance(source, Path):
        name, content = source.name, None
    else:
        name, content = "the table", source.to_csv(index=False, lineterminator="\n").encode()

    def opened() -> BinaryIO:
        return io.BytesIO(content) if content is not None else Path(source).open("rb")

    table = _read_plain(name, opened, labelled) or _read_any(
        name, read_bytes(source, LARGEST_TABLE) if content is None else content, labelled
    )
    if not len(table.rows):
        raise InputError(f"{name} has no rows. Add one for each case.")
    for column, values in table.values.items():
        kind = column.removeprefix(_SOURCES[1]).removeprefix(_SOURCES[2])
        if found := first_impossible(kind, values, table.values["tvd_m"]):
            row, problem = found
            raise InputError(f"{name}, row {table.rows[row]}: {column} of {values[row]:.6g} {problem}")
    return replace(table, path=source.absolute()) if isinstance(source, Path) else table


def write_scored(content: bytes, path: Path, source: Path | None) -> None:
    """Only an earlier scored table is replaced, and never the `source` that was scored."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file.")
    if path.is_file() and path.stat().st_size:
        if source and source.exists() and path.samefile(source):
            raise InputError(f"{path} is the table that was scored, so it is kept. Choose another file.")
        with path.open("rb") as file:
            # A prediction's profile has the other columns too.
            if not {b"cnn_p_stable", b"cnn_note"} <= set(re.findall(rb"\w+", file.readline(100_000))):
                raise InputError(f"{path} was not written by `mww stability`, so it is kept. Choose another file.")
    write_together({path: content})


def _table(name: str, content: bytes) -> Table:
    try:
        return Table(name, content, anchor="tvd", hash_rows=True)
    except InputError as error:
        try:
            # So that a missing depth is named like any other column.
            return Table(name, content, anchor="poisson", hash_rows=True)
        except InputError:
            raise error from None


def _quantities(table: Table, labelled: bool) -> dict[str, Quantity]:
    def find(name: str, kind: str, required: bool = False) -> Quantity:
        if kind:
            return table.quantity(name.rpartition("_")[0], kind, required=required)
        if required:
            table.require(name)
        return table.plain(name)

    found: dict[str, Quantity] = {}
    for name, kind in (_REQUIRED | _OPTIONAL).items():
        sources = _SOURCES[:1] if name == "tvd_m" else _SOURCES
        found |= {prefix + name: each for prefix in sources if (each := find(prefix + name, kind))}
        if name in _REQUIRED and not any(prefix + name in found for prefix in sources):
            find(name, kind, required=True)
    if labelled:
        table.require("stability")
        found |= {name: each for name, kind in _LABELS.items() if (each := find(name, kind))}
    return found


def _read_plain(name: str, opened: Callable[[], BinaryIO], labelled: bool) -> CaseTable | None:
    """None for a file that is not plain, or has anything in it that `Table` should read or explain."""

    def lines(escaped: bool) -> Iterator[bytes]:
        with opened() as file:
            while batch := file.readlines(1 << 18):
                kept = [line.rstrip(b"\r\n") for line in batch if line.strip()]
                yield from _escaped_lines(kept) if escaped else kept

    try:
        table = _table(name, b"\n".join(islice(lines(False), 2)))
        with opened() as file:
            rows = _plain_rows(file, len(table.headings))
        if rows is None or table.delimiter != "," or not len(table) or _has_ours(table.headings):
            return None
        quantities = _quantities(table, labelled)
        texts = [each for each in _TEXTS if (labelled or each == "well") and each in table.headings]
        numeric = [heading for each in quantities.values() for heading, _ in each.columns]
        # The numbers' type is left to be found, since pandas would make 1.0 of TRUE if asked for floats.
        with opened() as file, warnings.catch_warnings():
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)
            frame = pd.read_csv(
                file, header=0, names=table.headings, usecols=[*numeric, *texts], dtype=dict.fromkeys(texts, str)
            )
    except (OSError, ValueError):
        return None
    if len(frame) != len(rows) or any(frame[each].dtype.kind not in "fiu" for each in numeric):
        return None
    values = {column: _metric(frame, quantity) for column, quantity in quantities.items()}
    return CaseTable(name, rows, values, {each: frame[each].fillna("").str.strip().to_numpy() for each in texts}, lines)


def _plain_rows(file: BinaryIO, columns: int) -> Array | None:
    numbers = []
    for number, line in enumerate(file, 1):
        if line.strip():
            if line.count(b",") != columns - 1 or b'"' in line:
                return None
            numbers.append(number)
    return np.array(numbers[1:], int)


def _metric(frame: pd.DataFrame, quantity: Quantity) -> Array:
    values = np.full(len(frame), np.nan)
    for heading, factor in quantity.columns:
        column = frame[heading].to_numpy(float)
        values = np.where(np.isnan(values) & ~np.isin(column, NULLS), column * factor, values)
    return values


def _has_ours(headings: Sequence[str]) -> bool:
    return not _OURS.isdisjoint(headings)


def _escaped(cell: str) -> str:
    return "'" + cell if cell.startswith(tuple(_SIGNS)) and not _NUMBER.fullmatch(cell) else cell


def _escaped_lines(lines: list[bytes]) -> list[bytes]:
    """For plain lines. They are searched together, since few tables have anything to escape."""
    text = b"\n".join([*lines, b""])
    for sign, formula in _FORMULAS.items():
        if sign in text:
            text = formula.sub(b"'" + sign, text)
    return lines if len(text) == sum(map(len, lines)) + len(lines) else text.split(b"\n")[:-1]


def _read_any(name: str, content: bytes, labelled: bool) -> CaseTable:
    table = _table(name, content)
    quantities, rows = _quantities(table, labelled), list(table)
    numbers = table.numbers(quantities.values(), f"{name}, row")
    kept = [number for number, heading in enumerate(table.headings) if not _has_ours([heading])]

    def lines(escaped: bool) -> Iterator[bytes]:
        for cells in (table.headings, *(row.cells for row in rows)):
            line = io.StringIO()
            writer = csv.writer(line, delimiter=table.delimiter)
            given = (cells[number] if number < len(cells) else "" for number in kept)
            writer.writerow(map(_escaped, given) if escaped else given)
            yield line.getvalue().removesuffix("\r\n").encode()

    return CaseTable(
        name,
        np.array([row.number for row in rows], int),
        dict(zip(quantities, numbers.T, strict=True)),
        {each: np.array([row.text(each) for row in rows], object) for each in _TEXTS if each in table.headings},
        lines,
        table.delimiter,
        "," if table.delimiter != "," and table.decimal_marks == {","} else ".",
    )
