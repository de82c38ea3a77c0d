"""How each kind of answer is laid out as boxes, and what each box is worth."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from math import lcm
from typing import Any

from markupsafe import Markup
from msgspec import Struct

from poolquiz.export.bank import Item
from poolquiz.export.markup import Writer
from poolquiz.manifest import Part, Problem
from poolquiz.marking import allowance, as_rows, cell_weights
from poolquiz.render.statements import Prompt
from poolquiz_solutions.exact import Grid, Number, Pair, decimal, ends_within, plain, ratio


class Box(Struct, frozen=True):
    name: str  # letters and digits, and unique in its item
    index: int  # among the boxes of its part, in reading order
    values: tuple[Any, ...]  # the cell of the key that it takes, or the cells of a block


class Field(Struct, frozen=True):
    """One part's boxes. A lone box has no headings."""

    part: Part
    prompt: Prompt
    rows: Sequence[Sequence[Box]]
    row_headings: Sequence[Markup]
    column_headings: Sequence[Markup]
    in_blocks: bool

    @property
    def boxes(self) -> list[Box]:
        return [box for row in self.rows for box in row]


@lru_cache(maxsize=1024)
def _spans(length: int, step: int) -> list[range]:
    return [range(start, min(start + step, length)) for start in range(0, length, step)]


def _blocks(grid: Sequence[Sequence[Any]], size: Pair) -> list[list[tuple[Any, ...]]]:
    return [
        [
            tuple([grid[r][c] for r in rows for c in columns])
            for columns in _spans(len(grid[0]), size[1])
        ]
        for rows in _spans(len(grid), size[0])
    ]


@lru_cache(maxsize=256)
def _block_sizes(height: int, width: int) -> list[Pair]:
    """Those that give the most boxes come first; among equals, the squarest, then the widest."""

    def rank(size: Pair) -> tuple[int, int, int]:
        count = len(_spans(height, size[0])) * len(_spans(width, size[1]))
        return -count, abs(size[0] - size[1]), size[0]

    sides = ([n for n in range(1, side + 1) if n == 2 or side % n == 0] for side in (height, width))
    return sorted([(rows, columns) for rows, columns in product(*sides)], key=rank)


def block_size(grid: Grid) -> Pair:
    """The smallest blocks of which at most a quarter hold nothing but zeros."""
    for size in _block_sizes(len(grid), len(grid[0])):
        filled = [any(block) for row in _blocks(grid, size) for block in row]
        if 4 * filled.count(False) <= len(filled):
            return size
    return 1, 1  # the key is all zeros


def _field(writer: Writer, part: Part, prompt: Prompt, size: Pair) -> Field:
    key = as_rows(part.answer)
    blocks = _blocks(key, size)
    rows = [
        [
            Box(f"{prompt.letter}r{r + 1}c{c + 1}", r * len(row) + c, values)
            for c, values in enumerate(row)
        ]
        for r, row in enumerate(blocks)
    ]
    if part.kind != "grid" or len(key) * len(key[0]) == 1:
        return Field(part, prompt, rows, (), prompt.labels, False)
    down, across = (
        [writer.say(phrase, span.start + 1, span.stop) for span in _spans(length, step)]
        for phrase, length, step in (("rows", len(key), size[0]), ("columns", len(key[0]), size[1]))
    )
    return Field(part, prompt, rows, down, across, size != (1, 1))


def fields_of(writer: Writer, item: Item, equal_boxes: bool = False) -> list[Field]:
    """Where boxes can only count equally, a grid rich in zeros takes a block of cells in each."""
    return [
        _field(
            writer, part, prompt, block_size(part.grid) if equal_boxes and part.weights else (1, 1)
        )
        for part, prompt in zip(item.problem.parts, item.solution.statement.prompts, strict=True)
    ]


def whole_weights(problem: Problem) -> tuple[list[list[int]], int]:
    """Each cell's worth as a whole number, part by part, and how many of those make a point."""
    weights = [cell_weights(part) for part in problem.parts]
    units = [ratio(part.points, sum(own)) for part, own in zip(problem.parts, weights, strict=True)]
    scale = lcm(*[unit.denominator for unit in units])
    factors = [unit.numerator * (scale // unit.denominator) for unit in units]
    return [[f * weight for weight in own] for f, own in zip(factors, weights, strict=True)], scale


@lru_cache(maxsize=1 << 14)
def band(value: Number, tolerance: Number) -> tuple[str, str]:
    """A value and its margin as decimals, with digits enough to keep its rounding in the band."""
    margin = allowance(value, tolerance)
    places = max(4, len(str(value.denominator)) + 2)
    return plain(value) if ends_within(value, places) else decimal(value, places), plain(margin)
