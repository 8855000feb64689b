"""Mistakes in A, in recoding and in changing the baseline."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from logitcheck_reference.structure import Array
from logitcheck_reference.structure.transforms import recoding

from ..cases.axes import logit_names
from ..operations.invariance import rebasing_map
from .fault import MAPS, Asked, Fault, Refuses

REPARAMETERIZATION = ["reparameterization"]


def matrix_of(q: Asked) -> Array:
    """T."""
    recoded = q.operation == "recode"
    apply = recoding(q["matrices"]) if recoded else rebasing_map(q.args, q["new_baseline"])
    return apply(np.eye(len(q["coefficients"])))


def mapped(q: Asked, change: Callable[[Array], Array]) -> dict[str, Array]:
    matrix = change(matrix_of(q))
    return {
        "coefficients": matrix @ q["coefficients"],
        "covariance": matrix @ q["covariance"] @ matrix.T,
    }


def covariance_only(q: Asked, formula: Callable[[Array, Array], Array]) -> Any:
    return q.right() | {"covariance": formula(matrix_of(q), q["covariance"])}


MAP_INVERTED = Fault(
    "map-inverted",
    "The map runs backwards: its inverse is used.",
    "A solves target = source·A, and β = A·γ. A new baseline maps the old logits to the new.",
)
MAP_INVERTED.add("matrix", REPARAMETERIZATION, lambda q: np.linalg.inv(q.right()))
MAP_INVERTED.add("applied", MAPS, partial(mapped, change=np.linalg.inv))

MAP_TRANSPOSED = Fault(
    "map-transposed",
    "The map is transposed.",
    "Column k of A spells column k of the target. The coefficients are T·β and their covariance "
    "is T·Σ·T′.",
)
MAP_TRANSPOSED.add("matrix", REPARAMETERIZATION, lambda q: q.right().T)
MAP_TRANSPOSED.add("applied", MAPS, partial(mapped, change=np.transpose))
MAP_TRANSPOSED.add(
    "on_covariance", MAPS, partial(covariance_only, formula=lambda t, s: t.T @ s @ t)
)

COVARIANCE_NOT_MAPPED = Fault(
    "covariance-not-mapped",
    "The coefficients are transformed, and their covariance is not, or only in part.",
    "Multiply on both sides: T·Σ·T′.",
)
COVARIANCE_NOT_MAPPED.vary(
    MAPS,
    covariance_only,
    {
        "unchanged": lambda t, s: s,
        "left_only": lambda t, s: t @ s,
        "no_transpose": lambda t, s: t @ s @ t,
    },
)

MISPRINTED_A = Fault(
    "misprinted-a",
    "From treatment to sum coding of three levels, A is the misprint [[1,0,0],[−1,1,0],[−2,0,−1]]. "
    "X_T times that matrix is not X_S.",
    "Solve target = source·A. The answer is [[1,1,0],[0,−1,1],[0,−2,−1]], with determinant 3.",
)


@MISPRINTED_A.form(*REPARAMETERIZATION, singular=True)
def copied_from_print(q: Asked) -> Any:
    right = q.right()
    is_example = right.shape == (3, 3) and np.allclose(right, [[1, 1, 0], [0, -1, 1], [0, -2, -1]])
    return np.array([[1.0, 0, 0], [-1, 1, 0], [-2, 0, -1]]) if is_example else right


Fault(
    "a-rounded",
    "A is rounded to whole numbers.",
    "Leave A as it is solved. It has fractions, for example from sum to treatment coding.",
).add("to_integers", REPARAMETERIZATION, lambda q: q.right().round())

FIRST_ROWS_ONLY = Fault(
    "first-rows-only",
    "A is solved from a square system: the first rows, or only designs that are square. The first "
    "rows can be singular when the whole design is not.",
    "Solve with all the rows, by least squares or row reduction.",
)


@FIRST_ROWS_ONLY.form(*REPARAMETERIZATION)
def leading_square(q: Asked) -> Any:
    width = q["source"].shape[1]
    if np.linalg.matrix_rank(q["source"][:width]) < width:
        raise Refuses("singular matrix")
    return q.right()


@FIRST_ROWS_ONLY.form(*REPARAMETERIZATION)
def square_designs_only(q: Asked) -> Any:
    if q["source"].shape[0] != q["source"].shape[1]:
        raise Refuses("the matrix is not square")
    return q.right()


def _old_baseline_rows(q: Asked) -> Array:
    names = logit_names(q.args, "new_baseline")
    return np.repeat([name == q["baseline"] for name in names], q.widths[0])[:, None]


REBASE_SIGN = Fault(
    "rebase-sign",
    "A sign is wrong in the change of baseline.",
    "Each category gets β_j − β_r, so the old baseline gets −β_r.",
)
REBASE_SIGN.add(
    "subtracted_backwards",
    ["rebase"],
    lambda q: mapped(q, lambda t: t if q["new_baseline"] == q["baseline"] else -t),
)
REBASE_SIGN.add("added", ["rebase"], partial(mapped, change=np.abs))
REBASE_SIGN.add(
    "old_baseline_positive",
    ["rebase"],
    lambda q: mapped(q, lambda t: np.where(_old_baseline_rows(q), -t, t)),
)

REBASE_INCOMPLETE = Fault(
    "rebase-incomplete",
    "The new baseline's coefficients are not subtracted from every other category.",
    "Subtract β_r from every category, and from the old baseline's zeros.",
)
REBASE_INCOMPLETE.add("relabelled_only", ["rebase"], lambda q: q.right(new_baseline=q["baseline"]))
REBASE_INCOMPLETE.add("nothing_subtracted", ["rebase"], partial(mapped, change=lambda t: t.clip(0)))
REBASE_INCOMPLETE.add(
    "old_baseline_zero", ["rebase"], lambda q: mapped(q, lambda t: t * ~_old_baseline_rows(q))
)
REBASE_INCOMPLETE.add(
    "old_baseline_only",
    ["rebase"],
    lambda q: mapped(q, lambda t: np.where(_old_baseline_rows(q), t, t.clip(0))),
)

REBASE_ORDER = Fault(
    "rebase-order",
    "The new logits have the right coefficients in the wrong order: the old baseline takes the "
    "new one's place, or goes first or last.",
    "List the new logits in the order of `categories`, leaving out the new baseline.",
)


def old_baseline_placed(q: Asked, where: str) -> Any:
    old, new = logit_names(q.args), logit_names(q.args, "new_baseline")
    if q["new_baseline"] == q["baseline"]:
        return q.right()
    placed = [name for name in old if name != q["new_baseline"]]
    at = {"first": 0, "last": len(placed), "in_place": old.index(q["new_baseline"])}[where]
    placed.insert(at, q["baseline"])
    order = [new.index(name) for name in placed]
    return mapped(q, lambda t: t.reshape(len(new), -1, len(t))[order].reshape(t.shape))


REBASE_ORDER.vary(["rebase"], old_baseline_placed, {at: at for at in ("first", "last", "in_place")})
