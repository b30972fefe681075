"""All that the user has chosen. Nothing here knows Qt, and a change makes a new value."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Callable

FORMAT_VERSION = 3  # an earlier one only lacks fields
Data = dict[str, Any]
# The fields that Save writes into the block's files and then empties, each with the words for what it holds.
_EDITS: dict[str, Callable[[Any], str]] = {
    "wells": lambda wells: f"the changes to {', '.join(wells)}",
    "records": lambda steps: f"the records of {', '.join(dict.fromkeys(step['well'] for step in steps))}",
    "drawn_faults": lambda faults: f"the faults that you drew: {', '.join(each['name'] for each in faults)}",
    "settings": lambda _: "your settings",
    "curves": lambda curves: f"your curves for {', '.join(curves)}",
    "well_settings": lambda wells: f"your settings for {', '.join(wells)}",
    "excluded": lambda _: "your exclusions",
}


@dataclass(frozen=True)
class Picks:
    """Metric throughout. With `offsets` None the engine chooses. `faults` are those of `fault_layer`."""

    block: str = ""
    target: str = ""
    offsets: list[str] | None = None
    method: str = "gsm"
    model: str = ""  # the folder of a saved LSTM
    mud: float | None = None
    units: str = "metric"
    settings: dict[str, Data] = field(default_factory=dict)  # by formation, with "" for the whole block
    excluded: list[Data] = field(default_factory=list)
    wells: dict[str, Data] = field(default_factory=dict)
    faults: list[Data] = field(default_factory=list)
    fault_layer: str = ""
    contour_top: str = ""
    seismic: bool = True
    holes: dict[str, Data] = field(default_factory=dict)  # by well: its `bit`, and a file of its `tops`
    casings: dict[str, list[Data]] = field(default_factory=dict)  # by well: the user's own programme
    title_blocks: dict[str, Data] = field(default_factory=dict)  # by well: its report's revision, author and so on
    other_offsets: dict[str, list[str]] = field(default_factory=dict)  # those picked by hand for earlier targets
    drawn_faults: list[Data] = field(default_factory=list)  # each with its name, sealing and wkt
    records: list[Data] = field(default_factory=list)  # each change to a row of the block's tables
    curves: dict[str, list[Data]] = field(default_factory=dict)  # by well: all its rows of interpretations.csv
    curves_over: dict[str, list[Data]] = field(default_factory=dict)  # those that the file had as they were made
    well_settings: dict[str, Data] = field(default_factory=dict)  # None takes back a value of the block's file
    viewed_well: str = ""  # the drilled well in the well view; with none, it shows the target's prediction
    tracks: list[list[Any]] = field(default_factory=list)  # of the well view: each one's name, left and right edge
    depth_axis: str = "MD"  # or TVD, or TVDSS
    # What the window's plot shows beside the decision. A 90th percentile hides the one offset that kicked.
    extras: list[str] = field(default_factory=lambda: ["worst"])
    in_hand: str = ""  # the well whose tops are being worked on, if not the target
    suggesting: bool = False  # whether the tops that its logs suggest are shown
    rejected: dict[str, list[str]] = field(default_factory=dict)  # by well: the names of such tops
    panel_order: str = "logs"  # of the correlation's wells; or weight, distance, east, north, or own
    own_order: list[str] = field(default_factory=list)
    section_line: list[list[float]] = field(default_factory=list)  # with none, the section follows the target

    @property
    def well_in_hand(self) -> str:
        """The well whose tops are being worked on."""
        return self.in_hand or self.target

    @property
    def casing(self) -> list[Data] | None:
        """The user's own programme for the target, or None to let the engine choose."""
        return self.casings.get(self.target)

    @property
    def title_block(self) -> Data:
        """What was typed for the target's report."""
        return self.title_blocks.get(self.target, {})

    @property
    def bit(self) -> float | None:
        """The measured depth to which the target is drilled, or None before drilling."""
        return self.holes.get(self.target, {}).get("bit")

    @property
    def tops_file(self) -> str:
        """The file of the target's tops as they came in, if any."""
        return self.holes.get(self.target, {}).get("tops", "")

    @property
    def uses_lstm(self) -> bool:
        """Whether the method needs a model."""
        return self.method.startswith("lstm")

    @property
    def edits(self) -> list[str]:
        """In words, what Save would write into the block's files."""
        return [words(getattr(self, name)) for name, words in _EDITS.items() if getattr(self, name)]

    @property
    def unsaved(self) -> list[str]:
        """In words, the work that is in neither the block's files nor a layer."""
        by_well: Data = {"your casing": self.casings, "the report's title block": self.title_blocks}
        return [*self.edits, *(f"{what} for {', '.join(wells)}" for what, wells in by_well.items() if wells)]

    def without_edits(self) -> Picks:
        """As they are once the edits are in the block's files."""
        return replace(self, curves_over={}, **{name: getattr(Picks(), name) for name in _EDITS})

    def with_target(self, well: str) -> Picks:
        """Each target keeps the offsets that were picked for it."""
        picked = {**self.other_offsets, self.target: self.offsets}
        others = {name: each for name, each in picked.items() if each and name != well}
        return replace(self, target=well, offsets=picked.get(well), other_offsets=others, in_hand="", suggesting=False)

    def with_in_hand(self, well: str, *, suggesting: bool = False) -> Picks:
        """The suggestions for the last well in hand go with it."""
        in_hand = "" if well == self.target else well
        return replace(self, in_hand=in_hand, suggesting=suggesting or (self.suggesting and in_hand == self.in_hand))

    def with_draft(self, well: str, **parts: Any) -> Picks:
        """With the `plan` or the `steps` of a well's unsaved edits replaced."""
        return replace(self, wells={**self.wells, well: {**self.wells.get(well, {}), **parts}})

    def with_hole(self, well: str, **parts: Any) -> Picks:
        """With the `bit` or the `tops` of a well that is being drilled replaced."""
        return replace(self, holes={**self.holes, well: {**self.holes.get(well, {}), **parts}})

    def with_casing(self, casing: list[Data] | None) -> Picks:
        """None leaves the target's programme to the engine."""
        casings = {**self.casings, self.target: casing}
        return replace(self, casings={well: rows for well, rows in casings.items() if rows})

    def with_step(self, well: str, step: Data) -> Picks:
        """One more change to a well's tops."""
        return self.with_draft(well, steps=[*self.wells.get(well, {}).get("steps", []), step])

    def without_draft(self, well: str) -> Picks:
        """With a well's unsaved edits dropped."""
        return replace(self, wells={name: draft for name, draft in self.wells.items() if name != well})

    def with_setting(self, formation: str, name: str, value: Any) -> Picks:
        """None takes the setting back."""
        values = {**self.settings.get(formation, {}), name: value}
        settings = {**self.settings, formation: {key: each for key, each in values.items() if each is not None}}
        return replace(self, settings={key: each for key, each in settings.items() if each})

    def with_interpretation(self, well: str, change: Data) -> Picks:
        """With a well's `curves` replaced, or some of its own `settings`."""
        if "curves" in change:
            over = {**self.curves_over, well: change["over"]}
            return replace(self, curves={**self.curves, well: change["curves"]}, curves_over=over)
        own = {**self.well_settings.get(well, {}), **change["settings"]}
        return replace(self, well_settings={**self.well_settings, well: own})

    def without_interpretation(self, well: str) -> Picks:
        """With a well's unsaved curves and settings dropped."""
        curves = {name: rows for name, rows in self.curves.items() if name != well}
        settings = {name: own for name, own in self.well_settings.items() if name != well}
        return replace(self, curves=curves, well_settings=settings)

    def plan_of(self, well: str) -> Data | None:
        """The arguments of `plan_well` for a well that is not yet in the block, and else None."""
        return self.wells.get(well, {}).get("plan")

    def block_arguments(self) -> Data:
        """What the engine needs to open the block with its unsaved edits."""
        faults = [*self.faults, *({**each, "drawn": True} for each in self.drawn_faults)]
        edits = {"wells": self.wells, "faults": faults, "records": self.records, "curves": self.curves}
        return {"block": self.block, "edits": {**edits, "curves_over": self.curves_over}}

    def run_arguments(self) -> Data:
        """What the engine needs to predict the target."""
        formations = {name: values for name, values in self.settings.items() if name}
        settings = {"block": self.settings.get("", {}), "formations": formations, "exclude": self.excluded}
        settings["wells"] = self.well_settings
        return {
            **self.block_arguments(),
            **{name: getattr(self, name) for name in ("target", "offsets", "method", "mud", "units", "seismic")},
            "drilled_to": self.bit,
            "tops": self.tops_file or None,
            "settings": {name: part for name, part in settings.items() if part},
            "model": self.model if self.model and self.uses_lstm else None,
        }

    def well_arguments(self) -> Data:
        """What the engine needs for the well view."""
        return {**self.run_arguments(), "mud": None, "well": self.viewed_well}

    def stored(self, write_path: Callable[[str], str]) -> str:
        """As JSON for the project, with each path passed through `write_path`."""
        return json.dumps({"format_version": FORMAT_VERSION, **asdict(self._with_paths(write_path))})

    @classmethod
    def from_stored(cls, text: str, read_path: Callable[[str], str]) -> Picks:
        """Raises a ValueError whose message is for the user."""
        try:
            content = dict(json.loads(text))
            if content.pop("format_version") <= FORMAT_VERSION:
                return cls(**content)._checked()._with_paths(read_path)
        except (ValueError, TypeError, KeyError, AttributeError):
            raise ValueError("The picks in this project cannot be read. Open the block again.") from None
        raise ValueError("This project's picks are from a newer Mud Weight Window. Upgrade to read them.")

    def _checked(self) -> Picks:
        for name, usual in vars(Picks()).items():
            if usual is not None and not isinstance(getattr(self, name), type(usual)):
                raise TypeError(name)
        if self.units not in ("metric", "field"):
            raise ValueError(self.units)
        return self

    def _with_paths(self, convert: Callable[[str], str]) -> Picks:
        picks = replace(self, block=convert(self.block), model=self.model and convert(self.model))
        for well in self.wells:
            plan: Mapping[str, Any] = self.plan_of(well) or {}
            if plan.get("survey"):
                picks = picks.with_draft(well, plan={**plan, "survey": convert(plan["survey"])})
        for well, hole in self.holes.items():
            if hole.get("tops"):
                picks = picks.with_hole(well, tops=convert(hole["tops"]))
        return picks
