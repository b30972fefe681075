"""The whole calibration of a block, in the order in which each step needs the one before."""

from collections.abc import Mapping, Sequence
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
from mww_plugin.calibration.strength.enlargement import EnlargementFit, fit_enlargement
from mww_plugin.calibration.strength.fit import StrengthFit, fit_strength
from mww_plugin.calibration.strength.holes import DrilledHole, drilled_hole, wells_with_holes
from mww_plugin.calibration.strength.rock_properties import CoreFit, Properties, fit_cores, rock_properties, sonic_lags
from mww_plugin.calibration.stress.fit import StressFit, fit_stress
from mww_plugin.common.memory_cache import Cache
from mww_plugin.physics.arrays import Array
from mww_plugin.physics.stress import tectonic_coefficients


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
    sonic_lags: Mapping[str, float]
    strains: tuple[float, float] | None = None
    strength: StrengthFit = field(default_factory=StrengthFit)
    enlargement: EnlargementFit = field(default_factory=EnlargementFit)
    holes: tuple[DrilledHole, ...] = ()
    cache: Cache = field(default_factory=Cache, init=False, repr=False)  # for what rests on it alone

    def __getitem__(self, name: str) -> PostDrill:
        return next(well for well in self.wells if well.evidence.name == name)

    def with_evidence(self, changed: Sequence[Evidence]) -> "Calibration":
        """With some wells analysed anew, after a change to their curves or settings. All that was fitted stays."""
        again = {}
        for well in changed:
            low = {test.line for test in self[well.name].evidence.tests if test in self.depleted}
            again[well.name] = post_drill(
                well, self.logs, self.overbalance, [each for each in well.tests if each.line in low]
            )
        return replace(self, wells=tuple(again.get(well.evidence.name, well) for well in self.wells))

    def properties(self, rock: Rock) -> Properties:
        """Rock with no sonic log lags behind normal compaction as its unit does in the logged wells."""
        if hole := next((each for each in self.holes if each.model.rock is rock), None):
            return hole.model.properties
        rows = rock.rows
        expected = self.logs.normal_sonic(rows) * np.exp(rows.by_unit(self.sonic_lags, 0.0))
        return rock_properties(rock, expected, self.cores)

    def geomodel(
        self, rock: Rock, pore: Array, shmin_ratio: Array | None = None, *, oil_based: Array | bool = False
    ) -> Geomodel:
        """The stresses along a well, and the strength of its wall in that type of mud."""
        properties = self.properties(rock)
        ratio = self.stress.shmin_ratio(rock, pore) if shmin_ratio is None else shmin_ratio
        shmax, shmin = horizontal_stresses(rock, properties, pore, ratio, self.strains)
        return Geomodel(rock, properties, pore, shmax, shmin, self.strength_factor(rock.rows, oil_based))

    def strength_factor(self, rows: DepthGrid, oil_based: Array | bool) -> Array:
        """The wall's apparent strength over that of intact rock, at each row."""
        return rows.pinned_or("strength_factor", self.strength.along(rows, oil_based))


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
    lags = sonic_lags([(well.rock, logs.normal_sonic(well.rows)) for well in logged])
    fitted = Calibration(settings, wells, logs, overbalance, frozenset(depleted), transfer, errors, stress, cores, lags)
    return _with_holes(replace(fitted, strains=_fit_strains(fitted)))


def _with_holes(fitted: Calibration) -> Calibration:
    # An offset's azimuth to SH is whatever it was, so here the worst one would overstate the strength.
    holes = tuple(
        drilled_hole(well.evidence, fitted.geomodel(well.rock, well.pressure).oriented(45.0))
        for well in wells_with_holes(fitted.wells)
    )
    fitted = replace(fitted, holes=holes, strength=fit_strength(holes, cored=fitted.cores.has_strength))
    factors = {hole: fitted.strength_factor(hole.well.rows, hole.well.oil_based == 1) for hole in holes}
    return replace(fitted, enlargement=fit_enlargement(factors))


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
