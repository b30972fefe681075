"""What a reader of a result must be told, and how much it matters."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

# A `decision` note could change the mud or the casing, so it is on the terminal, in the dock and on the report's first
# page. A `caution` limits the trust in some part of the result. A `detail` records how the result was made.
NoteSeverity = Literal["decision", "caution", "detail"]
SEVERITIES: tuple[NoteSeverity, ...] = ("decision", "caution", "detail")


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


def _others(count: int) -> str:
    return "is 1 more" if count == 1 else f"are {count:,} more"
