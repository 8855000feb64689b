"""Runs of questions that differ in one thing each, which show a cache or a buffer that lives on."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ..cases.case import Args
from ..cases.sampler import Sampler
from ..judging.operation import Operation
from .check import Draw, Trial
from .sampled import Sampled

_SHAPES = [(2, 2), (1, 3, 2), (2, 2, 2), (3, 2)]
_ROLES = [("a", "b"), ("point", "versus"), ("source", "target")]
_TALL = 512


class Sequel(Sampled):
    def __init__(self, operation: Operation, draw: Draw, share: float = 0.5) -> None:
        super().__init__(operation, "no-memory", draw, share, tiers=("dyadic",))

    def draw_trials(self, sampler: Sampler) -> Iterator[Trial]:
        widths = sampler.in_rotation("widths", _SHAPES)
        categories = tuple(sampler.shuffled("ABCD"[: len(widths) + 1]))
        levels = sampler.shape.levels[:4]
        sampler.shape = replace(
            sampler.shape, n=3, widths=widths, categories=categories, shared=False, levels=levels
        )
        sampler.relabel()
        sampler.mood = "plain"
        if sampler.conventions.blocks == "shared":
            sampler.share()
        args = self.draw(sampler)
        tall = sampler.in_rotation("tall", [*[False] * 4, True, *[False] * 15]) and "blocks" in args
        for change in _tall(sampler, self.draw) if tall else ({}, *self._changes(sampler, args)):
            case = sampler.case(self.operation.name, args | change)
            if self.operation.is_valid(case, sampler.precision):
                args = args | change
                yield self.trial(case)

    def _changes(self, sampler: Sampler, args: Args) -> Iterator[Args]:
        """A swap and back, an entry of each argument, each whole argument, nothing, the widths."""
        for first, second in _ROLES:
            if first in args and second in args:
                yield {first: args[second], second: args[first]}
                yield {first: args[first], second: args[second]}
        for name, value in args.items():
            if (changed := _with_one_entry_changed(value, name, sampler)) is not None:
                yield {name: changed}
        sampler.relabel()
        other = self.draw(sampler)
        yield from (
            {name: other[name]} for name in args if _shape(args[name]) == _shape(other[name])
        )
        yield {}
        sampler.shape = replace(sampler.shape, widths=sampler.shape.widths[::-1])
        yield self.draw(sampler) | {
            k: v for k, v in other.items() if isinstance(v, str) or k == "categories"
        }


def _tall(sampler: Sampler, draw: Draw) -> Iterator[Args]:
    """Two long designs that differ only in the middle, which a summary leaves out."""
    sampler.shape = replace(sampler.shape, n=_TALL)
    yield (args := draw(sampler))
    middle = np.arange(len(args["blocks"][0])) == len(args["blocks"][0]) // 2
    yield {"blocks": [block + middle[:, None] for block in args["blocks"]]}


def _with_one_entry_changed(value: Any, name: str, sampler: Sampler) -> Any:
    """One near the end, and in a covariance off the diagonal, where a short key does not look."""
    if isinstance(value, list) and isinstance(value[0], np.ndarray):
        last = _with_one_entry_changed(value[-1], name, sampler)
        return [last] * len(value) if sampler.shape.shared else [*value[:-1], last]
    if not isinstance(value, np.ndarray):
        return None
    changed = value.copy()
    if name == "covariance":
        changed[-1, :-1] /= 2
        changed[:-1, -1] /= 2
    elif name == "counts":
        changed[-1] = np.roll(changed[-1], 1)
    else:
        changed.flat[-1] += 1
    return changed


def _shape(value: Any) -> object:
    return list(map(np.shape, value)) if isinstance(value, list) else np.shape(value)
