"""Loading the optional libraries that training needs."""

import os
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from mww_plugin.common.errors import NEEDS_TENSORFLOW, InputError

TRAINING_LIBRARIES = ("tensorflow", "keras", "onnx", "sklearn")


def can_train() -> bool:
    """Without loading anything."""
    return all(find_spec(name) for name in TRAINING_LIBRARIES)


def require_training() -> None:
    """Raises, with the way to install them, unless the libraries for training are there."""
    if not can_train():
        raise InputError(
            f"{NEEDS_TENSORFLOW}, which is not installed. Run `make setup` or `pip install '.[train]'` in the"
            " product's folder; in QGIS, choose Plugins > Mud Weight Window > Set up the engine > Add TensorFlow."
            " A saved model predicts without it."
        )


def load_tensorflow() -> tuple[Any, Any]:
    """TensorFlow and Keras."""
    require_training()
    # One thread is as fast for networks this small, and adds up in the same order whatever the number of cores.
    quiet_and_repeatable = {
        "TF_NUM_INTRAOP_THREADS": "1",
        "TF_NUM_INTEROP_THREADS": "1",
        "TF_ENABLE_ONEDNN_OPTS": "0",
        "TF_CPP_MIN_LOG_LEVEL": "3",
        "KERAS_BACKEND": "tensorflow",
    }
    for name, value in quiet_and_repeatable.items():
        os.environ.setdefault(name, value)
    return import_module("tensorflow"), import_module("keras")
