"""Work the sums of docs/worked_example.md again, from a prediction of the synthetic example.

    python scripts/refresh_worked_example.py

Each `text` block of the page is rewritten, in order, and its prose is left alone. The sums use plain arithmetic, as a
reader would, and the script stops if one of them does not reach the product's own answer.
"""

import re
import tempfile
from collections.abc import Iterator
from math import asin, degrees, exp, log, radians, sin
from pathlib import Path

import numpy as np
import pandas as pd

import mww_plugin as mww
from mww_plugin.calibration.pore.log_methods import SONIC_TREND, shale_state
from mww_plugin.calibration.pore.post_drill import PostDrill

PAGE = Path(__file__).parents[1] / "docs" / "worked_example.md"
TARGET, OFFSET, MD, UNIT, UNIT_BELOW = "P1", "C4", 2000, "Grey Mudstone", "S1"
G = 0.00980665
CASES = (("low", "_low"), ("expected", ""), ("high", "_high"))


def agree(what: str, by_hand: float, product: float, tolerance: float = 0.002) -> None:
    """Stop if the page's sum is no longer what the product does."""
    if not abs(by_hand - product) <= tolerance:
        raise SystemExit(f"{what}: the page's sum gives {by_hand:.4f}, and the product {product:.4f}. Mend the page.")


def span(well: mww.Well) -> tuple[float, float]:
    """The vertical depths of the unit's top and base."""
    picks = {pick.name: pick.md for pick in well.picks}
    top, base = well.path.tvd_at(np.array([picks[UNIT], picks[UNIT_BELOW]]))
    return float(top), float(base)


def matched_depth(target: mww.Well, offset: PostDrill, row: int) -> str:
    """Step 1."""
    (top, base), (own_top, own_base) = span(target), span(offset.rows.well)
    share = (MD - top) / (base - top)
    depth = own_top + share * (own_base - own_top)
    agree("The matched depth", depth, offset.rows.tvd[row], 1.0)
    return f"""\
share of the unit in {TARGET} = ({MD} - {top:.1f}) / ({base:.1f} - {top:.1f}) = {share:.3f}
matching depth in {OFFSET}    = {own_top:.1f} + {share:.3f} × ({own_base:.1f} - {own_top:.1f}) = {depth:.0f} m"""


def offset_pressure(result: mww.Result, offset: PostDrill, row: int) -> Iterator[str]:
    """Step 2: one law by hand, and then what the product makes of all of them."""
    logs, rows = result.fitted.logs, offset.rows
    shale = {name: float(values[row]) for name, values in shale_state(offset.rock).items()}
    sv, ph, burial, dt, index = (
        shale[name] for name in ("overburden", "hydrostatic", "burial", "sonic", "gamma_index")
    )
    fit, per_sg = logs.fits["eaton_tapered"], G * rows.tvd[row]
    mudline, matrix, decay = (fit.values[name] for name in SONIC_TREND)
    n, taper, clay = (fit.values[name] for name in ("eaton_exponent", "eaton_taper", "clay_effect"))
    normal = matrix + (mudline - matrix) * exp(-decay * burial / 1000)
    shift = fit.shifts[rows.unit_key[row]]
    lag = log(dt / normal) - shift - clay * (index - 0.85)
    left = (1 - taper * n * lag) ** (1 / taper)
    pore = sv - left * (sv - ph)
    laws = logs._by_law(offset.rock, lambda law, values: law.pressure(values, law.reading(values)))[:, row]
    agree("The tapered law", pore, laws[list(logs.weights).index("eaton_tapered")])
    yield f"""\
{OFFSET}'s shale       = {dt:.1f} µs/ft, with a gamma-ray index of {index:.2f}, at {burial:.0f} m below the ground
overburden    Sv = {G:.6f} × {sv / G / burial:.3f} g/cm³ × {burial:.0f} m = {sv:.2f} MPa
hydrostatic   Ph = {G:.6f} × 1.03 g/cm³ × {burial:.0f} m = {ph:.2f} MPa
normal sonic     = {matrix:.1f} + ({mudline:.1f} - {matrix:.1f}) × exp(-{decay:.3f} × {burial / 1000:.3f}) \
= {normal:.1f} µs/ft
lag              = ln({dt:.1f} / {normal:.1f}) - ({shift:.4f}) - {clay:.3f} × ({index:.2f} - 0.85) = {lag:.4f}
stress left      = (1 - {taper:.3f} × {n:.2f} × {lag:.4f}) ^ (1 / {taper:.3f}) = {left:.3f}
pore pressure P  = {sv:.2f} - {left:.3f} × ({sv:.2f} - {ph:.2f}) = {pore:.2f} MPa"""
    smoothed = offset.pressure[row]
    lines = [
        f"{name:<18}{weight:>7.0%}{law:>9.2f} MPa"
        for (name, weight), law in zip(logs.weights.items(), laws, strict=True)
    ]
    yield "\n".join(
        [
            f"{'law':<18}{'weight':>7}{'pressure':>13}",
            *lines,
            f"{'their mean':<25}{offset.from_logs[row]:>9.2f} MPa",
            f"{'smoothed along the well':<25}{smoothed:>9.2f} MPa, or {smoothed / per_sg:.3f} sg",
        ]
    )


