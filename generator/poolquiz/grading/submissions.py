"""Everything handed in so far. It is kept in the run, so that late work adds to the earlier."""

from collections.abc import Callable, Collection, Hashable
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from poolquiz.grading.typed import Typed
from poolquiz.manifest import FORMAT
from poolquiz_solutions.errors import InputError

LEDGER = "instructor/submissions.json"


class Submission(Struct, frozen=True, omit_defaults=True):
    """A response file or a table's row. Every text is as it was typed."""

    source: str  # the file's name, after that of the folder or zip that held it
    answers: dict[str, Typed]
    sheet: str = ""
    id: str = ""
    email: str = ""
    name: str = ""
    run: str = ""
    saved: datetime | None = None
    row: int = 0  # 0 for a response file
    turn: int = 0  # counts submissions in the order they were first read
    withdrawn: bool = False  # its table has since been read without it

    @property
    def nameless(self) -> bool:
        return not (self.id or self.email or self.name)


class Note(Struct, frozen=True, omit_defaults=True):
    """An item to review. wording/grading.j2 has `cause_<kind>` and `done_<kind>` for each kind."""

    kind: str
    source: str = ""
    row: int = 0
    facts: dict[str, str] = {}
    student: str = ""
    sheet: str = ""
    part: str = ""


class Ledger(Struct, frozen=True):
    format: int = FORMAT
    submissions: tuple[Submission, ...] = ()
    faults: tuple[Note, ...] = ()  # of whole files
    written: dict[str, int] = {}  # each result's checksum, which shows whether it has been edited


def read_ledger(run_folder: Path) -> Ledger:
    path = run_folder / LEDGER
    if not path.exists():
        return Ledger()
    try:
        ledger = msgspec.json.decode(path.read_bytes(), type=Ledger)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(
            f"{path} is damaged ({error}); move it away and grade all the responses again"
        ) from error
    if ledger.format != FORMAT:
        raise InputError(f"{path} has format {ledger.format}; this poolquiz reads format {FORMAT}")
    return ledger


def _row_owner(row: Submission) -> Hashable:
    return row.source, row.sheet, row.id, row.email, row.name


def _content(submission: Submission) -> Hashable:
    """Equal for a file that has been moved or zipped, and for a row that has changed place."""
    s = submission
    source = s.source if s.row else Path(s.source).name if s.nameless else ""
    return source, s.run, s.sheet, s.id, s.email, s.name, s.saved, msgspec.json.encode(s.answers)


def _answers(row: Submission) -> Hashable:
    return row.source, msgspec.json.encode(row.answers)


def _origin(source: str) -> str:
    return source.partition("/")[0]


def merged(
    ledger: Ledger, new: Ledger, inputs: Collection[str], has_owner: Callable[[Submission], bool]
) -> Ledger:
    """Adds what was just read from the files and folders named `inputs`.

    A table that is read again replaces the rows of the students it holds, and of no others: late
    work may well arrive under the same file name. A file that could not be graded is forgotten
    once its folder is read without it.
    """
    turns = {_content(old): old.turn for old in ledger.submissions}
    added = [
        replace(submission, turn=turns.get(_content(submission), turn))
        for turn, submission in enumerate(new.submissions, max(turns.values(), default=0) + 1)
    ]
    contents, rows = set(map(_content, added)), [row for row in added if row.row]
    owners, tables = set(map(_row_owner, rows)), {row.source for row in rows}
    edited = {row.source for row in rows if _content(row) in turns}  # the same file, and no other
    changed = {_answers(row) for row in rows if _content(row) not in turns}
    kept = []
    for old in ledger.submissions:
        if _content(old) in contents or (old.row and _row_owner(old) in owners):
            continue
        if old.row and old.source in tables:
            renamed = _answers(old) in changed and (old.source in edited or not has_owner(old))
            kept += [] if renamed else [replace(old, withdrawn=True)]
        elif old.row or _origin(old.source) not in inputs or has_owner(old):
            kept.append(old)
    faults = [fault for fault in ledger.faults if _origin(fault.source) not in inputs]
    return replace(ledger, submissions=(*kept, *added), faults=(*faults, *new.faults))
