"""A well with a top moved, added, renamed or removed, or with pasted picks. Nothing here writes to the block."""

import math
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from mww_plugin.block.block import Block
from mww_plugin.block.names import unit_key
from mww_plugin.block.top_edits import (
    LARGEST_UNCERTAINTY,
    THINNEST_UNIT,
    deepest_top,
    in_order,
    with_picks,
    with_top,
    with_top_at,
    with_tops_at,
    without_top,
)
from mww_plugin.block.tops import Top, level_of
from mww_plugin.block.well import Well
from mww_plugin.calibration import constants
from mww_plugin.common.errors import InputError, errors_in
from mww_plugin.common.units import to_metric
from mww_plugin.formats.folder.block_source import BlockSource, as_block
from mww_plugin.formats.job_files.pasted_picks import SOURCE, PastedPick, read_picks
from mww_plugin.formats.tables.well_tables import why_no_top
from mww_plugin.workflows.tops.prognose import horizons_of, prognose

_LONGEST_NAME = 100
_ROUNDING = 1.0  # a pick of the seabed or ground may be this far above it


@dataclass(frozen=True)
class PastedTops:
    """`used` names the tops that were set, `added` those new to the well, and `unknown` the names left out."""

    well: Well
    used: tuple[str, ...]
    added: tuple[str, ...]
    unknown: tuple[str, ...]


def move_top(
    well: Well,
    top: str | int,
    depth: float,
    *,
    reference: str = "md",
    unit: str = "m",
    uncertainty: float | None = None,
) -> Well:
    """`top` is a name, which means its first entry, or an index into `well.picks`. `reference` is md or tvdss.

    Tops and bases at the same depth move with it. It stops half a metre short of its neighbours, as a drag should.
    """
    metres = _unit_size(reference, unit)
    found = _found(well, top)
    spread = None if uncertainty is None else uncertainty * metres
    if not math.isfinite(depth) or not 0 <= (spread or 0) <= LARGEST_UNCERTAINTY:
        raise InputError(f"Well {well.name}: give {found.name} a depth, and an uncertainty from 0 to 1,000 m.")
    return with_top_at(well, found, _measured(well, depth * metres, reference), spread)


def add_top(
    block: BlockSource, well: Well, name: str, depth: float, *, reference: str = "md", unit: str = "m", level: str = ""
) -> Well:
    """With a new top, and no other moved. `level` is a word such as group or member.

    Without one, a unit that the block knows keeps its level, and the name of any other tells it, as in tops.csv.
    """
    name, md = _checked_name(name), _measured(well, depth * _unit_size(reference, unit), reference)
    surface = well.path.md_at(well.datum.mudline)
    if not surface - _ROUNDING <= md <= deepest_top(well.path.td):
        raise InputError(f"{name} would lie above the seabed or ground, or far below TD. Check its depth and unit.")
    known = Counter(top.level for each in as_block(block) for top in each.picks if top.name == name)
    known = known or Counter(
        top.level for each in as_block(block) for top in each.picks if top.key and top.key == unit_key(name)
    )
    top = Top(name, max(md, surface), level=known.most_common()[0][0] if known and not level else level_of(level, name))
    for other in well.picks:
        if other.level == top.level and abs(other.md - top.md) < THINNEST_UNIT:
            raise InputError(f"Well {well.name} already has {other.name} there. Rename that, or choose another depth.")
    return with_top(well, top)


def rename_top(well: Well, top: str | int, name: str) -> Well:
    """In this well only. `top` is a name, which means its first entry, or an index into `well.picks`."""
    found, name = _found(well, top), _checked_name(name)
    return with_picks(well, [replace(each, name=name) if each is found else each for each in well.picks])


def remove_top(well: Well, top: str | int) -> Well:
    """The unit above takes over its rock. `top` is a name, or an index into `well.picks`."""
    return without_top(well, _found(well, top))


def paste_tops(block: BlockSource, well: Well, text: str, *, reference: str, unit: str = "m") -> PastedTops:
    """Set tops from lines of name, depth and optional uncertainty. `reference` is md or tvdss.

    The other tops move with their pasted neighbours, and gain from their certainty. A top that only the block's other
    wells have is added.
    """
    block = as_block(block)
    picks = read_picks(text, well.name, reference.lower(), _unit_size(reference, unit))
    tops = in_order(well.picks or prognose(block, well).picks)
    added = _add_from_block(block, well, tops, {unit_key(pick.name) for pick in picks})
    given: dict[int, tuple[float, float | None]] = {}
    unknown = []
    for pick in sorted(picks, key=lambda pick: pick.depth):
        same = [index for index, top in enumerate(tops) if top.key and top.key == unit_key(pick.name)]
        free = sorted(set(same) - given.keys(), key=lambda index: (tops[index].name != pick.name, index))
        if free:
            given[free[0]] = (_checked_depth(well, pick, reference), pick.uncertainty)
        elif same:
            raise InputError(f"{SOURCE}, line {pick.line}: {pick.name} is already given. Remove one of its lines.")
        else:
            unknown.append(pick.name)
    if not given:
        names = ", ".join(top.name for top in tops)
        raise InputError(f"{SOURCE} names no top of well {well.name} or its block. Use names such as: {names}.")
    with errors_in(SOURCE):
        edited = with_tops_at(well, tops, given)
    edited = _tightened(edited, tops, sorted(given))
    return PastedTops(edited, tuple(tops[index].name for index in sorted(given)), tuple(added), tuple(unknown))


