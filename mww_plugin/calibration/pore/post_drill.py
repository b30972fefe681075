"""The pore pressure that each drilled well met: from its tests, then its logs, then its mud."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from mww_plugin.block.rock import Rock
from mww_plugin.block.rows import DepthGrid
from mww_plugin.calibration.evidence import LOWER_LIMITS, MEASURED, Evidence, Test
from mww_plugin.calibration.pore.log_pressure import LogPressure
from mww_plugin.calibration.pore.shale_samples import LEAST_OVERBALANCE, USUAL_OVERBALANCE
from mww_plugin.physics.arrays import Array, distance_to, first_known, hold_ends, running_mean, smooth
from mww_plugin.physics.lithology import Lithology
from mww_plugin.physics.pore_pressure import overpressure_ratio, pressure_from_ratio

HIGHEST_RATIO = 0.97
UNINFORMED = 0.02  # a trust under which a pressure is a mere assumption
# In sg over hydrostatic. Lighter mud is routine; between the two, it is more and more likely run for pressure.
_ROUTINE_MUD, _HEAVY_MUD = 0.3, 0.45
_TEST_FADE = 200.0
_SAME_RESERVOIR = 3000.0
_TOP_HOLE = 400.0  # metres of burial within which heavy mud is spud mud, and slow shale is merely young


class Basis(IntEnum):
    UNKNOWN = 0
    ASSUMED = 1
    INTERPOLATED = 2
    MUD = 3
    LOGS = 4
    MEASURED = 5
    SEISMIC = 6


@dataclass(frozen=True, eq=False)
class PostDrill:
    """Pressures as `overpressure_ratio`.

    `ratio` is the pressure before any depletion. Noise in the logs may take it below zero, and it is floored only
    after wells are averaged. `depleted` is the pressure in the sands that were measured low, and NaN elsewhere.
    `highest` is the most that any record shows, and `trust` the weight of each row when wells are blended.
    """

    evidence: Evidence
    ratio: Array
    depleted: Array
    highest: Array
    basis: Array
    trust: Array
    from_logs: Array
    measurements: tuple[Test, ...]

    @property
    def rock(self) -> Rock:
        return self.evidence.rock

    @property
    def rows(self) -> DepthGrid:
        return self.evidence.rows

    @cached_property
    def connected(self) -> tuple[Array, Array]:
        """At each row, the greatest overpressure in MPa measured nearby in its unit, and that test's TVDSS."""
        rows = self.rows
        excess, depth = np.full((2, len(rows)), np.nan)
        for test in sorted(self.measurements, key=lambda test: test.pressure - rows.hydrostatic[test.index]):
            near = np.abs(rows.stratigraphic_depth - rows.stratigraphic_depth[test.index]) <= _TEST_FADE
            body = near & (rows.unit == rows.unit[test.index])
            excess[body], depth[body] = test.pressure - rows.hydrostatic[test.index], rows.tvdss[test.index]
        return excess, depth

    @property
    def original_pressure(self) -> Array:
        return pressure_from_ratio(np.maximum(self.ratio, 0.0), self.rock.overburden, self.rows.hydrostatic)

    @property
    def pressure(self) -> Array:
        present = pressure_from_ratio(self.depleted, self.rock.overburden, self.rows.hydrostatic)
        return np.fmin(present, self.original_pressure)


@dataclass(frozen=True)
class MudSupport:
    """What the whole block says about reading mud as pressure."""

    overbalance: float
    measurements: int
    supported_units: frozenset[str]
    measured_units: frozenset[str]


