"""One trained network, run by onnxruntime."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mww_plugin.learning.lstm.design import STEPS
from mww_plugin.learning.lstm.samples import WellSamples, whole_well, windows
from mww_plugin.learning.saved import onnx_session
from mww_plugin.learning.scaling import ModelPart, Scaling
from mww_plugin.physics.arrays import Array

Losses = tuple[tuple[float, float], ...]  # each epoch's error on the training wells and on the held-out ones

_ROWS_AT_ONCE = 256  # so that the work stays in the processor's cache
_FADE = 0.1  # how far outside its training range, as a share of it, an input takes the correction to nothing


class Fit(ModelPart):
    """What a training left beside the weights. `label_range` is None for a network that corrects the physics."""

    held_out: tuple[str, ...]
    scaling: Scaling
    label_range: tuple[float, float] | None
    label_mean: float
    physics_weights: tuple[float, float, float, float, float, float]


@dataclass(frozen=True, eq=False)
class Member:
    """One pressure's network, as the bytes of an ONNX file."""

    pressure: str
    fit: Fit
    onnx: bytes
    losses: Losses = ()

    @cached_property
    def session(self) -> Any:
        """Started on first use."""
        return onnx_session(self.onnx)

    def output(self, sequence: Array, terms: Array) -> Array:
        """From -1 to 1."""
        return self.session.run(None, {"sequence": sequence, "terms": terms})[0].ravel().astype(float).clip(-1, 1)

    def run(self, inputs: Array, rows: Array) -> Array:
        """`output` at some rows of a well's inputs."""
        if self.session.get_inputs()[0].shape[1] == STEPS:
            return self.output(*whole_well(self.fit.scaling, inputs))[rows]
        scaled = self.fit.scaling.apply(inputs).astype(np.float32)
        parts = np.array_split(rows, len(rows) // _ROWS_AT_ONCE + 1)
        return np.concatenate([self.output(*windows(scaled, part)) for part in parts])

    def predict(self, samples: WellSamples, rows: Array) -> Array:
        """The pressure at these rows, in sg, with the whole of any correction."""
        output = self.run(samples.inputs, rows)
        if self.fit.label_range:
            return np.interp(output, (-1, 1), self.fit.label_range)
        familiar = np.maximum(1 - self.fit.scaling.excess(samples.inputs[rows]).max(axis=1) / _FADE, 0.0)
        down, up = samples.room[self.pressure][rows].T
        return samples.physics[self.pressure][rows] + familiar * output * np.where(output < 0, down, up)
