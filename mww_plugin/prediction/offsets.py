"""Choosing a target's offsets, or checking those that the user chose."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mww_plugin.block.rows import DepthGrid
from mww_plugin.block.well import Well
from mww_plugin.calibration.calibration import Calibration
from mww_plugin.calibration.evidence import MEASURED, Evidence
from mww_plugin.calibration.pore.post_drill import PostDrill
from mww_plugin.calibration.pore.transfer import PressureTransfer
from mww_plugin.common.errors import InputError
from mww_plugin.common.units import UnitSystem
from mww_plugin.matching.blend import Blend
from mww_plugin.matching.ranking import Ranked, rank_offsets
from mww_plugin.prediction.study import Study


@dataclass(frozen=True, eq=False)
class Offsets:
    """`used` and `others` are each ranked, best first. Only the used wells' weights add up to 1.

    `blend` has the used wells in that order, and `transfer` carries their pressure and mud onto the target.
    """

    blend: Blend
    transfer: PressureTransfer
    used: list[Ranked]
    others: list[Ranked]

    def table(self, units: UnitSystem) -> pd.DataFrame:
        """Metric, but for the wording of the reason."""
        return offsets_table(self.used, self.others, units)


def offsets_table(chosen: Sequence[Ranked], others: Sequence[Ranked], units: UnitSystem) -> pd.DataFrame:
    """A row for each well, whether it is used or not."""
    ranked = [*chosen, *others]
    used = np.arange(len(ranked)) < len(chosen)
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


def check_requested(study: Study, target: DepthGrid, names: Sequence[str], method: str) -> list[Well]:
    """The wells that the user named, if each can serve."""
    wells = list(dict.fromkeys(study.block[name] for name in names))
    for well in wells:
        if well.name == target.well.name:
            raise InputError(
                f"Well {well.name} is the target, so it cannot be an offset. To use its own logs, run `mww analyse`."
            )
        if not well.drilled:
            raise InputError(
                f"Well {well.name} has no LAS file in logs/ and no tests or mud. Add them, or choose another offset."
            )
        match = study.match(target, study.evidence(well).rows)
        if method != "depth" and not match.shared_tops:
            raise InputError(
                f"tops.csv: offset {well.name} shares no top with {target.well.name}."
                " Add its tops under the same names."
            )
    return wells


def calibrated_on(study: Study, subject: str, usable: Sequence[Evidence], problems: Sequence[str]) -> Calibration:
    """The calibration on these wells, if they can give one."""
    require_pressure(subject, usable, problems)
    return study.calibration(usable)


def require_pressure(subject: str, usable: Sequence[Evidence], problems: Sequence[str]) -> None:
    """Raise if none of these wells says anything of pressure."""
    interpreted = any(each.curves and np.isfinite(each.curves.pore).any() for each in usable)
    if not interpreted and not any(
        each.rock.shows_compaction or len(each.mud_records) or each.tests_of(*MEASURED) for each in usable
    ):
        cause = f" {problems[0]}" if problems else ""
        raise InputError(
            f"{subject} has no usable offset. One needs a sonic or resistivity log in logs/, rows in"
            f" mud.csv, or a measured pressure in tests.csv.{cause}"
        )


def choose_offsets(
    study: Study,
    target: DepthGrid,
    fitted: Calibration,
    method: str,
    requested: Sequence[Well] = (),
    *,
    nearest: int = 1,
) -> Offsets:
    """The method gsm takes all the surroundings. A baseline takes the `nearest` wells in turn, logged ones first."""
    everyone = transfer_from(study, target, fitted, fitted.wells)
    ranked = _ranked(everyone)
    pool = [fitted[well.name] for well in requested] or list(fitted.wells)
    if method == "gsm":
        transfer = transfer_from(study, target, fitted, pool) if requested else everyone
    else:
        pool = [each for each in pool if method == "depth" or ranked[each].shared_tops] or pool
        pool.sort(
            key=lambda each: (np.isnan(each.rock["sonic"]).all(), not each.rock.shows_compaction, ranked[each].distance)
        )
        taken = pool[:nearest]
        if method == "depth" and nearest > 1:
            # A fair rival copies mud and tests from the well next door, and not from a far one that has logs.
            by_distance = sorted(pool, key=lambda each: ranked[each].distance)
            taken = [each for rank, each in enumerate(by_distance) if rank < nearest or each in taken]
        transfer = transfer_from(study, target, fitted, taken, method)
    used = ranked if transfer is everyone else _ranked(transfer)
    blend = Blend([study.match(target, each.rows) for each in used])
    return Offsets(blend, transfer, list(used.values()), [rank for each, rank in ranked.items() if each not in used])


def transfer_from(
    study: Study, target: DepthGrid, fitted: Calibration, wells: Sequence[PostDrill], method: str = "gsm"
) -> PressureTransfer:
    """From these wells onto the target."""
    blend = Blend([study.match(target, each.rows) for each in wells], in_turn=method != "gsm")
    return PressureTransfer(blend, wells, fitted.transfer, by_tops=method != "depth")


def _ranked(transfer: PressureTransfer) -> dict[PostDrill, Ranked]:
    ranks = rank_offsets(transfer.blend, [each.rock for each in transfer.wells], transfer.weights)
    return dict(sorted(zip(transfer.wells, ranks, strict=True), key=lambda pair: (-pair[1].weight, pair[1].name)))
