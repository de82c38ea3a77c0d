"""Options and output that several commands have in common."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from poolquiz.publishing import Run

app = typer.Typer(
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # Rich takes longer to load than all the rest of --help
)

QuizFile = Annotated[
    Path | None,
    typer.Argument(metavar="[QUIZ.toml]", help="Without one, the ten default scenarios."),
]
Seed = Annotated[
    str | None, typer.Option(help="The same seed and quiz give the same files. Default: a new one.")
]
Scenarios = Annotated[
    list[str] | None, typer.Option("--scenario", metavar="NAME", help="Only this one. Repeatable.")
]
Level = Annotated[
    str | None, typer.Option("--difficulty", metavar="easy|medium|hard", help="For every question.")
]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Default: output/<quiz>-<code>.")]

_LISTED_FILES = 8
_PATIENCE = 0.7  # seconds before a run counts as long


@contextmanager
def drawing_job(
    seed: str | None, scenarios: list[str] | None, difficulty: str | None, out: Path | None
) -> Iterator[dict[str, Any]]:
    """Gives the arguments that every job which draws problems takes."""
    from poolquiz.verification import verifier_standing_by

    with verifier_standing_by(), progress_bars() as progress:
        yield {
            "seed": seed,
            "scenarios": scenarios or (),
            "difficulty": difficulty and difficulty.lower(),
            "out": out,
            "progress": progress,
        }


@contextmanager
def progress_bars() -> Iterator[Callable[[str, int, int], None] | None]:
    """Bars appear on a terminal once a run has gone on for a while."""
    if not sys.stderr.isatty():
        yield None
        return
    due = monotonic() + _PATIENCE
    display: Any = None
    tasks: dict[str, Any] = {}

    def show(activity: str, done: int, total: int) -> None:
        nonlocal display, due
        if monotonic() < due and (activity not in tasks or done < total):
            return
        if display is None:
            from rich.console import Console
            from rich.progress import Progress

            # No refresh thread: workers may still be forked.
            bars = Progress(console=Console(stderr=True), transient=True, auto_refresh=False)
            display = stack.enter_context(bars)
        if activity not in tasks:
            tasks[activity] = display.add_task(activity)
        display.update(tasks[activity], completed=done, total=total, refresh=True)
        due = monotonic() + 0.1

    with ExitStack() as stack:
        yield show


def report(run: "Run") -> None:
    """Says where the files are; a folder of many is named once."""
    counts = Counter(path.parent for path in run.files)
    lines = [
        f"{path.parent}/  ({counts[path.parent]} files)"
        if counts[path.parent] > _LISTED_FILES
        else str(path)
        for path in run.files
    ]
    typer.echo("\n".join(sorted(set(lines), key=lambda line: ("instructor" in line, line))))
    if run.notes:
        typer.echo("\n" + "\n".join(run.notes))
