"""The product as users install it, run far from the checkout."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_commands_run_with_only_the_declared_dependencies(tmp_path, source):
    def run(*command):
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert result.returncode == 0, result.stderr

    run(sys.executable, "-m", "venv", "env")
    pip, poolquiz = (tmp_path / "env/bin" / name for name in ("pip", "poolquiz"))
    run(pip, "wheel", "--no-deps", ROOT if source == "wheel" else f"git+{ROOT.as_uri()}")
    run(pip, "install", "--no-compile", *tmp_path.glob("poolquiz-*.whl"))
    (tmp_path / "grid.csv").write_text("1,3\n5,6\n")
    (tmp_path / "class.csv").write_text("Name,ID\nAda Example,1\n")
    (tmp_path / "answers.csv").write_text("id,1a\n1,2x2\n")
    run(poolquiz, "init")
    run(poolquiz, "list")
    run(poolquiz, "templates", "ours")
    run(poolquiz, "solve", "grid.csv", "--window", "2")
    run(poolquiz, "worksheet", "quiz.toml", "--roster", "class.csv", "--out", "class")
    run(poolquiz, "grade", "class", "answers.csv")
    run(poolquiz, "practice", "quiz.toml", "--out", "practice")
    for target in ("moodle", "canvas", "qti21", "openedx", "scorm"):
        run(poolquiz, "export", target, "--variants", "2", "--out", target)
    assert "Ada Example" in (tmp_path / "class/instructor/grades.csv").read_text("utf-8")
    assert (tmp_path / "scorm/instructor/scorm.zip").is_file()
