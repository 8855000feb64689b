"""Tables of contrasts that several routes share, with one row for each level."""

import numpy as np


def by_matrices(levels, scheme, reference, dtype=np.float64):
    """Any scheme but the polynomial, cut from identity and triangular matrices."""
    size = len(levels)
    steps = np.arange(1, size, dtype=dtype)
    below = np.tri(size, size - 1, -1, dtype=dtype)
    if scheme == "helmert":
        return below - 1 + steps * np.eye(size, size - 1, -1, dtype=dtype)
    if scheme == "difference":
        return (steps - size * (1 - below)) / size
    table = np.delete(np.eye(size, dtype=dtype), levels.index(reference), axis=1)
    if scheme == "sum":
        table[levels.index(reference)] = -1
    return table


def by_entries(levels, scheme, reference, number):
    """Any scheme but the polynomial, entry by entry, in the type `number`."""
    size = len(levels)
    others = [level for level in levels if level != reference]

    def entry(position, k):
        if scheme == "helmert":
            return number(-1 if position < k else k if position == k else 0)
        if scheme == "difference":
            return number(k) / size - (position < k)
        if scheme == "sum" and levels[position] == reference:
            return number(-1)
        return number(levels[position] == others[k - 1])

    return [[entry(position, k) for k in range(1, size)] for position in range(size)]


def by_hypotheses(levels, scheme, reference):
    """The inverse of the table with its intercept: what each coefficient estimates."""
    size = len(levels)
    identity, mean = np.eye(size), np.full(size, 1 / size)
    if scheme == "difference":
        return np.vstack([mean, np.diff(identity, axis=0)])
    if scheme == "helmert":
        rises = [(identity[k] - identity[:k].mean(axis=0)) / (k + 1) for k in range(1, size)]
        return np.vstack([mean, *rises])
    origin = identity[levels.index(reference)] if scheme == "treatment" else mean
    return np.vstack([origin, np.delete(identity, levels.index(reference), axis=0) - origin])


def design_rows(table, levels, values):
    return [[1, *table[levels.index(value)]] for value in values]
