"""A table with one row a submission: the blank one filled in, or a form's export."""

import re
from collections.abc import Sequence
from datetime import datetime

from poolquiz.grading.response_file import LONGEST_NAME, clipped
from poolquiz.grading.submissions import Submission
from poolquiz.grading.typed import Typed
from poolquiz.reading.table import Row, Table, cell_at, read_tables
from poolquiz_solutions.errors import InputError

# No x, or the answer 3 x 2 would look like a heading.
_PART = re.compile(r"\W*(?:q|question|problem|part)?\W*([0-9]{1,3})[ .]?\(?([a-w])(?![a-z0-9])")
_TIME = re.compile(r"(\d{1,4})[-/.](\d\d?)[-/.](\d{1,4})\D{1,3}(\d\d?):(\d\d)(?::(\d\d))?\W?(\w?)")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
# The first pattern that fits a heading gives its role.
_ROLES = {
    "": r"^(points|feedback) -|\[(score|feedback)\]$",  # what a form adds when it is a quiz
    "email": r"\be?-?mail",
    "id": r"student (code|n)|user ?name|login|matri|orgdefinedid",
    "sheet": r"(?<!course )(?<!class )\b(code|sheet|version)\b",
    "number": r"\bid\b|studentid",
    "first": r"\b(first|given) ?name",
    "last": r"\b(last ?|family ?|sur)name",
    "name": r"\bname\b|^student$",
}
_HEADER_DEPTH = 50


def _columns(header: Row) -> tuple[dict[str, list[int]], dict[str, list[int]]]:
    """Which columns hold each part, and which say whose row it is."""
    parts: dict[str, list[int]] = {}
    roles: dict[str, list[int]] = {role: [] for role in _ROLES}
    for column, cell in enumerate(header):
        title = " ".join(cell.casefold().replace("_", " ").split())
        role = next((role for role, words in _ROLES.items() if re.search(words, title)), None)
        if role != "" and (part := _PART.match(title)):
            parts.setdefault(f"{int(part[1])}{part[2]}", []).append(column)
        elif role:
            roles[role].append(column)
    return parts, roles


def _time(text: str, order: Sequence[int]) -> datetime:
    if not (found := _TIME.match(text)):
        raise ValueError(text)
    year, month, day, hour, minute, second = (int(found[n] or 0) for n in (*order, 4, 5, 6))
    hour = {"a": hour % 12, "p": hour % 12 + 12}.get(found[7].lower(), hour)
    return datetime(year, month, day, hour, minute, second)


def _in_time_order(rows: list[tuple[int, Row]], column: int) -> list[tuple[int, Row]]:
    """The table's own order, unless its dates are out of order however they are read."""
    orders = []
    year_first = re.match(r"\d{4}", cell_at(rows[0][1], column))
    for order in [(1, 2, 3)] if year_first else [(3, 1, 2), (3, 2, 1)]:
        try:
            orders.append(sorted(rows, key=lambda row: _time(cell_at(row[1], column), order)))
        except ValueError:
            continue
    return rows if not orders or rows in orders else orders[-1 if rows[::-1] in orders[1:] else 0]


def _first(row: Row, columns: Sequence[int]) -> str:
    texts = (cell_at(row, column) for column in columns)
    # Microsoft Forms writes "anonymous" for the e-mail address that it did not ask for.
    return clipped(next((text for text in texts if text and text != "anonymous"), ""), LONGEST_NAME)


def _answers(source: str, number: int, row: Row, parts: dict[str, list[int]]) -> dict[str, Typed]:
    answers: dict[str, Typed] = {}
    for part, columns in parts.items():
        texts = {text for column in columns if (text := cell_at(row, column))}
        if len(texts) > 1:
            raise InputError(
                f"{source}, row {number}: two columns give different answers to {part}"
            )
        answers[part] = clipped(texts.pop()) if texts else ""
    return answers


def _submissions(source: str, table: Table) -> list[Submission] | None:
    headers = [_columns(row) for row in table[:_HEADER_DEPTH]]
    if not any(parts for parts, _ in headers):
        return None
    # A title such as "Quiz 1a" or "1A" can look like a header, but has fewer of its columns.
    top = max(
        (n for n, (parts, _) in enumerate(headers) if parts),
        key=lambda n: len(headers[n][0]) + sum(map(len, headers[n][1].values())),
    )
    if {"score", "out_of"} <= set(table[top]):
        raise InputError(f"{source} holds marks, not answers")
    parts, roles = headers[top]
    rows = [(n, row) for n, row in enumerate(table, 1) if n > top + 1 and row and row != table[top]]
    if not rows:
        return []
    answered = {column for columns in parts.values() for column in columns}
    others = [column for column in range(len(table[top])) if column not in answered]
    clocks = [column for column in others if _TIME.match(cell_at(rows[0][1], column))]
    # In a Microsoft Forms export, the first column counts submissions.
    if clocks[:2] == [1, 2] or cell_at(table[top], 1).casefold() == "start time":
        roles["number"] = [column for column in roles["number"] if column]
    found = []
    for number, row in _in_time_order(rows, clocks[:2][-1]) if clocks else rows:
        answers = _answers(source, number, row, parts)
        if not clocks and not any(answers.values()):
            continue  # a row of the blank table: nothing was handed in
        emails = [c for c in roles["email"] + others if _EMAIL.fullmatch(cell_at(row, c)[:200])]
        name = f"{_first(row, roles['first'])} {_first(row, roles['last'])}".strip()
        found.append(
            Submission(
                source,
                answers,
                _first(row, sorted(roles["sheet"], key=lambda c: len(cell_at(row, c)) != 6)),
                _first(row, roles["id"] + roles["number"]),
                _first(row, emails),
                name or _first(row, roles["name"]),
                row=number,
            )
        )
    return found


def read_response_table(source: str, content: bytes) -> list[Submission]:
    """The rows of every sheet that has a column for a part, earliest submission first."""
    tables = [_submissions(source, table) for table in read_tables(source, content)]
    if all(table is None for table in tables):
        raise InputError(f"{source} has no column whose heading starts with a part, such as 1a")
    return [submission for table in tables for submission in table or ()]
