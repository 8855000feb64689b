"""Wrong implementations of the operations other than `fit`, most of them only in a corner."""

from statistics import NormalDist

import numpy as np

from logitcheck.adapters import reference as right

from .registry import wrong

X = [[1, 0], [1, 2]]
BETA = [0.2, 0.5, -0.4, -0.1]
SIGMA = [[4, 1, 2, 0], [1, 3, -1, 1], [2, -1, 5, 1], [0, 1, 1, 2]]
LABELS = {"categories": ["A", "B", "C"], "baseline": "A"}
FITTED = {"coefficients": BETA, "covariance": SIGMA}
MODEL = {**LABELS, "blocks": [X, X], "coefficients": BETA}
PAIR = {**LABELS, "point": [[1, 2], [1, 2]], "a": "B", "b": "C"}
WALD = {**LABELS, **FITTED, "contrast": [1, 2, -1, -2], "level": 0.95}
ODDS = {**PAIR, **FITTED, "level": 0.95}


def factor(levels, values, scheme="treatment", reference=None):
    """The arguments of `coding`."""
    return {"levels": levels, "values": values, "scheme": scheme, "reference": reference}


def per_logit(coefficients, blocks):
    """The coefficients of each block."""
    return np.split(coefficients, np.cumsum([block.shape[1] for block in blocks])[:-1])


# Codings


@wrong("coding", witness=[factor(["low", "high"], ["low", "higher"], reference="low")])
def values_cut_to_width_of_levels():
    """Casts values to the levels' fixed-width type, so an extension of the longest one matches."""

    def coding(levels, values, **rest):
        return right.coding(
            levels=levels, values=np.array(values, np.array(levels).dtype).tolist(), **rest
        )

    return coding


@wrong("coding", witness=[factor(["1", "2", "8"], ["1", "2", "8"], "polynomial")])
def increasing_numerals_become_scores():
    """Takes levels that are increasing whole numbers as the scores of the polynomials."""

    def coding(levels, values, scheme, reference):
        result = right.coding(levels=levels, values=values, scheme=scheme, reference=reference)
        if scheme != "polynomial" or not all(level.isdecimal() for level in levels):
            return result
        scores = np.array([float(level) for level in levels])
        steps = np.diff(scores)
        if steps.min() <= 0 or np.ptp(steps) == 0:
            return result
        q, r = np.linalg.qr(np.vander(scores - scores.mean(), increasing=True))
        table = q * np.sign(np.diag(r))
        table[:, 0] = 1
        return table[[levels.index(value) for value in values]]

    return coding


@wrong(
    "coding",
    witness=[factor(["a", "b", "c"], ["a"], "helmert"), factor(["c", "b", "a"], ["a"], "helmert")],
)
def level_rows_cached_by_set():
    """Remembers each level's row under the set of levels, whatever their order."""
    orders = {}

    def coding(levels, values, scheme, reference):
        levels = orders.setdefault((frozenset(levels), scheme, reference), levels)
        return right.coding(levels=levels, values=values, scheme=scheme, reference=reference)

    return coding


@wrong("coding", witness=[factor(["a", "b", "c"], ["a", "b", "c"], "difference")])
def differences_taken_forward():
    """Gives forward differences, with every contrast negated."""

    def coding(**args):
        result = np.array(right.coding(**args), float)
        if args["scheme"] == "difference":
            result[:, 1:] *= -1
        return result

    return coding


# Designs


@wrong("design", witness=[{"blocks": [[[1, 2.5]], [[1, 2.50001]]], "rows": "logit"}])
def close_blocks_taken_as_shared():
    """Takes the Kronecker shortcut when the blocks are only close to one another."""

    def design(blocks, rows):
        if all(z.shape == blocks[0].shape and np.allclose(z, blocks[0]) for z in blocks):
            blocks = [blocks[0]] * len(blocks)
        return right.design(blocks=blocks, rows=rows)

    return design


