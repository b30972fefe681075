"""Work that is kept in memory with the object that it rests on, such as a block or a calibration."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Callable, Generic, TypeVar

Value = TypeVar("Value")


@dataclass(frozen=True)
class Slot(Generic[Value]):
    """One kind of kept work, and its type. Declare it once, beside the code that does the work.

    The `size` entries used last are kept. A slot is `portable` if its keys name all that went into its values, which
    then still hold in a block that was read again, or in another process.
    """

    name: str
    size: int = 1
    portable: bool = False


@dataclass(eq=False)
class Cache:
    """Keys are compared with `==` and need no hash, so a slot is for a few large things."""

    _entries: dict[Slot[Any], list[tuple[object, Any]]] = field(default_factory=dict, repr=False)

    def get(self, slot: Slot[Value], key: object, make: Callable[[], Value]) -> Value:
        """The value that is kept under `key`, or else what `make` returns, which is then kept."""
        entries: list[tuple[object, Value]] = self._entries.setdefault(slot, [])
        place = next((place for place, entry in enumerate(entries) if entry[0] == key), None)
        entry = (key, make()) if place is None else entries.pop(place)
        entries[:] = [entry, *entries[: slot.size - 1]]
        return entry[1]

    def forget(self, slot: Slot[Any], key: object) -> None:
        """Drops a value that proved to rest on more than its key."""
        self._entries[slot] = [entry for entry in self._entries.get(slot, []) if entry[0] != key]

    def portable(self) -> Cache:
        """A new cache with the work of the portable slots."""
        return Cache({slot: list(entries) for slot, entries in self._entries.items() if slot.portable})
