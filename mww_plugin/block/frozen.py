"""What keeps a block's parts from changing, since the work that is kept with a block is found by their identity."""

from typing import Any, NoReturn

import numpy as np
import pandas as pd


def copied(empty: pd.DataFrame | dict[str, Any]) -> Any:
    """A field of a frozen dataclass that copies its table, or its dictionary of tables, going in and coming out.

    It also takes over a structured array, of which it makes a table when that is first asked for.
    """
    return _Copied(empty)


class _Copied:
    def __init__(self, empty: pd.DataFrame | dict[str, Any]) -> None:
        self.empty = empty

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, instance: object, owner: type) -> Any:
        if instance is None:
            return self
        if isinstance(held := vars(instance)[self.name], np.ndarray):
            held = vars(instance)[self.name] = pd.DataFrame(held)
        return _copy(held)

    def __set__(self, instance: object, value: Any) -> None:
        # A dataclass takes what the class gives, which is this field itself, for the default.
        if value is self or (isinstance(value, pd.DataFrame | np.ndarray) and not len(value)):
            vars(instance)[self.name] = self.empty
        else:
            vars(instance)[self.name] = value if isinstance(value, np.ndarray) else _copy(value)


def _copy(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _copy(each) for name, each in value.items()}
    if isinstance(value, np.ndarray):
        return pd.DataFrame(value)
    return value.copy() if isinstance(value, pd.DataFrame) else value


class _Repeated:
    """One number that stands for a whole array. Pickling the array itself would write it out in full."""

    def __init__(self, array: Any) -> None:
        self.number, self.count = array[0], len(array)


class ReadOnlyArrays:
    """A base for a frozen dataclass, whose arrays then refuse to be written to, also in its copies."""

    def __post_init__(self) -> None:
        self.__setstate__(vars(self))

    def __getstate__(self) -> dict[str, Any]:
        return {
            name: _Repeated(value) if isinstance(value, np.ndarray) and value.strides == (0,) and len(value) else value
            for name, value in vars(self).items()
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            if isinstance(value, _Repeated):
                value = np.broadcast_to(value.number, value.count)
            elif isinstance(value, np.ndarray) and value.flags.writeable:
                value = value.copy()
                value.flags.writeable = False
            vars(self)[name] = value


class ReadOnlyDict(dict[str, Any]):
    """Unlike a mapping proxy, it can be pickled."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("Settings cannot be changed in place. Give the changes as settings=, or make new Settings.")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[type, tuple[dict[str, Any]]]:
        return type(self), (dict(self),)
