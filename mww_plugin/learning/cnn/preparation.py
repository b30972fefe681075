"""The paper's preparation of labelled rows: outliers, the split, imputation and scaling. Needs scikit-learn."""

import warnings
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sklearn.ensemble import IsolationForest
from sklearn.impute import KNNImputer
from sklearn.model_selection import StratifiedGroupKFold, train_test_split
from sklearn.preprocessing import StandardScaler

from mww_plugin.learning.cnn.design import FEWEST_WELLS, Preset
from mww_plugin.learning.cnn.encoding import NEIGHBOURS, Encoding
from mww_plugin.learning.cnn.inputs import PARAMETERS, PLANES, Cases, cells_of, planes_of
from mww_plugin.learning.cnn.labels import Labels
from mww_plugin.learning.cnn.model import Origin
from mww_plugin.physics.arrays import Array

_MOST_ROTATIONS = 5
_OUTLIER_SHARE = 0.02
_KEPT_NEIGHBOURS, _MOST_DONORS = 200, 5000


@dataclass(frozen=True, eq=False)
class LabelledCases:
    """Rows that passed the quality rule. Those with one `parent_key` share hole, and never part in a split.

    `chance` is the profile's own chance of enlarged hole at a block's rows, against which the network is scored.
    """

    origin: Origin
    cases: Cases
    labels: Labels
    wells: Array | None = None
    families: Array | None = None
    chance: Array | None = None


class Split(NamedTuple):
    """The indices of the rows to learn from, to stop by and to score on."""

    training: Array
    validation: Array
    test: Array


def outliers(cases: Cases, seed: int) -> Array:
    """Rows to review. They stay in, because the rare unstable cases are the ones that look odd."""
    cells = cells_of(cases)
    cells = cells[:, np.isfinite(cells).any(axis=0)]
    filled = np.where(np.isnan(cells), np.nanmedian(cells, axis=0), cells)
    return IsolationForest(contamination=_OUTLIER_SHARE, random_state=seed).fit_predict(filled) < 0


def split(samples: LabelledCases, seed: int) -> Split:
    """7:2:1, stratified by class, and by whole wells where the rows name them."""
    classes = samples.labels.stability
    rows = np.arange(len(classes))
    if samples.families is not None:
        test, *others = _folds(samples, rows, 10, seed)
        return Split(*_training_and_validation(others), test)
    # A class too rare to reach all three parts is dealt out with the commonest.
    counts = np.bincount(classes)
    strata = np.where(counts[classes] < 4, counts.argmax(), classes)
    rest, test = train_test_split(rows, test_size=round(len(rows) / 10), stratify=strata, random_state=seed)
    parts = train_test_split(rest, test_size=round(len(rows) / 5), stratify=strata[rest], random_state=seed)
    return Split(parts[0], parts[1], test)


def rotations(samples: LabelledCases, seed: int) -> list[Split]:
    """Splits that test every well once, since one well's score is mostly luck. The last tests none, and is kept."""
    rows = np.arange(len(samples.labels.stability))
    tests = [*_folds(samples, rows, _MOST_ROTATIONS, seed), rows[:0]]
    return [
        Split(*_training_and_validation(_folds(samples, np.setdiff1d(rows, each), 9, seed)), each) for each in tests
    ]


def imputed(cells: Array, training: Array) -> Array:
    """Filled from the nearest training rows. An input that they all lack stays empty."""
    present, result = np.isfinite(cells[training]).any(axis=0), cells.copy()
    if np.isnan(cells[:, present]).any():
        scaler = StandardScaler().fit(cells[training][:, present])
        scaled = scaler.transform(cells[:, present])
        imputer = KNNImputer(n_neighbors=NEIGHBOURS).fit(scaled[_thinned(training, _MOST_DONORS)])
        result[:, present] = scaler.inverse_transform(imputer.transform(scaled))
    return result


def fit_encoding(preset: Preset, cells: Array, tvd: Array, labels: Labels, start: Encoding | None) -> Encoding:
    """From the training rows alone. A network that goes on from `start` keeps the scaling of the inputs it knows."""
    unused = tuple(name for name, column in zip(PARAMETERS, cells.T, strict=True) if np.isnan(column).all())
    cells = np.nan_to_num(cells)
    planes = planes_of(cells, preset)
    scaler = StandardScaler().fit(planes)
    mean, spread = scaler.mean_, scaler.scale_
    if start:
        kept = np.repeat(start.used, PLANES[preset])
        mean, spread = np.where(kept, start.mean, mean), np.where(kept, start.spread, spread)
    # The default heads work in sg, against the mud.
    safety_factor, collapse = [
        (each.mean(), max(each.std(), 1e-3)) if preset == "paper" else (0.0, 1.0)
        for each in (labels.safety_factor, labels.collapse)
    ]
    return Encoding(
        preset=preset,
        mean=mean.tolist(),
        spread=spread.tolist(),
        lowest=planes.min(axis=0).tolist(),
        highest=planes.max(axis=0).tolist(),
        depths=(tvd.min(), tvd.max()),
        unused=unused,
        neighbours=_thinned(cells, _KEPT_NEIGHBOURS).round(4).tolist(),
        targets=(safety_factor, collapse),
    )


def _folds(samples: LabelledCases, rows: Array, most: int, seed: int) -> list[Array]:
    families = np.asarray(samples.families)[rows]
    commonest = np.bincount(samples.labels.stability[rows]).max()
    folds = StratifiedGroupKFold(min(most, len(set(families)), max(commonest, 2)), shuffle=True, random_state=seed)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        parts = [rows[part] for _, part in folds.split(rows, samples.labels.stability[rows], families)]
    filled = [part for part in parts if len(part)]
    if len(filled) < min(len(parts), FEWEST_WELLS):  # balancing the classes can leave folds empty
        return [rows[families == each] for each in np.unique(families)]
    return filled


def _training_and_validation(folds: list[Array]) -> tuple[Array, Array]:
    checked = max(round(len(folds) * 2 / 9), 1)
    return np.concatenate(folds[checked:]), np.concatenate(folds[:checked])


def _thinned(rows: Array, most: int) -> Array:
    return rows[:: -(-len(rows) // most)]
