"""The rules that a plan was held to, in words."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from mww_plugin.calibration.constants import CURABLE
from mww_plugin.calibration.fitted import counted
from mww_plugin.common.plan_units import volume_unit
from mww_plugin.common.units import UnitSystem
from mww_plugin.physics.arrays import runs
from mww_plugin.planning.failures import interval_text
from mww_plugin.planning.holes import UNDER_REAMED, inches
from mww_plugin.planning.programme import Programme
from mww_plugin.workflows.plan.design import WellDesign


def assumptions(programme: Programme, units: UnitSystem) -> list[str]:
    """Each from the values that were used."""
    well, depth, volume = programme.well, units.depth.text, volume_unit(units).text
    rules, surface = well.rules, "seabed" if well.datum.offshore else "ground"

    def weight(value: float) -> str:
        return f"{round(units.weight.convert(value), units.weight.decimals + 1):g} {units.weight.label}"

    if well.datum.offshore:
        top_hole = (
            "is riserless. Its mud weight is the fluid's own density, under sea water of 1.03 sg, and its margins apply"
            " to that density. Below it, the riser margin is reported, and not required"
        )
    else:
        top_hole = (
            "has a diverter and no preventer. The conductor's hole returns at the ground, and is judged on that datum"
        )
    return [
        f"The base programme keeps the rules in the expected case. Its shoes are chosen for the {rules.shoe_case} case,"
        f" and its mud for the {rules.mud_case} case: the offsets' practice kept inside these rules, unless it is"
        " given. Top hole gives no sign of pressure, so its mud covers the high case where it can.",
        "The high case is one earth, with pore pressure at its P90. The horizontal stresses, the leak-off, collapse and"
        " breakdown follow that pressure, but a depleted sand and rock that has lost mud stay as weak as they are. The"
        " contingency's mud keeps the offsets' overbalance, as far as the rules allow.",
        f"Static mud stays {weight(rules.lower_margin_sg)} above the lower bound for swab, and"
        f" {weight(rules.upper_margin_sg)} below the upper bound and the shoe's strength for surge and"
        " circulation, unless a formation or a hole size has its own margin. No hydraulics are calculated.",
        _collapse(programme, units),
        *_losses(programme, units),
        f"The conductor is set {depth(well.conductor)} below the {surface}. Top hole may go to {depth(well.top_hole)}"
        f" below it, and {top_hole}. Top hole cannot be shut in, so it has no kick tolerance."
        " Shallow gas is not assessed.",
        f"No open hole is longer than {depth(well.longest)}, and at most"
        f" {counted(rules.most_sections, 'section')} follow the conductor. Casing is taken to seal; its burst,"
        " collapse, wear and cement are not designed here.",
        f"The design kick is {volume(rules.kick_small_hole_m3)} in 8 3/4-inch hole and smaller, and"
        f" {volume(rules.kick_large_hole_m3)} in larger, of gas of {weight(rules.gas_density_sg)}, at"
        f" {weight(rules.kick_intensity_sg)} over pore pressure or at the mud's own pressure if that is"
        " higher. It is one bubble that grows by Boyle's law, tried at every depth of the bit, with no choke-line"
        " friction.",
        "An untested shoe is trusted with the low case (P10) of its leak-off. A kick must also spare the rock below"
        " it, which is taken at its expected leak-off, or at any losses on record. In the high case a shoe is trusted"
        " with more only where the plan names the test that it rests on: with the rise in pressure, up to that"
        " earth's expected leak-off. Half of all shoes test lower than expected. If a squeeze does not mend one, plan"
        " again before drilling on.",
        f"Wellhead pressure is at the {surface}, shut in on a hole full of that gas, from the worst case of pore"
        " pressure. Only the high case (P90) of the shoe's leak-off caps it. It has no allowance for killing the well.",
        _annulus(programme, units),
    ]


def mud_type_line(plan: WellDesign, units: UnitSystem) -> str:
    """The type of mud that the wall's strength and the chance of enlarged hole are for."""
    md, oil = plan.profile.md_m, plan.earth.oil_based
    kind = "oil-based mud" if oil.all() else "water-based mud"
    if oil.any() and not oil.all():
        spans = [interval_text(md[start], md[end - 1], units) for start, end in runs(oil) if oil[start]]
        kind = f"oil-based mud {' and '.join(spans)}, and water-based mud elsewhere"
    return f"Collapse and enlarged hole assume {kind}."


def _collapse(programme: Programme, units: UnitSystem) -> str:
    well = programme.well
    text = f"The mud may let {well.rules.collapse_share:.0%} of any {units.depth.text(200)} of hole break out."
    if well.fitted_collapse:
        return f"{text} Collapse was fitted to the offsets' static mud, so it needs no further margin for swab."
    return text


def _losses(programme: Programme, units: UnitSystem) -> Iterator[str]:
    if np.isfinite(programme.well.lost_at).any():
        yield (
            "Where a near offset lost mud in a unit, both programmes circulate under that weight, unless the rules need"
            f" more. No mud may be over {units.weight.text(CURABLE)} above both it and the offsets' usual mud."
        )


def _annulus(programme: Programme, units: UnitSystem) -> str:
    verdicts = (*programme.verdicts, *(programme.contingency.verdicts if programme.contingency else ()))
    holes = sorted({each.section.hole for each in verdicts if not each.section.top_hole}, key=lambda hole: -hole.size)
    sizes = defaultdict(list)
    for hole in holes:
        sizes[f"{inches(hole.pipe)}-inch pipe and {inches(hole.collar)}-inch collars"].append(inches(hole.size))
    strings = "".join(f"; {string} in {' and '.join(dict.fromkeys(each))}-inch hole" for string, each in sizes.items())
    text = f"The annulus is in gauge, with {units.depth.text(programme.well.rules.collars_m)} of collars{strings}."
    if any(hole.size in UNDER_REAMED for hole in holes):
        return f"{text} Holes of 20, 14 3/4 and 4 3/4 inches, and the next one down, usually need under-reaming."
    return text
