"""Training one network on some wells. Importing this loads TensorFlow."""

from collections.abc import Sequence

import numpy as np

from mww_plugin.common.progress import Progress
from mww_plugin.learning.lstm import network
from mww_plugin.learning.lstm.design import CURVES, STEPS, Design, Preset
from mww_plugin.learning.lstm.export import to_onnx
from mww_plugin.learning.lstm.member import Fit, Member
from mww_plugin.learning.lstm.samples import STEP_INPUTS, WellSamples, whole_well, windows
from mww_plugin.learning.scaling import Scaling
from mww_plugin.physics.arrays import Array

# Neighbouring metres say nearly the same, so the windows start this far apart, and further in a large block.
_LEAST_STRIDE, _MOST_WINDOWS, _MOST_CHECKED = 5, 6000, 500
_AGREEMENT = 1e-5


def fit_members(
    preset: Preset,
    pressures: Sequence[str],
    design: Design,
    wells: Sequence[WellSamples],
    held_out: Sequence[WellSamples],
    *,
    seed: int,
    progress: Progress,
) -> list[Member]:
    """One network, as a member for each of its outputs: one of the paper's pressures, or our three curves.

    The wells that are `held_out` only give a loss curve. Scaling and weights rest on `wells` alone.
    """
    paper, first = preset == "paper", pressures[0]
    scaling = Scaling.of(np.vstack([well.inputs[well.labelled(first)] if paper else well.inputs for well in wells]))
    labels = [np.concatenate([well.labels[name][well.labelled(name), 0] for well in wells]) for name in pressures]
    label_range = (float(labels[0].min()), float(labels[0].max()) + 1e-6) if paper else None

    def example(well: WellSamples, stride: int) -> network.Examples:
        if label_range is None:
            return *whole_well(scaling, well.inputs), _step_targets(well)
        rows = well.labelled(first)[::stride]
        wanted = np.interp(well.labels[first][rows, :1], label_range, (-1, 1))
        return *windows(scaling.apply(well.inputs), rows), wanted

    def examples(chosen: Sequence[WellSamples], most: int) -> network.Examples:
        stride = max(_LEAST_STRIDE, -(-sum(len(well.labelled(first)) for well in chosen) // most))
        parts = zip(*(example(well, stride) for well in chosen), strict=True)
        sequences, terms, wanted = (np.concatenate(each, dtype=np.float32) for each in parts)
        return sequences, terms, wanted

    training = examples(wells, _MOST_WINDOWS)
    trainer = network.trainer_for(preset, design, training[0].shape[-1])
    doing = f"Training the {first} network" if paper else "Training the network"
    losses = trainer.fit(
        training,
        examples(held_out, _MOST_CHECKED) if held_out else None,
        seed,
        lambda epoch: progress(epoch / design.epochs, f"{doing}, epoch {epoch}"),
    ).reshape(-1, 2, len(pressures))
    tried, members = [each[:: -(-len(each) // _MOST_CHECKED)] for each in training[:2]], []
    for column, name in enumerate(pressures):
        fit = Fit(
            held_out=tuple(well.well for well in held_out),
            scaling=scaling,
            label_range=label_range,
            label_mean=float(labels[column].sum() / max(len(labels[column]), 1)),
            physics_weights=trainer.network.get_layer("physics").get_weights()[0][:, column].tolist(),
        )
        onnx = to_onnx(trainer.network, design, column)
        members.append(Member(name, fit, onnx, tuple(map(tuple, losses[..., column].round(5).tolist()))))
        if (
            gap := np.abs(members[-1].output(*tried) - trainer.predict(*tried)[..., column].ravel()).max()
        ) > _AGREEMENT:
            raise RuntimeError(f"the exported {name} network differs from the trained one by {gap:.1e}")
    return members


def _step_targets(well: WellSamples) -> Array:
    """As `network.miss_and_disorder` takes them. Only pore pressure is bound by the overburden."""
    overburden = {"pore": well.inputs[:, STEP_INPUTS.index("effective stress")]}
    unbound = np.full(STEPS, np.nan)
    curves = [
        np.column_stack([well.physics[name], well.room[name][:, 0], well.labels[name], overburden.get(name, unbound)])
        for name in CURVES
    ]
    return np.stack(curves, axis=1)[None]
