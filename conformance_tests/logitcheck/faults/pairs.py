"""The wrong comparison between two categories."""

from functools import partial
from typing import Any

import numpy as np

from logitcheck_reference.structure import Array

from .fault import PAIRWISE, Asked, Fault, Refuses
from .wald import contrast, inference, with_contrast

PAIRS = ("contrast", *PAIRWISE)


def _part(q: Asked, side: str) -> Array:
    """e_a or e_b."""
    return contrast(q.but(a=q[side], b=q["baseline"]))


Fault(
    "pair-reversed",
    "The comparison is upside down: b against a, or `versus` against `point`.",
    "The estimate is log(p_a/p_b) = η_a − η_b. For an odds ratio, subtract its value at `versus`.",
).add("b_against_a", PAIRS, lambda q: q.right(a=q["b"], b=q["a"]))

Fault(
    "logits-added",
    "The two logits are added, not subtracted.",
    "Put z_a in block a and −z_b in block b.",
).add("plus", PAIRS, lambda q: with_contrast(q, _part(q, "a") + _part(q, "b")))

Fault(
    "baseline-sign",
    "When a is the baseline, the logit of b is given with its sign unchanged.",
    "log(p_baseline/p_b) is −η_b.",
).add(
    "positive",
    PAIRS,
    lambda q: q.right(a=q["b"], b=q["a"]) if q["a"] == q["baseline"] else q.right(),
)

Fault(
    "against-baseline",
    "a is compared with the baseline, whatever b is.",
    "Subtract the logit of b.",
).add("b_ignored", PAIRS, lambda q: q.right(b=q["baseline"]))

SAME_CATEGORY = Fault(
    "same-category",
    "When a and b are the same category, one of z_a and −z_b overwrites the other, or the input is "
    "refused.",
    "Accumulate c = e_a − e_b. It is 0 when a = b.",
)


def overwritten(q: Asked, sign: int) -> Any:
    return with_contrast(q, sign * _part(q, "a")) if q["a"] == q["b"] else q.right()


SAME_CATEGORY.add("b_overwrites", PAIRS, partial(overwritten, sign=-1))
SAME_CATEGORY.add("a_overwrites", PAIRS, partial(overwritten, sign=1))


@SAME_CATEGORY.form(*PAIRS)
def refused(q: Asked) -> Any:
    if q["a"] == q["b"]:
        raise Refuses("a and b must differ")
    return q.right()


DESIGN_VECTOR_SHARED = Fault(
    "design-vector-shared",
    "The design vector of a's logit is used for b's logit too.",
    "Each logit has its own design vector: use z_a in block a and z_b in block b.",
    conventional=True,
)


@DESIGN_VECTOR_SHARED.form("contrast", "log_odds")
def that_of_a(q: Asked) -> Any:
    logits = [name for name in q["categories"] if name != q["baseline"]]
    if q["a"] not in logits or q["b"] not in logits:
        return q.right()
    point = list(q["point"])
    point[logits.index(q["b"])] = point[logits.index(q["a"])]
    return q.right(point=point)


Fault(
    "intercepts-only",
    "Only the first coefficients are compared, so the result ignores the point.",
    "Multiply each logit's whole design vector by its coefficients.",
).add(
    "first_only",
    ["contrast", "log_odds"],
    lambda q: q.right(point=[np.eye(w)[0] for w in q.widths]),
)

ODDS_AS_ODDS_RATIO = Fault(
    "odds-as-odds-ratio",
    "The odds at one point are given as the odds ratio. p_a/p_b is an odds; an odds ratio divides "
    "it by its value at a second point.",
    "Use the contrast c_ab(point) − c_ab(versus).",
)
ODDS_AS_ODDS_RATIO.add("versus_ignored", ["log_odds_ratio"], lambda q: q.right("log_odds"))

AGAINST_THE_REST = Fault(
    "against-the-rest",
    "The odds are those of a against all the other categories together, p_a/(1 − p_a), not against "
    "b alone.",
    "Use log(p_a/p_b) = η_a − η_b.",
)


def _probabilities(q: Asked, point: str) -> dict[str, float]:
    row = q.right("probabilities", blocks=[z[None] for z in q[point]])[0]
    return dict(zip(q["categories"], row, strict=True))


def _between_points(q: Asked, log_odds: Any) -> Any:
    at = [log_odds(_probabilities(q, name)) for name in ("point", "versus") if name in q.args]
    return inference(q, estimate=at[0] - sum(at[1:]))


@AGAINST_THE_REST.form(*PAIRWISE)
def one_against_all(q: Asked) -> Any:
    a = q["a"]
    return _between_points(q, lambda p: np.log(p[a] / sum(p[k] for k in p if k != a)))


@AGAINST_THE_REST.form("log_odds")
def ratio_of_two_such_odds(q: Asked) -> Any:
    def odds(p: dict[str, float], name: str) -> float:
        return p[name] / sum(p[k] for k in p if k != name)

    return _between_points(q, lambda p: np.log(odds(p, q["a"]) / odds(p, q["b"])))


Fault(
    "log-odds-underflow",
    "The log odds are taken from a ratio of probabilities, which underflow to 0 at extreme logits.",
    "Subtract the logits: η_a − η_b needs no exponential.",
).add(
    "through_probabilities",
    PAIRWISE,
    lambda q: _between_points(q, lambda p: np.log(p[q["a"]] / p[q["b"]])),
)
