"""A well's tops from the other drilled wells', and the same surfaces as contours."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import shapely

from mww_plugin.block.block import Block
from mww_plugin.block.findings import Finding
from mww_plugin.block.names import unit_key, well_key
from mww_plugin.block.path import Datum, WellPath
from mww_plugin.block.planned_path import separation
from mww_plugin.block.tops import Top
from mww_plugin.block.well import Well
from mww_plugin.common.errors import InputError
from mww_plugin.common.memory_cache import Slot
from mww_plugin.common.units import unit_system
from mww_plugin.formats.folder.block_source import BlockSource, as_block
from mww_plugin.formats.job_files.survey_file import SurveyFile
from mww_plugin.formats.job_files.tops_file import tops_lines, tops_table, write_tops
from mww_plugin.formats.tables.files import block_table, table_file
from mww_plugin.formats.tables.table import LARGEST_TABLE, read_bytes
from mww_plugin.formats.tables.well_tables import Heads, WellHead
from mww_plugin.physics.arrays import Array
from mww_plugin.structure.contours import contour_lines
from mww_plugin.structure.layer_model import Structure
from mww_plugin.structure.mapped_tops import Mapped
from mww_plugin.structure.prognosis import Expected, expected_tops
from mww_plugin.structure.succession import Horizon, Succession

if TYPE_CHECKING:
    import striplog

Position = tuple[float, float]

_STRUCTURES: Slot[Mapped] = Slot("structures", size=4, portable=True)
_SURVEYS: Slot[tuple[SurveyFile | None, dict[str, WellHead]]] = Slot("whole surveys")
_HORIZONS: Slot[list[Horizon]] = Slot("order of units", size=2, portable=True)
_FEW_WELLS = 4
# On North Sea wells, hidden in turn, more than this gave the same error and an uncertainty that was too wide.
_NEAREST_WELLS = 20
_NEAR = 5000.0


@dataclass(frozen=True, eq=False)
class EstimatedTops:
    """`well` is a well of the block, with estimated tops in place of its own."""

    block: Block
    well: Well

    @property
    def picks(self) -> tuple[Top, ...]:
        """The tops from the top down, with measured depths in metres."""
        return self.well.picks

    @cached_property
    def tops(self) -> pd.DataFrame:
        """Laid out as tops.csv. `uncertainty_m` is one standard deviation of the vertical depth."""
        return tops_table(self.well)

    @property
    def striplog(self) -> "striplog.Striplog":
        """The same tops as intervals."""
        return self.well.tops

    def save(self, path: str | Path) -> Path:
        """Write `tops` as CSV. Only an earlier file of this kind is replaced, and never a file of the block."""
        write_tops(self.tops, Path(path), self.block.folder)
        return Path(path)


@dataclass(frozen=True, eq=False)
class Prognosis(EstimatedTops):
    """`sources` are the bores that the prognosed tops rest on.

    `on_surfaces` names the tops that rest on a seismic surface, and `surface_notes` says how each surface was used.
    """

    sources: tuple[Well, ...]
    on_surfaces: tuple[str, ...] = ()
    surface_notes: tuple[str, ...] = ()

    @property
    def warnings(self) -> list[str]:
        """What limits the trust in these tops, and how each surface was used."""
        path, notes = self.well.path, []
        if len({each.parent_key for each in self.sources}) < _FEW_WELLS:
            notes.append(f"With fewer than {_FEW_WELLS} other wells, the dip and the uncertainty are largely assumed.")
        heads = np.array([(each.path.x[0], each.path.y[0]) for each in self.sources])
        if np.hypot(*(heads - (path.x[0], path.y[0])).T).min() > max(np.hypot(*np.ptp(heads, axis=0)) / 2, _NEAR):
            advice = (
                "misties are carried a long way."
                if self.on_surfaces
                else "dip is carried a long way. Check it on seismic."
            )
            notes.append(f"The well is far outside the others, so their {advice}")
        if below := sum(top.md > path.td for top in self.picks):
            notes.append(f"{below} of the tops lie below TD, where measured depth continues straight down.")
        return [*notes, *self.surface_notes] + [
            f"Left out: {each}" for each in self.block.findings if each.severity == "error"
        ]

    def summary(self, units: str = "metric") -> str:
        """A table of the tops with their uncertainty, followed by the warnings."""
        wells = len({each.parent_key for each in self.sources})
        title = f"{self.well.name}: {len(self.picks)} tops from {wells} other well{'s' if wells > 1 else ''}."
        remarks = ["on its surface" if top.name in self.on_surfaces else "" for top in self.picks]
        return "\n".join([title, *tops_lines(self.well, remarks, unit_system(units)), *self.warnings])


def prognose(block: BlockSource, well: str | Well) -> Prognosis:
    """The tops that the nearest other drilled wells lead one to expect along this well's path, also below its TD.

    Its own tops and TD play no part, nor do other planned wells. A `Well` need not be in the block.
    """
    block = as_block(block)
    target = block[well] if isinstance(well, str) else well
    path = _surveyed_path(block, target)
    near = _kept(block, _nearest(wells_with_tops(block, target.name), middle_of(path)))
    tops = expected_tops(near.structure, path, target.datum)
    prognosed = replace(target, picks=_as_picks(tops, target.path, target.datum))
    mapped = tuple(top.name for top in tops if top.on_surface)
    return Prognosis(block, prognosed, near.structure.succession.wells, mapped, tuple(near.notes(mapped)))


def top_names(block: BlockSource) -> list[str]:
    """The drilled wells' tops, from the top down, each group before its formations."""
    block = as_block(block)
    return [each.name for each in horizons_of(block)]


