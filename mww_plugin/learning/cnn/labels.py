"""What the physics says of twelve parameters.

They hold no azimuth, so each limit is taken at its worst one. The criterion is Mohr-Coulomb, with no breakout
tolerated, no tensile strength and the default margins.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mww_plugin.block.settings import Parameters
from mww_plugin.learning.cnn.design import HIGHEST_SAFETY_FACTOR
from mww_plugin.learning.cnn.inputs import FRICTION, INCLINATION, MUD, POISSON, PORE, SHMAX, SHMIN, SV, UCS
from mww_plugin.physics.arrays import Array, first_known
from mww_plugin.physics.wall import Wall
from mww_plugin.physics.window import exceeds

_AZIMUTHS = np.arange(0.0, 91.0, 15.0)
_ANGLES = 48
_BEYOND_DOUBT = (0.1, 0.6)  # sg under the pore pressure, or over the least stress
_FAR = 0.3  # sg beyond the window, where a limit no longer matters


class Labels(NamedTuple):
    """`stability` indexes the classes. The last two only steer the default network's training. NaN is unknown."""

    stability: Array
    safety_factor: Array
    collapse: Array
    breakdown: Array
    upper_shear: Array

    def take(self, rows: Array | slice) -> "Labels":
        """The labels of these rows."""
        return Labels(*(each[rows] for each in self))


def wall_limits(cells: Array) -> tuple[Array, Array]:
    """Collapse and breakdown, in sg like the cells: the wall's equations hold in any unit of stress."""
    walls = _walls(cells)
    return (
        np.max([wall.collapse_pressure() for wall in walls], axis=0),
        np.min([wall.breakdown_pressure() for wall in walls], axis=0),
    )


def matching_strength(cells: Array, collapse: Array) -> Array:
    """The UCS that would give these cells this collapse pressure, both in sg."""
    return np.asarray(np.max([wall.needed_ucs(collapse) for wall in _walls(cells)], axis=0).clip(0))


def window_of(cells: Array, collapse: Array, breakdown: Array) -> tuple[Array, Array]:
    """The lower bound, max(pore, collapse), and the upper bound, min(Sv, Sh, breakdown), in sg."""
    return np.maximum(cells[:, PORE], collapse), np.minimum(cells[:, [SV, SHMIN]].min(axis=1), breakdown)


def _class_in_window(mud: Array, lower: Array, upper: Array, upper_shear: Array) -> Array:
    usual = Parameters()
    outside = exceeds(lower, mud) | exceeds(mud, upper)
    near = exceeds(lower + usual.lower_margin_sg, mud) | exceeds(mud, upper - usual.upper_margin_sg)
    return np.select([outside, near | exceeds(mud, upper_shear)], [2, 1], 0)


def physics_labels(cells: Array, limits: tuple[Array, Array] | None = None) -> Labels:
    """`limits` are collapse and breakdown, if they are already solved."""
    collapse, breakdown = limits or wall_limits(cells)
    # Where no weight is free of shear, that limit has closed on the collapse pressure.
    upper_shear = np.fmax(np.min([wall.upper_shear_pressure() for wall in _walls(cells)], axis=0), collapse)
    safety_factor = np.min([wall.safety_factor(cells[:, MUD]) for wall in _walls(cells)], axis=0)
    reach = cells[:, PORE] - _FAR, cells[:, [SV, SHMIN]].min(axis=1) + _FAR
    return Labels(
        _class_in_window(cells[:, MUD], *window_of(cells, collapse, breakdown), upper_shear),
        safety_factor.clip(0, HIGHEST_SAFETY_FACTOR),
        collapse,
        breakdown.clip(*reach),
        upper_shear.clip(*reach),
    )


def completed(observed: Labels, physics: Labels) -> Labels:
    """A head with nothing to learn from would drift as the layers under it change, so the physics holds it."""
    return Labels(observed.stability, *map(first_known, observed[1:], physics[1:]))


def beyond_doubt(cells: Array, seed: int) -> tuple[Array, Labels]:
    """Some of these rocks in mud that is far too light or too heavy.

    Wells are seldom drilled so, and a network tuned on them alone would forget that it fails.
    """
    draws = np.random.default_rng(seed)
    chosen = cells[draws.choice(len(cells), len(cells) // 5)]
    gap, light = draws.uniform(*_BEYOND_DOUBT, len(chosen)), draws.random(len(chosen)) < 0.5
    chosen[:, MUD] = np.where(light, chosen[:, PORE] - gap, chosen[:, [SV, SHMIN]].min(axis=1) + gap).clip(0.1)
    return chosen, physics_labels(chosen)


def _walls(cells: Array) -> list[Wall]:
    wall = Wall(
        sv=cells[:, SV],
        shmax=cells[:, SHMAX],
        shmin=cells[:, SHMIN],
        pore=cells[:, PORE],
        poisson=cells[:, POISSON],
        ucs=cells[:, UCS],
        friction=cells[:, FRICTION],
        inclination=cells[:, INCLINATION],
        angles=_ANGLES,
    )
    return [replace(wall, azimuth=azimuth) for azimuth in _AZIMUTHS]
