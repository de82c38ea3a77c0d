"""Exact numbers and the containers that hold them. No float ever reaches a key."""

from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from functools import lru_cache
from math import lcm
from numbers import Rational
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    Number: TypeAlias = int | Fraction
else:
    Number = Rational  # msgspec reads one custom type where it cannot read a union with one

Pair: TypeAlias = tuple[int, int]
Shape: TypeAlias = tuple[int, ...]
Grid: TypeAlias = tuple[tuple[Number, ...], ...]

if TYPE_CHECKING:
    Tensor: TypeAlias = Grid | tuple[Grid, ...]
    Value: TypeAlias = Number | Grid | Shape | str
else:
    Tensor = Value = Hashable


@lru_cache(maxsize=1 << 14, typed=True)
def ratio(top: Number, bottom: Number = 1) -> Number:
    """top / bottom, as an int when whole: ints are many times faster than fractions."""
    quotient = Fraction(top, bottom)
    return quotient.numerator if quotient.denominator == 1 else quotient


def magnitude(value: Number) -> Number:
    return -value if value < 0 else value


def as_grid(rows: Iterable[Iterable[Number]]) -> Grid:
    return tuple(map(tuple, rows))


def map_grid(change: Callable[[Number], Number], grid: Grid) -> Grid:
    return tuple([tuple(map(change, row)) for row in grid])


def shape_of(grid: Grid) -> Pair:
    return len(grid), len(grid[0])


def flat(grid: Grid) -> list[Number]:
    return [value for row in grid for value in row]


def cells(value: Value) -> list[Any]:
    """The entries of an answer of any kind, in reading order."""
    if not isinstance(value, tuple):
        return [value]
    return [cell for item in value for cell in (item if isinstance(item, tuple) else (item,))]


def over_common_denominator(grid: Grid) -> tuple[tuple[tuple[int, ...], ...], int]:
    """The grid as whole numbers, and what to divide them by."""
    scale = lcm(*[value.denominator for row in grid for value in row])
    return tuple(
        [tuple([v.numerator * (scale // v.denominator) for v in row]) for row in grid]
    ), scale


def ends_within(value: Number, places: int) -> bool:
    """Whether the decimal form of `value` stops after at most `places` digits."""
    return not pow(10, places, value.denominator)


def decimal(value: Number, places: int) -> str:
    """`value` in ASCII with exactly `places` decimals; a half rounds away from zero."""
    top, bottom = abs(value.numerator) * 10**places, value.denominator
    digits = str((2 * top + bottom) // (2 * bottom)).zfill(places + 1)
    sign = "-" if value < 0 and digits.strip("0") else ""
    return sign + (f"{digits[:-places]}.{digits[-places:]}" if places else digits)


def plain(value: Number) -> str:
    """The exact value in ASCII: a decimal if it ends soon enough, otherwise a fraction."""
    if value.denominator == 1 or not ends_within(value, 12):
        return str(value)
    return decimal(value, 12).rstrip("0")
