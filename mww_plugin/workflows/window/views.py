"""A result as the plain arrays that `plots` draws. They are metric, and can travel to QGIS as JSON."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from mww_plugin.calibration.calibration import Calibration
from mww_plugin.calibration.pore.log_methods import sonic_trend
from mww_plugin.common.units import UnitSystem
from mww_plugin.physics.arrays import Array
from mww_plugin.workflows.lstm.notes import use_line
from mww_plugin.workflows.window.local_notes import drilling_lines, seismic_lines
from mww_plugin.workflows.window.notes import basis_line, headline, narrowest_row
from mww_plugin.workflows.window.records import events_table, records_table
from mww_plugin.workflows.window.window import Window


def columns(table: pd.DataFrame) -> dict[str, Array]:
    return {name: table[name].to_numpy() for name in table}


def window_view(result: Window, units: UnitSystem) -> dict[str, Any]:
    narrowest = narrowest_row(result)
    return {
        "well": result.well.name,
        "basis": basis_line(result, units),
        "headline": headline(result, units),
        "network": use_line(result.lstm) if result.lstm else "",
        "predicted": result.chosen is not None,
        "offshore": result.well.datum.offshore,
        "top_hole_md_m": result.top_hole_md,
        "narrowest_md_m": None if narrowest is None else float(narrowest.md_m),
        "profile": columns(result.profile),
        "records": columns(records_table(result)),
        "events": columns(events_table(result)[["kind", "md_m", "base_md_m"]]),
        "drilling": _drilling_view(result, units),
        "seismic": " ".join(seismic_lines(result, units)),
    }


def _drilling_view(result: Window, units: UnitSystem) -> dict[str, Any] | None:
    if result.drilling is None or result.look_ahead is None:
        return None
    lines = list(drilling_lines(result, units))
    return asdict(result.look_ahead) | {"lines": lines, "shoes": columns(result.drilling.shoes)}


def calibration_view(fitted: Calibration) -> dict[str, Any]:
    logs, samples, tests = fitted.logs, fitted.logs.samples, fitted.stress.tests
    fit, unloaded = logs.fits[logs.chosen], samples.unit.isin(logs.mechanism.unloaded_units)
    burial = np.linspace(0, samples.burial.max() if len(samples) else 1000, 50)
    trend = logs.fits[logs.chosen if "sonic_decay_per_km" in fit.values else "eaton_sonic"].values
    shale = samples[["burial", "sonic", "density", "normal", "measured"]].assign(
        unloaded=unloaded,
        measured_sg=(samples.low / samples.per_sg).where(samples.measured),
        fitted_sg=logs.pressure_at_samples / samples.per_sg,
    )
    return {
        "method": f"logs: {', '.join(logs.weights)}" if len(samples) else "mud and tests, since no shale was logged",
        "shale": columns(shale),
        "trend": {"burial": burial, "sonic": sonic_trend({**trend, "burial": burial})},
        "loading_line": list(logs.mechanism.loading_line),
        "unloaded_units": sorted(set(samples.formation[unloaded]) - {""}),
        "shoe_tests": columns(tests[["kind", "sg", "blind", "fitted"]]),
        "cores": columns(fitted.cores.plugs.reindex(columns=["ucs_mpa", "fitted_ucs"])),
        "strength": columns(fitted.strength.formations),
    }
