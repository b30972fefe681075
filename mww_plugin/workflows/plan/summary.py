"""A plan in words: its grade, what fails or is not shown, its contingency, and its architecture."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from mww_plugin.calibration.constants import CLEAR_OF_FLOW, NEAR_HYDROSTATIC, SEAT_ZONE
from mww_plugin.calibration.fitted import counted
from mww_plugin.common.plan_units import mud_number, mud_text, volume_unit
from mww_plugin.common.units import UnitSystem
from mww_plugin.physics.overburden import mud_pressure
from mww_plugin.planning.conditions import Conditions
from mww_plugin.planning.failures import interval_text, shortfall_text
from mww_plugin.planning.holes import inches
from mww_plugin.planning.obstacle import Obstacle, remedy_text
from mww_plugin.planning.programme import Programme
from mww_plugin.planning.seats import SHORTEST
from mww_plugin.planning.verdict import Verdict
from mww_plugin.workflows.plan.design import WellDesign
from mww_plugin.workflows.plan.ground import FAR_DEEPER
from mww_plugin.workflows.plan.notes import hole_text, plan_notes
from mww_plugin.workflows.plan.shoe_reasons import shoe_reasons

_NEAR_OBSTACLE = 200.0  # metres from where the high case stops, within which its widest range is quoted
_D_EXPONENT = 1.2  # Eaton's own, and not fitted to the offsets
_D_EXPONENT_SCATTER = 0.05  # assumed: a smaller share of the trend is lost among changes of bit and rock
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
    casing = counted(extra, "more string") if extra > 0 else "other casing" if contingency.switch else "the same casing"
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
            f"No log, test or mud record supports the pore pressure in {hole_text(beyond.md_m[unseen], units)}."
            " Add a well that drilled this rock: its tops and mud weights will do."
        )
    if len(deeper := beyond[~unseen]):
        worst = deeper.loc[deeper.pore_worst_sg.idxmax()]
        yield (
            f"In {hole_text(deeper.md_m, units)}, the rock lies over {units.depth.text(FAR_DEEPER)} deeper than in most"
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
    for line in list(obstacle.closed_intervals(units))[:1]:
        yield f"In the high case, {line[0].lower()}{line[1:]}"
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
        sign = f"If {signs} put pore pressure over {weight(switch.pore)}"
        masked = f" A mud of {mud_text(mud, units)} gives no gas or flow at that pressure." if hidden else ""
        yield (
            f"Decide by {depth(switch.md)}, in the {inches(drilled.hole)}-inch hole. Down to there, pore pressure is"
            f" expected to reach {weight(switch.expected)}, and {weight(switch.high)} in the high case. {sign},"
            f" {action} at {depth(early.md)}, and follow the contingency programme.{masked}"
        )
    if tests := contingency.needed_tests:
        usual, row_at = programme.high.leak_off, programme.high.row_at
        listed = ", ".join(
            f"{weight(least)} at {depth(md)} ({weight(usual[row_at(md)])} expected)" for md, least in tests
        )
        yield f"The contingency counts on stronger shoes. They must test to {listed}, or be squeezed."


def contingency_advice(plan: WellDesign, units: UnitSystem) -> Iterator[str]:
    """`contingency_lines`, and then the sign to switch on as the rig would read it, where the high case peaks.

    The corrected d-exponent follows Eaton (1975): dc / normal dc = ((Sv - P) / (Sv - Ph))^(1 / 1.2).
    """
    programme, contingency = plan.programme, plan.programme.contingency
    yield from contingency_lines(programme, units)
    if not (contingency and (switch := contingency.switch)):
        return
    rows = contingency.rows_to_switch
    row = rows.start + int(programme.high.pore[rows].argmax())
    at, pore = plan.profile.iloc[row], np.array([switch.pore, programme.well.pore[row], switch.high])
    effective = (at.overburden_sg - pore) / (at.overburden_sg - at.hydrostatic_sg)
    sign, expected, high = 1 - np.clip(effective, 0, 1) ** (1 / _D_EXPONENT)
    test = units.pressure.text(float(mud_pressure(switch.pore, at.tvd_m)))
    rate = ". The d-exponent would hardly show it"
    if sign - expected >= _D_EXPONENT_SCATTER:
        rate = (
            f", or a corrected d-exponent in shale more than {sign:.0%} under its normal trend ({expected:.0%} is"
            f" expected, and {high:.0%} in the high case)"
        )
    elif high - expected >= _D_EXPONENT_SCATTER:
        rate = (
            f". The corrected d-exponent in shale shows only the full high case, at {high:.0%} under its normal trend"
            f" ({expected:.0%} is expected)"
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
        if ours > usual:
            yield from (each.text for each in shoe_reasons(programme, units) if each.needed)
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
        elif programme.designed and (usual := _usual_top_hole(well)):
            said.append(
                f"The offsets' usually goes to {depth(usual)}, but the high case is not hydrostatic that deep. Set"
                " top_hole_m only if the survey shows that it is."
            )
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


def _usual_top_hole(well: Conditions) -> float | None:
    """The measured depth of the offsets' surface casing, if the high case alone keeps the plan's well short of it."""
    precedent = well.precedent
    usual = precedent.quantile([each.sections[0].burial for each in precedent.programmes])
    if well.rules.top_hole_m or not well.top_hole + SEAT_ZONE < usual < precedent.flow.burial - CLEAR_OF_FLOW:
        return None
    return float(well.md[well.row_at_burial(usual)])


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


def _named(verdict: Verdict, units: UnitSystem) -> str:
    return f"{inches(verdict.shoe.hole)}-inch hole to {units.depth.text(verdict.shoe.md)}"
