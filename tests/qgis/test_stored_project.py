"""A workbench project of version 0.1.0 opens whole. tests/stored/README.md describes it."""

# ruff: noqa: F811

import html
import json
import re
import shutil
import zipfile
from dataclasses import asdict

from conftest import ROOT, run_engine
from qgis.PyQt.QtTest import QTest
from test_workbench import desktop, features, offsets_everywhere, top_of  # noqa: F401

WRITE_BLOCK = """
import pathlib, sys
sys.path.insert(0, sys.argv[1])
from toy_block import Toy
Toy(peaks=(1.45, 1.35, 1.55, 1.4, 1.5)).write(pathlib.Path(sys.argv[2]))
"""


def test_every_pick_and_unsaved_edit_comes_back(desktop, project, tmp_path):
    run_engine("-c", WRITE_BLOCK, ROOT / "tests/support", tmp_path / "block")
    user, path = desktop(tmp_path / "block"), shutil.copy(ROOT / "tests/stored/0.1.0/study.qgz", tmp_path)
    with zipfile.ZipFile(path) as archive:
        then = json.loads(html.unescape(re.search("<picks .*?>(.*)</picks>", archive.read("study.qgs").decode())[1]))
    assert project.read(str(path))
    user.settle()
    QTest.qWait(400)  # the scratch layer, which reopens empty, is read a moment later
    user.settle()
    now = asdict(user.session.picks)
    assert {name for name in then if now.get(name) != then[name]} == {"format_version", "block"}
    assert user.session.preview.current and offsets_everywhere(user) == {"W1", "W2", "W3"}
    assert (top_of(user, "Seal")["md_m"], top_of(user, "Seal")["uncertainty_m"]) == (1650, 12)
    assert [each["name"] for each in features(user, "faults")] == ["Drawn 1"] and features(user, "contours")
    user.tab(user.views.plan)
    assert user.session.programme.current, user.session.programme.error
