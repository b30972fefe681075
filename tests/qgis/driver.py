"""A user at the workbench, with a mouse. The tests, the screenshots and the benchmark share it."""

import faulthandler
import os
import sys
import time
import traceback
from pathlib import Path

from qgis.core import QgsApplication, QgsGeometry, QgsPointXY
from qgis.PyQt.QtCore import QEvent, QPoint, QPointF, Qt
from qgis.PyQt.QtGui import QMouseEvent, QWheelEvent
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QDialogButtonBox, QDockWidget, QToolBar

LEFT, NO_BUTTON, NO_KEY = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier


def open_files(folder):
    """The names of the files under a folder that QGIS has open, which Windows would not let a run replace."""
    paths = (link.resolve() for link in Path("/proc/self/fd").iterdir())
    return {path.name for path in paths if folder in path.parents}


def wait_until(condition):
    """Runs the event loop until a condition holds. The limit only ends a hang."""
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        QgsApplication.processEvents()
        time.sleep(0.002)


def move(widget, pixel, buttons=NO_BUTTON, keys=NO_KEY):
    QgsApplication.sendEvent(widget, QMouseEvent(QEvent.Type.MouseMove, QPointF(pixel), NO_BUTTON, buttons, keys))


def drag(widget, pixels, keys=NO_KEY):
    QTest.mousePress(widget, LEFT, keys, pixels[0])
    for pixel in pixels[1:]:
        move(widget, pixel, LEFT, keys)
    QTest.mouseRelease(widget, LEFT, keys, pixels[-1])


def click(widget, pixel=None):
    QTest.mouseClick(widget, LEFT, NO_KEY, widget.rect().center() if pixel is None else pixel)


def tick(box):
    click(box, QPoint(8, box.height() // 2))


def scroll(widget, pixel, notches):
    place, phase = QPointF(pixel), Qt.ScrollPhase.NoScrollPhase
    event = QWheelEvent(place, place, QPoint(), QPoint(0, 120 * notches), NO_BUTTON, NO_KEY, phase, False)
    QgsApplication.sendEvent(widget, event)


def choose(box, value):
    assert box.findData(value) >= 0
    box.setCurrentIndex(box.findData(value))
    box.activated.emit(box.currentIndex())


def press_ok(dialog):
    click(dialog.buttons.button(QDialogButtonBox.StandardButton.Ok))


class User:
    def __init__(self, workbench):
        self.bench, self.session, self.views = workbench, workbench.session, workbench.views
        self.map, self.plot = workbench.map.canvas.viewport(), workbench.views.window_tab.canvas

    @property
    def profile(self):
        return self.session.preview.answer["window"]["profile"]

    def settle(self):
        wait_until(lambda: not self.session.requests.busy)
        QgsApplication.processEvents()
        self.views.repaint()

    def tab(self, tab):
        bar = self.views.tabs.tabBar()
        click(bar, bar.tabRect(self.views.tabs.indexOf(tab)).center())
        self.settle()
        return tab

    def tool(self, name):
        action = {**self.bench.actions, **self.bench.picking.actions}[name]
        click(self.views.toolbar.widgetForAction(action) or self.bench.picks_panel.toolbar.widgetForAction(action))

    def save(self, *, edits=False, run=False, plan=False):
        """Presses Save, and leaves just these boxes ticked."""
        self.tool("save")
        dialog = self.bench.save_dialog
        for box, wanted in ((dialog.with_plan, plan), (dialog.edits, edits), (dialog.run, run)):
            if box.isChecked() != wanted:
                QTest.keyClick(box, Qt.Key.Key_Space)
        press_ok(dialog)
        self.settle()

    def reopen(self, project, folder):
        """Saves the project in this folder, closes it and opens it again."""
        assert project.write(str(folder / "study.qgz"))
        project.clear()
        assert not self.session.picks.block and project.read(str(folder / "study.qgz"))
        self.settle()

    def show(self, extra):
        """Ticks or unticks an entry of the window's Show menu."""
        self.views.window_tab.extras[extra].trigger()
        self.settle()

    def pixel(self, well, east=0.0, north=0.0, part="wkt"):
        """Of a well's head on the map, or of a spot some metres from it. The part "end" is its TD."""
        head = QgsGeometry.fromWkt(self.session.wells[well][part]).asPoint()
        spot = self.bench.map.on_canvas(QgsGeometry.fromPointXY(QgsPointXY(head.x() + east, head.y() + north)))
        pixel = self.bench.map.canvas.getCoordinateTransform().transform(spot.asPoint())
        return QPoint(round(pixel.x()), round(pixel.y()))

    def click_map(self, well, east=0.0, north=0.0):
        click(self.map, self.pixel(well, east, north))
        if (menu := self.bench.picking.pointer.menu).isVisible():
            click(menu, menu.actionGeometry(next(each for each in menu.actions() if each.data() == well)).center())
        self.settle()

    def lasso(self, well, metres, keys=NO_KEY):
        corners = ((-1, -1), (-1, 1), (1, 1), (1, -1))
        drag(self.map, [self.pixel(well, east * metres, north * metres) for east, north in corners], keys)
        self.settle()

    def well_pixel(self, track, value, md):
        """In the well view. The value is metric."""
        canvas = self.views.well.canvas
        canvas.repaint()
        return QPoint(round(float(canvas.column_of(track, value))), round(canvas.level_of(md)))

    def plot_pixel(self, weight, md):
        return QPoint(round(self.plot.across(self.session.units.weight.convert(weight))), round(self.plot.level_of(md)))


def on_desktop(story):
    """Runs `story(user, window)` in the real desktop, laid out for a small screen, and ends QGIS."""
    import qgis.utils

    faulthandler.enable(sys.__stderr__)
    sys.excepthook = lambda *error: traceback.print_exception(*error, file=sys.__stderr__)
    status = 1
    try:
        window, menu = qgis.utils.iface.mainWindow(), qgis.utils.plugins["mww_plugin"].menu
        window.setGeometry(0, 0, 1366, 768)
        for dock in window.findChildren(QDockWidget):
            dock.setVisible(dock.objectName() == "Layers")
        for bar in window.findChildren(QToolBar, options=Qt.FindChildOption.FindDirectChildrenOnly):
            bar.setVisible(bar.objectName() in ("mFileToolBar", "mMapNavToolBar", "mPluginToolBar"))
        window.insertToolBar(qgis.utils.iface.mapNavToolToolBar(), qgis.utils.iface.pluginToolBar())
        qgis.utils.iface.newProject()
        QTest.qWait(200)
        menu.actions[0].trigger()
        QTest.qWait(500)
        qgis.utils.iface.messageBar().clearWidgets()
        story(User(menu.workbench), window)
        qgis.utils.unloadPlugin("mww_plugin")
        status = 0
    except BaseException:
        traceback.print_exc(file=sys.__stderr__)
    sys.__stdout__.flush()
    os._exit(status)
