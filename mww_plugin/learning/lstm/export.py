"""A trained network as ONNX.

The graph is written directly, with ONNX's own LSTM. A general converter takes longer than the training does.
"""

from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from mww_plugin.learning.lstm.design import Design
from mww_plugin.physics.arrays import Array

_OPERATOR_SET, _FILE_VERSION = 17, 8


def to_onnx(network: Any, design: Design, column: int = 0) -> bytes:
    """The network of either preset, with only this one of its outputs."""
    lstm = [_in_gate_order(each) for each in network.get_layer("lstm").get_weights()]
    kernel, recurrent, bias = (np.array([each.T for each in lstm[start::3]]) for start in range(3))
    (shares,), dense, output = (network.get_layer(name).get_weights() for name in ("physics", "dense", "output"))
    shapes = {"sequence": network.inputs[0].shape[1:], "terms": network.inputs[1].shape[1:]}
    shapes["output"], both_ways = (*shapes["terms"][:-1], 1), len(kernel) == 2
    weights = {
        "kernel": kernel,
        "recurrent": recurrent,
        "bias": np.hstack([bias, np.zeros_like(bias)]),
        "memory_shape": np.array([-1, *shapes["terms"][:-1], len(kernel) * design.lstm_units], np.int64),
        "shares": shares,
        **dict(zip(("dense_kernel", "dense_bias"), dense, strict=True)),
        **dict(zip(("output_kernel", "output_bias"), (each[..., [column]] for each in output), strict=True)),
    }
    node, direction = helper.make_node, "bidirectional" if both_ways else "forward"
    nodes = [
        node("Transpose", ["sequence"], ["steps"], perm=[1, 0, 2]),
        node(
            "LSTM", ["steps", *list(weights)[:3]], ["all", "last"], hidden_size=design.lstm_units, direction=direction
        ),
        node("Transpose", ["all"], ["by_well"], perm=[2, 0, 1, 3]),
        node("Reshape", ["by_well" if both_ways else "last", "memory_shape"], ["memory"]),
        node("MatMul", ["terms", "shares"], ["physics"]),
        node("Concat", ["memory", "physics"], ["joined"], axis=-1),
        node("MatMul", ["joined", "dense_kernel"], ["dense_product"]),
        node("Add", ["dense_product", "dense_bias"], ["dense"]),
        node(design.activation.capitalize(), ["dense"], ["hidden"]),
        node("MatMul", ["hidden", "output_kernel"], ["output_product"]),
        node("Add", ["output_product", "output_bias"], ["sum"]),
        node("Tanh", ["sum"], ["output"]),
    ]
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
