"""An earth model under its well's own curves, which govern wherever they are given."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mww_plugin.block.block import Fault
from mww_plugin.block.interpretations import UserCurves
from mww_plugin.calibration import constants
from mww_plugin.calibration.calibration import Calibration
from mww_plugin.calibration.interpreted import checked_curves, refuse
from mww_plugin.calibration.pore.post_drill import Basis, PostDrill
from mww_plugin.calibration.ranges import Range
from mww_plugin.calibration.stress.fit import P90
from mww_plugin.physics.arrays import Array, first_known
from mww_plugin.prediction.earth_model import EarthModel, Overruled, post_drill_model
from mww_plugin.prediction.profile import bare_window, stresses_of
from mww_plugin.prediction.reservoirs import with_reservoirs

_MACHINE_COLUMNS = ("pore", "pore_low", "pore_high", "shmin", "fracture", "collapse", "lower", "upper")


def with_user_curves(earth: EarthModel, fitted: Calibration, machine: EarthModel | None = None) -> EarthModel:
    """`machine` is the model that knows nothing of the curves, if `earth` was already calibrated with them."""
    curves = checked_curves(earth.rock)
    if curves is None:
        return earth
    rows, changed = earth.rock.rows, _with_pore(earth, fitted, curves, machine or earth)
    low = rows.sg(changed.pore_range.low)
    for name, weight in (("shmin", curves.shmin), ("fracture", curves.fracture)):
        refuse(rows, name, weight, weight < low, "under even the low case of pore pressure", low)
    return replace(changed, user=Overruled(machine or earth, curves, *_stresses(changed, fitted, curves)))


def analysed_model(well: PostDrill, fitted: Calibration, faults: Sequence[Fault] = ()) -> EarthModel:
    """A drilled well by its own logs, tests and mud, under the user's curves."""
    machine = None
    if well.machine:
        machine = post_drill_model(replace(well.machine, evidence=replace(well.evidence, curves=None)), fitted)
        machine = with_reservoirs(machine, fitted.wells, faults)
    return with_user_curves(with_reservoirs(post_drill_model(well, fitted), fitted.wells, faults), fitted, machine)


def with_machine_columns(profile: pd.DataFrame, earth: EarthModel, fitted: Calibration) -> pd.DataFrame:
    """If the user gave curves: their names at each row, and what the machine would have said without them."""
    if earth.user is None:
        return profile
    machine, given = bare_window(earth.user.machine, fitted), np.isfinite(earth.user.curves).T
    _, first, kind = np.unique(np.packbits(given, axis=1), return_index=True, return_inverse=True)
    names = np.array([" ".join(np.compress(each, UserCurves._fields)) for each in given[first]], object)
    known = np.isfinite(machine["pore_sg"])
    columns = {f"{name}_machine_sg": np.where(known, machine[f"{name}_sg"], np.nan) for name in _MACHINE_COLUMNS}
    return profile.assign(user_curves=names[kind.ravel()], **columns)


def _with_pore(earth: EarthModel, fitted: Calibration, curves: UserCurves, machine: EarthModel) -> EarthModel:
    """The stress ratios move as the calibrated model moves them with pressure. A fall by production is depletion."""
    rock, rows = earth.rock, earth.rock.rows
    pore = rows.mpa(curves.expected_pore(rows.sg(earth.pore)))
    own = np.isfinite(curves.pore) | (np.abs(pore - earth.pore) > 1e-9)
    pore = np.where(own, pore, earth.pore)
    cases = _cases(earth, machine, curves, pore, own)
    produced = (np.isfinite(earth.depleted) & (pore < earth.original_pore)) | (pore < rows.hydrostatic)
    # Pressure that injection has raised earns the stresses no credit.
    injected = np.isfinite(earth.reservoir_original_sg) & (np.minimum(pore, earth.pore) > earth.original_pore)
    original = np.where(np.isfinite(earth.depleted), earth.original_pore, rows.hydrostatic)
    original = np.where(own & ~injected, np.where(produced, original, pore), earth.original_pore)
    # An offset's depletion still weakens the sand, unless the user's low case rules it out.
    possible = np.where(curves.has_pore, np.maximum(earth.depleted, cases.low), earth.depleted)
    depleted = np.fmin(possible, np.where(own & produced, pore, np.nan))
    shown = np.isfinite(earth.depleted) | (pore < rows.hydrostatic - rows.mpa(constants.BELOW_HYDROSTATIC))
    ratios: dict[str, Any] = {}
    for name in ("leak_off_ratio", "shmin_ratio"):
        before, after = (getattr(fitted.stress, name)(rock, each) for each in (earth.original_pore, original))
        ratios[name] = np.where(own, first_known(getattr(earth, name) + after - before, after), getattr(earth, name))
    spread = np.where(curves.has_pore, rows.sg(cases.high - pore) / P90, earth.uncertainty.pore)
    return replace(
        earth,
        pore=pore,
        original_pore=original,
        pore_range=cases,
        depleted=np.where(shown & ~(curves.has_pore & (depleted >= original)), depleted, np.nan),
        basis=np.where(own, Basis.USER, earth.basis),
        uncertainty=replace(earth.uncertainty, pore=spread),
        noise=np.where(own, np.minimum(earth.noise, 1.0), earth.noise),
        remote=earth.remote & ~own,
        unsupported=earth.unsupported & ~own,
        **ratios,
    )


def _cases(earth: EarthModel, machine: EarthModel, curves: UserCurves, pore: Array, own: Array) -> Range:
    """A case that is not given keeps the machine's distance from the expected curve, within what rock can hold."""
    rock, rows, (low, high) = earth.rock, earth.rock.rows, earth.pore_range
    least = constants.PORE_FLOOR * (rock.overburden - rows.hydrostatic)
    down, up = (first_known(np.abs(case - machine.pore), least) for case in machine.pore_range)
    floor = np.fmin(low, np.minimum(rows.hydrostatic, pore - least))
    sealable = rows.hydrostatic + constants.SEAL_LIMIT * (rock.overburden - rows.hydrostatic)
    ceiling = np.maximum(sealable, (pore + rock.overburden) / 2)
    low = np.where(own, np.maximum(pore - down, floor), low)
    high = np.where(own, np.minimum(pore + up, ceiling), high)
    return Range(
        np.minimum(first_known(rows.mpa(curves.pore_low), low), pore),
        np.maximum(first_known(rows.mpa(curves.pore_high), high), pore),
    )


def _stresses(earth: EarthModel, fitted: Calibration, curves: UserCurves) -> tuple[Array, Array]:
    """Sh and leak-off in MPa, where the user gave either.

    Sh is derived from leak-off, so it keeps its distance under the user's. Leak-off falls with the user's Sh, but
    rises only to stay above it, since a stress says nothing of how much more a shoe will hold.
    """
    rock, rows = earth.rock, earth.rock.rows
    own_shmin, own_fracture = rows.mpa(curves.shmin), rows.mpa(curves.fracture)
    shmin, fracture = stresses_of(earth, fitted)
    under = np.clip(own_fracture - (fracture - shmin), earth.pore, np.maximum(rock.overburden, shmin))
    over = np.maximum(fracture + np.minimum(own_shmin - shmin, 0.0), own_shmin)
    return first_known(own_shmin, np.minimum(under, own_fracture)), first_known(own_fracture, over)
