"""Writing a RESQML 2.0.1 package: XML parts with their relationships in a zip, and their arrays in an HDF5 file.

resqpy could do it, but it brings 200 MB of compiler, writes elements out of the schema's order, and puts the machine's
network address in every UUID.
"""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple
from uuid import uuid4

import h5py
import numpy as np
from lxml import etree

from mww_plugin import __version__
from mww_plugin.formats.results.tables import PRODUCT

_PREFIXES = {
    "resqml2": "http://www.energistics.org/energyml/data/resqmlv2",
    "eml": "http://www.energistics.org/energyml/data/commonv2",
    "xsi": "http://www.w3.org/2001/XMLSchema-instance",
}
_OPC = "http://schemas.openxmlformats.org/package/2006"
_LINKS = "http://schemas.energistics.org/package/2012/relationships"
_OPC_TYPE = "application/vnd.openxmlformats-package.{}+xml"
_OBJECT_LINKS = ("destinationObject", "sourceObject")


class PartReference(NamedTuple):
    """To a part of the package."""

    file: str
    content_type: str
    title: str
    uuid: str


class PackageWriter:
    """A part's content is a mapping in the schema's order, whose names are RESQML's unless they start with `eml:`.

    A name after `@` is an attribute, `#` is the text and `type` is the xsi:type. A list repeats its element, a
    `PartReference` becomes a reference, and an array goes to the HDF5 file.
    """

    def __init__(self, arrays_file: str) -> None:
        self._files: dict[str, bytes] = {}
        self._types = {"docProps/core.xml": _OPC_TYPE.format("core-properties")}
        self._arrays: dict[str, np.ndarray] = {}
        self._links: defaultdict[str, dict[str, dict[str, str]]] = defaultdict(dict)
        self._proxy = self.add("eml:EpcExternalPartReference", "Hdf Proxy", {"eml:MimeType": "application/x-hdf5"})
        self._links[self._proxy.file][arrays_file] = {"Type": f"{_LINKS}/externalResource", "TargetMode": "External"}

    def add(
        self, kind: str, title: str, content: Mapping[str, Any], extras: Mapping[str, Any] | None = None
    ) -> PartReference:
        """Add an object such as `MdDatum`. `extras` are its extra metadata."""
        head, (prefix, name) = cited(title, extras), _split(kind)
        content_type = f"application/x-{prefix.rstrip('2')}+xml;version=2.0;type=obj_{name}"
        part = PartReference(f"obj_{name}_{head['@uuid']}.xml", content_type, title[:256], head["@uuid"])
        root = etree.Element(_tag(kind), nsmap=_PREFIXES)
        self._fill(root, {"type": f"{prefix}:obj_{name}", **head, **content}, part)
        self._files[part.file], self._types[part.file] = _serialised(root), content_type
        return part

    def contents(self) -> tuple[bytes, bytes]:
        """The .epc file and the .h5 file."""
        with zipfile.ZipFile(epc := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
            for name, content in (*self._index(), *self._files.items()):
                package.writestr(name, content)
        with h5py.File(arrays := io.BytesIO(), "w") as file:
            file.attrs["uuid"] = self._proxy.uuid
            file.update(self._arrays)
        return epc.getvalue(), arrays.getvalue()

    def _fill(self, element: Any, value: Any, part: PartReference) -> None:
        if isinstance(value, np.ndarray):
            path = f"/RESQML/{part.uuid}/values{len(self._arrays)}"
            self._arrays[path] = value
            value = {"type": "eml:Hdf5Dataset", "eml:PathInHdfFile": path, "eml:HdfProxy": self._proxy}
        elif isinstance(value, PartReference):
            to_arrays = value == self._proxy
            there, back = ("mlToExternalPartProxy", "externalPartProxyToMl") if to_arrays else _OBJECT_LINKS
            self._links[part.file][value.file] = {"Type": f"{_LINKS}/{there}"}
            self._links[value.file][part.file] = {"Type": f"{_LINKS}/{back}"}
            names = ("type", "eml:ContentType", "eml:Title", "eml:UUID")
            value = dict(zip(names, ("eml:DataObjectReference", *value[1:]), strict=True))
        for name, inner in value.items() if isinstance(value, Mapping) else [("#", value)]:
            if name == "#":
                element.text = str(inner).lower() if isinstance(inner, bool) else str(inner)
            elif name == "type":
                element.set(_tag("xsi:type"), ":".join(_split(inner)))
            elif name.startswith("@"):
                element.set(name[1:], inner)
            else:
                for each in inner if isinstance(inner, list) else [inner]:
                    self._fill(etree.SubElement(element, _tag(name)), each, part)

    def _index(self) -> Iterator[tuple[str, bytes]]:
        """The files that the Open Packaging Conventions ask for."""
        types = [("Override", {"PartName": f"/{name}", "ContentType": kind}) for name, kind in self._types.items()]
        default = ("Default", {"Extension": "rels", "ContentType": _OPC_TYPE.format("relationships")})
        yield "[Content_Types].xml", _listing("content-types", "Types", [default, *types])
        yield "docProps/core.xml", _listing("metadata/core-properties", "coreProperties", [])
        of_package = {"docProps/core.xml": {"Type": f"{_OPC}/relationships/metadata/core-properties"}}
        for name, links in {"": of_package, **self._links}.items():
            rows = [("Relationship", {"Id": f"_{n}", "Target": to, **links[to]}) for n, to in enumerate(links)]
            yield f"_rels/{name}.rels", _listing("relationships", "Relationships", rows)


def cited(title: str, extras: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """How every object starts: a random UUID, the citation, and those of `extras` that are not None."""
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    citation = {"Title": title[:256], "Originator": PRODUCT, "Creation": now, "Format": f"{PRODUCT} {__version__}"}
    return {
        "@schemaVersion": "2.0",
        "@uuid": str(uuid4()),
        "eml:Citation": {f"eml:{name}": text for name, text in citation.items()},
        "ExtraMetadata": [{"Name": name, "Value": each} for name, each in (extras or {}).items() if each is not None],
    }


def _split(name: str) -> tuple[str, str]:
    prefix, _, local = name.rpartition(":")
    return prefix or "resqml2", local


def _tag(name: str) -> str:
    prefix, local = _split(name)
    return f"{{{_PREFIXES[prefix]}}}{local}"


def _listing(space: str, name: str, rows: list[tuple[str, dict[str, str]]]) -> bytes:
    root = etree.Element(f"{{{_OPC}/{space}}}{name}", nsmap={None: f"{_OPC}/{space}"})
    for tag, attributes in rows:
        etree.SubElement(root, f"{{{_OPC}/{space}}}{tag}", attributes)
    return _serialised(root)


def _serialised(root: Any) -> bytes:
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", pretty_print=True)
