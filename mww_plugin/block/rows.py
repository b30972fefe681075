"""A well as one row for each metre: where it is, in which unit, and under which settings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from mww_plugin.block.names import unit_key
from mww_plugin.block.settings import Parameters, Settings, WellParameters
from mww_plugin.block.tops import StratUnit
from mww_plugin.block.well import Well
from mww_plugin.physics.arrays import Array, Window, runs
from mww_plugin.physics.overburden import (
    GRAVITY,
    SEA_WATER,
    amoco_mean,
    equivalent_mud_weight,
    hydrostatic_pressure,
    mud_pressure,
)

_RISERLESS, _CONDUCTOR = 400.0, 70.0
_FAR_STEP = 12  # metres; on real wells that moves a bound by 0.004 sg at most
_TOPS_REACH = 1.3  # standard deviations of the tops, from within which the ranges take a pressure
_NEAR = 56  # metres: the reach of the pressure's smoothing


class Descent:
    """The rows at which a well gets deeper than it has been."""

    def __init__(self, depths: Array) -> None:
        deepest = np.maximum.accumulate(depths)
        rows = np.flatnonzero(np.diff(deepest, prepend=-np.inf) > 0)
        self._depths = np.concatenate([deepest[:1] - 1.5, deepest[rows], deepest[-1:] + 0.5])
        self._steps, self._rows = np.arange(-1.0, len(rows) + 1).clip(0, len(rows) - 1), np.append(rows, -1)

    def row_at(self, depth: Array) -> Array:
        """The row nearest to each depth, or -1 outside the well."""
        return self._rows.take(np.rint(np.interp(depth, self._depths, self._steps, -1, -1)).astype(int))


@dataclass(frozen=True, eq=False)
class DepthGrid:
    """From the seabed or ground to TD. It rests on the head, path and tops alone, so a target has it too."""

    well: Well
    settings: Settings
    step: int = field(default=1, kw_only=True)  # metres; more only for an offset that has nothing finer to show

    def __len__(self) -> int:
        return len(self.md)

    @cached_property
    def md(self) -> Array:
        """Each whole metre of measured depth from the seabed or ground to TD."""
        start = np.ceil(self.well.path.md_at(self.well.datum.mudline) - 1e-3)
        return np.arange(max(start, 1.0), self.well.path.td + 1e-3, self.step)

    @cached_property
    def tvd(self) -> Array:
        """Vertical depth in metres below the drill floor."""
        return self.well.path.tvd_at(self.md)

    @cached_property
    def tvdss(self) -> Array:
        """Vertical depth in metres below sea level."""
        return self.tvd - self.well.datum.kb

    @cached_property
    def burial(self) -> Array:
        """Vertical depth in metres below the seabed or ground."""
        return np.maximum(self.tvd - self.well.datum.mudline, 0.0)

    @cached_property
    def x(self) -> Array:
        """The hole's easting in the block's CRS."""
        return np.interp(self.md, self.well.path.md, self.well.path.x)

    @cached_property
    def y(self) -> Array:
        """The hole's northing in the block's CRS."""
        return np.interp(self.md, self.well.path.md, self.well.path.y)

    @cached_property
    def place(self) -> Array:
        """One map position for the well: the middle of its deeper half, where platform wells have parted."""
        return np.array([self.x[len(self) // 2 :].mean(), self.y[len(self) // 2 :].mean()])

    @cached_property
    def inclination(self) -> Array:
        """The hole's angle from the vertical, in degrees."""
        return np.interp(self.md, self.well.path.md, self.well.path.inclination)

    @cached_property
    def azimuth(self) -> Array:
        """The hole's direction in degrees, clockwise from grid north."""
        return np.interp(self.md, self.well.path.md, np.unwrap(self.well.path.azimuth, period=360)) % 360

    @cached_property
    def stratigraphic_depth(self) -> Array:
        """Each row's place in the well's `StratColumn`, in metres."""
        return self.well.column.depth_at(self.md)

    @cached_property
    def unit(self) -> Array:
        """Index into the column's units of the finest named one, or -1."""
        return self.well.column.nesting.unit[self.interval]

    @cached_property
    def unit_runs(self) -> Array:
        """The first rows of the stretches of one unit, and the rows after their last."""
        return np.array(runs(self.unit)).T

    @cached_property
    def interval(self) -> Array:
        """Each row's interval in the column's `Nesting`, within which all rows lie in the same units."""
        return self.well.column.interval_at(self.stratigraphic_depth)

    @cached_property
    def down_by_depth(self) -> Descent:
        """Finds the row at a depth below sea level."""
        return Descent(self.tvdss)

    @cached_property
    def down_by_tops(self) -> Descent:
        """Finds the row at a stratigraphic depth."""
        return Descent(self.stratigraphic_depth)

    @cached_property
    def formation(self) -> Array:
        """The name of the finest unit at each row, or empty text."""
        return np.array([*(unit.name for unit in self.well.column.units), ""], object)[self.unit]

    @cached_property
    def unit_key(self) -> Array:
        """The same name as it is compared between wells."""
        return np.array([*(unit.key for unit in self.well.column.units), ""], object)[self.unit]

    @cached_property
    def hydrostatic(self) -> Array:
        """Normal pore pressure in MPa, under the settings' brine and water table."""
        datum, block = self.well.datum, self.settings.block
        return hydrostatic_pressure(
            self.burial,
            water_depth=datum.water_depth or 0.0,
            water_table=0.0 if datum.offshore else block.water_table_m,
            brine=block.brine_density_sg,
        )

    @cached_property
    def normal_stress(self) -> Array:
        """Overburden less hydrostatic pressure in MPa, on one density trend for all wells, logged or not."""
        overburden = GRAVITY * (
            SEA_WATER * (self.well.datum.water_depth or 0.0) + amoco_mean(self.burial) * self.burial
        )
        return np.maximum(overburden - self.hydrostatic, 1e-6)

    @cached_property
    def top_uncertainty(self) -> Array:
        """One standard deviation of the tops around each row, in metres; 0 where they are taken as exact."""
        units = sorted(self.well.column.units, key=lambda unit: (unit.top, unit.uncertainty is not None))
        if not any(unit.uncertainty for unit in units):
            return np.zeros(len(self))
        tops, spreads = zip(*((unit.top, unit.uncertainty or 0.0) for unit in units), strict=True)
        return np.interp(self.stratigraphic_depth, tops, spreads)

    @property
    def top_hole_md(self) -> float:
        """The base of the hole that is drilled without a riser offshore, or of the conductor onshore."""
        datum = self.well.datum
        return self.well.path.md_at(datum.mudline + (_RISERLESS if datum.offshore else _CONDUCTOR))

    def index(self, md: Array | float) -> Array:
        """The row nearest to each measured depth."""
        return np.rint((np.asarray(md, float) - self.md[0]) / self.step).astype(int).clip(0, len(self) - 1)

    def window(self, metres: int) -> Window:
        """For a running mean over this length of hole."""
        return metres // self.step

    def sg(self, pressure: Array) -> Array:
        """A pressure in MPa at each row, as an equivalent mud weight from this well's drill floor."""
        return equivalent_mud_weight(pressure, self.tvd)

    def mpa(self, weight: Array | float) -> Array:
        """The pressure that a mud weight in sg exerts at each row."""
        return mud_pressure(weight, self.tvd)

    def inside(self, unit: StratUnit) -> Array:
        """Which rows lie in one of the well's units."""
        column = self.well.column
        return np.asarray(column.nesting.inside[self.interval, column.units.index(unit)])

    def by_unit(self, values: Mapping[str, float], default: float) -> Array:
        """For each row, the value under its unit's key."""
        return np.array([*(values.get(unit.key, default) for unit in self.well.column.units), default])[self.unit]

    @cached_property
    def own_settings(self) -> WellParameters | None:
        """What is set for this well alone."""
        return self.settings.of_well(self.well.name)

    @cached_property
    def without_own_settings(self) -> "DepthGrid":
        """The same rows, under the settings that the well shares with the others."""
        return replace(self, settings=self.settings.without_wells(self.well.name)) if self.own_settings else self

    def setting(self, name: str) -> Array:
        """A setting at each row: its well's, else its formation's, else the block's. One that is not set is NaN."""
        zone, parameters = self._zones
        unset = "" if name == "lithology" else np.nan
        values = np.array([unset if (value := getattr(each, name)) is None else value for each in parameters])
        return values.take(zone)

    def chooses(self, name: str, choice: str) -> Array:
        """The rows at which the setting `name` is this choice."""
        zone, parameters = self._zones
        return np.array([getattr(each, name) == choice for each in parameters]).take(zone)

    def pinned_or(self, name: str, fitted: Array | float) -> Array:
        """At each row, the setting `name` where the user has set it, and else the fitted value."""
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
        for unit in sorted(self.well.column.units, key=lambda unit: unit.level) if overrides else ():
            if unit.key in overrides:
                inside = self.inside(unit)
                for outer in np.unique(zone[inside]):
                    zone[inside & (zone == outer)] = len(parameters)
                    parameters.append(
                        parameters[outer].model_copy(update=overrides[unit.key].model_dump(exclude_unset=True))
                    )
        if self.own_settings:
            own = self.own_settings.model_dump(exclude_unset=True, exclude={"ignored_shale_md_m"})
            parameters = [each.model_copy(update=own) for each in parameters]
        return zone, parameters


