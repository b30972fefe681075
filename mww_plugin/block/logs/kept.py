"""Conditioned logs that are kept between runs, for as long as their files' content is the same."""

import io
import json
from collections.abc import Callable, Sequence
from dataclasses import astuple, replace
from typing import Protocol, TypeAlias, cast, runtime_checkable

import numpy as np
import pandas as pd

from mww_plugin.block.findings import Finding, FindingError
from mww_plugin.block.logs.conditioning import LogRun, Logs, condition_logs
from mww_plugin.block.logs.hole import LoggedHole
from mww_plugin.common.cache import remembered

LogSource: TypeAlias = Callable[[], LogRun]


@runtime_checkable
class Stored(Protocol):
    """A source whose content can be told without parsing it."""

    def snapshot(self) -> LogSource:
        """The same source as it is now, as plain data that holds all that reading it depends on."""


def conditioned_logs(sources: Sequence[LogSource], hole: LoggedHole) -> Logs:
    """The logs of all the sources that can be read. Each of the others has a finding of severity `error`."""

    def condition(readers: Sequence[LogSource]) -> Logs:
        runs, unread = [], []
        for read in readers:
            try:
                runs.append(read())
            except FindingError as error:
                unread.append(replace(error.finding, topic="broken log"))
        logs = condition_logs(runs, hole)
        return Logs(logs.curves, (*unread, *logs.findings), (*logs.sources, *(each.file for each in unread)))

    try:
        snapshots = [each.snapshot() for each in cast(Sequence[object], sources) if isinstance(each, Stored)]
    except FindingError:
        snapshots = []
    if not sources or len(snapshots) < len(sources):
        return condition(sources)
    return _unpacked(remembered("logs", (snapshots, hole), lambda: _packed(condition(snapshots))))


def _packed(logs: Logs) -> bytes:
    head = [list(logs.curves), [astuple(finding) for finding in logs.findings], logs.sources]
    stream = io.BytesIO()
    stream.write(json.dumps(head).encode() + b"\n")
    np.save(stream, np.vstack([logs.curves.index, logs.curves.to_numpy().T]).astype(float))
    return stream.getvalue()


def _unpacked(content: bytes) -> Logs:
    stream = io.BytesIO(content)
    names, findings, sources = json.loads(stream.readline())
    table = np.load(stream)
    curves = pd.DataFrame(table[1:].T, index=pd.Index(table[0], name="md_m"), columns=names)
    return Logs(curves, tuple(Finding(*each) for each in findings), tuple(sources))
