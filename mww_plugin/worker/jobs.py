"""The requests that the worker answers. They only translate arguments for the workflows.

To add one, write a function of a `Context` and the request's arguments, and list it in `JOBS`. It may return
dictionaries, lists, numbers, text, paths and arrays. Paths in the arguments are absolute.
"""

import json
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import mww_plugin
from mww_plugin.common.progress import part_of
from mww_plugin.common.units import parse_depth, unit_system
from mww_plugin.worker import exporting, importing, many_wells, planning, workbench
from mww_plugin.worker.context import Answer, Context


def verify(context: Context) -> Answer:
    """Load the engine, which fails if this Python lacks a library."""
    modules = (
        "mww_plugin.workflows.window.predict",
        "mww_plugin.plots",
        "lasio",
        "pyogrio",
        "pyproj",
        "striplog",
        "welly",
    )
    for number, module in enumerate(modules):
        context.progress(number / len(modules), "Loading the engine's libraries")
        import_module(module)
    return {"python": sys.version.split()[0], "version": mww_plugin.__version__}


def verify_training(context: Context) -> Answer:
    """The same for the optional libraries."""
    context.progress(0.0, "Loading TensorFlow")
    import_module("mww_plugin.learning.lstm.training")
    return {}


def example(context: Context, *, out: str, seed: int = 0) -> Answer:
    context.progress(0.0, "Generating the block")
    return {"folder": mww_plugin.make_example(out, seed=seed)}


def check(context: Context, *, block: str) -> Answer:
    report = mww_plugin.check(context.open_block(block), progress=context.progress)
    return {"ok": report.ok, "report": report.summary()}


def predict(
    context: Context,
    *,
    block: str,
    target: str,
    out: str,
    offsets: list[str] | None = None,
    method: str = "gsm",
    model: str | None = None,
    seismic: bool = True,
    drilled_to: str | None = None,
    tops: str | None = None,
    settings: str | None = None,
    units: str = "metric",
    mud: str | None = None,
    cnn: str | None = None,
    cnn_at: str | None = None,
) -> Answer:
    result = mww_plugin.predict(
        context.open_block(block),
        target,
        offsets=offsets,
        method=method,
        model=model,
        seismic=seismic,
        drilled_to=_depth(drilled_to, units),
        tops=tops,
        settings=settings,
        mud=_mud(mud, units),
        cnn=cnn,
        progress=part_of(context.progress, 0, 0.6),
    )
    return _saved(context, result, out, units, cnn_at)


def analyse(
    context: Context,
    *,
    block: str,
    well: str,
    out: str,
    settings: str | None = None,
    units: str = "metric",
    mud: str | None = None,
    cnn: str | None = None,
    cnn_at: str | None = None,
) -> Answer:
    result = mww_plugin.analyse(
        context.open_block(block),
        well,
        settings=settings,
        mud=_mud(mud, units),
        cnn=cnn,
        progress=part_of(context.progress, 0, 0.6),
    )
    return _saved(context, result, out, units, cnn_at)


def validate(
    context: Context,
    *,
    block: str,
    out: str,
    methods: list[str] | None = None,
    settings: str | None = None,
    units: str = "metric",
) -> Answer:
    unit_system(units)  # refuse a misspelling before the long part
    result = mww_plugin.validate(
        context.open_block(block), methods=methods, settings=settings, progress=part_of(context.progress, 0, 0.8)
    )
    return _manifest(result.save(out, units=units, progress=part_of(context.progress, 0.8, 1)))


def train_lstm(context: Context, *, block: str, out: str, units: str = "metric", **options: Any) -> Answer:
    unit_system(units)  # refuse a misspelling before the long part
    trained = mww_plugin.train_lstm(context.open_block(block), progress=part_of(context.progress, 0, 0.9), **options)
    return _manifest(trained.save(out, units=units, progress=part_of(context.progress, 0.9, 1)))


def train_cnn(context: Context, *, source: str, out: str, units: str = "metric", **options: Any) -> Answer:
    unit_system(units)  # refuse a misspelling before the long part
    opened = context.open_block(source) if Path(source).is_dir() else source
    trained = mww_plugin.train_cnn(opened, progress=part_of(context.progress, 0, 0.9), **options)
    return _manifest(trained.save(out, units=units, progress=part_of(context.progress, 0.9, 1)))


def stability(context: Context, *, table: str, out: str, **options: Any) -> Answer:
    scored = mww_plugin.stability(table, progress=context.progress, **options)
    context.progress(1.0, "Saving")
    scored.save(out)
    return {"summary": [scored.summary()], "warnings": scored.warnings}


def prognose(context: Context, *, block: str, well: str, out: str) -> Answer:
    from mww_plugin.workflows.tops import prognose as workflow

    context.progress(0.0, "Prognosing the tops")
    prognosis = workflow.prognose(context.open_block(block), well)
    context.progress(1.0, "Saving")
    prognosis.save(Path(out))
    return {"file": out}


def _mud(text: str | None, units: str) -> float | Path | None:
    from mww_plugin.workflows.window.predict import parse_mud

    system = unit_system(units)
    return None if text is None else parse_mud(text, system)


def _depth(text: str | None, units: str) -> float | None:
    return parse_depth(text, unit_system(units))


def _saved(context: Context, result: Any, out: str, units: str, cnn_at: str | None) -> Answer:
    return _manifest(
        result.save(out, units=units, cnn_at=_depth(cnn_at, units), progress=part_of(context.progress, 0.6, 1))
    )


def _manifest(folder: Path) -> Answer:
    return json.loads((folder / "run.json").read_text("utf-8"))


JOBS: dict[str, Callable[..., Answer]] = {
    job.__name__: job
    for job in (
        verify,
        verify_training,
        example,
        check,
        predict,
        analyse,
        validate,
        train_lstm,
        train_cnn,
        stability,
        prognose,
        *workbench.JOBS,
        *importing.JOBS,
        *exporting.JOBS,
        *planning.JOBS,
        *many_wells.JOBS,
    )
}
