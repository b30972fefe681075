"""Checkshots and time-depth tables, as interval velocities."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from mww_plugin.block.path import LONGEST_WELL
from mww_plugin.block.well import Well
from mww_plugin.common.errors import InputError
from mww_plugin.formats.maps.facts import stated_facts
from mww_plugin.formats.maps.map_table import has_position, heading_like, numbers_of
from mww_plugin.formats.tables.table import Table
from mww_plugin.importing.found import Finished, Item, Later, Note, Skipped
from mww_plugin.importing.sheets import travel_times as times
from mww_plugin.importing.source import POSSIBLE, Source
from mww_plugin.physics.arrays import Array
from mww_plugin.physics.seismic_velocity import FASTEST, SLOWEST, VelocityLayers, checkshot_layers

FORMAT = "checkshots"
IN_PARTS = True

# What a depth counts from, best first.
_REFERENCES = {
    "tvdss": r"(tvd_?(ss|msl)|sstvd|z|elevation)(_\w+)?|(tvd|depth)(_(m|ft))?_(below_)?(ss|msl|tvdss|subsea)(_\w+)?",
    "srd": r"(tvd|depth)(_(m|ft))?_?(below_)?srd(_\w+)?",
    "md": r"(md|measured_depth|depth_md)(_\w+)?",
    "tvd": r"tvd_?(r?kb|rt|df)?(_(m|ft))?(_(r?kb|rt|df))?",
}
_OF_OTHER_TABLES = r"top|surface|horizon|formation|pick|marker|(top|pick|surface)_name|(inc|azi)\w*"
_SAME_DEPTH = 15.0
_SLOWEST_MEAN, _FASTEST_MEAN, _FASTEST_SHALLOW = 1400.0, 6500.0, 3200.0


@dataclass(frozen=True, eq=False)
class _Checkshots:
    well: str
    reference: str
    depth: Array
    time: Array
    md: Array | None


def _fits(headings: list[str]) -> bool:
    return bool(heading_like(headings, times.TIME) and heading_like(headings, times.DEPTH))


def recognise(source: Source) -> float:
    """By a column of time beside one of depth, in a table that is not one of tops or a horizon."""
    headings = source.headings(_fits)
    if not headings or heading_like(headings, _OF_OTHER_TABLES):
        return False
    if has_position(headings) and not heading_like(headings, f"{times.WELL}|{_REFERENCES['md']}"):
        return False  # a horizon, in depth and in time
    named = re.search(r"(?i)check.?shot|time.?depth|vsp", source.path.name + source.plain_text)
    # A checkshot report often lists an RMS velocity too.
    if heading_like(headings, times.RMS) and not (named or heading_like(headings, _REFERENCES["md"])):
        return False
    return True if named or heading_like(headings, f"{times.TWO_WAY}|{times.ONE_WAY}") else POSSIBLE


def read(source: Source) -> Iterator[Item]:
    """The levels wait for their well's path, which makes their depths vertical."""
    table = times.open_table(source, _fits)
    clocks = [each for each in table.headings if re.fullmatch(times.TIME, each)]
    depths = [each for each in table.headings if re.fullmatch(times.DEPTH, each)]
    columns = dict(zip([*clocks, *depths], numbers_of(table, *clocks, *depths).T, strict=True))
    filled = [each for each in columns if np.isfinite(columns[each]).sum() > 1]
    clock = heading_like(filled, f"{times.TWO_WAY}|{times.ONE_WAY}") or heading_like(filled, times.TIME)
    if not clock or not heading_like(filled, times.DEPTH):
        raise InputError("it needs at least two levels with both a depth and a time. Fill them in.")
    reference, heading = _depth_column(source, [each for each in filled if each in depths])
    time = times.two_way_seconds(source, table, clock, columns[clock])
    depth = times.downwards(columns[heading]) * _depth_factor(source, table, heading)
    measured = heading_like(filled, _REFERENCES["md"]) if reference == "tvdss" else ""
    md = columns[measured] * _depth_factor(source, table, measured, heading) if measured else None
    yield from times.found_columns(table, {clock: "travel time", heading: reference, measured: "md"})
    places = yield from times.rows_by_well(source, table)
    wells = [
        _Checkshots(well, reference, depth[rows], time[rows], None if md is None else md[rows])
        for well, rows in places.items()
    ]
    yield Later(partial(_convert, source, wells))


