"""The solver against a plain loop, on any layer."""

from fractions import Fraction
from itertools import product

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from poolquiz import solve

NUMBERS = st.one_of(
    st.integers(-3, 3), st.fractions(-9, 9, max_denominator=12), st.integers(-(10**25), 10**25)
)


def grids(height, width):
    row = st.lists(NUMBERS, min_size=width, max_size=width)
    return st.lists(row, min_size=height, max_size=height)


@st.composite
def directions(draw, ceil):
    """(size, window, stride, padding, dilation), and the positions of each window."""
    size, window, stride, dilation = (draw(st.integers(1, most)) for most in (7, 3, 3, 2))
    padding = draw(st.integers(0, window // 2))
    room = size + 2 * padding - dilation * (window - 1) - 1
    count = (-(-room // stride) if ceil else room // stride) + 1
    count -= ceil and (count - 1) * stride >= size + padding
    windows = [[n * stride - padding + dilation * k for k in range(window)] for n in range(count)]
    assume(windows and all(any(0 <= p < size for p in cells) for cells in windows))
    return (size, window, stride, padding, dilation), windows


@settings(max_examples=200)
@given(st.data(), st.booleans(), st.booleans())
def test_forward_and_backward_match_a_plain_loop(data, ceil, count_padding):
    (down, rows), (across, columns) = data.draw(directions(ceil)), data.draw(directions(ceil))
    (height, width), window, stride, padding, dilation = zip(down, across, strict=True)
    grid, upstream = data.draw(grids(height, width)), data.draw(grids(len(rows), len(columns)))
    layer = {"stride": stride, "padding": padding, "dilation": dilation, "ceil": ceil}
    solved = solve(grid, window, count_padding=count_padding, upstream=upstream, **layer)

    max_grad, avg_grad = ([[0] * width for _ in grid] for _ in range(2))
    for (i, tall), (j, wide) in product(enumerate(rows), enumerate(columns)):
        cells = list(product(tall, wide))
        real = [(r, c) for r, c in cells if 0 <= r < height and 0 <= c < width]
        padded = [(r, c) for r, c in cells if r < height + padding[0] and c < width + padding[1]]
        divisor = len(padded if count_padding else real)
        r, c = max(real, key=lambda cell: grid[cell[0]][cell[1]])
        assert solved.max_pool[i][j] == grid[r][c]
        assert solved.avg_pool[i][j] == Fraction(sum(grid[r][c] for r, c in real), divisor)
        max_grad[r][c] += upstream[i][j]
        for r, c in real:
            avg_grad[r][c] += Fraction(upstream[i][j], divisor)
    assert solved.output_shape == (len(rows), len(columns))
    assert list(map(list, solved.max_grad)) == max_grad
    assert list(map(list, solved.avg_grad)) == avg_grad
    assert "Final answer" in solved.text()  # and so every printed equation held
