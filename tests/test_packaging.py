"""The plugin's zip, the wheel and an installation from git."""

import ast
import configparser
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path, PurePosixPath

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import mww_plugin

ROOT = Path(__file__).resolve().parents[1]
REQUIRED_KEYS = "name description about version qgisMinimumVersion author email tracker repository"


def run(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    with zipfile.ZipFile(run(sys.executable, "scripts/build_zip.py", tmp_path_factory.mktemp("zip"), cwd=ROOT)) as file:
        yield file


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The working tree's package in a folder of its own, so that uncommitted changes are tested too."""
    folder = tmp_path_factory.mktemp("source")
    for name in ("mww_plugin", "resources"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    return folder


def test_the_zip_meets_the_plugin_repositorys_rules(archive):
    paths = [PurePosixPath(name) for name in archive.namelist()]
    assert Path(archive.filename).stat().st_size <= 25_000_000
    assert {path.parts[0] for path in paths} == {"mww_plugin"}
    assert {"__init__.py", "__init__.pyi", "metadata.txt", "LICENSE"} <= {
        path.name for path in paths if len(path.parts) == 2
    }
    assert {path.suffix for path in paths} <= {
        ".py",
        ".pyi",
        ".txt",
        ".md",
        ".qml",
        ".svg",
        ".png",
        ".onnx",
        ".json",
        "",
    }
    assert {path.name for path in paths if path.parent.match("resources/cnn")} == {"cnn.onnx", "model.json"}
    assert not [path for path in paths for part in path.parts if part.startswith((".", "test", "__pycache__"))]
    assert not [entry for entry in archive.infolist() if entry.external_attr >> 16 & 0o111]

    metadata = configparser.ConfigParser()
    metadata.read_string(archive.read("mww_plugin/metadata.txt").decode())
    general = metadata["general"]
    assert all(general[key] for key in REQUIRED_KEYS.split())
    assert (general["version"], general["qgisMaximumVersion"]) == (mww_plugin.__version__, "4.99")
    assert f"mww_plugin/{general['icon']}" in archive.namelist()


def test_the_publisher_gives_the_addresses(tmp_path):
    def build(*options):
        command = [sys.executable, ROOT / "scripts/build_zip.py", tmp_path, *options]
        return subprocess.run(command, capture_output=True, text=True)

    given = {key: f"https://example.org/my%20{key}" for key in ("homepage", "repository", "tracker")}
    options = [f"--{key}={value}" for key, value in given.items()]
    assert "To publish it, give --email." in build(*options).stderr
    assert "would refuse --tracker" in build("--tracker", "example.org\nversion=9").stderr
    done, metadata = build(*options, "--email", "kari@example.org"), configparser.ConfigParser()
    with zipfile.ZipFile(done.stdout.strip()) as built:
        metadata.read_string(built.read("mww_plugin/metadata.txt").decode())
    assert not done.stderr and given.items() < dict(metadata["general"]).items()


def test_the_repositorys_scans_block_a_bare_hash_and_pass_our_models(archive, tmp_path):
    with zipfile.ZipFile(tmp_path / "bad.zip", "w") as bad:
        bad.writestr("ours.json", archive.read("mww_plugin/resources/cnn/model.json"))
        bad.write(ROOT / "resources/cnn/model.json", "bare.json")
        bad.writestr("code.py", "eval(input())")
    done = subprocess.run([sys.executable, ROOT / "scripts/check_zip.py", bad.filename], capture_output=True, text=True)
    assert done.returncode == 1 and re.findall(r"(\w+\.\w+):1: ", done.stderr) == ["code.py", "bare.json"]


def test_the_zip_lists_and_pins_the_engines_libraries(archive):
    def listed(name):
        lines = archive.read(f"mww_plugin/{name}").decode().splitlines()
        requirements = [Requirement(line) for line in lines if line and not line.startswith("#")]
        return {canonicalize_name(each.name): each.specifier for each in requirements}

    needed, pinned = listed("requirements.txt"), listed("constraints.txt")
    assert len(needed) == len(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    assert all(next(iter(pinned[name])).version in allowed for name, allowed in needed.items())
    assert "pytest" not in pinned


def test_every_library_that_is_imported_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    listed = (*project["dependencies"], *extras["train"], *extras["cluster"])
    declared, owners = {canonicalize_name(Requirement(each).name) for each in listed}, packages_distributions()
    sources = "\n".join(path.read_text("utf-8") for path in (ROOT / "mww_plugin").rglob("*.py"))
    found = re.findall(
        r"^ *(?:import (\w+)[\w.]*(?: as \w+)?(?:  #.*)?$|from (\w+)[\w.]* import )", sources, re.MULTILINE
    )
    imported = set(map("".join, found)) - sys.stdlib_module_names - {"mww_plugin", "qgis"}
    assert {"numpy", "h5py"} <= imported
    assert not [name for name in imported if not declared & set(map(canonicalize_name, owners.get(name, [name])))]


def test_what_runs_in_qgis_is_python_3_9():
    package = ROOT / "mww_plugin"
    paths = [path for part in ("common", "plots", "qgis_plugin") for path in (package / part).rglob("*.py")]
    for path in (package / "__init__.py", *paths):
        ast.parse(path.read_text("utf-8"), path, feature_version=(3, 9))


@pytest.mark.parametrize(
    "way", ["wheel", pytest.param("git", marks=pytest.mark.skipif(os.name == "nt", reason="Wine has no git"))]
)
def test_installed_outside_the_checkout(way, source, tmp_path):
    if way == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, cwd=source)
    else:
        git = ("git", "-c", "user.name=Test", "-c", "user.email=test@mww.example", "-c", "commit.gpgsign=false")
        for command in (["init"], ["add", "."], ["commit", "--message", "Source"]):
            run(*git, *command, cwd=source)
    wanted = next(tmp_path.glob("*.whl")) if way == "wheel" else f"git+{source.as_uri()}"
    python, mww = (
        tmp_path / "venv" / (f"Scripts/{name}.exe" if os.name == "nt" else f"bin/{name}") for name in ("python", "mww")
    )
    run(sys.executable, "-m", "venv", "--without-pip", "venv", cwd=tmp_path)
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", wanted, cwd=tmp_path)
    # The libraries are borrowed. A folder added this way does not bring its own .pth files, and so not the checkout.
    site = Path(run(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))", cwd=tmp_path))
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))

    found = run(python, "-c", "from mww_plugin.common.resources import resource; print(resource())", cwd=tmp_path)
    assert Path(found) == (site / "mww_plugin/resources").resolve()
    run(mww, "example", "block", cwd=tmp_path)
    run(mww, "predict", "block", "--target", "P1", "--out", "result", cwd=tmp_path)
    assert {"window.png", "layers.gpkg", "profile.csv"} <= {path.name for path in (tmp_path / "result").iterdir()}
