"""The package behaves as Python's own objects do."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.figure import Figure

import mww_plugin as mww
from mww_plugin.physics.elastic import SHEAR_CORRELATIONS, YOUNGS_CORRELATIONS
from mww_plugin.physics.strength import FRICTION_CORRELATIONS, UCS_CORRELATIONS
from mww_plugin.workflows.workbench.settings_form import settings_form


def test_dir_lists_the_api_and_each_name_has_its_help():
    assert {"predict", "Result", "Plan", "Top", "Fault", "Spot", "physics"} <= set(dir(mww))
    assert [name for name in mww.__all__ if not getattr(mww, name).__doc__] == []
    assert Path(mww.__file__).with_name("py.typed").is_file()
    with pytest.raises(AttributeError, match="no attribute 'predicts'"):
        _ = mww.predicts


def test_listing_the_api_loads_none_of_the_engine():
    code = "import sys, mww_plugin; dir(mww_plugin); sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(mww.__file__).parents[1])


def test_a_block_is_a_collection_of_wells(toy):
    assert len(toy) == 7 and list(toy) == list(toy.wells)
    assert "w-3" in toy and toy["W3"] in toy
    assert "W9" not in toy and replace(toy["W3"]) not in toy and 3 not in toy
    assert toy.with_well(replace(toy["W3"])).names == toy.names
    with pytest.raises(TypeError, match="by its name"):
        toy[0]


def test_a_folder_serves_as_a_block_and_a_well_as_its_name(toy, toy_folder):
    expected = mww.predict(toy, "W3").profile
    pd.testing.assert_frame_equal(mww.predict(toy_folder, "W3").profile, expected)
    pd.testing.assert_frame_equal(mww.predict(toy, toy["W3"]).profile, expected)
    assert mww.top_names(str(toy_folder)) == mww.top_names(toy)
    moved = mww.move_top(toy["W3"], "Seal", 1800)
    assert mww.predict(toy, moved).profile.query("formation == 'Seal'").md_m.min() == 1800
    assert mww.plan(toy, mww.plan_well(toy, "New", 454000, 6500500)).well.name == "New" and "New" not in toy


def test_a_single_plot_goes_into_the_callers_axes(toy):
    result, figure = mww.predict(toy, "W3"), Figure()
    for picture, axes in zip(("window", "pressure_depth", "crossplot"), figure.subplots(1, 3), strict=True):
        assert result.plot(picture, ax=axes) is figure and axes.has_data()
    with pytest.raises(mww.InputError, match="needs a figure"):
        result.plot("rock_properties", ax=axes)


def test_the_form_offers_every_correlation_that_the_physics_lists():
    offered = {row["name"]: row["choices"] for row in settings_form(mww.Settings())["rows"]}
    assert offered["shear_method"] == list(SHEAR_CORRELATIONS)
    for name, table in (
        ("youngs", YOUNGS_CORRELATIONS),
        ("ucs", UCS_CORRELATIONS),
        ("friction", FRICTION_CORRELATIONS),
    ):
        assert set(table) < set(offered[f"{name}_method"])
