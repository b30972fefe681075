"""One drilled well's logs, mud and tests on its rows, with the records that cannot be true left out."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from mww_plugin.block.findings import Finding
from mww_plugin.block.names import well_key
from mww_plugin.block.rock import Rock, logged_rock
from mww_plugin.block.rows import DepthGrid
from mww_plugin.physics.arrays import Array, distance_to

MEASURED = ("RFT", "MDT")
LOWER_LIMITS = ("DST", "kick")
STRESS_TESTS = ("LOT", "XLOT", "FIT", "loss")
_MUD_REACH = 500.0
_PILL = 0.15  # sg


@dataclass(frozen=True, eq=False)
class Test:
    """A test on a well's rows: `index` is the row, `pressure` is in MPa, and `line` is its row in tests.csv."""

    kind: str
    md: float
    index: int
    pressure: float
    sg: float
    line: int


@dataclass(frozen=True, eq=False)
class Evidence:
    """`mud` is the weight that was run, and `mud_limit` the most that can have been run, between two records."""

    rock: Rock
    mud: Array
    mud_limit: Array
    mud_records: pd.DataFrame
    tests: tuple[Test, ...]
    cores: pd.DataFrame
    left_out: tuple[Finding, ...]

    @property
    def rows(self) -> DepthGrid:
        return self.rock.rows

    @property
    def name(self) -> str:
        return self.rows.well.name

    @cached_property
    def mud_trust(self) -> Array:
        """1 at a mud record, and less the further the weight is interpolated."""
        recorded = np.isin(np.arange(len(self.rows)), self.rows.index(self.mud_records.md_m))
        return 1 / (1 + (distance_to(self.rows.md, recorded) / 200) ** 2)

    def tests_of(self, *kinds: str) -> list[Test]:
        return [test for test in self.tests if test.kind in kinds]

    def finding(self, test: Test, reason: str) -> Finding:
        return _test_finding(self.name, test, reason)


def gather_evidence(rows: DepthGrid) -> Evidence:
    rock = logged_rock(rows)
    left_out: list[Finding] = []
    mud = _clean_mud(_in_use(rows, "mud", left_out), rock, left_out)
    run, limit = _mud_curves(rows.md, mud.md_m.to_numpy(), mud.mud_weight_sg.to_numpy())
    tests = _clean_tests(_in_use(rows, "tests", left_out), rock, limit, left_out)
    return Evidence(rock, run, limit, mud, tests, _in_use(rows, "cores", left_out), tuple(left_out))


def _in_use(rows: DepthGrid, table: str, left_out: list[Finding]) -> pd.DataFrame:
    records = getattr(rows.well, table)
    use = records.use.to_numpy(copy=True)
    for exclusion in rows.settings.exclude:
        if exclusion.table == table and well_key(exclusion.well) == well_key(rows.well.name):
            use &= ~exclusion.matches(records)
    for md, line in zip(records.md_m[~use], records.row[~use], strict=True):
        left_out.append(
            Finding("dropped", f"{table}.csv", int(line), rows.well.name, f"at {md:,.0f} m: excluded by the user.")
        )
    return records[use]


def _clean_mud(records: pd.DataFrame, rock: Rock, left_out: list[Finding]) -> pd.DataFrame:
    """One weight for each depth, without pills and typing errors. Mud that was held over some hole always stays."""
    md, weight = records.md_m.to_numpy(), records.mud_weight_sg.to_numpy()
    stop = np.cumsum(np.diff(md, prepend=-np.inf) > 0.5) - 1
    depth, held = pd.DataFrame(np.column_stack([md, weight])).groupby(stop).median().to_numpy().T
    first = np.flatnonzero(np.diff(stop, prepend=-1))
    overburden = rock.rows.sg(rock.overburden)[rock.rows.index(depth)]
    keep = np.array([not _is_lone(depth, held, each, overburden[each]) for each in range(len(depth))], bool)
    for each in np.flatnonzero(~keep[stop] | (np.abs(weight - held[stop]) > _PILL)):
        message = (
            f"{weight[each]:.2f} sg at {md[each]:,.0f} m was not held, so it is taken as a pill or a typing error."
        )
        left_out.append(Finding("dropped", "mud.csv", int(records.row.iloc[each]), rock.rows.well.name, message))
    return pd.DataFrame({"md_m": depth[keep], "mud_weight_sg": held[keep], "row": records.row.to_numpy()[first[keep]]})


