"""A well's casing seats and section mud weights, chosen or judged on its predicted window."""

from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import pandas as pd

from mww_plugin.block.block import Block
from mww_plugin.block.shoe import Shoe
from mww_plugin.block.well import Well
from mww_plugin.common.errors import InputError
from mww_plugin.common.progress import Progress, part_of, quiet
from mww_plugin.common.units import METRIC, parse_depth
from mww_plugin.formats.folder.block_source import BlockSource, as_block_with
from mww_plugin.formats.job_files.casing_file import read_casing
from mww_plugin.planning.programme import make_programme
from mww_plugin.prediction.drilling.hole_so_far import TopsSource
from mww_plugin.prediction.study import SettingsSource
from mww_plugin.workflows.cnn.profile import CnnSource
from mww_plugin.workflows.plan.ground import Ground, ground_of
from mww_plugin.workflows.plan.precedent import as_top_hole_showed
from mww_plugin.workflows.plan.result import Plan
from mww_plugin.workflows.plan.title_block import title_block
from mww_plugin.workflows.window.predict import Mud, predict
from mww_plugin.workflows.window.result import Result

if TYPE_CHECKING:
    from mww_plugin.workflows.lstm.trained import TrainedLstm

Casing: TypeAlias = str | Path | pd.DataFrame | None


def plan(
    block: BlockSource,
    target: str | Well,
    *,
    casing: Casing = None,
    at: float | str | None = None,
    revision: str | None = None,
    date: str | None = None,
    author: str | None = None,
    comments: str | None = None,
    offsets: Sequence[str | Well] | None = None,
    method: str = "gsm",
    settings: SettingsSource = None,
    mud: Mud = None,
    model: "str | Path | TrainedLstm | None" = None,
    cnn: CnnSource = None,
    seismic: bool = True,
    drilled_to: float | str | None = None,
    tops: TopsSource = None,
    progress: Progress = quiet,
) -> Plan:
    """Plan `target` on the window that `predict` gives with these options.

    The casing follows the offsets' as far as the rules allow, unless `casing`, a table or file like casing.csv, gives
    it. So does each section's mud, unless that table or the option `mud` gives it. With `drilled_to`, the casing
    that is set is kept. `at` is the measured depth of the report's polar plots and tornado, in metres or as text such
    as "9500ft"; by default it is where the mud is most at risk of being too light. `revision`, `date`, `author` and
    `comments` are printed on the report as they are typed, and the date is by default today's.
    """
    title = title_block(revision=revision, date=date, author=author, comments=comments)
    block, target = as_block_with(block, target)
    shoes = shoes_in(casing, block, target)
    depth = parse_depth(at, METRIC) if isinstance(at, str) else at
    result = predict(
        block,
        target,
        offsets=offsets,
        method=method,
        settings=settings,
        mud=mud,
        model=model,
        cnn=cnn,
        seismic=seismic,
        drilled_to=drilled_to,
        tops=tops,
        progress=part_of(progress, 0.0, 0.9),
    )
    progress(0.9, "Choosing the casing seats" if shoes is None else "Judging the casing")
    return replace(plan_on(ground_of(result), shoes, at=depth), title=title)


def shoes_in(casing: Casing, block: Block, target: str) -> list[Shoe] | None:
    """The shoes of a casing table or file, if one is given."""
    if casing is None:
        return None
    return read_casing(casing if isinstance(casing, pd.DataFrame) else Path(casing), block[target])


def plan_on(ground: Ground, shoes: list[Shoe] | None, *, at: float | None = None) -> Plan:
    """The quick part, which can be repeated on one prediction."""
    result, well = ground.result, ground.middle
    if at is not None and not well.md[0] - 1 <= at <= well.td + 1:
        raise InputError(f"{at:,.0f} m is outside the hole. Choose a depth from {well.md[0]:,.0f} to {well.td:,.0f} m.")
    programme = make_programme(
        well,
        ground.high,
        shoes=shoes,
        mud=result.profile.judged_mud_sg.to_numpy() if "judged_mud_sg" in result.profile else None,
        cased=ground.cased,
        bit=ground.bit,
    )
    prediction = {field.name: getattr(result, field.name) for field in fields(Result)}
    prediction["profile"] = as_top_hole_showed(result.profile, result.earth.rock.rows, well.precedent)
    enlarged = ground.enlargement(programme.verdicts, programme.equivalent_mud)
    prediction["profile"] = prediction["profile"].assign(enlargement_chance=enlarged)
    return Plan(**prediction, edits={}, ground=ground, programme=programme, at=at)
