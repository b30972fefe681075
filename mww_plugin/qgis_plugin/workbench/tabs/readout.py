"""What a preview says at one depth, and a pinned run's curves beside it. Nothing here knows Qt."""

from __future__ import annotations

import math
from collections import Counter

import numpy as np

from mww_plugin.common.units import UnitSystem
from mww_plugin.plots import style
from mww_plugin.plots.style import numbers
from mww_plugin.qgis_plugin.workbench.picks import Data

_SAMPLES, _MUCH_OF_THE_HOLE = 20, 0.1
_HINT = "Point at a depth to read it. Scroll to zoom, drag to pan, and double-click to see all."


def overview(preview: Data) -> str:
    """While the cursor is elsewhere. What is most urgent comes first."""
    window, verdict = preview["window"], preview["mud_verdict"]
    if window["drilling"]:
        return " ".join(window["drilling"]["lines"][1:])  # the first is on the bit and the shoe, which are drawn
    surprise = window["seismic"] if "seismic" in window["profile"]["pore_basis"] else ""
    lines = (verdict, window["headline"], surprise or ("" if verdict else _why_critical(window["profile"])))
    return "\n".join(filter(None, (*lines, "" if verdict or surprise else _HINT)))


def _why_critical(profile: Data) -> str:
    """An amber strip beside a wide window needs its reason."""
    rows = Counter(zip(profile["stability"], profile["stability_reason"]))
    reasons = Counter({reason: count for (verdict, reason), count in rows.items() if verdict == "critical"})
    if sum(reasons.values()) < _MUCH_OF_THE_HOLE * len(profile["stability"]):
        return ""
    return f"Where the mud is critical, the commonest reason is: {reasons.most_common(1)[0][0]}."


def notes_of(preview: Data, severity: str) -> list[str]:
    """The texts of the result's notes of one severity."""
    return [note["text"] for note in preview.get("notes", ()) if note["severity"] == severity]


def samples(preview: Data, units: UnitSystem, pinned: Data | None) -> list[str]:
    """Texts that the readout will have to hold, from all along the well."""
    rows = np.linspace(0, len(preview["window"]["profile"]["md_m"]) - 1, _SAMPLES).astype(int)
    return [overview(preview), *(read_out(preview, row, units, pinned) for row in rows)]


def row_at(preview: Data, md: float) -> int:
    """The profile's row that is nearest to a measured depth."""
    return int(np.abs(numbers(preview["window"]["profile"], "md_m") - md).argmin())


def read_out(preview: Data, row: int, units: UnitSystem, pinned: Data | None) -> str:
    """Four lines on one row: the place, the window, the pore pressure, and the leak-off with the mud."""
    at = {name: column[row] for name, column in preview["window"]["profile"].items()}
    depth, weight = units.depth.text, units.weight.text
    rock = ", ".join(filter(None, (at["formation"], at["lithology"])))
    place = f"{depth(at['md_m'])} MD, {depth(at['tvdss_m'])} TVDSS" + (f": {rock}" if rock else "")
    if math.isnan(at["lower_sg"] + at["upper_sg"]):
        return f"{place}\nUnknown: {at['stability_reason']}."

    def spread(name: str) -> str:
        low, high = (weight(at[f"{name}_{case}_sg"]).split()[0] for case in ("low", "high"))
        return f"{weight(at[f'{name}_sg'])} ({low} to {high})"

    shares = [(each["well"][row], each["share"][row]) for each in preview["support"]]
    wells = ", ".join(f"{well} {share:.0%}" for well, share in shares if share >= 0.005) or "the offsets by depth"
    window = f"{weight(at['lower_sg'])} ({at['lower_limit']}) to {weight(at['upper_sg'])} ({at['upper_limit']})"
    if pinned:
        lower, upper = (_pinned(preview, pinned, name)[row] for name in ("lower_sg", "upper_sg"))
        place += f". Pinned: {weight(lower)} to {weight(upper)}" if math.isfinite(lower + upper) else ""
    verdict = "stable" if at["stability"] == "stable" else f"{at['stability']}, {at['stability_reason']}"
    return (
        f"{place}\nWindow {window}\nPore {spread('pore')}, from {wells}\n"
        f"Leak-off {spread('fracture')}. Mud {weight(at.get('judged_mud_sg', at['mud_weight_sg']))}: {verdict}"
    )


def record_at(preview: Data, index: int) -> Data:
    """One of the offsets' tests or mud weights that the window shows."""
    return {name: column[index] for name, column in preview["window"]["records"].items()}


def describe_record(record: Data, units: UnitSystem) -> str:
    """The record as it was measured, and where it falls in the target."""
    weight, depth = units.weight.text, units.depth.text
    return (
        f"{record['well']}, {record['kind']}:"
        f" {weight(record['source_weight_sg'])} at {depth(record['source_md_m'])} MD\n"
        f"Matched here: {weight(record['weight_sg'])} at {depth(record['md_m'])} MD\nClick to exclude it and refit."
    )


def exclusion_of(record: Data) -> Data:
    """The entry of the settings' `exclude` that leaves this record out."""
    kind = {} if record["kind"] == "mud" else {"kind": record["kind"]}
    return {"table": record["table"], **kind, "well": record["well"], "md_m": record["source_md_m"]}


def pinned_curves(preview: Data, pinned: Data | None) -> list[Data]:
    """As the `overlays` of a window view."""
    if pinned is None:
        return []
    common = {"md_m": preview["window"]["profile"]["md_m"], "colour": style.PINNED}
    name = f"pinned window ({style.shortened(pinned['window']['well'], 12)})"
    return [
        {**common, "label": label, "weight_sg": _pinned(preview, pinned, column)}
        for label, column in ((name, "lower_sg"), ("", "upper_sg"))
    ]


def _pinned(preview: Data, pinned: Data, column: str) -> np.ndarray:
    """Along the hole for the same well, and by depth below sea level for another."""
    ours, theirs = preview["window"], pinned["window"]
    by = "md_m" if ours["well"] == theirs["well"] else "tvdss_m"
    depths = np.maximum.accumulate(numbers(theirs["profile"], by))
    return np.interp(numbers(ours["profile"], by), depths, numbers(theirs["profile"], column), np.nan, np.nan)
