"""The whole calibration of a block, in the order in which each step needs the one before."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from mww_plugin.block.block import Fault
from mww_plugin.block.rock import Rock
from mww_plugin.block.rows import DepthGrid
from mww_plugin.block.settings import Settings
from mww_plugin.calibration.evidence import Evidence, Test
from mww_plugin.calibration.geomodel import Geomodel, horizontal_stresses, shmax_by_ratio
from mww_plugin.calibration.log_errors import LogErrors, measure_log_errors
from mww_plugin.calibration.pore.blind_fit import fit_transfer
from mww_plugin.calibration.pore.log_pressure import LogPressure, fit_log_pressure
from mww_plugin.calibration.pore.post_drill import Overbalance, PostDrill, find_depleted, fit_overbalance, post_drill
from mww_plugin.calibration.pore.transfer import TransferFit
from mww_plugin.calibration.strength.fit import StrengthFit, fit_strength
from mww_plugin.calibration.strength.rock_properties import CoreFit, Properties, fit_cores, rock_properties
from mww_plugin.calibration.stress.fit import StressFit, fit_stress
from mww_plugin.common.memory_cache import Cache
from mww_plugin.physics.arrays import Array
from mww_plugin.physics.stress import tectonic_coefficients

_WALLS_WITHOUT_LOGS = 12


@dataclass(frozen=True, eq=False)
class Calibration:
    """`strains` are the paper's xi1 and xi2, where a closure pressure measured the stress."""

    settings: Settings
    wells: tuple[PostDrill, ...]
    logs: LogPressure
    overbalance: Overbalance
    depleted: frozenset[Test]
    transfer: TransferFit
    errors: LogErrors
    stress: StressFit
    cores: CoreFit
    strains: tuple[float, float] | None = None
    strength: StrengthFit = field(default_factory=StrengthFit)
    cache: Cache = field(default_factory=Cache, init=False, repr=False)  # for what rests on it alone

    def __getitem__(self, name: str) -> PostDrill:
        return next(well for well in self.wells if well.evidence.name == name)

    def properties(self, rock: Rock) -> Properties:
        return rock_properties(rock, self.logs.normal_sonic(rock.rows), self.cores)

    def geomodel(self, rock: Rock, pore: Array, shmin_ratio: Array | None = None) -> Geomodel:
        properties = self.properties(rock)
        ratio = self.stress.shmin_ratio(rock, pore) if shmin_ratio is None else shmin_ratio
        shmax, shmin = horizontal_stresses(rock, properties, pore, ratio, self.strains)
        return Geomodel(rock, properties, pore, shmax, shmin, self.strength_factor(rock.rows))

    def strength_factor(self, rows: DepthGrid) -> Array:
        return rows.pinned_or("strength_factor", self.strength.factor)


def calibrate(evidence: Sequence[Evidence], settings: Settings, faults: Sequence[Fault]) -> Calibration:
    """Fit everything to these wells, which are a target's surroundings."""
    below_hydrostatic = find_depleted(evidence)
    logs = fit_log_pressure(evidence, settings, below_hydrostatic)
    depleted = find_depleted(evidence, logs)
    if depleted != below_hydrostatic:
        logs = fit_log_pressure(evidence, settings, depleted)
    overbalance = fit_overbalance(evidence, depleted)
    wells = tuple(post_drill(well, logs, overbalance, depleted) for well in evidence)
    logged = [well for well in wells if well.rock.shows_compaction]
    errors = measure_log_errors([well.rock for well in logged], faults)
    cores = fit_cores([(well, logs.normal_sonic(well.rows)) for well in evidence if len(well.cores)])
    transfer, stress = fit_transfer(wells, faults), fit_stress(wells)
    fitted = Calibration(settings, wells, logs, overbalance, frozenset(depleted), transfer, errors, stress, cores)
    fitted = replace(fitted, strains=_fit_strains(fitted))
    # An offset's azimuth to SH is whatever it was, so here the worst one would overstate the strength.
    walls = [
        (well.evidence, replace(fitted.geomodel(well.rock, well.pressure), strength_factor=1.0).oriented(45.0))
        for well in logged or wells[:_WALLS_WITHOUT_LOGS]
    ]
    return replace(fitted, strength=fit_strength(walls, cored=cores.has_strength))


def _fit_strains(fitted: Calibration) -> tuple[float, float] | None:
    """Equations 16 and 17 at the closure pressures. No test measures SH, so its ratio to Sh stands in."""
    strains = []
    for well in fitted.wells:
        if tests := well.evidence.tests_of("XLOT"):
            index, shmin = [test.index for test in tests], np.array([test.pressure for test in tests])
            properties = fitted.properties(well.rock)
            shmax = shmax_by_ratio(well.rows, np.interp(np.arange(len(well.rows)), index, shmin))[index]
            rock = (
                each[index] for each in (well.rock.overburden, well.pressure, properties.poisson, properties.youngs)
            )
            strains.append(tectonic_coefficients(shmax, shmin, *rock, biot=properties.biot[index]))
    if not strains:
        return None
    xi1, xi2 = np.median(np.hstack(strains), axis=1)
    return float(xi1), float(xi2)
