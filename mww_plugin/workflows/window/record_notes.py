"""Warnings about records that the calibration set aside, but that a planner should see."""

from collections.abc import Iterator

import numpy as np

from mww_plugin.block.names import well_key
from mww_plugin.calibration.calibration import Calibration
from mww_plugin.calibration.evidence import STRESS_TESTS
from mww_plugin.calibration.fitted import counted
from mww_plugin.common.notes import ResultNote
from mww_plugin.common.units import UnitSystem
from mww_plugin.physics.pore_pressure import velocity
from mww_plugin.workflows.window.records import event_name, events_table
from mww_plugin.workflows.window.window import Window

TELLING_WEIGHT = 0.05  # an offset's share from which its odd records could change the decision


def record_notes(result: Window, units: UnitSystem) -> Iterator[ResultNote]:
    """Those of the offsets that weigh most come first."""
    fitted = result.fitted
    weights = {each.name: each.weight for each in result.chosen.used} if result.chosen else {result.well.name: 1.0}
    found = [(well, "pressure not believed", text) for well, text in _high_pressures(fitted)]
    for test in (test for test in fitted.stress.outliers.itertuples() if test.sg < test.fitted):
        text = (
            f"A weak shoe: {test.well} leaked off at {units.weight.text(test.sg)} at {units.depth.text(test.md)} MD,"
            f" where the other tests give {units.weight.text(test.fitted)}."
        )
        found.append((test.well, "weak shoe", text))
    for well, topic, text in sorted(found, key=lambda each: -weights.get(each[0], 0.0)):
        yield ResultNote("decision" if weights.get(well, 0.0) >= TELLING_WEIGHT else "caution", text, topic)
    yield from (ResultNote("caution", text) for text in (*_trouble(result), *_doubts(fitted)))


def _trouble(result: Window) -> Iterator[str]:
    """Tight hole and fill are in nearly every well, so they are only drawn and listed."""
    if result.chosen and any(len(well.evidence.events) for well in result.fitted.wells):
        events = events_table(result).dropna(subset="md_m")
        events = events[~events.kind.isin(("tight_hole", "fill"))]
        wells = events.groupby("kind").well.nunique().sort_values(ascending=False, kind="stable")
        if len(wells):
            met = ", ".join(f"{event_name(kind)} in {counted(count, 'well')}" for kind, count in wells.items())
            yield f"Trouble was reported in rock that this well meets: {met}. matched_events.csv lists it."


def _doubts(fitted: Calibration) -> Iterator[str]:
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


def _high_pressures(fitted: Calibration) -> Iterator[tuple[str, str]]:
    for well in (each for each in fitted.wells if any(found.file == "tests.csv" for found in each.evidence.left_out)):
        rows, tests = well.rows, well.rows.well.tests
        index = rows.index(tests.md_m)
        is_high = tests.pressure_mpa.to_numpy() > well.original_pressure[index]
        high = tests.row.to_numpy()[tests.use.to_numpy(bool) & ~np.isin(tests.kind, STRESS_TESTS) & is_high]
        for finding in well.evidence.left_out:
            if finding.file == "tests.csv" and finding.row in high and "excluded" not in finding.message:
                yield finding.well, f"A high pressure was not believed; check it. {finding}"
