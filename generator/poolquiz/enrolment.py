"""Tells which students of a roster a run already has."""

from collections.abc import Callable, Hashable, Iterable, Sequence

from msgspec.structs import replace

from poolquiz.manifest import Sheet, Student
from poolquiz.reading.roster import ID_FIELDS, name_key, some
from poolquiz_solutions.errors import InputError


def _ids(student: Student) -> dict[str, str]:
    return {field: value.casefold() for field in ID_FIELDS if (value := getattr(student, field))}


def _bare(identifier: str) -> str:
    """As it is after a trip through a spreadsheet, which drops leading zeros."""
    return identifier.casefold().lstrip("0")


def _agreements(one: Student, other: Student) -> list[bool]:
    """For each kind of id that both have, whether it is the same."""
    ours, theirs = _ids(one), _ids(other)
    return [_bare(ours[field]) == _bare(theirs[field]) for field in ours if field in theirs]


class _Unpaired:
    """The students of each side who have no counterpart yet."""

    def __init__(self, known: Sequence[Student], listed: Sequence[Student]) -> None:
        self.known, self.listed = dict.fromkeys(known), dict.fromkeys(listed)

    def pair(
        self,
        keys: Callable[[Student], Iterable[Hashable]],
        fits: Callable[[Student, Student], bool] = lambda old, new: True,
    ) -> list[tuple[Student, Student]]:
        """Takes out, in order, the pairs that share a key and fit."""
        index: dict[Hashable, list[Student]] = {}
        for old in self.known:
            for key in keys(old):
                index.setdefault(key, []).append(old)
        pairs = []
        for new in list(self.listed):
            candidates = (old for key in keys(new) for old in index.get(key, ()))
            if match := next((o for o in candidates if o in self.known and fits(o, new)), None):
                del self.known[match], self.listed[new]
                pairs.append((match, new))
        return pairs


def newcomers(
    known: Sequence[Student], listed: Sequence[Student]
) -> tuple[list[Student], list[str]]:
    """Those of `listed` who are not `known`, and what the instructor should hear of the rest."""
    left = _Unpaired(known, listed)
    left.pair(lambda s: [(name_key(s.name), *item) for item in _ids(s).items()][:1])
    left.pair(
        lambda s: [(name_key(s.name), _bare(id)) for id in s.identifiers],
        lambda old, new: any(agreed := _agreements(old, new)) or not agreed,
    )
    names = {name_key(student.name) for student in left.known}
    renamed = left.pair(lambda s: list(_ids(s).items())[:1])
    renamed += left.pair(lambda s: _ids(s).items(), lambda old, new: all(_agreements(old, new)))
    for old, new in renamed:
        alike = set(name_key(old.name).split()) & set(name_key(new.name).split())
        unnamed = old.name in old.identifiers or new.name in new.identifiers
        sure = sum(_agreements(old, new)) > 1
        if not sure and (name_key(new.name) in names or not (alike or unnamed)):
            raise InputError(
                f"the id {old.id} belongs to {old.name} in this run, but to {new.name} in the "
                "roster; correct the roster, or choose another --out"
            )
    left.pair(lambda s: [name_key(s.name)], lambda old, new: not _agreements(old, new))
    notes = []
    if renamed:
        changes = some(f"{new.name} (as {old.name})" for old, new in renamed)
        notes.append(f"These keep their sheets, under the earlier name: {changes}.")
    if left.known and listed:
        notes.append(f"Not on this roster, but kept: {some(old.name for old in left.known)}.")
    return _told_apart(left.listed, known), notes


def _told_apart(students: Iterable[Student], known: Sequence[Student]) -> list[Student]:
    taken, result = set(map(identity, known)), []
    for student in students:
        while identity(student) in taken:
            student = replace(student, namesake=student.namesake + 1)
        taken.add(identity(student))
        result.append(student)
    return result


def identity(student: Student) -> str:
    """Names the student's random streams, whatever their place on the roster."""
    who = f"id {student.id.casefold()}" if student.id else f"name {name_key(student.name)}"
    return f"student {student.namesake} {who}"


def find_student(wanted: str, sheets: Sequence[Sheet]) -> Student:
    """By sheet code, by any id, or by name."""
    text = wanted.strip().casefold()
    named = [(sheet.code, sheet.student) for sheet in sheets if sheet.student and text]
    found = (
        {student: code for code, student in named if code.casefold() == text}
        or {student: code for code, student in named if student.id.casefold() == text}
        or {student: code for code, student in named if text in _ids(student).values()}
        or {student: code for code, student in named if name_key(student.name) == name_key(text)}
    )
    if not found:
        raise InputError(f"no student of this run has the id, name or sheet code {wanted!r}")
    if len(found) > 1:
        choices = some(f"{code} ({student.id or student.name})" for student, code in found.items())
        raise InputError(f"{wanted!r} fits {len(found)} students; give a sheet code: {choices}")
    return next(iter(found))
