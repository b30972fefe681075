"""The offsets' logs as they are expected in the target."""

from collections.abc import Sequence

import numpy as np

from mww_plugin.block.rock import Rock
from mww_plugin.block.rows import DepthGrid
from mww_plugin.calibration import constants
from mww_plugin.matching.blend import Blend, heaviest, mix, robust_mean
from mww_plugin.physics.arrays import Array, fill_gaps, first_known, mean_of_known, smooth, weighted_mean
from mww_plugin.physics.lithology import Lithology

# For each log that is matched, the distance from the other wells' mean at which a well starts to count for less.
_OUTLIER_SCALES = {
    "sonic": 5.0,
    "density": 0.05,
    "gamma": 15.0,
    "gamma_index": 0.2,
    "resistivity": 1.0,
    "shallow_resistivity": 1.0,
}
# What a log tends to with burial, and the share of the remaining difference that each extra metre takes off.
_FULLY_COMPACTED = {"sonic": constants.COMPACTED_SONIC, "density": constants.COMPACTED_DENSITY}
_LONGEST_GAP = 100.0
_SAND_BED = 5  # metres
_SHALE_LOGS = ("gamma", "resistivity", "shallow_resistivity")


def blend_log(blend: Blend, rocks: Sequence[Rock], name: str, *, correct_burial: bool = True) -> tuple[Array, Array]:
    """One log through the tops, corrected for the difference in burial, and the same log by depth."""
    curves = [rock[name] for rock in rocks]
    by_tops = blend.by_tops(curves)
    if correct_burial and name in _FULLY_COMPACTED:
        compacts = blend.by_tops([rock.compacts for rock in rocks])
        limit = _FULLY_COMPACTED[name]
        by_tops = limit + (by_tops - limit) * np.exp(-constants.LOG_COMPACTION * blend.extra_burial * compacts)
    by_depth, scale = blend.by_depth(curves), _OUTLIER_SCALES[name]
    return (
        robust_mean(by_tops, blend.log_weights(np.isfinite(by_tops)), scale),
        robust_mean(by_depth, blend.log_weights(np.isfinite(by_depth), by_tops=False), scale),
    )


def match_rock(
    blend: Blend, rocks: Sequence[Rock], *, depth_share: Array, refine: bool = True, shale_logs: bool = True
) -> Rock:
    """Without `refine` the logs are only moved, as in the paper: no burial correction and no smoothing.

    Without `shale_logs` it lacks those that serve only to pick the shale and read its pressure.
    """
    target = blend.target
    # Beds thinner than this do not carry over the distance to the offsets.
    distance = weighted_mean(blend.distance, blend.log_weights(np.ones_like(blend.distance), by_tops=False))
    reach = np.median(np.interp(np.linspace(target.md[0], target.md[-1]), target.md, distance))
    window = target.window(int(min(reach / constants.BED_CONTINUITY, 15)) if refine else 1)
    logs = dict.fromkeys(("bit", "enlargement"), np.full(len(target), np.nan))
    for name in (each for each in _OUTLIER_SCALES if shale_logs or each not in _SHALE_LOGS):
        blended = mix(*blend_log(blend, rocks, name, correct_burial=refine), depth_share)
        logs[name] = smooth(fill_gaps(target.md, blended, longest=_LONGEST_GAP), window)
    # Few wells log shear. Carried as a ratio, it stays consistent with a sonic that rests on all of them.
    shear_ratio = mix(*blend.log_means([rock.shear_ratio for rock in rocks]), depth_share)
    logs["shear"] = smooth(shear_ratio, window) * logs["sonic"]
    lithologies = [rock.lithology for rock in rocks]
    ways = [
        (labels, blend.log_weights(labels > 0, by_tops=tied))
        for labels, tied in ((blend.by_tops(lithologies), True), (blend.by_depth(lithologies), False))
    ]
    by_tops, by_depth = (heaviest(labels, weights, window) for labels, weights in ways)
    lithology = np.where((by_tops > 0) & (depth_share < 1), by_tops, by_depth)
    sand, carbonate = (
        first_known(*(mean_of_known(1.0 * (labels == int(kind)), weights) for labels, weights in ways))
        for kind in (Lithology.SAND, Lithology.CARBONATE)
    )
    logs["sand_chance"] = sand + carbonate
    return Rock(target, logs, _with_sand(target, lithology, sand) if refine else lithology)


def _with_sand(target: DepthGrid, lithology: Array, chance: Array) -> Array:
    """Each unit gets as much sand as its offsets have, where that is likeliest.

    Sands seldom line up between wells, so a vote at each row would turn a reservoir into shale.
    """
    likeliest = np.nan_to_num(smooth(chance, target.window(_SAND_BED)))
    lithology, chance = lithology.copy(), np.nan_to_num(chance)
    is_sand, is_mudrock = lithology == Lithology.SAND, (lithology == Lithology.SHALE) | (lithology == Lithology.SILT)
    for start, end in target.unit_runs.T.tolist():
        if (missing := round(chance[start:end].sum()) - np.count_nonzero(is_sand[start:end])) > 0:
            mudrock = start + np.flatnonzero(is_mudrock[start:end])
            lithology[mudrock[np.argsort(-likeliest[mudrock], kind="stable")[:missing]]] = Lithology.SAND
    return lithology
