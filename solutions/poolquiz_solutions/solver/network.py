"""What surrounds a pooling layer: convolutions, stacks of layers and dense heads."""

from collections.abc import Sequence

from poolquiz_solutions.errors import InputError
from poolquiz_solutions.exact import Grid, Number, Shape, ratio, shape_of
from poolquiz_solutions.given import Stage
from poolquiz_solutions.solver.layer import Axis, axis


def dense_params(inputs: int, outputs: int) -> int:
    return (inputs + 1) * outputs


def stage_axis(size: int, stage: Stage) -> Axis:
    if stage.filters and stage.padding > stage.window // 2:  # only pooling limits its padding
        return axis(size + 2 * stage.padding, stage.window, stage.stride, ceil=stage.ceil)
    return axis(size, stage.window, stage.stride, stage.padding, 1, stage.ceil, stage.same)


def shapes_through(shape: Shape, stages: Sequence[Stage]) -> list[Shape]:
    """The (H, W, C) of the input and of each layer's output."""
    shapes = [shape]
    for stage in stages:
        height, width, channels = shapes[-1]
        down, across = stage_axis(height, stage), stage_axis(width, stage)
        shapes.append((down.count, across.count, stage.filters or channels))
    return shapes


def params_through(channels: int, stages: Sequence[Stage]) -> list[int]:
    """Each layer's weights and biases. A pooling layer has no filters, and so none."""
    counts = []
    for stage in stages:
        counts.append(dense_params(stage.window**2 * channels, stage.filters))
        channels = stage.filters or channels
    return counts


def fields_through(stages: Sequence[Stage]) -> list[tuple[int, int]]:
    """(receptive field, jump) of the input and of each layer's output."""
    fields = [(1, 1)]
    for stage in stages:
        field, jump = fields[-1]
        fields.append((field + (stage.window - 1) * jump, jump * stage.stride))
    return fields


def under_kernel(grid: Grid, kernel: Grid, row: int, column: int) -> list[Number]:
    """The input values that meet the kernel's weights at one position, in row order."""
    height, width = shape_of(kernel)
    return [value for line in grid[row : row + height] for value in line[column : column + width]]


def convolve(grid: Grid, kernel: Grid, bias: Number) -> Grid:
    """Cross-correlation with stride 1 and no padding, as deep-learning libraries compute it."""
    rows, columns = len(grid) - len(kernel) + 1, len(grid[0]) - len(kernel[0]) + 1
    if min(rows, columns) < 1:
        raise InputError("the kernel does not fit the input")
    weights = [weight for line in kernel for weight in line]

    def at(row: int, column: int) -> Number:
        pairs = zip(weights, under_kernel(grid, kernel, row, column), strict=True)
        return ratio(sum([weight * value for weight, value in pairs]) + bias)

    return tuple([tuple([at(r, c) for c in range(columns)]) for r in range(rows)])
