"""Every sheet's answers and marks, without the working, in order of sheet code."""

from collections.abc import Iterator, Mapping
from itertools import repeat

from markupsafe import Markup

from poolquiz.manifest import Manifest, Part, Sheet
from poolquiz.render.engine import engine_for
from poolquiz.render.numerals import rounded
from poolquiz.render.pages import PAGE_FORMATS, heading_of
from poolquiz.render.solutions import answer_of
from poolquiz.render.statements import statement_of
from poolquiz_solutions.exact import shape_of

COMPACT_KEY_FORMATS = "pdf", "html"
_CHARACTERS_A_COLUMN = 40
_SHEETS_A_VOLUME = 16  # Typst lays out one document on one core, and all of it in memory


def _lines(part: Part) -> list[str]:
    """A grid of several cells as lines of text, with its columns aligned."""
    if part.kind != "grid" or shape_of(part.grid) == (1, 1):
        return []
    rows = [list(map(rounded, row)) for row in part.grid]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["\xa0\xa0".join(map(str.rjust, row, widths, repeat("\xa0"))) for row in rows]


def key_entry(manifest: Manifest, sheet: Sheet, ending: str) -> str:
    engine = engine_for(PAGE_FORMATS[ending], manifest.quiz.templates)
    problems = []
    for problem in sheet.problems:
        statement = statement_of(engine, problem)
        with engine.reporting_errors():
            asked = zip(problem.parts, statement.prompts, strict=True)
            answers = [(answer_of(engine, part, prompt), _lines(part)) for part, prompt in asked]
        problems.append((statement, answers))
    retake = engine.say("class", "retake", sheet.attempt - 1) if sheet.attempt > 1 else ""
    return engine.page("compact_entry", sheet=sheet, retake=retake, problems=problems)


def _is_wide(sheet: Sheet) -> bool:
    parts = (part for problem in sheet.problems for part in problem.parts)
    return any(len(line) > _CHARACTERS_A_COLUMN for part in parts for line in _lines(part)[:1])


def key_volumes(manifest: Manifest, entries: Mapping[str, str], ending: str) -> Iterator[bytes]:
    """`entries` are by sheet code. A web page is one volume; those of a PDF are to be joined."""
    engine = engine_for(PAGE_FORMATS[ending], manifest.quiz.templates)
    heading = heading_of(engine, manifest, manifest.sheets[0])
    codes = sorted(entries)
    size = _SHEETS_A_VOLUME if ending == "pdf" else len(codes)
    sheets = {sheet.code: sheet for sheet in manifest.sheets}
    for start in range(0, len(codes), size):
        volume = codes[start : start + size]
        yield engine.page(
            "compact_key",
            heading=heading,
            first=not start,
            subject=engine.say("class", "key_of_sheets", volume[0], volume[-1]),
            lead=engine.say("class", "key_lead", len(codes)),
            codes=volume,
            wide=ending == "pdf" and any(_is_wide(sheets[code]) for code in volume),
            entries=[Markup(entries[code]) for code in volume],
        ).encode()
