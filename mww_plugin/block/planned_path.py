"""Designing a path to a target, and finding the few stations that describe any path."""

import warnings
from typing import NamedTuple

import numpy as np

from mww_plugin.block.path import WellPath
from mww_plugin.common.errors import InputError
from mww_plugin.physics.arrays import Array

COURSE = 30.0  # build rates and doglegs are in degrees per 30 m
_FASTEST_BUILD = 30.0
_STEEPEST_HOLD = 89.0  # of a well that neither starts nor ends flat
_STEEPEST_CLIMB = 100.0
_STRAIGHT = 0.005  # metres by which a target may lie off the line ahead, and need no curve


class Station(NamedTuple):
    """A point of a path and its direction there, in metres and degrees, in the order of `WellPath`'s fields."""

    md: float
    tvd: float
    x: float
    y: float
    inclination: float = 0.0
    azimuth: float = 0.0


def station_at(path: WellPath, md: float) -> Station:
    """Interpolated between the path's own points."""
    columns = (path.tvd, path.x, path.y, path.inclination, np.unwrap(path.azimuth, period=360))
    tvd, x, y, inclination, azimuth = (float(np.interp(md, path.md, each)) for each in columns)
    return Station(md, tvd, x, y, inclination, azimuth % 360)


def steer(
    start: Station,
    target: tuple[float, float, float],
    *,
    build_rate: float,
    entry: tuple[float, float] | None = None,
    second_rate: float | None = None,
) -> Array:
    """Rows of md, inclination and azimuth from `start` to the target's x, y and TVD, which is the last.

    The path is one arc and a straight hold. With `entry`, the inclination and azimuth at the target, a second arc
    follows the hold. The rates of the arcs are in degrees per 30 m, and welleng's `Connector` solves the geometry.
    """
    from welleng.connector import Connector

    second_rate = build_rate if second_rate is None else second_rate
    if not (0 < build_rate <= _FASTEST_BUILD and 0 < second_rate <= _FASTEST_BUILD):
        raise InputError(f"a build rate must be above 0 and at most {_FASTEST_BUILD:g} degrees per 30 m.")
    if entry and not 0 <= entry[0] <= _STEEPEST_CLIMB:
        raise InputError(f"the inclination at the target must be from 0 to {_STEEPEST_CLIMB:g} degrees.")
    step = np.array([target[1] - start.y, target[0] - start.x, target[2] - start.tvd])
    if step[2] <= 0 and start.inclination < _STEEPEST_HOLD:
        raise InputError(
            f"the kick-off at {start.md:,.0f} m is not above the target at {target[2]:,.0f} m TVD. Raise it."
        )
    ahead, length = _directions(start.inclination, start.azimuth), float(np.linalg.norm(step))
    arrival = _directions(*entry) if entry else None
    if np.linalg.norm(step - length * ahead) < _STRAIGHT and (arrival is None or np.allclose(arrival, ahead)):
        return np.array([(md, start.inclination, start.azimuth) for md in (start.md, start.md + length)])
    unreachable = InputError(
        f"a target {np.hypot(*step[:2]):,.0f} m away at {target[2]:,.0f} m TVD cannot be reached from a kick-off at"
        f" {start.md:,.0f} m, building {build_rate:g} degrees per 30 m."
        " Kick off higher, build faster, or move the target."
    )
    try:
        with warnings.catch_warnings(action="ignore"):
            found = Connector(
                vec1=ahead,
                md1=start.md,
                pos2=step,
                vec2=arrival,
                dls_design=build_rate,
                dls_design2=second_rate,
                direct_only=True,
            )
    except ValueError:
        raise unreachable from None
    depths, ways = (start.md, found.md2, found.md3, found.md_target), (ahead, found.vec2, found.vec3, found.vec_target)
    points = [(at, *np.ravel(way)) for at, way in zip(depths, ways, strict=True) if at is not None and way is not None]
    md, north, east, down = np.array(points).T
    inclination = np.degrees(np.arctan2(np.hypot(north, east), down)).round(4)
    flat = max(start.inclination, entry[0] if entry else 0.0) >= _STEEPEST_HOLD
    # Where the rate is too low, welleng turns faster than it was asked to, or goes the long way round.
    too_fast = found.method == "min_curve_to_target"
    if too_fast or found.dogleg > np.pi or inclination.max() > (_STEEPEST_CLIMB if flat else _STEEPEST_HOLD):
        raise unreachable
    azimuth = np.where(inclination > 0, np.degrees(np.arctan2(east, north)).round(4) % 360, 0.0)
    md, first = np.unique(md.round(2), return_index=True)
    return np.column_stack([md, inclination[first], azimuth[first]])


def tied_on(parent: WellPath, kickoff: float, below: WellPath) -> WellPath:
    """The parent down to the kick-off, and from there the other path, moved so that the two meet."""
    tie = station_at(parent, kickoff)
    shift = np.subtract(tie, station_at(below, kickoff)) * (0, 1, 1, 1, 0, 0)
    above, after = parent.md < kickoff - 1e-6, below.md > kickoff + 1e-6
    columns = zip(vars(parent).values(), tie, vars(below).values(), shift, strict=True)
    return WellPath(*(np.concatenate([old[above], [at], new[after] + moved]) for old, at, new, moved in columns))


def doglegs(path: WellPath) -> Array:
    """At each point, the angle in degrees through which the hole has turned over the 30 m above it."""
    here = _directions(path.inclination, path.azimuth)
    above = np.column_stack([np.interp(path.md - COURSE, path.md, each) for each in here.T])
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(above, here), axis=1), (above * here).sum(axis=1)))


def angle_stations(path: WellPath) -> Array:
    """Indices of the ends, and of the points where one arc gives way to another."""
    direction = _directions(path.inclination, path.azimuth)
    return _changes(np.cross(direction[:-1], direction[1:]) / np.diff(path.md)[:, None])


def position_stations(path: WellPath) -> Array:
    """Indices of the ends, and of the points where one straight line gives way to another."""
    return _changes(np.diff(np.column_stack([path.tvd, path.x, path.y]), axis=0) / np.diff(path.md)[:, None])


def separation(one: WellPath, other: WellPath) -> float:
    """The greatest distance along any axis between two paths, down to the shallower TD."""
    md = one.md[one.md <= other.td]
    return max(
        float(np.abs(np.interp(md, other.md, theirs) - ours[: len(md)]).max())
        for ours, theirs in ((one.x, other.x), (one.y, other.y), (one.tvd, other.tvd))
    )


def _directions(inclination: Array | float, azimuth: Array | float) -> Array:
    """Unit vectors north, east and down."""
    tilt, turn = np.radians(inclination), np.radians(azimuth)
    return np.stack([np.sin(tilt) * np.cos(turn), np.sin(tilt) * np.sin(turn), np.cos(tilt)], axis=-1)


def _changes(rates: Array) -> Array:
    return np.flatnonzero(np.concatenate([[True], np.abs(np.diff(rates, axis=0)).max(axis=1) > 1e-7, [True]]))
