"""A package's faults, as lines on the map, and its horizons, as depth surfaces."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import shapely

from mww_plugin.block.surface import MOST_NODES, Grid, Points, Surface
from mww_plugin.common.errors import InputError
from mww_plugin.formats.maps.fault_text import outline, trace_of_sticks
from mww_plugin.formats.resqml.package import Node, Package
from mww_plugin.importing.found import FoundFault, FoundSurface, Item, Skipped
from mww_plugin.importing.resqml.parts import LocalCrs, feature_name, point, points, whole
from mww_plugin.importing.source import Source
from mww_plugin.physics.arrays import Array

_LINES = ("PolylineSetRepresentation", "PolylineRepresentation")
_TRIANGLES, _GRID, _POINTS = "TriangulatedSetRepresentation", "Grid2dRepresentation", "PointSetRepresentation"
# A lattice is its origin, and the offsets from it of each row and of each column.
Lattice = tuple[Array, Array, Array]


def read_faults(package: Package, source: Source) -> Iterator[Item]:
    """A trace for each fault that is shown as lines or triangles."""
    shown = [
        node
        for node in package.of_kind(*_LINES, _TRIANGLES)
        if _interprets(node) == "FaultInterpretation" or node.text("LineRole") == "fault center line"
    ]
    yield from _best_of_each("fault", shown, _fault, source)
    for node in package.of_kind("GridConnectionSetRepresentation", _POINTS, _GRID):
        if _interprets(node) == "FaultInterpretation" or node.get("ConnectionInterpretations"):
            yield Skipped(f"fault {node.title}", "only sticks, lines and triangles are read as faults.")


def read_horizons(package: Package, source: Source) -> Iterator[Item]:
    """A surface for each horizon that is shown as a grid, triangles or points."""
    shown = [
        node
        for node in package.of_kind(_GRID, _TRIANGLES, _POINTS)
        if _interprets(node) == "HorizonInterpretation" or (node.kind == _GRID and not _interprets(node))
        if "dataframe" not in node.extras  # resqpy keeps tables as grids
    ]
    yield from _best_of_each("surface", shown, _surface, source)


def _interprets(node: Node) -> str:
    return node.text("RepresentedInterpretation/ContentType").rpartition("obj_")[2]


def _best_of_each(
    what: str, nodes: list[Node], read: Callable[[Node, str, Source], Iterator[Item]], source: Source
) -> Iterator[Item]:
    """A feature is often there in several forms. The first that can be read stands for it."""
    features: dict[str, list[Node]] = defaultdict(list)
    for node in nodes:
        own_name = what == "fault" and _interprets(node) != "FaultInterpretation"
        features[node.title if own_name else feature_name(node)].append(node)
    for name, forms in features.items():
        taken = None
        for node in forms:
            if taken:
                yield Skipped(f"{what} {node.title}", f"{name} is taken from {taken.title}.")
                continue
            for item in whole(f"{what} {node.title}", read(node, name, source)):
                taken = taken if isinstance(item, Skipped) else node
                yield item


def _patches(node: Node, source: Source) -> tuple[LocalCrs, list[tuple[Node, Array]]]:
    """Each patch with its points on the map."""
    patches = [each for name in ("LinePatch", "NodePatch", "TrianglePatch") for each in node.all(name)]
    if len({each.text("Geometry/LocalCrs/UUID") for each in patches}) != 1:
        raise InputError("it has no points, or has them in several CRSs. Export it in one.")
    crs, placed, count = LocalCrs(patches[0].one("Geometry"), source), [], 0
    for patch in patches:
        placed.append((patch, crs.place(points(patch.one("Geometry/Points")))))
        if (count := count + len(placed[-1][1])) > MOST_NODES // 3:
            raise InputError(f"it is over the limit of {MOST_NODES // 3:,} points. Clip it or thin it.")
    return crs, placed


def _fault(node: Node, name: str, source: Source) -> Iterator[Item]:
    crs, patches = _patches(node, source)
    if not all(len(xyz) and np.isfinite(xyz).all() for _, xyz in patches):
        raise InputError("some of its points are undefined. Export it again.")
    if node.kind == _TRIANGLES:
        traces = _slice(patches)
    else:
        lines = [line for patch, xyz in patches for line in _lines(node, patch, xyz)]
        on_a_map = node.text("LineRole") == "fault center line" or len(lines) == 1 or any(shut for _, shut in lines)
        traces = [outline(xyz[:, :2], closed=shut) for xyz, shut in lines if on_a_map]
        traces = traces or [trace_of_sticks([xyz for xyz, _ in lines])]
    traces = [trace for trace in traces if trace is not None]
    if not traces:
        raise InputError("it has too few points for a line on the map.")
    for number, trace in enumerate(traces, 1):
        yield FoundFault(name if len(traces) == 1 else f"{name} {number}", trace, source.crs(crs.crs))


def _lines(node: Node, patch: Node, xyz: Array) -> list[tuple[Array, bool]]:
    """Each with whether it is closed."""
    if node.kind == "PolylineRepresentation":
        return [(xyz, node.text("IsClosed") in ("true", "1"))]
    counts, flags = patch.one("NodeCountPerPolyline").values(), patch.one("ClosedPolylines")
    if counts.sum() != len(xyz) or not np.all(counts >= 0):
        raise InputError("its lines and points differ in number. Export it again.")
    if flags.kind == "BooleanArrayFromIndexArray":
        closed = np.isin(np.arange(len(counts)), flags.one("Indices").values())
        closed ^= flags.text("IndexIsTrue") not in ("true", "1")
    else:
        closed = np.resize(flags.values() > 0, len(counts))
    return list(zip(np.split(xyz, np.cumsum(counts[:-1]).astype(int)), closed.tolist(), strict=True))


def _slice(patches: list[tuple[Node, Array]]) -> list[Any]:
    """Where the triangles cross their middle depth. Nodes are numbered through all the patches, or within each."""
    nodes, corners, start = np.vstack([xyz for _, xyz in patches]), [], 0
    for patch, xyz in patches:
        index = patch.one("Triangles").values()
        if len(index) and index.max() < len(xyz) and index.min() < start:
            index = index + start
        if len(index) % 3 or not np.all((index >= 0) & (index < len(nodes))):
            raise InputError("its triangles name points that it does not have. Export it again.")
        corners.append(nodes[index.astype(int).reshape(-1, 3)])
        start += len(xyz)
    first = np.vstack(corners)
    second, middle = np.roll(first, 1, axis=1), (nodes[:, 2].min() + nodes[:, 2].max()) / 2
    crossing = (first[..., 2] > middle) != (second[..., 2] > middle)
    first, second = first[crossing], second[crossing]
    share = (middle - first[:, 2:]) / (second - first)[:, 2:]
    ends = np.round(first + share * (second - first), 3)[:, :2].reshape(-1, 2, 2)
    pieces = shapely.linestrings(ends[np.any(ends[:, 0] != ends[:, 1], axis=1)])
    return list(shapely.get_parts(shapely.line_merge(shapely.multilinestrings(pieces)))) if len(pieces) else []


def _surface(node: Node, name: str, source: Source) -> Iterator[Item]:
    if node.kind == _GRID:
        crs = LocalCrs(node.one("Grid2dPatch/Geometry"), source).require_depth()
        nodes = _grid(node, crs)
    else:
        crs, patches = _patches(node, source)
        crs.require_depth()
        nodes = _scattered(np.vstack([xyz for _, xyz in patches]))
    if np.nanmin(nodes.values) == np.nanmax(nodes.values) == crs.depth(np.zeros(1))[0]:
        raise InputError("it has no depths: every z is zero.")
    several = len(node.package.of_kind("HorizonInterpretation")) > 1
    top = name if several else source.top(name)
    yield FoundSurface(top, Surface.of(top, nodes, source.crs(crs.crs), source.path.name))


def _scattered(xyz: Array) -> Points:
    known = np.unique(xyz[np.isfinite(xyz).all(axis=1)], axis=0)
    return Points(known[:, 2], known[:, :2])


def _grid(node: Node, crs: LocalCrs) -> Grid | Points:
    given = node.one("Grid2dPatch/Geometry/Points")
    support = given.get("SupportingGeometry") or given
    z = crs.depth(given.one("ZValues").values()) if given.get("ZValues") else None
    shape = node.count("Grid2dPatch/SlowestAxisCount"), node.count("Grid2dPatch/FastestAxisCount")
    if not 4 <= shape[0] * shape[1] <= MOST_NODES or (z is not None and len(z) != shape[0] * shape[1]):
        raise InputError(f"its size is not from 4 to {MOST_NODES:,} nodes, or not what it states. Export it again.")
    if support.kind == "Point3dHdf5Array":
        xyz = crs.place(points(support))
        if len(xyz) != shape[0] * shape[1]:
            raise InputError("its points are not as many as it states. Export it again.")
        return _scattered(xyz if z is None else np.column_stack([xyz[:, :2], z]))
    node.package.allow(shape[0] * shape[1])
    origin, rows, columns = _lattice(support, crs, shape)
    depth = (origin[2] + rows[:, 2:] + columns[:, 2] if z is None else z).reshape(shape)
    if all(len(each) > 1 and np.allclose(np.diff(each[:, :2], axis=0), each[1, :2]) for each in (rows, columns)):
        return Grid(depth, tuple(origin[:2]), tuple(columns[1, :2]), tuple(rows[1, :2]))
    return _scattered(np.dstack([origin[:2] + rows[:, None, :2] + columns[:, :2], depth]).reshape(-1, 3))


def _lattice(support: Node, crs: LocalCrs, shape: tuple[int, int]) -> Lattice:
    """Its own, or a part of a seismic survey's. The slowest axis comes first."""
    if support.kind == "Point3dFromRepresentationLatticeArray":
        geometry = support.follow("SupportingRepresentation").one("Grid2dPatch/Geometry")
        lattice = geometry.get("Points/SupportingGeometry") or geometry.one("Points")
        origin, rows, columns = _whole_lattice(lattice, LocalCrs(geometry, crs.source))
        indices = support.one("NodeIndicesOnSupportingRepresentation")
        first = divmod(indices.count("StartValue"), len(columns))
        steps = [max(each.count("Value"), 1) for each in indices.all("Offset")]
        if len(steps) == 2:
            rows, columns = (
                each[start::step][:count]
                for each, start, step, count in zip((rows, columns), first, steps, shape, strict=True)
            )
    else:
        origin, rows, columns = _whole_lattice(support, crs)
    if (len(rows), len(columns)) != shape:
        raise InputError("its lattice is not of the size that it states. Export it again.")
    return origin + rows[0] + columns[0], rows - rows[0], columns - columns[0]


def _whole_lattice(lattice: Node, crs: LocalCrs) -> Lattice:
    axes = lattice.all("Offset")
    if lattice.kind != "Point3dLatticeArray" or len(axes) != 2:
        raise InputError("its nodes are not a plain lattice. Export it as a regular grid.")
    rows, columns = (
        np.outer(np.append(0.0, np.cumsum(axis.one("Spacing").values())), crs.steps(point(axis.one("Offset"))))
        for axis in axes
    )
    return crs.place(point(lattice.one("Origin"))), rows, columns
