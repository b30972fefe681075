"""An .epc file's XML parts and the arrays of its .h5 files.

They are read with lxml and h5py. resqpy cannot open packages that keep their parts in folders, and it follows a
package's paths and HDF5 links wherever they lead.
"""

import math
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import h5py
import numpy as np
from lxml import etree

from mww_plugin.block.surface import MOST_NODES
from mww_plugin.common.errors import InputError
from mww_plugin.formats.resqml.hdf5_probe import can_be_walked
from mww_plugin.physics.arrays import Array

LARGEST_UNPACKED = 200_000_000
MOST_PARTS = 200_000
MOST_VALUES = 500_000_000  # in all the arrays that are read
WKT_KEY = "Energistics:RESQML2.0.1:projectedCrsWkt"  # where a CRS with no EPSG code is kept
_TYPE = "{http://www.w3.org/2001/XMLSchema-instance}type"
_DAMAGED = (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError, etree.XMLSyntaxError)
_PARSER = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)


@dataclass(frozen=True)
class Node:
    """An XML element. A path is local names with slashes, and whatever is required and absent is an InputError."""

    element: Any
    package: "Package"

    @property
    def kind(self) -> str:
        name: str = self.element.get(_TYPE) or etree.QName(self.element).localname
        return name.rpartition(":")[2].removeprefix("obj_")

    @property
    def uuid(self) -> str:
        return str(self.element.get("uuid", "")).lower()

    @property
    def title(self) -> str:
        return self.text("Citation/Title")

    @property
    def extras(self) -> dict[str, str]:
        return {each.text("Name"): each.text("Value") for each in self.all("ExtraMetadata")}

    def all(self, path: str) -> list["Node"]:
        return [Node(each, self.package) for each in self.element.iterfind("{*}" + path.replace("/", "/{*}"))]

    def get(self, path: str) -> "Node | None":
        return next(iter(self.all(path)), None)

    def one(self, path: str) -> "Node":
        if found := self.get(path):
            return found
        raise InputError(f"it has no {path}. Export it again.")

    def text(self, path: str) -> str:
        found = self.get(path)
        return (found.element.text or "").strip() if found else ""

    def number(self, path: str) -> float:
        try:
            if math.isfinite(value := float(self.text(path))):
                return value
        except ValueError:
            pass
        raise InputError(f"its {path} is missing or not a number. Export it again.")

    def extra_number(self, name: str) -> float | None:
        return next((each.number("Value") for each in self.all("ExtraMetadata") if each.text("Name") == name), None)

    def count(self, path: str) -> int:
        if not 0 <= (value := self.number(path)) <= MOST_NODES:
            raise InputError(f"its {path} is not from 0 to the limit of {MOST_NODES:,}. Clip it or thin it.")
        return int(value)

    def linked(self, path: str) -> "Node | None":
        """The object that a reference names, if the package has it."""
        return self.package.objects.get(self.text(f"{path}/UUID").lower())

    def follow(self, path: str) -> "Node":
        if found := self.linked(path):
            return found
        raise InputError(f"its {path} is not in the package. Export it with all that it refers to.")

    def values(self) -> Array:
        """Of an array element, flat. An integer array's null becomes NaN."""
        if self.kind.endswith("ConstantArray"):
            value = self.text("Value") in ("true", "1") if self.kind.startswith("Boolean") else self.number("Value")
            self.package.allow(self.count("Count"))
            return np.full(self.count("Count"), float(value))
        if self.kind == "DoubleLatticeArray":
            return self.number("StartValue") + np.append(0.0, np.cumsum(self.one("Offset").values()))
        if not self.kind.endswith("Hdf5Array"):
            raise InputError(f"its values are a {self.kind[:60]}, which is not read. Export them as plain arrays.")
        dataset = self.get("Coordinates") or self.one("Values")
        values = self.package.dataset(dataset.text("HdfProxy/UUID").lower(), dataset.text("PathInHdfFile"))
        if self.get("NullValue"):
            values[values == self.number("NullValue")] = np.nan
        return values


