"""What a plan warns of, and what to watch while it is drilled."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from mww_plugin.calibration.constants import EVIDENCE_REACH, NEAR_HYDROSTATIC
from mww_plugin.common.notes import ResultNote
from mww_plugin.common.plan_units import percent
from mww_plugin.common.units import UnitSystem
from mww_plugin.planning.failures import interval_text
from mww_plugin.planning.programme import Programme
from mww_plugin.planning.verdict import equivalent_mud
from mww_plugin.workflows.plan.circulation import circulation_notes
from mww_plugin.workflows.plan.conditions import near_salt
from mww_plugin.workflows.plan.design import WellDesign
from mww_plugin.workflows.plan.ground import FAR_DEEPER, OUTWEIGHED
from mww_plugin.workflows.plan.losses import loss_notes
from mww_plugin.workflows.plan.sidetrack import sidetrack_notes

_ROUNDING = 0.01  # sg; less is lost in the rounding of a mud
_LIKELY = 0.25  # a chance of trouble that the rig must be prepared for
_TROUBLES = {
    "kick_chance": ("a kick", "Be ready to weight up."),
    "losses_chance": ("losses", "Keep the ECD low, and have lost-circulation material ready."),
}


def notes_of(plan: WellDesign, units: UnitSystem) -> dict[str, list[str]]:
    """The `warnings` that could change the decision, the prediction's among them, and the rest to `watch`."""
    own = list(plan_notes(plan, units))
    return {
        "warnings": [note.text for note in (*plan.ground.notes(units), *own) if note.severity == "decision"],
        "watch": [note.text for note in own if note.severity != "decision"],
    }


def plan_notes(plan: WellDesign, units: UnitSystem) -> Iterator[ResultNote]:
    """The plan's own notes. They count the contingency's mud as well as the base programme's."""
    programme = plan.programme
    yield from sidetrack_notes(plan, plan.ground.sidetrack, units)
    if plan.drilling and not plan.ground.cased:
        text = "casing.csv has no shoe above the bit, so the whole well is planned. Add the casing that is set."
        yield ResultNote("decision", text)
    if plan.ground.cased and np.isnan(plan.ground.cased[-1].hole):
        text = "The sizes of the casing that is set are assumed. Give hole_in or casing_in in casing.csv."
        yield ResultNote("decision", text)
    yield from circulation_notes(plan, units)
    yield from _no_preventer(programme, units)
    yield from _thin_beds(plan, units)
    yield from top_hole_collapse(plan, units)
    yield from _likely_switch(programme)
    ahead, mud = plan.profile[programme.to_drill].dropna(subset="pore_sg"), programme.equivalent_mud
    if ahead.empty:
        return
    heaviest = np.fmax(mud, equivalent_mud(programme.contingency.verdicts)) if programme.contingency else mud
    ready = pd.Series(heaviest)[ahead.index]
    unguarded = ready.index <= max((each.section.base for each in programme.ahead if each.section.top_hole), default=-1)
    yield from _worst_case(plan, ready[~unguarded], units)
    # Where the offsets' own top hole stood on sea water, that says more than a pressure read from another's mud.
    untried = unguarded & (ahead.md_m > programme.well.precedent.light_md)
    yield from _worst_case(plan, ready[untried], units, " and no preventer")
    yield from _unseen(plan, units)
    yield from loss_notes(programme, plan.ground.losses, plan.earth.rock.rows.formation, units)
    yield from _heavier_offsets(ahead, ready, units)
    yield from _poor_seats(plan, units)
    yield from _chances(plan, ahead, units)


