"""Wrong contrasts and Wald inferences."""

import numpy as np

from logitcheck.adapters import reference as right

from .registry import wrong

LABELS = {"categories": ["a", "b", "c"], "baseline": "a"}
FIT = {"coefficients": [0.2, -0.4], "covariance": [[0.1, 0.06], [0.06, 0.1]], "level": 0.95}
PAIR = {**LABELS, "point": [[1], [1]], "a": "b", "b": "c"}
WALD = {**LABELS, **FIT, "contrast": [1, -1]}
ODDS = {**PAIR, **FIT}
RATIO = {**ODDS, "point": [[3], [3]], "versus": [[1], [1]]}


@wrong("contrast", witness=[{**PAIR, "b": "b"}])
def second_block_overwrites_first():
    """Assigns the two blocks instead of adding them, so that a = b does not cancel."""

    def contrast(categories, baseline, point, a, b):
        a = baseline if a == b else a
        return right.contrast(categories=categories, baseline=baseline, point=point, a=a, b=b)

    return contrast


@wrong(
    "contrast",
    witness=[
        {**PAIR, "categories": [str(k) for k in range(36)], "baseline": "0"}
        | {"point": [[1]] * 35, "a": "35", "b": "1"}
    ],
)
def marks_logits_in_32_bits():
    """Marks the logits of the pair in a 32-bit mask, and so loses any beyond the 32nd."""

    def contrast(point, **labels):
        point = [z * ((1 << j) & 0xFFFFFFFF != 0) for j, z in enumerate(point)]
        return right.contrast(point=point, **labels)

    return contrast


@wrong("contrast", witness=[{**PAIR, "a": "-1"}])
def unknown_number_is_a_position():
    """Reads a label that is not a category as a position, if it is an integer in range."""

    def contrast(categories, a, b, **rest):
        a, b = (c if c in categories else categories[int(c)] for c in (a, b))
        return right.contrast(categories=categories, a=a, b=b, **rest)

    return contrast


@wrong("contrast", witness=[{**PAIR, "point": [[1, 2], [3]]}, {**PAIR, "point": [[1], [2, 3]]}])
def caches_offsets_by_total_width():
    """Caches where the blocks start under the labels and the total number of coefficients."""
    offsets = {}

    def contrast(categories, baseline, point, a, b):
        right.contrast(categories=categories, baseline=baseline, point=point, a=a, b=b)
        flat = np.concatenate(point)
        key = (tuple(categories), baseline, len(flat))
        cuts = offsets.setdefault(key, np.cumsum([len(z) for z in point])[:-1])
        point = np.split(flat, cuts)
        return right.contrast(categories=categories, baseline=baseline, point=point, a=a, b=b)

    return contrast


@wrong("wald", witness=[WALD])
def one_sided_quantile():
    """Takes the normal quantile at the level itself, when that is above one half."""

    def wald(contrast, coefficients, covariance, level):
        level = 2 * level - 1 if level > 0.5 else level
        return right.wald(
            contrast=contrast, coefficients=coefficients, covariance=covariance, level=level
        )

    return wald


@wrong("wald", witness=[{**WALD, "level": 0.999}, {**WALD, "level": 0.9999}])
def caches_quantile_by_percent():
    """Caches the quantile under the level printed as a whole percentage."""
    levels = {}

    def wald(contrast, coefficients, covariance, level):
        if 0 < level < 1:
            level = levels.setdefault(f"{level:.0%}", level)
        return right.wald(
            contrast=contrast, coefficients=coefficients, covariance=covariance, level=level
        )

    return wald


@wrong("wald", witness=[{**WALD, "coefficients": [705, 0]}])
def overflows_too_early():
    """Gives infinity for every exponent above 700, although float64 reaches 709.78."""

    def wald(contrast, coefficients, covariance, level):
        result = right.wald(
            contrast=contrast, coefficients=coefficients, covariance=covariance, level=level
        )
        large = [field for field in ("estimate", "lower", "upper") if result[field] > 700]
        return {**result, **{f"exp_{field}": np.inf for field in large}}

    return wald


@wrong("wald", witness=[{**WALD, "covariance": [[1, 0.9999999], [0.9999999, 1]]}])
def truncates_small_eigenvalues():
    """Repairs the covariance by dropping the eigenvalues below 1e-6 of the largest."""

    def wald(contrast, coefficients, covariance, level):
        rest = {"contrast": contrast, "coefficients": coefficients, "level": level}
        result = right.wald(covariance=covariance, **rest)
        values, vectors = np.linalg.eigh(covariance)
        keep = values > 1e-6 * values[-1]
        if np.all(keep | (values <= 1e-14 * values[-1])):
            return result
        root = vectors[:, keep] * np.sqrt(values[keep])
        return right.wald(covariance=root @ root.T, **rest)

    return wald


