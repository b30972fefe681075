"""The workbench's one Save: every kind of unsaved edit goes into the block's files, or none does."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import shapely

from mww_plugin.block.block import Block
from mww_plugin.common.errors import InputError
from mww_plugin.formats.folder.opening import open_edited
from mww_plugin.formats.folder.saved_curves import curve_contents
from mww_plugin.formats.folder.saving import well_contents
from mww_plugin.formats.folder.settings_file import settings_contents
from mww_plugin.formats.whole_files import Contents, locked, write_locked
from mww_plugin.importing.found import FoundFault
from mww_plugin.importing.merging.changes import Changes
from mww_plugin.importing.merging.faults import merge_faults
from mww_plugin.workflows.workbench.drafts import Edits, edited
from mww_plugin.workflows.workbench.records import record_contents


def save_edits(folder: Path, block: Block, edits: Edits, settings: Mapping[str, Any]) -> list[str]:
    """Write the edits to `block`, which is the one in this folder, and return the names of the files that changed."""
    drafted = edited(block, edits)
    with locked(folder):
        pending = record_contents(block, edits.get("records", []))
        for name in edits.get("wells", ()):
            pending |= well_contents(folder, open_edited(block, folder, pending), drafted[name], pending)
        for name in edits.get("curves", ()):
            pending |= curve_contents(folder, drafted[name], pending)
        if settings:
            pending |= settings_contents(folder, settings)
        drawn = [fault for fault in edits.get("faults", ()) if fault.get("drawn")]
        write_locked(folder, contents := {**pending, **_fault_contents(folder, block.crs, drawn)})
    return sorted(path.name for path in contents)


def _fault_contents(folder: Path, crs: str, faults: list[Mapping[str, Any]]) -> Contents:
    found = [FoundFault(each["name"], shapely.from_wkt(each["wkt"]), crs, each["sealing"]) for each in faults]
    changes = Changes(folder, folder, replace=False)
    merge_faults(changes, found)
    if changes.conflicts:
        raise InputError(f"Nothing was saved. {changes.conflicts[0]} Rename or remove the one that you drew.")
    return changes.files
