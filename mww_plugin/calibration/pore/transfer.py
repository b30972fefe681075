"""Carrying the offsets' pore pressure and mud onto a target."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mww_plugin.block.rock import Rock
from mww_plugin.calibration.pore.post_drill import HIGHEST_RATIO, UNINFORMED, Basis, PostDrill
from mww_plugin.matching.blend import PRESSURE, Blend, heaviest, mix
from mww_plugin.physics.arrays import Array, first_known, hold_ends, running_mean, runs, smooth, weighted_mean
from mww_plugin.physics.lithology import Lithology
from mww_plugin.physics.overburden import GRAVITY
from mww_plugin.physics.pore_pressure import pressure_from_ratio

_GAS = 0.25
_SMOOTHING = 41


@dataclass(frozen=True, eq=False)
class PressureTransfer:
    """`wells` are in the order of the blend's matches. With `by_tops` false, everything is copied by depth."""

    blend: Blend
    wells: Sequence[PostDrill]
    by_tops: bool = True

    @cached_property
    def weights(self) -> Array:
        return self._weights(self.by_tops)

    def matched(self, curves: Sequence[Array]) -> Array:
        return self.blend.by_tops(curves) if self.by_tops else self.blend.by_depth(curves)

    @cached_property
    def reached(self) -> Array:
        """Down to the deepest row of which some offset has a log, a test or a mud record, by tops or else by depth."""
        recorded = [
            (well.trust > UNINFORMED) | np.isfinite(well.evidence.mud) | np.isfinite(well.rock["sonic"])
            for well in self.wells
        ]
        known = (self.matched(recorded) > 0).any(axis=0) | (self.blend.by_depth(recorded) > 0).any(axis=0)
        return np.flip(np.flip(known).cumsum() > 0)

    @cached_property
    def ratio(self) -> Array:
        """The overpressure ratio; NaN where no offset reaches."""
        # Smoothed by weight, so that a thin unit which only a far well has does not stand out from its neighbours.
        total = self.weights.sum(axis=0)
        weighted = np.nansum(self.matched([well.ratio for well in self.wells]) * self.weights, axis=0)
        kernel = np.ones(1 if self.blend.in_turn else min(_SMOOTHING, len(total)))
        carried = np.convolve(weighted, kernel, "same") / np.where(
            total > 0, np.convolve(total, kernel, "same"), np.nan
        )
        # Where no offset has more than a guess, the overpressure around is not taken to end.
        informed = self.offset_count > 0
        carried = np.where(informed | (informed.cumsum() == 0), carried, np.nan)
        unmatched = np.fmax(hold_ends(self.blend.target.md, carried), self._by_depth)
        return np.where(self.reached, np.clip(first_known(carried, unmatched), 0.0, HIGHEST_RATIO), np.nan)

    @cached_property
    def basis(self) -> Array:
        basis = heaviest(self.matched([well.basis for well in self.wells]), self.weights)
        return np.where(self.reached & (basis == Basis.UNKNOWN), Basis.INTERPOLATED, basis)

    @cached_property
    def informed(self) -> Array:
        """Where each offset has more to give than an assumption."""
        return self.matched([well.trust for well in self.wells]) > UNINFORMED

    @cached_property
    def offset_count(self) -> Array:
        return self.blend.count_wells(self.informed)

    @cached_property
    def burial_difference(self) -> Array:
        """How far the target's burial lies from that of the offsets that it rests on, in metres either way."""
        difference = weighted_mean(np.abs(self.blend.extra_burial), self.weights)
        return np.nan_to_num(running_mean(hold_ends(self.blend.target.md, difference), 101))

    def mud_both_ways(self) -> tuple[Array, Array]:
        """The offsets' mud as its excess over hydrostatic, in sg: through the tops, and by depth."""
        excess = [well.evidence.mud - well.rows.sg(well.rows.hydrostatic) for well in self.wells]
        by_tops, by_depth = self.blend.both_ways(excess, PRESSURE, [well.evidence.mud_trust for well in self.wells])
        return by_tops, by_depth

    def mud(self, depth_share: Array) -> Array:
        """In sg. It is smoothed, because the offsets change their mud at shoes that the target does not share."""
        rows = self.blend.target
        return smooth(mix(*self.mud_both_ways(), depth_share), 201) + rows.sg(rows.hydrostatic)

    def pressure(self, rock: Rock) -> Array:
        """On the target's own overburden, and along the hydrocarbon column where the settings give one."""
        rows = rock.rows
        pore = pressure_from_ratio(self.ratio, rock.overburden, rows.hydrostatic)
        contact, fluid = rows.setting("contact_tvdss_m"), rows.setting("fluid_density_sg")
        if np.isnan(contact + fluid).all():
            return pore

        def buoyancy(depth: Array) -> Array:
            return GRAVITY * (rows.settings.block.brine_density_sg - fluid) * np.maximum(contact - depth, 0.0)

        water_leg = [excess - buoyancy(depth) for excess, depth in self._connected(rock)]
        in_water = first_known(rows.hydrostatic + weighted_mean(np.array(water_leg), self.weights), pore)
        ceiling = pressure_from_ratio(np.asarray(HIGHEST_RATIO), rock.overburden, rows.hydrostatic)
        column = np.clip(in_water + buoyancy(rows.tvdss), rows.hydrostatic, ceiling)
        return first_known(np.where(_permeable(rock), column, np.nan), pore)

    def along_water(self, rock: Rock) -> Array:
        """Measured pressures carried through a connected permeable unit; NaN elsewhere."""
        excess = np.array([excess for excess, _ in self._connected(rock)])
        return rock.rows.hydrostatic + weighted_mean(excess, self.weights)

    def depleted(self, rock: Rock) -> Array:
        """The lowest pressure measured in each unit's depleted sand; NaN elsewhere."""
        lowest = np.fmin.reduce(self.least([well.depleted for well in self.wells]) * self._open, axis=0)
        return np.where(_permeable(rock), pressure_from_ratio(lowest, rock.overburden, rock.rows.hydrostatic), np.nan)

    def worst(self, rock: Rock) -> tuple[Array, Array]:
        """The highest pressure that any offset shows in each unit, and that offset's name."""
        rows, highest = rock.rows, [well.highest for well in self.wells]
        ratio = self.greatest(highest)
        ratio = np.where(np.isnan(ratio).all(axis=0), self.blend.by_depth(highest), ratio)
        buoyancy = GRAVITY * (rows.settings.block.brine_density_sg - _GAS)
        along_gas = [excess + buoyancy * np.maximum(depth - rows.tvdss, 0.0) for excess, depth in self._connected(rock)]
        pressures = np.fmax(
            pressure_from_ratio(ratio, rock.overburden, rows.hydrostatic), rows.hydrostatic + np.array(along_gas)
        )
        names = np.array([well.evidence.name for well in self.wells], object)
        return np.fmax.reduce(pressures, axis=0), names[np.nan_to_num(pressures, nan=-1).argmax(axis=0)]

    @cached_property
    def _by_depth(self) -> Array:
        return weighted_mean(self.blend.by_depth([well.ratio for well in self.wells]), self._weights(by_tops=False))

    def _weights(self, by_tops: bool) -> Array:
        trust = np.nan_to_num(
            (self.blend.by_tops if by_tops else self.blend.by_depth)([well.trust for well in self.wells])
        )
        # However near, a guess never outweighs a record.
        trust = np.where((trust > UNINFORMED) | (trust.max(axis=0) <= UNINFORMED), trust, 0.0)
        return np.maximum(trust, 1) * self.blend.weights(PRESSURE, np.minimum(trust, 1), by_tops=by_tops)

    @cached_property
    def _open(self) -> Array:
        """1 where no fault that is known to seal lies between the wells, else NaN."""
        return np.where(np.array([match.sealing(unknown=0.0) for match in self.blend.matches]) >= 0.5, np.nan, 1.0)

    def least(self, curves: Sequence[Array]) -> Array:
        return -self.greatest([-curve for curve in curves])

    def greatest(self, curves: Sequence[Array]) -> Array:
        """Each offset's greatest value in the unit of each row's name, or at the matching place."""
        target, found = self.blend.target, []
        for well, curve in zip(self.wells, curves, strict=True):
            starts, by_key = well.rows.unit_runs[0], dict[str, float]()
            for key, value in zip(well.rows.unit_key[starts], np.fmax.reduceat(curve, starts).tolist(), strict=True):
                if value >= by_key.get(key, -np.inf):
                    by_key[key] = value
            found.append(target.by_unit(by_key, np.nan))
        return np.fmax(found, self.matched(curves))

    def _connected(self, rock: Rock) -> list[tuple[Array, Array]]:
        """For each offset, the overpressure measured in the body that each permeable row is part of, and its depth."""
        excess, depth = zip(*(well.connected for well in self.wells), strict=True)
        linked = np.where(_permeable(rock) & (self.blend.quality == 1), self._open, np.nan)
        return list(zip(self.blend.by_tops(excess) * linked, self.blend.by_tops(depth), strict=True))


def up_through_seals(rock: Rock, pore: Array) -> Array:
    """Thick carbonate and salt say nothing of pressure, so the overpressure below them may reach their top."""
    rows = rock.rows
    silent = running_mean(rock.is_any(Lithology.CARBONATE, Lithology.SALT).astype(float), 51) > 0.5
    carried = np.full(len(rows), np.nan)
    for start, end in runs(silent):
        if silent[start] and end - start >= 50 and end < len(rows):
            carried[start:end] = rows.hydrostatic[start:end] + np.fmax.reduce((pore - rows.hydrostatic)[end : end + 50])
    return carried


def _permeable(rock: Rock) -> Array:
    return ~rock.is_any(Lithology.SHALE, Lithology.SALT)
