"""The stresses along a well, and the pressures at which its wall fails."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mww_plugin.block.rock import Rock
from mww_plugin.block.rows import DepthGrid
from mww_plugin.calibration import constants
from mww_plugin.calibration.strength.rock_properties import Properties
from mww_plugin.physics import stress
from mww_plugin.physics.arrays import Array
from mww_plugin.physics.lithology import Lithology
from mww_plugin.physics.overburden import GRAVITY, SEA_WATER
from mww_plugin.physics.strength import friction_slope
from mww_plugin.physics.vertical_well import hoop_collapse_pressure, vertical_breakdown_pressure
from mww_plugin.physics.wall import Wall

USUAL_SHMAX_RATIO, SHMAX_RATIO_RANGE = constants.USUAL_SHMAX_RATIO, (1.0, constants.HIGHEST_SHMAX_RATIO)
_PEAK_ANGLES = 90  # on one side of the hole, which finds the worst stress to within 0.1% of its swing
_AZIMUTH_STEP = 10  # rows between searches for the worst azimuth


def unscaled_stress(rows: DepthGrid) -> Array:
    """The part of Sh to which an assumed SH ratio does not apply: the sea presses alike from every side."""
    return np.isnan(rows.setting("shmax_ratio")) * GRAVITY * SEA_WATER * (rows.well.datum.water_depth or 0.0)


def shmax_by_ratio(rows: DepthGrid, shmin: Array) -> Array:
    sea = unscaled_stress(rows)
    return sea + rows.pinned_or("shmax_ratio", USUAL_SHMAX_RATIO) * (shmin - sea)


def horizontal_stresses(
    rock: Rock, properties: Properties, pore: Array, shmin_ratio: Array, strains: tuple[float, float] | None
) -> tuple[Array, Array]:
    """SH and Sh by each row's method. `strains` are the fitted xi1 and xi2, if stresses were measured."""
    rows, overburden = rock.rows, rock.overburden

    def by(method: str) -> Array:
        shmax = np.full(len(rows), np.nan)
        if method == "matthews_kelly":
            shmin = stress.matthews_kelly_stress(overburden, pore, shmin_ratio)
        elif method == "eaton":
            shmin = stress.huang_stress(overburden, pore, properties.poisson)
        elif method == "huang":
            shmin, shmax = (
                stress.huang_stress(overburden, pore, properties.poisson, beta=rows.setting(name), biot=properties.biot)
                for name in ("huang_beta_min", "huang_beta_max")
            )
        else:
            xi1, xi2 = (
                rows.pinned_or(name, fitted)
                for name, fitted in zip(("xi1", "xi2"), strains or (0.0, np.nan), strict=True)
            )
            elastic = (overburden, pore, properties.poisson, properties.youngs)
            shmax = stress.poroelastic_stresses(*elastic, xi1=xi1, xi2=xi2, biot=properties.biot)[0]
            shmin = stress.poroelastic_stresses(*elastic, xi1=xi1, xi2=np.nan_to_num(xi2), biot=properties.biot)[1]
        # SH equal to Sh is the optimistic case, so a method that leaves SH open takes the ratio.
        return np.array([np.where(np.isnan(shmax), shmax_by_ratio(rows, shmin), np.maximum(shmax, shmin)), shmin])

    shmax, shmin = np.where(rock.is_any(Lithology.SALT), overburden, rows.by_method("stress_method", by))
    return shmax, shmin


