"""Adding imported faults to a block's."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from mww_plugin.block.block import Fault
from mww_plugin.common.errors import InputError
from mww_plugin.formats.coordinates import parse_crs, working_crs
from mww_plugin.formats.maps.faults import (
    IMPORTED,
    MOST_FAULTS,
    holds_faults,
    parse_sealing,
    read_fault_file,
    read_layer,
    reprojected,
)
from mww_plugin.formats.results.geopackage import fault_lines
from mww_plugin.formats.tables.table import LARGEST_TABLE, decode, read_bytes
from mww_plugin.importing.found import FoundFault
from mww_plugin.importing.merging.changes import Changes

_SAME_PLACE = 2.0  # metres, which covers coordinates that were rounded to single precision


def merge_faults(changes: Changes, faults: Sequence[FoundFault]) -> None:
    """A fault is known by its place, whatever its name or CRS. The features that the block has keep all their fields.

    A conflict is another sealing for the same place, or another place for the same name.
    """
    if not faults:
        return
    folder = changes.folder
    own = next((each for each in sorted(folder.glob("*")) if holds_faults(each)), folder / "faults.geojson")
    path = own if own.suffix.lower() in (".geojson", ".json") else folder / IMPORTED
    metric = working_crs(faults[0].crs, *shapely.get_coordinates(faults[0].geometry)[0])
    collection, crs = _collection(path, faults[0].crs)
    features: list[dict[str, Any]] = collection["features"]
    fixed = [
        fault for each in {own, folder / IMPORTED} - {path} if each.exists() for fault in read_fault_file(each, metric)
    ]
    # Each fault so far, with the feature that holds it if that can be changed.
    known: list[tuple[Fault, dict[str, Any] | None]] = [(_as_fault(each, crs, metric), each) for each in features]
    known += [(each, None) for each in fixed]
    new = [Fault(each.name, reprojected(each.geometry, each.crs, metric), each.sealing) for each in faults]
    if len(known) + len(new) > 2 * MOST_FAULTS or len(new) > MOST_FAULTS:
        raise InputError(f"A block holds up to {MOST_FAULTS:,} faults. Clip the faults to the block's area.")
    twins = _twins([each.geometry for each in new], [each.geometry for each, _ in known])
    unmatched = [each for at, each in enumerate(known) if at not in twins.values()]
    changed = False
    for at, (found, fault) in enumerate(zip(faults, new, strict=True)):
        geometry = json.loads(shapely.to_geojson(reprojected(shapely.force_2d(found.geometry), found.crs, crs)))
        namesake = next((each for each in unmatched if each[0].name == fault.name), None)
        if at in twins:
            old, feature = known[twins[at]] if twins[at] < len(known) else (new[twins[at] - len(known)], None)
            if fault.sealing is None or fault.sealing == old.sealing:
                continue
            if old.sealing is not None or feature is None:
                had = "none" if old.sealing is None else f"{old.sealing:g}"
                changes.conflict(f"Fault {old.name} has a sealing of {had} in the block, and {fault.sealing:g} here.")
            if feature is not None and (changes.replace or old.sealing is None):
                others = {key: value for key, value in feature["properties"].items() if key.lower() != "sealing"}
                feature["properties"], changed = {**others, "sealing": fault.sealing}, True
        elif namesake:
            unmatched.remove(namesake)
            changes.conflict(f"Fault {fault.name} lies elsewhere in the block's {own.name}.")
            if changes.replace and namesake[1] is not None:
                namesake[1]["geometry"], changed = geometry, True
        else:
            properties = {"name": fault.name, "sealing": fault.sealing}
            features.append({"type": "Feature", "properties": properties, "geometry": geometry})
            changed = True
    if changed:
        changes.files[path] = _geojson(collection)


def _collection(path: Path, crs: str) -> tuple[dict[str, Any], str]:
    """The file's content and CRS. A new one keeps the faults' own CRS if GeoJSON can name it, lest a datum shift."""
    if not path.exists():
        code = parse_crs(crs).to_epsg(100) or 4326
        member = {"type": "name", "properties": {"name": f"urn:ogc:def:crs:EPSG::{code}"}}
        return {"type": "FeatureCollection", "crs": member, "features": []}, f"EPSG:{code}"
    try:
        collection = json.loads(decode(read_bytes(path, LARGEST_TABLE)))
        for feature in collection["features"]:
            feature["properties"] = feature.get("properties") or {}
        return collection, read_layer(path, None).crs
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"The block's {path.name} is no collection of features. Save it again from a GIS.") from None


def _as_fault(feature: dict[str, Any], source: str, target: str) -> Fault:
    values = {key.lower(): value for key, value in feature["properties"].items()}
    geometry = shapely.from_geojson(json.dumps(feature.get("geometry")), on_invalid="ignore") or shapely.LineString()
    return Fault(str(values.get("name")), reprojected(geometry, source, target), parse_sealing(values.get("sealing")))


def _twins(new: list[Any], known: list[Any]) -> dict[int, int]:
    """For each new geometry that repeats one, the place of the first such among the known and then the new."""
    edges = np.array([fault_lines(each) for each in (*known, *new)], object)
    twins: dict[int, int] = {}
    pairs = shapely.STRtree(edges).query(edges[len(known) :], "dwithin", _SAME_PLACE)
    for at, other in sorted(pairs.T.tolist()):
        one, two = edges[len(known) + at], edges[other]
        near = other < len(known) + at and np.allclose(one.bounds, two.bounds, rtol=0, atol=_SAME_PLACE)
        if near and at not in twins and shapely.hausdorff_distance(one, two) < _SAME_PLACE:
            twins[at] = other
    return twins


def _geojson(collection: dict[str, Any]) -> bytes:
    """A feature to a line, for version control."""
    head = json.dumps({key: value for key, value in collection.items() if key != "features"}, ensure_ascii=False)
    features = ",\n".join(json.dumps(each, ensure_ascii=False) for each in collection["features"])
    return f'{head[:-1]}, "features": [\n{features}\n]}}\n'.encode()
