"""The course of a training: its learning rate, its scores, and when it has stalled."""

import numpy as np

from mww_plugin.learning.cnn.design import LOSS_WEIGHTS
from mww_plugin.learning.scaling import ModelPart


class Epoch(ModelPart):
    """The three heads' losses, then the validation accuracy and the mean R2 of the two regressions."""

    training: tuple[float, float, float]
    validation: tuple[float, float, float]
    accuracy: float
    r2: float

    @property
    def validation_loss(self) -> float:
        """The heads' losses on the validation rows, weighted as in training."""
        return float(np.dot(self.validation, LOSS_WEIGHTS))


class Stall:
    """Training stops once accuracy, R2 and loss have all gone `patience` epochs without a new best."""

    def __init__(self, patience: int) -> None:
        self._patience, self._waited, self._best = patience, 0, np.full(3, -np.inf)

    def reached(self, epoch: Epoch) -> bool:
        """Takes in an epoch, and says whether accuracy, R2 and loss have all failed to improve for too long."""
        signals = np.array([epoch.accuracy, epoch.r2, -epoch.validation_loss])
        self._waited = 0 if (signals > self._best).any() else self._waited + 1
        self._best = np.maximum(self._best, signals)
        return self._waited >= self._patience


def cosine_with_restarts(time: float, first_cycle: int, growth: int) -> float:
    """The share of the full learning rate, `time` epochs in. Each cycle is `growth` times as long as the last."""
    cycle = first_cycle
    while time >= cycle:
        time, cycle = time - cycle, cycle * growth
    return float(1 + np.cos(np.pi * time / cycle)) / 2
