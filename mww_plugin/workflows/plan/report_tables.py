"""The report's tables as text, each with its titles in the first row."""

from typing import Any

import numpy as np
import pandas as pd
import shapely

from mww_plugin.block.names import unit_key
from mww_plugin.block.top_edits import in_order
from mww_plugin.common.plan_units import mud_number, percent, volume_unit
from mww_plugin.common.units import Unit, UnitSystem
from mww_plugin.formats.coordinates import parse_crs, transform
from mww_plugin.planning.holes import inches
from mww_plugin.structure.prognosis import Expected, expected_tops
from mww_plugin.workflows.plan.design import WellDesign
from mww_plugin.workflows.tops.path_report import PathReport
from mww_plugin.workflows.tops.prognose import middle_of, structure_near
from mww_plugin.workflows.window.reservoir_notes import change_text

Cells = list[list[str]]

_NONE = "\N{EN DASH}"
_LISTED_OFFSETS, _STATIONS = 14, 9
_LEAST_WALLS = 0.74  # inches; a string's drift is at least this much under its size, as 4 3/4 is in 5 1/2


def labelled(plan: WellDesign, sections: pd.DataFrame, units: UnitSystem) -> pd.DataFrame:
    """A programme's table with its `hole`, `string` and `mud` in words. A dagger marks a hole that is under-reamed."""
    reamed = (sections.hole_in > sections.casing_in.shift() - _LEAST_WALLS) & ~sections.cased
    strings = [(inches(row.casing_in) or _NONE) + (" liner" if row.liner else "") for row in sections.itertuples()]
    if (sidetrack := plan.ground.sidetrack) and sidetrack.window and len(sections):
        last = len(sidetrack.shoes) - 1
        strings[last] = f"{inches(sections.casing_in[last])} window"
    muds = [
        _NONE.join(dict.fromkeys(mud_number(each, units) for each in (row.start_mud_weight_sg, row.mud_weight_sg)))
        + ("*" if row.riserless else "")
        for row in sections.itertuples()
    ]
    holes = [inches(size) + ("†" if wide else "") for size, wide in zip(sections.hole_in, reamed, strict=True)]
    known = sections.cased | sections.lightest_mud_sg.notna()
    return sections.assign(hole=holes, string=strings, mud=np.where(known, muds, "unknown"), under_reamed=reamed)


def decision_cells(sections: pd.DataFrame, high_case: list[str] | None, units: UnitSystem) -> Cells:
    """For the first page. The contingency is judged in the high case alone, so its verdict goes in that column."""
    depth, weight, volume = units.depth.label, units.weight.label, volume_unit(units)
    titles = ["Hole (in)", "Casing (in)", f"Shoe MD ({depth})", "Shoe in", f"Mud ({weight})", f"Leak-off ({weight})"]
    titles += [f"Kick tol. ({volume.label})", "Chance of kick", "Chance of losses", "Expected case", "High case"]
    table = [titles]
    for number, row in enumerate(sections.itertuples()):
        verdict = "set" if row.cased else "ok" if row.status == "ok" else "FAILS"
        table.append(
            [
                row.hole,
                row.string,
                _number(row.shoe_md_m, units.depth),
                row.shoe_formation or row.shoe_lithology,
                row.mud,
                _weight(_leak_off(row, sections), units),
                _number(np.nan if row.cased else row.kick_tolerance_m3, volume),
                *_chances(row, row.kick_chance, row.losses_chance),
                *((verdict, high_case[number]) if high_case else ("", verdict)),
            ]
        )
    return table


def sheet_cells(sections: pd.DataFrame, units: UnitSystem) -> Cells:
    """The few figures that stand beside the pressure plot."""
    depth = units.depth
    rows = [
        [row.hole, row.string, _number(row.shoe_md_m, depth), _number(row.shoe_tvd_m, depth), row.mud]
        for row in sections.itertuples()
    ]
    titles = ["Hole (in)", "Casing (in)", f"MD ({depth.label})", f"TVD ({depth.label})", f"Mud ({units.weight.label})"]
    return [titles, *rows]


