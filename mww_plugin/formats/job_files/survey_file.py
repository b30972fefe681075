"""One well's path from a file like surveys.csv, whatever the well's TD."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from mww_plugin.block.names import well_key
from mww_plugin.block.path import WellPath
from mww_plugin.common.errors import InputError
from mww_plugin.formats.tables.table import LARGEST_TABLE, Row, Table, read_bytes
from mww_plugin.formats.tables.well_tables import Surveys, WellHead, error_context

_RUN_OUT = 5.0  # past the last station, so that the path ends in the heading that it keeps


class SurveyFile:
    """The column `well` may be left out of a file that holds one well."""

    def __init__(self, path: Path) -> None:
        self._table = Table(path.name, read_bytes(path, LARGEST_TABLE), anchor="md", layout="surveys", spaces=True)
        self._surveys = Surveys(self._table)
        self._rows: dict[str, list[Row]] = defaultdict(list)
        for row in self._table:
            self._rows[well_key(row.text("well"))].append(row)

    def __contains__(self, well: str) -> bool:
        return well_key(well) in self._rows

    def last_station(self, well: str) -> float:
        depths = []
        for row in self._stations(well):
            with error_context(row):
                depths.append(row.required(self._surveys.md))
        return max(depths)

    def path(self, well: str, head: WellHead, crs: str) -> WellPath:
        """To the head's TD. Positions in the file are in the head's CRS, and those of the path in `crs`."""
        return self._surveys.read(self._stations(well), head, crs)

    def whole_path(self, well: str, head: WellHead, crs: str) -> WellPath:
        return self.path(well, replace(head, td=self.last_station(well) + _RUN_OUT), crs)

    def _stations(self, well: str) -> list[Row]:
        if well not in self and len(self._rows) > 1:
            raise InputError(
                f"{self._table.name} holds {len(self._rows)} wells, and none is called {well}."
                " Give the well one of their names, or keep only its rows in the file."
            )
        stations = []
        for row in self._rows[well_key(well)] if well in self else self._table:
            with error_context(row):
                stations += [row] * row.used
        if not stations:
            raise InputError(f"{self._table.name} has no survey stations for well {well}. Add them.")
        return stations
