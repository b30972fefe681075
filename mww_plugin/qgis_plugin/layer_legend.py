"""One legend for all of our layers, which fits a print layout however many runs there are."""

from __future__ import annotations

from typing import Any

from qgis.core import QgsMapLayerLegendUtils, QgsProject, QgsVectorLayer

_OURS = ("mww/block", "mww/result")  # the properties that mark our layers and groups
_REPEATED = "mww/repeated"
_ORDER, _TITLE = "legend/node-order", "legend/title-style"  # QGIS's own, which a layout's legend obeys


def tidy_legend(project: QgsProject) -> None:
    """Leave each set of symbols in the legend once, under the first layer that is shown with it.

    A layer that repeats another's symbols, is empty or is switched off loses its entries, and in a layout its title.
    So does a group with nothing left. A layer that the user has restyled has symbols of its own, and keeps them.
    """
    root: Any = project.layerTreeRoot()
    seen = set()
    for node in root.findLayers():
        layer = node.layer()
        if isinstance(layer, QgsVectorLayer) and any(map(layer.customProperty, _OURS)) and layer.renderer():
            symbols = _symbols(layer)
            wanted = node.isVisible() and symbols not in seen and layer.featureCount() != 0
            if wanted:
                seen.add(symbols)
            if _set_hidden(node, hidden=not wanted) and (legend := layer.legend()):
                legend.itemsChanged.emit()
    for group in root.findGroups(True):
        if any(map(group.customProperty, _OURS)):
            _set_hidden(group, hidden=all(node.customProperty(_REPEATED) for node in group.findLayers()))


def _symbols(layer: Any) -> tuple[tuple[str, str], ...]:
    items = layer.renderer().legendSymbolItems()
    return tuple((item.label(), item.symbol().color().name()) for item in items if item.symbol())


def _set_hidden(node: Any, *, hidden: bool) -> bool:
    """Whether that changed anything."""
    if bool(node.customProperty(_REPEATED)) == hidden:
        return False
    if hidden:
        node.setCustomProperty(_REPEATED, "yes")
        node.setCustomProperty(_TITLE, "hidden")
        if hasattr(node, "layer"):
            QgsMapLayerLegendUtils.setLegendNodeOrder(node, [])
    else:
        for name in (_REPEATED, _TITLE, _ORDER):
            node.removeCustomProperty(name)
    return True
