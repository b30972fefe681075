"""What the engine and the QGIS plugin share. Standard library only, and Python 3.9."""
