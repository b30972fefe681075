"""Fitting the log methods to the offsets' shale, and applying them to any well."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
import pandas as pd

from mww_plugin.block.rock import Rock
from mww_plugin.block.rows import DepthGrid
from mww_plugin.block.settings import Settings
from mww_plugin.calibration import constants
from mww_plugin.calibration.evidence import Evidence, Test
from mww_plugin.calibration.newton import Trial, most_probable
from mww_plugin.calibration.pore.log_methods import (
    LOG_METHODS,
    SONIC_TREND,
    TREND,
    LogMethod,
    Values,
    shale_state,
    sonic_trend,
)
from mww_plugin.calibration.pore.mechanism import Mechanism, read_crossplot
from mww_plugin.calibration.pore.shale_samples import shale_samples
from mww_plugin.common.errors import InputError
from mww_plugin.physics.arrays import Array, first_known, ramp, weighted_mean

# As ln of the log: the scatter of shale at one pressure, and how far a unit or its clay may shift it.
_SCATTER = {"sonic": constants.SONIC_SCATTER, "resistivity": constants.RESISTIVITY_SCATTER}
_SHIFTS = ("clay_effect", "shale_shift")
_STEP = 1e-6  # for the slopes, in doubts


@dataclass(frozen=True, eq=False)
class MethodFit:
    """`free` names the coefficients that were fitted. `pressure` is the method's answer for each sample.

    Both misfits are in sg: from the measured pressures, and from the ranges that all the samples must lie in.
    """

    values: Mapping[str, float]
    shifts: Mapping[str, float]
    free: tuple[str, ...]
    pressure: Array
    misfit: float | None
    range_misfit: float | None
    cost: float


@dataclass(frozen=True, eq=False)
class _Shale:
    """The samples with their wells' rows. What is pinned for one well is left out, so it moves no other well."""

    columns: Mapping[str, Array]
    wells: Sequence[DepthGrid]
    settings: Settings

    @cached_property
    def _by_well(self) -> list[tuple[DepthGrid, Array]]:
        return [(rows, np.flatnonzero(self.columns["well"] == rows.well.name)) for rows in self.wells]

    def at_samples(self, name: str, mechanism: Mechanism | None = None) -> Array:
        values, row = np.zeros(len(self.columns["row"])), self.columns["row"]
        for rows, own in self._by_well:
            values[own] = (_pin(rows, name) if mechanism is None else _unloaded(rows, mechanism))[row[own]]
        return values

    def fit(self, name: str, mechanism: Mechanism, unit_doubt: float) -> MethodFit:
        pins = {key: self.at_samples(key) for key in (*LOG_METHODS[name].coefficients, *_SHIFTS)}
        return _fit(name, self.columns, pins, self.at_samples("mechanism", mechanism), self.settings, unit_doubt)


