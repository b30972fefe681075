"""A plan in words: its verdict, its high case, and the rules that it was held to."""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from mww_plugin.calibration.fitted import counted
from mww_plugin.common.plan_units import mud_text, percent, volume_unit
from mww_plugin.common.units import UnitSystem
from mww_plugin.planning.failures import interval_text, shortfall_text
from mww_plugin.planning.holes import UNDER_REAMED, inches
from mww_plugin.planning.programme import Programme, Verdict
from mww_plugin.workflows.plan.design import WellDesign


def verdict_line(programme: Programme, units: UnitSystem) -> str:
    ahead = [each for each in programme.verdicts if not each.cased]
    failing, td = sum(bool(each.failures) for each in ahead), units.depth.text(programme.well.td)
    count = counted(len(ahead), "more section" if len(ahead) < len(programme.verdicts) else "section")
    if not failing:
        caution = " The high case needs a contingency." * programme.needs_contingency
        return f"{'The plan' if programme.designed else 'The given programme'} is ok: {count} to TD at {td}.{caution}"
    if programme.obstacle:
        deepest = units.depth.text(programme.obstacle.deepest_md)
        return f"No programme fits: the rules allow {deepest} of {td}. The nearest miss is shown."
    return f"The programme fails in {failing} of {count}."


def failure_lines(programme: Programme, units: UnitSystem) -> list[str]:
    """What fails, and for a well with no plan, what would open it."""
    obstacle, well = programme.obstacle, programme.well
    lines = list(obstacle.closed_intervals(units)) if obstacle else []
    lines += [
        f"{_named(each, units)}: {each.status(units)}."
        for each in programme.verdicts
        if each.failures and not each.cased
    ]
    if obstacle:
        unknown = well.md[obstacle.start.row :][np.isnan(well.lower + well.upper)[obstacle.start.row :]]
        needed = [f"a known window {interval_text(unknown[0], unknown[-1], units)}"] if len(unknown) else []
        if remedies := obstacle.remedies(units):
            needed.append(f"{'any one of: ' * (len(remedies) > 1)}{'; '.join(remedies)}")
        opened = (
            f"It would open with {', and '.join(needed)}." if needed else "No single change that was tried opens it."
        )
        lines.append(
            f"{opened} As it is, TD could be {units.depth.text(obstacle.deepest_md)}."
            if obstacle.goes_some_way
            else opened
        )
    return lines


def high_case_lines(programme: Programme, units: UnitSystem) -> list[str]:
    ahead = [each for each in programme.verdicts if not each.cased]
    if not any(each.high_failures for each in ahead):
        return ["Every section also holds in the high case of pore pressure, with no contingency string."]
    lines = [
        f"{_named(each, units)}: {each.high_case_remedy(units)}."
        for each in ahead
        if not math.isnan(each.contingency_md)
    ]
    if heavier := [each for each in ahead if each.high_failures and not math.isnan(each.high_case_mud)]:
        changes = (
            f"{mud_text(each.high_case_mud, units)} in the {inches(each.shoe.hole)}-inch hole" for each in heavier
        )
        lines.append(f"A change of mud would hold: {', '.join(changes)}.")
    if stuck := [each for each in ahead if each.high_failures and not each.high_case_remedy(units)]:
        lines.append(f"It fails too in the {_sizes(stuck)}.")
    return lines


def high_case_plan_lines(programme: Programme) -> Iterator[str]:
    """Contingency strings are placed section by section, so they need not add up to a plan."""
    if any(each.high_failures for each in programme.verdicts if not each.cased) and not programme.obstacle:
        count = programme.high_case_sections
        outcome = "would not reach TD" if count is None else f"would take {counted(count, 'section')}"
        yield f"Planned afresh for the high case at every depth, the well {outcome}."


def watch_lines(plan: WellDesign, units: UnitSystem) -> Iterator[str]:
    """A plan can be ok on the middle case, and still be near to even odds, or under what one offset met."""
    profile, mud = plan.profile, plan.programme.equivalent_mud
    over = (profile.pore_worst_sg - mud)[profile.md_m >= max(plan.top_hole_md, plan.programme.bit)]
    if over.max() > 0:
        row = profile.loc[over.idxmax()]
        source = f" (from {row.pore_worst_well})" if row.pore_worst_well else ""
        yield (
            f"The worst case of pore pressure{source} is {units.weight.text(row.pore_worst_sg)} at"
            f" {units.depth.text(row.md_m)}, where the mud is {units.weight.text(mud[row.name])}."
        )
    risk = plan.risk().iloc[1:].set_index("md_m").loc[plan.programme.bit :].dropna()
    if len(risk):
        chances = (
            f"{words} {percent(risk[column].max())} at {units.depth.text(risk[column].idxmax())}"
            for words, column in (
                ("a kick", "kick_chance"),
                ("collapse", "collapse_chance"),
                ("losses", "losses_chance"),
            )
        )
        yield f"The highest chances in this mud: {', '.join(chances)}."


