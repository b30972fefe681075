"""Small synthetic RESQML 2.0.1 packages, with their parts in a folder as some exporters have them."""

import zipfile

import h5py
import numpy as np

_PROXY = "00000000-0000-0000-0000-000000000000"
_SPACES = (
    'xmlns="http://www.energistics.org/energyml/data/resqmlv2" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
)


def tags(**children):
    """A value is text, a list for a repeated tag, or an xsi:type with its text."""
    parts = []
    for name, given in children.items():
        for value in given if isinstance(given, list) else [given]:
            kind, inside = (f' xsi:type="{value[0]}"', value[1]) if isinstance(value, tuple) else ("", value)
            parts.append(f"<{name}{kind}>{inside}</{name}>")
    return "".join(parts)


def xyz(*place):
    return tags(**{f"Coordinate{axis}": value for axis, value in enumerate(place, 1)})


def constant(value, count, kind="Double"):
    return f"{kind}ConstantArray", tags(Value=value, Count=count)


class Package:
    """Each method adds an object and returns a reference to it."""

    def __init__(self, kind="LocalDepth3dCrs", turn=0, **crs):
        self.parts, self.arrays = {}, {}
        usual = {"XOffset": 0, "YOffset": 0, "ZOffset": 0, "ProjectedUom": "m", "VerticalUom": "m"}
        usual |= {"ProjectedAxisOrder": "easting northing", "ZIncreasingDownward": "true"}
        usual |= {"ProjectedCrs": tags(EpsgCode=23031)}
        self.crs = self.add(kind, "Local", f'<ArealRotation uom="dega">{turn}</ArealRotation>', **usual | crs)

    def add(self, kind, title, raw="", **children):
        uuid = f"{len(self.parts) + 1:08}{_PROXY[8:]}"
        inside = tags(Citation=tags(Title=title), **children) + raw
        self.parts[f"parts/obj_{kind}_{uuid}.xml"] = (
            f'<{kind} {_SPACES} uuid="{uuid}" schemaVersion="2.0">{inside}</{kind}>'
        )
        return tags(ContentType=f"application/x-resqml+xml;version=2.0;type=obj_{kind}", Title=title, UUID=uuid)

    def array(self, values, kind="Double"):
        name = f"/RESQML/{len(self.arrays)}"
        self.arrays[name] = np.asarray(values)
        dataset = tags(PathInHdfFile=name, HdfProxy=tags(UUID=_PROXY))
        return f"{kind}Hdf5Array", tags(**{"Coordinates" if kind == "Point3d" else "Values": dataset})

    def geometry(self, points):
        return tags(LocalCrs=self.crs, Points=points if isinstance(points, tuple) else self.array(points, "Point3d"))

    def meaning(self, kind, name):
        return self.add(f"{kind}Interpretation", f"{name} as seen", InterpretedFeature=self.add("Feature", name))

    def datum(self, place, reference="kelly bushing"):
        return self.add("MdDatum", "Datum", Location=xyz(*place), MdReference=reference, LocalCrs=self.crs)

    def trajectory(self, well, datum, md, points, unit="m", title="Path", kind=1, tangents=(), **more):
        line = tags(LocalCrs=self.crs, LineKindIndex=kind, ControlPointParameters=self.array(md))
        line += tags(ControlPoints=self.array(points, "Point3d"))
        line += tags(TangentVectors=self.array(tangents, "Point3d")) if len(tangents) else ""
        bore = self.meaning("Wellbore", well)
        facts = {"FinishMd": md[-1], "MdUom": unit, "MdDatum": datum, "RepresentedInterpretation": bore}
        return self.add("WellboreTrajectoryRepresentation", title, Geometry=line, **facts | more)

    def vertical(self, well="A-1", reference="kelly bushing", **more):
        ends = [(450000, 6500000, -25), (450000, 6500000, 1975)]
        return self.trajectory(well, self.datum(ends[0], reference), [0, 2000], ends, **more)

    def markers(self, trajectory, *markers):
        listed = [tags(Citation=tags(Title=name), **kind) for name, _, kind in markers]
        frame = {
            "NodeCount": len(markers),
            "NodeMd": self.array([md for _, md, _ in markers]),
            "Trajectory": trajectory,
        }
        return self.add("WellboreMarkerFrameRepresentation", "Tops", **frame, WellboreMarker=listed)

    def log(self, trajectory, start, step, count, at="nodes", **curves):
        md = "DoubleLatticeArray", tags(StartValue=start, Offset=constant(step, count - 1))
        frame = self.add("WellboreFrameRepresentation", "Run", NodeCount=count, NodeMd=md, Trajectory=trajectory)
        for name, (unit, values) in curves.items():
            facts = {"SupportingRepresentation": frame, "IndexableElement": at, "UOM": unit}
            self.add("ContinuousProperty", name, **facts, PatchOfValues=tags(Values=self.array(values)))

    def sticks(self, name, *sticks):
        patch = tags(
            ClosedPolylines=constant("false", len(sticks), "Boolean"),
            NodeCountPerPolyline=self.array([len(each) for each in sticks], "Integer"),
            Geometry=self.geometry(np.vstack(sticks)),
        )
        fault = self.meaning("Fault", name)
        return self.add("PolylineSetRepresentation", "Sticks", RepresentedInterpretation=fault, LinePatch=patch)

    def triangles(self, kind, name, points, corners):
        patch = tags(Triangles=self.array(corners, "Integer"), Geometry=self.geometry(points))
        shown = self.meaning(kind, name)
        return self.add("TriangulatedSetRepresentation", "Mesh", RepresentedInterpretation=shown, TrianglePatch=patch)

    def lattice(self, origin, shape, steps):
        offsets = [
            tags(Offset=xyz(*way), Spacing=constant(step, count - 1))
            for way, step, count in zip(((0, 1, 0), (1, 0, 0)), steps, shape, strict=True)
        ]
        return "Point3dLatticeArray", tags(Origin=xyz(*origin), Offset=offsets)

    def grid(self, name, shape, support, z=None, kind="Horizon"):
        points = (
            support if z is None else ("Point3dZValueArray", tags(SupportingGeometry=support, ZValues=self.array(z)))
        )
        patch = tags(SlowestAxisCount=shape[0], FastestAxisCount=shape[1], Geometry=self.geometry(points))
        shown = self.meaning(kind, name)
        return self.add("Grid2dRepresentation", "Grid", RepresentedInterpretation=shown, Grid2dPatch=patch)

    def write(self, path, target="arrays.h5"):
        link = f'<Relationships><Relationship Type="x/externalResource" Target="{target}"/></Relationships>'
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in {**self.parts, f"_rels/obj_EpcExternalPartReference_{_PROXY}.xml.rels": link}.items():
                archive.writestr(name, content)
        with h5py.File(path.with_name("arrays.h5"), "w") as file:
            file.update(self.arrays)
        return path
