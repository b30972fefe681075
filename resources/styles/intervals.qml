<qgis version="3.22"/>
