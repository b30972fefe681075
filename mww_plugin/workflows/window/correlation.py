"""The target and its offsets as the arrays of a correlation panel. Depths are stratigraphic, in metres."""

from collections import Counter
from typing import Any

import numpy as np

from mww_plugin.block.rock import Rock
from mww_plugin.matching.match import Match
from mww_plugin.matching.ties import stretch
from mww_plugin.physics.lithology import Lithology
from mww_plugin.workflows.window.result import Result
from mww_plugin.workflows.window.views import columns

_STEP = 2
_EVENTS = ["kind", "md_m", "base_md_m"]
_LITHOLOGIES = np.array([each.name.lower() if each else "" for each in Lithology], object)


def correlation_view(result: Result) -> list[dict[str, Any]]:
    """The target, with its predicted logs, and then the offsets by rank. `matched` is a depth in the target."""
    wells = [_column(result.earth.rock)]
    wells[0]["events"] = columns(result.events[_EVENTS])
    if result.chosen:
        for match, rank in zip(result.chosen.blend.matches, result.chosen.used, strict=True):
            column = _column(result.fitted[rank.name].rock) | {"weight": rank.weight}
            column["events"] = columns(result.fitted[rank.name].evidence.events[_EVENTS])
            wells.append(_matched(column, match, by_tops=result.method != "depth"))
    return wells


def _column(rock: Rock) -> dict[str, Any]:
    rows, down = rock.rows, np.diff(np.maximum.accumulate(rock.rows.stratigraphic_depth), prepend=-np.inf) > 0
    kept = np.flatnonzero(down)[::_STEP]
    seen: Counter[str] = Counter()
    units = []
    for unit in rows.well.column.units:
        place = {"top": unit.top, "base": min(unit.base, float(rows.stratigraphic_depth.max()))}
        units.append(vars(unit) | place | {"entry": seen[unit.name]})
        seen[unit.name] += 1
    return {
        "well": rows.well.name,
        "md": rows.md[kept],
        "depth": rows.stratigraphic_depth[kept],
        "gamma": rock["gamma"][kept],
        "sonic": rock["sonic"][kept],
        "lithology": _LITHOLOGIES[rock.lithology[kept]],
        "units": units,
    }


def _matched(column: dict[str, Any], match: Match, *, by_tops: bool) -> dict[str, Any]:
    ours, theirs = np.array([(tie.target, tie.offset) for tie in match.ties]).T
    for unit in column["units"]:
        ends = np.array([unit["top"], unit["base"]])
        unit["matched_top"], unit["matched_base"] = stretch(ends, theirs, ours) if by_tops else ends
    depth = stretch(column["depth"], theirs, ours) if by_tops else column["depth"]
    return column | {"matched": depth, "used": match.to_target(column["md"], by_tops=by_tops) >= 0}
