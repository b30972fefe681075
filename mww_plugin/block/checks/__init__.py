"""Checks of a well against the rest of its block."""
