"""Where what the wall model leaves out may matter: bedding at a low angle, and hot or highly pressured rock."""

from collections.abc import Iterator

import pandas as pd

from mww_plugin.calibration.constants import LOW_BEDDING_ANGLE
from mww_plugin.calibration.fitted import counted
from mww_plugin.common.notes import ResultNote
from mww_plugin.common.units import METRIC, UnitSystem
from mww_plugin.physics.arrays import Array, running_mean
from mww_plugin.prediction.left_out import deepest_temperature
from mww_plugin.workflows.window.window import Window

_HIGH_PRESSURE, _HIGH_TEMPERATURE = 69.0, 150.0  # MPa and C, the usual definition of an HPHT well
_THICK_SHALE = 21  # metres of hole, of which most must be shale


def low_bedding_angle(profile: pd.DataFrame) -> Array:
    """The rows of shale that the hole cuts at a low angle, with the thin beds between them and without lone seams."""
    return running_mean((profile.bedding_angle_deg < LOW_BEDDING_ANGLE).to_numpy(float), _THICK_SHALE) > 0.5


def left_out_notes(result: Window, units: UnitSystem) -> Iterator[ResultNote]:
    """The warning for an HPHT well, with what makes it one."""
    heat = deepest_temperature(result.earth.rock.rows, [each.rows.well for each in result.fitted.wells])
    pressure, causes = result.profile.pore_mpa.max(), []
    if pressure > _HIGH_PRESSURE:
        causes.append(f"pore pressure reaches {units.pressure.text(pressure)}")
    if heat and heat.celsius > _HIGH_TEMPERATURE:
        degrees = f"{heat.celsius:.0f} C" if units is METRIC else f"{heat.celsius * 1.8 + 32:.0f} F"
        source = f"the bottom-hole values of {counted(heat.wells, 'well')}" if heat.wells else "the set gradient"
        causes.append(f"the rock reaches about {degrees}, by {source}")
    if causes:
        hot = "High pressure or temperature: the weights are downhole densities, and thermal stress is left out."
        yield ResultNote("decision", f"{hot} Here {', and '.join(causes)}.")
