"""The error that the plugin shows."""


class EngineError(Exception):
    """The message is for the user. `details`, such as a traceback, is for the log, and is empty for bad input."""

    def __init__(self, message: str, details: str = "") -> None:
        super().__init__(message)
        self.details = details
