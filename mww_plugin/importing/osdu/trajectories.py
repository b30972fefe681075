"""A WellboreTrajectory record and its stations as a survey."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mww_plugin.common.errors import InputError
from mww_plugin.common.units import to_metric
from mww_plugin.formats.coordinates import parse_crs, transform
from mww_plugin.formats.grid_north import convergence
from mww_plugin.formats.tables.headings import understand
from mww_plugin.formats.tables.table import as_heading
from mww_plugin.importing.found import Companion, FoundColumn, Item, Survey
from mww_plugin.importing.osdu.catalog import Catalog
from mww_plugin.importing.osdu.components import depth_shift, well_name
from mww_plugin.importing.osdu.heads import epsg_in, place_of
from mww_plugin.importing.osdu.records import Record, code, objects, text, word
from mww_plugin.importing.osdu.samples import SampleFile, read_samples, sample_file
from mww_plugin.importing.source import Source
from mww_plugin.physics.arrays import Array

_ANGLES, _LENGTHS = ("inclination", "azimuth", "true_azimuth"), ("md", "tvd", "east", "north")
_USED = (*_ANGLES, *_LENGTHS, "x", "y")


def read_trajectory(record: Record, catalog: Catalog, source: Source) -> Iterator[Item]:
    well, path = well_name(record, catalog, source), sample_file(record, catalog)
    yield Companion(path)
    bore = catalog.find(record.link("WellboreID"), record)
    definitive = bore.link("DefinitiveTrajectoryID") if bore else ""
    if definitive != record.id and catalog.find(definitive, record):
        raise InputError(f"another trajectory is the definitive one of {well}.")
    shift = (yield from depth_shift(record, well, catalog, source)) or 0.0
    samples = read_samples(path)
    columns = _columns(record, samples, source)
    yield from (FoundColumn(name, meaning, unit) for meaning, (name, unit, _) in columns.items())
    values = _moved(_stations(record, samples, columns, source), shift)
    crs = source.own.facts.get("crs") or epsg_in(text(record.data, "ProjectedCRSID"))
    survey = Survey(well, values["md"], tvd=values.get("tvd"), crs=crs)
    if {"x", "y"} <= values.keys():
        survey = replace(survey, x=values["x"], y=values["y"])
    elif {"east", "north"} <= values.keys():
        survey = replace(survey, east=values["east"], north=values["north"])
    azimuth = next((each for each in _ANGLES[1:] if each in values), "")
    if azimuth and "inclination" in values:
        north = "true" if azimuth == "true_azimuth" else _north(record, samples, columns[azimuth][2], source)
        survey = replace(survey, inclination=values["inclination"], azimuth=values[azimuth])
        survey = _from_north(survey, north, bore and (catalog.well_of(bore) or bore), source)
    elif survey.tvd is None or (survey.x is None and survey.east is None):
        raise InputError(
            f"{path.name} needs an inclination and an azimuth, or a TVD and a position, at each station."
            " Name its columns with --column, or fill them in."
        )
    yield survey


def _columns(record: Record, samples: SampleFile, source: Source) -> dict[str, tuple[str, str, str]]:
    """For each meaning, its column, its unit and its declared type. A declared type goes before a heading."""
    declared = {}
    for each in objects(record.data, "AvailableTrajectoryStationProperties"):
        kind = code(each, "TrajectoryStationPropertyTypeID")
        declared[(text(each, "Name") or kind).upper()] = (kind, code(each, "StationPropertyUnitID"))
    found = []
    for name, stated in samples.units.items():
        kind, unit = declared.get(name.upper(), ("", ""))
        heading = understand(as_heading(source.column(name) or kind or name))
        if heading and heading.meaning in _USED:
            unit = source.unit(name, unit or stated or heading.unit)
            found.append((not source.column(name), not kind, heading.rank, heading.meaning, (name, unit, kind)))
    return {meaning: column for *_, meaning, column in sorted(found, reverse=True)}


def _stations(
    record: Record, samples: SampleFile, columns: dict[str, tuple[str, str, str]], source: Source
) -> dict[str, Array]:
    """Metric. A column with a gap is left out."""
    if "md" not in columns:
        raise InputError("its samples have no column of measured depth. Name one, as in --column DEPTH=md.")
    md_unit = columns["md"][1] or record.unit("BaseDepthMeasuredDepth") or record.unit("TopDepthMeasuredDepth")
    values = {}
    for meaning, (name, unit, _) in columns.items():
        factor: float | None = 1.0
        if meaning in _LENGTHS:
            factor = source.depth_factor(unit or md_unit)
        elif meaning in _ANGLES and unit:
            factor = to_metric("angle", unit)
        if factor is None:
            raise InputError(f"{name} is in {unit[:20]!r}, which is no angle. Give it with --unit {name}=deg.")
        values[meaning] = samples.read(name) * factor
    for azimuth in values.keys() & _ANGLES[1:]:
        values[azimuth][np.isnan(values[azimuth]) & (values.get("inclination") == 0)] = 0.0
    whole = {meaning: column for meaning, column in values.items() if len(column) and np.isfinite(column).all()}
    if "md" not in whole:
        raise InputError("it has no stations, or some have no measured depth. Fill them in.")
    return whole


def _moved(values: dict[str, Array], shift: float) -> dict[str, Array]:
    """A higher rig's first station lies above this drill floor, and is slid down the vertical to it."""
    if not shift:
        return values
    md = values["md"]
    kept, slid = md >= md[md <= -shift].max(initial=-np.inf), np.maximum(shift, -md)
    return {name: (column + slid if name in ("md", "tvd") else column)[kept] for name, column in values.items()}


def _north(record: Record, samples: SampleFile, kind: str, source: Source) -> str:
    in_file = next((samples.first_text(name) for name in samples.units if name.lower() == "azimuthreference"), "")
    stated = "grid" if kind.upper().endswith("GN") else word(record.data, "AzimuthReferenceType") or in_file.lower()
    north = source.fact("north", stated).lower().removesuffix("north").strip()
    if north not in ("grid", "true", ""):
        option = source.option("north", "grid")
        raise InputError(f"its azimuths are from {north[:20]} north. Correct them to grid north, and give {option}.")
    return north


def _from_north(survey: Survey, north: str, site: Record | None, source: Source) -> Survey:
    """The survey's grid need not be the wellhead's, and then only true north is common to both."""
    place = place_of(site, source) if site else None
    if north != "grid" or not survey.crs or not place or not place[2] or survey.azimuth is None:
        return replace(survey, azimuth_from="true" if north == "true" else "grid" if north else "")
    if parse_crs(survey.crs) == parse_crs(place[2]) or not parse_crs(survey.crs).is_projected:
        return replace(survey, azimuth_from="grid")
    (x,), (y,) = transform(np.array(place[:1]), np.array(place[1:2]), place[2], survey.crs)
    turned = (survey.azimuth + convergence(survey.crs, x, y)) % 360
    return replace(survey, azimuth=turned, azimuth_from="true", x=None, y=None)
