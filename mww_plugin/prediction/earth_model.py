"""What is expected down a well before its wall is judged: rock, pore pressure and stress ratios, with their doubt."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from mww_plugin.block.interpretations import UserCurves
from mww_plugin.block.rock import Rock, unlogged_rock
from mww_plugin.block.rows import DepthGrid
from mww_plugin.calibration import constants
from mww_plugin.calibration.calibration import Calibration
from mww_plugin.calibration.pore.crest import carried_up_dip
from mww_plugin.calibration.pore.depletion import PressureHistory
from mww_plugin.calibration.pore.post_drill import HIGHEST_RATIO, Basis, PostDrill, log_ratio
from mww_plugin.calibration.pore.transfer import PressureTransfer, up_through_seals
from mww_plugin.calibration.ranges import Range, Uncertainty, pore_range
from mww_plugin.calibration.strength.holes import near_events
from mww_plugin.calibration.stress.fit import P90
from mww_plugin.calibration.stress.shoe_limits import offset_limits, offset_losses, shoe_limits
from mww_plugin.matching.blend import Blend
from mww_plugin.matching.logs import match_rock
from mww_plugin.physics.arrays import Array, first_known, hold_ends, running_mean
from mww_plugin.physics.pore_pressure import overpressure_ratio, pressure_from_ratio
from mww_plugin.physics.window import first_reason
from mww_plugin.prediction.offset_curves import OffsetCurves

_PRESSURES = ("pore", "original_pore", "depleted", "worst")


@dataclass(frozen=True, eq=False)
class Overruled:
    """The model as the `machine` left it, and the user's `curves`.

    `shmin` and `fracture` are in MPa where the user gave either of them, and NaN elsewhere.
    """

    machine: "EarthModel"
    curves: UserCurves
    shmin: Array
    fracture: Array


class MudProgramme(NamedTuple):
    """At each row: the weight in sg, 1 or 0 for oil-based mud, and the bit in inches. NaN where it is not stated."""

    weight: Array
    oil_based: Array
    bit: Array


@dataclass(frozen=True, eq=False)
class Reservoir:
    """The permeable `rows` of a unit whose pressure has changed. The well may have `tested` it, or the user set it."""

    name: str
    rows: Array
    history: PressureHistory
    tested: bool
    is_set: bool


@dataclass(frozen=True, eq=False, kw_only=True)
class EarthModel:
    """Pressures in MPa, mud in sg. `pore` is NaN where nothing is known, and `depleted` where nothing is depleted.

    `original_pore` is the pressure that the stresses were set up under. `loss_ratio` is infinite without losses.
    `noise` is the variance of the records that pore pressure rests on, over that of a mud record.
    `bit` is in inches, or NaN. `hole_misfit` is how much more often than expected the offsets' hole was enlarged, and
    `caved` is where this well's own wall is known to have failed.
    For the rows ahead of a bit, `open_hole_caps` are the weights at which the open hole has given way, by name, and
    `held_mud` is the weight in that hole, under which no mud is advised.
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
    noise: Array
    remote: Array
    unsupported: Array
    oil_based: Array
    bit: Array
    hole_misfit: Array
    caved: Array | bool = False
    crest_lift: Array | float = np.nan  # sg, by which a crest's pressure lies over the usual high case
    open_hole_caps: dict[str, Array] | None = None
    held_mud: Array | float = 0.0
    collapse_shift: Array | float = 0.0  # sg, from the collapse pressures that the user gave for offsets
    user: Overruled | None = None
    reservoirs: tuple[Reservoir, ...] = ()
    reservoir_original_sg: Array | float = np.nan

    def drilled_with(self, mud: MudProgramme | None) -> "EarthModel":
        """With the type of mud and the bits that a programme states."""
        if mud is None:
            return self
        return replace(
            self, oil_based=first_known(mud.oil_based, self.oil_based) == 1, bit=first_known(mud.bit, self.bit)
        )

    def on_rock(self, rock: Rock) -> "EarthModel":
        """With other logs on the same rows. Each pressure keeps its share of the way to the overburden."""

        def moved(pressure: Array) -> Array:
            ratio = overpressure_ratio(pressure, self.rock.overburden, rock.rows.hydrostatic)
            return pressure_from_ratio(ratio, rock.overburden, rock.rows.hydrostatic)

        pressures: dict[str, Any] = {name: moved(getattr(self, name)) for name in _PRESSURES}
        return replace(self, rock=rock, pore_range=Range(*map(moved, self.pore_range)), **pressures)


