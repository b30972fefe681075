"""An edit in place raises or stays on a copy. `edit_well` is the way in."""

import copy
import pickle
from dataclasses import fields, replace

import numpy as np
import pandas as pd
import pytest
from toy_block import Toy

import mww_plugin as mww
from mww_plugin.block.well import RECORD_COLUMNS


@pytest.mark.filterwarnings("ignore:ChainedAssignmentError")
def test_no_edit_of_a_table_a_log_or_a_top_reaches_the_well(toy_folder, toy):
    block = mww.open_block(toy_folder)
    for well in block:
        well.tests.loc[:, "pressure_mpa"] *= 1.2
        well.mud.drop(index=well.mud.index, inplace=True)
        well.logs.data["DTC"].df.iloc[:] = 200.0
        well.logs.location.position[:] = 0
        well.conditioned.curves.iloc[:] = 1.0
        well.tops[3].top = 1400
    pd.testing.assert_frame_equal(mww.predict(block, "W3").profile, mww.predict(toy, "W3").profile)
    pd.testing.assert_frame_equal(block["W1"].logs.df(), toy["W1"].logs.df())


def test_every_table_is_copied_going_in_and_coming_out(toy):
    names = [each.name for each in fields(mww.Well) if isinstance(getattr(toy["W0"], each.name), pd.DataFrame)]
    assert set(names) >= set(RECORD_COLUMNS)
    for name in names:
        table = toy["W0"].mud
        well = replace(toy["W0"], **{name: table}, set_aside={name: table})
        for each in (table, getattr(well, name), well.set_aside[name]):
            each["md_m"] = 0.0
        assert getattr(well, name).equals(toy["W0"].mud) and well.set_aside[name].equals(toy["W0"].mud)


@pytest.mark.parametrize("twin", [lambda each: each, copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))])
def test_paths_and_settings_refuse_an_edit(toy, twin):
    with pytest.raises(ValueError, match="read-only"):
        twin(toy["W0"].path).tvd[5] = 0
    for settings in (mww.Settings(), mww.Settings(formations={"Seal": {"biot": 0.9}})):
        with pytest.raises(TypeError, match="cannot be changed in place"):
            twin(settings).formations["Seal"] = mww.Parameters()


def test_an_edited_table_or_log_gives_what_the_edited_file_gives(toy, opened):
    files = Toy()
    files.tables["mud"].loc[files.tables["mud"].well == "W2", "mud_weight_sg"] += 0.125
    files.logs["W2"]["DT"] += 5
    edited, before = opened(files), mww.predict(toy, "W3").profile
    mud = toy["W2"].mud
    mud["mud_weight_sg"] += 0.125
    well = mww.edit_well(toy["W2"], mud=mud, logs=edited["W2"].logs, tops=toy["W2"].tops)
    after = mww.predict(toy.with_well(well), "W3").profile
    pd.testing.assert_frame_equal(after, mww.predict(edited, "W3").profile)
    assert not after.mud_weight_sg.equals(before.mud_weight_sg)
    pd.testing.assert_frame_equal(mww.predict(toy, "W3").profile, before)


def test_only_an_edited_curve_is_cleaned_again(toy):
    logs = toy["W2"].logs
    logs.data["DTC"].df.iloc[1000] = 5000.0
    found, before = mww.edit_well(toy["W2"], logs=logs).conditioned.curves, toy["W2"].conditioned.curves
    assert found.sonic.max() < 240
    np.testing.assert_array_equal(found.density, before.density)


def test_each_table_of_the_example_goes_back_as_it_came(tmp_path):
    for well in mww.open_block(mww.make_example(tmp_path / "block")):
        again = mww.edit_well(well, **{name: getattr(well, name) for name in RECORD_COLUMNS})
        for name in RECORD_COLUMNS if well.drilled else ["velocities"]:
            pd.testing.assert_frame_equal(*(getattr(each, name).drop(columns="row") for each in (again, well)))


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"mud": pd.DataFrame({"md_m": [900], "mud_weight_sg": [12.5]})}, "12.5"),
        ({"mud": pd.DataFrame({"well": ["W1"], "md_m": [900], "mud_weight_sg": [1.2]})}, "no row of well W2"),
        ({"muds": pd.DataFrame()}, "no table called muds"),
    ],
)
def test_a_bad_table_is_refused(toy, tables, message):
    with pytest.raises(mww.InputError, match=message):
        mww.edit_well(toy["W2"], **tables)
