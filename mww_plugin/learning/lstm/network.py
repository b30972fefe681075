"""The network in Keras, and its training loop. Importing this loads TensorFlow."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np

from mww_plugin.calibration import constants
from mww_plugin.learning.libraries import load_tensorflow
from mww_plugin.learning.lstm.design import CURVES, LOOKBACK, STEPS, Design, Preset
from mww_plugin.learning.lstm.samples import ROCK_TERMS
from mww_plugin.physics.arrays import Array

tensorflow, keras = load_tensorflow()

Examples = tuple[Array, Array, Array]  # sequences, the physics layer's terms, and targets


class PhysicsLayer(keras.layers.Layer):  # type: ignore[name-defined]
    """Equation 22: a1 Vsh + a2 Es + a3 nu + a4 St + a5 phi + a6 SH, on scaled terms. The default preset has its own.

    The weights start equal, so that their differences are learned and not drawn by lot.
    """

    def __init__(self, outputs: int) -> None:
        super().__init__(name="physics")
        terms = len(ROCK_TERMS)
        self.shares = self.add_weight(shape=(terms, outputs), initializer=keras.initializers.Constant(1 / terms))

    def call(self, terms: Any) -> Any:
        """The weighted sum of the terms, for each output."""
        return keras.ops.matmul(terms, self.shares)


def build_network(preset: Preset, design: Design, channels: int, seed: int) -> Any:
    """The paper's answers for the last of a few metres. Ours reads a well down and up, and answers for each step."""
    layers, first, ours = keras.layers, keras.initializers, preset == "default"
    seeds = np.random.default_rng(seed).integers(2**31, size=4).tolist()
    sequence = keras.Input((STEPS if ours else LOOKBACK, channels))
    terms, outputs = keras.Input((STEPS, len(ROCK_TERMS)) if ours else (len(ROCK_TERMS),)), len(CURVES) if ours else 1
    lstm = layers.LSTM(
        design.lstm_units,
        unroll=not ours,
        return_sequences=ours,
        kernel_initializer=first.GlorotUniform(seeds[0]),
        recurrent_initializer=first.Orthogonal(seed=seeds[1]),
        name="lstm",
    )
    memory = (layers.Bidirectional(lstm, name="lstm") if ours else lstm)(sequence)
    hidden = layers.Dense(
        design.dense_units,
        activation=design.activation,
        kernel_initializer=first.GlorotUniform(seeds[2]),
        kernel_regularizer=keras.regularizers.L1L2(design.l1, design.l2),
        name="dense",
    )(layers.Concatenate()([memory, PhysicsLayer(outputs)(terms)]))
    # From zero, so that an untrained network corrects nothing.
    output = layers.Dense(outputs, activation="tanh", kernel_initializer="zeros", name="output")
    return keras.Model([sequence, terms], output(layers.Dropout(design.dropout, seed=seeds[3])(hidden)))


def squared_error(targets: Any, output: Any) -> Any:
    """The paper's loss."""
    return keras.ops.mean((output - targets) ** 2, axis=0)


def miss_and_disorder(targets: Any, output: Any) -> Any:
    """For each curve, the distance from its records, and how far it passes the curve above it. In sg for each record.

    The last axis of `targets` holds the physics, its room, the least and the most that the records allow, and the
    overburden, over hydrostatic and NaN where unknown.
    The order is hydrostatic <= pore <= mud <= leak-off, pore <= overburden.
    """
    ops = keras.ops
    physics, room, least, most, overburden = ops.unstack(targets, axis=-1)
    curves = ops.nan_to_num(physics) + room * output

    def over(lower: Any, upper: Any, known: Any) -> Any:
        return ops.sum(ops.relu(ops.where(ops.isnan(known), 0.0, lower - upper)), axis=(0, 1))

    missed = over(least, curves, physics + least) + over(curves, most, physics + least)
    above = ops.concatenate([curves[..., 1:], curves[..., -1:]], axis=-1)
    crossed = over(curves, above, physics + ops.roll(physics, -1, axis=-1))
    impossible = over(0.0, curves, physics) + over(curves, overburden, physics + overburden)
    records = ops.maximum(ops.sum(ops.cast(ops.isfinite(physics + least), "float32")) / len(CURVES), 1.0)
    return (missed + constants.ORDER_PENALTY * (crossed + impossible)) / records


class LstmTrainer:
    """Compiling a step takes longer than training a small network, so one compiled network is reset and reused."""

    def __init__(self, preset: Preset, design: Design, channels: int) -> None:
        self._design, self._build = design, partial(build_network, preset, design, channels)
        self._loss = squared_error if preset == "paper" else miss_and_disorder
        self.network = self._build(0)
        self._optimizer = keras.optimizers.Adam()
        self._optimizer.build(self.network.trainable_variables)
        self._fresh = [variable.numpy() for variable in self._optimizer.variables]
        self._step = tensorflow.function(self._learn, jit_compile=True, autograph=False)
        self._run = tensorflow.function(self.network, reduce_retracing=True, autograph=False)

    def fit(self, examples: Examples, check: Examples | None, seed: int, after_epoch: Callable[[int], None]) -> Array:
        """Each epoch's loss on the examples and on the `check`, if any, for each output. Without L1 and L2."""
        start = self._build(seed).variables
        variables = [*self.network.variables, *self._optimizer.variables]
        for variable, value in zip(variables, [*start, *self._fresh], strict=True):
            variable.assign(value)
        random, count, batch = np.random.default_rng(seed), len(examples[0]), self._design.batch
        losses = []
        for epoch in range(self._design.epochs):
            # The last batch is filled up, because another size would be compiled anew.
            order = np.resize(random.permutation(count), (-(-count // batch), batch))
            error = np.mean([self._step(*(each[rows] for each in examples)).numpy() for rows in order], axis=0)
            if check:
                losses.append((error, self._loss(check[2], self.predict(*check[:2]))))
            after_epoch(epoch + 1)
        return np.array(losses)

    def predict(self, sequence: Array, terms: Array) -> Array:
        """The network's outputs, from -1 to 1, without dropout."""
        return self._run([sequence, terms]).numpy()

    def _learn(self, sequence: Any, terms: Any, targets: Any) -> Any:
        weights = self.network.trainable_variables
        with tensorflow.GradientTape() as tape:
            error = self._loss(targets, self.network([sequence, terms], training=True))
            penalised = keras.ops.sum(error) + sum(self.network.losses)
        self._optimizer.apply(tape.gradient(penalised, weights), weights)
        return error


trainer_for = lru_cache(maxsize=4)(LstmTrainer)
