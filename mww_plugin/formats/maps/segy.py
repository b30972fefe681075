"""Sampling a SEG-Y cube at points, in memory that does not grow with the cube."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
import shapely

from mww_plugin.common.errors import InputError
from mww_plugin.formats.coordinates import move
from mww_plugin.physics.arrays import Array

HEADERS = 3600
# Where positions are looked for, in turn: the CDP's, the source's and the receiver's.
POSITION_BYTES = ((181, 185), (73, 77), (81, 85))
_SCALAR, _COORDINATE_UNITS, _ARC_SECONDS = 71, 89, 2
_SAMPLE_FORMATS = (1, 2, 3, 5, 6, 8, 9, 10, 11, 12, 16)
_TRACES_AT_ONCE = 250_000
_NEIGHBOURS = 6
_LEAST_REACH = 25.0


@dataclass(frozen=True)
class Positions:
    """The trace headers' bytes, counted from 1. `scalar` overrules theirs: it multiplies, or divides if negative."""

    crs: str
    x: int
    y: int
    scalar: float | None = None


@dataclass(frozen=True, eq=False)
class Nearest:
    """Each point's nearest traces and their offsets from it, whether it is `inside`, and the cube's outline."""

    traces: Array
    offsets: Array
    inside: Array
    outline: Any


def byte_order(start: bytes) -> Literal["big", "little"] | None:
    """The one in which the code of the samples' format is known."""
    orders: tuple[Literal["big", "little"], ...] = ("big", "little")
    return next((each for each in orders if int.from_bytes(start[3224:3226], each) in _SAMPLE_FORMATS), None)


def text_header(start: bytes) -> str:
    """In capitals, a card to a line. It is in EBCDIC or in ASCII, whose space is another byte."""
    text = start[:3200].decode("cp037" if start[:3200].count(0x40) > start[:3200].count(0x20) else "latin-1")
    return "\n".join(text[at : at + 80] for at in range(0, len(text), 80)).upper()


@contextmanager
def open_cube(path: Path, start: bytes) -> Iterator[Any]:
    """Never mapped into memory, where every page that a header lies on would count against us."""
    import segyio

    order = byte_order(start)
    if order is None:
        raise InputError("it is not SEG-Y, or its samples are in a format that is not known. Export it again.")
    try:
        with segyio.open(str(path), ignore_geometry=True, endian=order) as cube:
            if len(cube.samples) < 2:
                raise InputError("its traces have no samples. Export it again.")
            yield cube
    except (RuntimeError, OSError, IndexError) as error:
        raise InputError(f"it is cut short, or its traces differ in length ({error}). Export it again.") from error


def spread_traces(cube: Any, count: int) -> list[int]:
    """The numbers of up to `count` traces from all over the cube, the same each time."""
    return [int(each) for each in np.unique(np.random.default_rng(0).integers(0, cube.tracecount, count))]


def nearest_traces(cube: Any, positions: Positions, points: Array, crs: str) -> Nearest:
    """`points` are in `crs`. The traces may lie in any order and pattern, since only their positions are used."""
    from scipy.spatial import KDTree

    distance = np.full((len(points), _NEIGHBOURS), np.inf)
    traces, places = np.zeros(distance.shape, int), np.zeros((*distance.shape, 2))
    outline, count, rows = shapely.Polygon(), 0, np.arange(len(points))[:, None]
    for start in range(0, cube.tracecount, _TRACES_AT_ONCE):
        xy = _positions(cube, positions, slice(start, min(start + _TRACES_AT_ONCE, cube.tracecount)))
        placed = np.flatnonzero(xy.any(axis=1))
        if not len(placed):
            continue
        xy, count = move(xy[placed], positions.crs, crs), count + len(placed)
        outline = shapely.linestrings(np.vstack([shapely.get_coordinates(outline), xy, xy[:1]])).convex_hull
        found, near = KDTree(xy, balanced_tree=False).query(points, k=list(range(1, min(_NEIGHBOURS, len(xy)) + 1)))
        best = np.argsort(joined := np.hstack([distance, found]), axis=1, kind="stable")[:, :_NEIGHBOURS]
        distance, traces = joined[rows, best], np.hstack([traces, start + placed[near]])[rows, best]
        places = np.hstack([places, xy[near]])[rows, best]
    if not count:
        return Nearest(traces, places, np.zeros(len(points), bool), outline)
    spacing = max(np.sqrt(outline.area / count), _LEAST_REACH)
    inside = (distance[:, 0] <= 2 * spacing) & shapely.contains_xy(outline.buffer(spacing / 2), *points.T)
    kept = min(count, _NEIGHBOURS)
    return Nearest(traces[:, :kept], (places - points[:, None])[:, :kept], inside, outline)


def samples_at(cube: Any, traces: Array, places: Array) -> Array:
    """Each point's `traces` at its place among their samples, linearly. NaN outside them, and where they are dead."""
    values, order = np.full(traces.size, np.nan), np.argsort(traces.ravel(), kind="stable")
    numbers, starts = np.unique(traces.ravel()[order], return_index=True)
    for number, cells in zip(numbers.tolist(), np.split(order, starts[1:]), strict=False):
        trace = cube.trace[number].astype(float)
        live = np.where((trace > 0) & (trace < 1e6), trace, np.nan)
        values[cells] = np.interp(places[cells // traces.shape[1]], np.arange(len(live)), live, np.nan, np.nan)
    return values.reshape(traces.shape)


def _positions(cube: Any, positions: Positions, part: slice) -> Array:
    xy = np.column_stack([cube.attributes(each)[part] for each in (positions.x, positions.y)]).astype(float)
    scalar = cube.attributes(_SCALAR)[part] if positions.scalar is None else np.full(len(xy), positions.scalar)
    size = np.where(scalar == 0, 1.0, np.abs(scalar.astype(float)))[:, None]
    xy = np.where(scalar[:, None] < 0, xy / size, xy * size)
    return xy / 3600 if cube.header[0][_COORDINATE_UNITS] == _ARC_SECONDS and np.abs(xy).max() <= 648_000 else xy
