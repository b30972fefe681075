"""The apparent strength of the wall in each formation, from hole that stood and hole that failed.

A sample is called standing to the degree s = Phi(ln(F / d) / sigma), where d is its `demand` and F the strength
factor. A formation's factor is the one at which

    sum over sound hole of w (1 - s)  =  sum over failed hole of w s  +  a W sign(ln F)  +  k ln(F / F_block)

w is a sample's weight, and W the sum of them over the sound hole. So F rises over 1 only until a share a of the sound
hole is still called collapsed, and no further. Failed hole draws it down. The block's
factor is the geometric mean of the formations' own, and k draws a formation with little hole towards it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.special import ndtr

from mww_plugin.block.rows import DepthGrid
from mww_plugin.calibration import constants
from mww_plugin.calibration.strength.holes import STEP, DrilledHole
from mww_plugin.physics.arrays import Array

OUTCOMES = ("gauge", "drilled", "enlarged", "caved")
_GAUGE, _DRILLED, _ENLARGED, _CAVED = range(len(OUTCOMES))
_TRIED = np.linspace(np.log(0.5), np.log(5.0), 70)  # ln F, over the range of the setting
_LEAST_DEMAND = 0.05
_SOFT_SIGN = 0.03  # ln F over which the sign turns, so that the factor moves smoothly through 1


@dataclass(frozen=True, eq=False)
class Factors:
    """For one type of mud: the block's factor, and each unit's under its key. The key of unnamed rock is empty."""

    block: float = 1.0
    units: Mapping[str, float] = field(default_factory=dict)

    def along(self, rows: DepthGrid) -> Array:
        """At each row, that of the finest unit around it that an offset drilled."""
        nesting, units = rows.well.column.nesting, rows.well.column.units
        factors = np.where(nesting.unit < 0, self.units.get("", self.block), self.block)
        for number in sorted(range(len(units)), key=lambda number: units[number].level):
            if units[number].key in self.units:
                factors[nesting.inside[:, number]] = self.units[units[number].key]
        return np.asarray(factors[rows.interval])


@dataclass(frozen=True, eq=False)
class StrengthFit:
    """`water` leaves out all hole that stood in oil-based mud, and `stated_water` also that in mud of no stated type.

    `samples` has the hole that they rest on, each part under its finest unit.
    """

    water: Factors = field(default_factory=Factors)
    oil: Factors = field(default_factory=Factors)
    stated_water: Factors = field(default_factory=Factors)
    samples: Mapping[str, Array] = field(default_factory=dict)

    @cached_property
    def formations(self) -> pd.DataFrame:
        """A row for each: its `key`, `formation`, mean `burial`, the metres of each of `OUTCOMES`, its factors in
        `water` and in `oil`, and the share of its sound hole that is `still_failing` by those.
        """
        return _by_formation(pd.DataFrame(self.samples), self.water, self.oil) if self.samples else pd.DataFrame()

    def along(self, rows: DepthGrid, oil_based: Array | bool) -> Array:
        """The factor at each row, for the type of mud there."""
        water = self.water.along(rows)
        return np.where(oil_based, self.oil.along(rows), water) if np.any(oil_based) else water


def fit_strength(holes: Sequence[DrilledHole], *, cored: bool) -> StrengthFit:
    """Cores outrank the drilling record, so with them more of the sound hole may be called collapsed."""
    parts = [_samples(hole) for hole in holes]
    if not any(len(each["key"]) for each in parts):
        return StrengthFit()
    samples = {name: np.concatenate([each[name] for each in parts]) for name in parts[0]}
    outcome, oil, finest = samples["outcome"], samples["oil"] == 1, samples["finest"]
    demands, which = np.unique(samples["demand"].clip(_LEAST_DEMAND), return_inverse=True)
    stands = ndtr((_TRIED - np.log(demands)[:, None]) / constants.WALL_SCATTER)
    allowance = (constants.MAY_FAIL_IF_CORED if cored else constants.MAY_FAIL) * np.tanh(_TRIED / _SOFT_SIGN)
    codes, keys = pd.factorize(samples["key"])
    weights = _weights(samples, codes)

    def factors(counted: Array) -> Factors:
        sound = np.bincount(codes, weights * counted * (outcome <= _DRILLED))
        pulls = np.outer(sound, 1 - allowance) - coo_array((weights * counted, (codes, which))) @ stands

        def balanced(block: float) -> Array:
            return np.array([np.interp(0, constants.BLOCK_PULL * (_TRIED - block) - pull, _TRIED) for pull in pulls])

        formations = np.unique(codes[finest & counted])
        block = float(balanced(0.0)[formations].mean()) if len(formations) else 0.0
        return Factors(float(np.exp(block)), dict(zip(keys, np.exp(balanced(block)).tolist(), strict=True)))

    shown_in_oil = oil & (outcome <= _DRILLED)
    water = factors(~shown_in_oil)
    in_oil = factors(np.ones(len(oil), bool)) if shown_in_oil.any() else water
    untyped = np.isnan(samples["oil"]) & (outcome <= _DRILLED)
    stated = factors(~shown_in_oil & ~untyped) if untyped.any() else water
    return StrengthFit(water, in_oil, stated, {name: values[finest] for name, values in samples.items()})


def _weights(samples: Mapping[str, Array], unit: Array) -> Array:
    """By outcome. A well's samples of one unit share their errors, and sidetracks share their hole."""
    enlarged = np.where(samples["oil"] == 1, 1.0, constants.ENLARGED_WEIGHT)
    worth = np.choose(samples["outcome"], [1.0, constants.DRILLED_WEIGHT, enlarged, 1.0])
    group = 2 * (pd.factorize(samples["parent"])[0] * (unit.max() + 1) + unit) + (samples["outcome"] == _CAVED)
    worth = worth * np.where(samples["logged"], 1.0, constants.UNLOGGED_WEIGHT)
    return np.asarray(worth / (1 + (np.bincount(group)[group] - 1) * constants.WALL_CORRELATION))


