"""Well and Wellbore records as sites and heads."""

import re
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from mww_plugin.common.errors import InputError
from mww_plugin.formats.coordinates import parse_crs
from mww_plugin.importing.found import Alias, FoundHead, FoundSite, Item, Note, Skipped
from mww_plugin.importing.osdu import vertical
from mww_plugin.importing.osdu.catalog import Catalog
from mww_plugin.importing.osdu.records import Record, as_number, at, embedded, text, word
from mww_plugin.importing.source import Source

Place = tuple[float, float, str]


def read_well(well: Record, catalog: Catalog, source: Source) -> Iterator[Item]:
    """One that comes with no wellbore is taken as a bore itself, so that logs and tops of its name can join it."""
    head = yield from _head(well, well.id, catalog, source)
    if catalog.has_bores(well):
        yield FoundSite(head, text(well.data, "FacilityName"))
    else:
        yield replace(head, well=catalog.name(well))
        yield Note(f"{well.label} comes with no Wellbore record, so it is taken as a bore of that name.")


def read_wellbore(bore: Record, catalog: Catalog, source: Source) -> Iterator[Item]:
    """Its head, which takes what it lacks from its Well, and its ids."""
    name, well = catalog.name(bore), catalog.well_of(bore)
    head = yield from _head(bore, name, catalog, source)
    if well and place_of(well, source):  # a wellbore's own location may be anywhere along it
        head = replace(head, x=None, y=None, crs="")
    parent = catalog.find(bore.link("KickOffWellbore"), bore)
    yield replace(head, site=bore.link("WellID"), parent=catalog.name(parent) if parent and parent is not bore else "")
    yield from (Alias(name, other) for other in (bore.id, *catalog.identifiers(bore)) if other)


def _head(record: Record, name: str, catalog: Catalog, source: Source) -> Generator[Item, None, FoundHead]:
    """Yields the reason for each fact that cannot be taken, and returns the others."""
    found = vertical.measurements(record, catalog, source)

    def level(kinds: tuple[str, ...]) -> float | None:
        return vertical.agreed_height(each for each in found if each.kind in kinds)

    def total_depth() -> float | None:
        ends = [each for each in found if each.kind in vertical.TOTAL_DEPTH and each.along in vertical.ALONG_HOLE]
        return max((each.metres() + _drop(each) for each in ends), default=None)

    facts: dict[str, Any] = {}
    is_site = record.entity == "Well" and catalog.has_bores(record)
    readers: dict[str, Callable[[], Any]] = {
        "position": lambda: _place(record, source),
        "drill floor": lambda: None if is_site else vertical.drill_floor(record, catalog, source),
        "seabed": lambda: level(vertical.SEABED),
        "ground": lambda: level(vertical.GROUND),
        "TD": total_depth,
    }
    for fact, read in readers.items():
        try:
            facts[fact] = read()
        except InputError as error:
            yield Skipped(f"{fact} of {record.label}", str(error))
    if found and not is_site and facts.get("drill floor", 0.0) is None:
        yield Skipped(f"drill floor of {record.label}", "none of its vertical measurements is of a drill floor.")
    seabed, ground = facts.get("seabed"), facts.get("ground")
    well = catalog.well_of(record) or record
    if seabed is not None or any(
        word(each.data, "OperatingEnvironmentID").startswith("off") for each in (record, well)
    ):
        seabed, ground = (ground if seabed is None and ground and ground < 0 else seabed), None
    if seabed is not None and seabed > 0:
        yield Skipped(
            f"seabed of {record.label}", f"it lies {seabed:,.1f} m above sea level. Correct its path or sign."
        )
        seabed = None
    x, y, crs = facts.get("position") or (None, None, "")
    return FoundHead(
        name, x, y, crs, facts.get("drill floor"), None if seabed is None else abs(seabed), ground, facts.get("TD")
    )


def _drop(depth: vertical.Measurement) -> float:
    """How far below the drill floor is the level that a measured depth counts from, where both are known."""
    with suppress(InputError):
        floor = vertical.drill_floor(depth.record, depth.catalog, depth.source)
        if floor is not None and text(depth.content, "VerticalReferenceID"):
            return floor - depth.reference().height()
    return 0.0


def place_of(record: Record, source: Source) -> Place | None:
    """Its x, y and CRS, or None if it has none that can be read."""
    with suppress(InputError):  # reported with that record
        return _place(record, source)
    return None


def _place(record: Record, source: Source) -> Place | None:
    """As it was surveyed if its CRS is known, and else in WGS 84."""
    ingested, degrees = (f"SpatialLocation.{name}" for name in ("AsIngestedCoordinates", "Wgs84Coordinates"))
    surveyed = _first_point(at(record.data, f"{ingested}.features"))
    definition = embedded(record.data, f"{ingested}.persistableReferenceCrs")
    wkt = text(definition, "lateBoundCRS.wkt") or text(definition, "wkt")
    stated = epsg_in(text(record.data, f"{ingested}.CoordinateReferenceSystemID"))
    if surveyed and (crs := source.own.facts.get("crs") or stated or _from_wkt(wkt)):
        return (*surveyed, parse_crs(crs).to_string())
    for shapes in ("features", "geometries"):
        if point := _first_point(at(record.data, f"{degrees}.{shapes}")):
            if abs(point[0]) > 360 or abs(point[1]) > 90:
                raise InputError("its Wgs84Coordinates are not a longitude and a latitude. Correct them.")
            return (*point, "EPSG:4326")
    return (*surveyed, source.fact("crs")) if surveyed else None


def epsg_in(reference: str) -> str:
    """A bound CRS has two codes, of which the second is its transformation's."""
    found = re.search(r"EPSG(?::|%3A|\.)+(\d{4,5})(?!\d)", reference)
    return f"EPSG:{found[1]}" if found else ""


def _from_wkt(wkt: str) -> str:
    with suppress(InputError):
        return parse_crs(wkt).to_string()
    return ""


def _first_point(shapes: Any) -> tuple[float, float] | None:
    """Of a point, or of a line that starts at the wellhead."""
    for shape in shapes if isinstance(shapes, list) else ():
        geometry = at(shape, "geometry") or shape
        kind, point = text(geometry, "type").lower().removeprefix("anycrs"), at(geometry, "coordinates")
        if kind in ("linestring", "multipoint") and isinstance(point, list) and point:
            kind, point = "point", point[0]
        if kind == "point" and isinstance(point, list) and len(point) > 1:
            x, y = map(as_number, point[:2])
            if x is not None and y is not None:
                return x, y
    return None
