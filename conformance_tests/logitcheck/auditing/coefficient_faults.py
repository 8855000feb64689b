"""Naming what is wrong with coefficients: each suspect is put right, to see if they then agree."""

from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from logitcheck_reference import Model, ModelError, numeric
from logitcheck_reference.structure import Array

from ..errors import CannotCheck
from ..exports.claim import Claim, claims
from ..exports.covariance import Placed, stackings
from ..exports.frame import Frame
from ..exports.terms import Term
from ..judging.precision import STANDARD_ERRORS
from .comparison import of_coefficients, of_covariance
from .slope import CLOSE, Slope

_NEAR, _READINGS_TRIED = 0.02, 4


class Finding(NamedTuple):
    fault: str | None
    """Its id in the catalogue."""
    explanation: str
    claim: Claim | None = None
    """The reading that shows it, if the nearest one does not."""


def recognise(nearest: list[Claim], truth: numeric.Estimates) -> Finding | None:
    """A fault that reproduces the numbers."""
    with np.errstate(all="ignore"):
        for search in (_mislaid, _other_counts, _penalized, _separate, _other_levels):
            if finding := next(search(nearest, truth), None):
                return finding
    return None


def is_local(claim: Claim) -> bool:
    """Whether a few coefficients are wrong, and the rest far better. No optimizer does that."""
    away = of_coefficients(claim).away
    wrong = (away > min(STANDARD_ERRORS, away.max() / 10)).sum()
    return bool(len(away) > 3 and wrong <= max(1, len(away) / 4))


def unrecognised(slope: Slope, truth: numeric.Fit, covariance: Placed | None) -> Finding:
    """What can still be said. An optimizer climbs from 0, and reports its own covariance."""
    claim = slope.claim
    if is_local(claim):
        return Finding(None, "The other coefficients are right.")
    at_zero = -slope.counts.sum() * np.log(slope.counts.shape[1])
    if slope.log_likelihood < at_zero * (1 + 1e-9) or (
        covariance and _is_of_other_data(covariance, slope, truth)
    ):
        return Finding(None, "Check that the rows, weights and labels are those that were fitted.")
    said = "The likelihood still rises from here, as when an optimizer stops early."
    if covariance is None or not of_covariance(covariance, slope.covariance).agrees:
        said += " A fit to other rows or weights, or with wrong labels, could look the same."
    return Finding("not-converged", said)


def _is_of_other_data(covariance: Placed, slope: Slope, truth: numeric.Fit) -> bool:
    """A share s of the rows changes every variance by s, and moves each estimate by √s SE."""
    changes = covariance.values.diagonal() / slope.covariance.diagonal() - 1
    share, moved = (
        np.median(changes),
        2 * (truth.log_likelihood - slope.log_likelihood) / len(changes),
    )
    is_even = abs(share) > STANDARD_ERRORS and (changes * share > 0).all()
    return bool(not -1 / 3 < share < 1 / 2 or (is_even and 1 / 5 < moved / abs(share) < 5))


def _match(
    frames: list[Frame], truth: numeric.Estimates, free: bool = False, near: float = _NEAR
) -> Claim | None:
    with suppress(CannotCheck):
        for claim in claims(frames, truth, free):
            comparison = of_coefficients(claim)
            if comparison.worst <= near and comparison.blurred.mean() <= 0.5:
                return claim
    return None


def _with_values(frame: Frame, values: Array, slack: Array) -> list[Frame]:
    changed = copy(frame)
    changed.export = replace(frame.export, values=values, slack=slack)
    return [changed]