def mud_support(wells: Sequence[Evidence], depleted: Collection[Test]) -> MudSupport:
    """A unit supports it if a test there shows overpressure, or several wells held heavy mud in it."""
    overbalances, heavy, tested = {}, set(), set()
    for well in wells:
        rows = well.rows
        excess = well.mud - rows.sg(rows.hydrostatic)
        heavy |= {(key, rows.well.parent_key) for key in set(rows.unit_key[excess > (_ROUTINE_MUD + _HEAVY_MUD) / 2])}
        for test in well.tests_of(*MEASURED, *LOWER_LIMITS):
            if test.sg - rows.sg(rows.hydrostatic)[test.index] > _ROUTINE_MUD - USUAL_OVERBALANCE:
                tested.add(rows.unit_key[test.index])
            if test.kind in MEASURED and excess[test.index] > _ROUTINE_MUD and test not in depleted:
                overbalances[well.name, rows.unit_key[test.index]] = well.mud[test.index] - test.sg
    units = [key for key, _ in heavy]
    overbalance = np.median(list(overbalances.values())) if len(overbalances) >= 3 else USUAL_OVERBALANCE
    supported = frozenset(tested | {key for key in units if units.count(key) > 1})
    measured = frozenset(
        well.rows.unit_key[test.index] for well in wells for test in well.tests_of(*MEASURED) if test not in depleted
    )
    return MudSupport(float(np.clip(overbalance, 0.03, 0.3)), len(overbalances), supported, measured)


def log_ratio(rock: Rock, shale_pressure: Array) -> tuple[Array, Array]:
    """The shale's overpressure ratio continued through the beds between, and what each row rests on."""
    rows = rock.rows
    picks = np.isfinite(shale_pressure) & (rows.burial > 50)
    if not picks.any():
        return np.zeros(len(rows)), np.full(len(rows), Basis.ASSUMED)
    raw = overpressure_ratio(np.where(picks, shale_pressure, np.nan), rock.overburden, rows.hydrostatic)
    ratio = hold_ends(rows.md, smooth(np.clip(raw, -0.5, 1.0), 101))
    above = rows.md[picks][0] - rows.md
    ratio = running_mean(ratio, 31) * np.clip(1 - above / 200, 0, 1)
    distance = distance_to(rows.md, picks)
    # Far from any shale, only logged rock between two shales is still an interpolation.
    between = (above < 0) & (rows.md < rows.md[picks][-1]) & np.isfinite(rock["sonic"])
    basis = np.select([distance <= 15, (distance < 200) | between], [Basis.LOGS, Basis.INTERPOLATED], Basis.ASSUMED)
    return ratio, basis


