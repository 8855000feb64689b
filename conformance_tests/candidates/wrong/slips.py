"""Wrong implementations with the slips of everyday library code: habits, shortcuts and guards."""

import re

import numpy as np

from logitcheck.adapters import reference as right

from .fitting import data, singles
from .porting import ABC, BETA, FITTED, LINE, PAIR, SIGMA, TABLE, every_logit, inference, starts
from .registry import wrong

DOSES = [[1, 0], [1, 1], [1, 2], [1, 3]]
SHEAR = [[1, 1], [0, 2]]
ESTIMATES = {"coefficients": BETA, "covariance": SIGMA}
PAIRED = {**ABC, "point": LINE, "a": "B", "b": "C"}


def factor(levels, scheme, reference=None):
    """The arguments of `coding` for one observation of each level."""
    return {"levels": levels, "values": levels, "scheme": scheme, "reference": reference}


def spans(arrays):
    """Each logit's slice of the coefficients."""
    edges = starts(arrays)
    return [slice(edges[j], edges[j + 1]) for j in range(len(arrays))]


def names_in_order(parameters):
    """The distinct names, in order of first appearance."""
    return list(dict.fromkeys(name for names in parameters for name in names))


def holds_only(arrays, numbers):
    """Whether every entry of every array is one of these numbers."""
    return all(np.isin(array, numbers).all() for array in arrays)


@wrong("coding", witness=[factor(["a", "b", "c", "d"], "sum", "b")])
def sum_reference_traded_with_last_level():
    """Trades the reference with the last level to reuse contr.sum, and so disorders the columns."""

    def coding(levels, values, scheme, reference):
        levels = list(levels)
        if scheme == "sum":
            k = levels.index(reference)
            levels[k], levels[-1] = levels[-1], levels[k]
        return right.coding(levels, values, scheme, reference)

    return coding


@wrong("coding", witness=[factor(["smoker", "ex-smoker", "never"], "treatment", "ex-smoker")])
def levels_inside_the_reference_dropped():
    """Keeps a level if it is `not in reference`, which for a string tests for a substring."""

    def coding(levels, values, scheme, reference):
        result = right.coding(levels, values, scheme, reference)
        if scheme not in ("treatment", "sum"):
            return result
        others = [level for level in levels if level != reference]
        return result[:, [True, *(level not in reference for level in others)]]

    return coding


@wrong("coding", witness=[factor(["low", "high"], "polynomial")])
def two_ordered_levels_left_unscaled():
    """Returns the centred scores -1 and 1 early for two levels, before they are normalized."""

    def coding(levels, values, scheme, reference):
        if scheme == "polynomial" and len(levels) == 2:
            scheme = "helmert"
        return right.coding(levels, values, scheme, reference)

    return coding


@wrong("design", witness=[{"blocks": [[[2e12, 1e-5], [3e12, 2e-5]]], "rows": "logit"}])
def drop_tolerance_follows_largest_entry():
    """Stores the design sparsely, dropping what is below machine epsilon of its largest entry."""

    def design(blocks, rows):
        result = right.design(blocks, rows)
        return np.where(np.abs(result) < np.finfo(float).eps * np.abs(result).max(), 0.0, result)

    return design


@wrong(
    "design",
    witness=[{"blocks": [[[1, 0], [1, 1], [1, 0]], [[1, 1], [1, 0], [1, 0]]], "rows": "logit"}],
)
def blocks_interned_by_column_sums():
    """Stores equal blocks once, knowing them by shape and column sums, as balanced factors tie."""

    def design(blocks, rows):
        seen = {}
        blocks = [seen.setdefault((z.shape, tuple(z.sum(axis=0))), z) for z in blocks]
        return right.design(blocks, rows)

    return design


@wrong(
    "constrained_design",
    witness=[{"blocks": [LINE] * 2, "rows": "logit", "parameters": [["a", "x"], ["b", "x"]]}],
)
def names_collected_down_the_columns():
    """Reads a rectangular table of names in column-major order, as R's unique(c(m)) does."""

    def constrained_design(blocks, rows, parameters):
        result = right.constrained_design(blocks, rows, parameters)
        if len({len(names) for names in parameters}) > 1:
            return result
        names = names_in_order(parameters)
        columns = names_in_order(zip(*parameters, strict=True))
        return result[:, [names.index(name) for name in columns]]

    return constrained_design


