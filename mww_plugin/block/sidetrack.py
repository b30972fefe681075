"""What a sidetrack shares with the bore that it leaves."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mww_plugin.block.path import WellPath
from mww_plugin.block.top_edits import THINNEST_UNIT, in_order
from mww_plugin.block.tops import Top
from mww_plugin.block.well import Well

# In metres. Two surveys of one hole drift apart a little, so a parting is a quick rise over the gap just above it.
_APART, _DRIFT, _JUST_ABOVE, _PARTING_ERROR = 15.0, 0.5, 300.0, 30.0


def parting_depth(parent: WellPath, path: WellPath) -> float:
    """The measured depth at which a path leaves its parent's, to some tens of metres."""
    md = path.md[path.md <= parent.td]
    ours, theirs = ([np.interp(md, each.md, axis) for axis in (each.x, each.y, each.tvd)] for each in (path, parent))
    gap = np.linalg.norm(np.subtract(ours, theirs), axis=0)
    if gap.max() <= _APART:
        return float(md[-1])
    apart = md[np.argmax(gap > _APART)]
    above = (md <= apart) & (md >= apart - _JUST_ABOVE)
    return float(md[above & (gap <= gap[above].min() + _DRIFT)][-1])


def kickoff_of(well: Well, parent: Well) -> float:
    """The given kick-off, or else where the two surveys part. It is 0 if neither shows one in the hole."""
    md = well.tie_on.md if well.tie_on else 0.0
    if not md and well.surveyed and not parent.depth_uncertainty_m:
        md = parting_depth(parent.path, well.path)
        # Nobody mills a window just above a shoe that could be drilled out.
        md = max([md, *(shoe + 1 for shoe in parent.casing.md_m if md <= shoe < md + _PARTING_ERROR)])
    return md if well.datum.mudline < md < well.path.td - _PARTING_ERROR else 0.0


def tops_below(parent: Well, kickoff: float, prognosed: Sequence[Top]) -> tuple[Top, ...]:
    """The parent's tops down to the kick-off, and then the prognosed tops of the units that it had not met by then."""
    met = [top for top in in_order(parent.picks) if top.md <= kickoff]
    shared = [replace(top, row=None, base_md=top.base_md if (top.base_md or 0) <= kickoff else None) for top in met]
    passed, ahead = {top.key for top in met}, {top.key for top in parent.picks if top.md > kickoff}
    new = [
        replace(top, md=max(top.md, kickoff + THINNEST_UNIT))
        for top in prognosed
        if top.key not in passed and (top.md > kickoff or top.key in ahead)
    ]
    return (*shared, *new)
