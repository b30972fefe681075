"""A block under one set of settings, with the work on it that many runs share."""

from collections import OrderedDict
from collections.abc import Callable, Collection, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from mww_plugin.block.block import Block
from mww_plugin.block.findings import Finding
from mww_plugin.block.names import unit_key, well_key
from mww_plugin.block.rows import DepthGrid, LevelGrid
from mww_plugin.block.settings import Settings, WellParameters
from mww_plugin.block.well import Well
from mww_plugin.calibration.calibration import Calibration, calibrate
from mww_plugin.calibration.evidence import LOWER_LIMITS, MEASURED, Evidence, gather_evidence
from mww_plugin.common.errors import InputError
from mww_plugin.common.memory_cache import Slot
from mww_plugin.common.progress import Progress, quiet
from mww_plugin.formats.folder.settings_file import merge_settings, read_settings
from mww_plugin.matching.match import Match
from mww_plugin.physics.arrays import Array
from mww_plugin.prediction.surroundings import WellHoldings, wells_around

SettingsSource = Settings | Mapping[str, Any] | str | Path | None

_KEPT_MATCHES, _KEPT_RECORDS, _KEPT_CALIBRATIONS, _KEPT_TARGETS = 300, 300, 3, 16
_STEP_OF_RECORDS = 5  # metres between the rows of a well that has only mud and shoe tests


_Calibrated = tuple[tuple[Well, WellParameters | None], ...]


@dataclass(eq=False)
class _Shared:
    """Wells are immutable and are keys by identity, so an edited well can never meet its old results."""

    rows: OrderedDict[Well, DepthGrid] = field(default_factory=OrderedDict)
    evidence: dict[Well, Evidence] = field(default_factory=dict)
    holdings: dict[Well, WellHoldings] = field(default_factory=dict)
    records: OrderedDict[Well, Evidence] = field(default_factory=OrderedDict)
    matches: OrderedDict[tuple[DepthGrid, DepthGrid], Match] = field(default_factory=OrderedDict)
    calibrations: OrderedDict[_Calibrated, Calibration] = field(default_factory=OrderedDict)


_SHARED: Slot[_Shared] = Slot("study", portable=True)


