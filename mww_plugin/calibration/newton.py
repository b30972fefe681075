"""The most probable coefficients of a model, by Newton's method within bounds.

The calibration runs many small fits, whose curvature is cheap to state. On these `scipy.optimize` spends more time in
its own steps than in the model, and longer still in loading.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mww_plugin.physics.arrays import Array

_MOST_TRIALS = 60
_SETTLED = 1e-6  # the share of the cost under which a gain no longer counts


class Trial(NamedTuple):
    """The negative log of the posterior at some coefficients, its gradient, and a positive definite curvature."""

    cost: float
    slope: Array
    curvature: Array


def most_probable(
    try_at: Callable[[Array], Trial], start: Array, lowest: Array | float = -np.inf, highest: Array | float = np.inf
) -> tuple[Array, float]:
    """The coefficients of least cost, and that cost. Each step solves (curvature + damping) step = -slope.

    A step that gains nothing is tried again with more damping (Marquardt, 1963). A coefficient that is pressed against
    its bound stays there.
    """
    best = np.clip(start, lowest, highest)
    known, damping = try_at(best), 0.0
    for _ in range(_MOST_TRIALS):
        free = np.flatnonzero(np.where(known.slope > 0, best > lowest, best < highest))
        curvature, step = known.curvature[free[:, None], free], np.zeros(len(best))
        step[free] = np.linalg.solve(curvature + damping * np.diag(curvature.diagonal()), -known.slope[free])
        if -known.slope @ step <= _SETTLED * known.cost:
            break
        coefficients = np.clip(best + step, lowest, highest)
        trial = try_at(coefficients)
        if trial.cost < known.cost:
            best, known, damping = coefficients, trial, damping / 4
        else:
            damping = max(8 * damping, 1e-3)
    return best, known.cost
