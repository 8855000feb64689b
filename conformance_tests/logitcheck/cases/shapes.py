"""The shapes of models: sizes, labels and codings, drawn by Hypothesis."""

from dataclasses import dataclass
from functools import lru_cache
from random import Random

import hypothesis
from hypothesis import strategies as st

from .labels import FAMILIES, MAX_LABELS

SCHEMES = ("treatment", "sum", "helmert", "difference", "polynomial")
_POOL_SIZE = 240


@dataclass(frozen=True)
class Shape:
    n: int
    categories: tuple[str, ...]
    baseline: str
    widths: tuple[int, ...]
    shared: bool
    """Whether every logit has the same predictors."""
    levels: tuple[str, ...]
    scheme: str
    reference: str


def labels(size: int, family: str, start: int, arrangement: int) -> tuple[str, ...]:
    """Neighbours from one family: as listed (0), reversed (1), sorted (2) or shuffled."""
    chosen = (FAMILIES[family] * 2)[start : start + size]
    if arrangement == 1:
        chosen.reverse()
    elif arrangement == 2:
        chosen.sort()
    elif arrangement > 2:
        Random(arrangement).shuffle(chosen)
    return tuple(chosen)


_STYLES = st.tuples(
    st.sampled_from(list(FAMILIES)),
    st.sampled_from([0] * 16 + list(range(1, MAX_LABELS))),
    st.sampled_from([0] * 12 + [1, 2] * 4 + list(range(3, 33))),
)
_OBSERVATIONS = st.sampled_from([1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 7, 8, 10, 12])
_CATEGORIES = st.sampled_from([2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 5, 5, 6, 7, 8])
_WIDTHS = st.sampled_from([1, 2, 2, 2, 3, 3, 3, 4, 5])
_LEVELS = st.sampled_from([2, 3, 4, 5] * 8 + [6, 7, 8] * 3 + list(range(9, 31)))
_SHARING = st.sampled_from(["shared", "equal widths", "any widths"])
_POSITIONS = st.sampled_from([0, -1] * 6 + list(range(1, 30)))
_SCHEMES = st.sampled_from(SCHEMES)


@st.composite
def shapes(draw: st.DrawFn) -> Shape:
    """A strategy for the shape of a model."""
    categories = labels(draw(_CATEGORIES), *draw(_STYLES))
    levels = labels(draw(_LEVELS), *draw(_STYLES))
    sharing, logits = draw(_SHARING), len(categories) - 1
    if sharing == "any widths":
        widths = tuple(draw(_WIDTHS) for _ in range(logits))
    else:
        widths = (draw(_WIDTHS),) * logits
    return Shape(
        n=draw(_OBSERVATIONS),
        categories=categories,
        baseline=categories[draw(_POSITIONS) % len(categories)],
        widths=widths,
        shared=sharing == "shared",
        levels=levels,
        scheme=draw(_SCHEMES),
        reference=levels[draw(_POSITIONS) % len(levels)],
    )


@lru_cache(maxsize=16)
def drawn_shapes(seed: int) -> list[Shape]:
    """One pool serves every check, so that Hypothesis costs a run little time.

    It draws from seeded bytes. Its usual search would make the pool depend on its own version,
    on the user's profiles, and on constants that it finds in the user's modules.
    """
    pool: list[Shape] = []

    @hypothesis.settings(database=None, deadline=None)
    @hypothesis.given(shapes())
    def collect(shape: Shape) -> None:
        pool.append(shape)

    random = Random(f"{seed} shapes")
    for _ in range(_POOL_SIZE):
        collect.hypothesis.fuzz_one_input(random.randbytes(256))  # type: ignore[attr-defined]
    return pool


# Sizes that hide a mistake, or that only real models reach: (n, widths, levels). A check with few
# cases gets only the first, so those are the most varied.
CORNERS: list[tuple[int, list[int], int]] = [
    (3, [2, 2], 3),
    (300, [2, 2], 4),
    (4, [2] * 11, 12),
    (1, [1], 2),
    (140, [3, 1, 2], 30),
    (5, [12, 12], 23),
    (2, [1] * 39, 11),
    (1030, [2, 2], 3),
    (3, [3, 3, 3], 10),
    (70, [2, 3], 4),
    (1, [2, 2, 2], 22),
    (3, [1] * 27, 27),
    (4, [3], 16),
    (2, [1, 2] * 6, 29),
    (5, [1, 1, 1, 1], 5),
    (20, [6] * 6, 7),
    (2, [2] * 9, 9),
    (3, [33], 17),
    (3, [1, 2, 1], 6),
    (3, [3] * 10, 20),
    (33, [4, 4], 8),
    (4, [23, 2, 6], 13),
    (17, [2] * 16, 26),
    (64, [8, 8, 8], 15),
    (2, [2, 1, 3], 3),
    (3, [2, 3, 1, 2], 4),
    (1000, [3], 2),
    (256, [1, 1, 1], 14),
]


def corner_shapes(random: Random) -> list[Shape]:
    """Sizes that every run must reach, whatever Hypothesis draws."""

    def named(size: int) -> tuple[str, ...]:
        return labels(size, random.choice(list(FAMILIES)), 0, random.choice([0, 0, 1, 3, 4]))

    found = []
    for n, widths, size in CORNERS:
        categories, levels = named(len(widths) + 1), named(size)
        shared = len(set(widths)) == 1 and random.random() < 0.5
        baseline, scheme, reference = map(random.choice, (categories, SCHEMES, levels))
        found.append(
            Shape(n, categories, baseline, tuple(widths), shared, levels, scheme, reference)
        )
    return found
