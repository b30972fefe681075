"""Expected leak-off and minimum stress, from the offsets' shoe tests."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from mww_plugin.block.rock import Rock
from mww_plugin.calibration.pore.post_drill import PostDrill
from mww_plugin.calibration.stress.shoe_trend import ShoeSites, ShoeTrend
from mww_plugin.physics.arrays import Array, first_known, hold_ends
from mww_plugin.physics.overburden import GRAVITY, SEA_WATER
from mww_plugin.physics.stress import matthews_kelly_stress, stress_ratio

UNCALIBRATED_SHMIN, UNCALIBRATED_LEAK_OFF = 0.6, 0.75
P90 = 1.28  # standard deviations
_LOWER_EDGE = 1.04  # the 15th percentile
_USUAL_ERROR, _USUAL_ERROR_TESTS = 0.10, 4  # sg, and how many tests that belief is worth
_OUTLYING = 0.2  # sg
_RATIO_LIMITS = (0.2, 1.6)


@dataclass(frozen=True, eq=False)
class StressFit:
    """`tests` has a row for each LOT and XLOT, and `blind` there is the prediction made without its well.

    The trends use the block's typical overburden, because one well's own carries the noise of its density log.
    """

    typical_burial: Array
    typical_density: Array
    tests: pd.DataFrame
    leak_off: ShoeTrend | None = None
    closure: ShoeTrend | None = None

    def leak_off_ratio(self, rock: Rock, pore: Array) -> Array:
        usual = np.full(len(pore), UNCALIBRATED_LEAK_OFF)
        return rock.rows.pinned_or(
            "leak_off_ratio", self._ratio(self.leak_off, rock, pore, usual, UNCALIBRATED_LEAK_OFF)
        )

    def shmin_ratio(self, rock: Rock, pore: Array) -> Array:
        """Closure pressures where there are any, and else the lower edge of the leak-off tests."""
        rows, leak_off = rock.rows, self.leak_off_ratio(rock, pore)
        edge = np.minimum(leak_off, UNCALIBRATED_SHMIN)
        if self.leak_off:
            gap = _LOWER_EDGE * self.leak_off_error(rock) / np.maximum(rock.overburden - pore, 1e-6)
            # The tests see only the least stress, so they cannot put Sh above the overburden.
            edge = np.clip(leak_off - gap, np.minimum(leak_off, 0.4), 1.0)
        ratio = edge
        if self.closure:
            usual = np.full(len(pore), UNCALIBRATED_SHMIN)
            measured = self._ratio(self.closure, rock, pore, usual, UNCALIBRATED_SHMIN, fade=False)
            away = 1 - np.exp(-np.abs(self.closure.beyond(rows.burial)) / 1000)
            ratio = np.minimum(measured - away * np.maximum(measured - edge, 0.0), 1.0)
            ratio = np.minimum(ratio, leak_off) if self.leak_off else ratio
        # Shoes are mostly set in shale, and clean rock bears less, unless a test in that unit's own says otherwise.
        tested = rows.by_unit(dict.fromkeys(self.tests.unit[self.tests.in_clean_rock], True), False)
        surplus = np.maximum(ratio - UNCALIBRATED_SHMIN, 0.0)
        return rows.pinned_or("shmin_ratio", ratio - surplus * rock.sand_fraction * ~tested)

    def leak_off_error(self, rock: Rock) -> Array:
        """One standard deviation in MPa. It shrinks near the seabed, where the whole window does."""
        normal_effective = rock.rows.sg(rock.overburden - rock.rows.hydrostatic)
        return rock.rows.mpa(self.error * np.minimum(normal_effective / 0.55, 1.0))

    @property
    def outliers(self) -> pd.DataFrame:
        """The tests that the trend all but ignores."""
        return self.tests[(self.tests.sg - self.tests.fitted).abs() > _OUTLYING]

    @cached_property
    def error(self) -> float:
        """One standard deviation of the blind errors in sg, from their 80th percentile so that no typo sets it."""
        errors = (self.tests.blind - self.tests.sg).abs().dropna()
        seen = np.quantile(errors, 0.8) / P90 if len(errors) else 0.0
        return float((seen * len(errors) + _USUAL_ERROR * _USUAL_ERROR_TESTS) / (len(errors) + _USUAL_ERROR_TESTS))

    def places(self, rock: Rock, pore: Array) -> ShoeSites:
        rows = rock.rows
        density = np.interp(rows.burial, self.typical_burial, self.typical_density)
        overburden = GRAVITY * (SEA_WATER * (rows.well.datum.water_depth or 0.0) + density * rows.burial)
        return ShoeSites(
            rows.x, rows.y, rows.burial, rows.sg(overburden - rows.hydrostatic), rows.sg(pore - rows.hydrostatic)
        )

    def _ratio(
        self, trend: ShoeTrend | None, rock: Rock, pore: Array, usual: Array, default: float, fade: bool = True
    ) -> Array:
        if trend is None:
            return usual
        rows, places = rock.rows, self.places(rock, pore)
        beyond = trend.beyond(rows.burial)
        pressure = rows.hydrostatic + rows.mpa(_expected(places, default) + trend.along(places))
        ratio = np.clip(stress_ratio(pressure, rock.overburden, pore), *_RATIO_LIMITS)
        # Outside the tested depths only the ratio carries on, and one above the usual is not trusted far.
        tested = np.median(default + trend.departure / (trend.places.normal_effective - trend.places.overpressure))
        held = first_known(
            hold_ends(rows.md, np.where(beyond == 0, ratio, np.nan)), float(np.clip(tested, *_RATIO_LIMITS))
        )
        surplus = np.maximum(held - np.where(beyond > 0, default, 1.0), 0.0)
        return held - fade * surplus * (1 - np.exp(-np.abs(beyond) / np.where(beyond > 0, 1000, 100)))


def fit_stress(wells: Sequence[PostDrill], blind_pore: Mapping[str, Array]) -> StressFit:
    """`blind_pore` holds, by name, each well's pore pressure as the other wells predict it."""
    fit = StressFit(*_typical_density(wells), pd.DataFrame())
    records: list[dict[str, object]] = []
    for well in wells:
        rows, pore = well.rows, well.pressure
        own, blind = (
            fit.places(well.rock, each) for each in (pore, first_known(blind_pore.get(rows.well.name, pore), pore))
        )
        for test in well.evidence.tests_of("LOT", "XLOT"):
            index = test.index
            record = {
                "well": rows.well.name,
                "parent_key": rows.well.parent_key,
                "unit": rows.unit_key[index],
                **vars(test),
            }
            record["hydrostatic"], record["blind_overpressure"] = (
                rows.sg(rows.hydrostatic)[index],
                blind.overpressure[index],
            )
            record["in_clean_rock"] = well.rock.sand_fraction[max(index - 10, 0) : index + 11].min() > 0.5
            records.append(record | {name: values[index] for name, values in own._asdict().items()})
    names = [
        "well",
        "parent_key",
        "kind",
        "md",
        "line",
        "sg",
        "hydrostatic",
        "unit",
        "in_clean_rock",
        "blind_overpressure",
        *ShoeSites._fields,
    ]
    tests = pd.DataFrame(records, columns=names).astype(
        {"in_clean_rock": bool, **dict.fromkeys(("sg", "hydrostatic", *ShoeSites._fields), float)}
    )
    # Sidetracks list the shoes that they share again.
    tests = tests.drop_duplicates(["parent_key", "kind", "md", "sg"], ignore_index=True).assign(
        blind=np.nan, fitted=np.nan
    )
    places = ShoeSites(*(tests[name].to_numpy() for name in ShoeSites._fields))
    blind_places = places._replace(overpressure=tests.blind_overpressure.to_numpy(float))
    trends = {}
    for kind, default in (("LOT", UNCALIBRATED_LEAK_OFF), ("XLOT", UNCALIBRATED_SHMIN)):
        departure = (tests.sg - tests.hydrostatic).to_numpy() - _expected(places, default)
        of_kind = (tests.kind == kind).to_numpy()

        def predicted(
            known: Array, where: ShoeSites, chosen: Array, default: float = default, departure: Array = departure
        ) -> Array:
            trend, there = ShoeTrend(places.take(known), departure[known]), where.take(chosen)
            return tests.hydrostatic.to_numpy()[chosen] + _expected(there, default) + trend.at(there)

        if of_kind.any():
            trends[kind] = ShoeTrend(places.take(of_kind), departure[of_kind])
            tests.loc[of_kind, "fitted"] = predicted(of_kind, places, of_kind)
        for parent_key in tests.parent_key[of_kind].unique()[:30]:
            hidden = (tests.parent_key == parent_key).to_numpy()
            if (of_kind & ~hidden).sum() >= 3:
                tests.loc[of_kind & hidden, "blind"] = predicted(of_kind & ~hidden, blind_places, of_kind & hidden)
    return replace(fit, tests=tests, leak_off=trends.get("LOT"), closure=trends.get("XLOT"))


def _expected(places: ShoeSites, ratio: float) -> Array:
    """In sg over hydrostatic."""
    return matthews_kelly_stress(places.normal_effective, places.overpressure, ratio)


def _typical_density(wells: Sequence[PostDrill]) -> tuple[Array, Array]:
    """The block's mean density from the mudline down to each depth."""
    burial = np.arange(10.0, max(well.rows.burial.max() for well in wells) + 20, 20)
    curves = [
        np.interp(burial, np.maximum.accumulate(well.rows.burial), well.rock.density, right=np.nan) for well in wells
    ]
    local = hold_ends(burial, np.ma.masked_invalid(curves).mean(axis=0).filled(np.nan))
    return burial + 10, np.cumsum(local) / np.arange(1, len(burial) + 1)
