"""Opening a block folder."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, cast

import pandas as pd

from mww_plugin.block.block import Block, Fault
from mww_plugin.block.checks.datum import USUAL_FLOOR, datum_doubt, neighbouring
from mww_plugin.block.checks.stray_tops import seabed_units, without_stray_tops
from mww_plugin.block.checks.survey import is_in_feet, survey_doubt
from mww_plugin.block.checks.twins import without_twins
from mww_plugin.block.findings import Finding, FindingError, Severity, how_to_confirm
from mww_plugin.block.names import well_key
from mww_plugin.block.path import Datum
from mww_plugin.block.settings import Settings
from mww_plugin.block.well import TieOn, Well
from mww_plugin.common.block_files import fault_files
from mww_plugin.common.errors import InputError
from mww_plugin.formats.coordinates import move_point, working_crs
from mww_plugin.formats.folder.log_files import LogFile, logs_by_well
from mww_plugin.formats.folder.positions import distances_from, on_globe, position_doubts
from mww_plugin.formats.folder.settings_file import read_settings
from mww_plugin.formats.folder.surface_folder import find_surfaces
from mww_plugin.formats.folder.unread import rows_of_no_well, surveys_of_no_well, unread_files, wells_named_in
from mww_plugin.formats.maps.faults import holds_faults, read_faults
from mww_plugin.formats.tables.files import (
    block_table,
    error_context,
    read_hashed,
    table_file,
    table_files,
    unfinished_row,
)
from mww_plugin.formats.tables.interpretation_table import read_interpretations
from mww_plugin.formats.tables.record_tables import RECORD_READERS, Records
from mww_plugin.formats.tables.table import LARGEST_TABLE, Row, Table
from mww_plugin.formats.tables.velocity_table import read_velocities
from mww_plugin.formats.tables.well_tables import Heads, Surveys, Tops, WellHead
from mww_plugin.formats.whole_files import read_whole

MOST_WELLS = 5000
_FEWEST_GOOD_ROWS = 3


def open_block(path: str | Path) -> Block:
    """Read a block folder. A well that cannot be read is left out, with a finding; asking for it raises that."""
    folder = Path(path)
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Give the block's folder, which holds wells.csv.")
    return read_whole(folder, lambda: _read_folder(folder))


def _read_folder(folder: Path) -> Block:
    files = {each.name.lower(): each for each in sorted(folder.iterdir())}
    for name in ("wells", "tops"):
        if table_file(folder, name) is None:
            raise InputError(f"{folder} has no {name}.csv. Add it, or run `mww example` to see a block's layout.")
    return _Reader(folder, files, {}).block()


def open_edited(block: Block, folder: Path, contents: Mapping[Path, bytes]) -> Block:
    """The block in this folder as if these tables held these contents. The two share their `hashes` of the files."""
    files = {each.name.lower(): each for each in sorted(folder.iterdir())}
    return _Reader(folder, files, {}, contents, cast(dict[str, str], block.hashes)).block()


def block_from_tables(tables: Mapping[str, pd.DataFrame]) -> Block:
    """A block without logs, from tables that are named and laid out as its files."""
    if unknown := tables.keys() - {"wells", "surveys", "tops", "velocities", "interpretations", *RECORD_READERS}:
        raise InputError(f"A block has no table called {min(unknown)}. Name it as its file, such as tests or mud.")
    return _Reader(Path(), {}, tables).block()


class _Reading(NamedTuple):
    """A well as read on one head, or None if it cannot be."""

    well: Well | None
    findings: list[Finding]


class _Reader:
    def __init__(
        self,
        folder: Path,
        files: Mapping[str, Path],
        given: Mapping[str, pd.DataFrame],
        edited: Mapping[Path, bytes] | None = None,
        hashes: dict[str, str] | None = None,
    ) -> None:
        self.folder, self.files, self.given = folder, files, given
        self.edited, self.hashes = {path.name: content for path, content in (edited or {}).items()}, hashes or {}
        self.findings: list[Finding] = []
        self.unfinished: dict[str, int] = {}
        self.head_rows: dict[str, Row] = {}
        self.doubts: dict[str, list[Finding]] = defaultdict(list)
        self.lost_surveys: list[tuple[Finding, set[str]]] = []  # each with its likely wells, if there are any
        wells = self._table("wells")
        self.wells_file = wells.name
        if not 0 < len(wells) <= MOST_WELLS:
            raise InputError(f"wells.csv lists {len(wells):,} wells. A block holds from 1 to {MOST_WELLS:,}.")
        self.heads = Heads(wells)
        self.well_rows: dict[str, list[Row]] = defaultdict(list)
        for row in wells:
            if row.text("well"):
                self.well_rows[well_key(row.text("well"))].append(row)
            else:
                self.findings.append(Finding("dropped", wells.name, row.number, "", "the row names no well."))
        self.names = _known_names(self.well_rows)
        names = ("surveys", "tops", "velocities", "interpretations", *RECORD_READERS)
        tables = {name: self._table(name) for name in names}
        self.rows = {name: self._by_well(name, table) for name, table in tables.items()}
        self.findings += rows_of_no_well(self.rows, self.names)
        self.lost_surveys += surveys_of_no_well(self.rows["surveys"], self.rows["tops"], self.names)
        self.surveys, self.tops = Surveys(tables["surveys"]), Tops(tables["tops"])
        self.records = [Records(name, tables[name]) for name in RECORD_READERS]
        self.logs, findings = logs_by_well(files.get("logs"), self.names)
        self.findings += findings

    def block(self) -> Block:
        heads = self._placed_heads()
        crs = next((working_crs(head.crs, head.x, head.y) for head in heads.values()), "")
        readings = {key: self._reading(key, head, crs) for key, head in heads.items()}
        self._check_datums(heads, readings, crs)
        for key, reading in readings.items():
            if not reading.well and self._has_records(key):
                readings[key] = self._salvaged(key, heads[key], crs, reading)
        settings, faults = self._settings(), self._faults(crs) if crs else ()
        self._note_unread_files()
        self.findings += [finding for reading in readings.values() for finding in reading.findings]
        broken = {finding.well for finding in self.findings if finding.severity == "error"}
        wells = [self._with_doubts(well) for well, _ in readings.values() if well and well.name not in broken]
        wells, strays = without_stray_tops(wells, self.tops.name)
        wells, twins = without_twins(wells, self.wells_file)
        lost = filter(self._has_records, self.well_rows.keys() - {well_key(well.name) for well in wells})
        return Block(
            wells=tuple(wells),
            crs=crs,
            faults=faults,
            settings=settings,
            findings=(*self.findings, *strays, *twins),
            folder=self.folder if self.files else None,
            hashes=self.hashes,
            unfinished=self.unfinished,
            surfaces=find_surfaces(self.files.get("surfaces"), crs, self.hashes),
            left_out={self.names[key]: _place(heads.get(key), crs) for key in sorted(lost)},
        )

    def _placed_heads(self) -> dict[str, WellHead]:
        """The heads that can be read and lie where they may, by their wells' keys."""
        heads = {}
        for key, rows in self.well_rows.items():
            try:
                self.head_rows[key], heads[key] = self._head(rows)
            except FindingError as error:
                if swapped := self._swapped_head(key):
                    self.head_rows[key], heads[key] = rows[0], swapped
                    message = "kb_m and water_depth_m seem to be swapped. Correct them."
                    self._goes_on(key, message, "datum", None, swapped)
                else:
                    self.findings.append(error.finding)
        keys = list(heads)
        for index, doubt in position_doubts(list(heads.values())):
            key = keys[index]
            if "position" in self._confirmed(key):
                continue
            if not doubt.stops:
                self.findings.append(replace(self._on_head(key, doubt.message, doubt.topic), severity="suspect"))
            elif self._goes_on(key, doubt.message, "position", heads[key], doubt.mended) and doubt.mended:
                heads[key] = doubt.mended
            else:
                del heads[key]
        return heads

    def _swapped_head(self, key: str) -> WellHead | None:
        """A drilled well's head, if it makes sense only with its drill floor and water depth swapped."""
        rows, other_way = self.well_rows[key], copy(self.heads)
        other_way.kb, other_way.water_depth = self.heads.water_depth, self.heads.kb
        with suppress(InputError):
            head = other_way.read(rows[0])
            if len(rows) == 1 and rows[0].used and self._has_records(key) and 0 < head.datum.kb <= USUAL_FLOOR[1]:
                return head
        return None

    def _check_datums(self, heads: Mapping[str, WellHead], readings: dict[str, _Reading], crs: str) -> None:
        listed, points = list(heads.values()), on_globe(list(heads.values()))
        families = [well_key((self._ancestors(key) or [self.names[key]])[-1]) for key in heads]
        seabed = seabed_units(well for well, _ in readings.values() if well)
        for number, (key, head) in enumerate(heads.items()):
            if "datum" in self._confirmed(key):
                continue

            def reading(datum: Datum, key: str = key, head: WellHead = head) -> _Reading:
                return readings[key] if datum == head.datum else self._reading(key, replace(head, datum=datum), crs)

            distances = distances_from(points[number], points)
            near = [(listed[at].datum, distances[at]) for at in neighbouring(distances, families, families[number])]
            doubt = datum_doubt(head.datum, lambda datum: reading(datum).well, near, seabed)
            if doubt and not doubt.stops:
                self.findings.append(replace(self._on_head(key, doubt.message, "datum"), severity="suspect"))
            elif doubt and not self._has_records(key) and readings[key].well:
                self.doubts[key].append(self._on_head(key, doubt.message, "datum"))
            elif doubt and self._goes_on(key, doubt.message, "datum", head.datum, doubt.mended) and doubt.mended:
                readings[key] = reading(doubt.mended)
            elif doubt:
                del readings[key]

    def _goes_on(self, key: str, message: str, topic: str, stated: object, mended: object) -> bool:
        """Note a doubt on a head. Only a well with records to lose is mended; any other is left out."""
        goes_on = mended is not None and self._has_records(key)
        if goes_on:
            use = "as it stands" if mended == stated else "with that mended"
            self.doubts[key].append(self._on_head(key, f"{message} As an offset it is used {use}.", topic))
        else:
            self.findings.append(self._on_head(key, message, topic))
        return goes_on

    def _on_head(self, key: str, message: str, topic: str) -> Finding:
        return Finding("error", self.wells_file, self.head_rows[key].number, self.names[key], message, topic)

    def _confirmed(self, key: str) -> frozenset[str]:
        return frozenset(re.findall("[a-z]+", self.head_rows[key].text("confirmed").lower()))

    def _has_records(self, key: str) -> bool:
        is_offset = any(row.text("status").lower() != "planned" for row in self.well_rows[key])
        return is_offset and bool(self.logs[key] or any(self.rows[name][key] for name in ("tests", "mud", "events")))

    def _with_doubts(self, well: Well) -> Well:
        key = well_key(well.name)
        doubts = [*self.doubts[key], *well.doubts]
        if not self.rows["surveys"][key] and "path" not in well.confirmed:
            for lost, owners in self.lost_surveys:
                if not owners or well.name in owners:
                    message = f"it has no survey, and may have lost it here: {lost.message} {how_to_confirm('path')}"
                    doubts.append(Finding("error", lost.file, lost.row, well.name, message, "lost survey"))
        return replace(well, doubts=tuple(doubts)) if doubts else well

    def _note_unread_files(self) -> None:
        noted = {finding.file for finding in self.findings}
        for finding, meant in unread_files(self.folder, {*self.hashes, *noted}) if self.files else ():
            self.findings.append(finding)
            if meant == "surveys.csv":
                owners = wells_named_in(self.folder / finding.file, self.names)
                if owners or not any(self.rows["surveys"].values()):
                    self.lost_surveys.append((finding, owners))

    def _reading(self, key: str, head: WellHead, crs: str) -> _Reading:
        findings: list[Finding] = []
        try:
            with error_context(self.head_rows[key]):
                return _Reading(self._well(key, head, crs, findings), findings)
        except FindingError as error:
            # The fault may lie in a parent's survey.
            return _Reading(None, [*findings, replace(error.finding, well=self.names[key])])

    def _salvaged(self, key: str, head: WellHead, crs: str, failed: _Reading) -> _Reading:
        """An offset without the tops, or the one station, that kept it from being read.

        Its whole survey cannot be spared, since every other record would then lie at a wrong depth.
        """
        error = failed.findings[-1]
        name = Path(error.file).stem.lower()
        if name not in ("surveys", "tops") or error.topic == "datum":
            return failed
        rows = self.rows[name][key]
        kept = [row for row in rows if name == "surveys" and row.number != error.row]
        if name == "tops" or _FEWEST_GOOD_ROWS <= len(kept) < len(rows):
            self.rows[name][key] = kept
            if (reading := self._reading(key, head, crs)).well:
                message = f"{error.message} As an offset it is used without {'that row' if kept else 'its tops'}."
                self.doubts[key].append(replace(error, message=message, topic="unreadable"))
                return reading
        return failed

    def _head(self, rows: list[Row]) -> tuple[Row, WellHead]:
        used = [row for row in rows if _is_used(row)]
        if not used:
            message = "its use is false. Set that to true to work with this well."
            raise FindingError(
                Finding("error", rows[0].table.name, rows[0].number, rows[0].text("well"), message, "unused")
            )
        if len({self.heads.read(row) for row in used}) > 1:
            with error_context(used[1]):
                raise InputError(f"the well is already in row {used[0].number}. Remove or rename one of them.")
        return used[0], self.heads.read(used[0])

    def _well(self, key: str, head: WellHead, crs: str, findings: list[Finding]) -> Well:
        row, ancestors, confirmed = self.head_rows[key], self._ancestors(key), self._confirmed(key)
        name, doubts = row.text("well"), []
        stations, shared = _used(self.rows["surveys"][key], findings), self._shared_stations(ancestors)
        path = self.surveys.read(stations, head, crs, shared)
        if stations and "path" not in confirmed:
            depths = [station.required(self.surveys.md) for station in stations]
            if doubt := survey_doubt(depths, path):
                doubts.append(Finding("error", stations[-1].table.name, stations[-1].number, name, doubt, "survey"))
            if is_in_feet(max(depths), head.td):
                stations, path = [], self.surveys.read([], head, crs)
        path, uncertainty = (path, 0.0) if stations else self.heads.inferred_path(row, path, head.datum, crs)
        assumed = not stations and not uncertainty
        if assumed and shared and head.td - self.surveys.read(shared[0], head, crs, shared[1:]).tvd[-1] > 30:
            raise InputError(f"its parent {ancestors[0]} is deviated, but it has no rows in surveys.csv. Add its own.")
        # A planned well's rows of mud and casing are a programme, not a record.
        planned = row.text("status").lower() == "planned"
        records: dict[str, Any] = {
            "log_sources": tuple(LogFile(*each, self.folder, name, head.datum, self.hashes) for each in self.logs[key])
        }
        for table in self.records:
            records[table.name], dropped = table.read(self.rows[table.name][key], name, path, head.datum)
            findings += dropped
        if ancestors and (above := records["mud"]["md_m"] < self.heads.kickoff(row)).any():
            # The parent drilled that rock. Mud on record there was for plugs, milling or the hole to come.
            message = f"{above.sum()} of its mud weights lie above its kick-off, so its parent's stand for that hole."
            findings.append(Finding("dropped", "mud.csv", int(records["mud"]["row"][0]), name, message, "set aside"))
            records["mud"] = records["mud"][~above]
        velocities, dropped = read_velocities(self.rows["velocities"][key], name, path, head.datum)
        findings += dropped
        interpretations, faulty = read_interpretations(self.rows["interpretations"][key], name, path, head.datum)
        for finding in faulty:
            (doubts if finding.severity == "error" else findings).append(finding)
        tops = _used(self.rows["tops"][key], findings)
        try:
            picks = self.tops.read(tops, path, head.datum, planned=planned)
        except FindingError as error:
            # One bad row among good ones is a stray top. A second shows that something else is wrong.
            tops = [top for top in tops if top.number != error.finding.row]
            if len(tops) < _FEWEST_GOOD_ROWS:
                raise
            picks = self.tops.read(tops, path, head.datum, planned=planned)
            message = f"{error.finding.message} This top is dropped."
            findings.append(replace(error.finding, severity="dropped", message=message, topic="stray top"))
        findings += self.tops.contradictions(tops, path, head.datum)
        return Well(
            name=name,
            datum=head.datum,
            path=path,
            picks=picks,
            parent=ancestors[-1] if ancestors else row.text("parent_well"),
            tie_on=TieOn(ancestors[0], self.heads.kickoff(row)) if ancestors else None,
            velocities=velocities,
            interpretations=interpretations,
            surveyed=bool(stations),
            depth_uncertainty_m=uncertainty,
            confirmed=confirmed,
            doubts=tuple(doubts),
            **self.heads.history(row, findings),
            **({"set_aside": records} if planned else records),
        )

    def _ancestors(self, key: str) -> list[str]:
        """A bore's parent, that one's parent and so on. In a ring of parents, the first by name is the root."""
        chain = {key: self.well_rows[key][0].text("well")}
        while key in self.well_rows and (parent := self.well_rows[key][0].text("parent_well")):
            if well_key(parent) == key:
                break
            if (key := well_key(parent)) in chain:
                return [chain[min(chain)]]
            chain[key] = parent
        return list(chain.values())[1:]

    def _shared_stations(self, ancestors: list[str]) -> list[list[Row]]:
        surveys = ([row for row in self.rows["surveys"][well_key(name)] if _is_used(row)] for name in ancestors)
        return [rows for rows in surveys if rows]

    def _table(self, name: str) -> Table:
        path = table_file(self.folder, name) if self.files else None
        if path is None:
            given = self.given[name].to_csv(index=False) if name in self.given else ""
            return Table(f"{name}.csv", self.edited.get(f"{name}.csv", given))
        for other in table_files(self.folder, name)[1:]:
            message = f"it is not read, because {path.name} is. Keep only the one that is up to date."
            self.findings.append(Finding("dropped", other.name, None, "", message, "unread file"))
        content = self.edited.get(path.name) or read_hashed(path, self.folder, LARGEST_TABLE, self.hashes)
        table = block_table(path, content)
        if name == "surveys" and not len(table):
            message = "it is empty, as after an export that failed. Export it again, or remove it."
            self.findings.append(Finding("suspect", path.name, None, "", message, "unread file"))
            self.lost_surveys.append((self.findings[-1], set()))
        elif name not in ("wells", "interpretations") and not len(table):
            message = "it is empty, as after an export that failed."
            topic = "unread file" if name in ("tests", "mud") else "other file"
            self.findings.append(Finding("suspect", path.name, None, "", message, topic))
        if row := unfinished_row(table, content):
            self.unfinished[name] = row
        return table

    def _by_well(self, name: str, table: Table) -> dict[str, list[Row]]:
        rows, above = defaultdict(list), ""
        for row in table:
            key = well_key(row.text("well"))
            if key or not above or sum(map(bool, row.cells)) < 2:
                above = self.names.get(key, "") if key else above
                rows[well_key(self.names[key]) if key in self.names else key].append(row)
            else:
                # As under a merged cell. With its first station or top alone, the well would be quite another.
                message = "the row names no well. If it is this well's, like the row above, name it on every row."
                severity: Severity = "error" if name in ("surveys", "tops") else "dropped"
                self.findings.append(Finding(severity, table.name, row.number, above, message))
        return rows

    def _faults(self, crs: str) -> tuple[Fault, ...]:
        paths = list(filter(holds_faults, self.files.values()))
        if len(paths) > 1:
            raise InputError(f"{paths[0].name} and {paths[1].name} both hold faults. Keep one of them.")
        if not paths:
            return ()
        if paths[0].is_file():
            read_hashed(paths[0], self.folder, LARGEST_TABLE, self.hashes)
        faults = read_faults(paths[0], crs)
        if fault_files(self.folder) != paths:  # its data lie in other files, which may be large and hold other layers
            content = repr([(each.name, each.sealing, each.geometry.wkb) for each in faults])
            self.hashes["the faults as read"] = hashlib.sha256(content.encode()).hexdigest()
        return faults

    def _settings(self) -> Settings:
        path = self.files.get("settings.toml") or self.files.get("settings.toml.txt")  # as Notepad saves it
        if path is None:
            return Settings()
        read_hashed(path, self.folder, LARGEST_TABLE, self.hashes)
        return read_settings(path)


def _known_names(well_rows: Mapping[str, list[Row]]) -> dict[str, str]:
    """Each well's name, by its key and by that of any uwi or api that is its alone."""
    names = {key: rows[0].text("well") for key, rows in well_rows.items()}
    owners = defaultdict(set)
    for key, rows in well_rows.items():
        for identifier in filter(None, (row.text(heading) for row in rows for heading in ("uwi", "api"))):
            owners[well_key(identifier)].add(names[key])
    return {key: min(wells) for key, wells in owners.items() if len(wells) == 1} | names


def _place(head: WellHead | None, crs: str) -> tuple[float, ...] | None:
    try:
        return move_point(head.x, head.y, head.crs, crs) if head else None
    except InputError:
        return None


def _used(rows: list[Row], findings: list[Finding]) -> list[Row]:
    unused = [row for row in rows if not _is_used(row)]
    for row in unused:
        findings.append(Finding("dropped", row.table.name, row.number, row.text("well"), "its use is false.", "unused"))
    return [row for row in rows if row not in unused]


def _is_used(row: Row) -> bool:
    with error_context(row):
        return row.used
