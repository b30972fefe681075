"""Carrying the misfit between a hole and its prediction ahead of the bit, where it fades with distance."""

from typing import NamedTuple

import numpy as np

from mww_plugin.block.rock import Rock
from mww_plugin.block.rows import DepthGrid
from mww_plugin.physics.arrays import Array, first_known
from mww_plugin.prediction.local_evidence import Knots, condition

_KNOT, _MOST_KNOTS = 20, 350
# For each log, whether its misfit is a ratio, and the misfit past which a bed is an oddity that says little more.
_CARRIED = {
    "sonic": (True, 0.12),
    "density": (True, 0.06),
    "gamma": (False, 40.0),
    "resistivity": (True, 1.0),
    "shallow_resistivity": (True, 1.0),
}
_LOG_NOISE = 0.15
# Metres over which a misfit in pressure fades. Overpressure seldom ends, but a ramp that is late is still to come.
_FALL, _RISE, _HIGH_CASE = 250.0, 1200.0, 4000.0
_RANGE_LENGTH = 600.0
_LOG_PRESSURE_NOISE = 0.06


class PressureUpdate(NamedTuple):
    """At each row: the shifts of the middle and the high case, and the share of the range that is `left`."""

    shift: Array
    high_shift: Array
    left: Array


def corrected_logs(predicted: Rock, own: Rock, drilled: Array, lasting: float) -> tuple[Rock, Array]:
    """The hole's logs, then the predicted ones less their error. Also the share of the sonic's doubt that is left.

    Down to its last sonic reading the hole stands alone, gaps and all, as in an analysis. The less of the
    offsets' blind error was `lasting`, the less is carried ahead.
    """
    knots = _knots(predicted.rows, drilled)
    correlation, noise = knots.log_correlation(), _LOG_NOISE * (1 - lasting) / lasting * np.eye(len(knots))
    logs, left = dict(predicted.logs), np.ones(len(drilled))
    for name, (relative, odd) in _CARRIED.items():
        misfit = knots.mean(np.log(own[name] / predicted[name]) if relative else own[name] - predicted[name])
        if np.isfinite(misfit).any():
            update = condition(correlation, odd * np.tanh(misfit / odd), noise)
            shift = knots.on_rows(update.shift)
            logs[name] = predicted[name] * np.exp(shift) if relative else np.maximum(predicted[name] + shift, 0.0)
            left = np.sqrt(knots.on_rows(update.variance)) if name == "sonic" else left
    logs["shear"] = predicted["shear"] * logs["sonic"] / predicted["sonic"]
    alone = np.flip(np.flip(np.isfinite(own["sonic"])).cumsum() > 0)
    logs = {
        name: np.where(alone, own[name], first_known(own[name], values))
        for name, values in logs.items()
        if name in own.logs
    }
    logs["sand_chance"] = np.where(alone, np.nan, predicted.sand_chance)
    # With no sonic or density, a gamma ray cannot tell sand from carbonate or salt, and the offsets can.
    lithology = np.where(alone, own.logged_lithology, predicted.logged_lithology)
    return Rock(predicted.rows, logs, lithology), left


def pressure_ahead(rows: DepthGrid, misfit: Array, *, noise: Array, unproven: Array) -> PressureUpdate:
    """In overpressure ratios. `noise` is that of `PostDrill`. `unproven` counts in the high case alone."""
    seen = np.isfinite(misfit)
    knots = _knots(rows, np.flip(np.flip(seen).cumsum() > 0))
    noise = np.diag(_LOG_PRESSURE_NOISE * np.nan_to_num(knots.mean(np.where(seen, noise, np.nan)), nan=1.0))

    def carried(values: Array, length: float) -> Array:
        return knots.on_rows(condition(knots.fading(length), knots.mean(values), noise).shift)

    below, brief = seen.cumsum() > 0, carried(misfit, _FALL)
    shift = np.where(below, np.maximum(brief, carried(misfit, _RISE)), brief)
    # What is seen above a seal says less of the pressure below it.
    alike = knots.fading(_RANGE_LENGTH) * (1 + knots.same_unit) / 2
    left = np.sqrt(knots.on_rows(condition(alike, knots.mean(misfit), noise).variance)).clip(0, 1)
    # A pressure that has begun to climb past the prediction may go on climbing.
    lasting = np.maximum(carried(misfit + unproven, _HIGH_CASE), 0.0) * (1 + 0.5 * left) * below
    return PressureUpdate(shift, np.maximum(lasting, shift), left)


def _knots(rows: DepthGrid, drilled: Array) -> Knots:
    return Knots(rows, max(_KNOT, len(rows) // _MOST_KNOTS), edge=int(drilled.sum()))
