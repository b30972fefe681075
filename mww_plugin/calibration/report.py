"""Each calibrated value with its evidence, its misfit, and the points that it left out."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from mww_plugin.block.findings import Finding
from mww_plugin.calibration import constants
from mww_plugin.calibration.calibration import Calibration
from mww_plugin.calibration.evidence import MEASURED, STRESS_TESTS
from mww_plugin.calibration.fitted import Fitted, counted
from mww_plugin.calibration.geomodel import USUAL_SHMAX_RATIO
from mww_plugin.calibration.strength.fit import OUTCOMES
from mww_plugin.calibration.strength.holes import STEP
from mww_plugin.calibration.strength.rock_properties import CORE_MEASUREMENTS
from mww_plugin.physics.lithology import Lithology


def fitted_values(fitted: Calibration) -> list[Fitted]:
    """A value that the settings pin is shown as pinned, for the block or for its formation."""
    found = [*_pore(fitted), *_stress(fitted), *_strength(fitted), *_blend(fitted)]
    block = {
        name: value for name, value in fitted.settings.block.model_dump(exclude_unset=True).items() if value != "auto"
    }
    values = [
        Fitted(each.name, block[each.name], "pinned", "settings", left_out=each.left_out)
        if block.get(each.name) is not None
        else each
        for each in found
        if not (each.formation and block.get(each.name) is not None)
    ]
    for formation, parameters in fitted.settings.formations.items():
        pins = parameters.model_dump(exclude_unset=True, exclude_none=True)
        values += [Fitted(name, value, "pinned", "settings", formation=formation) for name, value in pins.items()]
    return values


def calibrated_parts(fitted: Calibration) -> dict[str, bool]:
    """Whether each part of the window rests on measurements."""
    return {
        "pore pressure": any(test.kind in MEASURED for well in fitted.wells for test in well.evidence.tests),
        "stress": bool(fitted.stress.leak_off or fitted.stress.closure),
        "strength": bool(fitted.strength.samples or fitted.cores.has_strength),
    }


def _left_out(fitted: Calibration, file: str, *, stress: bool | None = None) -> tuple[Finding, ...]:
    found = []
    for well in (well for well in fitted.wells if any(each.file == file for each in well.evidence.left_out)):
        kinds = dict(zip(well.rows.well.tests.row, well.rows.well.tests.kind, strict=True))
        found += [
            each
            for each in well.evidence.left_out
            if each.file == file and stress in (None, kinds.get(each.row) in STRESS_TESTS)
        ]
    return tuple(found)


def _pore(fitted: Calibration) -> Iterator[Fitted]:
    logs, samples, overbalance = fitted.logs, fitted.logs.samples, fitted.overbalance
    fit = logs.fits[logs.chosen]
    evidence = (
        f"{counted(len(samples), 'shale sample')} in {counted(samples.well.nunique(), 'well')}:"
        f" {samples.normal.sum()} normally pressured, {samples.measured.sum()} beside measured pressures,"
        " the rest between hydrostatic and the mud"
    )
    depleted = [
        well.evidence.finding(test, "may be depleted, so no log is fitted to it")
        for well in fitted.wells
        for test in well.evidence.tests
        if test in fitted.depleted
    ]
    left_out = (*_left_out(fitted, "tests.csv", stress=False), *depleted)
    shares = ", ".join(f"{name} {weight:.0%}" for name, weight in logs.weights.items())
    reason = f"averaged by their fit: {shares}" + ("" if logs.checked else "; no measured overpressure checks them")
    yield Fitted(
        "pore_method",
        logs.chosen,
        "fitted" if logs.checked else "assumed",
        reason if len(samples) else "no offset has shale logs",
        logs.misfit,
        "sg",
        left_out=left_out,
    )
    names = dict(zip(samples.unit, samples.formation, strict=True))
    unloaded = ", ".join(sorted(names[key] for key in logs.mechanism.unloaded_units if names[key]))
    yield Fitted(
        "mechanism",
        "unloading" if unloaded else "loading",
        "fitted" if logs.mechanism.loading_line else "assumed",
        f"velocity-density crossplot: {unloaded or 'no unit'} unloaded" if len(samples) else "no offset has shale logs",
    )
    # A coefficient that several laws have is given for the one with the largest share.
    laws = [logs.fits[name] for name in sorted(logs.weights, key=lambda name: -logs.weights[name])]
    for name in dict.fromkeys(name for law in laws for name in law.values):
        law = next(each for each in laws if name in each.values)
        value, misfit = law.values[name], law.range_misfit if law.misfit is None else law.misfit
        if name in law.free or (name == "clay_effect" and len(samples)):
            yield Fitted(name, value, "fitted", evidence, misfit, "sg")
        elif unloaded or name not in ("bowers_u", "eaton_unloading_exponent"):
            yield Fitted(name, value, "assumed", "a textbook value: no measured overpressure to fit it to")
    if logs.chosen == "bowers" and unloaded:
        peak = float(samples.fastest[samples.unit.isin(logs.mechanism.unloaded_units)].median())
        yield Fitted("bowers_vmax_m_s", peak, "fitted", "median of each well's fastest shale above the unloaded units")
    for key, shift in fit.shifts.items():
        if abs(shift) >= 0.005 and key:
            yield Fitted(
                "shale_shift",
                shift,
                "fitted",
                counted((samples.unit == key).sum(), "shale sample"),
                formation=names[key],
            )
    yield Fitted(
        "overbalance_sg",
        overbalance.sg,
        "fitted" if overbalance.units else "assumed",
        f"heavy mud beside measured pressure in {counted(overbalance.units, 'tested unit')}",
        left_out=_left_out(fitted, "mud.csv"),
    )


def _stress(fitted: Calibration) -> Iterator[Fitted]:
    stress, left_out = fitted.stress, _left_out(fitted, "tests.csv", stress=True)
    left_out += tuple(
        Finding(
            "suspect",
            "tests.csv",
            each.line,
            each.well,
            (
                f"{each.kind} of {each.sg:.2f} sg at {each.md:,.0f} m is far from"
                f" the trend's {each.fitted:.2f} sg, so it counts for little there."
            ),
        )
        for each in stress.outliers.itertuples()
    )
    for name, kind, default in (
        ("leak_off_ratio", "LOT", constants.UNCALIBRATED_LEAK_OFF),
        ("shmin_ratio", "XLOT", constants.UNCALIBRATED_SHMIN),
    ):
        edge = not (stress.tests.kind == kind).any()
        tests = stress.tests[stress.tests.kind == ("LOT" if edge else kind)]
        dropped = left_out if kind == "LOT" else ()
        if not len(tests):
            yield Fitted(name, default, "assumed", "no leak-off or closure test", left_out=dropped)
            continue
        ratio = (tests.sg - tests.hydrostatic - tests.overpressure) / (tests.stress - tests.overpressure)
        what = counted(len(tests), "closure pressure" if kind == "XLOT" and not edge else "leak-off test")
        evidence = (
            f"{'lower edge' if edge else 'middle'} of {what} in {counted(tests.well.nunique(), 'well')};"
            " varies with depth and place"
        )
        # A lone test is fitted to itself.
        misfit = float((tests.blind.fillna(tests.fitted) - tests.sg).abs().mean()) if len(tests) > 1 else None
        yield Fitted(
            name, float(ratio.quantile(0.15 if edge else 0.5)), "fitted", evidence, misfit, "sg", left_out=dropped
        )
    for name, value in zip(("xi1", "xi2"), fitted.strains or (), strict=False):
        yield Fitted(
            name, value, "fitted", "equations 16 and 17 at the closure pressures; used by stress_method poroelastic"
        )
    block = fitted.settings.block
    own_shmax = {"huang": block.huang_beta_max, "poroelastic": block.xi2 if block.xi2 is not None else fitted.strains}
    if own_shmax.get(block.stress_method) is None or block.shmax_ratio is not None:
        yield Fitted("shmax_ratio", USUAL_SHMAX_RATIO, "assumed", "no pressure test measures SH")
    yield Fitted("shmax_azimuth_deg", "worst", "assumed", "the worst direction for the well's path")


def _strength(fitted: Calibration) -> Iterator[Fitted]:
    plugs, left_out = fitted.cores.plugs, _left_out(fitted, "cores.csv")
    for measurement, (name, setting, _) in CORE_MEASUREMENTS.items():
        if setting in fitted.cores.corrections:
            for lithology, group in plugs.dropna(subset=measurement).groupby("lithology"):
                misfit = float((group[f"fitted_{name}"] - group[measurement]).abs().mean())
                evidence = f"{counted(len(group), 'plug')} of {Lithology(lithology).name.lower()}"
                unit = {"mpa": "MPa", "deg": "deg"}.get(measurement.rpartition("_")[2], "")
                yield Fitted(
                    setting,
                    float(fitted.cores.corrections[setting][lithology]),
                    "fitted",
                    evidence,
                    misfit,
                    unit,
                    left_out=left_out,
                )
                left_out = ()
    formations = fitted.strength.formations
    if not len(formations):
        yield Fitted("strength_factor", 1.0, "assumed", "no drilling record", left_out=left_out)
        return
    unit, sound = "share of sound hole still called collapsed", formations.gauge + formations.drilled
    failing = float((formations.still_failing * sound).sum() / max(sound.sum(), 1))
    evidence = _hole_evidence(formations[list(OUTCOMES)].sum())
    yield Fitted("strength_factor", fitted.strength.water.block, "fitted", evidence, failing, unit, left_out=left_out)
    for _, row in formations[formations.key != ""].iterrows():
        evidence = _hole_evidence(row)
        if abs(row.oil - row.water) > 0.05:
            evidence += f"; {row.oil:.2f} in oil-based mud"
        left = None if np.isnan(row.still_failing) else row.still_failing
        yield Fitted("strength_factor", row.water, "fitted", evidence, left, unit, row.formation)


def _hole_evidence(metres: pd.Series) -> str:
    parts = {
        f"{metres.gauge:,} m in gauge": metres.gauge,
        f"{metres.enlarged:,} m enlarged": metres.enlarged,
        f"{metres.drilled:,} m drilled with no trouble on record": metres.drilled,
        f"cavings or breakouts at {counted(metres.caved // STEP, 'place')}": metres.caved,
    }
    return ", ".join(text for text, amount in parts.items() if amount)


def _blend(fitted: Calibration) -> Iterator[Fitted]:
    errors, transfer = fitted.errors, fitted.transfer
    if errors.wells:
        evidence = f"each of {counted(len(errors.wells), 'logged well')} predicted from the others"
        yield Fitted("log_depth_share", errors.depth_share, "fitted", evidence)
    if transfer.pore_error is not None:
        evidence = f"each of {counted(transfer.hidden_wells, 'well')} predicted from the others"
        yield Fitted("mud_depth_share", transfer.mud.depth_share, "fitted", evidence)
        yield Fitted("mud_distance_m", transfer.mud.decay.distance, "fitted", evidence)
        yield Fitted("pore_distance_m", transfer.pore.decay.distance, "fitted", evidence)
        yield Fitted("pore_range_scale", transfer.ranges.scale, "fitted", evidence)
        if not any(well.evidence.tests_of(*MEASURED) for well in fitted.wells):
            evidence += ", against pressures that were read from mud or logs: none was measured"
        yield Fitted("blind_pore_error_sg", transfer.pore_error, "fitted", evidence)
