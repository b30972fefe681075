"""A grid as a GeoTIFF, in and out."""

import io
import logging
import re
from typing import Any

import numpy as np

from mww_plugin.block.surface import Grid
from mww_plugin.common.errors import InputError
from mww_plugin.formats.coordinates import parse_crs
from mww_plugin.formats.maps.grid_text import require_size
from mww_plugin.formats.maps.map_table import without_nulls

SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
# TIFF tags, then the GeoTIFF keys within _KEYS, then their values.
_PIXEL_SCALE, _TIE_POINT, _TRANSFORMATION = 33550, 33922, 34264
_KEYS, _KEY_TEXT, _METADATA, _NO_DATA = 34735, 34737, 42112, 42113
_MODEL, _RASTER, _GEOGRAPHIC_CRS, _PROJECTED_CRS, _CRS_CITATION = 1024, 1025, 2048, 3072, 3073
_PIXEL_IS_AREA, _PIXEL_IS_POINT, _USER_DEFINED = 1, 2, 32767
_VERTICAL_UNITS = {9001: "m", 9002: "ft", 9003: "ft"}


def read_tiff(content: bytes) -> tuple[Grid, str]:
    """And what its tags state, as lines of comment."""
    import tifffile

    logging.getLogger("tifffile").disabled = True  # it prints a line for each damaged tag
    try:
        with tifffile.TiffFile(io.BytesIO(content)) as file:
            return _read(file.pages.first)
    except InputError:
        raise
    except Exception as error:  # each codec has errors of its own
        raise InputError(f"it cannot be read as a GeoTIFF ({str(error)[:100]}). Save it again from a GIS.") from error


def _read(page: Any) -> tuple[Grid, str]:
    if page.dtype is None or not all(isinstance(size, int) for size in page.shape):
        raise InputError("its size or its type of values is damaged. Save it again from a GIS.")
    if len(page.shape) != 2 or page.dtype.itemsize == 1:
        raise InputError("it is a picture or has several bands. Export the surface's values as one band.")
    require_size(*page.shape)
    keys, metadata = page.geotiff_tags or {}, str(page.tags.valueof(_METADATA, ""))
    tags = page.tags
    if matrix := tags.valueof(_TRANSFORMATION):
        column_step, row_step, corner = np.reshape(matrix, (4, 4))[:2, [0, 1, 3]].T
    elif (scale := tags.valueof(_PIXEL_SCALE)) and (tie := tags.valueof(_TIE_POINT)):
        column_step, row_step = np.array([[scale[0], 0.0], [0.0, -scale[1]]])
        corner = np.array(tie[3:5]) - tie[0] * column_step - tie[1] * row_step
    else:
        raise InputError("it is a TIFF with no position on the map. Export it as a GeoTIFF.")
    origin = corner if keys.get("GTRasterTypeGeoKey") == _PIXEL_IS_POINT else corner + (column_step + row_step) / 2
    values = page.asarray().astype(np.float64).clip(-1e38, 1e38).astype(np.float32)
    values[values == np.float32(np.clip(float(tags.valueof(_NO_DATA, "nan")), -1e38, 1e38))] = np.nan
    items = dict(re.findall(r'role="(\w+)">([^<]*)<', metadata))
    values = without_nulls(values * float(items.get("scale", 1)) + float(items.get("offset", 0)))
    unit = items.get("unittype") or _VERTICAL_UNITS.get(keys.get("VerticalUnitsGeoKey", 0), "")
    comments = [page.description, items.get("description", ""), f"z unit: {unit}", f"crs: {_crs(keys)}"]
    return Grid(values, tuple(origin), tuple(column_step), tuple(row_step)), "\n".join(comments)


def _crs(keys: dict[str, Any]) -> str:
    """A projection of the user's own is known only by the text that some programs add."""
    projected = keys.get("GTModelTypeGeoKey") != 2
    code = int(keys.get("ProjectedCSTypeGeoKey" if projected else "GeographicTypeGeoKey", _USER_DEFINED))
    if code != _USER_DEFINED:
        return f"EPSG:{code}"
    return str(keys.get("PCSCitationGeoKey", "")).partition("ESRI PE String = ")[2]


def tiff_bytes(grid: Grid, crs: str, description: str, unit: str = "") -> bytes:
    """A GeoTIFF of the grid that states its CRS."""
    import tifffile

    values, origin, across, down = grid.values, *map(np.array, (grid.origin, grid.column_step, grid.row_step))
    if down[1] > 0:  # a GIS expects north at the top
        values, origin, down = values[::-1], origin + (len(values) - 1) * down, -down
    corner, tags = origin - (across + down) / 2, [(_NO_DATA, "s", 0, "nan"), *_crs_tags(crs)]
    if across[0] > 0 and across[1] == down[0] == 0:
        tags += [(_PIXEL_SCALE, "d", 3, (across[0], -down[1], 0)), (_TIE_POINT, "d", 6, (0, 0, 0, *corner, 0))]
    else:
        matrix = np.diag([0.0, 0.0, 0.0, 1.0])
        matrix[:2, [0, 1, 3]] = np.column_stack([across, down, corner])
        tags.append((_TRANSFORMATION, "d", 16, matrix.ravel()))
    if unit:
        item = f'<Item name="UNITTYPE" sample="0" role="unittype">{unit}</Item>'
        tags.append((_METADATA, "s", 0, f"<GDALMetadata>{item}</GDALMetadata>"))
    file, text = io.BytesIO(), description.encode()  # as bytes, since tifffile refuses text that is not ASCII
    tifffile.imwrite(
        file,
        values.astype(np.float32),
        compression="zlib",
        description=text,
        metadata=None,
        extratags=[(code, kind, count, value, True) for code, kind, count, value in tags],
    )
    return file.getvalue()


def _crs_tags(name: str) -> list[tuple[Any, ...]]:
    crs = parse_crs(name).to_2d() if name else None
    code = min((crs.to_epsg(min_confidence=100) if crs else None) or _USER_DEFINED, _USER_DEFINED)
    model, key = (2, _GEOGRAPHIC_CRS) if crs and crs.is_geographic else (1, _PROJECTED_CRS)
    text, last = [], (key, 0, 1, code)
    if crs and code == _USER_DEFINED:
        # GeoTIFF has no place for well-known text, but GDAL and ArcGIS read it from this citation.
        citation = f"ESRI PE String = {crs.to_wkt('WKT1_ESRI')}|".encode()
        model, text, last = code, [(_KEY_TEXT, "s", 0, citation)], (_CRS_CITATION, _KEY_TEXT, len(citation), 0)
    directory = (1, 1, 0, 3, _MODEL, 0, 1, model, _RASTER, 0, 1, _PIXEL_IS_AREA, *last)
    return [(_KEYS, "H", len(directory), directory), *text]
