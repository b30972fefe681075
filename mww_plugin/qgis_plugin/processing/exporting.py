"""The algorithms for exports."""

ALGORITHMS = ()
