"""Faults from any vector file or from text."""

import re
from pathlib import Path
from typing import Any

import shapely

from mww_plugin.block.block import Fault
from mww_plugin.common.errors import InputError, errors_in
from mww_plugin.formats.coordinates import move
from mww_plugin.formats.maps.fault_text import Traces, read_fault_text
from mww_plugin.formats.tables.table import LARGEST_TABLE, read_bytes

# The companions of a shapefile, a MapInfo table or a QGIS layer.
SIDECARS = {".dbf", ".shx", ".prj", ".cpg", ".qix", ".sbn", ".sbx", ".qmd", ".qml", ".xml", ".xsd", ".gfs", ".bak"}
SIDECARS |= {".dat", ".id", ".map", ".mid", ".gpkg-wal", ".gpkg-shm"}
_TEXT_SUFFIXES = {"", ".pol", ".txt", ".csv", ".tsv", ".xyz", ".zmap", ".zmp", ".asc", ".dat", ".flt", ".xlsx"}
# Where imported faults go if the block's own file is not GeoJSON, to which they could be added without loss.
IMPORTED = "faults_imported.geojson"
MOST_FAULTS = 5000
_NAME_FIELDS = ("name", "fault_name", "faultname", "fault", "flt_name")


def read_faults(path: Path, crs: str) -> tuple[Fault, ...]:
    """Those of a block's faults file, and those that were imported beside it."""
    return tuple(fault for each in [path, *path.parent.glob(IMPORTED)] for fault in read_fault_file(each, crs))


def read_fault_file(path: Path, crs: str) -> list[Fault]:
    """One file's faults in `crs`. Anything in it that is no fault is an error."""
    with errors_in(path.name):
        traces = read_traces(path, as_text=path.is_file() and path.suffix.lower() in _TEXT_SUFFIXES)
        if not traces.crs:
            raise InputError("it has no CRS. Save it from a GIS with its CRS, or bring it in with `mww import`.")
        if traces.left_out:
            raise InputError(f"{traces.left_out[0]} is not a line or a polygon. Redraw it or remove it.")
        return [
            Fault(
                name or f"Fault {number}",
                shapely.make_valid(reprojected(shape, traces.crs, crs)),
                parse_sealing(sealing),
            )
            for number, (name, shape, sealing) in enumerate(traces.found, 1)
        ]


def read_traces(path: Path, layer: str | None = None, *, as_text: bool) -> Traces:
    """The lines and polygons of a text file or a GIS layer, in their own CRS."""
    content = read_bytes(path, LARGEST_TABLE) if as_text else b""
    # A GIS saves a layer as CSV with its geometry in this column.
    in_wkt = path.suffix.lower() == ".csv" and re.match(rb"(?i)[^\n]{0,1000}\bwkt\b", content)
    return read_fault_text(path, content) if as_text and not in_wkt else read_layer(path, layer)


def read_layer(path: Path, layer: str | None) -> Traces:
    """Through GDAL. Features whose `use` is false are left out."""
    from pyogrio import errors, raw

    try:
        meta, _, geometries, columns = raw.read(path, layer=layer, force_2d=True)
    except (
        errors.DataSourceError,
        errors.DataLayerError,
        errors.FeatureError,
        errors.GeometryError,
        ValueError,
    ) as error:
        raise InputError("it cannot be read as a map layer. Save it as GeoJSON or GeoPackage.") from error
    if geometries is None:
        raise InputError("it has no geometry with a CRS. Save it from a GIS with its CRS.")
    fields = {name.lower(): values for name, values in zip(meta["fields"], columns, strict=True)}
    traces = Traces(meta["crs"] or "")
    for number, geometry in enumerate(shapely.from_wkb(geometries, on_invalid="ignore")):
        values = {name: column[number] for name, column in fields.items()}
        if str(values.get("use")).lower() not in ("false", "no", "0"):
            names = (str(values.get(each, "")) for each in _NAME_FIELDS)
            name = next((each for each in names if each not in ("", "None", "nan")), "")
            drawn = geometry is not None and not geometry.is_empty and shapely.get_dimensions(geometry) > 0
            traces.add(name, geometry if drawn else None, f"feature {number + 1}", str(values.get("sealing")))
    return traces


def parse_sealing(value: object) -> float | None:
    """From 0 (open) to 1, also as yes or no. None if it is empty."""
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


def reprojected(geometry: Any, source: str, target: str) -> Any:
    """A shapely geometry in another CRS."""
    return shapely.transform(geometry, lambda xy: move(xy, source, target))


def holds_faults(path: Path) -> bool:
    """Whether it is a block's file of faults, and no companion of one."""
    return path.stem.lower() == "faults" and path.suffix.lower() not in SIDECARS
