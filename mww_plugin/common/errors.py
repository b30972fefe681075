"""The error that users can cure."""

from collections.abc import Iterator
from contextlib import contextmanager

# How the message starts, by which the plugin knows to offer the library.
NEEDS_TENSORFLOW = "Training needs TensorFlow"


class InputError(ValueError):
    """Bad input. The message names the file, the well and the cure, and is shown without a traceback."""


@contextmanager
def errors_in(place: str) -> Iterator[None]:
    """Start the message of any InputError from this block with its place, such as "tops.csv, row 4"."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
