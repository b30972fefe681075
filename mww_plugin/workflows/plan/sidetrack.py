"""The casing that a sidetrack takes over from its parent, and where it leaves that casing."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd

from mww_plugin.block.shoe import Shoe
from mww_plugin.block.sidetrack import kickoff_of
from mww_plugin.block.well import Well
from mww_plugin.calibration.evidence import Evidence
from mww_plugin.common.notes import ResultNote
from mww_plugin.common.units import UnitSystem
from mww_plugin.physics.arrays import first_known
from mww_plugin.planning.conditions import Conditions
from mww_plugin.planning.holes import SAME_SIZE, usual_size
from mww_plugin.prediction.drilling.open_hole import tested_shoes
from mww_plugin.prediction.study import Study
from mww_plugin.workflows.plan.precedent import strings_of
from mww_plugin.workflows.window.window import Window

_UNDER_A_SHOE = 100.0  # metres; a kick-off this close under a shoe is made there, once any deeper string is pulled


@dataclass(frozen=True)
class Sidetrack:
    """It leaves `parent` at `kickoff_md`, which is `inferred` from the two paths if wells.csv does not give it.

    `shoes` are those above, each with the parent's mud and shoe test. The last is the milled `window`, if there is one.
    `pulled` are the shoes of the parent's strings that would stand in the way, unless they are liners hung below.
    """

    parent: str
    kickoff_md: float
    inferred: bool
    shoes: tuple[Shoe, ...]
    window: bool
    pulled: tuple[float, ...]

    def summary(self, units: UnitSystem) -> str:
        """Where and how the new hole starts."""
        depth, last = units.depth.text, self.shoes[-1]
        way = "through a window in its casing" if self.window else f"in open hole below its shoe at {depth(last.md)}"
        pulled = " and ".join(map(depth, self.pulled))
        return (
            f"Sidetrack of {self.parent} from {depth(self.kickoff_md)}, {way}. Only the new hole is planned."
            + (f" Its casing to {pulled} must be cut and pulled, if it reaches above the kick-off." if pulled else "")
            + " Test the casing and the shoe again, since their wear and age are not assessed."
        )


def sidetrack_of(result: Window, well: Conditions) -> Sidetrack | None:
    """None for a well from the surface, and for one whose kick-off or whose parent's casing is not known."""
    tie_on, kickoff, block = result.well.tie_on, result.kickoff_md, result.study.block
    if not (tie_on and kickoff):
        return None
    parent = block[tie_on.well]
    # A planned parent has no casing yet, so its programme stands in.
    listed = replace(parent, casing=parent.set_aside.get("casing", parent.casing))
    strings = strings_of(listed, [each for each in block.wells if each.name != result.well.name])
    if strings is None:
        return None
    strings = strings[~strings.string.str.contains("open", case=False) & (strings.md_m > well.md[0] + 1)]
    strings = strings[strings.md_m.diff(-1).fillna(-np.inf) < -1]  # one of two strings that end together
    above, below = strings[strings.md_m < kickoff + 1], strings[strings.md_m >= kickoff + 1]
    open_hole = {"auto": _UNDER_A_SHOE, "window": 1.0, "open_hole": math.inf}[well.rules.sidetrack_start]
    window = bool(len(below)) and not kickoff - above.md_m.max() <= open_hole
    kept = pd.concat([above, below[:1].assign(md_m=kickoff)]) if window else above
    if kept.empty:
        return None
    pulled = below[int(window) :]
    pulled = pulled[~pulled.string.str.contains("liner", case=False)]
    shoes = tuple(
        _as_drilled(with_logged_holes(kept, _bit_sizes(result.study, parent)), result.study.evidence(parent), well)
    )
    return Sidetrack(parent.name, kickoff, not tie_on.md, shoes, window, tuple(pulled.md_m))


def _bit_sizes(study: Study, bore: Well) -> pd.Series:
    """In inches, by measured depth. Above its own kick-off, a bore has those of the one that it left."""
    evidence, tie_on = study.evidence(bore), bore.tie_on
    own = pd.Series(evidence.rock["bit"], evidence.rows.md)
    if not (tie_on and tie_on.well in study.block):
        return own
    parent = study.block[tie_on.well]
    shared = study.evidence(parent)
    return own.fillna(pd.Series(shared.rock["bit"], shared.rows.md).loc[: kickoff_of(bore, parent)])


def with_logged_holes(shoes: pd.DataFrame, bit: pd.Series) -> pd.DataFrame:
    """The logs give a `hole_in` that casing.csv lacks. A size under that of a deeper hole was a pilot hole's."""
    sizes = []
    for top, base in pairwise([0.0, *shoes.md_m]):
        logged, deeper = bit.loc[top:base], np.fmax(bit.loc[base:].max(), shoes.hole_in[shoes.md_m > base].max())
        size = usual_size(logged.median()) if logged.notna().mean() > 0.5 else math.nan
        sizes.append(math.nan if size + SAME_SIZE < deeper else size)
    return shoes.assign(hole_in=first_known(shoes.hole_in.to_numpy(), np.array(sizes)))


def _as_drilled(strings: pd.DataFrame, parent: Evidence, well: Conditions) -> Iterator[Shoe]:
    """A shoe is as strong as its leak-off, or as a FIT that it held."""
    tests, mud = tested_shoes(parent), parent.mud_records
    for top, string in zip([0.0, *strings.md_m], strings.itertuples(), strict=False):
        test = tests[tests.md_m == string.md_m]
        held = np.maximum(test.held_sg.max(), well.strength[well.row_at(string.md_m)])
        yield Shoe(
            string.md_m,
            string.hole_in,
            string.casing_in,
            mud=float(mud.mud_weight_sg[(mud.md_m > top) & (mud.md_m < string.md_m)].max()),
            leak_off=float(first_known(test.leak_off_sg.min(), held)),
            liner="liner" in string.string.lower(),
        )


def sidetrack_notes(result: Window, sidetrack: Sidetrack | None, units: UnitSystem) -> list[ResultNote]:
    """How a sidetrack starts and what had to be assumed of that, or why it is planned from the surface."""
    tie_on, notes = result.well.tie_on, []
    if sidetrack:
        if sidetrack.inferred:
            notes.append(
                f"The kick-off at {units.depth.text(sidetrack.kickoff_md)} is read from the two surveys. Give"
                " kickoff_md_m in wells.csv, since an error can put it in another casing."
            )
    elif tie_on and tie_on.well in result.study.block and result.study.settings.block.sidetrack_start != "surface":
        lacking = f"{tie_on.well}'s shoes to casing.csv" if result.kickoff_md else "its kickoff_md_m to wells.csv"
        notes.append(f"This sidetrack of {tie_on.well} is planned from the surface. Add {lacking}.")
    start = [ResultNote("caution", sidetrack.summary(units))] if sidetrack else []
    if tie_on and tie_on.well not in result.study.block:
        text = (
            f"Its parent {tie_on.well} is not in the block, so the whole well is planned from the surface. If it is a"
            " sidetrack, add that well's path and casing."
        )
        start.append(ResultNote("caution", text))
    return start + [ResultNote("decision", text) for text in notes]
