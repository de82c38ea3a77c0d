"""A student, who knows an exported question only by what it shows.

A reader hands over each question as XHTML in which every box has become <input name=...>, and
every set of options <select name=...> with an <option value=...> for each.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from xml.etree import ElementTree


@dataclass
class Result:
    share: Fraction  # of the question's marks
    feedback: str = ""  # what is said of these answers in particular


@dataclass
class Question:
    id: str
    stem: ElementTree.Element
    solution: str
    grade: Callable[[dict[str, str]], Result]
    widths: dict[str, int] = field(default_factory=dict)


@dataclass
class Pool:
    title: str
    points: Fraction
    questions: list[Question]


def xhtml(text):
    return ElementTree.fromstring(f"<div>{text}</div>")


def words(element):
    return "".join(element.itertext()).replace("\u2060", "")


def typed(value):
    """Exact if it ends within two decimals, and otherwise rounded to them, as the question asks."""
    if isinstance(value, str):
        return value
    exact = Decimal(value.numerator) / value.denominator
    return f"{exact.quantize(Decimal('0.01'), ROUND_HALF_UP).normalize() + 0:f}"


def _span(heading):
    numbers = re.fullmatch(r"(?:Row|Col)s? (\d+)(?:–(\d+))?", words(heading))
    return range(int(numbers[1]) - 1, int(numbers[2] or numbers[1]))


def _table_boxes(table):
    headings = table.findall("thead/tr/th")
    for row in table.findall("tbody/tr"):
        for n, cell in enumerate(row.findall("td")):
            if row.find("th") is None:
                places = [(0, n)]
            else:
                places = [(r, c) for r in _span(row.find("th")) for c in _span(headings[n + 1])]
            yield cell.find(".//input"), places


def boxes(stem):
    """For each part's letter, its boxes, each with the cells of the answer that it takes."""
    parts, current = {}, None
    for block in stem:
        if block.tag == "p" and (lead := re.match(r"\(([a-z])\) ", words(block))):
            current = parts[lead[1]] = []
        elif current is not None and block.find("table") is not None:
            current += _table_boxes(block.find("table"))
        elif current is not None:
            current += [(box, [(0, 0)]) for box in block.iter() if box.tag in ("input", "select")]
    return parts


def rows_of(answer):
    if not isinstance(answer, tuple):
        return ((answer,),)
    return answer if isinstance(answer[0], tuple) else (answer,)


def responses(stem, answers):
    """What to enter so as to give `answers`, which are by the parts' letters."""
    entered = {}
    for letter, own in boxes(stem).items():
        for box, places in own if letter in answers else ():
            text = " ".join(typed(rows_of(answers[letter])[r][c]) for r, c in places)
            if box.tag == "select":
                text = next(o.get("value") for o in box if words(o).startswith(f"{text}. "))
            entered[box.get("name")] = text
    return entered


def key_of(problem):
    return {part.id[-1]: part.answer for part in problem.parts}


def mistaken(problem):
    """Each named mistake, with every other part right."""
    for part in problem.parts:
        for wrong in part.wrong:
            yield part, wrong, key_of(problem) | {part.id[-1]: wrong.answer}


def zeros_for(part):
    return {part.id[-1]: tuple((0,) * len(row) for row in part.answer)}
