"""A well's rows in the block's tables, as the user types into them.

A step of `edits["records"]` has a `table`, a `well`, the row's cells as it `was`, and those it has `now`. The first is
None for a new row, and the second for one that goes. Cells are text in the file's own columns and units, and empty ones
are left out. A row is known by its cells and not its number, so a step cannot land on another if the file changes.
"""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, cast

from mww_plugin.block.block import Block
from mww_plugin.block.findings import Finding
from mww_plugin.block.names import well_key
from mww_plugin.block.well import EVENT_KINDS, TEST_KINDS
from mww_plugin.common.errors import InputError
from mww_plugin.common.memory_cache import Slot
from mww_plugin.common.units import to_metric
from mww_plugin.formats.folder.reopening import with_tables
from mww_plugin.formats.job_files.tops_file import as_text
from mww_plugin.formats.tables.edits import Cells, TableEdit
from mww_plugin.formats.tables.files import block_table
from mww_plugin.formats.tables.layouts import LAYOUTS, UNITS, Field
from mww_plugin.formats.tables.table import Row, Table

Steps = Sequence[Mapping[str, Any]]

_EDITED: Slot[Block] = Slot("blocks with edited records", size=4)
_KINDS = {"tests": TEST_KINDS, "events": EVENT_KINDS}
_SWITCHES = {"wells": ("status", "confirmed", "use")}  # columns that no layout declares; any other table has `use`
_MOST_DECIMALS = 11  # as a longitude needs


@dataclass
class _Entry:
    row: Row | None  # None for a new one
    cells: Cells | None  # None once it is removed

    @property
    def is_changed(self) -> bool:
        return self.row is None or self.cells != _cells(self.row)


def with_records(block: Block, steps: Steps) -> Block:
    """The block as it will be read once these steps are saved."""
    if not steps:
        return block
    return block.cache.get(_EDITED, json.dumps(steps), partial(_reopened, block, steps))


def records_view(block: Block, steps: Steps, well: str, table: str) -> dict[str, Any]:
    """A well's rows of one table with the steps made: their columns, their cells, and the reader's objections."""
    edit = TableEdit.of(cast(Path, block.folder), table)
    fields = {heading: _field(table, heading) for heading in edit.table.headings if heading}
    known = {field.stem for field in fields.values() if field}
    fields |= {field.name: field for field in _layout(table) if field.stem not in known}
    fields |= dict.fromkeys(_SWITCHES.get(table, ("use",)))
    columns = [
        {
            "heading": heading,
            "is_number": bool(field and field.kind),
            "highest": field.highest if field and math.isfinite(field.highest) else None,
            "choices": list(_KINDS.get(table, ())) if heading == "kind" else [],
        }
        for heading, field in fields.items()
        if heading != "well"
    ]
    rows, locked_by = _rows(block, steps, well, table), ""
    try:
        edit.append({})
    except InputError as error:
        locked_by = str(error)
    return {
        "well": well,
        "table": table,
        "file": edit.path.name,
        "columns": columns,
        "rows": rows,
        "locked": locked_by,
        "problems": [each.message for each in _findings(block, steps, well, edit.path.name) if each.row is None],
    }


def record_contents(block: Block, steps: Steps) -> dict[Path, bytes]:
    """The tables that the steps change, unless a row that they touch could not be read back."""
    for table, well in dict.fromkeys((step["table"], step["well"]) for step in steps):
        for row in _rows(block, steps, well, table):
            if row["is_changed"] and row["is_lost"]:
                raise InputError(f"Nothing was saved. {table}, row {row['number']}, well {well}: {row['problem']}")
    return _contents(cast(Path, block.folder), steps)


def _reopened(block: Block, steps: Steps) -> Block:
    folder = cast(Path, block.folder)
    return with_tables(block, folder, _contents(folder, steps))


def _rows(block: Block, steps: Steps, well: str, table: str) -> list[dict[str, Any]]:
    folder = cast(Path, block.folder)
    edit, keys = TableEdit.of(folder, table), _keys(folder, well)
    entries = [each for each in _entries(edit.table, keys, _steps_of(steps, table, well)) if each.cells is not None]
    content = _contents(folder, [step for step in steps if step["table"] == table]).get(edit.path)
    findings = _findings(block, steps, well, edit.path.name)
    rows = []
    for entry, row in zip(entries, _own(block_table(edit.path, content) if content else edit.table, keys), strict=True):
        found = [each for each in findings if each.row == row.number and each.topic != "unused"]
        rows.append(
            {
                "number": row.number,
                "cells": entry.cells,
                "is_changed": entry.is_changed,
                "problem": " ".join(each.message for each in found),
                "is_lost": any(each.severity != "suspect" and each.topic != "set aside" for each in found),
            }
        )
    return rows


