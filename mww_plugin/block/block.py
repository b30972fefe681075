"""A block: wells, faults and settings."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from typing import TYPE_CHECKING, Any

from mww_plugin.block.findings import Finding, FindingError
from mww_plugin.block.names import well_key
from mww_plugin.block.settings import Settings
from mww_plugin.block.surface import Surface
from mww_plugin.block.well import Well
from mww_plugin.common.errors import InputError
from mww_plugin.common.memory_cache import Cache

if TYPE_CHECKING:
    from pathlib import Path

    import welly


@dataclass(frozen=True)
class Fault:
    """A shapely line or polygon in the block's CRS. `sealing` runs from 0 (open) to 1, and is None if unknown."""

    name: str
    geometry: Any
    sealing: float | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Block:
    """`wells` holds those that could be read. Each of the others has a finding of severity `error`.

    `crs` is the metric CRS in which all positions are held. `hashes` has the SHA-256 of each file read so far.
    `unfinished` has the number of each table's last row, if that looks half written.
    """

    wells: tuple[Well, ...]
    crs: str
    faults: tuple[Fault, ...] = ()
    settings: Settings = field(default_factory=Settings)
    findings: tuple[Finding, ...] = ()
    folder: "Path | None" = None
    hashes: Mapping[str, str] = field(default_factory=dict)
    unfinished: Mapping[str, int] = field(default_factory=dict)
    surfaces: tuple[Surface, ...] = ()
    # The drilled wells that could not be read, each with its x and y where those are sound.
    left_out: Mapping[str, tuple[float, ...] | None] = field(default_factory=dict)
    # While a well's curve or trend is being dragged: that well is analysed anew, but the block is not fitted again.
    provisional: bool = False
    # Work that later runs can reuse. Edited copies of a block share it.
    cache: Cache = field(default_factory=Cache, repr=False)

    def __post_init__(self) -> None:
        vars(self).update(wells=tuple(self.wells), faults=tuple(self.faults), surfaces=tuple(self.surfaces))

    def __repr__(self) -> str:
        return f"Block({len(self.wells)} wells, {len(self.faults)} faults)"

    def __len__(self) -> int:
        return len(self.wells)

    def __iter__(self) -> Iterator[Well]:
        return iter(self.wells)

    def __contains__(self, well: object) -> bool:
        """Whether it holds this very well, or one of this name under any usual spelling."""
        return well_key(well) in self._by_key if isinstance(well, str) else well in self.wells

    def __getitem__(self, name: str) -> Well:
        """The well of this name, under any usual spelling."""
        if not isinstance(name, str):
            raise TypeError(f"A well is looked up by its name, as text, not by {name!r}. For a position, use .wells.")
        key = well_key(name)
        if key in self._by_key:
            return self._by_key[key]
        for finding in self.findings:
            if finding.severity == "error" and well_key(finding.well) == key:
                raise FindingError(finding)
        near = get_close_matches(name, self.names, n=12, cutoff=0)
        raise InputError(f"wells.csv has no well called {name!r}. Add it there, or choose one of: {', '.join(near)}.")

    @property
    def names(self) -> list[str]:
        """The wells' names, as wells.csv spells and orders them."""
        return [well.name for well in self.wells]

    @property
    def project(self) -> "welly.Project":
        """The `logs` of every logged well, each with the block's CRS in its location."""
        import pyproj
        import welly

        wells, crs = [well.logs for well in self.wells if well.log_sources], pyproj.CRS(self.crs)
        for well in wells:
            well.location.crs_from_string(f"+init=epsg:{code}" if (code := crs.to_epsg()) else crs.to_proj4())
        return welly.Project(wells)

    def with_well(self, well: Well) -> "Block":
        """A block with this well added, or in place of the one of its name."""
        return replace(self, wells=tuple((self._by_key | {well_key(well.name): well}).values()))

    @cached_property
    def wells_with_top(self) -> Counter[str]:
        """How many wells have each top, by its key."""
        return Counter(key for well in self.wells for key in well.top_keys)

    @cached_property
    def _by_key(self) -> dict[str, Well]:
        return {well_key(well.name): well for well in self.wells}
