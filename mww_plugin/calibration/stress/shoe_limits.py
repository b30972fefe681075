"""What single tests say outright of the stress at their own depth, whatever the block's trend."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from mww_plugin.block.rock import Rock
from mww_plugin.calibration import constants
from mww_plugin.calibration.pore.post_drill import PostDrill
from mww_plugin.calibration.pore.transfer import PressureTransfer
from mww_plugin.physics.arrays import Array, first_known, ramp, weighted_mean
from mww_plugin.physics.stress import stress_ratio


@dataclass(frozen=True, eq=False)
class ShoeLimits:
    """Stress ratios along one well, NaN away from its tests.

    Leak-off is at least `held`, by a FIT or a LOT. Sh is at most `leaked`, by a LOT, and `closed`, by an XLOT.
    Mud is lost at `lost`, throughout that unit, by tests.csv; and at `reported`, near their depth, by events.
    """

    held: Array
    leaked: Array
    closed: Array
    lost: Array
    reported: Array


_of_offsets: WeakKeyDictionary[PostDrill, ShoeLimits] = WeakKeyDictionary()


def offset_limits(well: PostDrill) -> ShoeLimits:
    """Kept for as long as the well is, since every target asks for the same ones."""
    if well not in _of_offsets:
        _of_offsets[well] = shoe_limits(well)
    return _of_offsets[well]


def shoe_limits(well: PostDrill, *, held_by: tuple[str, ...] = ("FIT",)) -> ShoeLimits:
    rows, pore = well.rows, well.pressure
    held, leaked, closed, lost, reported = np.full((5, len(rows)), np.nan)
    for test in well.evidence.tests_of("FIT", "LOT", "XLOT", "loss"):
        ratio = stress_ratio(np.asarray(test.pressure), well.rock.overburden[test.index], pore[test.index])
        distance = np.abs(rows.md - test.md)
        at_shoe = np.where(distance <= constants.SAME_DEPTH, np.clip(ratio, 0.0, 1.6), np.nan)
        if test.kind in held_by:
            held = np.fmax(held, at_shoe)
        if test.kind == "XLOT":
            closed = np.fmin(closed, at_shoe)
        if test.kind == "LOT":
            leaked = np.fmin(leaked, at_shoe)
        if test.kind == "loss" and test.placed:
            unit = rows.unit[test.index]
            inside = (rows.unit == unit) & ((unit >= 0) | (distance <= constants.LOSS_REACH))
            limit = reported if test.event else lost
            inside &= distance <= (constants.SAME_DEPTH if test.event else np.inf)
            limit[inside] = np.fmin(limit[inside], np.maximum(ratio, 0.0))
    if curves := well.evidence.curves:
        overruled = np.isfinite(curves.shmin) | np.isfinite(curves.fracture)
        held[np.isfinite(curves.fracture)] = leaked[overruled] = closed[np.isfinite(curves.shmin)] = np.nan
    return ShoeLimits(held, leaked, closed, lost, reported)


def offset_losses(transfer: PressureTransfer, rock: Rock, pore: Array) -> Array:
    """The stress ratio at which the target is expected to lose mud; infinite where no offset did.

    A loss in tests.csv caps its unit outright. Losses in daily reports are often local, to a fault or a drained bed.
    So they cap only the matching rock, by a mean over the offsets that tried the lowest such weight there: of the
    weight at which each lost mud, or else of the weight that it bore. Nearer offsets count for more. These are carried
    over hydrostatic pressure: an offset's own is often inferred from that very mud, and would lower the target's cap.
    """
    limits = [offset_limits(well) for well in transfer.wells]
    cap = transfer.least([each.lost for each in limits])
    if any(np.isfinite(each.reported).any() for each in limits):
        reported = transfer.matched([_lost_at(well) for well in transfer.wells]) * transfer.in_area
        lowest, borne = np.fmin.reduce(reported, axis=0), transfer.matched([_borne(well) for well in transfer.wells])
        tried = first_known(reported, np.where(borne > lowest, borne, np.nan))
        # An offset that bore hardly more says hardly anything.
        telling = np.where(np.isnan(reported), np.nan_to_num(ramp(borne - lowest, 0.0, constants.TELLING_RATIO)), 1.0)
        ratio, normal = first_known(weighted_mean(tried, transfer.nearness * telling), lowest), rock.rows.hydrostatic
        cap = np.fmin(cap, stress_ratio(normal + ratio * (rock.overburden - normal), rock.overburden, pore).clip(0))
    return first_known(cap, np.inf)


def _lost_at(well: PostDrill) -> Array:
    """The stress ratio of its reported losses."""
    pressure = well.pressure + offset_limits(well).reported * (well.rock.overburden - well.pressure)
    return stress_ratio(pressure, well.rock.overburden, well.rows.hydrostatic)


def _borne(well: PostDrill) -> Array:
    """The stress ratio of the mud that was run, with its circulation."""
    weight = well.evidence.mud + first_known(well.evidence.circulation, constants.USUAL_CIRCULATION)
    return stress_ratio(well.rows.mpa(weight), well.rock.overburden, well.rows.hydrostatic)
