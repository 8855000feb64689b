"""The two row orders and the two coefficient orders, as index maps."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any, Literal, get_args

import numpy as np

from ..errors import ShapeError
from . import Array
from .labels import position

RowOrder = Literal["logit", "observation"]
CoefficientOrder = Literal["logit", "predictor"]


def require_row_order(rows: str) -> None:
    position(rows, get_args(RowOrder), "row order")


def row_position(observation: Any, logit: Any, n: Any, logits: Any, rows: RowOrder) -> Any:
    """Where η for one observation and one logit stands, all counted from 0."""
    require_row_order(rows)
    return logit * n + observation if rows == "logit" else observation * logits + logit


def row_positions(n: int, logits: int, rows: RowOrder) -> Array:
    """An n × (K−1) table of `row_position`."""
    positions: Array = row_position(np.arange(n)[:, None], np.arange(logits), n, logits, rows)
    return positions


def flatten(table: Array, rows: RowOrder) -> Array:
    """List the entries of an n × (K−1) table in a row order."""
    n, logits = table.shape
    flat = np.empty(table.size, table.dtype)
    flat[row_positions(n, logits, rows)] = table
    return flat


def observation_order(n: int, logits: int) -> Array:
    """P as an index map: `x[observation_order(n, logits)]` is P·x."""
    if n < 1 or logits < 1:
        raise ShapeError(f"P needs at least 1 observation and 1 logit, got {n} and {logits}")
    return flatten(row_positions(n, logits, "logit"), "observation")


def spans(widths: Sequence[int]) -> list[slice]:
    """Each logit's part of a coefficient vector in logit order."""
    return [slice(*ends) for ends in pairwise(accumulate(widths, initial=0))]


def predictor_order(widths: Sequence[int]) -> Array:
    """Q as an index map: `beta[predictor_order(widths)]` lists β predictor by predictor."""
    column_within_logit = [column for width in widths for column in range(width)]
    return np.argsort(column_within_logit, kind="stable")


def require_coefficients(coefficients: Array, widths: Sequence[int]) -> None:
    if len(coefficients) != sum(widths):
        raise ShapeError(
            f"logits of widths {list(widths)} need {sum(widths)} coefficients, "
            f"got {len(coefficients)}"
        )


def require_covariance(covariance: Array, order: int) -> None:
    if covariance.shape != (order, order):
        raise ShapeError(
            f"{order} coefficients need a {order} × {order} covariance, "
            f"got {' × '.join(map(str, covariance.shape))}"
        )
