"""The bit that drilled each row of a well: from its log, from casing.csv, or else from its shoes and its caliper."""

from typing import NamedTuple

import numpy as np

from mww_plugin.block.rows import DepthGrid
from mww_plugin.physics.arrays import Array, first_known

USUAL_BITS = np.array([3.875, 4.75, 5.875, 6.0, 6.5, 7.875, 8.5, 9.875, 10.625, 12.25, 14.75, 16.0, 17.5, 26.0, 36.0])
UNDER_GAUGE = 1.0  # inches; a caliper further under its bit is in casing, or in a pilot hole
_MUD_CAKE = 0.3  # inches by which the tightest tenth of a hole may read under its bit
_SMOOTH, _OVER_GAUGE = 1.02, 1.06  # a caliper's upper quartile over its tightest tenth, and that tenth over the bit
_LEAST_LOGGED = 30  # rows of caliper in a section, since less may all lie in one washout


class BitSize(NamedTuple):
    """In inches at each row, and which rows' size no file states."""

    size: Array
    inferred: Array


def bit_size(rows: DepthGrid, logged: Array, caliper: Array) -> BitSize:
    """A hole is nowhere much narrower than its bit, so the tightest tenth of a section gives the size that is missing.

    A section that is washed out throughout would seem in gauge for a larger bit, so its bit must also be smaller than
    the hole and the casing above. With no shoe on record the sections are unknown, and nothing is inferred.
    """
    hole_md, shoe, hole, pipe = rows.well.in_use("casing", "hole_md_m", "md_m", "hole_in", "casing_in")
    ends = first_known(hole_md, shoe)
    order = np.argsort(ends)
    section = np.searchsorted(ends[order], rows.md)
    stated = first_known(logged, np.append(hole[order], np.nan)[section])
    size, above, pipe_above = stated.copy(), np.inf, np.append(np.nan, pipe[order])
    for number in np.unique(section[rows.md > ends.min(initial=np.inf)]):
        inside = section == number
        unstated = inside & np.isnan(stated) & np.isfinite(caliper)
        if unstated.sum() >= _LEAST_LOGGED:
            size[inside & np.isnan(stated)] = _usual_bit(caliper[unstated], np.fmin(above, pipe_above[number]))
        if np.isfinite(size[inside]).any():
            above = np.nanmedian(size[inside])
    return BitSize(size, np.isnan(stated) & np.isfinite(size))


def _usual_bit(caliper: Array, under: float) -> float:
    """The largest that fits, or NaN.

    No washout is smooth. A smooth caliper well over that bit shows a bit of another size, an under-reamer, or arms at
    their full reach, and nothing tells which.
    """
    tight, wide = np.quantile(caliper, (0.1, 0.75))
    fitting = USUAL_BITS[(tight + _MUD_CAKE >= USUAL_BITS) & (under > USUAL_BITS)]
    if not len(fitting) or (wide < _SMOOTH * tight and tight > _OVER_GAUGE * fitting[-1]):
        return np.nan
    return float(fitting[-1])
