"""The requests for exports."""

JOBS = ()
