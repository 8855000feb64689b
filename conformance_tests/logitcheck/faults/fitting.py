"""Fits that maximize something else, stop too soon, or come with the wrong covariance."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.optimize import approx_fprime

from logitcheck_reference.structure import Array, likelihood
from logitcheck_reference.structure.labels import Response
from logitcheck_reference.structure.layout import predictor_order, spans

from ..judging.precision import STANDARD_ERRORS
from .fault import Asked, Fault, each_field
from .labels import BASELINE_IGNORED
from .likelihood import INFORMATION_INVERTED, WEIGHTS_IGNORED, WEIGHTS_RESCALED
from .orders import COEFFICIENT_ORDER, COVARIANCE_ORDER, reordered
from .variances import DROPPED_COVARIANCE
from .wald import within_logits

Fields = dict[str, Array]
FIT = ["fit"]


def score(q: Asked, beta: Array, counts: Array | None = None) -> Array:
    table = q.right("probabilities", coefficients=beta)
    response = Response(q["categories"], q["baseline"])
    return likelihood.score(response, q["blocks"], table, q["counts"] if counts is None else counts)


def information(q: Asked, beta: Array, totals: Array | None = None) -> Array:
    totals = q["counts"].sum(axis=1) if totals is None else totals
    return np.asarray(q.right("information", coefficients=beta, totals=totals))


def distance(q: Asked, beta: Array, gradient: Array) -> float:
    """How far a Newton step on this gradient would move, in standard errors."""
    return float(np.sqrt(gradient @ np.linalg.solve(information(q, beta), gradient)))


def _newton(
    q: Asked, start: Array, steps: int, pull: Callable[[Array], Array], ridge: Any = 0
) -> Fields:
    beta = start
    for _ in range(steps):
        beta = beta + np.linalg.solve(information(q, beta) + ridge, score(q, beta) - pull(beta))
    return {"coefficients": beta, "covariance": np.linalg.inv(information(q, beta) + ridge)}


HIDDEN_PENALTY = Fault(
    "hidden-penalty",
    "The fit maximizes a penalized likelihood (a ridge, or bias reduction), so the coefficients "
    "are pulled towards 0.",
    'Turn the penalty off: C=inf in scikit-learn, decay=0 in nnet, type="ML" in brglm2.',
)


def _slopes(q: Asked) -> Array:
    return np.concatenate([np.ptp(block, axis=0) > 0 for block in q["blocks"]], dtype=float)


def _ridges(q: Asked) -> dict[str, Array]:
    """The penalty is β′Rβ/2. With K free coefficient vectors, R is not diagonal."""
    size, logits = sum(q.widths), len(q.widths)
    shapes: dict[str, Array] = {"ridge": np.eye(size)}
    if len(set(q.widths)) == 1:
        shapes["symmetric"] = np.kron(np.eye(logits) - 1 / (logits + 1), np.eye(size // logits))
    return shapes | {f"{name}_slopes": r * _slopes(q) for name, r in shapes.items()}


def ridged(q: Asked, shape: str) -> Fields:
    ridge = _ridges(q)[shape] * 0.1
    return _newton(q, q.right()["coefficients"], 5, lambda beta: ridge @ beta, ridge)


def _is_ridged(q: Asked, actual: Fields, right: Fields) -> bool | None:
    """The score is a positive multiple of the penalty's gradient."""
    beta = actual["coefficients"]
    gradient, inverse = score(q, beta), right["covariance"]
    if (away := distance(q, beta, gradient)) < 1e-3:
        return None if away > 1e-6 else False
    for pull in (ridge @ beta for ridge in _ridges(q).values()):
        strength = (pull @ inverse @ gradient) / (pull @ inverse @ pull)
        if strength > 0 and distance(q, beta, gradient - strength * pull) < away / 30:
            # With one coefficient, any error at all looks like this.
            return True if np.count_nonzero(pull) > 1 else None
    return False


HIDDEN_PENALTY.vary(
    FIT, ridged, {each: each for each in ("ridge", "ridge_slopes")}, signature=_is_ridged
)


