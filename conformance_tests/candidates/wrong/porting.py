"""Wrong implementations with the bugs that come of porting or optimizing right ones."""

import re
from statistics import NormalDist

import numpy as np

from logitcheck.adapters import reference as right

from .registry import wrong

ABC = {"categories": ["A", "B", "C"], "baseline": "A"}
LINE = [[1, 0], [1, 2]]
BETA = [0.2, 0.5, -0.4, -0.1]
SIGMA = [
    [0.5, 0.1, 0.2, -0.1],
    [0.1, 0.4, 0.05, 0.1],
    [0.2, 0.05, 0.6, 0.1],
    [-0.1, 0.1, 0.1, 0.3],
]
FITTED = {**ABC, "coefficients": BETA, "covariance": SIGMA, "level": 0.95}
PAIR = {**FITTED, "point": [[1, 2], [1, 2]], "a": "B", "b": "C"}
TABLE = [[9, 3, 2], [6, 5, 4], [4, 6, 7], [2, 5, 11]]


def starts(arrays):
    """Where each logit's coefficients start, and then their number."""
    return np.cumsum([0, *(array.shape[-1] for array in arrays)])


def every_logit(categories, baseline, blocks, coefficients):
    """The n by K predictors, with the baseline's zeros. An invalid model is refused."""
    right.probabilities(categories, baseline, blocks, coefficients)
    eta = np.reshape(right.predictors(blocks, coefficients, "logit"), (len(blocks), -1)).T
    return np.insert(eta, categories.index(baseline), 0, axis=1)


def inference(estimate, variance, level):
    """The fields of an inference with this estimate and variance."""
    se = np.sqrt(max(variance, 0))
    half = NormalDist().inv_cdf((1 + level) / 2) * se
    ends = {"estimate": estimate, "lower": estimate - half, "upper": estimate + half}
    with np.errstate(over="ignore"):
        odds = {f"exp_{name}": np.exp(value) for name, value in ends.items()}
    return {**ends, **odds, "variance": variance, "se": se}


def tabulated(design, counts):
    """The arguments of `fit` for three categories that share a design."""
    return {**ABC, "blocks": [design, design], "counts": counts, "form": "counts"}


def score(categories, baseline, blocks, counts, coefficients):
    """The gradient of the log-likelihood."""
    p = right.probabilities(categories, baseline, blocks, coefficients)
    residuals = counts - counts.sum(axis=1, keepdims=True) * p
    residuals = np.delete(residuals, categories.index(baseline), axis=1)
    return np.concatenate([z.T @ r for z, r in zip(blocks, residuals.T, strict=True)])


@wrong(
    "coding",
    witness=[
        {"levels": ["a", "c", "e"], "values": ["a", "d"], "scheme": "helmert", "reference": None}
    ],
)
def binary_search_hit_never_confirmed():
    """Finds values by binary search, so an unknown one becomes the next level in sorted order."""

    def coding(levels, values, scheme, reference):
        ordered = np.array(sorted(levels), dtype=object)
        found = ordered[np.searchsorted(ordered, np.array(values, dtype=object))]
        return right.coding(levels, list(found), scheme, reference)

    return coding


@wrong(
    "coding",
    witness=[
        {"levels": ["a", "b", "c"], "values": ["b", "a"], "scheme": "treatment", "reference": "a"}
    ],
)
def indicators_sized_by_largest_code():
    """Counts the indicators from the largest code seen, losing unobserved levels at the end."""

    def coding(levels, values, scheme, reference):
        result = right.coding(levels, values, scheme, reference)
        if scheme != "treatment":
            return result
        return result[:, : 1 + max(levels.index(label) for label in [*values, reference])]

    return coding


DOSES = [f"dose {k}" for k in range(24)]


