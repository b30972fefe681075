"""Carrying the misfit between a hole's logs and the matched ones ahead of the bit, where it fades with distance."""

import numpy as np

from mww_plugin.block.rock import Rock
from mww_plugin.block.rows import DepthGrid
from mww_plugin.calibration import constants
from mww_plugin.physics.arrays import Array, first_known
from mww_plugin.prediction.local_evidence import Knots, condition

_KNOT, _MOST_KNOTS = 20, 350
_CARRIED = ("sonic", "density", "gamma", "resistivity", "shallow_resistivity")


def knots_ending_with(rows: DepthGrid, seen: Array) -> Knots:
    """Stretches of which one ends at the last row that is `seen`, so that the newest readings fill it."""
    return Knots(rows, max(_KNOT, len(rows) // _MOST_KNOTS), edge=int(down_to_last(seen).sum()))


def down_to_last(marked: Array) -> Array:
    """Every row down to the deepest that is marked."""
    return np.flip(np.flip(marked).cumsum() > 0)


def corrected_logs(predicted: Rock, own: Rock, drilled: Array, lasting: float) -> tuple[Rock, Array]:
    """The hole's logs, then the predicted ones less their error. Also the share of the sonic's doubt that is left.

    Down to its last sonic reading the hole stands alone, gaps and all, as in an analysis. The less of the
    offsets' blind error was `lasting`, the less is carried ahead.
    """
    knots = knots_ending_with(predicted.rows, drilled)
    correlation, noise = knots.log_correlation(), constants.LOG_NOISE * (1 - lasting) / lasting * np.eye(len(knots))
    logs, left = dict(predicted.logs), np.ones(len(drilled))
    for name in _CARRIED:
        misfit = knots.mean(np.log(np.maximum(own[name], 1e-3) / np.maximum(predicted[name], 1e-3)))
        if np.isfinite(misfit).any():
            update = condition(correlation, _without_odd_beds(misfit), noise)
            logs[name] = predicted[name] * np.exp(knots.on_rows(update.shift))
            left = np.sqrt(knots.on_rows(update.variance)) if name == "sonic" else left
    logs["shear"] = predicted["shear"] * logs["sonic"] / predicted["sonic"]
    alone = down_to_last(np.isfinite(own["sonic"]))
    logs = {
        name: np.where(alone, own[name], first_known(own[name], values))
        for name, values in logs.items()
        if name in own.logs
    }
    logs["sand_chance"] = np.where(alone, np.nan, predicted.sand_chance)
    # With no sonic or density, a gamma ray cannot tell sand from carbonate or salt, and the offsets can.
    lithology = np.where(alone, own.logged_lithology, predicted.logged_lithology)
    return Rock(predicted.rows, logs, lithology), left


def _without_odd_beds(misfit: Array) -> Array:
    """k tanh(misfit / k), where k is a multiple of the mean misfit: an odd bed says little of the rock ahead."""
    limit = constants.ODD_BED * np.nanmean(np.abs(misfit)) + 1e-9
    return np.asarray(limit * np.tanh(misfit / limit))
