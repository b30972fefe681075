"""Long arrays in a message. Written out as JSON numbers, a profile takes longer to send than to compute."""

from __future__ import annotations

from array import array
from base64 import b64decode, b64encode
from itertools import chain, groupby, repeat
from typing import Any

_FLOATS, _RUNS = "$floats", "$runs"


def pack(value: Any) -> Any:
    """Flat numpy arrays of floats become their bytes, and those of text their runs of equal labels."""
    if isinstance(value, dict):
        return {key: pack(each) for key, each in value.items()}
    if isinstance(value, list):
        return [pack(each) for each in value]
    if getattr(value, "ndim", 0) != 1:
        return value
    if value.dtype.kind == "f":
        kind = "f" if value.itemsize == 4 else "d"
        return {_FLOATS: b64encode(value.astype(kind).tobytes()).decode("ascii"), "kind": kind}
    runs = [(label, len(list(run))) for label, run in groupby(value.tolist())]
    return {_RUNS: [label for label, _ in runs], "lengths": [length for _, length in runs]}


def unpack(value: Any) -> Any:
    """Floats come back as an `array`, NaN included, and labels as a list."""
    if isinstance(value, list):
        return [unpack(each) for each in value]
    if not isinstance(value, dict):
        return value
    if _FLOATS in value:
        return array(value["kind"], b64decode(value[_FLOATS]))
    if _RUNS in value:
        return list(chain.from_iterable(map(repeat, value[_RUNS], value["lengths"])))
    return {key: unpack(each) for key, each in value.items()}
