"""A trained network as ONNX, and its weights back from there.

The file keeps Keras's weights as they are, beside the folded ones that it runs on. A general converter keeps only the
latter, and the one file could then no longer be fine-tuned.
"""

from typing import Any, NamedTuple

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from mww_plugin.learning.cnn.model import OUTPUTS
from mww_plugin.learning.cnn.network import GAP_GAIN
from mww_plugin.physics.arrays import Array

_OPERATOR_SET, _FILE_VERSION = 17, 8
_WORTH_GATHERING = 8  # channels; with fewer, one matrix over the whole map is faster than gathering the neighbours


def to_onnx(network: Any) -> bytes:
    """The Keras network as an ONNX file, with its weights under their Keras paths."""
    graph = _Graph()
    values: dict[int, str | _Linear] = {id(tensor): tensor.name for tensor in network.inputs}
    for layer in network.layers:
        if id(layer.output) not in values:
            tensors = layer.input if isinstance(layer.input, list) else [layer.input]
            weights = [graph.kept(each.numpy(), each.path) for each in layer.weights]
            values[id(layer.output)] = graph.layer(layer, [(values[id(each)], each) for each in tensors], weights)
    outputs = dict(zip(OUTPUTS, network.outputs, strict=True))
    for name, tensor in outputs.items():
        graph.nodes.append(helper.make_node("Identity", [graph.worked_out(values[id(tensor)], tensor)], [name]))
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


class _Linear(NamedTuple):
    """Tensors times their kernels, plus a bias, not yet worked out. Linear layers that follow are folded into it.

    A kernel's axes are the tensor's features, the cells that they give, and the channels. Most give one cell each.
    """

    kernels: dict[str, Array]
    bias: Array

    def then(self, matrix: Array, bias: Array | float = 0.0) -> "_Linear":
        return _Linear({name: each @ matrix for name, each in self.kernels.items()}, self.bias @ matrix + bias)


def _linear(value: str | _Linear, tensor: Any) -> _Linear:
    channels = tensor.shape[-1]
    return value if isinstance(value, _Linear) else _Linear({value: np.eye(channels)[:, None]}, np.zeros(channels))


def _summed(parts: list[_Linear]) -> _Linear:
    kernels: dict[str, Array] = {}
    for name, kernel in (each for part in parts for each in part.kernels.items()):
        kernels[name] = kernels.get(name, 0.0) + kernel
    return _Linear(kernels, np.sum([part.bias for part in parts], axis=0))


