"""All that report.pdf shows, as plain data: the pictures' views, and the tables as text."""

from typing import Any

import numpy as np
import pandas as pd
import shapely

from mww_plugin import __version__
from mww_plugin.common.plan_units import mud_number, percent, volume_unit
from mww_plugin.common.units import METRIC, Unit, UnitSystem
from mww_plugin.formats.results.geopackage import fault_lines
from mww_plugin.planning.holes import inches
from mww_plugin.workflows.plan import scores as plan_scores
from mww_plugin.workflows.plan import views as plan_views
from mww_plugin.workflows.plan.assumptions import assumptions
from mww_plugin.workflows.plan.design import WellDesign
from mww_plugin.workflows.plan.hazards import HEAVIER_THAN_USUAL, HEAVY, hazard_cells, main_hazards
from mww_plugin.workflows.plan.tables import contingency_table, scores_in, sections_table
from mww_plugin.workflows.tops.section_view import section_view
from mww_plugin.workflows.window import notes, views
from mww_plugin.workflows.window.correlation import correlation_view

Cells = list[list[str]]

_MAIN_HAZARDS, _LISTED_HAZARDS, _LISTED_OFFSETS, _PATH_STEP = 4, 60, 24, 25
_NONE = "\N{EN DASH}"


def report_view(plan: WellDesign, units: UnitSystem) -> dict[str, Any]:
    """The polar plots are left out unless a depth was asked for, or collapse is the risk where the mud is tightest."""
    programme, contingency = plan_views.programme_view(plan, units), plan.programme.contingency
    sections, for_high_case = sections_table(plan, units), contingency_table(plan, units)
    wall_matters = plan.at is not None or plan.programme.high.lower_limit[plan.row_at()] == "collapse"
    listed = main_hazards(plan.hazards, _LISTED_HAZARDS, each_unit_once=False).sort_index()
    basis, highest = notes.basis_line(plan, units), list(notes.highest_pressures(plan, units))
    rest = f" These are the gravest of {len(plan.hazards)}; plan.xlsx has all."
    return {
        "risk": plan_views.risk_view(plan, units),
        "direction": plan_views.direction_view(plan, units) if wall_matters else None,
        "tornado": plan_views.tornado_view(plan, units),
        "units": units.name,
        "plan": programme,
        "footer": (
            f"{plan.well.name}  |  Mud Weight Window {__version__}  |  {units.name} units; depths are measured from the"
            " drill floor"
        ),
        "basis": [f"{basis[:1].upper()}{basis[1:]}.", _datum(plan, units)],
        "decision": _decision(sections, [each["high_case"] for each in programme["sections"]], units),
        "switched": _decision(for_high_case[contingency.shared :], None, units) if contingency else [],
        "highest": highest,
        "headlines": [line for line in notes.summary_lines(plan, units)[1:] if line not in highest],
        "details": _details(sections, units),
        "contingency_details": _details(for_high_case, units),
        "main_hazards": [hazard_cells(each, units) for each in main_hazards(plan.hazards, _MAIN_HAZARDS).itertuples()],
        "hazards": [hazard_cells(each, units) for each in listed.itertuples()],
        "hazards_note": (
            f"Heavy mud is {units.weight.text(HEAVY)} or more, or {units.weight.text(HEAVIER_THAN_USUAL)} over the"
            " offsets' blend. Only what the block's tables and calipers record can be listed, so an empty list is no"
            f" proof.{rest if len(listed) < len(plan.hazards) else ''}"
        ),
        "map": _map(plan),
        "offsets": _offsets(plan, units),
        "section": section_view(plan, shoes=list(sections_table(plan, METRIC).shoe_md_m)),
        "correlation": correlation_view(plan),
        "calibration": views.calibration_view(plan.fitted),
        "fitted": _fitted(plan.calibration),
        "scores": _scores(scores_in(plan.blind_scores, units)),
        "scores_basis": plan_scores.BASIS,
        "assumptions": {
            "Rules of the plan": assumptions(plan.programme, units),
            "The prediction": [*notes.warnings_for(plan, units), _LEFT_OUT],
            "Settings and edits": _settings(plan),
        },
    }


