"""Fills shapes with the parts of a model, breaking each symmetry and also including it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from random import Random
from typing import get_args

import numpy as np

from logitcheck_reference.structure import Array
from logitcheck_reference.structure.design import linear_predictors
from logitcheck_reference.structure.layout import RowOrder, spans

from ..judging.precision import precision_of
from ..protocol.messages import Conventions, Hello
from ..protocol.translation import move_baseline
from .case import Args, Case, map_numbers
from .labels import LOOKALIKES
from .numbers import PATTERNS, Numbers, Tier
from .shapes import CORNERS, Shape, corner_shapes, drawn_shapes

ALL_TIERS: Sequence[Tier] = (*get_args(Tier), "dyadic", "patterned", "full")
MODERATE_LOGIT = 14
_LEVELS = [0.95, 0.95, 0.95, 0.9, 0.99, 0.8, 0.5, 0.68, 0.975, 0.999, 0.05, 0.9545, 0.9999, 0.001]


class Sampler(Numbers):
    """A check's cases depend only on the seed, its name and the candidate's declarations."""

    shape: Shape

    def __init__(
        self, seed: int, name: str, hello: Hello, conventions: Conventions | None = None
    ) -> None:
        super().__init__(Random(f"{seed} {name}"), hello.arithmetic)
        self.conventions = conventions or hello.conventions
        self.precision = precision_of(hello.arithmetic, hello.digits)
        self._pool = drawn_shapes(seed)

    def turns(self, tiers: Sequence[Tier], wanted: int) -> Iterator[None]:
        """Move to a new shape and tier each time. The first `wanted` turns meet every corner."""
        corners: list[Shape] = []
        drawn: list[Shape] = []
        stride = min(max(wanted // len(CORNERS), 2), 6)
        for turn in count():
            if turn % stride == 0:
                corners = corners or corner_shapes(self.random)[::-1]
                self.shape = corners.pop()
                # A corner comes only once in a usual run, so nothing else may hide what it shows.
                first_round = turn < stride * len(CORNERS)
                self.mood = "plain" if first_round else "usual"
                self.tier = "full" if first_round and "full" in tiers else self.choice(tiers)
            else:
                drawn = drawn or self.shuffled(self._pool)
                self.shape = drawn.pop()
                self.mood, self.tier = "usual", self.in_rotation("tier", tiers)
            if self.tier == "patterned":
                self.pattern = self.in_rotation("pattern", PATTERNS)
            if self.conventions.blocks == "shared":
                self.share()
            yield

    def case(self, operation: str, args: Args) -> Case:
        case = Case(operation, args).in_arithmetic(self.arithmetic)
        if self.arithmetic == "exact" and self.tier == "full":
            # No float holds a third, so floats that pose as rationals show.
            thirds = map_numbers(case.args, lambda array: array / 3)
            return case.but(**{name: thirds[name] for name in thirds if name != "level"})
        return case

    def share(self) -> None:
        """Give every logit the same predictors."""
        widths = self.shape.widths
        width = widths[0] if widths[0] * len(widths) <= sum(widths) + 8 else min(widths)
        self.shape = replace(self.shape, widths=(width,) * len(widths), shared=True)

    def at_most(self, n: int) -> None:
        self.shape = replace(self.shape, n=max(1, min(n, self.shape.n)))

    def two_categories(self) -> None:
        """The case that libraries give code of its own."""
        shape = self.shape
        kept = (shape.baseline, self.other_category(shape.baseline))
        categories = tuple(name for name in shape.categories if name in kept)
        self.shape = replace(shape, categories=categories, widths=shape.widths[:1])

    def relabel(self) -> None:
        """Keep the sizes and labels, but change their order and roles."""
        categories, levels = map(self.shuffled, (self.shape.categories, self.shape.levels))
        self.shape = replace(
            self.shape,
            categories=tuple(categories),
            baseline=self.choice(categories),
            levels=tuple(levels),
            reference=self.choice(levels),
        )

    def confuse(self) -> list[str]:
        """Take a small shape with two lookalike labels and a third, and give the three.

        Over six turns, in both orders of the pair, each is the baseline and the reference level.
        """
        turn = self.in_rotation("lookalikes", range(6 * len(LOOKALIKES)))
        pair = LOOKALIKES[turn // 2 % len(LOOKALIKES)]
        listed = list(pair[:: 1 if turn % 2 else -1])
        listed.insert(self.random.randrange(3), "other")
        order, first = tuple(listed), turn // (2 * len(LOOKALIKES))
        three = [*pair, "other", *pair][first : first + 3]
        shared = self.conventions.blocks == "shared"
        self.shape = Shape(2, order, three[0], (2, 2), shared, order, "treatment", three[0])
        self.mood = "plain"
        return three

    def response(self) -> Args:
        shape = self.shape
        categories = move_baseline(shape.categories, shape.baseline, self.conventions.baseline)
        return {"categories": categories, "baseline": shape.baseline}

    def other_category(self, than: str) -> str:
        """In a corner it is the last, which is what a limit on size cuts off."""
        others = [name for name in self.shape.categories if name != than]
        return others[-1] if self.mood == "plain" else self.choice(others)

    def pair(self) -> Args:
        first = self.choice(self.shape.categories)
        a, b = self.shuffled([first, self.other_category(first)])
        return {"a": a, "b": a if self.special(0.08) else b}

    def rows(self) -> RowOrder:
        either: RowOrder = self.choice(get_args(RowOrder))
        return either if self.conventions.rows == "any" else self.conventions.rows

    def level(self) -> float:
        return self.choice(_LEVELS) if self.chance(0.85) else self.random.randint(1, 999) / 1000

    def extreme_logit(self) -> float:
        """A logit around where 1 + exp(η) rounds, a sum of exps overflows, or exp itself does."""
        double = [17, 25, 40, 110, 400, 705, 709.5, 711, 750, 1000, 5000, 100_000]
        single = [17, 25, 40, 85, 88.5, 90, 110, 200]
        sizes = self.by_precision(double, single)
        return self.in_rotation("logit", [*sizes, *(-size for size in sizes)])

    def per_logit(self, make: Callable[[int], Array]) -> list[Array]:
        """An array for each logit's width: all the same, all different, or the same but for one."""
        widths = self.shape.widths
        if self.shape.shared:
            return [make(widths[0])] * len(widths)
        if len(set(widths)) > 1 or not self.special(0.5):
            return list(map(make, widths))
        common = make(widths[0])
        arrays, odd = (
            [common] * len(widths),
            self.in_rotation("odd one", [1, -1, 1, 0]) % len(widths),
        )
        if self.tier == "nearly":
            arrays[odd] = self.nudged(common)
        elif self.in_rotation("same summaries", [False, False, True]):
            arrays[odd] = np.roll(common, 1, axis=0)
        elif self.chance(0.6):
            arrays[odd] = make(widths[0])
        else:
            arrays[odd] = common.copy()
            arrays[odd].flat[self.choice([-1, self.random.randrange(common.size)])] *= 1.5
        return arrays

    def blocks(self, n: int | None = None) -> list[Array]:
        magnitude = self.magnitude()
        blocks = self.per_logit(lambda width: self._block(n or self.shape.n, width) * magnitude)
        if len(set(self.shape.widths)) > 1 and self.special(0.2):
            # Nested models: the same first columns.
            widest = max(blocks, key=lambda block: block.shape[1])
            return [widest[:, :width].copy() for width in self.shape.widths]
        return blocks

    def points(self, number: int) -> list[list[Array]]:
        """Points in the same units, each with a design vector for every logit."""
        blocks = self.blocks(max(number, 2))
        rows = self.shuffled(range(len(blocks[0])))[:number]
        return [[block[row] for block in blocks] for row in rows]

    def coefficients(self, blocks: Sequence[Array]) -> Array:
        """Coefficients in the blocks' units, which keep every logit moderate."""
        beta = self._vector(sum(block.shape[1] for block in blocks)) / units(blocks)
        if self.tier == "cancelling":
            for block, span in zip(blocks, spans([b.shape[1] for b in blocks]), strict=True):
                if block.shape[1] > 1 and (block[:, 0] == 1).all():
                    beta[span][1] = self.choice([-0.75, 0.5, 1.25])
                    beta[span][0] -= beta[span][1] * block[0, 1]
        largest = np.abs(linear_predictors(blocks, beta)).max()
        return np.ldexp(beta, -max(0, int(np.frexp(largest / MODERATE_LOGIT)[1])))

    def estimates(self, blocks: Sequence[Array], singular: bool) -> Args:
        beta, sigma = self.coefficients(blocks), self.covariance(blocks, singular)
        if singular and self.tier != "cancelling" and self.chance(0.5):
            # Coefficients that the model fixes at 0.
            free = self.integers(0, 1, len(beta))
            beta, sigma = beta * free + 0.0, sigma * np.outer(free, free) + 0.0
        return {"coefficients": beta, "covariance": sigma}

    def covariance(self, blocks: Sequence[Array], singular: bool) -> Array:
        """A covariance in the blocks' units, exactly symmetric and exactly semidefinite."""
        widths = [block.shape[1] for block in blocks]
        size = sum(widths)
        factor = self.integers(-2, 2, size, self.random.randrange(min(size, 4)) if singular else 3)
        style = self.style("dense", 7, ["positive", "diagonal", "independent logits"])
        if style == "positive":
            factor = np.abs(factor)
        if self.tier == "cancelling":
            # A large part that the logits have in common drops out of their differences.
            common = self.integers(-2, 2, max(widths), factor.shape[1]) * self.by_precision(
                2**14, 16
            )
            factor = factor * (not singular) + np.vstack([common[:width] for width in widths])
        sigma = factor @ factor.T
        if style == "diagonal":
            sigma = np.diag(sigma.diagonal())
        elif style == "independent logits":
            logit = np.repeat(range(len(widths)), widths)
            sigma *= logit == logit[:, None]
        spread = self.choice([0.25, 0.125, 0.5]) / units(blocks)
        if not singular:
            sigma += np.diag(self.integers(1, 4, size))
            if self.tier not in ("dyadic", "patterned", "cancelling"):
                spread *= 1 + self.entries(size) / 8
        if self.tier == "scaled":
            exponents = self.by_precision([-36, -8, -30, 0, -24, 3, -14], [-8, 0])
            spread *= 2.0 ** self.in_rotation("spread", exponents)
        covariance: Array = sigma * np.outer(spread, spread) + 0.0
        return covariance

    def _vector(self, size: int) -> Array:
        vector = self.entries(size)
        if self.tier == "patterned" and self.chance(0.7):
            vector = self.integers(-8, 8, size) / 4
        style = self.style("dense", 14, ["sparse", "sparse", "zero logit", "equal", "zero"])
        if style == "sparse":
            vector *= self.integers(0, 1, size)
        elif style == "zero logit":
            vector[self.choice(spans(self.shape.widths))] = 0
        elif style == "equal":
            vector = np.resize(vector[: self.shape.widths[0]], size)
        elif style == "zero":
            vector[:] = 0
        return vector + 0.0

    def _block(self, n: int, width: int) -> Array:
        block: Array = self.entries(n, width)
        if self.tier == "patterned":
            return block
        row, column = self.random.randrange(n), self.random.randrange(width)
        match self.style(-1, 11, range(9)):
            case 0:
                block[row] = 0
            case 1:
                block[:, column] = 0
            case 2:
                block *= self.integers(0, 1, n, width)
            case 3:
                block[row] = block[0]
            case 4:
                block[:, column] = block[:, 0]
            case 5 | 6:
                block = np.eye(width)[self.integers(0, width - 1, n).astype(int)]
            case 7:
                block[:, column] = 1
            case 8 if self.chance(0.4):
                block[:] = 0
        block *= self.scales(width)
        block += 0.0  # Turns −0 into 0.
        if self.tier == "cancelling" and width > 1:
            # A predictor far from 0, such as a year.
            block[:, 0] = 1
            block[:, 1] += self.by_precision(self.choice([2000, 2**16]), 16)
        elif self.chance(0.4):
            block[:, 0] = 1
        return block


def units(blocks: Sequence[Array]) -> Array:
    """For each coefficient, a power of 2 near its column's size, or 1 where that is ordinary."""
    sizes = np.concatenate([np.abs(block).max(axis=0) for block in blocks])
    sizes = np.where(sizes == 0, sizes.max(), sizes)
    exponents = np.frexp(sizes)[1]
    found: Array = np.ldexp(1.0, np.where(np.abs(exponents) > 2, exponents, 0))
    return found
