"""The user's own curves, imported into a synthetic block and saved to it."""

import pandas as pd
import pytest
from toy_block import Toy

import mww_plugin as mww


@pytest.fixture
def folder(tmp_path):
    return Toy(peaks=(1.4, 1.5)).write(tmp_path / "block")


def imported(folder, text, name="study.csv", **options):
    (folder.parent / name).write_text(text)
    mww.import_files([folder.parent / name], into=folder, **options)
    return mww.open_block(folder)["W1"].interpretations


def curve(table, name):
    return table.dropna(subset=name)[["md_m", name]].round(2).to_numpy().tolist()


def test_a_specialists_export_is_imported(folder):
    table = imported(folder, "Well;TVDSS (ft);Pore pressure (ppg);Frac gradient (ppg)\nW1;3000;9,0;14\nW1;6000;12;16\n")
    assert table.tvdss_m.tolist() == pytest.approx([914.4, 1828.8])
    assert table.pore_sg.tolist() == pytest.approx([1.078, 1.438], abs=1e-3)
    assert table.fracture_sg.tolist() == pytest.approx([1.678, 1.917], abs=1e-3)


def test_a_pin_and_a_step_come_through(folder):
    text = "well,md_m,pore_sg,fluid_density_sg,contact_tvdss_m,formation,author\n"
    table = imported(
        folder, text + "W1,2000,1.3,,,,\nW1,2000,1.5,,,,\nW1,2500,1.5,0.3,2500,Reservoir,Ola\n", "interpretations.csv"
    )
    assert table.pore_sg.tolist() == [1.3, 1.5, 1.5]
    assert table.iloc[2][["fluid_density_sg", "contact_tvdss_m", "formation", "author"]].tolist() == [
        0.3,
        2500,
        "Reservoir",
        "Ola",
    ]


def test_a_revised_curve_replaces_the_old_one_and_no_other(folder):
    imported(folder, "well,md_m,pore_sg,shmin_sg\nW1,1000,1.1,1.5\nW1,1500,1.2,\nW1,2000,1.3,1.7\n")
    revised = "well,md_m,pore_sg\nW1,1200,1.2\nW1,2400,1.5\n"
    with pytest.raises(mww.InputError):
        imported(folder, revised)
    table = imported(folder, revised, conflicts="replace")
    assert curve(table, "pore_sg") == [[1200, 1.2], [2400, 1.5]]
    assert curve(table, "shmin_sg") == [[1000, 1.5], [2000, 1.7]]


def test_a_column_of_weights_that_is_no_curve_is_named(folder):
    (folder / "interpretations.csv").write_text("well,md_m,pore_sg,sh_sg\nW1,1000,1.1,1.5\nW1,2000,1.3,1.7\n")
    assert any("sh_sg is not read" in note.text for note in mww.predict(folder, "W1").notes)


def test_saving_changes_only_the_rows_that_differ(folder):
    path = folder / "interpretations.csv"
    kept = "well;md_m;pore_ppg;source\nW0;1000;9,0;mine\nW1;1000;9,5;report\n"
    path.write_text(kept + "W1;2000;11,0;guess\n")
    well = mww.open_block(folder)["W1"]
    added = pd.DataFrame({"md_m": [2500.0], "pore_sg": [1.5], "remark": ["=high; or so"], "use": [True]})
    edited = mww.edit_well(well, interpretations=pd.concat([well.interpretations[:1], added]))
    mww.save_curves(folder, edited)
    assert path.read_text().splitlines()[1:3] == kept.splitlines()[1:]
    saved = mww.open_block(folder)["W1"].interpretations
    pd.testing.assert_frame_equal(saved.drop(columns="row"), edited.interpretations.drop(columns="row"), atol=1e-6)


def test_sorting_or_moving_rows_keeps_the_users_own_cells_notes_and_units(folder):
    path = folder / "interpretations.csv"
    path.write_text(
        "well;md_m;pore_ppg;source\nW1;2000;11,0;basin\nW1;1500;;a note\nW1;1000;9,5;report\nW1;2500;12;guess\n"
    )
    well = mww.open_block(folder)["W1"]
    table = well.interpretations.sort_values("md_m")
    table.loc[table.md_m == 2500, ["md_m", "pore_sg", "shmin_sg"]] = 2510, 1.5, 1.8
    mww.save_curves(folder, mww.edit_well(well, interpretations=table))
    saved = pd.read_csv(path, sep=";", decimal=",").set_index("md_m")
    assert saved.source.to_dict() == {1000: "report", 1500: "a note", 2000: "basin", 2510: "guess"}
    assert saved.shmin_ppg[2510] == pytest.approx(15.02, abs=0.01)
    assert curve(mww.open_block(folder)["W1"].interpretations, "pore_sg") == [[1000, 1.14], [2000, 1.32], [2510, 1.5]]


def test_an_export_by_vertical_depth_may_have_rows_of_nulls(folder):
    (folder / "interpretations.csv").write_text(
        "well,tvd_m,pore_sg\nW1,500,-999.25\nW1,1000,1.1\nW1,2000,1.3\nW1,2500,\n"
    )
    profile = mww.predict(folder, "W1").profile
    own = profile[profile.pore_basis == "user"]
    assert own.tvd_m.iloc[[0, -1]].tolist() == pytest.approx([1000, 2000], abs=1)
    assert own.pore_sg.to_numpy() == pytest.approx(0.9 + own.tvd_m.to_numpy() / 5000)
