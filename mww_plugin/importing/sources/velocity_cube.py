"""A SEG-Y cube of interval velocity in depth, sampled along each well."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import shapely

from mww_plugin.block.well import Well
from mww_plugin.common.errors import InputError
from mww_plugin.formats.maps import segy
from mww_plugin.formats.maps.facts import crs_beside, crs_in
from mww_plugin.importing.found import Finished, Item, Later, Note, Skipped
from mww_plugin.importing.sheets import travel_times as times
from mww_plugin.importing.source import Source
from mww_plugin.physics.arrays import Array
from mww_plugin.physics.seismic_velocity import FASTEST, SLOWEST, between_locations

FORMAT = "SEG-Y velocity cube"

_STEP = 10.0
_WELLS_AT_ONCE = 400
_INTERVAL, _MEASUREMENT_SYSTEM = 3217, 3255
_DELAY, _TRACE_INTERVAL, _VALUE_UNIT, _DELAY_SCALAR = 109, 117, 203, 215
_METRES_PER_SECOND = 6
_USUAL_TIME_STEPS = (1000, 2000, 4000, 8000)
_WHOLE_UNITS = 250  # a step is in thousandths, but some programs write a smaller number of whole metres or feet
# Petrel writes "Time min". A depth migration may well be delivered in time, and any header may give the time of day.
_DOMAIN = r"\b(TIME|DEPTH|TWT)( MIN:|\W{1,3}DOMAIN\b)|\bDOMAIN\W+(IS )?(TIME|DEPTH|TWT)\b"
_ASIDES = r"\b(TIME|DEPTH) MIGRAT|\b(DATE|RECORDING|DELAY|EXPORT)\W+(AND )?TIME\b|\bTIME\W+\d+:\d\d|\bWATER DEPTH"
_IN_DEPTH = r"\b(DEPTH|TVDSS)\b"
_IN_TIME = r"\b(TWT|TWO.WAY|TIME)\b|\d ?(MS|MSEC)\b|\((MS|MSEC)\)"
_NOT_INTERVAL = r"\b(V?RMS|V?NMO|STACKING VEL\w*|AVERAGE VEL\w*|VAVG)\b"
_IS_INTERVAL = r"\b(INT(ERVAL)?\.? VEL\w*|VINT|INSTANTANEOUS|(TYPE|KIND)\W+INTERVAL)\b"
_LENGTH = r"(M|FT|FEET|MET(?:ER|RE)S?)\b(?!\s*(?:/|PER\b))"
_VELOCITY_UNITS = {"km/s": r"\bKM/S", "m/s": r"\b(M|MET(ER|RE)S?) ?(/|PER) ?S", "ft/s": r"\b(FT|FEET) ?(/|PER) ?S"}


@dataclass(frozen=True)
class _Layout:
    """`first` and `step` are the samples' depths in metres below the seismic datum, and `factor` gives m/s."""

    positions: segy.Positions
    first: float
    step: float
    factor: float


def recognise(source: Source) -> float:
    """By its suffix, or by its text header and sample format."""
    signed = len(source.start) > segy.HEADERS and segy.byte_order(source.start)
    if source.suffix in (".sgy", ".segy", ".seg"):
        return True
    return bool(signed and re.match(r"C ?0?1\b.{70,}\nC ?0?2", segy.text_header(source.start)))


def read(source: Source) -> Iterator[Item]:
    """A sample of its traces is checked now, and the cube is sampled once the wells are placed."""
    text = re.sub(_ASIDES, "", segy.text_header(source.start))
    words = text + "\n" + re.sub(r"[\W_]+", " ", source.path.stem.upper())
    with segy.open_cube(source.path, source.start) as cube:
        values = np.concatenate([cube.trace[each].astype(float) for each in segy.spread_traces(cube, 200)])
        values = _live(values)
        _require_interval_in_depth(source, words, _raw_step(cube))
        layout = _layout(source, cube, text)
    low, usual = np.percentile(values, [2, 50]) * layout.factor
    if not SLOWEST <= usual <= FASTEST or low > 4500:
        option = source.option("velocity-unit", "m/s")
        raise InputError(f"its values come to about {usual:,.6g} m/s, which no basin has. Check them and {option}.")
    if not source.fact("velocity") and not re.search(_IS_INTERVAL, words):
        yield Note("It does not say what kind of velocity it holds, and is taken as interval velocity.")
    if not re.search(_IN_DEPTH, words) and not source.fact("domain"):
        yield Note("It does not say that it is in depth, and is taken so because a depth unit was given.")
    yield Later(partial(_sample, source, layout))


