"""Simulate wells and write them as a block folder."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from mww_plugin.example import tables
from mww_plugin.example.drilling import drill
from mww_plugin.example.field import SyntheticField
from mww_plugin.example.las import las_files
from mww_plugin.example.logs import record_logs
from mww_plugin.example.noise import stream
from mww_plugin.example.simulation import simulate, typical_stress_ratio
from mww_plugin.example.structure import CENTRE_X, CENTRE_Y, CRS_CODE, SyntheticFault
from mww_plugin.example.wells import WellPlan

_README = """\
Synthetic example block for Mud Weight Window (seed {seed}).

Every well, log, test, seismic velocity and fault here is generated. None of it describes a real place, and
the coordinates are arbitrary. Do not use it to plan a real well.

A well with no logs is planned, and its tops are a prognosis. The folder truth/ holds the generator's own
pressures for each well, as equivalent mud weights, to score predictions against.
"""

_SETTINGS = """\
format_version = 1
[block]
shmax_azimuth_deg = {azimuth:.0f}
shmax_ratio = {ratio:.2f}
"""


def write_block(folder: Path, field: SyntheticField, wells: Sequence[WellPlan] | None = None) -> None:
    """Write `wells`, by default the field's own, into an existing empty folder."""
    plans = field.wells if wells is None else wells
    if len({plan.name for plan in plans}) < len(plans):
        raise ValueError("Two wells have the same name; give each a name of its own.")
    (folder / "logs").mkdir()
    (folder / "truth").mkdir()
    lines = {name: [header] for name, header in tables.HEADERS.items()}
    for plan in plans:
        for name, rows in _write_well(folder, field, plan).items():
            lines[name] += (f"{plan.name},{row}" for row in rows)
    for name, table in lines.items():
        if len(table) > 1:
            _write(folder / f"{name}.csv", "\n".join(table) + "\n")
    _write(folder / "faults.geojson", _geojson(field.structure.faults))
    _write(folder / "settings.toml", _SETTINGS.format(azimuth=field.shmax_azimuth, ratio=typical_stress_ratio(field)))
    _write(folder / "README.txt", _README.format(seed=field.seed))


def _write_well(folder: Path, field: SyntheticField, plan: WellPlan) -> dict[str, Iterable[str]]:
    """Write the well's own files, and return its rows for the shared tables."""
    truth = simulate(field, plan)
    _write(folder / "truth" / f"{plan.name}.csv", tables.truth_text(truth))
    rows = tables.site_rows(truth, field.seed)
    drilling = drill(truth, stream(field.seed, plan.name, "drilling"))
    if plan.logs:
        curves = record_logs(truth, drilling, stream(field.seed, plan.name, "logs"))
        for name, text in las_files(truth, drilling, curves):
            _write(folder / "logs" / name, text)
    return rows | (tables.record_rows(truth, drilling, field.seed) if plan.records else {})


def _geojson(faults: Iterable[SyntheticFault]) -> str:
    features = []
    for fault in faults:
        line = [[round(CENTRE_X + x, 1), round(CENTRE_Y + y, 1)] for x, y in zip(*fault.trace(), strict=True)]
        features.append(
            {
                "type": "Feature",
                "properties": {"name": fault.name, "sealing": float(fault.sealing), "throw_m": round(abs(fault.throw))},
                "geometry": {"type": "LineString", "coordinates": line},
            }
        )
    crs = {"type": "name", "properties": {"name": f"urn:ogc:def:crs:EPSG::{CRS_CODE}"}}
    return json.dumps({"type": "FeatureCollection", "crs": crs, "features": features}) + "\n"


def _write(path: Path, text: str) -> None:
    path.write_text(text, encoding="ascii", newline="\n")
