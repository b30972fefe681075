"""A model on disk: model.json, and one ONNX file for each network."""

from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import model_validator

from mww_plugin import __version__
from mww_plugin.learning.lstm.design import CURVES, PRESSURES, STEPS
from mww_plugin.learning.lstm.member import Fit, Member
from mww_plugin.learning.lstm.model import LstmCard, LstmModel
from mww_plugin.learning.lstm.samples import INPUTS, STEP_INPUTS
from mww_plugin.learning.saved import CARD, check_runs, digest, read_card, read_network
from mww_plugin.learning.scaling import ModelPart

FORMAT_VERSION = 2


class _Network(ModelPart):
    sha256: str
    fit: Fit


class _SavedLstm(ModelPart):
    kind: Literal["pd_lstm"]
    format_version: int
    product_version: str
    card: LstmCard
    networks: dict[str, tuple[_Network, ...]]

    @model_validator(mode="after")
    def _complete(self) -> Self:
        card = self.card
        scalings = [card.ranges, *(network.fit.scaling for each in self.networks.values() for network in each)]
        if card.inputs not in (INPUTS[card.preset], STEP_INPUTS) or {len(e.span) for e in scalings} != {
            len(card.inputs)
        }:
            raise ValueError("its inputs are not those of its preset")
        if not set(self.networks) == set(card.pressures) == set(CURVES if card.along_well else PRESSURES):
            raise ValueError("it does not hold the three pressures")
        if not (card.wells and all(self.networks.values())):
            raise ValueError("it lacks its wells or a network")
        return self


def write_model(model: LstmModel, folder: Path) -> None:
    """Into an existing folder. The card keeps the hash of each network."""
    networks = {}
    for pressure, members in model.members.items():
        for number, member in enumerate(members):
            _network_file(folder, pressure, number).write_bytes(member.onnx)
        networks[pressure] = tuple(_Network(sha256=digest(each.onnx), fit=each.fit) for each in members)
    saved = _SavedLstm(
        kind="pd_lstm", format_version=FORMAT_VERSION, product_version=__version__, card=model.card, networks=networks
    )
    (folder / CARD).write_text(saved.model_dump_json(), "utf-8")


def read_model(folder: Path) -> LstmModel:
    """Refuses a folder that is damaged, or whose networks are not those that its card describes."""
    saved = read_card(folder, "pd_lstm", _SavedLstm, FORMAT_VERSION)
    members = {
        pressure: tuple(
            _read_member(_network_file(folder, pressure, number), pressure, network)
            for number, network in enumerate(networks)
        )
        for pressure, networks in saved.networks.items()
    }
    return LstmModel(saved.card, members)


def _read_member(path: Path, pressure: str, network: _Network) -> Member:
    member = Member(pressure, network.fit, read_network(path, network.sha256))
    check_runs(path, lambda: member.run(np.zeros((STEPS, len(network.fit.scaling.lowest))), np.arange(1)))
    return member


def _network_file(folder: Path, pressure: str, number: int) -> Path:
    return folder / f"{pressure}_{number + 1}.onnx"
