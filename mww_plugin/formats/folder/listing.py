"""What a block may rest on, found without reading it or loading a library."""

import os
from pathlib import Path
from typing import NamedTuple

from mww_plugin.common.block_files import fault_files
from mww_plugin.formats.results.folder import MANIFEST

_READ_FOLDERS = ("logs", "surfaces")


class BlockListing(NamedTuple):
    """The `files` may be read. Of the `others` only the names count, as when a folder of surveys is remarked on."""

    files: list[Path]
    others: list[Path]


def list_block(folder: Path) -> BlockListing:
    """A folder that is not read may be a whole archive, so it is listed one level deep. Results are left out."""
    entries, files, others = sorted(folder.glob("*")), list[Path](), list[Path]()
    if not any(entry.name.lower().startswith("wells.") for entry in entries):
        return BlockListing([], [])  # not a block, and perhaps a whole disk
    for entry in entries:
        if entry.stem.lower() == "faults":
            continue
        if not entry.is_dir():
            files.append(entry)
        elif entry.stem.lower() in _READ_FOLDERS:
            files += sorted(path for path in entry.rglob("*") if not path.is_dir())
        elif not _is_passed_over(entry):
            inside = sorted(entry.glob("*"))
            counted = [path for path in inside if not _is_passed_over(path)]
            if counted or not inside:  # else it only holds results
                others += [entry, *counted]
    return BlockListing(list(dict.fromkeys(files + fault_files(folder))), others)


def _is_passed_over(path: Path) -> bool:
    return path.name.startswith(".") or os.path.exists(path / MANIFEST)  # Path.exists raises in a closed folder