@wrong(
    "design",
    witness=[
        {"blocks": [[[1, 2]], [[3]]], "rows": "logit"},
        {"blocks": [[[1]], [[2, 3]]], "rows": "logit"},
    ],
)
def design_buffer_survives_new_widths():
    """Clears its buffer when the shape or row order changes, but not when the widths do."""
    last = {}

    def design(blocks, rows):
        result = np.array(right.design(blocks=blocks, rows=rows), float)
        key = (result.shape, len(blocks), rows)
        if last.get("key") == key:
            written = right.design(blocks=[np.ones_like(z) for z in blocks], rows=rows)
            result = np.where(written, result, last["buffer"])
        last.update(key=key, buffer=result)
        return result.copy()

    return design


@wrong("design", witness=[{"blocks": [[[1, 40000]], [[1, 2]]], "rows": "logit"}])
def whole_designs_stored_as_int16():
    """Takes a design of whole numbers for a coding, and stores it in 16 bits."""

    def design(blocks, rows):
        result = np.asarray(right.design(blocks=blocks, rows=rows), float)
        if np.all(result == np.round(result)) and np.abs(result).max() < 2**63:
            return result.astype(np.int64).astype(np.int16).astype(float)
        return result

    return design


@wrong(
    "constrained_design",
    witness=[{"blocks": [[[1, 2, -2]]], "rows": "logit", "parameters": [["a", "b", "b"]]}],
)
def cancelled_parameters_pruned():
    """Loses the column of a parameter whose tied columns cancel exactly."""

    def constrained_design(blocks, **rest):
        result = np.asarray(right.constrained_design(blocks=blocks, **rest))
        sizes = right.constrained_design(blocks=[np.abs(z) for z in blocks], **rest)
        return result[:, result.any(axis=0) | ~np.any(sizes, axis=0)]

    return constrained_design


@wrong(
    "constrained_design",
    witness=[{"blocks": [X, X], "rows": "logit", "parameters": [["a", "b:c"], ["d", "c:b"]]}],
)
def interaction_names_made_canonical():
    """Sorts the parts of a name at its colons, as a formula parser does, so b:c is c:b."""

    def constrained_design(parameters, **rest):
        names = [[":".join(sorted(name.split(":"))) for name in row] for row in parameters]
        return right.constrained_design(parameters=names, **rest)

    return constrained_design


@wrong(
    "constrained_design",
    witness=[{"blocks": [X, X], "rows": "logit", "parameters": [["a", "s"], ["b", "s"]]}],
)
def tied_parameters_listed_last():
    """Puts the tied parameters after those that appear once."""

    def constrained_design(parameters, **rest):
        result = np.asarray(right.constrained_design(parameters=parameters, **rest))
        names = [name for row in parameters for name in row]
        tied = [names.count(name) > 1 for name in dict.fromkeys(names)]
        return result[:, np.argsort(tied, kind="stable")]

    return constrained_design


@wrong("permutation", witness=[{"n": 1, "logits": 12}, {"n": 11, "logits": 2}])
def permutation_key_has_no_separator():
    """Caches under the digits of n and J run together, so (1, 12) is (11, 2)."""
    cache = {}

    def permutation(n, logits):
        key = f"{n}{logits}"
        if key not in cache:
            cache[key] = right.permutation(n=n, logits=logits)
        return cache[key]

    return permutation


@wrong("permutation", witness=[{"n": 90, "logits": 3}])
def position_type_chosen_from_sides():
    """Picks an index type that holds n and J, though the positions go up to their product."""

    def permutation(n, logits):
        positions = np.arange(n * logits).astype(np.min_scalar_type(max(n, logits)))
        return np.eye(n * logits)[positions.reshape(logits, n).T.ravel()]

    return permutation


@wrong(
    "predictors",
    witness=[{"blocks": [[[1, 0], [0, 1], [0, 0]]], "coefficients": [2, 3], "rows": "logit"}],
)
def indicator_lookup_misreads_empty_rows():
    """Looks up coefficients by argmax for indicator blocks, so a row of zeros gets the first."""

    def predictors(blocks, **rest):
        def looked_up(z):
            if z.shape[1] > 1 and np.isin(z, (0, 1)).all() and z.sum(axis=1).max() == 1:
                return np.eye(z.shape[1])[z.argmax(axis=1)]
            return z

        return right.predictors(blocks=[looked_up(z) for z in blocks], **rest)

    return predictors


