"""Tops that cannot lie where they are given: above the seabed, or against the order of the other wells."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from mww_plugin.block.findings import Finding
from mww_plugin.block.tops import Top
from mww_plugin.block.well import Well
from mww_plugin.common.units import FOOT

SEABED_TOLERANCE = 10.0  # metres


class _Disorder(NamedTuple):
    upper: Top
    lower: Top
    against: int  # the wells that have them the other way round
    certain: bool

    def __str__(self) -> str:
        return (
            f"tops out of order: {self.upper.name} at {self.upper.md:,.0f} m lies above {self.lower.name} at"
            f" {self.lower.md:,.0f} m, but below it in {self.against} other {'wells' if self.against > 1 else 'well'}."
        )


def first_top_burial(well: Well) -> tuple[float, str]:
    """How many metres below the seabed or ground its first top lies, and that top's key. NaN if none tells."""
    first = min(well.picks, key=lambda top: (top.md, top.level), default=None)
    return (_burial(well, first), first.key) if first and not _is_outcrop(well, first) else (np.nan, "")


def _is_outcrop(well: Well, top: Top) -> bool:
    """On land, the unit at the surface is often listed from zero, however high the drill floor."""
    return top.md == 0 and not well.datum.offshore


def _burial(well: Well, top: Top) -> float:
    """A survey that starts deep may put the seabed too far along the hole, so the hole may also be vertical there."""
    if top.md <= well.datum.mudline:
        return top.md - well.datum.mudline
    return max(float(well.path.tvd_at(top.md)) - well.datum.mudline, 0.0)


def seabed_units(wells: Iterable[Well]) -> set[str]:
    """The keys of the units that begin at the seabed or ground in most of the wells that have them."""
    at_seabed, seen = Counter[str](), Counter[str]()
    for well in wells:
        mudline = well.datum.mudline
        at_seabed.update({top.key for top in well.picks if abs(top.md - mudline) <= SEABED_TOLERANCE})
        seen.update({top.key for top in well.picks})
    return {key for key, count in at_seabed.items() if key and count >= seen[key] / 2}


def without_stray_tops(wells: Sequence[Well], file: str) -> tuple[list[Well], list[Finding]]:
    """Each well without its stray tops, and a finding for each.

    Where it cannot be told which of two tops is wrong, both go, and the well is in doubt as a target.
    """
    findings: list[Finding] = []
    seabed = seabed_units(wells)
    wells = [_below_seabed(_in_its_unit(well, seabed, file), seabed, file, findings) for well in wells]
    kept = []
    for well, disorders in zip(wells, _disorders(wells), strict=True):
        remedy = "Correct the depth or the name, or set the row's use to false."
        certain, picks, doubts = [each for each in disorders if each.certain], well.picks, well.doubts
        if disorders and not certain:
            findings.append(
                Finding("suspect", file, disorders[0].upper.row, well.name, f"{disorders[0]} {remedy}", "top order")
            )
        while certain:
            counts = Counter(top for each in certain for top in each[:2])
            strays = [top for top, count in counts.items() if count == max(counts.values())]
            first = next(each for each in certain if strays[0] in each[:2])
            message = f"{first} So {' and '.join(top.name for top in strays)} cannot be used. {remedy}"
            finding = Finding("dropped", file, strays[0].row, well.name, message, "stray top")
            if len(strays) > 1:
                doubts = (*doubts, replace(finding, severity="error"))
            else:
                findings.append(finding)
            picks = tuple(top for top in picks if top not in strays)
            certain = [each for each in certain if each.upper in picks and each.lower in picks]
        kept.append(well if picks is well.picks else replace(well, picks=picks, doubts=doubts))
    return kept, findings


def _in_its_unit(well: Well, seabed: Collection[str], file: str) -> Well:
    """No top is kept if both the one at the seabed and the deepest show that they are in the other unit."""
    if len(well.picks) < 2:
        return well
    first, last = min(well.picks, key=lambda top: (top.md, top.level)), max(top.md for top in well.picks)
    for scale, is_off in ((FOOT, last > 1.05 * well.path.td), (1 / FOOT, last < 1.05 * FOOT * well.path.td)):
        fits = abs(first.md * scale - well.datum.mudline) < 2 and abs(first.md - well.datum.mudline) > SEABED_TOLERANCE
        if is_off and fits and first.key in seabed:
            message = (
                f"{first.name} at {first.md:,.0f} m would be at the seabed or ground if its tops were in the other of"
                " feet and metres, so none is used. Correct them."
            )
            doubt = Finding("error", file, first.row, well.name, message, "stray top")
            return replace(well, picks=(), doubts=(*well.doubts, doubt))
    return well


def _below_seabed(well: Well, seabed: Collection[str], file: str, findings: list[Finding]) -> Well:
    """The unit that other wells have at the seabed is moved down to it. Any other top above it is dropped."""
    mudline, picks = well.datum.mudline, []
    if all(top.md >= mudline - SEABED_TOLERANCE for top in well.picks):
        return well
    for top in well.picks:
        if top.md >= mudline - SEABED_TOLERANCE:
            picks.append(top)
            continue
        if _is_outcrop(well, top):
            picks.append(replace(top, md=mudline))
            continue
        is_moved = top.key in seabed and (top.base_md or np.inf) > mudline
        if is_moved:
            picks.append(replace(top, md=mudline))
        message = (
            f"{top.name} at {top.md:,.0f} m lies above the seabed or ground, at {mudline:,.0f} m, so"
            f" {'that depth is dropped, and the unit begins there' if is_moved else 'it is dropped'}."
            " Check it and the well's datum."
        )
        findings.append(Finding("dropped", file, top.row, well.name, message, "stray top"))
    return replace(well, picks=tuple(picks))


def _disorders(wells: Sequence[Well]) -> Iterator[list[_Disorder]]:
    """For each well. A unit that any well met twice has no fixed place, and is not judged."""
    repeated = {key for well in wells for key, count in Counter(top.key for top in well.picks).items() if count > 1}
    pairs = [_upper_and_lower(well.picks, repeated | {""}) for well in wells]
    votes = Counter((upper.key, lower.key) for found in pairs for upper, lower in found)
    for well, found in zip(wells, pairs, strict=True):
        coarsest, disorders = min((top.level for top in well.picks), default=0), []
        for upper, lower in found:
            against, agreeing = votes[lower.key, upper.key], votes[upper.key, lower.key] - 1
            if against > agreeing:
                mistyped = (upper.row or 0) > (lower.row or 0)
                # Sands and shales within a group do interfinger, and a table that gives their bases means what it says.
                interfingering = upper.base_md is not None and upper.level > coarsest
                certain = mistyped or (against >= 2 and not agreeing and not interfingering)
                disorders.append(_Disorder(upper, lower, against, certain))
        yield disorders


def _upper_and_lower(tops: Sequence[Top], skipped: set[str]) -> list[tuple[Top, Top]]:
    ordered = sorted((top for top in tops if top.key not in skipped), key=lambda top: top.md)
    return [
        (upper, lower)
        for upper, lower in combinations(ordered, 2)
        if upper.level == lower.level and upper.md < lower.md
    ]
