"""Moodle XML: a category for each question, and a cloze question for each variant."""

from collections.abc import Iterator
from functools import lru_cache
from io import BytesIO
from itertools import islice

from markupsafe import Markup

from poolquiz.export.bank import Bank, Item, Target
from poolquiz.export.boxes import Field, band, fields_of, whole_weights
from poolquiz.export.markup import Writer
from poolquiz.manifest import Problem
from poolquiz.marking import wrong_cells
from poolquiz.render.solutions import feedback
from poolquiz_solutions.exact import cells

_LARGEST_MARK = 99_999  # what the database column for a question's mark holds
# Moodle sizes a box to its longest listed answer, so each box also lists one of this length.
_WIDTHS = {"grid": 8, "shape": 12, "number": 12, "choice": 0}
# Inside a gap, entities are decoded once, and no escape for a tilde is safe in both places.
_IN_GAP = str.maketrans({"&": "&amp;", "}": r"\}", "#": r"\#", "~": "∼"})


@lru_cache(maxsize=1 << 12)
def _gap_text(text: Markup) -> Markup:
    return Markup(str(text).translate(_IN_GAP))


def _weights(problem: Problem) -> list[list[int]]:
    """Exact if Moodle can hold their sum. Otherwise they shrink, and a zero never gains by it."""
    weights, _ = whole_weights(problem)
    total, room = sum(map(sum, weights)), _LARGEST_MARK - sum(map(len, weights))
    if total <= _LARGEST_MARK:
        return weights
    return [
        [
            max(1, weight * room // total + bool(value))
            for weight, value in zip(own, cells(part.answer), strict=True)
        ]
        for part, own in zip(problem.parts, weights, strict=True)
    ]


def _gaps(writer: Writer, field: Field, weights: list[int]) -> list[tuple[object, ...]]:
    """For each box: its weight, its key, its other answers with their feedback, and a filler."""
    part = field.part
    said: dict[tuple[str, ...], Markup] = {}

    def reveals(mistakes: tuple[str, ...]) -> Markup:
        if mistakes not in said:
            said[mistakes] = _gap_text(feedback(writer.engine, part, mistakes))
        return said[mistakes]

    wrong = wrong_cells(part)
    if part.options:
        options = [
            (letter, _gap_text(writer.say("choice", letter, text)), wrong[0].get(letter))
            for letter, text in field.prompt.options
        ]
        others = [(letter, text, reveals(why) if why else "") for letter, text, why in options]
        return [(str(weights[0]), part.answer, others, "")]
    keys = [band(value, part.tolerance) for value in cells(part.answer)]
    traps = [
        [(band(value, part.tolerance), reveals(why)) for value, why in values.items()]
        for values in wrong
    ]
    listed = keys + [trap for cell in traps for trap, _ in cell]
    filler = "9" * max(_WIDTHS[part.kind], *[len(text) for text, _ in listed])
    return [(str(w), key, own, filler) for w, key, own in zip(weights, keys, traps, strict=True)]


def _item(writer: Writer, item: Item) -> bytes:
    fields = fields_of(writer, item)
    gaps = {
        field.part.id: _gaps(writer, field, weights)
        for field, weights in zip(fields, _weights(item.problem), strict=True)
    }
    return writer.file("moodle/question", item=item, fields=fields, gaps=gaps)


def _package(writer: Writer, bank: Bank, items: Iterator[bytes]) -> bytes:
    before, after = writer.halves("moodle/bank", bank=bank)
    file = BytesIO()
    file.write(before)
    for group in bank.groups:
        file.write(writer.file("moodle/category", bank=bank, group=group))
        file.writelines(islice(items, len(group.problems)))
    file.write(after)
    return file.getvalue()


TARGET = Target("moodle.xml", _item, _package)
