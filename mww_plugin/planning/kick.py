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
    tvd, shoe = well.tvd[top : base + 1], np.zeros(base - top + 1, int)
    strength = np.append(shoe_strength, well.leak_off[top + 1 : base + 1])

    def least(weak: Array) -> Tolerance:
        tolerated = kick_volumes(well, top, hole, mud, weak, strength[weak])
        bit = int(tolerated.argmin())
        return Tolerance(float(tolerated[bit]), top + bit, top + int(weak[bit]))

    room = (strength - mud.max()) * tvd
    weakest = np.maximum.accumulate(np.where(room <= np.minimum.accumulate(room), np.arange(len(tvd)), 0))
    return min(least(shoe), least(weakest), key=lambda each: each.volume) if weakest[-1] else least(shoe)


def kick_volumes(
    well: Conditions, top: int, hole: Hole, mud: Array, weak: Array | int, strength: Array | float
) -> Array:
    """The tolerance in m3 with the bit at each row from `top` on, in that row's `mud`.

    `weak` is how many rows below `top` the weak point lies, and `strength` is what it takes, in sg.
    """
    end, rules = top + len(mud), well.rules
    md, tvd = well.md[top:end], well.tvd[top:end]
    # Pressures are in metres of water, so that g cancels.
    limit = strength * tvd[weak]
    # Mud that outweighs the kick still stands in the pipe, as it does after swabbing one in.
    bottom = np.maximum(well.pore[top:end] + rules.kick_intensity_sg, mud) * tvd
    path = np.append(0.0, np.maximum.accumulate(well.tvd[:end])), np.append(0.0, well.md[:end])
    around_pipe, around_collars = hole.capacity(hole.pipe), hole.capacity(hole.collar)

    def volume(start: Array, end: Array) -> Array:
        beside_collars = np.maximum(end - np.maximum(start, md - rules.collars_m), 0.0)
        return (end - start) * around_pipe - beside_collars * (around_pipe - around_collars)

    below = tvd - tvd[weak]
    height = np.maximum(limit - bottom + mud * below, 0.0) / (mud - rules.gas_density_sg)
    entering = volume(np.minimum(np.interp(tvd - height, *path), md), md)
    tail = np.clip(np.interp(tvd[weak] + height, *path), md[weak], md)
    risen = volume(md[weak], tail) * limit / bottom
    # Gas that is taller than the hole below the weak point is held to that height even so, as is the custom.
    return np.where(height <= np.maximum(below, 0.0), np.minimum(entering, risen), entering)
