"""The facts that a user adds to an import, in the one notation that every front end uses."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from mww_plugin.block.names import unit_key
from mww_plugin.common.errors import InputError
from mww_plugin.common.units import parse_quantity, to_metric
from mww_plugin.formats.coordinates import parse_crs
from mww_plugin.formats.folder.saving import check_well_name
from mww_plugin.formats.tables.headings import as_heading
from mww_plugin.importing.found import FoundHead
from mww_plugin.importing.source import Source, Supplied

# "VALUE" or "KEY=VALUE", a list of those, or a mapping of keys to values.
Given = str | float | Sequence[str] | Mapping[str, str | float] | None
_OF_FILES = ("crs", "depth_unit", "well", "top")
_OF_COLUMNS = {"column": "HEADING=MEANING", "unit": "HEADING=UNIT", "fact": "NAME=VALUE"}
_OF_WELLS = ("kb", "water_depth", "ground", "td", "position", "parent")
OPTIONS = (*_OF_FILES, *_OF_COLUMNS, *_OF_WELLS, "rename", "rename_top")


class Corrections:
    """`heads` holds the facts given for named wells, and `every_head` those for each well that lacks them."""

    def __init__(self, given: Mapping[str, Given], files: Sequence[Path]) -> None:
        if unknown := given.keys() - set(OPTIONS):
            raise InputError(f"An import has no option {min(unknown)}. Choose from {', '.join(OPTIONS)}.")
        self._files = tuple(files)
        self._supplied: dict[Path | None, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
        for option in _OF_FILES:
            for scope, value in _pairs(given.get(option)):
                _check(option, value)
                self._supply(scope, "fact", option.replace("_", "-"), value)
        for option, form in _OF_COLUMNS.items():
            for key, value in _keyed(given.get(option), option, form):
                scope, name = self._scoped(key)
                self._supply(scope, option, name, value)
        self.renames = {old: check_well_name(new) for old, new in _keyed(given.get("rename"), "rename", "OLD=NEW")}
        self.top_names = {unit_key(old): new for old, new in _keyed(given.get("rename_top"), "rename-top", "OLD=NEW")}
        self.crs = self._supplied[None]["fact"].get("crs", "")
        in_feet = any(to_metric("length", unit) != 1 for _, unit in _pairs(given.get("depth_unit")))
        heads = [
            _head(option, well, value, in_feet) for option in _OF_WELLS for well, value in _pairs(given.get(option))
        ]
        self.heads = [head for head in heads if head.well]
        self.every_head = [head for head in heads if not head.well]

    def source(self, path: Path) -> Source:
        """The file with what the user said of it, and of all files."""
        own, general = (
            Supplied(*(self._supplied[scope][option] for option in ("fact", "column", "unit")))
            for scope in (path, None)
        )
        return Source(path, own, general, self._files)

    def _scoped(self, key: str) -> tuple[str, str]:
        """The file and the name in FILE:NAME. A path or a heading may hold a colon too."""
        splits = [(key[: colon.start()], key[colon.end() :]) for colon in re.finditer(":", key)]
        files = (each for each in splits if each[0] and (self._named(each[0]) or re.search(r"\.\w{2,7}$", each[0])))
        return next(files, ("", key))

    def _supply(self, scope: str, option: str, name: str, value: str) -> None:
        paths: Sequence[Path | None] = self._named(scope) if scope else [None]
        if not paths:
            raise InputError(f"{scope!r} is not among the files to import. Name one of them, or a pattern as *.las.")
        for path in paths:
            self._supplied[path][option][name.strip().lower() if option == "fact" else as_heading(name)] = value

    def _named(self, scope: str) -> list[Path]:
        """By its name, the end of its path, or a pattern."""
        end = "/" + Path(scope).as_posix().lower().lstrip("/")
        exact = [path for path in self._files if ("/" + path.as_posix().lower()).endswith(end)]
        return exact or [path for path in self._files if fnmatchcase(path.as_posix().lower(), "*" + end)]


def _pairs(given: Given) -> Iterator[tuple[str, str]]:
    """Keys and values. An = that starts a name, or belongs to a PROJ string, divides nothing."""
    if isinstance(given, Mapping):
        yield from ((str(key).strip(), str(value).strip()) for key, value in given.items())
    elif given is not None:
        for text in given if isinstance(given, Sequence) and not isinstance(given, str) else [str(given)]:
            found = None if text.startswith("+proj") else re.fullmatch(r"(?s)(.[^=]*)=(.*)", text.strip())
            yield (found[1].strip(), found[2].strip()) if found else ("", text.strip())


def _keyed(given: Given, option: str, form: str) -> Iterator[tuple[str, str]]:
    for key, value in _pairs(given):
        if not key or not value:
            raise InputError(f"--{option} {key or value!r} is not complete. Write it as {form}.")
        yield key, value


def _check(option: str, value: str) -> None:
    if option == "crs":
        parse_crs(value)
    elif option == "well":
        check_well_name(value)
    elif option == "depth_unit" and not to_metric("length", value):
        raise InputError(f"{value[:20]!r} is not a unit of depth. Give --depth-unit m or ft.")


def _head(option: str, well: str, text: str, in_feet: bool) -> FoundHead:
    name = "--" + option.replace("_", "-")
    if option in ("position", "parent") and not well:
        raise InputError(f"{name} needs its well. Write it as WELL={'X,Y' if option == 'position' else 'PARENT'}.")
    if option == "parent":
        return FoundHead(well, parent=check_well_name(text))
    if option == "position":
        found = re.fullmatch(r"(-?\d{1,9}(?:\.\d+)?) *[, ] *(-?\d{1,9}(?:\.\d+)?)", text)
        if not found:
            raise InputError(f"{name} {text[:40]!r} is not a place. Write it as WELL=435050.2,6478566.2.")
        return FoundHead(well, float(found[1]), float(found[2]))
    size = None if re.search(r",\d{3}\b", text) else parse_quantity(text.removeprefix("-"), "length")
    if size is None or (in_feet and text[-1].isdigit()):
        raise InputError(f"{name} {text[:40]!r} is not a clear length. Write it as 25m or 82ft, or as WELL=25m.")
    return replace(FoundHead(well), **{option: -size if text.startswith("-") else size})  # type: ignore[arg-type]
