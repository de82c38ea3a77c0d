"""Everything that a problem can ask for."""

from typing import Any

from poolquiz_solutions.quantities import (
    backward,
    convolution,
    coverage,
    design,
    field,
    forward,
    heads,
    invariance,
    size,
    stack,
    suitability,
)
from poolquiz_solutions.quantities.quantity import Quantity

_MODULES = (
    backward,
    convolution,
    coverage,
    design,
    field,
    forward,
    heads,
    invariance,
    size,
    stack,
    suitability,
)

QUANTITIES: dict[str, Quantity[Any]] = {
    item.name: item
    for module in _MODULES
    for item in vars(module).values()
    if isinstance(item, Quantity)
}
