"""A well's logs: the curves, the runs as recorded, and their conditioning."""