def carried_pressure(result: mww.Result, offset: PostDrill, own_row: int, row: int) -> Iterator[str]:
    """Step 3: one offset by hand, and then the weighted mean of all."""
    assert result.chosen
    transfer, at = result.chosen.transfer, result.profile.iloc[row]
    excess = offset.pressure[own_row] - offset.rows.hydrostatic[own_row]
    there, here = offset.rows.normal_stress[own_row], result.earth.rock.rows.normal_stress[row]
    yield f"""\
overpressure in {OFFSET} = {offset.pressure[own_row]:.2f} - {offset.rows.hydrostatic[own_row]:.2f} = {excess:.2f} MPa
normal stress      = {there:.2f} MPa in {OFFSET}, and {here:.2f} MPa in {TARGET}
carried to {TARGET}      = {excess:.2f} × {here:.2f} / {there:.2f} = {excess * here / there:.2f} MPa
as a mud weight    = {excess * here / there:.2f} / ({G:.6f} × {MD}) = {excess * here / there / G / MD:.3f} sg"""
    knot = transfer._knot_of_row[row]
    weights, values = transfer._estimate.weights[..., knot], transfer.pore_witnesses.values[..., knot]
    wells = pd.DataFrame(
        {"weight": weights.sum(axis=0), "part": (weights * values).sum(axis=0)},
        [each.evidence.name for each in transfer.wells],
    ).sort_values("weight", ascending=False)
    wells = pd.concat([wells[:4], wells[4:].sum().to_frame("the others").T])
    mean = wells.part.sum()
    agree("Pore pressure", at.hydrostatic_sg + mean, at.pore_sg, 0.005)
    yield "\n".join(
        [
            f"{'offset':<12}{'weight':>7}{'overpressure':>15}",
            *(f"{name:<12}{weight:>7.0%}{part / weight:>12.3f} sg" for name, weight, part in wells.itertuples()),
            f"{'weighted mean':<19}{mean:>12.3f} sg",
            "",
            f"pore pressure = {at.hydrostatic_sg:.3f} hydrostatic + {mean:.3f} = {at.hydrostatic_sg + mean:.3f} sg",
            f"smoothed      = {at.pore_sg:.3f} sg, or {at.pore_mpa:.2f} MPa",
            f"its range     = {at.pore_low_sg:.2f} to {at.pore_high_sg:.2f} sg",
        ]
    )


