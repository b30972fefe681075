"""A plan's tables, as they are saved."""

import math
from typing import Any

import numpy as np
import pandas as pd

from mww_plugin.common.plan_units import volume_unit
from mww_plugin.common.units import UnitSystem
from mww_plugin.formats.job_files.casing_file import casing_row
from mww_plugin.formats.results.tables import in_units
from mww_plugin.planning.risk import BASIS
from mww_plugin.planning.verdict import Verdict, equivalent_mud
from mww_plugin.workflows.plan.assumptions import assumptions
from mww_plugin.workflows.plan.conditions import near_a_top
from mww_plugin.workflows.plan.design import WellDesign
from mww_plugin.workflows.window import notes

_WINDOW_STEP = 10
_OFFSET_COLUMNS = [
    *("well", "weight", "distance_m", "year", "source_md_m", "md_m", "formation"),
    *("hole_in", "casing_in", "liner", "at_td", "mud_weight_sg"),
]
_WINDOW_COLUMNS = ["md_m", "tvd_m", "formation", "pore_sg", "pore_high_sg", "collapse_sg", "lower_sg", "upper_sg"]


def sections_table(plan: WellDesign, units: UnitSystem) -> pd.DataFrame:
    """The base programme. Metric, but for the wording of the statuses."""
    return _table(plan, plan.programme.verdicts, units)


def contingency_table(plan: WellDesign, units: UnitSystem) -> pd.DataFrame:
    """The programme for the high case, judged in that case, with the same columns. It has no rows if there is none."""
    contingency = plan.programme.contingency
    if not contingency:
        return sections_table(plan, units).iloc[:0]
    # The chances are over the whole range of pressures, and this mud is only run in the high case.
    return _table(plan, contingency.verdicts, units).assign(
        kick_chance=np.nan, collapse_chance=np.nan, losses_chance=np.nan, enlargement_chance=np.nan
    )


def _table(plan: WellDesign, verdicts: tuple[Verdict, ...], units: UnitSystem) -> pd.DataFrame:
    near, chances = near_a_top(plan.earth.rock.rows), plan.chances(equivalent_mud(verdicts))
    records: list[dict[str, Any]] = []
    for verdict in verdicts:
        section, well = verdict.section, verdict.section.well
        at_shoe, drilled = plan.profile.iloc[section.base], slice(section.top + 1, section.base + 1)
        records.append(
            {
                "top_md_m": records[-1]["shoe_md_m"] if records else float(well.md[0]),
                **_judged(verdict, units, covered=bool(plan.programme.contingency)),
                "shoe_tvd_m": at_shoe.tvd_m,
                "shoe_formation": at_shoe.formation,
                "shoe_lithology": at_shoe.lithology,
                "shoe_near_a_top": bool(near[section.base]),
                "expected_leak_off_sg": float(np.maximum(at_shoe.fracture_sg, well.leak_off[section.base])),
                **{f"{name}_chance": float(each[drilled].max()) for name, each in chances.items()},
                "wellhead_pressure_mpa": section.wellhead_pressure,
                "enlargement_chance": plan.enlarged_share(verdict),
            }
        )
    return pd.DataFrame(records)


def _judged(verdict: Verdict, units: UnitSystem, *, covered: bool) -> dict[str, Any]:
    section, shoe, md = verdict.section, verdict.shoe, verdict.section.well.md
    tolerance, (riser_margin, has_it) = section.tolerance(verdict.mud), verdict.riser_margin
    lightest, heaviest = section.mud_range if not section.unknown.any() else (math.nan, math.nan)
    return {
        "shoe_md_m": shoe.md,
        "hole_in": shoe.hole,
        "riserless": section.riserless,
        "mud_weight_sg": float(verdict.mud.max()),
        "kick_tolerance_m3": tolerance.volume if tolerance else math.nan,
        "status": verdict.status(units),
        "high_case_status": verdict.high_case_status(units, covered=covered),
        "casing_in": verdict.casing,
        "liner": math.isfinite(verdict.liner_top),
        "liner_top_md_m": verdict.liner_top,
        "start_mud_weight_sg": float(verdict.mud[0]),
        "cased": verdict.cased,
        "can_shut_in": not section.top_hole,
        "lightest_mud_sg": lightest,
        "heaviest_mud_sg": heaviest,
        "design_kick_m3": math.nan if section.top_hole else section.hole.design_kick,
        "top_shoe_strength_sg": section.shoe_strength,
        "weak_point_md_m": float(md[tolerance.weak_point]) if tolerance else math.nan,
        "riser_margin_sg": riser_margin,
        "has_riser_margin": has_it,
        "high_case_mud_sg": verdict.high_case_mud,
        "contingency_md_m": verdict.contingency_md,
    }


