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


class Tolerance(NamedTuple):
    """In m3 at the bottom of the hole, with the rows of the bit and of the weak point that give the least."""

    volume: float
    bit: int
    weak_point: int


def kick_tolerance(well: Conditions, top: int, base: int, hole: Hole, mud: Array, shoe_strength: float) -> Tolerance:
    """The least over every depth of the bit, from the shoe at row `top` to row `base`, with `mud` at each.

    The weak point is the shoe, or else the rock above the bit that can take the least added pressure.
    """
    rows, rules = slice(top, base + 1), well.rules
    md, tvd = well.md[rows], well.tvd[rows]
    # Pressures are in metres of water, so that g cancels.
    strength = np.append(shoe_strength, well.leak_off[top + 1 : base + 1]) * tvd
    # Mud that outweighs the kick still stands in the pipe, as it does after swabbing one in.
    bottom = np.maximum(well.pore[rows] + rules.kick_intensity_sg, mud) * tvd
    path = np.append(0.0, np.maximum.accumulate(well.tvd[: base + 1])), np.append(0.0, well.md[: base + 1])
    around_pipe, around_collars = hole.capacity(hole.pipe), hole.capacity(hole.collar)

    def volume(start: Array, end: Array) -> Array:
        beside_collars = np.maximum(end - np.maximum(start, md - rules.collars_m), 0.0)
        return (end - start) * around_pipe - beside_collars * (around_pipe - around_collars)

    def least(weak: Array) -> Tolerance:
        below = tvd - tvd[weak]
        height = np.maximum(strength[weak] - bottom + mud * below, 0.0) / (mud - rules.gas_density_sg)
        entering = volume(np.minimum(np.interp(tvd - height, *path), md), md)
        tail = np.clip(np.interp(tvd[weak] + height, *path), md[weak], md)
        risen = volume(md[weak], tail) * strength[weak] / bottom
        # Gas that is taller than the hole below the weak point is held to that height even so, as is the custom.
        tolerated = np.where(height <= np.maximum(below, 0.0), np.minimum(entering, risen), entering)
        bit = int(tolerated.argmin())
        return Tolerance(float(tolerated[bit]), top + bit, top + int(weak[bit]))

    room = strength - mud.max() * tvd
    weakest = np.maximum.accumulate(np.where(room <= np.minimum.accumulate(room), np.arange(len(md)), 0))
    at_the_shoe = least(np.zeros_like(weakest))
    return min(at_the_shoe, least(weakest), key=lambda each: each.volume) if weakest[-1] else at_the_shoe