def _mislaid(nearest: list[Claim], truth: numeric.Estimates) -> Iterator[Finding]:
    claim = nearest[0]
    frame, values, slack = claim.frame, claim.export.values, claim.export.slack
    if of_coefficients(claim).worst <= 5 * _NEAR:
        return
    if (values > 0).all() and _match(_with_values(frame, np.log(values), slack / values), truth):
        raise CannotCheck(
            f"{claim.export.name} holds exponentiated coefficients: export their logarithms"
        )
    if _match(_with_values(frame, -values, slack), truth):
        yield Finding("logit-sign", "Every coefficient has the wrong sign.")
    if not frame.is_free and (found := _match([frame], truth, free=True)):
        really = (
            f"the logits of {', '.join(found.reading.categories)} against {found.reading.baseline}"
        )
        moved = found.reading.baseline != claim.reading.baseline
        yield Finding(
            "baseline-ignored" if moved else "categories-sorted",
            f"The logits labelled {', '.join(frame.logits)} are really {really}.",
        )
    if claim.export.guessed:
        return
    first, second = stackings(claim, range(len(values))).values()
    for source, target in ((first, second), (second, first)):
        order = np.array(source)[np.argsort(target)]
        if _match(_with_values(frame, values[order], slack[order]), truth):
            yield Finding(
                "coefficient-order",
                "The right values have the wrong labels: one runs logit by logit, and the other "
                "predictor by predictor.",
            )


def _other_levels(nearest: list[Claim], truth: numeric.Estimates) -> Iterator[Finding]:
    """Each factor in turn has its levels' names replaced by numbers, which may be any level."""
    frame = nearest[0].frame
    for variable, keys in () if frame.export.guessed else frame.keys.items():
        if {key.style for key in keys} != {"level"} or len(keys) != len(variable.levels) - 1:
            continue
        numbered = {key: key._replace(style="number", key=str(k)) for k, key in enumerate(keys, 1)}
        terms = [Term(numbered.get(key, key) for key in term) for term in frame.export.terms]
        if found := _match([Frame(replace(frame.export, terms=terms), frame.known)], truth):
            basis = found.reading.bases[list(found.frame.keys).index(variable)]
            same = set(basis.order[:-1]) == {key.key for key in keys}
            fault = "level-order" if same else "reference-ignored"
            yield Finding(
                fault if "treatment" in basis.description else "sum-as-treatment",
                f"The columns of {variable.name} are not what their labels say. They are those of "
                f"{basis.description}, in which the last is the reference.",
            )


def _other_counts(nearest: list[Claim], truth: numeric.Estimates) -> Iterator[Finding]:
    claim = nearest[0]
    study, counts = claim.study, claim.study.counts
    totals = counts.sum(axis=1, keepdims=True)
    suspects = [
        ("weights-ignored", "the weights left out", study.unweighted),
        ("weights-ignored", "every row counted once", counts / np.where(totals, totals, 1)),
        ("weights-ignored", "every count taken as 1", np.sign(counts)),
        ("weights-rescaled", "the weights squared", counts**2),
        ("weights-rescaled", "the roots of the weights", np.sqrt(counts)),
    ]
    tried = [counts]
    for fault, how, other in suspects:
        if any(np.array_equal(other, each) for each in tried):
            continue
        tried.append(other)
        with suppress(ModelError):
            fit = numeric.fit(truth.model, study.blocks(study.columns), other)
            if found := _match(
                [claim.frame], fit, near=max(_NEAR, of_coefficients(claim).worst / 10)
            ):
                shown = Claim(found.frame, found.reading, truth)
                yield Finding(fault, f"These are the coefficients of a fit with {how}.", shown)


def _penalized(nearest: list[Claim], truth: numeric.Estimates) -> Iterator[Finding]:
    slopes = [Slope(claim) for claim in nearest[:_READINGS_TRIED]]
    for slope, closeness in [*((each, CLOSE) for each in slopes), (slopes[0], slopes[0].loosest)]:
        if penalty := slope.penalty(closeness):
            yield Finding("hidden-penalty", f"These coefficients come from {penalty}.", slope.claim)


def _separate(nearest: list[Claim], truth: numeric.Estimates) -> Iterator[Finding]:
    for claim in nearest[:_READINGS_TRIED]:
        model, parts = claim.model, []
        with suppress(ModelError):
            for logit, at, names, block in zip(
                model.logits, model.logit_positions, model.columns, claim.blocks, strict=True
            ):
                binary = Model([model.baseline, logit], model.baseline, names)
                counts = claim.study.counts[:, [model.baseline_position, at]]
                parts.append(numeric.fit(binary, block, counts).coefficients.values)
            comparison = replace(of_coefficients(claim), right=np.concatenate(parts))
            if comparison.agrees:
                explanation = "Each logit is a binary fit of its category against the baseline."
                yield Finding("separate-fits", explanation, claim)
