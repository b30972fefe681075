"""The block and the picks as layers of the project. They live in memory, and are filled again when it is reopened."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsFeature,
    QgsGeometry,
    QgsLayerTreeGroup,
    QgsProject,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QObject, pyqtSignal

from mww_plugin.common.resources import resource
from mww_plugin.qgis_plugin.layer_legend import tidy_legend
from mww_plugin.qgis_plugin.workbench.picks import Data
from mww_plugin.qgis_plugin.workbench.session import Session

ROLE = "mww/block"
# From the top of the legend down: each layer's title, geometry and fields.
_LAYERS = {
    "wells": (
        "Wells",
        "PointZ",
        {"well": "string(0)", "role": "string", "weight": "double", "td_md_m": "double", "room_m": "double"},
    ),
    "crossings": ("Seal between", "Point", {"well": "string(0)", "fault": "string(0)"}),
    "paths": ("Well paths", "LineStringZ", {"well": "string(0)", "role": "string"}),
    "links": ("Offset links", "LineString", {"well": "string(0)", "weight": "double", "faults": "integer"}),
    "faults": ("Faults", "MultiLineString", {"name": "string(0)", "sealing": "double"}),
    "contours": ("Depth contours", "LineStringZ", {"tvdss_m": "double", "label": "string"}),
}


class BlockLayers(QObject):
    """Keeps the layers in step with the session. `created` says that another block has been drawn."""

    created = pyqtSignal()

    def __init__(self, session: Session, project: QgsProject) -> None:
        super().__init__(session)
        self._session, self._project = session, project
        self._shown: dict[str, Sequence[Data]] = {}
        self._folder = ""
        session.block.answered.connect(self._show_block)
        for signal in (session.changed, session.preview.answered, session.contours.answered):
            signal.connect(self._fill)

    @property
    def crs(self) -> QgsCoordinateReferenceSystem:
        """That of the open block, and invalid while there is none."""
        return QgsCoordinateReferenceSystem((self._session.block.answer or {}).get("crs", ""))

    def layer(self, role: str) -> QgsVectorLayer | None:
        """Looked up each time, because the user may remove it."""
        for layer in self._project.mapLayers().values():
            if layer.customProperty(ROLE) == role and isinstance(layer, QgsVectorLayer):
                return layer
        return None

    def remove(self) -> None:
        """Take the layers out of the project, and their group unless the user has put others in it."""
        self._project.removeMapLayers([layer.id() for layer in map(self.layer, _LAYERS) if layer is not None])
        group = self._group()
        if group is not None and not group.children() and isinstance(parent := group.parent(), QgsLayerTreeGroup):
            parent.removeChildNode(group)

    def _group(self) -> QgsLayerTreeGroup | None:
        root = self._project.layerTreeRoot()
        return next((each for each in (root.findGroups(True) if root else ()) if each.customProperty(ROLE)), None)

    def _show_block(self) -> None:
        self._shown.clear()
        root, block = self._project.layerTreeRoot(), self._session.block.answer
        earlier = self.layer("wells")
        if earlier is None:
            self._folder = ""
        if block is None or root is None or not block["wells"]:
            self._fill()
            return
        group = self._group()
        if group is None:
            group = QgsLayerTreeGroup()
            group.setCustomProperty(ROLE, "group")
            root.insertChildNode(0, group)
        name = Path(block["folder"]).name
        fresh = earlier is None or group.name() != name or self._folder not in ("", block["folder"])
        self._folder = block["folder"]
        group.setName(name)
        # The last block's CRS may turn this one on its side. One that the user chose stays.
        if not self._project.crs().isValid() or (
            earlier is not None and earlier.crs() == self._project.crs() != self.crs
        ):
            self._project.setCrs(self.crs)
        for position, role in enumerate(_LAYERS):
            layer = self.layer(role)
            if layer is None:
                layer = self._new_layer(role)
                if node := group.insertLayer(min(position, len(group.children())), layer):
                    node.setExpanded(role == "wells")
            if layer.crs() != self.crs:
                layer.setCrs(self.crs)
        self._fill()
        if fresh:
            self.created.emit()

    def _new_layer(self, role: str) -> QgsVectorLayer:
        title, geometry, fields = _LAYERS[role]
        definition = "&".join(["crs=EPSG:4326", *(f"field={name}:{kind}" for name, kind in fields.items())])
        layer = QgsVectorLayer(f"{geometry}?{definition}", title, "memory")
        layer.loadNamedStyle(str(resource("styles", f"{role}.qml")))
        layer.setCrs(self.crs)
        layer.setCustomProperty(ROLE, role)
        layer.setCustomProperty("skipMemoryLayersCheck", 1)  # QGIS need not warn that its features will be lost
        layer.setReadOnly(True)
        self._project.addMapLayer(layer, False)
        return layer

    def _fill(self) -> None:
        for role, rows in self._rows().items():
            layer = self.layer(role)
            if layer is None or self._shown.get(role) == rows or (provider := layer.dataProvider()) is None:
                continue
            features = []
            for row in rows:
                feature = QgsFeature(layer.fields())
                feature.setGeometry(QgsGeometry.fromWkt(row["wkt"]))
                feature.setAttributes([row.get(name) for name in layer.fields().names()])
                features.append(feature)
            provider.truncate()
            provider.addFeatures(features)
            layer.updateExtents()
            layer.triggerRepaint()
            self._shown[role] = rows
        tidy_legend(self._project)

    def _rows(self) -> dict[str, Sequence[Data]]:
        session = self._session
        preview, offsets = session.target_preview, session.offsets
        weights = {each["well"]: each["weight"] for each in preview.get("offsets", ()) if each["well"] in offsets}
        roles = {**dict.fromkeys(offsets, "offset"), session.picks.target: "target"}
        wells = [
            {**well, "role": roles.get(name, "drilled" if well["drilled"] else "planned"), "weight": weights.get(name)}
            for name, well in session.wells.items()
        ]
        return {
            # At TD, since the bores of a platform share their head.
            "wells": [{**well, "wkt": well["end"]} for well in wells],
            "paths": [{"well": well["well"], "role": well["role"], "wkt": well["path"]} for well in wells],
            "faults": (session.block.answer or {}).get("faults", []),
            "contours": (session.contours.answer or {}).get("contours", []),
            **{
                role: [row for row in preview.get(role, ()) if row["well"] in offsets]
                for role in ("links", "crossings")
            },
        }
