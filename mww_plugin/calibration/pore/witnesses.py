"""The estimate of pore pressure or mud at a target from its offsets' values, with its range.

Each offset is a witness twice: at the same place in the same unit, and at the same burial. All values are in sg over
hydrostatic. Arrays have a row for each offset, and a column for each place in the target.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from mww_plugin.calibration import constants
from mww_plugin.calibration.weighting import Decay
from mww_plugin.physics.arrays import Array, ramp


class CarryModel(NamedTuple):
    """The parameters of the estimate. The defaults are in `constants`."""

    decay: Decay = Decay(
        constants.PRESSURE_DISTANCE,
        constants.PRESSURE_FALLOFF,
        constants.PRESSURE_BURIAL,
        1.0,
        constants.PRESSURE_AGE,
        constants.PRESSURE_OTHER_UNIT,
    )
    depth_share: float = constants.DEPTH_SHARE
    regional_share: float = constants.REGIONAL_SHARE


class RangeModel(NamedTuple):
    """The parameters of the range. `scale` is what a block's own blind errors make of the whole."""

    per_spread: float = constants.RANGE_PER_SPREAD
    per_stress: float = constants.RANGE_PER_STRESS
    per_burial: float = constants.RANGE_PER_BURIAL
    low_side: float = constants.RANGE_LOW_SIDE
    remoteness_power: float = constants.REMOTENESS_POWER
    scale: float = 1.0


class Estimate(NamedTuple):
    """`weights` are the shares of the witnesses through the tops and by burial. `value` is NaN with no witness."""

    value: Array
    weights: Array


@dataclass(frozen=True, eq=False, kw_only=True)
class Witnesses:
    """`values`, `noise` and `share` hold two such arrays: through the tops, and by burial.

    `noise` is a value's variance over that of a mud record, and `share` is 0 where there is no value, and under 1
    for bores that share hole. `deeper` is how far the unit lies deeper in the target, or 0.
    `like_seabed` falls from 1 as the water depths part. `barrier` is `sealing` with
    unknown faults taken as tight. `burial` and `stress`, the normal effective stress in sg, are the target's own.
    """

    values: Array
    noise: Array
    share: Array
    burial_difference: Array
    deeper: Array
    distance: Array
    other_unit: Array
    sealing: Array
    barrier: Array
    years: Array
    like_seabed: Array
    burial: Array
    stress: Array

    def estimate(self, model: CarryModel, depth_share: Array | None = None) -> Estimate:
        """m = (1 - k) sum(w v) / sum(w) + k mean(v by burial), with the weights of `Decay.weight`.

        The regional share k shrinks noisy witnesses towards their surroundings, and fades as they get exact.
        """
        share = model.depth_share if depth_share is None else np.clip(depth_share, 1e-9, 1 - 1e-9)
        # A copy by burial is never exact, however well it was measured.
        noise = np.array([self.noise[0], np.maximum(self.noise[1], 1.0)])
        local = self.share * model.decay.weight(self._variance(model.decay, self.sealing), noise, self.years)
        local[1] *= share / (1 - share)
        local = _shares(local)
        regional = self.share[1] * self.like_seabed / noise[1] / (1 + (constants.SEALED_VARIANCE - 1) * self.sealing)
        pull = model.regional_share * np.minimum((local * noise).sum(axis=(0, 1)), 1.0) * regional.max(axis=0)
        if depth_share is not None:
            pull = pull * np.minimum(share / model.depth_share, 1.0)
        weights = local * (1 - pull)
        weights[1] += pull * _shares(regional[None])[0]
        value = (weights * self.values).sum(axis=(0, 1))
        return Estimate(np.where(weights.any(axis=(0, 1)), value, np.nan), weights)

    def joint_variance(self, decay: Decay) -> Array:
        """R = 1 / sum(1 / G): under 1 among many near wells, and NaN with no witness. A fault can only raise it."""
        precision = (self.share / self._variance(decay, self.barrier)).max(axis=0).sum(axis=0)
        return 1 / np.where(precision > 0, precision, np.nan)

    def half_widths(self, estimate: Estimate, remoteness: Array, model: RangeModel) -> Array:
        """Down to the 10th percentile, and up to the 90th: h^2 = c^2 ((a s)^2 + (b S R^q)^2) + (d dz)^2.

        s is the witnesses' standard deviation, S the effective stress, and R their joint variance. The last term is
        for the high side only: rock that lies dz deeper than in its offsets may hold a pressure that they never met.
        """
        spread = (estimate.weights * (self.values - np.nan_to_num(estimate.value)) ** 2).sum(axis=(0, 1))
        # Young rock near the seabed has had no time to seal.
        sealed = ramp(self.burial, 0.0, 2 * constants.SPUD_MUD_BURIAL)
        unseen = model.per_stress * self.stress * sealed * remoteness**model.remoteness_power
        both = model.scale * np.sqrt(model.per_spread**2 * spread + unseen**2)
        deeper = (estimate.weights * self.deeper).sum(axis=(0, 1)) / 1000
        return np.array([model.low_side * both, np.hypot(both, model.per_burial * deeper * np.minimum(self.stress, 1))])

    def _variance(self, decay: Decay, sealing: Array) -> Array:
        other_unit = np.array([self.other_unit, np.zeros_like(self.other_unit)])
        return decay.variance(self.distance, self.burial_difference, other_unit, sealing)


def side_by_side(parts: Sequence[Witnesses]) -> Witnesses:
    """The places of several targets as one set. Those with fewer offsets get some that say nothing."""
    count = max(len(part.distance) for part in parts)

    def padded(values: Array, filler: float) -> Array:
        if values.ndim == 1 or values.shape[-2] == count:
            return values
        rest = np.full((*values.shape[:-2], count - values.shape[-2], values.shape[-1]), filler)
        return np.concatenate([values, rest], axis=-2)

    return Witnesses(
        **{
            name: np.concatenate([padded(getattr(part, name), float(name == "noise")) for part in parts], axis=-1)
            for name in (field.name for field in fields(Witnesses))
        }
    )


def _shares(weights: Array) -> Array:
    return np.asarray(weights / np.maximum(weights.sum(axis=(0, 1)), 1e-300))
