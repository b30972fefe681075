"""From an earth model to the profile: stresses, the wall, the window and the verdict at each metre."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mww_plugin.calibration.calibration import Calibration
from mww_plugin.calibration.geomodel import Geomodel
from mww_plugin.calibration.pore.post_drill import Basis
from mww_plugin.calibration.ranges import shmin_range, stress_half_width, wall_ranges
from mww_plugin.physics import stress
from mww_plugin.physics.arrays import Array, first_known
from mww_plugin.physics.lithology import Lithology
from mww_plugin.physics.window import Bound, bound, classify, exceeds, plan_mud_weight
from mww_plugin.prediction.earth_model import EarthModel
from mww_plugin.prediction.left_out import bedding_angle
from mww_plugin.prediction.reservoirs import reservoir_columns

CURE_OR_CASE = "no window for the mud that is held: cure or case"
_PLACE_COLUMNS = ("md_m", "tvd_m", "tvdss_m", "x", "y", "inclination_deg", "azimuth_deg", "formation", "offset_count")
_COLLAPSE_COLUMNS = ("collapse_sg", "collapse_low_sg", "collapse_high_sg", "collapse_intact_sg")


def build_profile(
    earth: EarthModel, fitted: Calibration, mud: Array | None = None, *, wall: Mapping[str, Array] | None = None
) -> pd.DataFrame:
    """`mud` is the weight to judge at each row; without it, the recommended weight is judged.

    `wall` holds collapse and breakdown columns that a network has corrected, to stand in for the solved ones.
    """
    model, undepleted_shmin = geomodel_of(earth, fitted)
    columns = _rock_columns(earth, model) | _pressure_columns(earth, fitted, model, undepleted_shmin)
    collapse_shift = np.zeros(len(earth.pore))
    if wall:
        wall = _where_not_overruled(earth, wall, columns)
        collapse_shift = wall["collapse_sg"] - columns["collapse_sg"]
        columns |= {**wall, "collapse_intact_sg": columns["collapse_intact_sg"] + collapse_shift}
    by_user = _collapse_by_user(earth, columns["collapse_sg"])
    columns |= {name: np.maximum(columns[name] + by_user, 0.0) for name in _COLLAPSE_COLUMNS}
    collapse_shift = collapse_shift + by_user
    columns |= _window_columns(earth, model, columns, mud, collapse_shift)
    columns["bedding_angle_deg"] = bedding_angle(earth.rock, [each.rows.well for each in fitted.wells])
    judged = columns["mud_weight_sg"] if mud is None else first_known(mud, columns["mud_weight_sg"])
    columns["enlargement_chance"] = fitted.enlargement.chance(
        model, judged - collapse_shift, earth.bit, earth.oil_based, earth.hole_misfit
    )
    # Each column is a new array, so that no change to the table can reach the rows that other results share.
    unknown, table = np.flatnonzero(np.isnan(earth.pore)), {}
    for name, values in columns.items():
        table[name] = np.array(values)
        if len(unknown) and name not in (*_PLACE_COLUMNS, "hydrostatic_sg", "stability", "stability_reason"):
            table[name][unknown] = "" if values.dtype == object else np.nan
    return pd.DataFrame(table, copy=False)


def vertical_window_at(earth: EarthModel, fitted: Calibration, row: int) -> dict[str, Any]:
    """The profile's pore pressure and bounds at one row of a vertical well, whose wall is solved only there."""
    model, undepleted_shmin = geomodel_of(earth, fitted, unknown_azimuth=0.0)
    wall = replace(model, chosen=np.array([row]))
    return {name: values[row] for name, values in _bare_window(earth, wall, undepleted_shmin).items()}


def bare_window(earth: EarthModel, fitted: Calibration) -> dict[str, Array]:
    """The profile's pressures and bounds, without the ranges of the wall or the verdict, which take far longer."""
    return _bare_window(earth, *geomodel_of(earth, fitted))


def _bare_window(earth: EarthModel, model: Geomodel, undepleted_shmin: Array) -> dict[str, Array]:
    pressures = {
        "pore_sg": earth.pore,
        "pore_low_sg": np.maximum(earth.pore_range.low, 0.0),
        "pore_high_sg": earth.pore_range.high,
        "overburden_sg": earth.rock.overburden,
        "shmin_sg": model.shmin,
        "fracture_sg": _fracture(earth, model, undepleted_shmin),
        "collapse_sg": model.collapse(),
        "breakdown_sg": model.breakdown(),
    }
    known = {name: earth.rock.rows.sg(pressure) for name, pressure in pressures.items()}
    known["collapse_sg"] = np.maximum(known["collapse_sg"] + _collapse_by_user(earth, known["collapse_sg"]), 0.0)
    upper = bound(_upper_limits(earth, known) | (earth.open_hole_caps or {}), upper=True)
    return known | _bound_columns(_lower_bound(known), upper)


