"""One offset laid onto a target, by tops and by depth."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import shapely

from mww_plugin.block.block import Fault
from mww_plugin.block.rows import DepthGrid
from mww_plugin.block.tops import Nesting
from mww_plugin.calibration import constants
from mww_plugin.matching.ties import Tie, stretch, tie_wells
from mww_plugin.physics.arrays import Array


@dataclass(frozen=True, eq=False)
class Match:
    """Each array has a value for each row of the target. A row of the offset is -1 where there is none."""

    target: DepthGrid
    offset: DepthGrid
    faults: Sequence[Fault] = ()

    @cached_property
    def ties(self) -> list[Tie]:
        return tie_wells(self.target.well, self.offset.well)

    @cached_property
    def shared_tops(self) -> int:
        return len(
            {unit.key for unit in self.target.well.column.units} & {unit.key for unit in self.offset.well.column.units}
        )

    @cached_property
    def by_tops(self) -> Array:
        """The offset's row at the same place in the same unit."""
        return np.where(self.quality > 0, self._stretched, -1)

    @cached_property
    def by_depth(self) -> Array:
        """The offset's row at the same depth below sea level."""
        return self.offset.down_by_depth.row_at(self.target.tvdss)

    @cached_property
    def by_burial(self) -> Array:
        """The offset's row at the same depth below the seabed or ground."""
        datum = self.offset.well.datum
        return self.offset.down_by_depth.row_at(self.target.burial + datum.mudline - datum.kb)

    @cached_property
    def quality(self) -> Array:
        """1 within the same unit, less where only a coarser unit or the ties around are shared, else 0."""
        likeness, row = _likeness(self.target.well.column.nesting, self.offset.well.column.nesting), self._stretched
        is_below = self.target.stratigraphic_depth >= self.ties[-1].target
        present = (row >= 0) & (self.stretch_factor > 0)
        return np.asarray(present * likeness[is_below.view(np.int8), self.target.interval, self.offset.interval[row]])

    @cached_property
    def stretch_factor(self) -> Array:
        """The offset's thickness over the target's between the ties around each row; 0 where it lacks the unit."""
        ours, theirs = self._tie_depths
        factors = np.ones(len(ours))
        factors[:-1] = (theirs[1:] - theirs[:-1]) / np.maximum(ours[1:] - ours[:-1], 1e-6)
        return factors[ours[1:].searchsorted(self.target.stratigraphic_depth, side="right")]

    @cached_property
    def distance(self) -> Array:
        """Across the map, between the two paths within the unit: platform wells share only their heads."""
        row = self._nearest
        return np.sqrt((self.target.x - self.offset.x[row]) ** 2 + (self.target.y - self.offset.y[row]) ** 2)

    @cached_property
    def extra_burial(self) -> Array:
        """How much deeper below its seabed or ground the target meets the same rock."""
        return self.target.burial - self.offset.burial[self._nearest]

    def sealing(self, *, unknown: float) -> Array:
        """From 0 to 1: that of the tightest fault between the wells, with this value for a fault that states none."""
        if not self.faults:
            return np.zeros(len(self.target))
        sealing = np.array([unknown if fault.sealing is None else fault.sealing for fault in self.faults])
        crossed, lengths = self._crossings
        return np.repeat((crossed * sealing).max(axis=1, initial=0.0), lengths)

    @property
    def faults_between(self) -> list[Fault]:
        return [self.faults[index] for index in np.flatnonzero(self._crossings[0].any(axis=0)).tolist()]

    def to_target(self, md: Array, *, by_tops: bool = True) -> Array:
        """The target's first row at the place of each measured depth of the offset, or -1."""
        if not by_tops:
            return self.target.down_by_depth.row_at(self.offset.tvdss[self.offset.index(md)])
        ours, theirs = self._tie_depths
        row = self.target.down_by_tops.row_at(stretch(self.offset.well.column.depth_at(md), theirs, ours))
        return np.where(self.quality[row] > 0, row, -1)

    @cached_property
    def _tie_depths(self) -> tuple[Array, Array]:
        ours, theirs, _ = zip(*self.ties, strict=True)
        return np.array(ours), np.array(theirs)

    @cached_property
    def _stretched(self) -> Array:
        return self.offset.down_by_tops.row_at(stretch(self.target.stratigraphic_depth, *self._tie_depths))

    @cached_property
    def _nearest(self) -> Array:
        return np.where(self._stretched >= 0, self._stretched, len(self.offset) - 1)

    @cached_property
    def _crossings(self) -> tuple[Array, Array]:
        """Which faults lie between the wells in each of the target's units, and how many rows that unit has."""
        start, end = self.target.unit_runs
        crossed = np.zeros((len(start), len(self.faults)), bool)
        if self.faults:
            ours = (start + end) // 2
            theirs = self._nearest[ours]
            ends = [self.target.x[ours], self.target.y[ours], self.offset.x[theirs], self.offset.y[theirs]]
            lines = shapely.linestrings(np.column_stack(ends).reshape(-1, 2, 2))
            line, fault = shapely.STRtree([fault.geometry for fault in self.faults]).query(lines, "intersects")
            crossed[line, fault] = True
        return crossed, end - start


@lru_cache(maxsize=256)  # wells that are planned near each other mostly have their tops in one order
def _likeness(ours: Nesting, theirs: Nesting) -> Array:
    """The quality of a match between each of our intervals and each of theirs: above the last tie, and below it."""
    alike = np.array([*ours.keys, ""])[:, None] == np.array([*theirs.keys, ""])  # the last is rock in no unit
    above = np.where(alike[ours.unit][:, theirs.unit], 1.0, constants.OTHER_SUBUNIT)
    alike[-1] = False  # rock in no unit ties nothing
    related = ours.inside.astype(float) @ alike[:-1, :-1] @ theirs.inside.T > 0
    # Below its last top, a target may stay in that unit for longer than the offset did, or pass into the next.
    return np.array([above, above * (related | alike.any(axis=1)[ours.unit, None])])
