"""The weights on which the offsets lost mud in the rock ahead, and where a plan comes near them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mww_plugin.calibration.constants import CURABLE, FIELD_REACH, LOSS_REACH
from mww_plugin.common.notes import ResultNote
from mww_plugin.common.plan_units import mud_text
from mww_plugin.common.units import UnitSystem
from mww_plugin.physics.arrays import Array
from mww_plugin.planning.holes import inches
from mww_plugin.planning.programme import Programme
from mww_plugin.planning.verdict import Verdict
from mww_plugin.workflows.window.record_notes import TELLING_WEIGHT
from mww_plugin.workflows.window.result import Result

_ROUNDING = 0.005  # sg; less is lost in the printing of a weight


@dataclass(frozen=True, eq=False)
class Losses:
    """`lightest` has, for each of the `wells`, its lightest such weight at each row in sg, or infinity.

    `shares` are their weights as offsets. A `near` one is of the same field, or has a telling weight.
    """

    wells: list[str]
    shares: Array
    near: Array
    lightest: Array

    @property
    def lost_at(self) -> Array:
        """At each row, the lightest of any near offset."""
        return np.asarray(self.lightest[self.near].min(axis=0, initial=np.inf))

    def chance(self, ecd: Array) -> Array:
        """The weighted share of the offsets that lost mud in less than `ecd`, whose last axis runs along the rows."""
        shares = (share * (ecd > lost + _ROUNDING) for share, lost in zip(self.shares, self.lightest, strict=True))
        return np.asarray(sum(shares, np.zeros(ecd.shape)))


def losses_ahead(result: Result) -> Losses:
    """A report has only the depth of the string, so it stands for its whole unit. The hole so far is known better."""
    records, rows = result.records, result.earth.rock.rows
    reports = records[records.kind.isin(("loss", "losses"))].dropna(subset="md_m")
    offsets = [each for each in (result.chosen.used if result.chosen else ()) if each.name in set(reports.well)]
    lightest = np.full((len(offsets), len(rows)), np.inf)
    for offset, lost in zip(offsets, lightest, strict=True):
        for report in reports[reports.well == offset.name].itertuples():
            unit = rows.unit[rows.index(report.md_m)]
            inside = (rows.unit == unit) & ((unit >= 0) | (np.abs(rows.md - report.md_m) <= LOSS_REACH))
            lost[inside] = np.minimum(lost[inside], report.weight_sg)
    lightest[:, rows.md <= (result.drilling.bit_md if result.drilling else 0.0)] = np.inf
    return Losses(
        wells=[each.name for each in offsets],
        shares=np.array([each.weight for each in offsets]),
        near=np.array([each.weight >= TELLING_WEIGHT or each.distance <= FIELD_REACH for each in offsets], bool),
        lightest=lightest,
    )


def loss_notes(programme: Programme, losses: Losses, formation: Array, units: UnitSystem) -> Iterator[ResultNote]:
    """One for each section that keeps the rules, but whose rock either programme circulates over an offset's losses.

    A far offset's losses are grave only beyond what can be cured.
    """
    base = _circulating(programme.verdicts)
    heaviest = np.maximum(base, _circulating(programme.contingency.verdicts)) if programme.contingency else base
    harmless = np.where(losses.near, _ROUNDING, CURABLE + programme.well.rules.upper_margin_sg)[:, None]
    for verdict in (each for each in programme.ahead if not (each.failures or each.section.open_top)):
        section, rows = verdict.section, np.arange(verdict.section.top + 1, verdict.section.base + 1)
        over = heaviest[rows] - losses.lightest[:, rows]
        grave = over > harmless
        offsets, at = np.nonzero(grave if grave.any() else over > _ROUNDING)
        if not len(at):
            continue
        lost = pd.DataFrame({"offset": offsets, "row": rows[at], "sg": losses.lightest[offsets, rows[at]]})
        lightest = lost.sg.groupby(formation[lost.row], sort=False).idxmin()
        reports = [
            f"{'and ' if 0 < number == len(lightest) - 1 else ''}{losses.wells[offset]}"
            f" {'' if number else 'lost mud '}at {mud_text(weight, units)} in"
            f" {formation[row] or f'the rock at {units.depth.text(section.well.md[row])}'}"
            for number, (offset, row, weight) in enumerate(lost.loc[lightest].sort_values("row").itertuples(False))
        ]
        ours, high, least = base[lost.row].max(), heaviest[lost.row].max(), section.weight_near(0.0)
        spare = ours > lost.sg.min() + _ROUNDING and least < verdict.mud.max() - _ROUNDING
        text = (
            f"{', '.join(reports).rstrip('.')}. The {inches(verdict.shoe.hole)}-inch hole's"
            f" {mud_text(verdict.mud.max(), units)} circulates at {mud_text(ours, units)}"
            + (f", and the high case's mud at {mud_text(high, units)}" if high > ours + _ROUNDING else "")
            + ". Be ready to cure losses."
            + (f" The expected case would allow {mud_text(least, units)}." if spare else "")
        )
        yield ResultNote("decision" if grave.any() else "caution", text)


def _circulating(verdicts: Sequence[Verdict]) -> Array:
    """At each row, in sg. A section's heaviest mud acts on all its open hole."""
    weights = np.empty(verdicts[-1].section.base + 1)
    for each in reversed(verdicts):
        section = each.section
        weights[section.rows] = each.mud.max() + section.well.margins(section.hole)[1][section.rows]
    return weights
