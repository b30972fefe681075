"""What `check` knows about the data that a result used, or should have used."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from mww_plugin.block.checks.twins import copied_logs
from mww_plugin.block.findings import Finding
from mww_plugin.common.memory_cache import Slot
from mww_plugin.common.notes import NoteSeverity, ResultNote
from mww_plugin.workflows.check import well_findings
from mww_plugin.workflows.window.window import Window

# Like errors, these lose data that may have moved the window.
_GRAVE = {
    *("unread file", "unread curve", "lost log", "copied log", "false sonic", "casing"),
    *("rows in feet", "stray top", "position", "datum"),
    *(f"no such well in {table}" for table in ("tests", "mud", "tops", "surveys", "events", "interpretations")),
}
_ROUTINE = {"spikes", "samples", "unused", "no sonic", "lone top", "set aside"}
_OF_THE_PLAN = (
    "wells.",
    "surveys.",
    "tops.",
    "velocities.",
    "interpretations.",
)  # all that a prediction reads of its target
_NEAR = 30_000.0  # metres, within which a well that was left out would have been an offset
_SLIGHT = 0.02  # of the weight, with which a record that is 0.5 sg off moves the result by 0.01 sg
_MOST_UNFOLDED, _MOST_NAMED = 3, 5
_COPIES: Slot[list[Finding]] = Slot("copied logs")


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
    wells = [evidence.rows.well for evidence in read.values()]
    findings = [*block.findings, *result.fitted.cache.get(_COPIES, wells, lambda: list(copied_logs(wells)))]
    for evidence in read.values():
        findings += well_findings(block, evidence.rows.well, evidence)
    if target.name not in read:
        findings += well_findings(block, target, None)
        findings = [each for each in findings if each.well != target.name or each.file.lower().startswith(_OF_THE_PLAN)]
    used, slight = result.chosen.used if result.chosen else [], _slight_offsets(result)
    weighty = {each.name: each.distance for each in used if each.name not in slight}
    reach, listed, passed = max([_NEAR, *weighty.values()]), set(block.names), dict[str, None]()

    def is_near(place: Sequence[float] | None) -> bool:
        return place is None or math.dist(place, (target.path.x[0], target.path.y[0])) <= reach

    for finding in findings:
        well = block[finding.well] if finding.well in listed else None
        severity = _severity(finding, is_own=finding.well == target.name)
        if well is None and finding.severity == "error":
            is_missed = finding.well in block.left_out and is_near(block.left_out[finding.well])
            is_missed &= finding.topic != "unused"
            yield "decision" if is_missed else "detail", f"Left out: {finding}", f"left out {is_missed}"
        elif finding.well == target.name:
            yield severity, str(finding), f"own {finding.subject}"
        elif (
            well is None
            or well.name in weighty
            or (finding.topic == "position" and well.drilled)
            or (finding.topic == "lost log" and is_near((well.path.x[0], well.path.y[0])))
        ):
            yield severity, str(finding), finding.subject
        elif well.name in slight:
            if severity != "detail":
                passed[well.name] = None
            yield "detail", str(finding), f"slight {finding.subject}"
        elif well.name in read:
            yield "decision" if finding.severity == "error" else "detail", str(finding), finding.subject
        elif finding.topic == "far well" and well.drilled:
            yield "caution", str(finding), finding.subject
    if passed:
        names = [each.name for each in used if each.name in passed]
        more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
        text = f"Offsets of next to no weight have faults in their data: {', '.join(names[:_MOST_NAMED])}{more}."
        yield "caution", f"{text} `mww check --all` lists them.", ""


def _slight_offsets(result: Window) -> set[str]:
    """The offsets that set no worst case, and would have next to no say at any depth even with a measurement there."""
    if not result.chosen:
        return set()
    transfer = result.chosen.transfer
    shares = transfer.nearness / np.maximum(transfer.nearness.sum(axis=0), 1e-300)
    slight = {well.evidence.name for well, share in zip(transfer.wells, shares, strict=True) if share.max() < _SLIGHT}
    slight -= {each.name for each in result.chosen.used if each.weight >= _SLIGHT}
    profile = result.profile
    return slight - set(profile.pore_worst_well[profile.pore_worst_sg > profile.pore_high_sg + 0.01])


def _severity(finding: Finding, *, is_own: bool = False) -> NoteSeverity:
    file = finding.file.lower()
    if finding.topic in _ROUTINE and not (is_own and finding.topic == "lone top"):
        return "detail"
    is_lost_test = file.startswith("tests.") and finding.severity == "dropped"
    is_own_top = is_own and file.startswith("tops.") and finding.topic != "lone top"
    if finding.severity == "error" or finding.topic in _GRAVE or is_lost_test or is_own_top:
        return "decision"
    return "detail" if finding.topic == "no survey" and not is_own else "caution"
