"""From cells to the network's inputs, with what the training rows fixed: scaling, ranges and neighbours."""

from typing import Self

import numpy as np
from pydantic import model_validator

from mww_plugin.learning.cnn.design import Preset
from mww_plugin.learning.cnn.inputs import PARAMETERS, PLANES, SHAPE, levels_of, planes_of
from mww_plugin.learning.scaling import ModelPart
from mww_plugin.physics.arrays import Array

NEIGHBOURS = 5
_SLACK = 0.02  # as a share of the range, so that a round number just past the last sample is not flagged
_CHECKED_PLANES = 2  # the third only repeats the first, less the mud


class Encoding(ModelPart):
    """`mean` to `highest` run over the flattened planes. `unused` inputs are held at their mean.

    `neighbours` are some training rows, which fill in missing cells. `targets` holds the mean and the spread of the
    safety factor and of collapse.
    """

    preset: Preset
    mean: tuple[float, ...]
    spread: tuple[float, ...]
    lowest: tuple[float, ...]
    highest: tuple[float, ...]
    depths: tuple[float, float]
    unused: tuple[str, ...]
    neighbours: tuple[tuple[float, ...], ...]
    targets: tuple[tuple[float, float], tuple[float, float]]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        lengths = {len(each) for each in (self.mean, self.spread, self.lowest, self.highest)}
        if lengths != {len(PARAMETERS) * PLANES[self.preset]} or min(self.spread) <= 0:
            raise ValueError("its scaling is not that of its preset")
        if {len(row) for row in self.neighbours} != {len(PARAMETERS)} or not set(self.unused) <= set(PARAMETERS):
            raise ValueError("its inputs are not the twelve parameters")
        return self

    @property
    def used(self) -> Array:
        """Which of the twelve parameters the network was trained on."""
        return np.array([name not in self.unused for name in PARAMETERS])

    def inputs(self, cells: Array) -> tuple[Array, Array]:
        """The network's two inputs: the standardised 3 by 4 matrices, and the pressure levels."""
        gain = np.repeat(self.used, PLANES[self.preset]) / np.array(self.spread)
        scaled = ((planes_of(cells, self.preset) - self.mean) * gain).astype(np.float32)
        scaled[:, gain == 0] = 0.0
        return scaled.reshape(-1, *SHAPE, PLANES[self.preset]).copy(), levels_of(cells).astype(np.float32, "C")

    def outside(self, cells: Array, tvd: Array) -> Array:
        """For each row, whether its depth and each of its cells is outside the training range."""
        lowest, highest, planes = np.array(self.lowest), np.array(self.highest), planes_of(cells, self.preset)
        slack, (shallowest, deepest) = _SLACK * (highest - lowest) + 1e-9, self.depths
        beyond, count = (planes < lowest - slack) | (planes > highest + slack), PLANES[self.preset]
        by_cell = beyond.T.reshape(len(PARAMETERS), count, len(cells))[:, :_CHECKED_PLANES].any(axis=1)
        by_depth = (tvd < (1 - _SLACK) * shallowest) | (tvd > deepest + _SLACK * shallowest)
        return np.vstack([by_depth, by_cell & self.used[:, None]]).T

    def filled(self, cells: Array) -> Array:
        """Each missing cell takes the mean of the nearest training rows, as scikit-learn's KNNImputer does."""
        result = cells.copy("K")
        rows = np.flatnonzero(np.isnan(cells[:, self.used]).any(axis=1))
        if len(rows):
            known = np.array(self.neighbours)
            spread = np.maximum(known.std(axis=0), 1e-9)
            counts = np.isfinite(cells[rows]) & self.used
            own, theirs = np.where(counts, cells[rows] / spread, 0.0), known / spread
            distance = counts @ (theirs**2).T - 2 * own @ theirs.T  # less what is the same for every neighbour
            nearest = np.argpartition(distance, min(NEIGHBOURS, len(known)) - 1, axis=1)[:, :NEIGHBOURS]
            result[rows] = np.where(counts, cells[rows], known[nearest].mean(axis=1))
        return result
