"""A plan as the plain data that `plots` draws. It is metric, and can travel to QGIS as JSON."""

from dataclasses import replace
from typing import Any

import numpy as np

from mww_plugin.block.interpretations import UserCurves
from mww_plugin.common.plan_units import mud_number, percent, volume_unit
from mww_plugin.common.units import UnitSystem
from mww_plugin.formats.job_files.casing_file import casing_row
from mww_plugin.physics.arrays import Array
from mww_plugin.planning import direction
from mww_plugin.planning.holes import inches
from mww_plugin.planning.precedent import OffsetProgramme
from mww_plugin.planning.programme import Programme
from mww_plugin.planning.risk import BASIS
from mww_plugin.planning.verdict import equivalent_mud
from mww_plugin.workflows.plan import summary
from mww_plugin.workflows.plan.assumptions import mud_type_line
from mww_plugin.workflows.plan.design import WellDesign
from mww_plugin.workflows.plan.hazards import hazard_cells
from mww_plugin.workflows.plan.notes import notes_of
from mww_plugin.workflows.plan.tables import offset_programmes_table
from mww_plugin.workflows.window.views import columns

View = dict[str, Any]

_DRAWN = ["md_m", "formation", "lithology", "pore_sg", "pore_high_sg", "collapse_sg", "fracture_sg", "offset_mud_sg"]
_OF_THE_USER = ["user_curves", "pore_low_sg", "shmin_sg", *(f"{name}_machine_sg" for name in UserCurves._fields)]
_RISK_DEPTHS, _RISK_STEP, _DRAWN_OFFSETS = 400, 0.01, 6


def programme_view(plan: WellDesign, units: UnitSystem, md: float | None = None) -> View:
    """The window, both programmes and all that is said of them."""
    programme, well, contingency = plan.programme, plan.programme.well, plan.programme.contingency
    records = plan.ground.result.records  # kept with the prediction, however often the shoes move
    events = records[records.kind.isin(("kick", "loss", "losses"))]
    return {
        "well": plan.well.name,
        "ok": plan.ok,
        "grade": plan.grade,
        "verdict": summary.verdict_line(programme, units),
        "failures": summary.failure_lines(programme, units),
        "not_shown": list(summary.not_shown_lines(plan, units)),
        "contingency": list(summary.contingency_advice(plan, units)),
        "switched": list(summary.switched_lines(programme, units)),
        "wellhead": list(summary.wellhead_lines(plan, units)),
        **notes_of(plan, units),
        "cased_md_m": max((each.shoe.md for each in programme.verdicts if each.cased), default=0.0),
        "mud_type": mud_type_line(plan, units),
        "bit_md_m": plan.drilling.bit_md if plan.drilling else None,
        "profile": columns(plan.profile.filter([*_DRAWN, *_OF_THE_USER]))
        | {"lower_sg": well.lower, "upper_sg": well.upper},
        "strength_sg": well.strength,
        "mud_sg": programme.equivalent_mud,
        "burial_share": well.burial / well.tvd,
        "sections": [_section(plan, number, units) for number in range(len(programme.verdicts))],
        "contingency_mud_sg": equivalent_mud(contingency.verdicts) if contingency else None,
        "contingency_shoes": [each.shoe.md for each in contingency.verdicts[contingency.shared : -1]]
        if contingency
        else [],
        "offset_programmes": [_offset(each, well.md) for each in _by_weight(programme)[:_DRAWN_OFFSETS]],
        "architecture": list(summary.architecture_lines(programme, units)),
        "events": columns(events[["kind", "md_m", "weight_sg"]]),
    }


def _by_weight(programme: Programme) -> list[OffsetProgramme]:
    return sorted(programme.well.precedent.programmes, key=lambda each: -each.weight)


def _offset(offset: OffsetProgramme, md: Array) -> View:
    """Its shoes above the target's TD, and where its own hole ends if that is above it too."""
    *cased, last = offset.sections
    return {
        "well": offset.well,
        "weight": offset.weight,
        "shoes": [{"md_m": float(md[each.row]), "casing": inches(each.casing)} for each in cased if each.row >= 0],
        "td_md_m": float(md[last.row]),
    }


def _section(plan: WellDesign, number: int, units: UnitSystem) -> View:
    programme, verdict, sidetrack = plan.programme, plan.programme.verdicts[number], plan.ground.sidetrack
    section, well, shoe = verdict.section, verdict.section.well, verdict.shoe
    tolerance = section.tolerance(verdict.mud)
    return {
        "top_md_m": float(well.md[section.top]),
        "shoe_md_m": shoe.md,
        "given": casing_row(replace(shoe, mud=float(verdict.mud.max()), start_mud=float(verdict.mud[0]))),
        "hole": inches(shoe.hole),
        "casing": inches(verdict.casing),
        "liner_top_md_m": verdict.liner_top if np.isfinite(verdict.liner_top) else None,
        "start_mud": mud_number(verdict.mud[0], units),
        "mud_sg": float(verdict.mud.max()),
        "mud": mud_number(verdict.mud.max(), units),
        "open_top": section.open_top,
        "riserless": section.riserless,
        "kick": f"{volume_unit(units).convert(tolerance.volume):.1f}" if tolerance else "",
        "wellhead": f"{units.pressure.convert(section.wellhead_pressure):,.0f}" if tolerance else "",
        "enlarged": "" if verdict.cased else percent(plan.enlarged_share(verdict)),
        "cased": verdict.cased,
        "window": bool(sidetrack and sidetrack.window and number == len(sidetrack.shoes) - 1),
        "status": verdict.status(units),
        "high_case_status": verdict.high_case_status(units, covered=bool(programme.contingency)),
        "high_case": "" if verdict.cased else _high_case(programme, number, units),
        "failing": [[each.top, each.base] for each in verdict.failures if not verdict.cased],
    }


