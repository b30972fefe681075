"""The weights on which the offsets lost mud in the rock ahead, and where a plan comes near them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mww_plugin.calibration.constants import CURABLE, FIELD_REACH, LOSS_REACH
from mww_plugin.calibration.fitted import counted
from mww_plugin.common.notes import ResultNote
from mww_plugin.common.plan_units import mud_text
from mww_plugin.common.units import UnitSystem
from mww_plugin.physics.arrays import Array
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


class _Excess(NamedTuple):
    """A section that circulates `over` the weight on which the offset `number` lost mud at a `row`, as did `others`."""

    grave: bool
    over: float
    number: int
    row: int
    others: int
    verdict: Verdict


def loss_notes(programme: Programme, losses: Losses, formation: Array, units: UnitSystem) -> Iterator[ResultNote]:
    """One for each unit whose losses are the worst that a section of either programme reaches."""
    if not programme.keeps_rules:
        return
    both = (*(programme.contingency.verdicts if programme.contingency else ()), *programme.verdicts)
    found = filter(None, (_excess(each, losses) for each in both if not (each.cased or each.section.open_top)))
    worst: dict[str, _Excess] = {}
    for each in sorted(found, key=lambda each: (each.grave, each.over), reverse=True):
        worst.setdefault(formation[each.row], each)
    for unit, (grave, over, number, row, others, verdict) in worst.items():
        lost, section, depth = losses.lightest[number, row], verdict.section, units.depth.text
        lightest, heaviest = section.weight_near(0.0), verdict.mud.max()
        base = next(each for each in programme.verdicts if each.section.base >= row).mud.max()
        high = f", and the high case's {mud_text(heaviest, units)}" if heaviest > base + _ROUNDING else ""
        rock = unit or f"the rock at {depth(section.well.md[row])}"
        more = f", which is over the losses of {counted(others, 'other offset')} too" if others else ""
        advice = "The rules allow no less, so be ready to cure losses."
        if lightest < heaviest - _ROUNDING:
            advice = f"The rules would allow {mud_text(lightest, units)}."
        text = (
            f"{losses.wells[number]} lost mud at {mud_text(lost, units)} in {rock}, where the base mud reaches"
            f" {mud_text(base, units)}{high}. That circulates at {mud_text(lost + over, units)}{more}. {advice}"
        )
        yield ResultNote("decision" if grave else "caution", text)


def _excess(verdict: Verdict, losses: Losses) -> _Excess | None:
    """The heaviest mud acts on all the open hole. A far offset's losses are grave only beyond what can be cured."""
    section = verdict.section
    circulating = verdict.mud.max() + section.well.margins(section.hole)[1]
    over = (circulating - losses.lightest)[:, section.top + 1 : section.base + 1]
    if not (over > _ROUNDING).any():
        return None
    most = over.max(axis=1)
    grave = most > np.where(losses.near, _ROUNDING, CURABLE + section.well.rules.upper_margin_sg)
    number = int(np.lexsort((most, grave))[-1])
    row = section.top + 1 + int(over[number].argmax())
    return _Excess(bool(grave[number]), float(most[number]), number, row, int((most > _ROUNDING).sum()) - 1, verdict)
