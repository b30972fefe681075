"""The shapes of a designed path, with what each takes unless it is told otherwise."""

from __future__ import annotations

from typing import NamedTuple

PAST_A_TOP = 100.0  # metres; a well that stopped on its top would show nothing of the unit that it is drilled for


class PathProfile(NamedTuple):
    """In degrees and metres. A profile with no `entry_inclination` has no second curve."""

    title: str
    entry_inclination: float | None = None
    below_top: float = 0.0
    past_target: float = 0.0


PROFILES = {
    "build_and_hold": PathProfile("Build and hold"),
    "s": PathProfile("S-shaped", entry_inclination=0.0),
    "horizontal": PathProfile("Horizontal", entry_inclination=90.0, below_top=10.0, past_target=500.0),
}
