"""A WellboreTrajectory record and its stations as a survey."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from mww_plugin.common.errors import InputError
from mww_plugin.formats.coordinates import convergence, move_point, parse_crs
from mww_plugin.formats.tables.headings import understand
from mww_plugin.formats.tables.table import Table, as_heading
from mww_plugin.importing.found import Companion, FoundColumn, FoundHead, Item, Survey
from mww_plugin.importing.osdu.catalog import Catalog
from mww_plugin.importing.osdu.components import depth_shift, well_name
from mww_plugin.importing.osdu.heads import epsg_in, place_of
from mww_plugin.importing.osdu.records import Record, code, objects, text, word
from mww_plugin.importing.osdu.samples import SampleFile, read_samples, sample_file
from mww_plugin.importing.sheets.kinds import read_sheet
from mww_plugin.importing.sheets.sheet import Sheet
from mww_plugin.importing.sheets.surveys import USED
from mww_plugin.importing.sheets.well_header import Header
from mww_plugin.importing.source import Source


def read_trajectory(record: Record, catalog: Catalog, source: Source) -> Iterator[Item]:
    """Its samples are read as any table of stations is, under the types and units that the record declares."""
    well, path = well_name(record, catalog, source), sample_file(record, catalog)
    yield Companion(path)
    bore = catalog.find(record.link("WellboreID"), record)
    definitive = bore.link("DefinitiveTrajectoryID") if bore else ""
    if definitive != record.id and catalog.find(definitive, record):
        raise InputError(f"another trajectory is the definitive one of {well}.")
    shift = (yield from depth_shift(record, well, catalog, source)) or 0.0
    samples = read_samples(path)
    declared = {}
    for each in objects(record.data, "AvailableTrajectoryStationProperties"):
        kind = code(each, "TrajectoryStationPropertyTypeID")
        declared[(text(each, "Name") or kind).upper()] = (kind, code(each, "StationPropertyUnitID"))
    headings, columns = [], []
    for name, stated in samples.units.items():
        kind, unit = declared.get(name.upper(), ("", ""))
        meant = understand(as_heading(heading := source.column(name) or kind or name))
        if meant and meant.meaning in (*USED, "magnetic_azimuth"):
            unit = "" if meant.unit else source.unit(name, unit or stated)
            headings.append(f"{heading} ({unit})" if unit else heading)
            columns.append(samples.read(name).tolist())
        else:
            yield FoundColumn(name)
    if len(headings) < 3:
        raise InputError(f"{path.name} needs MD with angles or with a TVD and a position. Name them with --column.")
    header = Header(
        well=well,
        crs=epsg_in(text(record.data, "ProjectedCRSID")),
        depth_unit=record.unit("BaseDepthMeasuredDepth") or record.unit("TopDepthMeasuredDepth"),
        north=_north(record, samples),
    )
    table = Table.from_cells(path.name, [headings, *zip(*columns, strict=True)])
    # The user's own shift is added by the sheet, and the head is the wellbore's.
    shift = 0.0 if source.fact("depth-shift") else shift
    for item in read_sheet(Sheet(source, table, header), ["surveys"]):
        if isinstance(item, Survey):
            yield _from_north(_moved(item, shift), bore and (catalog.well_of(bore) or bore), source)
        elif not isinstance(item, FoundHead):
            yield item


def _moved(survey: Survey, shift: float) -> Survey:
    """A higher rig's first station lies above this drill floor, and is slid down the vertical to it."""
    md = survey.md
    kept, slid = md >= md[md <= -shift].max(initial=-np.inf), np.maximum(shift, -md)
    arrays = {name: values for name, values in vars(survey).items() if isinstance(values, np.ndarray) and shift}
    moved: dict[str, Any] = {
        name: (each + slid if name in ("md", "tvd") else each)[kept] for name, each in arrays.items()
    }
    return replace(survey, **moved)


def _north(record: Record, samples: SampleFile) -> str:
    in_file = next((samples.first_text(name) for name in samples.units if name.lower() == "azimuthreference"), "")
    return (word(record.data, "AzimuthReferenceType") or in_file.lower()).removesuffix("north").strip()


def _from_north(survey: Survey, site: Record | None, source: Source) -> Survey:
    """The survey's grid need not be the wellhead's, and then only true north is common to both."""
    place = place_of(site, source) if site else None
    if survey.azimuth_from != "grid" or not survey.crs or not place or not place[2] or survey.azimuth is None:
        return survey
    if parse_crs(survey.crs) == parse_crs(place[2]) or not parse_crs(survey.crs).is_projected:
        return survey
    x, y = move_point(*place, survey.crs)
    turned = (survey.azimuth + convergence(survey.crs, x, y)) % 360
    return replace(survey, azimuth=turned, azimuth_from="true", x=None, y=None)
