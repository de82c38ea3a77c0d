"""A bank: a group of variants for each question, and each variant put into words once."""

from collections.abc import Callable, Iterator, Sequence

from markupsafe import Markup
from msgspec import Struct

from poolquiz.export.markup import Writer, as_text
from poolquiz.manifest import Manifest, Problem
from poolquiz.render.solutions import Solution, solution_of
from poolquiz_solutions.exact import Number

_LONGEST_TITLE = 120  # Moodle and Canvas keep 255 characters of a name, escapes included


class Group(Struct, frozen=True):
    """A student gets one of its problems."""

    id: str
    number: int
    title: Markup
    points: Number
    problems: Sequence[Problem]

    def item_id(self, variant: int) -> str:
        return f"{self.id}v{variant}"

    @property
    def item_ids(self) -> list[str]:
        return [self.item_id(index + 1) for index in range(len(self.problems))]


class Bank(Struct, frozen=True):
    """Every identifier begins with the run's code, so that no other quiz has it."""

    id: str
    code: str
    name: str  # the title and the code
    course: str
    instructions: Sequence[str]  # paragraphs
    groups: Sequence[Group]

    @property
    def points(self) -> Number:
        return sum(group.points for group in self.groups)

    @property
    def item_ids(self) -> list[str]:
        return [identifier for group in self.groups for identifier in group.item_ids]


class Item(Struct, frozen=True):
    id: str
    group: Group
    variant: int
    name: Markup  # for the instructor
    problem: Problem
    solution: Solution
    givens: Markup  # the statement and its tables
    answers: Sequence[Markup]  # of each part
    working: Markup  # the worked solution
    pitfalls: Markup  # the likely wrong answers


class Target(Struct, frozen=True):
    file: str
    item: Callable[[Writer, Item], bytes]
    package: Callable[[Writer, Bank, Iterator[bytes]], bytes]  # takes the items, group by group


def bank_of(writer: Writer, manifest: Manifest) -> Bank:
    quiz, engine, identifier = manifest.quiz, writer.engine, f"pq{manifest.code}"
    groups = [
        Group(
            f"{identifier}q{number}",
            number,
            engine.say(f"scenarios/{problems[0].scenario}", "title"),
            max(problem.points for problem in problems),
            problems,
        )
        for number, problems in enumerate(manifest.variants(), start=1)
    ]
    title = quiz.title or as_text(writer.say("default_title"))
    name = f"{title[:_LONGEST_TITLE]} ({manifest.code})"
    return Bank(identifier, manifest.code, name, quiz.course, quiz.paragraphs, groups)


def item_of(writer: Writer, group: Group, variant: int) -> Item:
    problem, m = group.problems[variant - 1], writer.engine.m
    solution = solution_of(writer.engine, problem, figures=False)
    answers = [
        writer.table(part.answer.table) if part.answer.table else m.answer(part.answer)
        for part in solution.parts
    ]
    return Item(
        group.item_id(variant),
        group,
        variant,
        writer.say("item_name", group.number, group.title, variant),
        problem,
        solution,
        m.givens(solution.statement.text, list(map(writer.table, solution.statement.tables))),
        answers,
        m.working(writer.say("worked_solution"), solution, answers),
        m.pitfalls(solution),
    )
