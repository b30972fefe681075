"""The set-up with the real uv and no network. Its one small library borrows the tests' own."""

import os
import socketserver
import subprocess
import sys
import sysconfig
import threading
import zipfile
from pathlib import Path

import pytest
import uv

from mww_plugin.common.progress import quiet
from mww_plugin.qgis_plugin import environment, processes
from mww_plugin.qgis_plugin.client import never
from mww_plugin.qgis_plugin.environment import PrivateEnvironment
from mww_plugin.qgis_plugin.errors import EngineError
from mww_plugin.qgis_plugin.installer import Installer, qgis_python

ELSEWHERE = "macosx_99_0_arm64"


def write_wheel(folder, version, platform="any"):
    info = f"borrowed-{version}.dist-info"
    with zipfile.ZipFile(folder / f"borrowed-{version}-py3-none-{platform}.whl", "w") as wheel:
        wheel.writestr("borrowed.pth", sysconfig.get_path("purelib"))
        wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: borrowed\nVersion: {version}\n")
        wheel.writestr(f"{info}/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-{platform}\n")
        wheel.writestr(f"{info}/RECORD", "")


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    """The plugin's folder, with its lists and the wheels that they name."""
    folder = tmp_path / "plugin"
    folder.mkdir()
    (folder / "requirements.txt").write_text(f"--no-index\n--find-links {folder.as_uri()}\nborrowed\n")
    (folder / "constraints.txt").write_text("borrowed==2\n")
    monkeypatch.setattr(environment, "PACKAGE", folder)
    programs = (Path(uv.find_uv_bin()).parent, Path(sys._base_executable).parent, os.environ["PATH"])
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, programs)))
    monkeypatch.setenv("UV_PYTHON_DOWNLOADS", "never")
    return folder


@pytest.fixture
def engine(tmp_path):
    return PrivateEnvironment(tmp_path / "Åse Ли" / "mww")


@pytest.fixture
def unverified(monkeypatch):
    """Loading the engine takes seconds, and one test does it."""
    monkeypatch.setattr(environment, "verify", lambda *_: [])


def build(engine, proxy=None):
    return engine.build(Installer(engine.root, proxy or {}, print, never), quiet)


def installed(engine):
    command = [engine.python, "-I", "-c", "from importlib.metadata import version; print(version('borrowed'))"]
    return subprocess.run(command, input="", capture_output=True, text=True, check=True).stdout.strip()


def test_a_set_up_installs_the_pins_and_takes_the_place_of_the_roaming_engine(plugin, engine, tmp_path):
    engine.roaming = PrivateEnvironment(tmp_path / "Roaming")
    engine.roaming.python.parent.mkdir(parents=True)
    engine.roaming.python.touch()
    write_wheel(plugin, 2)
    write_wheel(plugin, 3)
    assert engine.outdated
    assert build(engine) == [] and installed(engine) == "2" and not engine.outdated
    assert [path.name for path in engine.root.iterdir()] == ["engine"] and not engine.roaming.root.exists()


def test_an_older_system_does_without_the_pins_or_is_told_why(plugin, engine, unverified):
    write_wheel(plugin, 2, ELSEWHERE)
    with pytest.raises(EngineError, match="borrowed is not built for this computer"):
        build(engine)
    write_wheel(plugin, 1)
    (warning,) = build(engine)
    assert "other versions" in warning and installed(engine) == "1" and not engine.outdated


@pytest.mark.parametrize("held", ["engine", "engine-new"])
def test_a_rebuild_that_cannot_swap_keeps_the_old_engine(plugin, engine, unverified, monkeypatch, held):
    def rename(source, target, really=Path.rename):
        if source.name == held:
            raise PermissionError(13, "Access is denied")
        return really(source, target)

    write_wheel(plugin, 2)
    build(engine)
    write_wheel(plugin, 3)
    (plugin / "constraints.txt").write_text("borrowed==3\n")
    monkeypatch.setattr(environment, "_RENAME_SECONDS", 0)
    monkeypatch.setattr(Path, "rename", rename)
    with pytest.raises(EngineError, match="nothing was changed"):
        build(engine)
    assert installed(engine) == "2" and [path.name for path in engine.root.glob("engine*")] == ["engine"]


