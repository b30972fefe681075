"""The survey of a well that is being planned, from any file that an import reads."""

from pathlib import Path

from mww_plugin.block.names import well_key
from mww_plugin.block.path import WellPath
from mww_plugin.common.errors import InputError
from mww_plugin.formats.job_files.survey_file import SurveyFile
from mww_plugin.formats.tables.table import Table
from mww_plugin.importing.found import FoundHead, Survey
from mww_plugin.importing.merging.gathering import read_source
from mww_plugin.importing.merging.surveys import as_stations
from mww_plugin.importing.source import Source
from mww_plugin.importing.sources import choose_reader, readers

_STATION_SPACING = 10  # metres between the stations taken from a parent


def planned_survey(path: Path, head: FoundHead, parent: WellPath | None = None) -> SurveyFile:
    """That of the head's well, or the file's only one, as surveys.csv would hold it.

    A sidetrack's survey may start at its kick-off, since the path of its `parent` stands for the hole above.
    """
    source = Source(path)
    try:
        reader = choose_reader(source)[0] or readers()["tables"]
        surveys = [item for item in read_source(reader, source) if isinstance(item, Survey)]
        own = [each for each in surveys if len(surveys) == 1 or well_key(each.well) == well_key(head.well)]
        if len(own) != 1:
            raise InputError(
                f"it holds {len(surveys)} wells, and none is called {head.well}. Give the well one of their names,"
                " or keep only its rows in the file."
                if surveys
                else "it has no survey stations. Give MD with inclination and azimuth, or with TVD, x and y."
            )
        stations = as_stations(own[0], head, path.name, [])
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    except InputError as error:
        # An import's options are of no use here.
        cause, asks, _ = str(error).partition(" --")
        advice = f"{cause.rpartition('. ')[0]}. State it in the headings, as in MD (m), or import the file."
        raise InputError(f"{path.name}: {advice if asks else cause}") from None
    values = stations.values.tolist()
    if parent is not None:
        above = parent.table().loc[parent.md < values[0][0] - 1, list(stations.columns)]
        values = above.to_numpy()[::_STATION_SPACING].tolist() + values
    rows = [("well", *stations.columns), *((head.well, *row) for row in values)]
    return SurveyFile(Table.from_cells(path.name, rows, layout="surveys"))
