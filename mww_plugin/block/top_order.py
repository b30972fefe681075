"""Finding tops that contradict the order of the same units in the other wells."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from mww_plugin.block.findings import Finding
from mww_plugin.block.tops import Top


def tops_out_of_order(tops_by_well: Mapping[str, Sequence[Top]], file: str) -> Iterator[Finding]:
    """At most one finding for each well. A unit that any well met twice has no fixed place, and is not judged."""
    repeated = {
        key for tops in tops_by_well.values() for key, count in Counter(top.key for top in tops).items() if count > 1
    }
    pairs = {well: _upper_and_lower(tops, repeated | {""}) for well, tops in tops_by_well.items()}
    votes = Counter((upper.key, lower.key) for found in pairs.values() for upper, lower in found)
    for well, found in pairs.items():
        coarsest = min((top.level for top in tops_by_well[well]), default=0)
        findings = []
        for upper, lower in found:
            against, agreeing = votes[lower.key, upper.key], votes[upper.key, lower.key] - 1
            if against <= agreeing:
                continue
            mistyped = (upper.row or 0) > (lower.row or 0)
            # Sands and shales within a group do interfinger, and a table that gives their bases means what it says.
            interfingering = upper.base_md is not None and upper.level > coarsest
            certain = mistyped or (against >= 2 and not agreeing and not interfingering)
            message = (
                f"tops out of order: {upper.name} at {upper.md:,.0f} m lies above {lower.name} at {lower.md:,.0f} m,"
                f" but below it in {against} other well{'s' * (against > 1)}."
                " Correct the depth or the name, or set the row's use to false."
            )
            findings.append(Finding("error" if certain else "suspect", file, upper.row, well, message))
        yield from sorted(findings, key=lambda finding: finding.severity != "error")[:1]


def _upper_and_lower(tops: Sequence[Top], skipped: set[str]) -> list[tuple[Top, Top]]:
    ordered = sorted((top for top in tops if top.key not in skipped), key=lambda top: top.md)
    return [
        (upper, lower)
        for upper, lower in combinations(ordered, 2)
        if upper.level == lower.level and upper.md < lower.md
    ]
