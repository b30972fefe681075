"""The workbench's requests. `edits` are the unsaved ones that `workflows.workbench.drafts` describes."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import mww_plugin
from mww_plugin.common.errors import InputError
from mww_plugin.common.packing import pack
from mww_plugin.common.progress import Progress, part_of
from mww_plugin.common.units import unit_system
from mww_plugin.worker.context import Answer, Context

if TYPE_CHECKING:
    from mww_plugin.block.block import Block
    from mww_plugin.workflows.window.result import Result

Edits = dict[str, Any]


def block_map(context: Context, *, block: str, edits: Edits) -> Answer:
    """The block's wells and faults for the map, and the form of its settings."""
    context.progress(0.0, "Opening the block")
    from mww_plugin.workflows.workbench.block_map import block_view
    from mww_plugin.workflows.workbench.settings_form import settings_form

    opened = _edited(context, block, edits)
    return block_view(opened) | {"folder": block, "settings": settings_form(opened.settings)}


def contours(context: Context, *, block: str, edits: Edits, top: str, target: str, units: str) -> Answer:
    """The depth contours of one top."""
    from mww_plugin.workflows.workbench.block_map import contour_view

    return {"contours": contour_view(_edited(context, block, edits), top, target, unit_system(units))}


def site(context: Context, *, block: str, x: float | str, y: float | str, units: str, crs: str | None = None) -> Answer:
    """The datum and TD that the near wells suggest for a new well at this place."""
    from mww_plugin.workflows.tops.planned_well import position_in

    opened = context.open_block(block)
    found = mww_plugin.estimate_site(opened, *position_in(opened, x, y, crs))
    return {"datum": vars(found.datum), "td_tvdss": found.td_tvdss, "summary": found.summary(units)}


def try_path(context: Context, *, block: str, edits: Edits, well: str, plan: Edits, units: str) -> Answer:
    """The figures and the course of a well that is still being typed."""
    from mww_plugin.workflows.workbench.drafts import planned

    report = mww_plugin.describe_path(planned(_edited(context, block, {**edits, "wells": {}}), well, plan))
    return {"headline": report.headline(units), **report.view()}


def try_draft(context: Context, *, block: str, edits: Edits, well: str, new: bool = False) -> Answer:
    """Fails if the edits cannot be made, or if a `new` well's name is taken."""
    from mww_plugin.block.names import well_key
    from mww_plugin.workflows.workbench.drafts import drafted_wells

    opened = context.open_block(block)
    taken = [*opened.names, *(name for name in edits["wells"] if name != well)]
    if new and well_key(well) in map(well_key, taken):
        raise InputError(f"The block already has a well called {well}. Choose another name.")
    drafted = drafted_wells(opened, edits)[well]
    return {"unknown": drafted.unknown, "blocked": drafted.blocked}


def records(context: Context, *, block: str, steps: list[Edits], well: str, table: str) -> Answer:
    """A well's rows of one of the block's tables, with the unsaved steps made."""
    from mww_plugin.workflows.workbench.records import records_view

    return records_view(context.open_block(block), steps, well, table)


def save_edits(context: Context, *, block: str, edits: Edits, settings: dict[str, Any]) -> Answer:
    """Write every unsaved edit into the block's files, and name those that changed."""
    from mww_plugin.workflows.workbench import saving

    return {"files": saving.save_edits(Path(block), context.open_block(block), edits, settings)}


def preview(context: Context, *, units: str, **picks: Any) -> Answer:
    """The predicted window as the dock draws it. Nothing is written, and the CNN waits for its own tab."""
    from mww_plugin.workflows.workbench.preview import preview_view

    return pack(preview_view(_predict(context, context.progress, cnn=False, **picks), unit_system(units)))


def correlation(context: Context, *, units: str, well: str = "", **picks: Any) -> Answer:
    """The target, its offsets and any other `well`, with their logs and units."""
    from mww_plugin.workflows.window.correlation import panel_view

    try:
        result = _predict(context, context.progress, cnn=False, **picks)
    except InputError:
        result = None  # the preview says why, and the cure may be to pick tops here
    block = _edited(context, picks["block"], picks["edits"])
    return {"wells": pack(panel_view(block, picks["target"], well, result))}


def suggested_tops(context: Context, *, block: str, edits: Edits, well: str) -> Answer:
    """A well's tops from the shape of its logs."""
    found = mww_plugin.correlate(_edited(context, block, edits), well)
    tops = [{"top": vars(top), "key": top.key, "logged": top not in found.unlogged} for top in found.picks]
    return {"well": well, "tops": tops, "offsets": found.offsets}


def well_view(
    context: Context, *, block: str, edits: Edits, well: str, units: str, change: Edits | None = None, **picks: Any
) -> Answer:
    """A drilled well, or with no `well` the target, for its interpreter. A `change` is tried on it, and not kept."""
    from mww_plugin.workflows.workbench.drafts import curve_rows
    from mww_plugin.workflows.workbench.interpreting import interpreter_view, trial_view

    arguments = _edited(context, block, edits), well, picks, unit_system(units)
    view, saved = trial_view(*arguments, change) if change else interpreter_view(*arguments), context.open_block(block)
    return pack(view | {"saved_curves": curve_rows(saved[view["well"]]) if view["well"] in saved else []})


def read_curves(context: Context, *, block: str, edits: Edits, well: str, file: str) -> Answer:
    """The rows that a file like interpretations.csv has for this well, or for no well."""
    from mww_plugin.formats.tables.interpretation_table import read_curve_file

    return {"rows": read_curve_file(Path(file), _edited(context, block, edits)[well]).to_dict("records")}


def stability_map(context: Context, *, units: str, **picks: Any) -> Answer:
    """The CNN's class against depth and mud weight."""
    from mww_plugin.workflows.cnn.profile import stability_view

    return pack(stability_view(_predict(context, context.progress, **picks)))


def save_run(context: Context, *, out: str, units: str, **picks: Any) -> Answer:
    """Write the window that the dock shows as a result folder, with the unsaved edits in its run.json."""
    from mww_plugin.workflows.workbench.preview import EditedResult

    result = EditedResult.of(_predict(context, part_of(context.progress, 0, 0.3), **picks), picks["edits"])
    return {"folder": result.save(out, units=units, progress=part_of(context.progress, 0.3, 1))}


def hole_depth(context: Context, *, block: str, well: str) -> Answer:
    """How deep a well's own data reach, and its TD."""
    from mww_plugin.prediction.drilling.hole_so_far import measured_to

    opened = context.open_block(block)
    return {"md_m": measured_to(opened, well), "td_m": opened[well].path.td}


def export_window(context: Context, *, picks: dict[str, Any], **options: Any) -> Answer:
    """Export the window that the dock shows, with its unsaved edits."""
    units = picks.pop("units")
    result = _predict(context, part_of(context.progress, 0, 0.4), **picks)
    return vars(mww_plugin.export(result, units=units, progress=part_of(context.progress, 0.4, 1), **options))


def _edited(context: Context, block: str, edits: Edits) -> "Block":
    from mww_plugin.workflows.workbench.drafts import edited

    return edited(context.open_block(block), edits)


def _predict(context: Context, progress: Progress, *, block: str, edits: Edits, **options: Any) -> "Result":
    return mww_plugin.predict(_edited(context, block, edits), progress=progress, **options)


JOBS = (
    block_map,
    contours,
    site,
    try_path,
    try_draft,
    records,
    save_edits,
    preview,
    correlation,
    suggested_tops,
    stability_map,
    well_view,
    read_curves,
    export_window,
    save_run,
    hole_depth,
)
