"""What the readers of checkshots, stacking velocities and cubes share: their tables, units, datum and rows."""

import re
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator
from itertools import pairwise

import numpy as np

from mww_plugin.block.path import LONGEST_WELL
from mww_plugin.block.well import Well
from mww_plugin.common.errors import InputError
from mww_plugin.common.units import parse_quantity, to_metric
from mww_plugin.formats.maps.map_table import declared_headings, heading_like, read_map_table
from mww_plugin.formats.tables.table import Table, as_heading
from mww_plugin.importing.found import FoundColumn, FoundRows, Item, Skipped
from mww_plugin.importing.sheets.sheet import Sheet
from mww_plugin.importing.source import Source
from mww_plugin.physics.arrays import Array
from mww_plugin.physics.seismic_velocity import FASTEST, SLOWEST, VelocityLayers

TWO_WAY = r"(vertical_|corrected_)?(twt+|two_?way(_travel)?(_?time)?)(_\w+)?"
ONE_WAY = r"(vertical_|corrected_)?(owt+|one_?way(_travel)?(_?time)?)(_\w+)?"
TIME = rf"{TWO_WAY}|{ONE_WAY}|(travel_?)?time(_(ms|msec|s|sec|twt\w*|owt\w*))?|t0?(_(ms|s))?"
RMS = r"(v_?|vel(ocity)?_)?(rms|nmo|stack(ing)?|stk)(_?vel(ocity)?)?(_\w+)?"
INTERVAL = r"(v_?int|int(erval)?_?vel(ocity)?)(_\w+)?"
VELOCITY = rf"{RMS}|{INTERVAL}|(v|vel|velocity)(_k?(m|ft)_?s(ec)?)?"
DEPTH = r"(md|measured_depth|tvd|tvd_?(ss|msl|srd|kb|rkb|rt|df)|sstvd|depth|z|elevation)(_\w+)?"
WELL = r"well(_?bore)?(_?(name|id|identifier))?|uwi"
WIDEST_ROWS = 25.0
_INSIDE = 0.5  # a layer's first and last rows lie this far inside it, so that its velocity holds up to its edges
_SECONDS = 20.0  # no record is as long


def open_table(source: Source, fits: Callable[[list[str]], bool]) -> Table:
    """Its headings are as the user's --column and --unit would have them."""
    if declared_headings(source.plain_text.splitlines())[1]:
        table = read_map_table(source.path.name, source.table_bytes())
    else:
        table = Table(
            source.path.name,
            source.part or source.table_bytes(),
            anchor=lambda cells: fits(source.as_meant(cells)),
            spaces=True,
        )
    for place, (raw, meant) in enumerate(zip(table.raw_headings, source.as_meant(table.raw_headings), strict=True)):
        table.units[place] = source.unit(raw, table.units[place])
        if meant != as_heading(raw):
            table.headings[place] = meant
    if not len(table):
        raise InputError("it has no rows below its header. Export it again.")
    return table


def unit_of(table: Table, heading: str, pattern: str) -> str:
    """From the brackets or the row of units, or the end of the heading."""
    ending = re.search(rf"_({pattern})(_(msl|srd|ss|r?kb|rt))?$", heading)
    return table.units[table.headings.index(heading)] or (ending[1] if ending else "")


def two_way_seconds(source: Source, table: Table, heading: str, times: Array, *, usual: str = "") -> Array:
    """Times that are all negative are Petrel's. With no unit their size shows it, for ms and s are far apart."""
    stated = "two-way" if re.search("twt|two", heading) else "one-way" if re.search("owt|one", heading) else ""
    problem = f"{heading} could be one-way or two-way time"
    way = source.fact("time", stated) or usual or source.need("time", problem=problem, example="two-way")
    if way not in ("one-way", "two-way"):
        raise InputError(f"{way[:20]!r} is no kind of time. Give {source.option('time', 'two-way')}, or one-way.")
    unit = as_heading(unit_of(table, heading, "ms|msec|s|sec"))
    largest = np.abs(times[np.isfinite(times)]).max(initial=0.0)
    in_seconds = unit in ("s", "sec", "secs", "seconds")
    if largest > 1000 * _SECONDS:
        raise InputError(f"{heading} reaches {largest:,.6g}, which is longer than any record. Correct it.")
    if unit and in_seconds != (largest < _SECONDS):
        raise InputError(f"{heading} is said to be in {unit}, but reaches {largest:,.6g}. Correct its unit.")
    return downwards(times) * (1.0 if largest < _SECONDS else 0.001) * (2 if way == "one-way" else 1)


