# qgis-stubs derives QGIS's classes from PyQt5's. These stubs make them derive from PyQt6's, as in QGIS 4.
