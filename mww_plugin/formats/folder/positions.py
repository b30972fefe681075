"""Well heads that lie far from the rest of their block, and the mistakes that would put them there."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from pyproj import Proj

from mww_plugin.block.checks.target import FARTHEST
from mww_plugin.block.findings import how_to_confirm
from mww_plugin.common.errors import InputError
from mww_plugin.formats.coordinates import parse_crs
from mww_plugin.formats.tables.well_tables import WellHead
from mww_plugin.physics.arrays import Array

_EARTH_RADIUS = 6_371_000.0
_APART = 100_000.0  # metres; no gap between the North Sea's wells is so wide, and a UTM zone is wider up to 80 degrees
_NEARER = 8  # times, which another reading must bring a head to the rest


@dataclass(frozen=True)
class PositionDoubt:
    """`mended` is the head that the well may go on with as an offset. A doubt that `stops` refuses it as a target."""

    message: str
    mended: WellHead | None
    stops: bool = True
    topic: str = "position"


def on_globe(heads: Sequence[WellHead]) -> Array:
    """Rows of x, y and z in metres from the earth's centre, so that any two CRSs compare. NaN if nowhere."""
    degrees = np.array([(head.x, head.y) for head in heads], float).reshape(-1, 2)
    for crs in {head.crs for head in heads if parse_crs(head.crs).is_projected}:
        own = np.array([head.crs == crs for head in heads])
        degrees[own] = np.transpose(_projection(crs)(degrees[own, 0].tolist(), degrees[own, 1].tolist(), inverse=True))
    east, north = np.radians(np.where(np.isfinite(degrees), degrees, np.nan)).T
    return _EARTH_RADIUS * np.column_stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])


def distances_from(point: Array, points: Array) -> Array:
    """Straight through the earth, and infinite where either is nowhere."""
    apart = points - point
    squares = np.einsum("ij,ij->i", apart, apart)
    return np.asarray(np.sqrt(np.where(np.isnan(squares), np.inf, squares)))


def position_doubts(heads: Sequence[WellHead]) -> Iterator[tuple[int, PositionDoubt]]:
    """For the index of each head that lies apart from the group that holds most of them."""
    points = on_globe(heads)
    main = _main_group(points)
    if main.sum() <= len(heads) / 2:
        return
    usual = list(dict.fromkeys(head.crs for head, inside in zip(heads, main, strict=True) if inside))
    for index in np.flatnonzero(~main).tolist():
        head, distances = heads[index], distances_from(points[index], points)
        away = distances[main].min()
        opening = (
            f"it lies {away / 1000:,.0f} km from the block's other wells" if away < np.inf else "it lies off the map"
        )
        remedy = f"Correct x, y or crs. {how_to_confirm('position')}"
        for mistake, other, is_plain in _other_readings(head, usual):
            if distances_from(on_globe([other])[0], points[main]).min() < min(away / _NEARER, _APART):
                if is_plain or away > FARTHEST:
                    yield index, PositionDoubt(f"{opening}, but among them {mistake}. {remedy}", other)
                else:
                    yield index, PositionDoubt(f"{opening}, but would lie among them {mistake}. {remedy}", head, False)
                break
        else:
            # Wells that are near each other may be a second field.
            if np.sum(distances < _APART) <= 1:
                far = bool(np.sum(distances < FARTHEST) <= 1)
                yield (
                    index,
                    PositionDoubt(
                        f"{opening}. {remedy}", None if far else head, far, "position" if far else "far well"
                    ),
                )


def _main_group(points: Array) -> Array:
    """The heads that can be reached from the middle one in steps of under `_APART`."""
    reached = np.zeros(len(points), bool)
    if np.isfinite(points).any():
        waiting = [int(distances_from(np.nanmedian(points, axis=0), points).argmin())]
        while waiting and not reached.all():
            new = (distances_from(points[waiting.pop()], points) < _APART) & ~reached
            reached |= new
            waiting += np.flatnonzero(new).tolist()
    return reached


def _other_readings(head: WellHead, usual: Sequence[str]) -> Iterator[tuple[str, WellHead, bool]]:
    """Each with whether it is plain: a frontier well may well have the x and y of the block, one zone further on."""
    yield "with x and y swapped", replace(head, x=head.y, y=head.x), True
    stated = parse_crs(head.crs)
    for crs in usual:
        if parse_crs(crs) != stated:
            yield f"in their crs, {crs}", replace(head, crs=crs), True
    if stated.is_geographic:
        yield "with the sign of its longitude turned", replace(head, x=-head.x), True
        yield "with the sign of its latitude turned", replace(head, y=-head.y), True
    elif stated.utm_zone and (code := stated.to_epsg()):
        for crs in (f"EPSG:{code + step}" for step in (1, -1)):
            with suppress(InputError):
                if parse_crs(crs).utm_zone:
                    yield f"in the next zone, {crs}", replace(head, crs=crs), False


@lru_cache(maxsize=64)
def _projection(crs: str) -> Proj:
    return Proj(parse_crs(crs), preserve_units=True)