def horizons_of(block: Block, without: str = "") -> list[Horizon]:
    """The units of all the drilled wells but `without`, from the top down."""
    sources = wells_with_tops(block, without)
    horizons = block.cache.get(_HORIZONS, sources, lambda: Succession(sources).horizons) if sources else []
    return [each for each in horizons if not each.after]


def top_contours(
    block: Block, top: str, interval: float | None = None, *, near: Position | None = None
) -> list[tuple[float, Array]]:
    """Lines of equal depth below sea level, as (depth in metres, N by 2 positions in the block's CRS).

    They cover the neighbourhood of the wells that met the top, and follow its seismic surface if it has one.
    In a large block, `near` gives those that a prognosis at that spot rests on. The default `interval` is round, and
    gives about ten.
    """
    return contour_lines(*structure_with(block, top, near), interval)


def structure_with(block: Block, top: str, near: Position | None = None) -> tuple[Structure, int]:
    """A structure that has this top, and the top's index in it.

    It is that of the whole of a small block, or of the wells `near` a spot. Across a large block, where all the tops
    together would take long and say no more, this top is kriged alone.
    """
    key, sources = unit_key(top), wells_with_tops(block, "")
    met = tuple(well for well in sources if any(each.key == key for each in well.picks))
    if sources and not (key and met):
        raise InputError(
            f"No drilled well in tops.csv has a top called {top!r}. Choose one of: {', '.join(top_names(block))}."
        )
    if near is not None:
        sources = _nearest(sources, near)
        sources = sources if set(sources) & set(met) else _nearest(met, near)
    elif len({well.parent_key for well in sources}) > _NEAREST_WELLS:
        sources = tuple(replace(well, picks=tuple(each for each in well.picks if each.key == key)) for well in met)
    structure = _kept(block, sources).structure
    return structure, [(each.key, each.after) for each in structure.succession.horizons].index((key, ""))


def structure_near(block: Block, shape: shapely.Geometry, without: str) -> Structure:
    """Of the wells but `without` that are nearest to a point or a line on the map."""
    return _kept(block, _nearest(wells_with_tops(block, without), shape)).structure


