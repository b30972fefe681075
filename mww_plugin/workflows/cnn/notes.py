"""What a reader must know of a CNN: what it learned from, and how far to trust it."""

from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from mww_plugin.block.block import Block
from mww_plugin.block.names import well_key
from mww_plugin.block.well import Well
from mww_plugin.calibration.fitted import counted
from mww_plugin.common.notes import ResultNote
from mww_plugin.common.units import UnitSystem
from mww_plugin.learning.cnn.inputs import OPERATIONAL
from mww_plugin.learning.cnn.metrics import LEAST_SKILL
from mww_plugin.learning.cnn.model import CnnCard
from mww_plugin.workflows.window.window import Window

METHODS = {
    "cnn": "CNN",
    "shipped": "Shipped CNN",
    "mlp": "MLP",
    "physics": "Physics",
    "eaton": "Eaton formula",
    "blend": "Enlargement chance",
}
_CLEARLY = 0.02  # of AUC


def origin_text(card: CnnCard) -> str:
    """What it learned from, worded to follow "The CNN"."""
    if card.origin == "generated":
        return "learned from physics, not from wells"
    skill = "" if has_skill(card) else ", and has no skill"
    if card.origin == "table":
        return f"learned from a labelled table{skill}"
    return f"learned from the calipers and events of {counted(len(card.wells), 'well')}{skill}"


def has_skill(card: CnnCard) -> bool:
    """Whether its AUC on the held-out rows is clear of chance."""
    return (card.scores["cnn"].auc or 0.0) >= LEAST_SKILL


def held_out_text(card: CnnCard) -> str:
    """The rows that it was scored on, worded to follow "on"."""
    rows = f"{card.split[2]:,} {'generated cases' if card.origin == 'generated' else 'rows'}"
    return f"{rows} of {counted(len(card.held_out), 'held-out well')}" if card.held_out else f"{rows} that it never saw"


def skill_line(card: CnnCard) -> str:
    """What its scores say of real wells, beside those of the physics."""
    if card.origin == "generated":
        return "These scores say how well it copies the physics, and nothing of real wells."
    ours, theirs = card.scores["cnn"].auc, card.scores["physics"].auc
    if ours is None or theirs is None:
        return "No skill is shown: the held-out rows do not hold both stable and troubled hole. Do not rely on it."
    figures = f"its AUC for telling troubled from stable hole is {ours:.2f}, and the physics' is {theirs:.2f}"
    if "blend" in card.scores:
        figures += f" ({card.scores['blend'].auc:.2f} by `enlargement_chance`)"
        theirs = max(theirs, card.scores["blend"].auc or 0.0)
    if not has_skill(card):
        return f"The CNN has no skill: {figures}. Under {LEAST_SKILL} is too near chance, 0.50. Do not rely on it."
    # It can rank the rows well and still give nearly all of them the commonest class.
    troubled = card.scores["cnn"].confusion[1:]
    missed = sum(row[0] for row in troubled) / sum(map(sum, troubled))
    return (
        f"The CNN has skill, {'and more' if ours > theirs + _CLEARLY else 'but no more'} than the physics: {figures}."
        f" It calls {missed:.0%} of the troubled rows stable."
    )


def model_record(card: CnnCard) -> dict[str, Any]:
    """For run.json."""
    return {"origin": origin_text(card), "preset": card.encoding.preset, "seed": card.seed, "wells": list(card.wells)}


def _judge(profile: pd.DataFrame) -> str:
    """Whose class the column `stability` holds."""
    return "LSTM-corrected physics" if "stability_physics" in profile else "physics"


def seen_wells(card: CnnCard, names: Iterable[str]) -> list[str]:
    """The bores that taught it or shaped its inputs, and that have one of these names or a parent of that name."""
    keys, families = set(map(well_key, names)), {name: name for name in card.wells} | card.informed_by
    return [name for name, parent_key in families.items() if keys & {well_key(name), well_key(parent_key)}]


def seen_bore(card: CnnCard, block: Block, well: Well) -> str:
    """The name of a bore that it learned from and that shares this well's hole, or an empty one."""
    kin = [each.name for each in block.wells if each.parent_key == well.parent_key]
    return next(iter(seen_wells(card, [*kin, well.parent_key])), "")


def profile_warnings(result: Window, units: UnitSystem) -> Iterator[ResultNote]:
    """Its skill, whether it has seen this well, and then the details of its answers."""
    if result.cnn is None:
        return
    card = result.cnn.card
    if card.origin != "generated":
        yield ResultNote("detail" if has_skill(card) else "caution", skill_line(card))
    if seen := seen_bore(card, result.study.block, result.well):
        yield ResultNote("caution", f"The CNN learned from well {seen}, so its columns are no second opinion here.")
    yield from (ResultNote("detail", text) for text in _details(card, result.profile, result.top_hole_md, units))


def _details(card: CnnCard, profile: pd.DataFrame, top_hole_md: float, units: UnitSystem) -> Iterator[str]:
    """The inputs that are filled in, and where below the top hole it disagrees or is out of range."""
    if guessed := [name for name in OPERATIONAL if name not in card.encoding.unused]:
        yield f"This CNN uses {', '.join(guessed)}, which no well gives, so each is filled in from its training rows."
    judge = _judge(profile)
    deep, depth = profile[profile.md_m >= top_hole_md], units.depth.text
    ours, theirs = deep.cnn_stability == "unstable", deep.stability == "unstable"
    remarks = {
        f"The CNN says unstable and the {judge} does not": ours & ~theirs,
        f"The {judge} says unstable and the CNN does not": theirs & ~ours,
        "An input of the CNN is outside its training range": deep.cnn_out_of_range > 0,
    }
    for remark, rows in remarks.items():
        if rows.any():
            md = deep.md_m[rows]
            place = f"over {depth(len(md))}, between {depth(md.min())} and {depth(md.max())} MD"
            yield f"{remark} {place}. The {judge}' class stands."
