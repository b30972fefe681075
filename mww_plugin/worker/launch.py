"""Starts the worker: `python -I launch.py`.

It loads mww_plugin from the folder that holds this file, and leaves sys.path alone. The engine is then the plugin's
own version, and no other plugin beside it can shadow one of the engine's libraries.
"""

import importlib
import importlib.util
import os
import sys

OLDEST_PYTHON = (3, 11)


def main() -> None:
    """Refuse a Python that is too old, load the plugin's own package, and serve."""
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("The engine needs Python 3.11 or later, and this is " + sys.version.split()[0] + ".")
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    spec = importlib.util.spec_from_file_location("mww_plugin", os.path.join(package, "__init__.py"))
    if spec is None or spec.loader is None:
        sys.exit("The plugin's folder is incomplete. Install the plugin again.")
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    importlib.import_module("mww_plugin.worker.server").main()


if __name__ == "__main__":
    main()