def mud_table(plan: WellDesign) -> pd.DataFrame:
    """Each weight of the base programme, which holds from its depth down to the next, as in a `--mud` file."""
    steps = [(*step, each.shoe.hole) for each in plan.programme.verdicts for step in each.mud_steps]
    return pd.DataFrame(steps, columns=["md_m", "mud_weight_sg", "hole_in"])


def offset_programmes_table(plan: WellDesign) -> pd.DataFrame:
    """A row for each section of each offset that guided the plan, the heaviest offset first.

    `md_m` is the matching depth in the target, and is empty below its TD.
    """
    profile, rows = plan.profile, []
    for each in sorted(plan.programme.well.precedent.programmes, key=lambda each: -each.weight):
        for section in filter(None, (each.conductor, *each.sections)):
            place = (profile.md_m[section.row], profile.formation[section.row]) if section.row >= 0 else (math.nan, "")
            string = (section.hole, section.casing, section.liner, section is each.sections[-1], section.mud)
            rows.append((each.well, each.weight, each.distance, np.floor(each.year), section.md, *place, *string))
    return pd.DataFrame(rows, columns=_OFFSET_COLUMNS)


def given_records(plan: WellDesign, units: UnitSystem) -> list[dict[str, Any]]:
    """The user's casing, as it was understood."""
    shoes = [] if plan.programme.designed else [each.shoe for each in plan.programme.verdicts]
    return in_units(pd.DataFrame(map(casing_row, shoes)), units).round(4).replace({np.nan: None}).to_dict("records")


def sheets(plan: WellDesign, units: UnitSystem) -> dict[str, pd.DataFrame]:
    """Those of plan.xlsx, in these units."""
    window = plan.ground.profile[_WINDOW_COLUMNS].join(plan.risk().drop(columns="md_m"))
    worded = {
        **{name: text.splitlines() for name, text in plan.title._asdict().items()},
        "summary": plan.summary(units.name).splitlines(),
        "rule": assumptions(plan.programme, units),
        "risk": BASIS,
        "prediction": notes.warnings_for(plan, units),
    }
    return {
        "Sections": _with_volumes(sections_table(plan, units), units),
        "Contingency": _with_volumes(contingency_table(plan, units), units),
        "Mud": in_units(mud_table(plan), units),
        "Offsets' casing": in_units(offset_programmes_table(plan), units),
        "Hazards": in_units(plan.hazards, units),
        "Window and risk": in_units(
            window[(window.md_m % _WINDOW_STEP == 0) | (window.index == window.index[-1])], units
        ),
        "Tornado": in_units(plan.tornado().assign(md_m=plan.profile.md_m[plan.row_at()]), units),
        "Offsets": in_units(plan.chosen.table(units), units) if plan.chosen else pd.DataFrame(),
        "Calibration": plan.calibration.assign(left_out=plan.calibration.left_out.str.join(" | ")),
        "Notes": pd.DataFrame([(kind, line) for kind in worded for line in worded[kind]], columns=["about", "note"]),
    }


def _with_volumes(table: pd.DataFrame, units: UnitSystem) -> pd.DataFrame:
    volume, converted = volume_unit(units), in_units(table, units)
    volumes = [name for name in converted if name.endswith("_m3")]
    converted[volumes] = volume.convert(converted[volumes])
    return converted.rename(columns={name: name[:-2] + volume.suffix for name in volumes})
