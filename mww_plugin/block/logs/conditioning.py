"""Conditioning log runs and splicing them into one evenly sampled set (section 3.1 of the GSM paper)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations
from pathlib import PurePath

import numpy as np
import pandas as pd

from mww_plugin.block.findings import Finding, Severity, how_to_confirm
from mww_plugin.block.frozen import copied
from mww_plugin.block.logs.curves import CURVES, ESSENTIAL, candidates, in_metric, plain_mnemonic, unknown_sonics
from mww_plugin.block.logs.false_sonic import STEEL, casing_ringing, foreign_stretches
from mww_plugin.block.logs.hole import LoggedHole
from mww_plugin.block.logs.misplaced import show_other_rock, true_depth_scale
from mww_plugin.block.logs.run import LogRun
from mww_plugin.block.names import well_key
from mww_plugin.common.errors import InputError
from mww_plugin.physics.arrays import Array, fill_gaps, running_mean, running_sum

__all__ = ["LogRun", "Logs", "condition_logs", "is_long_enough", "require_sound_rows"]

_DESPIKED = ("sonic", "shear", "density", "gamma", "resistivity", "shallow_resistivity")
_SPIKE_WINDOW = 10.0  # metres; over a whole well, the 3-sigma rule would remove an overpressured interval
_LONGEST_BRIDGE = 5.0
_STUCK_LENGTH = 20.0
_MUCH_LOG = 50.0  # metres
_MOST_BAD_ROWS = 0.02
_ROUNDING = 0.004  # metres: more than lies between two depths that were rounded to 0.01 ft


@dataclass(frozen=True, eq=False)
class Logs:
    """Conditioned curves, named as in `CURVES`, on an even step of measured depth."""

    curves: pd.DataFrame = copied(pd.DataFrame())
    findings: tuple[Finding, ...] = ()
    sources: tuple[str, ...] = ()


def condition_logs(runs: Sequence[LogRun], hole: LoggedHole) -> Logs:
    """Where runs overlap the shallower one stands, because a deeper run starts inside the casing.

    A run or a curve that cannot be used is left out with a finding, and the rest stay.
    """
    runs = [each for run in runs for each in (run, *run.further) if not each.is_cut or is_long_enough(each.md)]
    sources, findings, cleaners = tuple(dict.fromkeys(run.source for run in runs)), list[Finding](), []
    for run in runs:
        try:
            cleaners.append(_Cleaner(run, hole, findings))
        except InputError as error:
            findings.append(Finding("error", run.source, None, hole.well, str(error), "broken log"))
    cleaners = sorted((each for each in cleaners if is_long_enough(each.md)), key=lambda cleaner: cleaner.md[0])
    if not hole.confirmed:
        cleaners = _of_one_hole([each for each in cleaners if each.has_its_depth_unit(cleaners)])
    if not cleaners:
        return Logs(findings=tuple(findings), sources=sources)
    step = float(np.clip(round(min(cleaner.step for cleaner in cleaners), 4), 0.1, 1.0))
    start, end = round(cleaners[0].md[0], 3), max(cleaner.md[-1] for cleaner in cleaners)
    md = start + step * np.arange(int((end - start + _ROUNDING) / step) + 1)
    spliced: dict[str, Array] = {}
    for cleaner in cleaners:
        # A sample that misses its place by a rounding would be mixed with its neighbour, and be lost beside a gap.
        places = start + step * np.rint((cleaner.md - start) / step)
        depths = np.where(np.abs(places - cleaner.md) < _ROUNDING, places, cleaner.md)
        for name, values in cleaner.curves():
            resampled = np.interp(md, depths, values, left=np.nan, right=np.nan)
            spliced[name] = (
                np.where(np.isfinite(spliced[name]), spliced[name], resampled) if name in spliced else resampled
            )
    return Logs(pd.DataFrame(spliced, index=pd.Index(md, name="md_m")), tuple(findings), sources)


def require_sound_rows(run: LogRun) -> None:
    """A few rows of the wrong length are only left out. More, or any other damage, spoil the run."""
    too_many = len(run.bad_rows) > _MOST_BAD_ROWS * len(run.md)
    for bad in run.bad_rows:
        if bad.fatal or too_many:
            raise InputError(f"line {bad.row} {bad.fault}. Mend it, or export the file again.")
    steps = np.diff(run.md[np.isfinite(run.md) & (run.md >= 0)])
    if min(np.sum(steps > 0), np.sum(steps < 0)) > max(0.05 * len(steps), 2):
        raise InputError("its depths jump up and down, so values have slipped between columns. Export it again.")


def is_long_enough(md: Array) -> bool:
    """Whether the depths span a metre, which is one row of a well."""
    known = md[np.isfinite(md) & (md >= 0)].round(4)
    return bool(len(known) and np.ptp(known) >= 1)


def _usual_step(md: Array) -> float:
    """A mean, without the gaps: where depths were rounded, no single step is the true one."""
    steps = np.diff(md)
    middle = np.quantile(steps, 0.5, method="lower")
    return float(steps[np.abs(steps - middle) <= 0.25 * middle].mean())


def _of_one_hole(cleaners: list["_Cleaner"]) -> list["_Cleaner"]:
    """Of two files that show other rock at the same depths, one has another well's header.

    The one whose file name is the well's stays, or else the one that ends at TD. If both are, neither does.
    """
    foreign = set()
    for one, other in permutations(cleaners, 2):
        rivals = one.run.source != other.run.source and one.claim <= other.claim and one not in foreign
        if rivals and show_other_rock(one.md, one.recorded, other.md, other.recorded):
            foreign.add(one)
            message = (
                f"it shows other rock than {other.run.source} at the same depths, so it is not used."
                f" Check which well it is from. {how_to_confirm('logs')}"
            )
            one.note("error", None, message, "foreign log")
    return [each for each in cleaners if each not in foreign]


class _Cleaner:
    """Conditions one run, and adds each thing that it drops to `findings`. Raises if the whole run is unusable."""

    def __init__(self, run: LogRun, hole: LoggedHole, findings: list[Finding]) -> None:
        self.run, self.hole, self.findings = run, hole, findings
        require_sound_rows(run)
        # Rounded, so that a log in feet falls on the same depths as its twin in metres.
        known = np.flatnonzero(np.isfinite(run.md) & (run.md >= 0))
        self.md, first = np.unique(run.md[known].round(4), return_index=True)
        self.order = known[first]
        if len(self.md) < 2:
            raise InputError("it holds no log at depths below zero. Export the file again, or remove it.")
        if np.median(self.md) > hole.td or self.md[-1] > 1.5 * hole.td:
            raise InputError(
                f"its depths reach {self.md[-1]:,.0f} m, but the well's TD is {hole.td:,.0f} m."
                " Correct the depth unit in this file, or td_md_m in wells.csv."
            )
        for remark in (*run.remarks, *run.ending):
            self.note("suspect", None, remark)
        for bad in run.bad_rows[:1]:
            more = f", and nor are {len(run.bad_rows) - 1:,} more like it" if len(run.bad_rows) > 1 else ""
            findings.append(
                Finding("suspect", run.source, bad.row, hole.well, f"it {bad.fault}, so is not read{more}.")
            )
        if not is_long_enough(self.md):
            self.note("dropped", None, "it holds under a metre of log, so it is not used.")
        if len(self.md) < len(run.md):
            self.note("dropped", None, f"{len(run.md) - len(self.md)} rows repeat a depth or have none.", "samples")
        for name in unknown_sonics({name: unit for name, (unit, _) in run.curves.items()})[:1]:
            self.note("suspect", None, f"{name} is no name that is known. If it is the sonic, call it DTC.", "lost log")
        self.step = _usual_step(self.md)
        self._found = list(self._in_metric())
        self.recorded = {name: values for name, _, values in reversed(self._found)}

    @property
    def claim(self) -> tuple[bool, bool]:
        """Whether the file is named after the well, and whether it ends at the well's TD."""
        is_named = f" {well_key(self.hole.well)} " in f" {well_key(PurePath(self.run.source).stem)} "
        return is_named, bool(abs(self.md[-1] - self.hole.td) < 0.02 * self.hole.td)

    def has_its_depth_unit(self, cleaners: Sequence["_Cleaner"]) -> bool:
        """False, with a finding, if the well's other facts show that the file names the wrong one."""
        others = [each.md for each in cleaners if each is not self]
        scale = true_depth_scale(self.md, self.step, self.recorded, self.hole, others)
        if scale != 1:
            message = (
                f"its depths seem to be in {'metres' if scale > 1 else 'feet'}: it fits the well from"
                f" {self.md[0] * scale:,.0f} to {self.md[-1] * scale:,.0f} m, and not from {self.md[0]:,.0f} to"
                f" {self.md[-1]:,.0f} m. So it is not used. Correct its depth unit. {how_to_confirm('logs')}"
            )
            self.note("error", None, message, "depth unit")
        return scale == 1

    def curves(self) -> Iterator[tuple[str, Array]]:
        """Each conditioned curve, by its name in `CURVES`."""
        for name, mnemonic, values in self._found:
            yield name, values if mnemonic in self.run.conditioned else self._cleaned(name, mnemonic, values.copy())

    def _in_metric(self) -> Iterator[tuple[str, str, Array]]:
        """Of each kind the best that has values, and after it any others of the same mnemonic, to fill its gaps."""
        for name, kind in CURVES.items():
            unusable, taken = [], ""
            for mnemonic in candidates(kind, list(self.run.curves)):
                if taken and taken != plain_mnemonic(mnemonic):
                    break
                try:
                    values = in_metric(mnemonic, kind, *self.run.curves[mnemonic])[self.order]
                except InputError as error:
                    unusable.append(str(error))
                    continue
                if np.isfinite(values).any():
                    taken = plain_mnemonic(mnemonic)
                    yield name, mnemonic, values
            for reason in unusable:
                self.note("error" if name in ESSENTIAL and not taken else "dropped", None, reason, "curve unit")

    def _cleaned(self, name: str, mnemonic: str, values: Array) -> Array:
        kind = CURVES[name]

        def drop(bad: Array, reason: str, topic: str) -> None:
            rows = np.flatnonzero(bad & np.isfinite(values))
            if len(rows):
                span = f"{self.md[rows[0]]:,.0f} to {self.md[rows[-1]]:,.0f} m"
                message = f"{mnemonic}: {len(rows):,} of its samples, from {span}, {reason}"
                self.note("dropped", rows[0], message, topic)
                values[rows] = np.nan

        if name in _DESPIKED:
            drop(self.md < self.hole.mudline, "lie above the seabed or ground.", "samples")
        if name == "sonic" and not self.hole.confirmed:
            density = self.recorded.get("density", np.full(len(values), np.nan))
            steel = self._stretches(np.abs(values - STEEL) < 2, _STUCK_LENGTH)
            steel |= casing_ringing(self.md, values, density, self.step)
            drop(steel, "read steel casing.", "casing" if steel.sum() * self.step > _MUCH_LOG else "samples")
            burial = self.hole.burial(self.md)
            for bad, reason in list(foreign_stretches(self.md, values, self.recorded, burial, self.step)):
                if bad.sum() * self.step < _MUCH_LOG:
                    drop(bad, f"{reason}.", "samples")
                else:
                    drop(bad, f"{reason}. Check the curve's name and unit. {how_to_confirm('logs')}", "false sonic")
        outside = (values < kind.lowest) | (values > kind.highest)
        topic = "lost log" if name in ESSENTIAL and outside.sum() * self.step > _MUCH_LOG else "samples"
        drop(outside, f"lie outside {kind.lowest:g} to {kind.highest:g} {kind.unit}.", topic)
        if name in _DESPIKED:
            drop(self._stretches(np.diff(values, prepend=np.nan) == 0, _STUCK_LENGTH), "never change.", "stuck")
            spikes = self._spikes(np.log(values) if kind.quantity == "resistivity" else values)
            drop(spikes, "are spikes (3 sigma).", "spikes")
        return fill_gaps(self.md, values, longest=_LONGEST_BRIDGE)

    def _spikes(self, values: Array) -> Array:
        window = max(int(_SPIKE_WINDOW / self.step), 21)
        mean = running_mean(values, window)
        return (values - mean) ** 2 > 9 * (running_mean(values**2, window) - mean**2) + 1e-6

    def _stretches(self, marked: Array, length: float) -> Array:
        """Those marked samples that lie in an unbroken stretch of at least this length."""
        window = max(int(length / self.step), 10) | 1
        return running_sum(running_sum(marked, window) > window - 0.5, window) > 0.5

    def note(self, severity: Severity, sample: int | None, message: str, topic: str = "") -> None:
        """Add a finding on this run, at the line of one of its samples."""
        row = None if sample is None or self.run.rows is None else int(self.run.rows[self.order[sample]])
        self.findings.append(Finding(severity, self.run.source, row, self.hole.well, message, topic))
