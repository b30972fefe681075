"""The network in Keras. Importing this loads TensorFlow."""

from typing import Any

from mww_plugin.learning.cnn.design import Recipe
from mww_plugin.learning.cnn.inputs import CLASSES, PLANES, SHAPE
from mww_plugin.learning.libraries import load_tensorflow

_, keras = load_tensorflow()
layers = keras.layers

BACKBONE = "backbone"  # how the names of its layers start
GAP_GAIN = 12.0  # per sg, so that a margin of 0.03 is a clear step


class ChannelSummary(layers.Layer):  # type: ignore[name-defined]
    """The mean and the greatest of the channels, at each cell."""

    def call(self, features: Any) -> Any:
        """The mean and the maximum over the channels, as two planes."""
        return keras.ops.stack([keras.ops.mean(features, axis=-1), keras.ops.max(features, axis=-1)], axis=-1)


class Limits(layers.Layer):  # type: ignore[name-defined]
    """Pressures in sg, from their height above the pore pressure as a share of the mean effective stress."""

    def call(self, inputs: list[Any]) -> Any:
        """Pressures from shares: the pore pressure plus each share of the stress level."""
        shares, levels = inputs
        return levels[:, 2:3] + levels[:, 0:1] * shares


class Gaps(layers.Layer):  # type: ignore[name-defined]
    """How far the mud is from each limit. The class may read the limits, but not bend them."""

    def call(self, inputs: list[Any]) -> Any:
        """How far each limit lies from the mud weight, squashed to between -1 and 1."""
        limits, levels = inputs
        every = keras.ops.concatenate([keras.ops.stop_gradient(limits), levels[:, 2:4]], axis=1)
        return keras.ops.tanh(GAP_GAIN * (every - levels[:, 1:2]))


def build_network(recipe: Recipe) -> Any:
    """Gives class logits, the safety factor, the limits (collapse first) and the spatial attention."""
    matrix = keras.Input((*SHAPE, PLANES[recipe.preset]), name="matrix")
    levels = keras.Input((4,), name="levels")
    # Four depthwise filters span every 2 by 2 pattern. With one, all 32 channels would be copies of each other.
    separable = layers.SeparableConv2D(32, 2, padding="same", depth_multiplier=4, name="backbone_separable")
    shallow = _channel_attention(_activated(separable, matrix, recipe))
    deep = _activated(layers.Conv2D(64, 2, padding="same", name="backbone_deep"), shallow, recipe)
    spatial = layers.Conv2D(1, 3, padding="same", activation="sigmoid", name="attention_spatial")
    attention = spatial(ChannelSummary()(deep))
    fused = _pyramid(shallow, layers.Multiply()([deep, attention]))
    heads = _paper_heads(fused, recipe) if recipe.preset == "paper" else _default_heads(fused, matrix, levels, recipe)
    return keras.Model([matrix, levels], [*heads, attention])


def _activated(convolution: Any, features: Any, recipe: Recipe) -> Any:
    normalised = layers.BatchNormalization(momentum=0.9, name=f"{convolution.name}_norm")(convolution(features))
    return layers.Dropout(recipe.convolution_dropout)(layers.Activation("relu")(normalised))


def _channel_attention(features: Any) -> Any:
    pooled = layers.GlobalAveragePooling2D(keepdims=True)(features)
    squeezed = layers.Dense(8, activation="relu", name="attention_squeeze")(pooled)
    return layers.Multiply()([features, layers.Dense(32, activation="sigmoid", name="attention_expand")(squeezed)])


def _pyramid(shallow: Any, deep: Any) -> Any:
    """96 features: the deep 64, and the shallow 32 with the deep ones' context added. Dense is a 1 by 1 convolution."""
    lateral, top_down = layers.Dense(32, name="backbone_lateral"), layers.Dense(32, name="backbone_top_down")
    return layers.Concatenate(name="fused")([layers.Add()([lateral(shallow), top_down(deep)]), deep])


def _paper_heads(fused: Any, recipe: Recipe) -> list[Any]:
    def head(name: str, features: Any, outputs: int) -> Any:
        hidden = layers.Dense(64, activation="relu", name=f"{name}_hidden")(features)
        return layers.Dense(outputs, name=name)(layers.Dropout(recipe.dense_dropout)(hidden))

    # The first two rows hold the stresses, the strength, and the pore and mud pressures.
    mechanical = layers.Flatten()(layers.Cropping2D(((0, 1), (0, 0)))(fused))
    return [
        head("stability", layers.GlobalAveragePooling2D()(fused), len(CLASSES)),
        head("safety_factor", mechanical, 1),
        head("collapse", layers.Flatten()(fused), 1),
    ]


def _default_heads(fused: Any, matrix: Any, levels: Any, recipe: Recipe) -> list[Any]:
    """Pooling forgets which cell a feature came from, so these heads share dense layers over the whole map."""

    def dense(name: str, units: int, features: Any) -> Any:
        return layers.Dense(units, activation="silu", name=name)(features)

    cells = layers.Concatenate()([layers.Dense(8, name="shared_cells")(fused), matrix])
    shared = dense("shared_1", 128, layers.Flatten()(cells))
    for number in (2, 3, 4):
        shared = layers.Add()([shared, dense(f"shared_{number}", 128, shared)])
    limits = Limits()([layers.Dense(3, name="limit_shares")(dense("limits_hidden", 96, shared)), levels])
    context = layers.Concatenate()([layers.GlobalAveragePooling2D()(fused), shared])
    context = dense("stability_context", 16, layers.Dropout(recipe.dense_dropout)(context))
    hidden = dense("stability_hidden", 64, layers.Concatenate()([context, Gaps()([limits, levels])]))
    return [
        layers.Dense(len(CLASSES), name="stability")(dense("stability_last", 32, hidden)),
        layers.Dense(1, name="safety_factor")(dense("safety_factor_hidden", 48, shared)),
        limits,
    ]
