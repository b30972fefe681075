"""The window of a drilled well, from its own logs and tests."""

from typing import Literal

from mww_plugin.block.checks.target import require_sound_logs, require_sound_target
from mww_plugin.block.well import Well
from mww_plugin.common.errors import InputError
from mww_plugin.common.progress import Progress, part_of, quiet
from mww_plugin.formats.folder.block_source import BlockSource, as_block_with
from mww_plugin.prediction.profile import build_profile
from mww_plugin.prediction.study import SettingsSource, Study
from mww_plugin.prediction.user_curves import analysed_model, with_machine_columns
from mww_plugin.workflows.cnn.profile import CnnSource, second_opinion, with_cnn
from mww_plugin.workflows.window.predict import Mud, mud_along
from mww_plugin.workflows.window.result import Result


def analyse(
    block: BlockSource,
    well: str | Well,
    *,
    settings: SettingsSource = None,
    mud: Mud = None,
    cnn: CnnSource | Literal[False] = None,
    progress: Progress = quiet,
) -> Result:
    """Analyse a drilled well with the calibration of its surroundings. The options are those of `predict`."""
    block, well = as_block_with(block, well)
    study, drilled, network = Study(block, settings), block[well], second_opinion(cnn)
    require_sound_target(block, drilled)
    require_sound_logs(drilled)
    programme = mud_along(study.rows(drilled), mud)
    if not study.evidence(drilled).rock.shows_compaction:
        raise InputError(
            f"Well {drilled.name} has no sonic or resistivity log in logs/. Add one, or run `mww predict` on it."
        )
    usable, problems = study.around(study.rows(drilled), including=[drilled], progress=part_of(progress, 0.0, 0.6))
    progress(0.6, "Calibrating on the drilled wells")
    fitted = study.calibration(usable)
    progress(0.85, "Solving the wall")
    earth = analysed_model(fitted[drilled.name], fitted, block.faults).drilled_with(programme)
    profile = build_profile(earth, fitted, None if programme is None else programme.weight)
    profile = with_machine_columns(profile, earth, fitted)
    return with_cnn(Result(study, "post_drill", profile, earth, fitted, None, tuple(problems)), network)
