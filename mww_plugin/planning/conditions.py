"""What a plan is judged against: the window along the well, and the rules."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np

from mww_plugin.block.path import Datum
from mww_plugin.block.settings import Parameters, Settings
from mww_plugin.calibration import constants
from mww_plugin.physics.arrays import Array
from mww_plugin.physics.overburden import SEA_WATER
from mww_plugin.planning.holes import SERIES, Hole, HoleSeries, hole_of
from mww_plugin.planning.precedent import Precedent

_IN_THE_HOLE = 0.01  # metres of burial; at the mudline itself no fluid's density matters


class RequiredShoe(NamedTuple):
    """The settings ask for a shoe between these rows. `place` words that, as in "above the Hugin Fm."."""

    first: int
    last: int
    place: str


@dataclass(frozen=True, eq=False, kw_only=True)
class Conditions:
    """One value for each metre from the seabed or ground. Weights are in sg from the drill floor.

    `lower` and `upper` are NaN where the window is unknown. `strength` is what an untested shoe is trusted with,
    `leak_off` what the rock below it is expected to take, `practice` the weight that the offsets suggest, and
    `seat_quality` how good a place each row is for a shoe. `worst` is the worst case of pore pressure, and `strongest`
    the high case of the leak-off. `held` is the mud in the hole, at the rows ahead where nothing allows a cut, or else
    0. `unsupported` rows lie beyond what the offsets can show of their pore pressure. The settings overrule the
    offsets' `precedent` for the well's architecture. With `fitted_collapse`, the wall's strength was fitted to the
    static mud of hole that was also tripped through, so it already allows for swab. `lost_at` is the lightest
    weight on which a near offset lost mud in each row's unit, or infinite.
    """

    datum: Datum
    settings: Settings
    td: float
    md: Array
    tvd: Array
    pore: Array
    lower: Array
    upper: Array
    lower_limit: Array
    upper_limit: Array
    lower_margin: Array
    upper_margin: Array
    strength: Array
    leak_off: Array
    practice: Array
    seat_quality: Array
    worst: Array
    strongest: Array
    held: Array
    unsupported: Array
    lost_at: Array | float = np.inf
    precedent: Precedent = field(default_factory=Precedent)
    required: tuple[RequiredShoe, ...] = ()
    fitted_collapse: bool = False

    def towards(self, other: "Conditions", share: float) -> "Conditions":
        """The earth that lies this share of the way from here to `other`."""
        names = ("pore", "lower", "upper", "strength", "leak_off")
        return replace(
            self, **{each: (1 - share) * getattr(self, each) + share * getattr(other, each) for each in names}
        )

    @property
    def rules(self) -> Parameters:
        """The block's settings, among them those of the plan."""
        return self.settings.block

    @property
    def conductor(self) -> float:
        """The burial of the conductor's shoe, in metres."""
        return self.rules.conductor_m or self.precedent.conductor

    @property
    def top_hole(self) -> float:
        """The greatest burial of hole with no preventer, in metres."""
        return max(self.rules.top_hole_m or self.precedent.top_hole, self.conductor)

    @property
    def shallow(self) -> Array:
        """The rows that are top hole whatever the offsets did. Few wells have any record of them."""
        return self.burial <= (self.rules.top_hole_m or constants.TOP_HOLE)

    @property
    def longest(self) -> float:
        """The longest open hole, in metres along it."""
        return self.rules.longest_open_hole_m or self.precedent.longest

    @cached_property
    def series(self) -> HoleSeries:
        """The sizes of hole to choose from, with any that is required at TD."""
        name, at_td, offshore = self.rules.hole_series, self.rules.td_hole_in, self.datum.offshore
        series = self.precedent.series(offshore=offshore) if name == "auto" else SERIES[name]
        if offshore:  # its conductor must carry the wellhead and the preventer
            series = replace(series, conductor=SERIES["standard"].conductor)
        return series.ending_in(at_td) if at_td else series

    @cached_property
    def hole(self) -> Callable[[float], Hole]:
        """The casing, drill string and design kick of a size in inches."""
        return cache(partial(hole_of, settings=self.settings))

    @property
    def last(self) -> int:
        """The row of TD."""
        return len(self.md) - 1

    @cached_property
    def reaches(self) -> dict[tuple[int, float, float], int]:
        """The deepest row of each section that has been tried in any mud, kept for the next search of this earth."""
        return {}

    @cached_property
    def burial(self) -> Array:
        """Vertical metres below the seabed or ground."""
        return np.maximum(self.tvd - self.datum.mudline, 0.0)

    def row_at(self, md: float) -> int:
        """The nearest row to a measured depth in metres."""
        return int(np.clip(np.rint(md - self.md[0]), 0, self.last))

    def row_at_burial(self, burial: float) -> int:
        """The last row before the well goes deeper than this below the seabed or ground."""
        return max(int(np.searchsorted(np.maximum.accumulate(self.burial), burial + 1e-6)) - 1, 0)

    def margins(self, hole: Hole) -> tuple[Array, Array]:
        """A hole's own margin replaces the block's, but never a formation's larger one."""
        lower, upper = (
            by_row if own is None else np.where(by_row == usual, own, np.maximum(by_row, own))
            for own, by_row, usual in (
                (hole.lower_margin, self.lower_margin, self.rules.lower_margin_sg),
                (hole.upper_margin, self.upper_margin, self.rules.upper_margin_sg),
            )
        )
        return lower, upper

    def lightest(self, swab: Array) -> Array:
        """The lightest static mud at each row, with this margin."""
        return np.maximum(self.lower, self.pore + swab) if self.fitted_collapse else self.lower + swab

    def window(self, *, open_top: bool) -> tuple[Array, Array]:
        """As densities of the fluid in the hole. With an open top, its column starts at the seabed or ground."""
        return self._open_window if open_top else (self.lower, self.upper)

    def as_open_fluid(self, weight: Array) -> Array:
        """The density that exerts this weight's pressure when its column starts at the mudline, under the sea."""
        return (weight * self.tvd - self._sea) / np.maximum(self.burial, _IN_THE_HOLE)

    def from_open_fluid(self, density: Array, rows: slice) -> Array:
        """The inverse of `as_open_fluid`, in some rows."""
        return (self._sea + density * self.burial[rows]) / self.tvd[rows]

    @property
    def _sea(self) -> float:
        return SEA_WATER * (self.datum.water_depth or 0.0)

    @cached_property
    def _open_window(self) -> tuple[Array, Array]:
        at_mudline = (self.burial < _IN_THE_HOLE) & np.isfinite(self.lower + self.upper)
        return (
            np.where(at_mudline, -np.inf, self.as_open_fluid(self.lower)),
            np.where(at_mudline, np.inf, self.as_open_fluid(self.upper)),
        )
