"""Designing a build-and-hold path, and finding the few stations that describe any path."""

import numpy as np

from mww_plugin.block.path import WellPath
from mww_plugin.common.errors import InputError
from mww_plugin.physics.arrays import Array

_COURSE = 30.0  # build rates are in degrees per 30 m
_FASTEST_BUILD = 30.0
_STEEPEST_HOLD = 89.0


def build_and_hold(
    east: float, north: float, tvd: float, *, kickoff: float, build_rate: float
) -> tuple[Array, Array, Array]:
    """Stations (md, inclination, azimuth) straight down, round one arc, and straight on to a target, which is the last.

    The target lies `east` and `north` of the head, and `tvd` below the drill floor.
    """
    if not 0 < build_rate <= _FASTEST_BUILD:
        raise InputError(f"the build rate must be above 0 and at most {_FASTEST_BUILD:g} degrees per 30 m.")
    reach, drop, radius = float(np.hypot(east, north)), tvd - kickoff, _COURSE / np.radians(build_rate)
    if drop <= 0:
        raise InputError(f"the kick-off at {kickoff:,.0f} m is not above the target at {tvd:,.0f} m TVD. Raise it.")
    hold_squared = (reach - radius) ** 2 + drop**2 - radius**2
    hold = np.sqrt(max(hold_squared, 0.0))
    angle = max(np.arctan2(reach - radius, drop) + np.arctan2(radius, hold), 0.0)
    if hold_squared < 0 or np.degrees(angle) > _STEEPEST_HOLD:
        raise InputError(
            f"a target {reach:,.0f} m away at {tvd:,.0f} m TVD cannot be reached from a kick-off at {kickoff:,.0f} m,"
            f" building {build_rate:g} degrees per 30 m. Kick off higher, build faster, or move the target."
        )
    built = kickoff + radius * angle
    md, first = np.unique(np.round([0.0, kickoff, built, built + hold], 2), return_index=True)
    inclination = np.round(np.degrees([0.0, 0.0, angle, angle]), 4)[first]
    return md, inclination, np.where(inclination > 0, round(float(np.degrees(np.arctan2(east, north))), 4) % 360, 0.0)


def angle_stations(path: WellPath) -> Array:
    """Indices of the ends, and of the points where one arc gives way to another."""
    tilt, turn = np.radians(path.inclination), np.radians(path.azimuth)
    direction = np.column_stack([np.sin(tilt) * np.cos(turn), np.sin(tilt) * np.sin(turn), np.cos(tilt)])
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


def _changes(rates: Array) -> Array:
    return np.flatnonzero(np.concatenate([[True], np.abs(np.diff(rates, axis=0)).max(axis=1) > 1e-7, [True]]))
