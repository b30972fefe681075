"""The algorithms for well plans."""

ALGORITHMS = ()
