"""Geological sequence matching: tying tops, stretching offsets onto a target, and blending them."""