@HIDDEN_PENALTY.form(*FIT)
def bias_reduction(q: Asked) -> Fields:
    right = q.right()
    steps = 1e-6 * np.sqrt(right["covariance"].diagonal())

    def penalty(beta: Array) -> float:
        return float(-np.linalg.slogdet(information(q, beta))[1] / 2)

    def pull(beta: Array) -> Array:
        return np.asarray(approx_fprime(beta, penalty, steps))

    return _newton(q, right["coefficients"], 6, pull)


NOT_CONVERGED = Fault(
    "not-converged",
    "The optimizer stopped before the maximum: the score is not 0 at these coefficients.",
    "Tighten the tolerance, allow more iterations, and scale the predictors before optimizing.",
)
NOT_CONVERGED.vary(
    FIT,
    lambda q, steps: _newton(q, np.zeros(sum(q.widths)), steps, np.zeros_like),
    {"one_step": 1, "two_steps": 2},
)

SEPARATE_FITS = Fault(
    "separate-fits",
    "Each category is fitted against the baseline in a binary model of its own. That is "
    "consistent, but it is not the maximum likelihood estimate.",
    "Maximize the one multinomial likelihood.",
)


@SEPARATE_FITS.form(*FIT)
def against_the_baseline(q: Asked) -> Fields:
    response = Response(q["categories"], q["baseline"])
    parts = [
        q.right(
            categories=[q["baseline"], name],
            blocks=[block],
            counts=q["counts"][:, [response.baseline_position, at]],
        )
        for name, at, block in zip(
            response.logits, response.logit_positions, q["blocks"], strict=True
        )
    ]
    covariance = np.zeros((sum(q.widths),) * 2)
    for span, part in zip(spans(q.widths), parts, strict=True):
        covariance[span, span] = part["covariance"]
    return {
        "coefficients": np.concatenate([p["coefficients"] for p in parts]),
        "covariance": covariance,
    }


def with_covariance(q: Asked, estimator: Callable[[Asked, Array], Array]) -> Any:
    beta = q.right()["coefficients"]
    return {"coefficients": beta, "covariance": estimator(q, beta)}


def _truncated(matrix: Array, dropped: int) -> Array:
    values, vectors = np.linalg.eigh(matrix)
    inverse: Array = (vectors[:, dropped:] / values[dropped:]) @ vectors[:, dropped:].T
    return inverse


def _is_truncated(q: Asked, actual: Fields, right: Fields) -> bool | None:
    """It is the inverse of the information without the weakest directions, which are very weak."""
    matrix, sigma = information(q, actual["coefficients"]), actual["covariance"]
    values, errors = np.linalg.eigvalsh(matrix), np.sqrt(right["covariance"].diagonal())
    if (np.abs(sigma - np.linalg.inv(matrix)) < 0.05 * np.outer(errors, errors)).all():
        moved = np.abs(actual["coefficients"] - right["coefficients"]) > STANDARD_ERRORS * errors
        return False if moved.any() else None
    collapsed = np.sqrt(np.abs(sigma.diagonal())) + 1e-6 * errors
    return any(
        (np.abs(sigma - _truncated(matrix, dropped)) < 0.02 * np.outer(collapsed, collapsed)).all()
        for dropped in range(1, int((values < 1e-4 * values[-1]).sum()) + 1)
    )


Fault(
    "truncated-inverse",
    "The information is inverted by a pseudo-inverse that drops its small eigenvalues. With "
    "predictors on different scales those are real, and standard errors collapse towards 0.",
    "Scale the information to a unit diagonal and invert it exactly. Refuse it if it is singular.",
).vary(
    FIT,
    with_covariance,
    {"pseudo_inverse": lambda q, beta: np.linalg.pinv(information(q, beta), 2.0**-26)},
    signature=_is_truncated,
)


def _outer_products(q: Asked, beta: Array) -> Array:
    """The sum, over single observations, of the square of each one's score."""
    table = q.right("probabilities", coefficients=beta)
    positions = Response(q["categories"], q["baseline"]).logit_positions
    total = np.zeros((len(beta), len(beta)))
    for seen, counts in zip(np.eye(table.shape[1]), q["counts"].T, strict=True):
        scores = np.hstack(
            [z * (seen - table)[:, [at]] for z, at in zip(q["blocks"], positions, strict=True)]
        )
        total += (scores.T * counts) @ scores
    return total


