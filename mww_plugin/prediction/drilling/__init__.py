"""Updating the pre-drill model with the hole so far."""
