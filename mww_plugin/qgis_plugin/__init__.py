"""The thin shell that runs in QGIS's Python, from 3.9 on. It reaches the engine only through the worker."""

NAME = "Mud Weight Window"
