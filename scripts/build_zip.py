"""Build the installable QGIS plugin: python scripts/build_zip.py [FOLDER]. Prints the zip's path."""

import configparser
import sys
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PLUGIN = "mww_plugin"


def contents() -> dict[str, bytes]:
    sources = (path for pattern in ("*.py", "*.pyi") for path in (ROOT / PLUGIN).rglob(pattern))
    files = {path.relative_to(ROOT / PLUGIN): path for path in sources}
    resources = [path for path in (ROOT / "resources").rglob("*") if path.is_file() and not path.name.startswith(".")]
    for path in (*resources, ROOT / "metadata.txt", ROOT / "LICENSE", ROOT / "README.md"):
        files[path.relative_to(ROOT)] = path
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    libraries, training = project["dependencies"], project["optional-dependencies"]["train"]
    return {name.as_posix(): path.read_bytes() for name, path in files.items()} | {
        "requirements.txt": "".join(f"{library}\n" for library in libraries).encode(),
        "requirements-train.txt": "".join(f"{library}\n" for library in training).encode(),
        # Without the tools' pins, so that a new linter does not make users rebuild their engine.
        "constraints.txt": (ROOT / "constraints.txt").read_bytes().partition(b"\n# Development")[0],
    }


def build(folder: Path) -> Path:
    metadata = configparser.ConfigParser()
    metadata.read(ROOT / "metadata.txt", "utf-8")
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{PLUGIN}-{metadata['general']['version']}.zip"
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in sorted(contents().items()):
            entry = zipfile.ZipInfo(f"{PLUGIN}/{name}")  # with a fixed date, so the same source gives the same bytes
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return path


if __name__ == "__main__":
    print(build(Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "dist"))
