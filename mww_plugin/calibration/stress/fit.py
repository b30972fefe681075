"""Expected leak-off and minimum stress, from the offsets' shoe tests."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
import pandas as pd

from mww_plugin.block.rock import Rock
from mww_plugin.block.rows import DepthGrid
from mww_plugin.calibration import constants
from mww_plugin.calibration.pore.post_drill import PostDrill
from mww_plugin.calibration.stress.shoe_estimate import ShoeModel, ShoeSites
from mww_plugin.calibration.weighting import posterior_mean
from mww_plugin.physics.arrays import Array, first_known, hold_ends
from mww_plugin.physics.stress import stress_ratio

P90 = 1.28  # standard deviations
_RATIO_LIMITS = (0.2, 1.6)


_KNOT = 20  # rows between the places at which a trend is worked out
_TRIED_STEPS = np.array(list(product((-1, 0, 1), repeat=2)))  # the falloff with distance, and the scale of burial


@dataclass(frozen=True, eq=False)
class ShoeTrend:
    """The tests of one kind, in sg over hydrostatic, and the model that carries them."""

    sites: ShoeSites
    excess: Array
    model: ShoeModel

    def along(self, rows: DepthGrid, pore: Array) -> Array:
        """The expected test at each row, in MPa."""
        knots = np.unique(rows.index(np.append(np.arange(rows.md[0], rows.md[-1], _KNOT * rows.step), rows.md[-1])))
        dry = self.model.estimate(self.sites, self.excess, ShoeSites.along(rows, rows.hydrostatic, knots))
        dry = rows.mpa(np.interp(rows.md, rows.md[knots], dry))
        return np.asarray(rows.hydrostatic + dry + self.model.coupling * (pore - rows.hydrostatic))

    def beyond(self, burial: Array) -> Array:
        """Metres above (negative) or below (positive) the depths that the tests speak for."""
        reach = constants.SHOE_REACH
        return burial - np.clip(burial, self.sites.burial.min() - reach, self.sites.burial.max() + reach)


@dataclass(frozen=True, eq=False)
class StressFit:
    """`columns` are those of `shoe_tests`, with `fitted`, and `blind`: the prediction made without a test's well."""

    columns: Mapping[str, Array]
    leak_off: ShoeTrend | None = None
    closure: ShoeTrend | None = None

    @cached_property
    def tests(self) -> pd.DataFrame:
        """The columns as a table."""
        return pd.DataFrame(self.columns)

    def leak_off_ratio(self, rock: Rock, pore: Array) -> Array:
        """(leak-off - Pp) / (Sv - Pp) at each row."""
        return rock.rows.pinned_or("leak_off_ratio", _ratio(self.leak_off, rock, pore, constants.UNCALIBRATED_LEAK_OFF))

    def shmin_ratio(self, rock: Rock, pore: Array, leak_off: Array | None = None) -> Array:
        """Closure pressures where there are any, and else the 10th percentile of the leak-off tests.

        `leak_off` is the `leak_off_ratio`, if that is at hand.
        """
        rows, leak_off = rock.rows, self.leak_off_ratio(rock, pore) if leak_off is None else leak_off
        edge = np.minimum(leak_off, constants.UNCALIBRATED_SHMIN)
        if self.leak_off:
            gap = P90 * self.leak_off_error(rock, pore) / np.maximum(rock.overburden - pore, 1e-6)
            # The tests see only the least stress, so they cannot put Sh above the overburden.
            edge = np.clip(leak_off - gap, np.minimum(leak_off, constants.LEAST_SHMIN), 1.0)
        ratio = edge
        if self.closure:
            measured = _ratio(self.closure, rock, pore, constants.UNCALIBRATED_SHMIN, fade=False)
            away = 1 - np.exp(-np.abs(self.closure.beyond(rows.burial)) / constants.UNTESTED_DEPTH)
            ratio = np.minimum(measured - away * np.maximum(measured - edge, 0.0), 1.0)
            ratio = np.minimum(ratio, leak_off) if self.leak_off else ratio
        # Shoes are mostly set in shale, and clean rock bears less, unless a test in that unit's own says otherwise.
        tested = rows.by_unit(self._tested_when_clean, False)
        surplus = np.maximum(ratio - constants.UNCALIBRATED_SHMIN, 0.0)
        return rows.pinned_or("shmin_ratio", ratio - surplus * rock.sand_fraction * ~tested)

    def leak_off_error(self, rock: Rock, pore: Array) -> Array:
        """One standard deviation in MPa. It shrinks as the window does: near the seabed, and with overpressure."""
        rows = rock.rows
        normal, overpressure = rows.sg(rock.overburden - rows.hydrostatic), rows.sg(pore - rows.hydrostatic)
        shallow = np.minimum(normal / constants.SEABED_STRESS, 1.0)
        return rows.mpa(self.error * shallow * scatter_factor(normal, np.nan_to_num(overpressure)))

    @cached_property
    def _tested_when_clean(self) -> dict[str, bool]:
        return dict.fromkeys(self.columns["unit"][self.columns["in_clean_rock"]], True)

    @property
    def outliers(self) -> pd.DataFrame:
        """The tests that the trend all but ignores."""
        return self.tests[(self.tests.sg - self.tests.fitted).abs() > constants.OUTLYING_TEST]

    @cached_property
    def error(self) -> float:
        """One standard deviation of the blind errors in sg, from their 80th percentile so that no typo sets it."""
        blind, sg, *stresses = (self.columns[name] for name in ("blind", "sg", "stress", "overpressure"))
        errors = (np.abs(blind - sg) / scatter_factor(*stresses))[np.isfinite(blind)]
        seen = constants.BLIND_OPTIMISM * np.quantile(errors, 0.8) / P90 if len(errors) else 0.0
        prior = constants.LEAK_OFF_ERROR_TESTS
        return float((seen * len(errors) + constants.LEAK_OFF_ERROR * prior) / (len(errors) + prior))


