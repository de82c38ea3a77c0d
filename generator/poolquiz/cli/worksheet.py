"""poolquiz worksheet"""

from pathlib import Path
from typing import Annotated

import typer

import poolquiz
from poolquiz.cli.shared import Level, Out, QuizFile, Scenarios, Seed, drawing_job, report

Formats = Annotated[
    list[str] | None,
    typer.Option("--format", metavar="pdf|html|tex|md", help="Repeatable. Default: pdf and html."),
]
Versions = Annotated[
    int | None, typer.Option(metavar="N", help="How many unnamed sheets. Default: 1.")
]
Roster = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="A named sheet for each student of this LMS export or list of names. "
        "Run it again with --out to add newcomers.",
    ),
]
Retakes = Annotated[
    list[str] | None,
    typer.Option(
        "--retake",
        metavar="STUDENT",
        help="A new sheet for this id, name or sheet code of the run in --out. Repeatable.",
    ),
]


def worksheet(
    quiz: QuizFile = None,
    versions: Versions = None,
    roster: Roster = None,
    retakes: Retakes = None,
    formats: Formats = None,
    seed: Seed = None,
    scenarios: Scenarios = None,
    difficulty: Level = None,
    out: Out = None,
) -> None:
    """Write worksheets and their answer keys."""
    with drawing_job(seed, scenarios, difficulty, out) as options:
        run = poolquiz.worksheet(
            quiz,
            versions=versions,
            roster=roster,
            retakes=retakes or (),
            formats=[name for listed in formats or () for name in listed.split(",")],
            **options,
        )
    report(run)