@wrong(
    "predictors",
    witness=[
        {
            "blocks": [[[i] for i in range(520)]] * 2,
            "coefficients": [1, -1],
            "rows": "logit",
        }
    ],
)
def batches_stacked_one_after_another():
    """Joins batches of 512 rows end to end, which is right only by observation."""

    def predictors(blocks, **rest):
        right.predictors(blocks=blocks, **rest)
        batches = ([z[i : i + 512] for z in blocks] for i in range(0, len(blocks[0]), 512))
        return np.concatenate([right.predictors(blocks=batch, **rest) for batch in batches])

    return predictors


# Probabilities and information


@wrong(
    "probabilities",
    witness=[{**LABELS, "blocks": [[[1]]] * 2, "coefficients": [709.5, 709.4]}],
)
def shifts_only_when_a_term_overflows():
    """Subtracts the largest logit only if an exponential is infinite, not if their sum is."""

    def probabilities(categories, baseline, blocks, coefficients):
        result = right.probabilities(
            categories=categories, baseline=baseline, blocks=blocks, coefficients=coefficients
        )
        eta = [z @ b for z, b in zip(blocks, per_logit(coefficients, blocks), strict=True)]
        eta.insert(categories.index(baseline), np.zeros(len(blocks[0])))
        with np.errstate(over="ignore"):
            terms = np.exp(np.column_stack(eta))
            return result if np.isinf(terms).any() else terms / terms.sum(axis=1, keepdims=True)

    return probabilities


@wrong("probabilities", witness=[{**MODEL, "coefficients": [0.2, 0.5, 0, 0]}])
def zero_logit_masked_as_padding():
    """Takes a logit whose coefficients are all 0 for padding, and gives it no probability."""

    def probabilities(**args):
        result = np.array(right.probabilities(**args), float)
        others = [k for k, name in enumerate(args["categories"]) if name != args["baseline"]]
        betas = per_logit(args["coefficients"], args["blocks"])
        padding = [k for k, beta in zip(others, betas, strict=True) if not beta.any()]
        if 0 < len(padding) < len(others):
            result[:, padding] = 0
            result /= result.sum(axis=1, keepdims=True)
        return result

    return probabilities


@wrong("probabilities", witness=[{**MODEL, "baseline": "C"}])
def baseline_swapped_into_place():
    """Swaps the baseline's column from the front into its place, displacing another category."""

    def probabilities(categories, baseline, **rest):
        place = categories.index(baseline)
        result = np.array(
            right.probabilities(categories=categories, baseline=categories[0], **rest)
        )
        result[:, [0, place]] = result[:, [place, 0]]
        return result

    return probabilities


@wrong("information", witness=[{**MODEL, "totals": [5, 5]}])
def equal_totals_taken_as_unweighted():
    """Skips the weighting when several rows all have the same positive total."""

    def information(totals, **rest):
        if len(totals) > 1 and np.ptp(totals) == 0:
            totals = np.sign(totals)
        return right.information(totals=totals, **rest)

    return information


@wrong("information", witness=[{**MODEL, "totals": [3, 2, 0]}])
def empty_rows_dropped_before_length_check():
    """Selects the rows with trials before it checks lengths, so surplus totals of 0 pass."""

    def information(blocks, totals, **rest):
        if totals.any() and not totals.all():
            kept = np.flatnonzero(totals)
            blocks, totals = [z[kept] for z in blocks], totals[kept]
        return right.information(blocks=blocks, totals=totals, **rest)

    return information


@wrong("information", witness=[{**MODEL, "blocks": [X, [[1, 3], [1, -1]]], "totals": [3, 2]}])
def square_cross_blocks_mirrored_untransposed():
    """Copies each square block above the diagonal to its mirror place without transposing."""

    def information(**args):
        result = np.array(right.information(**args), float)
        places = per_logit(np.arange(len(result)), args["blocks"])
        for j, upper in enumerate(places):
            for lower in places[j + 1 :]:
                if len(upper) == len(lower):
                    result[np.ix_(lower, upper)] = result[np.ix_(upper, lower)]
        return result

    return information


# Reparameterization


