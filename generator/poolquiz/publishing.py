"""Puts a run's files on disk: all of them or none, and never over another run."""

import os
import re
import shutil
import signal
import tempfile
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeAlias

from msgspec import Struct

from poolquiz.manifest import MANIFEST, Manifest, Problem, to_json
from poolquiz.verification import verifying
from poolquiz_solutions.errors import InputError

File: TypeAlias = tuple[str, bytes]  # path inside the run's folder, content
Progress: TypeAlias = Callable[[str, int, int], None]  # activity, done, total


class Run(Struct, frozen=True):
    folder: Path
    manifest: Manifest
    files: tuple[Path, ...]
    notes: tuple[str, ...] = ()  # what the instructor should know or do next


def safe_name(text: str) -> str:
    """Text reduced to what any file system takes."""
    return re.sub(r"[^\w]+", "-", text).strip("-_").encode()[:60].decode(errors="ignore")


def run_folder(manifest: Manifest, out: str | Path | None) -> Path:
    name = f"{safe_name(manifest.quiz.name) or 'quiz'}-{manifest.code}"
    return Path("output", name) if out is None else Path(out)


def publish(
    manifest: Manifest, folder: Path, files: Iterable[File], notes: Sequence[str] = ()
) -> Run:
    """Verifies the manifest's keys while `files` is being produced, and then writes the run.

    Running the same run again adds the files that are missing and leaves the others alone.
    """
    stored = to_json(manifest)
    _refuse_other_run(folder, stored)
    with Spool() as spool:
        spool.fill(files, verify=list(manifest.problems()))
        spool.fill([(MANIFEST, stored)])
        paths = spool.write(folder, check=lambda: _refuse_other_run(folder, stored))
    return Run(folder, manifest, paths, tuple(notes))


def _refuse_other_run(folder: Path, stored: bytes) -> None:
    if (folder / MANIFEST).is_file():
        if (folder / MANIFEST).read_bytes() != stored:
            raise InputError(f"{folder} holds a different run; choose another --out")
    elif folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, not a folder")
    elif any((folder / name).exists() for name in ("students", "instructor")):
        raise InputError(f"{folder} holds files of some other run; choose another --out")


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Holds back Ctrl-C and the like for the moment in which files are moved into place."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    held: list[int] = []
    before = {
        number: signal.signal(number, lambda number, _: held.append(number))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        for caught in held:
            signal.raise_signal(caught)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Makes other runs wait their turn at an existing folder."""
    if os.name != "posix":
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


class Spool:
    """Finished files wait here, in a file with no name, so even a killed run leaves nothing."""

    def __init__(self) -> None:
        self._store: IO[bytes] = tempfile.SpooledTemporaryFile(1 << 25)  # noqa: SIM115
        self._sizes: list[tuple[str, int]] = []

    def __enter__(self) -> "Spool":
        return self

    def __exit__(self, *_: object) -> None:
        self._store.close()

    def fill(self, files: Iterable[File], verify: Sequence[Problem] = ()) -> None:
        with verifying(verify):
            for name, content in files:
                self._sizes.append((name, self._store.write(content)))

    def write(
        self, folder: Path, replace: Collection[str] = (), check: Callable[[], None] = lambda: None
    ) -> tuple[Path, ...]:
        """Files that exist are kept, but for those in `replace`. `check` may refuse the folder."""
        folder.parent.mkdir(parents=True, exist_ok=True)
        home = folder if folder.is_dir() else folder.parent
        staging = Path(tempfile.mkdtemp(prefix=".poolquiz-", dir=home))
        try:
            ready = self._unpack(staging / "run")
            with _uninterrupted(), locked(folder.resolve().parent):
                check()
                _merge(ready, folder, {folder / name for name in replace}, folder / MANIFEST)
        finally:
            shutil.rmtree(staging)
        return tuple(folder / name for name, _ in self._sizes)

    def _unpack(self, root: Path) -> Path:
        self._store.seek(0)
        for name, size in self._sizes:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(self._store.read(size))
        return root


def _merge(source: Path, target: Path, replace: set[Path], last: Path) -> None:
    """The manifest moves last, so that it never lists a sheet whose files are missing."""
    if source.is_dir() and target.is_dir():
        for entry in sorted(source.iterdir(), key=lambda e: last.is_relative_to(target / e.name)):
            _merge(entry, target / entry.name, replace, last)
    elif target in replace or not target.exists():
        source.replace(target)
