"""One drilled well's logs, mud and tests on its rows, with the records that cannot be true left out."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mww_plugin.block.findings import Finding, FindingError
from mww_plugin.block.interpretations import UserCurves
from mww_plugin.block.names import well_key
from mww_plugin.block.rock import Rock, logged_rock
from mww_plugin.block.rows import DepthGrid
from mww_plugin.calibration import constants
from mww_plugin.calibration.events import LOSSES, circulation_along, weigh_events
from mww_plugin.calibration.interpreted import checked_curves
from mww_plugin.common.memory_cache import Cache
from mww_plugin.physics.arrays import Array, ramp

MEASURED = ("RFT", "MDT")
LOWER_LIMITS = ("DST", "kick")
STRESS_TESTS = ("LOT", "XLOT", "FIT", "loss")


@dataclass(frozen=True, eq=False)
class Test:
    """A test on a well's rows: `index` is the row, `pressure` is in MPa, and `line` is its row in tests.csv.

    `sg` is the test as it was recorded. `pressure` is lower for one that is not wholly believed.
    A loss or a kick that stands for a row of events.csv has that row as its `line`, and its kind as `event`. Losses
    are not `placed` if their depth is in doubt, as off bottom.
    """

    kind: str
    md: float
    index: int
    pressure: float
    sg: float
    line: int
    event: str = ""
    placed: bool = True
    year: float = np.nan  # its own, or else its well's


@dataclass(frozen=True, eq=False)
class Evidence:
    """`mud` is the weight that was run, and `mud_limit` the most that can have been run, between two records.

    `events` are those in use, as `weigh_events` gives them. `circulation` is ECD less the mud, where it is known.
    """

    rock: Rock
    mud: Array
    mud_limit: Array
    mud_records: pd.DataFrame
    tests: tuple[Test, ...]
    cores: pd.DataFrame
    events: pd.DataFrame
    circulation: Array
    left_out: tuple[Finding, ...]
    curves: UserCurves | None = None
    cache: Cache = field(default_factory=Cache, init=False, repr=False)

    @property
    def rows(self) -> DepthGrid:
        return self.rock.rows

    @property
    def name(self) -> str:
        return self.rows.well.name

    @cached_property
    def oil_based(self) -> Array:
        """1 in oil-based mud, 0 in water-based mud, and NaN where no record tells.

        A record with no type has the last one above it. Between one of each, the hole may have been in oil.
        """
        md, (depth, kinds) = self.rows.md, self.rows.well.in_use("mud", "md_m", "mud_type")
        last_typed = np.maximum.accumulate(np.where(kinds != "", np.arange(len(kinds)), -1))
        is_oil, below = np.append(kinds == "oil", np.nan)[np.append(last_typed, -1)], np.searchsorted(depth, md)
        ahead = np.where(np.append(depth, np.inf)[below] - md <= constants.MUD_REACH, is_oil[below], np.nan)
        return np.asarray(np.fmax(is_oil[np.searchsorted(depth, md, "right") - 1], ahead))

    def tests_of(self, *kinds: str) -> list[Test]:
        return [test for test in self.tests if test.kind in kinds]

    def finding(self, test: Test, reason: str) -> Finding:
        return _test_finding(self.name, test, reason)


def gather_evidence(rows: DepthGrid) -> Evidence:
    rock = logged_rock(rows)
    left_out: list[Finding] = []
    reported, events = _in_use(rows, "mud", left_out), _in_use(rows, "events", left_out)
    mud, circulation = _clean_mud(reported, rock, left_out), circulation_along(rows, reported, events)
    events = weigh_events(_clean_events(events, mud, rows.well.name, left_out), mud, circulation, rows)
    run, limit = _mud_curves(rows, mud.md_m.to_numpy(), mud.mud_weight_sg.to_numpy())
    tests = _clean_tests(_in_use(rows, "tests", left_out), events, rock, limit, left_out)
    cores = _in_use(rows, "cores", left_out)
    try:
        curves = checked_curves(rock)
    except FindingError as error:
        message = f"{error.finding.message} Until then none of the well's curves is used."
        left_out.append(replace(error.finding, message=message))
        curves = None
    return Evidence(rock, run, limit, mud, tests, cores, events, circulation, tuple(left_out), curves)


def _in_use(rows: DepthGrid, table: str, left_out: list[Finding]) -> pd.DataFrame:
    records = getattr(rows.well, table)
    if not len(records):
        return records
    use = records.use.to_numpy(copy=True)
    for exclusion in rows.settings.exclude:
        if exclusion.table == table and well_key(exclusion.well) == well_key(rows.well.name):
            use &= ~exclusion.matches(records)
    for md, line in zip(records.md_m.to_numpy()[~use], records.row.to_numpy()[~use], strict=True):
        left_out.append(
            Finding("dropped", f"{table}.csv", int(line), rows.well.name, f"at {md:,.0f} m: excluded by the user.")
        )
    return records if use.all() else records[use]


def _clean_mud(records: pd.DataFrame, rock: Rock, left_out: list[Finding]) -> pd.DataFrame:
    """One weight for each depth, without pills and typing errors. Mud that was held over some hole always stays."""
    md, weight, lines = records.md_m.to_numpy(), records.mud_weight_sg.to_numpy(), records.row.to_numpy()
    starts = np.diff(md, prepend=-np.inf) > 0.5
    stop, first = np.cumsum(starts) - 1, np.flatnonzero(starts)
    depth, held = md[first], weight[first]
    for each in np.flatnonzero(np.bincount(stop) > 1):
        held[each] = np.median(weight[stop == each])
    believed, lone = without_spikes(depth, held, rock.rows.sg(rock.overburden)[rock.rows.index(depth)])
    for each in np.flatnonzero(lone[stop] | (np.abs(weight - believed[stop]) > constants.PILL)):
        message = (
            f"{weight[each]:.2f} sg at {md[each]:,.0f} m was not held, so it is taken as a pill or a typing error."
        )
        left_out.append(Finding("dropped", "mud.csv", int(lines[each]), rock.rows.well.name, message))
    return pd.DataFrame({"md_m": depth[~lone], "mud_weight_sg": believed[~lone], "row": lines[first[~lone]]})


def _clean_events(events: pd.DataFrame, mud: pd.DataFrame, well: str, left_out: list[Finding]) -> pd.DataFrame:
    """Without a mud weight that the records on both sides deny, or an ECD that its mud cannot have given."""
    if events.empty:
        return events
    below = mud.md_m.to_numpy() - events.md_m.to_numpy()[:, None]
    near = np.abs(below) <= constants.MUD_REACH
    flanked = (near & (below < 0)).any(axis=1) & (near & (below > 0)).any(axis=1)

    def denied(weight: pd.Series, circulation: float) -> Array:
        over = weight.to_numpy()[:, None] - mud.mud_weight_sg.to_numpy()
        light, heavy = over < -constants.PILL, over > 2 * constants.PILL + circulation
        return np.asarray(flanked & ((light | ~near).all(axis=1) | (heavy | ~near).all(axis=1)))

    wrong = {"mud_weight_sg": denied(events.mud_weight_sg, 0.0)}
    added = (events.ecd_sg - events.mud_weight_sg.mask(wrong["mud_weight_sg"])).to_numpy()
    wrong["ecd_sg"] = denied(events.ecd_sg, constants.MOST_CIRCULATION) | (added < -constants.USUAL_CIRCULATION)
    for column, where in wrong.items():
        for line, md, weight in zip(events.row[where], events.md_m[where], events[column][where], strict=True):
            message = f"only its {column}: {weight:.2f} sg at {md:,.0f} m is far from the mud on record there."
            left_out.append(Finding("dropped", "events.csv", int(line), well, message))
    return events.assign(**{column: events[column].mask(where) for column, where in wrong.items()})


def without_spikes(depth: Array, weight: Array, overburden: Array) -> tuple[Array, Array]:
    """The weights as they are believed, and those that are not believed at all.

    A record that stands out from both its neighbours is drawn back as far as it passes its allowance.
    """
    if len(depth) < 2:
        return weight, weight > np.maximum(overburden + constants.MUD_OVER_OVERBURDEN, 1.2)
    beside, gaps = np.pad(weight, 1, "reflect"), np.pad(np.diff(depth), 1, "edge")
    level = np.clip(weight, np.minimum(beside[:-2], beside[2:]), np.maximum(beside[:-2], beside[2:]))
    spike = weight - level
    # Between records that lie far apart, a whole section may have had its own mud.
    allowed = constants.PILL * np.where(np.maximum(gaps[:-1], gaps[1:]) <= constants.PILL_GAP, 1, 3)
    # A jump at TD may be the kick that stopped the well, so there only a sudden drop is doubted.
    allowed[0], allowed[-1] = (
        np.inf,
        2 * constants.PILL if spike[-1] < 0 and gaps[-1] < constants.SAME_DEPTH else np.inf,
    )
    excess = np.maximum(np.abs(spike) - allowed, 0.0)
    kept = np.maximum(np.abs(spike) - 2 * excess, 0.0)
    over = np.where(spike > constants.PILL, constants.MUD_OVER_OVERBURDEN, constants.HELD_OVER_OVERBURDEN)
    impossible = weight > np.maximum(overburden + over, 1.2)
    return level + np.sign(spike) * kept, ((excess > 0) & (kept == 0)) | impossible


def _mud_curves(rows: DepthGrid, depth: Array, weight: Array) -> tuple[Array, Array]:
    """`Evidence.mud` and `mud_limit`. Mud goes evenly past a shoe, as does the pressure that is read from it."""
    md, casing = rows.md, rows.well.casing
    if not len(depth):
        return np.full(len(md), np.nan), np.full(len(md), np.nan)
    below = np.searchsorted(depth, md).clip(0, len(depth) - 1)
    above = (below - 1).clip(0)
    near = np.minimum(np.abs(md - depth[above]), np.abs(md - depth[below])) <= constants.MUD_REACH
    if rows.well.parent_key != well_key(rows.well.name):
        # Above a sidetrack's first record lies its parent's hole, which other mud drilled.
        near &= md >= depth[0] - constants.SAME_DEPTH
    # The first record says nothing of the mud in hole that was cased before it.
    shoes = casing.md_m.to_numpy()[casing.use.to_numpy(bool)]
    uncased = md > shoes[shoes < depth[0] - constants.SHOE_MUD].max(initial=-np.inf)
    run = np.where(near & uncased, np.interp(md, depth, weight), np.nan)
    # Below its last record a well may have weighted up, so there the mud sets no limit.
    return run, np.where(near & (md <= depth[-1] + 30), np.maximum(weight[above], weight[below]), np.nan)


def _clean_tests(
    records: pd.DataFrame, events: pd.DataFrame, rock: Rock, mud_limit: Array, left_out: list[Finding]
) -> tuple[Test, ...]:
    rows, tests = rock.rows, {}
    years = [year if np.isfinite(year) else np.floor(rows.well.year) for year in records.year]
    for kind, md, pressure, line, year in zip(
        records.kind, records.md_m, records.pressure_mpa, records.row, years, strict=True
    ):
        index = int(rows.index(md))
        weight = float(pressure / rows.mpa(1.0)[index] * rows.tvd[index] / rows.well.path.tvd_at(md))
        tests[kind, md, pressure] = Test(kind, md, index, weight * rows.mpa(1.0)[index], weight, int(line), year=year)
    for event in events.dropna(subset="shown_sg").itertuples() if len(events) else ():
        tests[event.kind, event.md_m, event.shown_sg] = _event_test(event, rows, tests.values())
    overburden, hydrostatic = rows.sg(rock.overburden), rows.sg(rows.hydrostatic)
    kept = []
    for test in tests.values():
        beside = [
            other.sg
            for other in tests.values()
            if other.kind in MEASURED and abs(other.md - test.md) < constants.SAME_DEPTH
        ]
        # Two tests that agree outrank a mud record.
        confirmed = (
            sum(
                other.kind not in STRESS_TESTS
                and abs(other.md - test.md) < 2 * constants.SAME_DEPTH
                and abs(other.sg - test.sg) < constants.TESTS_AGREE
                for other in tests.values()
            )
            > 1
        )
        mud = np.nan if confirmed else mud_limit[test.index]
        reason = _impossible(test, overburden[test.index], hydrostatic[test.index], mud, beside)
        reason = "lies at the seabed or ground" if rows.burial[test.index] < 10 else reason
        if reason:
            left_out.append(_test_finding(rows.well.name, test, reason))
        elif test.kind in (*MEASURED, "DST") and np.isfinite(mud):
            # The further above its mud, the less a pressure is believed, until it says no more than that mud.
            doubt = ramp(test.sg - mud, constants.OVER_MUD / 3, constants.OVER_MUD)
            believed = test.sg - doubt * (test.sg - mud + constants.USUAL_OVERBALANCE)
            kept.append(replace(test, pressure=float(test.pressure * believed / test.sg)) if doubt else test)
        else:
            kept.append(test)
    return tuple(kept)


def _event_test(event: Any, rows: DepthGrid, tests: Iterable[Test]) -> Test:
    """A row of `weigh_events` as a loss or a kick."""
    index = int(rows.index(event.md_m))
    test = Test("kick", event.md_m, index, event.shown_sg * rows.mpa(1.0)[index], event.shown_sg, event.row, event.kind)
    if event.kind not in LOSSES:
        return test
    # Rock that held more in a shoe test is not where that mud went.
    held = any(
        each.kind in ("FIT", "LOT") and abs(each.md - test.md) <= constants.TESTED_HOLE and each.sg > test.sg
        for each in tests
    )
    return replace(test, kind="loss", sg=event.weight_sg, placed=event.stage == "drilling" and not held)


def _impossible(test: Test, overburden: float, hydrostatic: float, mud: float, beside: list[float]) -> str:
    if test.kind in STRESS_TESTS:
        if test.sg > overburden + constants.SHOE_OVER_OVERBURDEN:
            return "is too far above the overburden to be true"
        return "is no higher than hydrostatic pressure" if test.kind != "loss" and test.sg <= hydrostatic else ""
    # The overburden is an estimate, and a kick is a fact.
    if test.sg >= overburden + constants.KICK_OVER_OVERBURDEN * (test.kind == "kick"):
        return "exceeds the overburden"
    if test.kind == "DST" and test.sg < hydrostatic:
        return "is below hydrostatic, so it is a flowing pressure"
    if test.kind != "kick" and test.sg > mud + constants.OVER_MUD:
        return f"is far above the {mud:.2f} sg mud that drilled it"
    if (
        test.kind in MEASURED
        and len(beside) >= 3
        and sum(abs(test.sg - other) < 1.5 * constants.TESTS_AGREE for other in beside) == 1
    ):
        return "disagrees with all the tests beside it"
    return ""


def _test_finding(well: str, test: Test, reason: str) -> Finding:
    message = f"{test.event or test.kind} of {test.sg:.2f} sg at {test.md:,.0f} m {reason}."
    return Finding("dropped", "events.csv" if test.event else "tests.csv", test.line, well, message)