def surface_findings(block: Block) -> list[Finding]:
    """What is wrong with each surface, and what the wells had to settle about it."""
    sources = wells_with_tops(block, "") if block.surfaces else ()
    return _kept(block, sources).findings if sources else []


def picks_along(block: Block, name: str, whole: WellPath, path: WellPath, datum: Datum) -> tuple[Top, ...]:
    """The tops of a new well. `whole` is all that is known of the course of which `path` is the part down to TD."""
    structure = _kept(block, _nearest(wells_with_tops(block, name), middle_of(whole))).structure
    return _as_picks(expected_tops(structure, whole, datum), path, datum)


def middle_of(path: WellPath) -> Position:
    """Half way from head to end on the map, which tells apart the wells of one platform."""
    return float(path.x[0] + path.x[-1]) / 2, float(path.y[0] + path.y[-1]) / 2


def _nearest(wells: Sequence[Well], spot: Position | shapely.Geometry) -> tuple[Well, ...]:
    """In their given order. A well and its sidetracks count as one."""
    middles = shapely.points(np.reshape([middle_of(well.path) for well in wells], (-1, 2)))
    away = shapely.distance(middles, spot if isinstance(spot, shapely.Geometry) else shapely.Point(spot))
    by_distance = [wells[index] for index in np.argsort(away, kind="stable")]
    parents = list(dict.fromkeys(well.parent_key for well in by_distance))[:_NEAREST_WELLS]
    return tuple(well for well in wells if well.parent_key in parents)


def _kept(block: Block, sources: tuple[Well, ...]) -> Mapped:
    """The structure of these wells, with the block's surfaces tied to them. Only the first click pays for it."""
    if not sources:
        raise InputError(
            "tops.csv has no named tops for any other drilled well. Add some."
            " A well counts as drilled once it has a log, a test or a mud weight."
        )
    return block.cache.get(
        _STRUCTURES,
        (sources, block.faults, block.surfaces, block.crs),
        lambda: Mapped(Structure(Succession(sources), block.faults), block.surfaces, block.crs),
    )


def _as_picks(tops: list[Expected], path: WellPath, datum: Datum) -> tuple[Top, ...]:
    return tuple(
        Top(top.name, path.md_at(round(top.tvdss, 2) + datum.kb), None, top.level, round(top.uncertainty, 1))
        for top in tops
    )


def wells_with_tops(block: Block, without: str) -> tuple[Well, ...]:
    """The drilled wells but `without` that have a named top, in order of name."""
    others = (well for well in block.wells if well.drilled and well_key(well.name) != well_key(without))
    return tuple(sorted((well for well in others if well.top_keys), key=lambda well: well.name))


def _surveyed_path(block: Block, well: Well) -> WellPath:
    """A well's path stops at TD, so a survey that turns below it is read again, lest TD decide where deep tops lie."""
    surveys, heads = block.cache.get(_SURVEYS, block.folder, lambda: _read_surveys(block.folder))
    if surveys is None or well.name not in surveys or well_key(well.name) not in heads:
        return well.path
    try:
        whole = surveys.whole_path(well.name, heads[well_key(well.name)], block.crs)
    except InputError:
        return well.path
    # A well that was moved or turned in memory is no longer the one in the file.
    return whole if separation(well.path, whole) < 0.1 else well.path


def _read_surveys(folder: Path | None) -> tuple[SurveyFile | None, dict[str, WellHead]]:
    wells, stations = (table_file(folder, name) if folder else None for name in ("wells", "surveys"))
    if not wells or not stations:
        return None, {}
    heads = {}
    try:
        table = block_table(wells, read_bytes(wells, LARGEST_TABLE))
        reader, surveys = Heads(table), SurveyFile(block_table(stations, read_bytes(stations, LARGEST_TABLE)))
    except InputError:
        return None, {}
    for row in table:
        try:
            if row.used:
                heads[well_key(row.text("well"))] = reader.read(row)
        except InputError:
            continue  # already among the block's findings
    return surveys, heads
