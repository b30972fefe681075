"""The settings of the network and of its training."""

from dataclasses import dataclass, replace
from typing import Literal

Preset = Literal["default", "paper"]

LOSS_WEIGHTS = (1.0, 0.8, 0.8)  # class, safety factor, collapse
FEWEST_WELLS = 3  # to train, to validate and to test
HIGHEST_SAFETY_FACTOR = 5.0  # the factor has no upper bound where the wall carries no shear


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The defaults are the paper's, or the usual value where it gives none. Lengths are in epochs.

    `ramp` is how long the attention and the heads take to reach the backbone's learning rate. `normalising` is how
    long batch normalisation follows the batches. `bend` is where smooth L1 turns from square to linear.
    """

    preset: Preset = "paper"
    learning_rate: float = 0.001
    weight_decay: float = 0.01
    convolution_dropout: float = 0.1
    dense_dropout: float = 0.5
    bend: float = 1.0
    batch: int = 32
    most_batches: int = 200
    epochs: int = 150
    first_cycle: int = 10
    cycle_growth: int = 2
    ramp: int = 10
    normalising: int | None = None
    patience: int = 15
    averaged: int = 5


PAPER = Recipe()
# Generated cases are too many to overfit, and the noise of dropout and of batch statistics would blur a 0.03 sg margin.
GENERATED = Recipe(
    preset="default",
    learning_rate=0.003,
    convolution_dropout=0.0,
    dense_dropout=0.0,
    bend=0.01,
    batch=256,
    most_batches=700,
    epochs=42,
    first_cycle=2,
    cycle_growth=4,
    ramp=2,
    normalising=2,
    patience=32,
    averaged=2,
)
FINE_TUNING = replace(
    PAPER, preset="default", convolution_dropout=0.0, bend=0.01, batch=64, most_batches=60, epochs=70, normalising=0
)
