"""The pressure at which a shoe test is expected to leak off or close, from the tests around it."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from mww_plugin.block.rows import DepthGrid
from mww_plugin.calibration import constants
from mww_plugin.calibration.weighting import Decay
from mww_plugin.matching.blend import robust_mean
from mww_plugin.physics.arrays import Array


class ShoeSites(NamedTuple):
    """Places where a shoe is or may be tested. The normal effective `stress` and the `overpressure` are in sg."""

    x: Array
    y: Array
    burial: Array
    stress: Array
    overpressure: Array
    unit: Array
    year: Array
    depth_uncertainty: Array

    @classmethod
    def along(cls, rows: DepthGrid, pore: Array, at: Array) -> "ShoeSites":
        """At some of a well's rows, under this pore pressure in MPa."""
        curves = (rows.x, rows.y, rows.burial, rows.sg(rows.normal_stress), rows.sg(pore - rows.hydrostatic))
        facts = (np.full(len(at), fact) for fact in (rows.well.year, rows.well.depth_uncertainty_m))
        return cls(*(each[at] for each in (*curves, rows.unit_key)), *facts)

    def take(self, chosen: Array) -> "ShoeSites":
        """Some of the places."""
        return ShoeSites(*(values[chosen] for values in self))


class ShoeModel(NamedTuple):
    """The parameters of the estimate. The defaults are in `constants`."""

    decay: Decay = Decay(
        constants.LEAK_OFF_DISTANCE,
        constants.LEAK_OFF_FALLOFF,
        constants.LEAK_OFF_BURIAL,
        constants.LEAK_OFF_BURIAL_POWER,
        constants.LEAK_OFF_AGE,
        constants.LEAK_OFF_OTHER_UNIT,
    )
    stress_power: float = constants.LEAK_OFF_STRESS_POWER
    coupling: float = constants.LEAK_OFF_COUPLING
    outlier: float = constants.LEAK_OFF_OUTLIER

    def estimate(self, tests: ShoeSites, excess: Array, sites: ShoeSites, usable: Array | float = 1.0) -> Array:
        """In sg over hydrostatic, as the tests' own `excess` is: the robust weighted mean of the tests as carried.

        A test v is carried as (v - c P) (S' / S)^g + c P', from its effective stress S and overpressure P to the
        site's S' and P'. `usable` has a row for each test and a column for each site, and is 0 where it is hidden.
        """
        theirs = ShoeSites(*(values[:, None] for values in tests))
        dated = tests.year[np.isfinite(tests.year)]
        years = np.zeros(1)
        if len(dated):
            years = np.nan_to_num(sites.year, nan=dated.max()) - np.nan_to_num(theirs.year, nan=np.median(dated))
        units = pd.factorize(np.concatenate([tests.unit, sites.unit]))[0]
        variance = self.decay.variance(
            np.sqrt((theirs.x - sites.x) ** 2 + (theirs.y - sites.y) ** 2),
            np.sqrt((theirs.burial - sites.burial) ** 2 + theirs.depth_uncertainty**2)
            / (0.5 + sites.burial / constants.LEAK_OFF_USUAL_BURIAL / 2),
            units[: len(excess), None] != units[len(excess) :],
        )
        dry = (excess - self.coupling * tests.overpressure) / tests.stress**self.stress_power
        carried = dry[:, None] * sites.stress**self.stress_power
        weights = usable * self.decay.weight(variance, 1.0, years)
        return np.asarray(robust_mean(carried, weights, self.outlier) + self.coupling * sites.overpressure)