def test_a_rebuild_that_stops_between_its_renames_keeps_the_old_engine(plugin, engine, unverified, monkeypatch):
    def rename(source, target, really=Path.rename):
        if source.name == "engine-new":
            raise SystemExit
        return really(source, target)

    write_wheel(plugin, 2)
    build(engine)
    (engine.root / "engine-old-mine").mkdir()
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Path, "rename", rename)
        build(engine)
    restarted = PrivateEnvironment(engine.root)
    assert installed(restarted) == "2" and not restarted.outdated
    build(restarted)
    assert sorted(path.name for path in engine.root.iterdir()) == ["engine", "engine-old-mine"]


def test_a_rebuild_beside_a_running_engine_leaves_one_that_works(plugin, engine, unverified):
    """Windows cannot delete a running program. Whether it can move that program's folder varies."""
    write_wheel(plugin, 2)
    build(engine)
    command = [engine.python, "-I", "-c", "print(flush=True); input()"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as running:
        running.stdout.readline()
        try:
            build(engine)
        except EngineError as error:
            assert "nothing was changed" in str(error)
        running.communicate(b"\n")
    assert installed(engine) == "2"
    build(engine)
    assert [path.name for path in engine.root.iterdir()] == ["engine"]


def test_uv_goes_through_the_proxy_that_it_is_given(plugin, engine, monkeypatch):
    class Refusing(socketserver.StreamRequestHandler):
        def handle(self):
            asked.append(self.request.recv(4096).lower())
            self.wfile.write(b"HTTP/1.1 403 Forbidden\r\n\r\n")

    asked = []
    for name in [name for name in os.environ if name.upper().endswith("_PROXY")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("UV_HTTP_RETRIES", "0")
    with socketserver.TCPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"127.0.0.1:{server.server_address[1]}"
        (plugin / "requirements.txt").write_text(f"--index-url https://{address}/simple\nborrowed\n")
        with pytest.raises(EngineError, match="check the network, and the proxy"):
            build(engine, {"HTTPS_PROXY": f"http://kari:p%40ss@{address}"})
        server.shutdown()
    assert asked[0].startswith(b"connect ") and b"basic a2fyatpwqhnz" in asked[0]  # kari:p@ss


def test_osgeo4ws_certificates_are_dropped_and_the_users_own_are_kept(monkeypatch):
    monkeypatch.setenv("OSGEO4W_ROOT", r"C:\PROGRA~1\QGIS34~1")
    monkeypatch.setenv("SSL_CERT_FILE", r"C:\PROGRA~1\QGIS34~1\bin\curl-ca-bundle.crt")
    monkeypatch.setenv("SSL_CERT_DIR", r"C:\PROGRA~1\QGIS34~1\apps\openssl\certs")
    assert not {"SSL_CERT_FILE", "SSL_CERT_DIR"} & processes.clean_environment().keys()
    monkeypatch.setenv("SSL_CERT_FILE", r"C:\company\root.pem")
    assert processes.clean_environment()["SSL_CERT_FILE"] == r"C:\company\root.pem"


@pytest.mark.parametrize(
    ("program", "prefix", "python"),
    [
        ("Contents/MacOS/QGIS", "Contents/Frameworks", "Contents/MacOS/python"),  # a Mac, from 3.44.5
        ("Contents/MacOS/QGIS", "Contents/Frameworks", "Contents/MacOS/bin/python3"),  # and before
        ("bin/qgis-bin", "apps/Python312", "apps/Python312/python3"),  # OSGeo4W
    ],
)
def test_qgiss_own_python_is_found(tmp_path, monkeypatch, program, prefix, python):
    found = tmp_path / (f"{python}.exe" if os.name == "nt" else python)
    found.parent.mkdir(parents=True)
    found.touch(0o755)
    monkeypatch.setattr(sys, "executable", str(tmp_path / program))
    monkeypatch.setattr(sys, "exec_prefix", str(tmp_path / prefix))
    assert Path(qgis_python()) == found
