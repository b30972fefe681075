"""Wells as the arrays of a correlation panel. Depths are stratigraphic, in metres."""

import math
from collections import Counter
from typing import Any

import numpy as np

from mww_plugin.block.block import Block
from mww_plugin.block.rock import Rock
from mww_plugin.block.top_edits import in_order
from mww_plugin.block.well import Well
from mww_plugin.calibration.evidence import Evidence
from mww_plugin.matching.match import Match
from mww_plugin.matching.ties import stretch
from mww_plugin.physics.lithology import Lithology
from mww_plugin.prediction.study import Study
from mww_plugin.workflows.tops.prognose import middle_of
from mww_plugin.workflows.window.result import Result
from mww_plugin.workflows.window.views import columns

_NEAREST = 10  # wells that are shown beside one that has no offsets
_LOGS = ("gamma", "sonic", "density")
_EVENTS = ["kind", "md_m", "base_md_m"]
_LITHOLOGIES = np.array([each.name.lower() if each else "" for each in Lithology], object)


def correlation_view(result: Result) -> list[dict[str, Any]]:
    """The target, with its predicted logs, and then the offsets by rank. `matched` is a depth in the target."""
    wells = [_column(result.earth.rock) | {"events": columns(result.events[_EVENTS]), "predicted": True}]
    if result.chosen:
        for match, rank in zip(result.chosen.blend.matches, result.chosen.used, strict=True):
            column = _measured(result.fitted[rank.name].evidence) | {"weight": rank.weight}
            wells.append(_matched(column, match, by_tops=result.method != "depth"))
    return wells


def panel_view(block: Block, target: str, other: str, result: Result | None) -> list[dict[str, Any]]:
    """The same for picking: a drilled target has its own logs, against which a wrong pick looks wrong.

    A well that is no offset can be added, with the logged wells nearest to it. So can a target with no `result`.
    """
    study, own = result.study if result else Study(block), block[target]
    wells = {each["well"]: each for each in (correlation_view(result) if result else ())}
    if not result or (own.log_sources and result.well is own):
        wells[own.name] = _measured(study.evidence(own))
    in_hand = block[other if other in block else target]
    if not result or in_hand.name not in wells:
        for each in (in_hand, *_nearest(block, in_hand)):
            wells[each.name] = wells.get(each.name) or _measured(study.evidence(each))
    # Most of a basin's offsets are read without their logs, which the well in hand must have.
    if other in wells and not wells[other]["logs"] and block[other].log_sources:
        wells[other] = _measured(study.evidence(block[other]))
    return list(wells.values())


def _nearest(block: Block, well: Well) -> list[Well]:
    drilled, spot = (each for each in block if each.drilled), middle_of(well.path)
    return sorted(drilled, key=lambda each: (not each.log_sources, math.dist(middle_of(each.path), spot)))[:_NEAREST]


def _measured(evidence: Evidence) -> dict[str, Any]:
    mud = columns(evidence.mud_records[["md_m", "mud_weight_sg"]])
    return _column(evidence.rock) | {"events": columns(evidence.events[_EVENTS]), "mud": mud, "predicted": False}


def _column(rock: Rock) -> dict[str, Any]:
    rows, well = rock.rows, rock.rows.well
    kept = np.diff(np.maximum.accumulate(rows.stratigraphic_depth), prepend=-np.inf) > 0
    casing = well.casing
    return {
        "well": well.name,
        "place": middle_of(well.path),
        "td": well.path.td,
        "md": rows.md[kept],
        "depth": rows.stratigraphic_depth[kept],
        "tvdss": rows.tvdss[kept],
        "logs": {name: rock[name][kept] for name in _LOGS if np.isfinite(rock[name]).any()},
        "lithology": _LITHOLOGIES[rock.lithology[kept]],
        "units": _units(well, float(rows.stratigraphic_depth.max())),
        "shoes": casing.md_m[casing.use].to_numpy(),
    }


def _units(well: Well, deepest: float) -> list[dict[str, Any]]:
    """Each has the `md` of its pick, and its `entry`: how many picks of its name lie above."""
    seen: Counter[str] = Counter()
    picks: dict[str, list[tuple[float, int, float]]] = {}
    for top in in_order(well.picks):
        picks.setdefault(top.name, []).append((float(well.column.depth_at(top.md)), seen[top.name], top.md))
        seen[top.name] += 1
    units = []
    for unit in well.column.units:
        _, entry, md = min(picks[unit.name], key=lambda pick: abs(pick[0] - unit.top))
        units.append(vars(unit) | {"base": min(unit.base, deepest), "entry": entry, "md": md})
    return units


def _matched(column: dict[str, Any], match: Match, *, by_tops: bool) -> dict[str, Any]:
    ours, theirs = np.array([(tie.target, tie.offset) for tie in match.ties]).T
    for unit in column["units"]:
        ends = np.array([unit["top"], unit["base"]])
        unit["matched_top"], unit["matched_base"] = stretch(ends, theirs, ours) if by_tops else ends
    depth = stretch(column["depth"], theirs, ours) if by_tops else column["depth"]
    return column | {"matched": depth, "used": match.to_target(column["md"], by_tops=by_tops) >= 0}
