"""poolquiz grade"""

from pathlib import Path
from typing import Annotated

import typer

import poolquiz
from poolquiz.cli.shared import progress_bars, report

RunFolder = Annotated[Path, typer.Argument(metavar="RUN_DIR", help="What `worksheet` wrote.")]
Responses = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[RESPONSES]...",
        help="Response files, folders or zips of them, or tables. They add to those graded before.",
    ),
]
Fresh = Annotated[bool, typer.Option("--fresh", help="Forget the responses graded before.")]


def grade(run_dir: RunFolder, responses: Responses = None, fresh: Fresh = False) -> None:
    """Mark responses, and write grades, feedback and a class report.

    To set a mark by hand, add a row to instructor/overrides.csv and grade again.
    """
    with progress_bars() as progress:
        report(poolquiz.grade(run_dir, responses or (), fresh=fresh, progress=progress))
