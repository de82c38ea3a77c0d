import subprocess
import sys

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
def cli(tmp_path):
    """Runs the command line as a user would, in an empty folder."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "poolquiz", *map(str, arguments)]
        return subprocess.run(
            command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False, **options
        )

    return run
