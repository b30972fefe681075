"""How a reservoir's pressure has changed with production and injection, from the dates of its tests."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mww_plugin.calibration import constants
from mww_plugin.calibration.evidence import MEASURED, Evidence, Test


class PressureSurvey(NamedTuple):
    """One well's measured pressures in one unit and year, which is NaN if they have no date.

    `excess` is their median over hydrostatic in MPa, in which form water carries a pressure through a reservoir.
    `lowest` and `highest` are the extremes of the same, and `sg` is the median as it was recorded.
    """

    well: str
    year: float
    place: complex
    excess: float
    lowest: float
    highest: float
    sg: float
    depleted: bool


def surveys_by_unit(well: Evidence, depleted: Collection[Test]) -> dict[str, list[PressureSurvey]]:
    """A well's RFT and MDT pressures, under the key of their unit. Depleted beds are kept apart from the others."""
    rows, groups = well.rows, dict[tuple[str, float, bool], list[Test]]()
    for test in well.tests_of(*MEASURED):
        groups.setdefault((rows.unit_key[test.index], np.nan_to_num(test.year), test in depleted), []).append(test)
    found: dict[str, list[PressureSurvey]] = {}
    for (unit, _, low), tests in groups.items():
        excess, first = [test.pressure - rows.hydrostatic[test.index] for test in tests], tests[0]
        place, sg = complex(rows.x[first.index], rows.y[first.index]), float(np.median([test.sg for test in tests]))
        survey = PressureSurvey(
            well.name, first.year, place, float(np.median(excess)), min(excess), max(excess), sg, low
        )
        found.setdefault(unit, []).append(survey)
    return found


@dataclass(frozen=True)
class PressureHistory:
    """The surveys that show a unit's `original` pressure, its `lowest` by depletion, and a `raised` one.

    `further_fall` is what the lowest may lose, in MPa, between its own date and that of the well.
    """

    original: PressureSurvey | None = None
    lowest: PressureSurvey | None = None
    raised: PressureSurvey | None = None
    further_fall: float = 0.0


def pressure_history(surveys: Sequence[PressureSurvey], place: complex, year: float, change: float) -> PressureHistory:
    """What the surveys of one unit say to a well at `place` in `year`. With a year of NaN it follows them all.

    The earliest survey of the field is the original pressure, unless it is depleted already. A later one is raised if
    it stands over `change` MPa above the earliest. Depletion counts from beyond the field too, as an aquifer carries
    it far. A fall that the last survey still shows goes on at its mean rate, for at most as much again.
    """
    field = [each for each in surveys if abs(each.place - place) <= constants.FIELD_REACH]
    dated = sorted((each for each in field if np.isfinite(each.year)), key=lambda each: (each.year, -each.excess))
    first = dated[0] if dated else max(field, key=lambda each: each.excess, default=None)
    original = first if first and not first.depleted else None
    later = [each for each in dated if dated[0].year < each.year and not each.year > year and not each.depleted]
    raised = max((each for each in later if each.excess > dated[0].excess + change), key=_excess, default=None)
    # A fall began before it was first measured, but not before the original pressure was.
    begun = not (original and year <= original.year)
    fallen = [each for each in surveys if each.depleted and begun and not each.year > year + constants.UNSEEN_DEPLETION]
    lowest = min(fallen, key=lambda each: each.lowest, default=None)
    further = 0.0
    if lowest in dated and dated[0].year < lowest.year == dated[-1].year and year > lowest.year:
        share = min((year - lowest.year) / (lowest.year - dated[0].year), 1.0)
        further = share * max(dated[0].excess - lowest.excess, 0.0)
    return PressureHistory(original, lowest, raised, further)


def _excess(survey: PressureSurvey) -> float:
    return survey.excess
