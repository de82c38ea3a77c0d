"""Typst source to tagged PDF, on every core."""

import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache

import typst

from poolquiz.parallel import CORES
from poolquiz_solutions.errors import InputError

_thread = threading.local()


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts(include_system_fonts=False)


def compile_pdf(source: bytes) -> bytes:
    if not hasattr(_thread, "compiler"):  # a Compiler must not be shared between threads
        _thread.compiler = typst.Compiler(font_paths=_fonts(), ignore_system_fonts=True)
    try:
        pdf: bytes = _thread.compiler.compile(input=source, timestamp=0, pdf_standards=["ua-1"])
    except typst.TypstError as error:
        raise InputError(f"cannot typeset the PDF: {error.message}") from error
    return pdf


def with_pdfs_compiled(files: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, bytes]]:
    """Each file named .pdf comes in as Typst source. Order is kept."""
    waiting: deque[tuple[str, bytes | Future[bytes]]] = deque()

    def finished() -> tuple[str, bytes]:
        name, content = waiting.popleft()
        return name, content if isinstance(content, bytes) else content.result()

    pool = ThreadPoolExecutor(CORES)
    try:
        for name, content in files:
            waiting.append(
                (name, pool.submit(compile_pdf, content) if name.endswith(".pdf") else content)
            )
            if len(waiting) > 8 * CORES:
                yield finished()
        while waiting:
            yield finished()
    finally:
        pool.shutdown(cancel_futures=True)
