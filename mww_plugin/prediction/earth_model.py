"""What is expected down a well before its wall is judged: rock, pore pressure and stress ratios, with their doubt."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mww_plugin.block.rock import Rock
from mww_plugin.calibration.blind_errors import Matcher, errors_near, remoteness
from mww_plugin.calibration.calibration import Calibration
from mww_plugin.calibration.pore.post_drill import HIGHEST_RATIO, UNINFORMED, Basis, PostDrill, log_ratio
from mww_plugin.calibration.pore.transfer import PressureTransfer, up_through_seals
from mww_plugin.calibration.ranges import FEW_OFFSETS, Range, Uncertainty, burial_surprise, pore_range, top_uncertainty
from mww_plugin.calibration.stress.shoe_limits import offset_limits, shoe_limits
from mww_plugin.matching.blend import Blend
from mww_plugin.matching.logs import match_rock
from mww_plugin.physics.arrays import Array, first_known, hold_ends, running_mean, weighted_mean
from mww_plugin.physics.pore_pressure import overpressure_ratio, pressure_from_ratio
from mww_plugin.physics.window import first_reason

_UNCHECKED_LOGS = 0.5  # the share by which such logs may understate overpressure
_PRESSURES = ("pore", "original_pore", "depleted", "worst")


@dataclass(frozen=True, eq=False, kw_only=True)
class EarthModel:
    """Pressures in MPa, mud in sg. `pore` is NaN where nothing is known, and `depleted` where nothing is depleted.

    `original_pore` is the pressure that the stresses were set up under. `loss_ratio` is infinite without losses.
    `shoe_cap` is the leak-off, in sg, at the last shoe of a well that is being drilled, for the rows ahead of its bit,
    and `held_mud` the weight in its hole, under which no mud is advised there.
    """

    rock: Rock
    pore: Array
    original_pore: Array
    pore_range: Range
    from_logs: Array
    depleted: Array
    worst: Array
    worst_well: Array
    basis: Array
    mud: Array
    leak_off_ratio: Array
    shmin_ratio: Array
    loss_ratio: Array
    uncertainty: Uncertainty
    offset_count: Array
    match: Array
    unsupported: Array
    shoe_cap: Array | float = np.inf
    held_mud: Array | float = 0.0

    def on_rock(self, rock: Rock) -> "EarthModel":
        """With other logs on the same rows. Each pressure keeps its share of the way to the overburden."""

        def moved(pressure: Array) -> Array:
            ratio = overpressure_ratio(pressure, self.rock.overburden, rock.rows.hydrostatic)
            return pressure_from_ratio(ratio, rock.overburden, rock.rows.hydrostatic)

        pressures: dict[str, Any] = {name: moved(getattr(self, name)) for name in _PRESSURES}
        return replace(self, rock=rock, pore_range=Range(*map(moved, self.pore_range)), **pressures)


def pre_drill_model(
    blend: Blend,
    offsets: Sequence[PostDrill],
    fitted: Calibration,
    match: Matcher,
    method: str,
    *,
    shale_logs: bool = True,
) -> EarthModel:
    """Without `shale_logs`, `from_logs` is left empty. Under the method gsm nothing else rests on it."""
    rows, errors, ours = blend.target, fitted.errors, method == "gsm"
    carry = PressureTransfer(blend, offsets, by_tops=method != "depth")
    log_share, mud_share = (
        rows.pinned_or(name, getattr(errors, name)) if ours else np.full(len(rows), float(method == "depth"))
        for name in ("log_depth_share", "mud_depth_share")
    )
    rock = match_rock(
        blend, [offset.rock for offset in offsets], depth_share=log_share, refine=ours, shale_logs=shale_logs
    )
    from_logs = fitted.logs.pressure(rock) if shale_logs else np.full(len(rows), np.nan)
    pore, basis = carry.pressure(rock), carry.basis
    if method == "gsm_paper":
        ratio, basis = log_ratio(rock, from_logs)
        ratio = np.where(carry.reached, np.clip(ratio, 0, HIGHEST_RATIO), np.nan)
        pore = pressure_from_ratio(ratio, rock.overburden, rows.hydrostatic)

    # Tops that may be 50 m out add as much doubt as an offset that is one well spacing further away.
    remote = np.hypot(remoteness(carry, errors.spacing), top_uncertainty(rows) / 50)
    pore_error, sonic_error, cleanness_error = errors_near(rows, fitted.wells, errors, match) * remote
    uncertainty = Uncertainty(
        pore_error, sonic_error, cleanness_error, remote / errors.remoteness, carry.offset_count < FEW_OFFSETS
    )
    depleted = carry.depleted(rock)
    at_least = np.fmax(carry.along_water(rock), up_through_seals(rock, pore))

    if ours:
        leak_off, shmin = fitted.stress.leak_off_ratio(rock, pore), fitted.stress.shmin_ratio(rock, pore)
    else:
        leak_off, shmin = (
            hold_ends(
                rows.md,
                weighted_mean(carry.matched([ratio(each.rock, each.pressure) for each in offsets]), carry.weights),
            )
            for ratio in (fitted.stress.leak_off_ratio, fitted.stress.shmin_ratio)
        )
    limits = [offset_limits(offset) for offset in offsets]
    # Each offset's own test counts by that offset's weight, so a weak shoe next door is never averaged away.
    lift, drop, closure_drop = (
        np.nan_to_num(weighted_mean(np.fmax(gap, 0.0), carry.weights))
        for gap in (
            carry.matched([each.held for each in limits]) - leak_off,
            shmin - carry.matched([each.leaked for each in limits]),
            shmin - carry.matched([each.closed for each in limits]),
        )
    )
    drilled = {unit.key for offset in offsets for unit in offset.rows.well.column.units}
    quality = np.where(carry.weights > 0, blend.quality, 0.0).max(axis=0) * carry.by_tops
    beyond = np.all([rows.stratigraphic_depth > each.ties[-1].target for each in blend.matches], axis=0)
    flags = {
        "": ~carry.reached,
        "depth": quality == 0,
        "unseen unit": (rows.unit >= 0) & ~rows.by_unit(dict.fromkeys(drilled, True), False),
        "other unit": quality < 1,
        "re-entered": np.interp(rows.md, rows.well.column.md, rows.well.column.re_entered) > 0.5,
        "below last tie": beyond,
    }
    worst, worst_well = carry.worst(rock)
    mud = carry.mud(mud_share)
    # Blind errors cannot show a bias that all the offsets share, as when neither tests nor mud check their logs.
    unchecked = np.isnan(mud) * (not fitted.logs.checked_up_to) * _UNCHECKED_LOGS * (pore - rows.hydrostatic)
    return EarthModel(
        rock=rock,
        pore=pore,
        original_pore=pore,
        pore_range=pore_range(
            rock,
            pore,
            uncertainty,
            at_least=at_least,
            depleted=depleted,
            surprise=np.hypot(burial_surprise(pore, worst, carry.burial_difference), unchecked),
        ),
        from_logs=from_logs,
        depleted=depleted,
        worst=worst,
        worst_well=worst_well,
        basis=basis,
        mud=mud,
        leak_off_ratio=rows.pinned_or("leak_off_ratio", leak_off + lift - drop),
        shmin_ratio=rows.pinned_or("shmin_ratio", shmin - np.maximum(drop, closure_drop)),
        loss_ratio=first_known(np.fmin.reduce(carry.least([each.lost for each in limits]), axis=0), np.inf),
        uncertainty=uncertainty,
        offset_count=carry.offset_count,
        match=first_reason(flags, "tops"),
        unsupported=carry.offset_count == 0,
    )


def post_drill_model(well: PostDrill, fitted: Calibration) -> EarthModel:
    rock, rows, original = well.rock, well.rows, well.original_pressure
    # Below its last log or test, a well with no mud on record says nothing.
    informed = (
        np.isfinite(well.evidence.mud) | np.isfinite(rock["sonic"]) | np.isin(well.basis, (Basis.LOGS, Basis.MEASURED))
    )
    known = np.where(rows.md <= rows.md[informed].max(initial=0.0) + 100, 1.0, np.nan)
    pore = well.pressure * known
    depleted = np.where(well.pressure < original, pore, np.nan)
    basis = np.where(np.isfinite(depleted), Basis.MEASURED, well.basis)
    log_error = (
        max(fitted.logs.fits[fitted.logs.chosen].misfit or 0.0, 0.03) * 1.25 if fitted.logs.checked_up_to else 0.1
    )
    error = np.select([basis == Basis.MEASURED, basis == Basis.LOGS], [0.005, log_error], 1.3 * log_error)
    error = running_mean(error, 31) * np.minimum(rows.sg(rock.overburden - rows.hydrostatic) / 0.8, 1.0)
    few = (len({each.rows.well.parent_key for each in fitted.wells}) < FEW_OFFSETS) & (basis != Basis.MEASURED)
    logged = np.where(np.isfinite(rock["sonic"]), 0.0, np.nan)
    uncertainty = Uncertainty(error, logged, logged, np.ones(len(rows)), few)
    limits = shoe_limits(well, held_by=("FIT", "LOT"))
    leak_off = np.fmax(fitted.stress.leak_off_ratio(rock, original), limits.held)
    at_least = np.fmax(original, up_through_seals(rock, original))
    return EarthModel(
        rock=rock,
        pore=pore,
        original_pore=original * known,
        pore_range=pore_range(rock, pore, uncertainty, at_least=at_least * known, depleted=depleted),
        from_logs=well.from_logs,
        depleted=depleted,
        worst=pressure_from_ratio(well.highest, rock.overburden, rows.hydrostatic),
        worst_well=np.full(len(rows), rows.well.name, object),
        basis=basis,
        mud=well.evidence.mud,
        leak_off_ratio=rows.pinned_or(
            "leak_off_ratio", np.where(np.isfinite(limits.held + limits.leaked), limits.held, leak_off)
        ),
        shmin_ratio=rows.pinned_or(
            "shmin_ratio", np.fmin(fitted.stress.shmin_ratio(rock, original), np.fmin(limits.leaked, limits.closed))
        ),
        loss_ratio=first_known(limits.lost, np.inf),
        uncertainty=uncertainty,
        offset_count=np.zeros(len(rows), int),
        match=np.full(len(rows), "own logs", object),
        unsupported=well.trust <= UNINFORMED,
    )
