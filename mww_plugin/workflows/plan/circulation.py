"""The margin for circulation in each size of hole, where the offsets' ECD asks for more than the settings keep."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from mww_plugin.block.bit_size import bit_size
from mww_plugin.block.settings import HoleRules, Settings
from mww_plugin.common.notes import ResultNote
from mww_plugin.common.units import UnitSystem
from mww_plugin.planning.holes import hole_of, inches
from mww_plugin.workflows.window.window import Window


def raised_margins(result: Window) -> dict[float, float]:
    """By size in inches, ECD less mud in sg: the median of the wells' medians. A size's own setting stands."""
    settings, found = result.earth.rock.rows.settings, defaultdict(list)
    for each in (*result.fitted.wells, *([result.drilling.own] if result.drilling else [])):
        well = each.evidence
        if (known := np.isfinite(well.circulation)).any():
            sizes = np.round(8 * bit_size(well.rows, well.rock["bit_size"], well.rock["caliper"]).size) / 8
            for size in np.unique(sizes[known & np.isfinite(sizes)]).tolist():
                found[size].append(np.median(well.circulation[known & (sizes == size)]))
    margins = {size: round(float(np.median(found[size])), 3) for size in sorted(found, reverse=True)}
    return {
        size: margin
        for size, margin in margins.items()
        if margin > settings.block.upper_margin_sg and hole_of(size, settings).upper_margin is None
    }


def with_circulation(result: Window) -> Settings:
    """The target's settings, with those margins as if the user had set them."""
    settings = result.earth.rock.rows.settings
    raised = (HoleRules(hole_in=size, upper_margin_sg=margin) for size, margin in raised_margins(result).items())
    return settings.model_copy(update={"holes": (*raised, *settings.holes)})


def circulation_notes(result: Window, units: UnitSystem) -> Iterator[ResultNote]:
    """A note, if any margin was raised."""
    if raised := raised_margins(result):
        margins = ", ".join(f"{units.weight.text(each)} in {inches(size)}-inch hole" for size, each in raised.items())
        yield ResultNote("caution", f"The offsets' ECD raises the margin for circulation to {margins}.")
