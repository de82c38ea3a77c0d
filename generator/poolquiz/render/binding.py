"""Joins finished PDFs into one, without typesetting them again."""

import re
import threading
from hashlib import sha256
from io import BytesIO

import pypdfium2

from poolquiz_solutions.errors import InputError

_ONE_AT_A_TIME = threading.Lock()  # PDFium must not be entered by two threads
_CREATED = re.compile(rb"/CreationDate\(D:[^)]*\)")
_FILE_ID = re.compile(rb"/ID\[<[0-9A-F]{32}><[0-9A-F]{32}>\]")


class Binder:
    def __init__(self, two_sided: bool = False) -> None:
        self.pages = 0
        self._two_sided = two_sided
        self._digest = sha256()
        with _ONE_AT_A_TIME:
            self._book = pypdfium2.PdfDocument.new()

    def __enter__(self) -> "Binder":
        return self

    def __exit__(self, *_: object) -> None:
        with _ONE_AT_A_TIME:
            self._book.close()

    def add(self, name: str, pdf: bytes) -> None:
        """If the book is two-sided, a blank back page follows an odd number of pages."""
        self._digest.update(pdf)
        with _ONE_AT_A_TIME:
            try:
                part = pypdfium2.PdfDocument(pdf)
            except pypdfium2.PdfiumError as error:
                raise InputError(f"{name} is damaged; delete it to have it made again") from error
            self._book.import_pages(part)
            if self._two_sided and len(part) % 2:
                self._book.new_page(*part.get_page_size(0)).close()
            part.close()
            self.pages = len(self._book)

    def bound(self) -> bytes:
        buffer = BytesIO()
        with _ONE_AT_A_TIME:
            self._book.save(buffer)
        # PDFium stamps the time and a random id. What replaces them must be just as long.
        name = self._digest.hexdigest()[:32].upper().encode()
        with buffer.getbuffer() as pdf:  # in place, since a large class makes a large file
            if created := _CREATED.search(pdf):
                pdf[created.start() : created.end()] = b" " * len(created[0])
            pdf[-200:] = _FILE_ID.sub(b"/ID[<%b><%b>]" % (name, name), bytes(pdf[-200:]))
        return buffer.getvalue()
