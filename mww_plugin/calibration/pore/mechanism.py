"""Reading the cause of overpressure from the velocity-density crossplot of shale."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mww_plugin.physics.arrays import Array

_TOO_DENSE = 0.02  # g/cm3 over the loading curve, and at least twice the scatter about it
_WARM = 1500.0  # fluids expand only in rock buried deeper than this
_OVERPRESSURED = 0.25  # sg over hydrostatic
_TOO_SLOW = 0.03  # as ln, against normal compaction


@dataclass(frozen=True)
class Mechanism:
    """`loading_line` is density against slowness in normal shale, for `np.polyval`; empty without density logs."""

    unloaded_units: frozenset[str] = frozenset()
    loading_line: tuple[float, ...] = ()


def read_crossplot(samples: pd.DataFrame, normal_sonic: Array) -> Mechanism:
    """A unit is unloaded if its shale is overpressured or slow for its depth, yet dense for its velocity.

    Undercompacted shale is both slow and light, and stays on the loading curve.
    """
    lag = np.log(samples.sonic / normal_sonic)
    logged = samples.density.notna() & samples.sonic.notna()
    # Unloading slows rock so little that a fitted trend can absorb it, so tests and mud point to suspects too.
    overpressured = (samples.high - samples.hydrostatic > _OVERPRESSURED * samples.per_sg) & (
        samples.measured | samples.mud.notna()
    )
    suspect = (lag > _TOO_SLOW) | overpressured
    compacted = samples[logged & (samples.normal | ~suspect)]
    if len(compacted) < 10 or np.ptp(compacted.sonic) < 10:
        return Mechanism()
    line = np.polyfit(compacted.sonic, compacted.density, 1)
    scatter = 1.48 * np.median(np.abs(compacted.density - np.polyval(line, compacted.sonic)))
    slow = samples[logged & suspect & (samples.burial > _WARM)]
    excess = (slow.density - np.polyval(line, slow.sonic)).groupby(slow.unit).agg(["median", "size"])
    enough = excess["size"] >= np.maximum(3, 0.3 * samples[logged].groupby("unit").size().reindex(excess.index))
    return Mechanism(
        frozenset(excess.index[(excess["median"] > max(_TOO_DENSE, 2 * scatter)) & enough]), tuple(line.tolist())
    )
