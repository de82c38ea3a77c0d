"""Every sheet's answers and marks, without the working, in order of sheet code."""

from collections.abc import Iterator, Mapping

from markupsafe import Markup

from poolquiz.manifest import Manifest, Sheet
from poolquiz.render.engine import engine_for
from poolquiz.render.pages import PAGE_FORMATS, heading_of
from poolquiz.render.solutions import answer_of
from poolquiz.render.statements import statement_of

COMPACT_KEY_FORMATS = "pdf", "html"
_SHEETS_A_VOLUME = 16  # Typst lays out one document on one core, and all of it in memory


def key_entry(manifest: Manifest, sheet: Sheet, ending: str) -> str:
    engine = engine_for(PAGE_FORMATS[ending], manifest.quiz.templates)
    problems = []
    for problem in sheet.problems:
        statement = statement_of(engine, problem)
        with engine.reporting_errors():
            asked = zip(problem.parts, statement.prompts, strict=True)
            problems.append((statement, [answer_of(engine, *pair) for pair in asked]))
    retake = engine.say("class", "retake", sheet.attempt - 1) if sheet.attempt > 1 else ""
    return engine.page("compact_entry", sheet=sheet, retake=retake, problems=problems)


def key_volumes(manifest: Manifest, entries: Mapping[str, str], ending: str) -> Iterator[bytes]:
    """`entries` are by sheet code. A web page is one volume; those of a PDF are to be joined."""
    engine = engine_for(PAGE_FORMATS[ending], manifest.quiz.templates)
    heading = heading_of(engine, manifest, manifest.sheets[0])
    codes = sorted(entries)
    size = _SHEETS_A_VOLUME if ending == "pdf" else len(codes)
    for start in range(0, len(codes), size):
        volume = codes[start : start + size]
        yield engine.page(
            "compact_key",
            heading=heading,
            first=not start,
            subject=engine.say("class", "key_of_sheets", volume[0], volume[-1]),
            lead=engine.say("class", "key_lead", len(codes)),
            codes=volume,
            entries=[Markup(entries[code]) for code in volume],
        ).encode()
