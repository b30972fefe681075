"""The seismic's bias and scatter, from the offsets that have both it and a sonic."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mww_plugin.calibration import constants
from mww_plugin.physics.arrays import Array
from mww_plugin.prediction.local_evidence import Knots
from mww_plugin.prediction.seismic.trace import Trace

RESOLUTIONS = (25.0, 50.0, 75.0, 110.0, 160.0, 240.0)
_FEWEST_KNOTS = 6


@dataclass(frozen=True, eq=False)
class SeismicFit:
    """`bias` is ln of the seismic's slowness over the sonic's, and `scatter` its standard deviation, at `burial`."""

    wells: tuple[str, ...]
    resolution: float
    burial: Array
    bias: Array
    scatter: Array
    well_bias: float = constants.SEISMIC_BIAS
    length: float = constants.SEISMIC_LENGTH

    def bias_at(self, knots: Knots) -> Array:
        """Held at its last value beyond the depths that were calibrated."""
        return np.interp(knots.burial, self.burial, self.bias)

    def noise(self, knots: Knots) -> Array:
        """Its covariance. Below the depths that were calibrated, the scatter grows to the default."""
        below = np.clip((knots.burial - self.burial[-1]) / 1000, 0, 1)
        scatter = np.hypot(np.interp(knots.burial, self.burial, self.scatter), below * constants.SEISMIC_SCATTER)
        local = 0.95 * knots.fading(self.length) + 0.05 * np.eye(len(knots))
        return np.outer(scatter, scatter) * local + self.well_bias**2 * knots.fading(constants.SEISMIC_BIAS_LENGTH)


def fit_seismic(offsets: Sequence[tuple[Trace, Array]], target: tuple[Trace, Array]) -> SeismicFit:
    """Each pair is a trace with its sonic. The target's, which is matched, sets the resolution if no other can."""
    pairs = [pair for pair in offsets if np.isfinite(pair[0].misfit(pair[1], RESOLUTIONS[-1])).sum() >= _FEWEST_KNOTS]
    resolution = min(RESOLUTIONS, key=lambda each: sum(_roughness(*pair, each) for pair in pairs or [target]))
    if not pairs:
        scatter = np.full(1, _own_scatter(*target, resolution))
        return SeismicFit((), resolution, np.array([np.inf]), np.zeros(1), scatter)
    misfits = [trace.misfit(sonic, resolution) for trace, sonic in pairs]
    seen = np.isfinite(misfit := np.concatenate(misfits))
    misfit, burial = misfit[seen], np.concatenate([trace.knots.burial for trace, _ in pairs])[seen]
    well = np.repeat(np.arange(len(pairs)), [len(each) for each in misfits])[seen]
    count = len({trace.rows.well.parent_key for trace, _ in pairs})
    grid = np.linspace(burial.min(), burial.max(), 40)

    def near(values: Array, span: float) -> Array:
        weights = np.exp(-0.5 * ((grid[:, None] - burial) / span) ** 2) + 1e-12
        return np.asarray(weights @ values / weights.sum(axis=1))

    # A line, and as much of the bends around it as several wells agree on.
    slope = (burial - burial.mean()) @ misfit / (((burial - burial.mean()) ** 2).sum() + 20 * 500.0**2)
    line = misfit.mean() + slope * (grid - burial.mean())
    bias = line + count / (count + 3) * near(misfit - np.interp(burial, grid, line), constants.SEISMIC_LENGTH)
    residual = misfit - np.interp(burial, grid, bias)
    levels = np.bincount(well, residual) / np.bincount(well)
    local = residual - levels[well]
    # The default counts as one more well, so that one or two cannot make the seismic look exact.
    well_bias = np.sqrt((np.sum(levels**2) + (constants.SEISMIC_BIAS / 2) ** 2) / count)
    scatter = np.sqrt(
        (count * near(local**2, constants.SEISMIC_SCATTER_SPAN) + constants.SEISMIC_SCATTER**2 / 2)
        / (count + 0.5)
        * (1 + 1 / count)
    )
    names = tuple(trace.rows.well.name for trace, _ in pairs)
    length = _lasting(local, burial, well)
    return SeismicFit(names, resolution, grid, bias, scatter, float(well_bias), length)


def _roughness(trace: Trace, sonic: Array, resolution: float) -> float:
    """How much of the misfit changes within 100 m. It is least at the seismic's true resolution."""
    misfit = np.where(np.isfinite(trace.misfit(sonic, RESOLUTIONS[-1])), trace.misfit(sonic, resolution), np.nan)
    return float(np.nansum(np.abs(misfit[2:] - misfit[:-2])))


def _own_scatter(trace: Trace, sonic: Array, resolution: float) -> float:
    """From the misfit's usual change over four knots, which a bias or one slowdown hardly moves."""
    misfit = trace.misfit(sonic, resolution)
    changes = np.abs(misfit[4:] - misfit[:-4])
    changes = changes[np.isfinite(changes)]
    seen = 1.48 * np.median(changes) if len(changes) else 0.0
    return float(np.sqrt((len(changes) * seen**2 + 15 * constants.SEISMIC_SCATTER**2) / (len(changes) + 15)))


def _lasting(local: Array, burial: Array, well: Array) -> float:
    """The length L in metres for which exp(-distance / L) is the scatter's correlation three knots apart."""
    same = well[3:] == well[:-3]
    correlation = np.clip(np.mean((local[3:] * local[:-3])[same]) / max(np.mean(local**2), 1e-12), 0.3, 0.9)
    return float(np.clip(-np.mean(np.abs(burial[3:] - burial[:-3])[same]) / np.log(correlation), 100, 1500))
