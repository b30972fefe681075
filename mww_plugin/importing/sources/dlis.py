"""DLIS (RP66 version 1), through dlisio: a run for each frame that is recorded against measured depth."""

import logging
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from mww_plugin.block.logs.curves import kind_of
from mww_plugin.block.logs.run import LogRun
from mww_plugin.common.errors import InputError
from mww_plugin.common.units import to_metric
from mww_plugin.formats.las.header import LogHeader
from mww_plugin.formats.las.reading import numbered
from mww_plugin.formats.las.sections import HeaderItem
from mww_plugin.importing.found import FoundColumn, Item, Log, Skipped
from mww_plugin.importing.log_items import header_items, meaning_of, run_items, well_of
from mww_plugin.importing.source import LIKELY, Source

FORMAT = "DLIS"
LARGEST_DLIS = 2_000_000_000
_LABEL = re.compile(rb"V1\.\d\dRECORD")
_DEPTHS = ("TDEP", "DEPT", "DEPTH", "MD")

# What dlisio cannot pass over, it raises.
logging.getLogger("dlisio").addHandler(logging.NullHandler())


def recognise(source: Source) -> float:
    """By its storage unit label, or else its suffix."""
    if _LABEL.search(source.start[:300]):
        return True
    return LIKELY if source.suffix in (".dlis", ".dls", ".lis") else False


def read(source: Source) -> Iterator[Item]:
    """Each logical file gives its well's facts, and each frame a run."""
    from dlisio import common, dlis

    if source.suffix == ".lis" and not _LABEL.search(source.start[:300]):
        raise InputError("it is LIS, the format before DLIS, which is not read. Export it as LAS or DLIS.")
    if source.path.stat().st_size > LARGEST_DLIS:
        raise InputError(f"it is over the limit of {LARGEST_DLIS // 10**9} GB. Export it without its images and waves.")
    common.set_encodings(["latin1"])
    skipped, logged, well = [], False, source.well()
    try:
        with dlis.load(str(source.path)) as files:
            for number, file in enumerate(files, 1):
                header = _header(file)
                well = well_of(source, header)
                yield from header_items(source, header)
                for frame in file.frames:
                    what = f"frame {frame.name}" + (f" of logical file {number}" if len(files) > 1 else "")
                    for item in _frame_items(source, header, frame, what):
                        logged |= isinstance(item, Log)
                        skipped += [f"{what}: {item.cause}"] if isinstance(item, Skipped) else []
                        yield item
    except (InputError, MemoryError):
        raise
    except Exception as error:  # dlisio raises many kinds for a damaged file
        cause = re.sub(r"\s+", " ", str(error)).strip().removeprefix("Problem: ").partition(" Where:")[0][:150]
        raise InputError(f"it is damaged, or is not DLIS ({cause}). Export it again.") from error
    if not logged:
        raise InputError(
            " ".join(
                [f"it holds no log of {well} that can be used.", *(each[0].upper() + each[1:] for each in skipped[:4])]
            )
        )


def _header(file: Any) -> LogHeader:
    items = {}
    for parameter in file.parameters:
        values = parameter.attic["VALUES"] if "VALUES" in parameter.attic.keys() else None  # noqa: SIM118
        if values is not None and values.value is not None and len(values.value) == 1:
            value = values.value[0]
            text = f"{value:.4f}" if isinstance(value, float) else str(value).strip()
            items[parameter.name] = HeaderItem(parameter.name, (values.units or "").strip(), text)
    # The first origin is the one that defines the file.
    for origin in file.origins[:1]:
        for name, stated in (("WELL", origin.well_name), ("UWI", origin.well_id)):
            items[name] = HeaderItem(name, "", str(stated or "").strip())
    return LogHeader(items)


def _frame_items(source: Source, header: LogHeader, frame: Any, what: str) -> Iterator[Item]:
    channels = frame.channels
    if not channels or None in channels:
        yield Skipped(what, "the file does not define its channels. Export it again.")
        return
    # The first field is the frame's number.
    fields = frame.dtype(strict=False)
    names = numbered([str(channel.name).upper() for channel in channels])
    scalars = {name: at for at, name in enumerate(names) if fields[at + 1].kind in "fiu"}
    used = [name for name, at in scalars.items() if at and kind_of(meaning_of(source, name))]
    against = str(frame.index_type or ("BOREHOLE-DEPTH" if names[0] in _DEPTHS else "frame number")).upper()
    if against not in ("BOREHOLE-DEPTH", "DEPTH") or names[0] not in scalars or names[0].startswith("TVD"):
        index = names[0] if against == "BOREHOLE-DEPTH" else against.lower().replace("-", " ")
        cause = f"it is recorded against {index}{_tool_depths(frame, scalars)}, not measured depth."
        yield Skipped(
            what, cause + (" Export it against depth." if used else " It has none of the curves that are used.")
        )
    elif not used:
        cause = f"none of its curves is known ({', '.join(names[1:13])}). Name one with --column, as in DTX=DTC."
        yield Skipped(what, cause)
    elif len(samples := frame.curves(strict=False)) < 2:
        yield Skipped(what, "it has no samples.")
    else:
        md = _column(samples, 0) * source.depth_factor(channels[0].units or "")
        curves = {name: (channels[scalars[name]].units or "", _column(samples, scalars[name])) for name in used}
        yield from run_items(source, well_of(source, header), LogRun(source.path.name, md, curves, zero=header.zero))
        yield from (
            FoundColumn(name, "", each.units or "")
            for name, each in zip(names[1:], channels[1:], strict=True)
            if name not in used
        )


def _column(samples: np.ndarray, place: int) -> np.ndarray:
    with np.errstate(invalid="ignore"):
        values = samples[(samples.dtype.names or ())[place + 1]].astype(float)
    return np.where(values == -999.25, np.nan, values)


def _tool_depths(frame: Any, scalars: dict[str, int]) -> str:
    for place in (scalars[name] for name in _DEPTHS if name in scalars):
        depths = _column(frame.curves(strict=False), place) * (
            to_metric("length", frame.channels[place].units or "") or np.nan
        )
        if np.isfinite(depths).any():
            return f" (with the tool from {np.nanmin(depths):,.0f} to {np.nanmax(depths):,.0f} m)"
    return ""
