"""The methods by which a well can be predicted."""

from mww_plugin.common.errors import InputError

METHOD_TITLES = {
    "gsm": "Matched by formation",
    "gsm_paper": "As in the GSM paper",
    "depth": "Copied by depth",
    "lstm": "Matched, with the LSTM",
    "lstm_paper": "The paper's LSTM",
}
# Each network's method, with the physics that it builds on.
LSTM_METHODS = {"lstm_paper": "gsm_paper", "lstm": "gsm"}
# Those that need no network.
METHODS = tuple(name for name in METHOD_TITLES if name not in LSTM_METHODS)


def check_method(name: str) -> None:
    """Refuse a name that is no method's, and list those that are."""
    if name not in METHOD_TITLES:
        raise InputError(f"There is no method {name!r}. Choose one of {', '.join(METHOD_TITLES)}.")
