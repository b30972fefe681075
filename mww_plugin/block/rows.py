"""A well as one row for each metre: where it is, in which unit, and under which settings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mww_plugin.block.names import unit_key
from mww_plugin.block.settings import Parameters, Settings
from mww_plugin.block.well import Well
from mww_plugin.physics.arrays import Array
from mww_plugin.physics.overburden import equivalent_mud_weight, hydrostatic_pressure, mud_pressure

_RISERLESS, _CONDUCTOR = 400.0, 70.0


@dataclass(frozen=True, eq=False)
class Rows:
    """From the seabed or ground to TD. It rests on the head, path and tops alone, so a target has it too."""

    well: Well
    settings: Settings

    def __len__(self) -> int:
        return len(self.md)

    @cached_property
    def md(self) -> Array:
        start = np.ceil(self.well.path.md_at(self.well.datum.mudline) - 1e-3)
        return np.arange(max(start, 1.0), self.well.path.td + 1e-3)

    @cached_property
    def tvd(self) -> Array:
        return self.well.path.tvd_at(self.md)

    @cached_property
    def tvdss(self) -> Array:
        return self.tvd - self.well.datum.kb

    @cached_property
    def burial(self) -> Array:
        return np.maximum(self.tvd - self.well.datum.mudline, 0.0)

    @cached_property
    def x(self) -> Array:
        return np.interp(self.md, self.well.path.md, self.well.path.x)

    @cached_property
    def y(self) -> Array:
        return np.interp(self.md, self.well.path.md, self.well.path.y)

    @cached_property
    def place(self) -> Array:
        """One map position for the well: the middle of its deeper half, where platform wells have parted."""
        return np.array([self.x[len(self) // 2 :].mean(), self.y[len(self) // 2 :].mean()])

    @cached_property
    def inclination(self) -> Array:
        return np.interp(self.md, self.well.path.md, self.well.path.inclination)

    @cached_property
    def azimuth(self) -> Array:
        return np.interp(self.md, self.well.path.md, np.unwrap(self.well.path.azimuth, period=360)) % 360

    @cached_property
    def stratigraphic_depth(self) -> Array:
        return self.well.column.depth_at(self.md)

    @cached_property
    def unit(self) -> Array:
        """Index into the column's units of the finest named one, or -1."""
        return self.well.column.unit_index(self.stratigraphic_depth)

    @cached_property
    def formation(self) -> Array:
        return np.array([*(unit.name for unit in self.well.column.units), ""], object)[self.unit]

    @cached_property
    def unit_key(self) -> Array:
        return np.array([*(unit.key for unit in self.well.column.units), ""], object)[self.unit]

    @cached_property
    def hydrostatic(self) -> Array:
        datum, block = self.well.datum, self.settings.block
        return hydrostatic_pressure(
            self.burial,
            water_depth=datum.water_depth or 0.0,
            water_table=0.0 if datum.offshore else block.water_table_m,
            brine=block.brine_density_sg,
        )

    @property
    def top_hole_md(self) -> float:
        """The base of the hole that is drilled without a riser offshore, or of the conductor onshore."""
        datum = self.well.datum
        return self.well.path.md_at(datum.mudline + (_RISERLESS if datum.offshore else _CONDUCTOR))

    def index(self, md: Array) -> Array:
        """The row nearest to each measured depth."""
        return np.rint(np.asarray(md, float) - self.md[0]).astype(int).clip(0, len(self) - 1)

    def sg(self, pressure: Array) -> Array:
        return equivalent_mud_weight(pressure, self.tvd)

    def mpa(self, weight: Array | float) -> Array:
        return mud_pressure(weight, self.tvd)

    def by_unit(self, values: Mapping[str, float], default: float) -> Array:
        """For each row, the value under its unit's key."""
        return np.array([*(values.get(unit.key, default) for unit in self.well.column.units), default])[self.unit]

    def setting(self, name: str) -> Array:
        """A setting at each row: its formation's, else the block's. A number that is not set is NaN."""
        zone, parameters = self._zones
        values = [getattr(each, name) for each in parameters]
        if name == "lithology":
            return np.array([value or "" for value in values])[zone]
        return np.array([np.nan if value is None else value for value in values])[zone]

    def pinned_or(self, name: str, fitted: Array | float) -> Array:
        pinned = self.setting(name)
        return np.where(np.isnan(pinned), fitted, pinned)

    def by_method(self, name: str, compute: Callable[[str], Array]) -> Array:
        """At each row, the result of the method that the setting `name` chooses there."""
        zone, parameters = self._zones
        methods = [getattr(each, name) for each in parameters]
        result = compute(methods[0])
        for method in set(methods) - {methods[0]}:
            result = np.where((np.array(methods) == method)[zone], compute(method), result)
        return result

    @cached_property
    def _zones(self) -> tuple[Array, list[Parameters]]:
        overrides = {unit_key(name): each for name, each in self.settings.formations.items()}
        zone, parameters = np.zeros(len(self), int), [self.settings.block]
        for unit in sorted(self.well.column.units, key=lambda unit: unit.level):
            if unit.key in overrides:
                inside = self.well.column.inside(unit, self.stratigraphic_depth)
                for outer in np.unique(zone[inside]):
                    zone[inside & (zone == outer)] = len(parameters)
                    parameters.append(
                        parameters[outer].model_copy(update=overrides[unit.key].model_dump(exclude_unset=True))
                    )
        return zone, parameters