@wrong(
    "coding",
    witness=[{"levels": DOSES, "values": DOSES, "scheme": "polynomial", "reference": None}],
)
def polynomial_recurrence_wraps_in_int64():
    """Runs the integer recurrence in 64 bits, which wrap round when there are many levels."""

    def coding(levels, values, scheme, reference):
        result = right.coding(levels, values, scheme, reference)
        if scheme != "polynomial":
            return result
        size = len(levels)
        x = 2 * np.arange(1, size + 1, dtype=np.int64) - size - 1
        t = [np.ones_like(x), x]
        for k in range(1, size - 1):
            t.append(((2 * k + 1) * x * t[k] - k * (size**2 - k**2) * t[k - 1]) // (k + 1))
        table = np.array(t, dtype=float).T
        table[:, 1:] /= np.linalg.norm(table[:, 1:], axis=0)
        return table[[levels.index(value) for value in values]]

    return coding


@wrong("design", witness=[{"blocks": [LINE, [[1, 0], [1, 0]]], "rows": "logit"}])
def sparse_triplets_decide_the_shape():
    """Infers the shape from the nonzero entries, losing final rows and columns of zeros."""

    def design(blocks, rows):
        result = right.design(blocks, rows)
        i, k = np.nonzero(result)
        return result[: i.max(initial=0) + 1, : k.max(initial=0) + 1]

    return design


@wrong("design", witness=[{"blocks": [LINE, [[1, 0], [1, 2], [1, 5]]], "rows": "logit"}])
def misfit_block_turned_on_its_side():
    """Transposes a block of the wrong height if its width would fit, instead of refusing it."""

    def design(blocks, rows):
        n = len(blocks[0])
        return right.design([z.T if len(z) != n == z.shape[1] else z for z in blocks], rows)

    return design


@wrong(
    "constrained_design",
    witness=[{"blocks": [LINE, LINE], "rows": "logit", "parameters": [["a", "a"], ["b", "a"]]}],
)
def ties_within_a_block_scattered_once():
    """Adds each block with a buffered +=, so of two columns with one name only the last counts."""

    def constrained_design(blocks, rows, parameters):
        result = np.zeros_like(right.constrained_design(blocks, rows, parameters))
        names = list(dict.fromkeys(name for block in parameters for name in block))
        parts = np.split(right.design(blocks, rows), starts(blocks)[1:-1], axis=1)
        for part, block in zip(parts, parameters, strict=True):
            result[:, [names.index(name) for name in block]] += part
        return result

    return constrained_design


@wrong(
    "constrained_design",
    witness=[
        {
            "blocks": [LINE, LINE],
            "rows": "logit",
            "parameters": [["a1", "poly(x, 2)"], ["a2", "poly(x, 2)"]],
        }
    ],
)
def names_passed_as_comma_separated_text():
    """Joins a block's names with commas and splits them again, so `poly(x, 2)` is two names."""

    def constrained_design(blocks, rows, parameters):
        passed = [",".join(block).split(",") for block in parameters]
        return right.constrained_design(blocks, rows, passed)

    return constrained_design


@wrong(
    "constrained_design",
    witness=[
        {"blocks": [LINE, LINE], "rows": "logit", "parameters": [["a", "x"], ["b", "x"]]},
        {"blocks": [LINE, LINE], "rows": "logit", "parameters": [["b", "x"], ["a", "x"]]},
    ],
)
def parameter_numbers_outlive_the_call():
    """Numbers names in a table that is never cleared, so earlier calls set the column order."""
    numbers = {}

    def constrained_design(blocks, rows, parameters):
        result = right.constrained_design(blocks, rows, parameters)
        names = dict.fromkeys(name for block in parameters for name in block)
        return result[:, np.argsort([numbers.setdefault(name, len(numbers)) for name in names])]

    return constrained_design


@wrong("permutation", witness=[{"n": 49, "logits": 2}])
def divides_by_multiplying_with_reciprocal():
    """Truncates position * (1/n) for the logit, which falls short for n = 49, 98, 103 and more."""

    def permutation(n, logits):
        column = np.arange(n * logits)
        result = np.zeros((n * logits, n * logits))
        result[column % n * logits + (column * (1 / n)).astype(int), column] = 1
        return result

    return permutation


@wrong("permutation", witness=[{"n": 2, "logits": 6}, {"n": 3, "logits": 4}])
def permutation_rebuilt_only_when_resized():
    """Keeps the last matrix for as long as the product nJ stays the same."""
    kept = np.zeros((0, 0))

    def permutation(n, logits):
        nonlocal kept
        if len(kept) != n * logits:
            kept = right.permutation(n, logits)
        return kept

    return permutation


@wrong(
    "predictors",
    witness=[{"blocks": [[list(range(1, 20))]], "coefficients": [0.5] * 19, "rows": "logit"}],
)
def unrolled_tail_does_not_fall_through():
    """Unrolls dot products of 16 terms or more by four, and adds just one of those left over."""

    def predictors(blocks, coefficients, rows):
        right.predictors(blocks, coefficients, rows)
        used = coefficients.copy()
        for block, end in zip(blocks, starts(blocks)[1:], strict=True):
            width = block.shape[1]
            if width >= 16:
                used[end - width % 4 : end - 1] = 0
        return right.predictors(blocks, used, rows)

    return predictors


@wrong(
    "predictors", witness=[{"blocks": [LINE, LINE], "coefficients": [0.2, 0.5], "rows": "logit"}]
)
def coefficients_recycled_when_they_divide():
    """Recycles too short a vector of coefficients, as R does silently if its length divides N."""

    def predictors(blocks, coefficients, rows):
        size = starts(blocks)[-1]
        if size % len(coefficients) == 0:
            coefficients = np.resize(coefficients, size)
        return right.predictors(blocks, coefficients, rows)

    return predictors


@wrong(
    "probabilities",
    witness=[{**ABC, "blocks": [[[1], [900]], [[1], [900]]], "coefficients": [1, 0.5]}],
)
def one_shift_for_all_rows():
    """Subtracts the largest logit of the whole table, so a row far below it becomes 0/0."""

    def probabilities(categories, baseline, blocks, coefficients):
        eta = every_logit(categories, baseline, blocks, coefficients)
        terms = np.exp(eta - eta.max())
        with np.errstate(invalid="ignore"):
            return terms / terms.sum(axis=1, keepdims=True)

    return probabilities


@wrong(
    "probabilities",
    witness=[
        {
            "categories": ["10", "1.0", "100", "120"],
            "baseline": "1.0",
            "blocks": [[[1]]] * 3,
            "coefficients": [0.2, -0.4, 1],
        }
    ],
)
def baseline_matched_as_a_pattern():
    """Matches the baseline as an anchored, unescaped pattern, so `1.0` also matches `100`."""

    def probabilities(categories, baseline, blocks, coefficients):
        matches = [label for label in categories if re.fullmatch(baseline, label)]
        if len(matches) != 1:
            raise ValueError("the baseline must match exactly one category")
        return right.probabilities(categories, matches[0], blocks, coefficients)

    return probabilities


def long_series(middle):
    """The arguments of `probabilities` for 600 rows, with this predictor in the middle one."""
    block = [[1, middle if i == 300 else i % 3] for i in range(600)]
    return {**ABC, "blocks": [block, block], "coefficients": BETA}


@wrong("probabilities", witness=[long_series(0), long_series(2)])
def memoized_under_printed_arguments():
    """Caches under the printed arguments, which leave out the middle of a large array."""
    cache = {}

    def probabilities(categories, baseline, blocks, coefficients):
        key = repr((categories, baseline, blocks, coefficients, [z.shape for z in blocks]))
        if key not in cache:
            cache[key] = right.probabilities(categories, baseline, blocks, coefficients)
        return cache[key]

    return probabilities


@wrong(
    "reparameterization",
    witness=[
        {
            "source": [[1, 1e7], [1, 2e7], [1, 4e7]],
            "target": [[1, 1e7], [0, 2e7], [1, 4e7]],
        }
    ],
)
def residual_measured_against_whole_target():
    """Compares the residual with the norm of all columns, so a large one hides a stray one."""

    def reparameterization(source, target):
        try:
            return right.reparameterization(source, target)
        except ValueError:
            width = source.shape[1]
            if source.shape != target.shape or any(
                np.linalg.matrix_rank(z) < width for z in (source, target)
            ):
                raise
            result = np.linalg.lstsq(source, target, rcond=None)[0]
            if np.linalg.norm(source @ result - target) > 1e-6 * np.linalg.norm(target):
                raise
            return result

    return reparameterization


@wrong(
    "reparameterization",
    witness=[{"source": [[1, 0, 0], [1, 1, 0], [1, 0, 1]], "target": [[1, 0], [1, 1], [1, 1]]}],
)
def span_checked_in_one_direction():
    """Checks only that the target lies in the source's span, so a narrower target passes."""

    def reparameterization(source, target):
        if target.shape[1] < source.shape[1]:
            rank = np.linalg.matrix_rank
            inside = rank(np.hstack([source, target])) == rank(source) == source.shape[1]
            if inside and rank(target) == target.shape[1]:
                return np.linalg.lstsq(source, target, rcond=None)[0]
        return right.reparameterization(source, target)

    return reparameterization


@wrong(
    "reparameterization",
    witness=[{"source": [[1, -1], [1, 0], [1, 1]], "target": [[1, 1], [1, 2], [1, 3]]}],
)
def orthogonal_shortcut_scales_columns():
    """For an orthogonal source, broadcasts the squared lengths over A's columns, not its rows."""

    def reparameterization(source, target):
        result = right.reparameterization(source, target)
        gram = source.T @ source
        if np.array_equal(gram, np.diag(np.diag(gram))):
            return source.T @ target / np.diag(gram)
        return result

    return reparameterization


@wrong(
    "recode",
    witness=[{"matrices": [[[1, -3], [0, 1]]] * 2, "coefficients": BETA, "covariance": SIGMA}],
)
def identity_test_reads_lower_triangle():
    """Skips a matrix whose lower triangle is that of the identity, as a centring's is."""

    def recode(matrices, coefficients, covariance):
        used = [np.tril(a) if np.array_equal(np.tril(a), np.eye(len(a))) else a for a in matrices]
        return right.recode(used, coefficients, covariance)

    return recode


@wrong(
    "recode",
    witness=[
        {"matrices": [[[1, 1], [1, -1]]], "coefficients": [1, 2], "covariance": [[1, 1], [1, 1]]}
    ],
)
def failed_cholesky_retried_with_jitter():
    """Adds 1e-6 to the diagonal of a singular covariance, so that it can be factored."""

    def recode(matrices, coefficients, covariance):
        try:
            np.linalg.cholesky(covariance)
        except np.linalg.LinAlgError:
            covariance = covariance + 1e-6 * np.eye(*covariance.shape)
        return right.recode(matrices, coefficients, covariance)

    return recode


@wrong(
    "rebase",
    witness=[
        {
            "categories": ["A", "B", "C", "D"],
            "baseline": "A",
            "new_baseline": "B",
            "coefficients": [0.2, -0.4, 0.7],
            "covariance": np.eye(3).tolist(),
        }
    ],
)
def pivot_zeroed_while_still_in_use():
    """Subtracts a view of the new baseline's row in place, so later logits subtract only zeros."""

    def rebase(categories, baseline, new_baseline, coefficients, covariance):
        result = right.rebase(categories, baseline, new_baseline, coefficients, covariance)
        table = coefficients.reshape(len(categories) - 1, -1)
        table = np.insert(table, categories.index(baseline), 0, axis=0)
        r = categories.index(new_baseline)
        pivot = table[r]
        for row in table:
            row -= pivot
        return {**result, "coefficients": np.delete(table, r, axis=0).ravel()}

    return rebase


@wrong(
    "rebase",
    witness=[
        {
            **ABC,
            "new_baseline": "B",
            "coefficients": [*BETA, 1],
            "covariance": np.eye(5).tolist(),
        }
    ],
)
def width_by_integer_division():
    """Takes N // J for the width, and ignores the coefficients that are left over."""

    def rebase(categories, baseline, new_baseline, coefficients, covariance):
        size = len(coefficients)
        if covariance.shape != (size, size):
            raise ValueError("the covariance does not match the coefficients")
        size -= size % (len(categories) - 1)
        return right.rebase(
            categories, baseline, new_baseline, coefficients[:size], covariance[:size, :size]
        )

    return rebase


@wrong(
    "contrast",
    witness=[
        {
            "categories": ["bus", "car", "train"],
            "baseline": "bus",
            "point": [[1, 2], [1, 2]],
            "a": "tr",
            "b": "car",
        }
    ],
)
def unique_abbreviation_accepted():
    """Completes a label that begins exactly one category, as R's partial matching does."""

    def contrast(categories, baseline, point, a, b):
        def complete(label):
            longer = [name for name in categories if label and name.startswith(label)]
            return longer[0] if len(longer) == 1 else label

        return right.contrast(categories, baseline, point, complete(a), complete(b))

    return contrast


@wrong(
    "contrast",
    witness=[
        {
            "categories": ["水", "茶", "酒"],
            "baseline": "水",
            "point": [[1, 2], [1, 2]],
            "a": "酒",
            "b": "茶",
        },
    ],
)
def labels_narrowed_to_latin_1():
    """Looks the pair up in a one-byte encoding, in which all other characters become `?`."""

    def contrast(categories, baseline, point, a, b):
        narrow = [label.encode("latin-1", "replace") for label in categories]
        a, b = (categories[narrow.index(x.encode("latin-1", "replace"))] for x in (a, b))
        return right.contrast(categories, baseline, point, a, b)

    return contrast


@wrong("wald", witness=[{**FITTED, "contrast": [1, 2, -1, -2], "level": 0.2}])
def low_level_read_as_alpha():
    """Takes a level below one half for a significance level, and uses its complement."""

    def wald(contrast, coefficients, covariance, level):
        return right.wald(contrast, coefficients, covariance, max(level, 1 - level))

    return wald


@wrong("wald", witness=[{**FITTED, "contrast": [1, 2, -1, -2], "level": 0.99999995}])
def quantile_argument_clipped():
    """Clips the quantile's argument at 1 - 1e-7, which narrows a genome-wide interval."""

    def wald(contrast, coefficients, covariance, level):
        level = min(level, 1 - 2e-7) if level < 1 else level
        return right.wald(contrast, coefficients, covariance, level)

    return wald


@wrong(
    "wald",
    witness=[
        {
            **FITTED,
            "contrast": [0, 1, 0, -1],
            "covariance": (1e-18 * np.array(SIGMA)).tolist(),
        }
    ],
)
def variance_floored_at_epsilon():
    """Raises a positive variance to machine epsilon at least, whatever the units."""

    def wald(contrast, coefficients, covariance, level):
        result = right.wald(contrast, coefficients, covariance, level)
        floor = np.finfo(float).eps
        if 0 < result["variance"] < floor:
            return inference(result["estimate"], floor, level)
        return result

    return wald


@wrong("log_odds", witness=[{**PAIR, "point": [[1, 2], [1, -3]]}])
def cross_term_takes_the_mirror_block():
    """Reads a square block between two logits in column-major order, and so transposes it."""

    def log_odds(categories, baseline, point, a, b, coefficients, covariance, level):
        result = right.log_odds(categories, baseline, point, a, b, coefficients, covariance, level)
        if a == b or baseline in (a, b):
            return result
        logits = [label for label in categories if label != baseline]
        j, k, edge = logits.index(a), logits.index(b), starts(point)
        if len(point[j]) != len(point[k]):
            return result
        block = covariance[edge[j] : edge[j + 1], edge[k] : edge[k + 1]]
        variance = result["variance"] + 2 * point[j] @ (block - block.T) @ point[k]
        return inference(result["estimate"], variance, level)

    return log_odds


@wrong("log_odds", witness=[{**PAIR, "a": "A"}])
def inverted_odds_keep_their_ends():
    """Inverts the reverse pair's odds when a is the baseline, without exchanging their ends."""

    def log_odds(categories, baseline, point, a, b, coefficients, covariance, level):
        result = right.log_odds(categories, baseline, point, a, b, coefficients, covariance, level)
        if a == baseline:
            return {**result, "exp_lower": result["exp_upper"], "exp_upper": result["exp_lower"]}
        return result

    return log_odds


@wrong("log_odds", witness=[PAIR, {**PAIR, "baseline": "C"}])
def logit_positions_remembered_without_baseline():
    """Keeps the labels' block positions until the categories change, even if the baseline does."""
    kept = {}

    def log_odds(categories, baseline, point, a, b, coefficients, covariance, level):
        if baseline not in categories:
            raise ValueError("the baseline is not a category")
        if kept.get("categories") != list(categories):
            kept.update(categories=list(categories), baseline=baseline)
        baseline = kept["baseline"]
        return right.log_odds(categories, baseline, point, a, b, coefficients, covariance, level)

    return log_odds


@wrong("log_odds_ratio", witness=[{**PAIR, "versus": [[1, 2], [1, 0]]}])
def no_change_judged_from_first_logit():
    """Answers a ratio of 1 as soon as the first logit's two design vectors are equal."""

    def log_odds_ratio(categories, baseline, point, versus, a, b, coefficients, covariance, level):
        result = right.log_odds_ratio(
            categories, baseline, point, versus, a, b, coefficients, covariance, level
        )
        return inference(0.0, 0.0, level) if np.array_equal(point[0], versus[0]) else result

    return log_odds_ratio


@wrong(
    "log_odds_ratio",
    witness=[{**PAIR, "point": [[1, 0], [1, 0]], "versus": [[0, 1], [0, 1]]}],
)
def indicator_difference_wraps_unsigned():
    """Holds points of zeros and ones as unsigned bytes, in which 0 - 1 is 255."""

    def log_odds_ratio(categories, baseline, point, versus, a, b, coefficients, covariance, level):
        rest = (a, b, coefficients, covariance, level)
        result = right.log_odds_ratio(categories, baseline, point, versus, *rest)
        if not np.isin(np.concatenate([*point, *versus]), (0, 1)).all():
            return result
        steps = [
            (x.astype(np.uint8) - y.astype(np.uint8)).astype(float)
            for x, y in zip(point, versus, strict=True)
        ]
        return right.log_odds(categories, baseline, steps, *rest)

    return log_odds_ratio


@wrong(
    "information",
    witness=[{**ABC, "blocks": [[[1, 1]] * 300] * 2, "coefficients": BETA, "totals": [1] * 300}],
)
def chunks_share_their_end_rows():
    """Sums chunks of 256 rows with inclusive ends, so each row at a seam counts twice."""

    def information(categories, baseline, blocks, coefficients, totals):
        counted = totals.copy()
        counted[256::256] *= 2
        return right.information(categories, baseline, blocks, coefficients, counted)

    return information


@wrong(
    "information",
    witness=[{**ABC, "blocks": [[[1], [1]]] * 2, "coefficients": [-30, 0], "totals": [3, 4]}],
)
def working_weights_have_a_floor():
    """Keeps p(1 - p) at 1e-8 or more, as a guard copied from reweighted least squares does."""

    def information(categories, baseline, blocks, coefficients, totals):
        result = np.array(right.information(categories, baseline, blocks, coefficients, totals))
        p = right.probabilities(categories, baseline, blocks, coefficients)
        p = np.delete(p, categories.index(baseline), axis=1)
        added = totals[:, None] * np.maximum(1e-8 - p * (1 - p), 0)
        edge = starts(blocks)
        for j, z in enumerate(blocks):
            result[edge[j] : edge[j + 1], edge[j] : edge[j + 1]] += z.T * added[:, j] @ z
        return result

    return information


@wrong(
    "information",
    witness=[
        {**ABC, "blocks": [[[1, 0], [1, 1], [1, 2]]] * 2, "coefficients": BETA, "totals": [3, 0, 5]}
    ],
)
def row_without_trials_ends_the_loop():
    """Has `break` for `continue` at a row with no trials, and so loses all the later rows."""

    def information(categories, baseline, blocks, coefficients, totals):
        reached = np.logical_and.accumulate(totals > 0)
        return right.information(categories, baseline, blocks, coefficients, totals * reached)

    return information


@wrong("fit", witness=[tabulated([[1, 1e5 * k] for k in range(1, 5)], TABLE)])
def covariance_by_truncated_pseudoinverse():
    """Inverts the information with a relative cutoff of 1.5e-8, as R's ginv does by default."""

    def fit(categories, baseline, blocks, counts):
        beta = right.fit(categories, baseline, blocks, counts)["coefficients"]
        hessian = right.information(categories, baseline, blocks, beta, counts.sum(axis=1))
        return {"coefficients": beta, "covariance": np.linalg.pinv(hessian, 1.5e-8)}

    return fit


@wrong("fit", witness=[tabulated([[1, 1e-4 * k] for k in range(4)], TABLE)])
def capped_steps_run_out_silently():
    """Caps each Newton step at 10, and returns whatever it has after 100 of them."""

    def fit(categories, baseline, blocks, counts):
        right.fit(categories, baseline, blocks, counts)
        beta, totals = np.zeros(starts(blocks)[-1]), counts.sum(axis=1)
        for _ in range(100):
            hessian = right.information(categories, baseline, blocks, beta, totals)
            gradient = score(categories, baseline, blocks, counts, beta)
            step = np.linalg.solve(hessian, gradient)
            if step @ gradient < 1e-14:
                break
            beta = beta + step / max(1, np.abs(step).max() / 10)
        return {"coefficients": beta, "covariance": np.linalg.inv(hessian)}

    return fit


@wrong(
    "fit",
    witness=[tabulated([[1, k] for k in range(3)], [[9, 5, 2], [4, 4, 6], [2, 6, 7]])],
)
def balanced_categories_stop_at_the_start():
    """Tests only the first column's scores at β = 0, so equally common categories stop it there."""

    def fit(categories, baseline, blocks, counts):
        result = right.fit(categories, baseline, blocks, counts)
        edge = starts(blocks)
        zero = np.zeros(edge[-1])
        if np.abs(score(categories, baseline, blocks, counts, zero)[edge[:-1]]).max() > 1e-8:
            return result
        hessian = right.information(categories, baseline, blocks, zero, counts.sum(axis=1))
        return {"coefficients": zero, "covariance": np.linalg.inv(hessian)}

    return fit


@wrong("fit", witness=[tabulated([[k, 1] for k in range(4)], TABLE)])
def centring_undone_in_first_column():
    """Centres a design with an intercept, and puts the shift back in column 1 wherever that is."""

    def fit(categories, baseline, blocks, counts):
        centred, undo = [], []
        for z in blocks:
            ones = (z == 1).all(axis=0)
            means = np.where(ones, 0, z.mean(axis=0)) * ones.any()
            centred.append(z - means)
            undo.append(np.eye(len(means)))
            undo[-1][0] -= means
        result = right.fit(categories, baseline, centred, counts)
        beta, sigma = result["coefficients"], result["covariance"]
        edge = starts(blocks)
        back = np.zeros_like(sigma)
        for j, matrix in enumerate(undo):
            back[edge[j] : edge[j + 1], edge[j] : edge[j + 1]] = matrix
        return {"coefficients": back @ beta, "covariance": back @ sigma @ back.T}

    return fit


@wrong(
    "fit",
    witness=[tabulated([[1, k] for k in (0, 1, 1, 2, 3)], [*TABLE[:2], *TABLE[1:]])],
)
def repeated_table_rows_deduplicated():
    """Drops a row of a table of counts that repeats another, as if it had been entered twice."""

    def fit(categories, baseline, blocks, counts):
        result = right.fit(categories, baseline, blocks, counts)
        if (np.count_nonzero(counts, axis=1) == 1).all():
            return result
        keep = np.unique(np.hstack([*blocks, counts]), axis=0, return_index=True)[1]
        return right.fit(categories, baseline, [z[keep] for z in blocks], counts[keep])

    return fit
