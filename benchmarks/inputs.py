"""The files that the timed commands read."""

import csv
from pathlib import Path
from random import Random

import poolquiz
from poolquiz.manifest import Part
from poolquiz.render.solutions import inline


def roster(folder: Path, students: int) -> Path:
    path = folder / f"roster-{students}.csv"
    path.write_text("Name,ID\n" + "".join(f"Student {n},s{n:05}\n" for n in range(students)))
    return path


def responses(run: Path) -> Path:
    """A table in which three answers in ten are a named mistake."""
    rng, sheets = Random(1), poolquiz.read_manifest(run).sheets

    def typed(part: Part) -> str:
        answer = rng.choice(part.wrong).answer if rng.random() < 0.3 else part.answer
        return inline(part, answer)

    path = run.with_suffix(".csv")
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["code", *(part.id for p in sheets[0].problems for part in p.parts)])
        for sheet in sheets:
            table.writerow([sheet.code, *(typed(part) for p in sheet.problems for part in p.parts)])
    return path


def grid(folder: Path, side: int) -> Path:
    rng, path = Random(side), folder / f"grid-{side}.csv"
    rows = (",".join(str(rng.randint(-99, 99)) for _ in range(side)) for _ in range(side))
    path.write_text("\n".join(rows))
    return path


def written_questions(folder: Path) -> Path:
    """Ten groups of a hundred one-number questions, in text2qti's format."""
    rng, lines = Random(1), []
    for _ in range(10):
        lines += ["GROUP", "pick: 1"]
        for _ in range(100):
            values = [rng.randint(1, 99) for _ in range(16)]
            window = [values[n] for n in (0, 1, 4, 5)]
            rows = ["| " + " | ".join(map(str, values[n : n + 4])) + " |" for n in (0, 4, 8, 12)]
            lines += ["1.  Average-pool with a 2 × 2 window. What is the top left output?", ""]
            lines += [f"    {row}" for row in ["| a | b | c | d |", "|-|-|-|-|", *rows]]
            lines += [f"... The window holds {window}.", f"=   {sum(window) / 4} +- 0.005", ""]
        lines.append("END_GROUP")
    path = folder / "questions.txt"
    path.write_text("\n".join(lines), encoding="utf-8")
    return path
