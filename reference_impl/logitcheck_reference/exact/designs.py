"""Codings, stacked designs and P, exactly."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import sympy
from sympy import ImmutableMatrix

from ..labelled import Labelled, StackedRows
from ..model import Model
from ..structure import design as structure
from ..structure.codings import Custom, Factor
from ..structure.layout import RowOrder
from ..structure.span import require_rank
from .entries import read, show
from .span import rank


def coding(factor: Factor, values: Iterable[object] | None = None) -> Labelled[ImmutableMatrix]:
    """The design rows of the observed `values` (by default each level once), intercept first."""
    table = factor.table()
    scales = np.array([1 / sympy.sqrt(divisor) for divisor in table.squared_divisors], object)
    matrix = read(table.entries, "contrast matrix", 2) * scales
    if isinstance(factor.coding, Custom):
        require_rank(rank(matrix), matrix.shape[1], f"coding of {factor.name}")
    observed = factor.labels if values is None else list(map(str, values))
    return Labelled(show(matrix[factor.codes(observed)]), observed, table.columns)


def design(model: Model, blocks: Any, rows: RowOrder = "logit") -> Labelled[ImmutableMatrix]:
    """D_block or D_obs."""
    matrices = model.read_blocks(blocks, read, "blocks")
    matrix = structure.stack(matrices, rows)[:, model.positions]
    return Labelled(show(matrix), model.stacked_rows(matrices, rows), model.coefficients)


def constrained_design(
    model: Model, blocks: Any, parameters: Any, rows: RowOrder = "logit"
) -> Labelled[ImmutableMatrix]:
    """The design with one column for each distinct name in `parameters`."""
    matrices = model.read_blocks(blocks, read, "blocks")
    named = model.read_parameters(parameters)
    names, _ = structure.parameter_columns(named, model.widths)
    matrix = structure.constrain(matrices, named, rows)
    return Labelled(show(matrix), model.stacked_rows(matrices, rows), names)


def permutation(model: Model, n: int) -> Labelled[ImmutableMatrix]:
    """P, with D_obs = P·D_block."""
    return Labelled(
        show(structure.permutation(n, len(model.logits))),
        StackedRows(n, model.logits, "observation"),
        StackedRows(n, model.logits, "logit"),
    )
