"""Canvas's QTI 1.2: a quiz of pick-one groups, whose blanks are compared as text."""

from collections.abc import Iterator
from itertools import islice
from math import prod

from markupsafe import Markup

from poolquiz.export.archive import zipped
from poolquiz.export.bank import Bank, Item, Target
from poolquiz.export.boxes import Field, fields_of, question_of
from poolquiz.export.markup import Writer, as_text
from poolquiz.export.spellings import block_spellings, letter_spellings, number_spellings
from poolquiz.manifest import Part
from poolquiz_solutions.errors import InputError
from poolquiz_solutions.exact import cells, decimal, ratio

_LONGEST_STEM = 15_000  # Canvas throws away one of over 16,384 characters, after reformatting it


def _divisor(item: Item, part: Part) -> int:
    """What a student may leave under a fraction's line: the cells of a window, or of the map."""
    if all(value.denominator == 1 for value in cells(part.answer)):
        return 1
    given = item.problem.given | part.given
    return prod(given.window if given.window and part.kind == "grid" else given.shape[:2])


def _spellings(item: Item, field: Field) -> list[tuple[str, ...]]:
    part = field.part
    if part.options:
        letter = str(part.answer)
        return [letter_spellings(letter, as_text(dict(field.prompt.options)[letter]))]
    counts, divisor = part.counts or part.kind == "shape", _divisor(item, part)
    return [
        block_spellings(values, part.tolerance)
        if len(values) > 1
        else number_spellings(values[0], part.tolerance, counts, divisor)
        for values in field.values()
    ]


def _item(writer: Writer, item: Item) -> bytes:
    parts = []
    blanks: list[tuple[str, str, Markup]] = []
    for field in fields_of(item, equal_boxes=True):
        options = tuple(field.prompt.options)
        boxes = [writer.piece("canvas/box", box=box.name, options=options) for box in field.boxes]
        parts.append((field, boxes))
        for box, spellings in zip(field.boxes, _spellings(item, field), strict=True):
            number = str(len(blanks) + 1)
            labels = writer.piece("canvas/labels", blank=number, spellings=spellings)
            blanks.append((box.name, number, labels))
    question = question_of(writer, item, parts, weighted=False)
    if len(question) > _LONGEST_STEM:
        raise InputError(f"question {item.group.number} is too long for Canvas; use smaller grids")
    return writer.file(
        "canvas/item",
        item=item,
        question=question,
        blanks=blanks,
        share=decimal(ratio(100, len(blanks)), 2),
    )


def _quiz(writer: Writer, bank: Bank, items: Iterator[bytes]) -> Iterator[bytes]:
    before, after = writer.halves("canvas/quiz", bank=bank)
    yield before
    for group in bank.groups:
        opening, closing = writer.halves("canvas/group", group=group)
        yield opening
        yield from islice(items, len(group.problems))
        yield closing
    yield after


def _package(writer: Writer, bank: Bank, items: Iterator[bytes]) -> bytes:
    return zipped(
        [
            ("imsmanifest.xml", writer.file("canvas/manifest", bank=bank)),
            (f"{bank.id}/assessment_meta.xml", writer.file("canvas/settings", bank=bank)),
            (f"{bank.id}/{bank.id}.xml", _quiz(writer, bank, items)),
        ]
    )


TARGET = Target("canvas.zip", _item, _package)
