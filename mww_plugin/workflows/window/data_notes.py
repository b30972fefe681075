"""What `check` knows about the data that a result used, or should have used."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from mww_plugin.block.findings import Finding
from mww_plugin.common.notes import NoteSeverity, ResultNote
from mww_plugin.workflows.check import well_findings
from mww_plugin.workflows.window.window import Window

# Like errors, these lose data that may have moved the window.
_GRAVE = {
    *("unread file", "lost log", "false sonic", "casing", "stray top", "position", "datum"),
    *(f"no such well in {table}" for table in ("tests", "mud", "tops", "surveys", "events", "interpretations")),
}
_ROUTINE = {"spikes", "samples", "unused", "no sonic", "lone top", "set aside"}
_OF_THE_PLAN = ("wells.", "surveys.", "tops.", "velocities.")  # all that a prediction reads of its target
_NEAR = 30_000.0  # metres, within which a well that was left out would have been an offset
_MOST_UNFOLDED = 3


def data_notes(result: Window) -> Iterator[ResultNote]:
    """A few decisions on one topic each keep their own line, so that every well is named. The rest are folded."""
    notes = [ResultNote(severity, text, topic) for severity, text, topic in dict.fromkeys(_notes(result))]
    decisions = Counter(note.topic for note in notes if note.severity == "decision")
    for note in notes:
        is_rare = note.severity == "decision" and decisions[note.topic] <= _MOST_UNFOLDED
        yield replace(note, topic="") if is_rare else note


def _notes(result: Window) -> Iterator[tuple[NoteSeverity, str, str]]:
    block, target = result.study.block, result.well
    own = result.drilling.own.evidence if result.drilling else None
    read = {each.evidence.name: each.evidence for each in result.fitted.wells} | ({target.name: own} if own else {})
    blended = {each.name for each in result.chosen.used} if result.chosen else set()
    findings = list(block.findings)
    for evidence in read.values():
        findings += well_findings(block, evidence.rows.well, evidence)
    if target.name not in read:
        findings += well_findings(block, target, None)
        findings = [each for each in findings if each.well != target.name or each.file.lower().startswith(_OF_THE_PLAN)]
    reach = max([_NEAR, *(each.distance for each in result.chosen.used)]) if result.chosen else _NEAR
    listed = set(block.names)
    for finding in findings:
        severity: NoteSeverity
        if finding.severity == "error" and finding.well not in listed:
            place = block.left_out.get(finding.well)
            is_near = place is None or math.dist(place, (target.path.x[0], target.path.y[0])) <= reach
            is_missed = finding.well in block.left_out and is_near and finding.topic != "unused"
            yield "decision" if is_missed else "detail", f"Left out: {finding}", f"left out {is_missed}"
            continue
        if finding.well == target.name:
            severity = _severity(finding, is_own=True)
            yield severity, str(finding), f"own {finding.subject}"
        elif finding.well in listed and not block[finding.well].drilled:
            continue
        elif finding.well in blended or finding.well not in listed or finding.topic in ("position", "lost log"):
            yield _severity(finding), str(finding), finding.subject
        elif finding.well in read or finding.topic == "far well":
            severity = "decision" if finding.severity == "error" else "detail" if finding.well in read else "caution"
            yield severity, str(finding), finding.subject


def _severity(finding: Finding, *, is_own: bool = False) -> NoteSeverity:
    file = finding.file.lower()
    if finding.topic in _ROUTINE and not (is_own and finding.topic == "lone top"):
        return "detail"
    is_lost_test = file.startswith("tests.") and finding.severity == "dropped"
    is_own_top = is_own and file.startswith("tops.") and finding.topic != "lone top"
    if finding.severity == "error" or finding.topic in _GRAVE or is_lost_test or is_own_top:
        return "decision"
    return "detail" if finding.topic == "no survey" and not is_own else "caution"
