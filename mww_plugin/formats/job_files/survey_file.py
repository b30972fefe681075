"""One well's path from a file like surveys.csv, whatever the well's TD."""

from collections import defaultdict
from dataclasses import replace

from mww_plugin.block.names import well_key
from mww_plugin.block.path import WellPath
from mww_plugin.formats.tables.table import Row, Table
from mww_plugin.formats.tables.well_tables import Surveys, WellHead

_RUN_OUT = 5.0  # past the last station, so that the path ends in the heading that it keeps


class SurveyFile:
    """The stations in use of each well of a table."""

    def __init__(self, table: Table) -> None:
        self._surveys = Surveys(table)
        self._rows: dict[str, list[Row]] = defaultdict(list)
        for row in table:
            if row.used:
                self._rows[well_key(row.text("well"))].append(row)

    def __contains__(self, well: str) -> bool:
        return well_key(well) in self._rows

    def last_station(self, well: str) -> float:
        """Its measured depth."""
        return max(row.required(self._surveys.md) for row in self._rows[well_key(well)])

    def path(self, well: str, head: WellHead, crs: str) -> WellPath:
        """To the head's TD. Positions in the file are in the head's CRS, and those of the path in `crs`."""
        return self._surveys.read(self._rows[well_key(well)], head, crs)

    def whole_path(self, well: str, head: WellHead, crs: str) -> WellPath:
        """To just past its last station."""
        return self.path(well, replace(head, td=self.last_station(well) + _RUN_OUT), crs)
