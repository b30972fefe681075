"""The pore pressure that each drilled well met: from its tests, then its logs, then its mud."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from mww_plugin.block.interpretations import UserCurves
from mww_plugin.block.rock import Rock
from mww_plugin.block.rows import DepthGrid
from mww_plugin.calibration import constants
from mww_plugin.calibration.evidence import LOWER_LIMITS, MEASURED, Evidence, Test
from mww_plugin.calibration.pore.depletion import PressureSurvey, surveys_by_unit
from mww_plugin.calibration.pore.log_pressure import LogPressure, has_own_trend
from mww_plugin.common.memory_cache import Slot
from mww_plugin.physics.arrays import Array, distance_to, first_known, hold_ends, ramp, running_mean, smooth
from mww_plugin.physics.lithology import Lithology
from mww_plugin.physics.pore_pressure import overpressure_ratio, pressure_from_ratio

HIGHEST_RATIO = 0.97
_SAME_PRESSURE = 0.01  # sg


class Basis(IntEnum):
    UNKNOWN = 0
    ASSUMED = 1
    INTERPOLATED = 2
    MUD = 3
    LOGS = 4
    MEASURED = 5
    SEISMIC = 6
    USER = 7


@dataclass(frozen=True, eq=False)
class PostDrill:
    """Pressures as `overpressure_ratio`.

    `ratio` is the pressure before any depletion. Noise in the logs may take it below zero, and it is floored only
    after wells are averaged. `depleted` is the pressure in the sands that were measured low, and NaN elsewhere.
    `highest` is the most that any record shows, and `noise` the variance of each row over that of a mud record. It is
    infinite where the pressure is a mere assumption. `machine` is the analysis without the user's curves, if any.
    """

    evidence: Evidence
    ratio: Array
    depleted: Array
    highest: Array
    basis: Array
    noise: Array
    from_logs: Array
    measurements: tuple[Test, ...]
    surveys: dict[str, list[PressureSurvey]]
    machine: "PostDrill | None" = None

    @property
    def rock(self) -> Rock:
        return self.evidence.rock

    @property
    def rows(self) -> DepthGrid:
        return self.evidence.rows

    @cached_property
    def stress_share(self) -> Array:
        """The overpressure as a share of `DepthGrid.normal_stress`, in which form it travels between wells."""
        return np.asarray(self.ratio * (self.rock.overburden - self.rows.hydrostatic) / self.rows.normal_stress)

    @cached_property
    def witnessed_share(self) -> Array:
        """`stress_share` where it is more than an assumption, and NaN elsewhere."""
        return np.where(np.isfinite(self.noise), self.stress_share, np.nan)

    @cached_property
    def is_informed(self) -> bool:
        """Whether its pressure is anywhere more than an assumption."""
        return bool(np.isfinite(self.noise).any())

    @cached_property
    def recorded(self) -> Array:
        """1 at the rows that have a log, a test or a mud record, and else 0."""
        return 1.0 * (np.isfinite(self.noise) | np.isfinite(self.rock["sonic"]))

    @cached_property
    def mud_excess(self) -> Array:
        """The mud that was run, in sg over hydrostatic."""
        return self.evidence.mud - self.rows.sg(self.rows.hydrostatic)

    @cached_property
    def connected(self) -> tuple[Array, Array]:
        """At each row, the greatest overpressure in MPa measured nearby in its unit, and that test's TVDSS."""
        rows = self.rows
        excess, depth = np.full((2, len(rows)), np.nan)
        for test in sorted(self.measurements, key=lambda test: test.pressure - rows.hydrostatic[test.index]):
            near = np.abs(rows.stratigraphic_depth - rows.stratigraphic_depth[test.index]) <= constants.TEST_REACH
            body = near & (rows.unit == rows.unit[test.index])
            excess[body], depth[body] = test.pressure - rows.hydrostatic[test.index], rows.tvdss[test.index]
        return excess, depth

    @property
    def original_pressure(self) -> Array:
        return pressure_from_ratio(np.maximum(self.ratio, 0.0), self.rock.overburden, self.rows.hydrostatic)

    @cached_property
    def overpressure(self) -> Array:
        """In MPa over hydrostatic, before any depletion."""
        return self.original_pressure - self.rows.hydrostatic

    @cached_property
    def pressure(self) -> Array:
        present = pressure_from_ratio(self.depleted, self.rock.overburden, self.rows.hydrostatic)
        return np.fmin(present, self.original_pressure)


