"""Every model up to a bound, and symbols to fill it with."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import sympy

from logitcheck_reference import Model, exact

Pairs = Iterator[tuple[Any, Any]]


def models(
    categories: int, width: int, shared: bool = False, every_baseline: bool = True
) -> Iterator[Model]:
    for size in range(2, categories + 1):
        each = range(1, width + 1)
        choices = [(q,) * (size - 1) for q in each] if shared else product(each, repeat=size - 1)
        for widths, baseline in product(choices, range(size if every_baseline else 1)):
            logits = [k for k in range(size) if k != baseline]
            columns = {j: [f"x{k}" for k in range(q)] for j, q in zip(logits, widths, strict=True)}
            yield Model(range(size), baseline, columns)


def matrix(name: str, rows: int, columns: int = 1) -> Any:
    return sympy.ImmutableMatrix(rows, columns, lambda i, k: sympy.Symbol(f"{name}_{i}_{k}"))


def blocks(model: Model, n: int) -> list[Any]:
    return [matrix(f"z{j}", n, width) for j, width in enumerate(model.widths)]


def point(model: Model, name: str = "z", shared: bool = False) -> list[Any]:
    return [matrix(name if shared else f"{name}{j}", width) for j, width in enumerate(model.widths)]


def estimates(model: Model) -> exact.Estimates:
    size = sum(model.widths)
    return exact.Estimates(model, matrix("b", size), exact.symmetric_symbols("s", size))
