"""Run by QGIS as it starts, in the checkout: opens the workbench on the block of `make demo`."""

from pathlib import Path

from qgis.utils import plugins

from mww_plugin.qgis_plugin.workbench.picks import Picks

menu = plugins["mww_plugin"].menu
menu.show_workbench()
menu.workbench.session.start_over(Picks(block=str(Path("demo/block").absolute()), target="P1"))
