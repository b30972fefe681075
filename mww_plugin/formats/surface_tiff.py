"""A grid as a GeoTIFF, in and out."""

import io
import logging
import re
from typing import Any

import numpy as np

from mww_plugin.block.surface import Grid
from mww_plugin.common.errors import InputError
from mww_plugin.formats.coordinates import parse_crs
from mww_plugin.formats.grid_text import require_size
from mww_plugin.formats.map_table import without_nulls

SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_TRANSFORMATION, _KEYS, _METADATA, _NO_DATA = 34264, 34735, 42112, 42113
_USER_DEFINED, _PIXEL_IS_POINT = 32767, 2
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
    elif (scale := tags.valueof("ModelPixelScaleTag")) and (tie := tags.valueof("ModelTiepointTag")):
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


def tiff_bytes(grid: Grid, crs: str, description: str) -> bytes:
    import tifffile

    values, origin, across, down = grid.values, *map(np.array, (grid.origin, grid.column_step, grid.row_step))
    if down[1] > 0:  # a GIS expects north at the top
        values, origin, down = values[::-1], origin + (len(values) - 1) * down, -down
    matrix = np.diag([0.0, 0.0, 0.0, 1.0])
    matrix[:2, [0, 1, 3]] = np.column_stack([across, down, origin - (across + down) / 2])
    parsed = parse_crs(crs) if crs else None
    model, key = (2, 2048) if parsed and parsed.is_geographic else (1, 3072)
    code = (parsed.to_epsg(100) if parsed else None) or _USER_DEFINED
    keys = (1, 1, 0, 3, 1024, 0, 1, model, 1025, 0, 1, 1, key, 0, 1, min(code, _USER_DEFINED))
    tags = [
        (_TRANSFORMATION, "d", 16, matrix.ravel(), True),
        (_KEYS, "H", 16, keys, True),
        (_NO_DATA, "s", 0, "nan", True),
    ]
    file, text = io.BytesIO(), description.encode("ascii", "replace").decode()
    tifffile.imwrite(
        file, values.astype(np.float32), compression="zlib", description=text, metadata=None, extratags=tags
    )
    return file.getvalue()