def _samples(hole: DrilledHole) -> dict[str, Array]:
    """A row for each sample in each unit that it lies in, so that a group has the evidence of its formations.

    Enlarged hole was still drilled and cased, so it counts on both sides.
    """
    rows, index = hole.well.rows, hole.index
    sound = ~hole.troubled & ~hole.caved
    met = [hole.enlarged == 0, sound & (hole.enlarged != 0), hole.enlarged == 1, hole.caved]
    nesting, units = rows.well.column.nesting, rows.well.column.units
    inside = np.column_stack([nesting.inside, nesting.unit < 0])[rows.interval[index]]
    outcome, sample, unit = np.nonzero(np.array(met)[:, :, None] & inside)
    at = index[sample]
    return {
        "parent": np.full(len(at), rows.well.parent_key, object),
        "key": np.array([*(each.key for each in units), ""], object)[unit],
        "formation": rows.formation[at],
        "finest": unit == rows.unit[at] % (len(units) + 1),
        "burial": rows.burial[at],
        "outcome": outcome,
        "demand": hole.demand[sample],
        "oil": hole.well.oil_based[at],
        "logged": np.isfinite(hole.well.rock["sonic"][at]),
    }


def _by_formation(samples: pd.DataFrame, water: Factors, oil: Factors) -> pd.DataFrame:
    factor = np.where(samples.oil == 1, samples.key.map(oil.units), samples.key.map(water.units))
    table = samples.assign(
        still_failing=(samples.demand > factor).where(samples.outcome <= _DRILLED).astype(float),
        **{name: STEP * (samples.outcome == number) for number, name in enumerate(OUTCOMES)},
    )
    ways = {"formation": "first", "burial": "mean", "still_failing": "mean", **dict.fromkeys(OUTCOMES, "sum")}
    table = table.groupby("key", as_index=False).agg(ways).sort_values("burial", ignore_index=True)
    return table.assign(water=table.key.map(water.units), oil=table.key.map(oil.units))
