"""LAS files in, through lasio."""

import io
import logging
import re
import warnings
from pathlib import Path

import lasio
import numpy as np

from mww_plugin.block.logs import LogRun
from mww_plugin.common.errors import InputError
from mww_plugin.common.units import to_metric

LARGEST_LAS = 500_000_000
_HEADER_BYTES = 200_000
_DATA_SECTION = re.compile(r"^[ \t]*~(A|Log_Data).*\n", re.MULTILINE | re.IGNORECASE)

# What matters among lasio's remarks is checked here, and reported with its file and well.
logging.getLogger("lasio").addHandler(logging.NullHandler())


def well_names(path: Path) -> list[str]:
    """The header's WELL and UWI. Nothing below the header is read, and a broken header names no well."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            header = _DATA_SECTION.split(file.read(_HEADER_BYTES))[0]
        items = lasio.read(io.StringIO(header), ignore_data=True, ignore_header_errors=True).well
        return [name for key in ("WELL", "UWI") if key in items and (name := str(items[key].value).strip())]
    except Exception:  # lasio raises many kinds; the file's fault is reported when its logs are needed
        return []


def read_las(content: bytes, source: str) -> LogRun:
    text = io.StringIO(content.decode("utf-8-sig", errors="replace"), newline=None).getvalue().rstrip("\x1a \n") + "\n"
    section = _DATA_SECTION.search(text)
    if section is None:
        raise InputError("it is not a whole LAS file: there is no ~A section. Export it again, or remove it.")
    if re.search(r"\n[ \t]*~", text[section.end() :]) or re.search(r"(?im)^~\w+_data", text[: section.start()]):
        raise InputError("it has several data sections, which cannot be read safely. Export the logs as LAS 2.0.")
    first_row = text.count("\n", 0, section.end()) + 1
    header = _parse(text[: section.start()], ignore_data=True)
    if not header.curves:
        raise InputError("it lists no curves. Export it again, or remove it.")
    wrapped = "WRAP" in header.version and str(header.version["WRAP"].value).upper() == "YES"

    def require_whole_rows(data: str) -> None:
        if not wrapped:
            _require_columns(data, len(header.curves), first_row)

    require_whole_rows(text[section.end() :].split("\n", 1)[0])
    try:
        las = _parse(text)
        columns = [np.asarray(curve.data, float) for curve in las.curves]
    except ValueError as error:
        require_whole_rows(text[section.end() :])
        raise InputError("its data are not all numbers in whole rows. Export it again, or remove it.") from error
    md = columns[0] * _depth_factor(las)
    steps = np.diff(md)
    if not (np.all(steps > 0) or np.all(steps < 0)):
        require_whole_rows(text[section.end() :])
        if min(np.sum(steps > 0), np.sum(steps < 0)) > max(0.05 * len(steps), 2):
            raise InputError("its depths jump up and down, so values have slipped between columns. Export it again.")
    curves = {
        curve.mnemonic: (str(curve.unit), values) for curve, values in zip(las.curves[1:], columns[1:], strict=True)
    }
    return LogRun(source, md, curves, None if wrapped else first_row, _cut_short(las, columns[0]))


def _parse(text: str, **options: bool) -> lasio.LASFile:
    try:
        with warnings.catch_warnings(action="ignore"):
            return lasio.read(io.StringIO(text), ignore_header_errors=True, **options)
    except Exception as error:  # lasio raises many kinds for a damaged file
        raise InputError("it cannot be read as LAS. Export it again, or remove it.") from error


def _require_columns(data: str, count: int, first_row: int) -> None:
    for number, line in enumerate(data.split("\n"), first_row):
        cells = line.split("#")[0].split()
        if len(cells) != count and "," in line:
            cells = line.split(",")
        if cells and len(cells) != count:
            raise InputError(
                f"line {number} has {len(cells)} values for {count} curves. Mend it, or export the file again."
            )
        if not all(re.fullmatch(r"\s*(?i:[-+\d.,e]+|nan|-?inf)\s*", cell) for cell in cells):
            raise InputError(f"line {number} holds something that is not a number. Mend it, or export the file again.")


def _depth_factor(las: lasio.LASFile) -> float:
    index = las.curves[0]
    if re.match("TVD|E?TIM|TWT|OWT", index.mnemonic.upper()):
        raise InputError(f"it is indexed by {index.mnemonic}. Export it against measured depth.")
    stated = [index.unit, *([las.well["STRT"].unit] if "STRT" in las.well else [])]
    factors = {factor for unit in stated if (factor := to_metric("length", unit))}
    if len(factors) != 1:
        problem = f"is in {stated[0]} in the curve section, but STRT is in {stated[1]}" if factors else "has no unit"
        raise InputError(f"its depth {problem}. Write m or ft on both.")
    return factors.pop()


def _cut_short(las: lasio.LASFile, depth: np.ndarray) -> tuple[str, ...]:
    stop = las.well["STOP"].value if "STOP" in las.well else None
    if len(depth) and isinstance(stop, (float, int, np.number)) and stop > np.nanmax(depth) + 5:
        return (f"the data end at {np.nanmax(depth):,.0f}, but STOP is {stop:,.0f}. The file may be cut short.",)
    return ()