def wall_and_window(result: mww.Result, row: int) -> Iterator[str]:
    """Steps 4 to 7."""
    at, per_sg = result.profile.iloc[row], G * MD
    fitted = result.calibration[result.calibration.evidence.str.endswith("of shale")].set_index("name").value
    sv, pore, ratio = at.overburden_sg * per_sg, at.pore_mpa, result.earth.shmin_ratio[row]
    shmin = pore + ratio * (sv - pore)
    shmax = 1.08 * shmin
    agree("SH", shmax / per_sg, at.shmax_sg)
    yield f"""\
Sv = {at.overburden_sg:.3f} sg × {G:.6f} × {MD} = {sv:.2f} MPa
Sh = {pore:.2f} + {ratio:.3f} × ({sv:.2f} - {pore:.2f}) = {shmin:.2f} MPa, or {shmin / per_sg:.2f} sg
SH = 1.08 × {shmin:.2f} = {shmax:.2f} MPa"""

    speed, factor, shift = 304.8 / at.sonic_us_ft, fitted.core_ucs_factor, fitted.core_friction_shift_deg
    intact, friction = factor * 0.77 * speed**2.93, degrees(asin((speed - 1) / (speed + 1))) + shift
    ucs = at.strength_factor * intact
    slope = (1 + sin(radians(friction))) / (1 - sin(radians(friction)))
    yield f"""\
V        = 304.8 / {at.sonic_us_ft:.1f} µs/ft = {speed:.3f} km/s
intact   = {factor:.3f} × 0.77 × {speed:.3f} ^ 2.93 = {intact:.2f} MPa
UCS      = {at.strength_factor:.3f} × {intact:.2f} = {ucs:.2f} MPa
friction = asin(({speed:.3f} - 1) / ({speed:.3f} + 1)) - {-shift:.1f}° = {friction:.1f}°
q        = (1 + sin {friction:.1f}°) / (1 - sin {friction:.1f}°) = {slope:.3f}"""

    collapse, breakdown = (3 * shmax - shmin - ucs + (slope - 1) * pore) / (slope + 1), 3 * shmin - shmax - pore
    agree("Collapse", collapse / per_sg, at.collapse_sg)
    agree("Breakdown", breakdown / per_sg, at.breakdown_sg)
    yield f"""\
collapse  = (3 × {shmax:.2f} - {shmin:.2f} - {ucs:.2f} + {slope - 1:.3f} × {pore:.2f}) / {slope + 1:.3f} \
= {collapse:.2f} MPa, or {collapse / per_sg:.2f} sg
breakdown = 3 × {shmin:.2f} - {shmax:.2f} - {pore:.2f} = {breakdown:.2f} MPa, or {breakdown / per_sg:.2f} sg"""

    margins = mww.Parameters()
    lower, upper = max(at.pore_sg, at.collapse_sg), min(at.shmin_sg, at.overburden_sg, at.breakdown_sg)
    lowest, highest = lower + margins.lower_margin_sg, upper - margins.upper_margin_sg
    mud = max(min(at.offset_mud_sg, highest), lowest)
    agree("The upper bound", upper, at.upper_sg)
    agree("The mud weight", mud, at.mud_weight_sg)
    yield f"""\
lower bound  = max({at.pore_sg:.2f}, {at.collapse_sg:.2f}) = {lower:.2f} sg, set by {at.lower_limit}
upper bound  = min({at.shmin_sg:.2f}, {at.overburden_sg:.2f}, {at.breakdown_sg:.2f}) \
= {upper:.2f} sg, set by {at.upper_limit}
with margins = {lowest:.2f} to {highest:.2f} sg
offsets' mud = {at.offset_mud_sg:.2f} sg
mud weight   = {mud:.2f} sg ({at.mud_weight_reason}), which is {at.stability}"""


def sums(block: Path) -> Iterator[str]:
    """The page's blocks, from the folder of the synthetic example."""
    result = mww.predict(block, TARGET, seismic=False)
    offset, row = result.fitted[OFFSET], int(np.flatnonzero(result.profile.md_m == MD)[0])
    own_row = int(result.study.match(result.earth.rock.rows, offset.rows).by_tops[row])
    yield matched_depth(result.well, offset, own_row)
    yield from offset_pressure(result, offset, own_row)
    yield from carried_pressure(result, offset, own_row, row)
    yield from wall_and_window(result, row)
    truth, at = pd.read_csv(block / "truth" / f"{TARGET}.csv").set_index("md_m").loc[MD], result.profile.iloc[row]
    cases = pd.DataFrame({case: at[truth.index.str.replace("_sg", f"{end}_sg")].to_numpy(float) for case, end in CASES})
    yield cases.set_index(truth.index).assign(true=truth).to_string(float_format="{:.2f}".format, col_space=9)


def refreshed(block: Path) -> str:
    """The page, with today's numbers."""
    *prose, end = re.split(r"(?s)```text\n.*?```", PAGE.read_text(encoding="utf-8"))
    return "".join(f"{words}```text\n{each}\n```" for words, each in zip(prose, sums(block), strict=True)) + end


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        PAGE.write_text(refreshed(mww.make_example(Path(scratch) / "block")), encoding="utf-8")
