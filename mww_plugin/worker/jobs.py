"""The requests that the worker answers: every job of `common.jobs`, and the workbench's own.

A request is a function of a `Context` and its arguments, in which paths are absolute. It may return dictionaries,
lists, numbers, text, paths and arrays.
"""

import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import mww_plugin
from mww_plugin.common import jobs
from mww_plugin.common.libraries import obstacle
from mww_plugin.worker import planning, workbench
from mww_plugin.worker.context import Answer, Context
from mww_plugin.workflows.jobs import run_job

# The libraries that only some jobs load.
_NEEDED_FOR = {
    "onnxruntime": "run the CNN and the LSTM",
    "segyio._segyio": "read SEG-Y",  # segyio itself loads it only to open a file
    "dlisio": "read DLIS",
    "duckdb": "read Parquet",
    "h5py": "read and write RESQML",
    "imagecodecs": "read compressed GeoTIFFs",
    "welleng.connector": "design a well's path",
    "tomlkit": "save settings",
}


def verify(context: Context) -> Answer:
    """Load the engine, which fails if this Python lacks a library that a window needs. The others get a warning."""
    ours = ("mww_plugin.workflows.window.predict", "mww_plugin.plots")
    modules = (*ours, "matplotlib.backends.backend_agg", "lasio", "pyogrio", "pyproj", "shapely", "striplog", "welly")
    for number, module in enumerate(modules):
        context.progress(number / len(modules), "Loading the engine's libraries")
        import_module(module)
    lost: dict[str, list[str]] = {}
    for library, use in _NEEDED_FOR.items():
        context.progress(1.0, f"Loading {library}")
        if reason := obstacle(library):
            lost.setdefault(reason, []).append(use)
    warnings = [f"It gives the physics, but cannot {' or '.join(uses)}. {reason}" for reason, uses in lost.items()]
    return {"python": sys.version.split()[0], "version": mww_plugin.__version__, "warnings": warnings}


def verify_training(context: Context) -> Answer:
    """The same for the optional libraries."""
    context.progress(0.0, "Loading TensorFlow")
    import_module("mww_plugin.learning.lstm.training")
    return {"warnings": []}


def _job(name: str, context: Context, /, *, edits: dict[str, Any] | None = None, **typed: Any) -> Answer:
    """`edits` are the workbench's unsaved ones, which a map records."""
    open_block = partial(workbench._edited, context, edits=edits) if edits else context.open_block
    return run_job(name, typed | {"edits": edits if name == "map" else None}, open_block, context.progress)


JOBS: dict[str, Callable[..., Answer]] = {
    **{name: partial(_job, name) for name in jobs.JOBS},
    **{request.__name__: request for request in (verify, verify_training, *workbench.JOBS, *planning.JOBS)},
}
