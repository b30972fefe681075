"""A result folder's well.json: the datum, whole path and tops, with which it can be exported without the block."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from mww_plugin.block.path import Datum, WellPath
from mww_plugin.block.tops import Top
from mww_plugin.block.well import Well

WELL_FILE = "well.json"


def as_saved(well: Well) -> Well:
    """With its path to the micrometre, so that a result and its folder give the same export."""
    return replace(well, path=WellPath(**{name: np.round(values, 6) for name, values in vars(well.path).items()}))


def write_well(well: Well, folder: Path) -> None:
    """Always in metres, and in the run's CRS."""
    content = {
        "name": well.name,
        "unit": "m",
        "datum": vars(well.datum),
        "tops": [{key: value for key, value in vars(top).items() if key != "row"} for top in well.picks],
        "path": {name: values.tolist() for name, values in vars(as_saved(well).path).items()},
    }
    (folder / WELL_FILE).write_text(json.dumps(content, ensure_ascii=False, allow_nan=False), "utf-8")


def read_well(folder: Path) -> Well:
    """The well that `write_well` saved, without its logs and records."""
    content = json.loads((folder / WELL_FILE).read_text("utf-8"))
    return Well(
        name=content["name"],
        datum=Datum(**content["datum"]),
        path=WellPath(**{name: np.array(values, float) for name, values in content["path"].items()}),
        picks=tuple(Top(**top) for top in content["tops"]),
    )
