"""Fitting the transfer of pore pressure and mud to a block, by predicting each of its wells from the others."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np

from mww_plugin.block.block import Fault
from mww_plugin.block.rows import SparseGrid
from mww_plugin.calibration import constants
from mww_plugin.calibration.evidence import Evidence
from mww_plugin.calibration.pore.post_drill import PostDrill
from mww_plugin.calibration.pore.transfer import PressureTransfer, TransferFit
from mww_plugin.calibration.pore.witnesses import CarryModel, RangeModel, Witnesses, side_by_side
from mww_plugin.calibration.weighting import area_radius, posterior_mean
from mww_plugin.matching.blend import Blend
from mww_plugin.matching.match import Match
from mww_plugin.physics.arrays import Array

Carried = Literal["pore", "mud"]

_STEP = 100  # metres; one sample in each, so that densely reported sections do not lead
_MOST_HIDDEN, _MOST_NEIGHBOURS = 14, 24
_TRIED_STEPS = np.array(list(product((-2, -1, 0, 1), (-1, 0, 1), (-2, 0))))  # distance, depth share, regional share
_TRIED_SCALES = np.linspace(-1.5, 1.0, 11)
# By hidden well and offset, for as long as both are kept, since neighbouring targets hide much the same wells.
_matches: WeakKeyDictionary[Evidence, WeakKeyDictionary[Evidence, Match]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class BlindTrials:
    """What hidden wells met, in sg over hydrostatic, beside the witnesses for it. `worth` weighs each sample."""

    witnesses: Witnesses
    met: Array
    worth: Array
    wells: Array

    def error(self, model: CarryModel) -> float:
        """The mean absolute error in sg."""
        return float(np.average(np.abs(self.witnesses.estimate(model).value - self.met), weights=self.worth))

    def range_losses(self, model: CarryModel, tried: Iterable[RangeModel]) -> Array:
        """For each, the pinball loss of the 10th and 90th percentiles, which is least where they are true."""
        estimate, remoteness = self.witnesses.estimate(model), self.witnesses.joint_variance(model.decay)
        middle, met, losses = np.maximum(estimate.value, 0.0), np.maximum(self.met, 0.0), []
        for ranges in tried:
            down, up = self.witnesses.half_widths(estimate, remoteness, ranges)
            beyond = np.array([met - middle - up, np.maximum(middle - down, 0.0) - met])
            losses.append(np.average(np.maximum(0.9 * beyond, -0.1 * beyond).sum(axis=0), weights=self.worth))
        return np.array(losses)


def blind_trials(
    hidden: Iterable[tuple[PostDrill, Sequence[PostDrill]]], faults: Sequence[Fault] = ()
) -> dict[Carried, BlindTrials]:
    """Each hidden well is given with the offsets that predict it."""
    found: dict[Carried, list[BlindTrials]] = {"pore": [], "mud": []}
    for well, offsets in hidden:
        rows = well.rows
        recorded = np.concatenate([well.evidence.mud_records.md_m, [test.md for test in well.measurements]])
        logged = rows.md[np.isfinite(well.from_logs)]
        depths = np.concatenate([recorded, logged])
        depths = depths[depths >= rows.top_hole_md]
        index = np.sort(rows.index(depths[np.unique(depths // _STEP, return_index=True)[1]]))
        if not (len(index) and offsets):
            continue
        transfer = PressureTransfer(_blend_at(well, rows.md[index], offsets, faults), offsets)
        pore = rows.sg(well.ratio * (well.rock.overburden - rows.hydrostatic))[index]
        at_records = np.isin(index, rows.index(well.evidence.mud_records.md_m))
        mud = np.where(at_records, well.mud_excess[index], np.nan)
        for name, witnesses, met, noise in (
            ("pore", transfer.pore_witnesses, pore, well.noise[index]),
            ("mud", transfer.mud_witnesses, mud, 1.0),
        ):
            scored = np.flatnonzero(np.isfinite(met + noise) & witnesses.share.any(axis=(0, 1)))
            if len(scored):
                at = Witnesses(**{key: values[..., scored] for key, values in vars(witnesses).items()})
                worth = (1 / (1 + noise) * np.ones(len(index)))[scored]
                found[name].append(BlindTrials(at, met[scored], worth, np.full(len(scored), rows.well.parent_key)))  # type: ignore[index]
    return {
        name: BlindTrials(
            side_by_side([each.witnesses for each in trials]),
            *(np.concatenate([getattr(each, part) for each in trials]) for part in ("met", "worth", "wells")),
        )
        for name, trials in found.items()
        if trials
    }


def _blend_at(well: PostDrill, md: Array, offsets: Sequence[PostDrill], faults: Sequence[Fault]) -> Blend:
    kept = _matches.get(well.evidence, WeakKeyDictionary())
    earlier = next(iter(kept.values()), None)
    if earlier and earlier.faults == faults and np.array_equal(earlier.target.md, md):
        grid = earlier.target
    else:
        grid, kept = SparseGrid(well.rows.well, well.rows.settings, md), WeakKeyDictionary()
        _matches[well.evidence] = kept
    return Blend([kept.setdefault(each.evidence, Match(grid, each.rows, faults)) for each in offsets])


def fit_transfer(wells: Sequence[PostDrill], faults: Sequence[Fault]) -> TransferFit:
    """The defaults, drawn as far towards these wells' own best as their blind errors warrant.

    A well is hidden together with its sidetracks. Of many wells, those in the middle are hidden.
    """
    informed = [well for well in wells if well.is_informed]
    if not informed:
        return TransferFit()
    centre = np.median([well.rows.place for well in informed], axis=0)
    apart = np.array([np.hypot(*(well.rows.place - centre)) for well in informed])
    hidden = nearest(centre, informed, min(_MOST_HIDDEN, int((apart <= area_radius(apart)).sum())))
    trials = blind_trials(((well, neighbours(well, informed, _MOST_NEIGHBOURS)) for well in hidden), faults)
    if "pore" not in trials:
        return TransferFit()
    pore = _fit_carry(trials["pore"])
    losses = trials["pore"].range_losses(pore, [RangeModel(scale=each) for each in np.exp(_TRIED_SCALES)])
    prior = -0.5 * (_TRIED_SCALES / np.log(constants.PRIOR_FACTOR)) ** 2
    # A surprise is met by a whole well or not at all, so for the range each well is one sample.
    scale = np.exp(posterior_mean(_TRIED_SCALES, losses, len(set(trials["pore"].wells)), prior))
    # Wells that have only mud share its errors, so their agreement counts half towards a narrower range.
    only_mud = np.mean([not (well.rock.shows_compaction or well.measurements) for well in hidden])
    scale = max(scale, scale ** (1 - only_mud / 2))
    return TransferFit(
        pore=pore,
        mud=_fit_carry(trials["mud"]) if "mud" in trials else CarryModel(),
        ranges=RangeModel(scale=float(scale)),
        usual_variance=float(np.median(trials["pore"].witnesses.joint_variance(pore.decay))),
        hidden_wells=len(set(trials["pore"].wells)),
        pore_error=trials["pore"].error(pore),
    )


def nearest(place: Array, wells: Sequence[PostDrill], count: int) -> list[PostDrill]:
    """The nearest first."""
    spot = place.tolist()
    return sorted(wells, key=lambda well: math.dist(well.rows.place.tolist(), spot))[:count]


def neighbours(well: PostDrill, wells: Sequence[PostDrill], count: int) -> list[PostDrill]:
    """The nearest that share no hole with it."""
    key = well.rows.well.parent_key
    return nearest(well.rows.place, [each for each in wells if each.rows.well.parent_key != key], count)


def _fit_carry(trials: BlindTrials) -> CarryModel:
    def model(steps: Array) -> CarryModel:
        usual, (distance, depth, regional) = CarryModel(), (constants.PRIOR_FACTOR**steps).tolist()
        decay = usual.decay._replace(distance=usual.decay.distance * distance)
        return CarryModel(decay, usual.depth_share * depth, usual.regional_share * regional)

    errors = np.array([trials.error(model(steps)) for steps in _TRIED_STEPS])
    return model(posterior_mean(_TRIED_STEPS, errors, _samples(trials), -0.5 * (_TRIED_STEPS**2).sum(axis=1)))


def _samples(trials: BlindTrials) -> float:
    return constants.SAMPLES_PER_WELL * len(set(trials.wells))
