"""A trained model: its networks, and the card that says what they rest on."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from pydantic import Field

from mww_plugin.learning.lstm.design import PRESET_METHODS, Design, Preset
from mww_plugin.learning.lstm.member import Losses, Member
from mww_plugin.learning.lstm.samples import STEP_INPUTS, WellSamples
from mww_plugin.learning.scaling import ModelPart, Scaling
from mww_plugin.physics.arrays import Array


class Score(ModelPart):
    """Mean absolute errors in sg on one held-out well. `mean` is that of predicting the training wells' mean."""

    well: str
    samples: int
    physics: float
    network: float
    as_used: float
    mean: float


class Draw(ModelPart):
    """One try of the random search. `error` is its held-out root mean square, in sg."""

    design: Design
    error: float


class PressureCard(ModelPart):
    """`share` is how much of the network's answer is used. `importance` is in sg, for each input."""

    design: Design
    share: float = Field(ge=0, le=1)
    scores: tuple[Score, ...] = ()
    importance: tuple[float, ...] = ()
    search: tuple[Draw, ...] = ()
    losses: tuple[Losses, ...] = ()

    def error(self, of: str) -> float:
        """One of a `Score`'s errors, over all the held-out wells."""
        return float(np.average([getattr(each, of) for each in self.scores], weights=[e.samples for e in self.scores]))


class LstmCard(ModelPart):
    """`wells` has every well that informed the training, each with the key of the bores that share its hole.

    `correlations` is Spearman's matrix of the inputs and then the pressures; None for one that never varies.
    `credit` says whose wells the shipped model was trained on.
    """

    preset: Preset
    seed: int
    wells: dict[str, str]
    inputs: tuple[str, ...]
    ranges: Scaling
    pressures: dict[str, PressureCard]
    correlations: tuple[tuple[float | None, ...], ...]
    credit: str = ""

    @property
    def method(self) -> str:
        """The one that uses this preset."""
        return PRESET_METHODS[self.preset]

    @property
    def along_well(self) -> bool:
        """Whether it runs along the well. The paper's preset reads logs, as did the default of version 0.1.0."""
        return self.inputs == STEP_INPUTS


@dataclass(frozen=True, eq=False)
class LstmModel:
    """A pressure's answer is the mean of its `members`."""

    card: LstmCard
    members: Mapping[str, tuple[Member, ...]]

    def predict(self, samples: WellSamples) -> dict[str, Array]:
        """Each pressure in sg, with only the share of the network's answer that held-out wells support."""
        rows, answers = np.arange(len(samples.inputs)), dict(samples.physics)
        for pressure, physics in samples.physics.items():
            if share := self.card.pressures[pressure].share:
                network = np.mean([member.predict(samples, rows) for member in self.members[pressure]], axis=0)
                answers[pressure] = physics + share * (network - physics)
        return answers

    def unfamiliar(self, samples: WellSamples) -> Array:
        """At each row, the name of the input that lies furthest outside its training range, if any does."""
        excess = self.card.ranges.excess(samples.inputs)
        return np.where(excess.max(axis=1) > 1e-9, np.array(self.card.inputs, object)[excess.argmax(axis=1)], "")
