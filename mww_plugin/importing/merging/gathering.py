"""Finding the files of an import, and reading each with the reader that fits it."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

from mww_plugin.common.errors import InputError
from mww_plugin.common.progress import Progress
from mww_plugin.formats.tables.workbook import is_workbook
from mww_plugin.importing.found import Companion, FoundColumn, Item, Later, Log, Note, Skipped
from mww_plugin.importing.merging.corrections import Corrections
from mww_plugin.importing.merging.logs import stage_log
from mww_plugin.importing.sheets.well_parts import well_parts
from mww_plugin.importing.source import Source
from mww_plugin.importing.sources import Reader, choose_reader, readers

MOST_FILES = 20_000
_TABLE_SUFFIXES = (".csv", ".tsv")
_UNKNOWN = "it is in no format that is known."
Kind = TypeVar("Kind")


@dataclass(eq=False)
class Reading:
    """What one file gave. `named` says that the user named the file itself, not only its folder.

    `lost` are the skipped parts without which a well would be wrong, as it is without its survey.
    """

    path: Path
    name: str
    named: bool
    format: str = ""
    refusal: str = ""
    items: list[Item] = field(default_factory=list)
    columns: dict[str, FoundColumn] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    lost: list[Skipped] = field(default_factory=list)
    companions: list[Path] = field(default_factory=list)

    def take(self, items: Iterable[Item], scratch: Path) -> list[Item]:
        """Returns those that are new. Logs go to disk at once, so that only one is ever in memory."""
        taken: list[Item] = []
        for item in items:
            if isinstance(item, FoundColumn):
                if item.meaning or item.heading not in self.columns:
                    self.columns[item.heading] = item
            elif isinstance(item, Note):
                self.notes.append(item.message)
            elif isinstance(item, Skipped):
                self.skipped.append(item)
            elif isinstance(item, Companion):
                self.companions.append(item.path.resolve())
            else:
                taken.append(stage_log(item, scratch) if isinstance(item, Log) else item)
        self.items += taken
        return taken

    @property
    def gave_data(self) -> bool:
        """Whether anything was taken that needs no later work."""
        return any(not isinstance(item, Later) for item in self.items)

    def of(self, kind: type[Kind]) -> list[Kind]:
        """Its items of one class."""
        return [item for item in self.items if isinstance(item, kind)]


def find_files(sources: Sequence[str | Path], block: Path) -> list[Reading]:
    """In the order given. A folder's hidden files, results and the block itself are passed over."""
    found: dict[Path, Reading] = {}
    for source in map(Path, sources):
        if not source.is_dir() and not source.is_file():
            raise InputError(f"{source} is no file or folder. Check its spelling.")
        for path in _walk(source, block.resolve()) if source.is_dir() else [source]:
            name = path.relative_to(source).as_posix() if source.is_dir() else path.name
            found.setdefault(path.resolve(), Reading(path.absolute(), name, path == source))
            if len(found) > MOST_FILES:
                raise InputError(f"That is over the limit of {MOST_FILES:,} files. Import a folder at a time.")
    return list(found.values())


def _walk(folder: Path, block: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith((".", "__MACOSX"))
            and Path(parent, name).resolve() != block
            and not Path(parent, name, "run.json").exists()
        )
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$")))
        yield from filter(Path.is_file, paths)


def read_files(readings: Sequence[Reading], corrections: Corrections, scratch: Path, progress: Progress) -> None:
    """Fills in each reading, or its refusal."""
    chosen = [(reading, *_choose(reading, corrections)) for reading in readings]
    owners: dict[Path, Reading] = {}
    for number, (reading, reader, _) in enumerate(sorted(chosen, key=lambda each: -each[2])):
        progress(number / len(chosen), f"Reading {reading.name}")
        if reader and reading.path.resolve() not in owners:
            try:
                reading.take(read_source(reader, corrections.source(reading.path)), scratch)
            except (InputError, OSError) as error:
                reading.items, reading.notes, reading.skipped = [], [], []
                reading.refusal = _cause(reading, error)
            owners.update(dict.fromkeys(reading.companions, reading))
    for reading in readings:
        if (owner := owners.get(reading.path.resolve(), reading)) is not reading:
            reading.format, reading.refusal, reading.items = f"Part of {owner.name}", "", []


def read_source(reader: Reader, source: Source) -> Iterator[Item]:
    """A file in which several wells follow each other is read a well at a time."""
    parts = well_parts(source.text()) if hasattr(reader, "IN_PARTS") and not is_workbook(source.start) else []
    if parts and source.own.facts.get("well"):
        raise InputError(f"it holds {len(parts)} wells, and --well is for a file of one. Use --rename.")
    for well, part in parts or [("", "")]:
        own = replace(source.own, facts={**source.own.facts, "well": well}) if well else source.own
        yield from reader.read(replace(source, own=own, part=part))


def _choose(reading: Reading, corrections: Corrections) -> tuple[Reader | None, float]:
    source = corrections.source(reading.path)
    try:
        reader, match = choose_reader(source) if source.start.strip() else (None, 0)
    except (InputError, OSError) as error:
        reading.format, reading.refusal = "Unclear", _cause(reading, error)
        return None, 0
    if reader is None and source.start.strip() and (source.suffix in _TABLE_SUFFIXES or source.own.columns):
        reader = readers()["tables"]  # which shows its columns, for the user to name
    if reader:
        reading.format = reader.FORMAT
    elif not source.start.strip():
        reading.refusal = "it is empty."
    elif source.suffix in (".zip", ".gz", ".7z", ".rar", ".tar"):
        reading.refusal = "it is an archive. Unpack it first."
    else:
        reading.refusal = (
            f"{_UNKNOWN} If it is a table, name its columns in their order with {source.option('header', 'NAMES')},"
            " as in well,top,md_m for tops or x,y,tvdss_m,md_m for a path."
        )
    return reader, match


def _cause(reading: Reading, error: InputError | OSError) -> str:
    if isinstance(error, OSError):
        return f"it cannot be read: {error.strerror or error}."
    return re.sub(
        rf"^{re.escape(reading.path.name)} (?=is|has)", "it ", str(error).removeprefix(f"{reading.path.name}: ")
    )
