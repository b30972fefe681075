"""What was suspect or dropped in the input, and where."""

import re
from dataclasses import dataclass
from typing import Literal

from mww_plugin.common.errors import InputError

# An error must be mended: it costs a well, a log or a curve, or stops the well as a target. Dropped data are left
# out. Suspect data are used.
Severity = Literal["error", "dropped", "suspect"]


@dataclass(frozen=True)
class Finding:
    """Findings with the same `subject` say the same thing of different places, and are folded where they are listed."""

    severity: Severity
    file: str
    row: int | None
    well: str
    message: str
    topic: str = ""

    @property
    def subject(self) -> str:
        """Its topic, or else its file and the start of its words without their numbers."""
        return self.topic or f"{self.file.partition('/')[0]} {re.sub(r'[-+0-9,.]', '', self.message)[:24]}"

    def __str__(self) -> str:
        place = [self.file, f"row {self.row}" if self.row else "", f"well {self.well}" if self.well else ""]
        return f"{', '.join(part for part in place if part)}: {self.message}"


class FindingError(InputError):
    """An error that has a place in the input."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding)
        self.finding = finding


def how_to_confirm(what: str) -> str:
    """The sentence that ends a finding which the user may overrule."""
    return f"If it is right, write {what} in the well's column confirmed in wells.csv."