def _is_lone(depth: Array, weight: Array, index: int, overburden: float) -> bool:
    beside = [each for each in (index - 1, index + 1) if 0 <= each < len(depth)]
    jumps, gaps = weight[index] - weight[beside], np.abs(depth[index] - depth[beside])
    if weight[index] > max(overburden + 0.1, 1.2) and np.all(jumps > _PILL):
        return True
    if len(beside) < 2:
        # A jump at TD may be the kick that stopped the well, so only a drop goes.
        return bool(beside and index > 0 and jumps[0] < -2 * _PILL and gaps[0] < 50)
    least = _PILL if gaps.max() <= 300 else 3 * _PILL
    return bool(np.all(jumps > least) or np.all(jumps < -least))


def _mud_curves(md: Array, depth: Array, weight: Array) -> tuple[Array, Array]:
    if not len(depth):
        return np.full(len(md), np.nan), np.full(len(md), np.nan)
    below = np.searchsorted(depth, md).clip(0, len(depth) - 1)
    above = (below - 1).clip(0)
    near = np.minimum(np.abs(md - depth[above]), np.abs(md - depth[below])) <= _MUD_REACH
    run = np.where(near, np.interp(md, depth, weight), np.nan)
    # Below its last record a well may have weighted up, so there the mud sets no limit.
    return run, np.where(near & (md <= depth[-1] + 30), np.maximum(weight[above], weight[below]), np.nan)


def _clean_tests(records: pd.DataFrame, rock: Rock, mud_limit: Array, left_out: list[Finding]) -> tuple[Test, ...]:
    rows, tests = rock.rows, {}
    for kind, md, pressure, line in zip(records.kind, records.md_m, records.pressure_mpa, records.row, strict=True):
        index = int(rows.index(md))
        weight = float(pressure / rows.mpa(1.0)[index] * rows.tvd[index] / rows.well.path.tvd_at(md))
        tests[kind, md, pressure] = Test(kind, md, index, weight * rows.mpa(1.0)[index], weight, int(line))
    overburden, hydrostatic = rows.sg(rock.overburden), rows.sg(rows.hydrostatic)
    kept = []
    for test in tests.values():
        beside = [other.sg for other in tests.values() if other.kind in MEASURED and abs(other.md - test.md) < 50]
        # Two tests that agree outrank a mud record.
        confirmed = (
            sum(
                other.kind not in STRESS_TESTS and abs(other.md - test.md) < 100 and abs(other.sg - test.sg) < 0.1
                for other in tests.values()
            )
            > 1
        )
        mud = np.nan if confirmed else mud_limit[test.index]
        reason = _impossible(test, overburden[test.index], hydrostatic[test.index], mud, beside)
        reason = "lies at the seabed or ground" if rows.burial[test.index] < 10 else reason
        if reason:
            left_out.append(_test_finding(rows.well.name, test, reason))
        else:
            kept.append(test)
    return tuple(kept)


def _impossible(test: Test, overburden: float, hydrostatic: float, mud: float, beside: list[float]) -> str:
    if test.kind in STRESS_TESTS:
        if test.sg > overburden + 0.45:
            return "is too far above the overburden to be true"
        return "is no higher than hydrostatic pressure" if test.kind != "loss" and test.sg <= hydrostatic else ""
    # The overburden is an estimate, and a kick is a fact.
    if test.sg >= overburden + 0.2 * (test.kind == "kick"):
        return "exceeds the overburden"
    if test.kind == "DST" and test.sg < hydrostatic:
        return "is below hydrostatic, so it is a flowing pressure"
    if test.kind != "kick" and test.sg > mud + 0.2:
        return f"is far above the {mud:.2f} sg mud that drilled it"
    if test.kind in MEASURED and len(beside) >= 3 and sum(abs(test.sg - other) < 0.15 for other in beside) == 1:
        return "disagrees with all the tests beside it"
    return ""


def _test_finding(well: str, test: Test, reason: str) -> Finding:
    return Finding(
        "dropped", "tests.csv", test.line, well, f"{test.kind} of {test.sg:.2f} sg at {test.md:,.0f} m {reason}."
    )
