"""Worksheets and their keys."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from poolquiz.manifest import Manifest, Sheet
from poolquiz.parallel import CORES, forked
from poolquiz.publishing import File, Progress, Run, publish, run_folder
from poolquiz.quiz import Difficulty, Quiz
from poolquiz.reading.quiz_file import as_quiz
from poolquiz.render.pages import PAGE_FORMATS, key_page, worksheet_page
from poolquiz.render.pdf import with_pdfs_compiled
from poolquiz.sheets import draw_versions, select, shortages
from poolquiz_solutions.errors import unknown

DEFAULT_FORMATS = ("pdf", "html")


def checked_formats(formats: Sequence[str]) -> list[str]:
    for name in formats:
        if name.lower() not in PAGE_FORMATS:
            raise unknown("format", name, PAGE_FORMATS)
    wanted = {name.lower() for name in formats or DEFAULT_FORMATS}
    return [ending for ending in PAGE_FORMATS if ending in wanted]


def _files(manifest: Manifest, endings: Sequence[str], progress: Progress | None) -> Iterator[File]:
    count = len(manifest.sheets)

    def pages(numbered: tuple[int, Sheet]) -> list[File]:
        number, sheet = numbered
        tag = f"-{number:0{len(str(count))}}-{sheet.code}" if count > 1 else ""
        return [
            (f"{stem}{tag}.{ending}", page(manifest, sheet, ending))
            for ending in endings
            for stem, page in (("students/worksheet", worksheet_page), ("instructor/key", key_page))
        ]

    with forked(pages, list(enumerate(manifest.sheets, start=1)), CORES * (count > 3)) as sheets:
        for done, files in enumerate(sheets, start=1):
            yield from files
            if progress:
                progress("Sheets", done, count)


def worksheet(
    quiz: Quiz | str | Path | None = None,
    *,
    seed: str | None = None,
    versions: int = 1,
    formats: Sequence[str] = DEFAULT_FORMATS,
    scenarios: Sequence[str] = (),
    difficulty: Difficulty | None = None,
    out: str | Path | None = None,
    progress: Progress | None = None,
) -> Run:
    """Writes worksheets to students/ and their keys to instructor/."""
    endings = checked_formats(formats)
    manifest = draw_versions(
        select(as_quiz(quiz), scenarios, difficulty), seed, "worksheet", versions
    )
    files = with_pdfs_compiled(_files(manifest, endings, progress))
    return publish(manifest, run_folder(manifest, out), files, shortages(manifest))
