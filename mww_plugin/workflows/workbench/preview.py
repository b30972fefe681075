"""All that the workbench shows of a prediction, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from mww_plugin.common.memory_cache import Slot
from mww_plugin.common.units import UnitSystem
from mww_plugin.workflows.window import notes, views
from mww_plugin.workflows.window.result import Result
from mww_plugin.workflows.workbench.block_map import link_view
from mww_plugin.workflows.workbench.drafts import unsaved_edits

_NAMED_WELLS = 3
_TABLE: Slot[list[dict[str, Any]]] = Slot("calibration table")


def preview_view(result: Result, units: UnitSystem) -> dict[str, Any]:
    """Numbers are metric. `units` are those of the sentences."""
    window = views.window_view(result, units)
    # Single precision halves the message. It is ample for a screen, though not for map coordinates.
    window["profile"] = {
        name: values.astype(np.float32) if values.dtype == float and name not in ("x", "y") else values
        for name, values in window["profile"].items()
    }
    return {
        "units": units.name,
        "window": window,
        "offsets": result.chosen.table(units).to_dict("records") if result.chosen else [],
        "support": _support(result),
        "mud_verdict": _mud_verdict(result, units),
        "calibration": _calibration(result),
        "summary": notes.summary_lines(result, units),
        "notes": [vars(note) for note in notes.notes_for(result, units)],
        **link_view(result),
    }


def _calibration(result: Result) -> list[dict[str, Any]]:
    """Kept, because a change of offsets leaves it as it was."""
    return result.fitted.cache.get(_TABLE, None, lambda: result.calibration.to_dict("records"))


def _support(result: Result) -> list[dict[str, Any]]:
    """At each row, the wells that weigh most in the pore pressure, heaviest first, with their shares."""
    if result.chosen is None:
        return []
    names = np.array([well.evidence.name for well in result.chosen.transfer.wells], object)
    weights = result.chosen.transfer.weights
    shares = weights / np.maximum(weights.sum(axis=0), 1e-300)
    rows = np.arange(shares.shape[1])
    return [{"well": names[rank], "share": shares[rank, rows]} for rank in np.argsort(-shares, axis=0)[:_NAMED_WELLS]]


def _mud_verdict(result: Result, units: UnitSystem) -> str:
    if "judged_mud_sg" not in result.profile:
        return ""
    profile, depth = result.profile[result.profile.md_m >= result.top_hole_md], units.depth.text
    failures = [
        f"{reason} over {depth(len(rows))}, between {depth(rows.md_m.min())} and {depth(rows.md_m.max())}"
        for reason, rows in profile[profile.stability == "unstable"].groupby("stability_reason", sort=False)
    ]
    weight = units.weight.text(result.profile.judged_mud_sg.iloc[0])
    if failures:
        return f"{weight} fails below the top hole: {'; '.join(failures)}."
    unknown = " Some depths are unknown." if (profile.stability == "unknown").any() else ""
    return f"{weight} fails nowhere below the top hole.{unknown}"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class EditedResult(Result):
    """Its run.json also has the unsaved edits, of which the hashes of the block's files say nothing."""

    edits: Mapping[str, Any]

    @classmethod
    def of(cls, result: Result, edits: Mapping[str, Any]) -> "EditedResult":
        """The same result, with the edits that it rests on."""
        return cls(**{field.name: getattr(result, field.name) for field in fields(Result)}, edits=edits)

    def manifest(self, units: str = "metric") -> dict[str, Any]:
        """With `unsaved_edits`, if there are any."""
        return super().manifest(units) | unsaved_edits(self.edits)
