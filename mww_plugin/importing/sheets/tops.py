"""Tops from a sheet: one on each row, or a grid of wells and tops."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from statistics import median

from mww_plugin.common.errors import InputError
from mww_plugin.common.units import to_metric
from mww_plugin.formats.tables.columns import Column
from mww_plugin.formats.tables.table import Quantity, Row
from mww_plugin.formats.tables.well_tables import SEABED
from mww_plugin.importing.found import Finished, FoundColumn, FoundHead, FoundPick, Item, Later, Note, Skipped
from mww_plugin.importing.sheets.heads import crs_of
from mww_plugin.importing.sheets.sheet import Sheet, Values

_NUMBERS = ("md", "base_md", "tvd", "tvdss", "z", "uncertainty")
USED = (*_NUMBERS, "top", "level", "parent", "qualifier")
_ABSENT = {"FO": "faulted out", "NR": "not reached"}
_RANKED = re.compile(r"(^|_)(top|fm|formation|gp|group|mb|mbr|member)(_|$)")
_TOPS_TITLE = re.compile("(?i)tops|picks|markers|formations|horizons")
_MEASURE = re.compile(r"(?i)([\s_(\[]+(m|ft|md|tvdss|tvd|depth|rkb)[)\]]?)+$")


def read_tops(sheet: Sheet) -> Iterator[Item]:
    """A pick for each row, and what they show of the wells' heads."""
    yield from _unit_from_times(sheet)
    if _is_wells_height(sheet):
        yield Note(f"Its column {sheet.places.pop('z')[0].typed} is the wells' height and not the tops', so is unused.")
    numbers, others = sheet.numbers(*_NUMBERS), sheet.others("tops")
    rows: list[tuple[str, Row, Values]] = []

    def read(well: str, row: Row) -> None:
        values, name = numbers(row), sheet.text(row, "top")
        if not name:
            raise InputError("it names no top. Fill that in.")
        if all(values[meaning] is None for meaning in ("md", "tvd", "tvdss", "z")):
            raise InputError(f"{name} in {well} has no depth.")
        if values["md"] is None and (values["tvd"] or 0) < 0:
            raise InputError(f"{name} in {well} has a negative TVD. If it is subsea, head the column TVDSS.")
        if (qualifier := sheet.text(row, "qualifier").upper()) in _ABSENT:
            raise InputError(f"{name} in {well} is marked as {_ABSENT[qualifier]}, so it is no top.")
        if sheet.text(row, "kind").lower().startswith("fault"):
            raise InputError(f"{name} in {well} is a fault cut, not a top.")
        others(row)
        if (md := values["md"]) is not None and (base := values["base_md"]) is not None and base < md:
            if base:  # registers write 0 for none
                sheet.remarks.append(f"{name} in {well} is taken without its base, which lies above its top.")
            values["base_md"] = None
        rows.append((well, row, values))

    yield from sheet.each(read)
    subsea = "tvdss" if sheet.has("tvdss") else "z"
    sign = _downwards(sheet, subsea, [(well, values["md"], values[subsea]) for well, _, values in rows])
    if sign < 0:
        yield Note(f"Its column {sheet.places[subsea][0].typed} was read as heights, negative below sea level.")
    heights, vertical = defaultdict(list), []
    present = {(well, values["md"]) for well, row, values in rows if sheet.text(row, "qualifier").upper() != "ER"}
    for well, row, values in rows:
        name, depth, tvd = sheet.text(row, "top"), values[subsea], values["tvd"]
        if sheet.text(row, "qualifier").upper() == "ER" and (well, values["md"]) in present:
            yield Skipped(sheet.line(row), f"{name} in {well} is marked as eroded, and has no thickness.")
            continue
        pick = FoundPick(
            well,
            name,
            values["md"],
            None if depth is None else sign * depth,
            values["base_md"],
            sheet.text(row, "level").lower(),
            sheet.text(row, "parent"),
            values["uncertainty"],
            others(row),
            literal=sheet.in_block_form,
        )
        if tvd is not None and pick.tvdss is not None:
            heights[well].append(tvd - pick.tvdss)
        if SEABED.fullmatch(name) and sheet.has("x", "y"):
            x, y = sheet.numbers("x", "y")(row).values()
            scale = sheet.map_factor(crs := crs_of(sheet, row))
            yield FoundHead(well, x and x * scale, y and y * scale, crs, incidental=True)
        if pick.md is None and pick.tvdss is None and tvd is not None:
            vertical.append((pick, tvd))
        else:
            yield pick
    yield from (FoundHead(well, kb=round(median(each), 2), incidental=True) for well, each in heights.items())
    if vertical:
        yield Later(partial(_on_paths, vertical))


def _is_wells_height(sheet: Sheet) -> bool:
    """State surveys list the elevation of the well beside each of its tops."""
    if not sheet.has("z", "md") or not sheet.places["z"][0].heading.startswith("elev"):
        return False
    wells = [sheet.text(row, "well") or sheet.text(row, "uwi") for row in sheet.rows]
    pairs = {(well, sheet.text(row, "z")) for well, row in zip(wells, sheet.rows, strict=True)}
    return sheet.has("datum_name") or len(pairs) == len(set(wells)) < len(wells)


