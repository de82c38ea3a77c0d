"""Stacks and heads, checked by building what they describe and counting it."""

import numpy as np

from poolquiz_solutions.given import Given, stated
from poolquiz_solutions.verify.windows import walk


def _count(*shape: int) -> int:
    """How many entries an array of this shape has, without the memory for them."""
    return np.broadcast_to(0, shape).size


def head_params(inputs: tuple[int, ...], classes: int) -> int:
    return _count(*inputs, classes) + _count(classes)


def stack_shape(given: Given) -> list[int]:
    *sizes, channels = given.shape
    for s in stated(given.layers):
        sizes = [
            len(walk(n, s.window, s.stride, s.padding, 1, s.ceil, s.same).cells) for n in sizes
        ]
        channels = s.filters if s.kind == "conv" else channels
    return [*sizes, channels]


def stack_params(given: Given) -> int:
    count, channels = 0, given.shape[2]
    for stage in stated(given.layers):
        if stage.kind == "conv":
            count += head_params((stage.window, stage.window, channels), stage.filters)
            channels = stage.filters
    return count


def _ends(given: Given, output: int) -> tuple[int, int]:
    """The first and last input cell behind one output cell, traced back layer by layer."""
    ends = np.array([output])
    for stage in reversed(stated(given.layers)):
        read = np.add.outer(ends * stage.stride, np.arange(stage.window))
        ends = np.array([read.min(), read.max()])
    return int(ends[0]), int(ends[1])


def receptive_field(given: Given) -> int:
    first, last = _ends(given, 0)
    return last - first + 1


def jump(given: Given) -> int:
    return _ends(given, 1)[0] - _ends(given, 0)[0]


def designs(given: Given) -> list[tuple[int, int]]:
    """Every (window, stride) that meets a design problem's conditions, by trying them all."""
    window, stride = np.ogrid[1 : max(given.shape) + 1, 1 : max(given.shape) + 1]
    fits = stride <= window if given.overlap is None else window - stride == given.overlap
    for size, required in zip(given.shape, stated(given.target), strict=False):
        moves, unread = np.divmod(size - window, stride)
        fits = fits & (moves + 1 == required) & (unread == 0)
    return [(k + 1, s + 1) for k, s in np.argwhere(fits).tolist()]
