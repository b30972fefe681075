"""How the offsets' holes fared, beside what their mud asked of the wall."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mww_plugin.calibration import constants
from mww_plugin.calibration.evidence import Evidence
from mww_plugin.calibration.geomodel import Geomodel
from mww_plugin.calibration.pore.post_drill import PostDrill
from mww_plugin.physics.arrays import Array, ramp
from mww_plugin.physics.lithology import Lithology

STEP = 10  # metres between samples
_UNLOGGED_WELLS = 16  # more add time, and little that the nearest do not show
_TROUBLE = ("cavings", "breakout", "pack_off", "stuck", "fill")  # tight hole alone proves nothing


@dataclass(frozen=True, eq=False)
class DrilledHole:
    """One well, at the rows `index` at which its mud is known.

    `demand` is the strength that the wall needed there, over that of intact rock. `enlarged` is 1 or 0 by the caliper,
    and NaN without one. `caved` marks the samples that cavings or a breakout are laid to, and `troubled` those near
    any event that may be the wall's.
    """

    well: Evidence
    model: Geomodel
    index: Array
    demand: Array
    enlarged: Array
    caved: Array
    troubled: Array


def wells_with_holes(wells: Sequence[PostDrill]) -> list[PostDrill]:
    """Those with a mud record: all that are logged or had trouble, and the most central of the rest."""
    known = [well for well in wells if len(well.evidence.mud_records)]
    telling = [well for well in known if well.rock.is_logged or set(well.evidence.events.kind) & set(_TROUBLE)]
    centre = np.median([well.rows.place for well in known], axis=0) if known else None
    rest = sorted((well for well in known if well not in telling), key=lambda well: np.hypot(*well.rows.place - centre))
    return telling + rest[:_UNLOGGED_WELLS]


def drilled_hole(well: Evidence, model: Geomodel) -> DrilledHole:
    """Salt is left out, since it dissolves and creeps."""
    rows, mud = well.rows, well.rows.mpa(_tried_mud(well))
    for kick in well.tests_of("kick"):
        # The well was killed, whether or not its mud record shows it.
        mud = np.where(np.abs(rows.md - kick.md) <= constants.MUD_REACH, np.maximum(mud, model.pore), mud)
    index = np.arange(0, len(rows), max(STEP // rows.step, 1))
    index = index[np.isfinite(well.mud + model.pore)[index] & ~well.rock.is_any(Lithology.SALT)[index]]
    model, md = replace(model, chosen=index, angles=24, strength_factor=1.0), rows.md[index]
    demand = model.strength_demand(mud[index]) if len(index) else np.zeros(0)
    caved = near_events(well, "breakout", reach=STEP)[index]
    # Cavings are noted at the depth of the bit, and most likely come from the weakest of the open hole.
    for depth in well.events.base_md_m[well.events.kind == "cavings"] if len(well.events) else ():
        casing = rows.well.casing
        shoes = casing.md_m[casing.use].to_numpy()
        open_hole = np.flatnonzero((md > shoes[shoes < depth - constants.SAME_DEPTH].max(initial=0)) & (md <= depth))
        caved[open_hole[np.argsort(demand[open_hole])[-1:]]] = True
    troubled = near_events(well, *_TROUBLE)[index]
    return DrilledHole(well, model, index, demand, well.rock.enlarged[index], caved, troubled)


def _tried_mud(well: Evidence) -> Array:
    """In sg. Records that lie far apart may be of two sections, whose hole between them met only the heavier mud."""
    depth = well.mud_records.md_m.to_numpy()
    gap = np.pad(np.diff(depth), 1)[np.searchsorted(depth, well.rows.md)]
    apart = ramp(gap / constants.SECTION_GAP, 0.6, 1.0)
    return np.asarray(well.mud + apart * np.nan_to_num(well.mud_limit - well.mud))


def near_events(well: Evidence, *kinds: str, reach: float = constants.SAME_DEPTH) -> Array:
    """Which rows lie within `reach` metres of an event of these kinds."""
    if not len(well.events):
        return np.zeros(len(well.rows), bool)
    md, events = well.rows.md[:, None], well.events[well.events.kind.isin(kinds)]
    return np.asarray(((md > events.md_m.to_numpy() - reach) & (md < events.base_md_m.to_numpy() + reach)).any(axis=1))
