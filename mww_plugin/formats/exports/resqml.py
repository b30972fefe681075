"""A RESQML 2.0.1 package, through resqpy: the datum, trajectory, markers and curves of one well."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mww_plugin import __version__
from mww_plugin.common.errors import InputError
from mww_plugin.formats.coordinates import parse_crs
from mww_plugin.formats.exports.run import Run
from mww_plugin.formats.resqml.package import WKT_KEY, open_package
from mww_plugin.formats.results.tables import CODED, PRODUCT, mnemonics, numeric_columns, one_line, split_unit
from mww_plugin.formats.whole_files import write_together

_DEPTH_BELOW_SEA_LEVEL = "5715"  # EPSG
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
    with tempfile.TemporaryDirectory() as staging:
        _build(run, Path(staging, epc.name))
        write_together({path: Path(staging, path.name).read_bytes() for path in files})
    return files


def _is_ours(epc: Path) -> bool:
    """It is not once another program has added to it."""
    try:
        with open_package(epc) as package:
            return package.originators() == {PRODUCT}
    except InputError:
        return False


def _build(run: Run, epc: Path) -> None:
    from resqpy.model import new_model

    model = new_model(str(epc), quiet=True)
    try:
        trajectory = _add_trajectory(model, run, _add_datum(model, run))
        if run.tops:
            _add_markers(model, run, trajectory)
        _add_curves(model, run, trajectory)
        for root in (*model.roots(), model.root_for_uuid(model.h5_uuid())):
            for node in root.iter("{*}Originator"):  # resqpy would put the user's login here
                node.text = PRODUCT
        model.store_epc(quiet=True)
    finally:
        model.h5_release()


def _add_datum(model: Any, run: Run) -> Any:
    from resqpy.crs import Crs
    from resqpy.well import MdDatum

    datum, path, depth = run.well.datum, run.well.path, run.units.depth
    crs = Crs(model, xy_units="m", z_units=depth.label, epsg_code=str(run.epsg or 1), title=parse_crs(run.crs).name)
    root = crs.create_xml(extra_metadata=None if run.epsg else {WKT_KEY: parse_crs(run.crs).to_wkt()})
    # resqpy repeats the projected CRS's code as the vertical one's.
    root.find("{*}VerticalCrs/{*}EpsgCode").text = _DEPTH_BELOW_SEA_LEVEL
    if not run.epsg:
        projected = root.find("{*}ProjectedCrs")
        kind = next(key for key in projected.attrib if key.endswith("type"))
        projected.set(kind, projected.get(kind).replace("ProjectedCrsEpsgCode", "ProjectedUnknownCrs"))
        projected.remove(projected[0])
        model.create_unknown(root=projected)
    mudline = {"water_depth_m": datum.water_depth} if datum.offshore else {"ground_m": datum.ground}
    drill_floor = MdDatum(
        model,
        crs_uuid=crs.uuid,
        location=(float(path.x[0]), float(path.y[0]), -depth.convert(datum.kb)),
        md_reference="kelly bushing",
        title=f"{run.name} drill floor",
        extra_metadata={name: str(value) for name, value in mudline.items()},
    )
    drill_floor.create_xml()
    return drill_floor


def _add_trajectory(model: Any, run: Run, datum: Any) -> Any:
    from resqpy.organize import WellboreFeature, WellboreInterpretation
    from resqpy.well import Trajectory

    path, depth = run.well.path, run.units.depth
    feature = WellboreFeature(model, feature_name=run.name)
    feature.create_xml()
    bore = WellboreInterpretation(model, title=run.name, is_drilled=not run.predicted, wellbore_feature=feature)
    bore.create_xml()
    trajectory = Trajectory(
        model,
        md_datum=datum,
        mds=depth.convert(path.md),
        control_points=np.column_stack([path.x, path.y, depth.convert(path.tvd - run.well.datum.kb)]),
        length_uom=depth.label,
        represented_interp=bore,
        well_name=run.name,
    )
    trajectory.write_hdf5()
    trajectory.create_xml()
    return trajectory


def _add_markers(model: Any, run: Run, trajectory: Any) -> None:
    from resqpy.well import WellboreMarkerFrame

    names = [one_line(top.name) for top in run.tops]
    markers = {
        "MD": [float(run.units.depth.convert(top.md)) for top in run.tops],
        "Boundary_Feature_Type": "horizon",
        "Marker_Citation_Title": names,
        "Interp_Citation_Title": names,
    }
    frame = WellboreMarkerFrame.from_dataframe(model, trajectory.uuid, pd.DataFrame(markers), title=f"{run.name} tops")
    for marker, top in zip(frame.marker_list, run.tops, strict=True):
        facts = {"level": top.level_name, "base_md_m": top.base_md, "uncertainty_m": top.uncertainty}
        marker.extra_metadata = {name: str(value) for name, value in facts.items() if value is not None}
    frame.write_hdf5()
    frame.create_xml()


def _add_curves(model: Any, run: Run, trajectory: Any) -> None:
    from resqpy.property import Property
    from resqpy.well import WellboreFrame

    curves = numeric_columns(run.profile).drop(columns=["x", "y"], errors="ignore")
    frame = WellboreFrame(
        model,
        trajectory=trajectory,
        mds=curves.pop(f"md_{run.units.depth.suffix}").to_numpy(),
        represented_interp=trajectory.wellbore_interpretation,
        title=f"{run.name} mud weight window",
        extra_metadata={"summary": one_line(" ".join(run.summary)), "warnings": one_line(" ".join(run.warnings))},
    )
    frame.write_hdf5()
    frame.create_xml()
    for column, mnemonic in mnemonics(curves).items():
        values, unit = curves[column], split_unit(column)[1]
        if column in CODED:
            values, meaning = values.fillna(-1).astype(np.int32), _classes(model, column)
        else:
            meaning = {"property_kind": _KINDS[unit], "uom": ENERGISTICS_UNITS.get(unit, unit)}
        source = f"{PRODUCT} {__version__}, {column}"
        Property.from_array(
            model, values.to_numpy(), source, mnemonic, frame.uuid, indexable_element="nodes", **meaning
        )


def _classes(model: Any, column: str) -> dict[str, Any]:
    from resqpy.property import StringLookup

    lookup = StringLookup(model, int_to_str_dict=dict(enumerate(CODED[column], 1)), title=column)
    lookup.create_xml()
    return {"property_kind": column, "discrete": True, "null_value": -1, "string_lookup_uuid": lookup.uuid}
