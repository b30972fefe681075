"""Keeping the three networks' answers physically possible, and in the physics' order."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from mww_plugin.learning.lstm.samples import possible_range
from mww_plugin.physics.arrays import Array


def in_order(profile: pd.DataFrame, answers: Mapping[str, Array]) -> dict[str, Array]:
    """Where the networks would cross pore or collapse with breakdown, all three go back towards the physics.

    Only breakdown is guarded. Against the other upper limits, they can still shut or open a window.
    """
    physics = {name: profile[f"{name}_sg"].to_numpy() for name in answers}
    change = {name: np.clip(answers[name], *possible_range(profile, name)) - physics[name] for name in answers}
    kept = np.ones(len(profile))
    for lower in ("pore", "collapse"):
        gap, closing = physics["breakdown"] - physics[lower], change[lower] - change["breakdown"]
        crosses = (gap >= 0) != (gap >= closing)
        # A little short of meeting, so that rounding cannot cross them.
        kept = np.minimum(kept, np.divide(0.99 * gap, closing, out=np.ones(len(gap)), where=crosses))
    return {name: physics[name] + kept * change[name] for name in answers}