class Package:
    """`objects` are those of RESQML 2.0, by uuid. `newer` has the kinds of those of later versions."""

    def __init__(self, path: Path, archive: zipfile.ZipFile, closing: ExitStack) -> None:
        self.path, self._closing = path, closing
        self.objects: dict[str, Node] = {}
        self.newer: list[str] = []
        self.array_files: dict[Path, Any] = {}
        self._values_read = 0
        self._targets: dict[str, str] = {}
        self._kinds: dict[str, list[Node]] = defaultdict(list)
        parts = archive.infolist()
        if len(parts) > MOST_PARTS or sum(part.file_size for part in parts) > LARGEST_UNPACKED:
            raise InputError(
                f"it is over the limit of {MOST_PARTS:,} parts or {LARGEST_UNPACKED // 1_000_000} MB unpacked."
                " Export only the wells, faults and horizons."
            )
        for part in parts:
            name = part.filename.rpartition("/")[2].lower()
            if name.endswith(".xml") or (name.endswith(".rels") and "epcexternalpartreference" in name):
                with archive.open(part) as file:
                    self._take(name, Node(etree.parse(file, _PARSER).getroot(), self))

    def _take(self, name: str, node: Node) -> None:
        version = node.element.get("schemaVersion", "").lstrip("v")
        if name.endswith(".rels"):
            uuid = re.search("[0-9a-f]{8}-[0-9a-f-]{27}", name)
            for link in node.all("Relationship"):
                if uuid and link.element.get("Type", "").endswith("externalResource"):
                    self._targets[uuid[0]] = link.element.get("Target", "")
        elif node.uuid and version[:3] in ("2.0", "2", "") and node.uuid not in self.objects:
            self.objects[node.uuid] = node
            self._kinds[node.kind].append(node)
        elif node.uuid and "resqml" in node.element.tag:
            self.newer.append(node.kind)

    def of_kind(self, *kinds: str) -> list[Node]:
        """In an order that does not hang on the archive's."""
        return [node for kind in kinds for node in sorted(self._kinds[kind], key=lambda node: (node.title, node.uuid))]

    def originators(self) -> set[str]:
        return {node.text("Citation/Originator") for node in self.objects.values()}

    def allow(self, values: int) -> None:
        """Arrays may be compressed, so the file's size says nothing of theirs."""
        self._values_read += values
        if self._values_read > MOST_VALUES:
            raise PackageError(f"its arrays are over the limit of {MOST_VALUES:,} values. Export fewer at a time.")

    def dataset(self, proxy: str, name: str) -> Array:
        path = self.array_file(proxy)
        lacking = InputError(f"{path.name} lacks its array, or is damaged. Export both files again.")
        try:
            if path not in self.array_files:
                if not can_be_walked(path):
                    raise PackageError(f"{path.name} is damaged. Export both files again.")
                self.array_files[path] = self._closing.enter_context(h5py.File(path, "r", locking=False))
            found = self.array_files[path]
            for step in filter(None, name.split("/")):
                if not isinstance(found, h5py.Group):
                    raise lacking
                if isinstance(found.get(step, getlink=True), (h5py.ExternalLink, h5py.SoftLink)):
                    raise InputError(f"{path.name} links to its arrays, and links are not followed. Export it again.")
                found = found[step]
            if not isinstance(found, h5py.Dataset) or found.dtype.kind not in "biuf":
                raise lacking
            if found.is_virtual or found.external:
                raise InputError(f"{path.name} keeps its arrays in other files, which are not read. Export it again.")
            if max(found.size, math.prod(found.chunks or ())) > MOST_NODES:
                raise InputError(f"an array is over the limit of {MOST_NODES:,} values. Clip it or thin it.")
            self.allow(found.size)
            return np.array(found[()], float).ravel()
        except InputError:
            raise
        except (OSError, KeyError, TypeError, ValueError, RuntimeError) as error:
            raise lacking from error

    def array_file(self, proxy: str) -> Path:
        """Only the package's own folder is searched, whatever path it states. The two files may have been renamed."""
        target, folder = unquote(self._targets.get(proxy, "")).replace("\\", "/"), self.path.parent
        named = [folder / target, folder / target.rpartition("/")[2]] if ".." not in target else []
        named = [each for each in named if each.is_relative_to(folder) and "\0" not in target and len(target) < 250]
        for path in (*named, self.path.with_suffix(".h5")):
            if path.is_file() and path.resolve().is_relative_to(self.path.resolve().parent):
                return path
        name = target.rpartition("/")[2][:100] or self.path.with_suffix(".h5").name
        raise PackageError(f"its arrays are in {name}, which is not in its folder. Put that file beside it.")


class PackageError(InputError):
    """The fault is the whole package's, and not one object's."""


@contextmanager
def open_package(path: Path) -> Iterator[Package]:
    with ExitStack() as closing:
        try:
            with zipfile.ZipFile(path) as archive:
                package = Package(path, archive, closing)
        except InputError:
            raise
        except _DAMAGED as error:
            raise InputError("it is damaged, or is not a RESQML package. Export it again.") from error
        yield package
