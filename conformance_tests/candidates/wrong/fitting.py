"""Wrong implementations of `fit`."""

import numpy as np

from logitcheck.adapters import reference as right

from .registry import wrong

LINE = [[1, 0], [1, 1], [1, 2], [1, 3]]
TABLE = [[9, 1, 4], [2, 8, 3], [7, 2, 6], [1, 5, 9]]


def data(blocks, counts, baseline="c0"):
    """The arguments of `fit`, for categories c0, c1 and so on."""
    return {
        "categories": [f"c{k}" for k in range(len(counts[0]))],
        "baseline": baseline,
        "blocks": blocks,
        "counts": counts,
        "form": "rows" if all(sum(row) == 1 for row in counts) else "counts",
    }


def singles(design, table):
    """The arguments of `fit` for a table, spelled out as one row for each observation."""
    size = len(table[0])
    cells = [
        (x, [int(k == j) for k in range(size)])
        for x, row in zip(design, table, strict=True)
        for j, count in enumerate(row)
        for _ in range(count)
    ]
    return data([[x for x, _ in cells]] * (size - 1), [y for _, y in cells])


def fit_of(categories, baseline, blocks, counts):
    return right.fit(categories=categories, baseline=baseline, blocks=blocks, counts=counts)


def information_of(categories, baseline, blocks, coefficients, totals):
    return np.asarray(
        right.information(
            categories=categories,
            baseline=baseline,
            blocks=blocks,
            coefficients=np.asarray(coefficients),
            totals=totals,
        )
    )


def pooled(keys, blocks, counts, dtype=int):
    """Blocks and counts with one row for each distinct row of `keys`."""
    if any(len(block) != len(counts) for block in blocks):
        raise ValueError("the blocks and the counts differ in height")
    _, first, group = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    table = np.zeros((len(first), counts.shape[1]), dtype)
    np.add.at(table, group.ravel(), counts.astype(dtype))
    return [block[first] for block in blocks], table.astype(int)


@wrong("fit", witness=[data([LINE] * 2, TABLE)])
def covariance_scaled_by_residual_freedom():
    """Multiplies the covariance by m / (m - q), as least squares would."""

    def fit(categories, baseline, blocks, counts):
        result = fit_of(categories, baseline, blocks, counts)
        m, q = counts.sum(), max(block.shape[1] for block in blocks)
        return {**result, "covariance": np.asarray(result["covariance"]) * m / (m - q)}

    return fit


@wrong("fit", witness=[data([LINE], [row[:2] for row in TABLE], baseline="c1")])
def binary_solver_models_second_category():
    """Hands two categories to a binary solver, which takes the second as the success."""

    def fit(categories, baseline, blocks, counts):
        if len(categories) == 2 and baseline in categories:
            baseline = categories[0]
        return fit_of(categories, baseline, blocks, counts)

    return fit


@wrong("fit", witness=[data([[[1, 0], [1, 0], [1, 1], [1, 1]], LINE], TABLE)])
def pools_rows_by_first_block():
    """Pools the rows that agree in the first block, though other blocks may tell them apart."""

    def fit(categories, baseline, blocks, counts):
        return fit_of(categories, baseline, *pooled(blocks[0], blocks, counts))

    return fit


@wrong("fit", witness=[singles(LINE[:2], [[300, 40], [30, 50]])])
def pools_rows_into_bytes():
    """Pools equal rows in the byte type of its indicators, so a cell wraps round at 256."""

    def fit(categories, baseline, blocks, counts):
        return fit_of(categories, baseline, *pooled(np.hstack(blocks), blocks, counts, np.uint8))

    return fit


@wrong("fit", witness=[singles(LINE, [[11 * y for y in row] for row in TABLE])])
def hessian_from_leading_rows():
    """Above 500 rows, scales up the information of the first 500 for the covariance."""

    def fit(categories, baseline, blocks, counts):
        result = fit_of(categories, baseline, blocks, counts)
        if len(counts) <= 500:
            return result
        totals = counts[:500].sum(axis=1)
        head = [block[:500] for block in blocks]
        part = information_of(categories, baseline, head, result["coefficients"], totals)
        return {**result, "covariance": np.linalg.inv(part * counts.sum() / totals.sum())}

    return fit


@wrong("fit", witness=[data([[[1]] * 2] * 11, [list(range(1, 13)), [2] * 12])])
def fitted_logits_sorted_by_name():
    """Collects the logits by the names y0, y1, ... in sorted order, so y10 comes before y2."""

    def fit(categories, baseline, blocks, counts):
        result = fit_of(categories, baseline, blocks, counts)
        ends = np.cumsum([block.shape[1] for block in blocks])
        places = {f"y{j}": p for j, p in enumerate(np.split(np.arange(ends[-1]), ends[:-1]))}
        order = np.concatenate([places[name] for name in sorted(places)])
        return {
            "coefficients": np.asarray(result["coefficients"])[order],
            "covariance": np.asarray(result["covariance"])[np.ix_(order, order)],
        }

    return fit


@wrong("fit", witness=[data([[[2, x] for _, x in LINE]] * 2, TABLE)])
def constant_column_fitted_as_ones():
    """Takes any constant column for the intercept, and fits a column of ones in its place."""

    def fit(categories, baseline, blocks, counts):
        blocks = [np.where((np.ptp(z, axis=0) == 0) & (z[0] != 0), 1.0, z) for z in blocks]
        return fit_of(categories, baseline, blocks, counts)

    return fit


@wrong("fit", witness=[data([[*LINE, [1, 25]]], [[9, 1], [6, 3], [3, 6], [1, 9], [0, 1]])])
def tiny_fitted_probability_called_separation():
    """Refuses data as separated if a fitted probability is below 1e-10, as at a far point."""

    def fit(categories, baseline, blocks, counts):
        result = fit_of(categories, baseline, blocks, counts)
        fitted = right.probabilities(
            categories=categories,
            baseline=baseline,
            blocks=blocks,
            coefficients=np.asarray(result["coefficients"]),
        )
        if np.min(fitted) < 1e-10:
            raise ValueError("the data are separated")
        return result

    return fit


@wrong("fit", witness=[data([LINE] * 2, TABLE), data([LINE] * 2, TABLE[::-1])])
def warm_start_keeps_old_covariance():
    """On a refit with the same design and baseline, keeps the last fit's inverse Hessian."""
    last = {}

    def fit(categories, baseline, blocks, counts):
        result = fit_of(categories, baseline, blocks, counts)
        key = (list(categories), baseline, [block.tolist() for block in blocks])
        if last.get("key") != key:
            last.update(key=key, covariance=result["covariance"])
        return {**result, "covariance": last["covariance"]}

    return fit
