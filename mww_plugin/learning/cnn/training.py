"""From labelled rows to a scored model. Importing this loads TensorFlow."""

import numpy as np

from mww_plugin.common.progress import Progress, part_of, quiet
from mww_plugin.learning.cnn import baselines
from mww_plugin.learning.cnn.design import Recipe
from mww_plugin.learning.cnn.encoding import Encoding
from mww_plugin.learning.cnn.export import load_weights, to_onnx
from mww_plugin.learning.cnn.fitting import CnnTrainer, Examples, keras
from mww_plugin.learning.cnn.history import Epoch
from mww_plugin.learning.cnn.inputs import OPERATIONAL, cells_of
from mww_plugin.learning.cnn.labels import Labels, beyond_doubt, completed, physics_labels
from mww_plugin.learning.cnn.metrics import Guess, score
from mww_plugin.learning.cnn.model import CnnCard, CnnModel, Network
from mww_plugin.learning.cnn.network import build_network
from mww_plugin.learning.cnn.preparation import LabelledCases, Split, fit_encoding, imputed, rotations, split
from mww_plugin.physics.arrays import Array

_MOST_VALIDATED = 20_000
_AGREEMENT = 1e-3


def train(
    samples: LabelledCases, recipe: Recipe, *, start: Network | None, seed: int, progress: Progress = quiet
) -> CnnModel:
    """Goes on from `start`, if given. Every method is scored on the same held-out rows."""
    splits = rotations(samples, seed) if samples.origin == "block" else [split(samples, seed)]
    guesses = []
    for number, parts in enumerate(splits):
        step = part_of(progress, number / len(splits), (number + 1) / len(splits))
        fold = _Fold(samples, parts, recipe, start)
        network, history = fold.fit(seed, part_of(step, 0, 0.9))
        if len(parts.test):
            step(0.9, "Scoring the CNN and the baselines")
            guesses.append(fold.guesses(network, seed))
    tested = np.concatenate([each.test for each in splits])
    pooled = {
        method: Guess(*map(np.concatenate, zip(*(each[method] for each in guesses), strict=True)))
        for method in guesses[0]
    }
    if samples.chance is not None:
        chance = samples.chance[tested]
        pooled["blend"] = pooled["physics"]._replace(stability=(chance > 0.5).astype(int), risk=chance)

    def names(*rows: Array) -> tuple[str, ...]:
        return () if samples.wells is None else tuple(sorted(set(samples.wells[np.concatenate(rows)])))

    card = CnnCard(
        origin=samples.origin,
        seed=seed,
        encoding=network.encoding,
        wells=names(parts.training, parts.validation),
        held_out=names(tested),
        split=(len(parts.training), len(parts.validation), len(tested)),
        history=tuple(history),
        scores={method: score(samples.labels.take(tested), guess) for method, guess in pooled.items()},
    )
    return CnnModel(card, network)


class _Fold:
    def __init__(self, samples: LabelledCases, parts: Split, recipe: Recipe, start: Network | None) -> None:
        self._origin, self._parts, self._recipe, self._start = samples.origin, parts, recipe, start
        self._cells = imputed(cells_of(samples.cases, recipe.preset), parts.training)
        in_sg = recipe.preset == "default"
        self._gradients = self._cells if in_sg else imputed(cells_of(samples.cases), parts.training)
        generated = samples.origin == "generated"
        self._labels = samples.labels if generated else completed(samples.labels, physics_labels(self._gradients))
        self._encoding = fit_encoding(
            recipe.preset,
            self._cells[parts.training],
            samples.cases["tvd_m"][parts.training],
            self._labels.take(parts.training),
            start.encoding if start else None,
        )

    def fit(self, seed: int, progress: Progress) -> tuple[Network, list[Epoch]]:
        keras.utils.set_random_seed(seed)
        layers = build_network(self._recipe)
        training, encoding = self._examples(self._parts.training), self._encoding
        if self._start:
            load_weights(layers, self._start.onnx)
            reminders = _examples(encoding, *beyond_doubt(self._cells[self._parts.training], seed))
            training = Examples(*map(np.concatenate, zip(training, reminders, strict=True)))
        trainer = CnnTrainer(layers, self._recipe, seed)
        validation = self._examples(self._parts.validation[:: -(-len(self._parts.validation) // _MOST_VALIDATED)])
        history = trainer.fit(training, validation, progress)
        if self._origin == "generated":
            # It has learned that these mean nothing, so fine-tuning can start from there. No answer may turn on them.
            encoding = encoding.model_copy(update={"unused": OPERATIONAL})
        network = Network(encoding, to_onnx(layers))
        pairs = zip(network.outputs(*validation[:2]), trainer.predict(*validation[:2]), strict=True)
        if not all(np.allclose(*pair, rtol=_AGREEMENT, atol=_AGREEMENT) for pair in pairs):
            raise RuntimeError("the exported CNN differs from the trained one")
        return network, history

    def guesses(self, network: Network, seed: int) -> dict[str, Guess]:
        training, _, test = self._parts
        by_collapse = self._origin == "block"
        seen, unseen = (network.encoding.inputs(self._cells[rows])[0] for rows in (training, test))
        guesses = {
            "cnn": _network_guess(network, self._cells[test]),
            "mlp": baselines.mlp_guess(seen, self._labels.take(training), unseen, seed),
            "eaton": baselines.eaton_guess(self._gradients[test], by_collapse=by_collapse),
        }
        if self._origin != "generated":
            guesses["physics"] = baselines.physics_guess(self._gradients[test], by_collapse=by_collapse)
        if self._start:
            guesses["shipped"] = _network_guess(self._start, self._cells[test])
        return guesses

    def _examples(self, rows: Array) -> Examples:
        return _examples(self._encoding, self._cells[rows], self._labels.take(rows))


def _network_guess(network: Network, cells: Array) -> Guess:
    answers = network.answer(cells)
    chances = answers.probabilities
    return Guess(chances.argmax(axis=1), answers.safety_factor, answers.collapse, chances[:, 1:].sum(axis=1))


def _examples(encoding: Encoding, cells: Array, labels: Labels) -> Examples:
    limits = np.column_stack(labels[2:] if encoding.preset == "default" else [labels.collapse])
    safety_factor, limits = (
        ((values - mean) / spread).astype(np.float32)
        for values, (mean, spread) in zip((labels.safety_factor[:, None], limits), encoding.targets, strict=True)
    )
    return Examples(*encoding.inputs(cells), labels.stability.astype(np.int32), safety_factor, limits)