def _live(values: Array) -> Array:
    values = values[(np.abs(values) < 1e20) & (values != 0) & ~np.isin(values, (-999.25, -999, -9999, -99999))]
    if not len(values):
        raise InputError("its traces are empty. Export the velocity model again.")
    if (values < 0).mean() > 0.1:
        raise InputError("its values swing about zero, so it holds amplitudes. Give the velocity model's cube.")
    return values


def _require_interval_in_depth(source: Source, words: str, step: int) -> None:
    other = re.search(_NOT_INTERVAL, words) if not re.search(_IS_INTERVAL, words) else None
    if source.fact("velocity", other[0] if other else "").lower() not in ("", "interval"):
        raise InputError(
            "it holds RMS or average velocities, by its header or name. Export interval velocities in depth, or the"
            f" RMS ones as a table of x, y, twt_ms and vrms_m_s. If that is wrong, give"
            f" {source.option('velocity', 'interval')}."
        )
    domain = source.fact("domain", _domain(words)).lower()
    if domain not in ("", "depth") or (not domain and step in _USUAL_TIME_STEPS):
        cause = (
            "its header or name suggests" if domain else f"it names no domain, and its step of {step // 1000} suggests"
        )
        raise InputError(
            f"{cause} that it is in time, not depth. Convert it to depth. If it is in depth already, give"
            f" {source.option('domain', 'depth')}."
        )


def _domain(words: str) -> str:
    """A header that speaks of both is taken as time, which asks the user, unless one of them is its domain."""
    if stated := re.search(_DOMAIN, words):
        return "depth" if "DEPTH" in stated[0] else "time"
    return "time" if re.search(_IN_TIME, words) else "depth" if re.search(_IN_DEPTH, words) else ""


def _raw_step(cube: Any) -> int:
    """The field is unsigned, or a step of 50 m would not fit."""
    return int(cube.bin[_INTERVAL] or cube.header[0][_TRACE_INTERVAL]) & 0xFFFF


def _layout(source: Source, cube: Any, text: str) -> _Layout:
    """Every missing fact is asked for at once."""
    header = cube.header[0]
    lengths = re.search(rf"\b(?:DEPTH|VERTICAL|Z|SAMPLE (?:INTERVAL|RATE))\b[^\n/]{{0,25}}?(?<![A-Z]){_LENGTH}", text)
    system = {1: "m", 2: "ft"}.get(cube.bin[_MEASUREMENT_SYSTEM], "") if re.search(_IN_DEPTH, text) else ""
    speeds = [unit for unit, pattern in _VELOCITY_UNITS.items() if re.search(pattern, text)]
    speed = speeds[0] if len(speeds) == 1 else "m/s" if header[_VALUE_UNIT] == _METRES_PER_SECOND else ""
    needs: list[Callable[[], Any]] = [
        partial(source.crs, crs_beside(source.path) or crs_in(text)),
        partial(source.depth_factor, lengths[1] if lengths else system),
        partial(times.velocity_factor, source, speed),
    ]
    facts, problems = [], []
    for need in needs:
        try:
            facts.append(need())
        except InputError as error:
            problems.append(str(error))
    if problems:
        raise InputError(" Also, ".join(problems))
    crs, unit, factor = facts
    raw, scalar = _raw_step(cube), header[_DELAY_SCALAR] or 1
    step = _number(source, "depth-step", raw / 1000 if raw >= _WHOLE_UNITS else raw)
    if not step * unit > 0.1:
        raise InputError(f"it does not state the step between its samples. Give {source.option('depth-step', '10')}.")
    first = _number(source, "first-depth", header[_DELAY] * (scalar if scalar > 0 else -1 / scalar))
    return _Layout(_positions(source, cube, crs), first * unit, step * unit, factor)


