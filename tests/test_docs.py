"""The manual's commands and examples run, on the synthetic block, and its lists are whole."""

import pkgutil
import re
import runpy
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

import mww_plugin as mww
from mww_plugin.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Training takes minutes, so there only the options are checked. test_lstm and test_cnn_training run it on less.
TRAINING = ("lstm.md", "cnn.md")


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def examples(text):
    """In order, each Python block, and each `mww` command as its words."""
    for language, code in re.findall(r"```(\w*)\n(.*?)```", text, re.DOTALL):
        if language == "python" and "processing." not in code:
            yield code
        elif language == "sh":
            lines = (shlex.split(line, comments=True) for line in code.replace("\\\n", " ").splitlines())
            yield from (words[1:] for words in lines if words[:1] == ["mww"])


def runnable(path):
    """A command with BLOCK, SOURCE or RESULT in it stands for the reader's own files."""
    found = [] if path.name in TRAINING else examples(path.read_text("utf-8"))
    return [each for each in found if isinstance(each, str) or not {"BLOCK", "SOURCE", "RESULT"} & set(each)]


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    """What a page may take as given: the example in `block`, and its window in `result`."""
    folder = tmp_path_factory.mktemp("manual")
    mww.predict(mww.open_block(mww.make_example(folder / "block")), "P1").save(folder / "result")
    return folder


@pytest.mark.parametrize("path", [each for each in PAGES if runnable(each)], ids=lambda path: path.name)
def test_the_examples_run(path, start, tmp_path, monkeypatch):
    if not re.search(r"mww example block|make_example", path.read_text("utf-8")):
        shutil.copytree(start, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in runnable(path):
        if isinstance(example, str):
            exec(example, names)
        else:
            outcome = CliRunner().invoke(app, example, catch_exceptions=False)
            assert outcome.exit_code == 0, (example, outcome.output)


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_every_command_and_option_that_is_named_exists(path):
    text = path.read_text("utf-8")
    inline = [each.split()[1:] for each in re.findall(r"`(mww [a-z][^`]*)`", text)]
    for words in (*inline, *(each for each in examples(text) if isinstance(each, list))):
        command, rest = get_command(app), list(words)
        while rest and hasattr(command, "commands"):
            command = command.commands[rest.pop(0)]
        options = {option for parameter in command.params for option in parameter.opts}
        assert set(re.findall(r"--[a-z-]+", " ".join(rest))) <= options, words


def test_every_command_and_function_is_listed():
    assert [name for name in get_command(app).commands if f"`mww {name}" not in page("commands.md")] == []
    assert [name for name in mww.__all__ if not re.search(rf"[`.]{name}[`(]", page("python.md"))] == []


def test_the_settings_page_lists_every_setting_and_its_example_is_valid():
    text = page("settings.md")
    assert re.findall(r"^\| `(\w+)` \|", text, re.MULTILINE) == list(mww.Parameters.model_fields)
    for name, values in re.findall(r"^\| `(\w+)` \|[^|]*\| (`[^|]*) \|", text, re.MULTILINE):
        assert all(mww.Parameters(**{name: value}) for value in re.findall(r"`(\w+)`", values))
    example = re.findall(r"```toml\n(.*?)```", text, re.DOTALL)[0]
    assert mww.Settings(**tomllib.loads(example)).block.eaton_exponent == 3.5


def test_the_results_page_names_every_column(start):
    columns = mww.predict(mww.open_block(start / "block"), "C2", mud=1.5, drilled_to=3000).profile
    named = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`]*)`", page("results.md")))))
    assert {"md_m", "lower_sg", "upper_sg"} <= set(columns)
    assert [name for name in columns if re.sub("_(low|high)_sg", "_sg", name) not in named] == []


def test_the_worked_example_has_the_products_numbers(start):
    today = runpy.run_path(str(ROOT / "scripts" / "refresh_worked_example.py"))["refreshed"](start / "block")
    number, remedy = r"\d+\.?\d*", "run python scripts/refresh_worked_example.py"
    written = page("worked_example.md")
    assert re.sub(number, "", written).split() == re.sub(number, "", today).split(), remedy
    for was, now in zip(re.findall(number, written), re.findall(number, today), strict=True):
        # Another machine may round the last digit the other way.
        assert abs(float(was) - float(now)) < 1.5 * 10 ** -len(was.partition(".")[2]), remedy


def test_the_papers_page_maps_every_item_to_something_that_exists():
    text = page("papers.md")
    counts = {("GSM", "Equation"): 26, ("GSM", "Table"): 2, ("GSM", "Figure"): 11, ("CNN", "Table"): 2}
    for (paper, kind), count in (counts | {("CNN", "Figure"): 6}).items():
        numbers = ", ".join(re.findall(rf"^\| {paper} \| {kind}s? ([\d, ]+) \|", text, re.MULTILINE))
        assert numbers == ", ".join(map(str, range(1, count + 1)))
    for name in re.findall(r"`(\w+(?:\.\w+)+)`", text):
        if not name.endswith((".png", ".csv", ".pdf")):
            assert pkgutil.resolve_name(f"mww_plugin.{name}")
    for setting in re.findall(r'`(\w+ = "\w+")`', text):
        assert mww.Parameters(**tomllib.loads(setting))


def test_links_lead_somewhere_and_the_readme_reaches_every_page():
    for path in PAGES:
        for link, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", path.read_text("utf-8")):
            target = path.parent / link if link else path
            assert target.exists(), f"{path.name}: {link}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], anchor
    assert [path.name for path in PAGES[1:] if f"docs/{path.name}" not in PAGES[0].read_text("utf-8")] == []


def test_every_test_and_script_that_is_named_exists():
    named = {name for path in PAGES for name in re.findall(r"\b(?:tests|scripts)/[\w/]+\.\w+", path.read_text("utf-8"))}
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []
