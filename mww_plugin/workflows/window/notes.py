"""What a reader of a result must know: its warnings, and its summary."""

from collections.abc import Iterator
from types import SimpleNamespace

import numpy as np
import pandas as pd

from mww_plugin.calibration.constants import FEW_OFFSETS, LOW_BEDDING_ANGLE
from mww_plugin.calibration.geomodel import SHMAX_RATIO_RANGE, USUAL_SHMAX_RATIO, unscaled_stress
from mww_plugin.calibration.report import calibrated_parts
from mww_plugin.common.libraries import obstacle
from mww_plugin.common.notes import NoteSeverity, ResultNote, folded
from mww_plugin.common.units import UnitSystem
from mww_plugin.formats.results.tables import in_units
from mww_plugin.physics.arrays import Array, runs
from mww_plugin.physics.stress import frictional_minimum
from mww_plugin.prediction.profile import CURE_OR_CASE
from mww_plugin.workflows.cnn.notes import profile_warnings
from mww_plugin.workflows.lstm.notes import model_warnings, use_line
from mww_plugin.workflows.window.data_notes import data_notes
from mww_plugin.workflows.window.evidence import (
    FAR,
    calibration_label,
    distance_text,
    evidence_lines,
    evidence_shares,
    nearest_offset,
    outside_evidence,
    tested_rows,
)
from mww_plugin.workflows.window.left_out import left_out_notes, low_bedding_angle
from mww_plugin.workflows.window.local_notes import drilling_lines, local_warnings, seismic_lines
from mww_plugin.workflows.window.record_notes import record_notes
from mww_plugin.workflows.window.replay import can_replay, replay_line
from mww_plugin.workflows.window.reservoir_notes import reservoir_notes
from mww_plugin.workflows.window.user_notes import bolder_rows, governed_rows, interpreted_offsets, user_notes
from mww_plugin.workflows.window.window import Window

_CREST_LIFT = 0.05  # sg; one step of mud
_THIN = 10  # metres of hole; less is a seam between two readings
_STRONGER = 1.2  # times the strength, which is worth about 0.05 sg
_RELAXED = 0.01  # sg
_USUAL_EXPONENTS = {"eaton_exponent": (2, 6), "resistivity_exponent": (0.6, 2)}


def narrowest_row(result: Window) -> pd.Series | None:
    """Below the top hole, where the window always closes on the seabed or ground."""
    profile = result.profile
    top = max(result.top_hole_md, result.kickoff_md, result.drilling.bit_md + 1 if result.drilling else 0)
    known = profile.stability.to_numpy() != "unknown"
    deep = known & (profile.md_m.to_numpy() >= top)
    widths = (profile.upper_sg - profile.lower_sg)[deep if deep.any() else known]
    return profile.loc[widths.idxmin()] if len(widths) else None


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
    start = "below the kick-off" if result.kickoff_md else "below the top hole"
    return f"Narrowest window {'ahead of the bit' if ahead else start}: {width} {place}, between {lower} and {upper}."


def basis_line(result: Window, units: UnitSystem) -> str:
    """How the window was made, how far tests check it, and for a frontier well how far away its offsets are."""
    nearest = nearest_offset(result)
    far = f", the nearest {distance_text(nearest, units)} away" if nearest > FAR else ""
    own = ", under your own curves" if result.earth.user else ""
    return f"{result.basis_text}{far}{own}; {calibration_label(result)}"


def summary_lines(result: Window, units: UnitSystem) -> list[str]:
    """What is printed, and what run.json keeps as the summary."""
    lines = [f"{result.well.name}: {basis_line(result, units)}.", *drilling_lines(result, units)]
    lines += [
        *user_lines(result, units),
        headline(result, units),
        *seismic_lines(result, units),
        *highest_pressures(result, units),
    ]
    if result.lstm:
        lines.append(use_line(result.lstm))
    if can_replay(result):
        lines.append(replay_line(result, units))
    return [*lines, *_mud_verdict(result, units), *evidence_lines(result, units)]


def user_lines(result: Window, units: UnitSystem) -> Iterator[str]:
    """Where the user's own curves govern, and which offsets have some."""
    md, table = result.profile.md_m.to_numpy(), result.well.interpretations
    if governed := [f"{name}, {_spans(md, where, units)}" for name, where in governed_rows(result).items()]:
        authors = ", ".join(dict.fromkeys(filter(None, table.author[table.use])))
        yield f"Your own curves{f' (by {authors})' if authors else ''} govern: {'; '.join(governed)}."
    if offsets := interpreted_offsets(result):
        yield f"Your interpretation of {offsets} is carried to this well."


def highest_pressures(result: Window, units: UnitSystem) -> Iterator[str]:
    """Each case has its own maximum, at its own depth."""
    profile = result.profile
    if profile.pore_sg.isna().all():
        return
    middle, high, worst = (profile.loc[profile[f"pore{case}_sg"].idxmax()] for case in ("", "_high", "_worst"))

    def at(weight: float, row: pd.Series) -> str:
        return f"{units.weight.text(weight)} at {units.depth.text(row.md_m)}"

    line = f"Highest pore pressure: {at(middle.pore_sg, middle)} MD (basis: {middle.pore_basis})"
    line += f", high case {at(high.pore_high_sg, high)}"
    if result.chosen and worst.pore_worst_sg > high.pore_high_sg + 0.005:
        line += f", worst case {at(worst.pore_worst_sg, worst)} from {worst.pore_worst_well}"
    yield f"{line}."


