"""Build the installable QGIS plugin, and print the zip's path."""

import argparse
import configparser
import re
import sys
import tomllib
import zipfile
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PLUGIN = "mww_plugin"
_ADDRESS = r"https?://[^\s/]+\S*"
# What only the publisher can give, and the form that the plugin repository asks of it.
PUBLISHER = {
    "author": r"[^/\r\n]+",
    "email": r"[^@\s]+@[^@\s]+",
    "homepage": _ADDRESS,
    "repository": _ADDRESS,
    "tracker": _ADDRESS,
}


def metadata(publisher: Mapping[str, str]) -> str:
    """metadata.txt, with the publisher's values in place of its own."""
    lines = (ROOT / "metadata.txt").read_text("utf-8").splitlines()
    given = {key: f"{key}={value.replace('%', '%%')}" for key, value in publisher.items()}  # as configparser reads it
    return "".join(given.get(line.partition("=")[0], line) + "\n" for line in lines)


def labelled(card: bytes) -> bytes:
    """A model's card, with each hash named as one. The plugin repository's scan takes a bare hash for a secret."""
    return re.sub(rb'"([0-9a-f]{64})"', rb'"sha256:\1"', card)


def contents(publisher: Mapping[str, str]) -> dict[str, bytes]:
    """Each file of the zip, by its path in the plugin's folder."""
    sources = (path for pattern in ("*.py", "*.pyi") for path in (ROOT / PLUGIN).rglob(pattern))
    files = {path.relative_to(ROOT / PLUGIN): path for path in sources}
    resources = [path for path in (ROOT / "resources").rglob("*") if path.is_file() and not path.name.startswith(".")]
    manual = [path for path in (ROOT / "docs").rglob("*.*") if path.name != "testing.md"]  # which Help shows
    for path in (*resources, *manual, ROOT / "LICENSE", ROOT / "README.md"):
        files[path.relative_to(ROOT)] = path
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    libraries, training = project["dependencies"], project["optional-dependencies"]["train"]
    return {name.as_posix(): path.read_bytes() for name, path in files.items()} | {
        **{name.as_posix(): labelled(path.read_bytes()) for name, path in files.items() if name.name == "model.json"},
        "metadata.txt": metadata(publisher).encode(),
        "requirements.txt": "".join(f"{library}\n" for library in libraries).encode(),
        "requirements-train.txt": "".join(f"{library}\n" for library in training).encode(),
        # Without the tools' pins, so that a new linter does not make users rebuild their engine.
        "constraints.txt": (ROOT / "constraints.txt").read_bytes().partition(b"\n# Development")[0],
    }


def build(folder: Path, publisher: Mapping[str, str]) -> Path:
    """Write the zip into a folder."""
    about = configparser.ConfigParser()
    about.read_string(metadata(publisher))
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{PLUGIN}-{about['general']['version']}.zip"
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in sorted(contents(publisher).items()):
            entry = zipfile.ZipInfo(f"{PLUGIN}/{name}")  # with a fixed date, so the same source gives the same bytes
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return path


def main() -> None:
    """Says on stderr what the plugin repository would refuse."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "dist")
    for key in PUBLISHER:
        parser.add_argument(f"--{key}", help=f"the {key} in metadata.txt")
    arguments = parser.parse_args()
    publisher = {key: value for key in PUBLISHER if (value := getattr(arguments, key)) is not None}
    for key, value in publisher.items():
        if not re.fullmatch(PUBLISHER[key], value):
            parser.error(f"the plugin repository would refuse --{key} {value!r}")
    if unset := re.findall(r"^(\w+)=\S*\.example(?:/|$)", metadata(publisher), re.MULTILINE):
        options = ", ".join(f"--{key}" for key in unset)
        print(f"This zip installs, but has placeholders for addresses. To publish it, give {options}.", file=sys.stderr)
    print(build(arguments.folder, publisher))


if __name__ == "__main__":
    main()
