"""The paper's metrics, and how well a method ranks troubled hole above stable hole."""

from typing import NamedTuple

import numpy as np

from mww_plugin.learning.cnn.design import LOSS_WEIGHTS
from mww_plugin.learning.cnn.inputs import CLASSES
from mww_plugin.learning.cnn.labels import Labels
from mww_plugin.learning.scaling import ModelPart
from mww_plugin.physics.arrays import Array

LEAST_SKILL = 0.65  # an AUC under this is called no skill


class Guess(NamedTuple):
    """One method's answers. `risk` is any number that rises with the chance of trouble."""

    stability: Array
    safety_factor: Array
    collapse: Array
    risk: Array


class Errors(ModelPart):
    """A regression's mean squared error, its root, the mean absolute error and R2."""

    mse: float
    rmse: float
    mae: float
    r2: float


class Scores(ModelPart):
    """Precision, recall and F1 are means over the classes that occur. `confusion` has a row for each true class."""

    samples: int
    accuracy: float
    precision: float
    recall: float
    macro_f1: float
    mcc: float
    auc: float | None
    confusion: tuple[tuple[int, ...], ...]
    safety_factor: Errors | None
    collapse: Errors | None
    composite: float | None


def score(truth: Labels, guess: Guess) -> Scores:
    """The CNN paper's scores of a method's classes, safety factors and collapse pressures against the labels."""
    from sklearn import metrics

    pair, troubled = (truth.stability, guess.stability), truth.stability > 0
    precision, recall, macro_f1, _ = metrics.precision_recall_fscore_support(
        *pair, labels=np.unique(truth.stability), average="macro", zero_division=0
    )
    accuracy = metrics.accuracy_score(*pair)
    safety_factor, collapse = _errors(truth.safety_factor, guess.safety_factor), _errors(truth.collapse, guess.collapse)
    composite = None
    if safety_factor and collapse:
        # The paper gives no weights for its geometric mean, so those of the loss stand in.
        parts = np.maximum([accuracy, safety_factor.r2, collapse.r2], 0.0)
        composite = np.prod(parts ** (np.array(LOSS_WEIGHTS) / sum(LOSS_WEIGHTS)))
    return Scores(
        samples=len(troubled),
        accuracy=accuracy,
        precision=precision,
        recall=recall,
        macro_f1=macro_f1,
        mcc=metrics.matthews_corrcoef(*pair) if len(np.unique(pair)) > 1 else 0.0,
        auc=metrics.roc_auc_score(troubled, guess.risk) if 0 < troubled.mean() < 1 else None,
        confusion=metrics.confusion_matrix(*pair, labels=range(len(CLASSES))).tolist(),
        safety_factor=safety_factor,
        collapse=collapse,
        composite=composite,
    )


def _errors(wanted: Array, given: Array) -> Errors | None:
    known = np.isfinite(wanted)
    if known.sum() < 2:
        return None
    miss = (given - wanted)[known]
    mse = np.mean(miss**2)
    return Errors(mse=mse, rmse=np.sqrt(mse), mae=np.abs(miss).mean(), r2=1 - mse / max(wanted[known].var(), 1e-9))
