"""A drilled well as the others predict it, and the curves that such a prediction is held against."""

from collections.abc import Sequence

import pandas as pd

from mww_plugin.block.rows import DepthGrid
from mww_plugin.calibration.calibration import Calibration
from mww_plugin.calibration.evidence import Evidence
from mww_plugin.prediction.earth_model import EarthModel, post_drill_model, pre_drill_model
from mww_plugin.prediction.offsets import calibrated_on, choose_offsets, transfer_from
from mww_plugin.prediction.profile import build_profile
from mww_plugin.prediction.reservoirs import with_reservoirs
from mww_plugin.prediction.study import Study

NEAREST_IN_TURN = 16


def blind_model(
    study: Study, rows: DepthGrid, others: Sequence[Evidence], method: str, *, whole: bool = True
) -> tuple[EarthModel, Calibration]:
    """From `others` alone, on which the calibration is redone."""
    fitted = calibrated_on(study, f"Well {rows.well.name}", others, ())
    if method == "gsm":
        transfer = transfer_from(study, rows, fitted, fitted.wells)
    else:
        # Where the nearest well has nothing, an engineer would turn to the next. That also keeps the samples equal.
        transfer = choose_offsets(study, rows, fitted, method, nearest=NEAREST_IN_TURN).transfer
    earth = pre_drill_model(transfer, fitted, method, whole=whole)
    return with_reservoirs(earth, transfer.wells if method == "gsm" else (), study.block.faults), fitted


def logged_analysis(well: Evidence, whole: Calibration) -> pd.DataFrame:
    """The post-drill profile, empty where the well has no sonic log."""
    analysis = build_profile(post_drill_model(whole[well.name], whole), whole)
    return analysis.where((analysis.sonic_basis == "logs") & (analysis.pore_basis != "assumed")).assign(
        md_m=analysis.md_m
    )
