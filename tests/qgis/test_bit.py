"""Seismic and the hole so far, in the workbench and in Processing."""

import json
import shutil
from pathlib import Path

import pytest
from driver import tick, wait_until
from test_workbench import desktop  # noqa: F401

from mww_plugin.plots.style import numbers
from mww_plugin.qgis_plugin.workbench.picks import Picks


@pytest.fixture
def rig(block, tmp_path):
    """A copy of the block, and a function that lets C2's log and records reach a depth."""
    folder = Path(shutil.copytree(block, tmp_path / "rig"))
    head, marker, data = (block / "logs/C2.las").read_text().partition("~A")
    title, *lines = data.splitlines(keepends=True)

    def drill_to(depth, unfinished=""):
        for table in ("tests.csv", "mud.csv"):
            header, *rows = (block / table).read_text().splitlines(keepends=True)
            column = header.split(",").index("md_m")
            kept = [row for row in rows if not row.startswith("C2,") or float(row.split(",")[column]) <= 2500]
            (folder / table).write_text("".join([header, *kept]))
        above = [line for line in lines if float(line.split()[0]) <= depth]
        (folder / "logs/C2.las").write_text("".join([head, marker, title, *above, unfinished]))

    drill_to(2600)
    return folder, drill_to


def test_the_dock_offers_to_follow_the_bit(desktop, rig):  # noqa: F811
    folder, drill_to = rig
    user = desktop(folder)
    user.click_map("C2")
    tab = user.views.window_tab
    tick(tab.hole.drilling)
    user.settle()
    assert user.session.picks.bit == pytest.approx(2600, abs=1)
    assert tab.reading.text().startswith("The present mud")

    drill_to(2700, unfinished="  2900.0 5")
    wait_until(tab.hole.offer.isVisible)
    user.settle()
    assert "2,700 m" in tab.hole.offered.text()
    assert user.session.preview.current
    assert user.session.picks.bit == pytest.approx(2600, abs=1)

    tick(tab.hole.follow)
    user.settle()
    drill_to(2800)
    wait_until(lambda: user.session.picks.bit > 2790 and user.session.preview.current)
    assert user.session.preview.answer["window"]["drilling"]["bit_md_m"] == pytest.approx(2800, abs=1)

    user.session.choose_target("C3")
    user.settle()
    assert user.session.preview.answer["window"]["drilling"] is None


def test_a_planned_well_has_no_bit_and_its_seismic_can_be_turned_off(desktop, block):  # noqa: F811
    user = desktop(block)
    user.session.choose_target("P2")
    user.settle()
    tab, with_seismic = user.views.window_tab, numbers(user.profile, "pore_sg")
    assert "slowdown that the offsets do not explain" in tab.reading.text()

    tick(tab.hole.drilling)
    user.settle()
    assert user.session.picks.bit is None
    assert not tab.hole.drilling.isChecked()

    tick(tab.hole.seismic)
    user.settle()
    assert (with_seismic - numbers(user.profile, "pore_sg")).max() > 0.2


def test_a_project_keeps_the_bit_and_its_tops_file():
    picks = Picks(block="/old/block", target="C2", seismic=False).with_hole("C2", bit=2500.0, tops="/old/tops.csv")
    stored = picks.stored(lambda path: path.replace("/old", "."))
    again = Picks.from_stored(stored, lambda path: path.replace(".", "/new", 1))
    assert (again.bit, again.tops_file, again.seismic) == (2500.0, "/new/tops.csv", False)


def test_processing_takes_the_bit_and_the_seismic_switch(processing, block, tmp_path):
    options = {"BLOCK": str(block), "TARGET": "C2", "DRILLED_TO": "9,000ft", "SEISMIC": False}
    processing.run("mww:predict", {**options, "OUTPUT_FOLDER": str(tmp_path / "run")})
    run = json.loads((tmp_path / "run/run.json").read_text())
    assert run["look_ahead"]["bit_md_m"] == pytest.approx(2743.2)
    assert run["seismic"] is None
