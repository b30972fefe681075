"""A profile as the conditions that a plan must meet, in its expected and its high case."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.ndimage import binary_closing, percentile_filter

from mww_plugin.block.names import unit_key
from mww_plugin.block.rows import DepthGrid
from mww_plugin.calibration.constants import KILL_MUD, SEAT_ZONE
from mww_plugin.calibration.geomodel import Geomodel
from mww_plugin.calibration.stress.fit import P90
from mww_plugin.physics.arrays import Array, distance_to, first_known, running_mean
from mww_plugin.physics.overburden import SEA_WATER
from mww_plugin.physics.stress import stress_ratio
from mww_plugin.physics.window import bound
from mww_plugin.planning.conditions import Conditions, RequiredShoe
from mww_plugin.planning.precedent import Precedent

_SEAT_ROCK = {"shale": 1.0, "silt": 0.5, "": 0.4, "carbonate": 0.3, "sand": -3.0, "coal": -3.0, "salt": -20.0}
_SEAT_BED, _CLEAR_OF_TOPS, _COLLAPSE_SPAN, _SALT_INTERBED = 31, 15.0, 201, 101  # metres


def expected_case(rows: DepthGrid, profile: pd.DataFrame, unsupported: Array, precedent: Precedent) -> Conditions:
    """The profile's own window, but for the collapse that is tolerated.

    A shoe is trusted with the low case of its leak-off, or with any losses on record.
    """
    column = {name: profile[name].to_numpy() for name in profile}
    known = np.where(column["stability"] == "unknown", np.nan, 1.0)
    lost = np.where(column["upper_limit"] == "recorded losses", column["upper_sg"], np.inf)
    light, light_mud = rows.md <= precedent.light_md, precedent.light_mud
    collapse = tolerated_collapse(column["collapse_sg"], rows.settings.block.collapse_share)
    collapse = np.where(light, np.minimum(collapse, _as_top_hole(rows, light_mud)), collapse)
    eased = np.maximum(np.minimum(column["lower_sg"], collapse), column["pore_sg"])
    lower = np.where(column["lower_limit"] == "collapse", eased, column["lower_sg"])
    return Conditions(
        datum=rows.well.datum,
        settings=rows.settings,
        td=rows.well.path.td,
        md=rows.md,
        tvd=rows.tvd,
        pore=column["pore_sg"],
        lower=lower * known,
        upper=column["upper_sg"] * known,
        lower_limit=np.where(lower == column["pore_sg"], "pore pressure", column["lower_limit"]),
        upper_limit=column["upper_limit"],
        lower_margin=rows.setting("lower_margin_sg"),
        upper_margin=rows.setting("upper_margin_sg"),
        strength=np.minimum(column["fracture_low_sg"], lost),
        leak_off=np.minimum(column["fracture_sg"], lost),
        practice=np.where(light, light_mud, first_known(column["offset_mud_sg"], column["mud_weight_sg"])),
        seat_quality=_seat_quality(rows, column),
        worst=column["pore_worst_sg"],
        strongest=column["fracture_high_sg"],
        held=np.zeros(len(rows)),
        unsupported=unsupported & ~light,
        precedent=precedent,
        required=tuple(_required_shoes(rows)),
    )


def tolerated_collapse(collapse: Array, share: float) -> Array:
    """The weight that holds all but this share of the hole around each row, so that no thin bed sets a mud."""
    return np.minimum(collapse, percentile_filter(np.nan_to_num(collapse), 100 * (1 - share), _COLLAPSE_SPAN))


def _as_top_hole(rows: DepthGrid, density: float) -> Array:
    """The weight from the drill floor of a fluid that stands to the seabed or ground."""
    return (SEA_WATER * (rows.well.datum.water_depth or 0.0) + density * rows.burial) / rows.tvd


def _required_shoes(rows: DepthGrid) -> Iterator[RequiredShoe]:
    """Each stretch is clear of the uncertainty of its unit's top or base. Too thin a unit has its shoe mid-way."""
    wanted = {unit_key(name): each.shoe for name, each in rows.settings.formations.items()}
    depth, zone, last = np.maximum.accumulate(rows.tvd), int(SEAT_ZONE), len(rows) - 1
    for unit in rows.well.column.units:
        inside = np.flatnonzero(rows.inside(unit))
        if (where := wanted.get(unit.key, "any")) == "any" or not len(inside):
            continue
        top, base = inside[[0, -1]]
        clear = _clearance(rows)[[top, base]]
        above, below_top = np.searchsorted(depth, depth[top] + clear[0] * np.array([-1, 1])).tolist()
        above_base, below = np.searchsorted(depth, depth[base] + clear[1] * np.array([-1, 1])).tolist()
        middle = int(top + base) // 2
        first, end = {
            "above": (above - 1 - zone, above - 1),
            "inside": (min(below_top, middle), max(above_base - 1, middle)),
            "below": (below + 1, below + 1 + zone),
        }[where]
        if first > 0 and end < last:
            yield RequiredShoe(first, end, f"{where} {unit.name}")


