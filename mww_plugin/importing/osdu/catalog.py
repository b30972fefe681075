"""The records that others point to. They may be in any file of the import."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from mww_plugin.block.names import well_key
from mww_plugin.common.errors import InputError
from mww_plugin.importing.osdu.records import Record, objects, read_records, text, word
from mww_plugin.importing.source import Source

_KEPT = ("Well", "Wellbore", "WellboreTrajectory")


class Catalog:
    """Wells, wellbores, trajectories and datasets, by id."""

    _latest: "Catalog | None" = None

    def __init__(self, files: tuple[Path, ...]) -> None:
        self._files = files
        self._records: dict[str, Record] = {}
        self.files_by_stem: dict[str, list[Path]] = defaultdict(list)
        for path in files:
            self.files_by_stem[path.stem.casefold()].append(path)
            if path.suffix.lower() == ".json":
                with suppress(InputError):  # reported when that file's turn comes
                    self._add(read_records(path))

    @classmethod
    def of(cls, source: Source) -> "Catalog":
        """The files of one import share their `neighbours`, so those are read once, and again at the next import."""
        if not source.neighbours:
            return cls((source.path,))
        if cls._latest is None or cls._latest._files is not source.neighbours:
            cls._latest = cls(source.neighbours)
        return cls._latest

    def _add(self, records: Iterable[Record]) -> None:
        for record in records:
            if record.entity == "WellboreTrajectory":
                record = replace(record, data={}, meta=[])  # it matters only that it is there
            if record.id and (record.entity in _KEPT or record.entity.startswith("File")):
                self._records[_key(record.id, record)] = record

    def find(self, record_id: str, seen_from: Record) -> Record | None:
        """The record that an id in `seen_from` refers to, if it is among the files."""
        return self._records.get(_key(record_id, seen_from))

    def well_of(self, bore: Record) -> Record | None:
        """A wellbore's Well record, if it is among the files."""
        return self.find(bore.link("WellID"), bore)

    def has_bores(self, well: Record) -> bool:
        """Whether any wellbore among the files belongs to this Well."""
        return well.id in self._wells_with_bores

    def name(self, bore: Record) -> str:
        """Bores of different wells may all be called ST1, and must not become one."""
        name = self._full_name(bore)
        return name if self._full_names[well_key(name)] < 2 else f"{name} {_tail(bore)}"

    def identifiers(self, bore: Record) -> list[str]:
        """Its UWIs. A sidetrack often has that of its well, which would make the two bores one."""
        return [each for each in _identifiers(bore) if self._identifier_counts[well_key(each)] < 2]

    def _full_name(self, bore: Record) -> str:
        name, well = _own_name(bore), self.well_of(bore)
        if well and self._own_names[well_key(name)] > 1 and _own_name(well) not in name:
            return f"{_own_name(well)} {name}"
        return name

    @cached_property
    def _bores(self) -> list[Record]:
        return [record for record in self._records.values() if record.entity == "Wellbore" and not is_stub(record)]

    @cached_property
    def _wells_with_bores(self) -> set[str]:
        return {bore.link("WellID") for bore in self._bores}

    @cached_property
    def _identifier_counts(self) -> Counter[str]:
        return Counter(
            key for bore in self._bores for key in set(map(well_key, (_own_name(bore), *_identifiers(bore))))
        )

    @cached_property
    def _own_names(self) -> Counter[str]:
        return Counter(well_key(_own_name(bore)) for bore in self._bores)

    @cached_property
    def _full_names(self) -> Counter[str]:
        return Counter(well_key(self._full_name(bore)) for bore in self._bores)


def is_stub(bore: Record) -> bool:
    """It gives an id a name and says no more, as those of the offsets do in our export."""
    return bore.entity == "Wellbore" and set(bore.data) == {"FacilityName"}


def _key(record_id: str, record: Record) -> str:
    """A manifest's surrogate keys mean something only inside it."""
    return f"{record.path} {record_id}" if record_id.startswith("surrogate-key") else record_id


def _identifiers(bore: Record) -> list[str]:
    aliases = (*objects(bore.data, "NameAliases"), *objects(bore.data, "FacilityNameAliases"))
    unique = ("uniqueidentifier", "uwbi", "uwi")
    return [text(each, "AliasName") for each in aliases if word(each, "AliasNameTypeID") in unique]


def _tail(record: Record) -> str:
    return unquote(record.id.rpartition(":")[2])


def _own_name(record: Record) -> str:
    return text(record.data, "FacilityName") or _tail(record) or record.path.stem
