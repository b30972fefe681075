"""The table of jobs against the Python functions, and what a run prints."""

import json
from inspect import signature

import pytest
from toy_block import Toy
from typer.testing import CliRunner

import mww_plugin as mww
from mww_plugin.cli import app
from mww_plugin.common.jobs import IMPORT_FACTS, JOBS
from mww_plugin.common.notes import lines_to_show
from mww_plugin.importing.merging.corrections import OPTIONS

FUNCTIONS = {"example": "make_example", "import": "import_files", "map": "map_block", "path": "plan_well"}
FUNCTIONS["section"] = "cross_section"
OF_OUTPUT = {"out", "units", "cnn_at", "all"}  # keywords of a result's `save` or `summary`


@pytest.mark.parametrize("name", JOBS)
def test_a_job_offers_the_keywords_of_its_python_function_with_their_defaults(name):
    keywords = dict(signature(getattr(mww, FUNCTIONS.get(name, name))).parameters)
    keywords = {key: each for key, each in keywords.items() if each.kind is not each.VAR_KEYWORD}
    options = {each.name: each for each in JOBS[name].options}
    facts = set(OPTIONS) if name == "import" else set()
    if name == "path":  # it takes two values in their parts, and may hand the well to save_well
        del keywords["target_xy"], keywords["datum"]
        facts = {"target_x", "target_y", "kb", "water_depth", "ground", "save", "replace"}
    assert options.keys() - OF_OUTPUT == keywords.keys() - {*OF_OUTPUT, "folder", "progress"} | facts
    optional = [key for key in options.keys() & keywords.keys() if keywords[key].default is not keywords[key].empty]
    assert {key: options[key].default for key in optional} == {key: keywords[key].default for key in optional}


def test_the_import_offers_every_fact_that_it_takes():
    assert set(IMPORT_FACTS) == set(OPTIONS)


@pytest.mark.parametrize("name", JOBS)
def test_help_names_every_option(name):
    shown = CliRunner().invoke(app, [*name.split("_"), "--help"]).output
    for option in JOBS[name].options:
        flag = option.name.replace("_", "-")
        assert option.metavar in shown if option.positional else f"--{flag}" in shown or f"--no-{flag}" in shown


def notes(**counts):
    text = "A {} at 1.25 sg. Its remedy."
    return [{"severity": kind, "text": text.format(kind)} for kind, count in counts.items() for _ in range(count)]


def test_decisions_are_shown_whole_and_cautions_briefly_and_details_not_at_all():
    assert list(lines_to_show({"summary": ["P1"], "notes": notes(decision=1, caution=1, detail=1)})) == [
        ("", "P1"),
        ("caution", "Caution: A caution at 1.25 sg."),
        ("decision", "IMPORTANT: A decision at 1.25 sg. Its remedy."),
        ("", "run.json has every warning and assumption in full."),
    ]


def test_a_well_that_is_left_out_is_named_on_the_terminal_and_graded_in_run_json(tmp_path):
    block = Toy().write(tmp_path / "block")
    next((block / "logs").glob("W1*")).write_text("~Version\nno log")
    done = CliRunner().invoke(app, ["predict", str(block), "--target", "W0", "--out", str(tmp_path / "out")])
    assert [line for line in done.output.splitlines() if line.startswith("IMPORTANT:") and "W1" in line], done.output
    run = json.loads((tmp_path / "out/run.json").read_text("utf-8"))
    assert [note["text"] for note in run["notes"]] == run["warnings"] and run["notes"][0]["severity"] == "decision"


def test_many_notes_do_not_push_the_result_off_the_screen():
    lines = [line for _, line in lines_to_show({"notes": notes(decision=40, caution=40)})]
    assert len(lines) < 20 and "IMPORTANT: There are 30 more." in lines
