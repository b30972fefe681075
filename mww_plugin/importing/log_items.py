"""What logs share, whichever format they came in: a header's facts, and a run with the user's corrections."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from mww_plugin.block.logs.conditioning import is_long_enough, require_sound_rows
from mww_plugin.block.logs.curves import CURVES, ESSENTIAL, in_metric, kind_of
from mww_plugin.block.logs.run import DepthZero, LogRun
from mww_plugin.common.errors import InputError
from mww_plugin.common.units import to_metric
from mww_plugin.formats.coordinates import datum_crs, parse_crs, parse_degrees, require_unit_of
from mww_plugin.formats.las.header import LogHeader, disagree
from mww_plugin.formats.las.reading import numbered
from mww_plugin.formats.tables.columns import meanings_in
from mww_plugin.formats.tables.headings import as_heading
from mww_plugin.formats.tables.numbers import parse_number
from mww_plugin.importing.found import Alias, FoundColumn, FoundHead, Item, Log, Note, listed
from mww_plugin.importing.source import Source

_WANTED = ("sonic", "density", "gamma", "resistivity", "caliper")
_EASTINGS = ("X", "XCOORD", "XWELL")
_AREA_MARGIN = 3.0  # degrees


def unknown_curve_notes(units: Mapping[str, str]) -> Iterator[Note]:
    """For each curve that the run lacks, those of no known name whose unit says that they may be it."""
    for name in _WANTED:
        kind = CURVES[name]
        likely = [each for each, unit in units.items() if not kind_of(each) and to_metric(kind.quantity, unit)]
        if likely and name not in map(kind_of, units):
            yield Note(
                f"{listed(likely, 5)}: no name that is known. If it is the {name},"
                f" give --column {likely[0]}={kind.mnemonic}."
            )
    if {"inclination", "pressure"} & meanings_in(map(as_heading, units)):
        yield Note("To take its angles or pressures too, import it again with --fact table=surveys or table=tests.")
    if not any(map(kind_of, units)):
        yield Note(f"None of its curves is known. Name one with --column, as in {next(iter(units), 'DTX')}=DTC.")


def unit_notes(source: Source, names: dict[str, str], curves: dict[str, tuple[str, np.ndarray]]) -> Iterator[Note]:
    """A file that would make its well unusable is refused now, while the remedy is an option."""
    faults, sound = {}, set()
    for mnemonic in filter(kind_of, curves):
        kind = CURVES[kind_of(mnemonic)]
        try:
            if np.isfinite(in_metric(names[mnemonic], kind, *curves[mnemonic])).any():
                sound.add(kind_of(mnemonic))
        except InputError as error:
            cause = str(error).rpartition(". ")[0]
            faults[mnemonic] = f'{cause}. Give it with --unit "{source.path.name}:{names[mnemonic]}=UNIT"'
    for mnemonic, fault in faults.items():
        if kind_of(mnemonic) in set(ESSENTIAL) - sound:
            raise InputError(f'{fault}, or leave it out with --column "{names[mnemonic]}=ignore".')
        yield Note(f"The {fault}. Until then it is not used.")


def well_of(source: Source, header: LogHeader) -> str:
    """By the user, the header or the file's name."""
    return source.well(next(iter(header.names), ""))


def header_items(source: Source, header: LogHeader) -> Iterator[Item]:
    """The well's id, and the facts of its head, which are only incidental."""
    well = well_of(source, header)
    # Sidetracks often share an API number, so it identifies a bore only where nothing better does.
    identifier = header.text("UWI", "UWID") or header.text("API", "APIN")
    if identifier and identifier != well:
        yield Alias(well, identifier)
    for what, heights in (("depth zero", header.zero_heights), ("the ground", header.ground_heights)):
        if disagree(heights):
            stated = ", ".join(f"{height:,.1f} m by {name}" for name, height in heights.items())
            yield Note(f"The header gives {what} several heights ({stated}), so none is taken.")
    try:
        x, y, crs = _position(source, header)
    except InputError as error:
        x, y, crs = None, None, ""
        yield Note(f"The header's position is not taken: {error}")
    head = FoundHead(
        well,
        x=x,
        y=y,
        crs=crs,
        kb=None if source.fact("depth-shift") else header.zero.height,
        water_depth=header.water_depth,
        ground=None if header.water_depth else header.ground,
        td=None if header.zero.level == "sea level" else header.length("TDD", "TD", "TDL"),
        incidental=True,
    )
    if head != FoundHead(well, incidental=True):
        yield head


