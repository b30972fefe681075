"""The requests for many wells."""

JOBS = ()
