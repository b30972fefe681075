"""Joining what the files of an import hold into wells, and laying it over the block."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from mww_plugin.block.names import well_key
from mww_plugin.common.errors import InputError
from mww_plugin.common.progress import Progress
from mww_plugin.formats.folder.opening import MOST_WELLS
from mww_plugin.formats.folder.saving import check_well_name
from mww_plugin.importing.found import Alias, FoundHead, FoundPick, FoundRows, FoundSite, Skipped, Survey
from mww_plugin.importing.merging.changes import Changes
from mww_plugin.importing.merging.corrections import Corrections
from mww_plugin.importing.merging.gathering import Reading
from mww_plugin.importing.merging.heads import BLOCK, Claim, Weight, block_claims, merge_head
from mww_plugin.importing.merging.logs import LogFolder, StagedLog
from mww_plugin.importing.merging.rows import Entry, merge_rows
from mww_plugin.importing.merging.surveys import as_stations, merge_surveys
from mww_plugin.importing.merging.tops import head_facts, top_records
from mww_plugin.importing.merging.well_names import Standing, WellNames, part_namesakes

OfWell = FoundHead | Survey | FoundPick | FoundRows | StagedLog
_OPTION = "your option"


class Merger:
    """`heads` has the facts of each well that the import touches, and `added` counts what is new to each."""

    def __init__(self, changes: Changes, readings: Sequence[Reading], corrections: Corrections) -> None:
        self._changes, self._corrections = changes, corrections
        self.names = WellNames(corrections.renames)
        self.heads: dict[str, FoundHead] = {}
        self.added: dict[str, Counter[str]] = defaultdict(Counter)
        self.spellings: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        self._sites = {site.head.well: site for reading in readings for site in reading.of(FoundSite)}
        changes.notes += part_namesakes(changes.tables["wells"].table, readings)
        self._learn_names(readings)
        self._items: dict[str, dict[Reading, list[OfWell]]] = defaultdict(lambda: defaultdict(list))
        for reading in readings:
            for item in reading.items:
                if isinstance(item, OfWell):
                    self._items[self.names[item.well]][reading].append(item)
        self._given = [replace(head, well=self.names.find(head.well)) for head in corrections.heads]
        # In the order of their list, whose first well gives a block its CRS.
        stated = [
            self.names[head.well] for reading in readings for head in reading.of(FoundHead) if not head.incidental
        ]
        wells = [*stated, *self._items, *(head.well for head in self._given)]
        self.wells = list(dict.fromkeys(wells if readings else [*wells, *self._listed]))
        if len({*self.wells, *self._listed}) > MOST_WELLS:
            raise InputError(f"That is over the limit of {MOST_WELLS:,} wells in a block. Import a part of them.")

    @property
    def has_wells(self) -> bool:
        """Whether the block will list any."""
        return bool(self._listed or self.heads)

    def merge_wells(self, progress: Progress) -> None:
        """Heads, surveys and logs."""
        logs, bores = LogFolder(self._changes), Counter[str]()
        for files in self._items.values():
            bores.update({item.site for items in files.values() for item in items if isinstance(item, FoundHead)})
        ids, claims = self.names.ids(), {well: self._claims(well, bores) for well in self.wells}
        # Tops or tests alone make no well beside others, since theirs may be a misspelt name.
        certain = {*self._listed, *(well for well in self.wells if self._is_certain(well, claims[well]))}
        for number, well in enumerate(self.wells):
            progress(number / len(self.wells), f"Joining {well}")
            if well in certain or not certain:
                self.heads[well] = merge_head(
                    self._changes, well, claims[well], ids.get(well, ()), self._corrections.crs
                )
                self.added[well]["head"] = int(well not in self._listed)
            stations = []
            for reading, found in self._items[well].items():
                for item in found:
                    if reading.name not in self.spellings[well][item.well]:
                        self.spellings[well][item.well].append(reading.name)
                    if isinstance(item, StagedLog):
                        self.added[well]["logs"] += logs.add(item, well, reading.path)
                    elif isinstance(item, Survey):
                        try:
                            stations.append(as_stations(item, self.heads[well], reading.name, reading.notes))
                        except InputError as error:
                            reading.lost.append(Skipped(f"the survey of {well}", str(error)))
            if stations:
                self.added[well]["surveys"] += merge_surveys(self._changes, self.heads[well], stations)

    def take_later(self, reading: Reading, items: Sequence[object]) -> None:
        """Picks and rows that had to wait for the finished wells."""
        for item in items:
            if isinstance(item, FoundPick | FoundRows):
                well = self.names[item.well]
                self._items[well][reading].append(item)
                self.spellings[well].setdefault(item.well, [reading.name])
                if well not in self.wells:
                    self.wells.append(well)

    def merge_tables(self) -> None:
        """Tops and records. Those that it has merged are forgotten, so that it can be called again for later ones."""
        for well in self.wells:
            tables: dict[str, list[list[Entry]]] = defaultdict(list)
            for reading, items in self._items.pop(well, {}).items():
                picks = [item for item in items if isinstance(item, FoundPick)]
                tops, skipped = top_records(picks, self._corrections.top_names)
                reading.skipped += skipped
                records = {"tops": tops}
                for item in items:
                    if isinstance(item, FoundRows):
                        records.setdefault(item.table, []).extend(item.rows)
                for name, rows in records.items():
                    tables[name].append([Entry(dict(row), reading.name) for row in rows])
            for name, files in tables.items():
                if any(files):
                    self.added[well][name] += merge_rows(self._changes, name, well, files)

    def _learn_names(self, readings: Sequence[Reading]) -> None:
        for name, table in self._changes.tables.items():
            for row in table.table:
                if well := row.text("well"):
                    self.names.see(well, Standing.BLOCK if name == "wells" else Standing.BLOCK_ROWS, (BLOCK, name))
                    for other in filter(
                        None, [*row.text("also_known_as").split(" | "), row.text("uwi"), row.text("api")]
                    ):
                        self.names.link(well, other, (BLOCK, name), Standing.BLOCK_ROWS)
        for reading in readings:
            for item in reading.items:
                if isinstance(item, OfWell):
                    is_head = isinstance(item, FoundHead) and not item.incidental
                    self.names.see(
                        item.well, Standing.HEAD if is_head else Standing.MENTIONED, (reading.format, str(reading.path))
                    )
                elif isinstance(item, Alias):
                    self.names.link(item.well, item.other, (reading.format, str(reading.path)))
        self.names.settle()
        self._changes.notes += self.names.notes
        rows = self._changes.tables["wells"].table
        self._listed = dict.fromkeys(self.names[row.text("well")] for row in rows if row.text("well"))
        for reading in readings:
            for name in dict.fromkeys(item.well for item in reading.items if isinstance(item, OfWell)):
                try:
                    check_well_name(self.names[name])
                except InputError as error:
                    reading.lost.append(Skipped("a well", f"{error} Use --rename or --well."))
                    reading.items = [item for item in reading.items if getattr(item, "well", None) != name]

    def _is_certain(self, well: str, claims: Sequence[Claim]) -> bool:
        items = (item for found in self._items[well].values() for item in found)
        is_stated = any(claim.weight < Weight.GENERAL for claim in claims)
        is_placed = not self._listed and any(claim.head.x is not None for claim in claims)
        return is_stated or is_placed or any(isinstance(item, Survey | StagedLog) for item in items)

    def _claims(self, well: str, bores: Counter[str]) -> list[Claim]:
        claims = [Claim(head, _OPTION, Weight.GIVEN) for head in self._given if head.well == well]
        for reading, items in self._items[well].items():
            for item in items:
                if isinstance(item, FoundHead):
                    head = self._with_site(item, bores)
                    parent = self.names[head.parent] if head.parent else ""
                    head = replace(head, parent="" if well_key(parent) == well_key(well) else parent)
                    claims.append(Claim(head, reading.name, Weight.INCIDENTAL if head.incidental else Weight.STATED))
                elif isinstance(item, Survey | StagedLog):
                    deepest = item.deepest if isinstance(item, StagedLog) else float(item.md.max(initial=0.0))
                    claims.append(Claim(FoundHead(well, td=round(deepest, 2) or None), reading.name, Weight.INCIDENTAL))
        claims += [Claim(head, _OPTION, Weight.GENERAL) for head in self._corrections.every_head]
        table = self._changes.tables["wells"]
        held = [claim for row in table.rows_of(well)[:1] for claim in block_claims(table, row)]
        heights = (
            claim.head.kb
            for claim in sorted([*held, *claims], key=lambda claim: (claim.weight == Weight.GENERAL, claim.weight))
        )
        kb = next((height for height in heights if height is not None), None)
        for reading, items in self._items[well].items():
            picks = [item for item in items if isinstance(item, FoundPick)]
            claims += [Claim(head, reading.name, Weight.INCIDENTAL) for head in head_facts(picks, kb)]
        return claims

    def _with_site(self, head: FoundHead, bores: Counter[str]) -> FoundHead:
        if head.site not in self._sites:
            return head
        site = self._sites[head.site]
        if head.x is None or head.y is None:
            head = replace(head, x=site.head.x, y=site.head.y, crs=site.head.crs)
        if head.water_depth is None and head.ground is None:
            head = replace(head, water_depth=site.head.water_depth, ground=site.head.ground)
        parent = head.parent or (site.name if bores[head.site] > 1 else "")
        return replace(head, kb=site.head.kb if head.kb is None else head.kb, parent=parent)
