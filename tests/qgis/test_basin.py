"""The workbench on a block of hundreds of wells, few of which have logs."""

# ruff: noqa: F811

import csv
import shutil

import pytest
from driver import choose, press_ok, wait_until
from qgis.PyQt.QtTest import QTest
from test_workbench import desktop, features, offsets_everywhere  # noqa: F401

COPIES, APART = 15, 12_000


@pytest.fixture(scope="module")
def basin(block, tmp_path_factory):
    """The example, and towards the north a row of copies that have only tops and mud."""
    folder = shutil.copytree(block, tmp_path_factory.mktemp("basin") / "basin")
    for name in ("wells", "tops", "mud"):
        with (folder / f"{name}.csv").open(newline="") as file:
            rows = list(csv.DictReader(file))
        with (folder / f"{name}.csv").open("a", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            for copy in range(1, COPIES + 1):
                for row in (row for row in rows if row["well"] in ("C1", "C3", "C5", "C7", "C9", "C11")):
                    moved = {"y": float(row["y"]) + copy * APART} if name == "wells" else {}
                    writer.writerow({**row, **moved, "well": f"{row['well']}-{copy}N"})
    return folder


def labels(user):
    canvas = user.bench.map.canvas
    canvas.setLayers([user.bench.layers.layer("wells")])
    canvas.refresh()
    QTest.qWait(50)
    wait_until(lambda: not canvas.isDrawing())
    return {each.labelText for each in canvas.labelingResults().labelsWithinRect(canvas.extent())}


def test_the_map_is_thinned_and_follows_a_new_well_at_the_far_end(desktop, basin):
    user = desktop(basin)
    whole = user.bench.map.canvas.extent()
    assert len(features(user, "wells")) == 14 + 6 * COPIES and len(labels(user)) < 10
    user.tool("plan")
    user.click_map("C9-14N", 1200, 700)
    press_ok(user.bench.plan_dialog)
    choose(user.bench.picks_panel.contours, "S3")
    user.settle()
    assert user.session.preview.current, user.session.preview.error
    assert "C9-14N" in offsets_everywhere(user) and len(user.bench.picks_panel.offsets.items()) < 80
    assert user.bench.map.canvas.extent().height() < whole.height() / 3 and user.map.rect().contains(user.pixel("P3"))
    assert "P3" in labels(user) and len(labels(user)) > 5
    assert 0 < user.bench.layers.layer("contours").extent().height() < whole.height() / 3
