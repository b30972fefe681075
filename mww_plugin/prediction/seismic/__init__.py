"""Correcting the pre-drill model with the target's seismic velocities."""
