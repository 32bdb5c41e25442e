import os
from pathlib import Path

import pytest


@pytest.fixture
def samples():
    """The folder of small files that the C tests read too."""
    return Path(os.environ.get("SAMPLES", Path(__file__).parent.parent / "io" / "files"))


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
