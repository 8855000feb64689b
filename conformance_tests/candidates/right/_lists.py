"""Linear algebra on lists, for any type of number, with naive left-to-right sums."""

from _checks import require_rank
from _layout import flatten, logits_of, row_order, spans, split, transpose, widths_of


def total(terms):
    # The built-in sum compensates.
    result = 0
    for term in terms:
        result = result + term
    return result


def dot(left, right):
    return total(x * y for x, y in zip(left, right, strict=True))


def times(matrix, vector):
    return [dot(row, vector) for row in matrix]


def product(left, right):
    columns = transpose(right)
    return [times(columns, row) for row in left]


def eliminate(source, target, tolerance):
    """Solve source·A = target by Gaussian elimination, pivoting among all the rows."""
    width = len(source[0])
    rows = [[*left, *right] for left, right in zip(source, target, strict=True)]
    smallest = tolerance * max(map(abs, flatten(source)))
    for k in range(width):
        rows[k:] = sorted(rows[k:], key=lambda row, k=k: -abs(row[k]))
        require_rank(abs(rows[k][k]) > smallest)
        for row in rows[k + 1 :]:
            factor = row[k] / rows[k][k]
            row[:] = [x - factor * y for x, y in zip(row, rows[k], strict=True)]
    return back_substitute(rows, width)


def back_substitute(rows, width):
    """Solve R·A = B, where `rows` begins with [R B] and R is upper triangular."""
    solution = [None] * width
    for k in reversed(range(width)):
        solution[k] = [
            (right - total(rows[k][m] * solution[m][c] for m in range(k + 1, width))) / rows[k][k]
            for c, right in enumerate(rows[k][width:])
        ]
    return solution


def padded_rows(blocks, rows):
    places = spans(widths_of(blocks))
    size = places[-1].stop
    return [
        [0] * places[j].start + list(blocks[j][i]) + [0] * (size - places[j].stop)
        for i, j in row_order(len(blocks[0]), len(blocks), rows)
    ]


def merge_columns(matrix, own_names, names):
    return [
        [total(x for x, own in zip(row, own_names, strict=True) if own == name) for name in names]
        for row in matrix
    ]


def predictor_table(blocks, coefficients, dot=dot):
    """The predictors, with one row for each observation."""
    betas = split(coefficients, widths_of(blocks))
    return [list(map(dot, vectors, betas)) for vectors in zip(*blocks, strict=True)]


def signed_point(categories, baseline, point, a, b):
    return [
        ((logit == a) - (logit == b)) * entry
        for logit, z in zip(logits_of(categories, baseline), point, strict=True)
        for entry in z
    ]


def map_fit(linear_map, coefficients, covariance):
    """Apply a map of vectors to the coefficients, and to both sides of their covariance."""
    half = transpose(map(linear_map, covariance))
    return {"coefficients": linear_map(coefficients), "covariance": list(map(linear_map, half))}


def recode_vector(matrices, vector):
    return flatten(map(times, matrices, split(vector, widths_of(matrices))))


def rebase_vector(categories, baseline, new_baseline, vector):
    logits = logits_of(categories, baseline)
    width = len(vector) // len(logits)
    parts = dict(zip(logits, split(vector, [width] * len(logits)), strict=True))
    parts[baseline] = [0] * width
    return [
        parts[category][k] - parts[new_baseline][k]
        for category in logits_of(categories, new_baseline)
        for k in range(width)
    ]
