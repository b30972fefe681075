"""An earth model corrected by the seismic velocities along its well."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from mww_plugin.block.rock import Rock
from mww_plugin.calibration import constants
from mww_plugin.calibration.calibration import Calibration
from mww_plugin.calibration.pore.post_drill import HIGHEST_RATIO, Basis
from mww_plugin.calibration.ranges import Range
from mww_plugin.common.errors import InputError
from mww_plugin.common.memory_cache import Slot
from mww_plugin.physics.arrays import Array, first_known, running_mean
from mww_plugin.physics.lithology import Lithology
from mww_plugin.physics.pore_pressure import pressure_from_ratio
from mww_plugin.prediction.earth_model import EarthModel
from mww_plugin.prediction.local_evidence import NOTICEABLE, Knots
from mww_plugin.prediction.seismic.fit import SeismicFit, fit_seismic
from mww_plugin.prediction.seismic.surprise import Expectation, Surprise, weigh_surprise
from mww_plugin.prediction.seismic.trace import CHECKSHOT, Trace, trace_of
from mww_plugin.prediction.study import Study

_SOFTNESS = {
    Lithology.SILT: (1 + constants.SAND_SOFTNESS) / 2,
    Lithology.SAND: constants.SAND_SOFTNESS,
    Lithology.CARBONATE: constants.CARBONATE_SOFTNESS,
    Lithology.SALT: 0.0,
}
_FITS: Slot[tuple[SeismicFit, tuple[str, ...]]] = Slot("seismic fits", size=2)
_WAY_OUT = ", or leave them out with --no-seismic."


@dataclass(frozen=True, eq=False)
class Seismic:
    """`slowness` has the bias taken out, and `expected` is the offsets' at the same resolution.

    `rise` and `high_rise` are what pore pressure and its high case gained, in sg.
    """

    fit: SeismicFit
    source: str
    slowness: Array
    expected: Array
    rise: Array
    high_rise: Array
    problems: tuple[str, ...]


def with_seismic(earth: EarthModel, fitted: Calibration, study: Study) -> tuple[EarthModel, Seismic | None]:
    """Calibrate the seismic, explain its misfit from the matched sonic, and correct the logs and the pressure."""
    rows = earth.rock.rows
    for finding in study.findings_on([rows.well]):
        if finding.file.lower().startswith("velocities.") and finding.row is None:
            raise InputError(f"{finding} Or leave the velocities out with --no-seismic.")
    trace = trace_of(rows)
    if trace is None:
        return earth, None
    pore = first_known(earth.pore, rows.hydrostatic)
    sonic = first_known(earth.rock["sonic"], fitted.logs.shale_sonic(earth.rock, pore))
    fit, problems = _fit(trace, sonic, fitted)
    if mistake := trace.mistake(sonic, vouched=bool(fit.wells)):
        raise InputError(f"velocities.csv, well {rows.well.name}: {mistake}{_WAY_OUT}")
    knots, blur = trace.knots, trace.blur(fit.resolution)
    expected, bias = _expectation(earth, fitted, knots), fit.bias_at(knots)
    surprise = weigh_surprise(
        knots,
        trace.misfit(sonic, fit.resolution) - bias,
        expected,
        rock=_rock_covariance(earth, fitted, knots, expected),
        noise=fit.noise(knots),
        blur=blur,
    )
    surprise = Surprise(*map(knots.on_rows, surprise))
    slowed = earth.on_rock(_slowed(earth.rock, surprise))
    revised = _raised(slowed, fitted, surprise)
    gain, high_gain = np.nan_to_num(
        [rows.sg(revised.pore - slowed.pore), rows.sg(revised.pore_range.high - slowed.pore_range.high)]
    )
    slowness, matched = trace.slowness * np.exp(-knots.on_rows(bias)), knots.on_rows(blur @ knots.mean(sonic))
    return revised, Seismic(fit, trace.source, slowness, matched, gain, high_gain, problems)


def _softness(rock: Rock) -> Array:
    """Unknown rock is taken as shale. Rock that the user has declared hydrostatic stays so."""
    by_rock = np.select([rock.is_any(each) for each in _SOFTNESS], list(_SOFTNESS.values()), 1.0)
    return np.where(rock.rows.chooses("pore_method", "hydrostatic"), 0.0, by_rock)


def _expectation(earth: EarthModel, fitted: Calibration, knots: Knots) -> Expectation:
    """The pre-drill pressure and range, and the slope of the block's shale laws over half of the stress left."""
    rock, rows = earth.rock, earth.rock.rows
    pore, stress = first_known(earth.pore, rows.hydrostatic), np.maximum(rock.overburden - rows.hydrostatic, 1e-6)
    step = (rock.overburden - pore) / 2
    lag = np.log(fitted.logs.shale_sonic(rock, pore + step) / fitted.logs.shale_sonic(rock, pore))
    slope = lag * stress / np.maximum(step, 1e-6)
    # However wide the range, a pressure that is far off is one that seismic can see.
    doubt = np.minimum(rows.mpa(earth.uncertainty.pore) / stress, constants.SURPRISE_SIZE / 3)
    curves = ((pore - rows.hydrostatic) / stress, doubt, slope)
    return Expectation(*(np.nan_to_num(knots.mean(each)) for each in (*curves, _softness(rock))))


