"""The requests for many wells."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import mww_plugin
from mww_plugin.common.progress import part_of
from mww_plugin.common.units import parse_depth, unit_system

if TYPE_CHECKING:
    from mww_plugin.worker.context import Answer, Context


def validate(context: "Context", *, block: str, out: str, units: str = "metric", **options: Any) -> "Answer":
    unit_system(units)  # refuse a misspelling before the long part
    result = mww_plugin.validate(context.open_block(block), progress=part_of(context.progress, 0, 0.8), **options)
    return _manifest(result.save(out, units=units, progress=part_of(context.progress, 0.8, 1)))


def batch(
    context: "Context",
    *,
    block: str,
    out: str,
    targets: list[str] | None = None,
    spots: list[dict[str, Any]] | None = None,
    units: str = "metric",
    mud: str | None = None,
    **options: Any,
) -> "Answer":
    """Each of `spots` has the fields of a `Spot`. With neither them nor `targets`, every well is predicted."""
    from mww_plugin.workflows.many.batch_targets import Spot
    from mww_plugin.workflows.window.predict import parse_mud

    report = mww_plugin.batch(
        context.open_block(block),
        out,
        targets=[*(targets or ()), *(Spot(**each) for each in spots or ())] or None,
        units=units,
        mud=mud and parse_mud(mud, unit_system(units)),
        progress=context.progress,
        **options,
    )
    return _manifest(report.folder) | {"failed": sum(each.status != "ok" for each in report.outcomes)}


def map_window(
    context: "Context",
    *,
    block: str,
    out: str,
    edits: dict[str, Any] | None = None,
    depth: str | None = None,
    reach: str | None = None,
    units: str = "metric",
    **options: Any,
) -> "Answer":
    """`edits` are the workbench's unsaved ones, such as drawn faults."""
    from mww_plugin.workflows.many.map_block import subsea_depth
    from mww_plugin.workflows.workbench.drafts import edited

    opened, system = context.open_block(block), unit_system(units)
    result = mww_plugin.map_block(
        edited(opened, edits) if edits else opened,
        depth=subsea_depth(depth, system),
        reach=parse_depth(reach, system),
        progress=part_of(context.progress, 0, 0.95),
        **options,
    )
    context.progress(0.95, "Saving")
    return _manifest(result.save(out, units=units, edits=edits))


def _manifest(folder: Path) -> "Answer":
    from mww_plugin.formats.results.folder import earlier_manifest

    return earlier_manifest(folder)


JOBS = (validate, batch, map_window)
