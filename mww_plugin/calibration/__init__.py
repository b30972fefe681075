"""Fitting the physics to the offsets' tests and drilling record, and sizing its ranges."""
