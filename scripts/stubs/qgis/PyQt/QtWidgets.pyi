from PyQt6.QtGui import QAction as QAction  # qgis.PyQt keeps it here under Qt 6 too
from PyQt6.QtWidgets import *