def _sandwich(q: Asked, beta: Array) -> Array:
    bread = np.linalg.inv(information(q, beta))
    return bread @ _outer_products(q, beta) @ bread


def _inflated(q: Asked, beta: Array, lost: int) -> Array:
    n = q["counts"].sum()
    return np.asarray(np.linalg.inv(information(q, beta)) * n / (n - lost))


COVARIANCE_ESTIMATOR = Fault(
    "covariance-estimator",
    "The covariance is another estimator than the inverse information: the outer product of the "
    "scores, a sandwich, or one with a correction for degrees of freedom.",
    "Invert the information at the estimate. Offer other estimators under their own names.",
)
COVARIANCE_ESTIMATOR.vary(
    FIT,
    with_covariance,
    {
        "outer_product": lambda q, beta: np.linalg.inv(_outer_products(q, beta)),
        "sandwich": _sandwich,
    },
)


def _is_inflated(q: Asked, actual: Fields, right: Fields) -> bool:
    """By n/(n − k), for a whole number k."""
    factor = np.median(actual["covariance"].diagonal() / right["covariance"].diagonal())
    errors = np.sqrt(right["covariance"].diagonal())
    uniform = np.abs(actual["covariance"] - factor * right["covariance"]) < 1e-3 * np.outer(
        errors, errors
    )
    lost = q["counts"].sum() * (1 - 1 / factor)
    return bool(
        uniform.all() and 1 <= round(lost) <= sum(q.widths) and abs(lost - round(lost)) < 0.02
    )


COVARIANCE_ESTIMATOR.vary(
    FIT,
    with_covariance,
    {
        "residual_freedom": lambda q, beta: _inflated(q, beta, len(beta)),
        "sample_variance": partial(_inflated, lost=1),
    },
    signature=_is_inflated,
)
INFORMATION_INVERTED.vary(FIT, with_covariance, {"not_inverted": information})
DROPPED_COVARIANCE.vary(
    FIT,
    with_covariance,
    {
        "inverted_by_block": lambda q, beta: np.linalg.inv(information(q, beta) * within_logits(q)),
        "zeroed": lambda q, beta: np.linalg.inv(information(q, beta)) * within_logits(q),
    },
)


def reweighted(q: Asked, change: Callable[[Array], Array]) -> Any:
    return q.right(counts=change(q["counts"].astype(float)))


WEIGHTS_IGNORED.vary(
    FIT,
    reweighted,
    {"cells_once": np.sign, "proportions": lambda y: y / y.sum(axis=1, keepdims=True)},
)
WEIGHTS_IGNORED.vary(
    FIT,
    with_covariance,
    {"in_the_covariance": lambda q, b: np.linalg.inv(information(q, b, np.ones(len(q["counts"]))))},
)
WEIGHTS_RESCALED.vary(
    FIT, reweighted, {"squared": np.square, "summing_to_n": lambda y: y * len(y) / y.sum()}
)


def restacked(q: Asked, names: tuple[str, ...], inverse: bool) -> Any:
    order, right = predictor_order(q.widths), q.right()
    order = np.argsort(order) if inverse else order
    return right | each_field({name: right[name] for name in names}, lambda a: reordered(a, order))


for _name, _inverse in ("by_predictor", False), ("by_logit", True):
    for _fault, _part, _names in (
        (COEFFICIENT_ORDER, "all", ("coefficients", "covariance")),
        (COEFFICIENT_ORDER, "coefficients", ("coefficients",)),
        (COVARIANCE_ORDER, "covariance", ("covariance",)),
    ):
        _fault.add(f"{_part}_{_name}", FIT, partial(restacked, names=_names, inverse=_inverse))
BASELINE_IGNORED.add("first", FIT, lambda q: q.right(baseline=q["categories"][0]))
BASELINE_IGNORED.add("last", FIT, lambda q: q.right(baseline=q["categories"][-1]))
