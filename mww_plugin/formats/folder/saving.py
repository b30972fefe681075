"""Saving a planned well, or a well's edited tops, into a block's own tables."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace as with_fields
from pathlib import Path

import numpy as np

from mww_plugin.block.block import Block
from mww_plugin.block.names import unit_key, well_key
from mww_plugin.block.path import WellPath
from mww_plugin.block.planned_path import angle_stations, position_stations, separation
from mww_plugin.block.top_edits import deepest_top, in_order
from mww_plugin.block.tops import Top, level_of
from mww_plugin.block.well import Well
from mww_plugin.common.errors import InputError
from mww_plugin.formats.coordinates import parse_crs, transform
from mww_plugin.formats.folder.opening import open_block, open_edited
from mww_plugin.formats.job_files.tops_file import as_text, tops_table
from mww_plugin.formats.tables.edits import Cells, TableEdit
from mww_plugin.formats.tables.table import Row
from mww_plugin.formats.tables.well_tables import row_crs, why_no_top
from mww_plugin.formats.whole_files import locked, write_locked
from mww_plugin.physics.arrays import Array

_LONGEST_NAME = 100
_SAME_DEPTH, _SAME_PLACE = 1e-4, 0.05


def check_well_name(name: str) -> str:
    """The name without its outer spaces, if the tables can hold it."""
    name = name.strip()
    fits = len(name) <= _LONGEST_NAME and name.isprintable() and any(map(str.isalnum, name))
    if not fits or well_key(name) == "well":
        raise InputError(
            f"A well cannot be called {name[:_LONGEST_NAME]!r}. Give it a name such as P2, on one line,"
            f" with a letter or a digit and at most {_LONGEST_NAME} characters."
        )
    return name


def save_well(block_folder: str | Path, well: Well, *, replace: bool = False) -> list[Path]:
    """Write the well, whose positions are in the block's CRS, and return the files that changed: all or none do.

    Of a well that the block has, only the tops are written. With `replace`, a planned well's head and path are too.
    A planned well's tops are written below sea level, so that they survive a change of its path.
    """
    folder = Path(block_folder)
    with locked(folder):
        write_locked(folder, changed := well_contents(folder, open_block(folder), well, {}, replace=replace))
    return list(changed)


def well_contents(
    folder: Path, block: Block, well: Well, pending: Mapping[Path, bytes], *, replace: bool = False
) -> dict[Path, bytes]:
    """The tables that `save_well` changes. `block` is what the folder holds once the `pending` ones are written."""
    check_well_name(well.name)
    limit = deepest_top(well.path.td)
    well = with_fields(well, picks=tuple(top for top in well.picks if top.md <= limit))
    heads = TableEdit.of(folder, "wells", pending=pending)
    tops, surveys = (TableEdit.of(folder, name, heads, pending) for name in ("tops", "surveys"))
    listed = any(well_key(row.text("well")) == well_key(well.name) for row in heads.table)
    saved = block[well.name] if listed else None
    name = next((row.text("well") for row in heads.rows_of(well.name)), as_text(well.name))
    moved = saved is None or not _same_course(saved, well)
    if moved:
        if saved and saved.drilled:
            raise InputError(f"wells.csv has a drilled well {saved.name} on another path. Give this one another name.")
        taken = next((each for each in (heads, surveys, tops) if each.rows_of(well.name)), None)
        if taken and not replace:
            raise InputError(
                f"{taken.path.name} already has another well {well.name}. Choose another name, or choose to replace it."
            )
        crs = _write_head(heads, name, well, block)
        _write_survey(surveys, name, well.path, block.crs, crs)
    _write_tops(tops, name, well, saved, moved)
    contents = {each.path: each.content() for each in (heads, surveys, tops)}
    _check_reopened(folder, {**pending, **contents}, block, well)
    # wells.csv goes last, so that even a power cut leaves no well without its path and tops.
    return {each.path: contents[each.path] for each in (surveys, tops, heads) if contents[each.path] != each.original}


def _write_head(heads: TableEdit, name: str, well: Well, block: Block) -> str:
    """In the CRS that the well's row, or else most rows, have. Returns it."""
    own = heads.rows_of(well.name)
    usable = {well_key(each) for each in block.names}
    rows = own or [row for row in heads.table if well_key(row.text("well")) in usable and row.used]
    if not rows:
        raise InputError("wells.csv has no well that can be read. Run `mww check`, and correct it first.")
    crs = Counter(map(row_crs, rows)).most_common(1)[0][0]
    cells = {
        "well": name,
        **_positions(heads, well.path.x[:1], well.path.y[:1], block.crs, crs)[0],
        "crs": crs,
        **heads.quantity("kb", well.datum.kb),
        **heads.quantity("water_depth", well.datum.water_depth),
        **heads.quantity("ground", well.datum.ground),
        **heads.quantity("td_md", well.path.td),
        **({"parent_well": as_text(well.parent)} if well.parent else {}),
    }
    if well.tie_on:
        cells |= {"parent_well": as_text(well.tie_on.well), **heads.quantity("kickoff_md", well.tie_on.md or None)}
    elif own and not well.parent and own[0].text("parent_well"):
        cells["parent_well"] = ""  # the sidetrack that this well replaces would lend it its casing
    for row in own:
        heads.update(row, cells)
    if not own:
        heads.append(cells)
    return crs


