"""Several sources for one parameter: a measurement outranks a calibrated log, which outranks a correlation."""

from collections.abc import Mapping

import numpy as np

from mww_plugin.learning.cnn.inputs import COLUMNS
from mww_plugin.physics.arrays import Array, first_known

_LEAST_R2, _FEWEST_PAIRS = 0.7, 5


def best_sources(values: Mapping[str, Array], count: int) -> tuple[dict[str, Array], list[str]]:
    """From the columns measured_NAME, NAME and estimated_NAME, with what is to be said of each calibration."""
    cases, notes = {}, []
    for name in COLUMNS:
        measured, logged, estimated = (values.get(prefix + name) for prefix in ("measured_", "", "estimated_"))
        if measured is not None and logged is not None:
            logged, note = _calibrated(name, logged, measured)
            notes.append(note)
        ranked = [each for each in (measured, logged, estimated) if each is not None]
        cases[name] = first_known(*ranked) if ranked else np.full(count, np.nan)
    return cases, notes


def _calibrated(name: str, logged: Array, measured: Array) -> tuple[Array, str]:
    paired = np.isfinite(logged + measured)
    if paired.sum() < _FEWEST_PAIRS or not np.ptp(logged[paired]) or not np.ptp(measured[paired]):
        return logged, f"{name} is not calibrated: fewer than {_FEWEST_PAIRS} differing rows also have measured_{name}."
    # A factor, since a line with an intercept could carry a strength or a stress below zero.
    factor = measured[paired].sum() / logged[paired].sum()
    r2 = 1 - np.mean((factor * logged - measured)[paired] ** 2) / measured[paired].var()
    if r2 <= _LEAST_R2:
        return logged, f"{name} is not calibrated: against measured_{name} its R2 is {r2:.2f}, not over {_LEAST_R2}."
    return factor * logged, f"{name} is calibrated to measured_{name} by a factor of {factor:.2f}, with R2 {r2:.2f}."
