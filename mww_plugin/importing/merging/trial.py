"""Opening a block's tables as an import would leave them, before any is written."""

import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from mww_plugin.block.block import Block
from mww_plugin.block.findings import Finding
from mww_plugin.block.path import WellPath
from mww_plugin.block.well import Well, record_table
from mww_plugin.formats.folder.opening import _Reader, open_block

_NO_RECORDS: dict[str, Any] = {name: record_table(name) for name in ("casing", "cores", "velocities")}


class _Checker(_Reader):
    """Keeps of each well only what the checks across wells need, since a path takes far more memory than its rows."""

    def _well(self, *arguments: Any) -> Well:
        well = super()._well(*arguments)
        deepest = [0, int(well.path.tvd.argmax())]
        path = WellPath(*(values[deepest] for values in vars(well.path).values()))
        return replace(well, path=path, **_NO_RECORDS)


def trial_block(tables: Mapping[Path, bytes], scratch: Path) -> Block:
    """The block of these tables alone, without logs or maps."""
    return open_block(_written(tables, scratch))


def trial_findings(tables: Mapping[Path, bytes], scratch: Path) -> tuple[Finding, ...]:
    """What `mww check` would say of them."""
    folder = _written(tables, scratch)
    block = _Checker(folder, {path.name.lower(): folder / path.name for path in tables}, {}).block()
    # The rest of a survey may come with the next import, but tops that contradict each other never mend themselves.
    doubts = (each for well in block.wells for each in well.doubts)
    return (
        *block.findings,
        *(each if each.topic in ("stray top", "unreadable") else replace(each, severity="suspect") for each in doubts),
    )


def _written(tables: Mapping[Path, bytes], scratch: Path) -> Path:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    for path, content in tables.items():
        (folder / path.name).write_bytes(content)
    return folder
