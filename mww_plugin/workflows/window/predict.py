"""The window of a well from its offsets, reading nothing that was measured in it below the bit."""

import os
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias

import numpy as np
import pandas as pd

from mww_plugin.block.checks.target import require_sound_logs, require_sound_target
from mww_plugin.block.rows import DepthGrid
from mww_plugin.block.well import Well
from mww_plugin.common.errors import InputError
from mww_plugin.common.methods import LSTM_METHODS, check_method
from mww_plugin.common.progress import Progress, part_of, quiet
from mww_plugin.common.units import METRIC, UnitSystem, parse_quantity
from mww_plugin.formats.folder.block_source import BlockSource, as_block_with
from mww_plugin.formats.tables.layouts import MUD_RANGE
from mww_plugin.formats.tables.record_tables import read_mud_programme
from mww_plugin.prediction.drilling.hole_so_far import (
    Amended,
    TopsSource,
    bit_depth,
    measured_above,
    with_actual_tops,
    without_deeper_checkshots,
)
from mww_plugin.prediction.drilling.update import with_hole
from mww_plugin.prediction.earth_model import MudProgramme, pre_drill_model
from mww_plugin.prediction.local_columns import with_pre_drill_columns, with_seismic_columns
from mww_plugin.prediction.offsets import calibrated_on, check_requested, choose_offsets
from mww_plugin.prediction.profile import build_profile
from mww_plugin.prediction.reservoirs import with_reservoirs
from mww_plugin.prediction.seismic.correction import with_seismic
from mww_plugin.prediction.study import SettingsSource, Study
from mww_plugin.prediction.user_curves import with_machine_columns, with_user_curves
from mww_plugin.workflows.cnn.profile import CnnSource, blind_cnn, with_cnn
from mww_plugin.workflows.window.result import Result

if TYPE_CHECKING:
    from mww_plugin.workflows.lstm.trained import TrainedLstm

Mud: TypeAlias = float | str | Path | pd.DataFrame | None


def predict(
    block: BlockSource,
    target: str | Well,
    *,
    offsets: Sequence[str | Well] | None = None,
    method: str = "gsm",
    settings: SettingsSource = None,
    mud: Mud = None,
    model: "str | Path | TrainedLstm | None" = None,
    cnn: CnnSource | Literal[False] = None,
    seismic: bool = True,
    drilled_to: float | str | None = None,
    tops: TopsSource = None,
    progress: Progress = quiet,
) -> Result:
    """Predict the mud weight window along `target`.

    Without `offsets`, the drilled wells around it are blended. `method` is `gsm`, or one of the
    baselines `gsm_paper` and `depth`. `settings` are laid over the block's. `mud` is the weight to judge: a number
    in sg, text such as "10.5ppg", or a table or file like mud.csv, whose weights each hold from their depth down.

    The methods `lstm` and `lstm_paper` use `model`, a folder or what `train_lstm` returned, or else train one.
    `cnn` is a folder or what `train_cnn` returned, to fill the `cnn_*` columns in place of the shipped model.
    False leaves them empty, which is quicker.

    `seismic` lets the block's velocities correct it. `drilled_to` is the bit's measured depth, in metres or as text
    such as "9500ft": the target's own logs and records above it are then used. `tops`, a table or file like
    tops.csv, has tops as they came in, and the deeper ones move with them.
    """
    block, target = as_block_with(block, target)
    check_method(method)
    names = offset_names(offsets)
    planned = block[target]
    require_sound_target(block, planned)
    network = blind_cnn(cnn, block, planned)
    bit = None if drilled_to is None else bit_depth(drilled_to, planned)
    if method in LSTM_METHODS or model is not None:
        from mww_plugin.workflows.lstm.prediction import predict_with_lstm

        if bit is not None:
            raise InputError(
                "The LSTM learned to correct a prediction before drilling. With a bit, use the method gsm."
            )
        physics = partial(
            predict, block, target, offsets=offsets, settings=settings, mud=mud, cnn=False, seismic=seismic, tops=tops
        )
        return with_cnn(predict_with_lstm(physics, planned, method, model, progress), network)
    study = Study(block, settings)
    if method != "depth" and not planned.column.units:
        raise InputError(
            f"tops.csv has no named tops for well {planned.name}. Add its prognosis, or use the method depth."
        )
    programme = mud_along(study.rows(planned), mud)
    judged = None if programme is None else programme.weight
    predict_well = partial(predict_before_drilling, study, offsets=names, method=method, seismic=seismic)
    well = planned if bit is None else without_deeper_checkshots(planned, bit)
    current = Amended(well) if tops is None else with_actual_tops(well, tops, bit)
    result = predict_well(current.well, progress=progress)
    result = replace(result, earth=result.earth.drilled_with(programme))
    if bit is None:
        result = replace(result, earth=with_user_curves(result.earth, result.fitted))
        profile = build_profile(result.earth, result.fitted, judged)
    else:
        hole = measured_above(block, current.well, bit)
        require_sound_logs(hole.well)
        pre_drill = result if current.well is well else predict_well(well, progress=quiet)
        notes = (*current.notes, *hole.notes)
        earth, fitted, drilling = with_hole(
            result.earth, result.fitted, DepthGrid(hole.well, study.settings), bit, notes
        )
        offsets_used = result.chosen.transfer.wells if result.chosen and method == "gsm" else ()
        earth = with_reservoirs(earth, [*offsets_used, drilling.own], block.faults)
        if len(well.interpretations):
            bare = DepthGrid(replace(hole.well, interpretations=well.interpretations[:0]), study.settings)
            machine, _, unruled = with_hole(result.earth, result.fitted, bare, bit, notes)
            earth = with_user_curves(
                earth, fitted, with_reservoirs(machine, [*offsets_used, unruled.own], block.faults)
            )
        before = build_profile(with_user_curves(pre_drill.earth, pre_drill.fitted), pre_drill.fitted)
        profile = with_pre_drill_columns(build_profile(earth, fitted, judged), before, bit)
        result = replace(result, earth=earth, fitted=fitted, drilling=drilling)
    profile = with_machine_columns(profile, result.earth, result.fitted)
    return with_cnn(replace(result, profile=with_seismic_columns(profile, result.seismic, bit)), network)


