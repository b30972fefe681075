"""The user's own curves for a well, and the reservoirs whose pressure the user pinned, on the well's rows."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mww_plugin.block.findings import Finding, FindingError
from mww_plugin.block.names import unit_key
from mww_plugin.block.rows import DepthGrid
from mww_plugin.physics.arrays import Array, first_known
from mww_plugin.physics.overburden import GRAVITY, mud_pressure

FILE = "interpretations.csv"
_PORE_CASES = ("pore", "pore_low", "pore_high")


class UserCurves(NamedTuple):
    """In sg at each row, and NaN where the user gave none."""

    pore: Array
    pore_low: Array
    pore_high: Array
    shmin: Array
    fracture: Array
    collapse: Array

    @property
    def has_pore(self) -> Array:
        """The rows at which any case of pore pressure is given."""
        return np.asarray(np.isfinite([self.pore, self.pore_low, self.pore_high]).any(axis=0))

    def expected_pore(self, otherwise: Array) -> Array:
        """The expected curve where it is given, and elsewhere `otherwise`, kept between the low and the high one."""
        bounded = np.fmin(np.fmax(otherwise, self.pore_low), self.pore_high)
        return first_known(self.pore, np.where(np.isnan(otherwise), np.nan, bounded))


def is_of_curves(finding: Finding) -> bool:
    """Whether it is about the user's curves, in a file of any format or in a table from Python."""
    return "interpretations" in finding.file.lower()


def curves_on(rows: DepthGrid) -> UserCurves | None:
    """Each column as a curve, with the pinned reservoirs laid over it. None if the well has no row in use."""
    table = rows.well.interpretations
    if not len(table) or not table.use.any():
        return None
    used, is_pin = table.use.to_numpy(), table.fluid_density_sg.notna().to_numpy()
    curves = {}
    for name in UserCurves._fields:
        given = used & ~is_pin & np.isfinite(table[f"{name}_sg"].to_numpy())
        curves[name] = _curve(rows, table[given], name) if given.any() else np.full(len(rows), np.nan)
    for inside, pin in _reservoirs(rows, table[used & is_pin]):
        for name in _PORE_CASES:
            curves[name] = np.where(inside, _fluid_column(rows, pin, getattr(pin, f"{name}_sg")), curves[name])
    return UserCurves(**curves)


def measured_depths(rows: DepthGrid, table: pd.DataFrame) -> Array:
    """Each row's measured depth: as it is given, or else where the well first reaches its depth below sea level."""
    well = rows.well
    by_tvdss = [well.path.md_at(depth + well.datum.kb) if np.isfinite(depth) else np.nan for depth in table.tvdss_m]
    return first_known(table.md_m.to_numpy(), np.array(by_tvdss, float))


def downwards(depth: Array) -> Array:
    """The order that sorts rows by depth. A step's two rows keep their turn, unless most rows were typed upwards."""
    turn = np.arange(len(depth))[:: -1 if np.sign(np.diff(depth)).sum() < 0 else 1]
    return turn[np.argsort(depth[turn], kind="stable")]


def _curve(rows: DepthGrid, points: pd.DataFrame, name: str) -> Array:
    """Straight in sg against the depth that is given. Two rows at one depth make a step."""
    subsea = points.md_m.isna().to_numpy()
    along, depth = (rows.tvdss, points.tvdss_m.to_numpy()) if subsea.all() else (rows.md, measured_depths(rows, points))
    order = downwards(depth)
    depth, weight = depth[order], points[f"{name}_sg"].to_numpy()[order]
    reach = 0.5 if depth[-1] - depth[0] < 1 else 1e-6  # a lone point still meets its nearest row
    inside = (along >= depth[0] - reach) & (along <= depth[-1] + reach)
    return np.where(inside, np.interp(along, depth, weight), np.nan)


def _reservoirs(rows: DepthGrid, pins: pd.DataFrame) -> Iterator[tuple[Array, Any]]:
    """Each pin with its rows: the unit that it names or lies in. Pins of one unit part it halfway between them."""
    column, md = rows.well.column, measured_depths(rows, pins)
    extents = []
    for pin, depth in zip(pins.itertuples(), md, strict=True):
        key = unit_key(pin.formation) if pin.formation else rows.unit_key[rows.index(depth)]
        units = [unit for unit in column.units if key and unit.key == key]
        if not units or not (pin.formation or rows.md[0] - 1 <= depth <= rows.md[-1] + 1):
            problem = f"has no top called {pin.formation!r}" if pin.formation else "is in no named unit at this datum"
            message = f"the well {problem}. Give the reservoir's name, as tops.csv has it, in the column formation."
            raise FindingError(Finding("error", FILE, pin.row or None, rows.well.name, message))
        extents.append(np.any([rows.inside(unit) for unit in units], axis=0))
    if extents:
        nearest = np.where(extents, np.abs(rows.md - md[:, None]), np.inf).argmin(axis=0)
        for number, pin in enumerate(pins.itertuples()):
            yield extents[number] & (nearest == number), pin


def _fluid_column(rows: DepthGrid, pin: Any, weight: float) -> Array:
    """P(z) = P(datum) + g (integral of density from the datum to z), in sg. Below any contact the fluid is brine."""
    well = rows.well
    datum = pin.tvdss_m if np.isnan(pin.md_m) else float(well.path.tvd_at(pin.md_m)) - well.datum.kb
    contact = np.nan_to_num(pin.contact_tvdss_m, nan=np.inf)

    def head(depth: Array | float) -> Array:
        in_brine = np.maximum(depth - contact, 0.0)
        return GRAVITY * (pin.fluid_density_sg * (depth - in_brine) + rows.settings.block.brine_density_sg * in_brine)

    return rows.sg(mud_pressure(weight, np.asarray(datum + well.datum.kb)) + head(rows.tvdss) - head(datum))
