"""Predicting each logged offset's rock from the others', to set the blend of the logs and to size its errors."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from mww_plugin.block.block import Fault
from mww_plugin.block.rock import Rock
from mww_plugin.block.rows import DepthGrid, SparseGrid
from mww_plugin.calibration import constants
from mww_plugin.calibration.weighting import posterior_mean
from mww_plugin.matching.blend import Blend, mix
from mww_plugin.matching.logs import blend_log
from mww_plugin.matching.match import Match
from mww_plugin.physics.arrays import Array, first_known, running_mean, smooth, weighted_mean

Matcher = Callable[[DepthGrid, DepthGrid], Match]

_NEIGHBOURS = 12
_DEPTH_SHARES = np.arange(9) / 10
_STEP, _ERROR_WINDOW = 5, 41  # rows between samples, and samples in 200 m


@dataclass(frozen=True, eq=False)
class LogErrors:
    """`wells` has each well's smoothed absolute errors: of ln slowness, and of the sand fraction.

    `lasting_share` is the part of the sonic's squared error that lasts over 200 m.
    """

    wells: Mapping[str, tuple[Array, ...]] = field(default_factory=dict)
    depth_share: float = constants.LOG_DEPTH_SHARE
    lasting_share: float = constants.LASTING_SHARE

    def near(self, blend: Blend) -> Array:
        """One standard deviation of both errors in each row's unit, from these offsets'; NaN where none was tried."""
        untried = [(np.full(len(match.offset), np.nan),) * 2 for match in blend.matches]
        errors = [
            self.wells.get(match.offset.well.name, nan) for match, nan in zip(blend.matches, untried, strict=True)
        ]
        means = [first_known(*blend.log_means(curves)) for curves in zip(*errors, strict=True)]
        # From the mean absolute error, which one wild well moves less than it would a root mean square.
        return np.array([1.25 * running_mean(each, 101).clip(0) for each in means])


def measure_log_errors(rocks: Sequence[Rock], faults: Sequence[Fault]) -> LogErrors:
    """A well is hidden together with its sidetracks."""
    errors, lasting = {}, {"": constants.LASTING_SHARE}
    misses: dict[str, list[float]] = {}
    sand = {rock: np.where(rock.lithology > 0, rock.sand_fraction, np.nan) for rock in rocks}
    for rock in rocks:
        rows, key = rock.rows, rock.rows.well.parent_key
        others = [each for each in rocks if each.rows.well.parent_key != key]
        others = sorted(others, key=lambda each: float(np.hypot(*(each.rows.place - rows.place))))[:_NEIGHBOURS]
        if not others:
            continue
        grid, own = SparseGrid(rows.well, rows.settings, rows.md[::_STEP]), rock["sonic"][::_STEP]
        blend = Blend([Match(grid, other.rows, faults) for other in others])
        sonic, their_sand = blend_log(blend, others, "sonic"), blend.by_tops([sand[each] for each in others])
        sonic_miss = np.log(own / mix(*sonic, constants.LOG_DEPTH_SHARE))
        sand_miss = sand[rock][::_STEP] - weighted_mean(their_sand, blend.log_weights(np.isfinite(their_sand)))
        errors[rows.well.name] = tuple(
            np.repeat(running_mean(np.abs(each), _ERROR_WINDOW), _STEP)[: len(rows)] for each in (sonic_miss, sand_miss)
        )
        if (squared := np.nansum(sonic_miss**2)) > 0:
            # Of bores that share hole, one counts.
            lasting.setdefault(key, np.nansum(smooth(sonic_miss, _ERROR_WINDOW) ** 2) / squared)
            misses.setdefault(key, [np.nansum(np.abs(mix(*sonic, share) - own)) for share in _DEPTH_SHARES])
    if not misses:
        return LogErrors(errors)
    prior = -0.5 * ((_DEPTH_SHARES - constants.LOG_DEPTH_SHARE) / 0.15) ** 2
    share = posterior_mean(
        _DEPTH_SHARES, np.sum(list(misses.values()), axis=0), constants.SAMPLES_PER_WELL * len(misses), prior
    )
    return LogErrors(errors, float(share), float(np.clip(np.median(list(lasting.values())), 0.05, 0.9)))