@dataclass(frozen=True, eq=False)
class LogPressure:
    """`shale` has the columns of `shale_samples`, and `weights` are the shares of the laws that `auto` averages.

    `refit` fits a law that is not among `fits`.
    """

    shale: Mapping[str, Array]
    mechanism: Mechanism
    fits: Mapping[str, MethodFit]
    weights: Mapping[str, float]
    refit: Callable[[str], MethodFit]
    _further: dict[str, MethodFit] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def samples(self) -> pd.DataFrame:
        """The shale as a table."""
        return pd.DataFrame(self.shale)

    @property
    def chosen(self) -> str:
        """The law with the largest share."""
        return max(self.weights, key=self.weights.__getitem__)

    @cached_property
    def pressure_at_samples(self) -> Array:
        """The averaged laws' answer for each sample."""
        return self._averaged(np.array([self.fits[name].pressure for name in self.weights]), self.shale["per_sg"])[0]

    @cached_property
    def misfit(self) -> float | None:
        """Their mean absolute error at the measured pressures, in sg."""
        low, per_sg, measured = (self.shale[name] for name in ("low", "per_sg", "measured"))
        return _mean_size(((self.pressure_at_samples - low) / per_sg)[measured])

    @cached_property
    def checked(self) -> float:
        """From 0 to 1: how well measured overpressure confirms the logs."""
        if self.misfit is None or not _has_overpressure(self.shale):
            return 0.0
        return float(ramp(self.misfit, 2 * constants.CHECKED_MISFIT, constants.CHECKED_MISFIT))

    @cached_property
    def checked_up_to(self) -> float:
        """The highest measured pressure, in sg, against which the logs were calibrated; 0 if they were not."""
        return float((self.shale["low"] / self.shale["per_sg"])[self.shale["measured"]].max()) if self.checked else 0.0

    def normal_sonic(self, rows: DepthGrid) -> Array:
        values = {name: rows.pinned_or(name, self.fits["eaton_sonic"].values[name]) for name in SONIC_TREND}
        return sonic_trend(values | {"burial": rows.burial + rows.settings.block.eroded_m})

    def law_on(self, rock: Rock, name: str) -> tuple[LogMethod, Values]:
        """One law, with its coefficients and the state of the shale at each row of this rock."""
        return self._applied(name, rock.rows, shale_state(rock))

    def pressure(self, rock: Rock) -> Array:
        """In the shale picks, with no floor or cap."""
        return self.pressure_and_spread(rock)[0]

    def pressure_and_spread(self, rock: Rock) -> tuple[Array, Array]:
        """The same, with one standard deviation of the laws about it. Both are in MPa."""
        if not rock.shows_compaction:
            return (np.full(len(rock.rows), np.nan),) * 2
        by_law = self._by_law(rock, lambda method, values: method.pressure(values, method.reading(values)))
        by_law = np.where(rock.rows.chooses("pore_method", "hydrostatic"), rock.rows.hydrostatic, by_law)
        return self._averaged(by_law, rock.rows.mpa(1.0))

    def shale_sonic(self, rock: Rock, pore: Array) -> Array:
        """The slowness of shale at this pressure, at every row."""
        by_law = self._by_law(rock, lambda method, values: np.exp(method.expected(values, pore)), on_sonic=True)
        return np.asarray(np.array(list(self.weights.values())) @ by_law)

    def slowed_pressure(self, rock: Rock, pore: Array, lag: Array) -> Array:
        """The pressure at which shale is slower than at `pore`, by `lag` as ln."""

        def slowed(method: LogMethod, values: Values) -> Array:
            return method.pressure(values, method.expected(values, pore) + lag)

        return self._averaged(self._by_law(rock, slowed, on_sonic=True), rock.rows.mpa(1.0))[0]

    def _averaged(self, by_law: Array, per_sg: Array) -> tuple[Array, Array]:
        """The weighted mean and its spread. Beyond the tests, laws that fit alike may part, and there reading low is
        the danger: a law that lies d under the mean keeps 1 / (1 + (d / LOW_READING)^2) of its weight.
        """
        fitting = np.array(list(self.weights.values()))[:, None] * np.ones_like(by_law)
        mean = weighted_mean(by_law, fitting)
        for _ in range(2):
            weights = fitting / (1 + (np.fmin(by_law - mean, 0.0) / per_sg / constants.LOW_READING) ** 2)
            mean = weighted_mean(by_law, weights)
        return mean, np.sqrt(weighted_mean((by_law - mean) ** 2, weights))

    def _by_law(self, rock: Rock, compute: Callable[[LogMethod, Values], Array], *, on_sonic: bool = False) -> Array:
        """A row for each of the laws that are averaged. Where the settings name a law, all the rows are its."""
        rows, state = rock.rows, shale_state(rock)

        def by(name: str) -> Array:
            if name == "auto":
                return by(own) if (own := own_law(rows)) else np.array([by(law) for law in self.weights])
            usable = name in LOG_METHODS and (LOG_METHODS[name].log == "sonic" or not on_sonic)
            return compute(*self._applied(name if usable else "eaton_sonic", rows, state))

        return np.broadcast_to(rows.by_method("pore_method", by), (len(self.weights), len(rows)))

    def _applied(self, name: str, rows: DepthGrid, state: dict[str, Array]) -> tuple[LogMethod, Values]:
        if name not in self.fits and name not in self._further:
            self._further[name] = self.refit(name)
        fit = self.fits.get(name) or self._further[name]
        values = state | {key: first_known(_pin(rows, key), value) for key, value in fit.values.items()}
        values["shale_shift"] = rows.by_unit(fit.shifts, 0.0)
        trend_is_pinned = _has_pinned_trend({key: rows.setting(key) for key in LOG_METHODS[name].coefficients})
        for shift in _SHIFTS:
            values[shift] = rows.pinned_or(shift, np.where(trend_is_pinned, 0.0, values[shift]))
        values["unloaded"] = _unloaded(rows, self.mechanism)
        return LOG_METHODS[name], values