_LEFT_OUT = "The wall model leaves out slip on bedding, temperature, shale chemistry, natural fractures and salt creep."


def _datum(plan: WellDesign, units: UnitSystem) -> str:
    datum, depth, profile = plan.well.datum, units.depth.text, plan.profile
    site = f"water depth {depth(datum.water_depth or 0)}" if datum.offshore else f"ground {depth(datum.ground or 0)}"
    return (
        f"Drill floor {depth(datum.kb)} above sea level, {site}. TD {depth(plan.well.path.td)} MD,"
        f" {depth(profile.tvd_m.iloc[-1])} TVD; inclination up to {profile.inclination_deg.max():.0f}°."
    )


def _weight(value: float, units: UnitSystem) -> str:
    return f"{units.weight.convert(value):.2f}" if np.isfinite(value) else _NONE


def _number(value: float, unit: Unit) -> str:
    return f"{unit.convert(value):,.{unit.decimals}f}" if np.isfinite(value) else _NONE


def _mud(row: Any, units: UnitSystem) -> str:
    return mud_number(row.mud_weight_sg, units) + ("*" if row.riserless else "")


def _decision(sections: pd.DataFrame, high_case: list[str] | None, units: UnitSystem) -> Cells:
    """For the first page. The contingency is judged in the high case alone, so its verdict goes in that column."""
    depth, weight, volume = units.depth.label, units.weight.label, volume_unit(units)
    titles = ["Hole (in)", "Casing (in)", f"Shoe MD ({depth})", "Shoe in", f"Mud ({weight})", f"Leak-off ({weight})"]
    titles += [f"Kick tol. ({volume.label})", f"Wellhead ({units.pressure.label})", "Expected case"]
    table = [[*titles, "High case"]]
    for number, row in enumerate(sections.itertuples()):
        verdict = "set" if row.cased else "ok" if row.status == "ok" else "FAILS"
        table.append(
            [
                inches(row.hole_in),
                inches(row.casing_in) or _NONE,
                _number(row.shoe_md_m, units.depth),
                row.shoe_formation or row.shoe_lithology,
                _mud(row, units),
                _weight(row.expected_leak_off_sg, units),
                _number(row.kick_tolerance_m3, volume),
                _number(row.wellhead_pressure_mpa, units.pressure),
                *((verdict, high_case[number]) if high_case else ("", verdict)),
            ]
        )
    return table


def _details(sections: pd.DataFrame, units: UnitSystem) -> Cells:
    depth, weight, volume = units.depth.label, units.weight.label, volume_unit(units)
    titles = ["Hole (in)", f"Interval MD ({depth})", f"Shoe TVD ({depth})", "Rock at the shoe", f"Mud ({weight})"]
    titles += [f"Room inside the margins ({weight})", f"Strength of the shoe above ({weight})"]
    titles += [f"Kick tolerance / design ({volume.label})", f"Wellhead pressure ({units.pressure.label})"]
    table = [[*titles, "Chance of a kick", "Chance of losses", f"Riser margin ({weight})"]]
    for row in sections.itertuples():
        room = f"{_weight(row.lightest_mud_sg, units)} to {_weight(row.heaviest_mud_sg, units)}"
        kick = f"{_number(row.kick_tolerance_m3, volume)} / {_number(row.design_kick_m3, volume)}"
        riser = "" if row.has_riser_margin is None else ", held" if row.has_riser_margin else ", not held"
        # Every curve meets at the seabed, so the first hole's chances say nothing of this well.
        chances = (row.kick_chance, row.losses_chance) if row.Index else (np.nan, np.nan)
        table.append(
            [
                inches(row.hole_in),
                f"{_number(row.top_md_m, units.depth)} to {_number(row.shoe_md_m, units.depth)}",
                _number(row.shoe_tvd_m, units.depth),
                (row.shoe_lithology or "not known") + (", near a top" if row.shoe_near_a_top else ""),
                _mud(row, units),
                room if row.lightest_mud_sg <= row.heaviest_mud_sg + 1e-6 else "none",
                _weight(row.top_shoe_strength_sg, units),
                kick if row.can_shut_in else _NONE,
                _number(row.wellhead_pressure_mpa, units.pressure),
                *(percent(each) if np.isfinite(each) else _NONE for each in chances),
                _weight(row.riser_margin_sg, units) + riser,
            ]
        )
    filled = [column for column in zip(*table, strict=True) if set(column[1:]) != {_NONE}]
    return [list(row) for row in zip(*filled, strict=True)]


