"""Files as text."""

from pathlib import Path

from poolquiz_solutions.errors import InputError

LARGEST_INPUT = 50_000_000


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_INPUT + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if len(content) > LARGEST_INPUT:
        raise InputError(f"{path} is larger than the limit of {LARGEST_INPUT // 10**6} MB")
    return content


def decode(content: bytes, source: str) -> str:
    from charset_normalizer import from_bytes

    best = from_bytes(content).best()
    if best is None:
        raise InputError(f"{source} is not a text file")
    return str(best)


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))