def fit_log_pressure(wells: Sequence[Evidence], settings: Settings, skipped: Collection[Test] = ()) -> LogPressure:
    """Fit each law that may apply, and weigh them: w = prior x exp(-(cost - least) / (1 + t least))."""
    samples = shale_samples(wells, skipped)
    logged = [well.rows.without_own_settings for well in wells if well.rock.shows_compaction]
    shale = _Shale(samples, logged, settings)
    fit, at_samples = shale.fit, shale.at_samples
    first = fit("eaton_sonic", Mechanism(), constants.UNIT_SHIFT)
    mechanism = read_crossplot(samples, sonic_trend({**first.values, "burial": samples["burial"]}))
    unloading = bool(at_samples("mechanism", mechanism).any())
    # Where the units prove alike, a shift is less likely than pressure, and is held tighter.
    seen = np.sqrt(np.mean(np.square([*first.shifts.values(), _SCATTER["sonic"]]))) / _SCATTER["sonic"]
    unit_doubt = float(np.clip(seen, 0.5, constants.UNIT_SHIFT))
    count = {log: np.isfinite(samples[log]).sum() for log in _SCATTER}
    only_resistivity, has_shale = count["sonic"] < 0.2 * count["resistivity"], len(samples["row"]) > 0
    asked = {each.pore_method for each in (settings.block, *settings.formations.values())}
    for name in asked & set(LOG_METHODS):
        if has_shale and not count[LOG_METHODS[name].log]:
            raise InputError(
                f"pore_method {name} needs a {LOG_METHODS[name].log} log, and no offset has one. Choose another."
            )
    if settings.block.pore_method in LOG_METHODS:
        priors: dict[str, float] = {settings.block.pore_method: 1.0}
    elif pinned := _method_of_pins(settings):
        priors = {pinned: 1.0}
    elif only_resistivity or not has_shale:
        priors = {"eaton_resistivity" if only_resistivity else "eaton_sonic": 1.0}
    else:
        # Only measured overpressure can fit the taper. Without unloading, Bowers' two forms are one.
        priors = {"eaton_tapered" if _has_overpressure(samples) else "eaton_sonic": 1.0, "athy": 1.0}
        priors |= {"bowers": 0.5, "bowers_compacted": 0.5} if unloading else {"bowers": 1.0}
    fits = {name: fit(name, mechanism, unit_doubt) for name in LOG_METHODS if name in {*asked, *priors}}
    fits.setdefault("eaton_sonic", first)  # its trend fills the sonic above the logs
    costs = np.array([fits[name].cost for name in priors])
    weights = list(priors.values()) * np.exp((costs.min() - costs) / (1 + constants.LAW_TOLERANCE * costs.min()))
    shares = dict(zip(priors, (weights / weights.sum()).tolist(), strict=True))
    return LogPressure(samples, mechanism, fits, shares, partial(fit, mechanism=mechanism, unit_doubt=unit_doubt))