def _mud_verdict(result: Window, units: UnitSystem) -> Iterator[str]:
    if "judged_mud_sg" in result.profile:
        profile = result.profile
        start = profile.md_m[profile.judged_mud_sg.notna()].min()
        failing = ((profile.stability == "unstable") & (profile.md_m >= max(start, result.top_hole_md))).to_numpy()
        where = f": {_spans(profile.md_m.to_numpy(), failing, units)}" if failing.any() else " nowhere"
        late = start > result.top_hole_md + _THIN
        below = f"{units.depth.text(start)} MD, where its table starts" if late else "the top hole"
        yield f"Below {below}, the given mud is outside the window{where}."


def mud_programme(result: Window, units: UnitSystem) -> list[dict[str, float]]:
    """The mud that was judged, as each weight with the depth from which it holds."""
    judged = result.profile.reindex(columns=["md_m", "judged_mud_sg"]).dropna()
    return in_units(judged[judged.judged_mud_sg.diff() != 0], units).round(4).to_dict("records")


def notes_for(result: Window, units: UnitSystem) -> list[ResultNote]:
    """The gravest first."""
    cautions = [*local_warnings(result), *(model_warnings(result.lstm) if result.lstm else ())]
    if not result.cnn and (reason := obstacle("onnxruntime")):
        cautions.insert(0, f"The CNN cannot run, so its columns are empty. The window does not need it. {reason}")
    of_data = list(data_notes(result))
    return folded(
        [
            *reservoir_notes(result, units),
            *(ResultNote("decision", text) for text in [result.lstm_note] if text),
            *(note for note in of_data if note.severity == "decision"),
            *user_notes(result, units),
            *_evidence(result, units),
            *record_notes(result, units),
            *_by_depth(result, units),
            *(ResultNote("caution", text) for text in cautions),
            *profile_warnings(result, units),
            # Only the first few cautions are printed, so those on the result go before those on the files.
            *of_data,
            *(ResultNote("detail", text) for text in assumed_lines(result)),
        ]
    )


def warnings_for(result: Window, units: UnitSystem) -> list[str]:
    return [note.text for note in notes_for(result, units)]


def _evidence(result: Window, units: UnitSystem) -> Iterator[ResultNote]:
    parts, logs = calibrated_parts(result.fitted), result.fitted.logs
    if not tested_rows(result)["pore pressure"].any():
        cause = (
            "the measured pressures say too little of this well"
            if parts["pore pressure"]
            else "no RFT or MDT measured it"
        )
        sources = "logs and the mud" if evidence_shares(result)["logs"] else "the mud"
        yield ResultNote("caution", f"Pore pressure is uncalibrated: {cause}, so it rests on {sources} that was used.")
    elif len(logs.samples) and not logs.checked:
        unchecked = "No measured overpressure confirms the logs, so away from the tests pore pressure is less certain."
        yield ResultNote("caution", unchecked)
    if not parts["stress"]:
        yield ResultNote(
            "decision",
            "Stress is uncalibrated: there is no leak-off or closure test, so the upper bound rests on assumed ratios.",
        )
    if not parts["strength"]:
        yield ResultNote("caution", "Strength is uncalibrated: there are no cores and no mud records.")
    if result.chosen and len({match.offset.well.parent_key for match in result.chosen.blend.matches}) < FEW_OFFSETS:
        few = f"With fewer than {FEW_OFFSETS:g} offsets the ranges are held wide, and may still be too narrow."
        yield ResultNote("decision", few)
    remote = result.earth.remote[result.profile.pore_sg.notna()]
    if (nearest_offset(result) > FAR or remote.any()) and (ways := "; ".join(outside_evidence(result, units))):
        yield ResultNote("decision", f"The well lies outside its evidence, so even its ranges may miss: {ways}.")
    for name, (lowest, highest) in _USUAL_EXPONENTS.items():
        value = logs.fits[logs.chosen].values.get(name, lowest)
        if not lowest <= value <= highest:
            yield ResultNote("caution", f"{name} is {value:.1f}, outside the usual {lowest} to {highest}.")


