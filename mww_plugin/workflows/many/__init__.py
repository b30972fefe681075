"""`batch` and `map`: many wells in one run."""
