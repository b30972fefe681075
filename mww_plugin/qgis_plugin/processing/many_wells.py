"""The algorithms for many wells."""

ALGORITHMS = ()
