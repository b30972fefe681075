"""Adding, renaming, removing and accepting a drilled well's tops, and saving them."""

from dataclasses import replace

import pandas as pd
import pytest
from layered_blocks import layered_tables, subsea, write_tables

from mww_plugin import InputError, add_top, open_block, paste_tops, prognose, remove_top, rename_top, save_well
from mww_plugin.formats.folder.opening import block_from_tables
from mww_plugin.workflows.workbench.drafts import drafted_wells


@pytest.fixture(scope="module")
def block():
    return block_from_tables(layered_tables())


def test_a_top_keeps_the_blocks_level_and_moves_no_other(block):
    well = add_top(block, remove_top(block["W0"], "Lower"), "Lower", 6000, unit="ft")
    assert subsea(well) == subsea(remove_top(block["W0"], 4)) | {"Lower": pytest.approx(1803.8)}
    assert well.picks[-1].level_name == "group"


@pytest.mark.parametrize(
    "name, md, message",
    [(" ", 1500, "Give the top a name"), ("OWC", 1500, "fluid"), ("Elm", 20, "seabed"), ("Elm", 1225.2, "has Birch")],
)
def test_a_bad_top_says_why(block, name, md, message):
    with pytest.raises(InputError, match=message):
        add_top(block, block["W0"], name, md)


def test_edits_are_saved_with_their_bases_parents_and_other_cells(tmp_path):
    tables = layered_tables()
    tops = tables["tops"]
    tops["base_md_m"] = tops.md_m.shift(-1).where(tops.level == "formation")
    tops["parent"], tops["remark"] = ["", "", "Middle Gp", "Middle Gp", ""] * 6, "by " + tops.top
    block = open_block(write_tables(tmp_path, tables))
    well = rename_top(remove_top(block["W0"], "Birch Fm"), "Middle Gp", "Centre")
    save_well(tmp_path, add_top(block, well, "Elm Fm", 1500))
    saved = pd.read_csv(tmp_path / "tops.csv").fillna("")
    own = saved.query("well == 'W0'")[["top", "base_md_m", "parent", "remark"]].to_numpy().tolist()
    assert own[1:4] == [
        ["Centre", "", "", "by Middle Gp"],
        ["Ash Fm", 1500, "Centre", "by Ash Fm"],
        ["Elm Fm", 2025, "Centre", ""],
    ]
    assert (saved.query("well != 'W0'").to_numpy() == tops.query("well != 'W0'").fillna("").to_numpy()).all()


def accepted(block, **depths):
    levels = {top.name: top.level for top in block["W1"].picks}
    tops = [{"name": name, "md": depths[name[0]], "level": levels[name]} for name in levels if name[0] in depths]
    return drafted_wells(block, {"wells": {"W0": {"steps": [{"do": "accept", "tops": tops}]}}})["W0"]


def test_a_suggestion_never_pushes_another_pick_aside(block):
    with pytest.raises(InputError, match="Ash Fm would pass Birch Fm"):
        accepted(block, A=1300.0)
    partly = accepted(block, M=1300.0, A=1300.0, L=2100.0)
    assert [top.md for top in partly.well.picks] == [125, 1025, 1025, 1225, 2100] and "Middle Gp" in partly.blocked
    together = accepted(block, M=1300.0, A=1300.0, B=1400.0)
    assert [top.md for top in together.well.picks] == [125, 1300, 1300, 1400, 2025] and not together.blocked


def test_a_pasted_pick_tightens_the_tops_near_it_most(block):
    well = prognose(block, "P").well
    well = replace(well, picks=[replace(top, uncertainty=top.uncertainty and 60.0) for top in well.picks])

    def spreads(text):
        return [top.uncertainty for top in paste_tops(block, well, text, reference="tvdss").well.picks]

    seabed, group, ash, birch, lower = spreads("Ash,1100,5")
    # 200 m below: 2 * 60^2 * (1 - exp(-0.2)) + 5^2
    assert (seabed, group, ash, lower) == (0, 5, 5, 60) and birch == pytest.approx(36.5, abs=0.1)
    assert spreads("Ash,1100,5\nLower,2100,5")[3] < birch < spreads("Ash,1100,30")[3] < spreads("Ash,1100")[3] == 60
