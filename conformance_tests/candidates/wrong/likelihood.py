"""Wrong probabilities and information matrices."""

import unicodedata

import numpy as np

from logitcheck.adapters import reference as right

from .registry import wrong


def model(**changes):
    """The arguments of `probabilities` for a small model, with some changed or added."""
    return {
        "categories": ["a", "b", "c"],
        "baseline": "a",
        "blocks": [[[1], [2]]] * 2,
        "coefficients": [0.2, -0.4],
        **changes,
    }


def logit_table(categories, baseline, blocks, coefficients):
    """The n by K predictors of a model, which is refused if it is invalid."""
    right.probabilities(
        categories=categories, baseline=baseline, blocks=blocks, coefficients=coefficients
    )
    eta = right.predictors(blocks=blocks, coefficients=coefficients, rows="observation")
    return np.insert(np.reshape(eta, (-1, len(blocks))), categories.index(baseline), 0, axis=1)


@wrong("probabilities", witness=[model(baseline="b")])
def baseline_column_comes_first():
    """Puts the baseline's probability in the first column."""

    def probabilities(categories, baseline, **fit):
        others = list(categories)
        others.remove(baseline)
        return right.probabilities(categories=[baseline, *others], baseline=baseline, **fit)

    return probabilities


@wrong("probabilities", witness=[model(coefficients=[-800, -900])])
def shift_leaves_out_baseline():
    """Subtracts the largest logit without counting the baseline's 0, which can then overflow."""

    def probabilities(categories, baseline, blocks, coefficients):
        eta = logit_table(categories, baseline, blocks, coefficients)
        top = np.delete(eta, categories.index(baseline), axis=1).max(axis=1, keepdims=True)
        with np.errstate(all="ignore"):
            terms = np.exp(eta - top)
            return terms / terms.sum(axis=1, keepdims=True)

    return probabilities


@wrong("probabilities", witness=[model(coefficients=[800, 800])])
def overflow_path_miscounts_ties():
    """Where exp would overflow, divides by 1 plus the lesser terms, and so misses a tied top."""

    def probabilities(categories, baseline, blocks, coefficients):
        eta = logit_table(categories, baseline, blocks, coefficients)
        top = eta.max(axis=1, keepdims=True)
        terms = np.exp(eta - top)
        guarded = 1 + (terms * (eta < top)).sum(axis=1, keepdims=True)
        return terms / np.where(top > 700, guarded, terms.sum(axis=1, keepdims=True))

    return probabilities


@wrong("probabilities", witness=[model(categories=["caf\u00e9", "b", "c"], baseline="cafe\u0301")])
def normalizes_unicode_labels():
    """Matches the baseline after composing accents."""

    def probabilities(categories, baseline, **fit):
        composed = [unicodedata.normalize("NFC", c) for c in categories]
        baseline = categories[composed.index(unicodedata.normalize("NFC", baseline))]
        return right.probabilities(categories=categories, baseline=baseline, **fit)

    return probabilities


@wrong("information", witness=[model(totals=[3, 5])])
def flips_sign_between_logits():
    """Gives the blocks between logits the weight +m p_j p_k."""

    def information(blocks, **rest):
        logit = np.repeat(range(len(blocks)), [z.shape[1] for z in blocks])
        signs = np.where(np.equal.outer(logit, logit), 1, -1)
        return right.information(blocks=blocks, **rest) * signs

    return information


@wrong("information", witness=[model(totals=[0, 0])])
def no_trials_means_unweighted():
    """Takes totals that are all 0 for none given, and counts one trial in each row."""

    def information(totals, **rest):
        return right.information(totals=totals if totals.any() else np.ones_like(totals), **rest)

    return information


@wrong("information", witness=[model(blocks=[[[2], [2]]] * 2, totals=[3, 5])])
def repeated_rows_lose_trials():
    """Pools identical rows with a buffered +=, so that only the last one's trials count."""

    def information(blocks, totals, **rest):
        right.information(blocks=blocks, totals=totals, **rest)
        _, first, group = np.unique(
            np.hstack(blocks), axis=0, return_index=True, return_inverse=True
        )
        pooled = np.zeros(len(first), dtype=totals.dtype)
        pooled[group.ravel()] += totals
        return right.information(blocks=[z[first] for z in blocks], totals=pooled, **rest)

    return information


@wrong("information", witness=[model(totals=[70000, 5])])
def holds_totals_in_sixteen_bits():
    """Stores the totals as 16-bit counts, which wrap round at 65536."""

    def information(totals, **rest):
        right.information(totals=totals, **rest)
        return right.information(totals=totals.astype(np.uint16).astype(int), **rest)

    return information
