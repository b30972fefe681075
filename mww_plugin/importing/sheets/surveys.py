"""Surveys from the rows of a sheet."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from mww_plugin.common.errors import InputError
from mww_plugin.formats.tables.table import Row
from mww_plugin.formats.tables.well_tables import could_be_radians, without_rounding
from mww_plugin.importing.found import FoundHead, Item, Note, Skipped, Survey, listed
from mww_plugin.importing.sheets.heads import header_head, without_unset_datum
from mww_plugin.importing.sheets.sheet import Sheet
from mww_plugin.physics.arrays import Array

USED = ("md", "inclination", "dip", "azimuth", "true_azimuth", "tvd", "tvdss", "z", "x", "y", "east", "north")
_ANGLES = USED[1:5]
_SAME_HEIGHT, _SAME_PLACE = 0.5, 5.0
_PLUMB = 0.5  # degrees of inclination, under which a tool often gives no azimuth
_MAP_SIZED = 50_000  # no well reaches this far, even in feet


def read_surveys(sheet: Sheet) -> Iterator[Item]:
    """A station that cannot be read refuses the file, since the path without it would be another path."""
    if sheet.header.offset_unit:
        for meaning in filter(sheet.has, ("east", "north")):
            sheet.places[meaning] = [replace(sheet.places[meaning][0], unit=sheet.header.offset_unit)]
    _settle_places(sheet)
    numbers = sheet.numbers(*USED)
    stations: dict[str, list[tuple[int, list[float | None]]]] = defaultdict(list)

    empty: list[str] = []
    by_angles: dict[str, bool] = defaultdict(bool)

    def read(well: str, row: Row) -> None:
        if not re.search(r"\d", sheet.text(row, "md")) and not (
            sheet.text(row, "inclination") or sheet.text(row, "tvd")
        ):
            empty.append(sheet.line(row))
        elif row.used:
            values = numbers(row)
            if any(values[each] is not None for each in (_ANGLES if by_angles[well] else USED[1:8])):
                by_angles[well] |= values["inclination"] is not None
                stations[well].append((row.number, list(values.values())))
            else:
                empty.append(sheet.line(row))

    for item in sheet.each(read):
        if isinstance(item, Skipped):
            raise InputError(f"{item.what}: {item.cause}")
        yield item
    if not stations:
        raise InputError("it has no stations below a heading such as MD. Export it again with its headings.")
    if empty:
        yield Note(f"Rows with no angles or position are no stations, and are passed over: {listed(empty)}.")
    for well, rows in stations.items():
        table, lines = np.array([values for _, values in rows], float), np.array([line for line, _ in rows])
        _require_one_survey(table, lines)
        order = np.argsort(table[:, 0], kind="stable")
        yield from _survey(sheet, well, dict(zip(USED, table[order].T, strict=True)), lines[order])


def _require_one_survey(table: Array, lines: Array) -> None:
    """Rows may come in any order, but long runs that each start again near the top are several surveys."""
    starts = np.flatnonzero(np.diff(table[:, 0]) < 0) + 1
    runs = np.split(table, starts)
    if not len(starts) or min(map(len, runs)) < 3 or all(np.array_equal(run, runs[0], equal_nan=True) for run in runs):
        return
    if runs[1][0, 0] <= runs[0][1, 0] < runs[1][-1, 0]:
        raise InputError(
            f"line {lines[starts[0]]}: the depths start again, as if a second survey followed. Put a line such as"
            " Well: NAME above each, or sort the rows by depth if they are one."
        )


def _settle_places(sheet: Sheet) -> None:
    """Easting may head offsets, and East map positions. Beside angles, offsets such as "S 12.5" are not needed."""
    if sheet.has("magnetic_azimuth") and not (sheet.has("azimuth") or sheet.has("true_azimuth")):
        raise InputError("its azimuths are from magnetic north. Correct them to grid north, and head them so.")
    angles = [sheet.places[each][0] for each in ("inclination", "azimuth", "true_azimuth") if sheet.has(each)]
    cells = [row.text(each.heading) for each in angles if not each.unit for row in sheet.rows]
    if (
        len(angles) > 1
        and not angles[0].unit
        and could_be_radians(cells)
        and re.search(r"[.,]\d*[1-9]", " ".join(cells))
    ):
        options = " ".join(sheet.option("unit", each, "UNIT") for each in angles)
        raise InputError(
            f"its angles have no unit, and are small enough to be radians. Give {options}, with deg or rad."
        )
    on_map, offsets = ("x", "y"), ("east", "north")
    if sheet.has("inclination", *offsets) and not all(sheet.places[each][0].holds_numbers for each in offsets):
        del sheet.places["east"], sheet.places["north"]
    if sheet.has(*on_map) == sheet.has(*offsets) or not sheet.rows or sheet.in_block_form:
        return
    own, other = (on_map, offsets) if sheet.has(*on_map) else (offsets, on_map)
    columns = [sheet.table.plain(sheet.places[each][0].heading) for each in own]
    with suppress(InputError):  # which is raised again with its line
        first, last = (np.array([row.required(each) for each in columns]) for row in (sheet.rows[0], sheet.rows[-1]))
        in_degrees = first.all() and np.abs(last - first).max() < 0.2 and not sheet.places[own[0]][0].unit
        if np.abs(first).max() > _MAP_SIZED if own == offsets else np.abs(first).max() < 100 and not in_degrees:
            sheet.places.update({new: sheet.places.pop(old) for old, new in zip(own, other, strict=True)})


def _survey(sheet: Sheet, well: str, columns: dict[str, Array], lines: Array) -> Iterator[Item]:
    if not sheet.has("inclination"):
        columns["inclination"] = 90 - np.abs(columns["dip"])
    columns |= {name: without_rounding(columns[name]) for name in ("md", "inclination", "tvd")}
    by_true = not np.isfinite(columns["azimuth"]).any() and sheet.has("true_azimuth")
    azimuth = columns["true_azimuth" if by_true else "azimuth"]
    columns["azimuth"] = np.where((columns["inclination"] <= _PLUMB) & np.isnan(azimuth), 0.0, azimuth)
    whole = {name: values.copy() for name, values in columns.items() if np.isfinite(values).all()}
    subsea = whole.get("tvdss", whole.get("z"))
    if subsea is not None and subsea[-1] < subsea[0]:
        subsea = -subsea
    has_place = {"x", "y"} <= whole.keys() or {"east", "north"} <= whole.keys()
    has_angles = {"inclination", "azimuth"} <= whole.keys()
    if "md" not in whole or not (has_angles or (has_place and ("tvd" in whole or subsea is not None))):
        given = (name for name in USED if name not in whole and (name == "md" or np.isfinite(columns[name]).any()))
        name = next(given, "azimuth" if "inclination" in whole else "inclination")
        line = lines[int(np.argmax(np.isnan(columns[name])))]
        raise InputError(f"line {line}: {name} is missing, and is never taken as zero. Fill it in.")
    north = sheet.source.fact("north", "true" if by_true else _north(sheet)).lower()
    if north not in ("grid", "true", "") and has_angles:
        option = sheet.source.option("north", "grid")
        raise InputError(f"its azimuths are from {north[:20]} north. Correct them to grid north, and give {option}.")
    crs = sheet.source.own.facts.get("crs") or sheet.header.crs
    scale = sheet.map_factor(sheet.source.fact("crs", crs))
    survey = Survey(
        well,
        whole["md"],
        whole["inclination"] if has_angles else None,
        whole["azimuth"] if has_angles else None,
        "true" if north == "true" else "grid" if north else "",
        tvd=None if has_angles and sheet.in_block_form else whole.get("tvd"),
        tvdss=subsea,
        crs=crs,
        **({axis: whole[axis] * scale for axis in "xy"} if {"x", "y"} <= whole.keys() else {}),
        **({side: whole[side] for side in ("east", "north")} if {"east", "north"} <= whole.keys() else {}),
    )
    yield survey
    yield from _heads(sheet, survey)


def _north(sheet: Sheet) -> str:
    heading = sheet.places["azimuth"][0].heading if sheet.has("azimuth") else ""
    is_grid = re.search("gn(_|$)", heading) or "grid" in heading or (sheet.in_block_form and heading == "azimuth_deg")
    return "grid" if is_grid else sheet.header.north


def _heads(sheet: Sheet, survey: Survey) -> Iterator[Item]:
    """What the header states and the first station implies. Where they contradict each other, neither is taken."""
    stated = FoundHead(survey.well) if sheet.has("well") else header_head(sheet, survey.well)
    implied = FoundHead(survey.well, incidental=True)
    first = survey.md[0] if survey.tvd is None else survey.tvd[0]
    is_below_head = survey.md[0] == 0 or (survey.tvd is not None and survey.md[0] < 500 and survey.md[0] - first < 0.02)
    if survey.tvdss is not None and (survey.tvd is not None or survey.md[0] == 0):
        implied = replace(implied, kb=round(float(first - survey.tvdss[0]), 3))
    if survey.x is not None and survey.y is not None and is_below_head and not sheet.in_block_form:
        crs = sheet.source.fact("crs", survey.crs)
        implied = replace(implied, x=float(survey.x[0]), y=float(survey.y[0]), crs=crs)
    if stated.kb is not None and implied.kb is not None and abs(stated.kb - implied.kb) > _SAME_HEIGHT:
        yield Note(
            f"Its header puts the depth datum {stated.kb:g} m above sea level, but its stations put it at"
            f' {implied.kb:g} m. Neither is taken. Give the right one with --kb "{survey.well}=HEIGHT".'
        )
        stated, implied = replace(stated, kb=None, ground=None), replace(implied, kb=None)
    apart = np.hypot(*np.array([stated.x, stated.y], float) - np.array([implied.x, implied.y], float))
    if apart > _SAME_PLACE and survey.md[0] == 0:
        yield Note(
            f"Its header puts the wellhead at {stated.x:.1f}, {stated.y:.1f}, but its first station is at"
            f' {implied.x:.1f}, {implied.y:.1f}. Neither is taken. Give it with --position "{survey.well}=X,Y".'
        )
        stated, implied = replace(stated, x=None, y=None), replace(implied, x=None, y=None)
    # The stations count from the header's datum. Its other facts are only mentioned.
    heads = (FoundHead(survey.well, kb=stated.kb), replace(stated, incidental=True), implied)
    for head in heads:
        if replace(head, incidental=False) != FoundHead(survey.well):
            yield from without_unset_datum(head)
