"""Reading the cause of overpressure from the velocity-density crossplot of shale."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from mww_plugin.calibration import constants
from mww_plugin.physics.arrays import Array, ramp

_FEWEST_SAMPLES = 10


@dataclass(frozen=True)
class Mechanism:
    """`unloading` is how far each unit is unloaded, from 0 to 1.

    `loading_line` is density against slowness in normal shale, for `np.polyval`; empty without density logs.
    """

    unloading: Mapping[str, float] = field(default_factory=dict)
    loading_line: tuple[float, ...] = ()

    @property
    def unloaded_units(self) -> frozenset[str]:
        """Those that are more unloaded than not."""
        return frozenset(unit for unit, share in self.unloading.items() if share >= 0.5)


def read_crossplot(samples: Mapping[str, Array], normal_sonic: Array) -> Mechanism:
    """A unit is unloaded as far as its shale is overpressured or slow for its depth, yet dense for its velocity.

    Undercompacted shale is both slow and light, and stays on the loading curve (Bowers' crossplot).
    """
    logged = np.isfinite(samples["density"] + samples["sonic"])
    shale = {name: column[logged] for name, column in samples.items()}
    sonic, density = shale["sonic"], shale["density"]
    if len(sonic) < _FEWEST_SAMPLES or np.ptp(sonic) < 10:
        return Mechanism()
    possible = (shale["high"] - shale["hydrostatic"]) / shale["per_sg"]
    # Unloading slows rock so little that a fitted trend can absorb it, so tests and mud point to suspects too.
    pressured = _about(possible, constants.ROUTINE_MUD) * (shale["measured"] | np.isfinite(shale["mud"]))
    suspect = np.maximum(_about(np.log(sonic / normal_sonic[logged]), constants.SLOW_SHALE), pressured)
    compacted = np.maximum(1 - suspect, ramp(possible, constants.LIGHT_MUD, 0.0)) + 1e-6
    line = np.polyfit(sonic, density, 1, w=np.sqrt(compacted))
    denser = density - np.polyval(line, sonic)
    too_dense = max(constants.DENSE_SHALE, 2.5 * np.average(np.abs(denser), weights=compacted))
    suspect = suspect * (shale["burial"] > constants.WARM_BURIAL)
    units, unit, count = np.unique(shale["unit"], return_inverse=True, return_counts=True)
    suspects = np.bincount(unit, suspect)
    share = _about(np.bincount(unit, suspect * denser) / (suspects + 1e-9), too_dense)
    share *= _about(suspects, np.maximum(3, 0.3 * count)) * ramp(compacted.sum(), _FEWEST_SAMPLES / 2, _FEWEST_SAMPLES)
    return Mechanism({key: float(each) for key, each in zip(units, share, strict=True) if each}, tuple(line.tolist()))


def _about(values: Array, threshold: Array | float) -> Array:
    """A half at the threshold, 0 at half of it, and 1 at one and a half times it."""
    return ramp(np.asarray(values / threshold), 0.5, 1.5)
