"""Making a block and the user's files fit to go to a process that sees none of this machine's folders."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from mww_plugin.block.block import Block
from mww_plugin.common.errors import InputError
from mww_plugin.formats.tables.table import LARGEST_TABLE, read_bytes
from mww_plugin.prediction.study import Study


def portable(study: Study) -> Block:
    """The block under the study's settings, with the work done so far. Call `study.read_logs` first."""
    block = study.block
    for surface in block.surfaces:
        with suppress(InputError):  # reported by the task that needs it
            _ = surface.sheet
    return replace(block, settings=study.settings, cache=block.cache.portable())


@dataclass(frozen=True)
class PackedFiles:
    """A file, or the files of a folder, by their paths from its parent."""

    name: str
    files: Mapping[str, bytes]

    @classmethod
    def of(cls, path: Path) -> "PackedFiles":
        """Read them. Subfolders are left out."""
        path = path.resolve()
        files = sorted(each for each in path.iterdir() if each.is_file()) if path.is_dir() else [path]
        contents = {each.relative_to(path.parent).as_posix(): read_bytes(each, LARGEST_TABLE) for each in files}
        return cls(path.name, contents)

    def unpack(self, folder: Path) -> Path:
        """Write them under `folder`, and return the path that stands for the original."""
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        return folder / self.name
