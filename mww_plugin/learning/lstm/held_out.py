"""What wells that a network never saw say of it: its errors, how much of it to use, and which inputs matter."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from mww_plugin.learning.lstm.member import Member
from mww_plugin.learning.lstm.model import Score
from mww_plugin.learning.lstm.samples import WellSamples
from mww_plugin.physics.arrays import Array

_SHARES = np.arange(11) / 10
_IMPORTANCE_ROWS = 200


@dataclass(frozen=True, eq=False)
class HeldOut:
    """A well, and a network that was trained without it."""

    well: WellSamples
    member: Member

    @cached_property
    def _curves(self) -> tuple[Array, Array, Array]:
        rows, pressure = self.well.labelled, self.member.pressure
        return self.well.labels[pressure][rows], self.well.physics[pressure][rows], self.member.predict(self.well, rows)

    def error(self, share: float) -> float:
        """With this share of the way from the physics to the network."""
        labels, physics, network = self._curves
        return float(np.abs(physics + share * (network - physics) - labels).mean())

    def score(self, share: float) -> Score:
        labels = self._curves[0]
        return Score(
            well=self.well.well,
            samples=len(labels),
            physics=self.error(0),
            network=self.error(1),
            as_used=self.error(share),
            mean=float(np.abs(labels - self.member.fit.label_mean).mean()),
        )


def supported_share(trials: Sequence[HeldOut]) -> float:
    """The share with the greatest gain less one standard error of it between wells.

    A gain that comes from one well, or from chance, is thus not enough.
    """
    gains = pd.DataFrame([[trial.error(0) - trial.error(share) for share in _SHARES] for trial in trials])
    by_family = gains.groupby([trial.well.parent_key for trial in trials]).mean()
    return float(_SHARES[np.argmax(by_family.mean() - by_family.sem())])


def importance(trials: Sequence[HeldOut], seed: int) -> list[float]:
    """How much the mean error grows, in sg, when one input is taken from other depths of the same well."""
    generator, growth = np.random.default_rng(seed), []
    for trial in trials:
        well, labelled = trial.well, trial.well.labelled
        rows = labelled[:: -(-len(labelled) // _IMPORTANCE_ROWS)]
        shuffled, cases = generator.choice(labelled, len(well.inputs)), [well.inputs]
        for column in range(well.inputs.shape[1]):
            cases.append(well.inputs.copy())
            cases[-1][:, column] = well.inputs[shuffled, column]
        answers = np.array([trial.member.predict(replace(well, inputs=inputs), rows) for inputs in cases])
        errors = np.abs(answers - well.labels[trial.member.pressure][rows]).mean(axis=1)
        growth.append(errors[1:] - errors[0])
    return np.average(growth, axis=0, weights=[len(trial.well.labelled) for trial in trials]).tolist()
