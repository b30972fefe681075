"""What is known of a hole apart from its logs, against which they are checked."""

from dataclasses import dataclass

import numpy as np

from mww_plugin.physics.arrays import Array


@dataclass(frozen=True)
class LoggedHole:
    """Plain values, so that conditioned logs can be kept by them. Depths are measured, in metres.

    `burials` pairs depths with their vertical depth below the seabed or ground; with none the hole is vertical.
    `sizes` pairs the base of each section with its bit in inches. A user who has `confirmed` the logs overrules the
    checks that rest on what rock is usually like.
    """

    well: str
    mudline: float
    td: float
    tops: tuple[float, ...] = ()
    burials: tuple[tuple[float, float], ...] = ()
    sizes: tuple[tuple[float, float], ...] = ()
    confirmed: bool = False

    def burial(self, md: Array) -> Array:
        """The vertical depth below the seabed or ground."""
        return np.asarray(np.interp(md, *np.transpose(self.burials))) if self.burials else md - self.mudline

    def bit_size(self, md: Array) -> Array:
        """In inches, or NaN where casing.csv does not say."""
        bases, sizes = np.reshape(self.sizes, (-1, 2)).T
        return np.asarray(np.append(sizes, np.nan)[np.searchsorted(bases, md)])