def _map(plan: WellDesign) -> dict[str, Any]:
    block, used = plan.study.block, plan.offsets[plan.offsets.used]
    weights = dict(zip(used.well, used.weight, strict=True))
    wells = [plan.well, *(well for well in block.wells if well.name != plan.well.name)]
    return {
        "crs": block.crs,
        "wells": [
            {
                "well": well.name,
                "weight": weights.get(well.name),
                "path": np.column_stack([well.path.x, well.path.y])[::_PATH_STEP],
            }
            for well in wells
        ],
        "faults": [
            shapely.get_coordinates(line)
            for fault in block.faults
            for line in shapely.get_parts(fault_lines(fault.geometry))
        ],
    }


def _offsets(plan: WellDesign, units: UnitSystem) -> Cells:
    table = plan.chosen.table(units) if plan.chosen else pd.DataFrame()
    listed, rest = table[:_LISTED_OFFSETS], table[_LISTED_OFFSETS:]
    rows = [[row.well, percent(row.weight) if row.used else "not used", row.reason] for row in listed.itertuples()]
    if len(rest):
        rows.append([f"{len(rest):,} more", percent(rest.weight.sum()), "plan.xlsx lists them all"])
    return [["Well", "Weight", "Why"], *rows]


def _fitted(calibration: pd.DataFrame) -> Cells:
    """A value that was fitted unit by unit takes one row."""
    by_unit = (calibration.name == "shale_shift") & (calibration.source == "fitted")
    rows = [
        [
            f"{row.name} ({row.formation})" if row.formation else row.name,
            row.value if isinstance(row.value, str) else f"{row.value:.4g}",
            row.source,
            f"{float(f'{row.misfit:.2g}'):g} {row.misfit_unit}" if pd.notna(row.misfit) else "",
            f"{row.evidence}; {len(row.left_out)} left out" if row.left_out else row.evidence,
        ]
        for row in calibration[~by_unit].itertuples()
    ]
    for row, above in reversed(list(zip(rows[1:], rows, strict=False))):
        if row[-1] == above[-1]:
            row[-1] = "as above"
    if len(shifts := calibration.value[by_unit]):
        each = f"one value for each of {len(shifts)} units, which calibration.csv lists"
        rows.append(["shale_shift", f"{shifts.min():.2f} to {shifts.max():.2f}", "fitted", "", each])
    return [["Value (metric)", "Is", "Source", "Misfit", "Evidence"], *rows]


def _scores(scores: pd.DataFrame) -> Cells:
    rows = []
    for row in scores.itertuples():
        decimals = 3 if row.unit == "sg" else 2 if row.unit == "ppg" else 1
        errors = (row.mean_error, row.bias, row.p90_error, row.depth_copy_error)
        sizes = [f"{each:.{decimals}f}" if np.isfinite(each) else _NONE for each in errors]
        rows.append([f"{row.quantity} ({row.unit})", str(row.wells), f"{row.samples:,}", *sizes])
    return [["Against", "Wells", "Samples", "Mean error", "Bias", "9 in 10 within", "Depth copy's mean error"], *rows]


def _settings(plan: WellDesign) -> list[str]:
    chosen = plan.study.settings.as_set()
    tables = {
        "The block": chosen.get("block", {}),
        **chosen.get("formations", {}),
        **{f"Hole {number}": each for number, each in enumerate(chosen.get("holes", ()), 1)},
        **{f"Exclusion {number}": each for number, each in enumerate(chosen.get("exclude", ()), 1)},
    }
    lines = [
        f"{name}: {', '.join(f'{key} = {value}' for key, value in values.items())}."
        for name, values in tables.items()
        if values
    ]
    lines.append(f"{'Every other' if lines else 'Every'} setting has its default, or was fitted.")
    if any(plan.edits.values()):
        lines.append("Edits that are not saved in the block were used; run.json has them.")
    return lines
