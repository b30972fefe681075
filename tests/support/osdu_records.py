"""Small synthetic OSDU records of one offshore well."""

import json

BORE = "osdu:master-data--Wellbore:7"
STATIONS = "MD,INC,AZI\n0,0,0\n1000,0,0\n2000,30,90\n"


def ref(kind, code):
    return f"osdu:reference-data--{kind}:{code}:"


def record(entity, number, meta=(), **data):
    group = {"Well": "master-data", "Wellbore": "master-data", "File.Generic": "dataset"}.get(entity)
    kind = f"{group or 'work-product-component'}--{entity}"
    return {"id": f"osdu:{kind}:{number}", "kind": f"osdu:wks:{kind}:1.0.0", "meta": list(meta), "data": data}


def lengths(unit, *names):
    return [{"kind": "Unit", "persistableReference": json.dumps({"symbol": unit}), "propertyNames": list(names)}]


def level(kind, value, along="TrueVerticalHeight", unit="m", below=None):
    return {
        "VerticalMeasurementID": kind,
        "VerticalMeasurement": value,
        "VerticalMeasurementTypeID": ref("VerticalMeasurementType", kind),
        "VerticalMeasurementPathID": ref("VerticalMeasurementPath", along),
        **({"VerticalMeasurementUnitOfMeasureID": ref("UnitOfMeasure", unit)} if unit else {}),
        **({"VerticalReferenceID": below} if below else {"VerticalCRSID": ref("CoordinateReferenceSystem", "MSL")}),
    }


def well(number=1, name="A-1", levels=None):
    place = {
        "CoordinateReferenceSystemID": ref("CoordinateReferenceSystem", "BoundProjected:EPSG::23031_EPSG::1133"),
        "features": [{"geometry": {"type": "AnyCrsPoint", "coordinates": [450000, 6500000]}}],
    }
    levels = levels or [level("Seafloor", 110, "TrueVerticalDepth")]
    location = {"AsIngestedCoordinates": place}
    return record("Well", number, FacilityName=name, SpatialLocation=location, VerticalMeasurements=levels)


def wellbore(*levels, number=7, name="A-1", site=1, meta=(), **more):
    levels = levels or (level("RotaryTable", 25), level("TotalDepth", 2000, "MeasuredDepth", below="RotaryTable"))
    data = {"FacilityName": name, "WellID": f"osdu:master-data--Well:{site}:", "VerticalMeasurements": list(levels)}
    return record("Wellbore", number, meta, **data, **more)


def markers(*listed, unit="m", **more):
    listed = listed or ({"MarkerName": "Utsira", "MarkerMeasuredDepth": 800},)
    meta = lengths(unit, "Markers[].MarkerMeasuredDepth") if unit else ()
    return record("WellboreMarkerSet", "tops", meta, WellboreID=f"{BORE}:1699", Markers=list(listed), **more)


def trajectory(azimuth="AzimuthGN", unit="m", number="path", **more):
    columns = [
        {
            "Name": name,
            "TrajectoryStationPropertyTypeID": ref("TrajectoryStationPropertyType", kind),
            "StationPropertyUnitID": ref("UnitOfMeasure", size),
        }
        for name, kind, size in (("MD", "MD", unit), ("INC", "Inclination", "dega"), ("AZI", azimuth, "dega"))
    ]
    data = {"WellboreID": f"{BORE}:", "AvailableTrajectoryStationProperties": columns}
    return record("WellboreTrajectory", number, **data, **more)


def log(**more):
    curves = [
        {"CurveID": "c0", "Mnemonic": "DEPT", "CurveUnit": ref("UnitOfMeasure", "ft")},
        {"CurveID": "c1", "Mnemonic": "DT", "CurveUnit": ref("UnitOfMeasure", "us%2Fm")},
    ]
    return record("WellLog", "run", WellboreID=f"{BORE}:", Curves=curves, **more)


def dataset(number, source):
    return record("File.Generic", number, DatasetProperties={"FileSourceInfo": {"FileSource": source}})


def save(path, content):
    path.write_text(json.dumps(content))
    return path
