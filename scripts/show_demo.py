"""Run by QGIS as it starts, in the checkout: shows the result of `make demo`."""

from pathlib import Path

from qgis.core import QgsProject, QgsVectorLayer
from qgis.utils import iface

from mww_plugin.qgis_plugin.layers import LAYERS, layer_source, place_in_group

folder, project = Path("demo/result").absolute(), QgsProject.instance()
for name in LAYERS:
    layer = project.addMapLayer(QgsVectorLayer(layer_source(folder, name), name))
    place_in_group(project, layer, folder, "P1 (gsm)")
project.setCrs(layer.crs())
iface.mapCanvas().zoomToFullExtent()
