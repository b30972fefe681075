"""Opening a block folder."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from mww_plugin.block.block import Block, Fault
from mww_plugin.block.findings import Finding, FindingError, Severity
from mww_plugin.block.names import well_key
from mww_plugin.block.settings import Settings
from mww_plugin.block.top_order import tops_out_of_order
from mww_plugin.block.well import Well
from mww_plugin.common.errors import InputError
from mww_plugin.formats.coordinates import working_crs
from mww_plugin.formats.folder.log_files import LogFile, logs_by_well
from mww_plugin.formats.folder.settings_file import read_settings
from mww_plugin.formats.folder.surface_folder import find_surfaces
from mww_plugin.formats.maps.faults import SIDECARS, read_faults
from mww_plugin.formats.tables.files import block_table, read_hashed, table_file, table_files
from mww_plugin.formats.tables.growing import unfinished_row
from mww_plugin.formats.tables.record_tables import RECORD_READERS, Records
from mww_plugin.formats.tables.table import LARGEST_TABLE, Row, Table
from mww_plugin.formats.tables.velocity_table import read_velocities
from mww_plugin.formats.tables.well_tables import Heads, Surveys, Tops, WellHead, error_context
from mww_plugin.formats.whole_files import read_whole

MOST_WELLS = 5000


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


def block_from_tables(tables: Mapping[str, pd.DataFrame]) -> Block:
    """A block without logs, from tables that are named and laid out as its files."""
    if unknown := tables.keys() - {"wells", "surveys", "tops", "velocities", *RECORD_READERS}:
        raise InputError(f"A block has no table called {min(unknown)}. Name it as its file, such as tests or mud.")
    return _Reader(Path(), {}, tables).block()


class _Reader:
    def __init__(self, folder: Path, files: Mapping[str, Path], given: Mapping[str, pd.DataFrame]) -> None:
        self.folder, self.files, self.given = folder, files, given
        self.hashes: dict[str, str] = {}
        self.findings: list[Finding] = []
        self.unfinished: dict[str, int] = {}
        wells = self._table("wells")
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
        tables = {name: self._table(name) for name in ("surveys", "tops", "velocities", *RECORD_READERS)}
        self.rows = {name: self._by_well(name, table) for name, table in tables.items()}
        self.surveys, self.tops = Surveys(tables["surveys"]), Tops(tables["tops"])
        self.records = [Records(name, tables[name]) for name in RECORD_READERS]
        self.logs, findings = logs_by_well(files.get("logs"), self.names)
        self.findings += findings

    def block(self) -> Block:
        wells, crs = [], ""
        for key, rows in self.well_rows.items():
            try:
                row, head = self._head(rows)
                with error_context(row):
                    crs = crs or working_crs(head.crs, head.x, head.y)
                    wells.append(self._well(key, row, head, crs))
            except FindingError as error:
                # The fault may lie in a parent's survey.
                self.findings.append(replace(error.finding, well=rows[0].text("well")))
        disorder = list(tops_out_of_order({well.name: well.picks for well in wells}, self.tops.name))
        broken = {finding.well for finding in (*self.findings, *disorder) if finding.severity == "error"}
        return Block(
            wells=tuple(well for well in wells if well.name not in broken),
            crs=crs,
            faults=self._faults(crs) if crs else (),
            settings=self._settings(),
            findings=(*self.findings, *disorder),
            folder=self.folder if self.files else None,
            hashes=self.hashes,
            unfinished=self.unfinished,
            surfaces=find_surfaces(self.files.get("surfaces"), crs, self.hashes),
        )

    def _head(self, rows: list[Row]) -> tuple[Row, WellHead]:
        used = [row for row in rows if _is_used(row)]
        if not used:
            message = "its use is false. Set that to true to work with this well."
            raise FindingError(Finding("error", rows[0].table.name, rows[0].number, rows[0].text("well"), message))
        if len({self.heads.read(row) for row in used}) > 1:
            with error_context(used[1]):
                raise InputError(f"the well is already in row {used[0].number}. Remove or rename one of them.")
        return used[0], self.heads.read(used[0])

    def _well(self, key: str, row: Row, head: WellHead, crs: str) -> Well:
        name, ancestors = row.text("well"), self._ancestors(key)
        stations, shared = self._used(self.rows["surveys"][key]), self._shared_stations(ancestors)
        path = self.surveys.read(stations, head, crs, shared)
        path, uncertainty = (path, 0.0) if stations else self.heads.inferred_path(row, path, head.datum)
        assumed = not stations and not uncertainty
        if assumed and shared and head.td - self.surveys.read(shared[0], head, crs, shared[1:]).tvd[-1] > 30:
            raise InputError(f"its parent {ancestors[0]} is deviated, but it has no rows in surveys.csv. Add its own.")
        # A planned well's rows of mud and casing are a programme, not a record.
        planned = row.text("status").lower() == "planned"
        records: dict[str, Any] = {
            "log_sources": tuple(LogFile(*each, self.folder, name, head.datum, self.hashes) for each in self.logs[key])
        }
        for table in self.records:
            records[table.name], findings = table.read(self.rows[table.name][key], name, path, head.datum)
            self.findings += findings
        velocities, findings = read_velocities(self.rows["velocities"][key], name, path, head.datum)
        self.findings += findings
        tops = self._used(self.rows["tops"][key])
        picks = self.tops.read(tops, path, head.datum, planned=planned)
        self.findings += self.tops.contradictions(tops, path, head.datum)
        return Well(
            name=name,
            datum=head.datum,
            path=path,
            picks=picks,
            parent=ancestors[-1] if ancestors else row.text("parent_well"),
            velocities=velocities,
            surveyed=bool(stations),
            depth_uncertainty_m=uncertainty,
            **self.heads.history(row, self.findings),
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

    def _used(self, rows: list[Row]) -> list[Row]:
        unused = [row for row in rows if not _is_used(row)]
        self.findings += [
            Finding("dropped", row.table.name, row.number, row.text("well"), "its use is false.") for row in unused
        ]
        return [row for row in rows if row not in unused]

    def _table(self, name: str) -> Table:
        path = table_file(self.folder, name) if self.files else None
        if path is None:
            return Table(f"{name}.csv", self.given[name].to_csv(index=False).encode() if name in self.given else b"")
        for other in table_files(self.folder, name)[1:]:
            message = f"it is not read, because {path.name} is. Keep only the one that is up to date."
            self.findings.append(Finding("dropped", other.name, None, "", message))
        content = read_hashed(path, self.folder, LARGEST_TABLE, self.hashes)
        table = block_table(path, content)
        if not table.headings and name != "wells":
            self.findings.append(
                Finding("suspect", path.name, None, "", "it is empty, as after an export that failed.")
            )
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
        for key in sorted(rows.keys() - self.well_rows.keys()):
            first, count = rows[key][0], len(rows[key])
            message = f"no such well is in wells.csv, so {count} row{'s are' if count > 1 else ' is'} not used."
            self.findings.append(Finding("dropped", table.name, first.number, first.text("well")[:60], message))
        return rows

    def _faults(self, crs: str) -> tuple[Fault, ...]:
        paths = [
            path
            for name, path in self.files.items()
            if Path(name).stem == "faults" and Path(name).suffix not in SIDECARS
        ]
        if len(paths) > 1:
            raise InputError(f"{paths[0].name} and {paths[1].name} both hold faults. Keep one of them.")
        if not paths:
            return ()
        if paths[0].is_file():
            read_hashed(paths[0], self.folder, LARGEST_TABLE, self.hashes)
        return read_faults(paths[0], crs)

    def _settings(self) -> Settings:
        path = self.files.get("settings.toml")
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


def _is_used(row: Row) -> bool:
    with error_context(row):
        return row.used
