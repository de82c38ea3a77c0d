"""Figures of windows on a map, shared by the quantities that slide one."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from poolquiz_solutions.exact import Grid, Number, Pair
from poolquiz_solutions.solver.layer import Axis, Layer
from poolquiz_solutions.worked import Panel, Patch


def _runs(cells: Iterable[int], offset: int) -> list[Pair]:
    """(start, length) of each unbroken stretch of cells."""
    runs: list[Pair] = []
    for cell in cells:
        if runs and sum(runs[-1]) == cell + offset:
            runs[-1] = runs[-1][0], runs[-1][1] + 1
        else:
            runs.append((cell + offset, 1))
    return runs


@lru_cache(maxsize=256)
def _window_patches(layer: Layer) -> tuple[Patch, ...]:
    rows, columns = layer.axes
    top, left = rows.before, columns.before
    height, width = top + rows.size + rows.after, left + columns.size + columns.after
    windows = [
        Patch("window", r, c, tall, wide, colour)
        for colour, (i, j) in enumerate(layer.outputs)
        for r, tall in _runs((p for p in rows.positions[i] if p + top < height), top)
        for c, wide in _runs((p for p in columns.positions[j] if p + left < width), left)
    ]
    read_rows, read_columns = (
        _runs(sorted(set().union(*axis.spans)), axis.before) for axis in layer.axes
    )
    bands = [
        Patch("shared", r, c, tall, wide)
        for down, across in (
            (_runs(rows.shared, top), read_columns),
            (read_rows, _runs(columns.shared, left)),
        )
        for r, tall in down
        for c, wide in across
    ]
    outlines = [Patch("outline", w.row, w.column, w.height, w.width, w.colour) for w in windows]
    return (
        *windows,
        *bands,
        *(Patch("unread", r, left, tall, columns.size) for r, tall in _runs(rows.unread, top)),
        *(Patch("unread", top, c, rows.size, wide) for c, wide in _runs(columns.unread, left)),
        *outlines,
        *([Patch("padding", top, left, rows.size, columns.size)] if layer.padded else ()),
    )


def input_panel(
    label: str,
    grid: Grid,
    layer: Layer,
    ringed: Iterable[Pair] = (),
    padding: Number | str | None = None,
    arrow: bool = False,
) -> Panel:
    """A map under its windows, inside its padding, with some cells ringed."""
    rows, columns = layer.axes
    values: Sequence[Sequence[Number | str | None]] = grid
    if layer.padded:
        edge = [padding] * (columns.before + columns.size + columns.after)
        middle = [[padding] * columns.before + [*row] + [padding] * columns.after for row in grid]
        values = [edge] * rows.before + middle + [edge] * rows.after
    rings = [Patch("winner", r + rows.before, c + columns.before) for r, c in sorted(set(ringed))]
    return Panel(label, values, (*_window_patches(layer), *rings), arrow=arrow)


def output_panel(label: str, grid: Grid, ringed: Iterable[Pair] = (), arrow: bool = True) -> Panel:
    """A map with one cell for each window, in that window's colour."""
    width = len(grid[0])
    colours = [Patch("window", *divmod(n, width), colour=n) for n in range(len(grid) * width)]
    return Panel(label, grid, colours + [Patch("winner", r, c) for r, c in ringed], arrow=arrow)


def strip_panel(label: str, along: Axis) -> Panel:
    """One direction of an input as a row of cells, with a bar beneath for each window."""
    lanes = min(-(-along.reach // along.stride), along.count)
    bars = [
        Patch("window", 1 + n % lanes, span[0], 1, span[-1] - span[0] + 1, n)
        for n, span in enumerate(along.spans)
    ]
    unread = [Patch("unread", 0, start, 1, length) for start, length in _runs(along.unread, 0)]
    return Panel(label, [[None] * along.size], bars + unread)
