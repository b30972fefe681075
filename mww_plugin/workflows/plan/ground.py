"""All that a plan takes from its prediction, whatever the shoes: both cases, the hole so far, and the evidence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

import numpy as np
import pandas as pd
from scipy.ndimage import binary_closing

from mww_plugin.block.shoe import Shoe
from mww_plugin.calibration.constants import CURABLE, EVIDENCE_REACH, FEW_OFFSETS
from mww_plugin.calibration.geomodel import Geomodel
from mww_plugin.common.notes import ResultNote
from mww_plugin.common.units import UnitSystem
from mww_plugin.physics.arrays import Array, first_known, weighted_mean
from mww_plugin.physics.pore_pressure import pressure_from_ratio
from mww_plugin.planning.conditions import Conditions
from mww_plugin.planning.layout import start_below
from mww_plugin.planning.obstacle import Obstacle
from mww_plugin.planning.programme import settled_shoes
from mww_plugin.planning.verdict import Verdict
from mww_plugin.prediction.profile import geomodel_of
from mww_plugin.workflows.plan.circulation import with_circulation
from mww_plugin.workflows.plan.conditions import expected_case, high_case
from mww_plugin.workflows.plan.losses import Losses, losses_ahead
from mww_plugin.workflows.plan.precedent import as_top_hole_showed, precedent_for
from mww_plugin.workflows.plan.sidetrack import Sidetrack, sidetrack_of, with_logged_holes
from mww_plugin.workflows.window.notes import notes_for
from mww_plugin.workflows.window.record_notes import TELLING_WEIGHT
from mww_plugin.workflows.window.result import Result

FAR_DEEPER = 500.0  # metres of burial; about what a ramp of overpressure takes
OUTWEIGHED = 0.1  # sg; so much more pressure than the mud would be a serious kick
_UPPER_LIMITS = {
    "shmin_sg": "minimum stress",
    "fracture_sg": "leak-off",
    "overburden_sg": "overburden",
    "breakdown_sg": "breakdown",
}


@dataclass(frozen=True, eq=False)
class Ground:
    """`profile` is the result's, but `as_top_hole_showed` it, and with the upper bound below a new shoe."""

    result: Result
    profile: pd.DataFrame
    model: Geomodel
    middle: Conditions
    high: Conditions
    losses: Losses
    sidetrack: Sidetrack | None = None

    @property
    def bit(self) -> float:
        """Its measured depth in metres; 0 before the well is begun, or the kick-off of a sidetrack."""
        kickoff = self.sidetrack.kickoff_md if self.sidetrack else 0.0
        return max(kickoff, self.result.drilling.bit_md if self.result.drilling else 0.0)

    @cached_property
    def cased(self) -> list[Shoe]:
        """The shoes that are set, each with its mud. One is as strong as its leak-off, or as a FIT that it held."""
        drilling, well = self.result.drilling, self.middle
        shoes, top = (list(self.sidetrack.shoes), self.sidetrack.kickoff_md) if self.sidetrack else ([], well.md[0])
        if drilling is None:
            return shoes
        own = drilling.own.evidence
        mud, bit = own.mud_records, pd.Series(own.rock["bit"], own.rows.md)
        for shoe in with_logged_holes(drilling.shoes, bit).itertuples():
            row = well.row_at(shoe.md_m)
            if row > well.row_at(top) and shoe.md_m <= drilling.bit_md:
                strength = first_known(shoe.leak_off_sg, np.maximum(shoe.held_sg, well.strength[row]))
                run = mud.mud_weight_sg[(mud.md_m > top) & (mud.md_m < shoe.md_m)].max()
                shoes.append(Shoe(shoe.md_m, shoe.hole_in, mud=float(run), leak_off=float(strength)))
                top = shoe.md_m
        return shoes

    @cached_property
    def high_obstacle(self) -> Obstacle:
        """What stops the high case, whatever the shoes. It is kept, since a dragged shoe does not change it."""
        bit = self.bit if self.cased else 0.0
        return Obstacle(
            self.high, start_below(self.middle, settled_shoes(self.middle, self.cased, bit), bit), self.middle
        )

    @cached_property
    def telling_worst(self) -> pd.DataFrame:
        """The profile's two columns of the worst case, from those offsets alone that have a telling weight.

        Among a basin's hundred offsets, some far one has nearly always met a pressure close to the overburden.
        """
        chosen, rock = self.result.chosen, self.result.earth.rock
        worst = self.profile[["pore_worst_sg", "pore_worst_well"]]
        if chosen is None:
            return worst
        least = min(TELLING_WEIGHT, max(each.weight for each in chosen.used))
        names = [each.name for each in chosen.used if each.weight >= least]
        transfer, rows = chosen.transfer, rock.rows
        offsets = np.array([well.evidence.name for well in transfer.wells], object)
        ratios = transfer.greatest([well.highest for well in transfer.wells])
        met = np.nan_to_num(rows.sg(pressure_from_ratio(ratios, rock.overburden, rows.hydrostatic)))
        met[~np.isin(offsets, names)] = 0.0
        theirs = {"pore_worst_sg": np.minimum(met.max(axis=0), worst.pore_worst_sg)}
        others = worst.assign(**theirs, pore_worst_well=offsets[met.argmax(axis=0)])
        return worst.where(worst.pore_worst_well.isin(names), others)

    @cached_property
    def rise(self) -> Array:
        """In metres: how much shallower each row's rock lies than in the offsets."""
        return -_extra_burial(self.result)

    def enlargement(self, verdicts: Sequence[Verdict], mud: Array) -> Array:
        """The chance of enlarged hole at each row, with these sections' bits and this weight from the drill floor."""
        earth, bit = self.result.earth, np.full(len(mud), np.nan)
        for each in reversed(verdicts):
            bit[each.section.rows] = each.shoe.hole
        chance = self.result.fitted.enlargement.chance(
            self.model, mud - self._collapse_shift, bit, earth.oil_based, earth.hole_misfit
        )
        return np.where(self.profile.stability == "unknown", np.nan, chance)

    @cached_property
    def _collapse_shift(self) -> Array:
        """In sg: how far the user's curves or a network have moved collapse from the model's own."""
        return np.nan_to_num(self.profile.collapse_sg.to_numpy() - self.model.rock.rows.sg(self.model.collapse()))

    @cached_property
    def notes(self) -> Callable[[UnitSystem], list[ResultNote]]:
        """The prediction's notes, which are worded once for each system of units."""
        return cache(partial(notes_for, self.result))


