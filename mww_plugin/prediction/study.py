"""A block under one set of settings, with the work on it that many runs share."""

from collections import OrderedDict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mww_plugin.block.block import Block
from mww_plugin.block.findings import Finding, FindingError
from mww_plugin.block.names import unit_key, well_key
from mww_plugin.block.rows import DepthGrid
from mww_plugin.block.settings import Settings
from mww_plugin.block.well import Well
from mww_plugin.calibration.calibration import Calibration, calibrate
from mww_plugin.calibration.evidence import Evidence, gather_evidence
from mww_plugin.common.errors import InputError
from mww_plugin.common.memory_cache import Slot
from mww_plugin.common.progress import Progress, quiet
from mww_plugin.formats.folder.settings_file import merge_settings, read_settings
from mww_plugin.matching.match import Match

SettingsSource = Settings | Mapping[str, Any] | str | Path | None

_KEPT_MATCHES, _KEPT_CALIBRATIONS = 300, 3


@dataclass(eq=False)
class _Shared:
    """Wells are immutable and are keys by identity, so an edited well can never meet its old results."""

    rows: dict[Well, DepthGrid] = field(default_factory=dict)
    evidence: dict[Well, Evidence | Finding] = field(default_factory=dict)
    matches: OrderedDict[tuple[DepthGrid, DepthGrid], Match] = field(default_factory=OrderedDict)
    calibrations: OrderedDict[tuple[Well, ...], Calibration] = field(default_factory=OrderedDict)


_SHARED: Slot[_Shared] = Slot("study", portable=True)


class Study:
    """`settings` are laid over the block's own."""

    def __init__(self, block: Block, settings: SettingsSource = None) -> None:
        self.block, self.settings = block, _resolve(block, settings)
        shared = block.cache.get(_SHARED, (block.faults, self.settings.as_set()), _Shared)
        for cache in (shared.rows, shared.evidence):
            for well in cache.keys() - set(block.wells):
                del cache[well]
        self._shared = shared

    def rows(self, well: Well) -> DepthGrid:
        return self._shared.rows.setdefault(well, DepthGrid(well, self.settings))

    def evidence(self, well: Well) -> Evidence:
        """Raises if the well's logs are broken."""
        if well not in self._shared.evidence:
            try:
                self._shared.evidence[well] = gather_evidence(self.rows(well))
            except FindingError as error:
                self._shared.evidence[well] = error.finding
        found = self._shared.evidence[well]
        if isinstance(found, Finding):
            raise FindingError(found)
        return found

    def usable(self, without: Collection[Well] = (), progress: Progress = quiet) -> tuple[list[Evidence], list[str]]:
        """The evidence of the other drilled wells, and why any was left out."""
        drilled = [well for well in self.block.wells if well.drilled and well not in without]
        evidence, problems = [], [str(finding) for finding in self.block.findings if finding.severity == "error"]
        for number, well in enumerate(drilled):
            progress(number / len(drilled), f"Reading {well.name}")
            evidence.append(self.evidence(well))
            problems += [str(each) for each in (*well.doubts, *well.conditioned.findings) if each.severity == "error"]
        return evidence, problems

    def match(self, target: DepthGrid, offset: DepthGrid) -> Match:
        matches = self._shared.matches
        match = matches.setdefault((target, offset), Match(target, offset, self.block.faults))
        _keep_newest(matches, (target, offset), _KEPT_MATCHES)
        return match

    def calibration(self, evidence: Sequence[Evidence]) -> Calibration:
        calibrations, key = self._shared.calibrations, tuple(each.rows.well for each in evidence)
        if key not in calibrations:
            calibrations[key] = calibrate(evidence, self.settings, self.match)
        _keep_newest(calibrations, key, _KEPT_CALIBRATIONS)
        return calibrations[key]

    def input_hashes(self, logged: Collection[Well]) -> dict[str, str]:
        """Of the block's tables, and of these wells' log files."""
        runs = {source for well in logged for source in well.conditioned.sources}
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
    known = {top.key for well in block.wells for top in well.picks}
    for formation in settings.formations:
        if unit_key(formation) not in known - {""}:
            raise InputError(
                f"{name}: no well in tops.csv has a top called {formation!r}. Correct the name or remove it."
            )
    for exclusion in settings.exclude:
        if well_key(exclusion.well) not in {
            *map(well_key, block.names),
            *(well_key(each.well) for each in block.findings),
        }:
            raise InputError(
                f"{name}: an exclusion names well {exclusion.well}, which is not in wells.csv. Correct it."
            )
    return settings