_UNLOGGED: Slot[PostDrill] = Slot("analysis without logs")


class Overbalance(NamedTuple):
    """How far heavy mud stood above pore pressure, in sg, and the number of tested units that show it."""

    sg: float
    units: int


def fit_overbalance(wells: Sequence[Evidence], depleted: Collection[Test]) -> Overbalance:
    """The mean over the tested units that were drilled on heavy mud. The usual value counts as two more."""
    found = {}
    for well in wells:
        rows = well.rows
        for test in well.tests_of(*MEASURED):
            if test not in depleted and np.isfinite(mud := well.mud[test.index]):
                weight = _heaviness(mud - rows.sg(rows.hydrostatic)[test.index])
                found[well.name, rows.unit_key[test.index]] = (np.clip(mud - test.sg, 0.0, 0.4), weight)
    values, weights = np.array([*found.values(), (constants.USUAL_OVERBALANCE, 2.0)]).T
    return Overbalance(
        max(float(np.average(values, weights=weights)), constants.LEAST_OVERBALANCE), int((weights > 0).sum()) - 1
    )


def pressure_from_mud(mud: Array, overbalance: Array | float) -> Array:
    """Both in sg over hydrostatic: P = max(0, min(M - overbalance, k (M - routine))).

    Routine mud is run for the wall and says that pressure is normal. Heavier mud is more and more run for pressure.
    """
    return np.maximum(np.minimum(mud - overbalance, constants.MUD_RESPONSE * (mud - constants.ROUTINE_MUD)), 0.0)


def reading_beside_mud(reading: Array, from_mud: Array, heaviest_mud: Array, overbalance: Array | float) -> Array:
    """What is believed of a log reading that no test has checked. All are in sg over hydrostatic.

    A reading stands from a little under the mud's own estimate up to the mud less its trip margin. The further it
    lies outside, the more it gives way to what the mud alone says.
    """
    reading, floor = np.maximum(reading, 0.0), from_mud - constants.PLAUSIBLE_BELOW
    ceiling, usual = (np.maximum(heaviest_mud - each, 0.0) for each in (constants.LEAST_OVERBALANCE, overbalance))
    raised = floor + np.minimum(constants.DISTRUST * (floor - reading), constants.PLAUSIBLE_BELOW)
    lowered = np.maximum(ceiling - constants.DISTRUST * (reading - ceiling), np.minimum(usual, ceiling))
    return np.select([reading > ceiling, reading < floor], [lowered, raised], reading)


def log_ratio(rock: Rock, shale_pressure: Array) -> tuple[Array, Array]:
    """The shale's overpressure ratio continued through the beds between, and what each row rests on."""
    rows = rock.rows
    picks = np.isfinite(shale_pressure) & (rows.burial > constants.SHALLOWEST_SHALE)
    if not picks.any():
        return np.zeros(len(rows)), np.full(len(rows), Basis.ASSUMED)
    raw = overpressure_ratio(np.where(picks, shale_pressure, np.nan), rock.overburden, rows.hydrostatic)
    ratio = hold_ends(rows.md, smooth(np.clip(raw, -0.5, 1.0), 101))
    above = rows.md[picks][0] - rows.md
    ratio = running_mean(ratio, 31) * np.clip(1 - above / constants.SHALE_REACH, 0, 1)
    distance = distance_to(rows.md, picks)
    # Far from any shale, only logged rock between two shales is still an interpolation.
    between = (above < 0) & (rows.md < rows.md[picks][-1]) & np.isfinite(rock["sonic"])
    basis = np.select(
        [distance <= 15, (distance < constants.SHALE_REACH) | between], [Basis.LOGS, Basis.INTERPOLATED], Basis.ASSUMED
    )
    return ratio, basis