def _high_case(programme: Programme, number: int, units: UnitSystem) -> str:
    """What becomes of a section, in a word or two."""
    verdict, contingency = programme.verdicts[number], programme.contingency
    if contingency and number >= contingency.shared:
        return "switch" if number == contingency.shared else "replaced"
    if not verdict.high_failures:
        return "ok"
    mud = contingency.verdicts[number].mud.max() if contingency else verdict.high_case_mud
    return f"mud {mud_number(mud, units)}" if np.isfinite(mud) else "no mud"


def risk_view(plan: WellDesign, units: UnitSystem, md: float | None = None) -> View:
    """Each map has a row for each band of depth, with its worst metre, and a column for each weight."""
    profile, mud = plan.ground.profile, plan.programme.equivalent_mud
    heaviest = min(np.nanmax([*profile.upper_sg, *profile.lower_sg, *mud, 1.5]) + 0.2, 3.0)
    weights = np.arange(0.8, heaviest, _RISK_STEP)
    starts = np.arange(0, len(profile), -(-len(profile) // _RISK_DEPTHS))
    chances = plan.chances(weights[:, None])
    maps = {name: np.maximum.reduceat(chances[name], starts, axis=1).T for name in ("kick", "losses")}
    return {
        "well": plan.well.name,
        "md_m": profile.md_m.to_numpy(),
        "formation": profile.formation.to_numpy(),
        "mud_sg": mud,
        "shoes": [each.shoe.md for each in plan.programme.verdicts[:-1]],
        "band_m": float(starts[1]) if len(starts) > 1 else 1.0,
        "weights_sg": weights,
        "chances": {name: each.ravel() for name, each in maps.items()},
        "collapse_sg": profile.collapse_sg.to_numpy(),
        "enlargement_chance": plan.profile.enlargement_chance.to_numpy(),
        "basis": [*BASIS, mud_type_line(plan, units)],
    }


def direction_view(plan: WellDesign, units: UnitSystem, md: float | None = None) -> View:
    """Azimuths in the polar grids count from SH, whose own is None where it is not known."""
    row, model = plan.row_at(md), plan.ground.model
    at, mud = plan.profile.iloc[row], float(plan.programme.equivalent_mud[row])
    shmax_azimuth = float(model.rock.rows.setting("shmax_azimuth_deg")[row])
    return {
        **_place(plan, row, units),
        "mud_sg": mud,
        "pore_sg": at.pore_sg,
        "inclination_deg": at.inclination_deg,
        "from_shmax_deg": [float(each[row]) for each in model.azimuths or ()],
        "shmax_azimuth_deg": shmax_azimuth if np.isfinite(shmax_azimuth) else None,
        "inclinations": direction.INCLINATIONS,
        "azimuths": direction.AZIMUTHS,
        "polar": {name: grid.ravel() for name, grid in direction.polar(model, row).items()},
        "breakout": direction.breakout(model, row, mud),
        "polygon": direction.stress_polygon(model, row),
    }


def tornado_view(plan: WellDesign, units: UnitSystem, md: float | None = None) -> View:
    """Each input's swing of the bounds at one depth."""
    row = plan.row_at(md)
    at, inputs = plan.ground.profile.iloc[row], plan.tornado(md).to_dict("records")
    return {**_place(plan, row, units), "lower_sg": at.lower_sg, "upper_sg": at.upper_sg, "inputs": inputs}


def hazards_view(plan: WellDesign, units: UnitSystem, md: float | None = None) -> View:
    """Every hazard, in words."""
    return {"rows": [hazard_cells(each, units) for each in plan.hazards.itertuples()]}


def offsets_view(plan: WellDesign, units: UnitSystem, md: float | None = None) -> View:
    """The offsets' sections in words, under the titles `OFFSET_TITLES`."""
    depth, rows = units.depth.text, []
    for each in offset_programmes_table(plan).itertuples():
        about = ", ".join([percent(each.weight), *([f"{each.year:.0f}"] if np.isfinite(each.year) else [])])
        string = inches(each.casing_in) + (" liner" if each.liner else "")
        rows.append(
            [
                f"{each.well} ({about})",
                inches(each.hole_in),
                string or ("TD" if each.at_td else ""),
                depth(each.source_md_m),
                depth(each.md_m) if np.isfinite(each.md_m) else "below TD",
                each.formation,
                units.weight.text(each.mud_weight_sg) if np.isfinite(each.mud_weight_sg) else "",
            ]
        )
    return {"rows": rows}


def _place(plan: WellDesign, row: int, units: UnitSystem) -> View:
    at = plan.profile.iloc[row]
    place = f"{units.depth.text(at.md_m)} MD" + (f" in {at.formation}" if at.formation else "")
    return {"well": plan.well.name, "md_m": float(at.md_m), "place": place}


VIEWS = {"plan": programme_view, "risk": risk_view, "direction": direction_view, "tornado": tornado_view}
