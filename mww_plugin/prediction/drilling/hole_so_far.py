"""A well as it stands with its bit at some depth: what was measured above it, and its tops as they came in."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from mww_plugin.block.block import Block
from mww_plugin.block.logs.run import LogRun
from mww_plugin.block.top_edits import in_order, with_tops_at
from mww_plugin.block.tops import Top
from mww_plugin.block.well import Well
from mww_plugin.calibration import constants
from mww_plugin.common.errors import InputError, errors_in
from mww_plugin.common.units import parse_depth
from mww_plugin.formats.job_files.actual_tops import read_actual_tops
from mww_plugin.prediction.seismic.trace import CHECKSHOT

TopsSource: TypeAlias = str | Path | pd.DataFrame | None

_RECORDS = ("tests", "mud", "casing", "cores", "events")
_ROUNDING = 0.01


@dataclass(frozen=True, eq=False)
class Amended:
    """A well that was changed, with what its reader must be told of that."""

    well: Well
    notes: tuple[str, ...] = ()


def bit_depth(drilled_to: float | str, well: Well) -> float:
    """In metres MD, from a number or from text with a unit. It must lie between the seabed or ground and TD."""
    bit = parse_depth(drilled_to) if isinstance(drilled_to, str) else float(drilled_to)
    if bit is None or not np.isfinite(bit):
        raise InputError(f"{str(drilled_to)[:40]!r} is not a depth for the bit. Write it as in 2900m or 9500ft.")
    mudline, td = well.path.md_at(well.datum.mudline), well.path.td
    if bit > td + _ROUNDING:
        raise InputError(
            f"The bit, at {bit:,.1f} m, is deeper than the TD of well {well.name}, {td:,.1f} m."
            " Check its unit, or deepen td_md_m in wells.csv."
        )
    if bit < mudline + 1:
        raise InputError(
            f"The bit, at {bit:,.0f} m, is not yet below the seabed or ground, at {mudline:,.0f} m MD."
            " Give its measured depth from the drill floor."
        )
    return min(bit, td)


def measured_above(block: Block, well: Well, bit: float) -> Amended:
    """With nothing that lies below the bit, nor a last row that may be half written."""
    whole = replace(well, **well.set_aside)
    fields: dict[str, Any] = {}
    notes = []
    for name in _RECORDS:
        records = getattr(whole, name)
        unfinished = records.row == block.unfinished.get(name)
        fields[name] = records[(records.md_m <= bit + _ROUNDING) & ~unfinished]
        if (unfinished & (records.md_m <= bit + _ROUNDING)).any():
            notes.append(_left_for_later(f"{name}.csv"))
    casing = fields["casing"]
    fields["casing"] = casing.assign(hole_md_m=casing.hole_md_m.clip(upper=bit))
    fields["events"] = fields["events"].assign(base_md_m=fields["events"].base_md_m.clip(upper=bit))
    sources = tuple(partial(_read_above, read, bit) for read in whole.log_sources)
    return Amended(replace(well, log_sources=sources, **fields), tuple(notes))


def measured_to(block: Block, name: str) -> float | None:
    """How deep a well's logs, tests and mud reach, at most to TD. None if it has none."""
    well = replace(block[name], **block[name].set_aside)
    runs = [read() for read in well.log_sources]
    depths = [depth for run in runs for each in (run, *run.further) for depth in _logged(each)]
    for table in ("tests", "mud"):
        records = getattr(well, table)
        depths += records.md_m[records.use & (records.row != block.unfinished.get(table))].tolist()
    return min(max(depths), well.path.td) if depths else None


def _logged(run: LogRun) -> list[float]:
    known = run.md[np.isfinite(run.md)]
    return [float(known.max())] if len(known) else []


def without_deeper_checkshots(well: Well, bit: float) -> Well:
    """Unlike surface seismic, they are measured in the hole."""
    deeper = (well.velocities.source == CHECKSHOT) & (well.velocities.md_m > bit)
    return replace(well, velocities=well.velocities[~deeper]) if deeper.any() else well


def with_actual_tops(well: Well, source: str | Path | pd.DataFrame, bit: float | None) -> Amended:
    """The deeper tops move with the last that came in, and lose the doubt that they shared with it."""
    actual = read_actual_tops(source, well, growing=bit is not None)
    notes = [_left_for_later(actual.name)] if actual.unfinished else []
    if ahead := [top.name for top in actual.tops if bit is not None and top.md > bit + _ROUNDING]:
        notes.append(f"{actual.name}: {', '.join(ahead)} cannot have come in yet, so the prognosis stands.")
    tops = in_order(well.picks)
    given = _matched(tops, [top for top in actual.tops if bit is None or top.md <= bit + _ROUNDING], actual.name)
    if not given:
        return Amended(well, tuple(notes))
    with errors_in(actual.name):
        moved = with_tops_at(well, tops, {index: (top.md, top.uncertainty) for index, top in given.items()})
    if bit is None:
        return Amended(moved, tuple(notes))
    last = max(given)
    picks = [_narrowed(top, index, given, tops[last].uncertainty or 0.0) for index, top in enumerate(moved.picks)]
    if overdue := [top.name for top in picks[last + 1 :] if picks[last].md < top.md <= bit]:
        notes.append(
            f"By the prognosis the bit has passed {', '.join(overdue)}, which {actual.name} does not list."
            " If that is still to come, the rock ahead lies deeper than shown."
        )
    return Amended(replace(moved, picks=tuple(picks)), tuple(notes))


def _matched(tops: list[Top], actual: list[Top], source: str) -> dict[int, Top]:
    given: dict[int, Top] = {}
    for top in in_order(actual):
        same = [index for index, each in enumerate(tops) if each.key and each.key == top.key]
        free = sorted(set(same) - given.keys(), key=lambda index: (tops[index].name != top.name, index))
        if free:
            given[free[0]] = top
        elif same:
            raise InputError(f"{source}, row {top.row}: {top.name} is already given. Remove one of its rows.")
        elif top.key:
            raise InputError(
                f"{source}, row {top.row}: the well's prognosis has no top called {top.name}."
                f" Add it to tops.csv, or use one of: {', '.join(each.name for each in tops)}."
            )
    return given


def _narrowed(top: Top, index: int, given: Mapping[int, Top], resolved: float) -> Top:
    if top.uncertainty is None:
        return top
    if index in given or any(each.md == top.md for each in given.values()):
        return replace(top, uncertainty=given[index].uncertainty or 0.0 if index in given else 0.0)
    left = top.uncertainty**2 - constants.SHARED_TOP_DOUBT * resolved**2
    return replace(top, uncertainty=max(max(left, 0.0) ** 0.5, constants.LEAST_TOP_DOUBT * top.uncertainty))


def _left_for_later(file: str) -> str:
    return f"The last line of {file} looks half written, so it is NOT used. If it is whole, add a line end after it."


def _read_above(read: Callable[[], LogRun], bit: float) -> LogRun:
    return read().above(bit + _ROUNDING)
