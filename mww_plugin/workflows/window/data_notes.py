"""What `check` knows about the data that a result used, or should have used."""

from collections.abc import Iterator

from mww_plugin.common.notes import ResultNote
from mww_plugin.workflows.window.window import Window


def data_notes(result: Window) -> Iterator[ResultNote]:
    for problem in result.problems:
        yield ResultNote("decision", f"Left out: {problem}")
    for each in result.study.findings_on([result.well]):
        if each.file.lower().startswith("tops.") and each.severity == "suspect":
            yield ResultNote("decision", str(each))
    names = {well.evidence.name for well in result.fitted.wells}
    dropped = [each for each in result.study.block.findings if each.severity == "dropped" and each.well in (*names, "")]
    if dropped:
        yield ResultNote(
            "caution",
            f"{len(dropped)} of the offsets' rows or files could not be read;"
            f" `mww check` lists them. The first: {dropped[0]}",
        )
