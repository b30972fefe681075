"""What a reader finds in a file. It yields these items one by one, and the import joins and writes them.

Lengths are in metres, mud weights in sg and pressures in MPa. Map positions stay in the units of their `crs`, with x
the easting or longitude. A fact that the file does not state is None or empty: a reader never supplies a default.

`well` is whatever the file calls the well: a name, a UWI or a record's id. Spellings are joined by the import, which
also applies the user's renames. An `Alias` links what no spelling could.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from mww_plugin.block.block import Block
from mww_plugin.block.logs.conditioning import LogRun
from mww_plugin.block.surface import Surface
from mww_plugin.block.well import Well
from mww_plugin.physics.arrays import Array

RecordTable = Literal["tests", "mud", "casing", "cores", "velocities", "events", "interpretations"]
Record = Mapping[str, float | str | None]


def few(names: Iterable[str], most: int = 12) -> list[str]:
    """The first few, and how many more there are."""
    names = list(names)
    return names if len(names) <= most + 1 else [*names[:most], f"and {len(names) - most:,} more"]


def listed(names: Iterable[str], most: int = 12) -> str:
    """Those, for a sentence."""
    return ", ".join(few(names, most))


@dataclass(frozen=True, eq=False)
class Item:
    """Anything that a reader yields."""


@dataclass(frozen=True)
class FoundHead(Item):
    """Any of the facts of a row of wells.csv. `kb` is the height above sea level from which measured depths count.

    `incidental` marks facts that a file only mentions or implies, as a log's header does. They fill gaps, and where
    they disagree with a stated fact that is reported, but the stated one stands. `site` is the id of a `Site`.
    """

    well: str
    x: float | None = None
    y: float | None = None
    crs: str = ""
    kb: float | None = None
    water_depth: float | None = None
    ground: float | None = None
    td: float | None = None
    parent: str = ""
    status: str = ""
    site: str = ""
    incidental: bool = False
    others: Record = field(default_factory=dict)


@dataclass(frozen=True)
class FoundSite(Item):
    """A surface location that is no bore itself, as an OSDU Well is. `head.well` is its id.

    Bores whose `Head.site` is that id take from it the facts that they lack. Several such bores share a parent, `name`.
    """

    head: FoundHead
    name: str = ""


@dataclass(frozen=True)
class Alias(Item):
    """`other`, such as a UWI or a record's id, is the well that people call `well`."""

    well: str
    other: str


@dataclass(frozen=True, eq=False)
class Survey(Item):
    """Stations at `md`, with angles in degrees, or with `tvd` below the drill floor and a place, or with both.

    `tvdss`, positive down, may stand in for `tvd`.
    The place is `x` and `y` in `crs` (if that is empty, the head's), or `east` and `north` in metres from the wellhead.
    `azimuth_from` is empty where the file does not say. The last station stands in for a TD that nothing states.
    """

    well: str
    md: Array
    inclination: Array | None = None
    azimuth: Array | None = None
    azimuth_from: Literal["grid", "true", ""] = ""
    tvd: Array | None = None
    x: Array | None = None
    y: Array | None = None
    crs: str = ""
    east: Array | None = None
    north: Array | None = None
    tvdss: Array | None = None


@dataclass(frozen=True)
class FoundPick(Item):
    """A top, at `md` or `tvdss` (positive down) or both.

    Unless it is `literal`, one called Seabed or TD is a fact of the head, and "Base X" is the base of the unit X.
    """

    well: str
    top: str
    md: float | None = None
    tvdss: float | None = None
    base_md: float | None = None
    level: str = ""
    parent: str = ""
    uncertainty: float | None = None
    others: Record = field(default_factory=dict)
    literal: bool = False


@dataclass(frozen=True)
class FoundRows(Item):
    """One well's rows of a table, by the block's metric column names: {"md_m": 1200.0, "velocity_m_s": 2150.0}."""

    table: RecordTable
    well: str
    rows: Sequence[Record]


@dataclass(frozen=True, eq=False)
class Log(Item):
    """One run, which becomes a LAS file in logs/. It is put on disk at once, so yield each run as it is read.

    Give `verbatim` if the block reads that LAS file as it is to the same `run`. The file is then copied.
    """

    well: str
    run: LogRun
    verbatim: Path | None = None


@dataclass(frozen=True, eq=False)
class FoundFault(Item):
    """A shapely line or polygon in `crs`."""

    name: str
    geometry: Any
    crs: str
    sealing: float | None = None


@dataclass(frozen=True, eq=False)
class FoundSurface(Item):
    """A top's depth from seismic."""

    top: str
    surface: Surface


@dataclass(frozen=True)
class SettingsFile(Item):
    """A block's settings.toml, which is copied."""

    path: Path


@dataclass(frozen=True)
class FoundColumn(Item):
    """How a column or a curve was understood, for the report and the preview. No `meaning` says that it is unused."""

    heading: str
    meaning: str = ""
    unit: str = ""
    sample: str = ""


@dataclass(frozen=True)
class Note(Item):
    """Something that the user should know about what was taken."""

    message: str


@dataclass(frozen=True)
class Skipped(Item):
    """A part of the file that was not taken, such as "line 12" or "trajectory A", with the cause and the remedy."""

    what: str
    cause: str


@dataclass(frozen=True)
class Companion(Item):
    """Another file that was read with this one, as an .h5 or a sample file is. It is not imported by itself.

    Files are read in the order of how sure their readers are, so an owner comes before its companions.
    """

    path: Path


@dataclass(frozen=True)
class Finished:
    """The block as this import leaves its heads, paths and tops, without logs. Positions are in `block.crs`.

    `find` gives the well of a name or an id as the file spells it, or None if there is none or it is incomplete.
    """

    block: Block
    find: Callable[[str], Well | None]


@dataclass(frozen=True)
class Later(Item):
    """Work that needs the finished wells. It may yield rows, picks, faults, surfaces, notes and skipped parts."""

    work: Callable[[Finished], Iterable[Item]]