def _no_preventer(programme: Programme, units: UnitSystem) -> Iterator[ResultNote]:
    """The signs of pressure in top hole that the rules let pass."""
    well, precedent, depth = programme.well, programme.well.precedent, units.depth.text
    sections, flow, overruled = [each.section for each in programme.ahead], precedent.flow, precedent.overruled[0]
    if any(each.top_hole and well.burial[each.base] >= flow.burial for each in sections):
        text = (
            f"{flow.well} met gas or a flow in the rock at {depth(well.md[well.row_at_burial(flow.burial)])}, which"
            " this plan drills with no preventer. Move the well, drill a pilot hole, or case above it with top_hole_m."
        )
        yield ResultNote("decision", text)
    if overruled > NEAR_HYDROSTATIC and any(each.on_light_mud for each in sections):
        text = (
            f"The plan takes the rock down to {depth(precedent.light_md)} as hydrostatic, on the offsets' light"
            f" mud. The prediction has up to {units.weight.text(overruled)} more."
        )
        yield ResultNote("decision", text)


def _thin_beds(plan: WellDesign, units: UnitSystem) -> Iterator[ResultNote]:
    programme, well = plan.programme, plan.programme.well
    short = plan.profile.collapse_sg - programme.equivalent_mud
    short = short[programme.to_drill & programme.passed & (well.md > well.precedent.light_md) & (short > _ROUNDING)]
    if len(short):
        text = (
            "Thin beds are left to break out: the base mud is under collapse in"
            f" {hole_text(plan.profile.md_m[short.index], units)}, by up to {units.weight.text(short.max())} at"
            f" {units.depth.text(well.md[short.idxmax()])}. Set collapse_share to 0 to hold them."
        )
        yield ResultNote("decision" if short.max() > OUTWEIGHED else "caution", text)


def top_hole_collapse(plan: WellDesign, units: UnitSystem) -> Iterator[ResultNote]:
    """Why the plots show collapse over a mud that keeps the rules."""
    programme, md = plan.programme, plan.profile.md_m
    short = plan.profile.collapse_sg - programme.equivalent_mud
    light = (md > programme.bit) & (md <= programme.well.precedent.light_md)
    short = short[light & programme.passed & (short > _ROUNDING)]
    if len(short):
        text = (
            f"In top hole, predicted collapse is over the mud in {hole_text(md[short.index], units)}, by up to"
            f" {units.weight.text(short.max())}. The offsets drilled that rock on such mud, so the plan does too."
            " Watch for cavings, and displace to weighted mud before a trip."
        )
        yield ResultNote("decision" if short.max() > OUTWEIGHED else "caution", text)


def _likely_switch(programme: Programme) -> Iterator[ResultNote]:
    if programme.contingency and (switch := programme.contingency.switch) and switch.chance >= _LIKELY:
        text = f"The chance of a switch to the contingency is {percent(switch.chance)}, so have its casing on the rig."
        yield ResultNote("decision", text)


def _heavier_offsets(ahead: pd.DataFrame, ready: pd.Series, units: UnitSystem) -> Iterator[ResultNote]:
    if (short := ahead.offset_mud_sg - ready).max() > OUTWEIGHED:
        row, weight = short.idxmax(), units.weight.text
        text = (
            f"The offsets ran {weight(ahead.offset_mud_sg[row])} at {units.depth.text(ahead.md_m[row])}, where the"
            f" plan has at most {weight(ready[row])}. Find out why they did."
        )
        yield ResultNote("decision", text)


def _poor_seats(plan: WellDesign, units: UnitSystem) -> Iterator[ResultNote]:
    programme, profile, depth = plan.programme, plan.profile, units.depth.text
    both = (*programme.verdicts[:-1], *(programme.contingency.verdicts[:-1] if programme.contingency else ()))
    seats = sorted({each.section.base for each in both if not each.cased and programme.to_drill[each.section.base]})
    own = {each.section.base for each in programme.verdicts}
    places = {row: depth(profile.md_m[row]) + ("" if row in own else " (contingency)") for row in seats}
    if in_sand := [places[row] for row in seats if profile.lithology[row] == "sand"]:
        text = f"Sand is expected at the shoe at {' and '.join(in_sand)}. Seek a shale, or it may test low."
        yield ResultNote("decision", text)
    salty = near_salt(plan.earth.rock.rows, profile.lithology.to_numpy())
    if in_salt := [places[row] for row in seats if salty[row]]:
        text = f"The shoe at {' and '.join(in_salt)} may land in salt, which creeps and washes out. Design for that."
        yield ResultNote("decision", text)


