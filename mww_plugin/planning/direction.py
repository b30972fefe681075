"""The wall at one depth, for a well in any direction."""

from dataclasses import replace
from typing import Any

import numpy as np

from mww_plugin.calibration.geomodel import Geomodel
from mww_plugin.physics.arrays import Array
from mww_plugin.physics.stress import frictional_minimum

INCLINATIONS, AZIMUTHS = np.arange(0.0, 91.0, 5.0), np.arange(0.0, 361.0, 10.0)
_WEIGHTS = 80


def polar(model: Geomodel, row: int) -> dict[str, Array]:
    """Collapse and breakdown in sg, with a row for each inclination and a column for each azimuth from SH."""
    rows = model.rock.rows
    tilt, turn = np.meshgrid(INCLINATIONS, AZIMUTHS, indexing="ij")
    wall = replace(replace(model, chosen=np.array([row])).wall, inclination=tilt.ravel(), azimuth=turn.ravel())
    pressures = {
        "collapse": wall.collapse_pressure(rows.setting("breakout_width_deg")[row]),
        "breakdown": wall.breakdown_pressure(),
    }
    return {name: values.reshape(tilt.shape) / rows.mpa(1.0)[row] for name, values in pressures.items()}


def breakout(model: Geomodel, row: int, mud: float) -> dict[str, Any]:
    """Its width in this mud and in others, and its centre, in degrees clockwise from the high side looking down."""
    wall = replace(replace(model, chosen=np.array([row])).wall, angles=720)
    per_sg = model.rock.rows.mpa(1.0)[row]
    closes = float(wall.collapse_pressure()[0]) / per_sg
    weights = np.append(np.linspace(max(min(closes, mud) - 0.4, 0.0), max(closes, mud) + 0.1, _WEIGHTS), mud)
    widths = replace(wall, sv=np.full(len(weights), wall.sv)).breakout_width(weights * per_sg)
    sxx, syy, _, sxy, *_ = wall.hole_stresses()
    return {
        "weights": weights[:-1],
        "widths": widths[:-1],
        "width": float(widths[-1]),
        "centre": float(np.degrees(np.arctan2(-2 * sxy, syy - sxx) / 2)[0]),
    }


def stress_polygon(model: Geomodel, row: int) -> dict[str, float]:
    """In MPa. Faults hold horizontal stresses from `least` to `most`, against the overburden."""
    sv, pore = float(model.rock.overburden[row]), float(model.pore[row])
    friction = float(model.rock.rows.setting("fault_friction")[row])
    share = float(frictional_minimum(np.asarray(1.0), np.asarray(0.0), friction=friction))
    return {
        "sv": sv,
        "shmax": float(model.shmax[row]),
        "shmin": float(model.shmin[row]),
        "friction": friction,
        "least": pore + (sv - pore) * share,
        "most": pore + (sv - pore) / share,
    }
