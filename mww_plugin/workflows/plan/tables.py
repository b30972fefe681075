"""A plan's tables, as they are saved."""

import math
from typing import Any

import numpy as np
import pandas as pd

from mww_plugin.common.plan_units import volume_unit
from mww_plugin.common.units import UnitSystem
from mww_plugin.formats.job_files.casing_file import casing_row
from mww_plugin.formats.results.tables import in_units
from mww_plugin.planning.programme import Verdict
from mww_plugin.planning.risk import BASIS
from mww_plugin.workflows.plan import notes as plan_notes
from mww_plugin.workflows.plan.conditions import near_a_top
from mww_plugin.workflows.plan.design import WellDesign
from mww_plugin.workflows.window import notes

_WINDOW_STEP = 10
_WINDOW_COLUMNS = ["md_m", "tvd_m", "formation", "pore_sg", "pore_high_sg", "collapse_sg", "lower_sg", "upper_sg"]


def sections_table(plan: WellDesign, units: UnitSystem) -> pd.DataFrame:
    """Metric, but for the wording of the statuses."""
    near = near_a_top(plan.earth.rock.rows)
    records: list[dict[str, Any]] = []
    chances = plan.chances(plan.programme.equivalent_mud)
    for verdict in plan.programme.verdicts:
        section, well = verdict.section, verdict.section.well
        at_shoe, drilled = plan.profile.iloc[section.base], slice(section.top + 1, section.base + 1)
        records.append(
            {
                "top_md_m": records[-1]["shoe_md_m"] if records else float(well.md[0]),
                **_judged(verdict, units),
                "shoe_tvd_m": at_shoe.tvd_m,
                "shoe_formation": at_shoe.formation,
                "shoe_lithology": at_shoe.lithology,
                "shoe_near_a_top": bool(near[section.base]),
                "expected_leak_off_sg": at_shoe.fracture_sg,
                **{f"{name}_chance": float(each[drilled].max()) for name, each in chances.items()},
            }
        )
    return pd.DataFrame(records)


def _judged(verdict: Verdict, units: UnitSystem) -> dict[str, Any]:
    section, shoe, md = verdict.section, verdict.shoe, verdict.section.well.md
    tolerance, (riser_margin, has_it) = section.tolerance(verdict.mud), verdict.riser_margin
    casing = section.hole.casing if section.base < section.well.last else math.nan
    lightest, heaviest = section.mud_range if not section.unknown.any() else (math.nan, math.nan)
    return {
        "shoe_md_m": shoe.md,
        "hole_in": shoe.hole,
        "riserless": section.open_top and section.well.datum.offshore,
        "mud_weight_sg": float(verdict.mud.max()),
        "kick_tolerance_m3": tolerance.volume if tolerance else math.nan,
        "status": verdict.status(units),
        "high_case_status": verdict.high_case_status(units),
        "casing_in": casing if math.isnan(shoe.casing) else shoe.casing,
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


def given_records(plan: WellDesign, units: UnitSystem) -> list[dict[str, Any]]:
    """The user's casing, as it was understood."""
    shoes = [] if plan.programme.designed else [each.shoe for each in plan.programme.verdicts]
    return in_units(pd.DataFrame(map(casing_row, shoes)), units).round(4).replace({np.nan: None}).to_dict("records")


def sheets(plan: WellDesign, units: UnitSystem) -> dict[str, pd.DataFrame]:
    volume, sections = volume_unit(units), in_units(sections_table(plan, units), units)
    volumes = [name for name in sections if name.endswith("_m3")]
    sections[volumes] = volume.convert(sections[volumes])
    window = plan.ground.profile[_WINDOW_COLUMNS].join(plan.risk().drop(columns="md_m"))
    worded = {
        "summary": plan.summary(units.name).splitlines(),
        "rule": plan_notes.assumptions(plan, units),
        "risk": BASIS,
        "prediction": notes.warnings_for(plan, units),
    }
    return {
        "Sections": sections.rename(columns={name: name[:-2] + volume.suffix for name in volumes}),
        "Hazards": in_units(plan.hazards, units),
        "Window and risk": in_units(
            window[(window.md_m % _WINDOW_STEP == 0) | (window.index == window.index[-1])], units
        ),
        "Tornado": in_units(plan.tornado().assign(md_m=plan.profile.md_m[plan.row_at()]), units),
        "Offsets": in_units(plan.chosen.table(units), units) if plan.chosen else pd.DataFrame(),
        "Calibration": plan.calibration.assign(left_out=plan.calibration.left_out.str.join(" | ")),
        "Blind scores": scores_in(plan.blind_scores, units),
        "Notes": pd.DataFrame([(kind, line) for kind in worded for line in worded[kind]], columns=["about", "note"]),
    }


def scores_in(scores: pd.DataFrame, units: UnitSystem) -> pd.DataFrame:
    weights, errors = scores.unit == "sg", ["mean_error", "bias", "p90_error", "depth_copy_error"]
    converted = scores.assign(unit=scores.unit.mask(weights, units.weight.label))
    converted.loc[weights, errors] = units.weight.convert(scores.loc[weights, errors])
    return converted
