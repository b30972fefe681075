"""Sending a window to another platform."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from mww_plugin.common.errors import InputError
from mww_plugin.common.progress import Progress, quiet
from mww_plugin.common.units import unit_system
from mww_plugin.formats.exports.osdu import write_osdu
from mww_plugin.formats.exports.osdu_platform import Platform, Texts
from mww_plugin.formats.exports.petrel import write_petrel
from mww_plugin.formats.exports.resqml import write_resqml
from mww_plugin.formats.exports.run import Run, read_run
from mww_plugin.formats.results.folder import MANIFEST, earlier_manifest, result_folder
from mww_plugin.formats.results.tables import in_units

if TYPE_CHECKING:
    from mww_plugin.workflows.window.result import Result

_TITLES = {"resqml": "RESQML 2.0.1", "osdu": "OSDU records", "petrel": "files for Petrel"}


@dataclass(frozen=True)
class Export:
    """The files that were written, and the warnings of the run that they came from."""

    files: list[Path]
    summary: list[str]
    warnings: list[str]


def export(
    result: "Result | str | Path",
    format: str,
    out: str | Path,
    *,
    units: str | None = None,
    partition: str | None = None,
    acl_owner: Texts = None,
    acl_viewer: Texts = None,
    legal_tag: Texts = None,
    country: Texts = None,
    wellbore_id: Texts = None,
    progress: Progress = quiet,
) -> Export:
    """Write a result, or a saved result folder, as resqml, osdu or petrel. Only an earlier export is replaced.

    `out` is an .epc file for RESQML, and otherwise a folder. A folder keeps its own units, and a `Result` is written
    in `units`. The other options are OSDU's: all but `partition` may be lists, and a `wellbore_id` is NAME=ID.
    """
    format, out = format.lower(), Path(out)
    if format not in _TITLES:
        raise InputError(f"There is no format called {format!r}. Choose one of {', '.join(_TITLES)}.")
    progress(0.0, "Reading the result")
    run = _as_run(result, units)
    progress(0.3, f"Writing {_TITLES[format]}")
    datum = f"{run.units.depth.convert(run.well.datum.kb):,.2f} {run.units.depth.label}"
    summary = [
        f"Exported {run.name} as {_TITLES[format]} to {out}.",
        f"Depths and mud weights count from the drill floor, {datum} above sea level. Positions are in {run.crs}.",
    ]
    if format == "resqml":
        files = write_resqml(run, out)
        summary.append(f"Keep {files[1].name} beside it.")
    elif format == "osdu":
        platform = Platform.of(partition, acl_owner, acl_viewer, legal_tag, country, wellbore_id)
        files = _write_folder(run, out, format, partial(write_osdu, platform=platform))
        if added := 1 + len(run.offsets) - len(platform.wellbores):
            summary.append(
                f"The manifest adds a Wellbore record for {added} of its wells."
                " Give --wellbore-id NAME=ID for each that the platform has already."
            )
    else:
        files = _write_folder(run, out, format, write_petrel)
    return Export(files, summary, list(run.warnings))


def _as_run(result: "Result | str | Path", units: str | None) -> Run:
    if not isinstance(result, (str, Path)):
        system = unit_system(units or "metric")
        return Run.of(result.well, in_units(result.profile, system), result.manifest(system.name))
    run = read_run(Path(result))
    if units and unit_system(units) is not run.units:
        raise InputError(f"{result} is in {run.units.name} units, which its export keeps. Run it again in {units}.")
    return run


def _write_folder(run: Run, folder: Path, format: str, write: Callable[[Run, Path], None]) -> list[Path]:
    record = {"command": "export", "format": format, "target": run.well.name}
    if (folder / MANIFEST).exists() and not record.items() <= earlier_manifest(folder).items():
        raise InputError(f"{folder} holds another run or export, which this one would replace. Choose a new folder.")
    about = {"units": run.units.name, "crs": run.crs, "summary": run.summary, "warnings": run.warnings}
    with result_folder(folder, record | about) as staging:
        write(run, staging)
        return sorted(folder / path.name for path in staging.iterdir())
