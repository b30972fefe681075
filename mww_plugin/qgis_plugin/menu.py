"""The plugin's menu, and the offer to rebuild the engine after an upgrade."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any, Callable

from qgis.core import Qgis
from qgis.PyQt import sip
from qgis.PyQt.QtGui import QIcon
from qgis.PyQt.QtWidgets import QAction, QPushButton

from mww_plugin.common.resources import resource
from mww_plugin.qgis_plugin import NAME, interpreter
from mww_plugin.qgis_plugin.client import WorkerClient
from mww_plugin.qgis_plugin.errors import EngineError

if TYPE_CHECKING:
    from mww_plugin.qgis_plugin.setup_dialog import SetupDialog


class Menu:
    def __init__(self, iface: Any, client: WorkerClient) -> None:
        self._iface, self._client = iface, client
        self.setup_dialog: SetupDialog | None = None
        self.actions = [self._add("Predict a window…", self._predict), self._add("Set up the engine…", self.show_setup)]
        self._offer = self._offer_rebuild() if interpreter.needs_rebuild() else None

    def show_setup(self) -> None:
        from mww_plugin.qgis_plugin.setup_dialog import SetupDialog

        self._withdraw_offer()
        if self.setup_dialog is None:
            self.setup_dialog = SetupDialog(self._client, self._iface.mainWindow())
        self.setup_dialog.show()
        self.setup_dialog.raise_()

    def remove(self) -> None:
        self._withdraw_offer()
        for action in self.actions:
            self._iface.removePluginMenu(NAME, action)
            action.deleteLater()
        if self.setup_dialog:
            if task := self.setup_dialog.task:
                task.cancel()
                task.waitForFinished(3000)
            self.setup_dialog.close()
            self.setup_dialog.deleteLater()

    def _add(self, text: str, slot: Callable[[], None]) -> QAction:
        action = QAction(QIcon(str(resource("icons", "mww.svg"))), text, self._iface.mainWindow())
        action.triggered.connect(slot)
        self._iface.addPluginToMenu(NAME, action)
        return action

    def _predict(self) -> None:
        try:
            interpreter.engine_python()
        except EngineError:
            self.show_setup()
        else:
            import_module("processing").execAlgorithmDialog("mww:predict")

    def _offer_rebuild(self) -> Any:
        bar, button = self._iface.messageBar(), QPushButton("Rebuild…")
        button.clicked.connect(self.show_setup)
        message = bar.createMessage(NAME, "This version needs other libraries in its engine.")
        message.layout().addWidget(button)
        return bar.pushWidget(message, Qgis.MessageLevel.Warning)

    def _withdraw_offer(self) -> None:
        if self._offer is not None and not sip.isdeleted(self._offer):
            self._iface.messageBar().popWidget(self._offer)
        self._offer = None
