"""A plan in words: its grade, what fails or is not shown, its contingency, and what to watch."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mww_plugin.calibration.constants import NEAR_HYDROSTATIC, SEAT_ZONE
from mww_plugin.calibration.fitted import counted
from mww_plugin.common.notes import ResultNote
from mww_plugin.common.plan_units import mud_number, mud_text, percent, volume_unit
from mww_plugin.common.units import UnitSystem
from mww_plugin.physics.overburden import mud_pressure
from mww_plugin.planning.failures import interval_text, shortfall_text
from mww_plugin.planning.holes import inches
from mww_plugin.planning.obstacle import Obstacle, remedy_text
from mww_plugin.planning.programme import Programme
from mww_plugin.planning.seats import SHORTEST
from mww_plugin.planning.verdict import Verdict, equivalent_mud
from mww_plugin.workflows.plan.circulation import circulation_notes
from mww_plugin.workflows.plan.conditions import FAR_DEEPER, OUTWEIGHED, near_salt
from mww_plugin.workflows.plan.design import WellDesign
from mww_plugin.workflows.plan.sidetrack import sidetrack_notes

_NEAR_OBSTACLE = 200.0  # metres from where the high case stops, within which its widest range is quoted
_D_EXPONENT = 1.2  # Eaton's own, and not fitted to the offsets
_D_EXPONENT_SCATTER = 0.05  # assumed: a smaller share of the trend is lost among changes of bit and rock
_BREAKS_OUT = 0.01  # sg under collapse; less is lost in the rounding of a mud
_GAS_SHOWS = 0.1  # sg of overbalance, beyond which even swabbing draws in no gas


def verdict_line(programme: Programme, units: UnitSystem) -> str:
    """The grade and its reason, as the banner has them."""
    ahead, depth, contingency = programme.ahead, units.depth.text, programme.contingency
    count = counted(len(ahead), "more section" if len(ahead) < len(programme.verdicts) else "section")
    reach = f"{count} to TD at {depth(programme.well.td)}"
    if programme.grade == "no programme":
        return _no_programme(programme, count, units)
    if len(programme.unsupported):
        return f"Not shown: {depth(len(programme.unsupported))} of the hole lies beyond what the offsets can show."
    if not programme.keeps_rules:
        return "Not shown: the window is unknown in part of the hole."
    if not contingency:
        return f"Not shown: {reach} in the expected case, but the high case does not get there."
    if programme.grade == "holds":
        return f"Holds: {reach}. The same casing serves the high case, and the mud outweighs it."
    extra = len(contingency.verdicts) - len(programme.verdicts)
    casing = counted(extra, "more string") if extra > 0 else "other shoes" if contingency.switch else "the same casing"
    heaviest = max(each.mud.max() for each in contingency.verdicts if not each.cased)
    return (
        f"Holds with contingency: {reach}. The high case takes {casing}, and mud of up to {mud_text(heaviest, units)}."
    )


def _no_programme(programme: Programme, count: str, units: UnitSystem) -> str:
    depth, current = units.depth.text, programme.ahead[0]
    if programme.bit and programme.bit > programme.well.md[current.section.top]:
        so_far = replace(current.section, base=programme.well.row_at(programme.bit))
        lightest, heaviest = replace(so_far, base=min(so_far.base + SHORTEST, current.section.base)).mud_range
        if lightest > heaviest + 1e-6 and programme.well.held[so_far.base] > heaviest:
            return f"No programme. With the bit at {depth(programme.bit)} there is no window: cure or case."
        if not so_far.fits() and so_far.base > so_far.top + SHORTEST:
            return f"No programme. With the bit at {depth(programme.bit)} the open hole breaks the rules: case it here."
    if programme.obstacle:
        allowed = f"{depth(programme.obstacle.deepest_md)} of {depth(programme.well.td)}"
        return f"No programme fits: the rules allow {allowed}. The nearest miss is shown."
    return f"No programme: this one fails in {sum(bool(each.failures) for each in programme.ahead)} of {count}."


def failure_lines(programme: Programme, units: UnitSystem) -> list[str]:
    """What fails in the expected case, and for a well with no programme, what would open it."""
    obstacle, well = programme.obstacle, programme.well
    failing = [f"{_named(each, units)}: {each.status(units)}." for each in programme.ahead if each.failures]
    if not obstacle:
        return failing
    unknown = well.md[obstacle.start.row :][np.isnan(well.lower + well.upper)[obstacle.start.row :]]
    needed = [f"a known window {interval_text(unknown[0], unknown[-1], units)}"] if len(unknown) else []
    if remedies := obstacle.remedies(units):
        needed.append(f"any one of: {'; '.join(remedies)}" if len(remedies) > 1 else remedies[0])
    opened = f"It would open with {', and '.join(needed)}." if needed else "No single change that was tried opens it."
    if obstacle.goes_some_way:
        opened += f" As it is, TD could be {units.depth.text(obstacle.deepest_md)}."
    return [*obstacle.closed_intervals(units), opened, *failing]


def not_shown_lines(plan: WellDesign, units: UnitSystem) -> Iterator[str]:
    """Why a plan is not shown to hold, and the evidence that would change that."""
    programme = plan.programme
    beyond = plan.profile[plan.profile.md_m.isin(programme.unsupported)]
    unseen = plan.earth.unsupported[beyond.index]
    if unseen.any():
        yield (
            f"No log, test or mud record supports the pore pressure in {_hole(beyond.md_m[unseen], units)}. Add a well"
            " that drilled this rock: its tops and mud weights will do."
        )
    if len(deeper := beyond[~unseen]):
        worst = deeper.loc[deeper.pore_worst_sg.idxmax()]
        yield (
            f"In {_hole(deeper.md_m, units)}, the rock lies over {units.depth.text(FAR_DEEPER)} deeper than in most"
            f" offsets, and the worst case reaches {units.weight.text(worst.pore_worst_sg)} where the high case is"
            f" {units.weight.text(worst.pore_high_sg)}. Add wells that met this rock at a like depth: their tops and"
            " mud weights will do."
        )
    if not programme.keeps_rules or programme.contingency:
        return
    if programme.way_round and (switch := programme.way_round.switch):
        yield (
            f"The high case needs other casing from {units.depth.text(switch.md)} on, before any sign of it would show."
            " Let the shoes be chosen, to see a programme that has that casing from the start."
        )
        return
    obstacle = plan.ground.high_obstacle
    if obstacle.deepest_md >= programme.well.md[-1]:
        stuck = next(each for each in programme.ahead if not each.high.fits())
        yield (
            f"In the high case no mud gets through the {_named(stuck, units)}, and the casing above leaves no way"
            " around that. Other shoes or wider holes may: let them be chosen, with shoe_case set to high."
        )
        return
    if obstacle.goes_some_way:
        yield f"No casing gets the high case below {units.depth.text(obstacle.deepest_md)} within the rules."
    yield from list(obstacle.closed_intervals(units))[:1]
    yield _evidence_needed(obstacle, programme, units)


def _evidence_needed(obstacle: Obstacle, programme: Programme, units: UnitSystem) -> str:
    weight, high = units.weight.text, obstacle.well
    near = np.abs(high.md - obstacle.deepest_md) <= _NEAR_OBSTACLE
    row = int(np.nanargmax(np.where(near, high.pore - programme.well.pore, -np.inf)))
    lower = programme.well.towards(high, obstacle.bearable_share).pore
    needed = [
        "pressure tests or mud records from nearer wells, if they narrow the range so that the high case at"
        f" {units.depth.text(high.md[row])} falls from {weight(high.pore[row])} to {weight(lower[row])}"
    ]
    if obstacle.lift:
        needed.append(f"leak-off tests that prove the rock {shortfall_text(obstacle.lift, units)} stronger")
    needed += [remedy_text(name, value, units) for name, value in obstacle.limits.items()]
    return f"What would change the grade: {'; or '.join(needed)}."


def contingency_lines(programme: Programme, units: UnitSystem) -> Iterator[str]:
    """What to do if the high case comes in, and how it will show."""
    if not (contingency := programme.contingency):
        return
    depth, weight = units.depth.text, units.weight.text
    if not any(each.high_failures for each in programme.ahead):
        yield "Every section keeps the rules in the high case, in its own mud."
    shared = list(zip(programme.verdicts, contingency.verdicts[: contingency.shared], strict=False))
    for base, high in shared:
        if base.section.on_light_mud and high.mud.max() > base.mud.max():
            yield f"Keep {mud_text(high.mud.max(), units)} mud ready to kill a flow in the {_named(base, units)}."
    if changed := [high for base, high in shared if base.high_failures and high.mud.max() > base.mud.max()]:
        muds = ", ".join(
            f"{mud_text(each.mud.max(), units)} in the {inches(each.shoe.hole)}-inch hole" for each in changed
        )
        yield f"On connection gas, splintery cavings or a flow, be ready to go to {muds}."
    if switch := contingency.switch:
        drilled, early = (each[contingency.shared].shoe for each in (programme.verdicts, contingency.verdicts))
        action = "case it" if early.hole == drilled.hole else f"open it to {inches(early.hole)} inches and set a liner"
        mud = programme.equivalent_mud[programme.well.row_at(switch.md)]
        hidden = mud > switch.pore + _GAS_SHOWS
        signs = "the logs or a test" if hidden else "gas, a flow, the logs or a test"
        if contingency.clear_cut:
            sign = f"If {signs} put pore pressure over {weight(switch.pore)}"
        else:
            sign = f"The base programme has little reserve, so if {signs} show any more than is expected"
        masked = f" A mud of {mud_text(mud, units)} gives no gas or flow at that pressure." if hidden else ""
        yield (
            f"Decide by {depth(switch.md)}, in the {inches(drilled.hole)}-inch hole. Down to there, pore pressure is"
            f" expected to reach {weight(switch.expected)}, and {weight(switch.high)} in the high case. {sign},"
            f" {action} at {depth(early.md)}, and follow the contingency programme.{masked}"
        )
    if tests := contingency.needed_tests:
        listed = ", ".join(f"{weight(least)} at {depth(md)}" for md, least in tests)
        yield f"The contingency rests on shoes that the high pressure has made stronger. They must test to {listed}."


def contingency_advice(plan: WellDesign, units: UnitSystem) -> Iterator[str]:
    """`contingency_lines`, and then the sign to switch on as the rig would read it, where the high case peaks.

    The corrected d-exponent follows Eaton (1975): dc / normal dc = ((Sv - P) / (Sv - Ph))^(1 / 1.2).
    """
    programme, contingency = plan.programme, plan.programme.contingency
    yield from contingency_lines(programme, units)
    if not (contingency and (switch := contingency.switch)):
        return
    top = programme.verdicts[contingency.shared].section.top
    row = top + int(programme.high.pore[top : programme.well.row_at(switch.md) + 1].argmax())
    at, pore = plan.profile.iloc[row], np.array([switch.pore, programme.well.pore[row], switch.high])
    effective = (at.overburden_sg - pore) / (at.overburden_sg - at.hydrostatic_sg)
    sign, expected, high = 1 - np.clip(effective, 0, 1) ** (1 / _D_EXPONENT)
    test = units.pressure.text(float(mud_pressure(switch.pore, at.tvd_m)))
    rate = ". The d-exponent would hardly show it"
    if high - expected >= _D_EXPONENT_SCATTER:
        rate = (
            f", or a corrected d-exponent in shale more than {sign:.0%} under its normal trend ({expected:.0%} is"
            f" expected, and {high:.0%} in the high case)"
        )
    place = units.depth.text(at.md_m)
    yield f"On the rig, the sign near {place} is a formation test over {test}{rate}. If no sign can be read, switch."


def architecture_lines(programme: Programme, units: UnitSystem) -> Iterator[str]:
    """That shallow gas is not assessed, how deep the top hole may go, and what the casing was modelled on."""
    yield from _top_hole(programme, units)
    well, depth = programme.well, units.depth.text
    precedent, ahead = well.precedent, programme.ahead
    if not ahead:
        return
    if programme.designed and (offsets := precedent.programmes):
        top = ahead[0].section.top or ahead[0].section.base
        usual = precedent.quantile([len(each.shoes_below(top)) for each in offsets])
        ours = sum(top < each.section.base < well.last for each in ahead)
        best = max(offsets, key=lambda each: each.weight)
        yield (
            f"The casing follows {counted(len(offsets), 'offset')}, {best.well} the most. Between"
            f" {depth(well.md[top])} and TD they usually set {counted(int(usual), 'string')},"
            f" and this plan sets {ours}."
        )
    elif programme.designed:
        yield "No offset has its casing in casing.csv, so the plan has the fewest strings that keep the rules."


def _top_hole(programme: Programme, units: UnitSystem) -> Iterator[str]:
    well, depth, weight = programme.well, units.depth.text, units.weight.text
    precedent, said = well.precedent, []
    if top_hole := [each for each in programme.ahead if each.section.top_hole]:
        shoe, flow = depth(top_hole[-1].shoe.md), precedent.flow
        said.append(f"Shallow gas is not assessed. The hole to {shoe} has no preventer, and needs its own survey.")
        if well.burial[top_hole[-1].section.base] < flow.burial <= well.top_hole + SEAT_ZONE:
            said.append(f"It ends above the gas or flow that {flow.well} met.")
    if precedent.restored_md > programme.bit:
        fluid = "sea water" if well.datum.offshore else "spud mud"
        text = (
            f"{' and '.join(each.well for each in precedent.witnesses[:2])} drilled the rock down to"
            f" {depth(precedent.light_md)} on {fluid} with no gas or flow on record, so the plan takes it to stand on"
            " that, and to be hydrostatic in every case."
        )
        if precedent.overruled[1] > NEAR_HYDROSTATIC:
            expected, high = (weight(max(each, 0.0)) for each in precedent.overruled)
            text += (
                f" The prediction has up to {expected} more, and {high} in its high case, and is followed again from"
                f" {depth(precedent.restored_md)}."
            )
        said.append(text)
    if said:
        yield " ".join(said)


def _unguarded(plan: WellDesign, units: UnitSystem) -> Iterator[ResultNote]:
    """What the rules let pass: signs of pressure in hole with no preventer, and thin beds that break out."""
    programme, depth = plan.programme, units.depth.text
    well, flow = programme.well, programme.well.precedent.flow
    if any(each.section.top_hole and well.burial[each.section.base] >= flow.burial for each in programme.ahead):
        text = (
            f"{flow.well} met gas or a flow in the rock at {depth(well.md[well.row_at_burial(flow.burial)])}, which"
            " this plan drills with no preventer. Move the well, drill a pilot hole, or case above it with top_hole_m."
        )
        yield ResultNote("decision", text)
    if (over := well.precedent.overruled[0]) > NEAR_HYDROSTATIC and any(
        each.section.on_light_mud for each in programme.ahead
    ):
        text = (
            f"The plan takes the rock down to {depth(well.precedent.light_md)} as hydrostatic, on the offsets' light"
            f" mud. The prediction has up to {units.weight.text(over)} more."
        )
        yield ResultNote("decision", text)
    short = plan.profile.collapse_sg - programme.equivalent_mud
    short = short[programme.to_drill & (well.md > well.precedent.light_md) & (short > _BREAKS_OUT)]
    if len(short) and programme.keeps_rules:
        text = (
            "Thin beds are left to break out: the base mud is under collapse in"
            f" {_hole(plan.profile.md_m[short.index], units)}, by up to {units.weight.text(short.max())} at"
            f" {depth(well.md[short.idxmax()])}. Set collapse_share to 0 to hold them."
        )
        yield ResultNote("decision" if short.max() > OUTWEIGHED else "caution", text)


def wellhead_lines(plan: WellDesign, units: UnitSystem) -> Iterator[str]:
    """The highest wellhead pressure of both programmes, and whether the worst case or a shoe sets it."""
    programme, depth, pressure = plan.programme, units.depth.text, units.pressure.text
    both = (*programme.ahead, *(programme.contingency.verdicts if programme.contingency else ()))
    known = [each for each in both if not each.cased and np.isfinite(each.section.wellhead_pressure)]
    if not known:
        return
    highest = max(known, key=lambda each: each.section.wellhead_pressure)
    section, shared = highest.section, any(each.shoe is highest.shoe for each in programme.verdicts)
    whose = "the" if shared else "the contingency's"
    row = plan.profile.iloc[section.top + int(section.gas_to_surface.argmax())]
    worst = f"the worst case of {units.weight.text(row.pore_worst_sg)} at {depth(row.md_m)}"
    if (uncapped := section.gas_to_surface.max()) > section.wellhead_pressure:
        shoe = depth(section.well.md[section.top])
        cause = f"The shoe at {shoe} would break at that; if it held, {worst} would give {pressure(uncapped)}"
    else:
        cause = f"It comes from {worst}"
    yield (
        f"Highest wellhead pressure: {pressure(section.wellhead_pressure)}, with {whose}"
        f" {inches(highest.shoe.hole)}-inch hole full of gas. {cause}."
    )


def plan_notes(plan: WellDesign, units: UnitSystem) -> Iterator[ResultNote]:
    """The plan's own notes. They count the contingency's mud as well as the base programme's."""
    programme, profile, depth, weight = plan.programme, plan.profile, units.depth.text, units.weight.text
    yield from sidetrack_notes(plan, plan.ground.sidetrack, units)
    if plan.drilling and not plan.ground.cased:
        text = "casing.csv has no shoe above the bit, so the whole well is planned. Add the casing that is set."
        yield ResultNote("decision", text)
    yield from circulation_notes(plan, units)
    yield from _unguarded(plan, units)
    ahead, mud = profile[programme.to_drill].dropna(subset="pore_sg"), programme.equivalent_mud
    if ahead.empty:
        return
    ready = np.fmax(mud, equivalent_mud(programme.contingency.verdicts)) if programme.contingency else mud
    yield from _worst_case(plan, pd.Series(ready)[ahead.index], units)
    if (short := ahead.offset_mud_sg - ready[ahead.index]).max() > OUTWEIGHED:
        row = ahead.loc[short.idxmax()]
        text = (
            f"The offsets ran {weight(row.offset_mud_sg)} at {depth(row.md_m)}, where the plan has at most"
            f" {weight(ready[row.name])}. Find out why they did."
        )
        yield ResultNote("decision", text)
    both = (*programme.verdicts[:-1], *(programme.contingency.verdicts[:-1] if programme.contingency else ()))
    seats = {each.section.base for each in both if not each.cased and programme.to_drill[each.section.base]}
    if in_sand := [depth(profile.md_m[row]) for row in sorted(seats) if profile.lithology[row] == "sand"]:
        text = f"Sand is expected at the shoe at {' and '.join(in_sand)}. Seek a shale, or it may test low."
        yield ResultNote("decision", text)
    salty = near_salt(plan.earth.rock.rows, profile.lithology.to_numpy())
    if in_salt := [depth(profile.md_m[row]) for row in sorted(seats) if salty[row]]:
        text = f"The shoe at {' and '.join(in_salt)} may land in salt, which creeps and washes out. Design for that."
        yield ResultNote("decision", text)
    risk = plan.risk().loc[ahead.index].set_index("md_m").dropna()
    if len(risk):
        kick, losses = (
            f"{percent(each.max())} at {depth(each.idxmax())}" for each in (risk.kick_chance, risk.losses_chance)
        )
        yield ResultNote("caution", f"In the base mud, the highest chance of a kick is {kick}, and of losses {losses}.")
    if len(weak := ahead.md_m[mud[ahead.index] > ahead.shmin_low_sg]):
        yield ResultNote("caution", f"The base mud exceeds the low case of the minimum stress in {_hole(weak, units)}.")


