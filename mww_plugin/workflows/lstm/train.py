"""Training a network, to keep and to predict with."""

from collections.abc import Sequence

from mww_plugin.common.errors import InputError
from mww_plugin.common.progress import Progress, part_of, quiet
from mww_plugin.formats.folder.block_source import BlockSource, as_block
from mww_plugin.learning.lstm.design import DESIGNS
from mww_plugin.prediction.study import SettingsSource, Study
from mww_plugin.workflows.lstm.trained import TrainedLstm
from mww_plugin.workflows.lstm.training import train_on

_SEEDS = 2**31


def train_lstm(
    block: BlockSource,
    *,
    preset: str = "default",
    search: int = 0,
    seed: int = 0,
    without: Sequence[str] | None = None,
    settings: SettingsSource = None,
    progress: Progress = quiet,
) -> TrainedLstm:
    """Train the physics-driven LSTM on the block's drilled wells.

    The `default` preset learns from their mud and tests to correct the physics, and `paper` is the network as
    published. `search` is the number of random settings to try for each network. The wells named in `without` are left
    out, with every bore that shares their hole, so that the model may predict them.
    """
    block = as_block(block)
    known = next((each for each in DESIGNS if each == preset), None)
    if known is None:
        raise InputError(f"There is no preset {preset!r}. Choose {' or '.join(DESIGNS)}.")
    if search < 0 or not 0 <= seed < _SEEDS:
        raise InputError(f"The number of draws cannot be negative, and the seed must be from 0 to {_SEEDS - 1}.")
    study = Study(block, settings)
    hidden = {block[name].parent_key for name in ([without] if isinstance(without, str) else without or ())}
    left_out = [well for well in block.wells if well.parent_key in hidden]
    wells, problems = study.usable(left_out, part_of(progress, 0, 0.05), logs=known == "paper")
    model = train_on(study, wells, known, seed=seed, draws=search, progress=part_of(progress, 0.05, 1))
    provenance = {"inputs": study.input_hashes([each.rows.well for each in wells]), "settings": study.settings.as_set()}
    return TrainedLstm(model, provenance, tuple(problems))
