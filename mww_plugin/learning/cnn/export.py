"""A trained network as ONNX, and its weights back from there.

The graph is written layer by layer and keeps Keras's weights as they are. A general converter folds them together,
and the one file could then no longer be fine-tuned.
"""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from mww_plugin.learning.cnn.model import OUTPUTS
from mww_plugin.learning.cnn.network import GAP_GAIN

_OPERATOR_SET, _FILE_VERSION = 17, 8


def to_onnx(network: Any) -> bytes:
    """The Keras network as an ONNX file, written layer by layer with its weights under their Keras paths."""
    graph = _Graph()
    names = {id(tensor): tensor.name for tensor in network.inputs}
    for layer in network.layers:
        if id(layer.output) not in names:
            inputs = [names[id(each)] for each in (layer.input if isinstance(layer.input, list) else [layer.input])]
            weights = [graph.constant(each.numpy(), each.path) for each in layer.weights]
            names[id(layer.output)] = graph.layer(layer, inputs, weights)
    outputs = dict(zip(OUTPUTS, network.outputs, strict=True))
    graph.nodes += [helper.make_node("Identity", [names[id(tensor)]], [name]) for name, tensor in outputs.items()]
    ends = [
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, ["rows", *each.shape[1:]]) for name, each in end]
        for end in ([(tensor.name, tensor) for tensor in network.inputs], outputs.items())
    ]
    return helper.make_model(
        helper.make_graph(graph.nodes, "stability_cnn", ends[0], ends[1], graph.constants),
        opset_imports=[helper.make_opsetid("", _OPERATOR_SET)],
        ir_version=_FILE_VERSION,
    ).SerializeToString()


def load_weights(network: Any, content: bytes) -> None:
    """Gives a Keras network of the same design the weights that `to_onnx` stored."""
    stored = {each.name: each for each in onnx.load_from_string(content).graph.initializer}
    network.set_weights([numpy_helper.to_array(stored[each.path]) for each in network.weights])


class _Graph:
    """Tensors keep Keras's order, with the channels last."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def constant(self, values: Any, name: str = "") -> str:
        name = name or f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(values), name))
        return name

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        self.nodes.append(helper.make_node(operator, inputs, [name := f"node_{len(self.nodes)}"], **attributes))
        return name

    def layer(self, layer: Any, inputs: list[str], weights: list[str]) -> str:
        node, first = self.node, inputs[0]
        match type(layer).__name__:
            case "Dense":
                return self._activated(layer, node("Add", node("MatMul", first, weights[0]), weights[1]))
            case "Conv2D":
                return self._convolved(layer, first, *weights)
            case "SeparableConv2D":
                pointwise = self._reshaped(weights[1], layer.input.shape[-1], layer.depth_multiplier, -1)
                kernel = node("Einsum", weights[0], pointwise, equation="hwcm,cmf->hwcf")
                return self._convolved(layer, first, kernel, weights[2])
            case "BatchNormalization":
                gain, shift, mean, variance = weights
                gain = node("Div", gain, node("Sqrt", node("Add", variance, self._number(layer.epsilon))))
                return node("Add", node("Mul", first, gain), node("Sub", shift, node("Mul", mean, gain)))
            case "Activation":
                return self._activated(layer, first)
            case "Dropout":
                return first
            case "Add" | "Multiply" as kind:
                return node(kind[:3], *inputs)
            case "Concatenate":
                return node("Concat", *inputs, axis=-1)
            case "Flatten":
                return node("Flatten", first)
            case "Cropping2D":
                return self._columns(first, 0, layer.output.shape[1])
            case "GlobalAveragePooling2D":
                return node("ReduceMean", first, axes=[1, 2], keepdims=int(layer.keepdims))
            case "ChannelSummary":
                return node("Concat", node("ReduceMean", first, axes=[3]), node("ReduceMax", first, axes=[3]), axis=3)
            case "Limits":
                return node("Add", self._columns(inputs[1], 2, 3), node("Mul", self._columns(inputs[1], 0, 1), first))
            case "Gaps":
                every = node("Concat", first, self._columns(inputs[1], 2, 4), axis=1)
                gaps = node("Sub", every, self._columns(inputs[1], 1, 2))
                return node("Tanh", node("Mul", gaps, self._number(GAP_GAIN)))
        raise NotImplementedError(f"no ONNX form of {type(layer).__name__}")

    def _convolved(self, layer: Any, features: str, kernel: str, bias: str) -> str:
        """As one product over every cell's neighbours. ONNX's Conv works a sample at a time, which is slower here."""
        (height, width, channels), size = layer.input.shape[1:], layer.kernel_size[0]
        # Beyond the edge, a neighbour is one more cell, of zeros.
        cells = np.pad(
            np.arange(height * width).reshape(height, width), ((size - 1) // 2, size // 2), constant_values=-1
        )
        neighbours = np.lib.stride_tricks.sliding_window_view(cells, (size, size)).ravel().astype(np.int64)
        padding = self.constant(np.array([0, 0, 0, 0, 1, 0], np.int64))
        padded = self.node("Pad", self._reshaped(features, -1, height * width, channels), padding)
        patches = self.node("Gather", padded, self.constant(neighbours), axis=1)
        product = self.node(
            "MatMul",
            self._reshaped(patches, -1, height, width, size * size * channels),
            self._reshaped(kernel, -1, layer.filters),
        )
        return self._activated(layer, self.node("Add", product, bias))

    def _activated(self, layer: Any, value: str) -> str:
        name = layer.activation.__name__
        if name == "silu":
            return self.node("Mul", value, self.node("Sigmoid", value))
        return value if name == "linear" else self.node(name.capitalize(), value)

    def _columns(self, value: str, start: int, end: int) -> str:
        return self.node("Slice", value, *(self.constant(np.array([each], np.int64)) for each in (start, end, 1)))

    def _reshaped(self, value: str, *shape: int) -> str:
        return self.node("Reshape", value, self.constant(np.array(shape, np.int64)))

    def _number(self, value: float) -> str:
        return self.constant(np.float32(value))
