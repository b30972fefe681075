"""An OSDU manifest: the PPFGDataset, its trajectory and markers, the wells that they name, and their sample files."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pandas as pd

from mww_plugin import __version__
from mww_plugin.block.names import well_key
from mww_plugin.common.errors import InputError
from mww_plugin.formats.coordinates import parse_crs, transform
from mww_plugin.formats.exports.osdu_curves import PERCENTILES_MEAN, ppfg_curves, unit_id
from mww_plugin.formats.exports.osdu_platform import EXTENSION, Json, Platform
from mww_plugin.formats.exports.run import Run
from mww_plugin.formats.results.tables import PRODUCT, one_line

_DRILL_FLOOR = "Drill floor"
_HEIGHT_ABOVE_SEA_LEVEL = "Vertical:EPSG::5714"
_STATION_TYPES = ("MD", "Inclination", "AzimuthGN", "TVD")


def write_osdu(run: Run, folder: Path, platform: Platform) -> None:
    """Write manifest.json, and the files of samples that its records name."""
    known = {well_key(name) for name in (run.well.name, *run.offsets)}
    if strangers := [record_id for key, record_id in platform.wellbores.items() if key not in known]:
        wells = ", ".join((run.name, *run.offsets))
        raise InputError(f"The well given for {strangers[0]} is not in this run. Name one of {wells}.")
    manifest = _Manifest(run, platform)
    for name, content in manifest.files.items():
        (folder / name).write_bytes(content)
    (folder / "manifest.json").write_text(json.dumps(manifest.content(), indent=1, allow_nan=False), "utf-8")


class _Manifest:
    """Ids follow from the content, so the same export has the same ids, and another prediction never takes them."""

    def __init__(self, run: Run, platform: Platform) -> None:
        self._run, self._platform, self._depth = run, platform, run.units.depth
        self._reference, path = platform.reference, run.well.path
        self._stations = pd.DataFrame(
            {
                "MD": self._depth.convert(path.md),
                "Inclination": path.inclination,
                "AzimuthGN": path.azimuth,
                "TVD": self._depth.convert(path.tvd),
                "Easting": path.x,
                "Northing": path.y,
            }
        )
        self._stations = self._stations.round(4).drop_duplicates("MD", keep="last")
        samples, self._curves = ppfg_curves(run.profile, platform)
        self.files = {
            f"{run.file_stem}_{name}.csv": table.to_csv(index=False, lineterminator="\n").encode()
            for name, table in (("ppfg", samples), ("trajectory", self._stations))
        }
        self._site_key = (run.name, _digest(f"{run.crs} {path.x[0]:.0f} {path.y[0]:.0f}".encode()))
        self._run_key = (run.name, _digest(b"".join(self.files.values()) + repr(self._markers()).encode()))
        self._wellbore_id = self._bore_id(run.well.name, self._site_key)

    def content(self) -> Json:
        run, record = self._run, self._platform.record
        samples, stations = datasets = [self._dataset(name) for name in self.files]
        trajectory = self._trajectory(stations)
        components = [self._ppfg(samples, trajectory), trajectory, *([self._marker_set()] if run.tops else [])]
        product = {"Name": f"{run.name} mud weight window", "Components": [_link(each) for each in components]}
        offsets = [
            record("master-data--Wellbore:1.4.0", [name], {"FacilityName": name})
            for name in map(one_line, run.offsets)
            if well_key(name) not in self._platform.wellbores
        ]
        return {
            "kind": "osdu:wks:Manifest:1.0.0",
            "ReferenceData": [],
            "MasterData": [*([] if well_key(run.well.name) in self._platform.wellbores else self._well()), *offsets],
            "Data": {
                "WorkProduct": record("work-product--WorkProduct:1.0.0", self._run_key, product),
                "WorkProductComponents": components,
                "Datasets": datasets,
            },
        }

    def _bore_id(self, name: str, key: tuple[str, ...]) -> str:
        given = self._platform.wellbores.get(well_key(name))
        return (given or self._platform.record_id("master-data--Wellbore", *key)) + ":"

    def _well(self) -> list[Json]:
        run, datum = self._run, self._run.well.datum
        mudline = (
            self._vertical("Seafloor", datum.water_depth, "TrueVerticalDepth")
            if datum.water_depth is not None
            else self._vertical("GroundLevel", datum.kb - datum.mudline)
        )
        total_depth = self._vertical("TotalDepth", run.well.path.td, "MeasuredDepth")
        del total_depth["VerticalCRSID"]
        site = {
            "FacilityName": run.name,
            "SpatialLocation": self._location(),
            "VerticalMeasurements": [{"VerticalMeasurementID": "Mudline", **mudline}],
        }
        meta = [self._lengths("VerticalMeasurements[].VerticalMeasurement")]
        well = self._platform.record("master-data--Well:1.3.0", self._site_key, site, meta)
        bore = {
            "FacilityName": run.name,
            "WellID": _link(well),
            "DefaultVerticalMeasurementID": _DRILL_FLOOR,
            "VerticalMeasurements": [
                {"VerticalMeasurementID": _DRILL_FLOOR, **self._vertical("DrillFloor", datum.kb)},
                {"VerticalMeasurementID": "TD", **total_depth, "VerticalReferenceID": _DRILL_FLOOR},
            ],
        }
        return [well, self._platform.record("master-data--Wellbore:1.4.0", self._site_key, bore, meta)]

    def _ppfg(self, dataset: Json, trajectory: Json) -> Json:
        run = self._run
        context = "InterpretationPreDrill" if run.predicted else "InterpretationPostDrill"
        data = {
            "Description": " ".join((*run.summary, PERCENTILES_MEAN)),
            "Comment": " ".join(run.warnings),
            "Datasets": [_link(dataset)],
            "ContextTypeID": self._reference("PPFGContextType", context),
            "ReferenceWellTrajectoryID": _link(trajectory),
            "OffsetWellboreIDs": [self._bore_id(name, (name,)) for name in map(one_line, run.offsets)],
            "PrimaryReferenceCurveID": "MD",
            "PrimaryReferenceType": "MD",
            "Curves": self._curves,
        }
        return self._component("PPFGDataset:1.2.0", "mud weight window", data)

    def _trajectory(self, dataset: Json) -> Json:
        depth, columns = self._depth.label, []
        for name, unit in zip(self._stations, (depth, "deg", "deg", depth, "m", "m"), strict=True):
            columns.append({"Name": name, "StationPropertyUnitID": unit_id(self._platform, unit)})
            if name in _STATION_TYPES:
                columns[-1]["TrajectoryStationPropertyTypeID"] = self._reference("TrajectoryStationPropertyType", name)
        # The Wellbore DDMS holds these to the first and the last sample.
        ends = {
            "TopDepthMeasuredDepth": self._stations.MD.iloc[0],
            "BaseDepthMeasuredDepth": self._stations.MD.iloc[-1],
        }
        data = {
            **ends,
            **self._crs_id("ProjectedCRSID"),
            "Datasets": [_link(dataset)],
            "AzimuthReferenceType": self._reference("AzimuthReferenceType", "GridNorth"),
            "AvailableTrajectoryStationProperties": columns,
        }
        return self._component("WellboreTrajectory:1.3.0", "trajectory", data, *ends)

    def _markers(self) -> Json:
        run, markers, extras = self._run, [], {}
        for number, top in enumerate(run.tops):
            markers.append(
                {
                    "MarkerID": str(number),
                    "MarkerName": top.name,
                    "MarkerMeasuredDepth": self._length(top.md),
                    "MarkerSubSeaVerticalDepth": self._length(float(run.well.path.tvd_at(top.md)) - run.well.datum.kb),
                }
            )
            extras[str(number)] = {"level": top.level_name, "base_md_m": top.base_md, "uncertainty_m": top.uncertainty}
        return {"Markers": markers, "ExtensionProperties": {EXTENSION: extras}}

    def _marker_set(self) -> Json:
        lengths = ("Markers[].MarkerMeasuredDepth", "Markers[].MarkerSubSeaVerticalDepth")
        return self._component("WellboreMarkerSet:1.4.0", "tops", self._markers(), *lengths)

    def _component(self, kind: str, title: str, data: Json, *lengths: str) -> Json:
        shared = {
            "Name": f"{self._run.name} {title}",
            "Source": f"{PRODUCT} {__version__}",
            "WellboreID": self._wellbore_id,
            "VerticalMeasurement": self._vertical("DrillFloor", self._run.well.datum.kb),
        }
        meta = [self._lengths("VerticalMeasurement.VerticalMeasurement", *lengths)]
        return self._platform.record(f"work-product-component--{kind}", self._run_key, shared | data, meta)

    def _dataset(self, name: str) -> Json:
        size = str(len(self.files[name]))
        data = {
            "Name": name,
            "TotalSize": size,
            "EncodingFormatTypeID": self._reference("EncodingFormatType", "text/csv"),
            "DatasetProperties": {"FileSourceInfo": {"FileSource": name, "Name": name, "FileSize": size}},
        }
        return self._platform.record("dataset--File.Generic:1.0.0", (*self._run_key, name.rpartition("_")[2]), data)

    def _length(self, metres: float) -> float:
        return round(self._depth.convert(metres), 4)

    def _lengths(self, *names: str) -> Json:
        """The entry of `meta` that gives these properties their unit."""
        unit = {
            "abcd": {"a": 0.0, "b": self._depth.in_metric, "c": 1.0, "d": 0.0},
            "symbol": self._depth.label,
            "baseMeasurement": {"ancestry": "L", "type": "UM"},
            "type": "UAD",
        }
        return {
            "kind": "Unit",
            "name": self._depth.label,
            "persistableReference": json.dumps(unit),
            "unitOfMeasureID": unit_id(self._platform, self._depth.label),
            "propertyNames": list(names),
        }

    def _vertical(self, kind: str, metres: float, along: str = "TrueVerticalHeight") -> Json:
        return {
            "VerticalMeasurement": self._length(metres),
            "VerticalMeasurementTypeID": self._reference("VerticalMeasurementType", kind),
            "VerticalMeasurementPathID": self._reference("VerticalMeasurementPath", along),
            "VerticalMeasurementUnitOfMeasureID": unit_id(self._platform, self._depth.label),
            "VerticalCRSID": self._reference("CoordinateReferenceSystem", _HEIGHT_ABOVE_SEA_LEVEL),
        }

    def _crs_id(self, key: str) -> Json:
        code = self._run.epsg
        return {key: self._reference("CoordinateReferenceSystem", f"Projected:EPSG::{code}")} if code else {}

    def _location(self) -> Json:
        run, crs = self._run, parse_crs(self._run.crs)
        head = np.array([run.well.path.x[:1], run.well.path.y[:1]])
        definition: Json = {"name": crs.name, "type": "LBC", "ver": "PE_10_9_1", "wkt": crs.to_wkt("WKT1_ESRI")}
        if run.epsg:
            definition["authCode"] = {"auth": "EPSG", "code": str(run.epsg)}
        return {
            "AsIngestedCoordinates": {
                **_point("AnyCrs", head),
                **self._crs_id("CoordinateReferenceSystemID"),
                "persistableReferenceCrs": json.dumps(definition),
            },
            "Wgs84Coordinates": _point("", np.array(transform(head[0], head[1], run.crs, "EPSG:4326"))),
        }


def _point(prefix: str, place: np.ndarray) -> Json:
    geometry = {"type": f"{prefix}Point", "coordinates": place.ravel().tolist()}
    feature = {"type": f"{prefix}Feature", "properties": {}, "geometry": geometry}
    return {"type": f"{prefix}FeatureCollection", "features": [feature]}


def _link(record: Json) -> str:
    """To the record's latest version."""
    return f"{record['id']}:"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:10]