class Study:
    """`settings` are laid over the block's own."""

    def __init__(self, block: Block, settings: SettingsSource = None) -> None:
        self.block, self.settings = block, _resolve(block, settings)
        # What is set for one well is checked as that well is asked for, so a change to it spares the others' work.
        shared = block.cache.get(_SHARED, (block.faults, self.settings.as_set() | {"wells": {}}), _Shared)
        for cache in (shared.rows, shared.evidence, shared.holdings):
            for well in cache.keys() - set(block.wells):
                del cache[well]
        self._shared = shared

    def rows(self, well: Well) -> DepthGrid:
        """A well at each metre. A well whose logs have been read keeps its rows, and so do the latest targets."""
        self._forget_if_changed(well)
        if well in self._shared.evidence:
            return self._shared.evidence[well].rows
        rows = self._shared.rows.setdefault(well, DepthGrid(well, self.settings))
        _keep_newest(self._shared.rows, well, _KEPT_TARGETS)
        return rows

    def records(self, well: Well) -> Evidence:
        """A well's tests and mud, without reading its logs."""
        self._forget_if_changed(well)
        kept = self._shared.records
        if well not in kept:
            is_fine = (
                well.count("interpretations")
                or well.count("events")
                or {*MEASURED, *LOWER_LIMITS} & set(well.tests.kind)
            )
            step = 1 if is_fine else _STEP_OF_RECORDS
            unlogged = replace(well, log_sources=()) if well.log_sources else well
            kept[well] = gather_evidence(DepthGrid(unlogged, self.settings, step=step))
        _keep_newest(kept, well, _KEPT_RECORDS)
        return kept[well]

    def evidence(self, well: Well) -> Evidence:
        """Its logs too."""
        if not well.log_sources:
            return self.records(well)
        self._forget_if_changed(well)
        if well not in self._shared.evidence:
            self._shared.evidence[well] = gather_evidence(self.rows(well))
        return self._shared.evidence[well]

    def _forget_if_changed(self, well: Well) -> None:
        shared, own = self._shared, self.settings.of_well(well.name)
        if well in shared.rows and shared.rows[well].own_settings != own:
            del shared.rows[well]
        for kept in (shared.evidence, shared.records):
            if well in kept and kept[well].rows.own_settings != own:
                del kept[well]

    def without_settings_of(self, well: Well) -> "Study":
        """For a blind prediction of the well, since what is set for it alone was learned in it."""
        study = copy(self)
        study.settings = self.settings.without_wells(well.name)
        return study

    def usable(
        self, without: Collection[Well] = (), progress: Progress = quiet, *, logs: bool = True
    ) -> tuple[list[Evidence], list[str]]:
        """The evidence of all the other drilled wells, and why any was left out."""
        return self._gathered(dict.fromkeys(self._drilled(without), self.evidence if logs else self.records), progress)

    def read_logs(self, progress: Progress = quiet) -> tuple[list[Well], list[str]]:
        """Read every well's logs, for work in other processes. Returns the drilled wells, and their errors."""
        logged = [well for well in self._drilled() if well.log_sources]
        return self._drilled(), self._gathered(dict.fromkeys(logged, self.evidence), progress)[1]

    def surroundings(
        self,
        place: Array,
        burial: float,
        *,
        without: Collection[Well] = (),
        including: Collection[Well] = (),
        progress: Progress = quiet,
    ) -> tuple[list[Evidence], list[str]]:
        """The evidence for a well at `place` that goes down to `burial`, and why any well was left out."""
        wells, holdings = self._drilled(without), self._shared.holdings
        holdings.update({well: WellHoldings.of(well) for well in wells if well not in holdings})
        logged, recorded = wells_around(place, burial, wells, [holdings[well] for well in wells])
        readers = dict.fromkeys(recorded, self.records) | dict.fromkeys([*logged, *including], self.evidence)
        return self._gathered({well: readers[well] for well in wells if well in readers}, progress)

    def around(
        self,
        target: DepthGrid,
        *,
        without: Collection[Well] = (),
        including: Collection[Well] = (),
        progress: Progress = quiet,
    ) -> tuple[list[Evidence], list[str]]:
        """`surroundings`, for a well."""
        return self.surroundings(
            target.place, target.burial.max(), without=without, including=including, progress=progress
        )

    def _drilled(self, without: Collection[Well] = ()) -> list[Well]:
        hidden = set(without)
        return [well for well in self.block.wells if well.drilled and well not in hidden]

    def _gathered(
        self, readers: Mapping[Well, Callable[[Well], Evidence]], progress: Progress
    ) -> tuple[list[Evidence], list[str]]:
        evidence, problems = [], [str(finding) for finding in self.block.findings if finding.severity == "error"]
        for number, (well, read) in enumerate(readers.items()):
            progress(number / len(readers), f"Reading {well.name}")
            evidence.append(read(well))
            used = evidence[-1].rows.well
            findings = (*used.doubts, *(used.conditioned.findings if used.log_sources else ()))
            problems += [str(each) for each in findings if each.severity == "error"]
        return evidence, problems

    def match(self, target: DepthGrid, offset: DepthGrid) -> Match:
        if isinstance(target, LevelGrid):  # a map's cell is asked for once
            return Match(target, offset, self.block.faults)
        matches = self._shared.matches
        match = matches.setdefault((target, offset), Match(target, offset, self.block.faults))
        _keep_newest(matches, (target, offset), _KEPT_MATCHES)
        return match

    def calibration(self, evidence: Sequence[Evidence]) -> Calibration:
        """Fitted to these wells. In a provisional block, the last fit to wells of the same names stands."""
        calibrations, key = (
            self._shared.calibrations,
            tuple((each.rows.well, each.rows.own_settings) for each in evidence),
        )
        if key not in calibrations:
            for kept in reversed(calibrations) if self.block.provisional else ():
                if [well.name for well, _ in kept] == [each.name for each in evidence]:
                    changed = [each for each, now, then in zip(evidence, key, kept, strict=True) if now != then]
                    return calibrations[kept].with_evidence(changed)
            calibrations[key] = calibrate(evidence, self.settings, self.block.faults)
        _keep_newest(calibrations, key, _KEPT_CALIBRATIONS)
        return calibrations[key]

    def input_hashes(self, logged: Collection[Well]) -> dict[str, str]:
        """Of the block's tables, and of these wells' log files."""
        runs = {source for well in logged if well.log_sources for source in well.conditioned.sources}
        return {name: digest for name, digest in sorted(self.block.hashes.items()) if "/" not in name or name in runs}

    def findings_on(self, wells: Collection[Well]) -> list[Finding]:
        names = {well.name for well in wells}
        return [finding for finding in self.block.findings if finding.well in names]


def _keep_newest(cache: OrderedDict[Any, Any], used: Any, size: int) -> None:
    cache.move_to_end(used)
    if len(cache) > size:
        cache.popitem(last=False)


def _resolve(block: Block, source: SettingsSource) -> Settings:
    if isinstance(source, str | Path):
        settings, name = read_settings(Path(source), block.settings), Path(source).name
    else:
        content = source.as_set() if isinstance(source, Settings) else source or {}
        settings, name = merge_settings(content, block.settings), "settings.toml"
    for formation in settings.formations:
        if unit_key(formation) not in block.wells_with_top:
            raise InputError(
                f"{name}: no well in tops.csv has a top called {formation!r}. Correct the name or remove it."
            )
    named = [("an exclusion", each.well) for each in settings.exclude] + [("[wells]", each) for each in settings.wells]
    for part, well in named:
        if well_key(well) not in {
            *map(well_key, block.names),
            *(well_key(each.well) for each in block.findings),
        }:
            raise InputError(f"{name}: {part} names well {well}, which is not in wells.csv. Correct it.")
    return settings
