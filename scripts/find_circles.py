"""Fail if any modules of the package import each other in a circle, also for their types alone."""

import sys
from graphlib import CycleError, TopologicalSorter

import grimp

graph = grimp.build_graph("mww_plugin", cache_dir=None)
# The package's own __init__ names the API for type checkers, and loads none of it.
imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules - {"mww_plugin"}}
try:
    TopologicalSorter(imports).prepare()
except CycleError as error:
    sys.exit(f"These modules import each other in a circle: {' <- '.join(error.args[1])}")
