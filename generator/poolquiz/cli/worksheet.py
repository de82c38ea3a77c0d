"""poolquiz worksheet"""

from typing import Annotated

import typer

import poolquiz
from poolquiz.cli.shared import (
    Level,
    Out,
    QuizFile,
    Scenarios,
    Seed,
    drawing_options,
    progress_bars,
    report,
)

Formats = Annotated[
    list[str] | None,
    typer.Option("--format", metavar="pdf|html|tex|md", help="Repeatable. Default: pdf and html."),
]


def worksheet(
    quiz: QuizFile = None,
    versions: Annotated[int, typer.Option(metavar="N", help="How many different sheets.")] = 1,
    formats: Formats = None,
    seed: Seed = None,
    scenarios: Scenarios = None,
    difficulty: Level = None,
    out: Out = None,
) -> None:
    """Write worksheets and their answer keys."""
    options = drawing_options(seed, scenarios, difficulty, out)
    with progress_bars() as progress:
        run = poolquiz.worksheet(
            quiz, versions=versions, formats=formats or (), progress=progress, **options
        )
    report(run)