@wrong(
    "reparameterization",
    witness=[
        {
            "source": [[1, i % 7] for i in range(120)],
            "target": [[1, i % 7 + (i == 119)] for i in range(120)],
        }
    ],
)
def span_checked_on_leading_rows():
    """Looks only at the first 100 rows if they have full rank, and misses a later departure."""

    def reparameterization(source, target):
        head = source[:100]
        if len(source) == len(target) and np.linalg.matrix_rank(head) == source.shape[1]:
            source, target = head, target[:100]
        return right.reparameterization(source=source, target=target)

    return reparameterization


@wrong("reparameterization", witness=[{"source": X, "target": [[1, 2], [1, 2]]}])
def square_source_solved_unchecked():
    """Solves directly for a square source of full rank, and never checks the target's rank."""

    def reparameterization(source, target):
        if source.shape == target.shape and np.linalg.matrix_rank(source) == max(source.shape):
            return np.linalg.solve(source, target)
        return right.reparameterization(source=source, target=target)

    return reparameterization


@wrong("reparameterization", witness=[{"source": X, "target": [[1, 3e-6], [1, 2.000003]]}])
def near_integers_snapped():
    """Tidies the matrix by rounding entries that are within 1e-5 of a whole number."""

    def reparameterization(source, target):
        result = np.asarray(right.reparameterization(source=source, target=target))
        return np.where(np.abs(result - np.round(result)) < 1e-5, np.round(result), result)

    return reparameterization


@wrong("recode", witness=[{"matrices": [[[0, -1], [1, 0]]] * 2, **FITTED}])
def signed_permutation_only_reorders_covariance():
    """Merely reorders the covariance when every matrix is a permutation up to signs."""

    def recode(matrices, **rest):
        result = right.recode(matrices=matrices, **rest)
        sizes = [np.abs(a) for a in matrices]
        if all(np.isin(a, (0, 1)).all() and a.sum() == len(a) for a in sizes):
            return {**result, "covariance": right.recode(matrices=sizes, **rest)["covariance"]}
        return result

    return recode


@wrong("recode", witness=[{"matrices": [[[1, 1], [0, 2]]] * 2, **FITTED}])
def recoded_covariance_uses_inverse():
    """Maps the coefficients by A but the covariance by its inverse."""

    def recode(matrices, **rest):
        result = right.recode(matrices=matrices, **rest)
        back = right.recode(matrices=[np.linalg.inv(a) for a in matrices], **rest)
        return {**result, "covariance": back["covariance"]}

    return recode


@wrong("rebase", witness=[{**LABELS, **FITTED, "baseline": "Z", "new_baseline": "Z"}])
def unchanged_baseline_returns_unchecked():
    """Returns its input at once if the baseline is unchanged, before it validates anything."""

    def rebase(**args):
        if args["new_baseline"] == args["baseline"]:
            return {name: args[name] for name in ("coefficients", "covariance")}
        return right.rebase(**args)

    return rebase


@wrong(
    "rebase",
    witness=[
        {
            **LABELS,
            "new_baseline": "B",
            "coefficients": [0.2, -0.4],
            "covariance": [[5e-9, 3e-9], [3e-9, 4e-9]],
        }
    ],
)
def tiny_covariance_taken_as_diagonal():
    """Takes a diagonal shortcut when the covariances are all within 1e-8 of 0, at any scale."""

    def rebase(covariance, **rest):
        result = right.rebase(covariance=covariance, **rest)
        diagonal = np.diag(np.diag(covariance))
        if np.allclose(covariance, diagonal):
            return right.rebase(covariance=diagonal, **rest)
        return result

    return rebase


# Pairs


@wrong("contrast", witness=[{**PAIR, "categories": ["A", "B", ""], "b": ""}])
def empty_b_defaults_to_baseline():
    """Writes `b or baseline`, so the empty label means the baseline."""

    def contrast(baseline, b, **rest):
        return right.contrast(baseline=baseline, b=b or baseline, **rest)

    return contrast