def post_drill(well: Evidence, logs: LogPressure, overbalance: Overbalance, depleted: Collection[Test]) -> PostDrill:
    """The logs beside the mud, levelled through connected sand, bent to the tests, and then the user's curves."""
    analyse = partial(_analysed, well, logs, overbalance, depleted)
    if well.rock.shows_compaction:
        return analyse()
    # Most of a basin's wells have no logs, and so come out the same for one target after another.
    return well.cache.get(_UNLOGGED, (overbalance.sg, [test in depleted for test in well.tests]), analyse)


def _analysed(well: Evidence, logs: LogPressure, overbalance: Overbalance, depleted: Collection[Test]) -> PostDrill:
    rock, rows = well.rock, well.rows
    stress = np.maximum(rows.sg(rock.overburden - rows.hydrostatic), 1e-6)
    shale_pressure, spread = logs.pressure_and_spread(rock)
    from_logs, basis = log_ratio(rock, shale_pressure)
    low = [test for test in well.tests_of(*MEASURED) if test in depleted]
    excess, noise, hinted = _from_logs_and_mud(well, logs, overbalance, from_logs * stress, basis)

    stands = (basis != Basis.ASSUMED) & (
        np.abs(np.maximum(excess, 0) - np.maximum(from_logs * stress, 0)) < _SAME_PRESSURE
    )
    basis = np.where(np.isfinite(well.mud) & ~stands, Basis.MUD, basis)
    basis = np.where((rock.sand_bodies > 0) & (basis == Basis.LOGS), Basis.INTERPOLATED, basis)
    # Where the logs are trusted more than mud, the laws' disagreement counts too.
    noise = noise + (np.nan_to_num(running_mean(rows.sg(spread), 201)) / constants.MUD_ERROR) ** 2 * np.maximum(
        1 - noise, 0
    )
    # Sands that look connected are not, if one was drilled with less than the other's pressure.
    held_back = np.maximum(excess, well.mud_limit - rows.sg(rows.hydrostatic) - constants.LEAST_OVERBALANCE)
    ratio = np.fmin(rows.sg(rock.levelled(rows.mpa(excess))), held_back) / stress
    present, produced = _honour(rock, ratio, low)
    tests = [test for test in well.tests_of(*MEASURED) if test not in depleted]
    ratio, measured = _honour(rock, ratio, tests)
    exact = measured.copy()
    for test in well.tests_of(*LOWER_LIMITS):
        lifted, reach = _honour(rock, ratio, [test])
        measured |= reach & (lifted[test.index] > ratio[test.index])
        exact |= reach & (test.kind == "kick" and not test.event)  # an event gives the mud, and no shut-in pressure
        ratio = np.maximum(ratio, lifted)
    noise = np.where(exact, (constants.TEST_ERROR / constants.MUD_ERROR) ** 2, noise)
    noise = np.where(measured, np.minimum(noise, 1.0), noise)
    ratio = np.minimum(ratio, HIGHEST_RATIO)
    found = PostDrill(
        evidence=well,
        ratio=ratio,
        depleted=np.where(produced & ~measured, present, np.nan),
        highest=np.maximum(ratio, np.where(measured | produced, 0.0, hinted / stress)),
        basis=np.where(measured, Basis.MEASURED, basis),
        noise=noise,
        from_logs=shale_pressure,
        measurements=(*tests, *well.tests_of(*LOWER_LIMITS)),
        surveys=surveys_by_unit(well, depleted),
    )
    return _interpreted(found, well.curves, depleted) if well.curves else found


