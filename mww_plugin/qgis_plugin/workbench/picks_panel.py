"""The panel in which the target, the method, the offsets and what the map shows are chosen."""

from __future__ import annotations

from collections.abc import Sequence

from qgis.core import QgsProject, QgsVectorLayer, QgsWkbTypes
from qgis.PyQt.QtCore import QSize, Qt
from qgis.PyQt.QtWidgets import QAction, QCheckBox, QFormLayout, QLabel, QToolBar, QWidget

from mww_plugin.common.methods import METHOD_TITLES
from mww_plugin.qgis_plugin.layers import FOLDER_PROPERTY
from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.map.block_layers import ROLE
from mww_plugin.qgis_plugin.workbench.model_choice import ModelChoice
from mww_plugin.qgis_plugin.workbench.offset_list import OffsetList
from mww_plugin.qgis_plugin.workbench.session import Session


class PicksPanel(QWidget):
    """`actions` are the toolbar's buttons, in groups."""

    def __init__(self, session: Session, project: QgsProject, actions: Sequence[Sequence[QAction]]) -> None:
        super().__init__()
        self._session, self._project = session, project
        self.toolbar, self.offsets = QToolBar(), OffsetList(session)
        self.toolbar.setIconSize(QSize(18, 18))
        self.toolbar.setStyleSheet("QToolBar { spacing: 0; } QToolButton { padding: 0; margin: 0; }")  # so that all fit
        for number, group in enumerate(actions):
            if number:
                self.toolbar.addSeparator()
            self.toolbar.addActions(group)
        self.target = widgets.choice(session.choose_target)
        self.method = widgets.choice(lambda method: session.change(method=method))
        self.model, self._model_label = ModelChoice(session, project, self), QLabel("Model")
        self.contours = widgets.choice(lambda top: session.change(contour_top=top))
        self.faults = widgets.choice(self._choose_faults)
        self.faults.setToolTip("Add the faults of a line or polygon layer. Its fields name and sealing are optional.")
        self.automatic = QCheckBox("Choose offsets automatically")
        self.automatic.clicked.connect(self._choose_automatically)
        form = QFormLayout()
        form.setVerticalSpacing(2)
        form.setLabelAlignment(Qt.AlignmentFlag.AlignLeft)
        boxes = {"Target": self.target, "Method": self.method, "Contours": self.contours, "Faults": self.faults}
        for name, box in boxes.items():
            form.addRow(name, box)
        form.insertRow(2, self._model_label, self.model.box)
        widgets.column(self, self.toolbar, form, self.automatic, self.offsets, grow=self.offsets)
        session.changed.connect(self.show_picks)
        session.block.answered.connect(self.show_picks)
        self.show_picks()

    def show_picks(self) -> None:
        """Bring every box into line with the picks and the project's layers."""
        picks, block = self._session.picks, self._session.block.answer or {}
        wells = sorted(self._session.wells.values(), key=lambda well: well["drilled"])
        targets = [(self._title(well["well"], drilled=well["drilled"]), well["well"]) for well in wells]
        widgets.offer(self.target, [("Click one on the map", ""), *targets], picks.target)
        widgets.offer(self.method, [(title, name) for name, title in METHOD_TITLES.items()], picks.method)
        widgets.offer(self.contours, [("None", ""), *((top, top) for top in block.get("tops", ()))], picks.contour_top)
        widgets.offer(self.faults, [("The block's own", ""), *self._fault_layers()], picks.fault_layer)
        self.model.show_picks()
        for part in (self._model_label, self.model.box):
            part.setVisible(picks.uses_lstm)
        self.automatic.setChecked(picks.offsets is None)
        self.automatic.setEnabled(bool(picks.target))
        for box in (self.target, self.method, self.contours, self.faults):
            box.setEnabled(bool(block))

    def _title(self, well: str, *, drilled: bool) -> str:
        return f"{well} (unsaved)" if well in self._session.picks.wells else well if drilled else f"{well} (planned)"

    def _fault_layers(self) -> list[tuple[str, str]]:
        return [
            (f"Also {layer.name()}", layer.id())
            for layer in self._project.mapLayers().values()
            if isinstance(layer, QgsVectorLayer)
            and QgsWkbTypes.geometryDisplayString(layer.geometryType()) in ("Line", "Polygon")
            and not (layer.customProperty(ROLE) or layer.customProperty(FOLDER_PROPERTY))
        ]

    def _choose_faults(self, layer: str) -> None:
        if layer != self._session.picks.fault_layer:
            self._session.change(fault_layer=layer, faults=[])

    def _choose_automatically(self, automatic: bool) -> None:
        if automatic:
            self._session.change(offsets=None)
        else:
            self._session.choose_offsets(self._session.offsets)
