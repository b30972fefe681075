"""What an import took, how it joined the wells, what it skipped, and what is still missing."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mww_plugin.block.findings import Finding
from mww_plugin.block.names import well_key
from mww_plugin.common.errors import InputError
from mww_plugin.formats.tables.layouts import NUMBER_FIELDS
from mww_plugin.importing.found import (
    FoundColumn,
    FoundFault,
    FoundHead,
    FoundPick,
    FoundRows,
    FoundSurface,
    SettingsFile,
    Survey,
    few,
    listed,
)
from mww_plugin.importing.merging.changes import Changes
from mww_plugin.importing.merging.gathering import Reading
from mww_plugin.importing.merging.heads import missing_facts
from mww_plugin.importing.merging.logs import StagedLog
from mww_plugin.importing.merging.merger import Merger

_SHOWN = 12
_COUNTED = {Survey: "survey", FoundPick: "pick", StagedLog: "log run", FoundFault: "fault", FoundSurface: "surface"}
_NOUNS = {"head": "well", "logs": "log run", "surveys": "survey station", "tops": "top", "tests": "test"}
_NOUNS |= {"velocities": "velocity row", "cores": "core row", "events": "event", "interpretations": "interpreted point"}
_REMEDIES = {
    "head": "in no list of wells, so their rows are kept but not used. Import their heads, or give --rename OLD=NEW",
    "position": "no position. Import a table of well heads, or give --position WELL=X,Y",
    "crs": "no CRS. Give it, as with --crs EPSG:23031",
    "kb": "no drill floor height above sea level. Give --kb WELL=25m",
    "surface": "no water depth or ground level. Give --water-depth WELL=80m or --ground WELL=120m",
    "td": "no total depth. Import a survey or a log, or give --td WELL=3200m",
    "tops": "no tops. Import them, or prognose a planned well's",
    "survey": "no survey, so taken as vertical unless wells.csv says where it ends. If deviated, import its survey",
}


@dataclass(frozen=True)
class FileReport:
    """`refusal` says why nothing of it was taken. `wells` are their names as the file spells them."""

    name: str
    path: Path
    format: str
    taken: str
    refusal: str
    columns: tuple[FoundColumn, ...]
    wells: tuple[str, ...]
    skipped: tuple[str, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class WellReport:
    """`head` has its facts after the import, and `joined` says how each other spelling was taken for it."""

    name: str
    head: FoundHead
    added: dict[str, int]
    joined: dict[str, str]
    spellings: tuple[str, ...]
    missing: tuple[str, ...]


@dataclass(frozen=True)
class ImportReport:
    """`changed` are the block's files that change, and `stops` the reasons for which none may."""

    folder: Path
    files: tuple[FileReport, ...]
    wells: tuple[WellReport, ...]
    conflicts: tuple[str, ...]
    on_conflict: str
    doubts: tuple[str, ...]
    changed: tuple[str, ...]
    stops: tuple[str, ...]
    written: bool = False

    def summary(self) -> str:
        """As `mww import` prints it."""
        settled = {"stop": "", "keep": " (the earlier value stands)", "replace": " (the later value replaces it)"}
        sections = {
            "Read": [line for file in self.files if file.taken for line in _read_lines(file)],
            "Joined": [
                f"{well.name}: {'; '.join(f'{name} ({how})' for name, how in well.joined.items())}"
                for well in self.wells
                if well.joined
            ],
            "Skipped": [
                f"{file.name}{line}"
                for file in self.files
                for line in ([f": {file.refusal}"] if file.refusal else [f", {each}" for each in few(file.skipped)])
            ],
            "Conflicts" + settled[self.on_conflict]: list(self.conflicts),
            "To check": list(self.doubts),
            "Still missing": list(self._missing()),
        }
        parts = ["\n  ".join([f"{title}:", *lines]) for title, lines in sections.items() if lines]
        text = "\n\n".join([*parts, self.outcome])
        return "".join(each if each.isprintable() or each == "\n" else "?" for each in text)

    @property
    def outcome(self) -> str:
        """What was or would be written, in a sentence or two."""
        if self.stops:
            return f"Nothing is written to {self.folder}."
        if not self.changed:
            return f"Nothing changes: {self.folder} has all of this already."
        totals: Counter[str] = sum((Counter(well.added) for well in self.wells), Counter())
        added = [_count(count, _noun(name)) for name, count in totals.items()]
        files = dict.fromkeys("".join(name.partition("/")[:2]) for name in self.changed)
        verbs = ("Wrote", "Added") if self.written else ("Dry run. It would write", "It would add")
        wrote = f"{verbs[0]} {', '.join(files)} in {self.folder}."
        return f"{wrote} {verbs[1]} {', '.join(added)}." if added else wrote

    def _missing(self) -> Iterator[str]:
        for fact, remedy in _REMEDIES.items():
            if names := [well.name for well in self.wells if fact in well.missing]:
                yield f"{listed(names, 40)}: {remedy}."


