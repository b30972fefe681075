"""Carrying to a target the ranges, stresses and collapse pressure that the user gave for its offsets.

Their expected pore pressure needs nothing here, since it is each offset's own in `post_drill`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from mww_plugin.block.interpretations import UserCurves
from mww_plugin.calibration import constants
from mww_plugin.calibration.calibration import Calibration
from mww_plugin.calibration.pore.post_drill import PostDrill
from mww_plugin.calibration.pore.transfer import PressureTransfer
from mww_plugin.physics.arrays import Array, first_known
from mww_plugin.physics.stress import stress_ratio

_collapse_gaps: WeakKeyDictionary[PostDrill, Array] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class OffsetCurves:
    """Each offset's curve counts by that offset's share of the weight at each row of the target."""

    transfer: PressureTransfer
    fitted: Calibration

    def half_widths(self, down: Array, up: Array) -> tuple[Array, Array]:
        """Of pore pressure in MPa, widened towards the user's own. A sure offset does not make the target sure."""
        rows = self.transfer.blend.target

        def widened(width: Array, case: str) -> Array:
            given = self._carried(
                lambda well, curves: (
                    np.abs(well.rows.mpa(getattr(curves, case)) - well.pressure) / well.rows.normal_stress
                )
            )
            more = np.fmax(given * rows.normal_stress - width, 0.0)
            return np.asarray(width + (more * self.transfer.weights).sum(axis=0))

        return widened(down, "pore_low"), widened(up, "pore_high")

    def stress_ratios(self, leak_off: Array, shmin: Array) -> tuple[Array, Array]:
        """Drawn towards the user's ratios of effective stress. One of the two follows the other as on a target."""

        def gap(name: str, ours: Array) -> Array:
            def ratio(well: PostDrill, curves: UserCurves) -> Array:
                return stress_ratio(well.rows.mpa(getattr(curves, name)), well.rock.overburden, well.pressure)

            return self._carried(ratio) - ours

        of_leak_off, of_shmin = gap("fracture", leak_off), gap("shmin", shmin)
        return (
            leak_off - self._share_of(-first_known(of_leak_off, np.minimum(of_shmin, 0.0))),
            shmin - self._share_of(-first_known(of_shmin, of_leak_off)),
        )

    def collapse_shift(self) -> Array:
        """In sg: by how much the user's collapse pressures stand above those that are solved for the same offsets."""
        return self._share_of(self._carried(self._collapse_gap))

    def _collapse_gap(self, well: PostDrill, curves: UserCurves) -> Array:
        if np.isnan(curves.collapse).all():
            return curves.collapse
        if well not in _collapse_gaps:
            ratio = stress_ratio(well.rows.mpa(curves.shmin), well.rock.overburden, well.pressure)
            ratio = first_known(ratio, self.fitted.stress.shmin_ratio(well.rock, well.pressure))
            model = self.fitted.geomodel(well.rock, well.pressure, ratio, oil_based=well.evidence.oil_based == 1)
            solved = model.oriented().collapse()
            _collapse_gaps[well] = curves.collapse - well.rows.sg(solved)
        return _collapse_gaps[well]

    def _carried(self, curve: Callable[[PostDrill, UserCurves], Array]) -> Array:
        """Each offset's curve on the target's rows; NaN where it has none."""
        curves = [
            curve(well, well.evidence.curves) if well.evidence.curves else np.full(len(well.rows), np.nan)
            for well in self.transfer.wells
        ]
        return np.asarray(self.transfer.matched(curves) * self.transfer.in_area)

    def _share_of(self, harm: Array) -> Array:
        """The weighted mean of changes that are positive where they narrow the window. One next door counts whole."""
        nearness, harm = self.transfer.nearness, np.nan_to_num(harm)
        mean = (harm * nearness).sum(axis=0) / np.maximum(nearness.sum(axis=0), 1e-300)
        next_door = (harm / (1 + (self.transfer.blend.distance / constants.LEAK_OFF_DISTANCE) ** 2)).max(axis=0)
        return np.where(next_door > 0, np.maximum(mean, next_door), mean)
