"""layers.gpkg: the map and the depth profile as styled layers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import shapely

from mww_plugin.block.block import Block
from mww_plugin.common.resources import resource
from mww_plugin.common.units import UnitSystem
from mww_plugin.formats.results.tables import in_units
from mww_plugin.physics.arrays import runs


def write_layers(
    path: Path, block: Block, target: str, offsets: pd.DataFrame, profile: pd.DataFrame, units: UnitSystem
) -> None:
    """The tables are metric. Z is the elevation above sea level in metres, whatever the units of the fields."""
    points = np.column_stack([profile.x, profile.y, -profile.tvdss_m])
    faults = pd.DataFrame(
        {"name": [fault.name for fault in block.faults], "sealing": [fault.sealing for fault in block.faults]}
    )
    # A layer has one kind of geometry, so a fault polygon is drawn as its outline.
    traces = [fault_lines(fault.geometry) for fault in block.faults]
    layers = {
        "wells": ("Point Z", *_wells(block, target, offsets)),
        "faults": ("MultiLineString", faults.astype({"name": object, "sealing": float}), traces),
        "profile": ("Point Z", profile, shapely.points(points)),
        "intervals": ("LineString Z", *_intervals(profile, points)),
    }
    for name, (kind, table, geometries) in layers.items():
        _write(
            path, name, in_units(table, units).round(4), shapely.to_wkb(geometries), geometry_type=kind, crs=block.crs
        )
    _write(path, "layer_styles", _styles(list(layers)), None)


def _write(path: Path, layer: str, table: pd.DataFrame, geometry: Any, **options: str) -> None:
    from pyogrio import errors, raw

    columns = [table[name].to_numpy() for name in table]
    try:
        # The GDAL in Debian's QGIS warns of any later version.
        raw.write(
            path,
            geometry,
            columns,
            list(table),
            layer=layer,
            driver="GPKG",
            dataset_options={"VERSION": "1.2"},
            **options,
        )
    except (errors.DataSourceError, errors.DataLayerError, errors.FeatureError) as error:
        raise OSError(str(error)) from error


def fault_lines(geometry: Any) -> Any:
    """A fault's lines, and the outlines of its polygons, as one MultiLineString."""
    parts = shapely.get_parts(shapely.get_parts(geometry))
    outlines = [
        part.boundary if shapely.get_dimensions(part) == 2 else part for part in parts if shapely.get_dimensions(part)
    ]
    return shapely.MultiLineString(list(shapely.get_parts(outlines)))


def _wells(block: Block, target: str, offsets: pd.DataFrame) -> tuple[pd.DataFrame, Sequence[Any]]:
    weights = dict(zip(offsets.well[offsets.used], offsets.weight[offsets.used], strict=True))
    records = [
        {
            "well": well.name,
            "role": "target"
            if well.name == target
            else "offset"
            if well.name in weights
            else "drilled"
            if well.drilled
            else "planned",
            "weight": weights.get(well.name, np.nan),
            "td_md_m": well.path.td,
        }
        for well in block.wells
    ]
    return pd.DataFrame(records), shapely.points(
        [(well.path.x[0], well.path.y[0], well.datum.kb) for well in block.wells]
    )


def _intervals(profile: pd.DataFrame, points: Any) -> tuple[pd.DataFrame, Sequence[Any]]:
    start, end = np.array(runs((profile.formation + "\n" + profile.stability).to_numpy())).T
    # Each line runs on to the next one's first row, so that the path is unbroken.
    last = np.minimum(end, len(profile) - 1)
    table = pd.DataFrame(
        {
            "formation": profile.formation.to_numpy()[start],
            "stability": profile.stability.to_numpy()[start],
            "stability_reason": profile.stability_reason.to_numpy()[start],
            "top_md_m": profile.md_m.to_numpy()[start],
            "base_md_m": profile.md_m.to_numpy()[last],
            "lower_sg": np.fmax.reduceat(profile.lower_sg.to_numpy(), start),
            "upper_sg": np.fmin.reduceat(profile.upper_sg.to_numpy(), start),
        }
    )
    return table, [
        shapely.LineString(points[min(first, final - 1) : final + 1]) for first, final in zip(start, last, strict=True)
    ]


def _styles(layers: list[str]) -> pd.DataFrame:
    """The table in which QGIS looks for a GeoPackage's default styles."""
    return pd.DataFrame(
        {
            "f_table_catalog": "",
            "f_table_schema": "",
            "f_table_name": layers,
            "f_geometry_column": "geom",
            "styleName": layers,
            "styleQML": [resource("styles", f"{layer}.qml").read_text("utf-8") for layer in layers],
            "styleSLD": "",
            "useAsDefault": True,
            "description": "",
            "owner": "",
            "ui": "",
            "update_time": "",
        }
    )
