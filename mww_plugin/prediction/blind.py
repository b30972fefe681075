"""A drilled well as the others predict it, and the curves that such a prediction is held against."""

from collections.abc import Sequence

import pandas as pd

from mww_plugin.block.rows import DepthGrid
from mww_plugin.calibration.calibration import Calibration
from mww_plugin.calibration.evidence import Evidence
from mww_plugin.matching.blend import Blend
from mww_plugin.prediction.earth_model import EarthModel, post_drill_model, pre_drill_model
from mww_plugin.prediction.offsets import MOST_AUTOMATIC_OFFSETS, choose_offsets
from mww_plugin.prediction.profile import build_profile
from mww_plugin.prediction.study import Study


def blind_outlook(
    study: Study, rows: DepthGrid, others: Sequence[Evidence], method: str, *, shale_logs: bool = True
) -> tuple[EarthModel, Calibration]:
    """From `others` alone, on which the calibration is redone."""
    chosen = choose_offsets(study, rows, others, (), method, ())
    fitted, blend = study.calibration(others), chosen.blend
    if method != "gsm":
        # Where the nearest well has nothing, an engineer would turn to the next. That also keeps the samples equal.
        further = sorted(chosen.others, key=lambda each: each.distance)[: MOST_AUTOMATIC_OFFSETS - 1]
        blend = Blend([*blend.matches, *(study.match(rows, fitted[each.name].rows) for each in further)], in_turn=True)
    offsets = [fitted[match.offset.well.name] for match in blend.matches]
    return pre_drill_model(blend, offsets, fitted, study.match, method, shale_logs=shale_logs), fitted


def logged_analysis(well: Evidence, whole: Calibration) -> pd.DataFrame:
    """The post-drill profile, empty where the well has no sonic log."""
    analysis = build_profile(post_drill_model(whole[well.name], whole), whole)
    return analysis.where((analysis.sonic_basis == "logs") & (analysis.pore_basis != "assumed")).assign(
        md_m=analysis.md_m
    )
