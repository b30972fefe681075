"""Faults: sticks, polygons and lines as text, and any GIS layer."""

import re
from collections.abc import Iterator

import numpy as np
import shapely

from mww_plugin.common.errors import InputError
from mww_plugin.formats.coordinates import move
from mww_plugin.formats.maps.bare_faults import CPS_LINES, END_OF_LINE, is_point
from mww_plugin.formats.maps.fault_text import FAULT_NAME, OPENWORKS, PART, STICK, STICKS, Traces
from mww_plugin.formats.maps.faults import MOST_FAULTS, SIDECARS, parse_sealing, read_traces
from mww_plugin.formats.maps.map_table import COMMENT, bare_columns, has_position, heading_like
from mww_plugin.formats.maps.surface_file import grid_format
from mww_plugin.formats.tables.table import LARGEST_TABLE
from mww_plugin.importing.found import Companion, FoundFault, Item, Note, Skipped
from mww_plugin.importing.source import Source

FORMAT = "faults"

# Formats that hold their own data. A .vrt, for one, may point anywhere.
_LAYERS = {".shp", ".gpkg", ".geojson", ".geojsonl", ".fgb", ".gml", ".kml", ".kmz", ".mif", ".tab", ".dxf", ".sqlite"}
_SAYS_FAULT = re.compile(r"(?i)(?<!de)fault|\bflt\b")
_PLUMP = 0.025  # area over perimeter squared, which is that of a rectangle eight times as long as it is wide


def recognise(source: Source) -> float:
    """A GIS layer, a format made for faults, or points whose name or headings part them into lines."""
    text = source.plain_text
    if _is_layer(source) or STICKS.search(text) or OPENWORKS.search(text) or CPS_LINES.search(text):
        return True
    if grid_format(source.start) or source.suffix in SIDECARS - {".dat"}:
        return False
    named = _SAYS_FAULT.search(source.path.stem) or source.suffix in (".pol", ".flt")
    if headings := source.headings(has_position):
        fits = named or heading_like(headings, f"{STICK}|{PART}|{FAULT_NAME}")
        of_wells = heading_like(headings, r"well\w*|uwi|md(_\w+)?")
        return bool(fits and not of_wells)
    parted = len(END_OF_LINE.findall(text)) > 1
    lines = [line for line in text.splitlines()[:100] if line.strip() and not line.startswith((*COMMENT, ">"))]
    is_bare = named and (bare_columns(text) or (len(lines) > 1 and all(map(is_point, lines[:2]))))
    return bool(parted or is_bare)


def _is_layer(source: Source) -> bool:
    if source.suffix == ".json":
        return '"FeatureCollection"' in source.start_text[:300]
    return source.suffix in _LAYERS and not (source.suffix == ".tab" and "!table" not in source.start_text.lower())


def read(source: Source) -> Iterator[Item]:
    """Polygons that look like licences are refused, unless the file calls them faults."""
    if source.path.stat().st_size > LARGEST_TABLE:
        raise InputError(f"it is over the limit of {LARGEST_TABLE // 1_000_000} MB. Clip it to the block's area.")
    layers = _layers(source) if _is_layer(source) else [None]
    sets = [read_traces(source.path, layer, as_text=not _is_layer(source)) for layer in layers]
    count = sum(len(each.found) for each in sets)
    if not 0 < count <= MOST_FAULTS:
        raise InputError(
            f"it has {count:,} lines or polygons, and faults need 1 to {MOST_FAULTS:,}. Export or clip them."
        )
    if not (source.fact("format") or _SAYS_FAULT.search(f"{source.path.stem} {layers} {source.start_text}")):
        _require_fault_shapes(source, sets)
        yield Note("It does not say what its lines are, and they are taken as faults.")
    for other in source.neighbours:
        beside = other.parent == source.path.parent and other.stem == source.path.stem and other != source.path
        if beside and other.suffix.lower() in (SIDECARS if _is_layer(source) else {".prj"}):
            yield Companion(other)
    number = 0
    for traces in sets:
        crs = source.crs(traces.crs)
        for name in traces.left_out[:20]:
            yield Skipped(name, "it is a point or a single stick, which gives no line on the map.")
        for name, geometry, sealing in traces.found:
            number += 1
            move(shapely.get_coordinates(geometry), crs, "EPSG:4326")  # refuses positions that the CRS cannot have
            yield FoundFault(name or f"{source.path.stem} {number}", geometry, crs, parse_sealing(sealing))
        if traces.from_sticks:
            yield Note("Each fault is the line through its sticks at their middle depth.")


def _layers(source: Source) -> list[str | None]:
    """Those that are called faults, or else the only one with lines or polygons."""
    from pyogrio import errors, list_layers

    try:
        drawn = [str(name) for name, kind in list_layers(source.path) if kind and "Point" not in kind]
    except (errors.DataSourceError, errors.DataLayerError, ValueError) as error:
        raise InputError("it cannot be read as a map layer. Save it as GeoJSON or GeoPackage.") from error
    wanted = source.fact("layer")
    chosen = [name for name in drawn if (name == wanted if wanted else _SAYS_FAULT.search(name))]
    if not chosen and drawn and (wanted or len(drawn) > 1):
        raise InputError(f"its layers are {', '.join(drawn[:20])}. Choose one with {source.option('layer', drawn[0])}.")
    return [*(chosen or drawn)]


def _require_fault_shapes(source: Source, sets: list[Traces]) -> None:
    """A licence or a field's outline, taken for a fault, would cut a well off from its offsets."""
    shapes = [geometry for each in sets for _, geometry, _ in each.found]
    if np.median(shapely.area(shapes) / np.maximum(shapely.length(shapes), 1e-12) ** 2) > _PLUMP:
        option = source.option("format", "faults")
        raise InputError(f"its polygons look like areas, such as licences. If they are faults, give {option}.")
