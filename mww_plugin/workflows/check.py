"""What a block holds, and everything in it that is suspect or dropped."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace

import numpy as np
import pandas as pd

from mww_plugin.block.block import Block
from mww_plugin.block.checks.twins import copied_logs
from mww_plugin.block.findings import Finding
from mww_plugin.block.interpretations import is_of_curves
from mww_plugin.block.rock import Rock
from mww_plugin.block.well import Well
from mww_plugin.calibration.evidence import Evidence
from mww_plugin.common.progress import Progress, part_of, quiet
from mww_plugin.formats.folder.block_source import BlockSource, as_block
from mww_plugin.formats.tables.record_tables import RECORD_READERS
from mww_plugin.prediction.study import Study
from mww_plugin.workflows.tops.prognose import surface_findings

COVERED_LOGS = ("sonic", "density", "gamma", "resistivity", "shear", "caliper")
_MOST_UNFOLDED, _MOST_ERRORS = 3, 20
_LONG_CALIPER = 100  # metres


@dataclass(frozen=True, eq=False)
class Check:
    """`coverage` has a row for each well: the share of its hole that each log covers, and its counts of records."""

    coverage: pd.DataFrame
    findings: pd.DataFrame

    @property
    def ok(self) -> bool:
        """Whether nothing must be mended: every well, log, sonic and density can be used, and no well is in doubt."""
        return not (self.findings.severity == "error").any()

    def summary(self, *, every: bool = False) -> str:
        """The coverage and the findings. Unless `every`, only the first few findings on each subject are listed."""
        formats = dict.fromkeys(self.coverage.select_dtypes("number"), "{:.0f}".format) | dict.fromkeys(
            COVERED_LOGS, "{:.0%}".format
        )
        lines = [self.coverage.to_string(index=False, formatters=formats, na_rep="-"), ""]
        groups = defaultdict(list)
        for row in self.findings.astype(object).where(self.findings.notna(), None).to_dict("records"):
            finding = Finding(**row)
            groups[finding.severity, finding.subject].append(finding)
        for (severity, _), group in groups.items():
            is_whole = every or len(group) <= (_MOST_ERRORS if severity == "error" else _MOST_UNFOLDED)
            lines += [f"{severity}: {finding}" for finding in (group if is_whole else group[:1])]
            if not is_whole:
                lines[-1] += f" There are {len(group) - 1:,} more like it; `mww check --all` lists them."
        counts = self.findings.severity.value_counts()
        totals = ", ".join(
            f"{counts.get(name, 0)} {label}"
            for name, label in (("error", "errors"), ("suspect", "suspect"), ("dropped", "dropped"))
        )
        return "\n".join([*lines, f"{len(self.coverage)} wells: {totals}."])


def check(block: BlockSource, *, progress: Progress = quiet) -> Check:
    """Read every well of the block, and report what each has and what is wrong with its files."""
    from mww_plugin.workflows.tops.contradictions import contradicted_tops  # a prediction uses this module too

    block = as_block(block)
    study, findings, records = Study(block), [*block.findings, *surface_findings(block)], []
    for number, well in enumerate(block.wells):
        progress(0.8 * number / len(block.wells), f"Reading {well.name}")
        evidence = study.evidence(well)
        findings += well_findings(block, well, evidence)
        record = {"well": well.name, "status": "drilled" if well.drilled else "planned", "td_md_m": well.path.td}
        record |= {"inclination_deg": well.path.inclination.max(), "tops": len(well.picks)}
        record |= {name: np.isfinite(evidence.rock[name]).mean() for name in COVERED_LOGS}
        records.append(record | {name: len(getattr(well, name)) for name in RECORD_READERS})
    findings += copied_logs(block.wells)
    findings += contradicted_tops(block, _tops_file(block), part_of(progress, 0.8, 1))
    read = {"", *(record["well"] for record in records)}  # a surface's finding names no well
    unread = dict.fromkeys(each.well for each in findings if each.severity == "error" and each.well not in read)
    records += [{"well": name, "status": "broken"} for name in unread]
    columns = ["well", "status", "td_md_m", "inclination_deg", "tops", *COVERED_LOGS, *RECORD_READERS]
    order = ("error", "suspect", "dropped")
    findings.sort(key=lambda each: (order.index(each.severity), each.file, each.row or 0))
    table = pd.DataFrame(map(asdict, findings), columns=list(Finding.__annotations__)).astype({"row": "Int64"})
    return Check(pd.DataFrame(records, columns=columns), table)


def well_findings(block: Block, well: Well, evidence: Evidence | None) -> Iterator[Finding]:
    """What opening the block did not find in a well. Without `evidence`, nothing measured in it is read."""
    yield from well.doubts
    if not well.surveyed:
        taken = "its path is inferred from td_tvd_m" if well.path.inclination.any() else "it is taken as vertical"
        if well.depth_uncertainty_m >= 1:
            taken += f", and its vertical depths are uncertain by about {well.depth_uncertainty_m:,.0f} m"
        yield Finding("suspect", "surveys.csv", None, well.name, f"it has no survey, so {taken}.", "no survey")
    yield from _doubtful_tops(block, well)
    if evidence and well.drilled:
        yield from well.conditioned.findings
        yield from (replace(finding, topic=finding.topic or "set aside") for finding in evidence.left_out)
        yield from _bit_findings(evidence.rock)
        if np.isnan(evidence.rock["sonic"]).all():
            message = "it has no sonic log, so only its other records are used."
            yield Finding("suspect", "logs", None, well.name, message, "no sonic")
    elif evidence:
        yield from (finding for finding in evidence.left_out if is_of_curves(finding))


def _bit_findings(rock: Rock) -> Iterator[Finding]:
    name, calipered = rock.rows.well.name, np.isfinite(rock["caliper"])
    if calipered.any() and (inferred := np.unique(rock["bit"][rock["bit_inferred"]])).size:
        sizes = " and ".join(f"{size:g}" for size in inferred[::-1])
        message = f"no file gives its bit size, so its shoes and caliper were read as {sizes}-inch hole."
        yield Finding("suspect", "casing.csv", None, name, f"{message} Give hole_in if that is wrong.", "inferred bit")
    if (unused := (calipered & np.isnan(rock["bit"])).sum()) > _LONG_CALIPER:
        message = f"{unused:,} m of its caliper is not used, for lack of a bit size. Give its shoes, with hole_in."
        yield Finding("suspect", "casing.csv", None, name, message, "no bit size")


def _tops_file(block: Block) -> str:
    return next((name for name in block.hashes if name.lower().startswith("tops.")), "tops.csv")


def _doubtful_tops(block: Block, well: Well) -> Iterator[Finding]:
    file = _tops_file(block)
    if not well.picks:
        advice = " `mww correlate` suggests them from its logs." if well.log_sources else ""
        yield Finding("suspect", file, None, well.name, f"it has no tops, so it cannot be matched.{advice}")
    for top in well.picks:
        if top.key and len(block.wells) > 2 and block.wells_with_top[top.key] <= 1:
            message = f"no other well has a top called {top.name}, so it ties nothing."
            yield Finding("suspect", file, top.row, well.name, message, "lone top")
        if well.drilled and top.md > well.path.td + 1:
            message = f"{top.name} at {top.md:,.0f} m lies below TD."
            yield Finding("suspect", file, top.row, well.name, message, "top below TD")
