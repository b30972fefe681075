"""A well's reservoirs between their original and their present pressure."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mww_plugin.block.block import Fault
from mww_plugin.block.rows import DepthGrid
from mww_plugin.calibration import constants
from mww_plugin.calibration.pore.depletion import PressureHistory, PressureSurvey, pressure_history
from mww_plugin.calibration.pore.post_drill import HIGHEST_RATIO, Basis, PostDrill
from mww_plugin.calibration.ranges import Range
from mww_plugin.calibration.weighting import area_radius
from mww_plugin.matching.match import Match
from mww_plugin.physics.arrays import Array, first_known
from mww_plugin.physics.lithology import Lithology
from mww_plugin.physics.pore_pressure import pressure_from_ratio
from mww_plugin.prediction.earth_model import EarthModel, Reservoir

_SETTINGS = ("present_pore_low_sg", "present_pore_high_sg")


class _Levels(NamedTuple):
    """At each row of a changed reservoir, in MPa, and NaN where the tests do not say."""

    original: Array
    lowest: Array
    expected: Array  # the least that the lower bound keeps
    highest: Array


def with_reservoirs(earth: EarthModel, wells: Sequence[PostDrill], faults: Sequence[Fault]) -> EarthModel:
    """Each unit that the tests of these wells, or the settings, show to have changed gets a range of present pressure.

    The expected pressure, and so the lower bound, is the top of that range: the original or the raised pressure,
    unless the settings give it. The bottom sets Sh and the sticking limit. What the well itself measured stands.
    """
    rock, rows = earth.rock, earth.rock.rows
    reservoirs = tuple(_changed_units(earth, _surveys_for(rows, wells, faults)))
    if not reservoirs:
        return earth
    excess = np.full((len(_Levels._fields), len(rows)), np.nan)
    for reservoir in reservoirs:
        excess[:, reservoir.rows] = np.array(_excesses(reservoir.history))[:, None]
    changed = np.any([each.rows for each in reservoirs], axis=0)
    own = np.any([each.rows & each.tested for each in reservoirs], axis=0)
    free = changed & ~own & ~((earth.basis == Basis.MEASURED) & (earth.match == "own logs"))
    ceiling = pressure_from_ratio(np.asarray(HIGHEST_RATIO), rock.overburden, rows.hydrostatic)

    def held(pressure: Array) -> Array:
        return np.where(free, np.clip(pressure, constants.ABANDONMENT * rows.hydrostatic, ceiling), np.nan)

    tested = _Levels(rows.hydrostatic + excess[0], *map(held, rows.hydrostatic + excess[1:]))
    set_low, set_high = (held(rows.mpa(rows.setting(name))) for name in _SETTINGS)
    # Production does not drain a shale, so there a setting can only raise the pressure.
    given = np.isfinite(set_high) & ~rock.is_any(Lithology.SHALE, Lithology.SALT)
    kept = np.maximum(earth.pore, first_known(np.fmax.reduce([tested.expected, set_low, set_high]), 0.0))
    pore = np.where(given, set_high, kept)
    lowest = np.minimum(first_known(set_low, np.fmin.reduce([earth.depleted, tested.lowest, set_high])), pore)
    low = np.minimum(first_known(set_low, np.fmin(earth.pore_range.low, lowest)), pore)
    high = np.where(given, pore, np.maximum(earth.pore_range.high, np.fmax(tested.highest, pore)))
    original = first_known(tested.original, np.maximum(earth.original_pore, rows.hydrostatic))
    return replace(
        earth,
        pore=pore,
        pore_range=Range(low, high),
        depleted=np.where(free, np.where(lowest < np.maximum(original, pore), lowest, np.nan), earth.depleted),
        basis=np.where(given, Basis.USER, earth.basis),
        reservoirs=reservoirs,
        reservoir_original_sg=np.where(changed, rows.sg(original), np.nan),
    )


def reservoir_columns(earth: EarthModel) -> dict[str, Array]:
    """The profile's columns for changed reservoirs, if it has any. They are NaN outside them.

    The sticking limit is the mud that stands `sticking_overbalance_mpa` over the lowest pressure of a depleted sand.
    """
    rows, changed = earth.rock.rows, np.isfinite(earth.reservoir_original_sg) | np.isfinite(earth.depleted)
    if not changed.any():
        return {}
    present = rows.sg(np.where(changed, earth.pore, np.nan))
    return {
        "pore_original_sg": np.where(
            changed, first_known(earth.reservoir_original_sg, rows.sg(earth.original_pore)), np.nan
        ),
        "pore_present_low_sg": np.fmin(rows.sg(earth.depleted), present),
        "pore_present_high_sg": present,
        "sticking_sg": rows.sg(earth.depleted + rows.setting("sticking_overbalance_mpa")),
    }


def _changed_units(earth: EarthModel, surveys: dict[str, list[PressureSurvey]]) -> Iterator[Reservoir]:
    rows = earth.rock.rows
    is_set = np.isfinite(np.fmin(*map(rows.setting, _SETTINGS)))
    for unit in dict.fromkeys([*sorted(surveys), *rows.unit_key[is_set]]):
        within = (rows.unit_key == unit) & np.isfinite(earth.pore)
        sand = within & ~earth.rock.is_any(Lithology.SHALE, Lithology.SALT)
        # A unit in which a pressure was measured has sand, whatever its logs suggest here.
        inside, found = sand if sand.any() else within, surveys.get(unit, [])
        top, by_user = int(inside.argmax()), bool(is_set[inside].any())
        change = float(rows.mpa(constants.PRESSURE_CHANGE)[top])
        history = pressure_history(found, complex(rows.x[top], rows.y[top]), np.floor(rows.well.year), change)
        if inside.any() and (history.lowest or history.raised or by_user):
            tested = any(each.well == rows.well.name for each in found)
            yield Reservoir(rows.formation[top], inside, history, tested, by_user)


def _excesses(history: PressureHistory) -> tuple[float, float, float, float]:
    """The values of `_Levels`, over hydrostatic. A raised pressure may have been bled off again."""
    original, kept = history.original.excess if history.original else np.nan, history.raised or history.original
    lowest = history.lowest.lowest - history.further_fall if history.lowest else original
    return (original, lowest, kept.excess, kept.highest) if kept else (original, lowest, np.nan, np.nan)


def _surveys_for(
    rows: DepthGrid, wells: Sequence[PostDrill], faults: Sequence[Fault]
) -> dict[str, list[PressureSurvey]]:
    """By unit, those of the well's own area that no sealing fault parts from it."""
    found: dict[str, list[PressureSurvey]] = {}
    if not any(well.surveys for well in wells):
        return found
    apart = np.array([np.hypot(*(well.rows.place - rows.place)) for well in wells])
    for well, near in zip(wells, apart <= area_radius(apart), strict=True):
        if near and well.surveys:
            sealed = np.zeros(len(rows), bool)
            if any(fault.sealing for fault in faults):
                sealed = Match(rows, well.rows, faults).sealing(unknown=0.0) >= 0.5
            for unit in well.surveys.keys() & set(rows.unit_key[~sealed]) - {""}:
                found.setdefault(unit, []).extend(well.surveys[unit])
    return found
