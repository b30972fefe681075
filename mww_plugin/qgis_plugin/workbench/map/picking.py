"""The map tools, and what a click means in each."""

from __future__ import annotations

from functools import partial
from typing import Any

from qgis.PyQt import sip
from qgis.PyQt.QtCore import QObject, QPoint, Qt
from qgis.PyQt.QtWidgets import QAction

from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.dialogs.plan_dialog import PlanDialog
from mww_plugin.qgis_plugin.workbench.map.fault_tool import FaultTool
from mww_plugin.qgis_plugin.workbench.map.map_tools import BlockMap, PickTool, Position
from mww_plugin.qgis_plugin.workbench.map.pointer import Pointer
from mww_plugin.qgis_plugin.workbench.session import Session

_TOOLS = {
    "target": "Pick the target: click a well, or an empty spot to plan one",
    "offsets": "Pick offsets: click to add or drop a well. A lasso chooses; with Shift it adds, with Ctrl it drops",
    "plan": "Plan a well: click its head, and again for a deviated well's target",
    "fault": "Draw a fault: click along it, and end with a right click",
}


class Picking(QObject):
    """Owns the tools and their buttons, which are enabled while a block is open."""

    def __init__(self, session: Session, block_map: BlockMap, dialog: PlanDialog) -> None:
        super().__init__(session)
        self._session, self._map, self._dialog = session, block_map, dialog
        self.pointer, self.fault_tool = Pointer(session, block_map), FaultTool(session, block_map)
        self.tools: dict[str, Any] = {"fault": self.fault_tool}
        for name in ("target", "offsets", "plan"):
            self.tools[name] = PickTool(block_map, lasso=name == "offsets")
            self.tools[name].clicked.connect(partial(self._click, name))
        self.actions = {name: QAction(widgets.icon(name), tip, self) for name, tip in _TOOLS.items()}
        for name, action in self.actions.items():
            action.setCheckable(True)
            action.triggered.connect(partial(self.use, name))
            self.tools[name].setAction(action)
        self.tools["offsets"].lassoed.connect(self._lasso)
        dialog.sketched.connect(block_map.show_plan)
        dialog.finished.connect(self._planned)
        session.block.answered.connect(self._enable)
        self._enable()

    def use(self, name: str, *_: Any) -> None:
        """Make target, offsets, plan or fault the canvas's tool."""
        self._map.canvas.setMapTool(self.tools[name])
        self.actions[name].setChecked(True)

    def put_down(self) -> None:
        """Leave the canvas with none of our tools, and close a plan that is being made."""
        self._dialog.reject()
        for tool in self.tools.values():
            self._map.canvas.unsetMapTool(tool)

    def remove(self) -> None:
        """Delete the tools, which the canvas would otherwise keep after the plugin has gone."""
        self.put_down()
        self.pointer.remove()
        for part in (self.fault_tool.dialog, *self.tools.values()):
            sip.delete(part)

    def _enable(self) -> None:
        opened = self._session.block.answer is not None
        for action in self.actions.values():
            action.setEnabled(opened)
        if not opened:
            self.put_down()

    def _click(self, tool: str, wells: list[str], position: Position | None, pixel: QPoint) -> None:
        if self._dialog.isVisible():
            if position:
                self._dialog.aim_at(position)
        elif tool == "offsets" and self._session.picks.target:
            if wells:
                self.pointer.choose(wells, pixel, self._session.toggle_offset)
        elif wells and tool != "plan":
            self.pointer.choose(wells, pixel, self._choose_target)
        elif position:
            self._dialog.start(position)

    def _choose_target(self, well: str) -> None:
        self._session.choose_target(well)
        self.use("offsets")

    def _lasso(self, wells: set[str], keys: Any) -> None:
        if not (wells and self._session.picks.target):
            return
        offsets = set(self._session.offsets)
        if keys & Qt.KeyboardModifier.ControlModifier:
            wells = offsets - wells
        elif keys & Qt.KeyboardModifier.ShiftModifier:
            wells = offsets | wells
        self._session.choose_offsets(wells)

    def _planned(self, accepted: int) -> None:
        self._map.show_plan([])
        if accepted:
            self.use("offsets")