def _depth_column(source: Source, headings: list[str]) -> tuple[str, str]:
    stated = next(
        ((kind, found) for kind, each in _REFERENCES.items() if (found := heading_like(headings, each))), None
    )
    kind, heading = stated or ("", headings[0])
    problem = f"{heading} could be md, tvd from the drill floor, tvdss, or from the seismic datum (srd)"
    kind = source.need("depth", kind, problem=problem, example="tvdss").lower()
    if kind not in _REFERENCES:
        raise InputError(f"{kind[:20]!r} is no kind of depth. Choose one of {', '.join(_REFERENCES)}.")
    return kind, heading_like(headings, _REFERENCES[kind]) or heading


def _depth_factor(source: Source, table: Table, *headings: str) -> float:
    units = (times.unit_of(table, heading, "m|ft") for heading in headings)
    in_header = stated_facts(source.path, "\n".join(table.preamble)).unit
    unit = next(filter(None, units), "" if not in_header else "m" if in_header == 1 else "ft")
    return source.depth_factor(re.sub(r"(?i)[\s_]*(msl|srd|ss|tvd\w*)$", "", unit))


def _convert(source: Source, wells: list[_Checkshots], finished: Finished) -> Iterator[Item]:
    for levels in wells:
        try:
            yield from _well_rows(source, levels, finished.find(levels.well))
        except InputError as error:
            if len(wells) == 1:
                raise
            yield Skipped(f"well {levels.well}", str(error))


def _well_rows(source: Source, levels: _Checkshots, well: Well | None) -> Iterator[Item]:
    subsea = _below_sea_level(source, levels, well)
    # Where a hole runs level, its times tell of the way from the source and not of the rock between the levels.
    times_at = pd.Series(levels.time, subsea.round(1)).dropna().groupby(level=0).median()
    times_at = times_at[np.abs(times_at.index) < LONGEST_WELL]
    if len(times_at) < 2:
        raise InputError("it needs at least two levels at different depths. Add them.")
    layers, mispicked = checkshot_layers(times_at.index.to_numpy(), times_at.to_numpy())
    _require_rock(source, layers)
    if well and well.datum.offshore:
        layers = layers.below_sea(well.datum.water_depth or 0.0)
        if layers.at(np.array([(well.datum.water_depth or 0.0) + 500]))[0] > _FASTEST_SHALLOW:
            yield Note(f"{levels.well} is very fast 500 m below the seabed. Check that its times are not one-way.")
    if len(mispicked):
        at = ", ".join(f"{each:,.0f}" for each in mispicked[:10])
        yield Skipped(f"well {levels.well}, at {at} m TVDSS", "the time there is out of line with its neighbours'.")
    for place in np.flatnonzero((layers.velocity < SLOWEST) | (layers.velocity > FASTEST))[:10]:
        what = f"well {levels.well}, {layers.depth[place]:,.0f} to {layers.depth[place + 1]:,.0f} m TVDSS"
        yield Skipped(what, "the times there give a velocity that no rock has. Check them.")
    rows = times.blocky(layers)
    velocity = layers.at(rows)
    if well and levels.md is not None and (both := np.isfinite(levels.md + subsea)).any():
        along = pd.Series(levels.md[both], subsea[both]).groupby(level=0).min()
        apart = np.median(np.abs(well.path.tvd_at(along.to_numpy()) - well.datum.kb - along.index))
        if apart > _SAME_DEPTH:
            # As in tops.csv, measured depth wins, for exports often name the wrong vertical datum.
            yield Note(
                f"{levels.well}'s TVDSS is {apart:,.0f} m off its path, so MD places its levels. Check the datum."
            )
            md = np.interp(rows, along.index, along)
            subsea = well.path.tvd_at(md) - well.datum.kb
            yield from times.velocity_rows(levels.well, "checkshot", velocity, md_m=md, tvdss_m=subsea)
            return
    yield from times.velocity_rows(levels.well, "checkshot", velocity, tvdss_m=rows)


def _below_sea_level(source: Source, levels: _Checkshots, well: Well | None) -> Array:
    if levels.reference == "tvdss":
        return levels.depth
    if levels.reference == "srd":
        return levels.depth - times.seismic_datum(source, well)
    if well is None:
        raise InputError(f"its depths count from the drill floor of {levels.well}. Import that well's head and path.")
    return (well.path.tvd_at(levels.depth) if levels.reference == "md" else levels.depth) - well.datum.kb


def _require_rock(source: Source, layers: VelocityLayers) -> None:
    mean = 2 * np.ptp(layers.depth) / (layers.time[-1] - layers.time[0] or 1e-9)
    if mean < 0:
        raise InputError("its times fall with depth. Check the columns, and the sign of the depths.")
    if not _SLOWEST_MEAN < mean < _FASTEST_MEAN:
        option = source.option("time", "two-way" if mean < _SLOWEST_MEAN else "one-way")
        raise InputError(f"it gives a mean velocity of {mean:,.0f} m/s. Check the depths' unit, or give {option}.")
