"""All that report.pdf shows, as plain data: the pictures' views, and the tables as text."""

from typing import Any

import numpy as np
import pandas as pd
import shapely

from mww_plugin import __version__
from mww_plugin.common.plan_units import percent, volume_unit
from mww_plugin.common.units import UnitSystem
from mww_plugin.formats.results.geopackage import fault_lines
from mww_plugin.planning.failures import interval_text
from mww_plugin.workflows.plan import notes as plan_notes
from mww_plugin.workflows.plan import scores as plan_scores
from mww_plugin.workflows.plan import views as plan_views
from mww_plugin.workflows.plan.design import WellDesign
from mww_plugin.workflows.plan.hazards import HEAVIER_THAN_USUAL, HEAVY, hazard_cells, main_hazards
from mww_plugin.workflows.plan.tables import scores_in, sections_table
from mww_plugin.workflows.window import notes, views
from mww_plugin.workflows.window.correlation import correlation_view

Cells = list[list[str]]

_MAIN_HAZARDS, _LISTED_HAZARDS, _LISTED_OFFSETS, _PATH_STEP = 6, 60, 24, 25
_NONE = "\N{EN DASH}"


def report_view(plan: WellDesign, units: UnitSystem) -> dict[str, Any]:
    programme = plan_views.programme_view(plan, units)
    listed = main_hazards(plan.hazards, _LISTED_HAZARDS, each_unit_once=False).sort_index()
    rest = f" These are the gravest of {len(plan.hazards)}; plan.xlsx has all."
    return {
        **{name: view(plan, units) for name, view in plan_views.VIEWS.items() if name != "plan"},
        "units": units.name,
        "plan": programme,
        "footer": (
            f"{plan.well.name}  |  Mud Weight Window {__version__}  |  {units.name} units; depths are measured from the"
            " drill floor"
        ),
        "basis": [
            _datum(plan, units),
            f"{plan.basis_text[:1].upper()}{plan.basis_text[1:]}; {notes.calibration_label(plan)}.",
        ],
        "decision": _decision(plan, programme["sections"], units),
        "watch": [*programme["watch"], notes.headline(plan, units)],
        "details": _details(plan, programme["sections"], units),
        "high_case_plan": list(plan_notes.high_case_plan_lines(plan.programme)),
        "main_hazards": [hazard_cells(each, units) for each in main_hazards(plan.hazards, _MAIN_HAZARDS).itertuples()],
        "hazards": [hazard_cells(each, units) for each in listed.itertuples()],
        "hazards_note": (
            f"Heavy mud is {units.weight.text(HEAVY)} or more, or {units.weight.text(HEAVIER_THAN_USUAL)} over the"
            " offsets' blend. Only what the block's tables and calipers record can be listed, so an empty list is no"
            f" proof.{rest if len(listed) < len(plan.hazards) else ''}"
        ),
        "map": _map(plan),
        "offsets": _offsets(plan, units),
        "correlation": correlation_view(plan),
        "calibration": views.calibration_view(plan.fitted),
        "fitted": _fitted(plan.calibration),
        "scores": _scores(scores_in(plan.blind_scores, units)),
        "scores_basis": plan_scores.BASIS,
        "assumptions": {
            "Rules of the plan": plan_notes.assumptions(plan, units),
            "The prediction": [*notes.summary_lines(plan, units)[1:], *notes.warnings_for(plan, units), _LEFT_OUT],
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


def _decision(plan: WellDesign, shown: list[dict[str, Any]], units: UnitSystem) -> Cells:
    depth, weight, volume = units.depth.label, units.weight.label, volume_unit(units).label
    titles = ["Hole (in)", "Casing (in)", f"Shoe MD ({depth})", "Shoe in", f"Mud ({weight})", f"Leak-off ({weight})"]
    table = [[*titles, f"Kick tol. ({volume})", "Status", "High case"]]
    for row, section in zip(sections_table(plan, units).itertuples(), shown, strict=True):
        table.append(
            [
                section["hole"],
                section["casing"] or _NONE,
                f"{units.depth.convert(row.shoe_md_m):,.0f}",
                row.shoe_formation or row.shoe_lithology,
                section["mud"] + "*" * row.riserless,
                _weight(row.expected_leak_off_sg, units),
                section["kick"] or _NONE,
                "set" if row.cased else "ok" if row.status == "ok" else "FAILS",
                section["high_case"] or _NONE,
            ]
        )
    return table


def _details(plan: WellDesign, shown: list[dict[str, Any]], units: UnitSystem) -> dict[str, Cells]:
    depth, weight, volume = units.depth.label, units.weight.label, volume_unit(units)
    titles = ["Hole (in)", f"Interval MD ({depth})", f"Shoe TVD ({depth})", "Rock at the shoe", f"Mud ({weight})"]
    titles += [f"Room inside the margins ({weight})", f"Strength of the shoe above ({weight})"]
    titles += [f"Kick tolerance / design ({volume.label})", f"Riser margin ({weight})"]
    numbers = [[*titles, "Chance of a kick", "Chance of collapse", "Chance of losses"]]
    words = [["Hole (in)", "Status", "In the high case"]]
    for row, section in zip(sections_table(plan, units).itertuples(), shown, strict=True):
        room = f"{_weight(row.lightest_mud_sg, units)} to {_weight(row.heaviest_mud_sg, units)}"
        riser = "" if row.has_riser_margin is None else ", held" if row.has_riser_margin else ", not held"
        numbers.append(
            [
                section["hole"],
                interval_text(row.top_md_m, row.shoe_md_m, units).split(" ", 1)[1].removesuffix(f" {depth}"),
                f"{units.depth.convert(row.shoe_tvd_m):,.0f}",
                (row.shoe_lithology or "not known") + ", near a top" * row.shoe_near_a_top,
                section["mud"] + "*" * row.riserless,
                room if row.lightest_mud_sg <= row.heaviest_mud_sg + 1e-6 else "none",
                _weight(row.top_shoe_strength_sg, units),
                f"{section['kick']} / {volume.convert(row.design_kick_m3):.1f}" if section["kick"] else _NONE,
                _weight(row.riser_margin_sg, units) + riser,
                *map(percent, (row.kick_chance, row.collapse_chance, row.losses_chance)),
            ]
        )
        words.append([section["hole"], section["status"], section["high_case_status"]])
    if not plan.well.datum.offshore:
        numbers = [
            [cell for title, cell in zip(numbers[0], row, strict=True) if "Riser" not in title] for row in numbers
        ]
    return {"numbers": numbers, "words": words}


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
    table = plan.chosen.table(units).head(_LISTED_OFFSETS) if plan.chosen else pd.DataFrame()
    rows = [[row.well, f"{row.weight:.0%}" if row.used else "not used", row.reason] for row in table.itertuples()]
    return [["Well", "Weight", "Why"], *rows]


def _fitted(calibration: pd.DataFrame) -> Cells:
    """A value that was fitted unit by unit takes one row."""
    by_unit = (calibration.name == "shale_shift") & (calibration.source == "fitted")
    rows = [
        [
            row.name + f" ({row.formation})" * bool(row.formation),
            row.value if isinstance(row.value, str) else f"{row.value:.4g}",
            row.source,
            f"{float(f'{row.misfit:.2g}'):g} {row.misfit_unit}" if pd.notna(row.misfit) else "",
            row.evidence + f"; {len(row.left_out)} left out" * bool(row.left_out),
        ]
        for row in calibration[~by_unit].itertuples()
    ]
    for row, above in reversed(list(zip(rows[1:], rows, strict=False))):
        if row[-1] == above[-1]:
            row[-1] = "the same"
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
    return lines + ["Edits that are not saved in the block were used; run.json has them."] * any(plan.edits.values())
