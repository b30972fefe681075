"""Reading a saved model's folder, and running its networks: model.json, and the ONNX files that it describes."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from mww_plugin.common.errors import InputError

CARD = "model.json"
_LARGEST_FILE = 20_000_000
_COMMANDS = {"pd_lstm": "mww train lstm", "stability_cnn": "mww train cnn"}

Saved = TypeVar("Saved", bound=BaseModel)


def read_card(folder: Path, kind: str, layout: type[Saved], newest: int) -> Saved:
    """The folder's model.json, if it is of this kind, is of a format up to `newest`, and fits `layout`."""
    path, cure = folder / CARD, f"Choose the folder that `{_COMMANDS[kind]}` wrote."
    if not path.is_file():
        raise InputError(f"{folder} holds no {CARD}. {cure}")
    try:
        content = json.loads(_read(path))
    except InputError:
        raise
    except (ValueError, RecursionError):
        raise _damaged(path, "it is not JSON") from None
    found, version = (content.get(key) if isinstance(content, dict) else None for key in ("kind", "format_version"))
    if found != kind and str(found) in _COMMANDS:
        raise InputError(f"{folder} holds a model from `{_COMMANDS[str(found)]}`. {cure}")
    if isinstance(version, int) and version > newest:
        raise InputError(
            f"{path} is of format {version}, and this version of Mud Weight Window reads up to {newest}."
            " Upgrade it, or train the model again."
        )
    try:
        return layout.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        raise _damaged(path, f"{'.'.join(map(str, first['loc']))} {first['msg']}".strip()) from None


def read_network(path: Path, sha256: str) -> bytes:
    """An ONNX file's bytes, if they have the hash that the card gives."""
    content = _read(path)
    if digest(content) != sha256.removeprefix("sha256:"):  # as the plugin's zip writes it
        raise _damaged(path, f"it is not the file that {CARD} describes")
    return content


def check_runs(path: Path, run: Callable[[], object]) -> None:
    """Tries a network once, so that one that cannot run is refused under its own name."""
    try:
        run()
    except ImportError:
        raise
    except Exception:  # onnxruntime's errors share no other base
        raise _damaged(path, "it cannot be run") from None


def digest(content: bytes) -> str:
    """The SHA-256 by which a card knows its networks."""
    return hashlib.sha256(content).hexdigest()


def _read(path: Path) -> bytes:
    try:
        if path.stat().st_size > _LARGEST_FILE or not path.is_file():
            raise _damaged(path, "no model has such a file")
        return path.read_bytes()
    except OSError as error:
        raise _damaged(path, str(error.strerror).lower()) from None


def _damaged(path: Path, reason: str) -> InputError:
    return InputError(f"{path} is damaged ({reason}). Restore it, or train the model again.")


def onnx_session(content: bytes) -> Any:
    """On one thread, which is as fast for networks this small."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    # A network may name other files as its weights. They are outside its hash, so none must be found.
    with TemporaryDirectory() as empty:
        options.add_session_config_entry("session.model_external_initializers_file_folder_path", empty)
        return onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])
