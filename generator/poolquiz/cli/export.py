"""poolquiz export"""

from typing import Annotated

import typer

import poolquiz
from poolquiz.cli.shared import Level, Out, QuizFile, Scenarios, Seed, drawing_job, report

Target = Annotated[str, typer.Argument(metavar="moodle|canvas|qti21|openedx|scorm")]
Variants = Annotated[
    int | None, typer.Option(metavar="N", help="Of each question. Default for a bank: 20.")
]


def export(
    target: Target,
    quiz: QuizFile = None,
    variants: Variants = None,
    seed: Seed = None,
    scenarios: Scenarios = None,
    difficulty: Level = None,
    out: Out = None,
) -> None:
    """Write an auto-graded quiz for an LMS, and say how to import it."""
    with drawing_job(seed, scenarios, difficulty, out) as options:
        run = poolquiz.export_bank(target, quiz, variants=variants, **options)
    report(run)
