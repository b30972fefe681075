"""Typed records, drawn faults and settings: what is shown is what Save writes, and it writes all or nothing."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event
from types import SimpleNamespace

import pytest

import mww_plugin
from mww_plugin.formats import whole_files
from mww_plugin.workflows.workbench.drafts import edited
from mww_plugin.workflows.workbench.records import records_view
from mww_plugin.workflows.workbench.saving import save_edits


@pytest.fixture
def folder(toy_folder, tmp_path):
    return shutil.copytree(toy_folder, tmp_path / "block")


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def step(table, was, now, well="W1"):
    return {"table": table, "well": well, "was": was, "now": now}


def test_a_row_is_written_in_the_files_own_manner_and_other_wells_are_kept(folder):
    text = "Well;MD_ft;Mud_weight_ppg;who\r\nW1;3000;9,5;Ann\r\nW2;3000;9,6;Bo\r\n"
    (folder / "mud.csv").write_bytes(text.encode())
    block = mww_plugin.open_block(folder)
    (row,) = records_view(block, [], "W1", "mud")["rows"]
    heavier = {**row["cells"], "mud_weight_ppg": "10.125"}
    edits = {"records": [step("mud", row["cells"], heavier), step("mud", heavier, {**heavier, "who": "Cy; Di"})]}
    shown = edited(block, edits)
    assert shown["W2"] is block["W2"] and shown["W1"].mud.mud_weight_sg[0] == pytest.approx(1.2132, abs=1e-3)
    assert save_edits(folder, block, edits, {}) == ["mud.csv"]
    assert (folder / "mud.csv").read_bytes().decode() == text.replace("9,5;Ann", '10,1250;"Cy; Di"')
    assert mww_plugin.open_block(folder)["W1"].mud.equals(shown["W1"].mud)


def test_an_edit_never_lands_on_a_row_that_has_changed_on_disk(folder):
    steps = [step("mud", {"md_m": "1", "mud_weight_sg": "1.1"}, None)]
    with pytest.raises(mww_plugin.InputError, match="has since changed in mud"):
        edited(mww_plugin.open_block(folder), {"records": steps})


def test_settings_join_the_users_file_and_keep_its_comments(folder):
    own = '[block]\nlower_margin_sg = 0.05  # as agreed\n\n[[exclude]]\ntable = "mud"\nwell = "W1"\nmd_m = 900.0\n'
    (folder / "settings.toml").write_text(own)
    exclusion = {"table": "tests", "kind": "LOT", "well": "W2", "md_m": 800.0}
    mine = {
        "block": {"lower_margin_sg": 0.08},
        "formations": {"Seal. A": {"eaton_exponent": 4.0}},
        "exclude": [exclusion],
    }
    save_edits(folder, mww_plugin.open_block(folder), {}, mine)
    settings = mww_plugin.open_block(folder).settings
    assert settings.block.lower_margin_sg == 0.08 and settings.formations["Seal. A"].eaton_exponent == 4
    assert [each.well for each in settings.exclude] == ["W1", "W2"]
    assert "# as agreed" in (folder / "settings.toml").read_text()


def test_save_passes_a_workbook_that_is_held_open_and_takes_notepads_settings(folder, monkeypatch):
    def read_bytes(path, really=Path.read_bytes):
        if path.suffix == ".xls":
            raise PermissionError(13, "Permission denied")
        return really(path)

    block = mww_plugin.open_block(folder)
    (folder / "wells.xls").touch()
    (folder / "settings.toml").write_bytes("[block]\r\nlower_margin_sg = 0.05  # Åse\r\n".encode("utf-8-sig"))
    monkeypatch.setattr(Path, "read_bytes", read_bytes)
    assert save_edits(folder, block, {}, {"block": {"upper_margin_sg": 0.08}}) == ["settings.toml"]
    assert "0.05  # Åse\nupper_margin_sg = 0.08" in (folder / "settings.toml").read_text("utf-8")


def test_a_failed_save_keeps_the_import_that_it_waited_for(folder, monkeypatch):
    block, waiting, imported = mww_plugin.open_block(folder), Event(), b"well,kind,md_m\nW1,cavings,1500\n"
    monkeypatch.setattr(whole_files, "time", SimpleNamespace(sleep=lambda _: waiting.set()))
    with ThreadPoolExecutor() as pool:
        with whole_files.locked(folder):
            saving = pool.submit(save_edits, folder, block, {}, {"block": {"lower_margin_sg": 7}})
            assert waiting.wait(60)
            whole_files.write_locked(folder, {folder / "events.csv": imported})
        assert "lower_margin_sg" in str(saving.exception())
    assert (folder / "events.csv").read_bytes() == imported


def test_if_the_last_part_cannot_be_saved_none_is(folder):
    block, before = mww_plugin.open_block(folder), files(folder)
    x, y = block["W1"].path.x[0], block["W1"].path.y[0]
    edits = {
        "records": [step("events", None, {"md_m": "1500", "kind": "cavings"})],
        "faults": [{"name": "New", "sealing": 1.0, "wkt": f"LINESTRING ({x} {y}, {x} {y + 500})", "drawn": True}],
    }
    with pytest.raises(mww_plugin.InputError, match="lower_margin_sg"):
        save_edits(folder, block, edits, {"block": {"lower_margin_sg": 7}})
    assert files(folder) == before
    assert save_edits(folder, block, edits, {}) == ["events.csv", "faults.geojson"]


def test_edits_of_several_kinds_to_one_table_are_all_saved(folder):
    block = mww_plugin.open_block(folder)
    x, y, (head,) = block["W1"].path.x[0], block["W1"].path.y[0], records_view(block, [], "W1", "wells")["rows"]
    edits = {
        "records": [step("wells", head["cells"], {**head["cells"], "bottom_temperature_c": "120"})],
        "wells": {name: {"plan": {"x": x + east, "y": y}} for name, east in (("N1", 300), ("N2", 600))},
        "curves": {name: [{"md_m": md, "pore_sg": 1.2} for md in (1500, 1600)] for name in ("W2", "N1")},
    }
    assert save_edits(folder, block, edits, {}) == ["interpretations.csv", "tops.csv", "wells.csv"]
    saved = mww_plugin.open_block(folder)
    assert saved["W1"].bottom_temperature_c == 120 and saved["N1"].picks and saved["N2"].picks
    assert len(saved["W2"].interpretations) == len(saved["N1"].interpretations) == 2
