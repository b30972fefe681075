"""velocities.csv: seismic interval velocity along wells, planned or drilled."""

from collections.abc import Sequence

import pandas as pd

from mww_plugin.block.findings import Finding
from mww_plugin.block.path import Datum, WellPath
from mww_plugin.block.well import record_table
from mww_plugin.formats.table import Row


def read_velocities(rows: Sequence[Row], well: str, path: WellPath, datum: Datum) -> tuple[pd.DataFrame, list[Finding]]:
    return record_table("velocities"), []