def scatter_factor(normal_stress: Array, overpressure: Array) -> Array:
    """sqrt(1 - P / S): leak-offs scatter less where overpressure P leaves little of the effective stress S."""
    return np.sqrt(np.clip(1 - overpressure / np.maximum(normal_stress, 1e-6), 0.25, 1.0))


def _ratio(trend: ShoeTrend | None, rock: Rock, pore: Array, usual: float, *, fade: bool = True) -> Array:
    """The effective stress ratio that the trend gives at each row."""
    if trend is None:
        return np.full(len(pore), usual)
    rows, sites = rock.rows, trend.sites
    beyond = trend.beyond(rows.burial)
    ratio = np.clip(stress_ratio(trend.along(rows, pore), rock.overburden, pore), *_RATIO_LIMITS)
    # Outside the tested depths only the ratio carries on, and one above the usual is not trusted far.
    tested = np.clip(np.median(stress_ratio(trend.excess, sites.stress, sites.overpressure)), *_RATIO_LIMITS)
    held = first_known(hold_ends(rows.md, np.where(beyond == 0, ratio, np.nan)), float(tested))
    surplus = np.maximum(held - np.where(beyond > 0, usual, 1.0), 0.0)
    return np.asarray(
        held
        - fade
        * surplus
        * (1 - np.exp(-np.abs(beyond) / np.where(beyond > 0, constants.UNTESTED_DEPTH, constants.UNTESTED_DEPTH / 10)))
    )


def shoe_tests(wells: Sequence[PostDrill]) -> pd.DataFrame:
    """A row for each LOT and XLOT, with the columns of `ShoeSites`. Sidetracks list the shoes that they share once."""
    return pd.DataFrame(_shoe_columns(wells))


def _shoe_columns(wells: Sequence[PostDrill]) -> dict[str, Array]:
    records: dict[tuple[object, ...], dict[str, object]] = {}
    for well in wells:
        if tests := well.evidence.tests_of("LOT", "XLOT"):
            rows, index = well.rows, np.array([test.index for test in tests])
            sites, hydrostatic = ShoeSites.along(rows, well.pressure, index), rows.sg(rows.hydrostatic)
            for number, test in enumerate(tests):
                around = slice(max(test.index - 10, 0), test.index + 11)
                record = vars(test) | {name: values[number] for name, values in sites._asdict().items()}
                record |= {"well": rows.well.name, "parent_key": rows.well.parent_key}
                record["hydrostatic"] = hydrostatic[test.index]
                record["in_clean_rock"] = (
                    well.rock.lithology[test.index] and well.rock.sand_fraction[around].min() > 0.5
                )
                records.setdefault((rows.well.parent_key, test.kind, test.md, test.sg), record)
    texts = dict.fromkeys(("well", "parent_key", "kind", "unit"), object)
    numbers = ["md", "sg", "hydrostatic", *(name for name in ShoeSites._fields if name != "unit")]
    types = texts | {"line": int, "in_clean_rock": bool} | dict.fromkeys(numbers, float)
    return {name: np.array([each[name] for each in records.values()], types[name]) for name in types}


def shoe_sites(tests: pd.DataFrame | Mapping[str, Array]) -> tuple[ShoeSites, Array]:
    """The places of some rows of `shoe_tests`, and their results in sg over hydrostatic."""
    sites = ShoeSites(*(np.asarray(tests[name]) for name in ShoeSites._fields))
    return sites, np.asarray(tests["sg"] - tests["hydrostatic"])


def fit_stress(wells: Sequence[PostDrill]) -> StressFit:
    """The default model, drawn towards the one that best predicts each well's tests from the other wells'."""
    tests, trends = _shoe_columns(wells), {}
    (every_site, every_excess), (blind, fitted) = shoe_sites(tests), np.full((2, len(tests["sg"])), np.nan)
    kinds, every_parent = tests["kind"], pd.factorize(tests["parent_key"])[0]
    for kind in set(kinds):
        own = kinds == kind
        sites, excess, parents = every_site.take(own), every_excess[own], every_parent[own]
        others, model = parents[:, None] != parents, ShoeModel()
        if (tried := others.sum(axis=0) >= 3).any():
            trials = np.array([_stepped(steps).estimate(sites, excess, sites, others) for steps in _TRIED_STEPS])
            errors = np.abs(trials - excess)[:, tried].mean(axis=1)
            model = _stepped(posterior_mean(_TRIED_STEPS, errors, tried.sum(), -(_TRIED_STEPS**2).sum(axis=1)))
            blind[own] = np.where(tried, model.estimate(sites, excess, sites, others), np.nan)
        # Without itself, so that a wild test does not vouch for its own value.
        fitted[own] = model.estimate(sites, excess, sites, np.where(np.eye(len(excess)), 1e-9, 1.0))
        trends[kind] = ShoeTrend(sites, excess, model)
    tests |= {"blind": tests["hydrostatic"] + blind, "fitted": tests["hydrostatic"] + fitted}
    return StressFit(tests, trends.get("LOT"), trends.get("XLOT"))


def _stepped(steps: Array) -> ShoeModel:
    usual, (falloff, burial) = ShoeModel(), (constants.PRIOR_FACTOR ** (steps / 2)).tolist()
    return usual._replace(
        decay=usual.decay._replace(falloff=usual.decay.falloff * falloff, burial=usual.decay.burial * burial)
    )