def _interpreted(found: PostDrill, curves: UserCurves, depleted: Collection[Test]) -> PostDrill:
    """The user's pressure outranks all the rest. Under hydrostatic, or in a produced sand, it is a depleted one."""
    rock, rows = found.rock, found.rows
    before = rows.sg(found.pressure)
    weight = curves.expected_pore(before)
    own = np.isfinite(curves.pore) | (np.abs(weight - before) > 1e-9)
    ratio, highest = (
        overpressure_ratio(rows.mpa(each), rock.overburden, rows.hydrostatic)
        for each in (weight, np.fmax(weight, curves.pore_high))
    )
    produced = np.isfinite(found.depleted) & (ratio < found.ratio)
    produced |= weight < rows.sg(rows.hydrostatic) - constants.BELOW_HYDROSTATIC
    original = np.where(own & ~produced, ratio, found.ratio)
    highest = np.where(own | np.isfinite(curves.pore_high), np.maximum(highest, original), found.highest)
    tests = found.evidence.tests
    standing = [
        each for each in tests if not (own[each.index] and abs(each.sg - weight[each.index]) > constants.TESTS_AGREE)
    ]
    return replace(
        found,
        ratio=original,
        depleted=np.where(own, np.where(produced, ratio, np.nan), found.depleted),
        highest=highest,
        basis=np.where(own, Basis.USER, found.basis),
        noise=np.minimum(found.noise, np.where(own, (constants.USER_ERROR / constants.MUD_ERROR) ** 2, np.inf)),
        measurements=tuple(test for test in found.measurements if test in standing),
        surveys=surveys_by_unit(replace(found.evidence, tests=tuple(standing)), depleted),
        machine=found,
    )


def _from_logs_and_mud(
    well: Evidence, logs: LogPressure, overbalance: Overbalance, reading: Array, basis: Array
) -> tuple[Array, Array, Array]:
    """The pressure, its noise, and the most that either source hints at. Pressures are in sg over hydrostatic."""
    rows = well.rows
    hydrostatic, over = rows.sg(rows.hydrostatic), rows.pinned_or("overbalance_sg", overbalance.sg)
    mud, heaviest, has_mud = well.mud - hydrostatic, well.mud_limit - hydrostatic, np.isfinite(well.mud)
    from_mud = pressure_from_mud(mud, over)
    logged = running_mean(basis != Basis.ASSUMED, 51)
    # Logs that were checked against such pressures outrank the mud, which is one weight for a whole section.
    beyond_tests = np.nan_to_num(
        ramp(well.mud - logs.checked_up_to, 0.5 * constants.BEYOND_TESTS, 1.5 * constants.BEYOND_TESTS)
    )
    checked = logs.checked * (1 - beyond_tests) * logged
    # So do logs whose trend the user set for this well, though that makes them no more certain.
    standing = logged if has_own_trend(rows) else checked
    # Mud that drilled without a kick is an upper limit.
    capped = np.fmin(reading, np.maximum(heaviest - constants.LEAST_OVERBALANCE, 0.0))
    believed = reading_beside_mud(reading, from_mud, heaviest, over)
    excess = standing * capped + (logged - standing) * believed + (1 - logged) * from_mud
    excess = np.where(has_mud, excess, reading)
    below_spud_mud = ramp(rows.burial, constants.SPUD_MUD_BURIAL, constants.SPUD_MUD_BURIAL + 100)
    error = np.where(has_mud, constants.MUD_ERROR, constants.UNCHECKED_LOG_ERROR)
    error += checked * (max(logs.misfit or 0.0, 2 * constants.TEST_ERROR) - error)
    noise = np.where(has_mud | (basis != Basis.ASSUMED), (error / constants.MUD_ERROR) ** 2, np.inf)
    hinted = np.fmax(reading, _heaviness(mud) * mud * (1 - checked))
    return np.minimum(excess, excess * below_spud_mud), noise, hinted * below_spud_mud