def geomodel_of(earth: EarthModel, fitted: Calibration, unknown_azimuth: float | None = None) -> tuple[Geomodel, Array]:
    model = fitted.geomodel(earth.rock, earth.original_pore, earth.shmin_ratio, oil_based=earth.oil_based)
    depletion = np.nan_to_num(np.maximum(earth.original_pore - earth.depleted, 0.0))
    drop = stress.depletion_stress_drop(depletion, model.properties.poisson, biot=model.properties.biot)
    drop = np.minimum(drop, np.maximum(model.shmin - earth.pore, 0.0))
    # Rock cannot hold more pressure than its least stress, even where that pressure earns the stress no credit.
    model = model.with_shmin(
        np.where(earth.pore > earth.original_pore, np.maximum(model.shmin, earth.pore), model.shmin)
    )
    depleted = replace(model, pore=earth.pore, shmin=model.shmin - drop, shmax=model.shmax - drop)
    if earth.user:
        depleted = depleted.with_shmin(first_known(earth.user.shmin, depleted.shmin))
    return depleted.oriented(unknown_azimuth), depleted.shmin + drop


def stresses_of(earth: EarthModel, fitted: Calibration) -> tuple[Array, Array]:
    """Sh and leak-off in MPa, without solving the wall."""
    model, undepleted_shmin = geomodel_of(earth, fitted, unknown_azimuth=0.0)
    return model.shmin, _fracture(earth, model, undepleted_shmin)


def _collapse_by_user(earth: EarthModel, solved: Array) -> Array:
    """In sg: what takes the solved collapse pressure to the user's, for this well or else for its offsets."""
    return first_known(earth.user.curves.collapse - solved if earth.user else np.nan, earth.collapse_shift)


def _where_not_overruled(earth: EarthModel, wall: Mapping[str, Array], solved: dict[str, Array]) -> Mapping[str, Array]:
    """A network's wall knows nothing of the user's pressures and stresses."""
    if earth.user is None:
        return wall
    overruled = np.isfinite(earth.user.curves).any(axis=0)
    return {name: np.where(overruled, solved[name], values) for name, values in wall.items()}


def _labels(kind: type[Lithology] | type[Basis], codes: Array) -> Array:
    return np.array([each.name.lower() if each else "" for each in kind], object)[codes]


def _rock_columns(earth: EarthModel, model: Geomodel) -> dict[str, Array]:
    rock, rows, properties = earth.rock, earth.rock.rows, model.properties
    place = (
        rows.md,
        rows.tvd,
        rows.tvdss,
        rows.x,
        rows.y,
        rows.inclination,
        rows.azimuth,
        rows.formation,
        earth.offset_count,
    )
    return {
        **dict(zip(_PLACE_COLUMNS, place, strict=True)),
        "lithology": _labels(Lithology, rock.lithology),
        "sand_chance": rock.sand_chance,
        "match": earth.match,
        "sonic_us_ft": properties.sonic if rock.shows_compaction else rock["sonic"],
        "sonic_basis": np.array(["trend", "logs"], object).take(np.isfinite(rock["sonic"])),
        "shear_basis": np.array(["estimated", "logs"], object).take(properties.shear_is_logged),
        "density_g_cm3": rock.density,
        "gamma_api": rock["gamma"],
        "resistivity_ohmm": rock["resistivity"],
        "shallow_resistivity_ohmm": rock["shallow_resistivity"],
        "vshale": rock.clay,
        "ucs_mpa": properties.ucs,
        "strength_factor": np.full(len(rows), model.strength_factor, float),
        "tensile_mpa": properties.tensile,
        "friction_deg": properties.friction,
        "youngs_mpa": properties.youngs,
        "poisson": properties.poisson,
    }


def _fracture(earth: EarthModel, model: Geomodel, undepleted_shmin: Array) -> Array:
    leak_off = stress.matthews_kelly_stress(earth.rock.overburden, earth.original_pore, earth.leak_off_ratio)
    fracture = np.maximum(leak_off - (undepleted_shmin - model.shmin), model.shmin)
    return first_known(earth.user.fracture, fracture) if earth.user else fracture


