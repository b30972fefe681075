"""The trouble that a daily report would note: in weak rock, near balance, and in salt."""

from collections.abc import Iterator

import numpy as np

from mww_plugin.example.drilling import DrillingRecord
from mww_plugin.example.noise import smooth
from mww_plugin.example.simulation import Truth

_CAVES, _GASSY = 0.03, 0.04  # sg: the wall's shortfall of mud, and the overbalance that a connection swabs away
_BED = 10.0


def event_rows(truth: Truth, drilling: DrillingRecord) -> Iterator[str]:
    """The cells of `events.csv`: at most one each of cavings, connection gas and tight hole in salt."""
    md, deep = truth.bore.md, np.arange(drilling.sections[2].start, drilling.mud.size)
    shortfall = smooth(truth.weight(truth.stresses.collapse) - drilling.mud, _BED)
    underbalance = truth.weight(truth.pore) - drilling.mud
    for kind, sign, least, operation, remark in (
        ("cavings", shortfall, _CAVES, "drilling", "angular cavings on the shakers"),
        ("connection_gas", underbalance, -_GASSY, "drilling", "gas peak after a connection"),
        ("tight_hole", smooth(truth.rock.salt, _BED), 0.5, "tripping", "overpull in salt"),
    ):
        row = deep[np.argmax(sign[deep])]
        if sign[row] > least:
            yield f"{kind},{md[row]:.0f},{drilling.mud[row]:.2f},{operation},Synthetic: {remark}"