class _Graph:
    """Tensors keep Keras's order, with the channels last."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def kept(self, weights: Array, path: str) -> Array:
        self.constants.append(numpy_helper.from_array(weights, path))
        return weights.astype(float)

    def layer(self, layer: Any, inputs: list[tuple[str | _Linear, Any]], weights: list[Array]) -> str | _Linear:
        first, kind = inputs[0], type(layer).__name__
        is_linear = [isinstance(value, _Linear) for value, _ in inputs]
        match kind:
            case "Dense":
                return self._activated(layer, _linear(*first).then(*weights))
            case "Conv2D":
                return self._convolved(layer, self.worked_out(*first), *weights)
            case "SeparableConv2D":
                pointwise = weights[1].reshape(layer.input.shape[-1], layer.depth_multiplier, -1)
                kernel = np.einsum("hwcm,cmf->hwcf", weights[0], pointwise)
                return self._convolved(layer, self.worked_out(*first), kernel, weights[2])
            case "BatchNormalization":
                gain, shift, mean, variance = weights
                gain = gain / np.sqrt(variance + layer.epsilon)
                return _linear(*first).then(np.diag(gain), shift - mean * gain)
            case "Activation":
                return self._activated(layer, _linear(*first))
            case "Dropout":
                return first[0]
            case "Add" if all(is_linear):
                return _summed([_linear(*each) for each in inputs])
            case "Concatenate" if any(is_linear):
                ends = np.cumsum([tensor.shape[-1] for _, tensor in inputs])
                places = np.split(np.eye(ends[-1]), ends[:-1])
                return _summed([_linear(*each).then(place) for each, place in zip(inputs, places, strict=True)])
            case "GlobalAveragePooling2D" if all(is_linear):
                kernels, bias = _linear(*first)
                return _Linear({self._pooled(name, layer, len(each)): each for name, each in kernels.items()}, bias)
        return self._plain(layer, *(self.worked_out(*each) for each in inputs))

    def worked_out(self, value: str | _Linear, tensor: Any) -> str:
        return self._reshaped(self._products(value) if isinstance(value, _Linear) else value, -1, *tensor.shape[1:])

    def _plain(self, layer: Any, first: str, *others: str) -> str:
        node = self._node
        match type(layer).__name__:
            case "Add" | "Multiply" as kind:
                return node(kind[:3], first, *others)
            case "Concatenate":
                return node("Concat", first, *others, axis=-1)
            case "Flatten":
                return node("Flatten", first)
            case "Cropping2D":
                return self._columns(first, 0, layer.output.shape[1])
            case "GlobalAveragePooling2D":
                return self._pooled(first, layer, layer.input.shape[-1])
            case "ChannelSummary":
                return node("Concat", node("ReduceMean", first, axes=[3]), node("ReduceMax", first, axes=[3]), axis=3)
            case "Limits":
                return node("Add", self._columns(others[0], 2, 3), node("Mul", self._columns(others[0], 0, 1), first))
            case "Gaps":
                every = node("Concat", first, self._columns(others[0], 2, 4), axis=1)
                gaps = node("Sub", every, self._columns(others[0], 1, 2))
                return node("Tanh", node("Mul", gaps, self._constant(GAP_GAIN)))
        raise NotImplementedError(f"no ONNX form of {type(layer).__name__}")

    def _convolved(self, layer: Any, features: str, kernel: Array, bias: Array) -> str | _Linear:
        """As one product over every cell's neighbours. ONNX's Conv works a sample at a time, which is slower here."""
        (height, width, channels), size = layer.input.shape[1:], layer.kernel_size[0]
        # Beyond the edge, a neighbour is one more cell, of zeros.
        count = height * width
        cells = np.pad(np.arange(count).reshape(height, width), ((size - 1) // 2, size // 2), constant_values=count)
        neighbours = np.lib.stride_tricks.sliding_window_view(cells, (size, size)).reshape(count, -1)
        kernel = kernel.reshape(size * size, channels, -1)
        if channels < _WORTH_GATHERING:
            whole = np.einsum("onc,nif->ciof", np.eye(count + 1)[neighbours, :count], kernel)
            return self._activated(layer, _Linear({features: whole.reshape(count * channels, count, -1)}, bias))
        padding = self._constant([0, 0, 0, 0, 1, 0], np.int64)
        padded = self._node("Pad", self._reshaped(features, -1, count, channels), padding)
        patches = self._node("Gather", padded, self._constant(neighbours.ravel(), np.int64), axis=1)
        return self._activated(layer, _Linear({patches: kernel.reshape(size * size * channels, 1, -1)}, bias))

    def _products(self, value: _Linear) -> str:
        """By Gemm, which onnxruntime runs with its sum and its activation as one step."""
        total = self._constant(np.tile(value.bias, next(iter(value.kernels.values())).shape[1]))
        for name, kernel in value.kernels.items():
            table = self._reshaped(name, -1, len(kernel))
            total = self._node("Gemm", table, self._constant(kernel.reshape(len(kernel), -1)), total)
        return total

    def _activated(self, layer: Any, value: _Linear) -> str | _Linear:
        name = layer.activation.__name__
        if name == "linear":
            return value
        total = self._products(value)
        if name == "silu":
            return self._node("Mul", total, self._node("Sigmoid", total))
        return self._node(name.capitalize(), total)

    def _pooled(self, features: str, layer: Any, channels: int) -> str:
        return self._node("ReduceMean", self._reshaped(features, -1, *layer.input.shape[1:3], channels), axes=[1, 2])

    def _columns(self, value: str, start: int, end: int) -> str:
        return self._node("Slice", value, *(self._constant([each], np.int64) for each in (start, end, 1)))

    def _reshaped(self, value: str, *shape: int) -> str:
        return self._node("Reshape", value, self._constant(shape, np.int64))

    def _constant(self, values: Any, kind: type = np.float32) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(values, kind), f"constant_{len(self.constants)}"))
        return str(self.constants[-1].name)

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        self.nodes.append(helper.make_node(operator, inputs, [name := f"node_{len(self.nodes)}"], **attributes))
        return name
