"""The requests for exports."""

from typing import TYPE_CHECKING, Any

import mww_plugin
from mww_plugin.common.progress import part_of
from mww_plugin.worker.workbench import _predict

if TYPE_CHECKING:
    from mww_plugin.worker.context import Answer, Context


def export(context: "Context", *, result: str, **options: Any) -> "Answer":
    return vars(mww_plugin.export(result, progress=context.progress, **options))


def export_window(context: "Context", *, picks: dict[str, Any], **options: Any) -> "Answer":
    """The window that the dock shows, with its unsaved edits."""
    units = picks.pop("units")
    result = _predict(context, part_of(context.progress, 0, 0.4), **picks)
    return vars(mww_plugin.export(result, units=units, progress=part_of(context.progress, 0.4, 1), **options))


JOBS = (export, export_window)
