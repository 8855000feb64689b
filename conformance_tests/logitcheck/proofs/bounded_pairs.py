"""Probabilities, pairs and changes of coordinates, by passing symbols through the reference."""

from itertools import combinations, product

import sympy

from logitcheck_reference import Model, exact
from logitcheck_reference.structure.layout import spans

from .proof import bounded
from .symbols import Pairs, estimates, matrix, models, point


@bounded(
    "probabilities",
    "The probabilities sum to 1, and p_a/p_b = exp(c_ab′β)",
    "p_a/(1 − p_a) for p_a/p_b",
    "K ≤ 4, q_j ≤ 2, any baseline and pair",
)
def _probabilities(twin: bool) -> Pairs:
    for model in models(4, 2):
        fit, z = estimates(model), point(model)
        p = fit.probabilities([each.T.tolist() for each in z]).values
        yield sympy.together(sum(p)), 1
        for a, b in combinations(range(len(p)), 2):
            odds = sympy.exp((exact.contrast(model, a, b, z).values.T * fit.coefficients.values)[0])
            yield p[a] / (1 - p[a] if twin else p[b]), odds


@bounded(
    "contrasts",
    "c_ba = −c_ab, c_aa = 0, and c_am + c_mb = c_ab",
    "c_am + c_bm = c_ab",
    "K ≤ 4, q_j ≤ 2, any baseline and triple",
)
def _contrasts(twin: bool) -> Pairs:
    for model in models(4, 2):
        z = point(model)
        c = {
            (a, b): exact.contrast(model, a, b, z).values
            for a, b in product(model.categories, repeat=2)
        }
        for a, m, b in product(model.categories, repeat=3):
            yield c[a, m] + (c[b, m] if twin else c[m, b]), c[a, b]
        for a, b in c:
            yield c[b, a], -c[a, b]


@bounded(
    "variance",
    "c′Σc is the variance of c′U, where Σ is the covariance of U",
    "the mean of (c′U)², uncentred",
    "N ≤ 3, for U with 3 outcomes of any probabilities",
)
def _variance(twin: bool) -> Pairs:
    p, q = sympy.symbols("p q")
    for size in range(1, 4):
        chances, outcomes, c = (
            sympy.Matrix([p, q, 1 - p - q]),
            matrix("u", size, 3),
            matrix("c", size),
        )
        mean = outcomes * chances
        sigma = (outcomes * sympy.diag(*chances) * outcomes.T - mean * mean.T).expand()
        found = exact.Estimates(Model([0, 1], 0, list(map(str, range(size)))), mean, sigma).wald(c)
        centre = 0 if twin else found.estimate
        yield (
            found.variance,
            sum(
                w * (value - centre) ** 2 for w, value in zip(chances, c.T * outcomes, strict=True)
            ),
        )


@bounded(
    "block-form",
    "Var Δ_ab = z_a′Σ_aa z_a + z_b′Σ_bb z_b − 2 z_a′Σ_ab z_b",
    "the covariance dropped",
    "K ≤ 4, q_j ≤ 3, any two logits",
)
def _block_form(twin: bool) -> Pairs:
    for model in models(4, 3, every_baseline=False):
        fit, z, span = estimates(model), point(model), spans(model.widths)
        sigma = fit.covariance.values
        for a, b in combinations(range(len(z)), 2):
            aa, bb, ab = (
                (z[j].T * sigma[span[j], span[k]] * z[k])[0] for j, k in ((a, a), (b, b), (a, b))
            )
            yield (
                fit.log_odds(model.logits[a], model.logits[b], z).variance,
                aa + bb - (0 if twin else 2) * ab,
            )


@bounded(
    "odds-ratio",
    "The odds ratio is the quotient of two odds, and the interval for (b, a) is (1/upper, 1/lower)",
    "the odds taken for the odds ratio",
    "K ≤ 3, q_j ≤ 2, any baseline and pair",
)
def _odds_ratio(twin: bool) -> Pairs:
    for model in models(3, 2):
        fit, here, there = estimates(model), point(model), point(model, "w")
        for a, b in combinations(model.categories, 2):
            odds, reverse = fit.log_odds(a, b, here), fit.log_odds(b, a, here)
            ratio = odds if twin else fit.log_odds_ratio(a, b, here, there)
            yield ratio.estimate, odds.estimate - fit.log_odds(a, b, there).estimate
            yield [reverse.lower + odds.upper, reverse.upper + odds.lower], [0, 0]


@bounded(
    "recoding",
    "β = T·γ and Σ_β = T·Σ_γ·T′ leave every estimate and variance as it was",
    "A′ for A",
    "K ≤ 3, q_j ≤ 2, any pair",
)
def _recoding(twin: bool) -> Pairs:
    for model in models(3, 2, every_baseline=False):
        fit, z = estimates(model), point(model)
        maps = [matrix(f"a{j}", width, width) for j, width in enumerate(model.widths)]
        recoded = fit.recode([each.T if twin else each for each in maps])
        for a, b in combinations(model.categories, 2):
            old, new = (
                fit.log_odds(a, b, [m.T * v for m, v in zip(maps, z, strict=True)]),
                recoded.log_odds(a, b, z),
            )
            yield [old.estimate, old.variance], [new.estimate, new.variance]


@bounded(
    "new-baseline",
    "β*_j = β_j − β_r and Σ* = T·Σ·T′ leave every estimate and variance as it was, with nested "
    "predictors too",
    "the coefficients only relabelled",
    "K ≤ 4, q_j ≤ 2, any new baseline whose columns the others have",
)
def _new_baseline(twin: bool) -> Pairs:
    for model in (
        *models(3, 2),
        *(each for each in models(4, 2, every_baseline=False) if len(each.logits) == 3),
    ):
        fit = estimates(model)
        for new_baseline, width in zip(model.logits, model.widths, strict=True):
            if width > min(model.widths):
                continue
            new, t = fit.rebase(new_baseline), exact.rebasing_matrix(model, new_baseline).values
            yield new.covariance, t * fit.covariance.values * t.T
            if twin:
                new = exact.Estimates(new.model, fit.coefficients.values, fit.covariance.values)
            for a, b in combinations(model.categories, 2):
                before, after = (
                    each.log_odds(a, b, point(each.model, shared=True)) for each in (fit, new)
                )
                yield [before.estimate, before.variance], [after.estimate, after.variance]