def _findings(block: Block, steps: Steps, well: str, file: str) -> list[Finding]:
    edited = with_records(block, steps)
    doubts = edited[well].doubts if well in edited else ()
    return [each for each in (*edited.findings, *doubts) if each.file == file and well_key(each.well) == well_key(well)]


def _contents(folder: Path, steps: Steps) -> dict[Path, bytes]:
    contents, heads = {}, TableEdit.of(folder, "wells")
    for table in dict.fromkeys(step["table"] for step in steps):
        edit = TableEdit.of(folder, table, like=heads)
        for well in dict.fromkeys(step["well"] for step in steps if step["table"] == table):
            entries = _entries(edit.table, _keys(folder, well), _steps_of(steps, table, well))
            last = next((each.row for each in reversed(entries) if each.row), None)
            for entry in (each for each in entries if each.is_changed):
                _write(edit, table, well, entry, last)
        if edit.content() != edit.original:
            contents[edit.path] = edit.content()
    return contents


def _write(edit: TableEdit, table: str, well: str, entry: _Entry, last: Row | None) -> None:
    if entry.cells is None:
        if entry.row:
            edit.remove(entry.row)
        return
    earlier = _cells(entry.row) if entry.row else {}
    changed = {each: entry.cells.get(each, "") for each in {**earlier, **entry.cells}}
    cells = {each: _as_cell(edit, table, each, text) for each, text in changed.items() if text != earlier.get(each)}
    if entry.row:
        edit.update(entry.row, cells)
    else:
        # The reader refuses a whole table that lacks a column it needs, even while its only row is being filled in.
        edit.start_with(["well", *(each.name for each in _layout(table))])
        edit.append({"well": as_text(well), **cells}, after=last)


def _as_cell(edit: TableEdit, table: str, heading: str, text: str) -> str:
    field = _field(table, heading)
    return edit.number(float(text), _MOST_DECIMALS) if text and field and field.kind else as_text(text)


def _entries(table: Table, keys: set[str], steps: Steps) -> list[_Entry]:
    entries = [_Entry(row, _cells(row)) for row in _own(table, keys)]
    for step in steps:
        if step["was"] is None:
            entries.append(_Entry(None, step["now"]))
        elif entry := next((each for each in reversed(entries) if each.cells == step["was"]), None):
            entry.cells = step["now"]
        else:
            raise InputError(
                f"A row of {step['well']} that you edited has since changed in {table.name}."
                " Press Discard in the Records tab, and make your edit again."
            )
    return entries


def _steps_of(steps: Steps, table: str, well: str) -> Steps:
    return [step for step in steps if (step["table"], step["well"]) == (table, well)]


def _keys(folder: Path, well: str) -> set[str]:
    """A table may also name a well by the uwi or api of its head."""
    heads = TableEdit.of(folder, "wells").rows_of(well)
    return {well_key(well), *(well_key(row.text(each)) for row in heads for each in ("uwi", "api"))} - {""}


def _own(table: Table, keys: set[str]) -> list[Row]:
    return [row for row in table if well_key(row.text("well")) in keys]


def _cells(row: Row) -> Cells:
    return {each: text for each in row.table.headings if each not in ("", "well") and (text := row.text(each))}


def _layout(table: str) -> list[Field]:
    """Its columns beside the well, with those that matter most first."""
    fields = (each for each in LAYOUTS[table].values() if each.stem != "well")
    return sorted(fields, key=lambda each: (not each.required, each.spare and each.stem != "kind"))


def _field(table: str, heading: str) -> Field | None:
    """That of the layout which a column holds, in whatever unit."""
    for field in sorted(LAYOUTS[table].values(), key=lambda each: -len(each.stem)):
        unit = heading.removeprefix(field.stem)
        if heading == field.stem or (field.kind in UNITS and unit != heading and to_metric(field.kind, unit)):
            return field
    return None
