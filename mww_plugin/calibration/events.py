"""What a well's drilling events say of its pressures, and what circulation added to its mud."""

import re

import numpy as np
import pandas as pd

from mww_plugin.block.rows import DepthGrid
from mww_plugin.block.well import record_table
from mww_plugin.calibration import constants
from mww_plugin.physics.arrays import Array, first_known

LOSSES, INFLUXES = ("losses", "ballooning"), ("kick", "connection_gas")
_NO_EVENTS = record_table("events").assign(stage="", weight_sg=np.nan, shown_sg=np.nan)  # most wells have none
_PHASE = r"^\W*drilling\s*(--|- |[:>|])"  # of a daily report's code, as in "drilling -- casing"
_DRILLING = r"\b(drill(ing|ed)?|drlg|cor(e|ing))\b(?!\W?(pipe|string|collar|stem))"
_OTHER_STAGES = {
    "casing": r"casing|csg|liner|cement|cmt|plug|screen",
    "off bottom": r"trip|\b(rih|pooh?|tih|tooh?|x?lot|fit|dst|p&a)\b|pull|ream|wash|wiper|circ|condition|displac|log"
    r"|fish|other|test|leak|kill|complet|perforat|workover|abandon",
}


def stage_of(operation: str) -> str:
    """`drilling`, `off bottom` or `casing`. With no word that says otherwise, an event counts as met while drilling.

    What follows the word for drilling only describes it, as in "drilling out cement".
    """
    words = re.sub(_PHASE, "", operation.lower())
    before = "" if "while drilling" in words else re.split(_DRILLING, words)[0]
    return next((stage for stage, pattern in _OTHER_STAGES.items() if re.search(pattern, before)), "drilling")


def weigh_events(events: pd.DataFrame, mud: pd.DataFrame, circulation: Array, rows: DepthGrid) -> pd.DataFrame:
    """The events, each with its `stage`, the ECD or mud on record as `weight_sg`, and the pressure that it shows.

    An event with no mud weight has the last on record above it, since the next may be the one that cured it. Losses
    show that the rock gives way at the ECD, which is the usual amount over the mud if it is not known. If the well
    drilled on with heavier mud, they were cured, and the rock bore that much more. A kick shows a pore pressure
    just over the static mud; one that was swabbed in, and connection gas, show one just under it.
    `shown_sg` is NaN for other kinds, and while casing, when neither the pressure nor the depth is known.
    """
    if events.empty:
        return _NO_EVENTS
    md, kind = events.md_m.to_numpy(), events.kind.to_numpy()
    stage = np.array([stage_of(each) for each in events.operation], object)
    before = np.searchsorted(mud.md_m, md, "right")
    recent = md - np.append(np.nan, mud.md_m)[before] <= constants.MUD_REACH
    static = first_known(events.mud_weight_sg, np.where(recent, np.append(np.nan, mud.mud_weight_sg)[before], np.nan))
    ecd = first_known(events.ecd_sg, static + circulation[rows.index(md)])
    is_loss, is_kick = np.isin(kind, LOSSES), (kind == "kick") & (stage == "drilling")
    weight = np.where(is_loss, first_known(ecd, static), static)
    cured = np.fmax(_heaviest_below(md, mud, rows) - static, 0.0)
    gives_way = first_known(ecd, static + constants.USUAL_CIRCULATION) + cured
    shown = np.select(
        [stage == "casing", is_loss, is_kick, np.isin(kind, INFLUXES)],
        [
            np.nan,
            gives_way,
            weight + constants.KICK_UNDERBALANCE,
            weight - constants.SWAB,
        ],
        np.nan,
    )
    return events.assign(stage=stage, weight_sg=weight, shown_sg=shown)


def _heaviest_below(md: Array, mud: pd.DataFrame, rows: DepthGrid) -> Array:
    """The heaviest mud on which the well drilled on from each depth before it was cased; 0 with no casing on record."""
    shoes, depths = rows.well.casing.md_m[rows.well.casing.use].to_numpy(), mud.md_m.to_numpy()
    if not len(shoes):
        return np.zeros(len(md))
    # A record at a shoe may be of the next section's mud.
    ends = np.append(shoes, np.inf)[np.searchsorted(shoes, md)] - constants.SAME_DEPTH
    open_hole = (depths > md[:, None]) & (depths < ends[:, None])
    return np.asarray((open_hole * mud.mud_weight_sg.to_numpy()).max(axis=1, initial=0.0))


def circulation_along(rows: DepthGrid, mud: pd.DataFrame, events: pd.DataFrame) -> Array:
    """ECD less the static mud in sg, near the records that give both while drilling with a riser; NaN elsewhere.

    A pack-off or stuck pipe raises the ECD by itself, so those are passed over.
    """
    found = [mud] if mud.ecd_sg.notna().any() else []
    if len(events):
        found.append(events[(events.operation.map(stage_of) == "drilling") & ~events.kind.isin(("pack_off", "stuck"))])
    excess = np.full(len(rows), np.nan)
    for records in found:
        for md, added in zip(records.md_m, records.ecd_sg - records.mud_weight_sg, strict=True):
            if 0 <= added <= constants.MOST_CIRCULATION and md >= rows.top_hole_md:
                # Upwards only: just below a section's last record lies the next, smaller hole.
                excess[(rows.md > md - constants.SAME_DEPTH) & (rows.md < md + rows.step) & np.isnan(excess)] = added
    return excess
