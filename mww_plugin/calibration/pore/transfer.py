"""Carrying the offsets' pore pressure and mud onto a target."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from mww_plugin.block.rock import Rock
from mww_plugin.block.rows import SparseGrid
from mww_plugin.calibration import constants
from mww_plugin.calibration.pore.post_drill import HIGHEST_RATIO, Basis, PostDrill
from mww_plugin.calibration.pore.witnesses import CarryModel, Estimate, RangeModel, Witnesses
from mww_plugin.calibration.weighting import area_radius, years_apart
from mww_plugin.matching.blend import Blend, heaviest
from mww_plugin.physics.arrays import (
    Array,
    distance_to,
    first_known,
    hold_ends,
    ramp,
    running_mean,
    runs,
    smooth,
    weighted_mean,
)
from mww_plugin.physics.lithology import Lithology
from mww_plugin.physics.overburden import GRAVITY
from mww_plugin.physics.pore_pressure import pressure_from_ratio

_PORE_WINDOW, _RANGE_WINDOW, _MUD_WINDOW = 31, 101, 201  # metres over which each is smoothed
_KNOT = 8  # rows between the places at which the estimate is made


@dataclass(frozen=True)
class TransferFit:
    """The model as a block's own wells left it.

    `usual_variance` is the joint variance of the offsets at a usual well, and `pore_error` the mean blind error in sg.
    """

    pore: CarryModel = field(default_factory=CarryModel)
    mud: CarryModel = field(default_factory=CarryModel)
    ranges: RangeModel = field(default_factory=RangeModel)
    usual_variance: float = 1.0
    hidden_wells: int = 0
    pore_error: float | None = None


@dataclass(frozen=True, eq=False)
class PressureTransfer:
    """`wells` are in the order of the blend's matches. With `by_tops` false, everything is copied by depth.

    A blend `in_turn` is a baseline's, and gives the first offset's own value wherever it has one.
    """

    blend: Blend
    wells: Sequence[PostDrill]
    fit: TransferFit = field(default_factory=TransferFit)
    by_tops: bool = True

    def matched(self, curves: Sequence[Array]) -> Array:
        """Each offset's curve on the target's rows."""
        return self.blend.by_tops(curves) if self.by_tops else self.blend.by_depth(curves)

    def matched_where_known(self, curves: Sequence[Array]) -> tuple[list[int], Array]:
        """For curves that most offsets lack: the numbers of those that have one, or else the first, and `matched`."""
        having = [number for number, curve in enumerate(curves) if not np.isnan(curve).all()] or [0]
        blend, curves = self.blend.among(having), [curves[number] for number in having]
        return having, blend.by_tops(curves) if self.by_tops else blend.by_depth(curves)

    @cached_property
    def pore_witnesses(self) -> Witnesses:
        """Pressure travels as a share of the normal effective stress, and is rebuilt on the target's."""
        shares = [well.witnessed_share for well in self.wells]
        return self._witnesses(shares, [well.noise for well in self.wells], self._stress)

    @cached_property
    def mud_witnesses(self) -> Witnesses:
        """Mud travels as its excess over hydrostatic."""
        return self._witnesses([well.mud_excess for well in self.wells], None, np.ones(len(self._stress)))

    @cached_property
    def weights(self) -> Array:
        """Each offset's share in the pore pressure at each row."""
        if self.blend.in_turn:
            return self.blend.first_present(np.isfinite(self.matched([well.ratio for well in self.wells])))
        return self._estimate.weights.sum(axis=0)[:, self._knot_of_row]

    @cached_property
    def nearness(self) -> Array:
        """The weight that an exact measurement in each offset would have at each row."""
        if self.blend.in_turn:
            return self.weights
        apart, decay = self.pore_witnesses, self.fit.pore.decay
        variance = decay.variance(apart.distance, apart.burial_difference, apart.other_unit, apart.sealing)
        weights = decay.weight(variance, (constants.TEST_ERROR / constants.MUD_ERROR) ** 2, np.zeros(1))
        return np.asarray(weights * self.blend.share_of_well(1.0 * (apart.other_unit < 1)))[:, self._knot_of_row]

    @cached_property
    def reached(self) -> Array:
        """Down to the deepest row of which some offset has a log, a test or a mud record, by tops or else by depth."""
        recorded = [well.recorded for well in self.wells]
        known = np.asarray((self.matched(recorded) > 0).any(axis=0))
        if not known[-1]:
            known |= (self.blend.by_burial(recorded) > 0).any(axis=0)
        return np.flip(np.flip(known).cumsum() > 0)

    @cached_property
    def informed(self) -> Array:
        """Where each offset has more to give than an assumption."""
        return np.isfinite(self.matched([well.noise for well in self.wells]) + self.in_area)

    @cached_property
    def offset_count(self) -> Array:
        """The number of independent wells with evidence in each row's unit."""
        return self.blend.count_wells(self.informed)

    @cached_property
    def excess(self) -> Array:
        """Pore pressure over hydrostatic, in sg; NaN where no offset reaches.

        Above all the evidence it is hydrostatic. Below, an overpressure is not taken to end.
        """
        rows = self.blend.target
        if self.blend.in_turn:
            share = first_known(*self.matched([well.stress_share for well in self.wells]))
        else:
            share = smooth((self._estimate.value / self._stress)[self._knot_of_row], rows.window(_PORE_WINDOW))
            # The same units may lie far deeper than the offsets reached, where rock at a like burial says too little.
            tied = self.offset_count > 0
            beyond = np.fmax(share, hold_ends(rows.md, np.where(tied, share, np.nan)))
            share = np.where(tied | (tied.cumsum() == 0), share, beyond)
        share = hold_ends(rows.md, np.where(np.isfinite(share).cumsum() > 0, share, 0.0))
        return np.where(self.reached, np.maximum(share, 0.0) * rows.sg(rows.normal_stress), np.nan)

    @cached_property
    def basis(self) -> Array:
        """What most of the weight rests on."""
        bases = [well.basis for well in self.wells]
        ways = self.matched(bases), self.blend.by_burial(bases)
        # An offset that only assumes a pressure in the unit may still have a record at the same burial.
        basis = heaviest(np.where(ways[0] > Basis.ASSUMED, ways[0], ways[1]), self.weights)
        return np.where(self.reached & (basis == Basis.UNKNOWN), Basis.ASSUMED, basis)

    @cached_property
    def joint_variance(self) -> Array:
        """`Witnesses.joint_variance` at every row. Where there is no witness it grows with the depth to one."""
        md, decay = self.blend.target.md[self._knots], self.fit.pore.decay
        variance = self.pore_witnesses.joint_variance(decay)
        gap = np.minimum(distance_to(md, np.isfinite(variance)), md[-1])
        return self._on_rows(first_known(hold_ends(md, variance), 1.0) * (1 + (gap / decay.burial) ** 2))

    @cached_property
    def widening(self) -> Array:
        """How much wider the ranges are than at a usual well of the block."""
        remoteness = (self.joint_variance / self.fit.usual_variance) ** self.fit.ranges.remoteness_power
        return np.asarray(remoteness * self._doubt_of_tops)

    @property
    def remote(self) -> Array:
        """Where the target lies far outside all that the offsets speak for."""
        return np.asarray(self.joint_variance >= constants.REMOTE_VARIANCE * self.fit.usual_variance)

    @cached_property
    def half_widths(self) -> tuple[Array, Array]:
        """Of pore pressure, in sg: down to its 10th percentile, and up to its 90th."""
        estimate = self._estimate._replace(value=self.excess[self._knots])
        down, up = self.pore_witnesses.half_widths(estimate, self.joint_variance[self._knots], self.fit.ranges)
        # That a block's own wells are easy to predict says less and less of a place far outside them.
        forgotten = ramp(self.joint_variance / self.fit.usual_variance, 1.0, constants.REMOTE_VARIANCE)
        factor = min(self.fit.ranges.scale, 1.0) ** -forgotten * self._doubt_of_tops
        return self._on_rows(down) * factor, self._on_rows(up) * factor

    @cached_property
    def noise(self) -> Array:
        """The weighted variance of the offsets' own pressures, over that of a mud record."""
        noise = (self._estimate.weights * self.pore_witnesses.noise).sum(axis=(0, 1))
        return self._on_rows(np.where(noise > 0, noise, 1.0))

    @cached_property
    def mud(self) -> Array:
        """In sg. It is smoothed, because the offsets change their mud at shoes that the target does not share."""
        rows = self.blend.target
        if self.blend.in_turn:
            curves = [well.mud_excess for well in self.wells]
            excess = first_known(*self.matched(curves), *self.blend.by_depth(curves))
        else:
            pinned = rows.setting("mud_depth_share")[self._knots]
            share = first_known(pinned, self.fit.mud.depth_share) if np.isfinite(pinned).any() else None
            excess = self.mud_witnesses.estimate(self.fit.mud, share).value[self._knot_of_row]
        return smooth(excess, rows.window(_MUD_WINDOW)) + rows.sg(rows.hydrostatic)

    @cached_property
    def _estimate(self) -> Estimate:
        return self.pore_witnesses.estimate(self.fit.pore)

    @cached_property
    def _knots(self) -> Array:
        """The first row of each stretch of a few metres within one unit."""
        rows = self.blend.target
        if isinstance(rows, SparseGrid):
            return np.arange(len(rows))
        return np.flatnonzero((np.diff(rows.md // _KNOT, prepend=-1) != 0) | (np.diff(rows.unit, prepend=-2) != 0))

    @cached_property
    def _knot_of_row(self) -> Array:
        return np.searchsorted(self._knots, np.arange(len(self.blend.target)), "right") - 1

    @cached_property
    def _stress(self) -> Array:
        rows = self.blend.target
        return np.maximum(rows.sg(rows.normal_stress)[self._knots], 1e-6)

    @cached_property
    def _doubt_of_tops(self) -> Array:
        """The blind errors are those of wells with known tops. A prognosis may also have the structure wrong."""
        return np.hypot(1.0, self.blend.target.top_uncertainty / constants.TOP_DOUBT)

    def _on_rows(self, values: Array) -> Array:
        return running_mean(values[self._knot_of_row], self.blend.target.window(_RANGE_WINDOW))

    def _witnesses(self, curves: Sequence[Array], noise: Sequence[Array] | None, scale: Array) -> Witnesses:
        blend, at = self.blend, self._knots
        values = blend.both_at(curves, at) * scale
        present = np.isfinite(values + self.in_area)
        return Witnesses(
            values=np.where(present, values, 0.0),
            noise=np.ones_like(values) if noise is None else np.where(present, blend.both_at(noise, at), 1.0),
            share=np.array([blend.share_of_well(each * 1.0) for each in present]),
            stress=self._stress,
            **self._separation,
        )

    @cached_property
    def _separation(self) -> dict[str, Array]:
        """What lies between the target and each offset, whatever is carried."""
        blend, rows, at = self.blend, self.blend.target, self._knots
        wells, distance = [well.rows.well for well in self.wells], blend.distance[:, at]

        def each(values: Sequence[float] | Array) -> Array:
            return np.repeat(np.array(values, float)[:, None], len(at), axis=1)

        seabeds = each([(well.datum.water_depth or 0.0) - (rows.well.datum.water_depth or 0.0) for well in wells])
        # Doubt of a depth counts as a difference in burial does.
        unsure = each([well.depth_uncertainty_m for well in wells]) ** 2 + rows.top_uncertainty[at] ** 2
        return {
            "burial_difference": np.sqrt(blend.extra_burial[:, at] ** 2 + seabeds**2 + unsure),
            "deeper": np.maximum(blend.extra_burial[:, at], 0.0),
            "distance": distance,
            "other_unit": 1 - blend.quality[:, at],
            "sealing": blend.sealing(constants.UNKNOWN_SEALING)[:, at],
            "barrier": blend.sealing(1.0)[:, at],
            "years": each(years_apart(rows.well.year, np.array([well.year for well in wells]))),
            "like_seabed": 1 / (1 + (seabeds / constants.PRESSURE_BURIAL) ** 2),
            "burial": rows.burial[at],
        }

    def pressure(self, rock: Rock) -> Array:
        """In MPa. Within connected sand it follows the water's gradient, or that of a fluid that the settings give."""
        rows = rock.rows
        ceiling = pressure_from_ratio(np.asarray(HIGHEST_RATIO), rock.overburden, rows.hydrostatic)
        pore = np.minimum(rows.hydrostatic + rock.levelled(rows.mpa(self.excess)), ceiling)
        contact, fluid = rows.setting("contact_tvdss_m"), rows.setting("fluid_density_sg")
        if np.isnan(contact + fluid).all():
            return pore

        def buoyancy(depth: Array) -> Array:
            return GRAVITY * (rows.settings.block.brine_density_sg - fluid) * np.maximum(contact - depth, 0.0)

        tested, excess, depth = self._connected(rock)
        in_water = first_known(rows.hydrostatic + weighted_mean(excess - buoyancy(depth), self.nearness[tested]), pore)
        column = np.clip(in_water + buoyancy(rows.tvdss), rows.hydrostatic, ceiling)
        return first_known(np.where(_permeable(rock), column, np.nan), pore)

    def along_water(self, rock: Rock, pore: Array) -> Array:
        """Measured pressures carried through a connected permeable unit; NaN elsewhere.

        Where the tested wells hold only a small share of the weight, it goes only part of the way from `pore`.
        """
        tested, excess, _ = self._connected(rock)
        weights = self.nearness[tested] * np.isfinite(excess)
        share = weights.sum(axis=0) / np.maximum(self.nearness.sum(axis=0), 1e-300)
        carried = rock.rows.hydrostatic + weighted_mean(excess, weights)
        return np.asarray(pore + (carried - pore) * ramp(share, 0.0, constants.TESTED_SHARE))

    def depleted(self, rock: Rock) -> Array:
        """The lowest pressure measured in each unit's depleted sand; NaN elsewhere."""
        lowest = self.least([well.depleted for well in self.wells], self._open)
        return np.where(_permeable(rock), pressure_from_ratio(lowest, rock.overburden, rock.rows.hydrostatic), np.nan)

    def worst(self, rock: Rock) -> tuple[Array, Array]:
        """The highest pressure that any offset shows in each unit, and that offset's name."""
        rows, highest = rock.rows, [well.highest for well in self.wells]
        ratio = self.greatest(highest)
        if (unmatched := np.isnan(ratio).all(axis=0)).any():
            ratio = np.where(unmatched, self.blend.by_depth(highest) * self.in_area, ratio)
        buoyancy = GRAVITY * (rows.settings.block.brine_density_sg - constants.GAS_DENSITY)
        tested, excess, depth = self._connected(rock)
        along_gas = rows.hydrostatic + excess + buoyancy * np.maximum(depth - rows.tvdss, 0.0)
        pressures = pressure_from_ratio(ratio, rock.overburden, rows.hydrostatic)
        pressures[tested] = np.fmax(pressures[tested], along_gas)
        names = np.array([well.evidence.name for well in self.wells], object)
        return np.fmax.reduce(pressures, axis=0), names[np.fmax(pressures, -1).argmax(axis=0)]

    @cached_property
    def in_area(self) -> Array:
        """1 for each offset of the target's own area, and NaN for one that serves only to fit the trends."""
        apart = np.array([np.hypot(*(well.rows.place - self.blend.target.place)) for well in self.wells])
        recorded = [well.is_informed for well in self.wells]
        return np.where(apart <= area_radius(apart[recorded] if any(recorded) else apart), 1.0, np.nan)[:, None]

    @cached_property
    def _open(self) -> Array:
        """1 where no fault that is known to seal lies between the wells, else NaN."""
        return np.where(self.blend.sealing(0.0) >= 0.5, np.nan, self.in_area)

    def least(self, curves: Sequence[Array], counted: Array | float = 1.0) -> Array:
        """The least of all the offsets' values, found as `greatest` finds them. `counted` is NaN to leave one out."""
        if all(np.isnan(curve).all() for curve in curves):
            return np.full(len(self.blend.target), np.nan)
        return np.asarray(np.fmin.reduce(-self.greatest([-curve for curve in curves]) * counted, axis=0))

    def greatest(self, curves: Sequence[Array]) -> Array:
        """Each offset's greatest value in the unit of each row's name, or at the matching place."""
        target, found = self.blend.target, []
        for well, curve in zip(self.wells, curves, strict=True):
            starts, by_key = well.rows.unit_runs[0], dict[str, float]()
            for key, value in zip(well.rows.unit_key[starts], np.fmax.reduceat(curve, starts).tolist(), strict=True):
                if value >= by_key.get(key, -np.inf):
                    by_key[key] = value
            found.append(target.by_unit(by_key, np.nan))
        return np.fmax(found, self.matched(curves)) * self.in_area

    def _connected(self, rock: Rock) -> tuple[list[int], Array, Array]:
        """The tested offsets, the overpressure that each measured in each permeable row's body, and its depth."""
        tested = [number for number, well in enumerate(self.wells) if well.measurements] or [0]
        blend = self.blend.among(tested)
        excess, depth = zip(*(self.wells[number].connected for number in tested), strict=True)
        linked = np.where(_permeable(rock) & (blend.quality == 1), self._open[tested], np.nan)
        return tested, blend.by_tops(excess) * linked, blend.by_tops(depth)


def up_through_seals(rock: Rock, pore: Array) -> Array:
    """Thick carbonate and salt say nothing of pressure, so the overpressure below them may reach their top."""
    rows = rock.rows
    silent = running_mean(rock.is_any(Lithology.CARBONATE, Lithology.SALT).astype(float), rows.window(51)) > 0.5
    carried, md = np.full(len(rows), np.nan), rows.md
    for start, end in runs(silent):
        if silent[start] and end < len(rows) and md[end] - md[start] >= constants.SILENT_THICKNESS:
            below = slice(end, md.searchsorted(md[end] + 50))
            carried[start:end] = rows.hydrostatic[start:end] + np.fmax.reduce((pore - rows.hydrostatic)[below])
    return carried


def _permeable(rock: Rock) -> Array:
    return ~rock.is_any(Lithology.SHALE, Lithology.SALT)