def downwards(values: Array) -> Array:
    """Positive down, whichever sign they mostly have."""
    return -values if np.nansum(values) < 0 else values


def velocity_factor(source: Source, stated: str) -> float:
    """What brings its velocities to m/s."""
    unit = source.need("velocity-unit", stated, problem="it does not state its velocities' unit", example="m/s")
    if factor := to_metric("velocity", unit):
        return factor
    raise InputError(f"{unit[:20]!r} is not a unit of velocity. Give {source.option('velocity-unit', 'm/s')}, or ft/s.")


def seismic_datum(source: Source, well: Well | None) -> float:
    """Its height above sea level. Offshore it is the sea by convention, and on land it can be anywhere."""
    if not source.fact("datum") and well is not None and well.datum.offshore:
        return 0.0
    problem = "it does not state the height of its seismic datum above sea level"
    text = source.need("datum", problem=problem, example="0m")
    height = parse_quantity(text.removeprefix("-"), "length")
    if height is None:
        raise InputError(f"{text[:20]!r} is not a height. Give {source.option('datum', '250m')}.")
    return -height if text.startswith("-") else height


def rows_by_well(source: Source, table: Table) -> Generator[Item, None, dict[str, list[int]]]:
    """Returns the places of each well's rows, by the rules for any table."""
    places, wells = {row.number: at for at, row in enumerate(table)}, defaultdict(list)
    yield from Sheet(source, table).each(lambda well, row: wells[well].append(places[row.number]) if row.used else None)
    return wells


def found_columns(table: Table, meanings: dict[str, str]) -> Iterator[FoundColumn]:
    """Every column, with the meaning of its heading if it is used."""
    meanings = {heading_like(table.headings, WELL): "well", **meanings}
    return (
        FoundColumn(each.typed, meanings.get(each.heading, ""), each.unit, "".join(each.sample[:1]))
        for each in table.columns()
    )


def blocky(layers: VelocityLayers) -> Array:
    """Depths that draw the layers as blocks when joined by straight lines."""
    depth = np.clip(layers.depth, -LONGEST_WELL, LONGEST_WELL)
    insides = [(top + _INSIDE, base - _INSIDE) for top, base in pairwise(depth) if base - top > 4 * _INSIDE]
    rows = [np.linspace(top, base, int(np.ceil((base - top) / (WIDEST_ROWS - 0.1))) + 1) for top, base in insides]
    return np.concatenate([np.zeros(0), *rows])


def velocity_rows(well: str, source: str, velocity: Array, **depths: Array) -> Iterator[FoundRows | Skipped]:
    """`depths` are md_m, tvdss_m or both. Velocities that no rock has are left out."""
    kept = np.flatnonzero((velocity >= SLOWEST) & (velocity <= FASTEST))
    rows = [
        {
            **{name: round(float(each[at]), 2) for name, each in depths.items()},
            "velocity_m_s": round(float(velocity[at]), 1),
        }
        for at in kept.tolist()
    ]
    if rows:
        yield FoundRows("velocities", well, [{**row, "source": source} for row in rows])
    else:
        yield Skipped(f"well {well}", "the file has no velocity between its seabed or ground and its TD.")


def along_hole(well: Well, step: float) -> tuple[Array, Array, Array]:
    """Measured depths from below the seabed or ground to TD, with their positions and depths below sea level."""
    path, start = well.path, well.path.md_at(well.datum.mudline)
    md = np.append(np.arange((start // step + 1) * step, path.td - _INSIDE, step), path.td)
    xy = np.column_stack([np.interp(md, path.md, each) for each in (path.x, path.y)])
    return md, xy, path.tvd_at(md) - well.datum.kb
