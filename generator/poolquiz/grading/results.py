"""A class's marks, and the tables that list them."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from poolquiz.grading.entries import Entry
from poolquiz.grading.marks import Marked, PartMark
from poolquiz.grading.submissions import Note
from poolquiz.grading.typed import excerpt
from poolquiz.reading.table import csv_bytes
from poolquiz.render.engine import Engine
from poolquiz_solutions.exact import Number, plain

# Notes of these kinds mean that a mark may be missing or too low.
_OPEN = {
    "bad_file",
    "empty",
    "missing_parts",
    "no_sheet",
    "other_run",
    "two_students",
    "unknown_sheet",
    "unknown_student",
    "unreadable",
}


class Grade(Struct, frozen=True):
    """One student's result. `score` is None if nothing was handed in."""

    code: str
    id: str
    name: str
    score: Number | None
    out_of: Number
    parts: tuple[PartMark, ...] = ()
    feedback: str = ""  # the page's path inside instructor/
    total_overridden: bool = False

    @property
    def label(self) -> str:
        return self.name or self.id or self.code


class ReviewItem(Struct, frozen=True):
    kind: str
    open: bool  # a mark may be missing or too low until the instructor acts
    student: str
    code: str
    part: str
    source: str
    cause: str
    action: str


def grade_of(entry: Entry, marked: Marked | None, page: str) -> Grade:
    who = entry.sheet.code, entry.id, entry.name
    if marked is None:
        return Grade(*who, None, entry.sheet.points)
    # A total set for work on paper says nothing of its parts.
    parts = marked.parts if entry.submissions or not marked.override else ()
    return Grade(*who, marked.score, entry.sheet.points, parts, page, bool(marked.override))


def unreadable_notes(entry: Entry, grade: Grade) -> Iterable[Note]:
    for mark in grade.parts:
        if mark.unreadable and not grade.total_overridden:
            typed = entry.answers[mark.id]
            source = next(s for s in entry.submissions if s.answers.get(mark.id) == typed)
            facts = {"typed": excerpt(typed), "cause": mark.unreadable, "marks": plain(mark.marks)}
            yield entry.note("unreadable", source, mark.id, **facts)


def review_list(engine: Engine, notes: Iterable[Note]) -> list[ReviewItem]:
    """In words, with the open items first."""

    def say(phrase: str, *facts: object) -> str:
        return engine.say("grading", phrase, *facts).unescape()

    with engine.reporting_errors():
        items = [
            ReviewItem(
                note.kind,
                note.kind in _OPEN,
                note.student,
                note.sheet,
                note.part,
                say("place", note.source, str(note.row or "")),
                say(f"cause_{note.kind}", note.facts),
                say(f"done_{note.kind}", note.facts),
            )
            for note in notes
        ]
    return sorted(items, key=lambda item: not item.open)


def grades_table(grades: Sequence[Grade], part_ids: Sequence[str]) -> bytes:
    rows = [["code", "id", "name", "score", "out_of", *part_ids]]
    for grade in grades:
        marks = {
            mark.id: "unreadable" if mark.unreadable and not mark.marks else plain(mark.marks)
            for mark in grade.parts
        }
        score = "" if grade.score is None else plain(grade.score)
        start = [grade.code, grade.id, grade.name, score, plain(grade.out_of)]
        rows.append(start + [marks.get(id, "") for id in part_ids])
    return csv_bytes(rows)


def review_table(items: Sequence[ReviewItem]) -> bytes:
    header = "student", "code", "part", "kind", "source", "cause", "action"
    return csv_bytes([header, *([getattr(item, name) for name in header] for item in items)])
