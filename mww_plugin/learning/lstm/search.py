"""The paper's random search over a network's settings, in folds that keep each well whole."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any, Self

import numpy as np
from scipy.stats import loguniform, uniform
from sklearn.base import BaseEstimator
from sklearn.model_selection import GroupKFold, RandomizedSearchCV

from mww_plugin.common.progress import Progress, part_of
from mww_plugin.learning.lstm.design import Design, Preset
from mww_plugin.learning.lstm.fitting import fit_members
from mww_plugin.learning.lstm.member import Member
from mww_plugin.learning.lstm.model import Draw
from mww_plugin.learning.lstm.samples import WellSamples
from mww_plugin.physics.arrays import Array

# The paper names these settings, but gives no ranges.
SPACE = {
    "lstm_units": [16, 32, 64, 128],
    "dense_units": [16, 32, 64, 128],
    "dropout": uniform(0.1, 0.4),
    "l1": loguniform(1e-5, 0.1),
    "l2": loguniform(1e-5, 0.1),
    "activation": ["relu", "tanh"],
    "batch": [32, 64, 128, 256, 512, 1024],
    "epochs": list(range(20, 101, 10)),
}
_FOLDS = 3


class _Candidate(BaseEstimator):
    """To scikit-learn, a sample is the number of a whole well."""

    def __init__(self, train: Callable[[Design, Array], list[Member]], settings: dict[str, Any]) -> None:
        self.train, self.settings = train, settings

    def set_params(self, **settings: Any) -> Self:
        self.settings = settings
        return self

    def fit(self, numbers: Array) -> Self:
        self.members_ = self.train(Design(**self.settings), numbers)
        return self


def search(
    preset: Preset, pressures: Sequence[str], wells: Sequence[WellSamples], *, draws: int, seed: int, progress: Progress
) -> list[Draw]:
    """Best first."""
    fits = count()

    def train(design: Design, numbers: Array) -> list[Member]:
        done, total = next(fits), draws * _FOLDS
        step, text = part_of(progress, done / total, (done + 1) / total), f"Draw {done // _FOLDS + 1} of {draws}. "
        chosen = [wells[number] for number in numbers]
        return fit_members(
            preset, pressures, design, chosen, (), seed=seed, progress=lambda share, doing: step(share, text + doing)
        )

    def negative_squared_error(candidate: _Candidate, numbers: Array) -> float:
        misses = [
            well.misses(member.pressure, member.predict(well, rows := well.labelled(member.pressure)), rows)
            for well in (wells[number] for number in numbers)
            for member in candidate.members_
        ]
        return -float(np.mean(np.concatenate(misses) ** 2))

    results = (
        RandomizedSearchCV(
            _Candidate(train, {}),
            SPACE,
            n_iter=draws,
            scoring=negative_squared_error,
            cv=GroupKFold(_FOLDS),
            refit=False,
            random_state=seed,
            error_score="raise",
        )
        .fit(np.arange(len(wells)), groups=[well.parent_key for well in wells])
        .cv_results_
    )
    tried = zip(results["params"], np.sqrt(-results["mean_test_score"]), strict=True)
    return sorted((Draw(design=Design(**each), error=error) for each, error in tried), key=lambda draw: draw.error)