def grid_columns(sheet: Sheet) -> list[Column]:
    """The columns of depths in a grid. Any table has numbers, so their headings or the sheet must speak of tops."""
    asked = sheet.source.fact("table") == "tops"
    by_well = sheet.has("well") or sheet.has("uwi")
    titled = _TOPS_TITLE.search(sheet.title or sheet.source.path.stem) and not sheet.has("x")
    if by_well == sheet.has("top") or any(map(sheet.has, ("md", "tvdss"))):
        return []
    places = [place for place in sheet.unknown if place.holds_numbers]
    return places if asked or titled else [place for place in places if _RANKED.search(place.heading)]


def read_grid(sheet: Sheet) -> Iterator[Item]:
    """Wells down and tops across, or tops down and wells across."""
    cells: list[tuple[str, str, str, float]] = []
    columns = []
    for place in grid_columns(sheet):
        words = f"{place.heading} {sheet.title or sheet.source.path.stem}".lower()
        kind = sheet.source.fact("depths", next((each for each in ("tvdss", "tvd") if each in words), "md")).lower()
        if kind not in ("md", "tvd", "tvdss"):
            raise InputError(f"depths is {kind[:20]!r}. Give md, tvd or tvdss.")
        unit = next((word for word in place.heading.split("_")[1:] if word in ("m", "ft")), place.unit)
        place = replace(place, unit=sheet.source.unit(place.typed, unit if to_metric("length", unit) else ""))
        yield FoundColumn(place.typed, f"{kind} of {'a well' if sheet.has('top') else 'a top'}", place.unit)
        columns.append((place, kind))
    factors = [sheet.factor(place, "length") for place, _ in columns]
    problems = []

    def read(well: str, row: Row) -> None:
        for (place, kind), factor in zip(columns, factors, strict=True):
            name = _MEASURE.sub("", place.typed[:100])
            try:
                depth = row.optional(Quantity("md", ((place.heading, factor),), "length"))
            except InputError as error:
                problems.append(Skipped(sheet.line(row), str(error)))
                continue
            if depth is not None:
                cells.append(
                    (name, sheet.text(row, "top"), kind, depth) if sheet.has("top") else (well, name, kind, depth)
                )

    yield from sheet.each(read)
    yield from problems
    sign = -1 if cells and median(depth for *_, depth in cells) < 0 else 1
    if sign < 0 and any(kind != "tvdss" for _, _, kind, _ in cells):
        raise InputError(f"its depths are negative. If they are subsea, give {sheet.source.option('depths', 'tvdss')}.")
    for well, top, kind, depth in cells:
        if kind != "tvd":
            yield FoundPick(well, top, md=depth) if kind == "md" else FoundPick(well, top, tvdss=sign * depth)
    if vertical := [(FoundPick(well, top), depth) for well, top, kind, depth in cells if kind == "tvd"]:
        yield Later(partial(_on_paths, vertical))


def _on_paths(picks: list[tuple[FoundPick, float]], finished: Finished) -> Iterator[Item]:
    for pick, tvd in picks:
        if well := finished.find(pick.well):
            yield replace(pick, tvdss=tvd - well.datum.kb)
        else:
            yield Skipped(f"{pick.top} in {pick.well}", "a TVD needs the well's head. Import it again with that.")


def _downwards(sheet: Sheet, meaning: str, rows: list[tuple[str, float | None, float | None]]) -> int:
    """1 if the column counts downwards, and -1 if upwards: by its trend with measured depth, or else by its sign."""
    depths = [depth for _, _, depth in rows if depth is not None]
    if not depths or (sheet.in_block_form and meaning == "tvdss" and max(depths) > 0):
        return 1
    by_well = defaultdict(list)
    for well, md, depth in rows:
        if md is not None and depth is not None:
            by_well[well].append((md, depth))
    if trend := sum(max(each)[1] - min(each)[1] for each in by_well.values()):
        return 1 if trend > 0 else -1
    if meaning == "z" and median(depths) > 0 and not by_well:
        option = sheet.option("column", sheet.places["z"][0], "tvdss")
        raise InputError(f"its heights are above sea level. If they are depths below it, give {option}.")
    return 1 if median(depths) > 0 and meaning == "tvdss" else -1


def _unit_from_times(sheet: Sheet) -> Iterator[Note]:
    """No rock is as slow as 4,500 ft/s, nor an overburden as fast as 7,000 m/s, so two-way times can prove the unit."""
    if not sheet.has("twt", "tvdss") or sheet.source.fact(
        "depth-unit", sheet.depth_unit or sheet.places["tvdss"][0].unit
    ):
        return
    depth, time = (sheet.table.plain(sheet.places[meaning][0].heading) for meaning in ("tvdss", "twt"))
    speeds = []
    for row in sheet.rows:
        try:
            pair = abs(row.optional(depth) or 0), abs(row.optional(time) or 0)
        except InputError:
            continue  # reported with its row
        speeds += [2000 * pair[0] / pair[1]] if min(pair) > 100 else []
    speed = median(speeds) if speeds else 0
    if 1400 < speed < 4500 or 7000 < speed < 20_000:
        sheet.depth_unit = "m" if speed < 4500 else "ft"
        yield Note(
            f"It states no unit, but its two-way times allow only {sheet.depth_unit}:"
            f" they give {speed:,.0f} {sheet.depth_unit}/s."
        )