def meaning_of(source: Source, mnemonic: str) -> str:
    """The mnemonic under which a curve is kept, or nothing if the user leaves it out."""
    meaning = source.column(mnemonic)
    if not meaning or meaning.lower() == "ignore":
        return "" if meaning else mnemonic
    if kind := CURVES.get(meaning.lower().replace(" ", "_")):
        return kind.mnemonic
    if not kind_of(meaning):
        known = ", ".join(kind.mnemonic for kind in CURVES.values())
        raise InputError(f"{mnemonic} cannot be taken as {meaning[:40]!r}. Choose ignore, or one of {known}.")
    return meaning.upper()


def depth_shift(source: Source, zero: DepthZero) -> float:
    """What to add to the file's depths for them to count from the drill floor."""
    if not source.fact("depth-shift") and zero.level == "sea level":
        raise InputError(
            "its header says that depths count from sea level. Give the drill floor's height with"
            f" {source.option('depth-shift', '25m')}, or 0m if they count from the drill floor after all."
        )
    return source.depth_shift()


def run_items(source: Source, well: str, run: LogRun, verbatim: Path | None = None) -> Iterator[Item]:
    """`verbatim` holds only if the user corrects nothing."""
    require_sound_rows(run)
    if np.count_nonzero(run.md >= 0) < 2:
        raise InputError("it has under two rows at depths below zero. Export it again, with depths that count down.")
    meanings = {name: meaning_of(source, name) for name in run.curves}
    # A curve that the user named goes first, and so stands where the file has another of that name.
    kept = sorted((name for name in run.curves if meanings[name]), key=lambda name: meanings[name] == name)
    curves = {}
    for name, new in zip(kept, numbered([meanings[name] for name in kept]), strict=True):
        unit, values = curves[new] = source.unit(name, run.curves[name][0]), run.curves[name][1]
        readings = values[values > -999]
        yield FoundColumn(
            name, kind_of(new).replace("_", " "), unit, f"{np.median(readings):.4g}" if len(readings) else ""
        )
    if is_long_enough(run.md):
        yield from unit_notes(source, dict(zip(curves, kept, strict=True)), curves)
    else:
        yield Note("It holds under a metre of log, which is too little to be used.")
    yield from (FoundColumn(name) for name in run.curves if not meanings[name])
    yield from unknown_curve_notes({name: unit for name, (unit, _) in curves.items()})
    yield from (Note(remark[0].upper() + remark[1:]) for remark in run.ending)
    yield from (Note(f"Line {bad.row} {bad.fault}, so is not read.") for bad in run.bad_rows[:5])
    shift = depth_shift(source, run.zero)
    corrected = source.fact("depth-shift") or any(
        (meanings[name], source.unit(name, unit)) != (name, unit) for name, (unit, _) in run.curves.items()
    )
    yield Log(well, replace(run, md=run.md + shift, curves=curves), None if corrected else verbatim)


def _position(source: Source, header: LogHeader) -> tuple[float | None, float | None, str]:
    """Only with its CRS, since the same latitude and longitude lie 200 m apart on two datums."""
    datum = datum_crs(header.text("GDAT"))
    code = re.search(r"(?i)EPSG\W*(\d{4,5})", " ".join(map(header.text, ("HZCS", "CRS", "GDAT"))))
    code = code or re.fullmatch(r"(\d{4,5})", header.text("EPSG"))
    stated = [each for each in (code and f"EPSG:{code[1]}", datum) if each]
    for crs in (source.fact("crs", each) for each in (*stated, "")):
        try:
            geographic = parse_crs(crs).is_geographic
        except InputError:
            continue
        if geographic:
            x, y = (parse_degrees(_value(header, *names)) for names in (("LONG", "LON"), ("LATI", "LAT")))
        else:
            x, y = (parse_number(_value(header, each, f"{each}COORD", f"{each}WELL")) for each in "XY")
        if x and y and x != y and (abs(y) <= 90 or not geographic):
            if geographic:
                _require_within(crs, x, y)
            else:
                require_unit_of(crs, next(header.items[each].unit for each in _EASTINGS if each in header.items))
            return x, y, crs
    if header.text("LATI", "LAT", *_EASTINGS):
        example = "EPSG:4326" if header.text("LATI", "LAT") else "EPSG:23031"
        raise InputError(f"its CRS is not known. Give it with {source.option('crs', example)}.")
    return None, None, ""


def _require_within(crs: str, longitude: float, latitude: float) -> None:
    """American headers often leave out the sign of a western longitude."""
    if area := parse_crs(crs).area_of_use:
        beyond_west = (longitude - area.west + _AREA_MARGIN) % 360
        inside = beyond_west <= ((area.east - area.west) % 360 or 360) + 2 * _AREA_MARGIN
        if not inside or not area.south - _AREA_MARGIN <= latitude <= area.north + _AREA_MARGIN:
            raise InputError(f"longitude {longitude:g} and latitude {latitude:g} lie outside {crs}. Check their signs.")


def _value(header: LogHeader, *names: str) -> str:
    return next((header.items[name].value for name in names if name in header.items), "")
