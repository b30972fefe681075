"""Geological sequence matching of one welly well onto another well's tops."""

import math
from copy import copy
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from mww_plugin.block.striplogs import read_striplog
from mww_plugin.block.tops import StratUnit, units_along_hole
from mww_plugin.common.errors import InputError
from mww_plugin.matching.ties import stretch, tie_units
from mww_plugin.physics.arrays import Array

if TYPE_CHECKING:
    import welly
    from striplog import Striplog

_SAME_DEPTH = 1e-6


def match(well: "welly.Well", offset_tops: "Striplog", target_tops: "Striplog") -> "welly.Well":
    """An offset well's logs, moved to the depths at which the target meets the same units (GSM paper, equation 18).

    The tops are tied by name, as in `predict`, and all depths are in the unit of the logs' own. Each curve is stretched
    between the ties, is shifted above the first and below the last, and keeps its step. It is empty in a unit that the
    offset lacks. Its values are not corrected for burial. The new well's `ties` is a table of the ties.
    """
    import welly

    ties = tie_units(_units(target_tops), _units(offset_tops))
    if not ties:
        raise InputError("The two Striplogs share no top, so nothing ties them. Give each unit the same name in both.")
    table = pd.DataFrame(ties)
    matched = welly.Well({"header": well.header.copy(), "ties": table})
    for mnemonic, curve in well.data.items():
        matched.data[mnemonic] = moved = copy(curve)
        moved.df = _moved(curve.df, table.offset.to_numpy(), table.target.to_numpy())
    return matched


def _units(tops: "Striplog") -> tuple[StratUnit, ...]:
    return units_along_hole(read_striplog(tops), td=tops[0].data.get("td", math.inf))


def _moved(samples: pd.DataFrame, offset: Array, target: Array) -> pd.DataFrame:
    samples = samples[samples.index.notna() & ~samples.index.duplicated()].sort_index()
    old = samples.index.to_numpy(float)
    if len(old) < 2:
        return samples.set_axis(_across(old, offset, target))
    step = np.median(np.diff(old))
    first, last = (_across(old[[0, -1]], offset, target) - old[0]) / step
    new = old[0] + step * np.arange(math.ceil(first - 1e-3), math.floor(last + 1e-3) + 1)
    source = _across(new, target, offset)
    nearest = np.rint(np.interp(source, old, np.arange(len(old)))).astype(int)
    # A depth that misses its sample by a rounding would be lost beside a gap.
    source = np.where(np.abs(source - old[nearest]) < 1e-3 * step, old[nearest], source)
    # Whole numbers and text are classes, such as a facies, and have no value between two samples.
    moved = samples.iloc[nearest].set_axis(pd.Index(new, name=samples.index.name))
    for name in samples.select_dtypes("floating"):
        moved[name] = np.interp(source, old, samples[name])
    is_absent = np.r_[False, np.diff(offset) < _SAME_DEPTH, False][np.searchsorted(target, new, side="right")]
    return moved[~is_absent].reindex(moved.index)


def _across(depth: Array, source: Array, destination: Array) -> Array:
    """A prediction ties the seabeds too. Here nothing is tied above the first top."""
    return stretch(depth, source, destination) + np.minimum(depth - source[0], 0.0)
