"""A well's logs as the numbers by which its rock is recognised in another well. Depths are below sea level."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mww_plugin.block.top_edits import in_order
from mww_plugin.block.well import Well
from mww_plugin.calibration import constants
from mww_plugin.physics.arrays import Array, bin_means, running_mean, smooth

CELL = 5  # metres: the thickness of the cells that are aligned


class _Scale(NamedTuple):
    """A log counts as (value + `compaction` * burial) / `contrast`, where `contrast` is a clear change of rock."""

    contrast: float
    compaction: float  # the usual loss for each metre of burial


# Gamma, sonic and resistivity are taken as logarithms.
_SCALES = {
    "gamma": _Scale(0.3, 0.0),
    "sonic": _Scale(0.15, 1.6e-4),
    "density": _Scale(0.13, -1.4e-4),
    "neutron": _Scale(0.09, 6e-5),
    "resistivity": _Scale(0.6, 0.0),
}
_GAMMA_FLOOR = 20.0  # API, added so that noise in clean rock is no contrast
_BRINE_RESISTIVITY = (0.2, 30.0)  # ohm.m; beyond this it tells of the fluid, which does not carry between wells
_BACKGROUND = 301  # metres
_STEP_LENGTHS = (3, 9, 27)  # metres
_QUIET = 0.15  # a step that is noise, in contrasts
# Three waves whose weighted sum is close to the bell curve exp(-d^2 / 2) of a difference d.
_WAVES = np.array([0.35, 1.05, 1.75])
_WAVE_SHARES = np.exp(-(_WAVES**2) / 2) / np.exp(-(_WAVES**2) / 2).sum()


@dataclass(frozen=True, eq=False)
class LogShape:
    """`logged` and `steps` have an entry for each metre from the seabed or `ground` down, and `cells` one every `CELL`.

    The dot product of two wells' `cells` is how much more alike they are than two cells taken by chance. `steps`, by
    log and length, is from -1 to 1: how sharply the log rises there, against its surroundings. A missing log gives 0.
    """

    ground: float
    logged: Array
    cells: Array
    steps: Array

    @property
    def depth(self) -> Array:
        """Of each metre."""
        return self.ground + np.arange(len(self.logged))

    def is_logged_at(self, depth: float) -> bool:
        """Whether gamma, sonic or density was measured at this depth."""
        row = round(depth - self.ground)
        return 0 <= row < len(self.logged) and bool(self.logged[row])


def log_shape(well: Well) -> LogShape:
    """From its logs, datum and path. Where the hole climbs or runs level, only its first way down counts."""
    logs = _scaled_logs(well)
    gamma, sonic, density, neutron, _ = logs
    steps = np.array([[_step(log, length) for length in _STEP_LENGTHS] for log in logs], np.float32)
    logged = np.isfinite(gamma) | np.isfinite(sonic) | np.isfinite(density)
    # Density and neutron move apart in shale and together in clean rock, so their sum tells clay from porosity.
    traits, weights = [smooth(density + neutron, CELL)], [constants.SHAPE_OTHER_LOG]
    for name, log in zip(_SCALES, logs, strict=True):
        level = smooth(log, CELL)
        traits += [level, 1.5 * (level - running_mean(log, _BACKGROUND)), 2.5 * _rise(log, 15), 2 * _rise(log, 61)]
        worth = 1.0 if name == "gamma" else constants.SHAPE_OTHER_LOG
        weights += [worth * constants.SHAPE_FINE_TRAIT] * 3 + [worth * constants.SHAPE_COARSE_TRAIT]
    cells = _as_waves(np.array(traits)[:, ::CELL].T, np.array(weights))
    return LogShape(well.datum.mudline - well.datum.kb, logged, cells, steps)


def first_depths(well: Well) -> dict[str, float]:
    """The depth at which the well first enters each named unit, by its key."""
    return {top.key: float(well.path.tvd_at(top.md)) - well.datum.kb for top in in_order(well.picks)[::-1] if top.key}


def _scaled_logs(well: Well) -> Array:
    """A row for each log of `_SCALES`, and a column for each metre of burial."""
    curves, path = well.conditioned.curves, well.path
    burial = np.arange(int(path.tvd.max() - well.datum.mudline) + 1)
    tvd = path.tvd_at(curves.index.to_numpy(float))
    row = np.where(tvd >= np.maximum.accumulate(tvd), np.rint(tvd - well.datum.mudline), -1).astype(int)
    logs = {name: bin_means(row, curves.reindex(columns=[name])[name].to_numpy(float), len(burial)) for name in _SCALES}
    logs["gamma"] = np.log(logs["gamma"] + _GAMMA_FLOOR)
    logs["sonic"] = np.log(logs["sonic"])
    logs["resistivity"] = np.log(np.clip(logs["resistivity"], *_BRINE_RESISTIVITY))
    return np.array([(logs[name] + each.compaction * burial) / each.contrast for name, each in _SCALES.items()])


def _rise(log: Array, length: int) -> Array:
    """The mean over `length` metres below each depth, less that above it."""
    mean, reach = running_mean(log, length), length // 2 + 1
    padded = np.pad(mean, reach, constant_values=np.nan)
    return np.where(np.isfinite(log), padded[2 * reach - 1 : -1] - padded[: -2 * reach], np.nan)


def _step(log: Array, length: int) -> Array:
    rise = _rise(log, length)
    return np.nan_to_num(np.tanh(rise / (np.sqrt(running_mean(rise**2, _BACKGROUND).clip(0)) + _QUIET) / 2))


def _as_waves(traits: Array, weights: Array) -> Array:
    """Fourier features (Rahimi and Recht, 2007), which turn the likeness of all pairs of cells into one product.

    Each is centred on its mean over the well, so that sharing a rare value counts for more than sharing a usual one.
    """
    known = np.isfinite(traits)[..., None]
    phase = (np.nan_to_num(traits)[..., None] * _WAVES).astype(np.float32)
    waves = np.concatenate([np.cos(phase), np.sin(phase)], axis=-1) * known
    centred = waves - known * waves.sum(axis=0) / np.maximum(known.sum(axis=0), 1)
    scaled = centred * np.sqrt(weights[:, None] * np.tile(_WAVE_SHARES, 2))
    return np.asarray(scaled.reshape(len(traits), -1), np.float32)
