"""What a reader must know of the user's own curves: where they govern, and what they overrule."""

from collections.abc import Iterator

import numpy as np

from mww_plugin.block.interpretations import curves_on
from mww_plugin.calibration.evidence import LOWER_LIMITS, MEASURED
from mww_plugin.calibration.fitted import counted
from mww_plugin.calibration.pore.log_pressure import has_own_trend
from mww_plugin.calibration.pore.post_drill import Basis, PostDrill, pressure_from_mud
from mww_plugin.common.notes import ResultNote
from mww_plugin.common.units import UnitSystem
from mww_plugin.physics.arrays import Array
from mww_plugin.workflows.window.window import Window

CURVE_NAMES = {
    "pore": "pore pressure",
    "pore_low": "low case",
    "pore_high": "high case",
    "shmin": "minimum stress",
    "fracture": "leak-off",
    "collapse": "collapse pressure",
}
_NOTICEABLE, _FAR_UNDER = 0.02, 0.15  # sg
_THIN = 50  # metres
_MOST_NAMED = 5


def governed_rows(result: Window) -> dict[str, Array]:
    """Where each of the well's own curves holds, by its name in words."""
    given = result.earth.user.curves._asdict() if result.earth.user else {}
    return {CURVE_NAMES[name]: np.isfinite(curve) for name, curve in given.items() if np.isfinite(curve).any()}


def interpreted_offsets(result: Window) -> str:
    """The names of the offsets that have curves or settings of their own, or nothing."""
    wells = result.chosen.transfer.wells if result.chosen else ()
    names = [well.evidence.name for well in wells if well.evidence.curves or well.rows.own_settings]
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def bolder_rows(result: Window) -> dict[str, Array]:
    """Where the user's curves open the window further than the machine's evidence would, each under its warning."""
    profile, user = result.profile, result.earth.user
    if user is None:
        return {}
    deep = (profile.md_m >= result.top_hole_md).to_numpy()

    def under(lower: str, higher: str) -> Array:
        return deep & (profile[f"{lower}_sg"] < profile[f"{higher}_sg"] - _NOTICEABLE).to_numpy()

    stressed = np.isfinite(user.shmin)
    return {
        "Your pore pressure is under the machine's low case": user.curves.has_pore & under("pore", "pore_low_machine"),
        "Your high case is under the machine's expected pore pressure": user.curves.has_pore
        & under("pore_high", "pore_machine"),
        "Your stresses raise the upper bound over the machine's": stressed & under("upper_machine", "upper"),
        "Your collapse pressure lowers the lower bound under the machine's": np.isfinite(user.curves.collapse)
        & under("collapse", "collapse_machine")
        & under("lower", "lower_machine"),
    }


def _metres_under_mud(offset: PostDrill, overbalance: float) -> int:
    """A trend that was set for one part of a well can take all the overpressure out of another."""
    rows = offset.rows
    by_user = (offset.basis == Basis.USER) | (has_own_trend(rows) & (offset.basis != Basis.MEASURED))
    if not by_user.any():
        return 0
    under = pressure_from_mud(offset.mud_excess, overbalance) - rows.sg(offset.original_pressure - rows.hydrostatic)
    metres = int((by_user & (under > _FAR_UNDER) & (rows.md > rows.top_hole_md)).sum()) * rows.step
    return metres if metres >= _THIN else 0


def user_notes(result: Window, units: UnitSystem) -> Iterator[ResultNote]:
    """What the user entered that has no effect, or another than it seems to."""
    well, rows = result.well, result.earth.rock.rows
    tests = well.set_aside.get("tests", well.tests)
    is_planned = bool(well.set_aside) or not (well.log_sources or len(well.mud))
    unread = int((tests.use & (tests.md_m > (result.drilling.bit_md if result.drilling else 0.0))).sum())
    if result.chosen and is_planned and unread and tests.kind.isin((*MEASURED, *LOWER_LIMITS, "LOT", "XLOT")).any():
        yield ResultNote(
            "decision",
            f"tests.csv has {counted(unread, 'row')} for {well.name} in hole that is not yet drilled, and a prediction"
            " reads none. Put a pressure that you expect in interpretations.csv, or give the bit's depth.",
        )
    for offset in result.chosen.transfer.wells if result.chosen else ():
        if lowered := _metres_under_mud(offset, result.fitted.overbalance.sg):
            yield ResultNote(
                "decision",
                f"Over {units.depth.text(lowered)} of {offset.evidence.name}, your interpretation puts pore pressure"
                f" more than {units.weight.text(_FAR_UNDER)} under what its mud suggests.",
            )
    if (user := result.earth.user) is None or (typed := curves_on(rows)) is None:
        return
    table = well.interpretations.query("use")
    for name, words in CURVE_NAMES.items():
        holds = np.isfinite(getattr(user.curves, name)).sum()
        if table[f"{name}_sg"].notna().any() and holds <= 1:
            cause = "has one point, so it holds at that depth alone" if holds else "lies outside the hole"
            yield ResultNote("decision", f"Your {words} {cause}. A curve runs from its first row to its last.")
    pore, md = result.profile.pore_sg.to_numpy(), result.profile.md_m.to_numpy()
    for last in np.flatnonzero(np.isfinite(user.curves.pore))[-1:]:
        if last + 1 < len(pore) and pore[last] - pore[last + 1] > _FAR_UNDER:
            yield ResultNote(
                "decision",
                f"Your pore pressure ends at {units.depth.text(md[last])} MD on {units.weight.text(pore[last])}, and"
                f" just below it the machine's {units.weight.text(pore[last + 1])} stands. If the pressure does not"
                " fall there, carry your curve down to TD.",
            )
    if (np.isfinite(typed) & np.isnan(user.curves)).any():
        cause = "Just below the seabed or ground, your pore pressure would be near or past the overburden"
        yield ResultNote("caution", f"{cause}, so there the machine's stands.")
