"""Choosing a target's offsets, or checking those that the user chose."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mww_plugin.block.rows import DepthGrid
from mww_plugin.calibration.evidence import Evidence
from mww_plugin.common.errors import InputError
from mww_plugin.common.units import UnitSystem
from mww_plugin.matching.blend import Blend
from mww_plugin.matching.ranking import Ranked, rank_offsets
from mww_plugin.prediction.study import Study

MOST_AUTOMATIC_OFFSETS = 16


@dataclass(frozen=True, eq=False)
class Offsets:
    """`used` and `others` are each ranked, best first. Only the used wells' weights add up to 1."""

    blend: Blend
    used: list[Ranked]
    others: list[Ranked]

    def table(self, units: UnitSystem) -> pd.DataFrame:
        """Metric, but for the wording of the reason."""
        ranked = [*self.used, *self.others]
        used = np.arange(len(ranked)) < len(self.used)
        return pd.DataFrame(
            {
                "well": [each.name for each in ranked],
                "used": used,
                "weight": used * [each.weight for each in ranked],
                "distance_m": [each.distance for each in ranked],
                "depth_difference_m": [each.depth_difference for each in ranked],
                "shared_tops": [each.shared_tops for each in ranked],
                "coverage": [each.coverage for each in ranked],
                "faults_between": [len(each.faults) for each in ranked],
                "reason": [each.reason(units) for each in ranked],
            }
        )


def check_requested(study: Study, target: DepthGrid, names: Sequence[str], method: str) -> list[Evidence]:
    chosen = []
    for well in dict.fromkeys(study.block[name] for name in names):
        if well.name == target.well.name:
            raise InputError(
                f"Well {well.name} is the target, so it cannot be an offset. To use its own logs, run `mww analyse`."
            )
        if not well.drilled:
            raise InputError(
                f"Well {well.name} has no LAS file in logs/ and no tests or mud. Add them, or choose another offset."
            )
        chosen.append(study.evidence(well))
        if method != "depth" and not study.match(target, chosen[-1].rows).shared_tops:
            raise InputError(
                f"tops.csv: offset {well.name} shares no top with {target.well.name}."
                " Add its tops under the same names."
            )
    return chosen


def choose_offsets(
    study: Study,
    target: DepthGrid,
    usable: Sequence[Evidence],
    requested: Sequence[Evidence],
    method: str,
    problems: Sequence[str],
) -> Offsets:
    """Each baseline method takes the nearest well alone."""
    ranked = _ranked(study, target, usable)
    pool = list(requested) or [each for each in ranked if method == "depth" or ranked[each].shared_tops]
    logged = [each for each in pool if np.isfinite(each.rock["sonic"]).any()]
    logged = logged or [each for each in pool if each.rock.shows_compaction]
    if not logged:
        cause = f" {problems[0]}" if problems else ""
        raise InputError(
            f"Well {target.well.name} has no usable offset."
            " One needs a sonic or resistivity log in logs/, and a top in tops.csv"
            f" under the same name as one of the target's.{cause}"
        )
    if method != "gsm":
        pool = [min(logged, key=lambda each: ranked[each].distance)]
    elif not requested:
        pool = pool[:MOST_AUTOMATIC_OFFSETS]
        pool += [] if logged[0] in pool else logged[:1]
    used = ranked if pool == list(ranked) else _ranked(study, target, pool)
    blend = Blend([study.match(target, each.rows) for each in used])
    return Offsets(blend, list(used.values()), [rank for each, rank in ranked.items() if each not in used])


def _ranked(study: Study, target: DepthGrid, wells: Sequence[Evidence]) -> dict[Evidence, Ranked]:
    if not wells:
        return {}
    ranks = rank_offsets(Blend([study.match(target, each.rows) for each in wells]), [each.rock for each in wells])
    return dict(sorted(zip(wells, ranks, strict=True), key=lambda pair: (-pair[1].weight, pair[1].name)))
