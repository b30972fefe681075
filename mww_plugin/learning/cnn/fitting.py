"""The training recipe. Importing this loads TensorFlow."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from mww_plugin.common.progress import Progress
from mww_plugin.learning.cnn.design import LOSS_WEIGHTS, Recipe
from mww_plugin.learning.cnn.history import Epoch, Stall, cosine_with_restarts
from mww_plugin.learning.cnn.network import BACKBONE
from mww_plugin.learning.libraries import load_tensorflow
from mww_plugin.physics.arrays import Array

tensorflow, keras = load_tensorflow()

_FOCUS = 2.0
_FIRST_INTENSITY = 0.1
_AVERAGING_RATE = 0.01  # as a share of the first learning rate
_CHUNK = 2048


class Examples(NamedTuple):
    """The network's two inputs, then what its three heads should give."""

    matrix: Array
    levels: Array
    stability: Array
    safety_factor: Array
    limits: Array


def focal_loss(classes: Any, logits: Any) -> Any:
    """Cross-entropy that fades for the cases already called right, which leaves the rare classes their say."""
    surprise = keras.ops.sparse_categorical_crossentropy(classes, logits, from_logits=True)
    return keras.ops.mean((1 - keras.ops.exp(-surprise)) ** _FOCUS * surprise)


def smooth_l1_loss(wanted: Any, given: Any, bend: float) -> Any:
    """The CNN paper's regression loss: miss^2 / (2 bend) up to `bend`, and miss - bend / 2 beyond."""
    miss = keras.ops.abs(wanted - given)
    return keras.ops.mean(keras.ops.sum(keras.ops.where(miss < bend, miss**2 / (2 * bend), miss - bend / 2), axis=1))


class CnnTrainer:
    """Trains a Keras network by a recipe, with its backbone and its heads at their own learning rates."""

    def __init__(self, network: Any, recipe: Recipe, seed: int) -> None:
        self._network, self._recipe, self._random = network, recipe, np.random.default_rng(seed)
        weights = network.trainable_variables
        # Adam undoes any scaling of a gradient, so the backbone and the rest each need an optimizer to differ in pace.
        self._groups = [[each for each in weights if each.path.startswith(BACKBONE) == side] for side in (True, False)]
        self._optimizers = [keras.optimizers.AdamW(weight_decay=recipe.weight_decay) for _ in self._groups]
        for optimizer, group in zip(self._optimizers, self._groups, strict=True):
            optimizer.build(group)
        self._run = tensorflow.function(network, reduce_retracing=True, autograph=False)
        self._step = self._compiled()

    def fit(self, training: Examples, validation: Examples, progress: Progress) -> list[Epoch]:
        """Leaves the network at the average of a few more epochs from its best one."""
        recipe, history, stall = self._recipe, [], Stall(self._recipe.patience)
        best, least_loss = self._network.get_weights(), np.inf
        for epoch in range(recipe.epochs):
            progress(epoch / (recipe.epochs + recipe.averaged), f"Training the CNN, epoch {epoch + 1}")
            if epoch == recipe.normalising:
                self._hold_normalisation()
            history.append(self._scored(self._epoch(training, epoch), validation))
            if history[-1].validation_loss < least_loss:
                best, least_loss = self._network.get_weights(), history[-1].validation_loss
            if stall.reached(history[-1]):
                break
        self._network.set_weights(best)
        snapshots = []
        for _ in range(recipe.averaged):
            progress(recipe.epochs / (recipe.epochs + recipe.averaged), "Averaging the weights")
            self._epoch(training, None)
            snapshots.append(self._network.get_weights())
        self._network.set_weights([np.mean(each, axis=0) for each in zip(*snapshots, strict=True)])
        return history

    def predict(self, matrix: Array, levels: Array) -> list[Array]:
        """Each of the network's outputs, worked out a chunk of rows at a time."""
        chunks = [
            self._run([matrix[start : start + _CHUNK], levels[start : start + _CHUNK]])
            for start in range(0, len(matrix), _CHUNK)
        ]
        return [np.concatenate(each) for each in zip(*chunks, strict=True)]

    def _epoch(self, training: Examples, epoch: int | None) -> Array:
        """The three mean losses. Without a number it is an epoch of averaging, at a low and steady rate."""
        recipe, count = self._recipe, len(training.matrix)
        batches = min(-(-count // recipe.batch), recipe.most_batches)
        # The last batch is filled up, because another size would be compiled anew.
        order = np.resize(self._random.permutation(count), (batches, recipe.batch))
        losses = []
        for number, rows in enumerate(order):
            rate, intensity = _AVERAGING_RATE, 1.0
            if epoch is not None:
                time = epoch + number / batches
                rate = cosine_with_restarts(time, recipe.first_cycle, recipe.cycle_growth)
                intensity = float(np.interp(time, (0, recipe.ramp), (_FIRST_INTENSITY, 1.0)))
            rates = np.array([rate, rate * intensity], np.float32) * np.float32(recipe.learning_rate)
            losses.append(self._step(rates, *(each[rows] for each in training)).numpy())
        return np.mean(losses, axis=0)

    def _scored(self, training_losses: Array, validation: Examples) -> Epoch:
        logits, safety_factor, limits, _ = outputs = self.predict(validation.matrix, validation.levels)
        pairs = ((validation.safety_factor, safety_factor), (validation.limits, limits))
        unexplained = [np.mean((wanted - given)[:, 0] ** 2) / max(wanted[:, 0].var(), 1e-9) for wanted, given in pairs]
        return Epoch(
            training=training_losses.tolist(),
            validation=self._losses(validation, outputs).numpy().tolist(),
            accuracy=float(np.mean(logits.argmax(axis=1) == validation.stability)),
            r2=float(1 - np.mean(unexplained)),
        )

    def _losses(self, wanted: Examples, outputs: Sequence[Any]) -> Any:
        return keras.ops.stack(
            [
                focal_loss(wanted.stability, outputs[0]),
                smooth_l1_loss(wanted.safety_factor, outputs[1], self._recipe.bend),
                smooth_l1_loss(wanted.limits, outputs[2], self._recipe.bend),
            ]
        )

    def _hold_normalisation(self) -> None:
        for layer in self._network.layers:
            if isinstance(layer, keras.layers.BatchNormalization):
                layer.trainable = False
        self._step = self._compiled()

    def _compiled(self) -> Any:
        def learn(rates: Any, *batch: Any) -> Any:
            with tensorflow.GradientTape() as tape:
                losses = self._losses(Examples(*batch), self._network(list(batch[:2]), training=True))
                total = keras.ops.sum(losses * LOSS_WEIGHTS)
            watched = [[each.value for each in group] for group in self._groups]
            gradients = tape.gradient(total, watched, unconnected_gradients="zero")
            for number, (optimizer, group) in enumerate(zip(self._optimizers, self._groups, strict=True)):
                optimizer.learning_rate.assign(rates[number])
                optimizer.apply(gradients[number], group)
            return losses

        return tensorflow.function(learn, autograph=False)