@wrong("log_odds", witness=[ODDS])
def treats_logits_as_independent():
    """Leaves the covariance between the two logits out of the variance."""

    def log_odds(point, covariance, **rest):
        right.log_odds(point=point, covariance=covariance, **rest)
        logit = np.repeat(range(len(point)), [len(z) for z in point])
        within = covariance * np.equal.outer(logit, logit)
        return right.log_odds(point=point, covariance=within, **rest)

    return log_odds


@wrong(
    "log_odds",
    witness=[
        {**ODDS, "categories": ["a", "b", "c", "d"], "point": [[1]] * 3}
        | {"coefficients": [0.2, -0.4, 800], "covariance": np.eye(3).tolist()}
    ],
)
def odds_from_probabilities():
    """Takes the odds as p_a/p_b, which is 0/0 when a third category takes all the probability."""

    def log_odds(categories, baseline, point, a, b, coefficients, **rest):
        fit = {"categories": categories, "baseline": baseline, "coefficients": coefficients}
        result = right.log_odds(point=point, a=a, b=b, **fit, **rest)
        p = np.array(right.probabilities(blocks=[z[None] for z in point], **fit))[0]
        with np.errstate(all="ignore"):
            return {**result, "exp_estimate": p[categories.index(a)] / p[categories.index(b)]}

    return log_odds


@wrong("log_odds", witness=[ODDS, {**ODDS, "covariance": [[0.4, 0.24], [0.24, 0.4]]}])
def knows_fit_by_coefficients():
    """Keeps the last fit's covariance for as long as the labels and coefficients stay the same."""
    last = {}

    def log_odds(categories, baseline, coefficients, covariance, **rest):
        fit = {"categories": categories, "baseline": baseline, "coefficients": coefficients}
        result = right.log_odds(covariance=covariance, **fit, **rest)
        key = (tuple(categories), baseline, coefficients.tobytes())
        if key in last:
            return right.log_odds(covariance=last[key], **fit, **rest)
        last.clear()
        last[key] = covariance.copy()
        return result

    return log_odds


@wrong("log_odds", witness=[{**ODDS, "a": "z", "b": "z"}])
def same_pair_skips_lookup():
    """Answers 0 for a = b without looking the label up."""

    def log_odds(baseline, a, b, **rest):
        if a == b:
            a = b = baseline
        return right.log_odds(baseline=baseline, a=a, b=b, **rest)

    return log_odds


@wrong("log_odds_ratio", witness=[RATIO])
def treats_points_as_independent():
    """Reports the sum of the variances at the two points."""

    def log_odds_ratio(point, versus, **rest):
        result = right.log_odds_ratio(point=point, versus=versus, **rest)
        variance = sum(right.log_odds(point=z, **rest)["variance"] for z in (point, versus))
        return {**result, "variance": variance, "se": np.sqrt(variance)}

    return log_odds_ratio


@wrong("log_odds_ratio", witness=[{**RATIO, "point": [[2001], [2001]], "versus": [[2000], [2000]]}])
def divides_the_two_odds():
    """Divides one odds by the other, although both may overflow where their ratio is modest."""

    def log_odds_ratio(point, versus, **rest):
        result = right.log_odds_ratio(point=point, versus=versus, **rest)
        top, bottom = (right.log_odds(point=z, **rest)["exp_estimate"] for z in (point, versus))
        with np.errstate(all="ignore"):
            return {**result, "exp_estimate": np.divide(top, bottom)}

    return log_odds_ratio


@wrong(
    "log_odds_ratio",
    witness=[{**RATIO, "point": [[1700000060], [1700000060]], "versus": [[1.7e9], [1.7e9]]}],
)
def expands_variance_of_difference():
    """Computes v1 + v0 - 2 cov, which cancels badly for nearby points far from the origin."""

    def log_odds_ratio(point, versus, coefficients, covariance, level, **labels):
        fit = {"coefficients": coefficients, "covariance": covariance, "level": level}
        result = right.log_odds_ratio(point=point, versus=versus, **fit, **labels)
        c, d = (np.array(right.contrast(point=z, **labels)) for z in (point, versus))
        variance = max(c @ covariance @ c + d @ covariance @ d - 2 * c @ covariance @ d, 0.0)
        return right.wald(
            contrast=np.ones(1),
            coefficients=np.array([result["estimate"]]),
            covariance=np.array([[variance]]),
            level=level,
        )

    return log_odds_ratio


@wrong(
    "log_odds_ratio",
    witness=[
        {**RATIO, "point": [[1, 2], [3]], "versus": [[1], [0, 1]]}
        | {"coefficients": [0.2, 0.5, -0.4], "covariance": np.eye(3).tolist()}
    ],
)
def checks_versus_only_in_total():
    """Checks the total length of `versus`, but not that its widths are those of `point`."""

    def log_odds_ratio(point, versus, **rest):
        if len(versus) == len(point):
            versus = np.split(np.concatenate(versus), np.cumsum([len(z) for z in point])[:-1])
        return right.log_odds_ratio(point=point, versus=versus, **rest)

    return log_odds_ratio
