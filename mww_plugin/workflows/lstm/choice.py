"""The model for a prediction: the saved one that the user names, else one trained on the offsets and cached."""

import hashlib
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from mww_plugin.block.names import well_key
from mww_plugin.block.well import Well
from mww_plugin.calibration.evidence import Evidence
from mww_plugin.common.cache import product_digest
from mww_plugin.common.errors import InputError
from mww_plugin.common.progress import Progress
from mww_plugin.formats.results.folder import result_folder
from mww_plugin.learning.cache import mark_used, model_folder
from mww_plugin.learning.lstm.design import DESIGNS, METHOD_PRESETS, Preset
from mww_plugin.learning.lstm.model import LstmModel
from mww_plugin.learning.lstm.model_files import read_model, write_model
from mww_plugin.prediction.study import Study
from mww_plugin.workflows.lstm.trained import TrainedLstm
from mww_plugin.workflows.lstm.training import train_on


def given_model(source: str | Path | TrainedLstm, target: Well, method: str) -> LstmModel:
    """The method lstm takes a model of either preset."""
    if method not in METHOD_PRESETS:
        raise InputError(f"The method {method} uses no model. Choose the method lstm, or leave the model out.")
    model, name = (source.model, "The model") if isinstance(source, TrainedLstm) else (read_model(Path(source)), source)
    if method not in ("lstm", model.card.method):
        raise InputError(f"{name} was not trained with the paper's preset. Choose the method lstm.")
    own = {well_key(target.name), target.parent_key}
    for well, parent_key in sorted(
        model.card.wells.items(), key=lambda each: well_key(each[0]) != well_key(target.name)
    ):
        if own & {well_key(well), parent_key}:
            how = "the target" if well_key(well) == well_key(target.name) else f"which shares hole with {target.name}"
            raise InputError(
                f"{name} was trained on {well}, {how}, so its prediction would not be blind."
                f" Train a model without {target.name}, or leave the model out to have one trained on the offsets."
            )
    return model


def model_from_offsets(
    study: Study, target: Well, usable: Sequence[Evidence], preset: Preset, progress: Progress
) -> LstmModel:
    wells = [each for each in usable if each.rows.well.parent_key != target.parent_key]
    entry = model_folder() / _fingerprint(study, wells, preset)
    try:
        model = read_model(entry)
    except (InputError, OSError):
        model = train_on(study, wells, preset, progress=progress)
        shutil.rmtree(entry, ignore_errors=True)  # a damaged entry would be kept as the user's own work
        # A cache that cannot be written costs time, and must not cost the prediction.
        with suppress(InputError, OSError), result_folder(entry, {"command": "train lstm"}) as staging:
            write_model(model, staging)
    mark_used(entry)
    return model


def _fingerprint(study: Study, wells: Sequence[Evidence], preset: Preset) -> str:
    """Of what was read and not of the files, so that it holds for a block made in Python, and for a moved target."""
    faults = [(fault.geometry.wkb_hex, fault.sealing) for fault in study.block.faults]
    digest = hashlib.sha256(repr((product_digest(), preset, DESIGNS[preset], study.settings.as_set(), faults)).encode())
    for well in sorted(wells, key=lambda each: each.name):
        for part in _content(well):
            digest.update(part.tobytes() if isinstance(part, np.ndarray) else repr(part).encode())
    return digest.hexdigest()[:32]


def _content(evidence: Evidence) -> Iterator[object]:
    rows, well = evidence.rows, evidence.rows.well
    yield well.name, well.parent_key, well.datum, well.picks, list(evidence.rock.logs)
    yield from (rows.md, rows.tvd, rows.x, rows.y, rows.inclination, rows.azimuth, *evidence.rock.logs.values())
    yield from (table.drop(columns="row").to_csv() for table in (well.tests, well.mud, well.casing, well.cores))
