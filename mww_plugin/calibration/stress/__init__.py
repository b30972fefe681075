"""Leak-off and minimum stress, from the shoe tests."""
