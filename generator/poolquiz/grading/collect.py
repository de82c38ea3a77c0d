"""Finds the responses in files, folders and zips. A bad file is noted and stops nothing."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path, PurePosixPath

from poolquiz.grading.response_file import clipped, read_response_file
from poolquiz.grading.response_table import read_response_table
from poolquiz.grading.submissions import Ledger, Note, Submission
from poolquiz.reading.text import LARGEST_INPUT, read_bytes
from poolquiz_solutions.errors import InputError

_TABLES = {".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods"}
_DEEPEST_ZIP = 3
_ZIP_ERRORS = zipfile.BadZipFile, zlib.error, lzma.LZMAError, OSError, EOFError, ValueError


def input_name(path: Path) -> str:
    return clipped(path.resolve().name)


def _is_litter(name: str) -> bool:
    """What operating systems and office programs leave behind."""
    steps = PurePosixPath(name).parts
    return any(s.startswith((".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")) for s in steps)


class _Collector:
    def __init__(self) -> None:
        self.submissions: list[Submission] = []
        self.faults: list[Note] = []
        self.room = LARGEST_INPUT  # what the zips inside the present file may still unpack to

    def read_file(self, source: str, path: Path, named: bool) -> None:
        self.room = LARGEST_INPUT
        self._try(source, partial(read_bytes, path), 0, named)

    def _try(self, source: str, load: Callable[[], bytes], depth: int, named: bool = False) -> None:
        try:
            self._read(source, load(), depth, named)
        except InputError as error:
            self.faults.append(Note("bad_file", source, facts={"problem": clipped(error)}))

    def _read(self, source: str, content: bytes, depth: int, named: bool) -> None:
        ending = PurePosixPath(source).suffix.lower()
        if not content or content.isspace():
            raise InputError(f"{source} is empty")
        if ending == ".json" or (content.lstrip(b"\xef\xbb\xbf \r\n")[:1] == b"{"):
            self.submissions.append(read_response_file(source, content))
        elif ending == ".zip" and depth < _DEEPEST_ZIP:
            self._read_zip(source, content, depth)
        elif ending in _TABLES or (named and not ending):
            self.submissions += read_response_table(source, content)
        else:
            raise InputError(f"{source} is neither a saved response file (.json) nor a table")

    def _read_zip(self, source: str, content: bytes, depth: int) -> None:
        try:
            archive = zipfile.ZipFile(io.BytesIO(content))
        except (*_ZIP_ERRORS, NotImplementedError):
            raise InputError(f"{source} is a damaged zip") from None
        size = sum(member.file_size for member in archive.infolist())
        if size > self.room:
            raise InputError(f"{source} unpacks to over the limit of {LARGEST_INPUT // 10**6} MB")
        self.room -= size

        def unpack(name: str, member: zipfile.ZipInfo) -> bytes:
            try:
                with archive.open(member) as file:
                    return file.read(member.file_size + 1)
            except (*_ZIP_ERRORS, RuntimeError):
                raise InputError(f"{name} is damaged or needs a password") from None

        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            if not member.filename.endswith("/") and not _is_litter(member.filename):
                name = f"{source}/{clipped(member.filename)}"
                self._try(name, partial(unpack, name, member), depth + 1)


def collect(paths: Sequence[Path]) -> Ledger:
    files: dict[Path, tuple[str, bool]] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"there is no file or folder {path}")
        if not path.is_dir():
            files.setdefault(path.resolve(), (input_name(path), True))
            continue
        folder, name = path.resolve(), input_name(path)
        for file in sorted(folder.rglob("*")):
            inner = file.relative_to(folder).as_posix()
            if file.is_file() and not _is_litter(inner):
                files.setdefault(file, (f"{name}/{clipped(inner)}", False))
    collector = _Collector()
    for file, (source, named) in files.items():
        collector.read_file(source, file, named)
    return Ledger(submissions=tuple(collector.submissions), faults=tuple(collector.faults))