def offset_names(offsets: Sequence[str | Well] | None) -> list[str]:
    """The wells that the user chose, if any. An empty choice, as from a filter that matched none, never means all."""
    if offsets is not None and not len(offsets):
        raise InputError("The list of offsets is empty. Name some wells, or leave it out to use those around.")
    named = [offsets] if isinstance(offsets, str) else () if offsets is None else offsets
    return [each if isinstance(each, str) else each.name for each in named]


def predict_before_drilling(
    study: Study,
    well: Well,
    *,
    offsets: Sequence[str] = (),
    method: str,
    seismic: bool,
    hidden: Collection[Well] = (),
    nearest: int = 1,
    progress: Progress,
) -> Result:
    """From the offsets and the seismic, with no profile yet. `well` is the target, perhaps with other tops.

    A validation gives the wells that are `hidden` besides it, and how many of the `nearest` a baseline takes in turn.
    """
    rows, listed = study.rows(well), study.block[well.name]
    requested = check_requested(study, rows, offsets, method)
    usable, problems = study.around(
        rows, without=[listed, *hidden], including=requested, progress=part_of(progress, 0.0, 0.6)
    )
    progress(0.6, "Calibrating on the drilled wells")
    fitted = calibrated_on(study, f"Well {rows.well.name}", usable, problems)
    progress(0.85, "Matching the offsets and solving the wall")
    chosen = choose_offsets(study, rows, fitted, method, requested, nearest=nearest)
    earth = pre_drill_model(chosen.transfer, fitted, method)
    # The baselines stand for what is done by hand and in the paper, so they take no seismic.
    earth, seen = with_seismic(earth, fitted, study) if seismic and method == "gsm" else (earth, None)
    earth = with_reservoirs(earth, chosen.transfer.wells if method == "gsm" else (), study.block.faults)
    return Result(study, method, pd.DataFrame(), earth, fitted, chosen, tuple(problems), seismic=seen)


def parse_mud(text: str, units: UnitSystem = METRIC) -> float | Path:
    """A weight in sg, or else the file that the text names."""
    if os.path.isfile(text):
        return Path(text)
    weight = parse_quantity(text, "density", units)
    if weight is None:
        raise InputError(
            f"The mud {text[:80]!r} is neither a weight, such as 1.25sg or 10.5ppg, nor a file like mud.csv."
        )
    return weight


def mud_along(rows: DepthGrid, mud: Mud) -> MudProgramme | None:
    """What the option `mud` says at each row. Each cell of a table holds from its depth down to the next one."""
    if mud is None:
        return None
    mud = parse_mud(mud) if isinstance(mud, str) else mud
    if isinstance(mud, Path | pd.DataFrame):
        table = read_mud_programme(mud, rows.well)
        if not (table.md_m <= rows.md[-1]).any():
            raise InputError(
                f"The mud table starts at {table.md_m.min():,.0f} m, below the TD of {rows.well.name} at"
                f" {rows.well.path.td:,.0f} m. Each weight holds from its depth down, so give the top of each section."
            )
        stated = (table.mud_weight_sg, table.mud_type.map({"oil": 1.0, "water": 0.0}), table.hole_in)
        above = np.searchsorted(table.md_m, rows.md + 1e-6)
        return MudProgramme(*(np.append(np.nan, column.ffill())[above] for column in stated))
    if not MUD_RANGE[0] <= mud <= MUD_RANGE[1]:
        raise InputError(
            f"A mud of {mud:.4g} sg is outside {MUD_RANGE[0]} to {MUD_RANGE[1]}. Give its unit, as in 10.5ppg."
        )
    return MudProgramme(*np.full((3, len(rows)), [[float(mud)], [np.nan], [np.nan]]))
