"""Ranking wells as offsets for a target, and saying why."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mww_plugin.block.rock import Rock
from mww_plugin.common.units import UnitSystem
from mww_plugin.matching.blend import Blend
from mww_plugin.physics.arrays import Array


@dataclass(frozen=True)
class Ranked:
    """`weight` is the well's mean share of the blend; `coverage` the share of the target that its sonic reaches."""

    name: str
    weight: float
    distance: float
    depth_difference: float
    shared_tops: int
    coverage: float
    faults: tuple[str, ...]
    barrier: float

    def reason(self, units: UnitSystem) -> str:
        parts = [f"{units.depth.text(self.distance)} away"]
        if self.faults:
            names = ", ".join(self.faults) if len(self.faults) <= 2 else f"{len(self.faults)} faults"
            parts.append(f"across {names} ({'may seal' if self.barrier >= 0.5 else 'open'})")
        side = "shallower" if self.depth_difference > 0 else "deeper"
        parts += [f"{self.shared_tops} shared tops", f"units {units.depth.text(abs(self.depth_difference))} {side}"]
        parts.append(f"sonic over {self.coverage:.0%} of the target" if self.coverage else "records only")
        return ", ".join(parts)


def rank_offsets(blend: Blend, rocks: Sequence[Rock], pressure_weights: Array) -> list[Ranked]:
    """In the order of the blend's matches.

    A well's weight is its share in the pressure, and in the logs as far as the logged wells share in the pressure.
    """
    having = [number for number, rock in enumerate(rocks) if rock.shows_compaction] or [0]
    with_logs, shares, coverage = blend.among(having), _shares(pressure_weights), np.zeros(len(rocks))
    logged = np.isfinite(with_logs.by_tops([rocks[number]["sonic"] for number in having]))
    coverage[having] = logged.mean(axis=1)
    shares[having] += shares[coverage > 0].sum() * _shares(with_logs.log_weights(logged))
    shares = shares / shares.sum() if shares.any() else np.full(len(rocks), 1 / len(rocks))
    ranked = []
    for match, share, covered in zip(blend.matches, shares, coverage, strict=True):
        rows = match.quality > 0 if match.quality.any() else slice(None)
        ranked.append(
            Ranked(
                name=match.offset.well.name,
                weight=float(share),
                distance=float(match.distance[rows].mean()),
                depth_difference=float(match.extra_burial[rows].mean()),
                shared_tops=match.shared_tops,
                coverage=float(covered),
                faults=tuple(fault.name for fault in match.faults_between),
                barrier=float(match.sealing(unknown=1.0).max()),
            )
        )
    return ranked


def _shares(weights: Array) -> Array:
    return (weights / np.maximum(weights.sum(axis=0), 1e-300)).mean(axis=1)