@dataclass(frozen=True, eq=False)
class SparseGrid(DepthGrid):
    """A well at a few measured depths only, which is enough to score a blind prediction."""

    depths: Array

    @cached_property
    def md(self) -> Array:
        """The depths that it was given."""
        return self.depths


@dataclass(frozen=True, eq=False)
class LevelGrid(DepthGrid):
    """A well for a prediction at the one row `level_md`.

    The units near it keep each metre, since their sands share a pressure. The rest matters mostly by its weight, so it
    is thinned to the first and last rows of each unit, and a row every `_FAR_STEP` metres.
    """

    level_md: float
    _windows: dict[int, Window] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def md(self) -> Array:
        """Some of the whole metres."""
        whole = DepthGrid(self.well, self.settings)
        md, (starts, ends) = whole.md, whole.unit_runs
        reach = _NEAR + _TOPS_REACH * whole.top_uncertainty[whole.index(self.level_md)]
        near = (md[starts] < self.level_md + reach) & (md[ends - 1] > self.level_md - reach)
        top, base = md[starts[near]].min(initial=np.inf), md[ends[near] - 1].max(initial=0.0)
        kept = (md.astype(int) % _FAR_STEP == 0) | ((md >= top - _NEAR) & (md <= base + _NEAR))
        kept[starts] = kept[ends - 1] = True
        return md[kept]

    def index(self, md: Array | float) -> Array:
        """The row nearest to each measured depth."""
        return np.searchsorted((self.md[1:] + self.md[:-1]) / 2, md)

    def window(self, metres: int) -> Window:
        """For a running mean over this length of hole."""
        if metres not in self._windows:
            md, half = self.md, metres // 2
            self._windows[metres] = md.searchsorted(md - half), md.searchsorted(md + half, "right")
        return self._windows[metres]
