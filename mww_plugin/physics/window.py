"""The mud weight window, the weight to plan for, and the verdict on a weight. All in equivalent mud weight."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from mww_plugin.physics.arrays import Array

WATER = 1.0
_ROUNDING = 1e-6


class Bound(NamedTuple):
    """A bound of the window in sg at each row, and the name of the limit that sets it there."""

    value: Array
    governed_by: Array


def bound(limits: Mapping[str, Array], *, upper: bool) -> Bound:
    """The tightest of the named limits. One that does not apply is infinite; one that is NaN leaves no bound."""
    stacked = np.array(list(limits.values()))
    tightest = stacked.argmin(axis=0) if upper else stacked.argmax(axis=0)
    value = np.take_along_axis(stacked, tightest[None], axis=0)[0]
    return Bound(value, np.where(np.isnan(value), "", np.array(list(limits), object)[tightest]))


def plan_mud_weight(lowest: Array, highest: Array, *, practice: Array, pore_high: Array) -> tuple[Array, Array]:
    """The weight and its reason, given the bounds with their margins. The lower one wins if both cannot hold."""
    recorded = np.isfinite(practice)
    wanted = np.where(recorded, practice, pore_high)
    capped = np.minimum(wanted, highest)
    weight = np.maximum(np.maximum(capped, lowest), WATER)
    reasons = {
        "": np.isnan(weight),
        "no lighter than water": (weight == WATER) & (capped < WATER),
        "lower bound plus margin": weight > capped,
        "upper bound less margin": capped < wanted,
        "offsets' practice": recorded,
    }
    return weight, first_reason(reasons, "covers the high pore pressure case")


def classify(
    unknown: Mapping[str, Array], unstable: Mapping[str, Array], critical: Mapping[str, Array]
) -> tuple[Array, Array]:
    """Each row's class and reason: the first of the named conditions that holds."""
    classes = {"unknown": unknown, "unstable": unstable, "critical": critical}
    holds = {name: np.any(list(conditions.values()), axis=0) for name, conditions in classes.items()}
    return first_reason(holds, "stable"), first_reason(
        {**unknown, **unstable, **critical}, "inside the window and its margins"
    )


def exceeds(weight: Array, limit: Array) -> Array:
    """Where a weight in sg is over a limit by more than a rounding. False where either is NaN."""
    return weight > limit + _ROUNDING


def first_reason(conditions: Mapping[str, Array], otherwise: str) -> Array:
    """At each row, the name of the first of the conditions that holds there."""
    index = np.select(list(conditions.values()), range(len(conditions)), len(conditions))
    return np.array([*conditions, otherwise], object)[index]
