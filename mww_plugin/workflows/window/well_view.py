"""One well as an interpreter sees it: its logs, shale points and trends, and the pressures that follow from them."""

from typing import Any

import numpy as np

from mww_plugin.block.interpretations import downwards, measured_depths
from mww_plugin.block.logs.curves import CURVES
from mww_plugin.block.rock import Rock
from mww_plugin.block.rows import DepthGrid
from mww_plugin.calibration import constants
from mww_plugin.calibration.pore.drawn_trend import trend_law
from mww_plugin.calibration.pore.log_pressure import LogPressure, has_own_trend, own_law
from mww_plugin.common.units import UnitSystem
from mww_plugin.physics.arrays import Array, smooth
from mww_plugin.workflows.window.views import columns, window_view
from mww_plugin.workflows.window.window import Window

_CURVES = ("pore", "pore_low", "pore_high", "shmin", "fracture", "collapse")
_COLUMNS = (
    *("md_m", "tvdss_m", "formation", "lithology", "pore_basis", "user_curves"),
    *(f"{name}_sg" for name in (*_CURVES, "hydrostatic", "overburden", "lower", "upper", "offset_mud")),
    *(f"{name}_machine_sg" for name in _CURVES),
)
_LAWS = {"Eaton": "eaton_sonic", "Bowers": "bowers", "resistivity": "eaton_resistivity"}
_LAW_WINDOW = 51  # metres over which each law's pressure is smoothed, to be told from the others'


def well_view(result: Window, units: UnitSystem) -> dict[str, Any]:
    """Metric arrays for `plots.well`. A prediction has matched logs, and so no shale points or trends of its own."""
    rock, view = result.earth.rock, window_view(result, units)
    rows, casing = rock.rows, result.well.casing
    reached = [unit for unit in result.well.column.units if unit.top <= rows.stratigraphic_depth.max()]
    view |= {
        "profile": {name: view["profile"][name] for name in _COLUMNS if name in view["profile"]},
        "logs": {name: rock[name] for name in CURVES if np.isfinite(rock.logs.get(name, np.nan)).any()},
        "points": points_of(rows),
        "shoes_md_m": np.zeros(0) if result.chosen else casing.md_m[casing.use].to_numpy(),
        "settings": rows.own_settings.model_dump(mode="json", exclude_unset=True) if rows.own_settings else {},
        "units": {unit.name: rows.tvdss[rows.down_by_tops.row_at(np.array([unit.top]))[0]] for unit in reached},
        "shale": {},
        "laws": {},
    }
    if result.chosen is None and rock.shows_compaction:
        view |= _shale_view(rock, result.fitted.logs)
    return view


def points_of(rows: DepthGrid) -> dict[str, Array]:
    """The rows in use of the well's own curves, with `at_md_m`, the measured depth at which each one lies."""
    table = rows.well.interpretations
    table = table[table.use].drop(columns=["use", "row"])
    md = measured_depths(rows, table)
    return columns(table.assign(at_md_m=md).iloc[downwards(md)])


def _shale_view(rock: Rock, logs: LogPressure) -> dict[str, Any]:
    """For each log its shale points, its trend, and that trend as the fitted shifts of the units move it."""
    rows, shale, laws = rock.rows, {}, {}
    for log in ("sonic", "resistivity"):
        if np.isfinite(rock[log]).any():
            name = trend_law(rock, log)
            law, values = logs.law_on(rock, name)
            trend = law.normal_log(values)
            shift = np.exp(values["shale_shift"] * (1 if log == "sonic" else -1))
            is_own = has_own_trend(rows) and own_law(rows) == name
            shale[log] = {"points": values[log], "trend": trend, "shifted": trend * shift, "own": is_own}
            for label, usual in _LAWS.items():
                if log in usual or (log == "sonic" and label == "Bowers"):
                    # Eaton's and Bowers' laws each have two forms, and the one in use stands for both.
                    in_use = name if name.partition("_")[0] == usual.partition("_")[0] else usual
                    laws[label] = _law_pressure(rock, logs, in_use)
    return {"shale": shale, "laws": laws, "cutoff": rock.shale_cutoff, "is_shale": rock.shale}


def _law_pressure(rock: Rock, logs: LogPressure, name: str) -> Array:
    law, values = logs.law_on(rock, name)
    weight = rock.rows.sg(law.pressure(values, law.reading(values)))
    # As in the analysis, shale just below the seabed says nothing.
    return smooth(np.where(rock.rows.burial > constants.SHALLOWEST_SHALE, weight, np.nan), _LAW_WINDOW)
