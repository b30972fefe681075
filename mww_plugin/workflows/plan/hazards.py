"""Trouble that the offsets met, each at the target's matched depth, and shale that it cuts at a low angle."""

from collections.abc import Iterator
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from mww_plugin.block.rock import WASHOUT
from mww_plugin.calibration.events import LOSSES, stage_of
from mww_plugin.common.units import UnitSystem
from mww_plugin.physics.arrays import Array
from mww_plugin.planning.failures import interval_text
from mww_plugin.workflows.window.left_out import low_bedding_angle
from mww_plugin.workflows.window.records import event_name
from mww_plugin.workflows.window.result import Result

HEAVY, HEAVIER_THAN_USUAL = 1.5, 0.15  # sg
_ENLARGED_METRES, _SAME_EVENT = 20, 50.0
_SAME_TROUBLE = 200.0  # metres between reports
_BEDDING = "low angle to bedding"
# From the gravest down.
_GRADES = (
    ("kick",),
    ("losses", "ballooning", "connection gas"),
    ("cavings", "stuck pipe", "breakout", _BEDDING, "heavy mud", "pack-off", "enlarged hole", "induced fracture"),
    ("fill", "tight hole"),
)
_GRADE = {hazard: grade for grade, hazards in enumerate(_GRADES) for hazard in hazards}
_TEXTS = ("hazard", "well", "formation", "during", "remark")
_COLUMNS = [
    "hazard",
    "well",
    "md_m",
    "base_md_m",
    "formation",
    "weight_sg",
    "over_gauge_in",
    "source_md_m",
    "source_weight_sg",
    "angle_deg",
    "reports",
    "during",
    "remark",
]


def hazards_table(result: Result) -> pd.DataFrame:
    """By depth. Weights are as carried onto the target, and `md_m` is empty in rock that the target does not meet."""
    rows = result.earth.rock.rows
    found = (each for kind in (_tests, _events, _heavy_mud, _enlarged_hole, _bedding) for each in kind(result))
    table = pd.DataFrame(found, columns=_COLUMNS).astype(
        {each: object if each in _TEXTS else float for each in _COLUMNS}
    )
    table[["during", "remark"]] = table[["during", "remark"]].where(table.notna(), "")
    worst = table.md_m.fillna(0.0)
    table["formation"] = np.where(table.md_m.notna(), rows.formation[rows.index(worst)], "")
    return table.sort_values(["md_m", "well"], kind="stable", ignore_index=True)


def main_hazards(table: pd.DataFrame, count: int, *, each_unit_once: bool = True) -> pd.DataFrame:
    """Every kick first, then losses and gas, then the other kinds by turns, and tight hole last.

    Of one kind, the heaviest weight or else the longest interval leads. Trouble while casing ranks a grade lower.
    """
    by_weight = table.hazard.isin((*_GRADES[0], *_GRADES[1], "heavy mud"))
    size = np.where(by_weight, table.weight_sg, table.base_md_m - table.md_m)
    ranked = table.assign(size=size, grade=table.hazard.map(_GRADE) + (table.during != ""))
    ranked = ranked.sort_values(["grade", "size"], ascending=[True, False])
    if each_unit_once:
        ranked = ranked[(ranked.grade == 0) | ~ranked.duplicated(["hazard", "formation"])]
    order = {"not_met": ranked.md_m.isna(), "turn": ranked.groupby(["hazard", "grade"]).cumcount()}
    order["kind"] = ranked.hazard.map(list(_GRADE).index)
    return ranked.assign(**order).sort_values(["not_met", "grade", "turn", "kind"])[_COLUMNS].head(count)


def hazard_cells(hazard: Any, units: UnitSystem) -> list[str]:
    """One row of the table in words: what, in which well, where in the target, in which unit, and how much."""
    met, weight, theirs = np.isfinite(hazard.md_m), units.weight.text, units.depth.text(hazard.source_md_m)
    place = interval_text(hazard.md_m, hazard.base_md_m, units).split(" ", 1)[1] if met else "not met"
    if hazard.hazard == _BEDDING:
        size = f"down to {hazard.angle_deg:.0f} degrees, in shale"
    elif hazard.hazard == "enlarged hole":
        size = f"{hazard.over_gauge_in:.0f} in over gauge, from {theirs} there"
    elif np.isnan(hazard.source_weight_sg):
        size = f"at {theirs} there, on an unknown mud"
    else:
        here = f"{weight(hazard.weight_sg)} here; " if met else ""
        size = f"{here}{weight(hazard.source_weight_sg)} at {theirs} there"
    if hazard.during:
        size += f", during {hazard.during}"
    if hazard.reports > 1:
        size += f" ({hazard.reports:.0f} reports)"
    return [hazard.hazard, hazard.well, place, hazard.formation, size]