@dataclass(frozen=True, eq=False)
class Geomodel:
    """`azimuths` are the well's from SH, for collapse and for breakdown. `chosen` are the rows that are solved."""

    rock: Rock
    properties: Properties
    pore: Array
    shmax: Array
    shmin: Array
    strength_factor: Array | float = 1.0
    azimuths: tuple[Array, Array] | None = None
    angles: int = 180
    chosen: Array | None = None

    def oriented(self, unknown_azimuth: float | None = None) -> "Geomodel":
        """With SH's azimuth from the settings; else this angle from the well, else the worst one."""
        rows = self.rock.rows
        known = rows.azimuth - rows.setting("shmax_azimuth_deg")
        if unknown_azimuth is not None or np.isfinite(known).all():
            return replace(self, azimuths=(np.nan_to_num(known, nan=unknown_azimuth or 0.0),) * 2)
        sparse = replace(self, chosen=np.arange(0, len(rows), _AZIMUTH_STEP))
        collapse, breakdown = (np.repeat(worst, _AZIMUTH_STEP)[: len(rows)] for worst in sparse.wall.worst_azimuths())
        return replace(
            self, azimuths=(np.where(np.isnan(known), collapse, known), np.where(np.isnan(known), breakdown, known))
        )

    def with_shmin(self, shmin: Array) -> "Geomodel":
        return replace(self, shmin=shmin, shmax=shmin + self.shmax - self.shmin)

    def with_pore(self, pore: Array) -> "Geomodel":
        """The horizontal stresses follow, at the same ratio of effective stress."""
        coupling = 1 - np.clip(stress.stress_ratio(self.shmin, self.rock.overburden, self.pore), 0, 1)
        return replace(self.with_shmin(self.shmin + coupling * (pore - self.pore)), pore=pore)

    @cached_property
    def wall(self) -> Wall:
        rows, properties, take = self.rock.rows, self.properties, self._take
        return Wall(
            sv=take(self.rock.overburden),
            shmax=take(self.shmax),
            shmin=take(self.shmin),
            pore=take(self.pore * rows.setting("biot_failure")),
            poisson=take(properties.poisson),
            ucs=take(properties.ucs * self.strength_factor),
            friction=take(properties.friction),
            tensile=take(properties.tensile),
            inclination=take(rows.inclination),
            azimuth=take(self.azimuths[0]) if self.azimuths else 0.0,
            mogi=take(rows.chooses("collapse_method", "mogi_coulomb")),
            # The edge of a tolerated breakout lies on a slope, and so needs closer angles than a smooth peak does.
            angles=self.angles if self._setting("breakout_width_deg").any() else min(self.angles, _PEAK_ANGLES),
        )

    def collapse(self, *, strength: Array | None = None, tolerate_breakout: bool = True) -> Array:
        """`strength` scales the wall's own."""
        wall = self.wall if strength is None else replace(self.wall, ucs=self.wall.ucs * strength)
        width = self._setting("breakout_width_deg") * tolerate_breakout
        return self._by_method(
            "collapse_method", wall.collapse_pressure(width), lambda: np.maximum(self._paper_collapse(wall), 0.0)
        )

    def strength_demand(self, mud: Array) -> Array:
        """The strength at which `collapse` would be this mud pressure, over the wall's own. Above 1 the wall fails."""
        wall = replace(self.wall, angles=24)

        def by_paper() -> Array:
            slope = friction_slope(np.asarray(wall.friction)) + self._setting("hoop_factor")
            return np.asarray(wall.ucs + (self._paper_collapse(wall) - mud) * slope)

        at_wall = wall.needed_ucs(mud, self._setting("breakout_width_deg"))
        return np.asarray(self._by_method("collapse_method", at_wall, by_paper) / wall.ucs)

    def breakdown(self) -> Array:
        """The mud pressure at which the wall cracks."""
        wall = replace(self.wall, azimuth=self._take(self.azimuths[1])) if self.azimuths else self.wall
        terms = (np.asarray(each) for each in (wall.shmax, wall.shmin, wall.pore, wall.tensile))
        return self._by_method(
            "breakdown_method", wall.breakdown_pressure(), lambda: np.maximum(vertical_breakdown_pressure(*terms), 0.0)
        )

    def _paper_collapse(self, wall: Wall) -> Array:
        terms = (np.asarray(each) for each in (wall.shmax, wall.shmin, wall.pore, wall.ucs, wall.friction))
        return hoop_collapse_pressure(*terms, eta=self._setting("hoop_factor"))

    def _by_method(self, setting: str, at_wall: Array, by_paper: Callable[[], Array]) -> Array:
        chosen = self._take(self.rock.rows.chooses(setting, "paper"))
        return np.where(chosen, by_paper(), at_wall) if chosen.any() else at_wall

    def _setting(self, name: str) -> Array:
        return self._take(self.rock.rows.setting(name))

    def _take(self, values: Array) -> Array:
        return values if self.chosen is None else values[self.chosen]