def _write_survey(surveys: TableEdit, name: str, path: WellPath, source: str, crs: str) -> None:
    """As angles, unless the path came from positions, which its smoothed angles do not lead back to."""
    earlier = surveys.rows_of(name)
    for row in earlier:
        surveys.remove(row)
    x, y = float(path.x[0]), float(path.y[0])
    is_last = 0 < len(earlier) == len(surveys.table)  # a file with no rows would look like a failed export
    if separation(path, WellPath.vertical(x, y, path.td)) < _SAME_DEPTH and not is_last:
        return
    at = angle_stations(path)
    if (
        separation(path, WellPath.from_angles(x, y, path.td, path.md[at], path.inclination[at], path.azimuth[at]))
        < 1e-3
    ):
        stations = [
            {**surveys.quantity("inclination", tilt, "angle"), **surveys.quantity("azimuth", turn, "angle")}
            for tilt, turn in zip(path.inclination[at], path.azimuth[at], strict=True)
        ]
    else:
        at = position_stations(path)
        places = _positions(surveys, path.x[at], path.y[at], source, crs)
        stations = [{**surveys.quantity("tvd", tvd), **place} for tvd, place in zip(path.tvd[at], places, strict=True)]
    for md, cells in zip(path.md[at], stations, strict=True):
        surveys.append({"well": name, **surveys.quantity("md", md), **cells}, after=earlier[-1] if earlier else None)


def _positions(table: TableEdit, x: Array, y: Array, source: str, crs: str) -> list[Cells]:
    decimals = 11 if parse_crs(crs).is_geographic else 6
    points = zip(*transform(x, y, source, crs), strict=True)
    return [{"x": table.number(east, decimals), "y": table.number(north, decimals)} for east, north in points]


