"""Blind scores that are quick enough for a report: each offset from the others, against what was measured in it."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from mww_plugin.block.rows import DepthGrid
from mww_plugin.calibration.calibration import Calibration
from mww_plugin.calibration.evidence import MEASURED
from mww_plugin.calibration.log_errors import Matcher
from mww_plugin.calibration.pore.blind_fit import nearest, neighbours
from mww_plugin.calibration.pore.post_drill import PostDrill
from mww_plugin.calibration.pore.transfer import PressureTransfer
from mww_plugin.matching.blend import Blend, mix
from mww_plugin.matching.logs import blend_log
from mww_plugin.physics.arrays import Array, first_known

BASIS = (
    "Each of the drilled wells nearest to the target was hidden in turn, with its sidetracks, and predicted from the"
    " others by the physics alone. The depth copy takes the nearest well that has a value, at the same depth. A"
    " positive bias is a prediction that was too high. To keep the report quick, the block's coefficients and the"
    " hidden well's overburden were not made again without it, which can flatter the scores. Validation remakes both."
)
_COLUMNS = ["quantity", "unit", "wells", "samples", "mean_error", "bias", "p90_error", "depth_copy_error"]
_MOST_WELLS, _MOST_OFFSETS = 12, 24
_MUD_STEP = 100  # metres; one value for each, so that densely reported sections do not lead

Sample = tuple[str, str, Array, Array, Array]  # quantity, unit, measured, predicted, and copied by depth


def blind_scores(fitted: Calibration, target: DepthGrid, match: Matcher) -> pd.DataFrame:
    """Metric, with a row for each quantity that was measured somewhere."""
    found = defaultdict(list)
    for well in nearest(target.place, fitted.wells, _MOST_WELLS):
        for quantity, unit, measured, predicted, copied in _samples(well, fitted, match):
            if (scored := np.isfinite(measured + predicted)).any():
                found[quantity, unit].append(np.array([predicted - measured, copied - measured])[:, scored])
    records = []
    for key, wells in found.items():
        ours, copied = np.hstack(wells)
        baseline = np.nanmean(np.abs(copied)) if np.isfinite(copied).mean() > 0.95 else np.nan
        size = np.abs(ours)
        records.append((*key, len(wells), len(ours), size.mean(), ours.mean(), np.quantile(size, 0.9), baseline))
    return pd.DataFrame(records, columns=_COLUMNS)


def _samples(well: PostDrill, fitted: Calibration, match: Matcher) -> Iterator[Sample]:
    rows, others = well.rows, neighbours(well, fitted.wells, _MOST_OFFSETS)
    if not others:
        return
    blend = Blend([match(rows, other.rows) for other in others])
    transfer = PressureTransfer(blend, others, fitted.transfer)

    def copied(curves: list[Array]) -> Array:
        return first_known(*blend.by_depth(curves))

    if well.rock.shows_compaction:
        sonic = mix(*blend_log(blend, [other.rock for other in others], "sonic"), fitted.errors.depth_share)
        yield "Sonic log", "µs/ft", well.rock["sonic"], sonic, copied([other.rock["sonic"] for other in others])

    mud = well.evidence.mud_records
    mud = mud[mud.md_m >= rows.top_hole_md].groupby(mud.md_m // _MUD_STEP).median()
    index, by_depth = rows.index(mud.md_m), copied([other.evidence.mud for other in others])
    yield "Mud that was run", "sg", mud.mud_weight_sg.to_numpy(), transfer.mud[index], by_depth[index]

    if tests := well.evidence.tests_of(*MEASURED):
        index, pore = np.array([test.index for test in tests]), rows.sg(transfer.pressure(well.rock))
        by_depth = copied([other.rows.sg(other.pressure) for other in others])
        yield "Measured pore pressure", "sg", np.array([test.sg for test in tests]), pore[index], by_depth[index]

    shoes = fitted.stress.tests
    shoes = shoes[(shoes.well == well.evidence.name) & (shoes.kind == "LOT")]
    yield "Leak-off test", "sg", shoes.sg.to_numpy(float), shoes.blind.to_numpy(float), np.full(len(shoes), np.nan)