def ground_of(result: Result) -> Ground:
    """The slow part of a plan, which does not depend on its shoes."""
    (model, undepleted_shmin), profile = geomodel_of(result.earth, result.fitted), _below_new_shoes(result.profile)
    precedent, losses = precedent_for(result), losses_ahead(result)
    profile = as_top_hole_showed(profile, model.rock.rows, precedent)
    unsupported = _unbridged(result.earth.unsupported) | far_deeper(result)
    middle = expected_case(model.rock.rows, profile, unsupported, precedent)
    middle = replace(middle, settings=with_circulation(result), lost_at=losses.lost_at)
    given = "user_curves" in profile and profile.user_curves.str.contains("collapse").any()
    if len(result.fitted.strength.formations) and middle.rules.collapse_share and not given:
        middle = replace(middle, fitted_collapse=True)
    weak = undepleted_shmin > model.shmin
    if result.drilling and result.drilling.held_mud_sg:
        middle = _holding(middle, result, result.drilling.bit_md, result.drilling.held_mud_sg)
        weak |= middle.md <= result.drilling.bit_md
    middle, high = (_under_limits(each, profile) for each in (middle, high_case(middle, profile, model, weak)))
    return Ground(result, profile, model, middle, high, losses, sidetrack_of(result, middle))


def _under_limits(well: Conditions, profile: pd.DataFrame) -> Conditions:
    """Two limits may be tighter than the rock's own: on overbalance in a depleted sand, and where mud was lost.

    Such losses are cured on about the weight that lost it, or that the offsets or this well ran there all the same.
    """
    tried = np.fmax(np.maximum(well.lost_at, well.held), profile.offset_mud_sg.to_numpy())
    limits = {
        "the sticking limit": np.asarray(profile.get("sticking_sg", np.nan)),
        "the limit from a near offset's losses": tried + CURABLE + well.upper_margin,
    }
    for name, limit in limits.items():
        named = np.where(limit < well.upper, name, well.upper_limit)
        well = replace(well, upper=np.where(limit < well.upper, limit, well.upper), upper_limit=named)
    return well


