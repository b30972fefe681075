import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from layered_blocks import EAST, NORTH, layered_tables, subsea, write_tables

from mww_plugin import InputError, make_example, move_top, open_block, plan_well, predict, save_well
from mww_plugin.formats.coordinates import transform


@pytest.fixture
def folder(tmp_path):
    return write_tables(tmp_path / "block", layered_tables())


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def slanted(folder, name="N", east=1500):
    return plan_well(open_block(folder), name, EAST + 500, NORTH + 500, target_xy=(EAST + east, NORTH + 900))


def test_an_offset_that_is_used_with_its_datum_mended_does_not_stop_a_save(toy_folder, tmp_path):
    folder = shutil.copytree(toy_folder, tmp_path / "block")
    heads = pd.read_csv(folder / "wells.csv")
    heads.loc[1, ["kb_m", "water_depth_m"]] = 320, 25
    heads.to_csv(folder / "wells.csv", index=False)
    block = open_block(folder)
    assert "swapped" in block["W1"].doubts[0].message
    save_well(folder, plan_well(block, "N", heads.x[0] + 300, heads.y[0]))
    assert "N" in open_block(folder).names


def test_the_reopened_block_predicts_the_same(tmp_path):
    make_example(tmp_path)
    block = open_block(tmp_path)
    x, y = block["C9"].path.x[0], block["C9"].path.y[0]
    well = plan_well(block, "P3", x + 700, y, target_xy=(x + 1500, y - 600))
    well = move_top(well, "S2", next(top.md for top in well.picks if top.name == "S2") + 12.345)
    before = predict(block.with_well(well), "P3").profile
    save_well(tmp_path, well)
    pd.testing.assert_frame_equal(predict(open_block(tmp_path), "P3").profile, before, atol=1e-5)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_users_manner_is_kept(folder, encoding):
    tables = layered_tables()
    wells, tops = tables["wells"], tables["tops"].rename(columns={"md_m": "MD (ft)"})
    wells["x"], wells["y"] = transform(wells.x.to_numpy(), wells.y.to_numpy(), "EPSG:32631", "EPSG:4326")
    tops["MD (ft)"] /= 0.3048
    for name, table in (("wells", wells.assign(crs="EPSG:4326")), ("tops", tops)):
        text = table.assign(remark="blå;\r\nsjø").to_csv(sep=";", decimal=",", index=False, lineterminator="\r\n")
        (folder / f"{name}.csv").write_bytes(f"Brønner\r\n{text}# slutt".encode(encoding))
    before, well = contents(folder), slanted(folder, "Ås; 1")
    save_well(folder, well)
    after = {name: content.decode(encoding) for name, content in contents(folder).items() if name != "mud.csv"}
    assert after["wells.csv"].startswith(before["wells.csv"].decode(encoding) + '\r\n"Ås; 1";3,0')
    old = before["tops.csv"].decode(encoding)
    assert after["tops.csv"].startswith(old.replace(";remark", ";remark;tvdss_ft;uncertainty_ft"))
    assert after["surveys.csv"].startswith("well;md_m;inclination_deg;azimuth_deg\r\n")
    assert subsea(open_block(folder)["Ås; 1"]) == pytest.approx(subsea(well))
    save_well(folder, move_top(open_block(folder)["W1"], "Birch", 5000, unit="ft"))
    edited = (folder / "tops.csv").read_bytes().decode(encoding).split("\r\n")
    changed = [new for new, line in zip(edited, after["tops.csv"].split("\r\n"), strict=True) if new != line]
    assert changed == ['W1;Birch Fm;5000;formation;"blå;']


@pytest.mark.parametrize("name", ["=1+1", "#2", 'A "B", C'])
def test_names_stay_text_and_read_back(folder, name):
    well = slanted(folder, name)
    save_well(folder, well)
    assert not any(
        line.startswith(("=", "#")) for text in contents(folder).values() for line in text.decode().split("\n")
    )
    assert subsea(open_block(folder)[name]) == pytest.approx(subsea(well))
    assert save_well(folder, well) == []


def test_saved_tops_survive_a_change_of_path(folder):
    well = slanted(folder)
    save_well(folder, well)
    (folder / "surveys.csv").unlink()
    assert subsea(open_block(folder)["N"]) == pytest.approx(subsea(well))


def test_another_path_replaces_a_plan_only_when_asked(folder):
    save_well(folder, slanted(folder))
    other = slanted(folder, east=3000)
    with pytest.raises(InputError, match="already has another well N"):
        save_well(folder, other)
    save_well(folder, other, replace=True)
    assert open_block(folder)["N"].path.x[-1] == pytest.approx(EAST + 3000, abs=0.1)


def test_a_survey_of_positions_is_saved_as_positions(folder, tmp_path):
    save_well(folder, slanted(folder))
    (tmp_path / "plan.csv").write_text(f"md_m,tvd_m,x,y\n500.5,500.5,{EAST},{NORTH}\n2500,2300,{EAST + 800},{NORTH}\n")
    well = plan_well(open_block(folder), "M", EAST, NORTH, survey=tmp_path / "plan.csv")
    save_well(folder, well)
    assert open_block(folder)["M"].path.inclination == pytest.approx(well.path.inclination, abs=1e-3)


def test_a_failure_changes_no_file(folder, monkeypatch):
    before, well, rename = contents(folder), slanted(folder), Path.replace

    def locked(source, destination):
        if destination.name == "wells.csv":
            raise PermissionError(13, "Permission denied")
        return rename(source, destination)

    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(InputError, match=r"wells\.csv"):
        save_well(folder, well)
    assert contents(folder) == before


@pytest.mark.parametrize("name", ["sleipner", "tampen", "troll", "volve"])
def test_plans_can_be_saved_into_real_blocks(real_data, tmp_path, name):
    shutil.copytree(real_data / "data" / "blocks" / name, tmp_path / name, copy_function=shutil.copyfile)
    (tmp_path / name).chmod(0o755)
    block, random = open_block(tmp_path / name), np.random.default_rng(0)
    for number, near in enumerate(block.wells[::4]):
        x, y, *target = np.tile([near.path.x[0], near.path.y[0]], 2) + random.uniform(-500, 500, 4)
        save_well(tmp_path / name, plan_well(block, f"Plan {number}", x, y, target_xy=tuple(target)))
    assert set(block.names) < set(open_block(tmp_path / name).names)
