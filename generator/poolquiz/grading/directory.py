"""Finds the sheets that a code, an id, an e-mail address or a name stands for."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from operator import ne

from msgspec import Struct

from poolquiz.grading.submissions import Submission
from poolquiz.manifest import Manifest, Sheet, Student


def code_key(text: str) -> str:
    return re.sub(r"[\W_]", "", text).upper().removeprefix("SHEET")


def id_key(text: str) -> str:
    return "".join(text.split()).casefold().lstrip("#")


def name_key(text: str) -> frozenset[str]:
    """The same for "Lind, Åsa" and "asa lind"."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return frozenset(re.split(r"[\s,.\-]+", bare)) - {""}


class Match(Struct, frozen=True):
    sheets: Sequence[Sheet] = ()  # several if they are one student's attempts
    note: str = ""  # the kind of note that it calls for


def _is_slip(typed: str, code: str) -> bool:
    return len(typed) != len(code) or sum(map(ne, typed, code)) <= 2


class Directory:
    def __init__(self, manifest: Manifest) -> None:
        self._manifest = manifest
        self.sheets = {sheet.code: sheet for sheet in manifest.sheets}
        self.attempts = {s[0].student: s for s in manifest.attempts() if s[0].student}
        self._index: defaultdict[tuple[str, object], set[Student]] = defaultdict(set)
        for student in self.attempts:
            self._index["printed", id_key(student.id)].add(student)
            self._index["name", name_key(student.name)].add(student)
            for id in map(id_key, student.identifiers):
                self._index["id", id].add(student)
                self._index["number", id.lstrip("0")].add(student)

    def _only(self, keys: Iterable[tuple[str, object]]) -> Student | None:
        found = next((self._index[key] for key in keys if key[1] and key in self._index), set())
        return next(iter(found)) if len(found) == 1 else None

    def by_id(self, text: str) -> Student | None:
        """A spreadsheet turns 00123 into 123, which will do if it is nobody else's."""
        id = id_key(text)
        return self._only([("printed", id), ("id", id), ("number", id.lstrip("0"))])

    def by_name(self, text: str) -> Student | None:
        return self._only([("name", name_key(text))])

    def match(self, submission: Submission) -> Match:
        if submission.run and code_key(submission.run) != self._manifest.code:
            return Match(note="other_run")
        code = code_key(submission.sheet)
        sheet = self.sheets.get(code)
        if self.attempts:
            return self._match_student(submission, code, sheet)
        if sheet:
            return Match([sheet])
        if len(self.sheets) > 1 or not _is_slip(code, self._manifest.sheets[0].code):
            return Match(note="unknown_sheet" if code else "no_sheet")
        return Match(self._manifest.sheets, "mistyped_code" if code else "")

    def _match_student(self, submission: Submission, code: str, sheet: Sheet | None) -> Match:
        claimed = {self.by_id(submission.email), self.by_id(submission.id)} - {None}
        if len(claimed | ({sheet.student} if sheet else set())) > 1:
            return Match(note="two_students")
        if sheet:
            return Match([sheet])
        student = next(iter(claimed)) if claimed else self.by_name(submission.name)
        if student is None:
            return Match(
                note="unknown_sheet" if submission.nameless and code else "unknown_student"
            )
        if code:
            # A code that is wholly different belongs to some other quiz.
            near = [own for own in self.attempts[student] if _is_slip(code, own.code)]
            return Match(near, "mistyped_code" if near else "unknown_sheet")
        doubtful = not claimed and bool(submission.id or submission.email)
        return Match(self.attempts[student], "by_name" if doubtful else "")