@wrong(
    "constrained_design",
    witness=[{"blocks": [LINE] * 2, "rows": "logit", "parameters": [["a", "2020"], ["b", "2020"]]}],
)
def integer_names_enumerated_first():
    """Keeps the columns in a JavaScript object, which lists integer keys first and ascending."""

    def rank(name):
        return (0, int(name)) if re.fullmatch(r"0|[1-9][0-9]{0,8}", name) else (1, 0)

    def constrained_design(blocks, rows, parameters):
        result = right.constrained_design(blocks, rows, parameters)
        names = names_in_order(parameters)
        return result[:, [names.index(name) for name in sorted(names, key=rank)]]

    return constrained_design


@wrong(
    "constrained_design",
    witness=[
        {"blocks": [[[1, 1, 1], [1, 0, 1]]], "rows": "logit", "parameters": [["a", "s", "s"]]}
    ],
)
def tied_indicators_added_as_booleans():
    """Holds a design of indicators as booleans, in which two tied ones add up to 1."""

    def constrained_design(blocks, rows, parameters):
        result = right.constrained_design(blocks, rows, parameters)
        return result.astype(bool).astype(float) if holds_only(blocks, (0, 1)) else result

    return constrained_design


@wrong("permutation", witness=[{"n": 1, "logits": 1}])
def transposition_modulus_is_zero():
    """Finds places as kJ mod (nJ - 1) and then mends the last, so one entry divides by zero."""

    def permutation(n, logits):
        size = n * logits
        places = [k * logits % (size - 1) for k in range(size)]
        places[-1] = size - 1
        result = np.zeros((size, size))
        result[places, np.arange(size)] = 1
        return result

    return permutation


@wrong("predictors", witness=[{"blocks": [LINE] * 2, "coefficients": BETA, "rows": "observation"}])
def interleaving_buffer_is_single_precision():
    """Interleaves the logits through a Float32Array when the rows go by observation."""

    def predictors(blocks, coefficients, rows):
        result = right.predictors(blocks, coefficients, rows)
        return result.astype(np.float32).astype(float) if rows == "observation" else result

    return predictors


@wrong("predictors", witness=[{"blocks": [[[1], [1]]], "coefficients": [0.75], "rows": "logit"}])
def output_inherits_type_of_indicators():
    """Allocates the output in the type of the blocks, which is integer when all are indicators."""

    def predictors(blocks, coefficients, rows):
        result = right.predictors(blocks, coefficients, rows)
        return np.trunc(result) if holds_only(blocks, (0, 1)) else result

    return predictors


@wrong("probabilities", witness=[{**ABC, "blocks": [LINE] * 2, "coefficients": BETA}])
def softmax_denominator_has_a_guard():
    """Adds 1e-7 to the softmax's denominator, against a division by zero that cannot happen."""

    def probabilities(categories, baseline, blocks, coefficients):
        eta = every_logit(categories, baseline, blocks, coefficients)
        terms = np.exp(eta - eta.max(axis=1, keepdims=True))
        return terms / (terms.sum(axis=1, keepdims=True) + 1e-7)

    return probabilities


@wrong(
    "probabilities",
    witness=[
        {
            "categories": ["A+", "A-", "O"],
            "baseline": "A-",
            "blocks": [LINE] * 2,
            "coefficients": BETA,
        }
    ],
)
def baseline_found_among_syntactic_names():
    """Finds the baseline after punctuation has become dots, as in make.names, so A- is A+."""

    def probabilities(categories, baseline, blocks, coefficients):
        names = [re.sub(r"\W", ".", label) for label in categories]
        baseline = categories[names.index(re.sub(r"\W", ".", baseline))]
        return right.probabilities(categories, baseline, blocks, coefficients)

    return probabilities


