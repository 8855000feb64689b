"""Stacked designs, the permutation between them, and linear predictors."""

from collections.abc import Sequence

import numpy as np

from ..errors import ShapeError
from . import Array
from .layout import RowOrder, observation_order, require_coefficients, row_positions, spans


def measure(blocks: Sequence[Array]) -> tuple[int, list[int]]:
    """The blocks' common number of rows, and their widths."""
    heights = [len(block) for block in blocks]
    if len(set(heights)) != 1:
        raise ShapeError(f"every block needs one row for each observation, but they have {heights}")
    return heights[0], [block.shape[1] for block in blocks]


def stack(blocks: Sequence[Array], rows: RowOrder) -> Array:
    """D_block or D_obs."""
    n, widths = measure(blocks)
    positions = row_positions(n, len(blocks), rows)
    design = np.zeros((positions.size, sum(widths)), blocks[0].dtype)
    for logit, span in enumerate(spans(widths)):
        design[positions[:, logit], span] = blocks[logit]
    return design


def permutation(n: int, logits: int) -> Array:
    """P, with D_obs = P·D_block."""
    order = observation_order(n, logits)
    return np.eye(len(order), dtype=int)[order]


def parameter_columns(
    parameters: Sequence[Sequence[str]], widths: Sequence[int]
) -> tuple[list[str], list[int]]:
    """The distinct parameters by first appearance, and which of them each coefficient is."""
    lengths = [len(names) for names in parameters]
    if lengths != list(widths):
        raise ShapeError(
            f"blocks of widths {list(widths)} need that many parameter names, got {lengths}"
        )
    column_of: dict[str, int] = {}
    columns = [column_of.setdefault(name, len(column_of)) for row in parameters for name in row]
    return list(column_of), columns


def constrain(
    blocks: Sequence[Array], parameters: Sequence[Sequence[str]], rows: RowOrder
) -> Array:
    """D·C, where β = Cθ ties together the coefficients that share a name."""
    design = stack(blocks, rows)
    names, columns = parameter_columns(parameters, measure(blocks)[1])
    constrained = np.zeros((len(design), len(names)), design.dtype)
    np.add.at(constrained.T, columns, design.T)
    return constrained


def linear_predictors(blocks: Sequence[Array], coefficients: Array) -> Array:
    """The n × (K−1) table of η."""
    _, widths = measure(blocks)
    require_coefficients(coefficients, widths)
    columns = [
        block @ coefficients[span] for block, span in zip(blocks, spans(widths), strict=True)
    ]
    return np.array(columns).T
