"""The CNN's verdict on cases as they come: some incomplete, some impossible, some unlike any that it has seen."""

from dataclasses import dataclass

import numpy as np

from mww_plugin.learning.cnn.inputs import (
    CLASSES,
    COLUMNS,
    MECHANICAL,
    PARAMETERS,
    Cases,
    cells_of,
    complete_enough,
    subset,
)
from mww_plugin.learning.cnn.model import Answers, Network
from mww_plugin.physics.arrays import Array

VERDICTS = np.array([*CLASSES, "unknown"], object)
_CHUNK = 16_384
_ROUNDING = 1.001


@dataclass(frozen=True, eq=False)
class Verdicts:
    """Unknown rows are NaN in `answers`. `missing` and `outside` have a column for each of `COLUMNS`."""

    answers: Answers
    refusals: dict[str, Array]
    missing: Array
    outside: Array

    @property
    def known(self) -> Array:
        """Which cases the network answered."""
        return np.isfinite(self.answers.collapse)

    @property
    def probabilities(self) -> Array:
        """A row that rests on a filled-in mechanical value is at best critical, so that takes stable's share."""
        shares = self.answers.probabilities.copy()
        guessed = self.missing[:, np.isin(COLUMNS, MECHANICAL)].any(axis=1)
        demoted = guessed & self.known & (shares.argmax(axis=1) == 0)
        shares[demoted, 1] += shares[demoted, 0]
        shares[demoted, 0] = 0.0
        return shares

    @property
    def codes(self) -> Array:
        """The index in `VERDICTS` of each case's likeliest class."""
        return np.where(self.known, self.probabilities.argmax(axis=1), len(CLASSES))

    @property
    def columns(self) -> dict[str, Array]:
        """The `cnn_*` columns of a profile or a scored table."""
        return {
            "cnn_stability": VERDICTS[self.codes],
            "cnn_safety_factor": self.answers.safety_factor,
            "cnn_collapse_sg": self.answers.collapse,
            "cnn_out_of_range": np.where(self.known, self.outside.any(axis=1), np.nan),
        }

    @property
    def notes(self) -> Array:
        """Why a row is unknown, or what was filled in and what is outside the training range."""
        flags = np.column_stack([*self.refusals.values(), self.missing, self.outside])
        keys = sum(column.astype(np.int64) << number for number, column in enumerate(flags.T))
        _, first, kind = np.unique(keys, return_index=True, return_inverse=True)
        return np.array([self._note(row) for row in first], object)[kind]

    def _note(self, row: int) -> str:
        parts = [reason for reason, rows in self.refusals.items() if rows[row]][:1]
        for title, flags in (("missing" if parts else "filled in", self.missing), ("out of range", self.outside)):
            if flags[row].any():
                parts.append(f"{title}: {' '.join(np.array(COLUMNS)[flags[row]])}")
        return ". ".join(parts)


def refusals(cases: Cases) -> dict[str, Array]:
    """The rows that get no answer, and that teach nothing, by reason."""
    least = np.fmin(cases["shmin_mpa"], cases["sv_mpa"])
    return {
        "too few values": ~complete_enough(cases),
        "pore pressure exceeds the minimum stress": cases["pore_mpa"] > _ROUNDING * least,
        "shmin_mpa exceeds shmax_mpa": cases["shmin_mpa"] > _ROUNDING * cases["shmax_mpa"],
    }


def judge(network: Network, cases: Cases) -> Verdicts:
    """The network's answer to each case that it can take, and which of its inputs lie outside its training."""
    encoding, count, refused = network.encoding, len(cases["tvd_m"]), refusals(cases)
    rows = np.flatnonzero(~np.any(list(refused.values()), axis=0))
    answers = Answers(*(np.full((count, *width), np.nan) for width in ([len(CLASSES)], [], [], [len(PARAMETERS)])))
    outside = np.zeros((len(COLUMNS), count), bool).T
    for start in range(0, len(rows), _CHUNK):
        part = rows[start : start + _CHUNK]
        cells = encoding.filled(cells_of(subset(cases, part), encoding.preset))
        outside[part] = encoding.outside(cells, cases["tvd_m"][part])
        for whole, values in zip(answers, network.answer(cells), strict=True):
            whole[part] = values
    missing = np.array([np.isnan(cases[name]) & (name not in encoding.unused) for name in COLUMNS]).T
    return Verdicts(answers, refused, missing, outside)
