"""What a calibration reports about each value."""

from dataclasses import dataclass
from typing import Literal

from mww_plugin.block.findings import Finding


@dataclass(frozen=True)
class Fitted:
    """`name` is the setting that pins the value, where there is one. `misfit` is a mean absolute one."""

    name: str
    value: float | str
    source: Literal["fitted", "pinned", "assumed"]
    evidence: str = ""
    misfit: float | None = None
    misfit_unit: str = ""
    formation: str = ""
    left_out: tuple[Finding, ...] = ()


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
