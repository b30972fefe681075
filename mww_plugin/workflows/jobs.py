"""Running a job of `common.jobs` from its options as people type them, for the command line and the worker.

A job's answer has the lines of its `summary` and its `warnings`. It may have `notes`, which are the warnings with their
severity, and a `failure`, which says why a run that ended is no success. Each job loads its part of the engine.
"""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import partial
from typing import Any

import mww_plugin
from mww_plugin.common.errors import InputError
from mww_plugin.common.jobs import JOBS, Option
from mww_plugin.common.progress import Progress, part_of
from mww_plugin.common.units import UnitSystem, parse_depth, unit_system
from mww_plugin.formats.results.folder import earlier_manifest

Answer = dict[str, Any]


def run_job(name: str, typed: Mapping[str, Any], open_block: Callable[[str], Any], progress: Progress) -> Answer:
    """An option that is None takes its Python function's default, and one that the table lacks passes as it is."""
    known, units = {option.name: option for option in JOBS[name].options}, unit_system(typed.get("units") or "metric")
    options = {key: value for key, value in typed.items() if value is not None}
    options |= {key: _parsed(known[key], value, units) for key, value in options.items() if key in known}
    if "block" in options:
        options["block"] = open_block(options["block"])
    return _RUNNERS[name](progress=progress, **options)


def _parsed(option: Option, value: Any, units: UnitSystem) -> Any:
    if option.kind == "names":
        names = [name.strip() for name in (value.split(",") if isinstance(value, str) else value) if name.strip()]
        return [name.lower() for name in names] if option.choices else names
    if option.kind == "level" and value.strip().startswith("-"):  # under high ground it may lie above the sea
        return -(parse_depth(value.strip()[1:], units) or 0.0)
    if option.kind in ("depth", "level"):
        return parse_depth(value, units)
    if option.kind == "mud":
        from mww_plugin.workflows.window.predict import parse_mud

        return parse_mud(value, units)
    return value.lower() if option.kind == "choice" else value


def _and_save(function: str, share: float, *, out: str, progress: Progress, save: Any = None, **options: Any) -> Answer:
    """`share` is the part of the time that passes before the saving. `save` stands in for the result's own method."""
    saving = {key: options.pop(key) for key in ("units", "cnn_at") if key in options}
    result = getattr(mww_plugin, function)(progress=part_of(progress, 0, share), **options)
    return earlier_manifest((save or type(result).save)(result, out, progress=part_of(progress, share, 1), **saving))


def _example(*, out: str, progress: Progress, **options: Any) -> Answer:
    progress(0.0, "Generating the block")
    return {"folder": mww_plugin.make_example(out, **options)}


def _import(*, sources: list[str] | None = None, facts: Mapping[str, Any] | None = None, **options: Any) -> Answer:
    """The report, also of an import that stops, with the meanings that a column can be given."""
    from mww_plugin.block.logs.curves import CURVES
    from mww_plugin.formats.tables.headings import MEANINGS
    from mww_plugin.importing.report import ImportStoppedError

    try:
        report = mww_plugin.import_files(sources or [], **options, **(facts or {}))
    except ImportStoppedError as error:
        report = error.report
    return asdict(report) | {
        "summary": report.summary().splitlines(),
        "outcome": report.outcome,
        "meanings": [*MEANINGS, *(kind.mnemonic for kind in CURVES.values())],
        "failure": str(ImportStoppedError(report)) if report.stops else "",
    }


def _check(**options: Any) -> Answer:
    every = options.pop("all", False)
    report = mww_plugin.check(**options)
    failure = "" if report.ok else "Some wells or logs cannot be used. The lines that start with 'error' say why."
    return {"ok": report.ok, "summary": report.summary(every=every).splitlines(), "failure": failure}


def _tops(function: str, step: str, *, out: str, progress: Progress, units: str = "metric", **options: Any) -> Answer:
    progress(0.0, step)
    tops = getattr(mww_plugin, function)(**options)
    progress(1.0, "Saving")
    tops.save(out)
    return {"summary": tops.summary(units).splitlines()}


def _path(*, progress: Progress, block: Any, out: str | None = None, units: str = "metric", **options: Any) -> Answer:
    save, replace = options.pop("save", False), options.pop("replace", False)
    target = options.pop("target_x", None), options.pop("target_y", None)
    if any(target) and not all(target):
        raise InputError("Give both the target's x and its y.")
    if heights := {key: options.pop(key) for key in ("kb", "water_depth", "ground") if key in options}:
        if len(heights) != 2 or "kb" not in heights:
            raise InputError(
                "Give the drill floor together with either the water depth or the ground, or none of them."
            )
        options["datum"] = mww_plugin.Datum(**heights)
    progress(0.0, "Designing the path")
    well = mww_plugin.plan_well(block, target_xy=target if all(target) else None, **options)
    described = mww_plugin.describe_path(well)
    lines = described.summary(units).splitlines()
    if out:
        lines.append(f"The survey is in {described.save(out, units=units)}")
    if save or replace:
        mww_plugin.save_well(block.folder, well, replace=replace)
    lines.append(f"{well.name} is saved in the block." if save or replace else "The block is not changed.")
    return {"summary": lines, **described.figures}


def _section(*, out: str, units: str = "metric", **options: Any) -> Answer:
    section = mww_plugin.cross_section(**options)
    section.save(out, units=units)
    return {"summary": [section.summary(units)]}


def _batch(*, spots: list[dict[str, Any]] | None = None, **options: Any) -> Answer:
    """Each of `spots` has the fields of a `Spot`, and is a further target."""
    from mww_plugin.workflows.many.batch_targets import Spot

    if spots:
        options["targets"] = [*options.get("targets", ()), *(Spot(**each) for each in spots)]
    report = mww_plugin.batch(**options)
    return earlier_manifest(report.folder) | {
        "summary": report.summary().splitlines(),
        "notes": [],  # the summary has each failure
        "failed": sum(each.status != "ok" for each in report.outcomes),
        "failure": "" if report.ok else "Not every target has a result. Mend the causes above, and run it again.",
    }


def _map(*, out: str, progress: Progress, units: str = "metric", edits: Any = None, **options: Any) -> Answer:
    result = mww_plugin.map_block(progress=part_of(progress, 0, 0.95), **options)
    progress(0.95, "Saving")
    return earlier_manifest(result.save(out, units=units, edits=edits))


def _export(**options: Any) -> Answer:
    return vars(mww_plugin.export(**options)) | {"notes": []}  # the run that made the result told them


def _stability(*, out: str, progress: Progress, **options: Any) -> Answer:
    scored = mww_plugin.stability(progress=progress, **options)
    progress(1.0, "Saving")
    scored.save(out)
    return {"summary": [scored.summary()], "warnings": scored.warnings}


_RUNNERS: dict[str, Callable[..., Answer]] = {
    "example": _example,
    "import": _import,
    "check": _check,
    "prognose": partial(_tops, "prognose", "Prognosing the tops"),
    "correlate": partial(_tops, "correlate", "Correlating the logs"),
    "path": _path,
    "section": _section,
    "predict": partial(_and_save, "predict", 0.6),
    "analyse": partial(_and_save, "analyse", 0.6),
    "plan": partial(_and_save, "plan", 0.4),
    "compare": partial(_and_save, "compare", 0.9),
    "validate": partial(_and_save, "validate", 0.8),
    "batch": _batch,
    "map": _map,
    "export": _export,
    "stability": _stability,
    "train_lstm": partial(_and_save, "train_lstm", 0.9),
    "train_cnn": partial(_and_save, "train_cnn", 0.9),
}
