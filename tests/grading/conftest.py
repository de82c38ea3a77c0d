import shutil

import pytest
from msgspec.structs import replace

from poolquiz import read_manifest
from tests.grading.classes import FORMAT_1, save_run


@pytest.fixture
def run(tmp_path):
    """The stored run of Ada, Bram and Åsa, out of 11."""
    (tmp_path / "run/instructor").mkdir(parents=True)
    shutil.copy(FORMAT_1 / "manifest.json", tmp_path / "run/instructor")
    return tmp_path / "run"


@pytest.fixture
def shared_run(run):
    """Ada's sheet alone, with no name on it."""
    manifest = read_manifest(run)
    sheets = (replace(manifest.sheets[0], student=None),)
    return save_run(run, replace(manifest, sheets=sheets, lms=None))
