"""The two presets, and the settings of each one's networks."""

from collections.abc import Mapping
from typing import Literal

from mww_plugin.learning.scaling import ModelPart

Preset = Literal["default", "paper"]

PRESSURES = ("pore", "collapse", "breakdown")
CURVES = ("pore", "mud", "leak_off")  # what the default preset learns, from the lowest up
UNUSED_CURVE = "leak_off"  # it bounds the mud in training, but its correction never gained on later wells
LOOKBACK, STEPS = 10, 64
METHOD_PRESETS: Mapping[str, Preset] = {"lstm_paper": "paper", "lstm": "default"}
PRESET_METHODS = {preset: method for method, preset in METHOD_PRESETS.items()}
# Also the number of folds. The paper's needs wells to train on and one to check on. Ours predicts each from the rest.
FEWEST_WELLS: Mapping[Preset, int] = {"paper": 3, "default": 4}


class Design(ModelPart):
    """One network's sizes, and the settings of its training."""

    lstm_units: int
    dense_units: int
    dropout: float
    l1: float
    l2: float
    batch: int
    epochs: int
    activation: Literal["relu", "tanh"] = "relu"


_OURS = Design(lstm_units=16, dense_units=32, dropout=0.2, l1=1e-5, l2=1e-4, batch=32, epochs=25)

DESIGNS: Mapping[Preset, Mapping[str, Design]] = {
    "paper": {  # Table 1
        "pore": Design(lstm_units=32, dense_units=128, dropout=0.4, l1=0.001, l2=0.001, batch=128, epochs=70),
        "collapse": Design(lstm_units=32, dense_units=64, dropout=0.4, l1=0.1, l2=0.001, batch=128, epochs=50),
        "breakdown": Design(lstm_units=64, dense_units=32, dropout=0.2, l1=0.1, l2=0.001, batch=32, epochs=70),
    },
    "default": dict.fromkeys(CURVES, _OURS),
}