def _write_tops(tops: TableEdit, name: str, well: Well, saved: Well | None, moved: bool) -> None:
    """A top keeps its row, and with it the user's other cells."""
    rows = {row.number: row for row in tops.rows_of(well.name) if not why_no_top(row.text("top"))}
    first, earlier = next(iter(rows.values()), None), in_order(saved.picks) if saved else []
    if saved and not moved and _same_tops(saved, well):
        return
    previous: Row | None = None
    gone = [each for each in earlier if _identity(each) not in map(_identity, well.picks)]
    for top, laid_out in zip(in_order(well.picks), tops_table(well).itertuples(), strict=True):
        match = next((each for each in earlier if _identity(each) == _identity(top)), None)
        renamed = (each for each in gone if each in earlier and each.level == top.level and each.md == top.md)
        match = match or next(renamed, None)
        row = rows.pop(match.row, None) if match and match.row else None
        cells = _depth_cells(tops, well, top, None if moved else row, drilled=bool(saved and saved.drilled))
        if match and row:
            earlier.remove(match)
            if match in gone:
                cells = {**cells, "top": as_text(top.name)}
                if level_of(row.text("level"), top.name) != top.level:
                    cells["level"] = laid_out.level
            if unit_key(row.text("parent")) in {each.key for each in gone if each.key}:
                cells = {**cells, "parent": as_text(laid_out.parent)}
            if moved or "parent" in cells or not _same_top(match, top):
                tops.update(row, cells)
            previous = row
            continue
        needs_level = "level" in tops.table.headings or level_of("", top.name) != top.level
        cells = {"well": name, "top": as_text(top.name), **cells, "level": laid_out.level if needs_level else ""}
        if "parent" in tops.table.headings:
            cells = {**cells, "parent": as_text(laid_out.parent)}
        tops.append(cells, after=previous, before=first)
    # A row that was dropped on reading was never shown, so the user has not asked for it to go.
    shown = {top.key for top in (*well.picks, *(saved.picks if saved else ()))}
    for row in rows.values():
        if moved or unit_key(row.text("top")) in shown:
            tops.remove(row)


def _depth_cells(tops: TableEdit, well: Well, top: Top, row: Row | None, *, drilled: bool) -> Cells:
    def filled(stem: str) -> bool:
        return row is not None and row.optional(tops.table.quantity(stem, "length")) is not None

    tvd = float(well.path.tvd_at(top.md))
    # A path that climbs meets one vertical depth twice. The reader prefers md, so that is left empty where it can be.
    along_hole = drilled or abs(well.path.md_at(tvd) - top.md) > _SAME_DEPTH or (filled("md") and not filled("tvdss"))
    return {
        **tops.quantity("md", top.md if along_hole else None),
        **tops.quantity("tvdss", tvd - well.datum.kb if filled("tvdss") or not along_hole else None),
        **tops.quantity("base_md", top.base_md),
        **tops.quantity("uncertainty", top.uncertainty),
    }


def _check_reopened(folder: Path, contents: dict[Path, bytes], block: Block, well: Well) -> None:
    """Read the new tables as a block first: the well must come back as it is, and so must every other."""
    try:
        reopened = open_edited(block, folder, contents)
        for expected in block.with_well(well).wells:
            found = reopened[expected.name]
            if not (_same_course(found, expected) and _same_tops(found, expected)):
                raise InputError(f"well {expected.name} would not read back the same. Check its rows in the tables.")
    except (InputError, OSError) as error:
        raise InputError(f"Well {well.name} was not saved, because afterwards: {error}") from None


def _same_course(one: Well, other: Well) -> bool:
    sizes = [(each.datum.kb, each.datum.mudline, each.datum.offshore, each.path.td) for each in (one, other)]
    return (
        bool(np.allclose(sizes[0], sizes[1], rtol=0, atol=_SAME_DEPTH))
        and separation(one.path, other.path) < _SAME_PLACE
    )


def _same_tops(one: Well, other: Well) -> bool:
    return len(one.picks) == len(other.picks) and all(map(_same_top, in_order(one.picks), in_order(other.picks)))


def _same_top(one: Top, other: Top) -> bool:
    sizes = np.array([(each.md, each.base_md, each.uncertainty) for each in (one, other)], float)
    return _identity(one) == _identity(other) and bool(
        np.allclose(sizes[0], sizes[1], rtol=0, atol=0.004, equal_nan=True)
    )


def _identity(top: Top) -> tuple[str, int]:
    return top.key or top.name.lstrip("'"), top.level
