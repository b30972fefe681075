"""A model on disk: model.json, and one ONNX file for each network."""

import hashlib
import json
from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import ValidationError, model_validator

from mww_plugin import __version__
from mww_plugin.common.errors import InputError
from mww_plugin.learning.lstm.design import PRESSURES
from mww_plugin.learning.lstm.member import Fit, Member
from mww_plugin.learning.lstm.model import Card, Model
from mww_plugin.learning.lstm.samples import INPUTS, windows
from mww_plugin.learning.scaling import Record

FORMAT_VERSION = 1
CARD = "model.json"
_LARGEST_FILE = 20_000_000


class _Network(Record):
    sha256: str
    fit: Fit


class _Saved(Record):
    kind: Literal["pd_lstm"]
    format_version: int
    product_version: str
    card: Card
    networks: dict[str, tuple[_Network, ...]]

    @model_validator(mode="after")
    def _complete(self) -> Self:
        card = self.card
        if set(self.networks) != set(PRESSURES) or set(card.pressures) != set(PRESSURES):
            raise ValueError("it does not hold the three pressures")
        scalings = [card.ranges, *(network.fit.scaling for each in self.networks.values() for network in each)]
        if card.inputs != INPUTS[card.preset] or any(len(each.lowest) != len(card.inputs) for each in scalings):
            raise ValueError("its inputs are not those of its preset")
        if not (card.wells and all(self.networks.values())):
            raise ValueError("it lacks its wells or a network")
        return self


def write_model(model: Model, folder: Path) -> None:
    networks = {}
    for pressure, members in model.members.items():
        for number, member in enumerate(members):
            _network_file(folder, pressure, number).write_bytes(member.onnx)
        networks[pressure] = tuple(_Network(sha256=_digest(each.onnx), fit=each.fit) for each in members)
    saved = _Saved(
        kind="pd_lstm", format_version=FORMAT_VERSION, product_version=__version__, card=model.card, networks=networks
    )
    (folder / CARD).write_text(saved.model_dump_json(indent=1), "utf-8")


def read_model(folder: Path) -> Model:
    path = folder / CARD
    if not path.is_file():
        raise InputError(f"{folder} holds no {CARD}. Choose the folder that `mww train lstm` wrote.")
    saved = _read_card(path)
    members = {
        pressure: tuple(
            _read_member(_network_file(folder, pressure, number), pressure, network)
            for number, network in enumerate(networks)
        )
        for pressure, networks in saved.networks.items()
    }
    return Model(saved.card, members)


def _read_card(path: Path) -> _Saved:
    try:
        content = json.loads(_read(path))
    except InputError:
        raise
    except (ValueError, RecursionError):
        raise _damaged(path, "it is not JSON") from None
    version = content.get("format_version") if isinstance(content, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(
            f"{path} is of format {version}, and this version of Mud Weight Window reads up to {FORMAT_VERSION}."
            " Upgrade it, or train the model again."
        )
    try:
        return _Saved.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        raise _damaged(path, f"{'.'.join(map(str, first['loc']))} {first['msg']}".strip()) from None


def _read_member(path: Path, pressure: str, network: _Network) -> Member:
    member = Member(pressure, network.fit, _read(path))
    if _digest(member.onnx) != network.sha256:
        raise _damaged(path, f"it is not the file that {CARD} describes")
    try:
        member.output(*windows(np.zeros((1, len(network.fit.scaling.lowest))), np.arange(1)))
    except ImportError:
        raise
    except Exception:  # onnxruntime's errors share no other base
        raise _damaged(path, "it cannot be run") from None
    return member


def _read(path: Path) -> bytes:
    try:
        if path.stat().st_size > _LARGEST_FILE or not path.is_file():
            raise _damaged(path, "no model has such a file")
        return path.read_bytes()
    except OSError as error:
        raise _damaged(path, str(error.strerror).lower()) from None


def _damaged(path: Path, reason: str) -> InputError:
    return InputError(f"{path} is damaged ({reason}). Restore it, or train the model again.")


def _network_file(folder: Path, pressure: str, number: int) -> Path:
    return folder / f"{pressure}_{number + 1}.onnx"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