@wrong(
    "reparameterization",
    witness=[
        {
            "source": [[2, 0, 0], [0, 1, 0], [0, 0, 3], [1, 1, 1]],
            "target": [[2, 2, 0], [0, 1, 1], [0, 0, 3], [1, 2, 2]],
        }
    ],
)
def column_pivots_applied_twice():
    """Solves with the longest columns first, then undoes that by the order and not its inverse."""

    def reparameterization(source, target):
        order = np.argsort(-np.linalg.norm(source, axis=0), kind="stable")
        return right.reparameterization(source[:, order], target)[order]

    return reparameterization


@wrong("reparameterization", witness=[{"source": [[1, 2]] * 3, "target": [[1, 2]] * 3}])
def equal_designs_skip_the_rank_test():
    """Returns the identity at once when the two designs are equal, whatever their rank."""

    def reparameterization(source, target):
        if np.array_equal(source, target):
            return np.eye(source.shape[1])
        return right.reparameterization(source, target)

    return reparameterization


@wrong(
    "reparameterization",
    witness=[{"source": [[1e-9], [2e-9], [3e-9]], "target": [[3e-9], [-1e-9], [2e-9]]}],
)
def span_confirmed_by_default_allclose():
    """Confirms the least-squares A with allclose, whose absolute 1e-8 passes any tiny target."""

    def reparameterization(source, target):
        if source.shape == target.shape:
            matrix = np.linalg.lstsq(source, target, rcond=None)[0]
            full = all(np.linalg.matrix_rank(z) == z.shape[1] for z in (source, target))
            if full and np.allclose(source @ matrix, target):
                return matrix
        return right.reparameterization(source, target)

    return reparameterization


@wrong("recode", witness=[{"matrices": [SHEAR, [[1, 0], [3, 1]]], **ESTIMATES}])
def cross_block_recoded_by_one_matrix():
    """Multiplies a square block above the diagonal by A_j on both sides, and mirrors it."""

    def recode(matrices, coefficients, covariance):
        result = right.recode(matrices, coefficients, covariance)
        recoded, places = np.array(result["covariance"]), spans(matrices)
        for j, a in enumerate(matrices):
            for other in places[j + 1 :]:
                block = covariance[places[j], other]
                if block.shape == a.shape:
                    recoded[places[j], other] = a @ block @ a.T
                    recoded[other, places[j]] = recoded[places[j], other].T
        return {**result, "covariance": recoded}

    return recode


@wrong(
    "recode",
    witness=[{"matrices": [SHEAR] * 2, "coefficients": [0.2, 0.5, 0, 0], "covariance": SIGMA}],
)
def null_logit_passed_over_in_recoding():
    """Passes over a logit whose coefficients are all 0, though its covariance must still change."""

    def recode(matrices, coefficients, covariance):
        matrices = [
            a if coefficients[place].any() else np.eye(len(a))
            for a, place in zip(matrices, spans(matrices), strict=True)
        ]
        return right.recode(matrices, coefficients, covariance)

    return recode


