"""The workbench's one Save: every kind of unsaved edit goes into the block's files, or none does."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import shapely

from mww_plugin.block.block import Block
from mww_plugin.common.errors import InputError
from mww_plugin.formats.folder.saved_curves import save_curves
from mww_plugin.formats.folder.saving import save_well
from mww_plugin.formats.folder.settings_file import save_settings
from mww_plugin.formats.maps.faults import IMPORTED
from mww_plugin.formats.tables.layouts import LAYOUTS
from mww_plugin.formats.tables.table import read_bytes
from mww_plugin.formats.whole_files import locked, write_locked, write_together
from mww_plugin.importing.found import FoundFault
from mww_plugin.importing.merging.changes import Changes
from mww_plugin.importing.merging.faults import merge_faults
from mww_plugin.workflows.workbench.drafts import Edits, edited
from mww_plugin.workflows.workbench.records import save_records

_WRITTEN = {*LAYOUTS, "settings", "faults", Path(IMPORTED).stem}
# Save writes no workbook or GeoPackage, which another program may hold open, and may touch merely by reading it.
_TEXT = {".csv", ".tsv", ".txt", ".toml", ".geojson", ".json"}


def save_edits(folder: Path, block: Block, edits: Edits, settings: Mapping[str, Any]) -> list[str]:
    """Write the edits to `block`, which is the one in this folder, and return the names of the files that changed."""
    drafted = edited(block, edits)
    with locked(folder):  # after any import that is under way, which a failed Save must not undo
        before = _contents(folder)
    try:
        save_records(block, edits.get("records", []))
        for name in edits.get("wells", ()):
            save_well(folder, drafted[name])
        for name in edits.get("curves", ()):
            save_curves(folder, drafted[name])
        _save_faults(folder, block.crs, [fault for fault in edits.get("faults", ()) if fault.get("drawn")])
        if settings:
            save_settings(folder, settings)
    except Exception:
        _put_back(folder, before)
        raise
    return [path.name for path, content in _contents(folder).items() if content != before.get(path)]


def _save_faults(folder: Path, crs: str, faults: list[Mapping[str, Any]]) -> None:
    found = [FoundFault(each["name"], shapely.from_wkt(each["wkt"]), crs, each["sealing"]) for each in faults]
    with locked(folder):
        changes = Changes(folder, folder, replace=False)
        merge_faults(changes, found)
        if changes.conflicts:
            raise InputError(f"Nothing was saved. {changes.conflicts[0]} Rename or remove the one that you drew.")
        write_locked(folder, changes.files)


def _contents(folder: Path) -> dict[Path, bytes]:
    files = (path for path in sorted(folder.iterdir()) if path.name.lower().partition(".")[0] in _WRITTEN)
    return {path: read_bytes(path, sys.maxsize) for path in files if path.is_file() and path.suffix.lower() in _TEXT}


def _put_back(folder: Path, before: dict[Path, bytes]) -> None:
    now = _contents(folder)
    for path in now.keys() - before.keys():
        path.unlink()
    if changed := {path: content for path, content in before.items() if now.get(path) != content}:
        write_together(changed)
