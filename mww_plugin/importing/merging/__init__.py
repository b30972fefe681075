"""Bringing what the readers of `importing.sources` find into a block folder."""
