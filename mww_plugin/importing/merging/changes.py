"""What an import is about to do to a block. Nothing touches the folder before `write`."""

from pathlib import Path

from mww_plugin.common.errors import InputError
from mww_plugin.formats.tables.edits import TableEdit
from mww_plugin.formats.tables.layouts import LAYOUTS
from mww_plugin.formats.whole_files import write_locked

# A block that has no well with these facts yet must still open.
_FIRST_COLUMNS = {
    "wells": ("well", "x", "y", "crs", "kb_m", "water_depth_m", "ground_m", "td_md_m"),
    "tops": ("well", "top", "md_m"),
}


class Changes:
    """`files` holds new content, or the file to copy, by its path in the block."""

    def __init__(self, folder: Path, scratch: Path, *, replace: bool) -> None:
        self.folder, self.scratch, self.replace = folder, scratch, replace
        self.files: dict[Path, bytes | Path] = {}
        self.conflicts: list[str] = []
        self.notes: list[str] = []
        self.tables: dict[str, TableEdit] = {}
        for name in LAYOUTS:
            self.tables[name] = TableEdit.of(folder, name, like=self.tables.get("wells"))

    def conflict(self, message: str) -> bool:
        """Records it, and returns whether the newcomer is to replace what is there."""
        self.conflicts.append(message)
        return self.replace

    def put(self, path: Path, content: bytes, origin: str) -> None:
        """Give a file this content. It is a conflict if an earlier file of the import gave it another."""
        is_free = self.files.get(path, content) == content
        if is_free or self.conflict(f"{origin} and an earlier file would both be {path.name}."):
            self.files[path] = content

    def place(self, name: str) -> Path:
        """The block's file or folder of this name, in whichever letter case it has."""
        return next((each for each in self.folder.glob("*") if each.name.lower() == name), self.folder / name)

    def contents(self) -> dict[Path, bytes]:
        """Every table as it is to be."""
        for name, columns in _FIRST_COLUMNS.items():
            self.tables[name].start_with(columns)
        return {table.path: content for table in self.tables.values() if (content := table.content())}

    def changed(self) -> dict[Path, bytes | Path]:
        """The files that are new or differ."""
        originals = {table.path: table.original for table in self.tables.values()}
        # wells.csv goes last, so that even a power cut leaves no well without its path and tops.
        tables = {path: content for path, content in reversed(self.contents().items()) if content != originals[path]}
        return {**self.files, **tables}

    def write(self) -> None:
        """Under the block's lock, which keeps out other imports but not a person with a spreadsheet."""
        changed = self.changed()
        for table in self.tables.values():
            if table.path in changed and table.path.is_file() and table.path.read_bytes() != table.original:
                raise InputError(
                    f"{table.path.name} was changed during the import, so nothing was written. Run it again."
                )
        write_locked(self.folder, changed)
