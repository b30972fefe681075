"""OSDU records as they are saved: alone, in a list, as search results or in a manifest."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from mww_plugin.common.errors import InputError
from mww_plugin.common.units import to_metric
from mww_plugin.formats.tables.table import LARGEST_TABLE, decode, read_bytes
from mww_plugin.importing.source import Source

_KIND = re.compile(r"[^:]*:[^:]*:([\w-]+--[\w.]+):\d+\.\d+\.\d+")
_HOLDERS = re.compile(
    "(?i)results|records|executionContext|manifest|(Master|Reference)?Data|WorkProductComponents|Datasets"
)
_DEEPEST = 8

Json = dict[str, Any]


def at(value: Any, path: str) -> Any:
    """What lies at a dotted path, or None. Search results have such paths as keys."""
    if not isinstance(value, dict):
        return None
    if path in value:
        return value[path]
    found = (at(value.get(path[: dot.start()]), path[dot.end() :]) for dot in re.finditer(r"\.", path))
    return next((each for each in found if each is not None), None)


def text(value: Any, path: str) -> str:
    """The string or whole number at a dotted path, or nothing."""
    found = at(value, path)
    return " ".join(str(found).split()) if isinstance(found, (str, int)) else ""


def objects(value: Any, path: str) -> list[Json]:
    """Those in the list at a dotted path."""
    found = at(value, path)
    return [each for each in found if isinstance(each, dict)] if isinstance(found, list) else []


def as_number(value: Any) -> float | None:
    """A finite number, also from a string, or None."""
    with suppress(TypeError, ValueError, OverflowError):
        if not isinstance(value, bool) and math.isfinite(float(value)):
            return float(value)
    return None


def code(value: Any, path: str) -> str:
    """Of a reference such as osdu:reference-data--UnitOfMeasure:g%2Fcm3:, which has the code g/cm3."""
    return unquote(record_id(text(value, path)).rpartition(":")[2])


def word(value: Any, path: str) -> str:
    """A code as platforms agree on it: "Rotary%20Table" and "RotaryTable" are both rotarytable."""
    return re.sub(r"[\W_]", "", code(value, path)).lower()


def record_id(reference: str) -> str:
    """Without the version that a reference ends in."""
    return re.sub(r"^([^:]*:[^:]*:.*[^:]):\d*$", r"\1", reference)


@dataclass(frozen=True, eq=False)
class Record:
    """`entity` is such as Wellbore, or File.Generic. A `searched` one came from the index, and has lost its `meta`."""

    entity: str
    id: str
    data: Json
    meta: list[Json]
    searched: bool
    path: Path

    @property
    def label(self) -> str:
        """Its entity and name, for messages."""
        name = text(self.data, "FacilityName") or text(self.data, "Name") or self.id.rpartition(":")[2]
        return f"{self.entity} {name[:80]}".strip()

    def link(self, path: str) -> str:
        """The id that it refers to at this path."""
        return record_id(text(self.data, path))

    def metres(self, path: str, source: Source, stated: str = "") -> float:
        """The size of a length's unit. `path` is as `meta` has it, and `stated` is a unit given beside the value."""
        units = [unit for unit in (self.unit(path), stated) if unit]
        if not source.own.facts.get("depth-unit"):
            sizes = {round(to_metric("length", unit) or 0.0, 4) for unit in units}
            remedy = f"Give it with {source.option('depth-unit', 'm')}"
            if len(sizes) > 1:
                raise InputError(f"{path} is in {units[0][:20]} by its meta, but says {units[1][:20]}. {remedy}.")
            if self.searched and sizes - {1.0}:
                raise InputError(
                    f"{path} says {units[0][:20]}, but a search may have turned it into metres."
                    f" {remedy}, or fetch the record from Storage."
                )
        return source.depth_factor(units[0] if units else "")

    def unit(self, path: str) -> str:
        """`meta` may name one element of an array, or all of them."""
        spellings = (path, re.sub(r"\[\d+]", "[]", path), re.sub(r"\[\d+]", "", path))
        return next((self._units[each] for each in spellings if each in self._units), "")

    @cached_property
    def _units(self) -> dict[str, str]:
        units: dict[str, str] = {}
        for item in self.meta:
            if text(item, "kind").lower() == "unit" and isinstance(names := item.get("propertyNames"), list):
                symbol = code(item, "unitOfMeasureID") or text(embedded(item, "persistableReference"), "symbol")
                units |= {str(name).removeprefix("data."): symbol or text(item, "name") for name in names}
        return units


def embedded(value: Any, path: str) -> Any:
    """A persistable reference is JSON inside a string."""
    with suppress(ValueError, TypeError, RecursionError):
        return json.loads(at(value, path))
    return None


def read_records(path: Path) -> list[Record]:
    """Those of a JSON file, however a manifest or a service's answer wraps them."""
    try:
        content = json.loads(decode(read_bytes(path, LARGEST_TABLE)))
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: it is not valid JSON ({error.msg}). Save it again.") from None
    except (RecursionError, ValueError):
        raise InputError("it is nested too deeply, or has a number too long, to be a record. Save it again.") from None
    return list(_walk(content, path, "", 0))


def _walk(value: Any, path: Path, holder: str, depth: int) -> Iterator[Record]:
    if depth > _DEEPEST:
        return
    if isinstance(value, list):
        for each in value:
            yield from _walk(each, path, holder, depth + 1)
    elif (kind := _KIND.fullmatch(text(value, "kind"))) and isinstance(value.get("data"), dict):
        meta, own = objects(value, "meta"), text(value, "id").removesuffix(":")
        entity, searched = kind[1].partition("--")[2], holder == "results" and not meta
        yield Record(entity, own, value["data"], meta, searched, path)
    elif isinstance(value, dict):
        for key, each in value.items():
            if _HOLDERS.fullmatch(key):
                yield from _walk(each, path, key, depth + 1)
