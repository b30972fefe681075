"""What an export needs of a run, and reading it from a result folder."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mww_plugin.block.tops import Top
from mww_plugin.block.well import Well
from mww_plugin.common.errors import InputError
from mww_plugin.common.units import UnitSystem, unit_system
from mww_plugin.formats.coordinates import parse_crs
from mww_plugin.formats.results.folder import FORMAT_VERSION, MANIFEST
from mww_plugin.formats.results.tables import one_line, split_unit
from mww_plugin.formats.results.well import WELL_FILE, as_saved, read_well

_PROFILE = "profile.csv"
# A column of names could be empty or hold only digits, and so pass for a curve.
_TEXT = re.compile(r"formation|lithology|match|(cnn_)?stability|.*_(well|basis|reason|limit)")


@dataclass(frozen=True, eq=False)
class Run:
    """`well` is in metres, and `profile` in `units`."""

    well: Well
    profile: pd.DataFrame
    crs: str
    units: UnitSystem
    predicted: bool
    offsets: tuple[str, ...]
    summary: tuple[str, ...]
    warnings: tuple[str, ...]

    @classmethod
    def of(cls, well: Well, profile: pd.DataFrame, manifest: Mapping[str, Any]) -> "Run":
        """Rounded as the files are, so that a result and its saved folder export alike."""
        parse_crs(manifest["crs"])
        return cls(
            as_saved(well),
            profile.round(4),
            manifest["crs"],
            unit_system(manifest["units"]),
            manifest["command"] != "analyse",
            tuple(each["well"] for each in manifest["offsets"]),
            tuple(manifest["summary"]),
            tuple(manifest["warnings"]),
        )

    @property
    def name(self) -> str:
        """The well's name, on one line."""
        return one_line(self.well.name)

    @property
    def file_stem(self) -> str:
        """The well's name as every file system takes it."""
        return re.sub(r"[^\w-]+", "_", self.name).strip("_-")[:60] or "well"

    @property
    def tops(self) -> list[Top]:
        """From the top down, with a group before its first formation."""
        return sorted(self.well.picks, key=lambda top: (top.md, top.level))

    @property
    def directions(self) -> np.ndarray:
        """Along the hole at each station, as east, north and down."""
        tilt, turn = np.radians([self.well.path.inclination, self.well.path.azimuth])
        return np.column_stack([np.sin(tilt) * np.sin(turn), np.sin(tilt) * np.cos(turn), np.cos(tilt)])

    @property
    def epsg(self) -> int | None:
        """The CRS's code, if it has one that fits exactly."""
        return parse_crs(self.crs).to_epsg(100)


def read_run(folder: Path) -> Run:
    """Read a result folder, and refuse one that is incomplete, edited or from a newer version."""
    if not (folder / MANIFEST).is_file() or not (folder / _PROFILE).is_file():
        raise InputError(
            f"{folder} holds no window: it lacks {MANIFEST} or {_PROFILE}."
            " Give a folder that predict, plan or analyse wrote."
        )
    if not (folder / WELL_FILE).is_file():
        raise InputError(f"{folder} has no {WELL_FILE}, which holds the datum, path and tops. Run it again.")
    try:
        manifest = json.loads((folder / MANIFEST).read_text("utf-8"))
        if manifest["format_version"] > FORMAT_VERSION:
            raise InputError(f"{folder} is from a newer Mud Weight Window. Upgrade to export it.")
        run = Run.of(read_well(folder), _read_profile(folder / _PROFILE), manifest)
        md = run.profile[f"md_{run.units.depth.suffix}"].to_numpy(float) * run.units.depth.in_metric
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"The result in {folder} is damaged or was edited ({error}). Run it again.") from error
    if len(md) < 2 or not np.all(np.diff(md) > 0) or abs(md[-1] - run.well.path.td) > 1.01:
        raise InputError(f"{folder / _PROFILE} no longer has its rows in order down to TD. Run it again.")
    return run


def _read_profile(path: Path) -> pd.DataFrame:
    columns = pd.read_csv(path, nrows=0).columns
    types = {name: object if _TEXT.fullmatch(name) else float for name in columns}
    known = {name: kind for name, kind in types.items() if kind is object or split_unit(name)[1]}
    return pd.read_csv(path, dtype=known, float_precision="round_trip")
