"""What the plugin and the worker say to each other: one JSON object on each line.

To the worker:   request (id, name, arguments), cancel (id).
From the worker: ready (package) once; then for each request any number of progress (id, share, text), and one of
                 result (id, value), error (id, text, details) and cancelled (id).
"""

from __future__ import annotations

import json
import math
import os
from collections.abc import Mapping
from typing import Any

REQUEST, CANCEL = "request", "cancel"
READY, PROGRESS, RESULT, ERROR, CANCELLED = "ready", "progress", "result", "error", "cancelled"

Message = dict[str, Any]


class Cancelled(BaseException):
    """The user stopped the job. Not an Exception, so that no handler of errors swallows it."""


def encode(kind: str, **content: Any) -> bytes:
    """Strict JSON in ASCII. Arrays become lists, paths text, and NaN and infinities null."""
    return json.dumps({"type": kind, **_plain(content)}, allow_nan=False).encode("ascii") + b"\n"


def decode(line: bytes) -> Message:
    """Raises ValueError if the line is not a message."""
    message = json.loads(line)
    if not isinstance(message, dict) or "type" not in message:
        raise ValueError("a message is a JSON object with a type")
    return message


def _plain(value: Any) -> Any:
    if isinstance(value, (str, int)):  # first, since the checks below are slow
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, (list, tuple)):
        return [_plain(each) for each in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return _plain(value.tolist()) if hasattr(value, "tolist") else value
