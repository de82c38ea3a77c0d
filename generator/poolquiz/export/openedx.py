"""Open edX OLX: a course of one graded subsection, with a problem bank in each unit."""

import tarfile
from collections.abc import Iterable, Iterator
from gzip import GzipFile
from io import BytesIO
from itertools import chain

from poolquiz.export.bank import Bank, Item, Target
from poolquiz.export.boxes import band, fields_of
from poolquiz.export.markup import Writer
from poolquiz.export.spellings import block_spellings
from poolquiz.render.solutions import feedback


def _item(writer: Writer, item: Item) -> bytes:
    # The grader gives one point for each right box, whatever points the box is said to have.
    fields = fields_of(writer, item, equal_boxes=True)
    hints = {
        (part.id, wrong.answer): feedback(writer.engine, part, wrong.mistakes)
        for part in item.problem.parts
        if part.options
        for wrong in part.wrong
    }
    return writer.file(
        "openedx/problem",
        item=item,
        fields=fields,
        hints=hints,
        band=band,
        block_spellings=block_spellings,
    )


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
    names = [f"problem/{identifier}.xml" for group in bank.groups for identifier in group.item_ids]
    return _tarred(chain(front, zip(names, items, strict=True)))


TARGET = Target("openedx.tar.gz", _item, _package)
