"""What a reader of a result must be told, and how much it matters."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

# A `decision` note could change the mud or the casing, so it is on the terminal, in the dock and on the report's first
# page. A `caution` limits the trust in some part of the result. A `detail` records how the result was made.
NoteSeverity = Literal["decision", "caution", "detail"]
SEVERITIES: tuple[NoteSeverity, ...] = ("decision", "caution", "detail")
# Each one's label, and the most that are shown, so that the result stays on one screen.
_SHOWN = {"caution": ("Caution", 5), "decision": ("IMPORTANT", 10)}
_NEXT_SENTENCE = re.compile(r"(?<=\.) (?=[A-Z])")


@dataclass(frozen=True)
class ResultNote:
    """Notes with the same `topic` say the same thing of different places, and are folded into one."""

    severity: NoteSeverity
    text: str
    topic: str = ""

    def __str__(self) -> str:
        return self.text


def folded(notes: Iterable[ResultNote]) -> list[ResultNote]:
    """The gravest first. Of each topic only the first note stays, with the number of the others."""
    groups: dict[str, list[ResultNote]] = {}
    for note in sorted(dict.fromkeys(notes), key=lambda note: SEVERITIES.index(note.severity)):
        groups.setdefault(note.topic or note.text, []).append(note)
    return [
        ResultNote(first.severity, f"{first.text} There {_others(len(rest))} like it.", first.topic) if rest else first
        for first, *rest in groups.values()
    ]


def lines_to_show(answer: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """A job's answer as the terminal and Processing's log show it, each line with its severity or with "".

    The summary and the three heaviest offsets come first, and then each caution's first sentence. The decision notes
    are whole, and last, where the eye stops. A job with no `notes` has few warnings, which are shown whole.
    """
    summary, notes = answer.get("summary", []), answer.get("notes")
    yield from (("", line) for line in summary)
    if offsets := answer.get("offsets", [])[:3]:
        yield "", "The offsets with the most weight:"
    for each in offsets:
        yield "", f"  {each['weight']:4.0%}  {each['well']}: {each['reason']}"
    if notes is None:
        yield from (("caution", text) for text in answer.get("warnings", ()) if text not in summary)
        return
    for severity, (label, most) in _SHOWN.items():
        texts = [note["text"] for note in notes if note["severity"] == severity]
        for text in texts[:most]:
            yield severity, f"{label}: {_NEXT_SENTENCE.split(text)[0] if severity == 'caution' else text}"
        if len(texts) > most:
            yield severity, f"{label}: There {_others(len(texts) - most)}."
    if notes:
        yield "", "run.json has every warning and assumption in full."


def _others(count: int) -> str:
    return "is 1 more" if count == 1 else f"are {count:,} more"
