"""The offsets' casing programmes laid onto the target, and what their top hole shows of its pressure."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd

from mww_plugin.block.rows import DepthGrid
from mww_plugin.block.well import Well
from mww_plugin.calibration import constants
from mww_plugin.calibration.evidence import Evidence
from mww_plugin.calibration.weighting import years_apart
from mww_plugin.matching.match import Match
from mww_plugin.physics.arrays import Array, first_known, ramp
from mww_plugin.physics.window import bound
from mww_plugin.planning.holes import SAME_SIZE, hole_for
from mww_plugin.planning.precedent import Flow, OffsetProgramme, OffsetSection, Precedent
from mww_plugin.workflows.window.result import Result

_NEAREST = 80  # wells with casing on record, among which the most alike are sought
_SAME_SHOE = 50.0  # metres; a string that ends this near to TD or to the next is no choice of seat
_DEEPEST_SURFACE_SHOE = 2000.0  # metres of burial; a record that starts deeper has lost its upper strings
_PORE_COLUMNS = ["pore_low_sg", "pore_sg", "pore_high_sg"]


def precedent_for(result: Result) -> Precedent:
    """The programmes of the near, recent wells of like depth, and the top hole that they allow."""
    study, rows = result.study, result.earth.rock.rows
    wells = [well for well in study.block.wells if well.name != rows.well.name]
    if result.chosen and result.chosen.others:
        picked = {each.name for each in result.chosen.used}
        candidates = [well for well in wells if well.name in picked]
    else:
        candidates = wells
    known = {each.evidence.name: each.evidence for each in result.fitted.wells}
    used = result.chosen.transfer.wells if result.chosen else []
    programmes, read = [], {each.evidence.name: each.evidence for each in used}
    for well, weight, shoes in most_alike(rows, candidates, wells):
        evidence = read.setdefault(well.name, known.get(well.name) or study.records(well))
        programmes.append(offset_programme(study.match(rows, evidence.rows), evidence, shoes, weight))
    flows = [
        Flow(float(rows.burial[_shallower_match(study.match(rows, each.rows), md)]), name)
        for name, each in read.items()
        if (md := _first_flow(each))
    ]
    if result.drilling and (md := _first_flow(result.drilling.own.evidence)):
        flows.append(Flow(float(np.interp(md, rows.md, rows.burial)), rows.well.name))
    precedent = Precedent(tuple(programmes), flow=min(flows, default=Flow()))
    return with_top_hole(precedent, rows, result.profile, own_evidence=bool(result.seismic or result.drilling))


def most_alike(
    target: DepthGrid, candidates: Sequence[Well], block: Sequence[Well]
) -> list[tuple[Well, float, pd.DataFrame]]:
    """Each with its share of the weight and its `strings_of`. Sidetracks share one well's weight.

    w = 1 / ((1 + (r/L)^2) (1 + (t/T)^2) (1 + (ln(z/z0)/Z)^2)), where r is the distance, t how many years older it is
    than the newest, and z and z0 are the burials of its TD and the target's. Z is wider for a deeper well.
    """
    alike = [well for well in candidates if well.datum.offshore == target.well.datum.offshore]
    away = np.array([math.dist((well.path.x[-1], well.path.y[-1]), (target.x[-1], target.y[-1])) for well in alike])
    near = list(islice((each for each in np.argsort(away, kind="stable") if len(alike[each].casing)), _NEAREST))
    if not near:
        return []
    wells = [alike[each] for each in near]
    years = years_apart(target.well.year, np.array([well.year for well in wells]))
    depths = np.array([well.path.tvd.max() - well.datum.mudline for well in wells]) / target.burial.max()
    weights = 1 / (1 + (away[near] / constants.PROGRAMME_DISTANCE) ** 2)
    weights /= 1 + ((years - years.min()) / constants.PROGRAMME_AGE) ** 2
    weights /= 1 + (np.log(depths) / np.where(depths > 1, constants.PROGRAMME_DEEPER, constants.PROGRAMME_DEPTH)) ** 2
    whole = (
        (wells[each], weights[each], strings)
        for each in np.argsort(-weights, kind="stable")
        if (strings := strings_of(wells[each], block)) is not None
    )
    found = list(islice(whole, int(constants.PROGRAMME_OFFSETS)))
    bores = Counter(well.parent_key for well, _, _ in found)
    total = sum(weight / bores[well.parent_key] for well, weight, _ in found)
    return [(well, float(weight / bores[well.parent_key] / total), strings) for well, weight, strings in found]


def strings_of(well: Well, block: Iterable[Well]) -> pd.DataFrame | None:
    """Its casing records from the top, without pilot holes. None if they lack the upper strings.

    A sidetrack that lists only its own strings takes those above from the bore of its family that lists the most.
    """

    def own(bore: Well, above: float = math.inf) -> pd.DataFrame:
        casing = bore.casing
        holes = first_known(casing.hole_in.to_numpy(), np.array(list(map(hole_for, casing.casing_in.tolist())), float))
        pilot = holes + SAME_SIZE < np.fmax.accumulate(holes[::-1])[::-1]
        pilot |= np.array(["pilot" in name.lower() for name in casing.string.tolist()], bool)
        kept = casing.use.to_numpy() & ~pilot & (casing.md_m.to_numpy() < above)
        return casing.assign(hole_in=holes).iloc[np.flatnonzero(kept)]

    strings = own(well)
    if well.parent:
        first = np.min(strings.md_m.to_numpy(), initial=np.inf) - _SAME_SHOE
        family = (own(each, first) for each in block if each.parent_key == well.parent_key)
        strings = pd.concat([max(family, key=len), strings])
    burial = well.path.tvd_at(strings.md_m.to_numpy()) - well.datum.mudline
    below = burial[burial > constants.DEEPEST_CONDUCTOR]
    return strings if len(below) and below[0] < _DEEPEST_SURFACE_SHOE else None


def offset_programme(match: Match, evidence: Evidence, strings: pd.DataFrame, weight: float) -> OffsetProgramme:
    """A shoe goes to the same place in the same unit, or else to the same burial, as the surface casing always does."""
    target, offset, well = match.target, match.offset, match.offset.well
    mud_md, mud = evidence.mud_records.md_m.to_numpy(), evidence.mud_records.mud_weight_sg.to_numpy()
    td, conductor, top = well.path.td, None, well.path.md_at(well.datum.mudline)
    depths = np.append(strings.md_m.to_numpy(), td)
    burials = well.path.tvd_at(depths) - well.datum.mudline
    by_tops, by_burial = match.to_target(depths), _rows_at_burial(target, burials)
    places = np.where(by_tops >= 0, by_tops, by_burial).tolist()
    sections: list[OffsetSection] = []
    records = zip(*(strings[name].tolist() for name in ("string", "md_m", "hole_in", "casing_in")), strict=True)
    for number, (string, md, hole, casing) in enumerate(records):
        name, ends, burial = str(string).lower(), md > td - _SAME_SHOE, float(burials[number])
        if (number + 1 < len(strings) and depths[number + 1] < md + _SAME_SHOE) or ("open" in name and not ends):
            continue
        row = places[number] if sections else int(by_burial[number])
        run = np.fmax.reduce(mud[(mud_md > top) & (mud_md <= md)], initial=np.nan)
        liner = "liner" in name if name and "open" not in name else None
        section = OffsetSection(md, burial, row, hole, casing, liner, float(run))
        if burial <= constants.DEEPEST_CONDUCTOR:
            conductor = section
        elif ends or 0 <= row < len(target) - _SAME_SHOE:
            sections.append(section)
        else:
            sections.append(section._replace(row=-1))
        top = md
    if not sections or sections[-1].md <= td - _SAME_SHOE:
        run = np.fmax.reduce(mud[mud_md > top], initial=np.nan)
        sections.append(OffsetSection(td, float(burials[-1]), places[-1], mud=float(run)))
    light_md, light_mud = _on_light_mud(mud_md, mud, conductor.md if conductor else 0.0, sections[0].md)
    light_to = _as_steep_as(match, light_md) if light_md > 0 else light_md
    distance = float(np.hypot(*(offset.place - target.place)))
    return OffsetProgramme(
        well.name, weight, tuple(sections), conductor, distance, well.year, light_to, light_mud, well.parent_key
    )


def _on_light_mud(md: Array, mud: Array, top: float, shoe: float) -> tuple[float, float]:
    """How deep a top hole was drilled on about sea water, and its density. Heavier mud at the shoe is for the trip.

    The depth is 0 if it was drilled on weighted mud, and NaN if its mud is not on record.
    """
    inside = (md > top) & (md <= shoe)
    light = inside & (mud <= constants.SPUD_MUD)
    if not light.any():
        return 0.0 if (inside & (md < shoe - _SAME_SHOE)).any() else math.nan, math.nan
    deepest = float(md[light][-1])
    weighted_up = ((md > deepest) & (md < shoe - _SAME_SHOE)).any()
    return deepest if weighted_up else shoe, float(np.median(mud[light]))


def _as_steep_as(match: Match, md: float) -> int:
    """The target's row at an offset's depth, or above it where the target is far steeper, and so may not stand."""
    offset = match.offset
    steeper = (
        match.target.inclination > offset.inclination[offset.md <= md].max(initial=0.0) + constants.LIGHT_MUD_ANGLE
    )
    return min(_shallower_match(match, md), int(steeper.argmax()) if steeper.any() else len(steeper))


def _rows_at_burial(target: DepthGrid, burials: Array) -> Array:
    datum = target.well.datum
    return target.down_by_depth.row_at(burials + datum.mudline - datum.kb)


def _shallower_match(match: Match, md: float) -> int:
    """The target's row at an offset's depth, by tops or by burial: its last row if it reaches neither."""
    offset, depth = match.offset.well, np.array([md])
    by_burial = _rows_at_burial(match.target, offset.path.tvd_at(depth) - offset.datum.mudline)
    both = int(match.to_target(depth)[0]), int(by_burial[0])
    return min((row for row in both if row >= 0), default=len(match.target) - 1)


def _first_flow(evidence: Evidence) -> float | None:
    """The measured depth at which a well first met gas or a flow, if it did."""
    events = evidence.events
    depths = [each.md for each in evidence.tests_of("kick")]
    if len(events):
        depths += events.md_m[events.kind.isin(("kick", "connection_gas"))].tolist()
    return min(depths, default=None)


def with_top_hole(precedent: Precedent, rows: DepthGrid, profile: pd.DataFrame, *, own_evidence: bool) -> Precedent:
    """Top hole goes as deep as the offsets' did, while the high case is hydrostatic and above the first flow.

    Hole that stood open on about sea water is a flow test. So where near offsets did that, the high case is
    hydrostatic, unless a clear overpressure is predicted. Most offsets together outweigh even that, if it was only
    inferred from the others' mud, and the target has no seismic or hole as its `own_evidence`.
    """
    if not (programmes := precedent.programmes):
        return precedent
    share, hydrostatic = 1 - constants.USUAL_SHARE, rows.sg(rows.hydrostatic)
    burial, row = np.maximum.accumulate(rows.burial), np.arange(len(rows))
    over, high = (profile[name].to_numpy() - hydrostatic for name in ("pore_sg", "pore_high_sg"))
    clear = ~((over <= constants.DOUBTED_OVERPRESSURE) & (high <= constants.DOUBTED_HIGH_CASE))
    inferred = (profile.pore_basis == "mud").to_numpy() & (not own_evidence)
    above_flow = precedent.flow.burial - constants.CLEAR_OF_FLOW
    firm = _stated(profile, hydrostatic) | (burial > above_flow) | (clear & ~inferred)

    def above(stops: Array) -> int:
        return max(int(stops.argmax()) - 1, 0) if stops.any() else len(rows) - 1

    shown = min(precedent.light_to(share), above(firm | (clear & (row > precedent.light_to(0.5)))))
    limits = (
        precedent.quantile([each.sections[0].burial for each in programmes], share),
        burial[above((row > shown) & ~(high <= constants.NEAR_HYDROSTATIC))],
        above_flow,
    )
    precedent = replace(precedent, top_hole=max(float(min(limits)), constants.TOP_HOLE))
    if not shown:
        return precedent
    restored = min(above(firm), above(burial > burial[shown] + constants.LATE_RAMP_LENGTH))
    return replace(
        precedent,
        light_md=float(rows.md[shown]),
        restored_md=float(rows.md[restored]),
        overruled=(float(over[: shown + 1].max()), float(high[: shown + 1].max())),
    )


def as_top_hole_showed(profile: pd.DataFrame, rows: DepthGrid, precedent: Precedent) -> pd.DataFrame:
    """With pore pressure hydrostatic in every case, as far down as the offsets' top hole showed that.

    Pressure cannot jump at a shoe, so below there it comes back to the prediction as a late ramp does while drilling.
    """
    if not precedent.light_md:
        return profile
    hydrostatic, kept = rows.sg(rows.hydrostatic), ramp(rows.md, precedent.light_md, precedent.restored_md + 1)
    pore = {name: profile[name] - (1 - kept) * np.maximum(profile[name] - hydrostatic, 0.0) for name in _PORE_COLUMNS}
    lower = bound({"pore pressure": pore["pore_sg"], "collapse": profile.collapse_sg.to_numpy()}, upper=False)
    changed = (pore["pore_sg"] < profile.pore_sg) & profile.lower_sg.notna()
    return profile.assign(
        **pore,
        lower_sg=profile.lower_sg.mask(changed, lower.value),
        lower_limit=profile.lower_limit.mask(changed, lower.governed_by),
    )


def _stated(profile: pd.DataFrame, hydrostatic: Array) -> Array:
    """The rows that no offset's practice overrules: an overpressure that tests, seismic or the user give."""
    raised = hydrostatic + constants.NEAR_HYDROSTATIC
    found = profile.pore_basis.isin(("measured", "user")) & (profile.pore_sg > raised)
    found |= profile.pore_basis == "seismic"
    if "pore_present_high_sg" in profile:
        found |= profile.pore_present_high_sg > raised
    if "user_curves" in profile:
        found |= profile.user_curves.str.contains("pore|collapse")
    return found.to_numpy()
