"""Times the well view's drags in the real desktop.

    BLOCK=FOLDER TARGET=WELL sh scripts/in_qgis.sh scripts/benchmarks/benchmark_well.py

A drag runs from the mouse's move to the end of the paint that shows the well's pressures and the target's window. A
release runs until the block has been fitted again. The offset is the one that weighs most.
"""

import os
import shutil
import statistics
import time
from pathlib import Path

from driver import LEFT, NO_KEY, User, choose, click, move, on_desktop, wait_until
from qgis.PyQt.QtCore import QPoint
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QWidget

MOVES = 12


def timed_drag(user: User, what: str, place: QPoint) -> None:
    tab, seconds = user.views.well, []
    QTest.mousePress(tab.canvas, LEFT, NO_KEY, place)
    for step in range(MOVES):
        QTest.qWait(400)
        earlier, start = tab.interpreter.view, time.perf_counter()
        move(tab.canvas, place + QPoint(4 + step, 0), LEFT)
        wait_until(lambda: not tab.interpreter.busy)
        tab.canvas.repaint()
        seconds.append(time.perf_counter() - start)
        if tab.interpreter.view is earlier:
            raise RuntimeError(f"{what} was not followed: {tab.reading.text()}")
    start = time.perf_counter()
    QTest.mouseRelease(tab.canvas, LEFT, NO_KEY, place + QPoint(4, 0))
    user.settle()
    figures = f"median {statistics.median(seconds):.3f} s, slowest {max(seconds):.3f} s"
    os.write(1, f"{what}: {figures}; {time.perf_counter() - start:.2f} s after the release\n".encode())


def timed_point(user: User, what: str) -> None:
    tab = user.views.well
    choose(tab.tool, "pore")
    profile = tab.interpreter.view["profile"]
    for share in (0.6, 0.9):
        row = int(share * len(profile["md_m"]))
        place = user.well_pixel("pressure", profile["pore_sg"][row], profile["md_m"][row])
        click(tab.canvas, place)
        user.settle()
    timed_drag(user, what, place)


def story(user: User, window: QWidget) -> None:
    session, copy = user.session, Path(os.environ["MWW_SCRATCH"]) / "block"
    session.open_block(str(shutil.copytree(os.environ["BLOCK"], copy, copy_function=shutil.copyfile)))
    user.settle()
    session.choose_target(os.environ["TARGET"])
    tab = user.tab(user.views.well)
    timed_point(user, "A point of the target's curve")
    session.change(curves={})
    choose(tab.well, session.offsets[0])
    choose(tab.tool, "adjust")
    user.settle()
    view = tab.interpreter.view
    row = len(view["profile"]["md_m"]) * 2 // 3
    md = view["profile"]["md_m"][row]
    timed_drag(user, "An offset's trend", user.well_pixel("sonic", view["shale"]["sonic"]["trend"][row], md))
    timed_drag(user, "An offset's cut-off", user.well_pixel("gamma", view["cutoff"][row], md))
    timed_point(user, "A point of an offset's curve")


on_desktop(story)
