import ctypes
import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")

if os.name == "nt":
    # Wine starts its desktop on first need. Started by a test's child, it would hold that child's pipes open for ever.
    ctypes.windll.user32.GetDesktopWindow()


@pytest.fixture(scope="session", autouse=True)
def cache_home(tmp_path_factory):
    """The tests neither fill the user's cache nor draw on it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def real_data():
    """The folder that holds data/blocks, physics and tools; see docs/testing.md."""
    folder = os.environ.get("MWW_REAL_DATA")
    if not folder:
        pytest.skip("MWW_REAL_DATA is not set, so the real wells and reference cases are not at hand")
    return Path(folder)


@pytest.fixture(scope="session")
def toy_folder(tmp_path_factory):
    """Seven synthetic wells, W0 to W6. Tests that edit the block write their own."""
    from toy_block import Toy

    return Toy().write(tmp_path_factory.mktemp("toy"))


@pytest.fixture(scope="session")
def toy(toy_folder):
    import mww_plugin

    return mww_plugin.open_block(toy_folder)


@pytest.fixture
def opened(tmp_path_factory):
    """Writes a `Toy` and opens it."""
    import mww_plugin

    return lambda toy, **options: mww_plugin.open_block(toy.write(tmp_path_factory.mktemp("block"), **options))
