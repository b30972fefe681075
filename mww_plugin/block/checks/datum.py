"""Finding a drill floor and a water depth or ground that were swapped, or typed in the other unit.

The limits let all 1,361 exploration wells of the Norwegian North Sea pass.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from mww_plugin.block.checks.stray_tops import SEABED_TOLERANCE, first_top_burial
from mww_plugin.block.findings import how_to_confirm
from mww_plugin.block.path import Datum
from mww_plugin.block.well import Well
from mww_plugin.common.errors import InputError
from mww_plugin.common.units import FOOT
from mww_plugin.physics.arrays import Array

_REACH, _NEIGHBOURS = 30_000.0, 4  # metres, and wells
USUAL_FLOOR = (15.0, 70.0)  # metres above the sea, from small semisubmersibles to large jack-ups
_HIGHEST_LAND_FLOOR, _LOWEST_SEA_FLOOR = 20.0, 3.0
_PLATFORM_ANGLE = 20.0  # degrees, which nearly every well from a platform exceeds
_ALIKE, _UNLIKE, _FAR_UNLIKE = 1.2, 1.6, 3.0  # times the neighbours' range of water depth or ground
_STEEPEST_SEABED, _SHORTEST_SLOPE = 0.09, 500.0  # 5 degrees, which few continental slopes reach, and metres
_EXACT = 5.0  # metres; over 90% of those wells have their first top this near the seabed


@dataclass(frozen=True)
class DatumDoubt:
    """`mended` is what the well may go on with as an offset: None where it cannot. Most doubts stop a target."""

    message: str
    mended: Datum | None
    stops: bool = True


def neighbouring(distances: Array, families: Sequence[str], own: str) -> list[int]:
    """The indices of the nearest few wells, of which no two share hole."""
    near = np.flatnonzero(distances < _REACH)
    found: dict[str, int] = {}
    for index in near[distances[near].argsort()].tolist():
        if families[index] != own:
            found.setdefault(families[index], index)
        if len(found) == _NEIGHBOURS:
            break
    return list(found.values())


def datum_doubt(
    datum: Datum,
    well_with: Callable[[Datum], Well | None],
    near: Sequence[tuple[Datum, float]],
    seabed_units: Collection[str],
) -> DatumDoubt | None:
    """Hold a datum against the well's first top and against its neighbours, and look for a reading that fits both.

    `well_with` reads the well on a datum, and gives None if it then makes no sense. `near` has each neighbour's datum
    and distance. `seabed_units` are the keys of the tops that other wells have at the seabed or ground.
    """
    near = [(each, distance) for each, distance in near if each.offshore == datum.offshore]
    neighbours, stated = [each for each, _ in near], well_with(datum)
    burial, first = first_top_burial(stated) if stated else (-np.inf, "")
    is_borne_out, is_above = abs(burial) <= _EXACT, burial < -SEABED_TOLERANCE
    is_seabed = first in seabed_units or is_borne_out
    pick_differs = is_above or (is_seabed and burial > SEABED_TOLERANCE)
    surface_differs, floor_differs = _surface_differs(datum, neighbours, _UNLIKE), _floor_differs(datum, neighbours)
    if not (pick_differs or floor_differs or (surface_differs and not is_borne_out)):
        return None
    is_cliff = surface_differs and datum.offshore and any(_slope(datum, *each) > _STEEPEST_SEABED for each in near)
    doubts = ["the well's first top"] if pick_differs else []
    if surface_differs or floor_differs:
        doubts.append(f"the wells near it ({_spread(neighbours)})" if neighbours else "any usual rig")
    surface = "water_depth_m" if datum.offshore else "ground_m"
    opening = f"kb_m of {datum.kb:g} and {surface} of {_surface(datum):g} do not fit {' or '.join(doubts)}."
    remedy = f"Correct them. {how_to_confirm('datum')}"
    for mistake, other in _other_readings(datum):
        gain = _surface_differs(datum, neighbours, _ALIKE) - _surface_differs(other, neighbours, _ALIKE)
        if gain < 0 or not _is_likely_floor(other, datum, neighbours):
            continue
        if _surface_differs(other, neighbours, _UNLIKE) and not is_above:
            continue
        well, allowed = well_with(other), _EXACT if pick_differs else SEABED_TOLERANCE
        if not well or ((is_seabed or pick_differs) and not abs(first_top_burial(well)[0]) <= allowed):
            continue
        message = f"{opening} They would if {mistake}, as {other.kb:.1f} and {_surface(other):.1f} m. {remedy}"
        cures_floor = floor_differs and other.kb < datum.kb
        # A number is changed only if it cannot be right, or if two signs agree on the change.
        if is_above or pick_differs + cures_floor + gain >= 2:
            return DatumDoubt(message, other)
        if is_cliff:
            return DatumDoubt(message, None)
        if pick_differs or cures_floor:
            from_platform = stated is not None and stated.drilled and stated.path.inclination.max() > _PLATFORM_ANGLE
            return DatumDoubt(message, datum, stops=pick_differs or not from_platform)
        if surface_differs and gain and _is_level(neighbours):
            # Hills and a shelf's edge are real, and only feet under a heading of metres are a common slip.
            in_feet = datum.offshore and _surface(other) < _surface(datum)
            is_plain = in_feet and len(neighbours) > 2 and _is_level(neighbours, _ALIKE)
            return DatumDoubt(message, None if is_plain else datum, stops=in_feet)
    if pick_differs and datum.offshore and datum.kb < _LOWEST_SEA_FLOOR:
        return DatumDoubt(f"{opening} No drill floor is so low. {remedy}", datum)
    is_far_off = is_cliff and (pick_differs or (not is_seabed and _surface_differs(datum, neighbours, _FAR_UNLIKE)))
    if stated and (is_far_off or (surface_differs and is_above and _is_level(neighbours))):
        return DatumDoubt(f"{opening} {remedy}", None)
    return None


def _other_readings(datum: Datum) -> Iterator[tuple[str, Datum]]:
    kb, surface = datum.kb, _surface(datum)
    readings = {"they were swapped": (surface, kb)}
    for unit, scale in (("in feet", FOOT), ("in metres under a heading of feet", 1 / FOOT)):
        readings[f"the second were {unit}"] = (kb, surface * scale)
        readings[f"both were {unit}"] = (kb * scale, surface * scale)
        readings[f"the first were {unit}"] = (kb * scale, surface)
    for mistake, (floor, level) in readings.items():
        with suppress(InputError):
            yield mistake, Datum(kb=floor, water_depth=level) if datum.offshore else Datum(kb=floor, ground=level)


def _surface(datum: Datum) -> float:
    return datum.water_depth or datum.ground or 0.0


def _air_gap(datum: Datum) -> float:
    return datum.kb - (datum.ground or 0.0)


def _slope(datum: Datum, other: Datum, distance: float) -> float:
    return abs(_surface(datum) - _surface(other)) / max(distance, _SHORTEST_SLOPE)


def _is_level(neighbours: Sequence[Datum], ratio: float = _UNLIKE) -> bool:
    levels = [abs(_surface(each)) for each in neighbours]
    return max(levels) <= ratio * min(levels)


def _surface_differs(datum: Datum, neighbours: Sequence[Datum], ratio: float) -> bool:
    """Low ground differs by any ratio within a short walk, so onshore it must also differ by 100 m."""
    levels, slack = [abs(_surface(each)) for each in neighbours], 5 if datum.offshore else 100
    ratio = ratio if len(levels) > 1 else ratio**2  # one well shows no range
    return bool(levels) and not min(levels) / ratio - slack <= abs(_surface(datum)) <= max(levels) * ratio + slack


def _floor_differs(datum: Datum, neighbours: Sequence[Datum]) -> bool:
    highest = USUAL_FLOOR[1] if datum.offshore else _HIGHEST_LAND_FLOOR
    others = max(map(_air_gap, neighbours), default=0.0)
    over_water = (
        datum.offshore and {each.kb > _surface(each) for each in neighbours} == {False} and datum.kb > _surface(datum)
    )
    is_odd = _air_gap(datum) > highest or (over_water and _surface_differs(datum, neighbours, _UNLIKE))
    return _air_gap(datum) > 1.4 * others and is_odd


def _is_likely_floor(other: Datum, stated: Datum, neighbours: Sequence[Datum]) -> bool:
    lowest = min([USUAL_FLOOR[0], *(0.9 * each.kb for each in neighbours)]) if other.offshore else -np.inf
    return not _floor_differs(other, neighbours) and (other.kb == stated.kb or other.kb >= lowest)


def _spread(neighbours: Sequence[Datum]) -> str:
    floors, levels = [each.kb for each in neighbours], list(map(_surface, neighbours))
    return f"{min(floors):.0f} to {max(floors):.0f} m, and {min(levels):.0f} to {max(levels):.0f} m"
