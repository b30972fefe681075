"""What a result rests on, and how far its well lies outside that evidence."""

from dataclasses import dataclass

import numpy as np

from mww_plugin.workflows.window.window import Window

# The profile's `pore_basis`, as the four kinds of evidence. Between two readings of the logs, it still rests on them.
_KINDS = {
    "measurements": ("measured",),
    "logs": ("logs", "interpolated", "seismic"),
    "mud": ("mud",),
    "assumption": ("assumed", ""),
}


@dataclass(frozen=True)
class Footing:
    """`shares` has the share of the hole below the top hole whose pore pressure rests on each kind of evidence.

    `nearest_m` is the distance to the nearest offset, and `below_evidence_m` how much of the bottom of the well lies
    below all that any offset recorded.
    """

    shares: dict[str, float]
    nearest_m: float
    below_evidence_m: float


def footing(result: Window) -> Footing:
    """Of a prediction, or of an analysis, whose nearest well is itself."""
    profile = result.profile
    deep = profile.pore_basis[profile.md_m >= min(result.top_hole_md, profile.md_m.iloc[-1])]
    supported = np.flatnonzero(~result.earth.unsupported & profile.pore_sg.notna())
    return Footing(
        {kind: float(deep.isin(bases).mean()) for kind, bases in _KINDS.items()},
        min(each.distance for each in result.chosen.used) if result.chosen else 0.0,
        float(len(profile) - 1 - supported.max(initial=-1)),
    )
