"""Predicting each offset from the others, to set the blend and to size the ranges."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mww_plugin.block.rows import DepthGrid
from mww_plugin.calibration.pore.post_drill import UNINFORMED, PostDrill
from mww_plugin.calibration.pore.transfer import PressureTransfer
from mww_plugin.matching.blend import Blend, mix
from mww_plugin.matching.logs import blend_log
from mww_plugin.matching.match import Match
from mww_plugin.physics.arrays import Array, first_known, hold_ends, running_mean, smooth, weighted_mean

Matcher = Callable[[DepthGrid, DepthGrid], Match]

NEIGHBOURS = 12
_DEPTH_SHARES = np.arange(9) / 10
_USUAL_LOG_SHARE, _USUAL_MUD_SHARE = 0.2, 0.3
_USUAL_SPACING = 5000.0
_ERROR_WINDOW = 201
_USUAL_LASTING_SHARE = 0.6


@dataclass(frozen=True, eq=False)
class BlindWell:
    """One offset as the others predict it. Errors are absolute, smoothed, and for a remoteness of 1."""

    pore: Array
    errors: tuple[Array, ...]


@dataclass(frozen=True, eq=False)
class BlindErrors:
    """`spacing` is the usual distance from a well to its offsets, and `remoteness` the usual one of those.

    `lasting_share` is the part of the sonic's squared error that lasts over 200 m.
    """

    wells: Mapping[str, BlindWell]
    log_depth_share: float = _USUAL_LOG_SHARE
    mud_depth_share: float = _USUAL_MUD_SHARE
    spacing: float = _USUAL_SPACING
    remoteness: float = 1.5
    pore_misfit: float | None = None
    lasting_share: float = _USUAL_LASTING_SHARE


def nearest_wells(target: DepthGrid, wells: Sequence[PostDrill]) -> list[PostDrill]:
    return sorted(wells, key=lambda well: float(np.linalg.norm(well.rows.place - target.place)))[:NEIGHBOURS]


def remoteness(carry: PressureTransfer, spacing: float) -> Array:
    """How much less is known at each row than beside many like wells: 1 at best.

    It grows with distance, a difference in burial, a fault that may seal and few offsets, and most of all where the
    target lies deeper than all the evidence.
    """
    blend = carry.blend
    apart = 1 + blend.distance / spacing + np.abs(blend.extra_burial) / 600 + 2 * blend.barrier
    # The same weights whatever the faults, so that a fault can only add doubt.
    weights = blend.independence(carry.weights > 0) / (blend.distance**2 + 100.0**2)
    squared = first_known(weighted_mean(apart, weights), weighted_mean(apart, 1 / apart**2) + 1)
    squared = (
        squared * (1 + 1 / np.maximum(carry.offset_count, 0.5)) * (1 + np.minimum(_below_evidence(carry), 900) / 300)
    )
    return running_mean(np.sqrt(squared), 101)


def _below_evidence(carry: PressureTransfer) -> Array:
    """Metres by which the target lies deeper than every offset that says something of that unit."""
    target = carry.blend.target
    gaps = np.fmin.reduce(np.where(carry.informed, np.maximum(carry.blend.extra_burial, 0.0), np.nan), axis=0)
    since_informed = target.burial - np.maximum.accumulate(np.where(np.isfinite(gaps), target.burial, 0.0))
    return np.nan_to_num(hold_ends(target.md, gaps)) + np.where(
        np.isfinite(gaps).cumsum() > 0, np.maximum(since_informed, 0.0), 0.0
    )


def measure_blind_errors(wells: Sequence[PostDrill], match: Matcher) -> BlindErrors:
    """A well leaves together with its sidetracks."""
    neighbours = {
        well: others
        for well in wells
        if (
            others := nearest_wells(
                well.rows, [each for each in wells if each.rows.well.parent_key != well.rows.well.parent_key]
            )
        )
    }
    if not neighbours:
        return BlindErrors({})
    apart = [np.linalg.norm(others[0].rows.place - well.rows.place) for well, others in neighbours.items()]
    spacing = max(float(np.median(apart)), 500.0)
    blind, sonic_misses, mud_misses, remote, pore_misses = {}, [], [], [], []
    lasting = [_USUAL_LASTING_SHARE]
    for well, others in neighbours.items():
        carry = PressureTransfer(Blend([match(well.rows, other.rows) for other in others]), others)
        rows, far = well.rows, remoteness(carry, spacing)
        sonic = blend_log(carry.blend, [other.rock for other in carry.wells], "sonic")
        sonic_misses.append(_misses(*sonic, well.rock["sonic"]))
        recorded = (well.evidence.mud_trust > 0.9) & (rows.md > rows.top_hole_md)
        mud_misses.append(
            _misses(*carry.mud_both_ways(), np.where(recorded, well.evidence.mud - rows.sg(rows.hydrostatic), np.nan))
        )
        pore = carry.pressure(well.rock)
        # An assumed pressure is no test of a prediction.
        miss = np.where(well.trust > UNINFORMED, rows.sg(well.original_pressure - pore), np.nan)
        sonic_miss = np.log(well.rock["sonic"] / mix(*sonic, _USUAL_LOG_SHARE))
        sand_fraction = [
            np.where(each.rock.lithology > 0, each.rock.sand_fraction, np.nan) for each in (well, *carry.wells)
        ]
        clean_miss = sand_fraction[0] - weighted_mean(carry.matched(sand_fraction[1:]), carry.weights)
        blind[rows.well.name] = BlindWell(
            pore, tuple(running_mean(np.abs(each) / far, _ERROR_WINDOW) for each in (miss, sonic_miss, clean_miss))
        )
        if (squared := np.nansum(sonic_miss**2)) > 0:
            lasting.append(np.nansum(smooth(sonic_miss, _ERROR_WINDOW) ** 2) / squared)
        remote.append(np.median(far))
        pore_misses.append(np.abs(miss[np.isfinite(miss)]))
    pooled = np.concatenate(pore_misses)
    misfit = float(pooled.mean()) if len(pooled) else None
    return BlindErrors(
        blind,
        _best_share(sonic_misses, _USUAL_LOG_SHARE),
        _best_share(mud_misses, _USUAL_MUD_SHARE),
        spacing,
        float(np.median(remote)),
        misfit,
        float(np.clip(np.median(lasting), 0.05, 0.9)),
    )


def errors_near(target: DepthGrid, wells: Sequence[PostDrill], errors: BlindErrors, match: Matcher) -> Array:
    """One standard deviation of the blind errors in each row's unit, for a remoteness of 1; NaN where untried.

    The three rows are pore pressure in sg, ln slowness, and the sand fraction of the rock.
    """
    near = nearest_wells(target, [well for well in wells if well.evidence.name in errors.wells])
    if not near:
        return np.full((3, len(target)), np.nan)
    blend = Blend([match(target, well.rows) for well in near])
    weights = blend.independence(np.ones_like(blend.distance)) / (blend.distance + errors.spacing)

    def carried(curves: list[Array]) -> Array:
        by_tops, by_depth = (weighted_mean(take(curves), weights) for take in (blend.by_tops, blend.by_depth))
        # From the mean absolute error, which one wild well moves less than it would a root mean square.
        return 1.25 * running_mean(first_known(by_tops, by_depth), 101).clip(0)

    return np.array([carried([errors.wells[well.evidence.name].errors[kind] for well in near]) for kind in range(3)])


def _misses(by_tops: Array, by_depth: Array, measured: Array) -> Array:
    """The summed absolute error for each share of plain depth copy."""
    return np.array(
        [np.nansum(np.abs(mix(by_tops[::5], by_depth[::5], share) - measured[::5])) for share in _DEPTH_SHARES]
    )


def _best_share(misses: list[Array], usual: float) -> float:
    """The share with the least blind error. The fewer the wells, the more it must gain to leave the usual one."""
    scored = [each for each in misses if each.any()]
    if not scored:
        return usual
    total = np.sum(scored, axis=0)
    return float(_DEPTH_SHARES[np.argmin(total / total.max() + 8 / len(scored) * (_DEPTH_SHARES - usual) ** 2)])
