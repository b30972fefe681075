"""Building or extending a block from the files that users have."""

import tempfile
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path

from mww_plugin.block.findings import Finding
from mww_plugin.block.names import well_key
from mww_plugin.block.well import Well
from mww_plugin.common.errors import InputError
from mww_plugin.common.progress import Progress, part_of, quiet
from mww_plugin.formats.whole_files import locked, read_whole
from mww_plugin.importing.found import Finished, Later, Skipped
from mww_plugin.importing.merging.changes import Changes
from mww_plugin.importing.merging.corrections import Corrections, Given
from mww_plugin.importing.merging.gathering import Reading, find_files, read_files
from mww_plugin.importing.merging.maps import merge_maps
from mww_plugin.importing.merging.merger import Merger
from mww_plugin.importing.merging.trial import trial_block, trial_findings
from mww_plugin.importing.report import ImportReport, ImportStoppedError, make_report

CONFLICTS = ("stop", "keep", "replace")


def import_files(
    sources: str | Path | Sequence[str | Path],
    into: str | Path,
    *,
    dry_run: bool = False,
    conflicts: str = "stop",
    progress: Progress = quiet,
    **facts: Given,
) -> ImportReport:
    """Take files and folders into the block `into`, which need not exist. All of it is written, or nothing is.

    Where a file differs from the block or from an earlier file, `conflicts` says whether to stop, to keep the earlier
    value or to replace it. `facts` are the options of `mww import`, each as its text, a list of those, or a mapping:
    `crs="EPSG:23031"`, `depth_unit={"tops.csv": "ft"}`, `kb={"F-12": "54.9m"}`, `rename={"F12": "15/9-F-12"}`.

    An import that stops raises InputError. A dry run writes nothing, and lists the causes in its report's `stops`.
    Imports into one block take turns.
    """
    folder = Path(into).absolute()
    if conflicts not in CONFLICTS:
        raise InputError(f"conflicts is {conflicts!r}. Choose one of {', '.join(CONFLICTS)}.")
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give the block's folder, or a new one.")
    given = [sources] if isinstance(sources, str | Path) else sources
    readings = find_files(given, folder)
    if not readings and (given or not any(facts.values())):
        raise InputError("There are no files to import. Give files, or folders that hold some.")
    corrections = Corrections(facts, [reading.path for reading in readings])
    with (
        nullcontext() if dry_run else locked(folder, progress),
        tempfile.TemporaryDirectory(prefix="mww-import-") as scratch,
    ):
        start = partial(Changes, folder, Path(scratch), replace=conflicts == "replace")
        changes = read_whole(folder, start) if dry_run else start()
        read_files(readings, corrections, changes.scratch, part_of(progress, 0.0, 0.7))
        merger = Merger(changes, readings, corrections)
        merger.merge_wells(part_of(progress, 0.7, 0.85))
        merger.merge_tables()
        _finish_later_work(changes, readings, merger, part_of(progress, 0.85, 0.9))
        merge_maps(changes, readings, merger.heads.values())
        progress(0.9, "Checking the block")
        findings = trial_findings(changes.contents(), changes.scratch) if merger.has_wells else ()
        stops = _stops(changes, readings, findings, may_conflict=conflicts != "stop")
        report = make_report(changes, readings, merger, findings, stops, conflicts)
        if dry_run:
            return report
        if stops:
            raise ImportStoppedError(report)
        progress(0.95, "Writing the block")
        changes.write()
    return replace(report, written=True)


def _finish_later_work(changes: Changes, readings: Sequence[Reading], merger: Merger, progress: Progress) -> None:
    work = [(reading, later) for reading in readings for later in reading.of(Later)]
    if not work:
        return
    if not merger.has_wells:
        for reading, _ in work:
            reading.lost.append(Skipped("all of it", "it needs wells, and the block has none. Import their heads too."))
        return
    block = trial_block(changes.contents(), changes.scratch)
    wells = {well_key(well.name): well for well in block.wells}

    def find(name: str) -> Well | None:
        return wells.get(well_key(merger.names[name]))

    for number, (reading, later) in enumerate(work):
        progress(number / len(work), f"Placing {reading.name} on the wells")
        try:
            merger.take_later(reading, reading.take(later.work(Finished(block, find)), changes.scratch))
        except InputError as error:
            reading.lost.append(Skipped("all of it", str(error)))
    merger.merge_tables()


def _stops(
    changes: Changes, readings: Sequence[Reading], findings: Sequence[Finding], *, may_conflict: bool
) -> list[str]:
    """A bad file in a folder is passed over, but one that the user named is not."""
    stops = []
    for reading in readings:
        if reading.named and reading.format and reading.refusal:
            stops.append(f"{reading.name}: {reading.refusal}")
        stops += [f"{reading.name}, {each.what}: {each.cause}" for each in reading.lost if reading.named]
    if readings and not stops and not any(reading.gave_data for reading in readings):
        causes = [reading.refusal or next((each.cause for each in reading.skipped), "") for reading in readings]
        first = next((f"{each.name}: {cause}" for each, cause in zip(readings, causes, strict=True) if cause), "")
        stops.append(f"There is nothing to take. {first}".strip())
    if changes.conflicts and not may_conflict:
        count = len(set(changes.conflicts))
        there = f"There are {count} conflicts, the first" if count > 1 else "There is a conflict"
        stops.append(
            f"{there}: {changes.conflicts[0]} Correct the files,"
            " or give --conflicts keep (the earlier value stands) or --conflicts replace."
        )
    errors = [finding for finding in findings if finding.severity == "error"]
    listed = {well_key(row.text("well")) for row in changes.tables["wells"].table}
    if errors := [finding for finding in errors if well_key(finding.well) in listed]:
        before = trial_findings({each.path: each.original for each in changes.tables.values()}, changes.scratch)
        broken = {well_key(finding.well) for finding in before if finding.severity == "error"}
        stops += [f"A usable well would break. {each}" for each in errors if well_key(each.well) not in broken]
    return stops
