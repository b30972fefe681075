"""Where the wells are, and the path that each takes through the units."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import wellpathpy

from mww_plugin.example.noise import Array, Indices, stream, wander
from mww_plugin.example.stratigraphy import UNIT_INDEX
from mww_plugin.example.structure import SyntheticStructure, to_map

STEP = 0.5
_STATION_SPACING = 30.0
_BUILD_RATE = 2.0 / 30

Event = Literal["DST", "kick", "loss", "XLOT"]


@dataclass(frozen=True)
class WellPlan:
    """One well to simulate, at `x`, `y` metres from the block's centre.

    It builds to `inclination` below `kick_off`, and ends `last_share` of the way through `last_unit`. Without
    `logs` it is a planned well, whose tops are a prognosis. `records` stands for tests, mud, casing and cores.
    `extra_pore_sg` is fluid-expansion pressure beyond its compartment's, in full from the base of the salt down.
    """

    name: str
    x: float
    y: float
    inclination: float = 0.0
    azimuth: float = 0.0
    kick_off: float = 2000.0
    last_unit: str = "S4-2"
    last_share: float = 0.8
    logs: bool = True
    records: bool = True
    pressure_tests: bool = True
    shear_log: bool = False
    cored: bool = False
    events: tuple[Event, ...] = ()
    log_style: int = 0
    extra_pore_sg: float = 0.0


@dataclass(frozen=True, eq=False)
class Bore:
    """A well's path, sampled each `STEP` of measured depth from the ground to TD.

    `survey` has rows of measured depth, inclination and azimuth. `top_md` and `top_tvdss` give each horizon
    where the path meets it, or would if drilled on. `share` runs from 0 to 1 through each unit.
    """

    ground: float
    drill_floor: float
    survey: Array
    top_md: Array
    top_tvdss: Array
    md: Array
    tvd: Array
    x: Array
    y: Array
    inclination: Array
    azimuth: Array
    unit: Indices
    share: Array

    @property
    def tvdss(self) -> Array:
        """Depth below sea level."""
        return self.tvd - self.drill_floor

    @property
    def burial(self) -> Array:
        """Depth below the ground."""
        return self.tvd - self.tvd[0]

    def row(self, md: float) -> int:
        """The sample at a measured depth, or the nearest end."""
        return int(np.clip(round((md - self.md[0]) / STEP), 0, self.md.size - 1))


# Metres down the axis and across it, inclination, last unit, events.
_SITES: tuple[tuple[float, float, float, str, tuple[Event, ...]], ...] = (
    (-4600, -200, 0, "S4-2", ("XLOT",)),
    (1500, 200, 0, "S4-2", ("kick", "DST")),
    (-2600, -300, 24, "S4-1", ()),
    (3700, 200, 0, "S4-2", ("loss", "XLOT")),
    (-1400, -2100, 0, "S3-3", ("DST",)),
    (1600, -3000, 18, "S4-1", ()),
    (-3300, 2400, 0, "S4-2", ()),
    (1200, 2300, 0, "S2-3", ()),
    (-1300, 600, 32, "S4-2", ()),
    (5200, 1200, 0, "S4-2", ("XLOT",)),
    (-3600, -2200, 0, "S3-2", ()),
    (4500, -2100, 27, "S4-2", ()),
)


def drilled_well(structure: SyntheticStructure, seed: int, number: int) -> WellPlan:
    """The well `C<number>`. The first twelve follow a set pattern, and later ones fill in at random."""
    name = f"C{number}"
    generator = stream(seed, name, "plan")
    along, across, inclination, last_unit, events = _SITES[(number - 1) % len(_SITES)]
    if number > len(_SITES):
        along, across = generator.uniform(-4800, 5200), generator.uniform(-3200, 3200)
    x, y, azimuth = choose_site(structure, generator, along, across, inclination)
    return WellPlan(
        name,
        x,
        y,
        inclination=inclination * generator.uniform(0.9, 1.1),
        azimuth=azimuth,
        kick_off=generator.uniform(2050, 2400),
        last_unit=last_unit,
        last_share=generator.uniform(0.55, 0.95),
        pressure_tests=number % 12 not in (6, 11),
        shear_log=number % 4 == 1 or number == 4,
        cored=number % 12 in (1, 2, 4, 9),
        events=events,
        log_style=number - 1,
    )


def planned_well(structure: SyntheticStructure, seed: int) -> WellPlan:
    """The deviated well P1, beyond the sealing fault."""
    x, y, azimuth = choose_site(structure, stream(seed, "P1", "plan"), 2500, -500, 28)
    return WellPlan("P1", x, y, inclination=28, azimuth=azimuth, kick_off=2200, logs=False, records=False)


def choose_site(
    structure: SyntheticStructure, generator: np.random.Generator, along: float, across: float, inclination: float
) -> tuple[float, float, float]:
    """A wellhead near the given place, and a heading, that keep the whole path clear of the faults."""
    reach = np.linspace(0, 3000 * np.tan(np.radians(1.1 * inclination)), 20)
    scatter = 200.0
    while True:
        x, y = to_map(structure.axis, *(np.array([along, across]) + generator.uniform(-scatter, scatter, 2)))
        azimuth = generator.uniform(0, 360)
        path = x + reach * np.sin(np.radians(azimuth)), y + reach * np.cos(np.radians(azimuth))
        positions = (fault.locate(*path) for fault in structure.faults)
        if not any(np.any((np.abs(tip) < 1.1) & (np.abs(left) < 220)) for tip, left in positions):
            return round(x, 1), round(y, 1), azimuth
        scatter += 10


def trace_bore(structure: SyntheticStructure, seed: int, plan: WellPlan) -> Bore:
    """Follow the well down by minimum curvature, and find its tops."""
    generator = stream(seed, plan.name, "path")
    ground = round(float(structure.ground(np.array(plan.x), np.array(plan.y))), 1)
    air_gap = float(generator.choice([7.5, 9.0, 10.5]))
    stations, inclination, azimuth = _survey(generator, plan)
    position = wellpathpy.deviation(stations, inclination, azimuth).minimum_curvature()
    x, y, tvd = plan.x + position.easting, plan.y + position.northing, position.depth

    below = (tvd - ground - air_gap)[:, None] - structure.horizons(x, y)
    top_md = np.array([air_gap, *(np.interp(0, gap, stations) for gap in below.T[1:])])
    last = UNIT_INDEX[plan.last_unit]
    total_depth = np.floor(top_md[last] + plan.last_share * (top_md[last + 1] - top_md[last]))

    md = np.arange(air_gap, total_depth + STEP / 2, STEP)
    unit = np.searchsorted(top_md, md, side="right") - 1
    heading = np.unwrap(azimuth, period=360)
    kept = np.append(stations[stations < total_depth], total_depth)
    return Bore(
        ground=ground,
        drill_floor=ground + air_gap,
        survey=np.column_stack([kept, np.interp(kept, stations, inclination), np.interp(kept, stations, heading)]),
        top_md=top_md,
        top_tvdss=np.interp(top_md, stations, tvd) - ground - air_gap,
        md=md,
        tvd=np.interp(md, stations, tvd),
        x=np.interp(md, stations, x),
        y=np.interp(md, stations, y),
        inclination=np.interp(md, stations, inclination),
        azimuth=np.interp(md, stations, heading) % 360,
        unit=unit,
        share=(md - top_md[unit]) / np.diff(top_md)[unit],
    )


def _survey(generator: np.random.Generator, plan: WellPlan) -> tuple[Array, Array, Array]:
    """Build and hold, carried on below any TD. A drilled hole also drifts a little."""
    stations = np.arange(0, 7000, _STATION_SPACING)
    inclination = np.clip((stations - plan.kick_off) * _BUILD_RATE, 0, plan.inclination)
    azimuth = np.full(stations.size, plan.azimuth)
    if plan.logs:
        drift = np.abs(0.6 + 0.4 * wander(generator, stations.size, 12))
        inclination = inclination + drift * np.minimum(stations / 600, 1)
        azimuth = azimuth + (2 if plan.inclination else 45) * wander(generator, stations.size, 20)
    return stations, inclination.round(2), azimuth.round(1) % 360
