"""A well's window with all that it rests on, as data. `Result` adds the words, pictures and files."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import pandas as pd

from mww_plugin.block.sidetrack import kickoff_of
from mww_plugin.block.well import Well
from mww_plugin.calibration.calibration import Calibration
from mww_plugin.calibration.fitted import counted
from mww_plugin.prediction.drilling.look_ahead import LookAhead, look_ahead
from mww_plugin.prediction.drilling.open_hole import Drilling
from mww_plugin.prediction.earth_model import EarthModel
from mww_plugin.prediction.offsets import Offsets
from mww_plugin.prediction.seismic.correction import Seismic
from mww_plugin.prediction.study import Study

if TYPE_CHECKING:
    from mww_plugin.learning.cnn.model import CnnModel
    from mww_plugin.learning.lstm.model import LstmCard


@dataclass(frozen=True, eq=False, repr=False)
class Window:
    """`chosen` is None after an analysis of the well's own logs."""

    study: Study
    method: str
    profile: pd.DataFrame
    earth: EarthModel
    fitted: Calibration
    chosen: Offsets | None
    problems: tuple[str, ...]
    lstm: "LstmCard | None" = None
    lstm_note: str = ""  # why the shipped LSTM could not be used
    cnn: "CnnModel | None" = None
    seismic: Seismic | None = None
    drilling: Drilling | None = None

    @property
    def well(self) -> Well:
        return self.earth.rock.rows.well

    @property
    def top_hole_md(self) -> float:
        return self.earth.rock.rows.top_hole_md

    @cached_property
    def kickoff_md(self) -> float:
        """Where the new hole of a predicted sidetrack starts, in metres; 0 for any other well."""
        tie_on, block = self.well.tie_on, self.study.block
        if (
            not (self.chosen and tie_on and tie_on.well in block)
            or self.study.settings.block.sidetrack_start == "surface"
        ):
            return 0.0
        return kickoff_of(self.well, block[tie_on.well])

    @property
    def basis_text(self) -> str:
        if self.chosen is None:
            return "analysed from its own logs and tests"
        first = self.chosen.used[0].name
        if self.method in ("gsm", "lstm"):
            text = f"predicted from {counted(len(self.chosen.used), 'offset')} matched by formation"
            text += "".join(
                f", with {name}" for name, used in (("seismic", self.seismic), ("the LSTM", self.lstm)) if used
            )
        elif self.lstm:
            text = f"predicted from {first} with the GSM paper's LSTM"
        elif self.method == "depth":
            text = f"copied by depth from {first}"
        else:
            text = f"predicted from {first} as in the GSM paper"
        return f"analysed down to the bit, and below it {text}" if self.drilling else text

    @cached_property
    def look_ahead(self) -> LookAhead | None:
        """The early warning, if the well is being drilled."""
        return look_ahead(self.profile, self.earth.rock.rows, self.drilling) if self.drilling else None
