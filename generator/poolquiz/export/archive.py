"""Zip files whose bytes depend on their content alone."""

from collections.abc import Iterable
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo


def zipped(files: Iterable[tuple[str, bytes | Iterable[bytes]]]) -> bytes:
    """A large file may come in pieces, so that it is never whole in memory."""
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in files:
            entry = ZipInfo(name)  # dated 1980
            entry.create_system, entry.external_attr = 3, 0o644 << 16
            entry.compress_type = ZIP_DEFLATED
            entry._compresslevel = 3  # type: ignore[attr-defined]  # public only from Python 3.13
            with archive.open(entry, "w") as file:
                file.writelines([content] if isinstance(content, bytes) else content)
    return buffer.getvalue()
