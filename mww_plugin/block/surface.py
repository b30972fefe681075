"""A depth surface from seismic: a grid or scattered points, with what its file says of their meaning."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mww_plugin.block.names import unit_key
from mww_plugin.common.errors import InputError
from mww_plugin.physics.arrays import Array

MOST_NODES = 25_000_000
_DESCRIBING = {"depth", "tvdss", "elevation", "z", "m", "ft", "feet", "metres", "meters", "twt", "time", "ms"}
_DESCRIBING |= {"surface", "horizon", "grid", "map", "points", "seismic", "final", "zmap", "irap", "xyz"}
MOST_POINTS = 100_000
_WIDEST_GAP = 6.0  # a triangle this many times as long as the usual one spans a hole


@dataclass(frozen=True, eq=False)
class Grid:
    """`values[row, column]` lies at `origin + column * column_step + row * row_step`, and is NaN where undefined.

    The steps are (x, y) vectors, so the grid may be rotated or mirrored.
    """

    values: Array
    origin: tuple[float, float]
    column_step: tuple[float, float]
    row_step: tuple[float, float]

    def __post_init__(self) -> None:
        if self.values.ndim != 2 or min(self.values.shape) < 2:
            raise InputError("the grid needs at least two rows and two columns. Export the whole surface.")
        on_map = (np.abs([*self.origin, *self._steps.ravel()]) < 1e9).all()
        if not on_map or abs(np.linalg.det(self._steps)) < 1e-14:
            raise InputError("the grid's origin or spacing is zero or off any map. Export it again.")
        if not np.isfinite(self.values).any():
            raise InputError("every node of the grid is undefined. Export a surface that has values.")

    @property
    def _steps(self) -> Array:
        return np.array([self.column_step, self.row_step], float)

    def at(self, xy: Array) -> Array:
        """Bilinear. NaN where the nodes that have a value carry under half of the weight."""
        place = (xy - self.origin) @ np.linalg.inv(self._steps)
        rows, columns = self.values.shape
        corner = np.floor(np.clip(place, -2, (columns, rows))).astype(int)
        total, weights = np.zeros((2, len(xy)))
        for step in ((0, 0), (0, 1), (1, 0), (1, 1)):
            column, row = (node := corner + step).T
            value = self.values[row.clip(0, rows - 1), column.clip(0, columns - 1)]
            known = np.isfinite(value) & (row >= 0) & (row < rows) & (column >= 0) & (column < columns)
            weight = known * np.maximum(1 - np.abs(place - node), 0.0).prod(axis=1)
            total, weights = total + weight * np.where(known, value, 0.0), weights + weight
        return np.where(weights >= 0.5, total / np.maximum(weights, 0.5), np.nan)

    def sample(self, most: int) -> Array:
        """Rows of x, y and value, spread evenly over the nodes that have one."""
        every = int(np.sqrt(np.isfinite(self.values).sum() / most)) + 1
        row, column = (each * every for each in np.nonzero(np.isfinite(self.values[::every, ::every])))
        if not len(row):
            row, column = (each[:most] for each in np.nonzero(np.isfinite(self.values)))
        return np.column_stack([np.column_stack([column, row]) @ self._steps + self.origin, self.values[row, column]])


@dataclass(frozen=True, eq=False)
class Points:
    """Values at scattered places, as picked along seismic lines. `xy` has a row for each."""

    values: Array
    xy: Array

    def __post_init__(self) -> None:
        if len(self.xy) < 3 or _in_one_line(self.xy):
            raise InputError(
                "its points lie in one line, as on one seismic section, so they map no area. Export them all."
            )

    def at(self, xy: Array) -> Array:
        """Linear within the triangles between the points. NaN outside them, and across a hole in the picks."""
        triangles, interpolate, longest = self._mesh
        local = xy - self.xy[0]
        found = triangles.find_simplex(local)
        return np.where((found >= 0) & (_longest_sides(triangles, found) <= longest), interpolate(local), np.nan)

    @cached_property
    def _mesh(self) -> tuple[Any, Any, float]:
        from scipy.interpolate import LinearNDInterpolator
        from scipy.spatial import Delaunay

        kept = thinned(len(self.xy), MOST_POINTS)
        triangles = Delaunay(self.xy[kept] - self.xy[0])
        usual = float(np.median(_longest_sides(triangles, np.arange(triangles.nsimplex))))
        return triangles, LinearNDInterpolator(triangles, self.values[kept]), _WIDEST_GAP * usual

    def sample(self, most: int) -> Array:
        """At most this many rows of x, y and value, spread over the points."""
        return np.column_stack([self.xy, self.values])[thinned(len(self.xy), most)]


def _in_one_line(xy: Array) -> bool:
    across, along = np.linalg.eigvalsh(np.cov(xy.T))
    return not across > 1e-8 * along


def thinned(count: int, most: int | None) -> Array:
    """The places of a fixed random sample, in order. Every nth point of a lattice would leave stripes."""
    if most is None or count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def _longest_sides(triangles: Any, which: Array) -> Array:
    corners = triangles.points[triangles.simplices[which]]
    return np.asarray(np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).max(axis=1))


@dataclass(frozen=True, eq=False)
class SurfaceNodes:
    """Nodes as a file has them. Whatever the file does not state is empty or None.

    `crs` is that of the positions. `unit` is the values' length in metres, and `down` says whether they are depths
    below sea level or elevations above it.
    """

    nodes: Grid | Points
    crs: str = ""
    unit: float | None = None
    down: bool | None = None


def mapped_top(name: str, keys: Iterable[str]) -> str | None:
    """Which of these tops a surface's name means. It may add words such as "depth", but not "base" or "lower"."""
    words = Counter(unit_key(name).split())
    extras = {key: words - Counter(key.split()) for key in keys if key and not Counter(key.split()) - words}
    fitting = [key for key, extra in extras.items() if extra.keys() <= _DESCRIBING]
    return min(fitting, key=lambda key: (extras[key].total(), key != unit_key(name)), default=None)


@dataclass(frozen=True, eq=False)
class Surface:
    """The surface of the top called `name`, from the file `source`. Its nodes are loaded on first use."""

    name: str
    source: str
    load: Callable[[], SurfaceNodes]

    @classmethod
    def of(cls, name: str, nodes: Grid | Points, crs: str, source: str = "") -> "Surface":
        """From nodes in memory, whose values are metres below sea level."""
        return cls(name, source or name, lambda: SurfaceNodes(nodes, crs, 1.0, True))

    @cached_property
    def sheet(self) -> SurfaceNodes:
        """Its nodes, and what its file says of them. Raises if the file cannot be read."""
        return self.load()