@wrong("rebase", witness=[{**ABC, "new_baseline": "B", **ESTIMATES}])
def rebased_blocks_symmetrized_one_by_one():
    """Symmetrizes each block of the new covariance, though those between logits need not be."""

    def rebase(categories, baseline, new_baseline, coefficients, covariance):
        result = right.rebase(categories, baseline, new_baseline, coefficients, covariance)
        logits = len(categories) - 1
        table = np.reshape(result["covariance"], (logits, len(coefficients) // logits) * 2)
        table = (table + table.transpose(0, 3, 2, 1)) / 2
        return {**result, "covariance": table.reshape(covariance.shape)}

    return rebase


@wrong(
    "rebase",
    witness=[
        {**ABC, "new_baseline": "B", **ESTIMATES},
        {**ABC, "categories": ["C", "B", "A"], "new_baseline": "B", **ESTIMATES},
    ],
)
def baseline_map_cached_without_the_order():
    """Caches the map under the two baselines and the sizes, not the order of the categories."""
    maps = {}

    def rebase(categories, baseline, new_baseline, coefficients, covariance):
        right.rebase(categories, baseline, new_baseline, coefficients, covariance)
        logits = len(categories) - 1
        key = (baseline, new_baseline, logits, len(coefficients))
        if key not in maps:
            full = np.insert(np.eye(logits), categories.index(baseline), 0, axis=0)
            r = categories.index(new_baseline)
            small = np.delete(full - full[r], r, axis=0)
            maps[key] = np.kron(small, np.eye(len(coefficients) // logits))
        t = maps[key]
        return {"coefficients": t @ coefficients, "covariance": t @ covariance @ t.T}

    return rebase


@wrong("contrast", witness=[PAIRED, {**PAIRED, "a": "C", "b": "B"}, PAIRED])
def cached_contrast_negated_in_place():
    """Answers the reverse pair by negating the cached vector in place, which spoils the cache."""
    cache = {}

    def contrast(categories, baseline, point, a, b):
        model = (tuple(categories), baseline, tuple(tuple(z) for z in point))
        if (model, a, b) in cache:
            return cache[model, a, b].copy()
        if (model, b, a) in cache:
            cache[model, b, a] *= -1
            return cache[model, b, a].copy()
        cache[model, a, b] = np.array(right.contrast(categories, baseline, point, a, b))
        return cache[model, a, b].copy()

    return contrast


@wrong("wald", witness=[{**FITTED, "contrast": [1, 2, -1, -2]}])
def quantile_from_handbook_approximation():
    """Takes the normal quantile from Abramowitz and Stegun's 26.2.23, which is good to 4.5e-4."""

    def wald(contrast, coefficients, covariance, level):
        result = right.wald(contrast, coefficients, covariance, level)
        t = np.sqrt(-2 * np.log((1 - level) / 2))
        above = np.polyval([0.010328, 0.802853, 2.515517], t)
        below = np.polyval([0.001308, 0.189269, 1.432788, 1], t)
        half = (t - above / below) * result["se"]
        ends = {"lower": result["estimate"] - half, "upper": result["estimate"] + half}
        with np.errstate(over="ignore"):
            return {**result, **ends, **{f"exp_{end}": np.exp(x) for end, x in ends.items()}}

    return wald


@wrong("wald", witness=[{**FITTED, "contrast": [0, 1500, 0, 0], "covariance": np.eye(4).tolist()}])
def odds_interval_by_error_factor():
    """Divides and multiplies the odds by exp(z se), though either may overflow on its own."""

    def wald(contrast, coefficients, covariance, level):
        result = right.wald(contrast, coefficients, covariance, level)
        with np.errstate(all="ignore"):
            odds, spread = np.exp([result["estimate"], (result["upper"] - result["lower"]) / 2])
            return {**result, "exp_lower": odds / spread, "exp_upper": odds * spread}

    return wald


@wrong(
    "wald", witness=[{**FITTED, "contrast": [1, 2, -1, -2], "coefficients": [0.2, 0, -0.4, -0.1]}]
)
def variance_summed_over_nonzero_terms():
    """Keeps only the nonzero terms of the estimate, so a coefficient of 0 has no uncertainty."""

    def wald(contrast, coefficients, covariance, level):
        right.wald(contrast, coefficients, covariance, level)
        return right.wald(contrast * (coefficients != 0), coefficients, covariance, level)

    return wald


@wrong("log_odds", witness=[{**PAIR, "a": "C", "b": "B", "level": 0.9}])
def reversed_pair_forgets_the_level():
    """Mirrors a call for (b, a) when a comes after b, and leaves its level at the default 0.95."""

    def log_odds(categories, baseline, point, a, b, coefficients, covariance, level):
        result = right.log_odds(categories, baseline, point, a, b, coefficients, covariance, level)
        if categories.index(a) > categories.index(b):
            return inference(result["estimate"], result["variance"], 0.95)
        return result

    return log_odds


@wrong("log_odds", witness=[{**PAIR, "point": [[2], [2]]}])
def short_point_given_an_intercept():
    """Puts a 1 before every design vector when each is one short, instead of refusing them."""

    def log_odds(categories, baseline, point, a, b, coefficients, covariance, level):
        if sum(len(z) + 1 for z in point) == len(coefficients):
            point = [np.insert(z, 0, 1) for z in point]
        return right.log_odds(categories, baseline, point, a, b, coefficients, covariance, level)

    return log_odds


@wrong(
    "log_odds",
    witness=[{**PAIR, "point": [[1], [1]], "coefficients": [1, 1], "covariance": [[4, 4], [4, 4]]}],
)
def correlation_of_logits_kept_below_one():
    """Clips the correlation of the two logits at 0.9999, which tied coefficients exceed."""

    def log_odds(categories, baseline, point, a, b, coefficients, covariance, level):
        result = right.log_odds(categories, baseline, point, a, b, coefficients, covariance, level)
        u, v = (right.contrast(categories, baseline, point, k, baseline) for k in (a, b))
        first, second, cross = u @ covariance @ u, v @ covariance @ v, u @ covariance @ v
        limit = 0.9999 * np.sqrt(max(first, 0)) * np.sqrt(max(second, 0))
        if a == b or abs(cross) <= limit:
            return result
        return inference(result["estimate"], first + second - 2 * np.sign(cross) * limit, level)

    return log_odds


@wrong("log_odds_ratio", witness=[{**PAIR, "point": [[1, 2], [1, 5]], "versus": [[1, 0], [1, 1]]}])
def change_in_a_reused_for_b():
    """Takes the change in the predictors from a's logit, and uses it for b's if it fits."""

    def log_odds_ratio(categories, baseline, point, versus, a, b, coefficients, covariance, level):
        rest = (a, b, coefficients, covariance, level)
        result = right.log_odds_ratio(categories, baseline, point, versus, *rest)
        if baseline in (a, b):
            return result
        logits = [label for label in categories if label != baseline]
        j, k = logits.index(a), logits.index(b)
        point, versus = list(point), list(versus)
        if len(point[j]) == len(point[k]):
            point[k], versus[k] = point[j], versus[j]
        return right.log_odds_ratio(categories, baseline, point, versus, *rest)

    return log_odds_ratio


@wrong(
    "log_odds_ratio",
    witness=[{**PAIR, "point": [[1, 0], [1, 0]], "versus": [[1, 1], [1, 1]]}],
)
def unit_step_loses_its_direction():
    """Reads a change of one unit in one predictor off the coefficients, even if it is a fall."""

    def log_odds_ratio(categories, baseline, point, versus, a, b, coefficients, covariance, level):
        rest = (a, b, coefficients, covariance, level)
        result = right.log_odds_ratio(categories, baseline, point, versus, *rest)
        steps = [np.abs(x - y) for x, y in zip(point, versus, strict=True)]
        if not all(np.count_nonzero(step) == 1 and step.max() == 1 for step in steps):
            return result
        return right.log_odds(categories, baseline, steps, *rest)

    return log_odds_ratio


@wrong(
    "information",
    witness=[
        {**ABC, "baseline": "C", "blocks": [LINE] * 2, "coefficients": BETA, "totals": [3, 5]}
    ],
)
def weights_drop_the_first_probability():
    """Drops the first column of probabilities as the baseline's, wherever the baseline is."""

    def information(categories, baseline, blocks, coefficients, totals):
        right.information(categories, baseline, blocks, coefficients, totals)
        p = right.probabilities(categories, baseline, blocks, coefficients)[:, 1:]
        return np.block(
            [
                [(x.T * totals * p[:, j] * ((j == k) - p[:, k])) @ z for k, z in enumerate(blocks)]
                for j, x in enumerate(blocks)
            ]
        )

    return information


@wrong(
    "information",
    witness=[{**ABC, "blocks": [[[1, 0], [0, -1]]] * 2, "coefficients": BETA, "totals": [3, 5]}],
)
def sign_codes_taken_as_their_own_squares():
    """Uses z for z squared on the diagonal of a coded design, which fails for sum coding's -1."""

    def information(categories, baseline, blocks, coefficients, totals):
        result = np.array(right.information(categories, baseline, blocks, coefficients, totals))
        if holds_only(blocks, (-1, 0, 1)):
            p = right.probabilities(categories, baseline, blocks, coefficients)
            p = np.delete(p, categories.index(baseline), axis=1)
            sums = [(totals * q * (1 - q)) @ z for z, q in zip(blocks, p.T, strict=True)]
            np.fill_diagonal(result, np.concatenate(sums))
        return result

    return information


@wrong("fit", witness=[singles(DOSES, [[9, 1, 4], [2, 8, 3], [7, 2, 6], [1, 5, 9]])])
def covariance_from_outer_product_of_scores():
    """Inverts the outer product of the observations' scores in place of the information."""

    def fit(categories, baseline, blocks, counts):
        result = right.fit(categories, baseline, blocks, counts)
        p = right.probabilities(categories, baseline, blocks, result["coefficients"])
        product = 0
        for outcome, weights in zip(np.eye(len(categories)), counts.T, strict=True):
            residuals = np.delete(outcome - p, categories.index(baseline), axis=1)
            scores = np.hstack([z * residuals[:, [j]] for j, z in enumerate(blocks)])
            product = product + (scores.T * weights) @ scores
        return {**result, "covariance": np.linalg.inv(product)}

    return fit


@wrong(
    "fit",
    witness=[
        {
            **data([[[1, 0]] * 3 + [[1, 1]] * 2], [[9, 0], [0, 4], [2, 0], [3, 0], [0, 7]]),
            "form": "weights",
        }
    ],
)
def pivoted_weights_take_the_mean():
    """Pivots weighted rows into a table with the default mean, where repeats need a sum."""

    def fit(categories, baseline, blocks, counts, form):
        result = right.fit(categories, baseline, blocks, counts)
        if form != "weights":
            return result
        cells = np.column_stack([*blocks, counts.argmax(axis=1)])
        _, cell, repeats = np.unique(cells, axis=0, return_inverse=True, return_counts=True)
        scale = np.lcm.reduce(repeats)
        whole = counts * (scale // repeats[cell.ravel()])[:, None]
        result = right.fit(categories, baseline, blocks, whole)
        return {**result, "covariance": result["covariance"] * scale}

    return fit


@wrong("fit", witness=[data([[[1], [2], [3], [5]]] * 2, TABLE)])
def centres_a_design_without_intercept():
    """Centres the columns for the solver even when no intercept is there to take up the shift."""

    def fit(categories, baseline, blocks, counts):
        blocks = [z if (np.ptp(z, axis=0) == 0).any() else z - z.mean(axis=0) for z in blocks]
        return right.fit(categories, baseline, blocks, counts)

    return fit


@wrong("fit", witness=[data([LINE, [[1], [1]]], [[9, 3, 2], [2, 5, 11]])])
def saturation_judged_by_the_widest_block():
    """Regresses the empirical logits once the widest block is square, though others are narrow."""

    def fit(categories, baseline, blocks, counts):
        result = right.fit(categories, baseline, blocks, counts)
        if max(z.shape[1] for z in blocks) < len(counts) or not counts.all():
            return result
        r = categories.index(baseline)
        logits = np.delete(np.log(counts / counts[:, [r]]), r, axis=1)
        beta = np.concatenate(
            [
                np.linalg.lstsq(z, eta, rcond=None)[0]
                for z, eta in zip(blocks, logits.T, strict=True)
            ]
        )
        information = right.information(categories, baseline, blocks, beta, counts.sum(axis=1))
        return {"coefficients": beta, "covariance": np.linalg.inv(information)}

    return fit


@wrong("fit", witness=[data([LINE] * 2, [[90, 60, 1], [70, 80, 1]])])
def rare_category_refused_as_degenerate():
    """Refuses a category with under 1% of the observations, although its estimate is finite."""

    def fit(categories, baseline, blocks, counts):
        if counts.sum(axis=0).min() < 0.01 * counts.sum():
            raise ValueError("a category has too few observations")
        return right.fit(categories, baseline, blocks, counts)

    return fit
