"""The command line: it parses options and calls the public API."""

import gc
import os
import signal
import sys
from io import TextIOWrapper

from poolquiz.cli import export, grade, practice, tools, worksheet
from poolquiz.cli.shared import app
from poolquiz_solutions.errors import InputError, VerificationError

app.callback()(tools.top_options)
app.command()(worksheet.worksheet)
app.command()(export.export)
app.command()(practice.practice)
app.command()(grade.grade)
app.command()(tools.solve)
app.command("list")(tools.list_scenarios)
app.command()(tools.init)
app.command()(tools.templates)


def _stop(message: str, status: int) -> None:
    print("poolquiz:", " ".join(message.splitlines()), file=sys.stderr)
    sys.exit(status)


def main() -> None:
    # A run makes many small objects that all live to its end, and only tiny matrices.
    gc.set_threshold(1_000_000, 50, 100)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # on Windows, a redirected × or − would fail
    try:
        app(prog_name="poolquiz")
    except InputError as error:
        _stop(str(error), 2)
    except VerificationError as error:
        _stop(f"verification failed, so nothing was written: {error}", 1)
    except OSError as error:
        _stop(f"{error.filename or 'cannot finish'}: {error.strerror or error}", 2)
    finally:
        gc.freeze()  # nothing is gained by collecting on the way out