def post_drill(well: Evidence, logs: LogPressure, support: MudSupport, depleted: Collection[Test]) -> PostDrill:
    rock, rows = well.rock, well.rows

    def as_ratio(weight: Array) -> Array:
        return overpressure_ratio(rows.mpa(weight), rock.overburden, rows.hydrostatic)

    shale_pressure = logs.pressure(rock)
    from_logs, basis = log_ratio(rock, shale_pressure)
    overbalance = rows.pinned_or("overbalance_sg", support.overbalance)
    # Mud that drilled without a kick is an upper limit.
    ceiling = as_ratio(well.mud_limit - (LEAST_OVERBALANCE if logs.checked_up_to else overbalance))
    ratio = np.fmin(np.where(rows.burial > _TOP_HOLE, from_logs, np.minimum(from_logs, 0.0)), np.maximum(ceiling, 0.0))

    low = [test for test in well.tests_of(*MEASURED) if test in depleted]
    present, produced = _honour(rock, ratio, low)
    heaviness = np.clip((well.mud - rows.sg(rows.hydrostatic) - _ROUTINE_MUD) / (_HEAVY_MUD - _ROUTINE_MUD), 0, 1)
    from_mud = np.nan_to_num(heaviness * as_ratio(well.mud - overbalance)) * (rows.burial > _TOP_HOLE) * ~produced
    supported = rows.by_unit(dict.fromkeys(support.supported_units, True), False) | (from_logs > 0.15)
    # Logs that were checked against such pressures outrank the mud, which is one weight for a whole section.
    unchecked = (well.mud > logs.checked_up_to + 0.3) | (basis == Basis.ASSUMED)
    leaning = running_mean(from_mud * unchecked * np.maximum.accumulate(supported & (from_mud > 0)), 51)
    basis = np.where(leaning > np.maximum(ratio, 0) + 0.02, Basis.MUD, basis)
    ratio = np.where(leaning > 1e-6, np.maximum(ratio, leaning), ratio)

    tests = [test for test in well.tests_of(*MEASURED) if test not in depleted]
    ratio, measured = _honour(rock, ratio, tests)
    for test in well.tests_of(*LOWER_LIMITS):
        lifted, reach = _honour(rock, ratio, [test])
        if lifted[test.index] > ratio[test.index]:
            ratio, measured = np.maximum(ratio, lifted), measured | reach
    ratio, basis = np.minimum(ratio, HIGHEST_RATIO), np.where(measured, Basis.MEASURED, basis)

    # Routine mud bounds even an assumed pressure closely.
    bounded = np.isfinite(well.mud)
    trust = np.select(
        [measured, basis == Basis.MUD, basis == Basis.ASSUMED, bounded | (logs.checked_up_to > 0)],
        [3.0, 1.0, np.where(heaviness == 0, 0.3, 0.001), 1.0],
        0.1,
    )
    if not logs.tracks_pressure:
        # Beside another well's measurement in the same unit, a reading of mud or of loose logs counts for little.
        trust = trust * np.where(rows.by_unit(dict.fromkeys(support.measured_units, True), False) & ~measured, 0.1, 1.0)
    hinted = np.maximum(from_logs, np.nan_to_num(heaviness * as_ratio(well.mud)) * unchecked * ~produced) * (
        rows.burial > _TOP_HOLE
    )
    return PostDrill(
        evidence=well,
        ratio=ratio,
        depleted=np.where(produced & ~measured, present, np.nan),
        highest=np.maximum(ratio, np.where(measured, 0.0, hinted)),
        basis=basis,
        trust=running_mean(trust, 51),
        from_logs=shale_pressure,
        measurements=(*tests, *well.tests_of(*LOWER_LIMITS)),
    )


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
    bent = ratio + correction * np.exp(-((distance / _TEST_FADE) ** 2))
    carried = np.full(len(rows), np.nan)
    for unit in set(rows.unit[index]):
        own = rows.unit[index] == unit
        reach = distance_to(rows.md, tested & (rows.unit == unit))
        body = (
            (rows.unit == unit) & (reach <= _TEST_FADE) & (~rock.is_any(Lithology.SHALE, Lithology.SALT) | (reach <= 2))
        )
        carried[body] = np.interp(rows.md[body], rows.md[index[own]], excess[own]) / normal_effective[body]
    return first_known(carried, bent), np.isfinite(carried)


def find_depleted(wells: Sequence[Evidence], logs: LogPressure | None = None) -> set[Test]:
    """Measurements below hydrostatic; and, given the logs, those well below the same unit in other wells.

    A low compartment is no depletion. So where logs track pressure closely, the well's own shale must contradict the
    measurement; where they do not, the higher wells must be near.
    """
    points = [(well, test) for well in wells for test in well.tests_of(*MEASURED)]
    excess = np.array([test.sg - well.rows.sg(well.rows.hydrostatic)[test.index] for well, test in points])
    depleted = excess < -0.02
    if logs is not None:
        units = np.array([well.rows.unit_key[test.index] for well, test in points])
        families = np.array([well.rows.well.parent_key for well, _ in points])
        places = np.array([complex(well.rows.x[test.index], well.rows.y[test.index]) for well, test in points])
        in_shale = {
            well: log_ratio(well.rock, logs.pressure(well.rock))[0]
            * well.rows.sg(well.rock.overburden - well.rows.hydrostatic)
            for well in {well for well, _ in points}
        }
        tracking = logs.tracks_pressure
        for number, (well, test) in enumerate(points):
            others = (units == units[number]) & (families != families[number])
            others &= tracking | (np.abs(places - places[number]) < _SAME_RESERVOIR)
            contradicted = not tracking or excess[number] < in_shale[well][test.index] - 0.15
            depleted[number] |= contradicted and others.any() and excess[number] < np.median(excess[others]) - 0.1
    return {test for (_, test), low in zip(points, depleted, strict=True) if low}
