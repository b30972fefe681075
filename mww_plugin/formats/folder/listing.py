"""The files on which a block may rest, found without reading it or loading a library."""

from collections.abc import Iterator
from pathlib import Path


def block_files(folder: Path) -> Iterator[Path]:
    """All that lie in or under it, but for those of hidden folders, and of results that are saved or being made."""
    entries = sorted(folder.glob("*"))
    if not any(entry.name.lower().startswith("wells.") for entry in entries):
        return  # not a block, and perhaps a whole disk
    for entry in entries:
        if not entry.is_dir():
            yield entry
        elif not entry.name.startswith("."):
            inside = sorted(path for path in entry.rglob("*") if "/.mww-" not in path.relative_to(folder).as_posix())
            is_read = entry.name.lower() in ("logs", "surfaces")
            results = {path.parent for path in inside if path.name == "run.json" and not is_read}
            yield from (path for path in inside if path.parent not in results and not path.is_dir())
