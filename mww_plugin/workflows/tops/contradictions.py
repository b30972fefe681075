"""The picks that the logs clearly contradict, for `check`."""

from collections.abc import Iterator

from mww_plugin.block.block import Block
from mww_plugin.block.findings import Finding
from mww_plugin.block.top_edits import in_order
from mww_plugin.block.well import Well
from mww_plugin.calibration import constants
from mww_plugin.common.errors import InputError
from mww_plugin.common.progress import Progress, quiet
from mww_plugin.matching.log_shape import first_depths
from mww_plugin.matching.top_picking import better_fit_nearby, pick_tops
from mww_plugin.workflows.tops.correlate import FEW_OFFSETS, logged_offsets, prognosed_boundaries, shape_of

_MOST_CORRELATED = 15  # wells, so that a basin's check stays quick
_SAME_PICK = 15  # metres


def contradicted_tops(block: Block, file: str, progress: Progress = quiet) -> Iterator[Finding]:
    """A quick screen finds the picks whose logs look unlike the offsets'. Only their wells are correlated."""
    suspects = {well: found for well in block.wells if well.log_sources and (found := _suspects(block, well))}
    worst = sorted(suspects, key=lambda well: -max(suspects[well].values()))
    for number, well in enumerate(worst[:_MOST_CORRELATED]):
        progress(number / min(len(worst), _MOST_CORRELATED), f"Correlating {well.name}")
        try:
            yield from _confirmed(block, well, set(suspects[well]), file)
        except InputError:
            continue  # a broken surface stops the prognosis, and is a finding of its own
    if rest := [well.name for well in worst[_MOST_CORRELATED:]]:
        message = f"for speed, the milder doubts in these wells are left to `mww correlate`: {', '.join(rest)}."
        yield Finding("suspect", file, None, "", message, "not correlated")


def _suspects(block: Block, well: Well) -> dict[str, float]:
    shape, offsets, found = shape_of(block, well), logged_offsets(block, well), {}
    for key, depth in first_depths(well).items():
        witnesses = [each for each in offsets if key in each.tops and each.shape.is_logged_at(each.tops[key])]
        if len(witnesses) >= FEW_OFFSETS and shape.is_logged_at(depth):
            found[key] = better_fit_nearby(shape, witnesses, key, depth)
    return {key: margin for key, margin in found.items() if margin > constants.PICK_SUSPECT}


def _confirmed(block: Block, well: Well, suspects: set[str], file: str) -> Iterator[Finding]:
    shape, depths, boundaries = shape_of(block, well), first_depths(well), prognosed_boundaries(block, well)[2]
    if not boundaries:
        return
    for boundary, picked in zip(boundaries, pick_tops(shape, logged_offsets(block, well), boundaries), strict=True):
        is_clear = picked.uncertainty < constants.PICK_CLEAR and picked.depth <= shape.depth[-1]
        for key in (each for each in boundary.keys if each in suspects and is_clear):
            row = round(depths[key] - shape.ground)
            if picked.chances[max(row - _SAME_PICK, 0) : row + _SAME_PICK + 1].sum() < constants.PICK_CONTRADICTED:
                top = next(each for each in in_order(well.picks) if each.key == key)
                message = (
                    f"{top.name} is picked at {top.md:,.0f} m, but the logs of {picked.offsets} offsets put it at"
                    f" {well.path.md_at(picked.depth + well.datum.kb):,.0f} m, give or take {picked.uncertainty:.0f} m."
                    " Look at it in the workbench's Correlation tab."
                )
                yield Finding("suspect", file, top.row, well.name, message, "contradicted top")
