"""The columns that a variable's labels could stand for. `f1` is a level or any of three codings."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, permutations

import numpy as np
import pandas as pd

from logitcheck_reference import Factor, numeric
from logitcheck_reference.structure import Array
from logitcheck_reference.structure.codings import named_coding

from ..data.design import Part
from ..data.names import among, listed
from ..data.variables import Variable
from ..errors import CannotCheck
from .terms import Key

MAX_PERMUTED = 6
"""Every order is tried for so many levels."""
Order = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Basis:
    parts: dict[Key, Part]
    description: str
    order: Order = ()
    """The order of the levels, where the labels do not give it and the numbers must."""


def bases(variable: Variable, keys: Sequence[Key], near: Order = ()) -> list[Basis]:
    """The likeliest first. With many levels, only the usual orders and those `near` one."""
    if not variable.levels:
        start = min(int(key.key) for key in keys) > 0
        return [
            Basis({k: Part(twin, _name(k), int(k.key) - start) for k in keys}, how)
            for how, twin in variable.twins()
            if all(int(k.key) - start < variable.values.shape[1] for k in keys)
        ] or _none(variable, keys)
    levels = among(variable.levels)
    indicators = {
        key: Part(variable, f"{variable.name}[{level}]", np.equal(variable.levels, level) * 1.0)
        for key in keys
        if key.style in ("level", "number") and (level := levels.find(key.key))
    }
    found: dict[bytes, Basis] = {}
    if len(indicators) == len(keys):
        found[_fingerprint(indicators, keys)] = Basis(indicators, _treatment(variable, indicators))
    contrasts = [key for key in keys if key.style != "level"]
    schemes = _schemes(contrasts, len(variable.levels), numbered=not found)
    for order in _orders(variable, contrasts, near) if schemes else ():
        rows = [order.index(level) for level in variable.levels]
        for scheme in schemes:
            table = _coding(scheme, len(order))[rows]
            if (columns := _columns(contrasts, order, scheme)) is not None:
                parts = indicators | {
                    k: Part(variable, _name(k), table[:, at]) for k, at in columns
                }
                description = f"{scheme} coding of the levels {', '.join(order)}"
                free = (
                    order if variable.declared.order is None and contrasts[0].style != "sum" else ()
                )
                found.setdefault(_fingerprint(parts, keys), Basis(parts, description, free))
    return list(found.values()) or _none(variable, keys)


def _none(variable: Variable, keys: Sequence[Key]) -> list[Basis]:
    levels = f", where its levels are {listed(variable.levels)}" if variable.levels else ""
    raise CannotCheck(
        f"the export's columns for {variable.name} ({listed(list(map(_name, keys)))}) fit no "
        f"coding of it in the data{levels}"
    )


def _name(key: Key) -> str:
    return f"{key.variable.name}[{key.style} {key.key}]"


def _fingerprint(parts: dict[Key, Part], keys: Sequence[Key]) -> bytes:
    return bytes(np.round([parts[key].picks for key in keys], 12) + 0.0)


def _treatment(variable: Variable, indicators: dict[Key, Part]) -> str:
    covered = np.array([part.picks for part in indicators.values()]).sum(axis=0)
    left_out = [level for level, times in zip(variable.levels, covered, strict=True) if not times]
    return f"reference level {listed(left_out)}" if left_out else "a column for every level"


def _schemes(keys: Sequence[Key], size: int, numbered: bool) -> list[str]:
    """`numbered` allows indicators that are numbered by position."""
    if len(keys) != size - 1 or len({key.style for key in keys}) > 1:
        return []
    if keys[0].style != "number":
        return [{"degree": "polynomial", "step": "difference"}.get(keys[0].style, keys[0].style)]
    from_one = all(int(key.key) < size for key in keys)
    return ["sum", "helmert"] * from_one + ["treatment"] * numbered


@cache
def _coding(scheme: str, size: int) -> Array:
    """A row for each position. Treatment coding keeps the first column, for labels from 1."""
    if scheme == "treatment":
        return np.eye(size)
    return numeric.coding(Factor("", range(size), named_coding(scheme))).values[:, 1:]


def _columns(keys: Sequence[Key], order: Order, scheme: str) -> list[tuple[Key, int]] | None:
    """Which column of the coding each key names, if they suit this order."""
    if keys[0].style in ("number", "degree", "step"):
        return [(key, int(key.key) - 1) for key in keys]
    # patsy names a difference after the level before it, and others after the level itself.
    namings = {"sum": [order[:-1]], "helmert": [order[1:]], "difference": [order[1:], order[:-1]]}
    for names in namings[scheme]:
        if set(names) == {key.key for key in keys}:
            return [(key, names.index(key.key)) for key in keys]
    return None


def _orders(variable: Variable, keys: Collection[Key], near: Order) -> Iterator[Order]:
    levels = tuple(variable.levels)
    yield levels
    if named := [key.key for key in keys if key.style in ("sum", "helmert", "difference")]:
        rest = [level for level in levels if level not in named]
        yield from ((*rest, *named), (*named, *rest))
    if variable.declared.order is not None:
        return
    yield tuple(sorted(levels))
    yield tuple(levels[at] for at in pd.unique(variable.values))
    yield levels[::-1]
    if len(levels) <= MAX_PERMUTED:
        yield from permutations(levels)
    elif near:
        yield from (near, near[::-1])
        for i, j in combinations(range(min(len(near), 30)), 2):
            swapped = list(near)
            swapped[i], swapped[j] = near[j], near[i]
            yield tuple(swapped)
