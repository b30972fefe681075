"""Telling a slowdown that overpressure causes from the usual errors of the matched sonic and of the seismic.

Each explanation is a shape of unforeseen overpressure, or else that the pressure lies in its pre-drill range. They are
weighed by how well they account for the misfit, so a small misfit moves little and a clear one is taken in full.
"""

from typing import NamedTuple

import numpy as np

from mww_plugin.calibration import constants
from mww_plugin.physics.arrays import Array, ramp
from mww_plugin.prediction.local_evidence import Knots, condition

_LAGS = np.linspace(0.0, 0.8, 161)  # on which the percentiles are looked up


class Expectation(NamedTuple):
    """At each knot, before the seismic is seen.

    `ratio` is the overpressure ratio and `doubt` its standard deviation. Shale slows by `lag_per_ratio`, as ln, for
    each unit of that ratio, and the rock there by the share `softness` of what shale does.
    """

    ratio: Array
    doubt: Array
    lag_per_ratio: Array
    softness: Array


class Surprise(NamedTuple):
    """At each knot, as ln slowness: the shale's lag by pressure at P10, P50 and P90, and the error of the rock."""

    low: Array
    middle: Array
    high: Array
    rock_shift: Array


def weigh_surprise(
    knots: Knots, misfit: Array, expected: Expectation, *, rock: Array, noise: Array, blur: Array
) -> Surprise:
    """misfit = blur (softness x lag + rock's error) + noise, where `rock` and `noise` are the last two's covariances.

    The lag is a mixture of Gaussian processes, one for each explanation. A pressure inside the pre-drill range slows
    the rock too. Seismic is too coarse to place it there, so outside a surprise it counts as noise.
    """
    from scipy.special import ndtr, softmax  # slow to load, and most blocks have no seismic

    response, others = blur * expected.softness, noise + blur @ rock @ blur.T
    in_range = knots.covariance(expected.doubt * expected.lag_per_ratio, constants.ERROR_LENGTH)
    means, deviations, likelihoods = [], [], []
    for shape, chance in _explanations(knots, np.maximum(expected.ratio - expected.doubt, 0.0)):
        lag = constants.SURPRISE_SIZE * shape * expected.lag_per_ratio
        error = knots.covariance(constants.SURPRISE_SPREAD * lag, constants.SURPRISE_LENGTH)
        error += np.outer(shape, shape) * in_range
        ordinary = response @ (np.outer(1 - shape, 1 - shape) * in_range) @ response.T
        update = condition(error, misfit - response @ lag, others + ordinary, response)
        means.append(lag + update.shift)
        deviations.append(np.sqrt(update.variance) + 1e-6)
        likelihoods.append(update.likelihood + np.log(chance + 1e-12))
    scores = (_LAGS[:, None, None] + 1e-4 - np.array(means)) / np.array(deviations)
    at_most = np.einsum("k,lkn->nl", softmax(likelihoods), ndtr(scores))
    low, middle, high = (np.array([np.interp(share, row, _LAGS) for row in at_most]) for share in (0.1, 0.5, 0.9))
    return Surprise(low, middle, high, condition(rock, misfit - response @ middle, noise, blur).shift)


def _explanations(knots: Knots, ratio: Array) -> list[tuple[Array, float]]:
    """Each shape of surprise, from 0 to 1 at each knot, with its chance before the seismic is seen.

    There is none; or a seal that the offsets show holds more here; or a new one lies at some depth. The greater the
    overpressure `ratio` that they leave in no doubt, the likelier is the second. The third is likelier deeper down.
    """
    length, chance = constants.SURPRISE_RAMP, constants.SURPRISE_CHANCE
    onsets = np.arange(length, max(knots.burial.max() - length / 4, length + 1), length / 2)
    known_seal = min(float(ratio.max()), 1.0)
    new_seals = (1 - known_seal) * onsets**2 / np.sum(onsets**2)
    return [
        (np.zeros(len(knots)), 1 - chance),
        (ratio / max(known_seal, 1e-6), chance * known_seal),
        *((ramp(knots.burial, top, top + length), chance * each) for top, each in zip(onsets, new_seals, strict=True)),
    ]
