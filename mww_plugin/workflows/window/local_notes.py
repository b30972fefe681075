"""What a reader must know of the evidence from the target itself: its seismic, and its hole so far."""

from collections.abc import Iterator

import numpy as np

from mww_plugin.calibration import constants
from mww_plugin.calibration.fitted import counted
from mww_plugin.common.units import UnitSystem
from mww_plugin.prediction.local_evidence import NOTICEABLE
from mww_plugin.prediction.seismic.trace import CHECKSHOT
from mww_plugin.workflows.window.window import Window


def seismic_lines(result: Window, units: UnitSystem) -> Iterator[str]:
    if (seismic := result.seismic) is None:
        return
    md, weight, depth = result.profile.md_m.to_numpy(), units.weight.text, units.depth.text
    ahead = md > result.drilling.bit_md if result.drilling else np.ones(len(md), bool)
    rise, high = seismic.rise * ahead, seismic.high_rise * ahead
    name = "The well's own checkshots" if seismic.source == CHECKSHOT else "Seismic velocities"
    if rise.max() > NOTICEABLE:
        yield (
            f"{name} show a slowdown that the offsets do not explain, from {depth(md[rise > NOTICEABLE][0])} MD:"
            f" seismic raises pore pressure by up to {weight(rise.max())}, and its high case by {weight(high.max())}."
        )
    elif high.max() > NOTICEABLE:
        yield (
            f"{name} hint at a slowdown from {depth(md[high > NOTICEABLE][0])} MD that may be noise:"
            f" seismic raises only the high case, by up to {weight(high.max())}."
        )
    else:
        covered = md[np.isfinite(seismic.slowness)]
        yield f"{name}, from {depth(covered[0])} to {depth(covered[-1])} MD, show no unexplained slowdown."


def drilling_lines(result: Window, units: UnitSystem) -> Iterator[str]:
    if result.drilling is None or result.look_ahead is None:
        return
    shoes, weight, depth = result.drilling.shoes, units.weight.text, units.depth.text
    shoe = "No shoe is on record"
    if len(shoes):
        last = shoes.iloc[-1]
        shoe = f"The last shoe, at {depth(last.md_m)}, "
        if np.isfinite(last.leak_off_sg):
            shoe += f"leaked off at {weight(last.leak_off_sg)}, which caps the window ahead until casing is set"
        else:
            shoe += f"held {weight(last.held_sg)} in a FIT" if np.isfinite(last.held_sg) else "has no test on record"
    yield f"The bit is at {depth(result.drilling.bit_md)} MD. {shoe}."
    yield from result.look_ahead.lines(units)
    yield from result.drilling.notes


def local_warnings(result: Window) -> Iterator[str]:
    if drilling := result.drilling:
        own, well = drilling.own, result.well
        if not own.rock.shows_compaction:
            yield f"Well {well.name} has no sonic or resistivity log above the bit, so only its records update it."
        yield from (f"Not used: {finding}" for finding in own.evidence.left_out if "excluded" not in finding.message)
        if unread := [each for each in result.study.findings_on([well]) if each.severity == "dropped"]:
            yield f"{counted(len(unread), 'row')} of this well could not be read. The first: {unread[0]}"
        if drilling.bit_md < result.top_hole_md and well.datum.offshore:
            yield "The bit is in the top hole, and the early warning assumes a riser."
    if seismic := result.seismic:
        yield from (f"Left out of the seismic's calibration: {problem}" for problem in seismic.problems)
        if seismic.source == CHECKSHOT:
            yield "The velocities are checkshots from this well's own hole, so this is not a blind prediction."
        if not seismic.fit.wells:
            yield (
                "The seismic is uncalibrated: no offset has both it and a sonic."
                f" Its bias is taken as within {constants.SEISMIC_BIAS:.0%}, so only a large slowdown can be seen."
            )


def seismic_record(result: Window) -> dict[str, object] | None:
    """For run.json. Bias and scatter are shares of the slowness."""
    if (seismic := result.seismic) is None:
        return None
    fit = seismic.fit
    return {
        "source": seismic.source,
        "calibrated_on": list(fit.wells),
        "resolution_m": fit.resolution,
        "bias": round(float(fit.bias.mean()), 4),
        "scatter": round(float(fit.scatter.mean()), 4),
    }
