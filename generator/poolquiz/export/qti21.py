"""QTI 2.1: an item file for each variant, and a test that picks one from each section."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from markupsafe import Markup

from poolquiz.export.archive import zipped
from poolquiz.export.bank import Bank, Item, Target
from poolquiz.export.boxes import Field, band, fields_of, whole_weights
from poolquiz.export.markup import Writer
from poolquiz.marking import allowance
from poolquiz.render.solutions import feedback
from poolquiz_solutions.exact import Number, Value, cells, decimal


@lru_cache(maxsize=1 << 14)
def _test(writer: Writer, name: str, value: Number | str, tolerance: Number) -> Markup:
    """Whether a box holds `value`. Players differ over `equal` with a tolerance, but not bounds."""
    if isinstance(value, str):
        low = high = ""
    else:
        margin = allowance(value, tolerance)
        low, high = (decimal(value + step, 9).rstrip("0").rstrip(".") for step in (-margin, margin))
    return Markup(writer.file("qti21/test_box", box=name, value=value, low=low, high=high).decode())


def _tests(writer: Writer, field: Field, answer: Value) -> list[Markup]:
    return [
        _test(writer, box.name, value, field.part.tolerance)
        for box, value in zip(field.boxes, cells(answer), strict=True)
    ]


def _item(writer: Writer, item: Item) -> bytes:
    fields = fields_of(writer, item)
    weights, scale = whole_weights(item.problem)
    boxes, mistakes = [], []
    for field, own in zip(fields, weights, strict=True):
        part = field.part
        tests = _tests(writer, field, part.answer)
        for box, test, weight in zip(field.boxes, tests, own, strict=True):
            key = box.values[0] if part.options else band(box.values[0], part.tolerance)[0]
            boxes.append((box.name, bool(part.options), key, test, str(weight)))
        mistakes += [
            (
                field.prompt.letter,
                f"mistake{number}",
                Markup("".join(_tests(writer, field, wrong.answer))),
                feedback(writer.engine, part, wrong.mistakes),
            )
            for number, wrong in enumerate(part.wrong, start=1)
        ]
    return writer.file(
        "qti21/item", item=item, fields=fields, boxes=boxes, mistakes=mistakes, scale=str(scale)
    )


def _package(writer: Writer, bank: Bank, items: Iterator[bytes]) -> bytes:
    front = [
        ("imsmanifest.xml", writer.file("qti21/manifest", bank=bank)),
        (f"{bank.id}.xml", writer.file("qti21/test", bank=bank)),
    ]
    names = [f"{identifier}.xml" for group in bank.groups for identifier in group.item_ids]
    return zipped(chain(front, zip(names, items, strict=True)))


TARGET = Target("qti21.zip", _item, _package)
