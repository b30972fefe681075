"""The wells around a place, chosen for each quantity, so that near records never crowd out the logs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mww_plugin.block.well import Well
from mww_plugin.calibration.weighting import area_radius
from mww_plugin.physics.arrays import Array

# How many of the nearest wells serve each quantity. More still gain a little, and cost time in step.
_FOR_LOGS, _FOR_PRESSURE, _FOR_DEEP_PRESSURE, _FOR_SHOES, _FOR_CORES = 12, 48, 16, 64, 12
_NEAR_TD = 200.0  # metres


class WellHoldings(NamedTuple):
    """Where a drilled well is, how deep below its seabed or ground it went, and what it has on record."""

    x: float
    y: float
    burial: float
    logs: bool
    pressure: bool
    shoes: bool
    cores: bool

    @classmethod
    def of(cls, well: Well) -> "WellHoldings":
        """Without reading its logs."""
        path, kinds = well.path, set(well.tests.kind)
        shoes = kinds & {"LOT", "XLOT"}
        of_pressure = kinds - shoes or any(map(well.count, ("mud", "interpretations", "events")))
        has = (well.log_sources, of_pressure, shoes, well.count("cores"))
        return cls(path.x[-1], path.y[-1], path.tvd.max() - well.datum.mudline, *map(bool, has))


def wells_around(
    place: Array, burial: float, wells: Sequence[Well], holdings: Sequence[WellHoldings]
) -> tuple[set[Well], set[Well]]:
    """The wells whose logs serve a target that goes down to `burial`, and those that serve it with their records."""
    if not wells:
        return set(), set()
    x, y, deepest, logs, pressure, shoes, cores = np.array(holdings, float).T
    distance = np.hypot(x - place[0], y - place[1])
    order = np.argsort(distance, kind="stable")
    usual = area_radius(distance)

    def nearest(having: Array, count: int, *, however_far: int = 0) -> set[Well]:
        """Sidetracks come with their parents, and do not count."""
        found: set[Well] = set()
        parents: set[str] = set()
        for index in order[having[order] > 0].tolist():
            parents.add(wells[index].parent_key)
            if len(parents) > count or (distance[index] > usual and len(parents) > however_far):
                break
            found.add(wells[index])
        return found

    logged = nearest(logs, _FOR_LOGS, however_far=3) | nearest(logs * cores, _FOR_CORES)
    # Leak-off varies so slowly over a basin that, where tests are few, even far ones help.
    shoe_tested = nearest(shoes, _FOR_SHOES, however_far=_FOR_SHOES)
    recorded = nearest(pressure, _FOR_PRESSURE, however_far=3) | shoe_tested
    return logged, (recorded | nearest(pressure * (deepest > burial - _NEAR_TD), _FOR_DEEP_PRESSURE)) - logged
