"""What goes wrong on Windows alone. Under Wine it is the real fault, and elsewhere a likeness of it."""

import ctypes
import json
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from command_line import python_running
from toy_block import Toy

import mww_plugin as mww
from mww_plugin.common.progress import quiet
from mww_plugin.qgis_plugin.client import WorkerClient
from mww_plugin.qgis_plugin.errors import EngineError

NAME = "Самотлор-1"
WORKER = """
import sys
sys.modules.update(onnxruntime=None, segyio=None)
from mww_plugin.worker import server
server.main()
"""


@pytest.fixture(scope="module")
def block(tmp_path_factory):
    toy = Toy(peaks=(1.45, 1.35, 1.55))
    toy.tables = {table: rows.replace({"well": {"W0": NAME}}) for table, rows in toy.tables.items()}
    del toy.logs["W0"]
    return toy.write(tmp_path_factory.mktemp("block") / "Блок")


def test_a_cyrillic_name_passes_through_a_pipe(block, tmp_path):
    def run(target):
        command = [Path(sys.executable).with_name("mww"), "predict", block, "--target", target, "--out", tmp_path / "ю"]
        code_page = os.environ if os.name == "nt" else os.environ | {"PYTHONIOENCODING": "cp1252"}
        return subprocess.run(command, input="", capture_output=True, encoding="utf-8", env=code_page)

    done = run(NAME)
    assert done.returncode == 0 and NAME in done.stdout, done.stderr
    assert {"window.png", "layers.gpkg"} < {path.name for path in (tmp_path / "ю").iterdir()}
    assert "called 'Приобское'" in run("Приобское").stderr


def test_a_log_that_another_program_holds_is_named_without_its_folder(block, monkeypatch):
    def read_bytes(path, really=Path.read_bytes):
        if path.name == "W1.las":
            raise PermissionError(13, "Permission denied")
        return really(path)

    monkeypatch.setattr(Path, "read_bytes", read_bytes)
    warnings = " ".join(mww.predict(block, NAME).warnings)
    assert "W1.las cannot be read: Permission denied" in warnings and block.name not in warnings


@pytest.fixture
def no_runtime(tmp_path):
    """A Python in which onnxruntime and segyio do not load, and the cause that is to be named."""
    if os.name != "nt":
        return python_running(tmp_path, WORKER), "lacks a library"
    if not hasattr(ctypes.windll.ntdll, "wine_get_version"):
        pytest.skip("Only Wine can hide one of Windows' libraries")
    import winreg

    # From pythonw.exe alone, which nothing else runs.
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, r"Software\Wine\AppDefaults\pythonw.exe\DllOverrides") as key:
        winreg.SetValueEx(key, "*msvcp140", 0, winreg.REG_SZ, "")
    return Path(sys.executable).with_name("pythonw.exe"), "Windows lacks msvcp140.dll. Install the latest Microsoft"


def test_without_the_cpp_runtime_the_cause_is_named_and_the_physics_is_given(block, no_runtime, tmp_path):
    python, cause = no_runtime
    client = WorkerClient(lambda: python)
    job = {"block": block, "target": NAME, "out": tmp_path / "out"}
    try:
        warnings = " ".join(client.request("verify", {}, quiet)["warnings"])
        client.request("predict", job)
        with pytest.raises(EngineError) as refused:
            client.request("predict", job | {"method": "lstm"})
    finally:
        client.close()
    assert all(words in warnings for words in ("CNN", "SEG-Y", cause)) and cause in str(refused.value)
    (note,) = [text for text in json.loads((tmp_path / "out/run.json").read_bytes())["warnings"] if cause in text]
    assert sys.prefix not in note
    profile, whole = pd.read_csv(tmp_path / "out/profile.csv"), mww.predict(block, NAME).profile
    assert list(profile) == list(whole) and set(profile.cnn_stability) == {"unknown"}
    window = ["lower_sg", "upper_sg", "mud_weight_sg"]
    pd.testing.assert_frame_equal(profile[window], whole[window], atol=1e-4)
