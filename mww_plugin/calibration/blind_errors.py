"""Predicting each offset from the others, to set the blend and to size the ranges."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mww_plugin.block.rows import Rows
from mww_plugin.calibration.pore_carry import Carry
from mww_plugin.calibration.post_drill import PostDrill
from mww_plugin.matching.blend import PRESSURE_FALLOFF, Blend, mix
from mww_plugin.matching.logs import blend_log
from mww_plugin.matching.match import Match
from mww_plugin.physics.arrays import Array, first_known, running_mean, weighted_mean

Matcher = Callable[[Rows, Rows], Match]

NEIGHBOURS = 12
_DEPTH_SHARES = np.array([0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.75])
_USUAL_DEPTH_SHARE = 0.2
_USUAL_SPACING = 5000.0
_ERROR_WINDOW = 201


@dataclass(frozen=True, eq=False)
class BlindWell:
    """One offset as the others predict it. Errors are squared, smoothed, and for a remoteness of 1."""

    pore: Array
    pore_error: Array
    sonic_error: Array


@dataclass(frozen=True, eq=False)
class BlindErrors:
    """`spacing` is the usual distance from a well to its offsets, and `remoteness` the usual one of those."""

    wells: Mapping[str, BlindWell]
    log_depth_share: float = _USUAL_DEPTH_SHARE
    mud_depth_share: float = _USUAL_DEPTH_SHARE
    spacing: float = _USUAL_SPACING
    remoteness: float = 1.5
    pore_misfit: float | None = None


def nearest_wells(target: Rows, wells: Sequence[PostDrill]) -> list[PostDrill]:
    """By the distance between the middles of the paths."""
    x, y = target.x.mean(), target.y.mean()
    return sorted(wells, key=lambda well: np.hypot(well.rows.x.mean() - x, well.rows.y.mean() - y))[:NEIGHBOURS]


def remoteness(carry: Carry, spacing: float) -> Array:
    """How much less is known at each row than beside many like wells: 1 at best.

    It grows with distance, a difference in burial, a fault that may seal, and few offsets.
    """
    blend = carry.blend
    apart = 1 + blend.distance / spacing + np.abs(blend.extra_burial) / 300 + 2 * blend.barrier
    # The same weights whatever the faults, so that a fault can only add doubt.
    weights = (carry.weights > 0) * blend.well_share / (blend.distance**2 + 100.0**2)
    squared = first_known(weighted_mean(apart, weights), apart.max(axis=0) + 2)
    return running_mean(np.sqrt(squared * (1 + 1 / np.maximum(carry.offset_count, 0.5))), 51)


def measure_blind_errors(wells: Sequence[PostDrill], match: Matcher) -> BlindErrors:
    """A well leaves together with its sidetracks."""
    carries = {}
    for well in wells:
        others = nearest_wells(well.rows, [other for other in wells if other.rows.well.family != well.rows.well.family])
        if others:
            carries[well] = Carry(Blend([match(well.rows, other.rows) for other in others]), others)
    if not carries:
        return BlindErrors({})
    spacing = max(float(np.median([np.median(carry.blend.distance.min(axis=0)) for carry in carries.values()])), 500.0)
    blind, sonic_misses, mud_misses, remote, pore_misses = {}, [], [], [], []
    for well, carry in carries.items():
        rows, far = well.rows, remoteness(carry, spacing)
        sonic = blend_log(carry.blend, [other.rock for other in carry.wells], "sonic")
        sonic_misses.append(_misses(*sonic, well.rock["sonic"]))
        mud_misses.append(_misses(*carry.mud(), well.evidence.mud - rows.sg(rows.hydrostatic)))
        pore = carry.pressure(well.rock)
        # An assumed pressure is no test of a prediction.
        miss = np.where(well.trust > 0.05, rows.sg(well.original_pressure - pore), np.nan)
        sonic_miss = np.log(well.rock["sonic"] / mix(*sonic, _USUAL_DEPTH_SHARE))
        blind[rows.well.name] = BlindWell(
            pore, *(running_mean((each / far) ** 2, _ERROR_WINDOW) for each in (miss, sonic_miss))
        )
        remote.append(np.median(far))
        pore_misses.append(np.abs(miss[np.isfinite(miss)]))
    pooled = np.concatenate(pore_misses)
    misfit = float(pooled.mean()) if len(pooled) else None
    return BlindErrors(
        blind, _best_share(sonic_misses), _best_share(mud_misses), spacing, float(np.median(remote)), misfit
    )


def errors_near(target: Rows, wells: Sequence[PostDrill], errors: BlindErrors, match: Matcher) -> tuple[Array, Array]:
    """The root mean square blind error of pore pressure (sg) and of ln slowness in each row's unit; NaN if untried."""
    near = nearest_wells(target, [well for well in wells if well.evidence.name in errors.wells])
    if not near:
        return np.full(len(target), np.nan), np.full(len(target), np.nan)
    blend = Blend([match(target, well.rows) for well in near])
    weights = blend.well_share / (blend.distance + errors.spacing) ** (PRESSURE_FALLOFF / 2)

    def carried(curves: list[Array]) -> Array:
        by_tops = weighted_mean(blend.by_tops(curves), weights)
        return np.sqrt(running_mean(first_known(by_tops, weighted_mean(blend.by_depth(curves), weights)), 101).clip(0))

    blind = [errors.wells[well.evidence.name] for well in near]
    return carried([well.pore_error for well in blind]), carried([well.sonic_error for well in blind])


def _misses(by_tops: Array, by_depth: Array, measured: Array) -> Array:
    """The summed absolute error for each share of plain depth copy."""
    return np.array(
        [np.nansum(np.abs(mix(by_tops[::5], by_depth[::5], share) - measured[::5])) for share in _DEPTH_SHARES]
    )


def _best_share(misses: list[Array]) -> float:
    """The share with the least blind error, pulled towards the usual one where few wells decide."""
    scored = [each for each in misses if each.any()]
    if not scored:
        return _USUAL_DEPTH_SHARE
    best = _DEPTH_SHARES[np.argmin(np.sum(scored, axis=0))]
    return float((best * len(scored) + _USUAL_DEPTH_SHARE * 5) / (len(scored) + 5))