def pre_drill_model(transfer: PressureTransfer, fitted: Calibration, method: str, *, whole: bool = True) -> EarthModel:
    """Unless it is `whole`, all is left empty that, under the method gsm, moves neither pore pressure nor a bound."""
    rows = transfer.blend.target
    nothing = np.full(len(rows), np.nan)
    rock, log_errors = _matched_rock(transfer, fitted, method, whole)
    from_logs = fitted.logs.pressure(rock) if whole else nothing
    pore, basis = transfer.pressure(rock), transfer.basis if whole else nothing
    if method == "gsm_paper" and rock.shows_compaction:
        ratio, basis = log_ratio(rock, from_logs)
        ratio = np.where(transfer.reached, np.clip(ratio, 0, HIGHEST_RATIO), np.nan)
        pore = pressure_from_ratio(ratio, rock.overburden, rows.hydrostatic)

    down, up = _pore_half_widths(transfer, rock, pore)
    interpreted = OffsetCurves(transfer, fitted) if any(well.evidence.curves for well in transfer.wells) else None
    if interpreted:
        down, up = interpreted.half_widths(down, up)
    few, supported = transfer.offset_count < constants.FEW_OFFSETS, transfer.offset_count > 0
    uncertainty = Uncertainty(rows.sg(up) / P90, *log_errors, transfer.widening, few)
    depleted = transfer.depleted(rock)
    crest = carried_up_dip(transfer, rock)
    at_least = np.fmax.reduce([transfer.along_water(rock, pore), up_through_seals(rock, pore), crest])
    cases = pore_range(rock, pore, down, up, uncertainty, at_least=at_least, depleted=depleted)
    stressing = stressing_pressure(rows, pore, np.maximum(cases.low, rows.hydrostatic), supported)
    leak_off, shmin, losses = _stress_ratios(transfer, fitted, rock, stressing)
    if interpreted:
        leak_off, shmin = interpreted.stress_ratios(leak_off, shmin)
    worst, worst_well = transfer.worst(rock) if whole else (nothing, nothing)
    offsets = [well.evidence for well in transfer.wells]
    return EarthModel(
        rock=rock,
        pore=pore,
        original_pore=stressing,
        pore_range=cases,
        from_logs=from_logs,
        depleted=depleted,
        worst=worst,
        worst_well=worst_well,
        basis=basis,
        mud=transfer.mud if whole else nothing,
        leak_off_ratio=leak_off,
        shmin_ratio=shmin,
        loss_ratio=losses,
        uncertainty=uncertainty,
        offset_count=transfer.offset_count,
        match=_match_flags(transfer) if whole else np.full(len(rows), ""),
        noise=transfer.noise,
        remote=transfer.remote,
        unsupported=~supported,
        crest_lift=rows.sg(crest - pore - up),
        collapse_shift=interpreted.collapse_shift() if interpreted else 0.0,
        oil_based=rows.chooses("mud_type", "oil"),
        bit=nothing,
        hole_misfit=fitted.enlargement.carried(transfer.blend, offsets) if whole else nothing,
    )


def stressing_pressure(rows: DepthGrid, pore: Array, otherwise: Array, supported: Array) -> Array:
    """The pore pressure from which the stresses follow. One that is merely carried down never raises them.

    Below the last supported row, its overpressure counts to the base of that unit, and further down only `otherwise`.
    """
    last = np.maximum.accumulate(np.where(supported, np.arange(len(rows)), 0))
    same_unit = np.cumsum(np.diff(rows.unit, prepend=rows.unit[0]) != 0)
    held = np.where(same_unit == same_unit[last], rows.hydrostatic + (pore - rows.hydrostatic)[last], np.nan)
    return np.where(supported, pore, np.minimum(pore, np.fmax(held, otherwise)))


