"""The offsets' shale as samples, each with the range in which its pore pressure is known to lie."""

from collections.abc import Collection, Sequence
from weakref import WeakKeyDictionary

import numpy as np

from mww_plugin.calibration import constants
from mww_plugin.calibration.evidence import LOWER_LIMITS, MEASURED, Evidence, Test
from mww_plugin.calibration.pore.log_methods import shale_state
from mww_plugin.physics.arrays import Array, bin_means, distance_to, first_known

_SAMPLE_LENGTH = 25
# For as long as each well's evidence is, since an edit to one well leaves the others' samples as they were.
_kept: WeakKeyDictionary[Evidence, dict[tuple[float, ...], dict[str, Array]]] = WeakKeyDictionary()


def shale_samples(wells: Sequence[Evidence], skipped: Collection[Test] = ()) -> dict[str, Array]:
    """Means over 25 m of one unit, with the columns of `shale_state`.

    `low` and `high` bound the pressure. They are equal where it was `measured` nearby, or is `normal`.
    """
    # With no measured pressure to say otherwise, the mud is taken to have been overbalanced as usual.
    tested = any(well.tests_of(*MEASURED) for well in wells)
    overbalance = constants.LEAST_OVERBALANCE if tested else constants.USUAL_OVERBALANCE
    logged = [well for well in wells if well.rock.shows_compaction] or wells[:1]
    tables = []
    for well in logged:
        key, kept = (overbalance, *(test in skipped for test in well.tests)), _kept.setdefault(well, {})
        if key not in kept:
            kept[key] = _samples(well, skipped, overbalance)
        tables.append(kept[key])
    return {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}


def _samples(well: Evidence, skipped: Collection[Test], overbalance: float) -> dict[str, Array]:
    rows, state = well.rows, shale_state(well.rock)
    measured = _nearby_overpressure(well, [test for test in well.tests_of(*MEASURED) if test not in skipped])
    at_least = _nearby_overpressure(well, well.tests_of(*LOWER_LIMITS))
    columns = state | {
        "density": well.rock.in_shale("density"),
        "per_sg": rows.mpa(1.0),
        "mud": rows.mpa(well.mud_limit),
        "measured": rows.hydrostatic + measured,
        "at_least": rows.hydrostatic + at_least,
    }
    shale = np.isfinite(state["sonic"]) | np.isfinite(state["resistivity"])
    stretch = np.floor(rows.tvd / _SAMPLE_LENGTH).astype(int) * 1000 + rows.unit
    _, first, sample, count = np.unique(stretch[shale], return_index=True, return_inverse=True, return_counts=True)
    means = {name: bin_means(sample, values[shale], len(count)) for name, values in columns.items()}
    row, hydrostatic, per_sg = np.flatnonzero(shale)[first], means["hydrostatic"], means["per_sg"]

    known = np.isfinite(means["measured"])
    mud = (means["mud"] - hydrostatic) / per_sg
    room = np.minimum(mud - overbalance, constants.MUD_RESPONSE * (mud - constants.LIGHT_MUD)).clip(0)
    # With no mud on record, shallow shale is taken as normal, as it nearly always is.
    room[np.isnan(mud) & (means["burial"] < constants.NORMAL_BURIAL)] = 0.0
    ceiling = means["overburden"] - 0.02 * (means["overburden"] - hydrostatic)
    low = first_known(means["measured"], np.fmax(hydrostatic, means["at_least"]))
    high = first_known(means["measured"], hydrostatic + room * per_sg)
    table = means | {
        "measured": known,
        "row": row,
        "well": np.full(len(row), well.name, object),
        "parent_key": np.full(len(row), rows.well.parent_key, object),
        "unit": rows.unit_key[row],
        "formation": rows.formation[row],
        "normal": ~known & ~(means["at_least"] > hydrostatic) & (room == 0),
        "low": np.minimum(low, ceiling),
        "high": np.fmin(np.maximum(high, low), ceiling),
        # Neighbouring samples share their errors, so 100 m of shale, or the shale beside a set of tests, counts once.
        "weight": np.minimum(count / 10, 1.0) * constants.SAMPLE_WEIGHT * (1 + known),
    }
    kept = (count >= 3) & (means["burial"] > constants.SHALLOWEST_SHALE)
    return {name: values[kept] for name, values in table.items()}


def _nearby_overpressure(well: Evidence, tests: Sequence[Test]) -> Array:
    rows = well.rows
    if not tests:
        return np.full(len(rows), np.nan)
    index = [test.index for test in tests]
    tested = np.bincount(index, minlength=len(rows)) > 0
    excess = np.interp(rows.md, rows.md[index], np.array([test.pressure for test in tests]) - rows.hydrostatic[index])
    same_unit = np.isin(rows.unit, rows.unit[index])
    return np.where(same_unit & (distance_to(rows.md, tested) <= constants.SAND_TO_SHALE), excess, np.nan)
