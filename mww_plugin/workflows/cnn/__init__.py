"""Training the stability CNN, and judging a well or a table with it."""
