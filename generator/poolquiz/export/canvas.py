"""Canvas's QTI 1.2: a quiz of pick-one groups, whose blanks are compared as text."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from math import prod

from markupsafe import Markup

from poolquiz.export.archive import zipped
from poolquiz.export.bank import Bank, Item, Target
from poolquiz.export.boxes import Box, Field, fields_of
from poolquiz.export.markup import Writer, as_text
from poolquiz.export.spellings import block_spellings, letter_spellings, number_spellings
from poolquiz_solutions.exact import cells, decimal, ratio

_LABELS_A_BLANK = 1000  # Canvas wants each label of an item to have a number of its own


def _divisor(item: Item, field: Field) -> int:
    """What a student may leave under a fraction's line: the cells of a window, or of the map."""
    given = item.problem.given | field.part.given
    if field.part.options or all(value.denominator == 1 for value in cells(field.part.answer)):
        return 1
    return prod(given.window if given.window and field.part.kind == "grid" else given.shape[:2])


def _spellings(field: Field, box: Box, divisor: int) -> tuple[str, ...]:
    part = field.part
    if part.options:
        letter = box.values[0]
        return letter_spellings(letter, as_text(dict(field.prompt.options)[letter]))
    if len(box.values) > 1:
        return block_spellings(box.values, part.tolerance)
    counts = part.counts or part.kind == "shape"
    return number_spellings(box.values[0], part.tolerance, counts, divisor)


@lru_cache(maxsize=1 << 12)
def _labels(writer: Writer, first: int, spellings: tuple[str, ...]) -> Markup:
    numbered = [(str(number), text) for number, text in enumerate(spellings, start=first)]
    return Markup(writer.file("canvas/labels", labels=numbered).decode())


def _item(writer: Writer, item: Item) -> bytes:
    fields = fields_of(writer, item, equal_boxes=True)
    blanks: list[tuple[str, str, Markup]] = []
    for field in fields:
        divisor = _divisor(item, field)
        for box in field.boxes:
            first = (len(blanks) + 1) * _LABELS_A_BLANK
            labels = _labels(writer, first, _spellings(field, box, divisor))
            blanks.append((box.name, str(first), labels))
    share = decimal(ratio(100, len(blanks)), 2)
    return writer.file("canvas/item", item=item, fields=fields, blanks=blanks, share=share)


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
            (f"{bank.id}/{bank.id}.xml", b"".join(_quiz(writer, bank, items))),
        ]
    )


TARGET = Target("canvas.zip", _item, _package)
