"""What single tests say outright of the stress at their own depth, whatever the block's trend."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from mww_plugin.calibration import constants
from mww_plugin.calibration.pore.post_drill import PostDrill
from mww_plugin.physics.arrays import Array
from mww_plugin.physics.stress import stress_ratio


@dataclass(frozen=True, eq=False)
class ShoeLimits:
    """Stress ratios along one well, NaN away from its tests.

    Leak-off is at least `held`, by a FIT or a LOT. Sh is at most `leaked`, by a LOT, and `closed`, by an XLOT.
    Mud is lost at `lost`, throughout that unit.
    """

    held: Array
    leaked: Array
    closed: Array
    lost: Array


_of_offsets: WeakKeyDictionary[PostDrill, ShoeLimits] = WeakKeyDictionary()


def offset_limits(well: PostDrill) -> ShoeLimits:
    """Kept for as long as the well is, since every target asks for the same ones."""
    if well not in _of_offsets:
        _of_offsets[well] = shoe_limits(well)
    return _of_offsets[well]


def shoe_limits(well: PostDrill, *, held_by: tuple[str, ...] = ("FIT",)) -> ShoeLimits:
    rows, pore = well.rows, well.pressure
    held, leaked, closed, lost = np.full((4, len(rows)), np.nan)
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
        if test.kind == "loss":
            unit = rows.unit[test.index]
            inside = (rows.unit == unit) & ((unit >= 0) | (distance <= constants.LOSS_REACH))
            lost = np.fmin(lost, np.where(inside, np.maximum(ratio, 0.0), np.nan))
    if curves := well.evidence.curves:
        overruled = np.isfinite(curves.shmin) | np.isfinite(curves.fracture)
        held[np.isfinite(curves.fracture)] = leaked[overruled] = closed[np.isfinite(curves.shmin)] = np.nan
    return ShoeLimits(held, leaked, closed, lost)
