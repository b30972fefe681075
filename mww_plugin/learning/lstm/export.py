"""A trained network as ONNX.

The graph is written directly, with ONNX's own LSTM. A general converter takes longer than the training does.
"""

from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from mww_plugin.learning.lstm.design import LOOKBACK, Design
from mww_plugin.physics.arrays import Array

_OPERATOR_SET, _FILE_VERSION = 17, 8


def to_onnx(network: Any, design: Design) -> bytes:
    kernel, recurrent, bias = map(_in_gate_order, network.get_layer("lstm").get_weights())
    (shares,), dense, output = (network.get_layer(name).get_weights() for name in ("physics", "dense", "output"))
    weights = {
        "kernel": kernel.T[None],
        "recurrent": recurrent.T[None],
        "bias": np.concatenate([bias, np.zeros_like(bias)])[None],
        "first_axis": np.array([0], np.int64),
        "shares": shares,
        **dict(zip(("dense_kernel", "dense_bias", "output_kernel", "output_bias"), (*dense, *output), strict=True)),
    }
    node = helper.make_node
    nodes = [
        node("Transpose", ["sequence"], ["steps"], perm=[1, 0, 2]),
        node("LSTM", ["steps", "kernel", "recurrent", "bias"], ["", "state"], hidden_size=design.lstm_units),
        node("Squeeze", ["state", "first_axis"], ["memory"]),
        node("MatMul", ["terms", "shares"], ["physics"]),
        node("Concat", ["memory", "physics"], ["joined"], axis=1),
        node("Gemm", ["joined", "dense_kernel", "dense_bias"], ["dense"]),
        node(design.activation.capitalize(), ["dense"], ["hidden"]),
        node("Gemm", ["hidden", "output_kernel", "output_bias"], ["sum"]),
        node("Tanh", ["sum"], ["output"]),
    ]
    shapes = {"sequence": [LOOKBACK, len(kernel)], "terms": [len(shares)], "output": [1]}
    *inputs, result = (
        helper.make_tensor_value_info(name, TensorProto.FLOAT, ["rows", *shape]) for name, shape in shapes.items()
    )
    constants = [numpy_helper.from_array(values, name) for name, values in weights.items()]
    return helper.make_model(
        helper.make_graph(nodes, "pd_lstm", inputs, [result], constants),
        opset_imports=[helper.make_opsetid("", _OPERATOR_SET)],
        ir_version=_FILE_VERSION,
    ).SerializeToString()


def _in_gate_order(weights: Array) -> Array:
    entry, forget, cell, output = np.split(weights, 4, axis=-1)
    return np.concatenate([entry, output, forget, cell], axis=-1)