def _heaviness(mud: Array) -> Array:
    """From 0 for routine mud to 1 for mud that is surely run for pressure, in sg over hydrostatic."""
    return ramp(mud, constants.ROUTINE_MUD, 2 * constants.ROUTINE_MUD)


def _honour(rock: Rock, ratio: Array, tests: Sequence[Test]) -> tuple[Array, Array]:
    """Bend a curve to the tests. Returns it with the rows that the tests speak for.

    In the permeable beds of a tested unit the fluid carries the pressure. Elsewhere the correction fades.
    """
    rows = rock.rows
    if not tests:
        return ratio, np.zeros(len(rows), bool)
    index = np.array([test.index for test in tests])
    excess = np.array([test.pressure for test in tests]) - rows.hydrostatic[index]
    normal_effective = np.maximum(rock.overburden - rows.hydrostatic, 1e-6)
    tested = np.isin(np.arange(len(rows)), index)
    distance = distance_to(rows.md, tested)
    correction = np.interp(rows.md, rows.md[index], excess / normal_effective[index] - ratio[index])
    bent = ratio + correction * np.exp(-((distance / constants.TEST_REACH) ** 2))
    carried = np.full(len(rows), np.nan)
    for unit in set(rows.unit[index]):
        own = rows.unit[index] == unit
        reach = distance_to(rows.md, tested & (rows.unit == unit))
        body = (
            (rows.unit == unit)
            & (reach <= constants.TEST_REACH)
            & (~rock.is_any(Lithology.SHALE, Lithology.SALT) | (reach <= 2))
        )
        carried[body] = np.interp(rows.md[body], rows.md[index[own]], excess[own]) / normal_effective[body]
    return first_known(carried, bent), np.isfinite(carried)


def find_depleted(wells: Sequence[Evidence], logs: LogPressure | None = None) -> set[Test]:
    """Measurements below hydrostatic; and, given the logs, those well below the same unit in other wells.

    A low compartment is no depletion. So where logs track pressure closely, the well's own shale must contradict the
    measurement; where they do not, the higher wells must be near. With dates, a later pressure shows no fall, since it
    may be raised, and a smaller fall counts from the field's first survey.
    """
    points = [(well, test) for well in wells for test in well.tests_of(*MEASURED)]
    excess = np.array([test.sg - well.rows.sg(well.rows.hydrostatic)[test.index] for well, test in points])
    depleted = excess < -constants.BELOW_HYDROSTATIC
    if logs is not None:
        units = np.array([well.rows.unit_key[test.index] for well, test in points])
        families = np.array([well.rows.well.parent_key for well, _ in points])
        places = np.array([complex(well.rows.x[test.index], well.rows.y[test.index]) for well, test in points])
        in_shale = {
            well: log_ratio(well.rock, logs.pressure(well.rock))[0]
            * well.rows.sg(well.rock.overburden - well.rows.hydrostatic)
            for well in {well for well, _ in points}
        }
        tracking = logs.checked == 1
        years = np.array([test.year for _, test in points])
        for number, (well, test) in enumerate(points):
            apart, same_unit = np.abs(places - places[number]), units == units[number]
            others = same_unit & (families != families[number]) & ~(years > test.year)
            others &= tracking | (apart < constants.SAME_RESERVOIR)
            field = same_unit & (apart <= constants.FIELD_REACH) & (years < test.year)
            first = field & (years == years[field].min(initial=np.inf))
            contradicted = (
                not tracking or excess[number] < in_shale[well][test.index] - 1.5 * constants.BELOW_OTHER_WELLS
            )
            depleted[number] |= contradicted and any(
                wells.any() and excess[number] < np.median(excess[wells]) - fall
                for wells, fall in ((others, constants.BELOW_OTHER_WELLS), (first, constants.PRESSURE_CHANGE))
            )
    return {test for (_, test), low in zip(points, depleted, strict=True) if low}
