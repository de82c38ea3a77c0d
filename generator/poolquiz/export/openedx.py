"""Open edX OLX: a course of one graded subsection, with a problem bank in each unit."""

import tarfile
from collections.abc import Iterable, Iterator
from gzip import GzipFile
from io import BytesIO
from itertools import chain

from markupsafe import Markup

from poolquiz.export.bank import Bank, Item, Target
from poolquiz.export.boxes import Field, band, fields_of, question_of
from poolquiz.export.markup import Writer
from poolquiz.export.spellings import block_spellings


def _boxes(writer: Writer, field: Field) -> list[Markup]:
    part, prompt = field.part, field.prompt
    if part.options:
        hints = {wrong.answer: writer.feedback(part, wrong.mistakes) for wrong in part.wrong}
        options = [(letter, text, hints.get(letter)) for letter, text in prompt.options]
        choices = {"part": prompt.letter, "options": tuple(options), "key": part.answer}
        return [writer.piece("openedx/choice", **choices)]
    boxes = []
    for box, values in zip(field.boxes, field.values(), strict=True):
        if part.kind == "grid":
            label = writer.say("box_place", prompt.letter, box.rows, box.columns)
        else:
            label = writer.say("box_name", prompt.letter, *prompt.labels[box.columns.start :][:1])
        if len(values) > 1:
            spellings = block_spellings(values, part.tolerance)
            boxes.append(writer.piece("openedx/block", label=label, spellings=spellings))
        else:
            key, margin = band(values[0], part.tolerance)
            marking = {"key": key, "margin": margin}
            boxes.append(writer.piece("openedx/number", label=label, kind=part.kind, **marking))
    return boxes


def _item(writer: Writer, item: Item) -> bytes:
    # The grader gives one point for each right box, whatever points the box is said to have.
    parts = [(field, _boxes(writer, field)) for field in fields_of(item, equal_boxes=True)]
    question = question_of(writer, item, parts, weighted=False)
    return writer.file("openedx/problem", item=item, question=question)


def _tarred(files: Iterable[tuple[str, bytes]]) -> bytes:
    """Nothing is dated, so the bytes depend on the content alone."""
    buffer = BytesIO()
    with (
        GzipFile(fileobj=buffer, mode="wb", compresslevel=3, mtime=0) as packed,
        tarfile.open(fileobj=packed, mode="w", format=tarfile.USTAR_FORMAT) as archive,
    ):
        for name, content in files:
            entry = tarfile.TarInfo(f"course/{name}")
            entry.size = len(content)
            archive.addfile(entry, BytesIO(content))
    return buffer.getvalue()


def _package(writer: Writer, bank: Bank, items: Iterator[bytes]) -> bytes:
    front = [
        ("course.xml", writer.file("openedx/root", bank=bank)),
        (f"course/{bank.id}.xml", writer.file("openedx/course", bank=bank)),
    ]
    names = [f"problem/{identifier}.xml" for identifier in bank.item_ids]
    return _tarred(chain(front, zip(names, items, strict=True)))


TARGET = Target("openedx.tar.gz", _item, _package)
