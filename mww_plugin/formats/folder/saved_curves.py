"""Saving a well's own curves into the block's interpretations.csv."""

from pathlib import Path

import pandas as pd

from mww_plugin.block.well import Well
from mww_plugin.formats.job_files.tops_file import as_text
from mww_plugin.formats.tables.edits import Cells, TableEdit
from mww_plugin.formats.tables.headings import INTERPRETED
from mww_plugin.formats.tables.interpretation_table import read_interpretations
from mww_plugin.formats.whole_files import locked, write_locked

_NUMBERS = {
    **dict.fromkeys(("md", "tvdss", "contact_tvdss"), ("length", "m")),
    **dict.fromkeys((*INTERPRETED, "fluid_density"), ("density", "sg")),
}


def save_curves(block_folder: str | Path, well: Well) -> Path:
    """Make the well's `interpretations` its rows in the block's file, which is returned.

    Other wells' rows stay as they were typed, and so do this well's that are unchanged or not in use.
    """
    folder = Path(block_folder)
    with locked(folder):
        table = TableEdit.of(folder, "interpretations", like=TableEdit.of(folder, "wells"))
        table.start_with(["well", "md_m", "pore_sg"])
        rows = table.rows_of(well.name)
        saved = [read_interpretations([row], well.name, well.path, well.datum)[0] for row in rows]
        left = [(row, _cells(table, each.iloc[0]) if len(each) else {}) for row, each in zip(rows, saved, strict=True)]
        first, previous = next(iter(rows), None), None
        # The order is kept, since it says which side of a step is which.
        for _, record in well.interpretations.iterrows():
            cells = _cells(table, record)
            same = next((place for place, (_, old) in enumerate(left) if old == cells), None)
            if same is None:
                table.append({"well": as_text(well.name), **cells}, after=previous, before=first)
                continue
            for row, _ in left[:same]:
                table.remove(row)
            previous, left = left[same][0], left[same + 1 :]
        for row, _ in left:
            table.remove(row)
        if rows or len(well.interpretations):
            write_locked(folder, {table.path: table.content()})
    return table.path


def _cells(table: TableEdit, record: pd.Series) -> Cells:
    cells = {name: as_text(record[name]) for name in ("formation", "author", "remark")}
    for stem, (kind, unit) in _NUMBERS.items():
        if pd.notna(value := record[f"{stem}_{unit}"]):
            cells |= table.quantity(stem, value, kind)
    return {heading: cell for heading, cell in cells.items() if cell}
