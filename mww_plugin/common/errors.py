"""The error that users can cure."""

# How the message starts, by which the plugin knows to offer the library.
NEEDS_TENSORFLOW = "Training needs TensorFlow"


class InputError(ValueError):
    """Bad input. The message names the file, the well and the cure, and is shown without a traceback."""
