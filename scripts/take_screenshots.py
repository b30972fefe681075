"""Takes docs/images from the real QGIS desktop, on the example block: sh scripts/take_screenshots.sh"""

import os
import shutil
from pathlib import Path

import qgis.utils
from driver import NO_KEY, User, choose, click, drag, move, on_desktop, press_ok, scroll, tick
from qgis.core import QgsApplication
from qgis.PyQt.QtCore import QPoint, Qt
from qgis.PyQt.QtGui import QImage
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QWidget

IMAGES = Path(os.environ.get("IMAGES", "docs/images"))
FILES = {
    "heads.csv": "Well;Easting;Northing;RKB (m);Ground level (m);TD (m)\nC1;407400;4569700;985,5;975;4500\n",
    "mud report.csv": "Well,Depth (m),MW\nC1,1000,10.1\nC1,2000,11.2\n",
}


def take(user: User, widget: QWidget, name: str) -> None:
    user.settle()
    qgis.utils.iface.messageBar().clearWidgets()  # a slow machine announces each finished task
    QTest.qWait(900)  # for the map and the plot to finish drawing
    IMAGES.mkdir(parents=True, exist_ok=True)
    screen, corner = QgsApplication.primaryScreen(), widget.mapToGlobal(widget.rect().topLeft())
    image = screen.grabWindow(0, corner.x(), corner.y(), widget.width(), widget.height()).toImage()
    image.convertToFormat(QImage.Format.Format_RGB888).save(str(IMAGES / f"{name}.png"))


def story(user: User, window: QWidget) -> None:
    bench, views = user.bench, user.views
    bench.open_example(Path(os.environ["MWW_SCRATCH"]) / "Example block")
    user.settle()
    choose(bench.picks_panel.contours, "S3")
    user.click_map("P1")
    for well in ("C1", "C7", "C11"):
        user.click_map(well)
    if QgsApplication.themeName() == "Night Mapping":
        move(user.plot, user.plot_pixel(0.9, 3800))
        take(user, window, "workbench-dark")
        return
    take(user, window, "workbench")

    user.plot.hover(None)
    click(views.window_tab.pin)
    user.click_map("C4")
    tick(views.window_tab.try_mud)
    views.window_tab.mud.setValue(1.9)
    user.settle()
    scroll(user.plot, user.plot_pixel(1.5, 4670), 4)
    take(user, views, "mud")
    click(views.window_tab.pin)
    tick(views.window_tab.try_mud)

    well = user.tab(views.well)
    choose(well.well, "C2")
    user.settle()
    take(user, views, "well")
    user.tab(views.window_tab)
    correct_the_evidence(user, window)

    plan = user.tab(views.plan).canvas
    shoe = user.session.programme.answer["plan"]["sections"][-2]["shoe_md_m"]
    drag(plan, [QPoint(round(plan.across(1.0)), round(plan.level_of(md))) for md in (shoe, shoe + 300)])
    plan.hover(None)
    take(user, views, "plan-tab")
    click(views.plan.redesign)
    user.tab(views.window_tab)

    user.plot.zoom_out()
    user.tool("plan")
    user.click_map("C9", 1200, 700)
    user.click_map("C9", 2000, 1300)
    bench.plan_dialog.setStyleSheet("QDialog { border: 2px solid gray; }")  # Xvfb has no window frames
    take(user, window, "plan")
    press_ok(bench.plan_dialog)
    user.settle()
    user.tab(views.correlation)
    take(user, views, "correlation")
    choose(views.correlation.flatten, "s 3")
    choose(views.correlation.stage, True)
    take(user, views, "correlation-matched")
    user.tab(views.section)
    take(user, views, "section")
    canvas = user.tab(views.stability).canvas
    move(canvas, QPoint(canvas.width() // 2, round(canvas.level_of(3000))))
    take(user, views, "cnn")
    user.tab(views.tops)
    take(user, views, "tops")
    tree = user.tab(views.settings).tree
    tree.scrollToItem(views.settings.items["pore_method"].parent(), tree.ScrollHint.PositionAtTop)
    click(tree.viewport(), tree.visualItemRect(views.settings.items["eaton_exponent"]).center())
    QTest.keyClick(tree.viewport().focusWidget(), Qt.Key.Key_Escape)
    take(user, views, "settings")
    import_preview(user, Path(os.environ["MWW_SCRATCH"]))


def correct_the_evidence(user: User, window: QWidget) -> None:
    before = user.session.picks
    user.plot.zoom_out()
    user.show("tests")
    user.tool("fault")
    for corner in ((700, 1300), (450, 0), (550, -1200)):
        click(user.map, user.pixel("C2", *corner))
    QTest.mouseClick(user.map, Qt.MouseButton.RightButton, NO_KEY, user.pixel("C2"))
    dialog = user.bench.picking.fault_tool.dialog
    dialog.setStyleSheet("QDialog { border: 2px solid gray; }")
    dialog.move(340, 560)
    take(user, window, "fault")
    dialog.reject()
    tab = user.tab(user.views.records)
    tab.open("C4", "tests")
    user.settle()
    test = {"kind": "LOT", "md_m": "2900", "emw_sg": "2.08"}
    user.session.change(records=[{"table": "tests", "well": "C4", "was": None, "now": test}])
    user.settle()
    tab.table.scrollToBottom()
    take(user, user.views, "records")
    user.session.adopt(before)


def import_preview(user: User, scratch: Path) -> None:
    files = scratch / "From the data manager"
    files.mkdir()
    for name in ("C1", "C2"):
        shutil.copy(scratch / f"Example block/logs/{name}.las", files)
    for name, content in FILES.items():
        (files / name).write_text(content)
    dialog = user.bench.import_dialog
    dialog.resize(1000, 700)
    dialog.start()
    dialog.move(0, 0)
    dialog.block.setFilePath(str(scratch / "My block"))
    dialog.add_sources([str(files)])
    take(user, dialog.preview, "import")


on_desktop(story)
