"""poolquiz solve, list, init and templates"""

import sys
from pathlib import Path
from typing import Annotated

import typer

import poolquiz
from poolquiz.cli.shared import report

_SIZE = "2|2x3"


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"poolquiz {version('poolquiz')}")
        raise typer.Exit


def top_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Randomized, verified and auto-graded exercises on CNN pooling layers."""


def _text(path: Path) -> str:
    from poolquiz.reading.text import LARGEST_INPUT, decode, read_text

    if str(path) == "-":
        return decode(sys.stdin.buffer.read(LARGEST_INPUT), "the input")
    return read_text(path)


def solve(
    grid_file: Annotated[Path, typer.Argument(help="Rows of numbers; - reads standard input.")],
    window: Annotated[str, typer.Option(metavar=_SIZE)],
    stride: Annotated[str | None, typer.Option(metavar=_SIZE, help="Default: the window.")] = None,
    padding: Annotated[str, typer.Option(metavar="1|1x0|same")] = "0",
    dilation: Annotated[str, typer.Option(metavar=_SIZE)] = "1",
    ceil: Annotated[bool, typer.Option("--ceil", help="Round the output size up.")] = False,
    exclude_padding: Annotated[
        bool, typer.Option("--exclude-padding", help="Leave padding out of an average's divisor.")
    ] = False,
    upstream: Annotated[
        Path | None, typer.Option(metavar="GRID_FILE", help="Also send this gradient back.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print only the answers.")] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write PDF and HTML, with figures.")
    ] = None,
) -> None:
    """Work through a grid of your own."""
    solved = poolquiz.solve(
        _text(grid_file),
        window,
        stride=stride,
        padding=padding,
        dilation=dilation,
        ceil=ceil,
        count_padding=not exclude_padding,
        upstream=_text(upstream) if upstream else None,
    )
    run = solved.write(out) if out else None
    if as_json:
        typer.echo(solved.json())
    elif run:
        report(run)
    else:
        typer.echo(solved.text())


def list_scenarios() -> None:
    """Name the scenarios. The first ten make the default worksheet."""
    for name, summary in poolquiz.SCENARIOS.items():
        typer.echo(f"{name:<17}{summary}")


def init(path: Annotated[Path, typer.Argument(metavar="[QUIZ.toml]")] = Path("quiz.toml")) -> None:
    """Start a quiz file."""
    typer.echo(f"Wrote {poolquiz.init(path)}. Edit it, then run: poolquiz worksheet {path}")


def templates(
    folder: Path,
    names: Annotated[
        list[str] | None, typer.Argument(help="Files or folders, such as wording. Default: all.")
    ] = None,
) -> None:
    """Copy built-in templates into a folder, to edit."""
    for path in poolquiz.copy_templates(folder, names or ()):
        typer.echo(path)
