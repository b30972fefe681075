"""What every tab shares: the empty view, the depth axis, copy and save, the report and the help."""

# ruff: noqa: F811

import numpy as np
import pytest
from driver import User, choose, click, move, scroll, tick, wait_until
from qgis.PyQt.QtCore import QUrl
from qgis.PyQt.QtGui import QDesktopServices
from qgis.PyQt.QtWidgets import QApplication, QFileDialog
from test_workbench import desktop, user  # noqa: F401

from mww_plugin.plots.window import EXTRAS


def key(user):
    return user.plot.axes.get_legend_handles_labels()[1]


def test_the_empty_view_opens_a_block(desktop, plugin, block, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(block))
    plugin.menu.actions[0].trigger()
    user = User(plugin.menu.workbench)
    assert user.views.welcome.isVisible() and not user.views.tabs.isVisible()
    click(user.views.welcome.buttons["open"])
    user.settle()
    assert user.views.tabs.isVisible() and len(user.session.wells) == 14


def test_the_plot_starts_with_the_decision_and_the_user_adds_the_rest(user):
    trouble = {"kick", "losses", "connection gas", "cavings or breakout"}
    curves = ["lower bound", "upper bound", "pore pressure", "its high case (P90)", "worst offset's pore pressure"]
    shown = [each for each in key(user) if each not in trouble]
    assert shown == ["mud weight window", *curves, "recommended mud weight"]
    assert any(each.get_xlabel().startswith("Predicted\ngamma") for each in user.plot.axes.figure.axes)
    for extra in EXTRAS:
        user.show(extra)
    assert {"overburden", "leak-off test", "mud", "pore pressure, P10 to P90"} <= set(key(user))
    assert user.views.window_tab.hole.seismic.isVisible()


@pytest.mark.parametrize(("axis", "units"), [("TVD", "metric"), ("TVDSS", "field")])
def test_on_a_vertical_axis_the_picture_the_ticks_and_the_mouse_agree(user, axis, units):
    choose(user.views.depth_axis, axis)
    choose(user.views.units, units)
    user.settle()
    scroll(user.plot, user.plot_pixel(1.5, 3500), 2)
    wait_until(lambda: user.plot.axes.get_ylim()[1] > 1000)
    axes, unit = user.plot.axes, user.session.units.depth
    labels = axes.figure.axes[0].yaxis.get_major_formatter().seq
    ticks = axes.get_yticks()
    assert len(ticks) > 3 and axes.figure.axes[0].get_ylabel().startswith(axis)
    vertical = np.interp(ticks * unit.in_metric, user.profile["md_m"], user.profile[f"{axis.lower()}_m"])
    assert unit.convert(vertical) == pytest.approx(list(map(float, labels)), abs=unit.convert(1))
    drawn = [user.plot.height() - axes.transData.transform((0, tick))[1] for tick in ticks]
    assert user.plot.level_of(ticks * unit.in_metric) == pytest.approx(drawn, abs=1.5)
    assert np.ptp(np.diff(drawn)) < 0.1
    move(user.plot, user.plot_pixel(1.2, 4050))
    assert (
        user.profile["formation"][int(np.searchsorted(user.profile["md_m"], 4050))]
        in user.views.window_tab.reading.text()
    )


def test_a_plot_is_copied_and_saved(user, monkeypatch, tmp_path):
    click(user.plot.buttons.copy)
    assert QApplication.clipboard().image().width() > 1.8 * user.plot.width()
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "P1 v1.2"), "PDF document (*.pdf)"))
    click(user.tab(user.views.stability).canvas.buttons.save)
    assert (tmp_path / "P1 v1.2.pdf").read_bytes().startswith(b"%PDF")


def test_the_report_is_made_again_only_when_the_plan_has_changed(user, project, monkeypatch, tmp_path):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()) or True)
    project.setFileName(str(tmp_path / "study.qgz"))
    for change in (lambda: None, lambda: tick(user.views.window_tab.try_mud), lambda: user.click_map("C2")):
        change()
        user.settle()
        user.tool("report")
        user.settle()
    assert opened == [str(tmp_path / f"runs/P1-{number}/report.pdf") for number in (1, 1, 2)]


def test_help_shows_the_manual_that_came_with_the_plugin(plugin):
    plugin.menu.actions[-1].trigger()
    page = plugin.menu.help.page
    assert page.toPlainText().startswith("Tutorial")
    assert (
        not page.document().resource(page.document().ResourceType.ImageResource, QUrl("images/workbench.png")).isNull()
    )
    page.setSource(QUrl("glossary.md"))
    assert page.toPlainText().startswith("Glossary")
    plugin.menu.help.close()
