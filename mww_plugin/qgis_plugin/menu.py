"""The plugin's menu and button, the workbench that they open, and the offer to rebuild the engine after an upgrade."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any, Callable, cast

from qgis.core import Qgis, QgsProject
from qgis.PyQt import sip
from qgis.PyQt.QtCore import QTimer
from qgis.PyQt.QtGui import QIcon
from qgis.PyQt.QtWidgets import QAction, QPushButton

from mww_plugin.common.errors import NEEDS_TENSORFLOW
from mww_plugin.common.resources import resource
from mww_plugin.qgis_plugin import NAME, interpreter
from mww_plugin.qgis_plugin.client import WorkerClient
from mww_plugin.qgis_plugin.errors import EngineError
from mww_plugin.qgis_plugin.help_window import HelpWindow
from mww_plugin.qgis_plugin.layer_legend import tidy_legend
from mww_plugin.qgis_plugin.workbench.storage import has_picks

if TYPE_CHECKING:
    from mww_plugin.qgis_plugin.setup_dialog import SetupDialog
    from mww_plugin.qgis_plugin.workbench.workbench import Workbench


class Menu:
    """It opens the workbench by itself when a project that has picks is read."""

    def __init__(self, iface: Any, client: WorkerClient) -> None:
        self._iface, self._client = iface, client
        self.setup_dialog: SetupDialog | None = None
        self.workbench: Workbench | None = None
        self.help: HelpWindow | None = None
        self.actions = [
            self._add("Open the workbench", self.show_workbench),
            self._add("Import your own files…", self._import),
            self._add("Predict a window…", self._predict),
            self._add("Set up the engine…", self.show_setup),
            self._add("Help", self.show_help),
        ]
        self.actions[0].setToolTip(NAME)
        iface.addToolBarIcon(self.actions[0])
        self._offer = self._offer_setup()
        self._project = cast(QgsProject, QgsProject.instance())
        root: Any = self._project.layerTreeRoot()
        self._tidying = QTimer()  # once, after the last of many changes
        self._tidying.setSingleShot(True)
        self._tidying.timeout.connect(lambda: tidy_legend(self._project))
        self._outside = [
            (self._project.readProject, self._restore),
            (self._project.layersRemoved, self._tidy_soon),
            (self._iface.mapCanvas().renderStarting, self._tidy_soon),  # as after a layer is restyled
            (root.visibilityChanged, self._tidy_soon),
        ]
        for signal, slot in self._outside:
            signal.connect(slot)
        self._restore()

    def show_workbench(self) -> None:
        """It is built on first use, so that QGIS's start does not wait for matplotlib."""
        if self.workbench is None:
            try:
                from mww_plugin.qgis_plugin.workbench.workbench import Workbench
            except ModuleNotFoundError as error:
                text = f"The workbench needs {error.name} in QGIS's own Python. Install it, and start QGIS again."
                self._iface.messageBar().pushWarning(NAME, text)
                return
            self.workbench = Workbench(self._iface, self._client, self._project)
            self.workbench.session.failed.connect(self._offer_training)
        self.workbench.show()
        self._engine_is_ready()

    def show_setup(self) -> None:
        """Open the dialog that builds or chooses the engine."""
        from mww_plugin.qgis_plugin.setup_dialog import SetupDialog

        self._withdraw_offer()
        if self.setup_dialog is None:
            self.setup_dialog = SetupDialog(self._client, self._iface.mainWindow())
            self.setup_dialog.ready.connect(self._resume)
        self.setup_dialog.show()
        self.setup_dialog.raise_()

    def show_help(self) -> None:
        """Open the manual."""
        self.help = self.help or HelpWindow(self._iface.mainWindow())
        self.help.show()
        self.help.raise_()

    def remove(self) -> None:
        """Take all that the plugin added out of QGIS, and cancel a set-up that is running."""
        self._withdraw_offer()
        self._tidying.stop()
        for signal, slot in self._outside:
            signal.disconnect(slot)
        if self.help:
            self.help.deleteLater()
        if self.workbench:
            self.workbench.remove()
            self.workbench = None
        self._iface.removeToolBarIcon(self.actions[0])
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

    def _tidy_soon(self, *_: Any) -> None:
        self._tidying.start()

    def _restore(self) -> None:
        if has_picks(self._project):
            self.show_workbench()
            if self.workbench:
                self.workbench.restore()

    def _resume(self) -> None:
        if self.workbench:
            self.workbench.session.refresh()

    def _offer_training(self, failure: str) -> None:
        if failure.startswith(NEEDS_TENSORFLOW):
            self.show_setup()
            if self.setup_dialog:
                self.setup_dialog.offer_training()

    def _engine_is_ready(self) -> bool:
        """If not, the set-up is offered."""
        try:
            interpreter.engine_python()
        except EngineError:
            self.show_setup()
            return False
        return True

    def _import(self) -> None:
        if self._engine_is_ready():
            self.show_workbench()
            if self.workbench:
                self.workbench.import_dialog.start()

    def _predict(self) -> None:
        if self._engine_is_ready():
            import_module("processing").execAlgorithmDialog("mww:predict")

    def _offer_setup(self) -> Any:
        if interpreter.needs_rebuild():
            text, action = "This version needs other libraries in its engine.", "Rebuild…"
        elif interpreter.left_behind():
            text, action = "An earlier version's engine still takes space in your roaming profile.", "Remove…"
        else:
            return None
        bar, button = self._iface.messageBar(), QPushButton(action)
        button.clicked.connect(self.show_setup)
        message = bar.createMessage(NAME, text)
        message.layout().addWidget(button)
        return bar.pushWidget(message, Qgis.MessageLevel.Warning)

    def _withdraw_offer(self) -> None:
        if self._offer is not None and not sip.isdeleted(self._offer):
            self._iface.messageBar().popWidget(self._offer)
        self._offer = None
