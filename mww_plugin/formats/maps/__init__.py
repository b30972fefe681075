"""Faults, surfaces, grids and cubes."""