def _unbridged(unsupported: Array) -> Array:
    """Without the short gaps that have evidence above and below. Evidence carries as far into one from each side."""
    return unsupported & ~binary_closing(~unsupported, np.ones(2 * int(EVIDENCE_REACH) + 1))


def _extra_burial(result: Result) -> Array:
    """In metres: how much deeper each row's rock lies than in the offsets that have a record of it."""
    if result.chosen is None:
        return np.zeros(len(result.profile))
    transfer = result.chosen.transfer
    return weighted_mean(transfer.blend.extra_burial, transfer.weights * transfer.informed)


def far_deeper(result: Result) -> Array:
    """Where the rock lies far deeper than in all but a few offsets, and one met well over the high case in it.

    Rock that is carried down tends to more overpressure, and the ranges were not learned that far from their records.
    """
    if result.chosen is None:
        return np.zeros(len(result.profile), bool)
    transfer, profile = result.chosen.transfer, result.profile
    extra, deeper = transfer.blend.extra_burial, _extra_burial(result) > FAR_DEEPER
    few = transfer.blend.count_wells(transfer.informed & (extra <= FAR_DEEPER)) < FEW_OFFSETS
    return deeper & few & (profile.pore_worst_sg > profile.pore_high_sg + OUTWEIGHED).to_numpy()


def _below_new_shoes(profile: pd.DataFrame) -> pd.DataFrame:
    """While drilling, the last shoe's test caps the profile down to TD. In a plan it caps only its own section."""
    if "upper_cased_sg" not in profile:
        return profile
    upper = profile.upper_cased_sg
    governs = [upper == profile.upper_sg, *(upper == profile[column] for column in _UPPER_LIMITS)]
    names = np.select(governs, [profile.upper_limit, *_UPPER_LIMITS.values()], "recorded losses")
    return profile.assign(upper_sg=upper, upper_limit=np.where(upper.isna(), "", names))


def _holding(well: Conditions, result: Result, bit: float, held: float) -> Conditions:
    """With the mud that is held as a floor from the bit on.

    Below a new shoe the floor is lifted in a unit where pressure was measured, or mud was lost. The mud of top hole
    says nothing of the hole below it. The open hole has borne that mud and its circulation, so only losses or the
    shoe's own test can say that it is weaker.
    """
    row, profile, unit = well.row_at(bit), result.profile, result.earth.rock.rows.unit
    shown = (profile.pore_basis == "measured").to_numpy() | (well.upper_limit == "recorded losses")
    free = np.isin(unit, unit[shown & (well.md > bit)]) | (bit <= result.top_hole_md)
    floor = np.where((well.md > bit) & ~free, held, 0.0)
    floor[row] = held
    last_shoe = well.row_at(result.drilling.shoes.md_m.max()) if result.drilling and len(result.drilling.shoes) else row
    proven = np.zeros(len(floor))
    if bit > result.top_hole_md and row > last_shoe:
        proven[last_shoe : row + 1] = held + well.upper_margin[last_shoe : row + 1]
    proven[well.upper_limit == "recorded losses"] = 0.0
    stronger = {name: np.maximum(getattr(well, name), proven) for name in ("upper", "strength", "leak_off")}
    return replace(well, held=floor, **stronger)
