"""A worked solution as data. The words for it are in the templates."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct

from poolquiz_solutions.exact import Number, Shape
from poolquiz_solutions.formula import Equation


class Step(Struct, frozen=True):
    """`name` selects the sentence and its reason; `facts` fill the sentence in."""

    name: str
    equations: Sequence[Equation] = ()
    facts: Mapping[str, Any] = {}


class Patch(Struct, frozen=True):
    """A marked rectangle of cells. It may lie below its panel's grid, as a bar."""

    style: Literal["window", "outline", "shared", "unread", "padding", "winner"]
    row: int
    column: int
    height: int = 1
    width: int = 1
    colour: int = 0


class Panel(Struct, frozen=True):
    label: str
    values: Sequence[Sequence[Number | Shape | str | None]]
    patches: Sequence[Patch] = ()
    number: int | None = None  # follows the label, as in "Channel 2"
    arrow: bool = False  # computed from what stands to its left


class Figure(Struct, frozen=True):
    name: str
    panels: Sequence[Panel]


class Worked(Struct, frozen=True):
    formulas: Sequence[Equation]  # in symbols
    steps: Sequence[Step]
    check: Step | None = None