def _positions(source: Source, cube: Any, crs: str) -> segy.Positions:
    headers = [cube.header[each] for each in segy.spread_traces(cube, 50)]
    filled = (pair for pair in segy.POSITION_BYTES if any(each[pair[0]] and each[pair[1]] for each in headers))
    x = int(_number(source, "x-byte", next(filled, (0, 0))[0]))
    y = int(_number(source, "y-byte", x + 4))
    if not {x, y} <= {int(field) for field in headers[0]}:
        where = (
            f"no header field starts at byte {x} or {y}" if x else "its traces have no position at bytes 181, 73 or 81"
        )
        raise InputError(f"{where}. Give {source.option('x-byte', '181')}, and y-byte likewise.")
    return segy.Positions(crs, x, y, _number(source, "scalar", 0) or None)


def _number(source: Source, name: str, stated: float) -> float:
    """The headers always hold a number, so the user's overrules it."""
    text = source.fact(name)
    if text and not re.fullmatch(r"-?\d{1,9}(\.\d+)?", text):
        raise InputError(f"{name} is {text[:20]!r}. Give a plain number, in the cube's own unit.")
    return float(text or stated)


def _sample(source: Source, layout: _Layout, finished: Finished) -> Iterator[Item]:
    wells = finished.block.wells
    if not wells:
        raise InputError("the block has no complete well to sample it along. Import the wells' heads first.")
    found: list[Item] = []
    with segy.open_cube(source.path, source.start) as cube:
        for start in range(0, len(wells), _WELLS_AT_ONCE):
            found += _along_wells(source, cube, layout, wells[start : start + _WELLS_AT_ONCE], finished.block.crs)
    if all(isinstance(each, Skipped) for each in found) and isinstance(found[0], Skipped):
        raise InputError(f"it gives no well a velocity. For {found[0].what}, {found[0].cause}")
    yield from found


def _along_wells(source: Source, cube: Any, layout: _Layout, wells: tuple[Well, ...], crs: str) -> Iterator[Item]:
    holes = [times.along_hole(well, _STEP) for well in wells]
    nearest = segy.nearest_traces(cube, layout.positions, np.vstack([xy for _, xy, _ in holes]), crs)
    end = 0
    for well, (md, xy, subsea) in zip(wells, holes, strict=True):
        part, end = slice(end, end + len(md)), end + len(md)
        inside = nearest.inside[part]
        if not inside.any():
            yield Skipped(f"well {well.name}", _outside(source, nearest.outline, xy[0]))
            continue
        places = (subsea + times.seismic_datum(source, well) - layout.first) / layout.step
        values = segy.samples_at(cube, nearest.traces[part], places) * layout.factor
        velocity = np.where(inside, between_locations(nearest.offsets[part], values), np.nan)
        yield from times.velocity_rows(well.name, "cube", velocity, md_m=md, tvdss_m=subsea)
        missing = md[~((velocity >= SLOWEST) & (velocity <= FASTEST))]
        if 2 < len(missing) < len(md):
            cause = "it is outside the cube" if not inside.all() else "the cube has no velocity"
            yield Note(
                f"{well.name} has none for {len(missing) * _STEP:,.0f} m from {missing[0]:,.0f} m MD: {cause} there."
            )


def _outside(source: Source, outline: Any, head: Array) -> str:
    west, south, east, north = outline.bounds
    away = outline.distance(shapely.Point(head)) / 1000
    return (
        f"it is {f'{away:,.1f} km outside' if away > 0 else 'outside the traces of'} the cube, which spans"
        f" x {west:.0f} to {east:.0f} and y {south:.0f} to {north:.0f}. If that is wrong, check --crs,"
        f" {source.option('scalar', '-100')}, and x-byte and y-byte likewise."
    )