def own_law(rows: DepthGrid) -> str | None:
    """The law that a well's own settings name, or else the one whose coefficients they pin."""
    if (own := rows.own_settings) is None:
        return None
    return own.pore_method if own.pore_method != "auto" else _method_of_pins(Settings.model_construct(block=own))


def has_own_trend(rows: DepthGrid) -> bool:
    """Whether the user set the normal trend of the law that reads this well, and so vouches for its logs."""
    law = LOG_METHODS.get(own_law(rows) or "")
    return bool(law and any(getattr(rows.own_settings, name) is not None for name in TREND & set(law.coefficients)))


def _has_pinned_trend(pins: Mapping[str, Array]) -> Array:
    """Where a law's normal trend is pinned. No shift is fitted there, since it would carry the trend back."""
    return np.asarray(np.isfinite([pins[name] for name in pins if name in TREND]).any(axis=0))


def _method_of_pins(settings: Settings) -> str | None:
    """A user who pins a method's coefficient, and names no method, means that method."""
    zones = (settings.block, *(each for each in settings.formations.values() if each.pore_method == "auto"))
    pinned = {name for each in zones for name, value in each if value is not None}
    pinned &= {name for method in LOG_METHODS.values() for name in method.coefficients}
    pinned -= {
        name
        for each in settings.formations.values()
        if each.pore_method in LOG_METHODS
        for name in LOG_METHODS[each.pore_method].coefficients
    }
    fitting = [name for name, method in LOG_METHODS.items() if pinned <= set(method.coefficients)]
    if not fitting:
        raise InputError(
            f"The settings pin {' and '.join(sorted(pinned))}, of different methods. Choose one with pore_method."
        )
    return fitting[0] if pinned else None


def _pin(rows: DepthGrid, name: str) -> Array:
    """A pinned Eaton exponent holds in unloaded rock too, unless that has a pin of its own."""
    return rows.pinned_or(name, rows.setting("eaton_exponent") if name == "eaton_unloading_exponent" else np.nan)


def _unloaded(rows: DepthGrid, mechanism: Mechanism) -> Array:
    seen = rows.by_unit(mechanism.unloading, 0.0)
    return rows.by_method(
        "mechanism", lambda name: seen if name == "auto" else np.full(len(rows), float(name == "unloading"))
    )


def _has_overpressure(samples: Mapping[str, Array], among: Array | bool = True) -> bool:
    measured, low, hydrostatic, per_sg = (samples[name] for name in ("measured", "low", "hydrostatic", "per_sg"))
    return bool((among & measured & (low - hydrostatic > constants.LEAST_OVERPRESSURE * per_sg)).sum() >= 2)


