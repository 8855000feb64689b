"""Codings, sparse stacked designs and reparameterizations in float64."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from ..labelled import Labelled, StackedRows, between_designs
from ..model import Model
from ..structure import Array
from ..structure.codings import Custom, Factor
from ..structure.design import measure, parameter_columns
from ..structure.layout import RowOrder, observation_order, require_row_order, spans
from ..structure.span import outside_span, require_comparable, require_rank
from .arithmetic import FLOATS, column_scales

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# A target column this far from the source's span, relative to its size, is outside it.
_SPAN_SLACK = 1e-8


def coding(factor: Factor, values: Iterable[object] | None = None) -> Labelled[Array]:
    """The design rows of the observed `values` (by default each level once), intercept first."""
    table = factor.table()
    matrix = np.array(list(map(_scaled, table.entries.T, table.squared_divisors))).T
    if isinstance(factor.coding, Custom):
        require_rank(FLOATS.rank(matrix), matrix.shape[1], f"coding of {factor.name}")
    observed = factor.labels if values is None else list(map(str, values))
    return Labelled(matrix[factor.codes(observed)], observed, table.columns)


def design(model: Model, blocks: Any, rows: RowOrder = "logit") -> Labelled[csr_array]:
    """D_block or D_obs, as a sparse array."""
    matrices = model.read_blocks(blocks, FLOATS.read, "blocks")
    matrix = _sparse_design(matrices, np.argsort(model.positions), rows)
    return Labelled(matrix, model.stacked_rows(matrices, rows), model.coefficients)


def constrained_design(
    model: Model, blocks: Any, parameters: Any, rows: RowOrder = "logit"
) -> Labelled[csr_array]:
    """The design with one column for each distinct name in `parameters`."""
    matrices = model.read_blocks(blocks, FLOATS.read, "blocks")
    names, columns = parameter_columns(model.read_parameters(parameters), model.widths)
    matrix = _sparse_design(matrices, np.array(columns), rows)
    matrix.sum_duplicates()
    return Labelled(matrix, model.stacked_rows(matrices, rows), names)


def permutation(model: Model, n: int) -> Labelled[csr_array]:
    """P, with D_obs = P·D_block."""
    order = observation_order(n, len(model.logits))
    size = len(order)
    matrix = _csr(np.ones(size), order, np.arange(size + 1), size)
    return Labelled(
        matrix, StackedRows(n, model.logits, "observation"), StackedRows(n, model.logits, "logit")
    )


def reparameterization(source: Any, target: Any) -> Labelled[Array]:
    """A, with target = source·A."""
    old, new = FLOATS.read(source, "source", 2), FLOATS.read(target, "target", 2)
    require_comparable(old, new)
    width = old.shape[1]
    scales = column_scales(old)
    solution, _, rank, _ = np.linalg.lstsq(old / scales, new)
    require_rank(int(rank), width, "source")
    matrix = solution / scales[:, None]
    missed = np.abs(old @ matrix - new).max(axis=0) > _SPAN_SLACK * column_scales(new)
    if missed.any():
        raise outside_span(int(missed.argmax()))
    require_rank(FLOATS.rank(new), width, "target")
    return between_designs(matrix, source, target, width)


def _scaled(column: Array, squared_divisor: Any) -> Array:
    if squared_divisor == 1:
        return FLOATS.read(column, "contrast matrix", 1)
    # Dividing the squares first keeps the integers of a high degree from overflowing.
    squares = [float(Fraction(entry * entry, squared_divisor)) for entry in column]
    scaled: Array = np.where(column < 0, -1, 1) * np.sqrt(squares)
    return scaled


def _sparse_design(blocks: Sequence[Array], columns: Array, rows: RowOrder) -> csr_array:
    """Write the CSR arrays directly. `columns` is where each column of each block goes."""
    require_row_order(rows)
    n, widths = measure(blocks)
    index_type = np.int32 if n * sum(widths) < 2**31 else np.int64
    columns, lengths = columns.astype(index_type), np.array(widths, index_type)
    if rows == "observation":
        data = np.concatenate(blocks, axis=1, out=np.empty((n, sum(widths)))).ravel()
        indices = np.tile(columns, n)
        row_lengths = np.tile(lengths, n)
    else:
        data = np.concatenate(blocks, axis=None)
        indices = np.empty(len(data), index_type)
        for span in spans(widths):
            indices[n * span.start : n * span.stop].reshape(n, -1)[:] = columns[span]
        row_lengths = np.repeat(lengths, n)
    starts = np.zeros(len(row_lengths) + 1, index_type)
    np.cumsum(row_lengths, out=starts[1:])
    return _csr(data, indices, starts, int(columns.max()) + 1)


def _csr(data: Array, indices: Array, starts: Array, width: int) -> csr_array:
    from scipy.sparse import csr_array  # It takes longer to load than most jobs take to run.

    return csr_array((data, indices, starts), shape=(len(starts) - 1, width))
