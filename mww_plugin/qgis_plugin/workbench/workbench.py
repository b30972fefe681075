"""Joins the session to QGIS's desktop: the two docks, the map, the message bar and the project."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any, Callable

from qgis.core import Qgis, QgsProject, QgsSettings
from qgis.gui import QgsDockWidget
from qgis.PyQt import sip
from qgis.PyQt.QtCore import QObject, Qt, QTimer
from qgis.PyQt.QtWidgets import QAction, QFileDialog, QMessageBox, QWidget

from mww_plugin.qgis_plugin import NAME
from mww_plugin.qgis_plugin.client import WorkerClient
from mww_plugin.qgis_plugin.workbench import storage, widgets
from mww_plugin.qgis_plugin.workbench.dialogs.compare_dialog import CompareDialog
from mww_plugin.qgis_plugin.workbench.dialogs.export_dialog import ExportDialog
from mww_plugin.qgis_plugin.workbench.dialogs.import_dialog import ImportDialog
from mww_plugin.qgis_plugin.workbench.dialogs.map_dialog import MapDialog
from mww_plugin.qgis_plugin.workbench.dialogs.plan_dialog import PlanDialog
from mww_plugin.qgis_plugin.workbench.dialogs.save_dialog import SaveDialog
from mww_plugin.qgis_plugin.workbench.file_watch import FileWatch
from mww_plugin.qgis_plugin.workbench.map.block_layers import BlockLayers
from mww_plugin.qgis_plugin.workbench.map.fault_source import FaultSource
from mww_plugin.qgis_plugin.workbench.map.map_tools import BlockMap
from mww_plugin.qgis_plugin.workbench.map.picking import Picking
from mww_plugin.qgis_plugin.workbench.map.section_line import SectionLine
from mww_plugin.qgis_plugin.workbench.picks import Picks
from mww_plugin.qgis_plugin.workbench.picks_panel import PicksPanel
from mww_plugin.qgis_plugin.workbench.runs import Runs
from mww_plugin.qgis_plugin.workbench.session import Session
from mww_plugin.qgis_plugin.workbench.views_panel import ViewsPanel

_LAST_FOLDER, _EXAMPLE = "mww/last_folder", "Example block"
_NOTE_SECONDS = 6


class Workbench(QObject):
    """It builds every part, and `remove` takes them all away again."""

    def __init__(self, iface: Any, client: WorkerClient, project: QgsProject) -> None:
        super().__init__()
        self._iface, self._project = iface, project
        self._message: Any = None
        self.session = session = Session(client)
        self.files = FileWatch(session)
        self.layers = BlockLayers(session, project)
        self.faults = FaultSource(session, self.layers, project)
        self.map = BlockMap(iface.mapCanvas(), session, self.layers)
        self.plan_dialog = PlanDialog(session, iface.mainWindow())
        self.import_dialog = ImportDialog(session, project, iface.mainWindow())
        self.export_dialog = ExportDialog(session, project, iface.mainWindow())
        self.compare_dialog = CompareDialog(session, project, iface.mainWindow())
        self.map_dialog = MapDialog(session, project, iface.mainWindow())
        self.runs = Runs(session, project)
        self.save_dialog = SaveDialog(session, self.runs, iface.mainWindow())
        self.picking = Picking(session, self.map, self.plan_dialog)
        self.actions = {
            "open": self._action("mActionFileOpen", "Open a block…", self._ask_for_block),
            "example": self._action("mww", "Open the example block…", self._ask_for_example),
            "import": self._action("mActionSharingImport", "Import your own files…", self.import_dialog.start),
            "map": self._action("mActionAddRasterLayer", "Map the window over the block…", self.map_dialog.start),
            "compare": self._action("mActionOpenTable", "Compare candidate wells…", self.compare_dialog.start),
            "export": self._action("mActionSharingExport", "Export the window…", self.export_dialog.start),
            "refresh": self._action("mActionRefresh", "Read the block's files again", session.refresh),
            "undo": self._action("mActionUndo", "Undo", session.undo),
            "redo": self._action("mActionRedo", "Redo", session.redo),
            "save": self._action("mActionFileSave", "Save…", self.save_dialog.start),
            "report": self._action("mActionSaveAsPDF", "Open report", self.runs.open_report),
        }
        groups = (("open", "import"), tuple(self.picking.actions), ("compare", "map", "export", "refresh"))
        actions = {**self.actions, **self.picking.actions}
        self.picks_panel = PicksPanel(session, project, [[actions[name] for name in group] for group in groups])
        self.views = ViewsPanel(session, self.actions)
        self.docks = [
            self._dock("Offsets", "MwwOffsets", self.picks_panel, Qt.DockWidgetArea.LeftDockWidgetArea),
            self._dock(NAME, "MwwViews", self.views, Qt.DockWidgetArea.RightDockWidgetArea),
        ]
        # QGIS zooms to all the layers once it has drawn a project's first, and a field's faults may reach far.
        self._zoom_again = QTimer(self)
        self._zoom_again.setSingleShot(True)
        self._zoom_again.timeout.connect(self.map.zoom_to_block)
        self._is_first_drawn = False
        self.layers.created.connect(self._show_block)
        self.views.window_tab.canvas.pointed.connect(self.map.mark)
        self.picks_panel.offsets.pointed.connect(self.picking.pointer.light)
        self.picks_panel.offsets.selected.connect(self.picking.pointer.select)
        self.section_line = SectionLine(session, self.map)
        self.views.section.line_wanted.connect(self.section_line.start)
        self.views.section.shown.connect(self.section_line.show_line)
        self.views.section.canvas.pointed.connect(self.map.mark)
        self.views.tops.plan_wanted.connect(self.plan_dialog.edit_target)
        session.failed.connect(partial(self._say, Qgis.MessageLevel.Warning, 0))
        session.told.connect(partial(self._say, Qgis.MessageLevel.Info, _NOTE_SECONDS))
        session.preview.answered.connect(self._withdraw_failure)
        session.block.answered.connect(self._tell_if_empty)
        session.about_to_drop.connect(self._ask_to_drop)
        session.changed.connect(self._store)
        session.saved.connect(partial(storage.mark_overtaken, project))
        self._outside = [
            (project.cleared, self._forget),
            (iface.mapCanvas().layersChanged, self._keep_zoom),
            (project.writeProject, self._store),  # again, since the paths count from the file being written
            (project.layersAdded, self.picks_panel.show_picks),
            (project.layersRemoved, self.picks_panel.show_picks),
        ]
        for signal, slot in self._outside:
            signal.connect(slot)
        self._store()

    def show(self) -> None:
        """Bring both docks to the front."""
        for dock in self.docks:
            dock.setUserVisible(True)

    def restore(self) -> None:
        """Take up the picks that the project holds, but no edit a second time."""
        try:
            picks = storage.read_picks(self._project)
        except ValueError as error:
            self.session.failed.emit(str(error))
            return
        if picks.edits and storage.is_overtaken(self._project, picks.block):
            self.session.start_over(picks.without_edits())
            self.session.history.append(picks)
            self.session.changed.emit()
            self.session.told.emit("This project's edits have since been saved to the block, and are read from there.")
        else:
            self.session.start_over(picks)

    def open_example(self, folder: Path) -> None:
        """Open the example block in this folder, and write it first if it is not there."""

        def opened(_: object = None) -> None:
            self.session.open_block(str(folder))

        if (folder / "wells.csv").is_file():
            opened()
        else:
            failed = self.session.failed.emit
            self.session.requests.start("Making the example", "example", {"out": str(folder)}, opened, failed)

    def remove(self) -> None:
        """The picks stay in the project, so that they come back with the plugin."""
        for signal, slot in self._outside:
            signal.disconnect(slot)
        self.session.requests.close()
        self.views.tabs.blockSignals(True)  # its tabs change as they are deleted
        self._withdraw()
        self.faults.release()
        self.section_line.remove()
        self.picking.remove()
        self.map.remove()
        self.layers.remove()
        for dock in self.docks:
            self._iface.removeDockWidget(dock)
        dialogs = (self.plan_dialog, self.import_dialog, self.export_dialog, self.map_dialog, self.save_dialog)
        for part in (*self.docks, *dialogs, self.compare_dialog, self.session, self):
            sip.delete(part)

    def _action(self, icon: str, text: str, slot: Callable[[], None]) -> QAction:
        action = QAction(widgets.icon(icon), text, self)
        action.triggered.connect(lambda: slot())
        return action

    def _dock(self, title: str, name: str, panel: QWidget, area: Qt.DockWidgetArea) -> QgsDockWidget:
        dock = QgsDockWidget(title, self._iface.mainWindow())
        dock.setObjectName(name)
        dock.setWidget(panel)
        dock.closed.connect(self.picking.put_down)
        window = self._iface.mainWindow()
        # Where the user last left it, or else with enough of a small screen for the window or the list.
        if not window.restoreDockWidget(dock):
            self._iface.addDockWidget(area, dock)
            dock.show()
            if area == Qt.DockWidgetArea.RightDockWidgetArea:
                window.resizeDocks([dock], [int(0.46 * window.width())], Qt.Orientation.Horizontal)
            else:
                window.resizeDocks([dock], [int(0.85 * window.height())], Qt.Orientation.Vertical)
        return dock

    def _ask_for_folder(self, title: str) -> str:
        start = str(QgsSettings().value(_LAST_FOLDER, str(Path.home())))
        folder = QFileDialog.getExistingDirectory(self._iface.mainWindow(), title, start)
        if folder:
            QgsSettings().setValue(_LAST_FOLDER, folder)
        return folder

    def _ask_for_block(self) -> None:
        if folder := self._ask_for_folder("Open a block: the folder that holds wells.csv"):
            self.session.open_block(folder)

    def _ask_for_example(self) -> None:
        if folder := self._ask_for_folder("Choose where to put the example block"):
            self.open_example(Path(folder) if Path(folder).name == _EXAMPLE else Path(folder) / _EXAMPLE)

    def _ask_to_drop(self, work: str, proceed: Callable[[], None]) -> None:
        box = QMessageBox(self.import_dialog if self.import_dialog.isVisible() else self.views)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setIcon(QMessageBox.Icon.Question)
        box.setWindowTitle(NAME)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(
            f"Opening another block drops {work}.\n\nTo keep them, stay here and press Save."
            " Your casing is kept with a run, or with the QGIS project."
        )
        stay = box.addButton("Stay in this block", QMessageBox.ButtonRole.RejectRole)
        if drop := box.addButton("Drop them and open it", QMessageBox.ButtonRole.DestructiveRole):
            drop.clicked.connect(lambda: proceed())
        box.setDefaultButton(stay)
        box.open()

    def _tell_if_empty(self) -> None:
        block = self.session.block.answer
        if block and block["problems"] and not block["wells"]:
            self.session.failed.emit(f"No well of this block can be shown. {block['problems'][0]}")

    def _show_block(self) -> None:
        self.map.zoom_to_block()
        self._is_first_drawn = not self.map.canvas.layerCount()
        self.picking.use("offsets" if self.session.picks.target else "target")

    def _keep_zoom(self) -> None:
        if self._is_first_drawn and self.map.canvas.layerCount():
            self._is_first_drawn = False
            self._zoom_again.start()

    def _store(self) -> None:
        storage.write_picks(self._project, self.session.picks)
        self.actions["refresh"].setEnabled(bool(self.session.picks.block))

    def _forget(self) -> None:
        self.session.start_over(Picks())

    def _say(self, level: Qgis.MessageLevel, seconds: int, text: str) -> None:
        """One message at a time, so that they do not pile up as the user picks."""
        self._withdraw()
        bar = self._iface.messageBar()
        self._message = bar.pushWidget(bar.createMessage(NAME, widgets.as_text(text)), level, seconds)

    def _withdraw_failure(self) -> None:
        if self._message is not None and not sip.isdeleted(self._message) and not self._message.duration():
            self._withdraw()

    def _withdraw(self) -> None:
        if self._message is not None and not sip.isdeleted(self._message):
            self._iface.messageBar().popWidget(self._message)
        self._message = None
