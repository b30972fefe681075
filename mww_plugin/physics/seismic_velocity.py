"""Interval velocities from travel times. Depths are in metres, times are two-way in seconds, velocities in m/s."""

from typing import NamedTuple

import numpy as np

from mww_plugin.physics.arrays import Array

WATER_VELOCITY = 1480.0
SLOWEST, FASTEST = 1200.0, 7500.0
_CLOSE_LEVELS = 40.0
_WANTED_PRECISION = 0.025
_SHORTEST, _LONGEST = 0.02, 0.15  # the times over which close levels are combined
_SHORTEST_DIX = 0.06


class VelocityLayers(NamedTuple):
    """`depth` and `time` at each boundary, from the top down."""

    depth: Array
    time: Array

    @property
    def velocity(self) -> Array:
        """Each layer's interval velocity in m/s: twice its thickness over the two-way time across it."""
        return np.asarray(2 * np.diff(self.depth) / np.maximum(np.diff(self.time), 1e-9))

    def below_sea(self, water_depth: float) -> "VelocityLayers":
        """A layer that starts in the water keeps the velocity of its rock alone, if that is a third of it."""
        first = int(np.searchsorted(self.depth, water_depth))
        if not 0 < first < len(self.depth):
            return VelocityLayers(self.depth[first:], self.time[first:])
        water, rock = water_depth - self.depth[first - 1], self.depth[first] - water_depth
        if rock < water / 2:
            return VelocityLayers(self.depth[first:], self.time[first:])
        seabed = self.time[first - 1] + 2 * water / WATER_VELOCITY
        return VelocityLayers(np.append(water_depth, self.depth[first:]), np.append(seabed, self.time[first:]))

    def at(self, depth: Array) -> Array:
        """NaN outside the layers, and in those that no rock could have."""
        velocity = np.where((self.velocity >= SLOWEST) & (self.velocity <= FASTEST), self.velocity, np.nan)
        return np.asarray(np.r_[np.nan, velocity, np.nan][np.searchsorted(self.depth, depth, side="right")])


def checkshot_layers(depth: Array, time: Array) -> tuple[VelocityLayers, Array]:
    """And the depths of the levels that were mispicked. `depth` is vertical and rises strictly.

    A picking error of 1 ms is a tenth of the time across 15 m of rock. So close levels are combined until the scatter
    of their times leaves a velocity good to about 2.5%, and the layers' times are fitted to all of them.
    """
    from scipy.interpolate import make_lsq_spline

    kept = np.arange(len(depth))
    scatter = _scatter(depth, time)
    while len(kept) > 3:
        excess = _excess(depth[kept], time[kept], scatter)
        worst = (excess > 0) & (excess >= np.r_[excess[1:], 0]) & (excess > np.r_[0, excess[:-1]])
        if not worst.any():
            break
        kept = kept[~worst]
    mispicked, depth, time = np.delete(depth, kept), depth[kept], time[kept]
    span = np.clip(np.sqrt(2) * scatter / _WANTED_PRECISION, _SHORTEST, _LONGEST)
    knots = depth[_spaced(time, float(span))]
    fitted = make_lsq_spline(depth, time, np.r_[knots[0], knots, knots[-1]], k=1)
    return VelocityLayers(knots, fitted(knots)), mispicked


def dix_layers(time: Array, rms: Array) -> tuple[VelocityLayers, list[tuple[float, float]]]:
    """From the datum down (Dix, 1955), and the times between which the equation gave no possible velocity.

    v^2 = (V2^2 t2 - V1^2 t1) / (t2 - t1). Either pick of an impossible interval may be wrong, so both are left out:
    keeping the faster would make the next interval slow, which reads as overpressure. `time` rises from above zero.
    """
    time, rms = np.append(0.0, time), np.append(0.0, rms)
    kept = _spaced(time, _SHORTEST_DIX)
    impossible: list[tuple[float, float]] = []
    while True:
        squares = np.diff(rms[kept] ** 2 * time[kept]) / np.diff(time[kept])
        bad = np.flatnonzero((squares < SLOWEST**2) | (squares > FASTEST**2))
        if not len(bad):
            depth = np.cumsum(np.append(0.0, np.sqrt(squares) * np.diff(time[kept]) / 2))
            return VelocityLayers(depth, time[kept]), impossible
        impossible += [(float(time[kept[each]]), float(time[kept[each + 1]])) for each in bad]
        kept = np.delete(kept, np.setdiff1d(np.union1d(bad, bad + 1), 0))


def interval_layers(time: Array, velocity: Array) -> VelocityLayers:
    """From interval velocities, each of which holds from the time before it. `time` rises from above zero."""
    time = np.append(0.0, time)
    return VelocityLayers(np.cumsum(np.append(0.0, velocity * np.diff(time) / 2)), time)


def between_locations(offsets: Array, values: Array) -> Array:
    """The value at each point from its nearest locations, nearest first: a weighted plane, kept within their range.

    `offsets[point, location]` is x and y from the point. A NaN is left out, but gives NaN if it is the nearest.
    """
    known, distance = np.isfinite(values), np.linalg.norm(offsets, axis=2)
    scale = distance.max(axis=1, keepdims=True) + 1e-6
    weights = known / ((distance / scale) ** 2 + 1e-6) + 1e-12
    design = np.dstack([np.ones_like(distance), offsets / scale[..., None]])
    # The damping of the slopes decides where the locations lie in one line.
    normal = np.einsum("pl,pli,plj->pij", weights, design, design) + np.diag([0.0, 1e-3, 1e-3])
    plane = np.linalg.solve(normal, np.einsum("pl,pli,pl->pi", weights, design, np.nan_to_num(values))[..., None])
    within = np.clip(plane[:, 0, 0], np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1))
    return np.where(known[:, 0], within, np.nan)


def _off_line(depth: Array, time: Array) -> tuple[Array, Array]:
    """How late each inner level is on the line between its neighbours, and its share of the way between them."""
    share = (depth[1:-1] - depth[:-2]) / (depth[2:] - depth[:-2])
    return time[1:-1] - time[:-2] - share * (time[2:] - time[:-2]), share


def _scatter(depth: Array, time: Array) -> float:
    """The picking error. Between distant levels it cannot be told from the rock, and matters little."""
    close = depth[2:] - depth[:-2] < 2 * _CLOSE_LEVELS
    if close.sum() < 5:
        return 0.0
    off = np.abs(_off_line(depth, time)[0][close])
    # Times that are rounded to whole ms have a median of zero.
    return float(off[off <= np.quantile(off, 0.9)].mean() / 0.8)


def _excess(depth: Array, time: Array, scatter: float) -> Array:
    """By how much each level is further off that line than a threefold change of velocity could put it."""
    off, share = _off_line(depth, time)
    allowed = 2 * share * (1 - share) / (1 + 2 * np.where(off > 0, share, 1 - share)) * np.abs(time[2:] - time[:-2])
    return np.r_[0.0, np.abs(off) - allowed - 4 * scatter - 1e-3, 0.0]


def _spaced(time: Array, span: float) -> Array:
    """The first, the last, and as many others as are `span` apart."""
    chosen = [0]
    for place in range(1, len(time) - 1):
        if time[place] - time[chosen[-1]] >= span - 1e-9 and time[-1] - time[place] >= span - 1e-9:
            chosen.append(place)
    return np.array([*chosen, len(time) - 1])
