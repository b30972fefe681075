"""Deciding which of the names in an import, and in its block, are one well."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from enum import IntEnum

from mww_plugin.block.names import well_key
from mww_plugin.common.errors import InputError
from mww_plugin.formats.tables.table import Table
from mww_plugin.importing.found import Alias, FoundHead
from mww_plugin.importing.merging.gathering import Reading

_ID_DIGITS = 8
Origin = tuple[str, str]  # a format and a file


class Standing(IntEnum):
    """A well is called by the best of its names."""

    BLOCK = 0
    BLOCK_ROWS = 1
    CHOSEN = 2
    HEAD = 3
    MENTIONED = 4
    ID = 5


@dataclass
class _Name:
    standings: dict[str, Standing] = field(default_factory=dict)
    origins: set[Origin] = field(default_factory=set)

    def best(self) -> tuple[Standing, bool, int, str]:
        """Among equals, the fuller name, and one with its slashes."""
        return min((rank, "/" not in name, -len(well_key(name)), name) for name, rank in self.standings.items())


class WellNames:
    """Tell it every name and link, then `settle`. Two wells of the block are never joined."""

    def __init__(self, renames: dict[str, str]) -> None:
        self.notes: list[str] = []
        self._renames = {well_key(old): (old, new) for old, new in renames.items()}
        self._renamed: dict[str, str] = {}
        self._names: dict[str, _Name] = defaultdict(_Name)
        self._claims: dict[str, dict[str, str]] = defaultdict(dict)
        self._joined: dict[str, str] = {}
        self._reasons: dict[str, str] = {}
        self._ids: dict[str, list[str]] = defaultdict(list)

    def see(self, name: str, standing: Standing, origin: Origin) -> str:
        """Returns its key."""
        if standing > Standing.BLOCK_ROWS and well_key(name) in self._renames:
            self._renamed[name] = self._renames[well_key(name)][1]
            name, standing = self._renamed[name], Standing.CHOSEN
        known = self._names[well_key(name)]
        known.standings[name] = min(standing, known.standings.get(name, standing))
        known.origins.add(origin)
        return well_key(name)

    def link(self, well: str, other: str, origin: Origin, standing: Standing = Standing.MENTIONED) -> None:
        """Notes that `other` is an id of this well."""
        key, alias = self.see(well, standing, origin), self.see(other, Standing.ID, origin)
        if key != alias and any(map(str.isdigit, other)):  # a header's UWI is often UNKNOWN
            self._claims[alias][key] = other

    def settle(self) -> None:
        """Joins the names that share an id or are each other's short form."""
        used = {well_key(name) for name in self._renamed}
        if unused := [old for key, (old, _) in self._renames.items() if key not in used]:
            raise InputError(f"--rename: no file to import has a well called {unused[0]!r}. Check its spelling.")
        for alias, claims in self._claims.items():
            other = next(iter(claims.values()))
            if len(claims) > 1 and not self._may_share(other, list(claims)):
                names = ", ".join(self._names[key].best()[-1] for key in list(claims)[:4])
                self.notes.append(f"{names} have the same id {other}, but stay apart. Join them with --rename.")
                continue
            # A record that is known by its id alone gives that id as a head's name.
            standings = self._names[alias].standings
            standings.update({name: Standing.ID for name, rank in standings.items() if rank > Standing.CHOSEN})
            for key in claims:
                self._join(key, alias, f"by the id {other}")
            self._ids[alias].append(other)
        self._join_short_forms()

    def __getitem__(self, name: str) -> str:
        """What the block calls the well of this name or id."""
        key = well_key(self._renamed.get(name, name))
        return self._names[self._root(key)].best()[-1] if key in self._names else name

    def find(self, name: str) -> str:
        """The same for a name that the user typed, which must be known."""
        name = self._renames.get(well_key(name), ("", name))[1]
        if well_key(name) not in self._names:
            raise InputError(
                f"There is no well called {name!r} in the block or the files.{self.hint(name, self.wells())}"
            )
        return self[name]

    def wells(self) -> list[str]:
        """Each by its best name."""
        return list(dict.fromkeys(self._names[self._root(key)].best()[-1] for key in self._names))

    def ids(self) -> dict[str, list[str]]:
        """For each well, the ids by which a later import may know it."""
        ids: dict[str, list[str]] = defaultdict(list)
        for others in self._ids.values():
            ids[self[others[0]]] += [other for other in others if well_key(other) != well_key(self[other])]
        return ids

    def how(self, name: str) -> str:
        """Why this spelling is taken for its well."""
        if name in self._renamed:
            return "renamed"
        key = well_key(name)
        return "" if name == self[name] else self._reasons.get(key, "by spelling")

    @staticmethod
    def hint(name: str, others: list[str], likeness: float = 0.6) -> str:
        """A sentence that suggests the nearest of the others, whatever their case and punctuation, or nothing."""
        keys = {well_key(other): other for other in others if other != name}
        within = [key for key in keys if f" {key} " in f" {well_key(name)} "]
        near = sorted(within, key=len)[-1:] or get_close_matches(well_key(name), keys, n=1, cutoff=likeness)
        return f" The nearest is {keys[near[0]]}." if near else ""

    def _may_share(self, other: str, keys: list[str]) -> bool:
        """Sidetracks share an API number, and a template's UWI is in every file that one program wrote."""
        formats = [each for key in keys for each in {form for form, _ in self._names[key].origins}]
        extends = any(one != two and one.startswith(two + " ") for one in keys for two in keys)
        return sum(map(str.isdigit, other)) >= _ID_DIGITS and len(formats) == len(set(formats)) and not extends

    def _join_short_forms(self) -> None:
        """F-12 is 15/9-F-12, if no other quadrant and block has an F-12 and no one file has both names."""
        longer = defaultdict(list)
        for key in self._names:
            if found := re.fullmatch(r"\d+ \d+ ([^\W\d]+ \d.*)", key):
                longer[found[1]].append(key)
        for short, (key, *rivals) in longer.items():
            if short in self._names and not rivals and self._names[short].origins.isdisjoint(self._names[key].origins):
                standings = self._names[key].standings
                standings.update({name: min(rank, Standing.HEAD) for name, rank in standings.items()})
                self._join(key, short, "as its short or full form")

    def _join(self, one: str, other: str, reason: str) -> None:
        better, worse = sorted((self._root(one), self._root(other)), key=lambda key: self._names[key].best())
        if better != worse and self._names[worse].best()[0] != Standing.BLOCK:
            self._joined[worse], self._reasons[worse] = better, reason

    def _root(self, key: str) -> str:
        while key in self._joined:
            key = self._joined[key]
        return key


