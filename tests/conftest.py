import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder that holds data/blocks, physics and tools; see docs/testing.md."""
    folder = os.environ.get("MWW_REAL_DATA")
    if not folder:
        pytest.skip("MWW_REAL_DATA is not set, so the real wells and reference cases are not at hand")
    return Path(folder)
