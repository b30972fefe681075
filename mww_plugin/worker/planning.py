"""The requests for well plans."""

JOBS = ()
