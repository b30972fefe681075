"""The readers of `mww import`. To add a format, add a module to this folder, and its test. There is no list to edit.

A reader is a module with these three names.

    FORMAT = "Petrel well tops"                         what the report calls such a file
    def recognise(source: Source) -> float              True, LIKELY, POSSIBLE or False, by the name and the start
    def read(source: Source) -> Iterator[Item]          the items of found.py

With `IN_PARTS = True`, a text file that holds several wells under their names is given to `read` a well at a time.
Every module here is imported at each import, so it loads its format's library inside `read`.

An InputError from `read` refuses the whole file, and what it has yielded is discarded. The import puts the file's name
before the message, so write "it has no ..." or "line 12: ...", then the remedy. For a bad part yield `Skipped`.
`--fact FILE:format=MODULE` chooses a reader whatever `recognise` says.
"""

import pkgutil
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import Protocol, cast

from mww_plugin.common.errors import InputError
from mww_plugin.importing.found import Item
from mww_plugin.importing.source import Source


class Reader(Protocol):
    """A module of this folder."""

    FORMAT: str

    def recognise(self, source: Source) -> float:
        """How well the file fits, from its name and its start alone."""

    def read(self, source: Source) -> Iterator[Item]:
        """What the file holds."""


@cache
def readers() -> dict[str, Reader]:
    """By the name of their module."""
    names = (each.name for each in pkgutil.iter_modules(__path__))
    return {name: cast(Reader, import_module(f"{__name__}.{name}")) for name in names}


def choose_reader(source: Source) -> tuple[Reader | None, float]:
    """The reader that fits best, if any does, and how sure it is."""

    if name := source.fact("format"):
        if name not in readers():
            raise InputError(f"there is no format {name[:40]!r}. Choose one of {', '.join(readers())}.")
        return readers()[name], True
    matches = {name: reader.recognise(source) for name, reader in readers().items()}
    best = max(matches.values(), default=False)
    names = [name for name, match in matches.items() if match == best]
    if best and len(names) > 1:
        choices = " or ".join(f"{name} ({readers()[name].FORMAT})" for name in names)
        raise InputError(f"it could be {choices}. Say which with {source.option('format', names[0])}.")
    return (readers()[names[0]] if best else None), best
