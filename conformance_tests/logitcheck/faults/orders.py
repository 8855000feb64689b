"""Rows and coefficients in the wrong order."""

from functools import partial
from typing import Any

import numpy as np

from logitcheck_reference.structure import Array
from logitcheck_reference.structure.layout import observation_order, predictor_order

from .fault import DESIGNS, INFERENCES, MAPS, PAIRWISE, Asked, Fault, each_field

STACKED = (*DESIGNS, "predictors")

ROW_ORDER = Fault(
    "row-order",
    "The rows are grouped by logit where they should be grouped by observation, or the reverse. "
    "Read in the order that was asked for, predictors go to the wrong observations.",
    "Put observation i of logit j in row (j−1)n + i when `rows` is `logit`, and in row "
    "(i−1)(K−1) + j when it is `observation`.",
    conventional=True,
)
ROW_ORDER.add("always_by_logit", STACKED, lambda q: q.right(rows="logit"))
ROW_ORDER.add("always_by_observation", STACKED, lambda q: q.right(rows="observation"))
ROW_ORDER.add("no_reordering", ["permutation"], lambda q: np.eye(q["n"] * q["logits"]))


@ROW_ORDER.form(*STACKED)
def exchanged(q: Asked) -> Any:
    return q.right(rows="logit" if q["rows"] == "observation" else "observation")


PERMUTATION_INVERTED = Fault(
    "permutation-inverted",
    "P′ is used in place of P: it turns observation order into logit order. The two agree when "
    "n = K−1, which is why small examples miss it.",
    "P has its 1 in row (i−1)(K−1) + j and column (j−1)n + i. Transpose it, or exchange n and K−1.",
)
PERMUTATION_INVERTED.add("transposed", ["permutation"], lambda q: q.right().T)


@PERMUTATION_INVERTED.form(*STACKED)
def applied_backwards(q: Asked) -> Any:
    by_logit = q.right(rows="logit")
    backwards = observation_order(len(q["blocks"]), len(q["blocks"][0]))
    return by_logit if q["rows"] == "logit" else by_logit[backwards]


def reordered(array: Array, order: Array) -> Array:
    return array[np.ix_(*[order] * array.ndim)]


def _order(q: Asked, inverse: bool) -> Array:
    order = predictor_order(q.widths)
    return np.argsort(order) if inverse else order


def misread(q: Asked, names: tuple[str, ...], inverse: bool) -> Any:
    return q.right(**{name: reordered(q[name], _order(q, inverse)) for name in names})


def by_predictor_throughout(q: Asked, inverse: bool) -> Any:
    names = tuple(name for name in ("coefficients", "covariance") if name in q.args)
    result, back = misread(q, names, inverse), _order(q, not inverse)
    if q.operation in PAIRWISE:
        return result
    if q.operation == "design":
        return result[:, back]
    return each_field(result, lambda array: reordered(array, back))


COEFFICIENT_ORDER = Fault(
    "coefficient-order",
    "The coefficients are stacked the other way: predictor by predictor (every logit's first "
    "coefficient, then every second) in place of logit by logit, or the reverse.",
    "Use one stacking order for coefficients, covariance and contrasts. A p × (K−1) matrix is "
    "flattened by logit when it is read down its columns.",
    conventional=True,
)
COVARIANCE_ORDER = Fault(
    "covariance-order",
    "The covariance is read in another stacking order than the coefficients: predictor by "
    "predictor against logit by logit. Estimates are right, and their variances are not.",
    "Order the rows and columns of the covariance exactly as the coefficients.",
)
for _name, _inverse in ("by_predictor", True), ("by_logit", False):
    COEFFICIENT_ORDER.add(
        f"read_{_name}",
        ["predictors", "probabilities", "information", *INFERENCES],
        partial(misread, names=("coefficients",), inverse=_inverse),
    )
    COEFFICIENT_ORDER.add(
        f"all_{_name}",
        ["design", "contrast", "information", *MAPS, *PAIRWISE],
        partial(by_predictor_throughout, inverse=_inverse),
    )
    COEFFICIENT_ORDER.add(
        f"contrast_{_name}", ["wald"], partial(misread, names=("contrast",), inverse=_inverse)
    )
    COVARIANCE_ORDER.add(
        f"read_{_name}",
        [*INFERENCES, *MAPS],
        partial(misread, names=("covariance",), inverse=_inverse),
    )


@COEFFICIENT_ORDER.form("design")
def kronecker_by_observation(q: Asked) -> Any:
    """X ⊗ I has the rows of D_obs, but its columns go by predictor."""
    shared = all(np.array_equal(block, q["blocks"][0]) for block in q["blocks"])
    return by_predictor_throughout(q, True) if shared and q["rows"] == "observation" else q.right()


Fault(
    "result-transposed",
    "The matrix has its rows and columns exchanged.",
    "Return a list of rows. A column-major language must transpose before it writes.",
).add("transposed", ["coding", "design", "probabilities"], lambda q: q.right().T)
