"""Fresh exercises: small numbers, and none of the symmetries that let a wrong method look right."""

from random import Random
from typing import Any

import numpy as np
import sympy
from msgspec.structs import replace

from logitcheck_reference import exact
from logitcheck_reference.exact.entries import read

from .document import Document, Section
from .givens import Givens
from .setting import Setting, TopicName
from .terms import step
from .topics import TOPICS, fitting_topics

_CATEGORIES = [
    ["walk", "bus", "car"],
    ["tea", "coffee", "juice"],
    ["rent", "own", "board"],
    ["no", "maybe", "yes"],
]
_LEVELS = [["lo", "mid", "hi"], ["north", "south", "east"], ["small", "medium", "large"]]
_ATTEMPTS = 40


def exercise(setting: Setting, seed: int) -> Document:
    random = Random(seed)
    if not setting.topics:
        cued = fitting_topics(setting)
        setting = replace(
            setting, topics=cued if cued != ["designs"] else [random.choice(list(TOPICS))]
        )
    questions, answers = [], []
    for name in setting.topics:
        topic = TOPICS[name]
        drawn = (Givens(_filled(setting, name, random)) for _ in range(_ATTEMPTS))
        # The user's own numbers may leave no way to avoid a symmetry.
        givens = next((each for each in drawn if _is_telling(each, name)), None)
        steps = list(topic.derive(givens or Givens(_filled(setting, name, random))))
        questions.append(
            Section(topic.title, [*(s for s in steps if s.given), step(topic.question)])
        )
        answers.append(
            Section(f"Answer key: {topic.title.lower()}", [s for s in steps if not s.given])
        )
    return Document(setting.title or f"Exercise {seed}", questions + answers)


def _is_telling(givens: Givens, topic: TopicName) -> bool:
    """Whether a wrong sign, or two things swapped, would change the answer."""
    if topic in ("contrast", "odds"):
        points = [givens.point(), *[givens.point("versus")] * (topic == "odds")]
        found = [givens.estimates.log_odds(*givens.pair, z).estimate for z in points]
        moderate = topic == "contrast" or not any(
            each.is_number and abs(each) > 2 for each in found
        )
        return moderate and len({0, *found}) > len(found)
    if topic == "saturated":
        counts = read(givens.setting.counts, "counts", 2)
        response = givens.response
        odds = counts[:, response.logit_positions] / counts[:, [response.baseline_position]]
        return len({1, *odds.flat}) > odds.size
    if topic == "probabilities":
        eta = givens.estimates.predictors(givens.blocks).values
        full = all(exact.rank(z) == min(z.values.shape) for z in givens.blocks)
        return full and len({0, *eta}) > len(eta)
    return True


def _default(setting: Setting, **values: Any) -> Setting:
    return replace(setting, **{k: v for k, v in values.items() if getattr(setting, k) is None})


def _distinct(random: Random, count: int, low: int = -4) -> list[int]:
    """Small integers that are not 0, and as far as possible differ in size."""
    sizes = random.sample(range(1, max(count, 5) + 1), count)
    return [size * (random.choice([-1, 1]) if low < 0 else 1) for size in sizes]


def _filled(setting: Setting, topic: TopicName, random: Random) -> Setting:
    if topic in ("coding", "recoding"):
        return _factor(setting, topic, random)
    s = _default(setting, categories=random.choice(_CATEGORIES))
    # Neither first nor last, where a wrong baseline would go unseen.
    categories = Givens(replace(s, baseline=None)).response.categories
    s = _default(s, baseline=categories[len(categories) // 2])
    logits = Givens(s).response.logits
    if topic == "saturated":
        cells = _distinct(random, (s.n or 2) * len(categories), low=1)
        return _default(s, counts=np.reshape(cells, (-1, len(categories))).tolist())
    if topic == "baseline":
        s = _default(s, widths=2, new_baseline=logits[-1])
    elif s.columns is None and s.blocks is None and not Givens(s).has_factor:
        # Equal widths leave room for a transposed block; unequal ones, for a wrong offset.
        s = _default(
            s,
            widths=2 if topic in ("contrast", "odds") else [2 - j % 2 for j in range(len(logits))],
        )
    widths = Givens(s).model.widths
    size = sum(widths)

    def vectors(rows: int) -> list[list[list[int]]]:
        entries = iter(_distinct(random, rows * size))
        drawn = [[[next(entries) for _ in range(width)] for _ in range(rows)] for width in widths]
        return [drawn[0]] * len(widths) if s.columns is not None and Givens(s).shared else drawn

    if topic == "probabilities":
        # Logarithms, so that every probability is a plain fraction.
        logs = [sympy.log(sympy.prime(k + 1)) for k in range(size)]
        rows = s.n or 2
        drawn = [[random.choices([-1, 0, 1], k=width) for _ in range(rows)] for width in widths]
        s = s if s.parameters else _default(s, coefficients=random.sample(logs, size))
        s = s if Givens(s).has_factor else _default(s, blocks=drawn)
        return _default(s, totals=_distinct(random, Givens(s).blocks[0].values.rows, low=1))
    if s.parameters is None:
        # An odds must stay of a size that one meets.
        small = 10 if topic == "odds" else 1
        coefficients = [f"{k}/{small}" for k in _distinct(random, size)]
        s = _default(
            s, coefficients=coefficients, covariance=_covariance(random, widths, 100 * small**2)
        )
    if topic in ("contrast", "odds"):
        point, versus = zip(*vectors(2), strict=True)
        s = _default(s, point=list(point), level=random.choice(["9/10", "99/100"]))
        s = s if s.b is not None else _default(s, a=logits[-1])
        return _default(s, versus=list(versus)) if topic == "odds" else s
    if topic != "baseline" and not Givens(s).has_factor:
        s = _default(s, blocks=vectors(s.n or len(logits) + 1))
    return s


def _covariance(random: Random, widths: list[int], denominator: int) -> list[list[str]]:
    """Dominant on the diagonal, so positive definite, with covariances that all differ."""
    size = sum(widths)
    matrix = np.zeros((size, size), int)
    above = np.triu_indices(size, 1)
    matrix[above] = [abs(k) * (-1) ** at for at, k in enumerate(_distinct(random, len(above[0])))]
    matrix += matrix.T
    np.fill_diagonal(matrix, np.abs(matrix).sum(axis=1) + _distinct(random, size, low=1))
    return [[f"{entry}/{denominator}" for entry in row] for row in matrix.tolist()]


def _factor(setting: Setting, topic: TopicName, random: Random) -> Setting:
    s = setting if setting.values else _default(setting, levels=random.choice(_LEVELS))
    levels = Givens(s).factor().labels
    s = _default(
        s,
        scheme=random.choice(
            ["treatment", "sum"] + ["helmert"] * (topic == "coding" and s.reference is None)
        ),
    )
    if s.scheme in ("treatment", "sum"):
        s = _default(s, reference=levels[len(levels) // 2])
    if topic == "recoding":
        return _default(s, coefficients=_distinct(random, len(levels)))
    shuffled = [*levels[1:], levels[0]]
    shuffled.insert(random.randrange(len(levels)), random.choice(levels))
    return _default(s, values=shuffled)
