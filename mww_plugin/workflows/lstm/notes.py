"""What a reader must know of a trained LSTM: how much of it is used, and how it did on held-out wells."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from mww_plugin.common.units import UnitSystem
from mww_plugin.learning.lstm.design import UNUSED_CURVE

if TYPE_CHECKING:
    from mww_plugin.learning.lstm.model import LstmCard


def use_line(card: "LstmCard") -> str:
    """How much of the network's answer reaches the result."""
    if card.preset == "paper":
        return "The paper's LSTM replaces the physics' three pressures, whatever its held-out errors."
    shares = ", ".join(f"{name} {each.share:.0%}" for name, each in card.pressures.items() if name != UNUSED_CURVE)
    unused = not any(each.share for each in card.pressures.values())
    verdict = " It did not beat the physics on held-out wells, so the result is the physics'." if unused else ""
    return f"Share of the LSTM's correction that is used: {shares}.{verdict} {card.credit}".strip()


def score_lines(card: "LstmCard", units: UnitSystem) -> Iterator[str]:
    """A line for each pressure, with the held-out errors of the physics, the network and a constant."""
    weight = units.weight
    for name, each in card.pressures.items():
        if not each.scores:
            continue
        errors = {"physics": "physics", "network": "network", "as used": "as_used", "a constant": "mean"}
        if card.preset == "paper":
            del errors["as used"]
        sizes = (f"{label} {weight.convert(each.error(of)):.{weight.decimals + 1}f}" for label, of in errors.items())
        yield f"  {name.replace('_', '-').capitalize()}: {', '.join(sizes)} {weight.label}."


def model_warnings(card: "LstmCard") -> Iterator[str]:
    """The reasons to distrust this model or its scores."""
    for name, each in card.pressures.items():
        if card.preset == "paper" and each.scores:
            if each.error("network") > 0.98 * each.error("mean"):
                yield f"On held-out wells the {name} network is no better than a constant. Do not plan on it."
            elif each.error("network") > each.error("physics"):
                yield f"On held-out wells the {name} network is worse than the physics that it replaces."
    if card.preset == "paper":
        yield "The paper's LSTM cannot give a pressure above the highest that it was trained on, which is unsafe."
    if absent := [name for name, span in zip(card.inputs, card.ranges.span, strict=True) if span <= 1e-9]:
        yield f"The LSTM ignores what was missing or constant in all its training wells: {', '.join(absent)}."
    if any(each.search for each in card.pressures.values()):
        yield "The search chose its settings on the same wells that score the LSTM, so those scores flatter it."


def model_record(card: "LstmCard") -> dict[str, Any]:
    """For run.json. Errors are in sg."""
    return {
        "preset": card.preset,
        "training_wells": list(card.wells),
        "share_used": {name: each.share for name, each in card.pressures.items()},
        "held_out_mae_sg": {
            name: {of: round(each.error(of), 5) for of in ("physics", "network", "as_used", "mean")}
            for name, each in card.pressures.items()
            if each.scores
        },
    }
