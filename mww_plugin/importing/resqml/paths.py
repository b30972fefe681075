"""A trajectory or a deviation survey, with its datum, as a well's head and stations."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.interpolate import CubicHermiteSpline

from mww_plugin.block.path import LONGEST_WELL
from mww_plugin.common.errors import InputError
from mww_plugin.formats.resqml.package import Node
from mww_plugin.importing.found import FoundHead, Item, Note, Survey
from mww_plugin.importing.resqml.parts import LocalCrs, degrees, length, point, points
from mww_plugin.importing.source import Source
from mww_plugin.physics.arrays import Array

_VERTICAL, _CURVED_BY_TANGENTS = 0, (3, 5)  # line kinds
_DRILL_FLOORS = ("kelly bushing", "derrick floor", "rotary bushing", "rotary table")
_LONGEST_CHORD = 30.0
_TOLERANCE = 1.0  # metres


@dataclass(frozen=True, eq=False)
class MdDatum:
    """The point from which a path's measured depths count: `place` is its easting, northing and depth."""

    node: Node
    crs: LocalCrs
    place: Array

    @classmethod
    def of(cls, node: Node, source: Source) -> "MdDatum":
        """From an MdDatum object."""
        crs = LocalCrs(node, source).require_depth()
        return cls(node, crs, crs.place(point(node.one("Location"))))

    @property
    def reference(self) -> str:
        """What it is, such as kelly bushing."""
        return self.node.text("MdReference").lower()


def read_path(node: Node, well: str, parent: str, mudlines: list[MdDatum], source: Source) -> Iterator[Item]:
    """`mudlines` are the package's datums of the sea floor and the ground, of which one may be at this wellhead."""
    datum = MdDatum.of(node.follow("MdDatum"), source)
    x, y, depth = datum.place.tolist()
    water_depth, ground = map(datum.node.extra_number, ("water_depth_m", "ground_m"))
    head = FoundHead(well, x, y, datum.crs.crs, 0.0 - depth, water_depth, ground, parent=parent)
    for other in mudlines:
        if np.hypot(*(other.place - datum.place)[:2]) < _TOLERANCE and other.crs.crs == datum.crs.crs:
            level = float(other.place[2])
            at_sea = other.reference == "sea floor"
            head = replace(head, water_depth=level) if at_sea else replace(head, ground=0.0 - level)
    if node.kind == "DeviationSurveyRepresentation":
        yield _from_angles(node, well)
    else:
        head = replace(head, td=node.number("FinishMd") * length(node, "MdUom"))
        if geometry := node.get("Geometry"):
            head = yield from _from_knots(geometry, length(node, "MdUom"), head, source)
        elif survey := node.linked("DeviationSurvey"):
            yield _from_angles(survey, well)
        else:
            raise InputError("it has no geometry and no deviation survey. Export it with its path.")
    if head.kb is not None and datum.reference not in _DRILL_FLOORS and not source.fact("depth-shift"):
        yield Note(
            f"Depths in {well} count from {datum.reference[:40] or 'an unnamed datum'}, {head.kb:,.1f} m above sea"
            " level, which is taken as its drill floor. Make sure that its tests and mud count from there too,"
            f" or raise it with {source.option('depth-shift', '25m')}."
        )
    yield head


def _from_angles(survey: Node, well: str) -> Survey:
    md, tilt, turn = (survey.one(name).values() for name in ("Mds", "Inclinations", "Azimuths"))
    if not len(md) == len(tilt) == len(turn):
        raise InputError("its depths and angles differ in number. Export it again.")
    unit = degrees(survey.text("AngleUom"))
    return Survey(well, _checked(md * length(survey, "MdUom")), tilt * unit, turn * unit, "grid")


def _from_knots(geometry: Node, md_unit: float, head: FoundHead, source: Source) -> Generator[Item, None, FoundHead]:
    """Returns the head, less whatever the path contradicts."""
    crs, kind = LocalCrs(geometry, source).require_depth(), geometry.number("LineKindIndex")
    knots = crs.place(points(geometry.one("ControlPoints")))
    if kind == _VERTICAL and len(knots) and not (geometry.get("ControlPointParameters") and len(knots) > 1):
        return replace(head, x=float(knots[0, 0]), y=float(knots[0, 1]), crs=crs.crs)
    md = _checked(geometry.one("ControlPointParameters").values() * md_unit)
    if len(md) != len(knots) or not np.isfinite(knots).all():
        raise InputError("its depths and points differ in number, or some are undefined. Export it again.")
    metres = np.array([crs.map_metres, crs.map_metres, 1.0])
    if np.linalg.norm(np.diff(knots * metres, axis=0), axis=1).sum() > 1.05 * np.ptp(md) + _TOLERANCE:
        raise InputError("its path is longer than its measured depths allow. Check the units of both.")
    zero = 0.0 - (head.kb or 0.0)
    if abs(md[0]) < _TOLERANCE:
        head = replace(head, x=float(knots[0, 0]), y=float(knots[0, 1]), crs=crs.crs)
        if abs(knots[0, 2] - md[0] - zero) > _TOLERANCE:
            stated, zero = zero, float(knots[0, 2] - md[0])
            yield Note(
                f"The datum of {head.well} is {0 - stated:,.1f} m above sea level, but its path starts from"
                f' {0 - zero:,.1f} m, so neither is taken. Give it with --kb "{head.well}=HEIGHT".'
            )
            head = replace(head, kb=None)
    if kind in _CURVED_BY_TANGENTS and (tangents := geometry.get("TangentVectors")):
        md, knots = _along_curve(md, knots * metres, crs.steps(points(tangents)) * metres)
        knots = knots / metres
    yield Survey(head.well, md, tvd=knots[:, 2] - zero, x=knots[:, 0], y=knots[:, 1], crs=crs.crs)
    return head


def _along_curve(md: Array, knots: Array, tangents: Array) -> tuple[Array, Array]:
    """Stations between knots that lie so far apart that a straight line would cut the bend."""
    sizes = np.linalg.norm(tangents, axis=1, keepdims=True)
    if len(md) < 2 or tangents.shape != knots.shape or not np.all(np.isfinite(sizes) & (sizes > 0)):
        return md, knots
    pieces = np.ceil(np.diff(md) / _LONGEST_CHORD).astype(int)
    between = (np.linspace(md[knot], md[knot + 1], pieces[knot] + 1) for knot in np.flatnonzero(pieces > 1))
    dense = np.unique(np.concatenate([md, *between]))
    return dense, CubicHermiteSpline(md, knots, tangents / sizes)(dense)


def _checked(md: Array) -> Array:
    if not len(md) or not np.all(np.diff(md) > 0) or not np.all(np.abs(md) <= LONGEST_WELL):
        raise InputError(f"its measured depths do not increase, or pass {LONGEST_WELL:,.0f} m. Check them.")
    return md
