"""A RESQML 2.0.1 package: the datum, trajectory, markers and curves of one well."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mww_plugin import __version__
from mww_plugin.common.errors import InputError
from mww_plugin.formats.coordinates import parse_crs
from mww_plugin.formats.exports.run import Run
from mww_plugin.formats.resqml.package import WKT_KEY, open_package
from mww_plugin.formats.resqml.writing import PackageWriter, PartReference, cited
from mww_plugin.formats.results.tables import CODED, PRODUCT, mnemonics, numeric_columns, one_line, split_unit
from mww_plugin.formats.whole_files import write_together

_DEPTH_BELOW_SEA_LEVEL = "5715"  # EPSG
_MINIMUM_CURVATURE = 5  # RESQML's LineKindIndex
ENERGISTICS_UNITS = {"lb/gal": "lbm/gal[US]", "deg": "dega", "": "Euc"}
_KINDS = {
    **dict.fromkeys(("m", "ft", "in"), "length"),
    **dict.fromkeys(("g/cm3", "lb/gal"), "density"),
    **dict.fromkeys(("MPa", "psi"), "pressure"),
    **dict.fromkeys(("m/s", "ft/s"), "velocity"),
    "us/ft": "time per length",
    "gAPI": "gamma ray API unit",
    "ohm.m": "electrical resistivity",
    "deg": "plane angle",
    "m3": "volume",
    "": "dimensionless",
}


def write_resqml(run: Run, epc: Path) -> list[Path]:
    """The package, and the .h5 file beside it that holds its arrays."""
    if epc.suffix != ".epc":
        raise InputError(f"A RESQML package's name ends in .epc. Give one such as {epc / run.file_stem}.epc.")
    files = [epc, epc.with_suffix(".h5")]
    taken = [path for path in files if path.exists() or path.is_symlink()]
    if taken and not _is_ours(epc):
        raise InputError(f"{taken[0]} is not an earlier export, so it is kept. Move it, or choose another name.")
    package = PackageWriter(files[1].name)
    on_path = _add_path(package, run)
    if run.tops:
        _add_markers(package, run, *on_path)
    _add_curves(package, run, *on_path)
    write_together(dict(zip(files, package.contents(), strict=True)))
    return files


def _is_ours(epc: Path) -> bool:
    """It is not once another program has added to it."""
    try:
        with open_package(epc) as package:
            return package.originators() == {PRODUCT}
    except InputError:
        return False


def _add_crs(package: PackageWriter, run: Run) -> PartReference:
    crs = parse_crs(run.crs)
    known = {"type": "eml:ProjectedCrsEpsgCode", "eml:EpsgCode": run.epsg}
    content = {
        "YOffset": 0.0,
        "ZOffset": 0.0,
        "ArealRotation": {"@uom": "dega", "#": 0.0},
        "ProjectedAxisOrder": "easting northing",
        "ProjectedUom": "m",
        "VerticalUom": run.units.depth.label,
        "XOffset": 0.0,
        "ZIncreasingDownward": True,
        "VerticalCrs": {"type": "eml:VerticalCrsEpsgCode", "eml:EpsgCode": _DEPTH_BELOW_SEA_LEVEL},
        "ProjectedCrs": known if run.epsg else {"type": "eml:ProjectedUnknownCrs", "eml:Unknown": "Unknown"},
    }
    return package.add("LocalDepth3dCrs", crs.name, content, None if run.epsg else {WKT_KEY: crs.to_wkt()})


def _add_path(package: PackageWriter, run: Run) -> tuple[PartReference, PartReference]:
    """The wellbore's interpretation, and its trajectory."""
    datum, path, depth, crs = run.well.datum, run.well.path, run.units.depth, _add_crs(package, run)
    head = {"Coordinate1": path.x[0], "Coordinate2": path.y[0], "Coordinate3": -depth.convert(datum.kb)}
    mudline = {"water_depth_m": datum.water_depth} if datum.offshore else {"ground_m": datum.ground}
    floor = {"Location": head, "MdReference": "kelly bushing", "LocalCrs": crs}
    of_feature = {"Domain": "depth", "InterpretedFeature": package.add("WellboreFeature", run.name, {})}
    bore = package.add("WellboreInterpretation", run.name, of_feature | {"IsDrilled": not run.predicted})
    md, points = depth.convert(path.md), np.column_stack([path.x, path.y, depth.convert(path.tvd - datum.kb)])
    trajectory = {
        "RepresentedInterpretation": bore,
        "StartMd": md[0],
        "FinishMd": md[-1],
        "MdUom": depth.label,
        "Geometry": {
            "type": "ParametricLineGeometry",
            "LocalCrs": crs,
            "ControlPointParameters": _doubles(md),
            "ControlPoints": {"type": "Point3dHdf5Array", "Coordinates": points},
            "KnotCount": len(md),
            "LineKindIndex": _MINIMUM_CURVATURE,
        },
        "MdDatum": package.add("MdDatum", f"{run.name} drill floor", floor, mudline),
    }
    return bore, package.add("WellboreTrajectoryRepresentation", run.name, trajectory)


