"""All that report.pdf shows, as plain data: the pictures' views, and the tables and remarks as text."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import shapely

from mww_plugin import __version__
from mww_plugin.common.plan_units import mud_text
from mww_plugin.common.units import UnitSystem
from mww_plugin.formats.coordinates import parse_crs
from mww_plugin.formats.results.geopackage import fault_lines
from mww_plugin.planning.holes import inches
from mww_plugin.planning.risk import BASIS
from mww_plugin.workflows.plan import report_tables as tables
from mww_plugin.workflows.plan import views as plan_views
from mww_plugin.workflows.plan.assumptions import assumptions, mud_type_line
from mww_plugin.workflows.plan.design import WellDesign
from mww_plugin.workflows.plan.hazards import HEAVIER_THAN_USUAL, HEAVY, hazard_cells, main_hazards
from mww_plugin.workflows.plan.notes import top_hole_collapse
from mww_plugin.workflows.plan.shoe_reasons import shoe_reasons
from mww_plugin.workflows.plan.tables import contingency_table, sections_table
from mww_plugin.workflows.tops.path_report import PathReport
from mww_plugin.workflows.tops.section_view import section_view
from mww_plugin.workflows.window import notes
from mww_plugin.workflows.window.evidence import evidence_lines
from mww_plugin.workflows.window.local_notes import drilling_lines, seismic_lines
from mww_plugin.workflows.window.reservoir_notes import reservoir_notes
from mww_plugin.workflows.window.views import columns

View = dict[str, Any]

_MAIN_HAZARDS, _LISTED_HAZARDS, _PATH_STEP = 3, 16, 25
_TABLED_RESERVOIRS = 5
_BED = 10  # metres; thinner beds would blot the sheet
_DEVIATED = 20.0  # degrees; in a steeper hole its direction changes the collapse pressure little
_RISERLESS = "* Riserless: the fluid's own density, which the plots show as a weight from the drill floor."
_UNDER_REAMED = "† Under-reamed: a bit of this size will not pass the casing above."
_NOT_ASSESSED = (
    "Shallow gas is not assessed, and collision is not checked. No casing, cement or hydraulics are designed."
)
_LEFT_OUT = "The wall model leaves out slip on bedding, temperature, shale chemistry, natural fractures and salt creep."


def report_view(plan: WellDesign, units: UnitSystem) -> View:
    """A part for each page. One that would help no decision in this well is None."""
    programme, contingency = plan_views.programme_view(plan, units), plan.programme.contingency
    base, spare = (tables.labelled(plan, each(plan, units), units) for each in (sections_table, contingency_table))
    switched, title, row = spare[contingency.shared if contingency else 0 :], plan.title, plan.row_at()
    by_direction = plan.programme.high.lower_limit[row] == "collapse" and plan.profile.inclination_deg[row] > _DEVIATED
    issue = [f"Revision {title.revision}" if title.revision else "", title.date, title.author]
    return {
        "units": units.name,
        "plan": programme,
        "title": title._asdict(),
        "issue": "  |  ".join(filter(None, issue)),
        "footer": f"Mud Weight Window {__version__}  |  depths are from the drill floor",
        "marks": _marks(pd.concat([base, spare])),
        "decision": _decision(plan, programme, base, switched, units),
        "sheet": _sheet(plan, base, spare, units),
        "well": _well(plan, units),
        "sections": {
            "Base programme": tables.detail_cells(base, units),
            "Contingency programme, judged in the high case": tables.detail_cells(spare, units),
        },
        "mud_steps": list(_mud_steps(plan, units)),
        "shoe_reasons": [each.text for each in shoe_reasons(plan.programme, units)],
        "hazards": _hazards(plan, units),
        "tornado": plan_views.tornado_view(plan, units),
        "draws_tornado": plan.at is not None,
        "direction": plan_views.direction_view(plan, units) if plan.at is not None or by_direction else None,
        "section": section_view(plan, shoes=list(base.dropna(subset="casing_in").shoe_md_m)),
        "map": _map(plan),
        "offsets": tables.offset_cells(plan, units),
        "assumptions": {
            "Rules of the plan": assumptions(plan.programme, units),
            "The chances": BASIS,
            "The prediction": [
                *(each.text for each in plan.ground.notes(units) if each.severity == "caution"),
                *notes.assumed_lines(plan),
                _LEFT_OUT,
            ],
            "Settings and edits": _settings(plan),
        },
    }


def _marks(sections: pd.DataFrame) -> str:
    used = {_RISERLESS: sections.riserless.any(), _UNDER_REAMED: sections.under_reamed.any()}
    return " ".join(text for text in used if used[text])


def _decision(plan: WellDesign, programme: View, base: pd.DataFrame, switched: pd.DataFrame, units: UnitSystem) -> View:
    """The `remarks` belong on the first page, the gravest first. The `further` ones fill what room is left."""
    basis, sidetrack = notes.basis_line(plan, units), plan.ground.sidetrack
    start = [sidetrack.summary(units)] if sidetrack else []
    hazards = (hazard_cells(each, units) for each in main_hazards(_ahead(plan), _MAIN_HAZARDS).itertuples())
    # The table says enough of its reservoirs for the decision, unless it has no room for them all.
    reservoirs = tables.reservoir_cells(plan, units)
    tabled = [each.text for each in reservoir_notes(plan, units) if len(reservoirs) - 1 <= _TABLED_RESERVOIRS]
    return {
        "basis": f"{basis[:1].upper()}{basis[1:]}. {_datum(plan, units)}",
        "start": [*start, *notes.user_lines(plan, units)],
        "base": tables.decision_cells(base, [each["high_case"] for each in programme["sections"]], units),
        "switched": tables.decision_cells(switched, None, units)[1:],
        "reservoirs": reservoirs[: _TABLED_RESERVOIRS + 1],
        "remarks": {
            "What fails": programme["failures"],
            "What is not shown": programme["not_shown"],
            "Warnings": [each for each in programme["warnings"] if each not in tabled],
            "While drilling": list(drilling_lines(plan, units)),
            "If the high case (P90 pore pressure) comes in": programme["contingency"],
            "Pressures to rate the equipment on": [*notes.highest_pressures(plan, units), *programme["wellhead"]],
        },
        "further": {
            "Changed reservoirs": tabled,
            "What the pressures rest on": [*evidence_lines(plan, units), *seismic_lines(plan, units)],
            "Main hazards": [
                f"{what.capitalize()} ({well}): {', '.join(filter(None, (place, unit)))}; {size}."
                for what, well, place, unit, size in hazards
            ],
            "Casing and top hole": programme["architecture"],
            "Watch": [
                notes.headline(plan, units),
                *(line for line in programme["watch"] if line not in start),
            ],
        },
        "limits": f"{_NOT_ASSESSED} {mud_type_line(plan, units)}",
    }


def _datum(plan: WellDesign, units: UnitSystem) -> str:
    datum, depth, profile = plan.well.datum, units.depth.text, plan.profile
    site = f"water depth {depth(datum.water_depth or 0)}" if datum.offshore else f"ground {depth(datum.ground or 0)}"
    return (
        f"Drill floor {depth(datum.kb)} above sea level, {site}. TD {depth(plan.well.path.td)} MD,"
        f" {depth(plan.well.path.tvd[-1])} TVD; inclination up to {profile.inclination_deg.max():.0f}°."
    )


def _sheet(plan: WellDesign, base: pd.DataFrame, spare: pd.DataFrame, units: UnitSystem) -> View:
    programmes = {"Base": base, "Contingency": spare} if len(spare) else {"Base": base}
    drawn = ["shoe_md_m", "top_md_m", "liner_top_md_m", "cased", "casing_in", "string"]
    profile = plan.ground.profile.filter(regex="_sg$|^(md_m|tvd_m|formation|lithology|user_curves)$")
    beds = profile.filter(regex="^(collapse|shmin|fracture).*_sg").rolling(_BED + 1, min_periods=1, center=True)
    worst = beds.min().assign(**beds.max().filter(like="collapse")).where(profile.notna())
    how = (
        "The markers are the offsets' records, carried to this well's matching depth and datum. Collapse, Sh and"
        f" leak-off are the worst of each {units.depth.text(_BED)}."
    )
    if len(spare):
        how += " The contingency mud is for the high case, in which the stresses too are higher than those drawn."
    return {
        "profile": columns(profile.assign(**worst)),
        "records": columns(plan.ground.result.records[["kind", "md_m", "weight_sg"]]),
        "events": columns(plan.events[["kind", "md_m", "base_md_m"]].dropna()),
        "casing": {name: each[drawn].to_dict("records") for name, each in programmes.items()},
        "tables": {name: tables.sheet_cells(each, units) for name, each in programmes.items()},
        "basis": [
            how,
            *(each.text for each in top_hole_collapse(plan, units)),
            *notes.user_lines(plan, units),
            mud_type_line(plan, units),
        ],
    }


def _well(plan: WellDesign, units: UnitSystem) -> View:
    path, crs = PathReport(plan.well, plan.kickoff_md), plan.study.block.crs
    headline = f"{path.headline(units.name)} Azimuths are from grid north."
    if not plan.well.surveyed:
        headline = "The well has no survey, so its path is inferred from wells.csv, and its course is not known."
    is_drawn = plan.well.surveyed and path.figures["reach_m"] >= 1
    return {
        "tops": tables.top_cells(plan, units),
        "crs": f"{parse_crs(crs).name} ({crs}), and latitude and longitude on its datum. {_datum(plan, units)}",
        "coordinates": tables.coordinate_cells(plan, path),
        "headline": f"{headline} Collision is not checked.",
        "turning_points": tables.path_cells(path, units) if is_drawn else [],
        "path": path.view() if is_drawn else None,
    }


def _mud_steps(plan: WellDesign, units: UnitSystem) -> Iterator[str]:
    for each in plan.programme.ahead:
        if len(each.mud_steps) > 1:
            steps = ", ".join(f"{mud_text(mud, units)} from {units.depth.text(md)}" for md, mud in each.mud_steps)
            yield f"In the {inches(each.shoe.hole)}-inch hole: {steps}."


def _ahead(plan: WellDesign) -> pd.DataFrame:
    """The hazards but those behind casing that is set."""
    return plan.hazards[~(plan.hazards.base_md_m < max((each.md for each in plan.ground.cased), default=0.0))]


def _hazards(plan: WellDesign, units: UnitSystem) -> View:
    ahead = _ahead(plan)
    listed = main_hazards(ahead, _LISTED_HAZARDS, each_unit_once=False).sort_index()
    rest = f" These are the gravest of {len(ahead)}; hazards.csv has all."
    return {
        "rows": [[*hazard_cells(each, units), each.remark] for each in listed.itertuples()],
        "note": (
            f"Heavy mud is {units.weight.text(HEAVY)} or more, or {units.weight.text(HEAVIER_THAN_USUAL)} over the"
            " offsets' blend. Only what the block's tables and calipers record can be listed, so an empty list is no"
            f" proof.{rest if len(listed) < len(ahead) else ''}"
        ),
    }


def _map(plan: WellDesign) -> View:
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
