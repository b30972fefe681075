"""A result's layers in the project."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsDataProvider,
    QgsFeatureRequest,
    QgsLayerTreeGroup,
    QgsMapLayer,
    QgsProject,
    QgsRasterLayer,
    QgsVectorLayer,
    QgsWkbTypes,
)

from mww_plugin.common.map_quantities import QUANTITIES
from mww_plugin.common.units import unit_system
from mww_plugin.qgis_plugin.layer_legend import tidy_legend

LAYERS = ("wells", "shoes", "tops", "intervals", "profile", "faults")  # from the top of the legend down
CNN_STYLE = "CNN's class (the shipped CNN learned from physics, not from wells)"
FOLDER_PROPERTY = "mww/result"
_OVER_A_MAP = {"map_wells": "Wells", "map_faults": "Faults"}
_RASTERS = tuple(name.removesuffix("_sg") for name in QUANTITIES)
_POINTS_AND_LINES = [QgsWkbTypes.geometryType(QgsWkbTypes.parseType(name)) for name in ("Point", "LineString")]
_ORDER = (*LAYERS, *_OVER_A_MAP, *_RASTERS)


def layer_source(folder: Path, name: str) -> str:
    """What QGIS opens for one of the layers in a result's GeoPackage."""
    return f"{folder / 'layers.gpkg'}|layername={name}"


def filled_layers(folder: Path) -> list[str]:
    """Those of a result's `LAYERS` that are not empty. A prediction has no shoes, and a block may have no faults."""
    return [name for name in LAYERS if QgsVectorLayer(layer_source(folder, name)).featureCount() > 0]


def run_title(folder: Path, number: str = "") -> str:
    """The name of a result's group. It says which mud its colours judge, since they mean nothing without that."""
    run = json.loads((folder / "run.json").read_text("utf-8"))
    unit = unit_system(run["units"]).weight
    weights = sorted(row[f"judged_mud_{unit.suffix}"] for row in run["mud"])
    ends = dict.fromkeys(f"{each:.{unit.decimals}f}" for each in weights[:1] + weights[-1:])
    mud = f"mud {' to '.join(ends)} {unit.label}" if ends else "recommended mud"
    return f"{run['target']}, {mud} ({f'run {number}, ' if number else ''}{run['method'].replace('_', ' ')})"


def map_layers(folder: Path, manifest: dict[str, Any]) -> list[tuple[Path, str]]:
    """The file and the title of each of a map's layers."""
    titles = {**{f"{name}.geojson": title for name, title in _OVER_A_MAP.items()}, **manifest["rasters"]}
    return [(folder / file, title) for file, title in titles.items() if file in manifest["files"]]


def reload_layers(project: QgsProject, folder: Path) -> None:
    """A run into the same folder replaces the file under the layers that an earlier run loaded."""
    for layer in project.mapLayers().values():
        if _is_from(layer, folder):
            layer.reload()
            if isinstance(layer, QgsRasterLayer):  # its grid and its range of colours may both be new
                layer.setDataSource(layer.source(), layer.name(), "gdal", QgsDataProvider.ProviderOptions(), True)
            layer.triggerRepaint()


def _add_cnn_style(layer: Any) -> None:
    """A second entry under the layer's Styles. The physics' class stays the one that is shown."""
    if layer.fields().lookupField("cnn_stability") < 0:
        return
    styles = layer.styleManager()
    usual = styles.currentStyle()
    styles.addStyleFromLayer(CNN_STYLE)
    styles.setCurrentStyle(CNN_STYLE)
    worst_last = "array_find(array('unknown', 'stable', 'critical', 'unstable'), cnn_stability)"
    layer.renderer().setClassAttribute("cnn_stability")
    layer.renderer().setOrderBy(QgsFeatureRequest().addOrderBy(worst_last).orderBy())
    styles.setCurrentStyle(usual)


def place_in_group(project: QgsProject, layer: QgsMapLayer, folder: Path, title: str) -> None:
    """Style one of the result's layers, and move it to its place in the result's group."""
    root = project.layerTreeRoot()
    if root is None:
        return
    # Known by its layers' sources, which QGIS keeps right when the project is moved.
    groups = (each for each in root.findGroups(True) if each.customProperty(FOLDER_PROPERTY))
    group = next((each for each in groups if any(_is_placed(node.layer(), folder) for node in each.findLayers())), None)
    if group is None:
        group = QgsLayerTreeGroup()
        group.setCustomProperty(FOLDER_PROPERTY, "group")
        root.insertChildNode(0 if _kind(layer) in LAYERS else _under_the_wells(root, layer), group)
    group.setName(title)
    if layer.customProperty(FOLDER_PROPERTY) and group.findLayer(layer.id()) is not None:
        return  # from an earlier run, and perhaps restyled by the user since
    layer.loadDefaultStyle()
    if isinstance(layer, QgsVectorLayer):
        _add_cnn_style(layer)
    layer.setCustomProperty(FOLDER_PROPERTY, "layer")
    earlier = root.findLayer(layer.id())
    above = _ORDER[: _ORDER.index(_kind(layer))]
    children = enumerate(group.children(), 1)
    position = max((number for number, child in children if {*map(_kind, _layers(child))} & {*above}), default=0)
    # In this order, because a layer leaves the project with its last node.
    node = group.insertLayer(position, layer)
    if node is not None and _kind(layer) in _RASTERS[1:]:  # hidden under the first anyway
        node.setItemVisibilityChecked(False)
        node.setExpanded(False)
    if earlier is not None and isinstance(parent := earlier.parent(), QgsLayerTreeGroup):
        parent.removeChildNode(earlier)
    tidy_legend(project)


def _under_the_wells(root: QgsLayerTreeGroup, new: QgsMapLayer) -> int:
    """Below the project's points and lines, and above its base maps and the earlier maps."""
    position = 0
    for number, child in enumerate(root.children(), 1):
        layers = [layer for layer in _layers(child) if layer is not new]
        if any(_kind(layer) in _RASTERS for layer in layers):
            break
        if any(isinstance(layer, QgsVectorLayer) and layer.geometryType() in _POINTS_AND_LINES for layer in layers):
            position = number
    return position


def _layers(node: Any) -> list[QgsMapLayer]:
    nodes = node.findLayers() if isinstance(node, QgsLayerTreeGroup) else [node]
    return [layer for each in nodes if (layer := each.layer()) is not None]


def _kind(layer: QgsMapLayer) -> str:
    """Its entry in `_ORDER`, if it is ours."""
    file, _, table = layer.source().partition("|layername=")
    stem = Path(file).stem
    return stem.rpartition("_")[0] if isinstance(layer, QgsRasterLayer) else table or stem


def _is_from(layer: QgsMapLayer, folder: Path) -> bool:
    """As paths, since a reopened project writes them with forward slashes on Windows too."""
    file = Path(layer.source().partition("|layername=")[0])
    return file.parent == folder and (file.name == "layers.gpkg" or _kind(layer) in (*_OVER_A_MAP, *_RASTERS))


def _is_placed(layer: QgsMapLayer | None, folder: Path) -> bool:
    return layer is not None and bool(layer.customProperty(FOLDER_PROPERTY)) and _is_from(layer, folder)
