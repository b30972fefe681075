"""Reading a block again after a change, and keeping the wells, and so the work on them, that it did not touch."""

from collections.abc import Collection, Mapping
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mww_plugin.block.block import Block
from mww_plugin.block.well import Well, logged_hole
from mww_plugin.formats.folder.log_files import LogFile
from mww_plugin.formats.folder.opening import open_block, open_edited
from mww_plugin.formats.las.reading import well_names


def reopen_block(earlier: Block, folder: Path, changed: Collection[Path]) -> Block:
    """Gives what `open_block` gives. `changed` must hold every file that changed, and `earlier` is used no more."""
    logs = {each.path: each for well in earlier.wells for each in _log_files(well)}
    if all(path in logs and path.is_file() and tuple(well_names(path)) == logs[path].names for path in changed):
        # As while drilling: each file is still its well's, so the tables need no second reading.
        for path in changed:
            logs[path].hashes.pop(logs[path].source, None)
        block = earlier
        wells = tuple(replace(well) if _is_touched(well, changed) else well for well in block.wells)
    else:
        block, before = open_block(folder), {well.name: well for well in earlier.wells}
        wells = tuple(_kept(well, before.get(well.name), changed) for well in block.wells)
    return replace(block, wells=wells, cache=earlier.cache.portable())


def with_tables(block: Block, folder: Path, contents: Mapping[Path, bytes]) -> Block:
    """What `block` would be if these tables of its folder held these contents. It can still be used itself."""
    edited, before = open_edited(block, folder, contents), {well.name: well for well in block.wells}
    wells = tuple(_kept(well, before.get(well.name), ()) for well in edited.wells)
    return replace(edited, wells=wells, cache=block.cache.portable())


def _kept(well: Well, old: Well | None, changed: Collection[Path]) -> Well:
    if old is None or _is_touched(well, changed) or not _same(_log_files(well), _log_files(old)):
        return well
    for new_file, old_file in zip(_log_files(well), _log_files(old), strict=True):
        new_file.take_over(old_file)
    if _same(well, old):
        return old
    # A new row of mud, or a row put in above this well's own, leaves its logs as they were.
    if "conditioned" in vars(old) and logged_hole(well) == logged_hole(old):
        vars(well)["conditioned"] = old.conditioned
    return well


def _is_touched(well: Well, changed: Collection[Path]) -> bool:
    return any(each.path in changed for each in _log_files(well))


def _log_files(well: Well) -> tuple[LogFile, ...]:
    sources = (*well.log_sources, *well.set_aside.get("log_sources", ()))
    return tuple(each for each in sources if isinstance(each, LogFile))


def _same(new: Any, old: Any) -> bool:
    if type(new) is not type(old):
        return False
    if is_dataclass(new):
        return all(_same(getattr(new, each.name), getattr(old, each.name)) for each in fields(new) if each.compare)
    if isinstance(new, Mapping):
        return _same(tuple(new.items()), tuple(old.items()))
    if isinstance(new, tuple):
        return len(new) == len(old) and all(map(_same, new, old))
    if isinstance(new, pd.DataFrame):
        return bool(new.equals(old))
    return bool(np.array_equal(new, old) if isinstance(new, np.ndarray) else new == old)
