"""Conditioning log runs and splicing them into one evenly sampled set (section 3.1 of the GSM paper)."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from mww_plugin.block.curves import CURVES, CurveKind, candidates
from mww_plugin.block.findings import Finding, FindingError, Severity
from mww_plugin.common.errors import InputError
from mww_plugin.common.units import to_metric
from mww_plugin.physics.arrays import Array, fill_gaps, running_mean, running_sum

_NULLS = (-999.25, -999.99, -999.9, -999.0, -9999.0, -9999.25, -9999.99, -99999.0, 9999.0, 999.25)
_ESSENTIAL = ("sonic", "density")
_DESPIKED = ("sonic", "shear", "density", "gamma", "resistivity", "shallow_resistivity")
_SPIKE_WINDOW = 10.0  # metres; over a whole well, the 3-sigma rule would remove an overpressured interval
_LONGEST_BRIDGE = 5.0
_STUCK_LENGTH = 20.0


@dataclass(frozen=True, eq=False)
class LogRun:
    """One file's curves as recorded: for each mnemonic, its unit and values. `md` is in metres."""

    source: str
    md: Array
    curves: Mapping[str, tuple[str, Array]]
    first_row: int | None = None
    remarks: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Logs:
    """Conditioned curves, named as in `CURVES`, on an even step of measured depth."""

    curves: pd.DataFrame = field(default_factory=pd.DataFrame)
    findings: tuple[Finding, ...] = ()
    sources: tuple[str, ...] = ()


def condition_logs(runs: Sequence[LogRun], *, well: str, mudline: float, td: float) -> Logs:
    """Where runs overlap the shallower one stands, because a deeper run starts inside the casing."""
    cleaners = sorted((_Cleaner(run, well, mudline, td) for run in runs), key=lambda cleaner: cleaner.md[0])
    if not cleaners:
        return Logs()
    step = float(np.clip(round(min(cleaner.step for cleaner in cleaners), 4), 0.1, 1.0))
    start, end = cleaners[0].md[0], max(cleaner.md[-1] for cleaner in cleaners)
    md = start + step * np.arange(int((end - start) / step + 1e-6) + 1)
    spliced: dict[str, Array] = {}
    for cleaner in cleaners:
        for name, values in cleaner.curves():
            resampled = np.interp(md, cleaner.md, values, left=np.nan, right=np.nan)
            spliced[name] = (
                np.where(np.isfinite(spliced[name]), spliced[name], resampled) if name in spliced else resampled
            )
    findings = tuple(finding for cleaner in cleaners for finding in cleaner.findings)
    return Logs(pd.DataFrame(spliced, index=pd.Index(md, name="md_m")), findings, tuple(run.source for run in runs))


class _Cleaner:
    """Conditions one run, and notes each thing that it drops."""

    def __init__(self, run: LogRun, well: str, mudline: float, td: float) -> None:
        self.run, self.well, self.mudline = run, well, mudline
        self.findings = [Finding("suspect", run.source, None, well, remark) for remark in run.remarks]
        # Rounded, so that a log in feet falls on the same depths as its twin in metres.
        known = np.flatnonzero(np.isfinite(run.md) & (run.md >= 0))
        self.md, first = np.unique(run.md[known].round(4), return_index=True)
        self.order = known[first]
        if len(self.md) < 2 or self.md[-1] - self.md[0] < 1:
            raise self._error("it holds under a metre of log. Export the file again, or remove it.")
        if np.median(self.md) > td or self.md[-1] > 1.5 * td:
            raise self._error(
                f"its depths reach {self.md[-1]:,.0f} m, but the well's TD is {td:,.0f} m."
                " Correct the depth unit in this file, or td_md_m in wells.csv."
            )
        if len(self.md) < len(run.md):
            self._note("dropped", None, f"{len(run.md) - len(self.md)} rows repeat a depth or have none.")
        self.step = float(np.median(np.diff(self.md)))

    def curves(self) -> Iterator[tuple[str, Array]]:
        for name, kind in CURVES.items():
            unusable = []
            for mnemonic in candidates(kind, list(self.run.curves)):
                try:
                    values = self._in_metric(mnemonic, kind)
                except InputError as error:
                    unusable.append(str(error))
                    continue
                if np.isfinite(values).any():
                    yield name, self._cleaned(name, mnemonic, values)
                    break
            else:
                if unusable and name in _ESSENTIAL:
                    raise self._error(unusable[0])
            for reason in unusable:
                self._note("dropped", None, reason)

    def _in_metric(self, mnemonic: str, kind: CurveKind) -> Array:
        unit, recorded = self.run.curves[mnemonic]
        values = np.where(np.isin(recorded, _NULLS) | np.isinf(recorded), np.nan, recorded)[self.order]
        if not np.isfinite(values).any():
            return values
        # Gamma ray and resistivity are only ever compared with themselves, so their unit may be left out.
        factor = to_metric(kind.quantity, unit) or (1.0 if kind.quantity in ("gamma", "resistivity") else None)
        if factor is None:
            problem = (
                f"has the unit {unit!r}, which is not one of {kind.quantity}" if unit.strip("_ ") else "has no unit"
            )
            raise InputError(f"curve {mnemonic} {problem}. Write its unit, such as {kind.unit}, in the curve section.")
        typical = float(np.nanmedian(values))
        if not kind.lowest <= typical * factor <= kind.highest:
            raise InputError(f"curve {mnemonic} reads about {typical:.4g}, which cannot be {unit}. Correct its unit.")
        return values * factor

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
        first = self.run.first_row
        row = None if sample is None or first is None else first + int(self.order[sample])
        self.findings.append(Finding(severity, self.run.source, row, self.well, message))

    def _error(self, message: str) -> FindingError:
        return FindingError(Finding("error", self.run.source, None, self.well, message))