def _matched_rock(
    transfer: PressureTransfer, fitted: Calibration, method: str, whole: bool
) -> tuple[Rock, tuple[Array, Array]]:
    """From the logged offsets of the area, with the errors of its ln slowness and its sand fraction."""
    rows = transfer.blend.target
    logged = {
        match: well.rock
        for match, well, in_area in zip(transfer.blend.matches, transfer.wells, transfer.in_area[:, 0], strict=True)
        if well.rock.is_logged and in_area == 1
    }
    if not logged:
        return unlogged_rock(rows), (np.full(len(rows), np.nan),) * 2
    blend, ours = Blend(list(logged), transfer.blend.in_turn), method == "gsm"
    share = (
        rows.pinned_or("log_depth_share", fitted.errors.depth_share)
        if ours
        else np.full(len(rows), float(method == "depth"))
    )
    rock = match_rock(blend, list(logged.values()), depth_share=share, refine=ours, shale_logs=whole)
    sonic, sand = fitted.errors.near(blend) if whole else np.full((2, len(rows)), np.nan)
    # However remote it is, a copied log errs by no more than two unrelated ones differ, each scattered about the trend.
    unrelated = np.maximum(np.sqrt(2) * constants.TREND_SONIC, sonic)
    return rock, (np.minimum(sonic * transfer.widening, unrelated), sand * transfer.widening)


def _pore_half_widths(transfer: PressureTransfer, rock: Rock, pore: Array) -> tuple[Array, Array]:
    """In MPa. Blind errors cannot show a bias that all the offsets' own pressures share, so that is added."""
    rows = rock.rows
    shared = P90 * constants.UNMEASURED_PORE * (rock.overburden - rows.hydrostatic) * np.sqrt(transfer.noise)
    # The less sure the offsets' own pressures, the more they may understate an overpressure.
    understated = constants.UNDERSTATED_SHARE * np.sqrt(transfer.noise) * (pore - rows.hydrostatic)
    down, up = (np.hypot(rows.mpa(each), shared) for each in transfer.half_widths)
    return rock.levelled(down), rock.levelled(np.hypot(up, understated))


def _stress_ratios(
    transfer: PressureTransfer, fitted: Calibration, rock: Rock, pore: Array
) -> tuple[Array, Array, Array]:
    """Those of leak-off, of Sh and of recorded losses: the block's trend, and what single tests say outright."""
    rows, ratios = rock.rows, (fitted.stress.leak_off_ratio, fitted.stress.shmin_ratio)
    if transfer.blend.in_turn:
        own = ([ratio(each.rock, each.pressure) for each in transfer.wells] for ratio in ratios)
        leak_off, shmin = (hold_ends(rows.md, first_known(*transfer.matched(curves))) for curves in own)
    else:
        leak_off = fitted.stress.leak_off_ratio(rock, pore)
        shmin = fitted.stress.shmin_ratio(rock, pore, leak_off)
    limits = [offset_limits(offset) for offset in transfer.wells]
    total = np.maximum(transfer.nearness.sum(axis=0), 1e-300)

    def by_nearness(gap: Array, tested: list[int]) -> Array:
        """An offset with no test at a row counts as no gap there."""
        return np.asarray((np.fmax(gap, 0.0) * transfer.nearness[tested]).sum(axis=0) / total)

    def drop_to(curves: list[Array]) -> Array:
        """A weak shoe next door is never averaged away, however many sound ones lie further off."""
        tested, ratios = transfer.matched_where_known(curves)
        next_door = 1 / (1 + (transfer.blend.distance[tested] / constants.LEAK_OFF_DISTANCE) ** 2)
        return np.asarray(np.fmax(by_nearness(shmin - ratios, tested), np.fmax.reduce((shmin - ratios) * next_door)))

    tested, held = transfer.matched_where_known([each.held for each in limits])
    lift = by_nearness(held - leak_off, tested)
    drop, closure_drop = drop_to([each.leaked for each in limits]), drop_to([each.closed for each in limits])
    return (
        rows.pinned_or("leak_off_ratio", leak_off + lift - drop),
        rows.pinned_or("shmin_ratio", shmin - np.maximum(drop, closure_drop)),
        offset_losses(transfer, rock, pore),
    )


