"""The profile's columns that show what the target's own seismic and hole changed."""

import numpy as np
import pandas as pd

from mww_plugin.prediction.seismic.correction import Seismic

_PRE_DRILL = ("pore", "pore_high", "lower", "upper")


def with_seismic_columns(profile: pd.DataFrame, seismic: Seismic | None, bit: float | None) -> pd.DataFrame:
    if seismic is None:
        return profile
    applies = profile.pore_sg.notna() & (profile.md_m > (bit or 0.0))
    return profile.assign(
        seismic_us_ft=seismic.slowness,
        seismic_expected_us_ft=seismic.expected,
        seismic_rise_sg=np.where(applies, seismic.rise, np.nan),
    )


def with_pre_drill_columns(profile: pd.DataFrame, pre_drill: pd.DataFrame, bit: float) -> pd.DataFrame:
    return profile.assign(
        drilled=(profile.md_m <= bit).astype(int),
        **{f"{name}_pre_drill_sg": pre_drill[f"{name}_sg"] for name in _PRE_DRILL},
    )
