"""Elastic properties and the strength of the wall."""
