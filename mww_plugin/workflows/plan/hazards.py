"""Trouble that the offsets met, each at the target's matched depth."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from mww_plugin.block.rock import WASHOUT
from mww_plugin.common.units import UnitSystem
from mww_plugin.physics.arrays import Array
from mww_plugin.planning.failures import interval_text
from mww_plugin.workflows.window.result import Result

HEAVY, HEAVIER_THAN_USUAL = 1.5, 0.15  # sg
_ENLARGED_METRES, _SAME_EVENT = 20, 50.0
_SEVERITY = ("kick", "losses", "heavy mud", "enlarged hole")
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
]


def hazards_table(result: Result) -> pd.DataFrame:
    """By depth. Weights are as carried onto the target, and `md_m` is empty in rock that the target does not meet."""
    rows = result.earth.rock.rows
    table = pd.DataFrame([*_events(result), *_heavy_mud(result), *_enlarged_hole(result)], columns=_COLUMNS)
    table = table.astype(dict.fromkeys(set(_COLUMNS) - {"hazard", "well", "formation"}, float))
    worst = table.md_m.fillna(0.0)
    table["formation"] = np.where(table.md_m.notna(), rows.formation[rows.index(worst)], "")
    return table.sort_values(["md_m", "well"], kind="stable", ignore_index=True)


def main_hazards(table: pd.DataFrame, count: int, *, each_unit_once: bool = True) -> pd.DataFrame:
    """The gravest first: every kick and loss, and then by turns the heaviest mud and the longest washout."""
    size = np.where(table.hazard == "enlarged hole", table.base_md_m - table.md_m, table.weight_sg)
    ranked = table.assign(size=size, grade=table.hazard.map(_SEVERITY.index)).sort_values("size", ascending=False)
    ranked = ranked[(ranked.grade < 2) | ~(ranked.duplicated(["hazard", "formation"]) & each_unit_once)]
    turn = ranked.groupby("hazard").cumcount() + 100 * (ranked.grade >= 2) + 1000 * ranked.md_m.isna()
    return ranked.assign(turn=turn).sort_values(["turn", "grade"], kind="stable")[_COLUMNS].head(count)


def hazard_cells(hazard: Any, units: UnitSystem) -> list[str]:
    """One row of the table in words: what, in which well, where in the target, in which unit, and how much."""
    met, weight, theirs = np.isfinite(hazard.md_m), units.weight.text, units.depth.text(hazard.source_md_m)
    place = interval_text(hazard.md_m, hazard.base_md_m, units).split(" ", 1)[1] if met else "not met"
    if hazard.hazard == "enlarged hole":
        size = f"{hazard.over_gauge_in:.0f} in over gauge, from {theirs} there"
    else:
        here = f"{weight(hazard.weight_sg)} here; " if met else ""
        size = f"{here}{weight(hazard.source_weight_sg)} at {theirs} there"
    return [hazard.hazard, hazard.well, place, hazard.formation, size]


def _events(result: Result) -> Iterator[dict[str, Any]]:
    records = result.records
    for record in records[records.kind.isin(("kick", "loss"))].to_dict("records"):
        yield record | {"hazard": "kick" if record["kind"] == "kick" else "losses", "base_md_m": record["md_m"]}


def _heavy_mud(result: Result) -> Iterator[dict[str, Any]]:
    """One entry for each run of a well's records that are heavy, or well above the other offsets' there."""
    mud, rows = result.records[result.records.kind == "mud"].dropna(subset="md_m"), result.earth.rock.rows
    usual = result.profile.offset_mud_sg.to_numpy()[rows.index(mud.md_m)]
    usual = np.where(mud.md_m >= rows.top_hole_md, usual, np.nan)  # near the surface, the datums alone differ by more
    heavy = (np.maximum(mud.weight_sg, mud.source_weight_sg) >= HEAVY) | (mud.weight_sg >= usual + HEAVIER_THAN_USUAL)
    for _, run in mud[heavy].groupby([mud.well[heavy], (~heavy).cumsum()[heavy]]):
        peak = run.loc[run.weight_sg.idxmax()]
        held = run[run.weight_sg >= peak.weight_sg - 0.05]
        yield peak.to_dict() | {"hazard": "heavy mud", "md_m": held.md_m.min(), "base_md_m": held.md_m.max()}


def _enlarged_hole(result: Result) -> Iterator[dict[str, Any]]:
    ours = result.earth.rock.rows
    for match in result.chosen.blend.matches if result.chosen else ():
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