def _fit(
    name_of_method: str,
    samples: Mapping[str, Array],
    pins: Mapping[str, Array],
    unloaded: Array,
    settings: Settings,
    unit_doubt: float,
) -> MethodFit:
    """Bring each sample's log as near as can be to the range of readings that its known pressures allow."""
    method, trend_is_pinned = LOG_METHODS[name_of_method], _has_pinned_trend(pins)
    pins = {**pins, **{name: first_known(pins[name], np.where(trend_is_pinned, 0.0, np.nan)) for name in _SHIFTS}}
    state = {**samples, "unloaded": unloaded}
    logged, measured, scatter = np.isfinite(state[method.log]), samples["measured"], _SCATTER[method.log]
    unit, units = pd.factorize(samples["unit"], sort=True)
    tested = _has_overpressure(samples, logged)
    free = [
        name
        for name, each in method.coefficients.items()
        if (logged & np.isnan(pins[name])).any()
        and (tested or not each.needs_tests)
        and (unloaded.any() or not each.for_unloading)
    ]
    usual = {name: getattr(settings.block, name) or each.usual for name, each in method.coefficients.items()}
    doubts = np.array(
        [
            *(method.coefficients[name].uncertainty for name in free),
            constants.CLAY_SHIFT * scatter,
            *[unit_doubt * scatter] * len(units),
        ]
    )

    pinned = {name: values for name, values in pins.items() if np.isfinite(values).any()}

    def unpack(trial: Array) -> tuple[dict[str, Array], Array, dict[str, Array]]:
        steps = trial * doubts
        values = {name: np.array([value]) for name, value in usual.items()}
        values |= {name: usual[name] * np.exp(steps[..., number, None]) for number, name in enumerate(free)}
        values["clay_effect"], shifts = steps[..., len(free), None], steps[..., len(free) + 1 :]
        each = {**values, "shale_shift": shifts[..., unit]}
        return values, shifts, state | each | {name: first_known(pinned[name], each[name]) for name in pinned}

    pressures = np.array([state["low"], state["high"], state["hydrostatic"]])[:, None]
    root_weights = np.sqrt(np.append(state["weight"], constants.FAST_EDGE * state["weight"] * ~measured))

    def residuals(trial: Array) -> Array:
        """A row for each trial."""
        values = unpack(trial)[2]
        reading = method.reading(values)
        lowest, highest, normal = method.expected(values, pressures)
        outside = reading - np.minimum(np.maximum(reading, lowest), highest)
        # Where nothing else fixes the trend, this slight pull keeps it on the fast edge of the shale.
        lag = reading + values["shale_shift"] - normal
        both = root_weights * _softened(np.concatenate([outside, lag], axis=-1) / scatter)
        return np.where(np.isnan(both), 0.0, both)

    limits = np.full((2, len(doubts)), [[-np.inf], [np.inf]])
    for index, name in enumerate(free):
        each = method.coefficients[name]
        limits[:, index] = np.log(np.array([each.lowest, each.highest]) / usual[name]) / each.uncertainty

    # A sample depends on one unit's shift only, so one step of all the shifts gives the slopes by each of them.
    shared, unit_of_residual = len(free) + 1, np.tile(unit, 2)
    steps = _STEP * np.vstack([np.zeros(len(doubts)), np.eye(shared, len(doubts)), np.arange(len(doubts)) >= shared])

    def try_at(trial: Array) -> Trial:
        """By Gauss and Newton. The coefficients count in doubts from the usual, so their prior is a unit normal."""
        tried = residuals(trial + steps)
        misses, slopes = tried[0], (tried[1:] - tried[0]) / _STEP
        by_shift = np.array(
            [np.bincount(unit_of_residual, each, len(units)) for each in slopes[-1] * [*slopes, misses]]
        )
        curvature = np.diag(np.append(np.zeros(shared), by_shift[shared]) + 1)
        curvature[:shared, :shared] += slopes[:shared] @ slopes[:shared].T
        curvature[:shared, shared:], curvature[shared:, :shared] = by_shift[:shared], by_shift[:shared].T
        slope = np.append(slopes[:shared] @ misses, by_shift[-1]) + trial
        return Trial((misses @ misses + trial @ trial) / 2, slope, curvature)

    solved, cost = most_probable(try_at, np.zeros(len(doubts)), *limits)
    values, shifts, fitted = unpack(solved)
    pressure = method.pressure(fitted, method.reading(fitted))
    errors = (pressure - np.clip(pressure, state["low"], state["high"])) / state["per_sg"]
    return MethodFit(
        {name: float(value[0]) for name, value in values.items()},
        dict(zip(units.tolist(), shifts.tolist(), strict=True)),
        tuple(free),
        pressure,
        _mean_size(errors[measured]),
        _mean_size(errors),
        float(cost),
    )


def _mean_size(errors: Array) -> float | None:
    known = errors[np.isfinite(errors)]
    return float(np.abs(known).mean()) if len(known) else None


def _softened(residual: Array) -> Array:
    """Squared, this grows only linearly for a large residual, so that a few wrong samples cannot lead the fit."""
    return residual * np.sqrt(2 / (1 + np.sqrt(1 + residual**2)))