def _pressure_columns(
    earth: EarthModel, fitted: Calibration, model: Geomodel, undepleted_shmin: Array
) -> dict[str, Array]:
    rock, rows, pore = earth.rock, earth.rock.rows, earth.pore
    fracture = _fracture(earth, model, undepleted_shmin)
    half = stress_half_width(rock, earth.original_pore, fitted.stress, earth.uncertainty)
    shmin = shmin_range(model, half, earth.uncertainty)
    fracture_range = (np.minimum(np.maximum(fracture - half, earth.pore_range.low), fracture), fracture + half)
    collapse, breakdown = model.collapse(), model.breakdown()
    cored = fitted.cores.has_strength
    collapse_spread, breakdown_spread = wall_ranges(model, earth.pore_range, shmin, earth.uncertainty, cored=cored)
    # In a low Sh a steep hole may crack across its axis at any weight, but no crack takes mud under the pore pressure.
    weakest_wall = np.minimum(np.maximum(breakdown + breakdown_spread.low, earth.pore_range.low), breakdown)

    def cases(name: str, middle: Array, low: Array, high: Array) -> dict[str, Array]:
        return {
            f"{name}_sg": rows.sg(middle),
            f"{name}_low_sg": rows.sg(np.maximum(low, 0.0)),
            f"{name}_high_sg": rows.sg(high),
        }

    return {
        "overburden_sg": rows.sg(rock.overburden),
        "hydrostatic_sg": rows.sg(rows.hydrostatic),
        "pore_mpa": pore,
        **cases("pore", pore, *earth.pore_range),
        "pore_worst_sg": rows.sg(np.minimum(np.fmax(earth.worst, earth.pore_range.high), rock.overburden)),
        "pore_worst_well": earth.worst_well,
        **reservoir_columns(earth),
        "pore_logs_sg": rows.sg(earth.from_logs),
        "pore_basis": _labels(Basis, earth.basis),
        "offset_mud_sg": earth.mud,
        **cases("collapse", collapse, *(collapse + each for each in collapse_spread)),
        "collapse_intact_sg": rows.sg(replace(model, strength_factor=1.0).collapse(tolerate_breakout=False)),
        **cases("shmin", model.shmin, *shmin),
        "shmax_sg": rows.sg(model.shmax),
        **cases("breakdown", breakdown, weakest_wall, breakdown + breakdown_spread.high),
        **cases("fracture", fracture, *fracture_range),
    }


def _lower_bound(known: dict[str, Array]) -> Bound:
    return bound({"pore pressure": known["pore_sg"], "collapse": known["collapse_sg"]}, upper=False)


def _upper_limits(earth: EarthModel, known: dict[str, Array]) -> dict[str, Array]:
    rock, rows = earth.rock, earth.rock.rows
    waived = rows.setting("waive_breakdown")
    by_leak_off = rows.chooses("upper_limit", "leak_off") & rock.is_any(Lithology.SHALE)
    return {
        "minimum stress": np.where(by_leak_off, np.inf, known["shmin_sg"]),
        "leak-off": np.where(by_leak_off, known["fracture_sg"], np.inf),
        "overburden": known["overburden_sg"],
        "breakdown": np.where(waived, np.inf, known["breakdown_sg"]),
        "recorded losses": _recorded_losses(earth),
    }


def _recorded_losses(earth: EarthModel) -> Array:
    pore, overburden = map(earth.rock.rows.sg, (earth.pore, earth.rock.overburden))
    return np.asarray(pore + earth.loss_ratio * np.maximum(overburden - pore, 1e-9))


def given_way(earth: EarthModel) -> Array:
    """The lightest weight in sg that the offsets, or the open hole above a bit, have not held. Else it is infinite."""
    return np.asarray(np.min([_recorded_losses(earth), *(earth.open_hole_caps or {}).values()], axis=0))


def mud_cautions(known: Mapping[str, Array], mud: Array) -> dict[str, Array]:
    """Where a weight is critical for the pore pressure's sake, whatever the wall does."""
    return {
        "above the sticking limit of a depleted sand": exceeds(mud, known.get("sticking_sg", np.full(1, np.inf))),
        "below the high pore pressure case": exceeds(known["pore_high_sg"], mud),
    }


