"""Random cases from 500 to 9,000 m, in all three stress regimes and at any inclination, labelled by the physics."""

import numpy as np

from mww_plugin.learning.cnn.inputs import MUD, cells_of, subset
from mww_plugin.learning.cnn.labels import Labels, physics_labels, wall_limits, window_of
from mww_plugin.physics.arrays import Array
from mww_plugin.physics.overburden import GRAVITY

DEPTHS = (500.0, 9000.0)
_MUD_WEIGHTS = (0.8, 2.8)
_CLOSED_SHARE = 0.15  # rock with no window is unstable in any mud, and more of it would flatter the scores
_AROUND_WINDOW = 0.15
_STRAY_SHARE = 0.1


def generate(count: int, seed: int) -> tuple[dict[str, Array], Labels]:
    """Nine muds in ten lie in the window or within 0.15 sg of it, and the rest anywhere."""
    draws = np.random.default_rng(seed)
    drawn = _draw_rocks(draws, 2 * count + 100)
    cells = cells_of(drawn)
    collapse, breakdown = wall_limits(cells)
    lower, upper = window_of(cells, collapse, breakdown)
    closed = np.flatnonzero(lower > upper)[: int(count * _CLOSED_SHARE)]
    kept = draws.permutation(np.concatenate([closed, np.flatnonzero(lower <= upper)])[:count])

    cases, cells, (lightest, heaviest) = subset(drawn, kept), cells[kept], np.sort([lower[kept], upper[kept]], axis=0)
    mud = draws.uniform(lightest - _AROUND_WINDOW, heaviest + _AROUND_WINDOW)
    stray = (draws.random(count) < _STRAY_SHARE) | (mud < _MUD_WEIGHTS[0]) | (mud > _MUD_WEIGHTS[1])
    cases["mud_weight_sg"] = cells[:, MUD] = np.where(stray, draws.uniform(*_MUD_WEIGHTS, count), mud)
    return cases, physics_labels(cells, (collapse[kept], breakdown[kept]))


def _draw_rocks(draws: np.random.Generator, count: int) -> dict[str, Array]:
    def between(low: Array | float, high: Array | float, skew: float = 1.0) -> Array:
        return low + (high - low) * draws.random(count) ** skew

    def one_of(shares: tuple[float, ...], *choices: Array) -> Array:
        return np.choose(draws.choice(len(shares), count, p=shares), choices)

    tvd = between(*DEPTHS)
    sv = between(np.interp(tvd, (500, 5000), (1.15, 2.0)), 2.7)
    pore = one_of((0.35, 0.08, 0.57), between(0.95, 1.1), between(0.5, 1.0), between(1.0, 0.95 * sv, 1.2))
    # Horizontal over vertical effective stress: normal, strike-slip and reverse faulting, within what faults can hold.
    normal, slip, reverse = between(0.25, 1.0), between(0.35, 1.0), between(1.0, 2.0, 2)
    least, greatest = one_of(
        (0.4, 0.32, 0.28),
        np.array([normal, between(normal, 1.0, 1.5)]),
        np.array([slip, between(1.0, np.minimum(4 * slip, 3.0), 2)]),
        np.array([reverse, between(reverse, 3.0, 2.5)]),
    )
    mpa, effective = GRAVITY * tvd, sv - pore
    ucs = one_of((0.8, 0.2), mpa * effective * np.exp(between(np.log(0.12), np.log(6))), between(1.0, 250.0, 1.5))
    return {
        "tvd_m": tvd,
        "sv_mpa": mpa * sv,
        "shmax_mpa": mpa * (pore + greatest * effective),
        "shmin_mpa": mpa * (pore + least * effective),
        "ucs_mpa": np.minimum(ucs, between(200.0, 300.0)),
        "pore_mpa": mpa * pore,
        "salinity_mg_l": between(0.0, 300_000.0),
        "mud_weight_sg": np.ones(count),
        "yield_point_pa": between(1.0, 30.0),
        "friction_deg": one_of((0.8, 0.2), between(15.0, 45.0), between(5.0, 55.0)),
        "poisson": between(0.08, 0.49),
        "rop_m_h": between(0.5, 60.0),
        "inclination_deg": between(-12.0, 94.0).clip(0, 90),  # many holes are exactly vertical or horizontal
    }
