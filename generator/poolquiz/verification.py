"""Has every key derived a second time, beside the work of rendering."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from poolquiz.manifest import Problem
from poolquiz.marking import follow_through_key
from poolquiz.parallel import forked
from poolquiz_solutions.errors import VerificationError


def verify(problems: Sequence[Problem]) -> None:
    from poolquiz_solutions.verify.answers import check_answer  # NumPy is slow to load

    for problem in problems:
        keys = [part.answer for part in problem.parts]
        for index, part in enumerate(problem.parts):
            try:
                check_answer(part.quantity, problem.given | part.given, part.key)
                if follow_through_key(problem, index, keys) not in (None, part.answer):
                    raise VerificationError("right earlier answers do not lead to the key")
            except VerificationError as error:
                raise VerificationError(f"{problem.scenario}, part {part.id}: {error}") from None


@contextmanager
def verifying(problems: Sequence[Problem]) -> Iterator[None]:
    """Runs the body meanwhile, and does not end until every problem has passed."""
    with forked(verify, [problems] if problems else [], workers=1) as outcome:
        yield
        list(outcome)
