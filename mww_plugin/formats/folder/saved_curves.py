"""Saving a well's own curves into the block's interpretations.csv."""

import math
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from mww_plugin.block.well import Well
from mww_plugin.common.units import to_metric
from mww_plugin.formats.job_files.tops_file import as_text
from mww_plugin.formats.tables.edits import Cells, TableEdit
from mww_plugin.formats.tables.files import table_file
from mww_plugin.formats.tables.headings import INTERPRETED
from mww_plugin.formats.tables.interpretation_table import read_interpretations
from mww_plugin.formats.whole_files import locked, write_locked

_NUMBERS = {
    **dict.fromkeys(("md", "tvdss", "contact_tvdss"), ("length", "m")),
    **dict.fromkeys((*INTERPRETED, "fluid_density"), ("density", "sg")),
}
_TEXTS, _KINDS = ("formation", "author", "remark"), ("length", "density", "pressure")
_MOVED = 50.0  # metres; a point that is dragged further is a new one


def save_curves(block_folder: str | Path, well: Well) -> Path:
    """Make the well's `interpretations` its rows in the block's file, which is returned.

    Other wells' rows stay as they were typed, and so do this well's that are unchanged or not in use. A row that is
    changed keeps its cells in the user's other columns.
    """
    folder = Path(block_folder)
    with locked(folder):
        write_locked(folder, curve_contents(folder, well, {}))
    return table_file(folder, "interpretations") or folder / "interpretations.csv"


def curve_contents(folder: Path, well: Well, pending: Mapping[Path, bytes]) -> dict[Path, bytes]:
    """The table as `save_curves` would write it after the `pending` ones, unless it stays as it is."""
    table = TableEdit.of(folder, "interpretations", TableEdit.of(folder, "wells"), pending)
    table.start_with(["well", "md_m", "pore_sg"])
    rows = {row.number: row for row in table.rows_of(well.name)}
    saved = pd.DataFrame(read_interpretations(list(rows.values()), well.name, well.path, well.datum)[0])
    records = [record for _, record in well.interpretations.iterrows()]
    origins = _origins(table, records, [record for _, record in saved.iterrows()])
    # Rows that could not be read are replaced, but one that holds only a remark is the user's note.
    gone = set(saved.row) if len(saved) else set(rows)
    first, previous = next(iter(rows.values()), None), None
    # The order is kept, since it says which side of a step is which.
    for record, origin in zip(records, origins, strict=True):
        cells = {"well": as_text(well.name), **_cells(table, record)}
        if origin is not None:
            row, is_same = rows[origin.row], _cells(table, origin) == _cells(table, record)
            if is_same and (previous is None or row.number > previous.number):
                gone.remove(row.number)
                previous = row
                continue
            typed = {heading: row.text(heading) for heading in table.table.headings if heading}
            cells = typed if is_same else {**{key: typed[key] for key in typed if not _is_read(key)}, **cells}
        table.append(cells, after=previous, before=first)
    for number in gone:
        table.remove(rows[number])
    return {table.path: table.content()} if (rows or records) and table.content() != table.original else {}


def _origins(table: TableEdit, records: list[pd.Series], saved: list[pd.Series]) -> list[pd.Series | None]:
    """For each record, the saved one that it still is, or else the nearest that it may have been moved from."""
    left = defaultdict(list)
    for each in saved:
        left[tuple(_cells(table, each).items())].append(each)
    origins = [same.pop(0) if (same := left[tuple(_cells(table, each).items())]) else None for each in records]
    spare = {each.row: each for same in left.values() for each in same}
    for place, record in enumerate(records):
        if origins[place] is None and spare:
            shift, number = min((_shift(record, each), number) for number, each in spare.items())
            origins[place] = spare.pop(number) if shift <= _MOVED else None
    return origins


def _shift(one: pd.Series, other: pd.Series) -> float:
    """In metres, between two points of one curve."""
    depth = "md_m" if pd.notna(one.md_m) else "tvdss_m"
    shared = any(pd.notna(one[f"{name}_sg"]) and pd.notna(other[f"{name}_sg"]) for name in INTERPRETED)
    return abs(one[depth] - other[depth]) if shared and pd.notna(other[depth]) else math.inf


def _is_read(heading: str) -> bool:
    """Whether it holds a part of a record, in whatever unit."""
    stems = (*_NUMBERS, "tvd", *(f"{name}_pressure" for name in INTERPRETED))
    units = [heading.removeprefix(stem) for stem in stems if heading.startswith(f"{stem}_")]
    return heading in _TEXTS or any(to_metric(kind, unit) for unit in units for kind in _KINDS)


def _cells(table: TableEdit, record: pd.Series) -> Cells:
    cells = {name: as_text(record[name]) for name in _TEXTS}
    for stem, (kind, unit) in _NUMBERS.items():
        if pd.notna(value := record[f"{stem}_{unit}"]):
            cells |= table.quantity(stem, value, kind)
    return {heading: cell for heading, cell in cells.items() if cell}