def _worst_case(plan: WellDesign, ready: pd.Series, units: UnitSystem) -> Iterator[ResultNote]:
    """It could change the decision if it is far over the `ready` mud, and comes from an offset that weighs."""
    weight, telling = units.weight.text, plan.ground.telling_worst
    grave = (telling.pore_worst_sg - ready).max() > OUTWEIGHED
    worst = telling if grave else plan.profile
    if (over := worst.pore_worst_sg - ready).max() > 0:
        row = over.idxmax()
        shares = {each.name: each.weight for each in plan.chosen.used} if plan.chosen else {}
        well = worst.pore_worst_well[row]
        source = f"{well}, with {percent(shares[well])} of the weight," if well in shares else "The worst case"
        text = (
            f"{source} points to a pore pressure of up to {weight(worst.pore_worst_sg[row])} at"
            f" {units.depth.text(plan.profile.md_m[row])}, where the plan has at most {weight(ready[row])}."
        )
        yield ResultNote("decision" if grave else "caution", text)


def notes_of(plan: WellDesign, units: UnitSystem) -> dict[str, list[str]]:
    """The `warnings` that could change the decision, the prediction's among them, and the rest to `watch`."""
    own = list(plan_notes(plan, units))
    return {
        "warnings": [note.text for note in (*plan.ground.notes(units), *own) if note.severity == "decision"],
        "watch": [note.text for note in own if note.severity != "decision"],
    }


