"""The model for a prediction: the user's own, else the one that ships, else one trained on the block and cached."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from mww_plugin.block.names import well_key
from mww_plugin.block.well import Well
from mww_plugin.calibration.pore.blind_fit import nearest, neighbours
from mww_plugin.common.cache import cache_folder, product_digest
from mww_plugin.common.errors import InputError
from mww_plugin.common.memory_cache import Slot
from mww_plugin.common.progress import Progress
from mww_plugin.common.resources import resource
from mww_plugin.formats.results.folder import result_folder
from mww_plugin.learning.lstm.design import METHOD_PRESETS, Preset
from mww_plugin.learning.lstm.held_out import HeldOut, local_share
from mww_plugin.learning.lstm.model import LstmModel
from mww_plugin.learning.lstm.model_files import read_model, write_model
from mww_plugin.prediction.study import Study
from mww_plugin.workflows.lstm.trained import TrainedLstm
from mww_plugin.workflows.lstm.training import labelled_steps, train_on
from mww_plugin.workflows.window.window import Window

_MOST_TRIED, _MOST_NEIGHBOURS = 14, 48
_FINGERPRINT: Slot[str] = Slot("LSTM fingerprint")
KEPT_MODELS = 20


def given_model(source: str | Path | TrainedLstm, target: Well, method: str) -> LstmModel:
    """The method lstm takes a model of either preset."""
    if method not in METHOD_PRESETS:
        raise InputError(f"The method {method} uses no model. Choose the method lstm, or leave the model out.")
    model, name = (source.model, "The model") if isinstance(source, TrainedLstm) else (read_model(Path(source)), source)
    if method not in ("lstm", model.card.method):
        raise InputError(f"{name} was not trained with the paper's preset. Choose the method lstm.")
    if seen := _seen(model, target):
        raise InputError(
            f"{name} was trained on {seen}, so its prediction would not be blind."
            f" Train a model without {target.name}, or leave the model out."
        )
    return model


@cache
def shipped_model() -> LstmModel:
    """The one that scripts/train_shipped_lstm.py made."""
    return read_model(resource("lstm"))


def blind_network(physics: Window, method: str, train: Callable[[], LstmModel]) -> tuple[LstmModel | None, str]:
    """The shipped model unless it has seen the target, else what `train` gives, else none; and a note of why."""
    if method == "lstm_paper":
        return train(), ""
    if not (seen := _seen(shipped_model(), physics.well)):
        return _tried_on_offsets(shipped_model(), physics), ""
    cause = f"The LSTM that ships was trained on {seen}, so"
    try:
        return train(), f"{cause} another was trained on this block's other wells."
    except InputError as error:
        return None, f"{cause} this is the method gsm, with no LSTM. {error}"


def _seen(model: LstmModel, target: Well) -> str:
    """The training well that is the target or shares its hole, in words; empty if there is none."""
    own, wells = {well_key(target.name), target.parent_key}, model.card.wells
    found = [well for well, parent_key in wells.items() if own & {well_key(well), parent_key}]
    same = [f"{well}, the target" for well in found if well_key(well) == well_key(target.name)]
    return [*same, *(f"{well}, which shares hole with {target.name}" for well in found), ""][0]


def _tried_on_offsets(model: LstmModel, physics: Window) -> LstmModel:
    """With the shares that the nearest wells support, each predicted from its own neighbours. It has seen none."""
    fitted, unseen = physics.fitted, [each for each in physics.fitted.wells if not _seen(model, each.rows.well)]
    wells = [
        labelled_steps(physics.study, well, offsets, fitted.stress.tests, fitted.overbalance.sg)
        for well in nearest(physics.earth.rock.rows.place, unseen, _MOST_TRIED)
        if (offsets := neighbours(well, fitted.wells, _MOST_NEIGHBOURS))
    ]
    cards = {}
    for name, card in model.card.pressures.items():
        trials = [HeldOut(well, model.members[name]) for well in wells if len(well.labelled(name))]
        cards[name] = card.model_copy(update={"share": local_share(trials, card.share)})
    return replace(model, card=model.card.model_copy(update={"pressures": cards}))


def cached_model(physics: Window, preset: Preset, progress: Progress) -> LstmModel:
    """Ours trains on all the block's other wells, so that its planned wells share one. The paper's takes the near."""
    study, paper = physics.study, preset == "paper"
    wells = [each.rows.well for each in physics.fitted.wells] if paper else study.block.wells
    wells = [well for well in wells if well.drilled and well.parent_key != physics.well.parent_key]
    key = (preset, study.settings.as_set(), wells)
    entry = (
        cache_folder() / "models" / study.block.cache.get(_FINGERPRINT, key, lambda: _fingerprint(study, wells, preset))
    )
    try:
        model = read_model(entry)
    except (InputError, OSError):
        evidence = [*map(study.evidence if paper else study.records, wells)]
        model = train_on(study, evidence, preset, explain=paper, progress=progress)
        shutil.rmtree(entry, ignore_errors=True)  # a damaged entry would be kept as the user's own work
        # A cache that cannot be written costs time, and must not cost the prediction.
        with suppress(InputError, OSError), result_folder(entry, {"command": "train lstm"}) as staging:
            write_model(model, staging)
    _mark_used(entry)
    return model


def _fingerprint(study: Study, wells: Sequence[Well], preset: Preset) -> str:
    """Of what was read and not of the files, so that it holds for a block made in Python, and for a moved target."""
    faults = [(fault.geometry.wkb_hex, fault.sealing) for fault in study.block.faults]
    digest = hashlib.sha256(repr((product_digest(), preset, study.settings.as_set(), faults)).encode())
    for well in sorted(wells, key=lambda each: each.name):
        logs = study.evidence(well).rock.logs if preset == "paper" else {}
        for part in (*_content(well), *logs, *logs.values()):
            digest.update(part.tobytes() if isinstance(part, np.ndarray) else repr(part).encode())
    return digest.hexdigest()[:32]


def _content(well: Well) -> Iterator[object]:
    yield well.name, well.parent_key, well.datum, well.picks, well.year, well.depth_uncertainty_m
    yield from (well.path.md, well.path.tvd, well.path.x, well.path.y)
    for table in (well.tests, well.mud, well.casing, well.cores, well.events):
        yield table.to_numpy()[:, table.columns != "row"].tolist()


def _mark_used(entry: Path) -> None:
    """Drops the entries that have gone unused for longest."""
    with suppress(OSError):  # another run may be tidying too
        os.utime(entry)
        entries = sorted(entry.parent.iterdir(), key=lambda each: each.stat().st_mtime_ns, reverse=True)
        for stale in entries[KEPT_MODELS:]:
            shutil.rmtree(stale, ignore_errors=True)