class ImportStoppedError(InputError):
    """An import that wrote nothing, with its `report`."""

    def __init__(self, report: ImportReport) -> None:
        super().__init__("\n".join([*few(report.stops), "The block is as it was."]))
        self.report = report


def make_report(
    changes: Changes,
    readings: Sequence[Reading],
    merger: Merger,
    findings: Sequence[Finding],
    stops: Sequence[str],
    on_conflict: str,
) -> ImportReport:
    """`findings` are those of the block as the import would leave it."""
    wells = tuple(_well_report(changes, merger, name) for name in merger.wells)
    complete = {well_key(well.name) for well in wells if set(well.missing) <= {"tops", "survey"}}
    by_well = defaultdict(list)
    for finding in findings:
        if well_key(finding.well) in complete:
            by_well[finding.well].append(f"{finding.severity.capitalize()} in the block: {finding}")
    strays = [well.name for well in wells if {"head", "position"} & set(well.missing)]
    known = [row.text("well") for row in changes.tables["wells"].table] + list(merger.heads)
    known = list(set(known) - set(strays))
    hints = [
        f"{name} matches no well that has a position.{hint} If they are one, give --rename OLD=NEW."
        for name in strays[:_SHOWN]
        if (hint := merger.names.hint(name, sorted(known), 0.8))
    ]
    return ImportReport(
        folder=changes.folder,
        files=tuple(map(_file_report, readings)),
        wells=wells,
        conflicts=tuple(dict.fromkeys(changes.conflicts)),
        on_conflict=on_conflict,
        doubts=(*dict.fromkeys(changes.notes), *hints, *(line for each in by_well.values() for line in few(each, 3))),
        changed=() if stops else tuple(path.relative_to(changes.folder).as_posix() for path in changes.changed()),
        stops=tuple(stops),
    )


def _well_report(changes: Changes, merger: Merger, name: str) -> WellReport:
    head, added = merger.heads.get(name), +merger.added[name]
    missing = list(missing_facts(head)) if head else [] if changes.tables["wells"].rows_of(name) else ["head"]
    for fact, table in (("tops", "tops"), ("survey", "surveys")):
        if head and not added[table] and not changes.tables[table].rows_of(name):
            missing.append(fact)
    spellings = merger.spellings[name]
    joined = {
        spelling: f"{how}, in {listed(files, 3)}"
        for spelling, files in spellings.items()
        if (how := merger.names.how(spelling))
    }
    return WellReport(name, head or FoundHead(name), dict(added), joined, tuple(spellings), tuple(missing))


def _file_report(reading: Reading) -> FileReport:
    counts: Counter[str] = Counter()
    for item in reading.items:
        if isinstance(item, FoundRows):
            counts[_noun(item.table)] += len(item.rows)
        elif type(item) in _COUNTED:
            counts[_COUNTED[type(item)]] += 1
    wells = tuple(
        dict.fromkeys(
            item.well
            for item in reading.items
            if isinstance(item, FoundHead | Survey | FoundPick | FoundRows | StagedLog)
        )
    )
    heads = {item.well for item in reading.of(FoundHead) if not item.incidental}
    parts = [_count(count, noun) for noun, count in {"head": len(heads), **counts}.items() if count]
    parts += ["settings" for _ in reading.of(SettingsFile)]
    taken = ", ".join(parts) + (f" of {wells[0] if len(wells) == 1 else _count(len(wells), 'well')}" if wells else "")
    skipped = [f"{each.what}: {each.cause}" for each in (*reading.lost, *reading.skipped)]
    return FileReport(
        reading.name,
        reading.path,
        reading.format,
        "" if reading.refusal else taken.strip() or "no data of its own",
        reading.refusal,
        tuple(reading.columns.values()),
        wells,
        tuple(skipped),
        tuple(dict.fromkeys(reading.notes)),
    )


def _read_lines(file: FileReport) -> Iterator[str]:
    yield f"{file.name} ({file.format}): {file.taken}"
    meanings = [
        f"{column.heading} as {column.meaning}"
        + ("" if column.unit in column.heading.lower() else f" in {column.unit}")
        for column in file.columns
        if column.meaning
        and column.heading.lower() not in (column.meaning, f"{column.meaning}_{column.unit}", *NUMBER_FIELDS)
    ]
    if meanings:
        yield f"    {'; '.join(meanings)}"
    if unused := [column.heading for column in file.columns if not column.meaning]:
        yield f"    Not used: {listed(unused, 100)}."
    yield from (f"    {note}" for note in few(file.notes))


def _noun(table: str) -> str:
    return _NOUNS.get(table, f"{table} row")


def _count(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
