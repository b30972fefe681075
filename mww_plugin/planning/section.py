"""One open-hole section: the mud that it can take, and the verdict on a mud."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from mww_plugin.physics.arrays import Array
from mww_plugin.physics.overburden import GRAVITY, SEA_WATER
from mww_plugin.physics.window import WATER, exceeds
from mww_plugin.planning.conditions import Conditions
from mww_plugin.planning.failures import Failure, Kind
from mww_plugin.planning.holes import SAME_SIZE, Hole
from mww_plugin.planning.kick import Tolerance, kick_tolerance, kick_volumes

_PRACTICE_QUANTILE = 0.9  # a section is finished on nearly the heaviest mud that was used in it


@dataclass(frozen=True, eq=False)
class Section:
    """The hole from row `top` to row `base`, both included.

    `top_hole` has no preventer, so it cannot be shut in. With an `open_top` the returns leave at the seabed or the
    ground, and the weights here are densities of the fluid on that datum. `tested` is the leak-off at its top.
    """

    well: Conditions
    top: int
    base: int
    hole: Hole
    top_hole: bool = False
    open_top: bool = False
    tested: float = math.nan

    @property
    def rows(self) -> slice:
        """Its part of the well's arrays."""
        return slice(self.top, self.base + 1)

    @property
    def riserless(self) -> bool:
        """Whether its returns leave at the seabed."""
        return self.open_top and self.well.datum.offshore

    @property
    def on_light_mud(self) -> bool:
        """Whether it is top hole below the conductor that the offsets drilled on about sea water."""
        return self.top_hole and self.top > 0 and self.well.md[self.top] < self.well.precedent.light_md

    @property
    def shoe_strength(self) -> float:
        """What the shoe above is trusted with, in sg: its test, if it has one."""
        if self.top_hole:
            return math.nan
        return float(self.well.strength[self.top]) if math.isnan(self.tested) else self.tested

    @cached_property
    def bounds(self) -> tuple[Array, Array]:
        """The window inside its margins, at each row."""
        (lower, upper), (swab, surge) = self.well.window(open_top=self.open_top), self.well.margins(self.hole)
        if self.riserless:
            # Sea water has no margin for swab. Such hole is displaced to weighted mud before a trip.
            swab = np.where(self.well.md <= self.well.precedent.light_md, 0.0, swab)
        lightest = lower + swab if self.open_top else self.well.lightest(swab)
        return lightest[self.rows], upper[self.rows] - surge[self.rows]

    @cached_property
    def mud_range(self) -> tuple[float, float]:
        """The lightest and heaviest mud that the known rows and the shoe allow. They cross if there is none."""
        return (
            float(np.fmax.reduce(self.bounds[0], initial=self.least_mud[-1])),
            float(np.fmin(np.fmin.reduce(self.bounds[1], initial=np.inf), self._shoe_cap)),
        )

    @cached_property
    def least_mud(self) -> Array:
        """With the bit at each row: water, or the mud that is held."""
        return np.maximum(self._held, SEA_WATER if self.riserless else WATER)

    @property
    def deepest_room(self) -> int:
        """A row beyond which it cannot go. Weak rock below the shoe, or a given mud, may stop it sooner.

        Each depth of the bit is tried at once, in the mud that would serve that depth best.
        """
        well, (lower, upper) = self.well, self.bounds
        lightest = np.ceil(np.maximum(np.maximum.accumulate(lower), self.least_mud) * 100 - 1e-5) / 100
        heaviest = np.floor(np.fmin(np.minimum.accumulate(upper), self._shoe_cap) * 100 + 1e-4) / 100
        room = np.logical_and.accumulate(lightest <= heaviest)[: int(well.longest) + 1]
        if not self.top_hole and (open_rows := int(room.sum())):
            kick = well.pore[self.rows] + well.rules.kick_intensity_sg
            best = np.clip(kick, lightest, heaviest)[:open_rows]
            held = kick_volumes(well, self.top, self.hole, best, 0, self.shoe_strength)
            room = np.logical_and.accumulate(held >= self.hole.design_kick - 1e-6)
        limits = [self.top + int(room.sum()) - 1, *(each.last for each in well.required if self.top < each.first)]
        if self.top_hole:
            limits.append(well.row_at_burial(well.top_hole))
        return max(min(limits), self.top)

    @cached_property
    def unknown(self) -> Array:
        """Whether the window is unknown, at each row."""
        return np.isnan(self.bounds[0]) | np.isnan(self.bounds[1])

    @property
    def has_room(self) -> bool:
        """Whether the open hole itself would take some mud, whatever the shoe above it."""
        short = self.base - self.top <= self.well.longest
        return bool(short and self.bounds[0].max() <= self.bounds[1].min() + 1e-6)

    def throughout(self, weight: float) -> Array:
        """One weight at each row."""
        return np.full(self.base - self.top + 1, weight)

    def tolerance(self, mud: Array) -> Tolerance | None:
        """The kick tolerance, where the hole can be shut in and all of it is known."""
        if self.top_hole or self.unknown.any():
            return None
        if (key := mud.tobytes()) not in self._tolerances:
            self._tolerances[key] = kick_tolerance(self.well, self.top, self.base, self.hole, mud, self.shoe_strength)
        return self._tolerances[key]

    def failures(self, mud: Array) -> tuple[Failure, ...]:
        """`mud` is the weight with the bit at each row, and it acts on all the open hole above that row."""
        well, md = self.well, self.well.md[self.rows]
        lightest, heaviest = (each.accumulate(mud[::-1])[::-1] for each in (np.minimum, np.maximum))
        top, base = float(md[0]), float(md[-1])
        found = [
            self._along("unknown", self.unknown * 1.0, None),
            self._along("light", self.bounds[0] - lightest, well.lower_limit),
            self._along("cut", self._held - mud, None),
            self._along("heavy", heaviest - self.bounds[1], well.upper_limit),
            Failure("shoe", heaviest[0] - self._shoe_cap, top, top, top),
            Failure("length", base - top - well.longest, top, base, base),
        ]
        for seat in well.required:
            if self.top < seat.first and self.base > seat.last:
                first, last = well.md[[seat.first, seat.last]]
                found.append(Failure("seat", 1.0, first, last, last, seat.place))
        if self.base == well.last and well.rules.td_hole_in:
            found.append(Failure("size", well.rules.td_hole_in - SAME_SIZE - self.hole.size, top, base, base))
        if self.top_hole:
            found.append(Failure("top hole", well.burial[self.rows].max() - well.top_hole, top, base, base))
        elif tolerance := self.tolerance(mud):
            place = "shoe" if tolerance.weak_point == self.top else "weak rock below the shoe"
            bit, weak = well.md[[tolerance.bit, tolerance.weak_point]]
            found.append(Failure("kick", self.hole.design_kick - tolerance.volume, weak, bit, bit, place))
        broken = exceeds(np.array([failure.amount for failure in found]), np.asarray(0.0))
        return tuple(compress(found, broken))

    def fits(self, given: Array | None = None) -> bool:
        """Whether any mud will do; or the given one, which is NaN where it is left open."""
        if given is None and self.mud_range[0] > self.mud_range[1] + 1e-6:
            return False
        return not self.failures_at_best(given)

    def failures_at_best(self, given: Array | None = None) -> tuple[Failure, ...]:
        """In the mud that has the best prospect, where none is given."""
        return self.failures(self._filled(given, self._most_tolerant))

    @property
    def usual_mud(self) -> float:
        """The weight that the offsets suggest, or that keeps a whole margin over collapse, whatever the rules allow."""
        well, practice = self.well, self.well.practice[self.rows]
        usual = np.nanquantile(practice, _PRACTICE_QUANTILE) if np.isfinite(practice).any() else self.mud_range[0]
        if self.open_top:
            return float(usual)
        return float(np.fmax.reduce((well.lower + well.margins(self.hole)[0])[self.rows], initial=usual))

    @property
    def under_losses(self) -> float:
        """The weight that is a margin under any on which a near offset lost mud in this rock."""
        return float((self.well.lost_at - self.well.margins(self.hole)[1])[self.rows].min())

    @property
    def wanted_mud(self) -> float:
        """The usual mud, as far as the offsets' losses allow."""
        return self.usual_mud if self.open_top else min(self.usual_mud, self.under_losses)

    @property
    def wellhead_pressure(self) -> float:
        """The highest shut-in pressure at the seabed or ground with the hole full of gas, in MPa. NaN in top hole.

        The shoe would break and cap it, so that is taken at its strongest.
        """
        if self.top_hole:
            return math.nan
        well, top = self.well, self.top
        strongest = np.maximum(well.strongest[top], self.shoe_strength)
        at_shoe = GRAVITY * (strongest * well.tvd[top] - well.rules.gas_density_sg * well.burial[top])
        return float(np.minimum(self.gas_to_surface.max(), at_shoe))

    @property
    def gas_to_surface(self) -> Array:
        """The worst pore pressure at each row, less the weight of gas up to the seabed or ground, in MPa."""
        well = self.well
        return GRAVITY * (well.worst * well.tvd - well.rules.gas_density_sg * well.burial)[self.rows]

    def chosen_mud(self, given: Array | None = None, at_least: float = 0.0) -> Array:
        """What is given, and elsewhere the offsets' practice, or `at_least`, as far as the rules allow."""
        mud = self._filled(given, math.nan)
        return (
            self._filled(given, self.weight_near(max(self.wanted_mud, at_least), given)) if np.isnan(mud).any() else mud
        )

    def weight_near(self, wanted: float, given: Array | None = None) -> float:
        """The nearest round weight that the rules allow.

        If they allow none, it is the least bad. Where the bounds cross that is the lower, since a kick is worse.
        """
        lightest, heaviest = self.mud_range
        weights = np.arange(math.ceil(lightest * 100 - 1e-5), math.floor(min(heaviest, 3.0) * 100 + 1e-5) + 1) / 100
        in_turn = weights[np.argsort(np.abs(weights - wanted), kind="stable")].tolist()
        return next((each for each in in_turn if self._holds_a_kick(self._filled(given, each))), self._most_tolerant)

    @cached_property
    def _most_tolerant(self) -> float:
        """The round weight with the most kick tolerance, which peaks where the mud just balances the design kick."""
        lightest, heaviest = self.mud_range
        kick = np.fmax.reduce(self.well.pore[self.rows], initial=0.0) + self.well.rules.kick_intensity_sg
        least = math.ceil(lightest * 100 - 1e-5)
        if kick >= heaviest or kick * 100 <= least:
            return max(math.floor(min(kick, heaviest) * 100 + 1e-5), least) / 100
        around = [each / 100 for each in (math.floor(kick * 100), math.ceil(kick * 100)) if each / 100 <= heaviest]
        return next((each for each in around if self._holds_a_kick(self.throughout(each))), around[0])

    @cached_property
    def _tolerances(self) -> dict[bytes, Tolerance]:
        """For each mud that has been tried."""
        return {}

    @cached_property
    def _held(self) -> Array:
        """The mud that is held may not be cut before the next shoe. The row of the shoe above is not this hole's."""
        return np.maximum.accumulate(np.append(0.0, self.well.held[self.top + 1 : self.base + 1]))

    @cached_property
    def _shoe_cap(self) -> float:
        return self.shoe_strength - float(self.well.margins(self.hole)[1][self.top])

    def _holds_a_kick(self, mud: Array) -> bool:
        tolerance = self.tolerance(mud)
        return tolerance is None or tolerance.volume >= self.hole.design_kick

    def _filled(self, given: Array | None, weight: float) -> Array:
        if given is None:
            return self.throughout(weight)
        # A weight that starts at a shoe belongs to the section below it.
        mud = given[np.arange(self.top, self.base + 1).clip(self.top + 1, max(self.base - 1, self.top))]
        return np.where(np.isnan(mud), weight, mud)

    def _along(self, kind: Kind, shortfall: Array, limits: Array | None) -> Failure:
        shortfall, md = np.fmax(shortfall, 0.0), self.well.md[self.rows]
        worst = int(shortfall.argmax())
        failing = md[shortfall >= min(shortfall[worst], 1e-6)]
        limit = "" if limits is None else limits[self.top + worst]
        return Failure(kind, float(shortfall[worst]), float(failing[0]), float(failing[-1]), float(md[worst]), limit)
