"""The twelve parameters, and the 3 by 4 matrix that the network sees."""

from collections.abc import Mapping
from typing import TypeAlias

import numpy as np

from mww_plugin.learning.cnn.design import Preset
from mww_plugin.physics.arrays import Array
from mww_plugin.physics.overburden import GRAVITY

Cases: TypeAlias = Mapping[str, Array]  # the parameters and tvd_m, in metric units; NaN where unknown

SHAPE = (3, 4)
PARAMETERS = (
    *("sv_mpa", "shmax_mpa", "shmin_mpa", "ucs_mpa"),
    *("pore_mpa", "salinity_mg_l", "mud_weight_sg", "yield_point_pa"),
    *("friction_deg", "poisson", "rop_m_h", "inclination_deg"),
)
COLUMNS = ("tvd_m", *PARAMETERS)
SV, SHMAX, SHMIN, UCS, PORE, SALINITY, MUD, YIELD_POINT, FRICTION, POISSON, ROP, INCLINATION = range(12)
OPERATIONAL = ("salinity_mg_l", "yield_point_pa", "rop_m_h")  # these play no part in the physics
MECHANICAL = tuple(name for name in PARAMETERS if name not in OPERATIONAL)
CLASSES = ("stable", "critical", "unstable")
PLANES: dict[Preset, int] = {"default": 3, "paper": 1}

_LEAST_SHARE = 0.85
_STRESSES = [SV, SHMAX, SHMIN]


def subset(cases: Cases, rows: Array | slice) -> dict[str, Array]:
    """These rows of each column."""
    return {name: values[rows] for name, values in cases.items()}


def cells_of(cases: Cases, preset: Preset = "default") -> Array:
    """One row of twelve for each case. The paper's stresses stay in MPa, which leaves the mud's pressure ambiguous."""
    cells = np.array([cases[name] for name in PARAMETERS], float).T  # the work is by column, so each lies together
    if preset == "default":
        cells[:, : PORE + 1] /= GRAVITY * np.where(cases["tvd_m"] > 0, cases["tvd_m"], np.nan)[:, None]
    cells[:, INCLINATION] = 90 - np.abs(90 - cells[:, INCLINATION])  # uphill is the same hole as downhill
    return cells


def lacking(cases: Cases) -> tuple[str, ...]:
    """The parameters of which there is no value at all."""
    return tuple(name for name in PARAMETERS if np.isnan(cases[name]).all())


def complete_enough(cases: Cases) -> Array:
    """The paper's rule: over 85% of the values. Operational inputs that the whole table lacks do not count.

    Depth and mud weight are the question being asked, and pore pressure decides a kick, so none is ever filled in.
    """
    dropped = set(lacking(cases)) & set(OPERATIONAL)
    share = np.mean([np.isfinite(cases[name]) for name in PARAMETERS if name not in dropped], axis=0)
    return (share > _LEAST_SHARE) & (cases["tvd_m"] > 0) & np.isfinite(cases["mud_weight_sg"] + cases["pore_mpa"])


def planes_of(cells: Array, preset: Preset) -> Array:
    """The matrix's planes, flattened and not yet scaled. The paper has one: the cells themselves.

    The default adds two. Failure depends on ratios of effective stress, and the class on distances from the mud.
    """
    if preset == "paper":
        return cells
    planes = np.zeros((len(PARAMETERS), PLANES[preset], len(cells)))
    plain, effective, from_mud = planes.transpose(1, 2, 0)
    pore, mud, scale = cells[:, [PORE]], cells[:, [MUD]], _mean_effective_stress(cells)
    plain[:] = cells
    plain[:, UCS] = np.log1p(cells[:, UCS])
    effective[:, _STRESSES] = (cells[:, _STRESSES] - pore) / scale[:, None]
    effective[:, UCS] = np.tanh(cells[:, UCS] / scale / 6)
    effective[:, PORE] = np.log(scale)
    effective[:, MUD] = np.arcsinh((mud - pore)[:, 0] / scale)
    effective[:, FRICTION] = np.sin(np.radians(cells[:, FRICTION]))
    effective[:, INCLINATION] = np.sin(np.radians(cells[:, INCLINATION])) ** 2
    from_mud[:, [*_STRESSES, PORE]] = cells[:, [*_STRESSES, PORE]] - mud
    return planes.reshape(len(PARAMETERS) * PLANES[preset], len(cells)).T


def levels_of(cells: Array) -> Array:
    """What the default heads measure against: mean effective stress, mud, pore pressure and least stress."""
    least = cells[:, _STRESSES].min(axis=1)
    return np.column_stack([_mean_effective_stress(cells), cells[:, MUD], cells[:, PORE], least])


def _mean_effective_stress(cells: Array) -> Array:
    return np.maximum(cells[:, _STRESSES].mean(axis=1) - cells[:, PORE], 0.02)
