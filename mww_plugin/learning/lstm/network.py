"""The network in Keras, and its training loop. Importing this loads TensorFlow."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from mww_plugin.learning.libraries import load_tensorflow
from mww_plugin.learning.lstm.design import LOOKBACK, Design
from mww_plugin.learning.lstm.samples import ROCK_TERMS
from mww_plugin.physics.arrays import Array

tensorflow, keras = load_tensorflow()

Examples = tuple[Array, Array, Array]  # sequences, the physics layer's terms, and targets


class PhysicsLayer(keras.layers.Layer):  # type: ignore[name-defined]
    """Equation 22: a1 Vsh + a2 Es + a3 nu + a4 St + a5 phi + a6 SH, on scaled terms.

    The weights start equal, so that their differences are learned and not drawn by lot.
    """

    def build(self, shape: tuple[int, ...]) -> None:
        self.shares = self.add_weight(shape=(shape[-1], 1), initializer=keras.initializers.Constant(1 / shape[-1]))

    def call(self, terms: Any) -> Any:
        return keras.ops.matmul(terms, self.shares)


def build_network(design: Design, channels: int, seed: int) -> Any:
    layers, first = keras.layers, keras.initializers
    seeds = np.random.default_rng(seed).integers(2**31, size=4).tolist()
    sequence, terms = keras.Input((LOOKBACK, channels)), keras.Input((len(ROCK_TERMS),))
    memory = layers.LSTM(
        design.lstm_units,
        unroll=True,
        kernel_initializer=first.GlorotUniform(seeds[0]),
        recurrent_initializer=first.Orthogonal(seed=seeds[1]),
        name="lstm",
    )(sequence)
    hidden = layers.Dense(
        design.dense_units,
        activation=design.activation,
        kernel_initializer=first.GlorotUniform(seeds[2]),
        kernel_regularizer=keras.regularizers.L1L2(design.l1, design.l2),
        name="dense",
    )(layers.Concatenate()([memory, PhysicsLayer(name="physics")(terms)]))
    # From zero, so that an untrained network corrects nothing.
    output = layers.Dense(1, activation="tanh", kernel_initializer="zeros", name="output")
    return keras.Model([sequence, terms], output(layers.Dropout(design.dropout, seed=seeds[3])(hidden)))


def squared_error(targets: Any, output: Any) -> Any:
    return keras.ops.mean((output[:, 0] - targets[:, 0]) ** 2)


def correction_error(targets: Any, output: Any) -> Any:
    """The absolute error that is left. `targets` holds the physics' miss, and its room down and up."""
    room = keras.ops.where(output[:, 0] < 0, targets[:, 1], targets[:, 2])
    return keras.ops.mean(keras.ops.abs(output[:, 0] * room - targets[:, 0]))


class LstmTrainer:
    """Compiling a step takes longer than training a small network, so one compiled network is reset and reused."""

    def __init__(self, design: Design, channels: int, loss: Callable[[Any, Any], Any]) -> None:
        self._design, self._channels, self._loss = design, channels, loss
        self.network = build_network(design, channels, 0)
        self._optimizer = keras.optimizers.Adam()
        self._optimizer.build(self.network.trainable_variables)
        self._fresh = [variable.numpy() for variable in self._optimizer.variables]
        self._step = tensorflow.function(self._learn, jit_compile=True, autograph=False)
        self._run = tensorflow.function(self.network, reduce_retracing=True, autograph=False)

    def fit(
        self, examples: Examples, check: Examples | None, seed: int, after_epoch: Callable[[int], None]
    ) -> list[tuple[float, float]]:
        """Given a check, returns each epoch's error on the examples and on it, without the penalties."""
        start = build_network(self._design, self._channels, seed).variables
        variables = [*self.network.variables, *self._optimizer.variables]
        for variable, value in zip(variables, [*start, *self._fresh], strict=True):
            variable.assign(value)
        random, count, batch = np.random.default_rng(seed), len(examples[0]), self._design.batch
        losses = []
        for epoch in range(self._design.epochs):
            # The last batch is filled up, because another size would be compiled anew.
            order = np.resize(random.permutation(count), (-(-count // batch), batch))
            error = np.mean([self._step(*(each[rows] for each in examples)).numpy() for rows in order])
            if check:
                losses.append((float(error), float(self._loss(check[2], self.predict(*check[:2])))))
            after_epoch(epoch + 1)
        return losses

    def predict(self, sequence: Array, terms: Array) -> Array:
        return self._run([sequence, terms]).numpy()

    def _learn(self, sequence: Any, terms: Any, targets: Any) -> Any:
        weights = self.network.trainable_variables
        with tensorflow.GradientTape() as tape:
            error = self._loss(targets, self.network([sequence, terms], training=True))
            penalised = error + sum(self.network.losses)
        self._optimizer.apply(tape.gradient(penalised, weights), weights)
        return error


trainer_for = lru_cache(maxsize=4)(LstmTrainer)
