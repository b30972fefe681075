"""LAS files in: versions 1.2, 2.0 and 3.0."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from mww_plugin.block.logs.curves import kind_of
from mww_plugin.block.logs.run import LogRun
from mww_plugin.common.errors import InputError
from mww_plugin.common.units import to_metric
from mww_plugin.formats.las.data import Numbers, read_numbers
from mww_plugin.formats.las.header import LogHeader
from mww_plugin.formats.las.sections import DataSection, data_sections, header_items, split_sections
from mww_plugin.formats.tables.numbers import parse_number
from mww_plugin.physics.arrays import Array

LARGEST_LAS = 500_000_000
NO_LOGS = "it is not a whole LAS file: there is no ~A section. Export it again, or remove it."
NO_EVIDENCE = "it is a window that we exported. Its curves are results, and no evidence."
_HEADER_BYTES = 65_536
_VERTICAL = re.compile(r"(SS)?TVD|Z$|ELEV")
_TIME = re.compile(r"E?TIM|TWT|OWT|DATE")
_MEASURED = re.compile(r"MD|DEPTH?|DEPTH?_MD|MDEPTH|TDEP")


def well_names(path: Path) -> list[str]:
    """The names in the header. Only the file's start is read, and a broken header names no well."""
    try:
        with path.open("rb") as file:
            start = file.read(_HEADER_BYTES)
        # The rows after the header say nothing of the well, and may end in half a letter.
        return LogHeader(header_items(split_sections(re.split(rb"(?i)\n[ \t]*~A", start)[0]))).names
    except (OSError, InputError):  # the file's fault is reported when its logs are needed
        return []


def read_las(content: bytes, source: str) -> LogRun:
    """The first run in the file, which carries any others as its `further` ones."""
    first, *further = (read_run(each, source) for each in log_sections(content))
    return replace(first, further=tuple(further))


def log_sections(content: bytes) -> list[DataSection]:
    """A file's sections that hold logs, which must be of one well."""
    logs = [each for each in data_sections(split_sections(content)) if each.section.subject == "log"]
    if not logs:
        raise InputError(NO_LOGS)
    if len(wells := sorted({each.stated("WELL") for each in logs} - {""})) > 1:
        raise InputError(f"it holds the logs of both {wells[0]} and {wells[1]}. Split it, or use `mww import`.")
    return logs


def stated_depth_factor(unit: str) -> float:
    """What brings a log's depths to metres."""
    if factor := to_metric("length", unit):
        return factor
    problem = f"is in {unit[:60]}" if unit.strip("_") else "has no unit"
    raise InputError(f"its depth {problem}. Write m or ft on the first curve and on STRT.")


def read_run(data: DataSection, source: str, depth_factor: Callable[[str], float] = stated_depth_factor) -> LogRun:
    """`depth_factor` is given the unit that the file states, or the two if they disagree."""
    if LogHeader(data.header).is_our_result:
        raise InputError(f"{NO_EVIDENCE} Remove it.")
    if not data.columns:
        raise InputError("it lists no curves. Export it again, or remove it.")
    names = numbered([each.name or "UNNAMED" for each in data.columns])
    _require_one_order(data)
    index = _index(data)
    factor = depth_factor(depth_unit(data))
    numbers = read_numbers(data, {index, *(at for at, name in enumerate(names) if kind_of(name))}, index)
    columns, null = np.ascontiguousarray(numbers.values.T), parse_number(data.stated("NULL"))
    # A depth that equals a positive null is a true depth.
    md = columns[index] * factor
    remarks = _remarks_on_ends(data, numbers, columns[index] if index == 0 else np.empty(0), factor)
    columns[columns == null] = np.nan
    curves = {name: (data.columns[at].unit, columns[at]) for at, name in enumerate(names) if at != index}
    bad_rows = tuple(replace(each, md=each.md * factor) for each in numbers.bad_rows)
    return LogRun(source, md, curves, numbers.rows, ending=remarks, bad_rows=bad_rows, zero=LogHeader(data.header).zero)


def numbered(names: list[str]) -> list[str]:
    """Curves of one name become DT:1 and DT:2."""
    total, seen = Counter(names), Counter[str]()
    unique = []
    for name in names:
        seen[name] += 1
        unique.append(f"{name}:{seen[name]}" if total[name] > 1 else name)
    return unique


def _require_one_order(data: DataSection) -> None:
    """Many files name their columns again on the ~A line, or in a comment just below it."""
    listed = list(dict.fromkeys(each.name for each in data.columns))
    comment = re.match(r"\s*#(.*)", data.section.body[:5000])
    for line in (data.section.title[:5000].partition(" ")[2], comment[1] if comment else ""):
        headed = [name for name in dict.fromkeys(re.split(r"[\s,;]+", line.upper())) if name in listed]
        if headed != (ordered := [name for name in listed if name in headed]):
            raise InputError(
                f"its curve section lists {', '.join(ordered[:12])}, but its data are headed {', '.join(headed[:12])}."
                " Put both in the order of the values."
            )


def _index(data: DataSection) -> int:
    """The first curve, or the measured depth that a file sampled in vertical depth or by row number also has."""
    first = data.columns[0]
    measured = [at for at, each in enumerate(data.columns) if at and _MEASURED.fullmatch(each.name)]
    if _VERTICAL.match(first.name) or re.search(r"(?i)^\W*\d*\s*(true vertical|tvd)", first.description):
        if measured:
            return measured[0]
        raise InputError(f"it is indexed by vertical depth ({first.name}). Export it against measured depth.")
    if _TIME.match(first.name) or first.unit.lower() in ("s", "ms", "sec"):
        raise InputError(f"it is indexed by time ({first.name}). Export it against measured depth.")
    counts_rows = not _MEASURED.fullmatch(first.name) and not to_metric("length", first.unit)
    return measured[0] if measured and counts_rows else 0


def depth_unit(data: DataSection) -> str:
    """As its depth curve and STRT state it, or both if they disagree."""
    index = _index(data)
    curve, start = data.columns[index], data.header.get("STRT")
    # A space ends a unit, so "0.1 in" arrives in two parts.
    own = curve.text if curve.unit in ("0.1", ".1", "1") else curve.unit
    stated = [unit for unit in (own, start.unit if start and index == 0 else "") if to_metric("length", unit)]
    if len({round(to_metric("length", unit) or 0, 4) for unit in stated}) > 1:
        return f"{stated[0]} by its curve and {stated[1]} by STRT"
    return stated[0] if stated else own


def _remarks_on_ends(data: DataSection, numbers: Numbers, depth: Array, factor: float) -> tuple[str, ...]:
    """The data decide. STRT, STOP and STEP are often left over from an earlier edit."""
    remarks = []
    if numbers.unfinished_row:
        remarks.append(f"line {numbers.unfinished_row} is not read, because it may be only half written.")
    stop = parse_number(data.header["STOP"].value) if "STOP" in data.header else None
    known = depth[np.isfinite(depth) & (depth >= 0)]
    if len(known) and stop is not None and stop >= 0:
        beyond = stop - known.max() if known[-1] >= known[0] else known.min() - stop
        if beyond * factor > 5:
            remarks.append(f"the data end at {known[-1]:,.0f}, but STOP is {stop:,.0f}. The file may be cut short.")
    return tuple(remarks)
