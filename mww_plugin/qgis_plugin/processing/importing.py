"""The algorithms for imports."""

ALGORITHMS = ()
