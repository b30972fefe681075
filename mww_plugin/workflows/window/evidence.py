"""What a result rests on, and how far its well lies outside that evidence."""

from collections.abc import Iterator

import numpy as np

from mww_plugin.calibration import constants
from mww_plugin.calibration.report import calibrated_parts
from mww_plugin.common.units import UnitSystem
from mww_plugin.physics.arrays import Array, weighted_mean
from mww_plugin.workflows.window.window import Window

# The profile's `pore_basis`, as the four kinds of evidence. Between two readings of the logs, it still rests on them.
_KINDS = {
    "measurements": ("measured",),
    "logs": ("logs", "interpolated", "seismic"),
    "mud": ("mud",),
    "assumption": ("assumed", ""),
}
# Tests must speak for this share of the hole before it is called calibrated: at all, and as a whole.
_SOME, _MOST = 0.2, 0.8
FAR = 25_000.0  # metres to the nearest offset, from which the first line gives that distance
_UNLIKE_BURIAL, _UNLIKE_WATER, _UNSEEN = 300.0, 150.0, 20  # metres from which each is worth saying


def evidence_shares(result: Window) -> dict[str, float]:
    """The share of the hole below the top hole whose pore pressure rests on each kind of evidence."""
    basis = result.profile.pore_basis[_deep(result)]
    shares = {kind: float(basis.isin(bases).mean()) for kind, bases in _KINDS.items()}
    return shares | ({"your curves": float((basis == "user").mean())} if (basis == "user").any() else {})


def tested_rows(result: Window) -> dict[str, Array]:
    """Where tests support pore pressure, and stress. They speak only for their own depths, pressures and area."""
    earth, fitted = result.earth, result.fitted
    rows, near = earth.rock.rows, ~earth.remote
    as_tested = (result.profile.pore_basis == "measured") | (result.profile.pore_sg < fitted.logs.checked_up_to + 0.1)
    trends = [each for each in (fitted.stress.leak_off, fitted.stress.closure) if each]
    # A shoe's test is taken to hold for the section that is drilled from it.
    reach = [(each.beyond(rows.burial) >= 0) & (each.beyond(rows.burial) < constants.SECTION_REACH) for each in trends]
    return {
        "pore pressure": near & as_tested.to_numpy() & (earth.noise < constants.TESTED_NOISE),
        "stress": near & np.any([np.zeros(len(rows), bool), *reach], axis=0),
    }


def calibration_label(result: Window) -> str:
    """`calibrated` only where tests support most of the hole, and the depth of its highest pressure."""
    deep, peak = _deep(result), int(result.profile.pore_sg.fillna(0).argmax())
    tested = tested_rows(result)
    missing = [part for part, rows in tested.items() if rows[deep].mean() < _SOME]
    if len(missing) == len(tested):
        return "uncalibrated"
    if not calibrated_parts(result.fitted)["strength"]:
        missing.append("strength")
    if missing:
        return f"{' and '.join(missing)} uncalibrated"
    whole = all(rows[deep].mean() >= _MOST and rows[peak] for rows in tested.values())
    return "calibrated" if whole else "only partly checked by tests"


def nearest_offset(result: Window) -> float:
    """In metres; 0 for a well's own analysis."""
    return min(each.distance for each in result.chosen.used) if result.chosen else 0.0


def evidence_lines(result: Window, units: UnitSystem) -> Iterator[str]:
    """What the well rests on, and in which ways it is unlike its offsets."""
    shares = ", ".join(f"{share:.0%} on {kind}" for kind, share in evidence_shares(result).items() if share >= 0.005)
    md, deep, checked = result.profile.md_m.to_numpy(), _deep(result), []
    for part, rows in tested_rows(result).items():
        if (rows & deep).any():
            checked.append(f"{part} in {rows[deep].mean():.0%} of it, down to {units.depth.text(md[rows][-1])} MD")
    tests = f"Tests support {', and '.join(checked)}." if checked else "No test supports it."
    yield f"Below the top hole, pore pressure rests {shares}. {tests}"
    if outside := list(outside_evidence(result, units)):
        yield f"Outside its evidence: {'; '.join(outside)}."


def outside_evidence(result: Window, units: UnitSystem) -> Iterator[str]:
    """Each way in which the target lies beyond what its offsets met."""
    if result.chosen is None:
        return
    transfer, rows, depth = result.chosen.transfer, result.earth.rock.rows, units.depth.text
    if (nearest := nearest_offset(result)) > FAR:
        yield f"the nearest offset is {distance_text(nearest, units)} away"
    elif (logs := min((each.distance for each in result.chosen.used if each.coverage), default=0.0)) > FAR:
        unused = "" if result.earth.rock.is_logged else ", so the rock follows trends"
        yield f"the nearest sonic log is {distance_text(logs, units)} away{unused}"
    water = np.array([well.rows.well.datum.water_depth or 0.0 for well in transfer.wells])
    own = rows.well.datum.water_depth or 0.0
    if abs(beyond := own - np.clip(own, water.min(), water.max())) > _UNLIKE_WATER:
        yield f"the water is {depth(abs(beyond))} {'deeper' if beyond > 0 else 'shallower'} than at any offset"
    burial = np.nan_to_num(weighted_mean(transfer.blend.extra_burial, transfer.weights * transfer.informed))
    if abs(burial[row := np.abs(burial).argmax()]) > _UNLIKE_BURIAL:
        side = "deeper" if burial[row] > 0 else "shallower"
        yield f"{rows.formation[row] or 'its rock'} lies {depth(abs(burial[row]))} {side} than in the offsets"
    if (unseen := int((result.earth.unsupported & _deep(result)).sum())) >= _UNSEEN:
        yield f"no offset has a record of {depth(unseen)} of its rock"


def distance_text(metres: float, units: UnitSystem) -> str:
    """In whole kilometres, or in miles beside feet."""
    return f"{metres / 1000:,.0f} km" if units.name == "metric" else f"{metres / 1609.344:,.0f} miles"


def _deep(result: Window) -> Array:
    md = result.profile.md_m.to_numpy()
    return np.asarray(md >= min(result.top_hole_md, md[-1]))
