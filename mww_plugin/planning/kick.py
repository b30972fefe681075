"""Kick tolerance: the largest influx of gas that can be shut in and circulated out without breaking the open hole.

One bubble rises at constant bottom-hole pressure. It is longest either around the collars as it enters, or with its
top at the weak point, where it has grown by Boyle's law. Cooling, dissolving and dispersion would each allow more;
friction in the annulus and choke line would allow less.
"""

from typing import NamedTuple

import numpy as np

from mww_plugin.physics.arrays import Array
from mww_plugin.planning.conditions import Conditions
from mww_plugin.planning.holes import Hole

_MOST_WEAK_POINTS = 6


class Tolerance(NamedTuple):
    """In m3 at the bottom of the hole, with the rows of the bit and of the weak point that give the least."""

    volume: float
    bit: int
    weak_point: int


def kick_tolerance(well: Conditions, top: int, base: int, hole: Hole, mud: Array, shoe_strength: float) -> Tolerance:
    """The least over every depth of the bit, from the shoe at row `top` to row `base`, with `mud` at each."""
    rows, rules = slice(top, base + 1), well.rules
    md, tvd = well.md[rows], well.tvd[rows]
    # Mud that outweighs the kick still stands in the pipe, as it does after swabbing one in.
    bottom = np.maximum(well.pore[rows] + rules.kick_intensity_sg, mud) * tvd
    path = np.append(0.0, np.maximum.accumulate(well.tvd[: base + 1])), np.append(0.0, well.md[: base + 1])
    around_pipe, around_collars = hole.capacity(hole.pipe), hole.capacity(hole.collar)

    def volume(start: Array | float, end: Array, bit: Array) -> Array:
        beside_collars = np.maximum(end - np.maximum(start, bit - rules.collars_m), 0.0)
        return (end - start) * around_pipe - beside_collars * (around_pipe - around_collars)

    least = Tolerance(np.inf, base, top)
    for weak in _weak_points((well.strength[rows] - mud.max()) * tvd):
        bit, depth, weight = md[weak:], tvd[weak:], mud[weak:]
        # Pressures are in metres of water, so that g cancels.
        allowed = (well.strength[top + weak] if weak else shoe_strength) * tvd[weak]
        spare = allowed - bottom[weak:] + weight * (depth - tvd[weak])
        height = np.maximum(spare, 0.0) / (weight - rules.gas_density_sg)
        entering = volume(np.minimum(np.interp(depth - height, *path), bit), bit, bit)
        tail = np.clip(np.interp(tvd[weak] + height, *path), md[weak], bit)
        risen = volume(md[weak], tail, bit) * allowed / bottom[weak:]
        # Only gas below a point loads it. The shoe is held to its height of gas even so, as is the custom.
        fits_below = height <= np.maximum(depth - tvd[weak], 0.0)
        tolerated = np.where(fits_below, np.minimum(entering, risen), np.inf if weak else entering)
        worst = int(tolerated.argmin())
        if tolerated[worst] < least.volume:
            least = Tolerance(float(tolerated[worst]), top + weak + worst, top + weak)
    return least


def _weak_points(room: Array) -> list[int]:
    """The shoe, and deeper rock that can take less added pressure than any above it: each step down, and the last."""
    drop = -np.diff(np.minimum.accumulate(room))
    weaker = np.flatnonzero(drop > 0)
    if not len(weaker):
        return [0]
    steepest = weaker[np.argsort(-drop[weaker])[: _MOST_WEAK_POINTS // 2]]
    spread = weaker[np.linspace(len(weaker) - 1, 0, _MOST_WEAK_POINTS // 2, endpoint=False).astype(int)]
    return [0, *(np.union1d(steepest, spread) + 1).tolist()]
