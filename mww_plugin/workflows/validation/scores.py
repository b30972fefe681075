"""The tables of a validation: errors, their ratios to the depth copy's, and how often the ranges hold."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from mww_plugin.physics.arrays import Array
from mww_plugin.workflows.validation.trial import LOWER_LIMIT, MUD_RUN, Key, Trial, pooled

SEED = 0
FEWEST_RESAMPLED = 5  # wells; of fewer, resampling shows too little of the spread
DRAWS = 2000
_RANGED = (
    ("measured", "fracture_sg"),
    ("measured", "shmin_sg"),
    ("measured", "pore_sg"),
    (LOWER_LIMIT, "pore_sg"),
    (MUD_RUN, "pore_sg"),
)
_ROW = ["method", "quantity", "reference"]


def error_table(trials: Sequence[Trial]) -> pd.DataFrame:
    """A row for each method, quantity and reference: of all the wells together, and then of each."""
    records = [
        (well, *key[::-1], *_errors(*pooled(group, key).T))
        for well, group in (("all", trials), *((trial.well, [trial]) for trial in trials))
        for key in _scored(group)
    ]
    return pd.DataFrame(records, columns=["well", *_ROW, "samples", "mae", "rmse", "mape", "r2", "in_band"])


def ratio_table(trials: Sequence[Trial]) -> pd.DataFrame:
    """Each method's summed absolute error over the depth copy's on the same samples, with its interval."""
    keys, records = _scored(trials), []
    for key in keys:
        if key[2] != "depth" and (copy := (*key[:2], "depth")) in keys:
            ours, theirs = (
                _by_family(trials, each, lambda table: np.abs(table[:, 1] - table[:, 0])) for each in (key, copy)
            )
            records.append((*key[::-1], len(ours), *resampled_ratio(ours, theirs)))
    return pd.DataFrame(records, columns=[*_ROW, "wells", "ratio", "low", "high"])


def range_table(trials: Sequence[Trial]) -> pd.DataFrame:
    """The shares of each kind of record below, inside and above the P10 to P90 range, and its mean width in sg."""
    keys, records = _keys(trials), []
    for key in (key for kind in _RANGED for key in keys if key[:2] == kind):
        actual, _, low, high = pooled(trials, key).T
        counts = _by_family(trials, key, lambda table: np.ones(len(table)))
        inside = _by_family(trials, key, lambda table: (table[:, 2] <= table[:, 0]) & (table[:, 0] <= table[:, 3]))
        shares = (np.mean(actual < low), *resampled_ratio(inside, counts), np.mean(actual > high))
        records.append((*key[::-1], len(counts), len(actual), *shares, np.mean(high - low)))
    columns = ["wells", "samples", "below", "inside", "inside_low", "inside_high", "above", "width"]
    return pd.DataFrame(records, columns=[*_ROW, *columns])


def resampled_ratio(numerators: Array, denominators: Array) -> tuple[float, float, float]:
    """sum(numerators) / sum(denominators), and its 95% interval by the percentile bootstrap (Efron, 1979).

    Each pair is one well's. The errors along a well go together, so whole wells are drawn, and never single samples.
    """
    ratio, count = float(numerators.sum() / max(denominators.sum(), 1e-9)), len(numerators)
    if count < FEWEST_RESAMPLED:
        return ratio, np.nan, np.nan
    drawn = np.random.default_rng(SEED).integers(count, size=(DRAWS, count))
    ratios = numerators[drawn].sum(axis=1) / np.maximum(denominators[drawn].sum(axis=1), 1e-9)
    low, high = np.quantile(ratios, (0.025, 0.975))
    return ratio, float(low), float(high)


def _by_family(trials: Sequence[Trial], key: Key, measure: Callable[[Array], Array]) -> Array:
    """The sum of `measure` over the samples of each well and its sidetracks."""
    sums: dict[str, float] = defaultdict(float)
    for trial in trials:
        if key in trial.samples:
            sums[trial.family] += measure(pooled([trial], key)).sum()
    return np.array(list(sums.values()))


def _keys(trials: Sequence[Trial]) -> list[Key]:
    return list(dict.fromkeys(key for trial in trials for key in trial.samples))


def _scored(trials: Sequence[Trial]) -> list[Key]:
    return [key for key in _keys(trials) if key[0] not in (LOWER_LIMIT, MUD_RUN)]


def _errors(actual: Array, predicted: Array, low: Array, high: Array) -> tuple[int, float, float, float, float, float]:
    error, spread = predicted - actual, ((actual - actual.mean()) ** 2).sum()
    # Collapse pressure is zero in strong rock, where a percentage has no meaning.
    sizeable = np.abs(actual) > 0.1
    return (
        len(error),
        float(np.abs(error).mean()),
        float(np.sqrt((error**2).mean())),
        float(100 * np.abs(error[sizeable] / actual[sizeable]).mean()) if sizeable.any() else np.nan,
        float(1 - (error**2).sum() / spread) if spread > 1e-12 else np.nan,
        float(((actual >= low) & (actual <= high)).mean()) if np.isfinite(low).any() else np.nan,
    )
