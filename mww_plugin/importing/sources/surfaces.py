"""A top's depth surface: a ZMAP, IRAP or GeoTIFF grid, or points."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from mww_plugin.block.names import unit_key
from mww_plugin.block.surface import MOST_POINTS, Points, Surface, SurfaceNodes, mapped_top
from mww_plugin.common.errors import InputError
from mww_plugin.formats.maps.map_table import Z, bare_columns, has_position, heading_like
from mww_plugin.formats.maps.surface_file import IN_TIME, LARGEST_SURFACE, grid_format, read_surface
from mww_plugin.formats.maps.surface_ties import UncheckedError, settle
from mww_plugin.formats.tables.table import read_bytes
from mww_plugin.importing.found import Companion, Finished, FoundSurface, Item, Later, Note
from mww_plugin.importing.source import POSSIBLE, Source
from mww_plugin.importing.sources import faults

FORMAT = "depth surface"

# Headings of the tables of heads, paths, tops and velocities, which have positions and depths too.
_OF_WELLS = r"(well|bore|hole|measured|total|water|ground|r?kb|inc|az|v(el|nmo|int)|\w*rms|\w*stack)\w*"
_OF_WELLS += r"|(md|td)(_\w+)?|uwi|api|top|surface"
_EXAMPLES = {"crs": ("crs", "EPSG:23031"), "unit": ("depth-unit", "m"), "sign": ("z", "depth")}


def recognise(source: Source) -> float:
    """A grid by its header, or points by their headings or as bare columns."""
    if grid_format(source.start):
        return True
    if faults.recognise(source):
        return False
    if headings := source.headings(has_position):
        fits = heading_like(headings, Z) and not heading_like(headings, _OF_WELLS)
        named = "name" in headings and "petrel points" not in source.start_text.lower()
        return bool(fits and not named)
    return POSSIBLE if 3 <= bare_columns(source.plain_text) <= 5 else False


def read(source: Source) -> Iterator[Item]:
    """The surface waits for the wells' tops, which may settle its sign and unit."""
    sheet, in_time = read_surface(source.path, read_bytes(source.path, LARGEST_SURFACE))
    if source.fact("domain", "time" if in_time else "").lower() not in ("", "depth"):
        raise InputError(f"{IN_TIME}. If it is in depth already, give {source.option('domain', 'depth')}.")
    stated = {True: "depth", False: "elevation", None: ""}[sheet.down]
    sign, crs = source.fact("z", stated).lower(), source.fact("crs", sheet.crs)
    if sign not in ("", "depth", "elevation"):
        raise InputError(f"z is {sign[:20]!r}. Give {source.option('z', 'depth')}, or elevation.")
    unit = source.fact("depth-unit", {1.0: "m", None: ""}.get(sheet.unit, "ft"))
    sheet = SurfaceNodes(sheet.nodes, crs and source.crs(crs), source.depth_factor(unit) if unit else None, _down(sign))
    if (prj := source.path.with_suffix(".prj")).is_file():
        yield Companion(prj)
    if isinstance(sheet.nodes, Points) and len(sheet.nodes.xy) > 0.99 * MOST_POINTS:
        yield Note(f"At most {MOST_POINTS:,} of its points are kept. Export it as a grid to keep all of its detail.")
    yield Later(partial(_settled, source, sheet))


def _down(sign: str) -> bool | None:
    return sign == "depth" if sign else None


def _settled(source: Source, sheet: SurfaceNodes, finished: Finished) -> Iterator[Item]:
    wells, name = finished.block.wells, source.top()
    names = {top.key: top.name for well in wells for top in well.picks}
    key = mapped_top(name, names)
    try:
        depths = settle(sheet, key or unit_key(name), wells, finished.block.crs or sheet.crs)
    except UncheckedError as error:
        options = [source.option(*_EXAMPLES[each]) for each in error.missing]
        advice = f", or name its top with {source.option('top', 'NAME')}" if names and not key else ""
        raise InputError(f"{error} Give {' and '.join(options)}{advice}.") from None
    except InputError as error:
        known = re.search("sign or unit", str(error)) and f" Use {source.option('z', 'depth')} or --depth-unit."
        raise InputError(f"{error}{known or ''}") from None
    if depths.note:
        yield Note(f"It is {depths.note}")
    if not key:
        yield Note(f"No well has a top called {name}, so it is not used yet. Name its top with --top.")
    top = names[key] if key else name
    yield FoundSurface(top, Surface(top, source.path.name, partial(replace, depths.stated)))