def _chances(plan: WellDesign, ahead: pd.DataFrame, units: UnitSystem) -> Iterator[ResultNote]:
    """The rules hold the mud to the expected window, so a wide range can leave trouble likely in a plan that holds."""
    programme, mud = plan.programme, plan.programme.equivalent_mud
    # The rows of the report's table, which has no chances for the conductor or for casing that is set.
    settled = max(each.section.base for each in programme.verdicts if each.cased or not each.section.top)
    risk = plan.risk()[settled + 1 :].set_index("md_m").dropna()
    for column, (trouble, precaution) in _TROUBLES.items() if len(risk) else ():
        chance, md = risk[column].max(), risk[column].idxmax()
        text = f"The highest chance of {trouble} in the base mud is {percent(chance)}, at {units.depth.text(md)}."
        if chance >= _LIKELY and programme.passed[programme.well.row_at(md)]:
            yield ResultNote("decision", f"{text} {precaution}")
        else:
            yield ResultNote("caution", text)
    if len(weak := ahead.md_m[mud[ahead.index] > ahead.shmin_low_sg]):
        text = f"The base mud exceeds the low case of the minimum stress in {hole_text(weak, units)}."
        yield ResultNote("caution", text)


def _worst_case(plan: WellDesign, ready: pd.Series, units: UnitSystem, lacking: str = "") -> Iterator[ResultNote]:
    """It could change the decision if it is far over the `ready` mud, and comes from an offset that weighs.

    On a crest any offset's counts, since a sand that dips away carries the pressure of its deep end up with it.
    """
    weight, telling, worst = units.weight.text, plan.ground.telling_worst, plan.profile
    over, rise = (worst.pore_worst_sg - ready).dropna(), plan.ground.rise
    on_crest, weighty = over[rise[over.index] > FAR_DEEPER], (telling.pore_worst_sg - ready).dropna()
    grave, why = True, ""
    if on_crest.max() > OUTWEIGHED and on_crest.max() >= weighty.max():
        over = on_crest
        why = (
            f" That rock lies {units.depth.text(rise[over.idxmax()])} shallower than in the offsets, and a crest can"
            " hold their deeper pressure. The high case may be too low."
        )
    elif grave := weighty.max() > OUTWEIGHED:
        worst, over = telling, weighty
    if over.max() > 0:
        row = over.idxmax()
        shares = {each.name: each.weight for each in plan.chosen.used} if plan.chosen else {}
        well = worst.pore_worst_well[row]
        source = f"{well}, with {percent(shares[well])} of the weight," if well in shares else "The worst case"
        text = (
            f"{source} points to a pore pressure of up to {weight(worst.pore_worst_sg[row])} at"
            f" {units.depth.text(plan.profile.md_m[row])}, where the plan has at most {weight(ready[row])}{lacking}."
        )
        yield ResultNote("decision" if grave else "caution", text + why)


def _unseen(plan: WellDesign, units: UnitSystem) -> Iterator[ResultNote]:
    """The gaps in the evidence that the grade lets pass."""
    programme, well = plan.programme, plan.programme.well
    gaps = plan.profile.md_m[plan.earth.unsupported & programme.to_drill & (well.md > well.precedent.light_md)]
    if len(gaps) and plan.ok:
        text = (
            f"No log, test or mud record supports the pore pressure in {hole_text(gaps, units)}. The grade takes it"
            " to follow the rock next to it, but a sealed bed there may not."
        )
        yield ResultNote("decision" if len(gaps) > EVIDENCE_REACH else "caution", text)


def hole_text(depths: pd.Series, units: UnitSystem) -> str:
    """Some metres of hole, by their measured depths, as "40 m of hole from 900 to 990 m"."""
    return f"{units.depth.text(len(depths))} of hole {interval_text(depths.min(), depths.max(), units)}"
