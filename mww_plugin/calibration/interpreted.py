"""The user's curves for one well, checked against what its rock can hold."""

import numpy as np

from mww_plugin.block.findings import Finding, FindingError
from mww_plugin.block.interpretations import FILE, UserCurves, curves_on, measured_depths
from mww_plugin.block.rock import Rock
from mww_plugin.block.rows import DepthGrid
from mww_plugin.calibration import constants
from mww_plugin.physics.arrays import Array

_ROUNDING = 0.002  # sg
_ORDERS = (
    *(("pore_low", "pore"), ("pore", "pore_high"), ("pore_low", "pore_high")),
    *((pore, stress) for pore in ("pore", "pore_low") for stress in ("shmin", "fracture")),
    ("shmin", "fracture"),
)


def checked_curves(rock: Rock) -> UserCurves | None:
    """The well's own curves, or None if it has none. One that cannot be true raises an error that names its row.

    Just below the seabed the air gap makes the weight of brine a severe overpressure. A normal gradient that was typed
    from the top down does not apply until it is nearer to hydrostatic than to the overburden.
    """
    rows, curves = rock.rows, curves_on(rock.rows)
    if curves is None:
        return None
    overburden, hydrostatic = rows.sg(rock.overburden), rows.sg(rows.hydrostatic)
    top_hole = rows.md < rows.top_hole_md
    normal = rows.settings.block.brine_density_sg + constants.NORMAL_GRADIENT_DOUBT
    given = curves._asdict()
    for name in ("pore", "pore_low", "pore_high"):
        unmeant = top_hole & (given[name] <= normal) & (given[name] >= (hydrostatic + overburden) / 2)
        weight = given[name] = np.where(unmeant, np.nan, given[name])
        refuse(rows, name, weight, weight >= overburden, "not under the overburden", overburden)
        light = weight < constants.LONG_DEPLETION * hydrostatic
        if np.abs(np.gradient(rows.tvd))[light].sum() > constants.THICKEST_RESERVOIR:
            far_under = f"for over {constants.THICKEST_RESERVOIR:,.0f} m far under hydrostatic pressure"
            refuse(rows, name, weight, light, far_under, hydrostatic)
    for name in ("shmin", "fracture", "collapse"):
        too_high = ~top_hole & (given[name] > overburden + constants.SHOE_OVER_OVERBURDEN)
        refuse(rows, name, given[name], too_high, "far above the overburden", overburden)
    for lower, higher in _ORDERS:
        refuse(rows, lower, given[lower], given[lower] > given[higher] + _ROUNDING, f"above {higher}_sg", given[higher])
    return UserCurves(**given)


def refuse(rows: DepthGrid, name: str, weight: Array, wrong: Array, relation: str, limit: Array) -> None:
    """Raise if the curve `name` is `wrong` at any row, where it stands in this `relation` to `limit`. All in sg."""
    if not wrong.any():
        return
    at = int(np.where(wrong, np.abs(weight - limit), -1).argmax())
    table = rows.well.interpretations.dropna(subset=f"{name}_sg")
    line = int(table.row.iloc[np.abs(measured_depths(rows, table) - rows.md[at]).argmin()])
    message = (
        f"{name}_sg is {weight[at]:.2f} at {rows.md[at]:,.0f} m MD, which is {relation} ({limit[at]:.2f} sg)."
        " Correct the curve, or its unit."
    )
    raise FindingError(Finding("error", FILE, line or None, rows.well.name, message, "interpretation"))
