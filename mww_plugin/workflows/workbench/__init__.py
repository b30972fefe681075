"""What the QGIS workbench shows, as plain data."""
