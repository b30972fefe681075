"""Casing seats, section mud weights, kick tolerance and risk."""
