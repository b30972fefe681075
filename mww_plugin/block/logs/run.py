"""One run of logs as its file recorded it. Nothing here is judged by its values: that is left to conditioning."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from mww_plugin.physics.arrays import Array

Level = Literal["drill floor", "ground", "sea level", ""]


@dataclass(frozen=True)
class DepthZero:
    """What a file says that its depths count from, and that level's height above the sea in metres."""

    level: Level = ""
    height: float | None = None


@dataclass(frozen=True)
class BadRow:
    """A line that was not read, no deeper than `md`. A `fatal` one shows that the file is damaged."""

    row: int
    md: float
    fault: str
    fatal: bool


@dataclass(frozen=True, eq=False)
class LogRun:
    """For each mnemonic, its unit and values. `md` is in metres, and `rows` are the samples' line numbers.

    `ending` has the remarks that bear only on how the file ends. `further` are the same file's other runs.
    """

    source: str
    md: Array
    curves: Mapping[str, tuple[str, Array]]
    rows: Array | None = None
    remarks: tuple[str, ...] = ()
    ending: tuple[str, ...] = ()
    bad_rows: tuple[BadRow, ...] = ()
    zero: DepthZero = DepthZero()
    further: tuple["LogRun", ...] = ()
    is_cut: bool = False
    conditioned: frozenset[str] = frozenset()  # the mnemonics that have been cleaned already

    def above(self, md: float) -> "LogRun":
        """What had been logged when the bit was at this depth. Conditioning passes over a run with nothing left."""
        depths = self.md.round(4)
        kept = depths <= md
        return replace(
            self,
            md=self.md[kept],
            curves={name: (unit, values[kept]) for name, (unit, values) in self.curves.items()},
            rows=None if self.rows is None else self.rows[kept],
            ending=() if (depths >= md).any() else self.ending,
            bad_rows=tuple(each for each in self.bad_rows if each.md <= md),
            further=tuple(each.above(md) for each in self.further),
            is_cut=True,
        )