@wrong(
    "contrast",
    witness=[
        {
            **PAIR,
            "categories": ["A", "B", "C", "D"],
            "point": [[1, 2], [1, 3, 4], [1]],
            "b": "D",
        }
    ],
)
def widths_judged_equal_by_their_total():
    """Places blocks at even strides whenever N is J times the first width."""

    def contrast(categories, baseline, point, a, b):
        result = right.contrast(categories=categories, baseline=baseline, point=point, a=a, b=b)
        width = len(point[0])
        if len(result) != width * len(point):
            return result
        result = np.zeros(len(result))
        for j, name in enumerate(name for name in categories if name != baseline):
            if name in (a, b):
                result[j * width : j * width + len(point[j])] += point[j] * (
                    (name == a) - (name == b)
                )
        return result

    return contrast


@wrong("wald", witness=[{**WALD, "level": 0.9545}])
def usual_levels_matched_to_two_places():
    """Uses the tabulated quantile for any level that rounds to 0.90, 0.95 or 0.99."""

    def wald(contrast, coefficients, covariance, level):
        if round(level, 2) in (0.9, 0.95, 0.99):
            level = round(level, 2)
        return right.wald(
            contrast=contrast, coefficients=coefficients, covariance=covariance, level=level
        )

    return wald


@wrong("wald", witness=[{**WALD, "contrast": [0, -2, 0, 0]}])
def single_coefficient_ignores_its_weight():
    """Reads the variance off the diagonal when the contrast has one entry, whatever its size."""

    def wald(contrast, coefficients, covariance, level):
        if np.count_nonzero(contrast) == 1:
            contrast, coefficients = np.sign(contrast), coefficients * np.abs(contrast).max()
        return right.wald(
            contrast=contrast, coefficients=coefficients, covariance=covariance, level=level
        )

    return wald


@wrong("wald", witness=[WALD])
def odds_interval_by_delta_method():
    """Gives a symmetric interval for the odds, by the delta method."""

    def wald(contrast, coefficients, covariance, level):
        result = right.wald(
            contrast=contrast, coefficients=coefficients, covariance=covariance, level=level
        )
        odds, half = result["exp_estimate"], NormalDist().inv_cdf((1 + level) / 2) * result["se"]
        return {**result, "exp_lower": odds * (1 - half), "exp_upper": odds * (1 + half)}

    return wald


@wrong(
    "log_odds", witness=[{**ODDS, "covariance": np.diag([4, 3, 5, 2]).tolist()}, {**ODDS, "b": "A"}]
)
def covariance_recognized_by_its_diagonal():
    """Keeps the last covariance for as long as the coefficients and their variances recur."""
    last = {}

    def log_odds(coefficients, covariance, **rest):
        key = (coefficients.tolist(), covariance.shape, np.diag(covariance).tolist())
        if last.get("key") != key:
            last.update(key=key, covariance=covariance.copy())
        return right.log_odds(coefficients=coefficients, covariance=last["covariance"], **rest)

    return log_odds


@wrong("log_odds", witness=[{**ODDS, "b": "B"}])
def same_category_variance_doubled():
    """Leaves out the covariance term when a is b, and so gives twice the logit's variance."""

    def log_odds(**args):
        result = right.log_odds(**args)
        if args["a"] != args["b"]:
            return result
        doubled = {"coefficients": 0 * args["coefficients"], "covariance": 2 * args["covariance"]}
        return right.log_odds(**{**args, **doubled, "b": args["baseline"]})

    return log_odds


@wrong(
    "log_odds_ratio",
    witness=[{**ODDS, "point": [[1, 250001]] * 2, "versus": [[1, 250000]] * 2}],
)
def close_predictors_taken_as_held_fixed():
    """Finds the changed predictors with isclose, and misses a unit step in a large one."""

    def log_odds_ratio(point, versus, **rest):
        right.log_odds_ratio(point=point, versus=versus, **rest)
        versus = [np.where(np.isclose(z, v), z, v) for z, v in zip(point, versus, strict=True)]
        return right.log_odds_ratio(point=point, versus=versus, **rest)

    return log_odds_ratio


@wrong("log_odds_ratio", witness=[{**ODDS, "versus": [[0, 1], [0, 1]]}])
def first_column_assumed_to_cancel():
    """Takes each logit's first column for an intercept, and leaves it out of the ratio."""

    def log_odds_ratio(point, versus, **rest):
        versus = [np.r_[z[:1], v[1:]] for z, v in zip(point, versus, strict=True)]
        return right.log_odds_ratio(point=point, versus=versus, **rest)

    return log_odds_ratio
