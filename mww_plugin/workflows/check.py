"""What a block holds, and everything in it that is suspect or dropped."""

from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from mww_plugin.block.block import Block
from mww_plugin.block.findings import Finding, FindingError
from mww_plugin.block.well import Well
from mww_plugin.common.progress import Progress, quiet
from mww_plugin.formats.folder.block_source import BlockSource, as_block
from mww_plugin.prediction.study import Study
from mww_plugin.workflows.tops.prognose import surface_findings

COVERED_LOGS = ("sonic", "density", "gamma", "resistivity", "shear", "caliper")


@dataclass(frozen=True, eq=False)
class Check:
    """`coverage` has a row for each well: the share of its hole that each log covers, and its counts of records."""

    coverage: pd.DataFrame
    findings: pd.DataFrame

    @property
    def ok(self) -> bool:
        """Whether every well can be used."""
        return not (self.findings.severity == "error").any()

    def summary(self) -> str:
        formats = dict.fromkeys(self.coverage.select_dtypes("number"), "{:.0f}".format) | dict.fromkeys(
            COVERED_LOGS, "{:.0%}".format
        )
        lines = [self.coverage.to_string(index=False, formatters=formats, na_rep="-"), ""]
        for each in self.findings.astype(object).where(self.findings.notna(), None).to_dict("records"):
            lines.append(f"{each['severity']}: {Finding(**each)}")
        counts = self.findings.severity.value_counts()
        totals = ", ".join(
            f"{counts.get(name, 0)} {label}"
            for name, label in (("error", "errors"), ("suspect", "suspect"), ("dropped", "dropped"))
        )
        return "\n".join([*lines, f"{len(self.coverage)} wells: {totals}."])


def check(block: BlockSource, *, progress: Progress = quiet) -> Check:
    """Read every well of the block, and report what each has and what is wrong with its files."""
    block = as_block(block)
    study, findings, records = Study(block), [*block.findings, *surface_findings(block)], []
    wells_with = pd.Series([key for well in block.wells for key in {top.key for top in well.picks}]).value_counts()
    for number, well in enumerate(block.wells):
        progress(number / len(block.wells), f"Reading {well.name}")
        record = {"well": well.name, "status": "drilled" if well.drilled else "planned", "td_md_m": well.path.td}
        record |= {"inclination_deg": well.path.inclination.max(), "tops": len(well.picks)}
        try:
            evidence = study.evidence(well)
            findings += [*well.conditioned.findings, *evidence.left_out]
            record |= {name: np.isfinite(evidence.rock[name]).mean() for name in COVERED_LOGS}
            if well.drilled and not record["sonic"]:
                findings.append(
                    Finding(
                        "suspect", "logs", None, well.name, "it has no sonic log, so only its other records are used."
                    )
                )
        except FindingError as error:
            findings.append(error.finding)
            record["status"] = "broken"
        records.append(record | {name: len(getattr(well, name)) for name in ("tests", "mud", "casing", "cores")})
        findings += _doubtful_tops(well, wells_with, block)
    read = {"", *(record["well"] for record in records)}  # a surface's finding names no well
    unread = dict.fromkeys(each.well for each in findings if each.severity == "error" and each.well not in read)
    records += [{"well": name, "status": "broken"} for name in unread]
    columns = ["well", "status", "td_md_m", "inclination_deg", "tops", *COVERED_LOGS, "tests", "mud", "casing", "cores"]
    order = ("error", "suspect", "dropped")
    findings.sort(key=lambda each: (order.index(each.severity), each.file, each.row or 0))
    table = pd.DataFrame(map(asdict, findings), columns=list(Finding.__annotations__)).astype({"row": "Int64"})
    return Check(pd.DataFrame(records, columns=columns), table)


def _doubtful_tops(well: Well, wells_with: pd.Series, block: Block) -> list[Finding]:
    file = next((name for name in block.hashes if name.lower().startswith("tops.")), "tops.csv")

    def suspect(row: int | None, message: str) -> Finding:
        return Finding("suspect", file, row, well.name, message)

    found = [] if well.picks else [suspect(None, "it has no tops, so it cannot be matched.")]
    for top in well.picks:
        if top.key and len(block.wells) > 2 and wells_with[top.key] == 1:
            found.append(suspect(top.row, f"no other well has a top called {top.name}, so it ties nothing."))
        if well.drilled and top.md > well.path.td + 1:
            found.append(suspect(top.row, f"{top.name} at {top.md:,.0f} m lies below TD."))
    return found
