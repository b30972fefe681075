"""A package's wells: their names, paths, markers and logs."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from mww_plugin.block.logs.run import DepthZero, LogRun
from mww_plugin.block.names import well_key
from mww_plugin.common.errors import InputError
from mww_plugin.formats.las.reading import NO_EVIDENCE, numbered
from mww_plugin.formats.resqml.package import Node, Package
from mww_plugin.formats.results.tables import PRODUCT
from mww_plugin.importing.found import FoundHead, FoundPick, Item, Note, Skipped, Survey
from mww_plugin.importing.log_items import depth_shift, run_items
from mww_plugin.importing.resqml.parts import feature_name, length, whole
from mww_plugin.importing.resqml.paths import MdDatum, read_path
from mww_plugin.importing.source import Source
from mww_plugin.physics.arrays import Array


def read_wells(package: Package, source: Source) -> Iterator[Item]:
    """The heads, paths, tops and logs of a package, with the user's depth shift."""
    shift = depth_shift(source, DepthZero())
    return (_from_higher(item, shift) for item in _read_wells(package, source))


def _from_higher(item: Item, shift: float) -> Item:
    """With depths from a drill floor this far above the package's datum. Logs are moved as they are read."""
    names = {FoundHead: ("kb", "td"), Survey: ("md", "tvd"), FoundPick: ("md", "base_md")}.get(type(item), ())
    moved: dict[str, Any] = {name: value + shift for name in names if (value := getattr(item, name)) is not None}
    return replace(item, **moved) if shift else item


def _read_wells(package: Package, source: Source) -> Iterator[Item]:
    trajectories = package.of_kind("WellboreTrajectoryRepresentation")
    used = {each.text("DeviationSurvey/UUID").lower() for each in trajectories}
    drawn = {well_key(feature_name(each)) for each in trajectories}
    surveys = package.of_kind("DeviationSurveyRepresentation")
    paths = trajectories + [
        each for each in surveys if each.uuid not in used and well_key(feature_name(each)) not in drawn
    ]
    names, mudlines = _names(paths, source), list(_mudlines(package, source))
    for node in paths:
        name, own = names[node.uuid], feature_name(node)
        parent = names.get(node.text("ParentIntersection/ParentTrajectory/UUID").lower(), "")
        if name != own and own and len(paths) > 1:
            parent = parent or own
            yield Note(f"{own} has several paths. This one is taken as a bore of it, called {name}.")
        yield from whole(f"path of {name}", read_path(node, name, parent, mudlines, source))
    for frame in package.of_kind("WellboreMarkerFrameRepresentation"):
        yield from whole(f"markers {frame.title}", _picks(frame, names))
    curves: dict[str, list[Node]] = defaultdict(list)
    for curve in package.of_kind("ContinuousProperty"):
        curves[curve.text("SupportingRepresentation/UUID").lower()].append(curve)
    for frame in package.of_kind("WellboreFrameRepresentation"):
        yield from whole(f"log {frame.title}", _log(frame, curves[frame.uuid], names, source))


def _names(paths: list[Node], source: Source) -> dict[str, str]:
    """By uuid. Paths that share a well, as a plan and its survey do, are told apart by their own titles."""
    if len(paths) == 1:
        return {paths[0].uuid: source.well(feature_name(paths[0]))}
    shared = Counter(well_key(feature_name(node)) for node in paths)
    names: dict[str, str] = {}
    taken: Counter[str] = Counter()
    for node in paths:
        name = feature_name(node) or source.path.stem
        if shared[well_key(name)] > 1:
            name = node.title if name in node.title else f"{name} {node.title}".strip()
        taken[well_key(name)] += 1
        names[node.uuid] = name if taken[well_key(name)] == 1 else f"{name} ({taken[well_key(name)]})"
    return names


def _mudlines(package: Package, source: Source) -> Iterator[MdDatum]:
    for node in package.of_kind("MdDatum"):
        if node.text("MdReference").lower() in ("sea floor", "ground level"):
            with suppress(InputError):  # reported if a path counts from it
                yield MdDatum.of(node, source)


def _depths(frame: Node, names: dict[str, str]) -> tuple[str, Array]:
    """A frame's well, and its measured depths, which are in the unit of its trajectory."""
    trajectory = frame.follow("Trajectory")
    md = frame.one("NodeMd").values() * length(trajectory, "MdUom")
    if trajectory.uuid not in names or len(md) != frame.count("NodeCount") or not np.isfinite(md).all():
        raise InputError("its depths are undefined, or not as many as it states. Export it again.")
    return names[trajectory.uuid], md


def _is_ours(node: Node) -> bool:
    return node.text("Citation/Originator") == PRODUCT


def _picks(frame: Node, names: dict[str, str]) -> Iterator[Item]:
    (well, depths), markers = _depths(frame, names), frame.all("WellboreMarker")
    if len(markers) != len(depths):
        raise InputError("its markers and depths differ in number. Export it again.")
    for marker, md in zip(markers, depths.tolist(), strict=True):
        name = feature_name(marker, "Interpretation")
        kind = marker.text("FluidMarker") or marker.text("FluidContact") or marker.text("GeologicBoundaryKind")
        if "FaultInterpretation" in marker.text("Interpretation/ContentType"):
            kind = "fault"
        if kind not in ("horizon", "geobody", "") or not name:
            cause = f"it marks a {kind[:40]}, and no formation's top." if name else "it has no name."
            yield Skipped(f"marker {name or md} of {well}", cause)
        else:
            base, uncertainty = map(marker.extra_number, ("base_md_m", "uncertainty_m"))
            level = marker.extras.get("level", "") if _is_ours(frame) else ""
            yield FoundPick(well, name, md, base_md=base, level=level, uncertainty=uncertainty, literal=_is_ours(frame))


def _log(frame: Node, properties: list[Node], names: dict[str, str], source: Source) -> Iterator[Item]:
    if _is_ours(frame):
        raise InputError(NO_EVIDENCE)
    if not properties:
        raise InputError("it has no continuous curves.")
    well, md = _depths(frame, names)
    depths = {"nodes": md, "intervals": (md[1:] + md[:-1]) / 2}
    curves: dict[str, list[tuple[str, tuple[str, Array]]]] = defaultdict(list)
    for curve in properties:
        values, at = curve.one("PatchOfValues/Values").values(), curve.text("IndexableElement")
        if at not in depths or len(values) != len(depths[at]):
            yield Skipped(f"curve {curve.title} of {well}", "it does not have one value for each depth.")
            continue
        unit = curve.text("UOM")
        # Euc is also what exporters write for no unit.
        curves[at].append((curve.title, ("" if unit == "Euc" else unit, values)))
    for at, found in curves.items():
        named = dict(zip(numbered([name for name, _ in found]), (each for _, each in found), strict=True))
        yield from run_items(source, well, LogRun(f"{source.path.stem} {frame.title}", depths[at], named))
