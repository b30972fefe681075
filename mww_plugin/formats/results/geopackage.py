"""layers.gpkg: the map and the depth profile as styled layers."""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import shapely

from mww_plugin.block.block import Block
from mww_plugin.block.top_edits import in_order
from mww_plugin.block.well import Well
from mww_plugin.common.resources import resource
from mww_plugin.common.units import UnitSystem
from mww_plugin.formats.results.tables import in_units
from mww_plugin.physics.arrays import runs

# In the profile's attribute table these come first, since they are what people open it for.
_FIRST = (
    *("md_m", "tvd_m", "tvdss_m", "formation", "lower_sg", "upper_sg", "mud_weight_sg", "judged_mud_sg", "stability"),
    *("stability_reason", "lower_limit", "upper_limit", "pore_sg", "pore_low_sg", "pore_high_sg", "collapse_sg"),
    *("shmin_sg", "fracture_sg", "overburden_sg"),
)
_AT_A_POINT = ["tvd_m", "tvdss_m", "pore_sg", "lower_sg", "upper_sg"]


def write_layers(
    path: Path,
    block: Block,
    target: Well,
    offsets: pd.DataFrame,
    profile: pd.DataFrame,
    shoes: pd.DataFrame,
    units: UnitSystem,
) -> None:
    """The tables are metric. Z is the elevation above sea level in metres, whatever the units of the fields.

    `shoes` has md_m, and any columns that are to go with it.
    """
    points = np.column_stack([profile.x, profile.y, -profile.tvdss_m])
    faults = pd.DataFrame(
        {"name": [fault.name for fault in block.faults], "sealing": [fault.sealing for fault in block.faults]}
    )
    # A layer has one kind of geometry, so a fault polygon is drawn as its outline.
    traces = [fault_lines(fault.geometry) for fault in block.faults]
    columns = list(dict.fromkeys([*(name for name in _FIRST if name in profile), *profile]))
    layers = {
        "wells": ("Point Z", *_wells(block, target.name, offsets)),
        "faults": ("MultiLineString", faults.astype({"name": object, "sealing": float}), traces),
        "profile": ("Point Z", profile[columns], shapely.points(points)),
        "intervals": ("LineString Z", *_intervals(profile, points)),
        "tops": ("Point Z", *_on_the_path(_tops(target), profile)),
        "shoes": ("Point Z", *_on_the_path(_labelled(shoes, units), profile)),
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


def _tops(well: Well) -> pd.DataFrame:
    rows = [(top.name, top.md, top.uncertainty) for top in in_order(well.picks) if top.md <= well.path.td]
    table = pd.DataFrame(rows, columns=["formation", "md_m", "uncertainty_m"])
    return table.astype({"formation": object, "md_m": float, "uncertainty_m": float})


def _labelled(shoes: pd.DataFrame, units: UnitSystem) -> pd.DataFrame:
    sizes = shoes.reindex(columns=["casing_in"]).casing_in.astype(float)
    names = [f"{_inches(size)} in" if np.isfinite(size) else "shoe" for size in sizes]
    labels = [f"{name}, {units.depth.text(md)}" for name, md in zip(names, shoes.md_m, strict=True)]
    return shoes.assign(label=np.array(labels, object))


def _inches(size: float) -> str:
    """As a casing is called, such as 13 3/8."""
    whole, part = divmod(Fraction(size), 1)
    return f"{whole} {part}" if part and (8 * part).denominator == 1 else f"{size:g}"


def _on_the_path(table: pd.DataFrame, profile: pd.DataFrame) -> tuple[pd.DataFrame, Sequence[Any]]:
    """Each row as a point at its md_m, with the window there."""
    at = {name: np.interp(table.md_m, profile.md_m, profile[name]) for name in ("x", "y", *_AT_A_POINT)}
    points = np.column_stack([at.pop("x"), at.pop("y"), -at["tvdss_m"]])
    return table.assign(**at), shapely.points(points)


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
