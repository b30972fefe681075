"""What a reader of a result must know: its warnings, and its summary."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from mww_plugin.calibration.ranges import FEW_OFFSETS
from mww_plugin.calibration.report import calibrated_parts
from mww_plugin.common.notes import ResultNote, folded
from mww_plugin.common.units import UnitSystem
from mww_plugin.formats.results.tables import in_units
from mww_plugin.physics.arrays import Array, runs
from mww_plugin.physics.stress import frictional_minimum
from mww_plugin.workflows.cnn.notes import agreement_line, profile_warnings
from mww_plugin.workflows.lstm.notes import model_warnings, use_line
from mww_plugin.workflows.window.data_notes import data_notes
from mww_plugin.workflows.window.local_notes import drilling_lines, local_warnings, seismic_lines
from mww_plugin.workflows.window.record_notes import record_warnings
from mww_plugin.workflows.window.window import Window

_HIGH_PRESSURE, _HIGH_TEMPERATURE = 69.0, 150.0
_RELAXED = 0.01  # sg
_USUAL_EXPONENTS = {"eaton_exponent": (2, 6), "resistivity_exponent": (0.6, 2)}


def narrowest_row(result: Window) -> pd.Series | None:
    """Below the top hole, where the window always closes on the seabed or ground."""
    known = result.profile[result.profile.stability != "unknown"]
    deep = known[known.md_m >= max(result.top_hole_md, result.drilling.bit_md + 1 if result.drilling else 0)]
    rows = deep if len(deep) else known
    return rows.loc[(rows.upper_sg - rows.lower_sg).idxmin()] if len(rows) else None


def headline(result: Window, units: UnitSystem) -> str:
    row = narrowest_row(result)
    if row is None:
        return "Nothing is known at any depth of this well."
    weight, width = units.weight.text, units.weight.span(row.lower_sg, row.upper_sg)
    place = f"at {units.depth.text(row.md_m)} MD" + (f" in {row.formation}" if row.formation else "")
    lower, upper = f"{row.lower_limit} ({weight(row.lower_sg)})", f"{row.upper_limit} ({weight(row.upper_sg)})"
    if row.upper_sg < row.lower_sg:
        return f"No window {place}: {lower} exceeds {upper}."
    ahead = result.drilling and row.md_m > result.drilling.bit_md
    return (
        f"Narrowest window {'ahead of the bit' if ahead else 'below the top hole'}:"
        f" {width} {place}, between {lower} and {upper}."
    )


def calibration_label(result: Window) -> str:
    parts = calibrated_parts(result.fitted)
    if not (parts["pore pressure"] or parts["stress"]):
        return "uncalibrated"
    missing = [part for part, calibrated in parts.items() if not calibrated]
    return f"{' and '.join(missing)} uncalibrated" if missing else "calibrated"


def summary_lines(result: Window, units: UnitSystem) -> list[str]:
    profile, weight = result.profile, units.weight.text
    lines = [f"{result.well.name}: {result.basis_text}; {calibration_label(result)}.", *drilling_lines(result, units)]
    lines += [headline(result, units), *seismic_lines(result, units)]
    if profile.pore_sg.notna().any():
        row = profile.loc[profile.pore_sg.idxmax()]
        beyond = result.chosen and row.pore_worst_sg > row.pore_high_sg + 0.005
        worst = f", worst case {weight(row.pore_worst_sg)} from {row.pore_worst_well}" if beyond else ""
        lines.append(
            "Highest pore pressure:"
            f" {weight(row.pore_sg)} at {units.depth.text(row.md_m)} MD (basis: {row.pore_basis}),"
            f" high case {weight(row.pore_high_sg)}{worst}."
        )
    if result.lstm:
        lines.append(use_line(result.lstm))
    shares = profile.stability.value_counts(normalize=True)
    classes = ", ".join(
        f"{shares[name]:.0%} {name}" for name in ("stable", "critical", "unstable", "unknown") if name in shares
    )
    lines.append(f"With the {'given' if 'judged_mud_sg' in profile else 'recommended'} mud weight: {classes}.")
    return [*lines, agreement_line(result.cnn.card, profile)] if result.cnn else lines


def mud_programme(result: Window, units: UnitSystem) -> list[dict[str, float]]:
    """The mud that was judged, as each weight with the depth from which it holds."""
    judged = result.profile.reindex(columns=["md_m", "judged_mud_sg"]).dropna()
    return in_units(judged[judged.judged_mud_sg.diff() != 0], units).round(4).to_dict("records")


def notes_for(result: Window, units: UnitSystem) -> list[ResultNote]:
    """The gravest first."""
    cautions = [
        *local_warnings(result),
        *_evidence(result),
        *record_warnings(result.fitted, units),
        *(model_warnings(result.lstm) if result.lstm else ()),
        *_by_depth(result, units),
        *(profile_warnings(result.cnn.card, result.profile, result.top_hole_md, units) if result.cnn else ()),
    ]
    return folded(
        [
            *data_notes(result),
            *(ResultNote("caution", text) for text in cautions),
            *(ResultNote("detail", text) for text in _assumptions(result)),
        ]
    )


def warnings_for(result: Window, units: UnitSystem) -> list[str]:
    return [note.text for note in notes_for(result, units)]


def _evidence(result: Window) -> Iterator[str]:
    parts, logs = calibrated_parts(result.fitted), result.fitted.logs
    if not parts["pore pressure"]:
        yield "Pore pressure is uncalibrated: no pressure was measured, so it rests on logs and the mud that was used."
    elif not logs.checked_up_to:
        yield (
            "No measured overpressure confirms the logs' response,"
            " so away from the tests pore pressure is less certain."
        )
    if not parts["stress"]:
        yield (
            "Stress is uncalibrated: there is no leak-off or closure test, so the upper bound rests on assumed ratios."
        )
    if not parts["strength"]:
        yield "Strength is uncalibrated: there are no cores and no mud records."
    if result.chosen and len({match.offset.well.parent_key for match in result.chosen.blend.matches}) < FEW_OFFSETS:
        yield f"With fewer than {FEW_OFFSETS} offsets the ranges are held wide, and may still be too narrow."
    for name, (lowest, highest) in _USUAL_EXPONENTS.items():
        value = logs.fits[logs.chosen].values.get(name, lowest)
        if not lowest <= value <= highest:
            yield f"{name} is {value:.1f}, outside the usual {lowest} to {highest}."


def _by_depth(result: Window, units: UnitSystem) -> Iterator[str]:
    profile, rows = result.profile, result.earth.rock.rows
    deep = profile.md_m >= result.top_hole_md
    stresses = profile[["overburden_sg", "shmax_sg", "shmin_sg"]]
    holds = frictional_minimum(stresses.max(axis=1), profile.pore_sg, friction=rows.setting("fault_friction"))
    closed_form = (rows.setting("collapse_method") == "paper") | (rows.setting("breakdown_method") == "paper")
    conditions = {
        "Nothing is known": profile.stability == "unknown",
        "An input of the LSTM is outside its training range": deep & (profile.get("lstm_out_of_range", 0) > 0),
        **_relaxed_by_lstm(profile, units),
        "There is no window": deep & (profile.lower_sg > profile.upper_sg),
        "No offset drilled the unit, so its rock is copied by depth": (profile.match == "depth")
        & (result.method != "depth"),
        "No offset has a unit of this name, so it gets the rock beside it; check its spelling": profile.match
        == "unseen unit",
        "With no sonic log, strength rests on normal compaction": deep & (profile.sonic_basis == "trend"),
        "With no gamma ray, the slower beds are taken as shale; set lithology by formation": (
            profile.sonic_basis == "logs"
        )
        & (profile.lithology == ""),
        "The target lies below the last top that it shares with an offset": profile.match == "below last tie",
        "Pore pressure leans on the offsets' mud, which may have been raised for stability": profile.pore_basis
        == "mud",
        "Pore pressure rests on a slowdown in the seismic, which a change of rock may also cause": profile.pore_basis
        == "seismic",
        "With no shale logs or tests, pore pressure is assumed": profile.pore_basis == "assumed",
        "A sand may be depleted, which lowers the low case and the upper bound": np.isfinite(result.earth.depleted),
        f"The logs alone read over {units.weight.text(0.2)} more than the pore pressure shown": deep
        & (profile.pore_logs_sg > profile.pore_sg + 0.2),
        "The stresses are past the frictional limit of faults": deep & (stresses.min(axis=1) < holds - 1e-6),
        "The friction angle is outside 10 to 50 degrees": (profile.friction_deg < 10) | (profile.friction_deg > 50),
        "The rock is too slow for a sound estimate of shear velocity": deep
        & (profile.sonic_us_ft > 304800 / 1800)
        & (profile.shear_basis == "estimated"),
        "Equations 5 and 6 hold for a vertical well, but this one is inclined": closed_form
        & (profile.inclination_deg > 10),
    }
    for text, where in conditions.items():
        if np.any(where):
            yield f"{text}: {_spans(profile.md_m.to_numpy(), np.asarray(where), units)}."
    gradient = rows.settings.block.temperature_gradient_c_km or 0.0
    if profile.pore_mpa.max() > _HIGH_PRESSURE or 10 + gradient * rows.burial.max() / 1000 > _HIGH_TEMPERATURE:
        yield "High pressure or temperature: the weights are downhole densities, and thermal stress is left out."


def _relaxed_by_lstm(profile: pd.DataFrame, units: UnitSystem) -> dict[str, pd.Series]:
    if "stability_physics" not in profile:
        return {}
    amount = f"by over {units.weight.text(_RELAXED)} from the physics'"
    lighter = profile.mud_weight_physics_sg - profile.mud_weight_sg
    # Either bound counts, since a window that only shifts also admits mud that the physics does not.
    down, up = profile.lower_physics_sg - profile.lower_sg, profile.upper_sg - profile.upper_physics_sg
    return {
        f"The LSTM lowers the recommended mud weight {amount}": lighter > _RELAXED,
        f"The LSTM widens the window {amount}": down.clip(lower=0) + up.clip(lower=0) > _RELAXED,
    }


def _assumptions(result: Window) -> Iterator[str]:
    rock, profile = result.earth.rock, result.profile
    if np.isnan(rock.rows.setting("shmax_ratio")).any():
        yield "SH is assumed to be 1.05 times Sh, with a range of 1.00 to 1.15. Set shmax_ratio if it is known."
    if np.isnan(rock.rows.setting("shmax_azimuth_deg")).any() and profile.inclination_deg.max() > 5:
        yield "The direction of SH is assumed to be the worst for this path. Set shmax_azimuth_deg if it is known."
    if result.chosen and result.method != "depth" and not any(top.uncertainty is not None for top in result.well.picks):
        yield "The target's tops were taken as exact. Give uncertainty_m in tops.csv to widen the ranges for them."
    if (filled := np.isnan(rock["density"]).mean()) > 0.005:
        yield f"{filled:.0%} of the density behind the overburden is filled in from the sonic or a trend."
    if (estimated := (profile.shear_basis == "estimated").mean()) > 0.005:
        yield (
            "Shear velocity, and the elastic properties that follow from it,"
            f" are estimated over {estimated:.0%} of the well."
        )


def _spans(md: Array, where: Array, units: UnitSystem) -> str:
    spans = [(md[start], md[end - 1]) for start, end in runs(where) if where[start]]
    convert = units.depth.convert
    if len(spans) > 3:
        return (
            f"{units.depth.text(where.sum())} in all,"
            f" between {convert(spans[0][0]):,.0f} and {units.depth.text(spans[-1][1])} MD"
        )
    texts = (f"{convert(top):,.0f} to " * int(base > top) + units.depth.text(base) for top, base in spans)
    return f"{', '.join(texts)} MD"