def summary_lines(plan: WellDesign, units: UnitSystem) -> list[str]:
    programme, volume = plan.programme, volume_unit(units)
    lines = [verdict_line(programme, units)]
    for each in programme.verdicts:
        tolerance = each.section.tolerance(each.mud)
        parts = [
            mud_text(each.mud.max(), units) + " riserless" * (each.section.open_top and programme.well.datum.offshore),
            f"kick tolerance {volume.text(tolerance.volume)}" if tolerance else "",
            "already cased" if each.cased else "FAILS" if each.failures else "ok",
        ]
        lines.append(f"  {_named(each, units)}: {', '.join(filter(None, parts))}")
    return [
        *lines,
        *failure_lines(programme, units),
        *_unrecorded_casing(plan),
        *(f"High case. {line}" for line in (*high_case_lines(programme, units), *high_case_plan_lines(programme))),
        *watch_lines(plan, units),
    ]


def assumptions(plan: WellDesign, units: UnitSystem) -> list[str]:
    well, depth, volume = plan.programme.well, units.depth.text, volume_unit(units).text
    rules, surface = well.rules, "seabed" if well.datum.offshore else "ground"
    if well.datum.offshore:
        top_hole = (
            "is riserless. Its mud weight is the fluid's own density, under sea water of 1.03 sg, and its margins apply"
            " to that density"
        )
    else:
        top_hole = (
            "has a diverter and no preventer. The conductor's hole returns at the ground, and is judged on that datum"
        )
    strings = defaultdict(list)
    for each in plan.programme.verdicts:
        if not each.section.top_hole:
            strings[each.section.hole.pipe, each.section.hole.collar].append(each)
    slim = any(each.shoe.hole in UNDER_REAMED for each in plan.programme.verdicts)
    return [
        *_unrecorded_casing(plan),
        f"Static mud stays {shortfall_text(rules.lower_margin_sg, units)} above the lower bound for swab, and"
        f" {shortfall_text(rules.upper_margin_sg, units)} below the upper bound and the shoe's strength for surge and"
        " circulation, unless a formation or a hole size has its own margin. No hydraulics are calculated.",
        f"The conductor is set {depth(rules.conductor_m)} below the {surface}. Hole down to {depth(rules.top_hole_m)}"
        f" below the {surface} {top_hole}. Top hole cannot be shut in, so it has no kick tolerance; shallow gas needs"
        " its own study.",
        f"No open hole is longer than {depth(rules.longest_open_hole_m)}, and at most"
        f" {counted(rules.most_sections, 'section')} follow the conductor. Casing is taken to seal; its burst,"
        " collapse, wear and cement are not designed here.",
        f"The design kick is {volume(rules.kick_small_hole_m3)} in 8 1/2-inch hole and smaller, and"
        f" {volume(rules.kick_large_hole_m3)} in larger, of gas of {units.weight.text(rules.gas_density_sg)}, at"
        f" {shortfall_text(rules.kick_intensity_sg, units)} over pore pressure or at the mud's own pressure if that is"
        " higher. It is one bubble that grows by Boyle's law, tried at every depth of the bit, with no choke-line"
        " friction.",
        "An untested shoe is trusted with the low case (P10) of its leak-off. A kick must also spare the rock below"
        " it, which is taken at its expected leak-off, or at any losses on record.",
        f"The annulus is in gauge, with {depth(rules.collars_m)} of collars"
        + "".join(
            f"; {inches(pipe)}-inch pipe and {inches(collar)}-inch collars in the {_sizes(sections)}"
            for (pipe, collar), sections in strings.items()
        )
        + "."
        + " Holes of 20 and 14 3/4 inches, and the next one down, usually need under-reaming." * slim,
        "Each section's mud is the given one, or else the offsets' practice kept inside these rules.",
        "The high case has pore pressure at its P90, and the collapse that follows. The upper bound and the shoes get"
        " no credit for that pressure.",
        *(["The riser margin is reported, and not required."] if well.datum.offshore else []),
    ]


def _unrecorded_casing(plan: WellDesign) -> Iterator[str]:
    if plan.drilling and not any(each.cased for each in plan.programme.verdicts):
        yield "casing.csv has no shoe above the bit, so the whole well is planned. Add the casing that is set."


def _sizes(verdicts: list[Verdict]) -> str:
    *others, last = (inches(each.shoe.hole) for each in verdicts)
    return f"{', '.join(others)} and {last}-inch holes" if others else f"{last}-inch hole"


def _named(verdict: Verdict, units: UnitSystem) -> str:
    return f"{inches(verdict.shoe.hole)}-inch hole to {units.depth.text(verdict.shoe.md)}"