def evidence_doubts(earth: EarthModel) -> dict[str, Array]:
    """Where too little is known to call any weight stable."""
    return {
        "no offset drilled this unit": np.isin(earth.match, ("depth", "unseen unit")) & (earth.match != "depth").any(),
        "no log, test or mud record supports this pore pressure": earth.unsupported,
        "far outside the offsets' evidence": earth.remote,
        "neither tests nor mud check the logs here": earth.noise > 2,
    }


def _bound_columns(lower: Bound, upper: Bound) -> dict[str, Array]:
    return {
        "lower_sg": lower.value,
        "lower_limit": lower.governed_by,
        "upper_sg": upper.value,
        "upper_limit": upper.governed_by,
    }


def _without_cuts(planned: Array, reason: Array, held: Array, upper: Array) -> tuple[Array, Array]:
    """Ahead of a bit, never under the mud that is held, nor under a weight advised above until a shoe is forced."""
    ahead = held > 0
    so_far = np.fmax.accumulate(np.where(ahead, np.fmax(planned, held), 0.0))
    open_hole = ahead & ~np.logical_or.accumulate(ahead & exceeds(so_far, upper))
    floor = np.where(open_hole, so_far, held)
    why = np.where(exceeds(floor, held), "needed higher in this hole", "the mud that is held")
    return np.maximum(planned, floor), np.where(exceeds(floor, planned), why, reason)


def _window_columns(
    earth: EarthModel, model: Geomodel, known: dict[str, Array], mud: Array | None, collapse_shift: Array
) -> dict[str, Array]:
    rows, pore = earth.rock.rows, known["pore_sg"]
    lower, upper_limits = _lower_bound(known), _upper_limits(earth, known)
    cased = bound(upper_limits, upper=True).value
    caps = earth.open_hole_caps or {}
    upper_limits |= caps
    upper, margin = bound(upper_limits, upper=True), rows.setting("upper_margin_sg")
    lowest, highest = lower.value + rows.setting("lower_margin_sg"), upper.value - margin
    # Rock that the last shoe cannot hold the mud for is drilled from a new one.
    ceiling = np.where(exceeds(lowest, highest), cased - margin, highest)
    sticking = first_known(known.get("sticking_sg", np.nan), np.inf)
    ceiling = np.minimum(ceiling, np.maximum(sticking, lowest))
    planned, reason = plan_mud_weight(lowest, ceiling, practice=earth.mud, pore_high=known["pore_high_sg"])
    held = np.broadcast_to(earth.held_mud, pore.shape)
    planned, reason = _without_cuts(planned, reason, held, upper.value)
    judged = planned if mud is None else first_known(mud, planned)
    # Shifted, so that the factor passes 1 where the corrected collapse pressure says that it does.
    safety_factor = model.wall.safety_factor(rows.mpa(judged - collapse_shift))
    stability, stability_reason = classify(
        unknown={
            "no record reaches this depth": np.isnan(earth.pore),
            "an input is missing": np.isnan(lower.value + upper.value),
            "invalid model: pore pressure exceeds the minimum stress": exceeds(pore, known["shmin_sg"]),
        },
        unstable={
            "no window": exceeds(lower.value, upper.value),
            CURE_OR_CASE: (held > 0) & ~exceeds(given_way(earth), held),
            "mud below pore pressure": exceeds(pore, judged),
            "mud below collapse pressure": exceeds(lower.value, judged),
            **{
                f"mud above {name}": exceeds(judged, limit) & (upper.governed_by == name)
                for name, limit in upper_limits.items()
            },
        },
        critical={
            "inside the lower margin": exceeds(lowest, judged),
            "inside the upper margin": exceeds(judged, highest),
            "cavings or a breakout were recorded here": np.broadcast_to(earth.caved, pore.shape),
            **mud_cautions(known, judged),
            "below the collapse pressure of intact rock": exceeds(known["collapse_intact_sg"], judged),
            "a breakout is tolerated": safety_factor < 1 - 1e-4,
            "above the upper shear limit": model.wall.fails_in_shear(rows.mpa(judged)),
            "above the waived breakdown pressure": exceeds(judged, known["breakdown_sg"]),
            **evidence_doubts(earth),
        },
    )
    return {
        **_bound_columns(lower, upper),
        **({"upper_cased_sg": cased} if earth.open_hole_caps is not None else {}),
        "mud_weight_sg": planned,
        "mud_weight_reason": reason,
        **({} if mud is None else {"judged_mud_sg": mud}),
        "safety_factor": np.minimum(safety_factor, 99.0),
        "stability": stability,
        "stability_reason": stability_reason,
    }
