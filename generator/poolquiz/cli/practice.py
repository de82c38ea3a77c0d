"""poolquiz practice"""

from pathlib import Path
from typing import Annotated

import typer

import poolquiz
from poolquiz.cli.shared import Level, Out, Scenarios, Seed, drawing_job, report

QuizFile = Annotated[
    Path | None,
    typer.Argument(metavar="[QUIZ.toml]", help="Without one, every scenario at every difficulty."),
]
Variants = Annotated[int | None, typer.Option(metavar="N", help="Of each question. Default: 20.")]


def practice(
    quiz: QuizFile = None,
    variants: Variants = None,
    seed: Seed = None,
    scenarios: Scenarios = None,
    difficulty: Level = None,
    out: Out = None,
) -> None:
    """Write one offline page on which students drill by themselves."""
    with drawing_job(seed, scenarios, difficulty, out) as options:
        run = poolquiz.practice(quiz, variants=variants, **options)
    report(run)
