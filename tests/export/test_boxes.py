from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from poolquiz.export.boxes import band, block_size
from tests.export.student import typed

grids = st.tuples(st.integers(1, 12), st.integers(1, 12)).flatmap(
    lambda size: st.tuples(*[st.tuples(*[st.sampled_from([0, 0, 0, 5, -2])] * size[1])] * size[0])
)


@pytest.mark.parametrize(
    ("grid", "size"),
    [
        (((1, 2), (3, 0)), (1, 1)),
        (((0, 5),), (1, 2)),
        (((0, 3, 0, 0), (0, 0, 0, 4)), (2, 2)),
        (((1, 0, 0, 0), (0, 0, 2, 0), (0, 3, 0, 0), (0, 0, 0, 4)), (2, 2)),
        (((1, 0, 3), (0, 2, 0)), (1, 2)),
        (((0, 0), (0, 0)), (1, 1)),
    ],
)
def test_blocks_are_as_small_as_is_fair(grid, size):
    assert block_size(grid) == size


@given(grids.filter(lambda grid: any(map(any, grid))))
def test_at_most_a_quarter_of_the_blocks_are_all_zeros(grid):
    height, width = block_size(grid)
    places = [(r, c) for r in range(len(grid)) for c in range(len(grid[0]))]
    blocks = {(r // height, c // width) for r, c in places}
    filled = {(r // height, c // width) for r, c in places if grid[r][c]}
    assert 4 * len(filled) >= 3 * len(blocks)


@given(st.builds(Fraction, st.integers(-(10**6), 10**6), st.integers(1, 5000)))
def test_a_band_holds_the_rounded_value_and_not_its_far_neighbours(value):
    centre, margin = map(Fraction, band(value, 0))
    assert abs(Fraction(typed(value)) - centre) <= margin
    for step in (Fraction(6, 1000), Fraction(-6, 1000)):
        assert abs(value + step - centre) > margin