def _by_depth(result: Window, units: UnitSystem) -> Iterator[ResultNote]:
    # Arrays, since pandas takes several times as long to compare texts.
    profile, rows = (
        SimpleNamespace(**{str(name): np.asarray(each) for name, each in result.profile.items()}),
        result.earth.rock.rows,
    )
    deep, basis = profile.md_m >= result.top_hole_md, profile.pore_basis
    stresses = np.array([profile.overburden_sg, profile.shmax_sg, profile.shmin_sg])
    holds = frictional_minimum(stresses.max(axis=0), profile.pore_sg, friction=rows.setting("fault_friction"))
    closed_form = rows.chooses("collapse_method", "paper") | rows.chooses("breakdown_method", "paper")
    assumed = deep & (basis == "assumed")
    has_sonic = profile.sonic_basis == "logs"
    shown_in_water = rows.pinned_or("strength_factor", result.fitted.strength.stated_water.along(rows))
    conditions: dict[NoteSeverity, dict[str, pd.Series | Array]] = {
        "decision": {
            "Nothing is known": profile.stability == "unknown",
            "There is no window": deep & (profile.lower_sg > profile.upper_sg),
            "There is no window for the mud that is held, so cure or case": profile.stability_reason == CURE_OR_CASE,
            "A sand may be depleted, which lowers the low case and the upper bound": np.isfinite(result.earth.depleted)
            & np.isnan(result.earth.reservoir_original_sg),
            "Pore pressure rests on a slowdown in the seismic, which a change of rock may also cause": basis
            == "seismic",
            "The high case is raised for a crest, whose beds may hold the overpressure that they have deeper down in"
            " the offsets": deep & (result.earth.crest_lift > _CREST_LIFT),
            "With no logs, tests or mud, pore pressure is assumed": assumed & (assumed.sum() >= _THIN),
            **_relaxed_by_lstm(result.profile, units),
            **bolder_rows(result),
        },
        "caution": {
            "An input of the LSTM is outside its training range": deep & (getattr(profile, "lstm_out_of_range", 0) > 0),
            "No offset drilled the unit, so its rock is copied by depth": (profile.match == "depth")
            & (result.method != "depth"),
            "No offset has a unit of this name, so it gets the rock beside it; check its spelling": profile.match
            == "unseen unit",
            'Offsets showed more strength in oil-based mud, which counts only with mud_type = "oil"': deep
            & (profile.collapse_sg > profile.pore_sg)
            & (result.fitted.strength_factor(rows, True) > _STRONGER * profile.strength_factor),
            "Strength that offsets showed in mud of no stated type may not hold in water-based mud; give mud_type in"
            " mud.csv": deep
            & ~result.earth.oil_based
            & (profile.collapse_intact_sg > profile.mud_weight_sg)
            & (profile.strength_factor > _STRONGER * shown_in_water),
            "With no sonic log, strength rests on normal compaction": deep & (profile.sonic_basis == "trend"),
            "With no gamma ray, the slower beds are taken as shale; set lithology by formation": has_sonic
            & (profile.lithology == ""),
            "Overpressure is read from the offsets' mud, which may have been raised for stability": (basis == "mud")
            & (profile.pore_sg > profile.hydrostatic_sg + 0.1),
            f"The logs alone read over {units.weight.text(0.2)} more than the pore pressure shown": deep
            & (profile.pore_logs_sg > profile.pore_sg + 0.2),
            f"The hole lies within {LOW_BEDDING_ANGLE:g} degrees of the bedding of shale, where slip may need more mud"
            " than the collapse pressure shown": low_bedding_angle(result.profile),
            "Equations 5 and 6 hold for a vertical well, but this one is inclined": closed_form
            & (profile.inclination_deg > 10),
        },
        "detail": {
            "The target lies below the last top that it shares with an offset": profile.match == "below last tie",
            "The stresses are past the frictional limit of faults": deep & (stresses.min(axis=0) < holds - 1e-6),
            "The friction angle is outside 10 to 50 degrees": (profile.friction_deg < 10) | (profile.friction_deg > 50),
            "The rock is too slow for a sound estimate of shear velocity": deep
            & (profile.sonic_us_ft > 304800 / 1800)
            & (profile.shear_basis == "estimated"),
        },
    }
    for severity, places in conditions.items():
        for text, where in places.items():
            if np.any(where):
                yield ResultNote(severity, f"{text}: {_spans(profile.md_m, np.asarray(where), units)}.")
    yield from left_out_notes(result, units)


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


def assumed_lines(result: Window) -> Iterator[str]:
    """What was assumed for want of data: SH, the tops' uncertainty, and logs that are filled in."""
    rock, profile = result.earth.rock, result.profile
    sea = rock.rows.sg(unscaled_stress(rock.rows))
    deep = profile.md_m >= result.top_hole_md
    ratio = ((profile.shmax_sg - sea) / (profile.shmin_sg - sea))[deep].median()
    if np.isnan(rock.rows.setting("shmax_ratio")).any() and np.isfinite(ratio):
        lowest, highest = (max(ratio + each - USUAL_SHMAX_RATIO, 1.0) for each in SHMAX_RATIO_RANGE)
        if abs(ratio - USUAL_SHMAX_RATIO) < 0.005:
            yield (
                f"SH is assumed to be {ratio:.2f} times Sh, with a range of {lowest:.2f} to {highest:.2f}."
                " Set shmax_ratio if it is known."
            )
        else:
            ratio = (profile.shmax_sg / profile.shmin_sg)[deep].median()
            yield f"By the stress method in the settings, SH is a median {ratio:.2f} times Sh. No test measures it."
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
    texts = ((f"{convert(top):,.0f} to " if base > top else "") + units.depth.text(base) for top, base in spans)
    return f"{', '.join(texts)} MD"