def detail_cells(sections: pd.DataFrame, units: UnitSystem) -> Cells:
    """The sections that are still to be drilled, without any column that is empty."""
    depth, weight, volume = units.depth.label, units.weight.label, volume_unit(units)
    titles = ["Hole (in)", "Casing (in)", f"Interval MD ({depth})", f"Liner top ({depth})", "Rock at the shoe"]
    titles += [f"Mud ({weight})", f"Room for its last mud ({weight})", f"Strength of the shoe above ({weight})"]
    titles += [f"Kick tolerance / design ({volume.label})", f"Wellhead pressure ({units.pressure.label})"]
    table = [[*titles, "Enlarged hole", f"Riser margin ({weight})"]]
    for row in sections[~sections.cased].itertuples():
        room = f"{_weight(row.lightest_mud_sg, units)} to {_weight(row.heaviest_mud_sg, units)}"
        kick = f"{_number(row.kick_tolerance_m3, volume)} / {_number(row.design_kick_m3, volume)}"
        riser = "" if row.has_riser_margin is None else ", held" if row.has_riser_margin else ", not held"
        table.append(
            [
                row.hole,
                row.string,
                f"{_number(row.top_md_m, units.depth)} to {_number(row.shoe_md_m, units.depth)}",
                _number(row.liner_top_md_m, units.depth),
                ", ".join(filter(None, (row.shoe_lithology, "near a top" if row.shoe_near_a_top else ""))) or _NONE,
                row.mud,
                room if row.lightest_mud_sg <= row.heaviest_mud_sg + 1e-6 else "none",
                _weight(row.top_shoe_strength_sg, units),
                kick if row.can_shut_in else _NONE,
                _number(row.wellhead_pressure_mpa, units.pressure),
                *_chances(row, row.enlargement_chance),
                _weight(row.riser_margin_sg, units) + riser,
            ]
        )
    return _without_empty_columns(table)


def reservoir_cells(plan: WellDesign, units: UnitSystem) -> Cells:
    """Each depleted or raised reservoir that is still to be drilled."""
    table, weight, depth = plan.reservoirs, units.weight.label, units.depth
    changed = {each.name: each for each in plan.earth.reservoirs}
    rows = [
        [
            row.formation,
            f"{_number(row.top_md_m, depth)} to {_number(row.base_md_m, depth)}",
            _weight(row.pore_original_sg, units) + ("" if row.original_well else ", untested"),
            f"{_weight(row.pore_present_low_sg, units)} to {_weight(row.pore_present_high_sg, units)}"
            + (", as set" if row.set_by_user else ""),
            _weight(row.sticking_sg, units),
            f"It {change_text(changed[row.formation], units)}.",
        ]
        for row in table[table.base_md_m > plan.ground.bit].itertuples()
    ]
    pressures = (f"{name} ({weight})" for name in ("Original", "Present", "Sticking limit"))
    return [["Reservoir", f"MD ({depth.label})", *pressures, "Evidence"], *rows]


def top_cells(plan: WellDesign, units: UnitSystem) -> Cells:
    """The tops of the new hole's units. Beside one that has no uncertainty stands the other wells' prognosis of it."""
    well, profile, depth = plan.well, plan.profile, units.depth
    picks = [top for top in in_order(well.picks) if top.key]
    first = max((top.md for top in picks if top.md <= plan.kickoff_md), default=0.0)
    shown = [top for top in picks if first <= top.md <= well.path.td]
    prognosed = _prognosed(plan) if any(top.uncertainty is None for top in shown) else {}
    titles = [f"{name} ({depth.label})" for name in ("MD", "TVD", "TVDSS", "±", "The offsets' prognosis")]
    table = [["Top", *titles, f"Pore pressure ({units.weight.label})", f"High case ({units.weight.label})"]]
    for top in shown:
        base = next((each.md for each in picks if each.md > top.md), np.inf)
        inside, tvd = profile.md_m.between(top.md, base, "left"), float(well.path.tvd_at(top.md))
        other = prognosed.pop(top.key, None) if top.uncertainty is None else None
        table.append(
            [
                top.name,
                *(_number(each, depth) for each in (top.md, tvd, tvd - well.datum.kb)),
                _NONE if top.uncertainty is None else _number(top.uncertainty, depth),
                f"{_number(other.tvdss, depth)} ± {_number(other.uncertainty, depth)}" if other else _NONE,
                *(_weight(profile[name][inside].max(), units) for name in ("pore_sg", "pore_high_sg")),
            ]
        )
    return _without_empty_columns(table)