def _match_flags(transfer: PressureTransfer) -> Array:
    blend, rows = transfer.blend, transfer.blend.target
    drilled = {unit.key for offset in transfer.wells for unit in offset.rows.well.column.units}
    quality = blend.quality.max(axis=0) * transfer.by_tops
    flags = {
        "": ~transfer.reached,
        "depth": quality == 0,
        "unseen unit": (rows.unit >= 0) & ~rows.by_unit(dict.fromkeys(drilled, True), False),
        "other unit": quality < 1,
        "re-entered": np.interp(rows.md, rows.well.column.md, rows.well.column.re_entered) > 0.5,
        "below last tie": rows.stratigraphic_depth > max(each.ties[-1].target for each in blend.matches),
    }
    return first_reason(flags, "tops")


def post_drill_model(well: PostDrill, fitted: Calibration) -> EarthModel:
    """A drilled well by its own logs, tests and mud."""
    rock, rows, original = well.rock, well.rows, well.original_pressure
    # Below its last log or test, a well with no mud on record says nothing.
    informed = (
        np.isfinite(well.evidence.mud)
        | np.isfinite(rock["sonic"])
        | np.isin(well.basis, (Basis.LOGS, Basis.MEASURED, Basis.USER))
    )
    known = np.where(rows.md <= rows.md[informed].max(initial=0.0) + 100, 1.0, np.nan)
    pore = well.pressure * known
    depleted = np.where(well.pressure < original, pore, np.nan)
    basis = np.where(np.isfinite(depleted), Basis.MEASURED, well.basis)
    error = running_mean(constants.MUD_ERROR * np.sqrt(np.minimum(well.noise, 1.5)), 31)
    error *= np.minimum(rows.sg(rock.overburden - rows.hydrostatic) / 0.8, 1.0)
    half = rows.mpa(P90 * error)
    few = (len({each.rows.well.parent_key for each in fitted.wells}) < constants.FEW_OFFSETS) & (
        basis != Basis.MEASURED
    )
    logged = np.where(np.isfinite(rock["sonic"]), 0.0, np.nan)
    uncertainty = Uncertainty(error, logged, logged, np.ones(len(rows)), few)
    limits = shoe_limits(well, held_by=("FIT", "LOT"))
    trend = fitted.stress.leak_off_ratio(rock, original)
    leak_off, shmin = np.fmax(trend, limits.held), fitted.stress.shmin_ratio(rock, original, trend)
    at_least = np.fmax(original, up_through_seals(rock, original))
    return EarthModel(
        rock=rock,
        pore=pore,
        original_pore=original * known,
        pore_range=pore_range(rock, pore, half, half, uncertainty, at_least=at_least * known, depleted=depleted),
        from_logs=well.from_logs,
        depleted=depleted,
        worst=pressure_from_ratio(well.highest, rock.overburden, rows.hydrostatic),
        worst_well=np.array([rows.well.name], object).repeat(len(rows)),
        basis=basis,
        mud=well.evidence.mud,
        leak_off_ratio=rows.pinned_or(
            "leak_off_ratio", np.where(np.isfinite(limits.held + limits.leaked), limits.held, leak_off)
        ),
        shmin_ratio=rows.pinned_or("shmin_ratio", np.fmin(shmin, np.fmin(limits.leaked, limits.closed))),
        loss_ratio=first_known(np.fmin(limits.lost, limits.reported), np.inf),
        uncertainty=uncertainty,
        offset_count=np.zeros(len(rows), int),
        match=np.array(["own logs"], object).repeat(len(rows)),
        noise=well.noise,
        remote=np.zeros(len(rows), bool),
        unsupported=np.isinf(well.noise),
        oil_based=first_known(well.evidence.oil_based, rows.chooses("mud_type", "oil")) == 1,
        bit=rock["bit"],
        hole_misfit=np.zeros(len(rows)),
        caved=near_events(well.evidence, "cavings", "breakout"),
    )
