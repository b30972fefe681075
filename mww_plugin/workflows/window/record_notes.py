"""Warnings about records that the calibration set aside, but that a planner should see."""

from collections.abc import Iterator

from mww_plugin.block.names import well_key
from mww_plugin.calibration.calibration import Calibration
from mww_plugin.calibration.evidence import STRESS_TESTS
from mww_plugin.common.units import UnitSystem
from mww_plugin.physics.pore_pressure import velocity

_MOST_LISTED = 5


def record_warnings(fitted: Calibration, units: UnitSystem) -> Iterator[str]:
    yield from list(_high_pressures(fitted))[:_MOST_LISTED]
    weak = fitted.stress.outliers.query("sg < fitted")
    for test in list(weak.itertuples())[:_MOST_LISTED]:
        yield (
            f"A weak shoe: {test.well} leaked off at {units.weight.text(test.sg)} at {units.depth.text(test.md)} MD,"
            f" where the block's trend gives {units.weight.text(test.fitted)}."
        )
    shale = fitted.logs.samples
    slow = shale[shale.normal & (shale.burial > 1000) & (velocity(shale.sonic) < 0.88 * shale.fastest)]
    if len(slow) >= 8:
        names = ", ".join(slow.formation.replace("", "unnamed rock").value_counts().index[:3])
        yield (
            f"The shale slows down with depth in {names}, but was drilled with light mud, so it is taken as normally"
            " pressured. If it was drilled underbalanced, its pore pressure is higher than shown."
        )
    wells = {well_key(well.evidence.name): well.rows.well for well in fitted.wells}
    for exclusion in fitted.settings.exclude:
        well = wells.get(well_key(exclusion.well))
        if well and not exclusion.matches(getattr(well, exclusion.table)).any():
            yield f"An exclusion matches nothing in {exclusion.table}.csv for {well.name} at {exclusion.md_m:,.1f} m."


def _high_pressures(fitted: Calibration) -> Iterator[str]:
    for well in (each for each in fitted.wells if any(found.file == "tests.csv" for found in each.evidence.left_out)):
        rows, tests = well.rows, well.rows.well.tests
        index = rows.index(tests.md_m)
        high = tests[tests.use & ~tests.kind.isin(STRESS_TESTS) & (tests.pressure_mpa > well.original_pressure[index])]
        for finding in well.evidence.left_out:
            if finding.file == "tests.csv" and finding.row in set(high.row) and "excluded" not in finding.message:
                yield f"A high pressure was not believed; check it. {finding}"
