"""A result's layers in the project."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import QgsFeatureRequest, QgsLayerTreeGroup, QgsMapLayer, QgsProject

LAYERS = ("wells", "intervals", "profile", "faults")  # from the top of the legend down
CNN_STYLE = "CNN's class (the shipped CNN learned from physics, not from wells)"
FOLDER_PROPERTY = "mww/result"


def layer_source(folder: Path, name: str) -> str:
    return f"{folder / 'layers.gpkg'}|layername={name}"


def reload_layers(project: QgsProject, folder: Path) -> None:
    """A run into the same folder replaces the file under the layers that an earlier run loaded."""
    for layer in project.mapLayers().values():
        if _is_from(layer, folder):
            layer.reload()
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
        root.insertChildNode(0, group)
    group.setName(title)
    if layer.customProperty(FOLDER_PROPERTY) and group.findLayer(layer.id()) is not None:
        return  # from an earlier run, and perhaps restyled by the user since
    layer.loadDefaultStyle()
    _add_cnn_style(layer)
    layer.setCustomProperty(FOLDER_PROPERTY, "layer")
    earlier = root.findLayer(layer.id())
    above = LAYERS[: LAYERS.index(layer.source().rpartition("=")[2])]
    position = max((number for number, child in enumerate(group.children(), 1) if child.name() in above), default=0)
    # In this order, because a layer leaves the project with its last node.
    group.insertLayer(position, layer)
    if earlier is not None and isinstance(parent := earlier.parent(), QgsLayerTreeGroup):
        parent.removeChildNode(earlier)


def _is_from(layer: QgsMapLayer, folder: Path) -> bool:
    """As paths, since a reopened project writes them with forward slashes on Windows too."""
    return Path(layer.source().rpartition("|layername=")[0]) == folder / "layers.gpkg"


def _is_placed(layer: QgsMapLayer | None, folder: Path) -> bool:
    return layer is not None and bool(layer.customProperty(FOLDER_PROPERTY)) and _is_from(layer, folder)
