"""Pore pressure in the drilled wells, and its transfer to a target."""
