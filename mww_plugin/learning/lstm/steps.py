"""A well as the steps that the default network runs along: what its offsets say there, and what it met.

Nothing here names a place, a formation or a year, and nothing needs a log. Weights are in sg over hydrostatic.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mww_plugin.block.block import Fault
from mww_plugin.block.rows import DepthGrid, SparseGrid
from mww_plugin.calibration import constants
from mww_plugin.calibration.evidence import MEASURED
from mww_plugin.calibration.pore.post_drill import PostDrill, pressure_from_mud
from mww_plugin.calibration.pore.transfer import PressureTransfer, TransferFit
from mww_plugin.calibration.stress.fit import ShoeTrend
from mww_plugin.calibration.stress.shoe_estimate import ShoeSites
from mww_plugin.learning.lstm.design import CURVES, STEPS
from mww_plugin.learning.lstm.samples import WellSamples
from mww_plugin.matching.blend import Blend
from mww_plugin.matching.match import Match
from mww_plugin.physics.arrays import Array, ramp, smooth, weighted_mean

_FADE_IN = 100.0  # metres
_MUD_STEPS = 5  # over which the mud is smoothed, about as the window smooths it


def _step_rows(rows: DepthGrid) -> Array:
    """The middle rows of `STEPS` equal stretches of hole, which are 50 m long in a well of 3,200 m."""
    return ((np.arange(STEPS) + 0.5) * len(rows) / STEPS).astype(int)


def along_rows(rows: DepthGrid, change: Array) -> Array:
    """A change at the steps, on every row. It fades in below the top hole, on which no network was trained."""
    spread = np.interp(np.arange(len(rows)), _step_rows(rows), np.nan_to_num(change))
    return spread * ramp(rows.md, rows.top_hole_md, rows.top_hole_md + _FADE_IN)


def steps_of(
    rows: DepthGrid, offsets: Sequence[PostDrill], shoes: ShoeTrend | None, fit: TransferFit, faults: Sequence[Fault]
) -> WellSamples:
    """The inputs, in the order of `samples.STEP_INPUTS`, and the three curves that the network corrects."""
    at, well = _step_rows(rows), rows.well
    grid = SparseGrid(well, rows.settings, rows.md[at])
    transfer = PressureTransfer(Blend([Match(grid, each.rows, faults) for each in offsets]), offsets, fit)
    witnesses = transfer.mud_witnesses
    (mud, weights), values = witnesses.estimate(fit.mud), witnesses.values
    pore, pore_weights = transfer.pore_witnesses.estimate(fit.pore)
    pore, noise = np.maximum(pore, 0.0), (pore_weights * transfer.pore_witnesses.noise).sum(axis=(0, 1))
    leak_off = np.full(STEPS, np.nan)
    if shoes:
        sites = ShoeSites.along(grid, grid.hydrostatic + grid.mpa(np.nan_to_num(pore)), np.arange(STEPS))
        leak_off = shoes.model.estimate(shoes.sites, shoes.excess, sites)

    def mean(of: Array) -> Array:
        return np.asarray((weights * of).sum(axis=(0, 1)))

    apart = values - mud
    order = np.argsort(apart.reshape(-1, STEPS), axis=0)
    ranked, below = (np.take_along_axis(each.reshape(-1, STEPS), order, 0) for each in (apart, weights))
    deepest = np.array([each.rows.burial.max() for each in offsets])[:, None]
    inputs = (
        grid.burial,
        rows.burial.max() - grid.burial,
        witnesses.stress,
        np.arcsinh(mean(deepest - rows.burial.max()) / 500),
        np.arcsinh(mean(transfer.blend.extra_burial) / 200),
        np.log1p(mean(witnesses.years)),
        np.log(witnesses.joint_variance(fit.mud.decay)),
        np.sqrt(mean(apart**2)),
        pore,
        mud,
        leak_off,
        ranked[(below.cumsum(axis=0) >= 0.5).argmax(axis=0), np.arange(STEPS)],
        weighted_mean(apart[1], weights[1]),
        weighted_mean(apart[1], witnesses.share[1]),
    )
    room = dict.fromkeys(CURVES, np.full((STEPS, 2), constants.LARGEST_CORRECTION))
    # Where tests or checked logs give the pressure, what was learned from mud has little to add.
    room["pore"] = room["pore"] * np.minimum(noise, 1.0)[:, None]
    physics = dict(zip(CURVES, (pore, smooth(mud, _MUD_STEPS), leak_off), strict=True))
    return WellSamples(well.name, well.parent_key, np.column_stack(inputs), physics, room)


def without_drift(wells: Sequence[WellSamples]) -> list[WellSamples]:
    """These wells, in the order of drilling, with the usual miss of their own years taken off their mud and leak-offs.

    For some years every well runs heavier or lighter mud than the older ones did. That is fashion, and does not last.
    """
    drifts = {}
    for name in ("mud", "leak_off"):
        misses = pd.DataFrame([well.labels[name][:, 0] - well.physics[name] for well in wells]).median(axis=1)
        drifts[name] = misses.rolling(int(constants.DRIFT_WELLS), min_periods=1, center=True).median().fillna(0.0)
    return [
        replace(well, labels={**well.labels, **{name: well.labels[name] - each[at] for name, each in drifts.items()}})
        for at, well in enumerate(wells)
    ]


def records_at_steps(well: PostDrill, overbalance: float) -> dict[str, Array]:
    """For each curve, the least and the most that the records allow at each step; NaN where there is none.

    Mud, leak-offs, RFTs and MDTs are exact. DSTs and kicks are only lower limits. Without those, pore pressure lies
    under the mud that held it, and not far under heavy mud.
    """
    rows, evidence = well.rows, well.evidence
    hydrostatic = rows.sg(rows.hydrostatic)

    def binned(md: Array, weight: Array) -> Array:
        index = rows.index(md)
        excess = pd.Series(weight - hydrostatic[index], index * STEPS // len(rows))[md >= rows.top_hole_md]
        return excess.groupby(level=0).median().reindex(range(STEPS)).to_numpy()

    measured, at_least, leak_off = (
        binned(*np.array([(test.md, test.sg) for test in tests]).reshape(-1, 2).T)
        for tests in (
            [test for test in well.measurements if test.kind in MEASURED],
            well.measurements,
            evidence.tests_of("LOT"),
        )
    )
    mud = binned(evidence.mud_records.md_m.to_numpy(), evidence.mud_records.mud_weight_sg.to_numpy())
    least = np.fmax(at_least, np.maximum(pressure_from_mud(mud, overbalance) - constants.PLAUSIBLE_BELOW, 0.0))
    most = np.maximum(np.nan_to_num(mud - constants.LEAST_OVERBALANCE, nan=np.inf), least)
    pore = np.where(np.isfinite(measured), measured, [least, most])
    return {"pore": pore.T, "mud": np.column_stack([mud, mud]), "leak_off": np.column_stack([leak_off, leak_off])}