def _tightened(well: Well, before: list[Top], given: list[int]) -> Well:
    """Each other top gets the error that is left after it has moved with the pasted ones, if that is less.

    It moved by sum(w_i e_i), so its variance is var(e - sum(w_i e_i)) + sum(w_i^2 s_i^2). The e are the earlier errors,
    which correlate as exp(-distance / TOP_ERROR_LENGTH), and s are the pasted picks' own uncertainties.
    """
    depth = well.path.tvd_at(np.array([top.md for top in before]))
    earlier, now = (np.array([top.uncertainty or 0.0 for top in tops]) for tops in (before, well.picks))
    covariance = np.outer(earlier, earlier) * np.exp(-np.abs(depth[:, None] - depth) / constants.TOP_ERROR_LENGTH)
    ties, weights = np.append(well.datum.mudline, np.maximum.accumulate(depth[given])), np.zeros_like(covariance)
    for index, one in zip(given, np.eye(len(ties))[1:], strict=True):
        weights[:, index] = np.interp(depth, ties, one)
    left = np.eye(len(depth)) - weights
    spreads = np.sqrt(np.einsum("ij,jk,ik->i", left, covariance, left).clip(0) + weights**2 @ now**2)
    pasted = {before[index].md for index in given}
    picks = [
        replace(top, uncertainty=min(round(float(spread), 1), top.uncertainty))
        if top.uncertainty and old.md not in pasted
        else top
        for top, old, spread in zip(well.picks, before, spreads, strict=True)
    ]
    return with_picks(well, picks)


def _found(well: Well, top: str | int) -> Top:
    if isinstance(top, str):
        found = [each for each in in_order(well.picks) if each.name == top]
        found += [each for each in in_order(well.picks) if each.key and each.key == unit_key(top)]
    else:
        found = [well.picks[top]] if 0 <= top < len(well.picks) else []
    if not found:
        names = ", ".join(each.name for each in in_order(well.picks))
        raise InputError(f"Well {well.name} has no top {top!r}. Choose one of: {names}.")
    return found[0]


def _checked_name(name: str) -> str:
    name = name.strip()
    if not (len(name) <= _LONGEST_NAME and name.isprintable() and any(map(str.isalnum, name))):
        raise InputError(
            f"Give the top a name on one line, with a letter or a digit and at most {_LONGEST_NAME} characters."
        )
    if cause := why_no_top(name):
        raise InputError(f"{name}: {cause} Choose another name.")
    return name


def _add_from_block(block: Block, well: Well, tops: list[Top], keys: set[str]) -> list[str]:
    """Puts each missing unit into `tops` at its place in the block's order, midway between its neighbours for now."""
    horizons, added = horizons_of(block, without=well.name), []
    for number, horizon in enumerate(horizons):
        if horizon.key in keys - {top.key for top in tops}:
            later = {each.key for each in horizons[number:]}
            index = next((index for index, top in enumerate(tops) if top.key in later), len(tops))
            upper = tops[index - 1].md if index else well.path.md_at(well.datum.mudline)
            lower = tops[index].md if index < len(tops) else upper + 100
            tops.insert(index, Top(horizon.name, (upper + lower) / 2, level=horizon.level))
            added.append(horizon.name)
    return added


def _checked_depth(well: Well, pick: PastedPick, reference: str) -> float:
    md, surface = _measured(well, pick.depth, reference), well.path.md_at(well.datum.mudline)
    if md < surface - _ROUNDING:
        problem = "lies above the seabed or ground. Depths count downwards; check the sign, the unit and MD or TVDSS."
    elif md > deepest_top(well.path.td):
        problem = f"at {md:,.0f} m is far below the TD of well {well.name}. Check the unit."
    elif not 0 <= (pick.uncertainty or 0) <= LARGEST_UNCERTAINTY:
        problem = "needs an uncertainty from 0 to 1,000 m. Correct it."
    else:
        return max(md, surface)
    raise InputError(f"{SOURCE}, line {pick.line}: {pick.name} {problem}")


def _measured(well: Well, depth: float, reference: str) -> float:
    return depth if reference.lower() == "md" else well.path.md_at(depth + well.datum.kb)


def _unit_size(reference: str, unit: str) -> float:
    if reference.lower() not in ("md", "tvdss"):
        raise InputError(f"Depths cannot be given as {reference!r}. Choose md or tvdss.")
    size = to_metric("length", unit)
    if size is None:
        raise InputError(f"{unit!r} is not a unit of depth. Choose m or ft.")
    return size
