import re
import tomllib
from pathlib import Path

import mww_plugin as mww

ROOT = Path(__file__).parents[1]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(examples("commands.md", "python")), names)
    assert (tmp_path / "result" / "profile.csv").exists() and len(names["mine"].wells) == 13


def test_the_settings_page_lists_every_setting_and_its_example_is_valid():
    listed = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs" / "settings.md").read_text(), re.MULTILINE)
    assert listed == list(mww.Parameters.model_fields)
    assert mww.Settings(**tomllib.loads(examples("settings.md", "toml")[0])).block.eaton_exponent == 3.5


def test_the_results_page_names_every_column(tmp_path):
    example = mww.open_block(mww.make_example(tmp_path / "block"))
    page = (ROOT / "docs" / "results.md").read_text()
    columns = mww.predict(example, "C2", mud=1.5, drilled_to=3000).profile
    assert [name for name in columns if re.sub("_(low|high)_", "_", name) not in page] == []


def test_links_lead_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for link in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text()):
            assert (page.parent / link).exists(), f"{page.name}: {link}"
