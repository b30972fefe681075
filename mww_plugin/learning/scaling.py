"""Min-max scaling (equation 19), with the median standing in for a missing value."""

from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict, model_validator

from mww_plugin.physics.arrays import Array


class ModelPart(BaseModel):
    """Part of a saved model's JSON."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Scaling(ModelPart):
    """One value for each column. A column that never varied teaches nothing, so it always scales to zero."""

    lowest: tuple[float, ...]
    highest: tuple[float, ...]
    median: tuple[float, ...]

    @model_validator(mode="after")
    def _same_lengths(self) -> Self:
        if not len(self.lowest) == len(self.highest) == len(self.median):
            raise ValueError("its lists differ in length")
        return self

    @classmethod
    def of(cls, table: Array) -> Self:
        """From a table's finite values."""
        filled = np.where(np.isfinite(table).any(axis=0), table, 0.0)
        lowest, median, highest = np.nanpercentile(filled, (0, 50, 100), axis=0).tolist()
        return cls(lowest=lowest, highest=highest, median=median)

    @property
    def span(self) -> Array:
        """Each column's range."""
        return np.subtract(self.highest, self.lowest)

    def apply(self, table: Array) -> Array:
        """(x - lowest) / (highest - lowest), which is from 0 to 1 inside the range."""
        filled = np.where(np.isfinite(table), table, self.median)
        return (filled - self.lowest) / np.where(self.span > 1e-9, self.span, np.inf)

    def excess(self, table: Array) -> Array:
        """How far each value lies outside the range, as a share of that range."""
        return np.maximum(np.abs(self.apply(table) - 0.5) - 0.5, 0.0)
