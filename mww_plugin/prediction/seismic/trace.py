"""One well's seismic velocities beside a sonic, at the seismic's own coarse scale."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mww_plugin.block.rows import DepthGrid
from mww_plugin.common.units import FOOT
from mww_plugin.physics.arrays import Array, hold_ends
from mww_plugin.physics.pore_pressure import velocity
from mww_plugin.prediction.local_evidence import Knots

CHECKSHOT = "checkshot"
LONGEST_GAP = 500.0
_KNOT, _MOST_KNOTS = 50, 110
_WATER = 1480.0
_USUAL_BIAS, _HOPELESS = 0.06, 0.3  # as ln
# The least mismatch that is suspect, and the share of it that another reading may leave. A matched sonic proves less.
_BY_OWN_SONIC, _BY_MATCHED_SONIC, _IF_VOUCHED_FOR = (0.025, 0.6), (0.05, 0.4), (0.05, 0.25)
_IN_TIME = "their depths look like two-way times in ms. Give them against depth"


@dataclass(frozen=True, eq=False)
class Trace:
    """`slowness` is in us/ft at each row, and NaN where the seismic gives none."""

    rows: DepthGrid
    slowness: Array
    source: str

    @cached_property
    def knots(self) -> Knots:
        """The stretches in which the seismic is held against a sonic."""
        return Knots(self.rows, max(_KNOT, len(self.rows) // _MOST_KNOTS))

    def blur(self, resolution: float) -> Array:
        """The matrix that averages over the knots as seismic of this resolution does."""
        weights = np.exp(-0.5 * ((self.knots.burial[:, None] - self.knots.burial) / resolution) ** 2)
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    def misfit(self, sonic: Array, resolution: float) -> Array:
        """At each knot, ln of the seismic's slowness over the blurred sonic's. NaN unless both are there."""
        blur, logged = self.blur(resolution), self.knots.mean(np.isfinite(sonic))
        cover = blur @ logged
        blurred = blur @ (np.nan_to_num(self.knots.mean(sonic)) * logged) / np.where(cover > 0.8, cover, np.nan)
        return np.asarray(np.log(self.knots.mean(self.slowness) / blurred))

    def mistake(self, sonic: Array, logged: Array | None = None, *, vouched: bool = False) -> str:
        """What these are if, beside a sonic that fills every row, they cannot be interval velocities in depth.

        `logged` marks the rows where that sonic is the well's own. `vouched` says that the offsets' velocities fit.
        """
        rows, seen = self.rows, np.isfinite(self.slowness) & (True if logged is None else logged)
        speed, water = velocity(hold_ends(rows.md, sonic)), rows.well.datum.water_depth or 0.0
        step = np.diff(np.maximum.accumulate(rows.burial), prepend=-1.0)
        time = water / _WATER + np.cumsum(step / speed)
        rms = np.sqrt((water * _WATER + np.cumsum(step * speed)) / time)
        interval = self.knots.on_rows(1 / (self.blur(75.0) @ self.knots.mean(1 / speed)))
        readings = [
            ("they look like RMS (stacking) velocities, not interval ones. Convert them with `mww import`", rms),
            ("they look like feet per second. Name their column velocity_ft_s", interval / FOOT),
            *((_IN_TIME, np.interp(depth, 2000 * time, interval, right=np.nan)) for depth in (rows.md, rows.tvdss)),
        ]

        def mismatch(expected: Array) -> float:
            error = np.log(velocity(self.slowness) / expected)[seen & np.isfinite(expected)]
            if len(error) <= 0.5 * seen.sum():
                return np.inf
            return float(np.abs(error - np.clip(np.median(error), -_USUAL_BIAS, _USUAL_BIAS)).mean())

        if seen.sum() < _KNOT:
            return ""
        as_given, (least, best) = mismatch(interval), min((mismatch(each), name) for name, each in readings)
        suspect, share = _BY_OWN_SONIC if logged is not None else _IF_VOUCHED_FOR if vouched else _BY_MATCHED_SONIC
        if as_given > suspect and least < share * as_given:
            return best
        return f"they are {as_given:.0%} from the sonic on average. Check their unit" if as_given > _HOPELESS else ""


def trace_of(rows: DepthGrid, *, checkshot: bool | None = None) -> Trace | None:
    """From the one source that covers most of the well. `checkshot` asks for those, or for the others, alone."""
    table = rows.well.velocities
    if checkshot is not None:
        table = table[(table.source == CHECKSHOT) == checkshot]
    traces = []
    for source in sorted(set(table.source)):
        own = table[table.source == source]
        md, which = np.unique(own.md_m.to_numpy(), return_inverse=True)
        slowness = np.bincount(which, velocity(own.velocity_m_s.to_numpy())) / np.bincount(which)
        after = np.searchsorted(md, rows.md).clip(0, len(md) - 1)
        bridged = md[after] - md[(after - 1).clip(0)] <= LONGEST_GAP
        along = np.interp(rows.md, md, slowness, left=np.nan, right=np.nan)
        traces.append(Trace(rows, np.where(bridged, along, np.nan), source))
    best = max(traces, key=lambda trace: int(np.isfinite(trace.slowness).sum()), default=None)
    return best if best and np.isfinite(best.slowness).sum() >= _KNOT else None
