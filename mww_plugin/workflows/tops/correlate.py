"""A drilled well's tops from the shape of its logs and its neighbours'."""

import math
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, islice

from mww_plugin.block.block import Block
from mww_plugin.block.top_edits import LARGEST_UNCERTAINTY
from mww_plugin.block.tops import Top
from mww_plugin.block.well import Well
from mww_plugin.common.errors import InputError
from mww_plugin.common.memory_cache import Slot
from mww_plugin.common.units import unit_system
from mww_plugin.formats.folder.block_source import BlockSource, as_block
from mww_plugin.formats.job_files.tops_file import tops_lines
from mww_plugin.matching.alignment import LoggedOffset
from mww_plugin.matching.log_shape import LogShape, first_depths, log_shape
from mww_plugin.matching.top_picking import Boundary, pick_tops
from mww_plugin.workflows.tops.prognose import EstimatedTops, middle_of, prognose, wells_with_tops

_SHAPES: Slot[LogShape] = Slot("log shapes", size=200, portable=True)
_OFFSETS = 10  # more gave no better picks
FEW_OFFSETS = 3


@dataclass(frozen=True, eq=False)
class Correlation(EstimatedTops):
    """The suggested tops down to TD. `offsets` names the wells that they rest on.

    `unlogged` has the tops at which the well has no log, or no offset has. They follow the tops around them.
    """

    offsets: tuple[str, ...]
    unlogged: tuple[Top, ...]

    @property
    def warnings(self) -> list[str]:
        """What limits the trust in these tops."""
        notes = [f"Left out: {each}" for each in self.block.findings if each.severity == "error"]
        if len(self.offsets) < FEW_OFFSETS:
            notes.insert(0, f"With fewer than {FEW_OFFSETS} logged offsets, one odd well can mislead every top.")
        return notes

    def summary(self, units: str = "metric") -> str:
        """A table of the tops with their uncertainty, followed by the warnings."""
        remarks = ["no logs to compare" if top in self.unlogged else "" for top in self.picks]
        title = f"{self.well.name}: {len(self.picks)} tops from the logs of {', '.join(self.offsets)}."
        return "\n".join([title, *tops_lines(self.well, remarks, unit_system(units)), *self.warnings])


def correlate(block: BlockSource, well: str | Well) -> Correlation:
    """Suggest a drilled well's tops, by aligning its logs with those of the nearest wells that have logs and tops.

    The units are those of its prognosis. Its own tops play no part, so it may have none.
    """
    block = as_block(block)
    target = replace(block[well] if isinstance(well, str) else well, picks=())
    shape = log_shape(target)
    if not shape.logged.any():
        errors = "".join(f" {each}" for each in target.conditioned.findings if each.severity == "error")
        raise InputError(
            f"Well {target.name} has no gamma, sonic or density log to correlate.{errors}"
            " Add one, or use `mww prognose`, which needs none."
        )
    offsets = logged_offsets(block, target)
    if not offsets:
        raise InputError("No other well has both named tops and a gamma, sonic or density log. Pick one well first.")
    at_ground, groups, boundaries = prognosed_boundaries(block, target)
    picks, unlogged = list(at_ground), []
    for tops, picked in zip(groups, pick_tops(shape, offsets, boundaries) if groups else (), strict=True):
        if picked.depth <= shape.depth[-1]:
            md = round(target.path.md_at(picked.depth + target.datum.kb), 2)
            uncertainty = round(min(picked.uncertainty, LARGEST_UNCERTAINTY), 1)
            placed = [replace(top, md=md, uncertainty=uncertainty) for top in tops]
            picks += placed
            if not (picked.offsets and shape.is_logged_at(picked.depth)):
                unlogged += placed
    names = tuple(each.name for each in offsets)
    return Correlation(block, replace(target, picks=tuple(picks)), names, tuple(unlogged))


def prognosed_boundaries(block: Block, well: Well) -> tuple[list[Top], list[list[Top]], list[Boundary]]:
    """The prognosed tops at the seabed or ground; the others in groups that start together; and those as boundaries."""
    picks = prognose(block, well).picks
    at_ground = [top for top in picks if top.uncertainty == 0]
    groups = [list(tops) for _, tops in groupby(picks[len(at_ground) :], key=lambda top: top.md)]
    boundaries, seen = [], {top.key for top in at_ground}
    for tops in groups:
        # The offsets are asked only for their first entry into a unit.
        keys = tuple(top.key for top in tops if top.key not in seen)
        seen.update(keys)
        depth = float(well.path.tvd_at(tops[0].md)) - well.datum.kb
        boundaries.append(Boundary(keys, depth, tops[0].uncertainty or 0.0))
    return at_ground, groups, boundaries


def logged_offsets(block: Block, well: Well) -> list[LoggedOffset]:
    """The nearest other wells that have both logs and tops. No further well's logs are read."""
    spot = middle_of(well.path)
    logged = [each for each in wells_with_tops(block, well.name) if each.log_sources]
    distances = {each: math.dist(middle_of(each.path), spot) for each in logged}
    offsets = (
        LoggedOffset(each.name, shape_of(block, each), first_depths(each), distances[each])
        for each in sorted(distances, key=distances.__getitem__)
    )
    return list(islice((each for each in offsets if each.shape.logged.any()), _OFFSETS))


def shape_of(block: Block, well: Well) -> LogShape:
    """Kept with the block, since a well is the offset of several."""
    return block.cache.get(_SHAPES, well, partial(log_shape, well))
