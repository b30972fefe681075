"""A real block, saved in other forms, gives the clean block's window.

MWW_EVERY_FORM=1 tries each form alone, with each well as the target.
"""

import os
from copy import deepcopy

import numpy as np
import pandas as pd
import pytest
from block_forms import FORMS, Saved

import mww_plugin as mww

EVERY_FORM = bool(os.environ.get("MWW_EVERY_FORM"))
IN_WORKBOOKS = {"paths as offsets", "degrees", "usual headings", "xlsx", "title", "empty rows", "curve names and units"}
IN_WORKBOOKS |= {"logs in feet", "bottom-up", "undeclared nulls", "wrapped", "version 1.2"}
MIXES = {"workbooks": IN_WORKBOOKS, "text": FORMS.keys() - IN_WORKBOOKS | {"title", "empty rows"}}
WINDOW = ["pore_sg", "collapse_sg", "fracture_sg", "lower_sg", "upper_sg"]


def window(folder):
    block = mww.open_block(folder)
    targets = block.names if EVERY_FORM else ["15/9-15"]
    return pd.concat(mww.predict(block, name).profile.set_index("md_m")[WINDOW] for name in targets)


@pytest.fixture(scope="module")
def clean(real_data):
    folder = real_data / "data/blocks/sleipner"
    return Saved(folder), window(folder)


@pytest.mark.parametrize("name", FORMS if EVERY_FORM else MIXES)
def test_sleipner_in_another_form(clean, tmp_path, name):
    saved, expected = deepcopy(clean[0]), clean[1]
    for form in (form for form in FORMS if form in MIXES.get(name, [name])):
        FORMS[form](saved)
    found = window(saved.write(tmp_path))
    assert found.shape == expected.shape and np.allclose(found.index, expected.index)
    assert np.array_equal(found.isna(), expected.isna())
    worst = np.nanmax(np.abs(found.to_numpy() - expected.to_numpy()))
    print(f"{name}: {worst:.4f} sg")
    assert worst < 0.005
