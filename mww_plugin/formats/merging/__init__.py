"""Bringing what the readers of `formats.sources` find into a block folder."""
