"""The error that users can cure."""


class InputError(ValueError):
    """Bad input. The message names the file, the well and the cure, and is shown without a traceback."""