def _rock_covariance(earth: EarthModel, fitted: Calibration, knots: Knots, expected: Expectation) -> Array:
    """Of the matched sonic's error: what lasts of the offsets' blind errors, less the part that was pressure."""
    blind = first_known(earth.uncertainty.sonic, constants.UNMATCHED_SONIC) * np.sqrt(fitted.errors.lasting_share)
    blind = knots.mean(np.where(np.isfinite(earth.rock["sonic"]), blind, constants.UNMATCHED_SONIC))
    by_pressure = expected.doubt * expected.lag_per_ratio * expected.softness
    error = np.sqrt(np.maximum(blind**2 - by_pressure**2, constants.LEAST_SONIC_ERROR**2))
    return np.outer(error, error) * knots.log_correlation()


def _slowed(rock: Rock, surprise: Surprise) -> Rock:
    """Density stays, since velocity cannot tell undercompaction from unloading."""
    factor = np.exp(surprise.rock_shift + surprise.middle * _softness(rock))
    return replace(rock, logs={**rock.logs, **{name: rock[name] * factor for name in ("sonic", "shear")}})


def _raised(earth: EarthModel, fitted: Calibration, surprise: Surprise) -> EarthModel:
    """The block's shale laws turn each lag into pressure. The high side never narrows, since unloading slows little."""
    rock, rows, before = earth.rock, earth.rock.rows, earth.pore_range
    pore, free = first_known(earth.pore, rows.hydrostatic), rows.setting("pore_method") != "hydrostatic"
    ceiling = pressure_from_ratio(np.asarray(HIGHEST_RATIO), rock.overburden, rows.hydrostatic)

    def rise(lag: Array) -> Array:
        gained = running_mean(np.nan_to_num(fitted.logs.slowed_pressure(rock, pore, lag) - pore).clip(0), 101)
        return np.where(free & (lag > 0), np.minimum(gained, np.maximum(ceiling - pore, 0.0)), 0.0)

    checked = fitted.logs.checked_up_to > constants.CHECKING_PRESSURE
    hidden = constants.CHECKED_HIDDEN_LAG if checked else constants.UNCHECKED_HIDDEN_LAG
    low, middle, high = rise(surprise.low), rise(surprise.middle), rise(surprise.high + hidden * surprise.middle)
    highest = np.minimum(np.maximum(before.high + middle, earth.pore + high), rock.overburden)
    return replace(
        earth,
        pore=earth.pore + middle,
        original_pore=earth.original_pore + middle,
        pore_range=Range(before.low + low, np.maximum(highest, earth.pore + middle)),
        from_logs=fitted.logs.pressure(rock),
        basis=np.where(rows.sg(middle) > NOTICEABLE, Basis.SEISMIC, earth.basis),
        # The stresses rise with the pressure, and so share its doubt.
        uncertainty=replace(earth.uncertainty, stress=(middle - low) * (1 - np.clip(earth.shmin_ratio, 0, 1))),
    )


def _fit(trace: Trace, sonic: Array, fitted: Calibration) -> tuple[SeismicFit, tuple[str, ...]]:
    """Checkshots are measured in the hole, so they and surface seismic say nothing of each other's bias."""
    key = trace.source == CHECKSHOT
    fit, problems = fitted.cache.get(_FITS, key, lambda: _new_fit(trace, sonic, fitted))
    if not fit.wells:  # a fit that no offset informed rests on its target
        fitted.cache.forget(_FITS, key)
    return fit, problems


def _new_fit(trace: Trace, sonic: Array, fitted: Calibration) -> tuple[SeismicFit, tuple[str, ...]]:
    pairs, mistakes = [], {}
    for well in fitted.wells:
        own = trace_of(well.rows, checkshot=trace.source == CHECKSHOT) if len(well.rows.well.velocities) else None
        if own and (logged := np.isfinite(well.rock["sonic"])).any():
            if mistake := own.mistake(first_known(well.rock["sonic"], fitted.logs.normal_sonic(well.rows)), logged):
                mistakes[well.evidence.name] = mistake
            else:
                pairs.append((own, well.rock["sonic"]))
    # The target has no sonic of its own to show the mistake, but its velocities come from the same place.
    if len(mistakes) > len(pairs):
        usual = Counter(mistakes.values()).most_common(1)[0][0]
        raise InputError(f"velocities.csv, beside the sonic of {', '.join(list(mistakes)[:5])}: {usual}{_WAY_OUT}")
    problems = tuple(f"velocities.csv, well {name}: {mistake}." for name, mistake in mistakes.items())
    return fit_seismic(pairs, (trace, sonic)), problems
