"""An earth model corrected by the seismic velocities along its well."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from mww_plugin.calibration.calibration import Calibration
from mww_plugin.calibration.pore.post_drill import HIGHEST_RATIO, Basis
from mww_plugin.calibration.ranges import Range
from mww_plugin.common.errors import InputError
from mww_plugin.common.memory_cache import Slot
from mww_plugin.physics.arrays import Array, first_known, running_mean
from mww_plugin.physics.lithology import Lithology
from mww_plugin.physics.pore_pressure import pressure_from_ratio
from mww_plugin.prediction.earth_model import EarthModel
from mww_plugin.prediction.seismic.fit import SeismicFit, fit_seismic
from mww_plugin.prediction.seismic.surprise import weigh_surprise
from mww_plugin.prediction.seismic.trace import CHECKSHOT, Trace, trace_of
from mww_plugin.prediction.study import Study

NOTICEABLE = 0.02  # sg
# How far each rock slows with pressure, as a share of what shale does. Unknown rock is taken as shale.
_SOFTNESS = {Lithology.SILT: 0.9, Lithology.SAND: 0.7, Lithology.CARBONATE: 0.4, Lithology.SALT: 0.0}
# As ln: the error of a matched sonic where no offset could be tried blind, and of the trend where none has a log.
_UNTRIED_SONIC, _TREND_ERROR = 0.08, 0.12
_LEAST_SONIC = 0.02
# The high case lets the rock answer less to pressure than was fitted, as unloaded rock does.
_CHECKED_RESPONSE, _UNCHECKED_RESPONSE = 1.25, 2.0
_HARD_PRESSURE = 1.3  # sg; only tests above this check the response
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
    rock, rows = earth.rock, earth.rock.rows
    for finding in study.findings_on([rows.well]):
        if finding.file.lower().startswith("velocities.") and finding.row is None:
            raise InputError(f"{finding} Or leave the velocities out with --no-seismic.")
    trace = trace_of(rows)
    if trace is None:
        return earth, None
    pore = first_known(earth.pore, rows.hydrostatic)
    sonic = first_known(rock["sonic"], fitted.logs.shale_sonic(rock, pore))
    fit, problems = _fit(trace, sonic, fitted)
    if mistake := trace.mistake(sonic, vouched=bool(fit.wells)):
        raise InputError(f"velocities.csv, well {rows.well.name}: {mistake}{_WAY_OUT}")
    knots, blur = trace.knots, trace.blur(fit.resolution)
    soft = np.select([rock.is_any(each) for each in _SOFTNESS], list(_SOFTNESS.values()), 1.0)
    # Rock that the user has declared hydrostatic stays so.
    free = rows.setting("pore_method") != "hydrostatic"
    logged, bias = np.isfinite(rock["sonic"]), fit.bias_at(knots)
    matched = np.maximum(first_known(earth.uncertainty.sonic, _UNTRIED_SONIC), _LEAST_SONIC)
    error = knots.mean(np.where(logged, matched * np.sqrt(fitted.errors.lasting_share), _TREND_ERROR))
    surprise = weigh_surprise(
        knots,
        trace.misfit(sonic, fit.resolution) - bias,
        rock=np.outer(error, error) * knots.log_correlation(),
        noise=fit.noise(knots),
        blur=blur,
        soft=knots.mean(soft * free),
    )
    shift = knots.on_rows(surprise.rock_shift) + knots.on_rows(surprise.middle) * soft * free
    # Density stays, since velocity cannot tell undercompaction from unloading.
    slowed = replace(rock, logs={**rock.logs, **{name: rock[name] * np.exp(shift) for name in ("sonic", "shear")}})
    earth, rock = earth.on_rock(slowed), slowed
    pore = first_known(earth.pore, rows.hydrostatic)
    ceiling = pressure_from_ratio(np.asarray(HIGHEST_RATIO), rock.overburden, rows.hydrostatic)

    def rise(lag: Array) -> Array:
        gained = np.nan_to_num(fitted.logs.slowed_pressure(rock, pore, knots.on_rows(lag)) - pore).clip(0)
        return np.minimum(running_mean(gained, 101), np.maximum(ceiling - pore, 0.0)) * free * (knots.on_rows(lag) > 0)

    wary = _CHECKED_RESPONSE if fitted.logs.checked_up_to > _HARD_PRESSURE else _UNCHECKED_RESPONSE
    low, middle, high = rise(surprise.low), rise(surprise.middle), rise(wary * surprise.high)
    raised, before = earth.pore + middle, earth.pore_range
    highest = np.minimum(raised + np.hypot(before.high - earth.pore, high - middle), rock.overburden)
    revised = replace(
        earth,
        pore=raised,
        original_pore=earth.original_pore + middle,
        pore_range=Range(before.low + low, np.maximum(highest, raised)),
        from_logs=fitted.logs.pressure(slowed),
        basis=np.where(rows.sg(middle) > NOTICEABLE, Basis.SEISMIC, earth.basis),
        # The stresses rise with the pressure, and so share its doubt.
        uncertainty=replace(earth.uncertainty, stress=(middle - low) * (1 - np.clip(earth.shmin_ratio, 0, 1))),
    )
    slowness = trace.slowness * np.exp(-knots.on_rows(bias))
    expected = knots.on_rows(blur @ knots.mean(sonic))
    gain, high_gain = np.nan_to_num([rows.sg(raised - earth.pore), rows.sg(revised.pore_range.high - before.high)])
    return revised, Seismic(fit, trace.source, slowness, expected, gain, high_gain, problems)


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
