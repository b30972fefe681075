"""What a well's own records say of the hole that is open: its shoe, its losses, and the mud that it holds."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from mww_plugin.calibration import constants
from mww_plugin.calibration.evidence import Evidence
from mww_plugin.calibration.pore.post_drill import PostDrill


@dataclass(frozen=True, eq=False)
class Drilling:
    """A well with its bit at `bit_md`, and its `own` analysis down to there. Depths are in metres, weights in sg."""

    bit_md: float
    own: PostDrill
    notes: tuple[str, ...]

    @cached_property
    def shoes(self) -> pd.DataFrame:
        """Its `tested_shoes`."""
        return tested_shoes(self.own.evidence)

    @property
    def open_from_md(self) -> float:
        """The last shoe. With none on record, the top hole is taken as cased once the bit has left it."""
        return float(self.shoes.md_m.iloc[-1]) if len(self.shoes) else min(self.own.rows.top_hole_md, self.bit_md)

    @property
    def caps(self) -> dict[str, float]:
        """By name, the weights at which the open hole has given way. They hold until casing is set."""
        leak_off = self.shoes.leak_off_sg.tail(1).dropna()
        losses = [test.sg for test in self.own.evidence.tests_of("loss") if test.md > self.open_from_md]
        found = {"the last shoe's leak-off": leak_off, "losses in the open hole": losses}
        return {name: float(min(weights)) for name, weights in found.items() if len(weights)}

    @cached_property
    def held_mud_sg(self) -> float | None:
        """The deepest weight on record, pills aside. None if there is none, or if it was left in the top hole.

        A rise at that very depth counts, since it may have just killed a flow.
        """
        rows, held = self.own.rows, self.own.evidence.mud_records
        if held.empty or held.md_m.iloc[-1] <= rows.top_hole_md < self.bit_md:
            return None
        last, records = held.iloc[-1], rows.well.mud
        possible = rows.sg(self.own.rock.overburden)[rows.index(last.md_m)]
        refused = ~records.use | records.row.isin(_excluded(self.own.evidence))
        there = records.mud_weight_sg[~refused & ((records.md_m - last.md_m).abs() <= 0.5)].to_numpy()
        # A sudden drop is doubted, but not the return from a pill.
        believed = min(last.mud_weight_sg, max([*there, *held.mud_weight_sg.iloc[-2:-1]]))
        return float(max(believed, there[-1]) if there[-1] <= possible else believed)


def tested_shoes(evidence: Evidence) -> pd.DataFrame:
    """md_m, hole_in, and the `leak_off_sg` and the FIT `held_sg` at each shoe, NaN if it was not tested.

    A shoe test with no casing on record marks a shoe too.
    """
    casing = evidence.rows.well.casing
    shoes = dict(zip(casing.md_m[casing.use], casing.hole_in[casing.use], strict=True))
    results: dict[tuple[float, bool], list[float]] = {}
    for test in evidence.tests_of("LOT", "XLOT", "FIT"):
        above = [shoe for shoe in shoes if -constants.TEST_ABOVE_SHOE <= test.md - shoe <= constants.TEST_BELOW_SHOE]
        shoe = min(above, key=lambda shoe: abs(test.md - shoe), default=test.md)
        shoes.setdefault(shoe, np.nan)
        results.setdefault((shoe, test.kind == "FIT"), []).append(test.sg)
    return pd.DataFrame(
        [
            (md, hole, min(results.get((md, False), [np.nan])), max(results.get((md, True), [np.nan])))
            for md, hole in sorted(shoes.items())
        ],
        columns=["md_m", "hole_in", "leak_off_sg", "held_sg"],
        dtype=float,
    )


def _excluded(own: Evidence) -> list[int | None]:
    """The rows of mud.csv that the user has ruled out."""
    return [each.row for each in own.left_out if each.file == "mud.csv" and "excluded" in each.message]