def _tests(result: Result) -> Iterator[dict[str, Any]]:
    records = result.records[result.records.table == "tests"]
    for record in records[records.kind.isin(("kick", "loss"))].to_dict("records"):
        yield record | {"hazard": "kick" if record["kind"] == "kick" else "losses", "base_md_m": record["md_m"]}


def _events(result: Result) -> Iterator[dict[str, Any]]:
    """One entry for each run of a well's events of one kind, since daily reports tell of one trouble many times.

    It has the weight that tells most: the lightest on which mud was lost, and else the heaviest.
    """
    events = result.events.sort_values("source_md_m", kind="stable")
    events["at_casing"] = events.operation.map(stage_of) == "casing"
    for (_, kind, at_casing, _), own in events.groupby(["well", "kind", "at_casing", events.md_m.isna()]):
        gaps = own.source_md_m - own.source_base_md_m.cummax().shift()
        for _, run in own.groupby((gaps > _SAME_TROUBLE).cumsum()):
            telling = run.sort_values("source_weight_sg", ascending=kind in LOSSES, kind="stable").iloc[0]
            yield telling.to_dict() | {
                "hazard": event_name(kind),
                "md_m": run.md_m.min(),
                "base_md_m": run.base_md_m.max(),
                "reports": len(run),
                "during": "casing or cementing" if at_casing else "",
            }


def _bedding(result: Result) -> Iterator[dict[str, Any]]:
    """The target's own hazard: one entry for each stretch of a unit's shale that it cuts at a low angle."""
    low = result.profile[low_bedding_angle(result.profile)].dropna(subset="bedding_angle_deg")
    starts = (low.formation != low.formation.shift()) | (low.md_m.diff() > _SAME_EVENT)
    for _, run in low.groupby(starts.cumsum()):
        place = {"md_m": run.md_m.min(), "base_md_m": run.md_m.max()}
        yield {"hazard": _BEDDING, "well": result.well.name, "angle_deg": run.bedding_angle_deg.min(), **place}


def _heavy_mud(result: Result) -> Iterator[dict[str, Any]]:
    """One entry for each run of a well's records that are heavy, or well above the other offsets' there."""
    mud, rows = result.records[result.records.kind == "mud"].dropna(subset="md_m"), result.earth.rock.rows
    usual, overburden = result.profile[["offset_mud_sg", "overburden_sg"]].to_numpy()[rows.index(mud.md_m)].T
    mud = mud.assign(weight_sg=np.minimum(mud.weight_sg, overburden))  # shallower rock could hold no more
    usual = np.where(mud.md_m >= rows.top_hole_md, usual, np.nan)  # near the surface, the datums alone differ by more
    heavy = (np.maximum(mud.weight_sg, mud.source_weight_sg) >= HEAVY) | (mud.weight_sg >= usual + HEAVIER_THAN_USUAL)
    for _, run in mud[heavy].groupby([mud.well[heavy], (~heavy).cumsum()[heavy]]):
        peak = run.loc[run.weight_sg.idxmax()]
        held = run[run.weight_sg >= peak.weight_sg - 0.05]
        yield peak.to_dict() | {"hazard": "heavy mud", "md_m": held.md_m.min(), "base_md_m": held.md_m.max()}


def _enlarged_hole(result: Result) -> Iterator[dict[str, Any]]:
    """From the wells whose logs say something of this rock."""
    if result.chosen is None:
        return
    ours, transfer = result.earth.rock.rows, result.chosen.transfer
    for match in compress(transfer.blend.matches, transfer.in_area[:, 0] == 1):
        rock = result.fitted[match.offset.well.name].rock
        wide = np.flatnonzero(rock["enlargement"] > WASHOUT)
        place: Array = match.to_target(rock.rows.md[wide], by_tops=result.method != "depth")
        wide, place = wide[place >= 0], place[place >= 0]
        breaks = np.flatnonzero(np.diff(wide) > _SAME_EVENT) + 1
        for theirs, matched in zip(np.split(wide, breaks), np.split(place, breaks), strict=True):
            if len(theirs) >= _ENLARGED_METRES:
                yield {
                    "hazard": "enlarged hole",
                    "well": rock.rows.well.name,
                    "md_m": ours.md[matched.min()],
                    "base_md_m": ours.md[matched.max()],
                    "over_gauge_in": float(np.median(rock["enlargement"][theirs])),
                    "source_md_m": rock.rows.md[theirs[0]],
                }
