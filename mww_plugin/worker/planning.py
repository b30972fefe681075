"""The requests for well plans. In the workbench's, `casing` is the rows of a table like casing.csv."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mww_plugin.common.memory_cache import Slot
from mww_plugin.common.packing import pack
from mww_plugin.common.progress import part_of
from mww_plugin.common.units import unit_system
from mww_plugin.worker.context import Answer, Context
from mww_plugin.worker.workbench import _edited, _predict

if TYPE_CHECKING:
    from mww_plugin.workflows.plan.ground import Ground
    from mww_plugin.workflows.plan.result import Plan

Casing = list[dict[str, Any]] | None

_GROUND: "Slot[Ground]" = Slot("ground")
_PLAN: "Slot[Plan]" = Slot("plan")


def programme(
    context: Context, *, units: str, picture: str, reading: int, casing: Casing, at: float | None, **picks: Any
) -> Answer:
    """The prediction is kept until the picks or `reading` change, so that a moved shoe costs only its verdict."""
    from mww_plugin.workflows.plan.views import VIEWS, hazards_view, offsets_view

    cache, system = context.open_block(picks["block"]).cache, unit_system(units)
    ground = cache.get(_GROUND, (reading, picks), lambda: _ground(context, picks))
    result = cache.get(_PLAN, (reading, picks, casing), lambda: _planned(ground, casing))
    views = {**VIEWS, "hazards": hazards_view, "offsets": offsets_view}
    answer: Answer = pack({name: views[name](result, system, at) for name in {"plan", picture}})
    return answer | {"units": units}


def cross_section(
    context: Context,
    *,
    units: str,
    line: list[list[float]],
    reading: int,
    casing: Casing,
    at: float | None,
    **picks: Any,
) -> Answer:
    """Along `line`, or else the target's path. A target that is not drilled has its plan's shoes."""
    from mww_plugin.workflows.tops.section_view import section_view

    cache, shoes = context.open_block(picks["block"]).cache, None
    ground = cache.get(_GROUND, (reading, picks), lambda: _ground(context, picks))
    if casing or not ground.result.well.drilled:
        shoes = list(cache.get(_PLAN, (reading, picks, casing), lambda: _planned(ground, casing)).sections.shoe_md_m)
    return pack(section_view(ground.result, line or None, shoes, part_of(context.progress, 0.3, 1)))


def save_plan(
    context: Context, *, out: str, units: str, casing: Casing, at: float | None, title: dict[str, str], **picks: Any
) -> Answer:
    """Write the plan that the dock shows as a result folder, with the unsaved edits in its run.json."""
    from mww_plugin.workflows.plan.title_block import title_block

    result = replace(_planned(_ground(context, picks), casing, at), edits=picks["edits"], title=title_block(**title))
    return {"folder": result.save(out, units=units, progress=part_of(context.progress, 0.3, 1))}


def candidates(context: Context, *, block: str, edits: dict[str, Any], units: str, **options: Any) -> Answer:
    """Several wells' plans side by side."""
    from mww_plugin.workflows.many.compare import compare

    return pack(compare(_edited(context, block, edits), progress=context.progress, **options).view())


def casing_file(context: Context, *, block: str, edits: dict[str, Any], well: str, file: str) -> Answer:
    """A file's shoes, as rows for the dock's table."""
    from mww_plugin.formats.job_files.casing_file import casing_row, read_casing

    return {"casing": list(map(casing_row, read_casing(Path(file), _edited(context, block, edits)[well])))}


def _ground(context: Context, picks: dict[str, Any]) -> "Ground":
    from mww_plugin.workflows.plan.ground import ground_of

    return ground_of(_predict(context, part_of(context.progress, 0, 0.3), **picks))


def _planned(ground: "Ground", casing: Casing, at: float | None = None) -> "Plan":
    import pandas as pd

    from mww_plugin.formats.job_files.casing_file import read_casing
    from mww_plugin.workflows.plan.plan import plan_on

    return plan_on(ground, read_casing(pd.DataFrame(casing), ground.result.well) if casing else None, at=at)


JOBS = (programme, cross_section, save_plan, candidates, casing_file)
