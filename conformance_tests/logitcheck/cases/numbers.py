"""Arrays of numbers in three tiers. Only exact or elementwise steps, so all machines agree."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from random import Random
from typing import Literal, TypeVar

import numpy as np

from logitcheck_reference.structure import Array

from ..protocol.messages import Arithmetic

Item = TypeVar("Item")
Tier = Literal["dyadic", "patterned", "full", "nearly", "graded", "scaled", "cancelling"]
"""Small dyadics show structure and full mantissas show precision. The others are stress."""
Mood = Literal["plain", "usual", "degenerate"]
"""How often the special cases come up: never, by chance, or wherever one can."""
PATTERNS = (
    "indicators",
    "binary",
    "signs",
    "counts",
    "indicators",
    "constant",
    "sorted",
    "negative",
)


class Numbers:
    def __init__(self, random: Random, arithmetic: Arithmetic) -> None:
        self.random = random
        self.arithmetic = arithmetic
        self.tier: Tier = "dyadic"
        self.pattern = PATTERNS[0]
        self.mood: Mood = "usual"
        self._rotations: dict[str, Iterator[int]] = defaultdict(count)
        # NumPy keeps the stream of RandomState, unlike Generator's, the same in every version.
        self.stream = np.random.RandomState(random.getrandbits(32))

    def choice(self, options: Sequence[Item]) -> Item:
        return self.random.choice(options)

    def in_rotation(self, what: str, options: Sequence[Item]) -> Item:
        """Each option in turn, so that none is missed by chance."""
        return options[next(self._rotations[what]) % len(options)]

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def special(self, probability: float) -> bool:
        """Whether to take a special case that tends to hide other mistakes."""
        return self.chance(probability) if self.mood == "usual" else self.mood == "degenerate"

    def style(self, usual: Item, weight: int, special: Sequence[Item]) -> Item:
        return usual if self.mood == "plain" else self.choice([usual] * weight + list(special))

    def shuffled(self, items: Sequence[Item]) -> list[Item]:
        return self.random.sample(items, len(items))

    def by_precision(self, double: Item, single: Item) -> Item:
        return single if self.arithmetic == "float32" else double

    def integers(self, low: int, high: int, *shape: int) -> Array:
        """Whole numbers from `low` to `high`, as floats."""
        return np.floor(self.stream.random_sample(shape) * (high - low + 1)) + low

    def entries(self, *shape: int) -> Array:
        """Numbers of order 1."""
        if self.tier == "dyadic":
            steps = self.choice([1, 2, 4])
            return self.integers(-3 * steps, 3 * steps, *shape) / steps
        if self.tier == "patterned":
            return self._patterned(shape)
        if self.tier == "nearly":
            return self.nudged(self.integers(-2, 2, *shape))
        if self.arithmetic == "exact" and self.tier == "full":
            return self.integers(-64, 64, *shape) / 16
        return self.stream.random_sample(shape) * 4 - 2

    def _patterned(self, shape: tuple[int, ...]) -> Array:
        """Every array of a case has the same pattern, which is when shortcuts are taken."""
        whole = self.integers(1, 4, *shape)
        picks = np.arange(shape[-1]) == self.integers(0, shape[-1], *shape[:-1], 1)
        patterns: dict[str, Array] = {
            "indicators": picks * 1.0 if len(shape) > 1 else whole,
            "binary": whole % 2,
            "signs": whole % 2 * 2 - 1,
            "counts": whole * self.choice([1, 1, 100, 20_000]),
            "constant": np.full(shape, whole.flat[0] + 1),
            "sorted": np.sort(whole, axis=0) - 2,
            "negative": -whole / 2,
        }
        return patterns[self.pattern]

    def nudged(self, array: Array) -> Array:
        """Close enough to pass for `array` under a careless tolerance, and far from rounding."""
        step = 2.0 ** self.by_precision(self.choice([-18, -21]), -8)
        return array + self.integers(-1, 1, *array.shape) * step

    def scales(self, size: int) -> Array:
        """Powers of 2 for the units of some columns."""
        if self.tier == "graded":
            reach = self.by_precision(10, 2)
            return 2.0 ** self.integers(-reach, reach, size)
        return np.ones(size)

    def magnitude(self) -> float:
        """A power of 2 for the units of a whole array."""
        if self.tier != "scaled":
            return 1.0
        exponents = self.by_precision([-50, 50, -36, 44, -22, 24], [-16, 16, -10])
        return 2.0 ** self.in_rotation("magnitude", exponents)

    def nonsingular(self, size: int) -> Array:
        """A well-conditioned square matrix of small dyadics, with no symmetry but by chance."""
        matrix: Array = self.integers(-1, 1, size, size) * self.choice([1, 1, 0.5])
        matrix *= self.stream.random_sample((size, size)) < 4 / size
        np.fill_diagonal(matrix, 0)
        # A dominant diagonal makes it nonsingular, and shuffling the rows hides that.
        signs = 2 * self.integers(0, 1, size) - 1
        np.fill_diagonal(matrix, signs * (np.abs(matrix).sum(axis=1) + self.choice([0.5, 1, 2])))
        shuffled: Array = matrix[self.shuffled(range(size))] + 0.0
        return shuffled
