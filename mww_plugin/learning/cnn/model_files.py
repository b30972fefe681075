"""A CNN on disk: model.json and cnn.onnx."""

from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np

from mww_plugin import __version__
from mww_plugin.common.resources import resource
from mww_plugin.learning.cnn.model import CnnCard, CnnModel, Network
from mww_plugin.learning.saved import CARD, check_runs, digest, read_card, read_network
from mww_plugin.learning.scaling import ModelPart

FORMAT_VERSION = 1
NETWORK = "cnn.onnx"


class _SavedCnn(ModelPart):
    kind: Literal["stability_cnn"]
    format_version: int
    product_version: str
    sha256: str
    card: CnnCard


def write_model(model: CnnModel, folder: Path) -> None:
    """Writes the network, and the card with the network's SHA-256, into a folder that exists."""
    saved = _SavedCnn(
        kind="stability_cnn",
        format_version=FORMAT_VERSION,
        product_version=__version__,
        sha256=digest(model.network.onnx),
        card=model.card,
    )
    (folder / NETWORK).write_bytes(model.network.onnx)
    (folder / CARD).write_text(saved.model_dump_json() + "\n", "utf-8")


def read_model(folder: Path) -> CnnModel:
    """The model in a folder, once its network has matched the card's SHA-256 and answered one case."""
    saved = read_card(folder, "stability_cnn", _SavedCnn, FORMAT_VERSION)
    network = Network(saved.card.encoding, read_network(folder / NETWORK, saved.sha256))
    check_runs(folder / NETWORK, lambda: network.answer(np.array(network.encoding.neighbours[:1])))
    return CnnModel(saved.card, network)


@cache
def shipped_model() -> CnnModel:
    """It learned from physics, not from wells. scripts/train_shipped_cnn.py makes it."""
    return read_model(resource("cnn"))
