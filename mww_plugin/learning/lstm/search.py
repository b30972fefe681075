"""The paper's random search over a network's settings, in folds that keep each well whole."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import loguniform, uniform
from sklearn.model_selection import GroupKFold, ParameterSampler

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


def search(
    preset: Preset, pressures: Sequence[str], wells: Sequence[WellSamples], *, draws: int, seed: int, progress: Progress
) -> list[Draw]:
    """Random designs from `SPACE`, each with its root mean square miss on the held-out wells. Best first."""
    folds, tried = list(GroupKFold(_FOLDS).split(wells, groups=[well.parent_key for well in wells])), []
    fits = draws * _FOLDS
    for draw, settings in enumerate(ParameterSampler(SPACE, draws, random_state=seed)):
        design, squares = Design(**settings), []
        for done, (kept, held_out) in enumerate(folds, draw * _FOLDS):
            step = part_of(progress, done / fits, (done + 1) / fits, f"Draw {draw + 1} of {draws}. ")
            members = fit_members(preset, pressures, design, [wells[at] for at in kept], (), seed=seed, progress=step)
            misses = [_misses(member, wells[at]) for at in held_out for member in members]
            squares.append(np.mean(np.concatenate(misses) ** 2))
        tried.append(Draw(design=design, error=np.sqrt(np.mean(squares))))
    return sorted(tried, key=lambda each: each.error)


def _misses(member: Member, well: WellSamples) -> Array:
    rows = well.labelled(member.pressure)
    return well.misses(member.pressure, member.predict(well, rows), rows)
