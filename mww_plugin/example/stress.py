"""Horizontal stresses, and the mud pressures at which the wall of the well fails. All in MPa."""

from dataclasses import dataclass

import numpy as np

from mww_plugin.example.noise import Array, ramp, smooth
from mww_plugin.example.rock import TrueRock
from mww_plugin.example.stratigraphy import CLAY
from mww_plugin.example.wells import Bore
from mww_plugin.physics.wall import Wall


@dataclass(frozen=True, eq=False)
class Stresses:
    """Along one well."""

    shmin: Array
    shmax: Array
    collapse: Array
    breakdown: Array


def horizontal_stresses(rock: TrueRock, pore: Array, burial: Array, strain: float) -> tuple[Array, Array]:
    """The least and the greatest. Clay creeps towards the overburden, and stiff beds carry the tectonic load."""
    effective = rock.overburden - pore
    at_rest = 1 - np.sin(np.radians(rock.friction))  # Jaky
    creep = 0.04 + 0.3 * rock.minerals[:, CLAY]
    confined = (at_rest + creep * (1 - at_rest)) * effective
    # Friction on faults limits the load that shallow or overpressured rock can carry.
    load = strain * rock.youngs / (1 - rock.poisson**2) * ramp(burial, -600, 1200)
    load = smooth(np.minimum(load, 0.6 * effective), 1.5)
    least, greatest = confined + rock.poisson * load, confined + load
    # Salt flows until it bears the overburden from every side.
    return pore + least + rock.salt * (effective - least), pore + greatest + rock.salt * (effective - greatest)


def load_wall(rock: TrueRock, pore: Array, bore: Bore, *, strain: float, shmax_azimuth: float) -> Stresses:
    """Mohr-Coulomb collapse with no breakout, and breakdown with no tensile strength."""
    shmin, shmax = horizontal_stresses(rock, pore, bore.burial, strain)
    wall = Wall(
        sv=rock.overburden,
        shmax=shmax,
        shmin=shmin,
        pore=pore,
        poisson=rock.poisson,
        ucs=rock.ucs,
        friction=rock.friction,
        inclination=bore.inclination,
        azimuth=bore.azimuth - shmax_azimuth,
        angles=36,
    )
    return Stresses(shmin, shmax, wall.collapse_pressure(), wall.breakdown_pressure())
