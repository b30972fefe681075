"""What the readers of a package's wells, faults and horizons share: its local coordinates, units and names."""

from collections.abc import Iterable, Iterator

import numpy as np

from mww_plugin.common.errors import InputError
from mww_plugin.common.units import to_metric
from mww_plugin.formats.coordinates import parse_crs
from mww_plugin.formats.resqml.package import WKT_KEY, Node, PackageError
from mww_plugin.importing.found import Item, Skipped
from mww_plugin.importing.source import Source
from mww_plugin.physics.arrays import Array

_AXES = {"easting": (1.0, 0.0), "westing": (-1.0, 0.0), "northing": (0.0, 1.0), "southing": (0.0, -1.0)}
_DEGREES = {"dega": 1.0, "rad": 180 / np.pi, "gon": 0.9}


def length(node: Node, path: str) -> float:
    """The size in metres of the unit at this path."""
    if factor := to_metric("length", node.text(path)):
        return factor
    raise InputError(f"its {path} is {node.text(path)[:20]!r}, which is not a known length. Export it in m or ft.")


def degrees(unit: str) -> float:
    """The size in degrees of a unit of angle."""
    if unit not in _DEGREES:
        raise InputError(f"its angles are in {unit[:20]!r}, which is not known. Export them in dega or rad.")
    return _DEGREES[unit]


def point(node: Node) -> Array:
    """An element's three local coordinates."""
    return np.array([node.number(f"Coordinate{axis}") for axis in (1, 2, 3)])


def points(node: Node) -> Array:
    """Of an array element, as rows."""
    values = node.values()
    if len(values) % 3:
        raise InputError("its points do not have three coordinates each. Export it again.")
    return values.reshape(-1, 3)


class LocalCrs:
    """That of a geometry or a datum. `crs` is empty if neither the package nor the user names the projected one."""

    def __init__(self, owner: Node, source: Source) -> None:
        node, self.source = owner.follow("LocalCrs"), source
        code = node.text("ProjectedCrs/EpsgCode")
        stated = f"EPSG:{code}" if code else node.extras.get(WKT_KEY, "")
        self.crs, self.in_time = source.fact("crs", stated), node.kind == "LocalTime3dCrs"
        self.map_metres = length(node, "ProjectedUom")
        scale = 1.0
        if self.crs:
            parsed = parse_crs(self.crs)
            if not parsed.is_projected:
                raise InputError(f"its positions are lengths, but {self.crs[:40]} is in degrees. Give a projected CRS.")
            ratio = self.map_metres / parsed.axis_info[0].unit_conversion_factor
            scale = 1.0 if abs(ratio - 1) < 1e-5 else ratio  # exporters write ft for a CRS in US survey feet
            self.crs, self.map_metres = parsed.to_string(), self.map_metres / scale
        order = node.text("ProjectedAxisOrder").split()
        if len(order) != 2 or not set(order) <= set(_AXES):
            raise InputError("its CRS does not say which axis is east. Export it again.")
        axes = scale * np.array([_AXES[name] for name in order])
        turn = node.number("ArealRotation")
        turn = turn and np.radians(turn * degrees(node.one("ArealRotation").element.get("uom", "")))
        down = {"true": 1, "1": 1, "false": -1, "0": -1}.get(node.text("ZIncreasingDownward").lower())
        if down is None:
            raise InputError("its CRS does not say whether z is depth or elevation. Export it again.")
        self._matrix = np.zeros((3, 3))
        self._matrix[:2, :2] = axes @ [[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]]  # clockwise
        self._matrix[2, 2] = down * length(node, "VerticalUom")
        origin = np.array([node.number("XOffset"), node.number("YOffset")]) @ axes
        self._origin = np.append(origin, node.number("ZOffset") * self._matrix[2, 2])

    def require_depth(self) -> "LocalCrs":
        """Itself, unless its vertical axis is time."""
        if self.in_time:
            raise InputError("it is in seismic time. Convert it to depth.")
        return self

    def steps(self, local: Array) -> Array:
        """Vectors, which have no origin. An undefined z leaves x and y as they are."""
        flat = local[..., :2] @ self._matrix[:2, :2]
        return np.concatenate([flat, self._matrix[2, 2] * local[..., 2:]], axis=-1)

    def place(self, local: Array) -> Array:
        """Easting and northing in the units of `crs`, and depth in metres."""
        return np.asarray(self.steps(local) + self._origin)

    def depth(self, z: Array) -> Array:
        """Local z as metres below the vertical datum."""
        return np.asarray(z * self._matrix[2, 2] + self._origin[2])


def whole(what: str, items: Iterable[Item]) -> Iterator[Item]:
    """All of one object's items, or else the reason for none, so that the other objects are still read."""
    try:
        yield from list(items)
    except PackageError:
        raise
    except InputError as error:
        yield Skipped(what, str(error))


def feature_name(node: Node, link: str = "RepresentedInterpretation") -> str:
    """What people call the thing that this object shows: its feature's title, failing that the nearest one."""
    interpretation = node.linked(link)
    titles = (
        interpretation.text("InterpretedFeature/Title") if interpretation else "",
        node.title if link == "Interpretation" else "",
        node.text(f"{link}/Title"),
        node.title,
    )
    return next((title for title in titles if title.lower() not in ("", "unknown")), "")
