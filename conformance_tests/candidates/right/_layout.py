"""Bookkeeping of positions and names, with no arithmetic on the data."""

from itertools import accumulate, chain, pairwise


def logits_of(categories, baseline):
    return [category for category in categories if category != baseline]


def widths_of(blocks):
    return [len(block[0]) for block in blocks]


def spans(widths):
    return [slice(*ends) for ends in pairwise(accumulate(widths, initial=0))]


def split(vector, widths):
    return [vector[span] for span in spans(widths)]


def flatten(lists):
    return list(chain.from_iterable(lists))


def distinct_names(parameters):
    return list(dict.fromkeys(flatten(parameters)))


def row_order(n, logits, rows):
    """The (observation, logit) of each row of a stacked design."""
    if rows == "logit":
        return [(i, j) for j in range(logits) for i in range(n)]
    return [(i, j) for i in range(n) for j in range(logits)]


def transpose(matrix):
    return [list(column) for column in zip(*matrix, strict=True)]