def part_namesakes(wells: Table, readings: Sequence[Reading]) -> list[str]:
    """Adds its id to the name in each file that means another well, and returns what to tell the user.

    The plain name stays with the well that the block or a list of heads has under it.
    """
    listed = [
        Alias(row.text("well"), other)
        for row in wells
        for other in (*row.text("also_known_as").split(" | "), row.text("uwi"), row.text("api"))
    ]
    for reading in readings:
        stated = {head.well for head in reading.of(FoundHead) if not head.incidental}
        listed += [alias for alias in reading.of(Alias) if alias.well in stated]
    listed = [alias for alias in listed if _site(alias.other)]
    holders = {well_key(alias.well): _site(alias.other) for alias in reversed(listed)}
    parted = {(well_key(alias.well.rpartition(" (")[0]), _site(alias.other)): alias.well for alias in listed}
    found = [(reading, alias) for reading in readings for alias in reading.of(Alias) if _site(alias.other)]
    sites, notes = defaultdict(set), []
    for alias in (*listed, *(alias for _, alias in found)):
        sites[well_key(alias.well)].add(_site(alias.other))
    for reading, alias in found:
        key, site = well_key(alias.well), _site(alias.other)
        if (key, site) in parted or (len(sites[key]) > 1 and holders.get(key) != site):
            name = parted.setdefault((key, site), f"{alias.well} ({alias.other})")
            notes.append(f"Wells with different ids are called {alias.well}, so that of {reading.name} is {name}.")
            reading.items = [
                replace(item, well=name) if getattr(item, "well", None) == alias.well else item  # type: ignore[call-arg]
                for item in reading.items
            ]
    return notes


def _site(identifier: str) -> str:
    """The part of an id that sidetracks and completions share. Empty for one of no known form."""
    plain = re.sub(r"[\s/.-]", "", identifier).upper()
    if re.fullmatch(r"\d{9,14}", plain):
        return plain.zfill(len(plain) + len(plain) % 2)[:10]
    return plain[:14] if re.fullmatch(r"1\w{2}\d{9}W\d{1,3}", plain) else ""
