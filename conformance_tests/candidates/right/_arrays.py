"""Array plumbing that several routes share. It keeps the type of its arguments."""

import numpy as np
from _layout import distinct_names, flatten, split, widths_of


def by_observation(n, logits):
    """For each row stacked by observation, its position when stacked by logit."""
    return np.arange(n * logits).reshape(logits, n).T.ravel()


def predictor_table(blocks, coefficients):
    return np.column_stack(list(map(np.dot, blocks, split(coefficients, widths_of(blocks)))))


def stack(table, rows):
    return table.ravel(order="F" if rows == "logit" else "C")


def with_baseline(table, categories, baseline, value=0):
    return np.insert(table, categories.index(baseline), value, axis=-1)


def owners(widths):
    """The logit of each coefficient."""
    return np.repeat(np.arange(len(widths)), widths)


def parameter_columns(parameters):
    names = distinct_names(parameters)
    return np.array([names.index(name) for name in flatten(parameters)])


def category_vectors(categories, baseline, point):
    """The vectors e_j, with one row for each category."""
    mask = owners(list(map(len, point)))[:, None] == np.arange(len(point))
    return with_baseline(mask * np.concatenate(point)[:, None], categories, baseline).T


def pair_difference(entries, categories, a, b):
    return entries[categories.index(a)] - entries[categories.index(b)]


def rebase_rows(array, categories, baseline, new_baseline):
    """Restate the first axis, which runs over the coefficients, against the new baseline."""
    parts = array.reshape(len(categories) - 1, -1)
    parts = np.insert(parts, categories.index(baseline), 0, axis=0)
    new = categories.index(new_baseline)
    return np.delete(parts - parts[new], new, axis=0).reshape(array.shape)


def recode_rows(array, matrices):
    return np.concatenate(list(map(np.dot, matrices, split(array, widths_of(matrices)))))


def transform(t, coefficients, covariance):
    return {"coefficients": t @ coefficients, "covariance": t @ covariance @ t.T}
