"""The requests for imports."""

JOBS = ()
