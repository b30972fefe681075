"""The requests for imports."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import mww_plugin

if TYPE_CHECKING:
    from mww_plugin.worker.context import Answer, Context


def import_files(
    context: "Context", *, sources: list[str], into: str, dry_run: bool, conflicts: str, facts: dict[str, Any]
) -> "Answer":
    """The report, also of an import that stops, with the meanings that a column can be given."""
    from mww_plugin.block.logs.curves import CURVES
    from mww_plugin.formats.tables.headings import MEANINGS
    from mww_plugin.importing.report import ImportStoppedError

    try:
        report = mww_plugin.import_files(
            sources, into, dry_run=dry_run, conflicts=conflicts, progress=context.progress, **facts
        )
    except ImportStoppedError as error:
        report = error.report
    meanings = [*MEANINGS, *(kind.mnemonic for kind in CURVES.values())]
    return {**asdict(report), "summary": report.summary(), "outcome": report.outcome, "meanings": meanings}


JOBS = (import_files,)