def _prognosed(plan: WellDesign) -> dict[str, Expected]:
    well = plan.well
    structure = structure_near(plan.study.block, shapely.Point(middle_of(well.path)), well.name)
    return {unit_key(top.name): top for top in reversed(expected_tops(structure, well.path, well.datum))}


def coordinate_cells(plan: WellDesign, path: PathReport) -> Cells:
    """The wellhead, any kick-off, and TD: on the block's grid, and in degrees on that grid's own datum."""
    crs, points = plan.study.block.crs, path.turning_points
    places = {"Wellhead": path.survey.iloc[0], "Kick-off": points.iloc[0], "TD": points.iloc[-1]}
    if not path.start:
        del places["Kick-off"]
    if not plan.well.surveyed:
        del places["TD"]
    east, north = np.array([(each.x, each.y) for each in places.values()]).T
    geodetic = parse_crs(crs).geodetic_crs
    longitude, latitude = transform(east, north, crs, geodetic.to_string() if geodetic else "EPSG:4326")
    rows = [
        [name, f"{x:,.1f}", f"{y:,.1f}", _degrees(up, "NS"), _degrees(across, "EW")]
        for name, x, y, across, up in zip(places, east, north, longitude, latitude, strict=True)
    ]
    return [["", "Easting (m)", "Northing (m)", "Latitude", "Longitude"], *rows]


def _degrees(angle: float, sides: str) -> str:
    minutes, seconds = divmod(round(abs(angle) * 3600, 2), 60)
    return f"{minutes // 60:.0f}°{minutes % 60:02.0f}'{seconds:05.2f}\" {sides[int(angle < 0)]}"


def path_cells(path: PathReport, units: UnitSystem) -> Cells:
    """The turning points, or a few stations of a surveyed path, with their place from the wellhead."""
    depth, head, stations = units.depth, path.survey.iloc[0], path.turning_points
    if len(stations) <= 2:
        new = path.survey[path.survey.md_m >= path.start]
        stations = new.iloc[np.unique(np.linspace(0, len(new) - 1, _STATIONS).astype(int))]
    rows = [
        [
            *(_number(each, depth) for each in (at.md_m, at.tvd_m, at.y - head.y, at.x - head.x)),
            f"{at.inclination_deg:.1f}°",
            f"{at.azimuth_deg:.1f}°" if at.inclination_deg >= 0.05 else _NONE,
        ]
        for at in stations.itertuples()
    ]
    return [[*(f"{name} ({depth.label})" for name in ("MD", "TVD", "North", "East")), "Inclination", "Azimuth"], *rows]


def offset_cells(plan: WellDesign, units: UnitSystem) -> Cells:
    """The offsets that weigh most, and why."""
    table = plan.chosen.table(units) if plan.chosen else pd.DataFrame()
    listed, rest = table[:_LISTED_OFFSETS], table[_LISTED_OFFSETS:]
    rows = [[row.well, percent(row.weight) if row.used else "not used", row.reason] for row in listed.itertuples()]
    if len(rest):
        rows.append([f"{len(rest):,} more", percent(rest.weight.sum()), "plan.xlsx lists them all"])
    return [["Well", "Weight", "Why"], *rows]


def _leak_off(row: Any, sections: pd.DataFrame) -> float:
    """A shoe that is set has the strength that the plan trusts it with. An open hole at TD has none."""
    if row.cased:
        return float(sections.top_shoe_strength_sg.get(row.Index + 1, np.nan))
    return float(row.expected_leak_off_sg) if np.isfinite(row.casing_in) else np.nan


def _chances(row: Any, *chances: float) -> list[str]:
    """Every curve meets at the seabed or ground, so the first hole's chances say nothing of this well."""
    shown = row.Index and not row.cased
    return [
        percent(each).replace("under ", "<").replace("over ", ">") if shown and np.isfinite(each) else _NONE
        for each in chances
    ]


def _weight(value: float, units: UnitSystem) -> str:
    return mud_number(value, units) if np.isfinite(value) else _NONE


def _number(value: float, unit: Unit) -> str:
    return f"{unit.convert(value):z,.{unit.decimals}f}" if np.isfinite(value) else _NONE


def _without_empty_columns(table: Cells) -> Cells:
    filled = [column for column in zip(*table, strict=True) if set(column[1:]) != {_NONE}]
    return [list(row) for row in zip(*filled, strict=True)]
