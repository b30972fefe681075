"""Telling a slowdown that overpressure causes from the usual errors of the matched sonic and of the seismic.

Each explanation is a depth at which an unforeseen overpressure sets in, or else that there is none. They are
weighed by how well they account for the misfit, so a small misfit moves nothing and a clear one is taken in full.
"""

from typing import NamedTuple

import numpy as np

from mww_plugin.physics.arrays import Array
from mww_plugin.prediction.local_evidence import Knots, condition

# Of a surprise in a well, before its seismic is seen. It is set high, since a miss costs more than a false alarm.
_CHANCE = 0.25
# The extra slowness of shale in a surprise, as ln: its mean, its standard deviation, and the metres that it lasts.
_USUAL_LAG, _LAG_DOUBT, _LAG_LENGTH = 0.1, 0.07, 5000.0
_SHALLOWEST, _ONSET_STEP, _RAMP = 300.0, 200.0, 400.0
_LAGS = np.linspace(0.0, 0.6, 61)


class Surprise(NamedTuple):
    """At each knot, as ln slowness: the shale's lag by pressure at P10, P50 and P90, and the error of the rock."""

    low: Array
    middle: Array
    high: Array
    rock_shift: Array


def weigh_surprise(knots: Knots, misfit: Array, *, rock: Array, noise: Array, blur: Array, soft: Array) -> Surprise:
    """`rock` and `noise` are the covariances of the matched sonic and of the seismic.

    `soft` is how far each knot's rock slows with pressure, as a share of what shale does.
    """
    from scipy.special import ndtr  # slow to load, and most blocks have no seismic

    response, others = blur * soft, noise + blur @ rock @ blur.T
    fading = _LAG_DOUBT**2 * knots.fading(_LAG_LENGTH)
    onsets = np.arange(_SHALLOWEST, max(knots.burial.max() - _RAMP / 4, _SHALLOWEST + 1), _ONSET_STEP)
    means, deviations, likelihoods = [], [], []
    for onset in onsets:
        ramp = np.clip((knots.burial - onset) / _RAMP, 0.0, 1.0)
        update = condition(np.outer(ramp, ramp) * fading, misfit - response @ (_USUAL_LAG * ramp), others, response)
        means.append(_USUAL_LAG * ramp + update.shift)
        deviations.append(np.sqrt(update.variance) + 1e-6)
        # Overpressure is the likelier the deeper the rock.
        likelihoods.append(update.likelihood + np.log(_CHANCE * onset**2 / np.sum(onsets**2)))
    likelihoods.append(condition(rock, misfit, noise, blur).likelihood + np.log(1 - _CHANCE))
    weights = np.exp(np.array(likelihoods) - max(likelihoods))
    weights /= weights.sum()
    scores = (_LAGS[:, None, None] + 1e-4 - np.array(means)) / np.array(deviations)
    at_most = np.einsum("k,lkn->nl", weights[:-1], ndtr(scores)) + weights[-1]
    low, middle, high = (np.array([np.interp(share, row, _LAGS) for row in at_most]) for share in (0.1, 0.5, 0.9))
    rest = condition(rock, misfit - response @ middle, noise, blur)
    return Surprise(low, middle, high, rest.shift)
