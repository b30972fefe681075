"""Which wells a validation scores, and which are hidden with each."""

from collections.abc import Callable, Collection
from datetime import date

import numpy as np
from scipy.spatial import KDTree

from mww_plugin.block.block import Block
from mww_plugin.block.names import well_key
from mww_plugin.block.well import Well
from mww_plugin.calibration.fitted import counted
from mww_plugin.common.errors import InputError

_MOST_NAMED = 3


def choose_targets(
    block: Block, with_truth: Collection[str], *, by_date: bool, sample: int | None, by_tops: bool
) -> tuple[list[list[str]], list[str]]:
    """The names of the bores to score, by parent well and earliest first, and why others cannot be.

    Neighbours follow each other, so they find their offsets in memory, and every nth is an even sample.
    """
    drilled = [well for well in block.wells if well.drilled]
    if len({well.parent_key for well in drilled}) < 2:
        cause = next((f" {finding}" for finding in block.findings if finding.severity == "error"), "")
        raise InputError(
            f"Validation needs two drilled wells that share no hole. Add one with its logs, tests or mud.{cause}"
        )
    wells = [well for well in block.wells if well.drilled or well_key(well.name) in with_truth]
    reasons: dict[str, Callable[[Well], bool]] = {}
    problems = []
    if by_date:
        first = min((well.end_date for well in drilled if well.end_date), default=date.max)
        if not any(well.spud_date and well.spud_date > first for well in wells):
            raise InputError(
                "wells.csv: to go by date, some well needs a spud_date that is after another's end_date."
                " Add those two columns, with dates such as 1998-03-27, or validate without dates."
            )
        reasons["with no spud_date in wells.csv"] = lambda well: not well.spud_date
        reasons["begun before any other was finished"] = lambda well: (well.spud_date or date.max) <= first
        if undated := [well for well in drilled if not well.end_date]:
            problems.append(f"as offsets, {_listed(undated, 'with no end_date in wells.csv')}")
    if by_tops:
        reasons["with no named tops in tops.csv"] = lambda well: not any(top.key for top in well.picks)
    for reason, applies in reasons.items():
        if unfit := [well for well in wells if applies(well)]:
            problems.append(f"from the scores, {_listed(unfit, reason)}")
            wells = [well for well in wells if not applies(well)]
    if not wells:
        raise InputError(f"No well can be scored. Left out {problems[-1]}")
    families: dict[str, list[Well]] = {}
    for well in sorted(wells, key=lambda well: well.spud_date or date.max):
        families.setdefault(well.parent_key, []).append(well)
    bores = list(families.values())
    order = KDTree([(each[0].path.x[0], each[0].path.y[0]) for each in bores], leafsize=1).indices
    if sample and sample < len(order):
        order = order[((np.arange(sample) + 0.5) * len(order) / sample).astype(int)]
    return [[well.name for well in bores[index]] for index in order], problems


def hidden_with(block: Block, target: Well, *, by_date: bool) -> list[Well]:
    """The bores that share its hole and, by date, every well that is not known to have ended before it began."""
    began = target.spud_date or date.min
    return [
        well
        for well in block.wells
        if well.parent_key == target.parent_key or (by_date and (well.end_date or date.max) >= began)
    ]


def _listed(wells: list[Well], reason: str) -> str:
    more = " and others" if len(wells) > _MOST_NAMED else ""
    return f"{counted(len(wells), 'well')} {reason}: {', '.join(well.name for well in wells[:_MOST_NAMED])}{more}."
