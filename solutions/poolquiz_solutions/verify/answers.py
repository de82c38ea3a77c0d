"""Derives each quantity a second time and compares it with the key."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np

from poolquiz_solutions.errors import VerificationError
from poolquiz_solutions.exact import Value
from poolquiz_solutions.given import Given, stated
from poolquiz_solutions.verify import networks, windows
from poolquiz_solutions.verify.windows import Array, Walk, walks

T = TypeVar("T")


def _only(candidates: Iterable[T]) -> T:
    found = list(candidates)
    if len(found) != 1:
        raise VerificationError(f"exactly one answer must be right, but {len(found)} are")
    return found[0]


def _gradient(name: str) -> Callable[[Given], Any]:
    def derive(given: Given) -> Any:
        from poolquiz_solutions.verify import gradients  # SymPy is slow to load

        return getattr(gradients, name)(given)

    return derive


def _ordered(given: Given, shape: Sequence[int]) -> list[int]:
    return [shape[2], shape[0], shape[1]] if given.channels_first and shape[2:] else list(shape)


def _read(along: Walk) -> Array:
    read = np.zeros(along.size + 1, dtype=bool)
    read[np.array(along.cells)] = True
    return read[:-1]


def _border_lost(given: Given) -> str:
    row, column = (not _read(along)[-1] for along in walks(given))
    return "both" if row and column else "row" if row else "column" if column else "neither"


def _overlap_width(given: Given) -> int:
    first, second = walks(given)[1].cells[:2]
    return len(np.intersect1d(first, second))


def _means(channels: Any) -> list[Fraction]:
    array, scale = windows.integers(channels)
    return [Fraction(int(channel.sum()), channel.size * scale) for channel in array]


def _suited(given: Given) -> str:
    """Tries each pooling on a map with one spike, and keeps those that meet the task's needs."""
    task = stated(given.task)
    probe = np.zeros((2, 2, 4))  # four windows of four cells
    probe[0, 0, 0] = 8
    outputs = {"max": probe.max(2), "average": probe.mean(2), "global": probe.mean(keepdims=True)}
    return _only(
        name
        for name, output in outputs.items()
        if (output.size > 1) == task.keeps_layout
        and (output.max() == 8 if task.evidence == "peak" else output.mean() == probe.mean())
    )


def _conv_pool(given: Given) -> Any:
    active = np.maximum(windows.convolved(given), 0)
    return windows.maxima(active, *walks(given, active.shape)).tolist()


def _shift(rows: Any, given: Given) -> Array:
    array = np.array(rows, dtype=object)
    moved = np.roll(array, stated(given.shift), axis=(0, 1))
    moved[: stated(given.shift)[0], :] = moved[:, : stated(given.shift)[1]] = 0
    return moved


def _shifted_pool(given: Given) -> Array:
    return windows.maxima(_shift(given.input, given), *walks(given))


def _changes(given: Given) -> Array:
    changes: Array = _shifted_pool(given) != np.array(windows.max_pool(given), dtype=object)
    return changes


def _shift_lesson(given: Given) -> str:
    changes = _changes(given)
    claims = {
        "invariant": not changes.any(),
        "sensitive": changes.all(),
        "partly": changes.any() and not changes.all(),
        "equivariant": (_shifted_pool(given) == _shift(windows.max_pool(given), given)).all(),
    }
    return _only(claim for claim, holds in claims.items() if holds)


DERIVATIONS: dict[str, Callable[[Given], Any]] = {
    "output_shape": lambda g: _ordered(g, [*(len(w.cells) for w in walks(g)), *g.shape[2:]]),
    "unread_cells": lambda g: int((~np.outer(*map(_read, walks(g)))).sum()),
    "overlap_width": _overlap_width,
    "border_lost": _border_lost,
    "max_pool": windows.max_pool,
    "avg_pool": windows.avg_pool,
    "max_grad": _gradient("max_grad"),
    "avg_grad": _gradient("avg_grad"),
    "grad_total": lambda g: sum(map(sum, DERIVATIONS["max_grad"](g))),
    "gap": lambda g: [_means(g.input)],
    "global_mean": lambda g: _means([g.input])[0],
    "gap_shape": lambda g: _ordered(g, np.zeros(g.shape, bool).any((0, 1), keepdims=True).shape),
    "gap_head_params": lambda g: networks.head_params(g.shape[2:], stated(g.classes)),
    "flatten_head_params": lambda g: networks.head_params(g.shape, stated(g.classes)),
    "best_pooling": _suited,
    "pooling_reason": _suited,
    "stack_shape": lambda g: _ordered(g, networks.stack_shape(g)),
    "flatten_size": lambda g: int(np.prod(networks.stack_shape(g))),
    "stack_params": networks.stack_params,
    "receptive_field": networks.receptive_field,
    "jump": networks.jump,
    "conv_relu": lambda g: np.maximum(windows.convolved(g), 0).tolist(),
    "conv_pool": _conv_pool,
    "kernel_grad": _gradient("kernel_grad"),
    "design_window": lambda g: _only(networks.designs(g))[0],
    "design_stride": lambda g: _only(networks.designs(g))[1],
    "shifted_pool": lambda g: _shifted_pool(g).tolist(),
    "changed_outputs": lambda g: int(_changes(g).sum()),
    "shift_lesson": _shift_lesson,
}


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def check_answer(quantity: str, given: Given, key: Value) -> None:
    derived = _frozen(DERIVATIONS[quantity](given))
    if derived != key:
        raise VerificationError(f"{quantity}: the key is {key}, but the check gives {derived}")
