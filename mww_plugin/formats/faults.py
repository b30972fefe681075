"""Faults from any vector file."""

from pathlib import Path

import numpy as np
import shapely

from mww_plugin.block.block import Fault
from mww_plugin.common.errors import InputError
from mww_plugin.formats.coordinates import transform

# The companions of a shapefile, a MapInfo table or a QGIS layer.
SIDECARS = {".dbf", ".shx", ".prj", ".cpg", ".qix", ".sbn", ".sbx", ".qmd", ".qml", ".xml", ".xsd", ".gfs", ".bak"}
SIDECARS |= {".dat", ".id", ".map", ".mid", ".gpkg-wal", ".gpkg-shm"}


def read_faults(path: Path, crs: str) -> tuple[Fault, ...]:
    from pyogrio import errors, raw

    try:
        meta, _, geometries, columns = raw.read(path, force_2d=True)
    except (errors.DataSourceError, errors.DataLayerError, errors.FeatureError, errors.GeometryError) as error:
        raise InputError(f"{path.name} cannot be read as a map layer. Save it as GeoJSON or GeoPackage.") from error
    if geometries is None or meta["crs"] is None:
        raise InputError(f"{path.name} has no geometry with a CRS. Save it from a GIS with its CRS.")
    fields = {name.lower(): values for name, values in zip(meta["fields"], columns, strict=True)}
    faults = []
    for number, geometry in enumerate(shapely.from_wkb(geometries, on_invalid="ignore")):
        values = {name: column[number] for name, column in fields.items()}
        if str(values.get("use")).lower() in ("false", "no", "0"):
            continue
        try:
            if geometry is None or shapely.get_dimensions(geometry) < 1:
                raise InputError("it is not a line or a polygon. Redraw it or remove it.")
            moved = shapely.transform(
                geometry, lambda xy: np.column_stack(transform(xy[:, 0], xy[:, 1], meta["crs"], crs))
            )
            name = str(values.get("name") or f"Fault {number + 1}")
            faults.append(Fault(name, shapely.make_valid(moved), parse_sealing(values.get("sealing"))))
        except InputError as error:
            raise InputError(f"{path.name}, feature {number + 1}: {error}") from None
    return tuple(faults)


def parse_sealing(value: object) -> float | None:
    text = str(value).strip().lower().replace(",", ".")
    if text in ("none", "nan", ""):
        return None
    try:
        sealing = float({"true": "1", "yes": "1", "false": "0", "no": "0"}.get(text, text))
    except ValueError:
        sealing = -1.0
    if not 0 <= sealing <= 1:
        raise InputError(f"sealing is {value!r}. Give a number from 0 (open) to 1, or leave it empty.")
    return sealing
