"""A block with the edits that the user has not saved.

`edits` has `faults`, a list of name, wkt and sealing, and `wells`, which maps a name to a draft. A draft has a `plan`
(the arguments of `plan_well`) if the well is new, and `steps` that change its tops in turn. Its `records` are the steps
that `records.py` describes. `curves` maps a name to all the rows of that well's own curves, and `curves_over` to the
rows that its file had when those were made.
"""

import json
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import shapely

from mww_plugin.block.block import Block, Fault
from mww_plugin.block.findings import FindingError
from mww_plugin.block.interpretations import is_of_curves
from mww_plugin.block.path import Datum
from mww_plugin.block.top_edits import with_tops_placed
from mww_plugin.block.tops import Top
from mww_plugin.block.well import Well
from mww_plugin.common.errors import InputError
from mww_plugin.common.memory_cache import Slot
from mww_plugin.formats.folder.welly_objects import edit_well
from mww_plugin.formats.maps.faults import parse_sealing
from mww_plugin.workflows.tops.edit_tops import add_top, move_top, paste_tops, remove_top, rename_top
from mww_plugin.workflows.tops.planned_well import plan_well
from mww_plugin.workflows.tops.prognose import horizons_of, prognose
from mww_plugin.workflows.workbench.records import with_records

Edits = Mapping[str, Any]
Rows = list[Mapping[str, Any]]


@dataclass(frozen=True)
class Drafted:
    """`unknown` has the names that the last step pasted in vain, and `blocked` says what it could not accept."""

    well: Well
    unknown: tuple[str, ...] = ()
    blocked: str = ""


_DRAFTS: Slot[Drafted] = Slot("drafts", size=200)
_CURVES: Slot[Well] = Slot("curves", size=200)


def edited(block: Block, edits: Edits) -> Block:
    """The same edits give the very same wells, since the calibration is kept by their identity."""
    result = _with_faults(with_records(block, edits.get("records", [])), edits.get("faults", []))
    for each in drafted_wells(block, edits).values():
        result = result.with_well(each.well)
    for name, rows in edits.get("curves", {}).items():
        if (over := edits.get("curves_over", {}).get(name)) is not None and name in block:
            rows = _merged(rows, over, curve_rows(block[name]))
        result = result.with_well(with_curves(result, name, rows))
    return result


def unsaved_edits(edits: Edits) -> dict[str, Any]:
    """Their entry in run.json, if there are any. A survey goes by its file's name: its folder can show a login."""
    shown = deepcopy(dict(edits))
    for draft in shown.get("wells", {}).values():
        if survey := (draft.get("plan") or {}).get("survey"):
            draft["plan"]["survey"] = Path(survey).name
    return {"unsaved_edits": shown} if any(shown.values()) else {}


def curve_rows(well: Well) -> Rows:
    """The rows of a well's own curves, without their empty cells."""
    rows = well.interpretations.drop(columns=["use", "row"]).to_dict("records")
    return [{key: cell for key, cell in row.items() if cell != "" and pd.notna(cell)} for row in rows]


def _merged(mine: Rows, before: Rows, now: Rows) -> Rows:
    """The user's rows, with what others have since added to the file or taken from it."""
    if now == before:
        return mine
    kept = [row for row in mine if row in now or row not in before]
    return [*kept, *(row for row in now if row not in before and row not in mine)]


def with_curves(block: Block, name: str, rows: Rows) -> Well:
    """The well with these as its own curves. Rows of its file that could not be read are never written over."""
    well = block[name]
    if unread := [each for each in well.doubts if is_of_curves(each)]:
        raise FindingError(unread[0])

    def changed() -> Well:
        table = pd.DataFrame(rows).drop(columns="at_md_m", errors="ignore")
        if table.empty:
            table = well.interpretations[:0]
        # An empty row of the dock's table names no well, so it is skipped, and the others keep their numbers.
        named = table.assign(well=pd.Series(well.name, table.dropna(how="all").index, object))
        edited = edit_well(well, interpretations=named)
        if "conditioned" in vars(well):  # its logs are as they were
            vars(edited)["conditioned"] = well.conditioned
        return edited

    return block.cache.get(_CURVES, (well, rows), changed)


