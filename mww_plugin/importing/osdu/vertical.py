"""Vertical measurements, followed through their chains of references to a height above sea level."""

from collections.abc import Iterable
from dataclasses import dataclass

from mww_plugin.common.errors import InputError
from mww_plugin.importing.osdu.catalog import Catalog
from mww_plugin.importing.osdu.records import Json, Record, as_number, at, code, objects, record_id, text, word
from mww_plugin.importing.source import Source

# Types and paths, as `word` gives their present and their earlier codes.
DRILL_FLOORS = ("kellybushing", "kb", "rkb", "rotarytable", "rt", "drillfloor", "derrickfloor", "df", "rotarybushing")
GROUND = ("groundlevel", "gl", "ground")
SEABED = ("seafloor", "sf", "seabed", "mudline", "ml", "waterdepth", "wd")
NO_FLOORS = ("meansealevel", "msl", *GROUND, *SEABED)
TOTAL_DEPTH = ("totaldepth", "td")
_UP, _DOWN, ALONG_HOLE = (
    ("trueverticalheight", "elevation", "elev"),
    ("trueverticaldepth", "tvd"),
    ("measureddepth", "md"),
)
SAME_HEIGHT = 0.1
_LONGEST_CHAIN = 8


@dataclass(frozen=True, eq=False)
class Measurement:
    """`place` is its path in its record's data."""

    content: Json
    place: str
    record: Record
    catalog: Catalog
    source: Source

    @property
    def id(self) -> str:
        """By which other measurements refer to it."""
        return text(self.content, "VerticalMeasurementID")

    @property
    def kind(self) -> str:
        """Its type as one word, such as drillfloor."""
        return word(self.content, "VerticalMeasurementTypeID")

    @property
    def along(self) -> str:
        """Its path as one word, such as measureddepth."""
        return word(self.content, "VerticalMeasurementPathID")

    @property
    def label(self) -> str:
        """Its id or type, for messages."""
        return (self.id or code(self.content, "VerticalMeasurementTypeID") or "vertical measurement")[:60]

    def metres(self) -> float:
        """Its value, from whatever it refers to."""
        value = as_number(self.content.get("VerticalMeasurement"))
        if value is None:
            raise InputError(f"{self.label} has no value.")
        unit = code(self.content, "VerticalMeasurementUnitOfMeasureID")
        return value * self.record.metres(f"{self.place}.VerticalMeasurement", self.source, unit)

    def height(self, steps: int = 0) -> float:
        """In metres above the vertical CRS's zero, which is taken as sea level."""
        if steps > _LONGEST_CHAIN:
            raise InputError(f"the references of {self.label} lead in a circle. Correct them.")
        if self.content.get("VerticalMeasurement") is None:
            return self.reference().height(steps + 1)
        if self.along in ALONG_HOLE and self.kind not in (*DRILL_FLOORS, *SEABED):
            raise InputError(f"{self.label} is a measured depth, and no height above sea level.")
        is_depth = self.along in (*_DOWN, *ALONG_HOLE) or (not self.along and self.kind in SEABED)
        if not is_depth and self.along not in (*_UP, ""):
            raise InputError(f"{self.label} does not say whether it counts up or down. Correct its path.")
        value, has_crs = self.metres(), bool(text(self.content, "VerticalCRSID"))
        if text(self.content, "VerticalReferenceID") and not has_crs:
            base = self.reference().height(steps + 1)
        elif is_depth and self.kind not in ("waterdepth", "wd") and (not has_crs or self.along in ALONG_HOLE):
            raise InputError(f"{self.label} is a depth, and does not say below what. Give its VerticalReferenceID.")
        else:
            base = 0.0
        if is_depth and self.kind in DRILL_FLOORS and base - value < 0:
            raise InputError(f"{self.label} is given as a depth, which puts the drill floor below sea level.")
        return base - value if is_depth else base + value

    def reference(self) -> "Measurement":
        """It is in the record that is named, or else in this one, its wellbore or its well."""
        wanted, owner = text(self.content, "VerticalReferenceID") or self.id, self.record
        named = self.catalog.find(record_id(text(self.content, "VerticalReferenceEntityID")), owner)
        bore = self.catalog.find(owner.link("WellboreID"), owner) or owner
        for record in filter(None, (named, bore, self.catalog.well_of(bore))):
            for other in measurements(record, self.catalog, self.source):
                if wanted and other.id == wanted and other.content is not self.content:
                    return other
        raise InputError(f"{self.label} refers to {wanted[:60] or 'nothing'}, which no record of this import has.")


def measurements(record: Record, catalog: Catalog, source: Source) -> list[Measurement]:
    """Those of a well or a wellbore."""
    listed = enumerate(objects(record.data, "VerticalMeasurements"))
    return [Measurement(each, f"VerticalMeasurements[{at}]", record, catalog, source) for at, each in listed]


def depth_zero(component: Record, catalog: Catalog, source: Source) -> Measurement | None:
    """What the depths of a trajectory, marker set or log count from, if it says."""
    prefix = "VerticalMeasurement."
    flat = {key.removeprefix(prefix): value for key, value in component.data.items() if key.startswith(prefix)}
    content = flat or at(component.data, "VerticalMeasurement")
    if not content or not isinstance(content, dict):
        named = text(component.data, "VerticalMeasurementID")
        content = {"VerticalReferenceID": named} if named else {}
    return Measurement(content, "VerticalMeasurement", component, catalog, source) if content else None


def agreed_height(found: Iterable[Measurement]) -> float | None:
    """The height above sea level on which these agree, or None if there are none."""
    heights = {each.label: each.height() for each in found}
    if heights and max(heights.values()) - min(heights.values()) > 5 * SAME_HEIGHT:
        raise InputError(f"{' and '.join(heights)} differ, and nothing says which holds.")
    return next(iter(heights.values()), None)


def drill_floor(bore: Record, catalog: Catalog, source: Source) -> float | None:
    """The default measurement if it is a drill floor, or else any that is. A wellbore's own come before its well's.

    Failing those, a default of no telling type stands in.
    """
    fallback = None
    for record in filter(None, (bore, catalog.well_of(bore))):
        found, default = measurements(record, catalog, source), text(record.data, "DefaultVerticalMeasurementID")
        floors = [each for each in found if each.kind in DRILL_FLOORS]
        if floors:
            return agreed_height([each for each in floors if each.id == default] or floors)
        fallback = fallback or default_zero(record, catalog, source)
    return fallback.height() if fallback and fallback.kind not in NO_FLOORS else None


def default_zero(record: Record, catalog: Catalog, source: Source) -> Measurement | None:
    """The measurement that the record names as its default."""
    default = text(record.data, "DefaultVerticalMeasurementID")
    return next((each for each in measurements(record, catalog, source) if default and each.id == default), None)
