"""A prediction as the conditions that a plan must meet, in its middle and its high case."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mww_plugin.block.rows import DepthGrid
from mww_plugin.calibration.geomodel import Geomodel
from mww_plugin.calibration.ranges import top_uncertainty
from mww_plugin.calibration.stress.fit import P90
from mww_plugin.physics.arrays import Array, distance_to, first_known, running_mean
from mww_plugin.physics.window import bound
from mww_plugin.planning.conditions import Conditions
from mww_plugin.prediction.profile import geomodel_of
from mww_plugin.workflows.window.result import Result

_SEAT_ROCK = {"shale": 1.0, "silt": 0.5, "": 0.4, "salt": 0.4, "carbonate": 0.3, "sand": 0.0, "coal": 0.0}
_SEAT_BED, _CLEAR_OF_TOPS = 31, 15.0  # metres
_UPPER_LIMITS = {
    "shmin_sg": "minimum stress",
    "fracture_sg": "leak-off",
    "overburden_sg": "overburden",
    "breakdown_sg": "breakdown",
}


@dataclass(frozen=True, eq=False)
class Ground:
    """`profile` is the result's, but with the upper bound that holds once a new shoe is set."""

    result: Result
    profile: pd.DataFrame
    model: Geomodel
    middle: Conditions
    high: Conditions


def ground_of(result: Result) -> Ground:
    model, profile = geomodel_of(result.earth, result.fitted)[0], _below_new_shoes(result.profile)
    middle = _middle_case(result.earth.rock.rows, profile)
    return Ground(result, profile, model, middle, _high_case(middle, result, model))


def _below_new_shoes(profile: pd.DataFrame) -> pd.DataFrame:
    """While drilling, the last shoe's test caps the profile down to TD. In a plan it caps only its own section."""
    if "upper_cased_sg" not in profile:
        return profile
    upper = profile.upper_cased_sg
    governs = [upper == profile.upper_sg, *(upper == profile[column] for column in _UPPER_LIMITS)]
    names = np.select(governs, [profile.upper_limit, *_UPPER_LIMITS.values()], "recorded losses")
    return profile.assign(upper_sg=upper, upper_limit=np.where(upper.isna(), "", names))


def _middle_case(rows: DepthGrid, profile: pd.DataFrame) -> Conditions:
    column = {name: profile[name].to_numpy() for name in profile}
    known = np.where(column["stability"] == "unknown", np.nan, 1.0)
    lost = np.where(column["upper_limit"] == "recorded losses", column["upper_sg"], np.inf)
    return Conditions(
        datum=rows.well.datum,
        settings=rows.settings,
        td=rows.well.path.td,
        md=rows.md,
        tvd=rows.tvd,
        pore=column["pore_sg"],
        lower=column["lower_sg"] * known,
        upper=column["upper_sg"] * known,
        lower_limit=column["lower_limit"],
        upper_limit=column["upper_limit"],
        lower_margin=rows.setting("lower_margin_sg"),
        upper_margin=rows.setting("upper_margin_sg"),
        strength=np.minimum(column["fracture_low_sg"], lost),
        leak_off=np.minimum(column["fracture_sg"], lost),
        practice=first_known(column["offset_mud_sg"], column["mud_weight_sg"]),
        seat_quality=_seat_quality(rows, column),
    )


def _high_case(well: Conditions, result: Result, model: Geomodel) -> Conditions:
    """Pore pressure at its 90th percentile, with the collapse that follows. The upper bound gets no credit for it."""
    rows, coarse = result.earth.rock.rows, replace(model, angles=24)
    pore = result.profile.pore_high_sg.to_numpy()
    rise = rows.sg(coarse.with_pore(rows.mpa(pore)).collapse() - coarse.collapse())
    collapse = result.profile.collapse_sg.to_numpy() + np.maximum(rise, 0.0)
    lower = bound({"pore pressure": pore, "collapse": collapse}, upper=False)
    return replace(well, pore=pore, lower=lower.value + 0 * well.lower, lower_limit=lower.governed_by)


def near_a_top(rows: DepthGrid) -> Array:
    """Where a top that comes in high or low could put a shoe in another unit."""
    clearance = np.maximum(P90 * top_uncertainty(rows), _CLEAR_OF_TOPS)
    travelled = np.cumsum(np.abs(np.diff(rows.tvd, prepend=rows.tvd[0])) + 1e-6)
    return distance_to(travelled, np.diff(rows.unit, prepend=rows.unit[0]) != 0) < clearance


def _seat_quality(rows: DepthGrid, column: dict[str, Array]) -> Array:
    """Thick shale counts most, then being clear of the tops, then a wall that stands by itself."""
    rock = running_mean(np.array([_SEAT_ROCK[name] for name in column["lithology"]]), _SEAT_BED)
    competent = running_mean((column["collapse_sg"] <= column["pore_sg"] + 0.1) * 1.0, _SEAT_BED)
    return 2 * rock * (0.5 + 0.5 * (column["lithology"] == "shale")) + ~near_a_top(rows) + 0.3 * competent