def high_case(well: Conditions, profile: pd.DataFrame, model: Geomodel, unchanged: Array) -> Conditions:
    """One consistent earth with pore pressure at its P90.

    A rise dP raises a stress S by dP (Sv - S) / (Sv - P), which keeps its ratio of effective stress (Matthews and
    Kelly, 1967). That goes for Sh and for the leak-off, and the wall is solved again in the new stresses. Rock that has
    lost mud gets no stronger, nor do the `unchanged` rows: depleted sand, and the hole so far. Neither does a shoe in
    top hole, which is set before any sign of the pressure. Any other is trusted with dP more than in the expected case,
    up to this earth's expected leak-off: its test comes before the hole that rests on it, and the plan names that test.
    """
    rows, coarse = model.rock.rows, replace(model, angles=24)
    overburden, shmin = profile.overburden_sg.to_numpy(), profile.shmin_sg.to_numpy()
    # The conductor's soil drains to the surface, so it keeps no more pressure than is expected.
    pore = np.where(well.burial < well.conductor, well.pore, profile.pore_high_sg)
    raised, weak = coarse.with_pore(rows.mpa(pore)), unchanged | (well.upper_limit == "recorded losses")
    collapse = np.minimum(profile.collapse_sg.to_numpy(), well.lower)
    collapse += np.maximum(rows.sg(raised.collapse() - coarse.collapse()), 0.0) * (pore > well.pore)
    lower = bound({"pore pressure": pore, "collapse": collapse}, upper=False)

    def lifted(stress: Array) -> Array:
        coupling = 1 - np.clip(stress_ratio(stress, overburden, well.pore), 0, 1)
        return stress + np.where(weak, 0.0, coupling * (pore - well.pore))

    by_leak_off = (rows.setting("upper_limit") == "leak_off") & (profile.lithology == "shale").to_numpy()
    breakdown = profile.breakdown_sg.to_numpy() + rows.sg(raised.breakdown() - coarse.breakdown())
    # With pressure at the overburden the wall's solution collapses to nothing. That is a window of no width.
    limits = {
        "minimum stress": np.where(by_leak_off, np.inf, lifted(shmin)),
        "leak-off": np.where(by_leak_off, lifted(well.leak_off), np.inf),
        "overburden": overburden,
        "breakdown": np.where(rows.setting("waive_breakdown"), np.inf, np.maximum(breakdown, pore)),
    }
    upper = bound(limits, upper=True)
    shoe = np.minimum(well.strength + pore - well.pore, lifted(well.leak_off))
    practice = np.fmax(well.practice, profile.offset_mud_sg.to_numpy()) + pore - well.pore
    practice = np.where(well.md <= well.precedent.light_md, np.maximum(practice, KILL_MUD), practice)
    return replace(
        well,
        pore=pore,
        lower=lower.value + 0 * well.lower,
        lower_limit=lower.governed_by,
        upper=np.where(weak, well.upper, upper.value + 0 * well.upper),
        upper_limit=np.where(weak, well.upper_limit, upper.governed_by),
        strength=np.where(weak | (well.burial <= well.top_hole + 1), well.strength, shoe),
        leak_off=lifted(well.leak_off),
        strongest=lifted(well.strongest),
        practice=np.maximum(practice, lower.value + well.lower_margin),
    )


def near_a_top(rows: DepthGrid) -> Array:
    """Where a top that comes in high or low could put a shoe in another unit."""
    travelled = np.cumsum(np.abs(np.diff(rows.tvd, prepend=rows.tvd[0])) + 1e-6)
    return distance_to(travelled, np.diff(rows.unit, prepend=rows.unit[0]) != 0) < _clearance(rows)


def near_salt(rows: DepthGrid, lithology: Array) -> Array:
    """Where salt that comes in high or low could hold a shoe. A thin bed between two salts counts as salt."""
    salt = lithology == "salt"
    return distance_to(rows.md, salt | binary_closing(salt, np.ones(_SALT_INTERBED))) < _clearance(rows)


def _clearance(rows: DepthGrid) -> Array:
    return np.maximum(P90 * rows.top_uncertainty, _CLEAR_OF_TOPS)


def _seat_quality(rows: DepthGrid, column: dict[str, Array]) -> Array:
    """Thick shale counts most, then being clear of the tops, then a wall that stands by itself.

    Sand and coal test low, and so does any bed of a depleted reservoir. Salt washes out and creeps, so its cement is
    the least sure.
    """
    at_shoe = np.array([_SEAT_ROCK[name] for name in column["lithology"]])
    if "sticking_sg" in column:
        at_shoe[np.isfinite(column["sticking_sg"])] = _SEAT_ROCK["sand"]
    rock = running_mean(at_shoe, _SEAT_BED)
    competent = running_mean((column["collapse_sg"] <= column["pore_sg"] + 0.1) * 1.0, _SEAT_BED)
    at_shoe[near_salt(rows, column["lithology"])] = _SEAT_ROCK["salt"]
    return rock + at_shoe + ~near_a_top(rows) + 0.3 * competent
