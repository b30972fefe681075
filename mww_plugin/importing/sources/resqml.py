"""RESQML 2.0.1 packages: wells with their datums, paths, markers and logs; faults; and horizons in depth."""

from collections.abc import Iterator

from mww_plugin.common.errors import InputError
from mww_plugin.importing.found import Companion, Item, Skipped
from mww_plugin.importing.source import Source

FORMAT = "RESQML package"
_READ = ("WellboreTrajectory", "Grid2d", "PolylineSet", "Polyline", "TriangulatedSet", "PointSet")
_NEWER = "RESQML 2.2, and only 2.0.1 is read. Export it as RESQML 2.0.1."


def recognise(source: Source) -> float:
    """By its first bytes and its name."""
    return source.suffix == ".epc"


def read(source: Source) -> Iterator[Item]:
    """Its wells, faults and horizons."""
    from mww_plugin.formats.resqml.package import open_package
    from mww_plugin.importing.resqml.maps import read_faults, read_horizons
    from mww_plugin.importing.resqml.wells import read_wells

    with open_package(source.path) as package:
        kinds = [f"{kind}Representation" for kind in (*_READ, "DeviationSurvey")]
        newer = [kind for kind in package.newer if kind in kinds]
        if not package.of_kind(*kinds):
            raise InputError(f"it is {_NEWER}" if package.newer else "it has no trajectory, fault or horizon.")
        if newer:
            yield Skipped(f"{len(newer)} of its trajectories, faults and horizons", f"they are {_NEWER}")
        for read_part in (read_wells, read_faults, read_horizons):
            yield from read_part(package, source)
        yield from map(Companion, package.array_files)
