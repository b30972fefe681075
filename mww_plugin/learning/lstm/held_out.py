"""What wells that a network never saw say of it: its errors, how much of it to use, and which inputs matter."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from mww_plugin.calibration import constants
from mww_plugin.calibration.weighting import posterior_mean
from mww_plugin.learning.lstm.member import Member
from mww_plugin.learning.lstm.model import Score
from mww_plugin.learning.lstm.samples import WellSamples
from mww_plugin.physics.arrays import Array

_SHARES = np.arange(11) / 10
_IMPORTANCE_ROWS, _IMPORTANCE_WELLS = 200, 200


@dataclass(frozen=True, eq=False)
class HeldOut:
    """A well, and the networks for one pressure that were trained without it."""

    well: WellSamples
    members: Sequence[Member]

    @cached_property
    def rows(self) -> Array:
        """Those with a record of that pressure."""
        return self.well.labelled(self.members[0].pressure)

    @cached_property
    def _network(self) -> Array:
        return np.mean([member.predict(self.well, self.rows) for member in self.members], axis=0)

    def error(self, share: float) -> float:
        """The mean miss in sg, with this share of the way from the physics to the network."""
        physics = self.well.physics[self.members[0].pressure][self.rows]
        return self._missed(physics + share * (self._network - physics))

    def score(self, share: float) -> Score:
        """The errors that the card keeps."""
        errors = {"physics": self.error(0), "network": self.error(1), "as_used": self.error(share)}
        errors["mean"] = self._missed(self.members[0].fit.label_mean)
        return Score(well=self.well.well, samples=len(self.rows), **{of: round(each, 5) for of, each in errors.items()})

    def _missed(self, answers: Array | float) -> float:
        return float(self.well.misses(self.members[0].pressure, answers, self.rows).mean())


def supported_share(trials: Sequence[HeldOut]) -> float:
    """The share with the greatest gain less one standard error of it between wells.

    A gain that comes from one well, or from chance, is thus not enough.
    """
    errors = _errors_by_well(trials)
    gains = errors.rsub(errors[0], axis=0)
    return float(_SHARES[np.argmax((gains.mean() - gains.sem()).fillna(0.0))])


def local_share(trials: Sequence[HeldOut], usual: float) -> float:
    """For a network from another block: its `usual` share, drawn towards the one that best predicts these wells."""
    errors = _errors_by_well(trials)
    if errors.empty or not usual:
        return usual
    prior = -0.5 * ((_SHARES - usual) / constants.SHARE_DOUBT) ** 2
    return float(posterior_mean(_SHARES, errors.mean().to_numpy(), constants.SAMPLES_PER_WELL * len(errors), prior))


def _errors_by_well(trials: Sequence[HeldOut]) -> pd.DataFrame:
    errors = np.reshape([trial.error(share) for trial in trials for share in _SHARES], (-1, len(_SHARES)))
    return pd.DataFrame(errors, [trial.well.parent_key for trial in trials]).groupby(level=0).mean()


def importance(trials: Sequence[HeldOut], seed: int) -> list[float]:
    """How much the mean error grows, in sg, when one input is drawn by lot from all the held-out wells."""
    generator, growth, trials = np.random.default_rng(seed), [], trials[:: len(trials) // _IMPORTANCE_WELLS + 1]
    pool = np.vstack([trial.well.inputs[trial.rows] for trial in trials])
    for trial in trials:
        well, member, rows = trial.well, trial.members[0], trial.rows[:: -(-len(trial.rows) // _IMPORTANCE_ROWS)]
        drawn = generator.choice(pool, len(well.inputs))
        cases = [np.where(np.arange(pool.shape[1]) == each, drawn, well.inputs) for each in range(-1, pool.shape[1])]
        answers = np.array([member.predict(replace(well, inputs=inputs), rows) for inputs in cases])
        errors = well.misses(member.pressure, answers, rows).mean(axis=1)
        growth.append(errors[1:] - errors[0])
    return np.average(growth, axis=0, weights=[len(trial.rows) for trial in trials]).round(6).tolist()