def drafted_wells(block: Block, edits: Edits) -> dict[str, Drafted]:
    """Each well that has a draft, with its plan built and its steps applied."""
    block = with_records(block, edits.get("records", []))
    faulted = _with_faults(block, edits.get("faults", []))
    wells = {}
    for name, draft in edits.get("wells", {}).items():
        key = json.dumps([name, draft, edits.get("faults", []), _survey_time(draft)], sort_keys=True)
        wells[name] = block.cache.get(_DRAFTS, key, partial(_drafted, faulted, name, draft))
    return wells


def planned(block: Block, name: str, plan: Edits) -> Well:
    """The well of a draft's `plan`."""
    return plan_well(block, name, **{**plan, "datum": Datum(**plan["datum"]) if plan.get("datum") else None})


def _with_faults(block: Block, faults: list[Mapping[str, Any]]) -> Block:
    if not faults:
        return block
    return replace(block, faults=(*block.faults, *map(_fault, faults)))


def _fault(fault: Mapping[str, Any]) -> Fault:
    try:
        return Fault(fault["name"], shapely.make_valid(shapely.from_wkt(fault["wkt"])), parse_sealing(fault["sealing"]))
    except (InputError, shapely.errors.GEOSException) as error:
        raise InputError(f"Fault {fault['name']}: {error}") from None


def _survey_time(draft: Edits) -> int | None:
    survey = (draft.get("plan") or {}).get("survey")
    return Path(survey).stat().st_mtime_ns if survey and Path(survey).is_file() else None


def _drafted(block: Block, name: str, draft: Edits) -> Drafted:
    result = Drafted(planned(block, name, draft["plan"]) if draft.get("plan") else block[name])
    for step in draft.get("steps", ()):
        result = _stepped(block, result.well, step)
    return result


def _stepped(block: Block, well: Well, step: Edits) -> Drafted:
    if step["do"] == "prognose":
        return Drafted(prognose(block, well).well)
    if step["do"] == "paste":
        pasted = paste_tops(block, well, step["text"], reference=step["reference"], unit=step["unit"])
        return Drafted(pasted.well, pasted.unknown)
    if step["do"] == "add":
        return Drafted(
            add_top(block, well, step["name"], step["depth"], reference=step["reference"], level=step["level"])
        )
    if step["do"] == "accept":
        return _accepted(block, well, [Top(**each) for each in step["tops"]])
    # A well may enter one unit twice, so the name alone does not say which top is meant.
    entries = [index for index, top in enumerate(well.picks) if top.name == step["top"]]
    entries.sort(key=lambda index: well.picks[index].md)
    top = entries[step["entry"]] if step["entry"] < len(entries) else step["top"]
    if step["do"] == "rename":
        return Drafted(rename_top(well, top, step["name"]))
    if step["do"] == "remove":
        return Drafted(remove_top(well, top))
    depth, reference = step["depth"], step["reference"]
    if depth is None:  # only its uncertainty changes
        if not isinstance(top, int):
            raise InputError(f"Well {well.name} no longer has the top {top}. Discard its unsaved changes.")
        depth, reference = well.picks[top].md, "md"
    return Drafted(move_top(well, top, depth, reference=reference, uncertainty=step.get("uncertainty")))


def _accepted(block: Block, well: Well, tops: list[Top]) -> Drafted:
    placed, blocked = with_tops_placed(well, tops, [each.key for each in horizons_of(block, without=well.name)])
    crossings = "; ".join(f"{name} would pass {other.name}" for name, other in blocked.items())
    message = f"Not accepted: {crossings}. Move or delete the pick that is in the way." if blocked else ""
    if len(blocked) == len(tops):
        raise InputError(message)
    return Drafted(placed, blocked=message)
