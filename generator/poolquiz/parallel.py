"""Spreads Python work over the cores, where processes can be forked safely."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from multiprocessing.connection import Connection
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _can_fork() -> bool:
    """Beside other threads, a worker would inherit their locks and pipes and never release them."""
    return (
        sys.platform == "linux"
        and threading.active_count() == 1
        and not multiprocessing.current_process().daemon
    )


def _serve(
    work: Callable[[T], Any], items: Sequence[T], out: Connection, ends: list[Connection]
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent stops its workers
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    gc.freeze()
    for end in ends:  # so that a worker whose parent was killed finds its pipe closed
        end.close()
    try:
        for item in items:
            out.send((work(item), None))
    except BrokenPipeError:
        pass
    except Exception as error:
        out.send((None, error))


def _receive(pipe: Connection) -> Any:
    try:
        result, error = pipe.recv()
    except EOFError:
        raise ChildProcessError("a worker process was stopped from outside") from None
    if error:
        raise error
    return result


@contextmanager
def forked(
    work: Callable[[T], R], items: Sequence[T], workers: int = CORES
) -> Iterator[Iterator[R]]:
    """Starts on `items` at once, and gives their results in order.

    A worker inherits `work` and `items`, so only results are pickled. It must not compile a PDF:
    Typst's threads do not survive a fork. With no workers, items are done as results are taken.
    """
    workers = min(workers, len(items))
    if not workers or CORES == 1 or not _can_fork():
        yield map(work, items)
        return
    context = multiprocessing.get_context("fork")
    pipes: list[Connection] = []
    processes = []
    try:
        for first in range(workers):
            pipe, out = context.Pipe(duplex=False)
            pipes.append(pipe)
            arguments = work, items[first::workers], out, pipes
            process = context.Process(target=_serve, args=arguments, daemon=True)
            process.start()
            processes.append(process)
            out.close()
        yield (_receive(pipes[n % workers]) for n in range(len(items)))
    finally:
        for process in processes:
            process.kill()
            process.join()
        for pipe in pipes:
            pipe.close()