def _add_markers(package: PackageWriter, run: Run, bore: PartReference, trajectory: PartReference) -> None:
    markers = []
    for top in run.tops:
        name = one_line(top.name)
        feature = package.add("GeneticBoundaryFeature", name, {"GeneticBoundaryKind": "horizon"})
        horizon = package.add("HorizonInterpretation", name, {"Domain": "depth", "InterpretedFeature": feature})
        facts = {"level": top.level_name, "base_md_m": top.base_md, "uncertainty_m": top.uncertainty}
        markers.append(cited(name, facts) | {"GeologicBoundaryKind": "horizon", "Interpretation": horizon})
    frame = _frame([run.units.depth.convert(top.md) for top in run.tops], bore, trajectory)
    package.add("WellboreMarkerFrameRepresentation", f"{run.name} tops", frame | {"WellboreMarker": markers})


def _add_curves(package: PackageWriter, run: Run, bore: PartReference, trajectory: PartReference) -> None:
    curves = numeric_columns(run.profile).drop(columns=["x", "y"], errors="ignore")
    nodes = _frame(curves.pop(f"md_{run.units.depth.suffix}"), bore, trajectory)
    about = {"summary": one_line(" ".join(run.summary)), "warnings": one_line(" ".join(run.warnings))}
    frame = package.add("WellboreFrameRepresentation", f"{run.name} mud weight window", nodes, about)
    for column, mnemonic in mnemonics(curves).items():
        values = curves[column]
        kind, content = _classes(package, column, values) if column in CODED else _quantity(column, values)
        on_frame = {"Count": 1, "IndexableElement": "nodes", "SupportingRepresentation": frame}
        package.add(kind, mnemonic, on_frame | content, {"source": f"{PRODUCT} {__version__}, {column}"})


def _quantity(column: str, values: pd.Series) -> tuple[str, dict[str, Any]]:
    unit, finite = split_unit(column)[1], values[np.isfinite(values)]
    return "ContinuousProperty", {
        "PropertyKind": {"type": "StandardPropertyKind", "Kind": _KINDS[unit]},
        "PatchOfValues": {"RepresentationPatchIndex": 0, "Values": _doubles(values)},
        **({"MinimumValue": finite.min(), "MaximumValue": finite.max()} if len(finite) else {}),
        "UOM": ENERGISTICS_UNITS.get(unit, unit),
    }


def _classes(package: PackageWriter, column: str, values: pd.Series) -> tuple[str, dict[str, Any]]:
    parent = {"type": "StandardPropertyKind", "Kind": "categorical"}
    kind = {"NamingSystem": "urn:resqml:mww", "IsAbstract": False, "RepresentativeUom": "Euc"}
    ours = package.add("PropertyKind", column, kind | {"ParentPropertyKind": parent})
    codes = {"type": "IntegerHdf5Array", "NullValue": -1, "Values": values.fillna(-1).to_numpy(np.int32)}
    names = [{"Key": code, "Value": name} for code, name in enumerate(CODED[column], 1)]
    return "CategoricalProperty", {
        "PropertyKind": {"type": "LocalPropertyKind", "LocalPropertyKind": ours},
        "PatchOfValues": {"RepresentationPatchIndex": 0, "Values": codes},
        "Lookup": package.add("StringTableLookup", column, {"Value": names}),
    }


def _frame(md: Any, bore: PartReference, trajectory: PartReference) -> dict[str, Any]:
    return {"RepresentedInterpretation": bore, "NodeCount": len(md), "NodeMd": _doubles(md), "Trajectory": trajectory}


def _doubles(values: Any) -> dict[str, Any]:
    return {"type": "DoubleHdf5Array", "Values": np.asarray(values, float)}
