"""A result as the plain arrays that `plots` draws. They are metric, and can travel to QGIS as JSON."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from mww_plugin.calibration.calibration import Calibration
from mww_plugin.calibration.pore.log_methods import sonic_trend
from mww_plugin.calibration.pore.post_drill import PostDrill
from mww_plugin.calibration.strength.fit import FACTORS
from mww_plugin.common.units import UnitSystem
from mww_plugin.matching.match import Match
from mww_plugin.physics.arrays import Array
from mww_plugin.physics.overburden import mud_pressure
from mww_plugin.workflows.lstm.notes import use_line
from mww_plugin.workflows.window.local_notes import drilling_lines, seismic_lines
from mww_plugin.workflows.window.notes import basis_line, headline, narrowest_row
from mww_plugin.workflows.window.window import Window

_MOST_SHOWN = 16
_RECORD_COLUMNS = [
    "well",
    "kind",
    "md_m",
    "weight_sg",
    "source_md_m",
    "source_tvdss_m",
    "source_weight_sg",
    "pressure_mpa",
    "row",
]


def columns(table: pd.DataFrame) -> dict[str, Array]:
    return {name: table[name].to_numpy() for name in table}


def records_table(result: Window) -> pd.DataFrame:
    """The offsets' tests and mud, at their matched depths and rebuilt on the target's own datum and overburden.

    `md_m` is empty for a record in rock that the target does not meet.
    """
    rock, rows = result.earth.rock, result.earth.rock.rows
    matches = _telling_offsets(result) if result.chosen else [result.study.match(rows, rows)]
    tables = []
    for match in matches:
        well = result.fitted[match.offset.well.name]
        table = _own_records(well)
        theirs = well.rows.index(table["source_md_m"])
        ours = match.to_target(table["source_md_m"], by_tops=result.method != "depth") if result.chosen else theirs
        excess = table["source_weight_sg"] - well.rows.sg(well.rows.hydrostatic)[theirs]
        rooms = [
            each.rows.sg(each.overburden - each.rows.hydrostatic)[index]
            for each, index in ((rock, ours), (well.rock, theirs))
        ]
        # Mud travels as its excess over hydrostatic, and a pressure as its share of the way to the overburden.
        scale = np.where(table["kind"] == "mud", 1.0, rooms[0] / np.maximum(rooms[1], 1e-6))
        weight = rows.sg(rows.hydrostatic)[ours] + excess * scale
        met = np.where(ours >= 0, 1.0, np.nan)
        tables.append(table | {"md_m": rows.md[ours] * met, "weight_sg": weight * met})
    if result.drilling:
        own = _own_records(result.drilling.own)
        tables.append(own | {"md_m": own["source_md_m"], "weight_sg": own["source_weight_sg"]})
    return pd.DataFrame({name: np.concatenate([each[name] for each in tables]) for name in _RECORD_COLUMNS})


def _telling_offsets(result: Window) -> list[Match]:
    """Those that weigh most, since a basin's would bury the curves, and any other with some weight that had trouble."""
    offsets = zip(result.chosen.blend.matches, result.chosen.used, strict=True) if result.chosen else ()
    return [
        match
        for number, (match, rank) in enumerate(offsets)
        if number < _MOST_SHOWN or (rank.weight and result.fitted[rank.name].evidence.tests_of("kick", "loss"))
    ]


def _own_records(well: PostDrill) -> dict[str, Array]:
    tests, mud = well.evidence.tests, well.evidence.mud_records
    md = np.array([*(test.md for test in tests), *mud.md_m])
    weight, tvd = np.array([*(test.sg for test in tests), *mud.mud_weight_sg]), well.rows.well.path.tvd_at(md)
    return {
        "well": np.full(len(md), well.evidence.name, object),
        "kind": np.array([*(test.kind for test in tests), *["mud"] * len(mud)], object),
        "source_md_m": md,
        "source_tvdss_m": tvd - well.rows.well.datum.kb,
        "source_weight_sg": weight,
        "pressure_mpa": mud_pressure(weight, tvd),
        "row": np.array([*(test.line for test in tests), *mud.row], int),
    }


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
        "strength": {
            "factors": FACTORS,
            "failing": fitted.strength.failing,
            "factor": fitted.strength.factor,
            "aim": fitted.strength.aim,
        },
    }
