"""What was suspect or dropped in the input, and where."""

from dataclasses import dataclass
from typing import Literal

from mww_plugin.common.errors import InputError

# An error makes its well unusable. Dropped data are left out. Suspect data are used.
Severity = Literal["error", "dropped", "suspect"]


@dataclass(frozen=True)
class Finding:
    severity: Severity
    file: str
    row: int | None
    well: str
    message: str

    def __str__(self) -> str:
        place = [self.file, f"row {self.row}" if self.row else "", f"well {self.well}" if self.well else ""]
        return f"{', '.join(part for part in place if part)}: {self.message}"


class FindingError(InputError):
    """An error that has a place in the input."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding)
        self.finding = finding
