"""Velocity functions in time, by well or by location: stacking (RMS) velocities through Dix's equation."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from mww_plugin.block.well import Well
from mww_plugin.common.errors import InputError
from mww_plugin.formats.coordinates import move
from mww_plugin.formats.maps.map_table import X, Y, facts_of, has_position, heading_like, numbers_of
from mww_plugin.importing.found import Finished, Item, Later, Note, Skipped
from mww_plugin.importing.sheets import travel_times as times
from mww_plugin.importing.source import POSSIBLE, Source
from mww_plugin.importing.sources import checkshots
from mww_plugin.physics.arrays import Array
from mww_plugin.physics.seismic_velocity import (
    FASTEST,
    SLOWEST,
    WATER_VELOCITY,
    VelocityLayers,
    between_locations,
    dix_layers,
    interval_layers,
)

FORMAT = "stacking velocities"

_NEIGHBOURS = 4
_REACH = 2000.0  # the farthest that a well may be from a location
_STEP = 10.0
_MOST_NAMED = 20


@dataclass(frozen=True, eq=False)
class _Function:
    """Picks of two-way time in seconds and velocity in m/s."""

    name: str
    time: Array
    velocity: Array
    rms: bool

    def layers(self, datum: float, well: Well) -> tuple[VelocityLayers, list[Skipped]]:
        picks = pd.Series(self.velocity, self.time.round(5)).dropna().groupby(level=0).mean()
        water = max((well.datum.water_depth or 0.0) + datum, 0.0) if well.datum.offshore else 0.0
        seabed = 2 * water / WATER_VELOCITY
        picks = picks[picks.index > seabed + 0.001]
        if not len(picks):
            return VelocityLayers(np.zeros(1), np.zeros(1)), [
                Skipped(self.name, "it has no pick below the seabed or datum.")
            ]
        time, velocity = picks.index.to_numpy(), picks.to_numpy()
        if water and self.rms:  # the water is a layer of its own, whether or not it was picked
            time, velocity = np.append(seabed, time), np.append(WATER_VELOCITY, velocity)
        layers, impossible = dix_layers(time, velocity) if self.rms else (interval_layers(time, velocity), [])
        layers = VelocityLayers(layers.depth - datum, layers.time)
        skipped = []
        for top, base in impossible:
            upper, lower = np.interp([top, base], time, velocity)
            change = "an inversion" if lower < upper else "a jump"
            cause = f"{change} from {upper:,.0f} to {lower:,.0f} m/s that Dix's equation cannot take."
            what = f"{self.name}, the picks at {top * 1000:,.0f} and {base * 1000:,.0f} ms"
            skipped.append(Skipped(what, f"{cause} The interval around them is averaged. Pick them again."))
        return (layers.below_sea(well.datum.water_depth or 0.0) if well.datum.offshore else layers), skipped


def _fits(headings: list[str]) -> bool:
    """RMS velocities against depth fit too, so that they are refused with their cause."""
    time, depth, rms = (heading_like(headings, each) for each in (times.TIME, times.DEPTH, times.RMS))
    kinds = [each for each in headings if re.fullmatch(times.VELOCITY, each)]
    return bool((time and (rms or (kinds and not depth))) or (depth and rms and kinds == [rms]))


def recognise(source: Source) -> float:
    """By velocities against time, in a table that is no checkshot."""
    return bool(source.headings(_fits) and checkshots.recognise(source) <= POSSIBLE)


def read(source: Source) -> Iterator[Item]:
    """The functions wait for the wells along which they are sampled."""
    table = times.open_table(source, _fits)
    headings = table.headings
    clock, speed = heading_like(headings, times.TIME), heading_like(headings, times.RMS)
    speed = speed or heading_like(headings, times.VELOCITY)
    if not clock or not speed:
        raise InputError(f"{speed or 'it'} is no interval velocity, and Dix's equation needs its time. Add twt_ms.")
    stated = "rms" if re.fullmatch(times.RMS, speed) else "interval" if re.fullmatch(times.INTERVAL, speed) else ""
    problem = f"{speed} is against time, not depth, and could be rms (stacking) or interval velocity"
    kind = source.need("velocity", stated, problem=problem, example="rms").lower()
    if kind not in ("rms", "interval"):
        raise InputError(f"{kind[:20]!r} is no kind of velocity. Choose rms or interval.")
    time, velocity = numbers_of(table, clock, speed).T
    time = times.two_way_seconds(source, table, clock, time, usual="two-way")
    velocity = velocity * times.velocity_factor(source, times.unit_of(table, speed, "k?(?:m|ft)_?s(?:ec)?"))
    # Even the slowest rock is above this in feet per second.
    slowest = np.min(velocity[velocity > 0], initial=np.inf)
    if not SLOWEST <= slowest <= 4500 or np.nanmedian(velocity) > FASTEST:
        raise InputError(f"its velocities start at {slowest:,.0f} m/s. Check {source.option('velocity-unit', 'm/s')}.")
    by_place = has_position(headings) and not heading_like(headings, times.WELL)
    x, y, well = (heading_like(headings, each) for each in (X, Y, times.WELL))
    meanings = {clock: "travel time", speed: f"{kind} velocity"}
    yield from times.found_columns(table, meanings | {x: "x", y: "y"} if by_place else meanings)
    if by_place:
        # A location's position may stand on its first row alone.
        places = pd.DataFrame(numbers_of(table, x, y)).ffill().groupby([0, 1]).indices
        functions = [
            _Function(f"location {east:.10g}, {north:.10g}", time[rows], velocity[rows], kind == "rms")
            for (east, north), rows in places.items()
        ]
        xy, crs = np.array(list(places)).reshape(-1, 2), source.crs(facts_of(source.path, table).crs)
        yield Later(partial(_by_place, source, functions, xy, crs))
    elif not well and heading_like(headings, r"cdp|cmp|sp|shot_?point|i(n_?)?line|x_?line"):
        raise InputError("its locations are numbers of a seismic survey. Add their map positions as x and y.")
    else:
        wells = (yield from times.rows_by_well(source, table)).items()
        functions = [_Function(name, time[rows], velocity[rows], kind == "rms") for name, rows in wells]
        yield Later(partial(_by_well, source, functions))


def _by_well(source: Source, functions: Sequence[_Function], finished: Finished) -> Iterator[Item]:
    for function in functions:
        if (well := finished.find(function.name)) is None:
            yield Skipped(f"well {function.name}", "it is not in the block. Import its head, or name it with --well.")
            continue
        layers, skipped = function.layers(times.seismic_datum(source, well), well)
        yield from skipped
        rows = times.blocky(layers)
        yield from times.velocity_rows(function.name, "stacking", layers.at(rows), tvdss_m=rows)


def _by_place(source: Source, functions: list[_Function], xy: Array, crs: str, finished: Finished) -> Iterator[Item]:
    from scipy.spatial import KDTree

    if not finished.block.wells or not functions:
        raise InputError("it needs positions, and wells to be sampled along. Import the wells' heads first.")
    tree, named = KDTree(move(xy, crs, finished.block.crs)), {}
    for well in finished.block.wells:
        md, points, subsea = times.along_hole(well, _STEP)
        distance, near = tree.query(points, k=list(range(1, min(_NEIGHBOURS, len(xy)) + 1)))
        if distance.min() > _REACH:
            cause = f"the nearest location is {distance.min() / 1000:,.1f} km away, over the limit of 2. Check the CRS."
            yield Skipped(f"well {well.name}", cause)
            continue
        values = np.full(near.shape, np.nan)
        for place in np.unique(near[distance <= _REACH]):
            layers, named[place] = functions[place].layers(times.seismic_datum(source, well), well)
            values = np.where((near == place) & (distance <= _REACH), layers.at(subsea)[:, None], values)
        velocity = between_locations(tree.data[near] - points[:, None], values)
        yield from times.velocity_rows(well.name, "stacking", velocity, md_m=md, tvdss_m=subsea)
    impossible = [each for skipped in named.values() for each in skipped]
    yield from impossible[:_MOST_NAMED]
    if len(impossible) > _MOST_NAMED:
        yield Note(f"Dix's equation could not take {len(impossible) - _MOST_NAMED:,} more pairs of picks.")
