"""Conditioning log runs and splicing them into one evenly sampled set (section 3.1 of the GSM paper)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mww_plugin.block.findings import Finding, FindingError, Severity
from mww_plugin.block.frozen import copied
from mww_plugin.block.logs.curves import CURVES, ESSENTIAL, candidates, in_metric, plain_mnemonic, unknown_sonics
from mww_plugin.block.logs.run import LogRun
from mww_plugin.common.errors import InputError
from mww_plugin.physics.arrays import Array, fill_gaps, running_mean, running_sum

__all__ = ["LogRun", "Logs", "condition_logs", "is_long_enough", "require_sound_rows"]

_DESPIKED = ("sonic", "shear", "density", "gamma", "resistivity", "shallow_resistivity")
_SPIKE_WINDOW = 10.0  # metres; over a whole well, the 3-sigma rule would remove an overpressured interval
_LONGEST_BRIDGE = 5.0
_STUCK_LENGTH = 20.0
_MOST_BAD_ROWS = 0.02
_ROUNDING = 0.004  # metres: more than lies between two depths that were rounded to 0.01 ft


@dataclass(frozen=True, eq=False)
class Logs:
    """Conditioned curves, named as in `CURVES`, on an even step of measured depth."""

    curves: pd.DataFrame = copied(pd.DataFrame())
    findings: tuple[Finding, ...] = ()
    sources: tuple[str, ...] = ()


def condition_logs(runs: Sequence[LogRun], *, well: str, mudline: float, td: float) -> Logs:
    """Where runs overlap the shallower one stands, because a deeper run starts inside the casing."""
    runs = [each for run in runs for each in (run, *run.further) if not each.is_cut or is_long_enough(each.md)]
    checked = sorted((_Cleaner(run, well, mudline, td) for run in runs), key=lambda cleaner: cleaner.md[0])
    cleaners = [cleaner for cleaner in checked if is_long_enough(cleaner.md)]
    if not cleaners:
        return Logs(findings=tuple(finding for cleaner in checked for finding in cleaner.findings))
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
    findings = tuple(finding for cleaner in checked for finding in cleaner.findings)
    sources = tuple(dict.fromkeys(run.source for run in runs))
    return Logs(pd.DataFrame(spliced, index=pd.Index(md, name="md_m")), findings, sources)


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
    known = md[np.isfinite(md) & (md >= 0)].round(4)
    return bool(len(known) and np.ptp(known) >= 1)


def _usual_step(md: Array) -> float:
    """A mean, without the gaps: where depths were rounded, no single step is the true one."""
    steps = np.diff(md)
    middle = np.quantile(steps, 0.5, method="lower")
    return float(steps[np.abs(steps - middle) <= 0.25 * middle].mean())


class _Cleaner:
    """Conditions one run, and notes each thing that it drops."""

    def __init__(self, run: LogRun, well: str, mudline: float, td: float) -> None:
        self.run, self.well, self.mudline = run, well, mudline
        try:
            require_sound_rows(run)
        except InputError as error:
            raise self._error(str(error)) from None
        self.findings = [Finding("suspect", run.source, None, well, remark) for remark in (*run.remarks, *run.ending)]
        for bad in run.bad_rows[:1]:
            more = f", and nor are {len(run.bad_rows) - 1:,} more like it" * (len(run.bad_rows) > 1)
            message = f"it {bad.fault}, so is not read{more}."
            self.findings.append(Finding("suspect", run.source, bad.row, well, message))
        # Rounded, so that a log in feet falls on the same depths as its twin in metres.
        known = np.flatnonzero(np.isfinite(run.md) & (run.md >= 0))
        self.md, first = np.unique(run.md[known].round(4), return_index=True)
        self.order = known[first]
        if len(self.md) < 2:
            raise self._error("it holds no log at depths below zero. Export the file again, or remove it.")
        if not is_long_enough(self.md):
            self._note("dropped", None, "it holds under a metre of log, so it is not used.")
        if np.median(self.md) > td or self.md[-1] > 1.5 * td:
            raise self._error(
                f"its depths reach {self.md[-1]:,.0f} m, but the well's TD is {td:,.0f} m."
                " Correct the depth unit in this file, or td_md_m in wells.csv."
            )
        if len(self.md) < len(run.md):
            self._note("dropped", None, f"{len(run.md) - len(self.md)} rows repeat a depth or have none.")
        for name in unknown_sonics({name: unit for name, (unit, _) in run.curves.items()})[:1]:
            self._note("suspect", None, f"{name} is no name that is known. If it is the sonic, call it DTC.")
        self.step = _usual_step(self.md)

    def curves(self) -> Iterator[tuple[str, Array]]:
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
                    yield name, values if mnemonic in self.run.conditioned else self._cleaned(name, mnemonic, values)
            if unusable and not taken and name in ESSENTIAL:
                raise self._error(unusable[0])
            for reason in unusable:
                self._note("dropped", None, reason)

    def _cleaned(self, name: str, mnemonic: str, values: Array) -> Array:
        kind = CURVES[name]

        def drop(bad: Array, reason: str) -> None:
            rows = np.flatnonzero(bad & np.isfinite(values))
            if len(rows):
                span = f"{self.md[rows[0]]:,.0f} to {self.md[rows[-1]]:,.0f} m"
                self._note("dropped", rows[0], f"{mnemonic}: {len(rows):,} of its samples, from {span}, {reason}.")
                values[rows] = np.nan

        drop(
            (values < kind.lowest) | (values > kind.highest),
            f"lie outside {kind.lowest:g} to {kind.highest:g} {kind.unit}",
        )
        if name in _DESPIKED:
            drop(self.md < self.mudline, "lie above the seabed or ground")
            drop(self._stretches(np.diff(values, prepend=np.nan) == 0, _STUCK_LENGTH), "never change")
            if name == "sonic":
                drop(self._stretches(np.abs(values - 57) < 2, _STUCK_LENGTH), "read steel casing")
            drop(self._spikes(np.log(values) if kind.quantity == "resistivity" else values), "are spikes (3 sigma)")
        return fill_gaps(self.md, values, longest=_LONGEST_BRIDGE)

    def _spikes(self, values: Array) -> Array:
        window = max(int(_SPIKE_WINDOW / self.step), 21)
        mean = running_mean(values, window)
        return (values - mean) ** 2 > 9 * (running_mean(values**2, window) - mean**2) + 1e-6

    def _stretches(self, marked: Array, length: float) -> Array:
        """Those marked samples that lie in an unbroken stretch of at least this length."""
        window = max(int(length / self.step), 10) | 1
        return running_sum(running_sum(marked, window) > window - 0.5, window) > 0.5

    def _note(self, severity: Severity, sample: int | None, message: str) -> None:
        row = None if sample is None or self.run.rows is None else int(self.run.rows[self.order[sample]])
        self.findings.append(Finding(severity, self.run.source, row, self.well, message))

    def _error(self, message: str) -> FindingError:
        return FindingError(Finding("error", self.run.source, None, self.well, message))