def summary_lines(plan: WellDesign, units: UnitSystem) -> list[str]:
    """For the terminal and run.json. The notes that could change the decision go with the prediction's warnings."""
    programme = plan.programme
    return [
        verdict_line(programme, units),
        *_listed(programme.verdicts, units),
        *switched_lines(programme, units),
        *failure_lines(programme, units),
        *not_shown_lines(plan, units),
        *contingency_advice(plan, units),
        *wellhead_lines(plan, units),
        *architecture_lines(programme, units),
        *(note.text for note in plan_notes(plan, units) if note.severity != "decision"),
    ]


def switched_lines(programme: Programme, units: UnitSystem) -> Iterator[str]:
    """The contingency's own sections, if it has any."""
    if (contingency := programme.contingency) and contingency.switch:
        yield "The contingency programme, from the switch:"
        yield from _listed(contingency.verdicts[contingency.shared :], units)


def _listed(verdicts: Sequence[Verdict], units: UnitSystem) -> Iterator[str]:
    for each in verdicts:
        section, parts = each.section, [mud_text(each.mud.max(), units)]
        if each.mud[0] < each.mud.max():
            parts[0] = f"{mud_number(each.mud[0], units)} rising to {parts[0]}"
        if section.riserless:
            parts[0] += " riserless"
        if np.isfinite(each.liner_top):
            parts.append("liner")
        if each.cased:
            parts.append("already cased")
        elif tolerance := section.tolerance(each.mud):
            wellhead = units.pressure.text(section.wellhead_pressure)
            parts += [f"kick tolerance {volume_unit(units).text(tolerance.volume)}", f"wellhead up to {wellhead}"]
        if each.failures and not each.cased:
            parts.append("FAILS")
        yield f"  {_named(each, units)}: {', '.join(parts)}"


def _hole(depths: pd.Series, units: UnitSystem) -> str:
    return f"{units.depth.text(len(depths))} of hole {interval_text(depths.min(), depths.max(), units)}"


def _named(verdict: Verdict, units: UnitSystem) -> str:
    return f"{inches(verdict.shoe.hole)}-inch hole to {units.depth.text(verdict.shoe.md)}"
