"""A trained CNN, run by onnxruntime."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from pydantic import Field, model_validator

from mww_plugin.learning.cnn.design import HIGHEST_SAFETY_FACTOR
from mww_plugin.learning.cnn.encoding import Encoding
from mww_plugin.learning.cnn.history import Epoch
from mww_plugin.learning.cnn.inputs import PARAMETERS
from mww_plugin.learning.cnn.metrics import Scores
from mww_plugin.learning.saved import onnx_session
from mww_plugin.learning.scaling import ModelPart
from mww_plugin.physics.arrays import Array

Origin = Literal["generated", "table", "block"]
OUTPUTS = ("logits", "safety_factor", "limits", "attention")
_CHUNK = 256  # rows; the feature maps then stay in the processor's cache


class CnnCard(ModelPart):
    """How a model was made, and how it and the other methods scored on rows that it never saw.

    `split` counts the training, validation and test rows. `wells` is empty where the rows name none.
    `informed_by` gives the parent of every bore that shaped the inputs, with or without labelled rows.
    """

    origin: Origin
    seed: int
    encoding: Encoding
    wells: tuple[str, ...]
    held_out: tuple[str, ...]
    split: tuple[int, int, int]
    history: tuple[Epoch, ...]
    scores: dict[str, Scores]
    informed_by: dict[str, str] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _has_scores(self) -> "CnnCard":
        for method in ("cnn",) if self.origin == "generated" else ("cnn", "physics"):
            if method not in self.scores:
                raise ValueError(f"the scores lack {method}")
        return self


class Answers(NamedTuple):
    """For each case, the chance of each class, the safety factor, the collapse pressure in sg and the attention."""

    probabilities: Array
    safety_factor: Array
    collapse: Array
    attention: Array  # from 0 to 1, for each of the twelve cells


@dataclass(frozen=True, eq=False)
class Network:
    """A trained network as ONNX, with the encoding of its inputs."""

    encoding: Encoding
    onnx: bytes

    @cached_property
    def _session(self) -> Any:
        return onnx_session(self.onnx)

    def outputs(self, matrix: Array, levels: Array) -> list[Array]:
        """The raw outputs for encoded inputs, in the order of `OUTPUTS`."""
        chunks = [
            self._session.run(OUTPUTS, {"matrix": matrix[start:][:_CHUNK], "levels": levels[start:][:_CHUNK]})
            for start in range(0, len(matrix), _CHUNK)
        ]
        return [np.concatenate(each) for each in zip(*chunks, strict=True)]

    def answer(self, cells: Array) -> Answers:
        """For at least one row, with no used cell missing."""
        logits, safety_factor, limits, attention = self.outputs(*self.encoding.inputs(cells))
        odds = np.exp(logits - logits.max(axis=1, keepdims=True), dtype=float)
        factor, collapse = (
            mean + spread * values[:, 0].astype(float)
            for values, (mean, spread) in zip((safety_factor, limits), self.encoding.targets, strict=True)
        )
        return Answers(
            odds / odds.sum(axis=1, keepdims=True),
            factor.clip(0, HIGHEST_SAFETY_FACTOR),
            np.maximum(collapse, 0.0),
            attention.reshape(-1, len(PARAMETERS)),
        )


@dataclass(frozen=True, eq=False)
class CnnModel:
    """A network, with the card that says how it was trained and how it scored."""

    card: CnnCard
    network: Network
