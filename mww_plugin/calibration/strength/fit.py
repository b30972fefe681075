"""The apparent strength of the wall, from hole that stood on the mud that was used."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from mww_plugin.calibration import constants
from mww_plugin.calibration.evidence import Evidence
from mww_plugin.calibration.geomodel import Geomodel
from mww_plugin.physics.arrays import Array

FACTORS = np.linspace(1.0, constants.MOST_STRENGTH_FACTOR, 7)
_STEP = 20
_LEAST_SAMPLES = 10


@dataclass(frozen=True, eq=False)
class StrengthFit:
    """`failing` is the share of the sound hole that is called collapsed at each of `FACTORS`."""

    factor: float = 1.0
    aim: float = constants.MAY_FAIL
    metres: int = 0
    by_caliper: bool = False
    failing: Array = field(default_factory=lambda: np.array([]))


def fit_strength(wells: Sequence[tuple[Evidence, Geomodel]], *, cored: bool) -> StrengthFit:
    """The least factor at which nearly all of the in-gauge hole stands. With no calipers, all drilled hole counts."""
    sampled = [
        np.isfinite(well.mud)
        & (np.isfinite(well.rock["sonic"]) | (not well.rock.shows_compaction))
        & (np.arange(len(well.rows)) * well.rows.step % _STEP == 0)
        for well, _ in wells
    ]
    calipered = sum(
        np.isfinite(well.rock["enlargement"][rows]).sum() for (well, _), rows in zip(wells, sampled, strict=True)
    )
    by_caliper = calipered >= _LEAST_SAMPLES
    failures = [np.empty((len(FACTORS), 0), bool)]
    for (well, model), rows in zip(wells, sampled, strict=True):
        chosen = np.flatnonzero(rows & (well.rock["enlargement"] < constants.IN_GAUGE) if by_caliper else rows)
        if len(chosen):
            # One solve for all the factors: each row is repeated, with its strength scaled.
            wall = replace(model, chosen=np.tile(chosen, len(FACTORS)), angles=24)
            collapse = wall.collapse(strength=np.repeat(FACTORS, len(chosen))).reshape(len(FACTORS), -1)
            failures.append(collapse > well.rows.mpa(well.mud)[chosen])
    failed = np.hstack(failures)
    if failed.shape[1] < _LEAST_SAMPLES:
        return StrengthFit()
    failing = failed.mean(axis=1)
    aim = constants.MAY_FAIL_IF_CORED if cored else constants.MAY_FAIL
    factor = 1.0 if failing[0] <= aim else float(np.interp(-aim, -failing, FACTORS))
    return StrengthFit(factor, aim, failed.shape[1] * _STEP, bool(by_caliper), failing)
