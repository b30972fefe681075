"""Training one network on some wells. Importing this loads TensorFlow."""

from collections.abc import Sequence

import numpy as np

from mww_plugin.common.progress import Progress
from mww_plugin.learning.lstm import network
from mww_plugin.learning.lstm.design import Design, Preset
from mww_plugin.learning.lstm.export import to_onnx
from mww_plugin.learning.lstm.member import Fit, Member
from mww_plugin.learning.lstm.samples import WellSamples, windows
from mww_plugin.learning.scaling import Scaling
from mww_plugin.physics.arrays import Array

# Neighbouring metres say nearly the same, so the windows start this far apart, and further in a large block.
_LEAST_STRIDE, _MOST_WINDOWS, _MOST_CHECKED = 5, 6000, 500
_AGREEMENT = 1e-5


def fit_member(
    preset: Preset,
    pressure: str,
    design: Design,
    wells: Sequence[WellSamples],
    held_out: Sequence[WellSamples],
    *,
    seed: int,
    progress: Progress,
) -> Member:
    """The wells that are `held_out` only give a loss curve. Scaling and weights rest on `wells` alone."""
    scaling = Scaling.of(np.vstack([well.inputs[well.labelled] for well in wells]))
    labels = np.concatenate([well.labels[pressure][well.labelled] for well in wells])
    label_range = (float(labels.min()), float(labels.max()) + 1e-6) if preset == "paper" else None

    def targets(chosen: Sequence[WellSamples]) -> list[Array]:
        if label_range:
            return [2 * (well.labels[pressure][:, None] - label_range[0]) / np.ptp(label_range) - 1 for well in chosen]
        misses = {well: well.labels[pressure] - well.physics[pressure] for well in chosen}
        # In units of the physics' usual miss, so that the penalties weigh the same in any block.
        usual = max(np.abs(np.concatenate([miss[well.labelled] for well, miss in misses.items()])).mean(), 1e-3)
        return [np.column_stack([miss, well.room[pressure]]) / usual for well, miss in misses.items()]

    def examples(chosen: Sequence[WellSamples], most: int) -> network.Examples:
        stride = max(_LEAST_STRIDE, -(-sum(len(well.labelled) for well in chosen) // most))
        parts = [
            (*windows(scaling.apply(well.inputs), rows := well.labelled[::stride]), target[rows])
            for well, target in zip(chosen, targets(chosen), strict=True)
        ]
        sequences, terms, wanted = (np.concatenate(each, dtype=np.float32) for each in zip(*parts, strict=True))
        return sequences, terms, wanted

    training = examples(wells, _MOST_WINDOWS)
    loss = network.squared_error if label_range else network.correction_error
    trainer = network.trainer_for(design, training[0].shape[-1], loss)
    losses = trainer.fit(
        training,
        examples(held_out, _MOST_CHECKED) if held_out else None,
        seed,
        lambda epoch: progress(epoch / design.epochs, f"Training the {pressure} network, epoch {epoch}"),
    )
    fit = Fit(
        held_out=tuple(well.well for well in held_out),
        scaling=scaling,
        label_range=label_range,
        label_mean=float(labels.mean()),
        physics_weights=trainer.network.get_layer("physics").get_weights()[0][:, 0].tolist(),
    )
    member = Member(pressure, fit, to_onnx(trainer.network, design), tuple(losses))
    tried = [each[:: -(-len(each) // _MOST_CHECKED)] for each in training[:2]]
    if (gap := np.abs(member.output(*tried) - trainer.predict(*tried)[:, 0]).max()) > _AGREEMENT:
        raise RuntimeError(f"the exported {pressure} network differs from the trained one by {gap:.1e}")
    return member
